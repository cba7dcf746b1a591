using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Coppice.Unity
{
    /// <summary>The fallen pieces in the scene, as rigid bodies. Each client simulates its own.</summary>
    [Serializable]
    public sealed class Debris
    {
        /// <summary>A piece's box can overlap what still stands, and must not be shot out of it.</summary>
        private const float MaxSeparationMetresPerSecond = 2;

        [Tooltip("Beyond this, the oldest piece goes. With 0, fallen cells just vanish.")]
        public int MaxPieces = 64;

        public float LifetimeSeconds = 10;
        public float KilogramsPerCubicMetre = 1000;

        [Tooltip("How fast a piece leaves in the direction of the hit that brought it down.")]
        public float LaunchMetresPerSecond = 2;

        private readonly Queue<(GameObject Piece, float EndSeconds)> _pieces = new();

        internal void Drop(FallenPiece piece, WallAppearance appearance, Vec3? direction, Transform parent)
        {
            Wall wall = piece.Wall;
            var renderer = WallRenderer.Create($"{wall.Name} (fallen)", parent);
            renderer.Show(wall, piece.Mesh, appearance);
            GameObject holder = renderer.gameObject;
            CoppiceWall.Fit(holder.AddComponent<BoxCollider>(), piece.Bounds);
            Rigidbody body = holder.AddComponent<Rigidbody>();
            double volume = piece.Cells.Count * wall.CellSize * wall.CellSize * wall.Thickness;
            body.mass = (float)volume * KilogramsPerCubicMetre;
            body.maxDepenetrationVelocity = MaxSeparationMetresPerSecond;
            if (direction is { } along)
            {
                body.AddForce(along.ToUnity() * LaunchMetresPerSecond, ForceMode.VelocityChange);
            }
            _pieces.Enqueue((holder, Time.time + LifetimeSeconds));
            RemoveOld();
        }

        internal void RemoveOld()
        {
            while (_pieces.Count > 0 && (_pieces.Count > MaxPieces || _pieces.Peek().EndSeconds <= Time.time))
            {
                Object.Destroy(_pieces.Dequeue().Piece);
            }
        }

        internal void Clear()
        {
            while (_pieces.Count > 0) Object.Destroy(_pieces.Dequeue().Piece);
        }
    }
}
