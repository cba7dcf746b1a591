using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>Loads the placements of some spawners, and then follows which of their instances stand.</summary>
    public abstract class SpawnerComponent : WorldComponent
    {
        private const float RetrySeconds = 5;

        [Tooltip("The names of the spawners to show. If there are none, it shows them all.")]
        public string[] Spawners = Array.Empty<string>();

        /// <summary>They load one at a time, so that a frame takes in at most one.</summary>
        private readonly Queue<Spawner> _waiting = new();
        private readonly HashSet<string> _loaded = new();
        private Task<Placements>? _loading;
        private float _retryAtSeconds;

        private protected SpawnerComponent() { }

        /// <summary>Whether it has joined, and has the placements of all its spawners.</summary>
        public bool IsLoaded => World != null && _waiting.Count == 0;

        private protected virtual bool NeedsPlacements => true;

        /// <summary>The standing instance whose origin is nearest to a point, if one is within some metres.</summary>
        public abstract Target? FindNearest(Vector3 point, float maxDistance);

        /// <summary>Shows a spawner as the replica has it now.</summary>
        private protected abstract void Add(Replica world, string spawner, Placements placements);

        private protected abstract void SetStanding(string spawner, int index, bool standing);

        private protected bool HasLoaded(string spawner) => _loaded.Contains(spawner);

        private protected override void Begin(Replica world)
        {
            foreach (Spawner spawner in world.Layout.Spawners)
            {
                if (Spawners.Length == 0 || Spawners.Contains(spawner.Name)) _waiting.Enqueue(spawner);
            }
            foreach (string unknown in Spawners.Where(it => world.FindSpawner(it) == null))
            {
                Debug.LogError($"Coppice: the world has no spawner named '{unknown}'.", this);
            }
        }

        private protected override void Apply(Replica world, Batch batch)
        {
            foreach (InstanceChange change in batch.Instances)
            {
                if (!HasLoaded(change.Spawner)) continue;
                SetStanding(change.Spawner, change.Index, change.After == InstanceState.Standing);
            }
        }

        private protected override void Show(Replica world)
        {
            if (_waiting.Count == 0 || Time.unscaledTime < _retryAtSeconds) return;
            _loading ??= LoadAsync(_waiting.Peek());
            if (!_loading.IsCompleted) return;
            Task<Placements> load = _loading;
            _loading = null;
            Spawner spawner = _waiting.Dequeue();
            if (load.Status == TaskStatus.RanToCompletion)
            {
                _loaded.Add(spawner.Name);
                Add(world, spawner.Name, load.Result);
                return;
            }
            _waiting.Enqueue(spawner);
            _retryAtSeconds = Time.unscaledTime + RetrySeconds;
            Exception? failure = load.Exception?.GetBaseException();
            if (failure is ClosedException) return;
            string why = failure?.Message ?? "it was cancelled";
            Debug.LogWarning($"Coppice: will try again to load the placements of '{spawner.Name}': {why}", this);
        }

        private protected override void Clear()
        {
            _waiting.Clear();
            _loaded.Clear();
            _loading = null;
            _retryAtSeconds = 0;
        }

        private async Task<Placements> LoadAsync(Spawner spawner)
        {
            if (!NeedsPlacements || spawner.Instances == 0) return new Placements();
            Placements placements = await Source.LoadPlacementsAsync(spawner);
            // A game's own loader could give those of another level, and the wrong trees would then fall.
            return placements.LayoutHash == spawner.LayoutHash && placements.Count == spawner.Instances
                ? placements
                : throw new InvalidOperationException("they are not those of this world's layout");
        }
    }
}
