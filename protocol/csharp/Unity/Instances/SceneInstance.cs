using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Coppice.Unity
{
    /// <summary>
    /// A terrain's tree, or an object with a <see cref="CoppiceInstance"/>. The export and the matching both read
    /// these, so they agree on names and positions.
    /// </summary>
    public sealed class SceneInstance
    {
        private readonly TerrainData? _terrainData;
        private readonly int _treeIndex;
        private readonly TreeInstance _tree;

        private SceneInstance(CoppiceInstance marker)
        {
            Transform pose = marker.transform;
            Source = marker;
            MeshName = AsImported(marker.MeshName);
            (Position, Rotation, Scale) = (pose.position, pose.rotation, pose.lossyScale);
        }

        private SceneInstance(Terrain terrain, int index, TreeInstance tree, string meshName)
        {
            (Source, MeshName) = (terrain, meshName);
            (_terrainData, _treeIndex, _tree) = (terrain.terrainData, index, tree);
            // A tree's position runs from 0 to 1 across its terrain, which Unity neither turns nor scales.
            Position = terrain.GetPosition() + Vector3.Scale(tree.position, _terrainData.size);
            Rotation = Quaternion.AngleAxis(tree.rotation * Mathf.Rad2Deg, Vector3.up);
            Scale = new Vector3(tree.widthScale, tree.heightScale, tree.widthScale);
        }

        /// <summary>Its terrain or its marker.</summary>
        public Component Source { get; }

        /// <summary>Its marker's name for it, or else its prefab's. It is empty if the prefab is missing.</summary>
        public string MeshName { get; }

        /// <summary>In the world.</summary>
        public Vector3 Position { get; }

        /// <summary>In the world.</summary>
        public Quaternion Rotation { get; }

        /// <summary>In the world.</summary>
        public Vector3 Scale { get; }

        internal bool IsHidden { get; private set; }

        /// <summary>Those that are active in the loaded scenes, in the order of the hierarchy's roots.</summary>
        public static List<SceneInstance> FindAll()
        {
            var found = new List<SceneInstance>();
            for (int number = 0; number < SceneManager.sceneCount; number++)
            {
                Scene scene = SceneManager.GetSceneAt(number);
                if (!scene.isLoaded) continue;
                foreach (GameObject root in scene.GetRootGameObjects())
                {
                    if (!root.activeInHierarchy) continue;
                    foreach (Terrain terrain in root.GetComponentsInChildren<Terrain>()) AddTrees(terrain, found);
                    foreach (CoppiceInstance marker in root.GetComponentsInChildren<CoppiceInstance>())
                    {
                        found.Add(new SceneInstance(marker));
                    }
                }
            }
            return found;
        }

        /// <summary>Returns whether that changed anything.</summary>
        internal bool SetHidden(bool hidden)
        {
            if (hidden == IsHidden) return false;
            IsHidden = hidden;
            if (Source is CoppiceInstance marker)
            {
                if (marker != null) marker.gameObject.SetActive(!hidden);
            }
            else if (_terrainData != null && _treeIndex < _terrainData.treeInstanceCount)
            {
                // Removing a tree would copy all the others and shift their indices, so it is shrunk to nothing.
                TreeInstance tree = _terrainData.GetTreeInstance(_treeIndex);
                if (!tree.position.Equals(_tree.position)) return false;
                (tree.widthScale, tree.heightScale) = hidden ? (0, 0) : (_tree.widthScale, _tree.heightScale);
                _terrainData.SetTreeInstance(_treeIndex, tree);
            }
            return true;
        }

        private static void AddTrees(Terrain terrain, List<SceneInstance> found)
        {
            if (terrain.terrainData == null) return;
            string[] names = Array.ConvertAll(terrain.terrainData.treePrototypes, it => NameOf(it.prefab));
            TreeInstance[] trees = terrain.terrainData.treeInstances;
            for (int index = 0; index < trees.Length; index++)
            {
                found.Add(new SceneInstance(terrain, index, trees[index], names[trees[index].prototypeIndex]));
            }
        }

        private static string NameOf(GameObject? prefab) => prefab == null
            ? ""
            : AsImported(prefab.TryGetComponent(out CoppiceInstance marker) ? marker.MeshName : prefab.name);

        /// <summary>The importer trims a name and composes its accents.</summary>
        private static string AsImported(string name) => name.Trim().Normalize();
    }
}
