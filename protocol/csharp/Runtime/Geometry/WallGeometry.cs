using System;
using System.Collections.Generic;
using System.Linq;

namespace Coppice
{
    /// <summary>
    /// The meshes and colliders of a replica's walls, with the player's own hits shown before the server has answered.
    /// It only reads the replica, so no prediction enters a hash. Use it on the client's thread. Asking for a wall that
    /// does not stand throws <see cref="ArgumentException"/>.
    /// </summary>
    public sealed class WallGeometry
    {
        /// <summary>Beyond this, the oldest is dropped.</summary>
        private const int MaxPredictions = 64;

        private static readonly Comparison<string> ByName = string.CompareOrdinal;

        private readonly Replica _world;
        private readonly FaceFinder _finder = new();
        private readonly Triangulator _triangulator = new();

        /// <summary>A wall that stands is in one of these two from when its mesh is first asked for.</summary>
        private readonly Dictionary<string, WallMesher> _meshers = new();
        private readonly Dictionary<string, WallMesh> _intact = new();
        private readonly List<Prediction> _predictions = new();
        private readonly HashSet<string> _changed;

        /// <summary>The changed walls that the game has not heard of, and need not if they go again.</summary>
        private readonly HashSet<string> _appeared = new();
        private readonly List<string> _sorted = new();
        private readonly SpanList<string> _reported = new();
        private long _lastPrediction;

        /// <summary>Make one each time that the client joins.</summary>
        public WallGeometry(Replica world)
        {
            _world = world;
            _changed = new HashSet<string>(world.Walls.Select(wall => wall.Name));
        }

        /// <summary>Call it with every batch.</summary>
        public void Apply(Batch batch)
        {
            foreach (WallChange change in batch.Walls)
            {
                string name = change.Wall.Name;
                foreach (Prediction prediction in _predictions) prediction.Cells.Remove(name);
                if (change.IsBuilt && !_changed.Contains(name)) _appeared.Add(name);
                Forget(name);
                if (!change.IsBuilt && _appeared.Remove(name)) _changed.Remove(name);
            }
            while (batch.IsReset && _predictions.Count > 0) Cancel(_predictions[0]);
            foreach (WallRedefinition change in batch.RedefinedWalls) Forget(change.After.Name);
            foreach (CellChange change in batch.Cells)
            {
                Invalidate(change.Wall, change.Cell);
                // A wall that is whole again goes back to one patch.
                if (change.After.IsIntact && !_world.IsDamaged(change.Wall)) Forget(change.Wall);
            }
        }

        /// <summary>
        /// Call it on every frame. It returns the sorted names of the walls that have appeared, changed or gone since
        /// the last call, and at first those of all walls. The next call overwrites them.
        /// </summary>
        public ReadOnlySpan<string> Update()
        {
            for (int at = _predictions.Count - 1; at >= 0; at--)
            {
                // The version goes back only when the client starts afresh.
                Prediction prediction = _predictions[at];
                if (_world.Version >= prediction.ShownAt || _world.Version < prediction.VersionBefore)
                {
                    Cancel(prediction);
                }
            }
            _sorted.Clear();
            _reported.Clear();
            foreach (string wall in _changed) _sorted.Add(wall);
            _changed.Clear();
            _appeared.Clear();
            _sorted.Sort(ByName);
            foreach (string wall in _sorted) _reported.Add(wall);
            return _reported.Span;
        }

        /// <summary>What is left of a wall, as one closed mesh.</summary>
        public WallMesh GetMesh(string wall) => WallMesh.Join(GetMeshPatches(wall));

        /// <summary>
        /// The same triangles in up to 144 parts. A part that has not changed is the same object as before.
        /// </summary>
        public IReadOnlyList<WallMesh> GetMeshPatches(string wall)
        {
            if (_meshers.TryGetValue(wall, out WallMesher? mesher)) return mesher.Patches(_finder, _triangulator);
            WallItemStore store = _world.OfWall(wall);
            if (store.Items.Count > 0 || IsPredicted(wall))
            {
                return (_meshers[wall] = new WallMesher(Shown(store.Wall))).Patches(_finder, _triangulator);
            }
            if (!_intact.TryGetValue(wall, out WallMesh? mesh))
            {
                var allCells = new GridRectangle(0, 0, store.Wall.Columns, store.Wall.Rows);
                _intact[wall] = mesh = WallMesher.MeshCells(store.Shape.Undivided(), allCells);
            }
            return new[] { mesh };
        }

        /// <summary>
        /// A few boxes for a physics engine. They ignore predictions, and close gaps of less than some metres. By
        /// default those are the gaps through which the server lets no player.
        /// </summary>
        public IReadOnlyList<WallBox> GetBoxes(string wall, double minGap = 0.3) =>
            WallBox.Covering(_world.OfWall(wall).Shape, minGap);

        /// <summary>
        /// Shows a hit at once: a blast at a point if the damage has a radius, and otherwise a round that is fired from
        /// there. Pass the result to <see cref="Settle"/> or <see cref="Cancel"/>.
        /// </summary>
        public Prediction Predict(Damage damage, Vec3 at, Vec3 direction = default)
        {
            var estimate = new HitEstimate(_world, Shown, damage);
            if (damage.Radius > 0) estimate.AddBlast(at, damage.Radius);
            else estimate.AddRound(at, direction);
            var prediction = new Prediction(++_lastPrediction, estimate.Cells, _world.Version);
            if (_predictions.Count > 0 && _predictions[0].Number <= prediction.Number - MaxPredictions)
            {
                Cancel(_predictions[0]);
            }
            _predictions.Add(prediction);
            Invalidate(prediction);
            return prediction;
        }

        /// <summary>
        /// Keeps a prediction until the server's own cells have arrived. After a refusal, the next update drops it.
        /// </summary>
        public void Settle(Prediction prediction, Answer answer)
        {
            if (_predictions.Contains(prediction)) prediction.ShownAt = answer.Version;
        }

        /// <summary>Drops a prediction now, as when its request has failed.</summary>
        public void Cancel(Prediction prediction)
        {
            if (!_predictions.Remove(prediction)) return;
            Invalidate(prediction);
            foreach (string wall in prediction.Cells.Keys)
            {
                if (_world.FindWall(wall) != null && !_world.IsDamaged(wall)) Forget(wall);
            }
        }

        /// <summary>Not the sum, since the server's cell can already hold the same hit.</summary>
        private static byte[] DeeperOf(byte[]? value, byte[] predicted)
        {
            if (value == null) return predicted;
            var deeper = new byte[predicted.Length];
            for (int at = 1; at < deeper.Length; at++) deeper[at] = Math.Max(value[at], predicted[at]);
            return deeper;
        }

        private bool IsPredicted(string wall) => _predictions.Exists(prediction => prediction.Cells.ContainsKey(wall));

        private WallShape Shown(Wall wall)
        {
            WallItemStore store = _world.OfWall(wall.Name);
            return new WallShape(wall, cell =>
            {
                byte[]? value = store.ValueOf(cell);
                foreach (Prediction prediction in _predictions)
                {
                    if (prediction.Cells.TryGetValue(wall.Name, out var cells)
                        && cells.TryGetValue(cell, out byte[]? predicted))
                    {
                        value = DeeperOf(value, predicted);
                    }
                }
                return value;
            });
        }

        private void Invalidate(Prediction prediction)
        {
            foreach (var (wall, cells) in prediction.Cells)
            {
                foreach (int cell in cells.Keys) Invalidate(wall, cell);
            }
        }

        private void Invalidate(string wall, int cell)
        {
            if (_meshers.TryGetValue(wall, out WallMesher? mesher)) mesher.Invalidate(cell);
            _intact.Remove(wall);
            _changed.Add(wall);
        }

        private void Forget(string wall)
        {
            _meshers.Remove(wall);
            _intact.Remove(wall);
            _changed.Add(wall);
        }
    }
}
