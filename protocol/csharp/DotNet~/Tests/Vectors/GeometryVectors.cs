using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static Coppice.Tests.VectorText;

namespace Coppice.Tests
{
    /// <summary>
    /// The geometry of one client, driven and described in the words of protocol/conformance/README.md.
    /// </summary>
    internal sealed class GeometryVectors
    {
        private readonly OfflineClient _offline;
        private readonly List<string> _lines = new();
        private readonly List<Prediction> _predictions = new();
        private readonly Dictionary<string, IReadOnlyList<WallMesh>> _lastPatches = new();
        private WallGeometry _geometry = null!;
        private InstanceFinder _finder = null!;

        private GeometryVectors(OfflineClient offline)
        {
            _offline = offline;
            offline.Client.Joined += world => _geometry = new WallGeometry(world);
            offline.Client.BatchApplied += (world, batch) =>
            {
                _geometry.Apply(batch);
                foreach (FallenPiece it in FallenPiece.FindAll(world, batch))
                {
                    Add("piece", it.Wall.Name, string.Join(",", it.Cells), Corners(it.Bounds), Summary(it.Mesh));
                }
            };
        }

        public static IEnumerable<Test> All(VectorFolder folder) => folder.FilesIn("geometry").Select(file =>
            new Test(file, () => folder.Read(file).PlaySteps(new GeometryVectors(new OfflineClient()).Perform)));

        /// <summary>
        /// Its triangles, how many of them are broken, and a hash that does not depend on their order.
        /// </summary>
        public static string Summary(WallMesh mesh)
        {
            uint hash = 0;
            Span<float> numbers = stackalloc float[24];
            for (int at = 0; at < mesh.Indices.Length; at++)
            {
                int vertex = mesh.Indices[at];
                Span<float> corner = numbers.Slice(at % 3 * 8);
                mesh.Positions.Slice(3 * vertex, 3).CopyTo(corner);
                mesh.Normals.Slice(3 * vertex, 3).CopyTo(corner.Slice(3));
                mesh.Uvs.Slice(2 * vertex, 2).CopyTo(corner.Slice(6));
                if (at % 3 == 2) hash += Hashes.Item(at < mesh.BrokenStart ? 0u : 1u, MemoryMarshal.AsBytes(numbers));
            }
            return Join(" ", mesh.Indices.Length / 3, (mesh.Indices.Length - mesh.BrokenStart) / 3, Hashes.Hex(hash));
        }

        private static string Corners(WallBox box) => $"{Thousandths(box.Min, " ")} {Thousandths(box.Max, " ")}";

        private static Vec3 Point(string text)
        {
            double[] numbers = text.Split(',').Select(Number).ToArray();
            return new Vec3(numbers[0], numbers[1], numbers[2]);
        }

        private List<string> Perform(string[] action)
        {
            _lines.Clear();
            switch (action[0])
            {
                case "receive": _offline.Receive(FromHex(action[1])); break;
                case "update": Add("changed", OrDash(string.Join(",", _geometry.Update().ToArray()))); break;
                case "mesh": DescribeMesh(action[1]); break;
                case "boxes": Describe(_geometry.GetBoxes(action[1], Number(action[2]))); break;
                case "raycast": Describe(_offline.World.Raycast(Point(action[1]), Point(action[2]))); break;
                case "predict": Predict(action); break;
                case "settle": _geometry.Settle(Numbered(action[1]), new Answer { Version = Whole(action[2]) }); break;
                case "cancel": _geometry.Cancel(Numbered(action[1])); break;
                case "hash": Add("hash", Hashes.Hex(_offline.World.ComputeHash())); break;
                case "placements": _finder = new InstanceFinder(Placements.Parse(FromHex(action[1]))); break;
                case "find": Describe(_finder.Find(action[1], Point(action[2]), Number(action[3]))); break;
                default: throw new InvalidOperationException($"unknown action: {action[0]}");
            }
            return _lines;
        }

        private Prediction Numbered(string number) => _predictions[Whole(number) - 1];

        private void Add(params object?[] words) => _lines.Add(Join(" ", words));

        private void Describe(RayHit? met) =>
            Add(met is { } hit ? $"hit {hit.Wall} {hit.Cell} {Thousandths(hit.At, " ")}" : "clear");

        private void Describe(IEnumerable<WallBox> boxes) => _lines.AddRange(boxes.Select(it => $"box {Corners(it)}"));

        private void Describe(int? found) => Add("found", (object?)found ?? "-");

        private void DescribeMesh(string wall)
        {
            IReadOnlyList<WallMesh> patches = _geometry.GetMeshPatches(wall);
            IReadOnlyList<WallMesh> before = _lastPatches.GetValueOrDefault(wall) ?? Array.Empty<WallMesh>();
            _lastPatches[wall] = patches;
            int rebuilt = patches.Where((patch, at) => at >= before.Count || patch != before[at]).Count();
            Add("mesh", patches.Count, rebuilt, Summary(_geometry.GetMesh(wall)));
        }

        private void Predict(string[] action)
        {
            var damage = new Damage { Type = action[1], Depth = Number(action[2]), Radius = Number(action[3]) };
            _predictions.Add(_geometry.Predict(damage, Point(action[4]), Point(action[5])));
            Add("prediction", _predictions.Count);
        }
    }
}
