using System;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>What to draw for one of the world's mesh names.</summary>
    [Serializable]
    public sealed class FoliageModel
    {
        [Tooltip("The name of the mesh in the world file.")]
        public string MeshName = "";

        public Mesh? Mesh;

        [Tooltip("One for each submesh, with GPU instancing enabled.")]
        public Material[] Materials = Array.Empty<Material>();

        /// <summary>Why Unity would refuse to draw it, if it would.</summary>
        internal string? FindFault()
        {
            if (Mesh == null) return "it has no mesh";
            if (Materials.Length != Mesh.subMeshCount || Array.Exists(Materials, it => it == null))
            {
                return $"it needs a material for each of its {Mesh.subMeshCount} submeshes";
            }
            return Array.TrueForAll(Materials, it => it.enableInstancing)
                ? null
                : "its materials need Enable GPU Instancing";
        }
    }
}
