package dev.coppice.geometry;

import dev.coppice.client.Batch;
import dev.coppice.client.Replica;
import dev.coppice.client.geometry.FallenPiece;
import dev.coppice.client.geometry.Mesh;
import dev.coppice.client.geometry.WallGeometry;
import dev.coppice.protocol.Proto;
import dev.coppice.testkit.HarnessClient;
import dev.coppice.testkit.WorldHarness;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A game that draws its walls as the manual says: it asks for a mesh only when {@code update} has named the wall. */
final class DrawingClient {
    final HarnessClient client;
    final Replica world;
    final WallGeometry geometry;
    final Map<String, Mesh> shown = new TreeMap<>();
    final List<FallenPiece> pieces = new ArrayList<>();

    DrawingClient(WorldHarness harness) {
        client = harness.server();
        world = client.core.world();
        geometry = new WallGeometry(world);
        drawFrame();
    }

    void drawFrame() {
        for (Batch batch : client.batches) {
            geometry.apply(batch);
            pieces.addAll(FallenPiece.findAll(world, batch));
        }
        client.forget();
        for (String name : geometry.update()) {
            shown.compute(name, (wall, before) -> world.wall(wall) == null ? null : geometry.mesh(wall));
        }
    }

    /** The meshes that it shows, less the open doors. */
    MeshTracer tracer() {
        var meshes = new LinkedHashMap<Proto.Wall, Mesh>();
        shown.forEach((name, mesh) -> meshes.put(world.wall(name), mesh));
        meshes.keySet().removeIf(Proto.Wall::getOpen);
        return new MeshTracer(meshes);
    }
}
