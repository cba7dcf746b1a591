using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Coppice.Unity;
using UnityEngine;

namespace Coppice.Tests
{
    /// <summary>A scene with a connection whose socket and placements come from the test.</summary>
    internal sealed class UnityGame
    {
        public UnityGame(CoppiceConnection? connection = null)
        {
            Connection = connection ?? new GameObject("coppice").AddComponent<CoppiceConnection>();
            Connection.PlacementLoader = spawner => Task.FromResult(InRows(spawner));
            Connection.Configuring += options =>
            {
                options.OpenSocket = _ => Socket = new QueueSocket();
                options.Clock = () => (long)(PlayerLoop.Seconds * 1000);
            };
        }

        public CoppiceConnection Connection { get; }

        public QueueSocket Socket { get; private set; } = null!;

        public Replica World => Connection.Client!.World!;

        public IEnumerable<Request> Requests => Socket.Sent.SelectMany(it => it.Requests);

        public static List<Vector3> DrawnPositions() => Graphics.Calls.Where(it => it.Submesh == 0)
            .SelectMany(it => it.Matrices).Select(it => it.MultiplyPoint(default)).ToList();

        public static List<T> All<T>() => PlayerLoop.Objects.SelectMany(it => it.Components.OfType<T>()).ToList();

        /// <summary>Rows of 40 oaks a metre apart, at a height that tells one spawner from another.</summary>
        public static Placements InRows(Spawner spawner)
        {
            var rows = new Placements { LayoutHash = spawner.LayoutHash, MeshNames = { "Oak" } };
            for (int index = 0; index < spawner.Instances; index++)
            {
                rows.Meshes.Add(0);
                rows.X.Add(index % 40);
                rows.Y.Add(index / 40);
                rows.Z.Add(spawner.FirstShard);
            }
            return rows;
        }

        public static Vector3 InRow(Spawner spawner, int index) => new(index % 40, spawner.FirstShard, index / 40);

        public static FoliageModel Model(string name)
        {
            var material = new Material(null) { enableInstancing = true };
            return new FoliageModel { MeshName = name, Mesh = new Mesh(), Materials = new[] { material } };
        }

        public static void Near(Vector3 expected, Vector3 actual) =>
            Check.That(Vector3.Distance(expected, actual) < 0.002, $"expected {expected}, but got {actual}");

        /// <summary>Takes the one problem that has been logged.</summary>
        public static void Logged(string part)
        {
            Check.That(PlayerLoop.Problems.Count == 1 && PlayerLoop.Problems[0].Contains(part),
                $"expected '{part}', but got: {string.Join("\n", PlayerLoop.Problems)}");
            PlayerLoop.Problems.Clear();
        }

        public T Add<T>() where T : Component => Connection.gameObject.AddComponent<T>();

        public CoppiceWalls AddWalls()
        {
            CoppiceWalls walls = Add<CoppiceWalls>();
            walls.Materials.Add(new WallAppearance { Surface = new Material(null), Broken = new Material(null) });
            return walls;
        }

        public CoppiceFoliage AddFoliage()
        {
            CoppiceFoliage foliage = Add<CoppiceFoliage>();
            foliage.Models.Add(Model("Oak"));
            return foliage;
        }

        public void Join(Stage stage)
        {
            PlayerLoop.Frame();
            Receive(stage.Welcome());
        }

        public void Receive(byte[] message)
        {
            Socket.Arriving.Enqueue(message);
            PlayerLoop.Frame();
        }
    }
}
