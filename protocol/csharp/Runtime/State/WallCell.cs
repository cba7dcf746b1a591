using System;

namespace Coppice
{
    /// <summary>
    /// One cell of a wall. Erosion is in 255ths of the thickness, and sub-cell <c>row * subdivision + column</c> counts
    /// from the wall's origin. It reads memory that the next batch may reuse, so it cannot be stored.
    /// </summary>
    public readonly ref struct WallCell
    {
        /// <summary>The whole thickness, in the units of erosion. A hole has it on both faces.</summary>
        public const int FullThickness = 255;

        internal WallCell(byte[]? value) => Bytes = value;

        /// <summary>The bytes that are hashed, which are none if it is intact.</summary>
        public ReadOnlySpan<byte> Bytes { get; }

        /// <summary>Whether it has no damage.</summary>
        public bool IsIntact => Bytes.IsEmpty;

        /// <summary>Whether it lost its support, rather than being shot away.</summary>
        public bool HasFallen => !IsIntact && Bytes[0] != 0;

        /// <summary>Whether any of it is left.</summary>
        internal bool HasMaterial
        {
            get
            {
                for (int subCell = 0; subCell < Bytes.Length >> 1; subCell++)
                {
                    if (!IsHole(subCell)) return true;
                }
                return IsIntact;
            }
        }

        /// <summary>A sub-cell's erosion from the front.</summary>
        public int Front(int subCell) => IsIntact ? 0 : Bytes.Slice(1, Bytes.Length >> 1)[subCell];

        /// <summary>A sub-cell's erosion from the back.</summary>
        public int Back(int subCell) => IsIntact ? 0 : Bytes.Slice(1 + (Bytes.Length >> 1))[subCell];

        /// <summary>The 255ths of the thickness that a sub-cell still has.</summary>
        public int Left(int subCell) => Math.Max(0, FullThickness - Front(subCell) - Back(subCell));

        /// <summary>Whether a sub-cell has nothing left.</summary>
        public bool IsHole(int subCell) => Left(subCell) == 0;

        /// <summary>The value of a cell that has been shot away.</summary>
        internal static byte[] AllHoles(int subdivision)
        {
            var value = new byte[1 + 2 * subdivision * subdivision];
            value.AsSpan(1).Fill(FullThickness);
            return value;
        }
    }
}
