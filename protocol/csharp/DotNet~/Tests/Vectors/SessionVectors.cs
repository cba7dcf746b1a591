using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Xml.Linq;
using static Coppice.Tests.VectorText;

namespace Coppice.Tests
{
    /// <summary>A core, driven and described in the words of protocol/conformance/README.md.</summary>
    internal sealed class SessionVectors
    {
        private const int TickMillis = 100;

        private readonly ClientCore _core;
        private readonly List<string> _lines = new();
        private long _nowMillis;
        private bool _connected;

        public SessionVectors(bool fastResync)
        {
            var options = new ClientOptions("stage", Role.Observer) { FastResync = fastResync };
            options.Clock = () => _nowMillis;
            _core = new ClientCore(options, new ClientListener
            {
                Joined = world => Add("join", Hashes.Hex(world.Layout.Hash)),
                BatchApplied = (_, batch) => Describe(batch),
                CaughtUp = _ => Add("caught-up"),
                HashChecked = (_, matches) => Add(matches ? "hash-matches" : "hash-differs"),
                Desynced = (_, it) =>
                    Add("desync", it.Shard, Hashes.Hex(it.ClientHash), Hashes.Hex(it.ServerHash), it.Epoch),
                MoveRefused = answer => Add("move-refused", (int)answer.Outcome),
                Teleported = to => Add("teleport", Round(to.X), Round(to.Y), Round(to.Z)),
                FeedEventReceived = Describe,
                FeedFailed = error => Add(error.CursorLost ? "cursor-lost" : "feed-error", error.Reason),
            });
        }

        private Replica World => _core.World ?? throw new InvalidOperationException("it has not joined");

        private IEnumerable<Wall> Walls => World.Walls.OrderBy(wall => wall.Name, StringComparer.Ordinal);

        public static IEnumerable<Test> All(VectorFolder folder) =>
            folder.FilesIn("sessions").Select(file => new Test(file, () => Play(folder.Read(file))));

        /// <summary>Returns what the game was told, and then what was sent.</summary>
        public List<string> Perform(string[] action)
        {
            _lines.Clear();
            switch (action[0])
            {
                case "connect": _connected = true; break;
                case "disconnect": _connected = false; _core.Disconnected(); break;
                case "receive": Receive(FromHex(action[1])); break;
                case "wait": TickFor(Whole(action[1])); break;
                case "state": DescribeState(); break;
                case "places": DescribePlaces(); break;
                case "definitions": DescribeDefinitions(); break;
                case "follow": _core.Feed.Follow(action[1] == "-" ? "" : action[1], action.Skip(2)); break;
                case "stop-following": _core.Feed.Stop(); break;
                case "cursor": Add("cursor", OrDash(_core.Feed.Cursor)); break;
                default: throw new InvalidOperationException($"unknown action: {action[0]}");
            }
            while (_connected && _core.NextMessage() is { } message) Describe(ClientMessage.Parse(message));
            return _lines;
        }

        private static void Play(XElement session) =>
            session.PlaySteps(new SessionVectors(session.Text("fastResync") == "true").Perform);

        private static IEnumerable<T> Sorted<T>(ReadOnlySpan<T> changes, Func<T, string> name, Func<T, int> index) =>
            changes.ToArray().OrderBy(name, StringComparer.Ordinal).ThenBy(index);

        private static string When(bool live) => live ? "live" : "past";

        private static string Word(InstanceState state) => state.ToString().ToLowerInvariant();

        private static string Word(WallCell cell) => cell.IsIntact ? "intact" : ToHex(cell.Bytes);

        private static string Word(Planted? it) =>
            it == null ? "none" : Join(",", it.Spawner, it.Mesh, OrDash(it.Owner), it.State, Round(it.X), Round(it.Y));

        private static string Shape(Wall wall) =>
            Join(" ", wall.Name, wall.Shard, wall.Columns, wall.Rows, wall.Subdivision);

        private static string Definition(Wall wall) => Join(" ", wall.Material, OrDash(wall.Owner),
            OrDash(string.Join(",", wall.Tags)), OrDash(wall.AttachedTo), wall.Open ? "open" : "shut");

        private void Add(params object?[] words) => _lines.Add(Join(" ", words));

        private void Receive(byte[] message)
        {
            try
            {
                _core.Receive(message);
            }
            catch (MalformedException)
            {
                Add("malformed");
            }
            // A socket uses the memory again.
            Array.Fill(message, (byte)0xff);
        }

        private void TickFor(int millis)
        {
            for (int left = millis; left > 0; left -= TickMillis)
            {
                _nowMillis += TickMillis;
                _core.Tick();
            }
        }

        private void Describe(Batch batch)
        {
            Add(batch.IsReset ? "batch reset" : "batch");
            foreach (WallChange it in Sorted(batch.Walls, it => it.Wall.Name, _ => 0))
            {
                Add(it.IsBuilt ? "built" : "removed", Shape(it.Wall), When(it.IsLive));
            }
            foreach (InstanceChange it in Sorted(batch.Instances, it => it.Spawner, it => it.Index))
            {
                Add("instance", it.Spawner, it.Index, Word(it.Before), Word(it.After), When(it.IsLive));
            }
            foreach (CellChange it in Sorted(batch.Cells, it => it.Wall, it => it.Cell))
            {
                Add("cell", it.Wall, it.Cell, Word(it.Before), Word(it.After), When(it.IsLive));
            }
            foreach (WallRedefinition it in Sorted(batch.RedefinedWalls, it => it.After.Name, _ => 0))
            {
                Add("redefined", it.After.Name, Definition(it.Before), Definition(it.After), When(it.IsLive));
            }
            foreach (PlantedChange it in Sorted(batch.Planted, _ => "", it => it.Index))
            {
                Add("planted", it.Index, Word(it.Before), Word(it.After), When(it.IsLive));
            }
            foreach (Impact impact in batch.Impacts) Describe(impact);
        }

        private void Describe(Impact it)
        {
            string target = it.Wall != null ? $"wall {it.Wall}"
                : it.Spawner != null ? $"instance {it.Spawner} {it.Index}"
                : "nothing";
            string direction = it.Direction is { } way ? Thousandths(way, ",") : "-";
            var flags = new[] { it.IsOwn ? "own" : null, it.Damaged ? "damaged" : null, it.Pierced ? "pierced" : null };
            Add("impact", target, Thousandths(it.At, ","), direction, it.DamageType, Round(1000 * it.Radius),
                it.Player ?? "-", OrDash(string.Join(",", flags.OfType<string>())));
        }

        private void Describe(FeedEvent next)
        {
            Add("event", next.Cursor, next.Kind, OrDash(next.Player), next.TimeMillis);
            foreach (EventWall it in next.Walls) Add("event-wall", it.Wall, it.CellsBroken);
            foreach (EventInstance it in next.Instances)
            {
                Add("event-instance", it.Spawner, it.Index, Word(InstanceStates.FromCode(it.State)));
            }
        }

        private void Describe(ClientMessage sent)
        {
            if (sent.Hello is { } hello)
            {
                string layout = hello.CachedLayout is { } hash ? Hashes.Hex(hash) : "-";
                Add("send hello", layout, hello.Resume == null ? "-" : ToHex(hello.Resume.ToByteArray()));
            }
            if (sent.Report != null) Add("send report", ToHex(sent.Report.ToByteArray()));
            if (sent.ProbeReply != null) Add("send probe-reply", ToHex(sent.ProbeReply.ToByteArray()));
            if (sent.ReadEvents is { } read)
            {
                Add("send read-events", OrDash(read.After), OrDash(string.Join(",", read.Kinds)));
            }
        }

        private void DescribeDefinitions()
        {
            foreach (Wall wall in Walls)
            {
                Add("definition", wall.Name, Definition(wall), Round(1000 * World.GetShareLeft(wall.Name)));
            }
            foreach (int index in World.GetPlanted()) Add("planted", index, Word(World.FindPlantedInstance(index)));
        }

        private void DescribePlaces()
        {
            static string Bits(double number) =>
                BitConverter.DoubleToInt64Bits(number).ToString("x16", CultureInfo.InvariantCulture);
            foreach (Wall wall in Walls)
            {
                var (x, y, z) = wall.Origin ?? default;
                Add("place", wall.Name, Bits(x), Bits(y), Bits(z), Bits(wall.Yaw));
            }
        }

        private void DescribeState()
        {
            Add("version", World.Version);
            Add("hash", Hashes.Hex(World.ComputeHash()));
            var spawners = World.Layout.Spawners.Select(it => it.Name);
            foreach (string name in spawners.OrderBy(it => it, StringComparer.Ordinal))
            {
                foreach (int index in World.GetHidden(name))
                {
                    Add("instance", name, index, Word(World.GetState(name, index)));
                }
            }
            foreach (Wall wall in Walls)
            {
                Add("wall", Shape(wall));
                foreach (int cell in World.GetDamagedCells(wall.Name))
                {
                    Add("cell", wall.Name, cell, Word(World.GetCell(wall.Name, cell)));
                }
            }
            foreach (ShardStats shard in _core.Stats()!.Shards.OrderBy(it => it.Id))
            {
                if (shard.Status == ShardStatus.Mismatch) Add("mismatch", shard.Id);
            }
        }
    }
}
