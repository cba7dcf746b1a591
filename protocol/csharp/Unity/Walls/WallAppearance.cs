using System;
using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>How to draw the walls of one of the world's materials. A texture repeats once a metre.</summary>
    [Serializable]
    public sealed class WallAppearance
    {
        [Tooltip("The name of the material in the world file. An empty name serves for all that are not listed.")]
        public string MaterialName = "";

        public Material? Surface;

        [Tooltip("For the faces that damage has laid bare. If this is empty, they are drawn as the surface is.")]
        public Material? Broken;
    }
}
