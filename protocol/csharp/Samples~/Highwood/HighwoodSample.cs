#nullable enable
using System;
using Coppice.Unity;
using UnityEngine;

namespace Coppice.Samples
{
    /// <summary>
    /// Put this on an empty object in a new scene, serve Highwood in dev mode, and press Play. It builds the rest from
    /// Unity's primitives.
    /// </summary>
    public sealed class HighwoodSample : MonoBehaviour
    {
        public string Url = "ws://127.0.0.1:8080/ws";

        private Material _plain = null!;
        private CoppiceFoliage _foliage = null!;

        private void Start()
        {
            GameObject ground = GameObject.CreatePrimitive(PrimitiveType.Plane);
            ground.transform.localScale = new Vector3(130, 1, 130);
            _plain = ground.GetComponent<MeshRenderer>().sharedMaterial;
            ground.GetComponent<MeshRenderer>().sharedMaterial = Painted(0.35f, 0.45f, 0.25f);

            // The road to the fort's gate.
            Transform eye = Camera.main.transform;
            eye.position = new Vector3(0, 1.7f, -40);

            CoppiceConnection connection = gameObject.AddComponent<CoppiceConnection>();
            connection.Url = Url;
            connection.Subject = "unity-" + Guid.NewGuid().ToString("N").Substring(0, 6);
            connection.Player = eye;
            connection.Joined += ChooseModels;

            _foliage = gameObject.AddComponent<CoppiceFoliage>();
            CoppiceWalls walls = gameObject.AddComponent<CoppiceWalls>();
            walls.Materials.Add(
                new WallAppearance { Surface = Painted(0.6f, 0.58f, 0.55f), Broken = Painted(0.45f, 0.3f, 0.22f) });
            eye.gameObject.AddComponent<SamplePlayer>().Begin(connection, _foliage, walls);
        }

        private void ChooseModels(Replica world)
        {
            Mesh tree = Standing(PrimitiveType.Capsule, 1, 3), lump = Standing(PrimitiveType.Cube, 0.7f, 0.5f);
            Material[] green = { Painted(0.15f, 0.35f, 0.15f) }, grey = { Painted(0.5f, 0.5f, 0.5f) };
            _foliage.Models.Clear();
            // These are scenery, so no resource type lists them.
            _foliage.Models.Add(new FoliageModel { MeshName = "Fern", Mesh = lump, Materials = green });
            _foliage.Models.Add(new FoliageModel { MeshName = "Well", Mesh = lump, Materials = grey });
            _foliage.Models.Add(new FoliageModel { MeshName = "StandingStone", Mesh = tree, Materials = grey });
            foreach (ResourceType type in world.Layout.ResourceTypes)
            {
                bool isTree = type.Tag.StartsWith("tree", StringComparison.Ordinal);
                foreach (string mesh in type.Meshes)
                {
                    var (shape, paint) = isTree ? (tree, green) : (lump, grey);
                    _foliage.Models.Add(new FoliageModel { MeshName = mesh, Mesh = shape, Materials = paint });
                }
            }
        }

        private Material Painted(float red, float green, float blue) =>
            new Material(_plain) { color = new Color(red, green, blue), enableInstancing = true };

        /// <summary>A primitive's mesh, stretched, with its origin at its foot.</summary>
        private static Mesh Standing(PrimitiveType shape, float width, float height)
        {
            GameObject primitive = GameObject.CreatePrimitive(shape);
            Mesh mesh = Instantiate(primitive.GetComponent<MeshFilter>().sharedMesh);
            Destroy(primitive);
            Vector3 lift = Vector3.up * (shape == PrimitiveType.Capsule ? 1 : 0.5f);
            var stretch = new Vector3(width, height, width);
            mesh.vertices = Array.ConvertAll(mesh.vertices, it => Vector3.Scale(it + lift, stretch));
            mesh.RecalculateBounds();
            return mesh;
        }
    }
}
