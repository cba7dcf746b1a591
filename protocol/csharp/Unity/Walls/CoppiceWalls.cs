using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>
    /// Keeps a child with a <see cref="CoppiceWall"/> for each wall that stands, drops the pieces that fall, and shows
    /// the player's own hits at once. Do not move its object while it has walls.
    /// </summary>
    public sealed class CoppiceWalls : WorldComponent
    {
        public List<WallAppearance> Materials = new();
        public Debris Debris = new();

        private readonly Dictionary<string, CoppiceWall> _walls = new();
        private readonly Dictionary<string, WallAppearance> _appearances = new();
        private readonly List<CoppiceWall> _changed = new();

        /// <summary>A wall has appeared, or has been damaged, repaired, opened or shut.</summary>
        public event Action<CoppiceWall>? WallChanged;

        /// <summary>For predicting other hits. It is null before the join. Leave its Update to this class.</summary>
        public WallGeometry? Geometry { get; private set; }

        /// <summary>The object that shows a wall, if it has one.</summary>
        public CoppiceWall? FindWall(string wall) => _walls.TryGetValue(wall, out CoppiceWall? found) ? found : null;

        /// <summary>
        /// For a player: uses a tool on the first wall along a ray, and shows the damage on this frame. If no wall is
        /// within the tool's range, it sends nothing and gives null.
        /// </summary>
        public async Task<Answer?> ShootAsync(string tool, Vector3 eye, Vector3 direction)
        {
            var (damage, range) = DamageOf(tool);
            Vec3 from = eye.ToCoppice(), along = direction.normalized.ToCoppice();
            if (World!.Raycast(from, from + along * range) is not { } hit) return null;
            return await UseAsync(tool, damage, damage.Radius > 0 ? hit.At : from, along, Target.Ray(hit.At, along));
        }

        /// <summary>For a player: sets off a tool that has a radius, and shows the damage on this frame.</summary>
        public Task<Answer> BlastAsync(string tool, Vector3 point) =>
            UseAsync(tool, DamageOf(tool).Damage, point.ToCoppice(), default, Target.Point(point.ToCoppice()));

        private protected override void Begin(Replica world) => Geometry = new WallGeometry(world);

        private protected override void Apply(Replica world, Batch batch)
        {
            Geometry!.Apply(batch);
            if (Debris.MaxPieces <= 0) return;
            IReadOnlyList<FallenPiece> pieces = FallenPiece.FindAll(world, batch);
            for (int at = Math.Max(0, pieces.Count - Debris.MaxPieces); at < pieces.Count; at++)
            {
                Wall wall = pieces[at].Wall;
                if (!wall.Open) Debris.Drop(pieces[at], AppearanceOf(wall), DirectionOfHit(batch, wall), transform);
            }
        }

        private protected override void Show(Replica world)
        {
            Debris.RemoveOld();
            _changed.Clear();
            foreach (string wallName in Geometry!.Update())
            {
                CoppiceWall? shown = FindWall(wallName);
                if (world.FindWall(wallName) is { } wall)
                {
                    if (shown == null) _walls[wallName] = shown = CoppiceWall.Create(wallName, transform);
                    shown.Show(wall, Geometry, AppearanceOf(wall));
                    _changed.Add(shown);
                }
                else if (_walls.Remove(wallName) && shown != null)
                {
                    Destroy(shown.gameObject);
                }
            }
            // Only now, so that a handler that throws leaves no wall out of date.
            foreach (CoppiceWall wall in _changed) WallChanged?.Invoke(wall);
        }

        private protected override void Clear()
        {
            foreach (CoppiceWall wall in _walls.Values)
            {
                if (wall != null) Destroy(wall.gameObject);
            }
            _walls.Clear();
            _appearances.Clear();
            Debris.Clear();
            Geometry = null;
        }

        private static Vec3? DirectionOfHit(Batch batch, Wall wall)
        {
            Vec3? latest = null;
            foreach (Impact impact in batch.Impacts)
            {
                if (impact.Wall == wall.Name) latest = impact.Direction ?? latest;
            }
            return latest;
        }

        private (Damage Damage, double Range) DamageOf(string tool)
        {
            Replica world = World ?? throw new InvalidOperationException("the CoppiceWalls has not joined a world");
            return world.Layout.Tools.Find(it => it.Name == tool) is { Damage: { } damage } found
                ? (damage, found.Range)
                : throw new ArgumentException($"the world has no tool named '{tool}' that does damage", nameof(tool));
        }

        private async Task<Answer> UseAsync(string tool, Damage damage, Vec3 at, Vec3 direction, Target target)
        {
            WallGeometry geometry = Geometry!;
            Prediction prediction = geometry.Predict(damage, at, direction);
            try
            {
                Answer answer = await Source.UseAsync(tool, target);
                geometry.Settle(prediction, answer);
                return answer;
            }
            catch
            {
                geometry.Cancel(prediction);
                throw;
            }
        }

        private WallAppearance AppearanceOf(Wall wall) =>
            _appearances.TryGetValue(wall.Material, out WallAppearance? known)
                ? known
                : _appearances[wall.Material] = FindAppearance(wall.Material);

        private WallAppearance FindAppearance(string material)
        {
            WallAppearance? found = Materials.Find(it => it.MaterialName == material)
                ?? Materials.Find(it => it.MaterialName == "");
            if (found == null || found.Surface == null)
            {
                Debug.LogWarning($"Coppice: the Materials have no surface for walls of '{material}'.", this);
            }
            return found ?? new WallAppearance();
        }
    }
}
