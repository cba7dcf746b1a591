using System.Collections.Generic;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>
    /// One wall's mesh and box colliders. <see cref="CoppiceWalls"/> makes these. An open door has neither.
    /// </summary>
    [AddComponentMenu("")]
    public sealed class CoppiceWall : MonoBehaviour
    {
        /// <summary>Those that it does not need now are disabled, and kept for later.</summary>
        private readonly List<BoxCollider> _colliders = new();
        private WallRenderer _renderer = null!;

        /// <summary>Its name, material, owner, tags and whether it is open, as they are now.</summary>
        public Wall Definition { get; private set; } = null!;

        internal static CoppiceWall Create(string name, Transform parent)
        {
            var renderer = WallRenderer.Create(name, parent);
            CoppiceWall made = renderer.gameObject.AddComponent<CoppiceWall>();
            made._renderer = renderer;
            return made;
        }

        internal void Show(Wall wall, WallGeometry geometry, WallAppearance appearance)
        {
            Definition = wall;
            _renderer.Show(wall, geometry.GetMesh(wall.Name), appearance);
            _renderer.IsVisible = !wall.Open;
            IReadOnlyList<WallBox> boxes = geometry.GetBoxes(wall.Name);
            while (_colliders.Count < boxes.Count) _colliders.Add(gameObject.AddComponent<BoxCollider>());
            for (int at = 0; at < _colliders.Count; at++)
            {
                if (at < boxes.Count) Fit(_colliders[at], boxes[at]);
                _colliders[at].enabled = at < boxes.Count && !wall.Open;
            }
        }

        /// <summary>Most hits change no box, and should cost the physics engine nothing.</summary>
        internal static void Fit(BoxCollider collider, WallBox box)
        {
            Vector3 center = box.Center.ToUnity(), size = box.Size.ToUnity();
            if (!collider.center.Equals(center)) collider.center = center;
            if (!collider.size.Equals(size)) collider.size = size;
        }
    }
}
