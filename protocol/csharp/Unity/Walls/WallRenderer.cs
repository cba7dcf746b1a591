using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Coppice.Unity
{
    /// <summary>Draws a wall or a fallen piece, and owns its mesh. Submesh 1 has the broken faces.</summary>
    [AddComponentMenu("")]
    internal sealed class WallRenderer : MonoBehaviour
    {
        private const int MaxVerticesFor16Bits = 65535;

        /// <summary>Unity copies from these, and only the main thread fills them, so all walls share them.</summary>
        private static readonly List<Vector3> Vectors = new();
        private static readonly List<Vector2> Uvs = new();
        private static readonly List<int> Indices = new();

        private Mesh _mesh = null!;
        private MeshRenderer _renderer = null!;

        internal bool IsVisible
        {
            set => _renderer.enabled = value;
        }

        /// <summary>Makes an object with one of these on it.</summary>
        internal static WallRenderer Create(string name, Transform parent)
        {
            var holder = new GameObject(name) { layer = parent.gameObject.layer };
            holder.transform.SetParent(parent, true);
            WallRenderer made = holder.AddComponent<WallRenderer>();
            holder.AddComponent<MeshFilter>().sharedMesh = made._mesh = new Mesh { name = name };
            made._renderer = holder.AddComponent<MeshRenderer>();
            return made;
        }

        internal void Show(Wall wall, WallMesh shape, WallAppearance appearance)
        {
            transform.SetPositionAndRotation(
                (wall.Origin ?? default).ToUnity(), UnityAxes.Rotation(wall.Yaw, wall.Pitch, wall.Roll));
            _renderer.sharedMaterials =
                new[] { appearance.Surface!, appearance.Broken != null ? appearance.Broken : appearance.Surface! };
            _mesh.Clear();
            // Setting the format leaves one submesh, so it comes first.
            _mesh.indexFormat = shape.VertexCount > MaxVerticesFor16Bits ? IndexFormat.UInt32 : IndexFormat.UInt16;
            _mesh.subMeshCount = 2;
            _mesh.SetVertices(WithYUp(shape.Positions));
            _mesh.SetNormals(WithYUp(shape.Normals));
            _mesh.SetUVs(0, Paired(shape.Uvs));
            _mesh.SetTriangles(Clockwise(shape.Indices.Slice(0, shape.BrokenStart)), 0);
            _mesh.SetTriangles(Clockwise(shape.Indices.Slice(shape.BrokenStart)), 1);
            if (shape.VertexCount > 0) _mesh.RecalculateTangents();
        }

        private static List<Vector3> WithYUp(ReadOnlySpan<float> xyz)
        {
            Vectors.Clear();
            for (int at = 0; at < xyz.Length; at += 3) Vectors.Add(new Vector3(xyz[at], xyz[at + 2], xyz[at + 1]));
            return Vectors;
        }

        private static List<Vector2> Paired(ReadOnlySpan<float> uvs)
        {
            Uvs.Clear();
            for (int at = 0; at < uvs.Length; at += 2) Uvs.Add(new Vector2(uvs[at], uvs[at + 1]));
            return Uvs;
        }

        /// <summary>Unity draws the side from which a triangle's corners go clockwise.</summary>
        private static List<int> Clockwise(ReadOnlySpan<int> anticlockwise)
        {
            Indices.Clear();
            for (int at = 0; at < anticlockwise.Length; at += 3)
            {
                Indices.Add(anticlockwise[at]);
                Indices.Add(anticlockwise[at + 2]);
                Indices.Add(anticlockwise[at + 1]);
            }
            return Indices;
        }

        /// <summary>Unity does not free a mesh along with the object that shows it.</summary>
        private void OnDestroy() => Destroy(_mesh);
    }
}
