using System.Collections.Generic;
using System.Linq;
using Coppice.Unity;
using UnityEngine;
using static Coppice.Tests.VectorText;

namespace Coppice.Tests
{
    /// <summary>Plays recorded sessions into a scene, and compares what it draws with their states.</summary>
    internal sealed class SessionTests
    {
        private static readonly string[] Sessions =
        {
            "live-instances", "late-join", "views", "reconnects", "planted", "corrupt-and-heal", "walls",
            "built-walls", "redefined-walls",
        };

        private readonly UnityGame _game = new();
        private readonly CoppiceWalls _walls;
        private readonly CoppiceFoliage _foliage;

        private SessionTests()
        {
            _walls = _game.AddWalls();
            _foliage = _game.AddFoliage();
            _foliage.DrawDistance = 1e6f;
            _game.Connection.Joined += world => _foliage.Models.AddRange(
                world.Layout.ResourceTypes.SelectMany(it => it.Meshes).Select(UnityGame.Model));
        }

        public static IEnumerable<Test> All(VectorFolder folder) => Sessions.Select(it => $"sessions/packed-{it}.json")
            .Select(file => new Test(file, () => new SessionTests().Play(folder, file)));

        private static IEnumerable<string> Sorted(IEnumerable<Vector3> points) =>
            points.Select(it => (it.x, it.y, it.z)).OrderBy(it => it).Select(it => it.ToString());

        private void Play(VectorFolder folder, string file)
        {
            int compared = 0;
            foreach (var step in folder.Read(file).Field("steps").Elements())
            {
                string[] action = step.Text("action").Split(' ');
                switch (action[0])
                {
                    case "connect": PlayerLoop.Seconds += 10; break;
                    case "disconnect": _game.Socket.Ended = new CloseReason(CloseReason.BrokenLink, "cut"); break;
                    case "receive": _game.Socket.Arriving.Enqueue(FromHex(action[1])); break;
                    case "wait": PlayerLoop.Seconds += Whole(action[1]) / 1000f; break;
                }
                do
                {
                    PlayerLoop.Frame();
                }
                while (_foliage.World != null && !_foliage.IsLoaded && PlayerLoop.Problems.Count == 0);
                if (action[0] != "state") continue;
                Compare(step.Texts("expect").Select(line => line.Split(' ')).ToLookup(line => line[0]));
                compared++;
            }
            Check.That(compared > 0);
        }

        private void Compare(ILookup<string, string[]> expected)
        {
            Replica world = _game.World;
            var hidden = expected["instance"].Select(line => (line[1], Whole(line[2]))).ToHashSet();
            IEnumerable<Vector3> placed = world.Layout.Spawners.SelectMany(spawner => Enumerable
                .Range(0, spawner.Instances).Where(index => !hidden.Contains((spawner.Name, index)))
                .Select(index => UnityGame.InRow(spawner, index)));
            IEnumerable<Vector3> planted = world.GetPlanted().Select(index => world.FindPlantedInstance(index)!)
                .Where(it => it.State == 0).Select(it => new Vector3(it.X, it.Z, it.Y));
            Check.Lines(Sorted(placed.Concat(planted)), Sorted(UnityGame.DrawnPositions()));

            Check.Lines(
                expected["wall"].Select(line => line[1]).OrderBy(it => it),
                UnityGame.All<CoppiceWall>().Select(it => it.name).OrderBy(it => it));
            foreach (Wall wall in world.Walls) WallTests.CheckPlace(wall, _walls.FindWall(wall.Name)!);
        }
    }
}
