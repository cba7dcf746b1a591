package dev.coppice.cli;

import dev.coppice.world.WorldDefinition;
import dev.coppice.world.resource.Placements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How often a spawner places a mesh. Its type is null if it is scenery. */
record MeshCount(String mesh, int instances, @Nullable String type) {
    /** In order of first use. */
    static List<MeshCount> of(Placements placements, Map<String, String> typeOfMesh) {
        List<String> meshes = placements.meshNames();
        int[] counts = new int[meshes.size()];
        for (int index = 0; index < placements.size(); index++) {
            counts[placements.meshId(index)]++;
        }
        return IntStream.range(0, counts.length)
                .mapToObj(id -> new MeshCount(meshes.get(id), counts[id], typeOfMesh.get(meshes.get(id))))
                .toList();
    }

    static Map<String, String> typesByMesh(WorldDefinition world) {
        var types = new HashMap<String, String>();
        world.resourceTypes().forEach(type -> type.meshes().forEach(mesh -> types.put(mesh, type.name())));
        return types;
    }
}
