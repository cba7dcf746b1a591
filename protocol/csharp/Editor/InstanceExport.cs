using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Coppice.Unity.Editor
{
    /// <summary>Writes the scenes' terrain trees and marked prefabs as JSON, for a spawner with from: unity.</summary>
    public static class InstanceExport
    {
        private const string Title = "Export instances for Coppice";

        /// <summary>The importer's limit.</summary>
        private const int MaxNameChars = 128;

        /// <summary>Asks where to save them.</summary>
        [MenuItem("Tools/Coppice/Export Instances...")]
        public static void ExportWithDialog()
        {
            string path = EditorUtility.SaveFilePanel(Title, "", "instances", "json");
            if (string.IsNullOrEmpty(path)) return;
            try
            {
                Debug.Log($"Coppice: wrote {Export(path)} instances to {path}. Give their spawner 'from: unity'.");
            }
            catch (Exception failure)
                when (failure is InvalidOperationException or IOException or UnauthorizedAccessException)
            {
                EditorUtility.DisplayDialog(Title, failure.Message, "OK");
            }
        }

        /// <summary>For a build script. It returns how many instances it wrote.</summary>
        /// <exception cref="InvalidOperationException">They cannot be exported, and the file is untouched.</exception>
        public static int Export(string path)
        {
            if (EditorApplication.isPlaying)
            {
                throw new InvalidOperationException("Leave play mode first, since felled instances are hidden in it.");
            }
            List<SceneInstance> instances = SceneInstance.FindAll();
            if (instances.Count == 0)
            {
                throw new InvalidOperationException(
                    "The open scenes have no terrain trees, and no objects with a CoppiceInstance.");
            }
            instances.ForEach(RequireName);
            using StreamWriter file = File.CreateText(path);
            for (int at = 0; at < instances.Count; at++) file.Write((at == 0 ? "[\n" : ",\n") + Row(instances[at]));
            file.Write("\n]\n");
            return instances.Count;
        }

        private static void RequireName(SceneInstance it)
        {
            // The importer can take a name with a slash for an asset's path, and keep only its end.
            if (it.MeshName.Length is > 0 and <= MaxNameChars && !it.MeshName.Any(c => c == '/' || char.IsControl(c)))
            {
                return;
            }
            throw new InvalidOperationException(
                $"The instance at {it.Position} on '{it.Source.name}' needs a prefab or a Mesh Name of 1 to "
                + $"{MaxNameChars} characters, with no slash or control character. It has '{it.MeshName}'.");
        }

        private static string Row(SceneInstance it)
        {
            string mesh = it.MeshName.Replace("\\", "\\\\").Replace("\"", "\\\"");
            var (at, turn, scale) = (it.Position, it.Rotation, it.Scale);
            return $"{{\"mesh\": \"{mesh}\"" + Member("x", at.x) + Member("y", at.y) + Member("z", at.z)
                + Member("qx", turn.x) + Member("qy", turn.y) + Member("qz", turn.z) + Member("qw", turn.w)
                + Member("scaleX", scale.x) + Member("scaleY", scale.y) + Member("scaleZ", scale.z) + "}";
        }

        private static string Member(string name, float value) =>
            $", \"{name}\": {value.ToString("R", CultureInfo.InvariantCulture)}";
    }
}
