using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Coppice.Remesh
{
    /// <summary>
    /// Times remeshing a wall after each shot of a recording, against meshing it whole. `bench remesh` runs it.
    /// </summary>
    internal sealed class Program
    {
        private long _passes, _shots, _triangles;
        private long _patches, _mesh, _wholePatches, _wholeMesh, _firstPatches;

        private static int Main(string[] args)
        {
            if (args.Length != 3 || !uint.TryParse(args[1], out uint warmUpMillis)
                || !uint.TryParse(args[2], out uint measureMillis))
            {
                Console.Error.WriteLine("usage: Coppice.Remesh FILE WARM_UP_MILLIS MEASURE_MILLIS");
                return 2;
            }
            try
            {
                List<ReadOnlyMemory<byte>> messages = Split(File.ReadAllBytes(args[0]));
                for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < warmUpMillis;)
                {
                    new Program().Pass(messages);
                }
                var totals = new Program();
                var measuring = Stopwatch.StartNew();
                while (totals._passes == 0 || measuring.ElapsedMilliseconds < measureMillis) totals.Pass(messages);
                Console.WriteLine(totals.ToJson());
                return 0;
            }
            catch (Exception failure)
                when (failure is IOException or InvalidDataException or UnauthorizedAccessException)
            {
                Console.Error.WriteLine($"{args[0]}: {failure.Message}");
                return 1;
            }
        }

        private static List<ReadOnlyMemory<byte>> Split(ReadOnlyMemory<byte> rest)
        {
            var messages = new List<ReadOnlyMemory<byte>>();
            while (!rest.IsEmpty)
            {
                if (!BinaryPrimitives.TryReadUInt32LittleEndian(rest.Span, out uint length) || length > rest.Length - 4)
                {
                    throw new InvalidDataException("the recording is cut off");
                }
                messages.Add(rest.Slice(4, (int)length));
                rest = rest.Slice(4 + (int)length);
            }
            return messages;
        }

        private static bool IsShot(Batch batch) => batch.Cells.ToArray().Any(change => change.IsLive);

        private void Pass(List<ReadOnlyMemory<byte>> messages)
        {
            using var socket = new RecordedSocket(messages);
            var options = new ClientOptions("bench", Role.Observer) { OpenSocket = _ => socket, Clock = () => 0 };
            using var client = new CoppiceClient(new Uri("ws://127.0.0.1/ws"), options);
            WallGeometry geometry = null!;
            string wall = "";
            string? failure = null;
            _shots = 0;
            client.Closed += reason => failure = reason.Message;
            client.Joined += world =>
            {
                geometry = new WallGeometry(world);
                wall = world.Walls.FirstOrDefault()?.Name ?? throw new InvalidDataException("the world has no wall");
                geometry.GetMesh(wall);
            };
            client.BatchApplied += (world, batch) =>
            {
                if (IsShot(batch))
                {
                    TimeShot(world, geometry, batch, wall);
                    return;
                }
                geometry.Apply(batch);
                geometry.Update();
                geometry.GetMesh(wall);
            };
            client.ConnectAsync();
            while (socket.HasMore && failure == null) client.Poll();
            if (failure != null || _shots == 0) throw new InvalidDataException(failure ?? "the recording has no shot");
            _passes++;
        }

        private void TimeShot(Replica world, WallGeometry geometry, Batch batch, string wall)
        {
            long start = Stopwatch.GetTimestamp();
            geometry.Apply(batch);
            geometry.Update();
            geometry.GetMeshPatches(wall);
            long patched = Stopwatch.GetTimestamp();
            WallMesh remeshed = geometry.GetMesh(wall);
            long joined = Stopwatch.GetTimestamp();
            var fresh = new WallGeometry(world);
            fresh.GetMeshPatches(wall);
            long wholePatched = Stopwatch.GetTimestamp();
            WallMesh whole = fresh.GetMesh(wall);
            long wholeJoined = Stopwatch.GetTimestamp();

            if (remeshed.Indices.Length != whole.Indices.Length)
            {
                throw new InvalidDataException("the two meshes differ");
            }
            if (_shots++ == 0) _firstPatches += patched - start;
            _triangles = remeshed.Indices.Length / 3;
            _patches += patched - start;
            _mesh += joined - start;
            _wholePatches += wholePatched - joined;
            _wholeMesh += wholeJoined - joined;
        }

        private string ToJson()
        {
            string Micros(string name, long ticks, long shots) =>
                FormattableString.Invariant($"\"{name}\":{1e6 * ticks / Stopwatch.Frequency / shots / _passes:F2}");
            string times = string.Join(
                ",",
                Micros("patches", _patches, _shots),
                Micros("mesh", _mesh, _shots),
                Micros("wholePatches", _wholePatches, _shots),
                Micros("wholeMesh", _wholeMesh, _shots),
                Micros("firstPatches", _firstPatches, 1));
            return $"{{\"shots\":{_shots},\"triangles\":{_triangles},{times}}}";
        }
    }
}
