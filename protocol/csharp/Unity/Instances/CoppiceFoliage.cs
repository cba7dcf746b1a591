using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Coppice.Unity
{
    /// <summary>
    /// Draws the standing instances of spawners, placed and planted, with GPU instancing. They have no colliders.
    /// </summary>
    public sealed class CoppiceFoliage : SpawnerComponent
    {
        public List<FoliageModel> Models = new();

        [Tooltip("Draws only what players plant, for a scene that has the other instances already.")]
        public bool PlantedOnly;

        [Tooltip("Distance is measured from here, or else from the main camera.")]
        public Transform? Viewer;

        public float DrawDistance = 300;
        public ShadowCastingMode Shadows = ShadowCastingMode.On;

        private readonly Dictionary<string, Placements> _placements = new();

        /// <summary>Null for a mesh that cannot be drawn, so that it is reported once.</summary>
        private readonly Dictionary<string, FoliageModel?> _models = new();
        private readonly Dictionary<(FoliageModel, int, int), FoliageTile> _tiles = new();
        private readonly Dictionary<(string, int), (FoliageTile Tile, int Slot)> _shown = new();

        private protected override bool NeedsPlacements => !PlantedOnly;

        /// <inheritdoc/>
        public override Target? FindNearest(Vector3 point, float maxDistance)
        {
            (string Spawner, int Index)? nearest = null;
            foreach (FoliageTile tile in _tiles.Values)
            {
                if (!tile.IsNear(point, maxDistance)) continue;
                for (int slot = 0; slot < tile.Count; slot++)
                {
                    float distance = Vector3.Distance(point, tile.PositionAt(slot));
                    if (distance <= maxDistance) (nearest, maxDistance) = (tile.InstanceAt(slot), distance);
                }
            }
            return nearest is { } it ? Target.Instance(it.Spawner, it.Index) : null;
        }

        private protected override void Add(Replica world, string spawner, Placements placements)
        {
            _placements[spawner] = placements;
            for (int index = 0; index < placements.Count; index++)
            {
                if (world.GetState(spawner, index) == InstanceState.Standing) SetStanding(spawner, index, true);
            }
            foreach (int index in world.GetPlanted())
            {
                if (world.FindPlantedInstance(index) is { } it && it.Spawner == spawner) AddPlanted(index, it);
            }
        }

        private protected override void SetStanding(string spawner, int index, bool standing)
        {
            Remove((spawner, index));
            if (!standing || index >= _placements[spawner].Count) return;
            Placement it = _placements[spawner][index];
            Insert((spawner, index), it.Mesh, it.At, UnityAxes.Rotation(it.Yaw, it.Pitch, it.Roll), it.Scale);
        }

        private protected override void Apply(Replica world, Batch batch)
        {
            base.Apply(world, batch);
            foreach (PlantedChange change in batch.Planted)
            {
                if (change.Before is { } before) Remove((before.Spawner, change.Index));
                if (change.After is { } after && HasLoaded(after.Spawner)) AddPlanted(change.Index, after);
            }
        }

        private protected override void Show(Replica world)
        {
            base.Show(world);
            // A dedicated server has no GPU.
            if (!SystemInfo.supportsInstancing) return;
            Camera? main = Camera.main;
            Vector3 eye = (Viewer != null ? Viewer : main != null ? main.transform : transform).position;
            int layer = gameObject.layer;
            foreach (FoliageTile tile in _tiles.Values)
            {
                if (tile.IsNear(eye, DrawDistance)) tile.Draw(Shadows, layer);
            }
        }

        private protected override void Clear()
        {
            base.Clear();
            _placements.Clear();
            _models.Clear();
            _tiles.Clear();
            _shown.Clear();
        }

        private void AddPlanted(int index, Planted it)
        {
            if (InstanceStates.FromCode(it.State) != InstanceState.Standing) return;
            Insert((it.Spawner, index), it.Mesh, new Vec3(it.X, it.Y, it.Z),
                UnityAxes.Rotation(it.Yaw, it.Pitch, it.Roll), new Vec3(it.ScaleX, it.ScaleY, it.ScaleZ));
        }

        private void Insert((string, int) instance, string mesh, Vec3 at, Quaternion rotation, Vec3 scale)
        {
            if (ModelOf(mesh) is not { } model) return;
            var key = FoliageTile.KeyOf(model, at.ToUnity());
            if (!_tiles.TryGetValue(key, out FoliageTile? tile)) _tiles[key] = tile = new FoliageTile(key);
            _shown[instance] = (tile, tile.Add(instance, Matrix4x4.TRS(at.ToUnity(), rotation, scale.ToUnity())));
        }

        private void Remove((string, int) instance)
        {
            if (!_shown.Remove(instance, out var place)) return;
            place.Tile.RemoveAt(place.Slot);
            if (place.Slot < place.Tile.Count) _shown[place.Tile.InstanceAt(place.Slot)] = place;
            if (place.Tile.Count == 0) _tiles.Remove(place.Tile.Key);
        }

        private FoliageModel? ModelOf(string mesh) =>
            _models.TryGetValue(mesh, out FoliageModel? model) ? model : _models[mesh] = FindUsableModel(mesh);

        private FoliageModel? FindUsableModel(string mesh)
        {
            FoliageModel? model = Models.Find(it => it.MeshName == mesh);
            if ((model == null ? "it is not among the Models" : model.FindFault()) is not { } fault) return model;
            Debug.LogWarning($"Coppice: the mesh '{mesh}' is not drawn, because {fault}.", this);
            return null;
        }
    }
}
