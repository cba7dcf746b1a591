namespace Coppice
{
    /// <summary>The protocol's constants.</summary>
    internal static class Protocol
    {
        public const int Version = 2;
        public const string Library = "coppice-csharp 1.1.0";

        /// <summary>Added to the shard number of a spawner's chunk k, it gives that of its range k.</summary>
        public const int FirstRangeShard = 0x7f000000;

        /// <summary>
        /// Planted instances have the shards from here up to the ranges: one for each square of ground.
        /// </summary>
        public const int FirstPlantedShard = 0x60000000;

        /// <summary>Planted instances are numbered from here, across all spawners.</summary>
        public const int FirstPlantedIndex = 10_000_000;

        public const int MaxSubdivision = 8;
        public const int ClientMessageBytes = 64 * 1024;
        public const int ServerMessageBytes = 16 * 1024;
        public const int RequestsPerMessage = 1024;

        public static bool IsPlantedShard(int shard) => shard >= FirstPlantedShard && shard < FirstRangeShard;
    }
}
