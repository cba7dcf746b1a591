using System;
using System.Collections.Generic;
using System.Linq;

namespace Coppice
{
    /// <summary>
    /// The client's copy of the world. Outside its view, everything reads as the layout has it. Read it on the thread
    /// that calls <see cref="CoppiceClient.Poll"/>. Asking for the items of a spawner or a wall that it does not know
    /// throws <see cref="ArgumentException"/>.
    /// </summary>
    public sealed class Replica
    {
        private readonly ShardTable _shards;

        internal Replica(Layout layout, IReadOnlyDictionary<string, uint> builtFor, ShardTable shards)
        {
            Layout = layout;
            _shards = shards;
            StaleSpawners = builtFor.Where(it => FindSpawner(it.Key)?.LayoutHash != it.Value).Select(it => it.Key)
                .ToList();
        }

        /// <summary>The world's resource types, spawners, walls and tools.</summary>
        public Layout Layout { get; }

        /// <summary>
        /// The spawners that this game was built for another layout of. The server sends nothing about them.
        /// </summary>
        public IReadOnlyCollection<string> StaleSpawners { get; }

        /// <summary>
        /// It holds every change in its view up to this world version, which is 0 until it has caught up.
        /// </summary>
        public long Version { get; internal set; }

        /// <summary>The walls that stand now: the layout's, less those removed, and those built since.</summary>
        public IEnumerable<Wall> Walls => _shards.Walls.Standing.Values.Select(store => store.Wall);

        internal List<WallMaterial> Materials { get; set; } = new();

        internal Dictionary<string, WallItemStore>.ValueCollection WallStores => _shards.Walls.Standing.Values;

        /// <summary>The wall that stands under this name, if there is one.</summary>
        public Wall? FindWall(string name) => _shards.Walls.Named(name)?.Wall;

        /// <summary>The layout's spawner of this name, if there is one.</summary>
        public Spawner? FindSpawner(string name) =>
            _shards.Spawners.TryGetValue(name, out var store) ? store.Spawner : null;

        /// <summary>The world's material of this name, if the server has described it.</summary>
        public WallMaterial? FindMaterial(string name) => Materials.Find(material => material.Name == name);

        /// <summary>The planted instance with this index, if it is in view.</summary>
        public Planted? FindPlantedInstance(int index) => PlantedItemStore.Parse(_shards.Planted.ValueOf(index));

        /// <summary>The state of an instance. A planted one that the client does not hold is removed.</summary>
        public InstanceState GetState(string spawner, int index)
        {
            SpawnerItemStore store = OfSpawner(spawner);
            if (index < Protocol.FirstPlantedIndex) return InstanceStates.FromValue(store.ValueOf(index));
            return FindPlantedInstance(index) is { } planted
                ? InstanceStates.FromCode(planted.State)
                : InstanceState.Removed;
        }

        /// <summary>The indices of a spawner's instances that are not standing, sorted.</summary>
        public int[] GetHidden(string spawner) => SortedIndices(OfSpawner(spawner));

        /// <summary>The indices of the planted instances in view, of all spawners, sorted.</summary>
        public int[] GetPlanted() => SortedIndices(_shards.Planted);

        /// <summary>A wall's cell <c>row * columns + column</c>.</summary>
        public WallCell GetCell(string wall, int cell) => new WallCell(OfWall(wall).ValueOf(cell));

        /// <summary>The indices of a wall's cells that are not intact, sorted.</summary>
        public int[] GetDamagedCells(string wall) => SortedIndices(OfWall(wall));

        /// <summary>Whether any of a wall's cells is not intact.</summary>
        public bool IsDamaged(string wall) => OfWall(wall).Items.Count > 0;

        /// <summary>
        /// The share of a wall's material that is left, which is 0 once it is destroyed. It reads each damaged cell.
        /// </summary>
        public double GetShareLeft(string wall) => OfWall(wall).ShareLeft();

        /// <summary>
        /// The first wall material between two points. It is what the server would answer, for the walls in view.
        /// </summary>
        public RayHit? Raycast(Vec3 from, Vec3 to)
        {
            var ray = new WallRay(from, to);
            foreach (WallItemStore store in WallStores)
            {
                if (ray.MayMeet(store.Wall)) ray.Test(store.Shape);
            }
            return ray.Nearest;
        }

        /// <summary>
        /// The world hash of what it holds, which the service writes as 8 hex digits. It reads every changed item.
        /// </summary>
        public uint ComputeHash()
        {
            uint hash = _shards.Planted.ShareOfWorldHash();
            foreach (SpawnerItemStore store in _shards.Spawners.Values) hash += store.ShareOfWorldHash();
            foreach (WallItemStore store in _shards.Walls.ByShard.Values) hash += store.ShareOfWorldHash();
            return hash;
        }

        internal WallItemStore OfWall(string wall) =>
            _shards.Walls.Named(wall) ?? throw new ArgumentException($"there is no wall named '{wall}'", nameof(wall));

        private static int[] SortedIndices(ItemStore store)
        {
            int[] indices = store.Items.Keys.ToArray();
            Array.Sort(indices);
            return indices;
        }

        private SpawnerItemStore OfSpawner(string spawner) => _shards.Spawners.TryGetValue(spawner, out var store)
            ? store
            : throw new ArgumentException($"there is no spawner named '{spawner}'", nameof(spawner));
    }
}
