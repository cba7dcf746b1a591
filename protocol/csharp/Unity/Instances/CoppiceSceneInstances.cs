using System.Collections.Generic;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>
    /// Matches the scene's own terrain trees and marked prefabs to the world's instances, by mesh and position, and
    /// hides those that do not stand. Disabling it shows them again, since a terrain's data outlives play mode.
    /// </summary>
    public sealed class CoppiceSceneInstances : SpawnerComponent
    {
        [Tooltip("How many metres an instance in the scene may be from the world's.")]
        public float Tolerance = 0.05f;

        [Tooltip("Rebuilds a terrain's whole collider on each frame in which its trees change.")]
        public bool RebuildTerrainColliders = true;

        private readonly Dictionary<(string Spawner, int Index), List<SceneInstance>> _matched = new();
        private readonly HashSet<Terrain> _changedTerrains = new();
        private List<SceneInstance>? _unmatched;

        /// <summary>The scene's instances that no spawner has, once it has loaded. They are never hidden.</summary>
        public IReadOnlyList<SceneInstance> Unmatched => _unmatched ?? new List<SceneInstance>();

        /// <summary>Reads every matched instance, so call it for a swing and not on every frame.</summary>
        public override Target? FindNearest(Vector3 point, float maxDistance)
        {
            (string Spawner, int Index)? nearest = null;
            foreach (var (key, copies) in _matched)
            {
                float distance = Vector3.Distance(point, copies[0].Position);
                if (distance <= maxDistance && !copies[0].IsHidden) (nearest, maxDistance) = (key, distance);
            }
            return nearest is { } it ? Target.Instance(it.Spawner, it.Index) : null;
        }

        private protected override void Add(Replica world, string spawner, Placements placements)
        {
            var finder = new InstanceFinder(placements);
            var unmatched = new List<SceneInstance>();
            foreach (SceneInstance it in _unmatched ?? SceneInstance.FindAll())
            {
                if (finder.Find(it.MeshName, it.Position.ToCoppice(), Tolerance) is not { } index)
                {
                    unmatched.Add(it);
                    continue;
                }
                // Trees that were painted twice in one place match the same instance, and fall together.
                var key = (spawner, index);
                if (!_matched.TryGetValue(key, out var copies)) _matched[key] = copies = new List<SceneInstance>();
                copies.Add(it);
                if (it.Source is CoppiceInstance marker) marker.Target = Target.Instance(spawner, index);
                SetHidden(it, world.GetState(spawner, index) != InstanceState.Standing);
            }
            _unmatched = unmatched;
            if (IsLoaded && unmatched.Count > 0 && Spawners.Length == 0)
            {
                Debug.LogWarning(
                    $"Coppice: {unmatched.Count} of the scene's instances are not in the world, such as "
                    + $"'{unmatched[0].MeshName}' at {unmatched[0].Position}. Export the scene again.", this);
            }
        }

        private protected override void SetStanding(string spawner, int index, bool standing)
        {
            if (!_matched.TryGetValue((spawner, index), out var copies)) return;
            foreach (SceneInstance copy in copies) SetHidden(copy, !standing);
        }

        private protected override void Show(Replica world)
        {
            base.Show(world);
            RebuildColliders();
        }

        private protected override void Clear()
        {
            base.Clear();
            foreach (List<SceneInstance> copies in _matched.Values)
            {
                foreach (SceneInstance copy in copies)
                {
                    SetHidden(copy, false);
                    if (copy.Source is CoppiceInstance marker) marker.Target = null;
                }
            }
            _matched.Clear();
            _unmatched = null;
            RebuildColliders();
        }

        private void SetHidden(SceneInstance instance, bool hidden)
        {
            if (instance.SetHidden(hidden) && RebuildTerrainColliders && instance.Source is Terrain terrain)
            {
                _changedTerrains.Add(terrain);
            }
        }

        /// <summary>A terrain's collider reads the trees when it is enabled.</summary>
        private void RebuildColliders()
        {
            foreach (Terrain terrain in _changedTerrains)
            {
                if (terrain == null || !terrain.TryGetComponent(out TerrainCollider ground)) continue;
                if (!ground.enabled) continue;
                ground.enabled = false;
                ground.enabled = true;
            }
            _changedTerrains.Clear();
        }
    }
}
