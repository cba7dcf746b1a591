package dev.coppice.conformance;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.coppice.client.Batch;
import dev.coppice.client.ClientCore;
import dev.coppice.client.ClientListener;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.RayHit;
import dev.coppice.client.Replica;
import dev.coppice.client.Targets;
import dev.coppice.client.geometry.Box;
import dev.coppice.client.geometry.FallenPiece;
import dev.coppice.client.geometry.InstanceFinder;
import dev.coppice.client.geometry.Mesh;
import dev.coppice.client.geometry.WallGeometry;
import dev.coppice.protocol.Hashes;
import dev.coppice.protocol.Proto;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The geometry of one client, driven and described in the words of protocol/conformance/README.md. */
final class GeometryRunner implements ClientListener {
    private final ClientCore core = new ClientCore(ClientOptions.observer("stage", "ann"), this, () -> 0);
    private final List<String> lines = new ArrayList<>();
    private final Map<String, List<Mesh>> lastPatches = new HashMap<>();
    private WallGeometry geometry;
    private InstanceFinder finder;

    GeometryRunner() {
        core.nextMessage();
    }

    @Override
    public void onJoin(Replica world) {
        geometry = new WallGeometry(world);
    }

    @Override
    public void onBatch(Replica world, Batch batch) {
        geometry.apply(batch);
        for (FallenPiece piece : FallenPiece.findAll(world, batch)) {
            String cells = IntStream.of(piece.cells()).mapToObj(String::valueOf).collect(Collectors.joining(","));
            addLine("piece", piece.wall().getName(), cells, describe(piece.bounds()), describe(piece.mesh()));
        }
    }

    List<String> perform(String action) throws InvalidProtocolBufferException {
        lines.clear();
        String[] words = action.split(" ", -1);
        switch (words[0]) {
            case "receive" -> core.receive(HexFormat.of().parseHex(words[1]));
            case "update" -> describeUpdate();
            case "mesh" -> describeMesh(words[1]);
            case "boxes" ->
                geometry.boxes(words[1], Double.parseDouble(words[2])).forEach(box -> addLine("box", describe(box)));
            case "raycast" -> describeRay(point(words[1]), point(words[2]));
            case "predict" -> predict(words);
            case "settle" ->
                geometry.settle(
                        Long.parseLong(words[1]),
                        Proto.Answer.newBuilder()
                                .setVersion(Long.parseLong(words[2]))
                                .build());
            case "cancel" -> geometry.cancel(Long.parseLong(words[1]));
            case "hash" -> addLine("hash", Hashes.hex(core.world().hash()));
            case "placements" ->
                finder = new InstanceFinder(
                        Proto.Placements.parseFrom(HexFormat.of().parseHex(words[1])));
            case "find" -> {
                OptionalInt index = finder.find(words[1], point(words[2]), Double.parseDouble(words[3]));
                addLine("found", index.isPresent() ? index.getAsInt() : "-");
            }
            default -> throw new IllegalArgumentException("unknown action: " + action);
        }
        return List.copyOf(lines);
    }

    private void describeUpdate() {
        List<String> walls = geometry.update();
        addLine("changed", walls.isEmpty() ? "-" : String.join(",", walls));
    }

    private void describeMesh(String wall) {
        List<Mesh> before = lastPatches.getOrDefault(wall, List.of());
        List<Mesh> patches = geometry.meshPatches(wall);
        lastPatches.put(wall, patches);
        long rebuilt = IntStream.range(0, patches.size())
                .filter(at -> at >= before.size() || !patches.get(at).equals(before.get(at)))
                .count();
        addLine("mesh", patches.size(), rebuilt, describe(geometry.mesh(wall)));
    }

    private void describeRay(Proto.Vec3 from, Proto.Vec3 to) {
        RayHit hit = core.world().raycast(from, to);
        if (hit == null) {
            addLine("clear");
        } else {
            addLine("hit", hit.wall(), hit.cell(), describe(hit.at()));
        }
    }

    private void predict(String[] words) {
        var damage = Proto.Damage.newBuilder()
                .setType(words[1])
                .setDepth(Double.parseDouble(words[2]))
                .setRadius(Double.parseDouble(words[3]))
                .build();
        addLine("prediction", geometry.predict(damage, point(words[4]), point(words[5])));
    }

    private void addLine(Object... words) {
        lines.add(Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ")));
    }

    private static Proto.Vec3 point(String text) {
        double[] xyz =
                Stream.of(text.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
        return Targets.vec3(xyz[0], xyz[1], xyz[2]);
    }

    private static String describe(Proto.Vec3 at) {
        return Math.round(1000 * at.getX()) + " " + Math.round(1000 * at.getY()) + " " + Math.round(1000 * at.getZ());
    }

    private static String describe(Box box) {
        return describe(box.min()) + " " + describe(box.max());
    }

    /** Its triangles, how many of them are broken, and a hash that does not depend on their order. */
    private static String describe(Mesh mesh) {
        int[] indices = mesh.indices();
        var bytes = ByteBuffer.allocate(24 * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int hash = 0;
        for (int at = 0; at < indices.length; at += 3) {
            FloatBuffer numbers = bytes.asFloatBuffer();
            for (int corner = at; corner < at + 3; corner++) {
                numbers.put(mesh.positions(), 3 * indices[corner], 3)
                        .put(mesh.normals(), 3 * indices[corner], 3)
                        .put(mesh.uvs(), 2 * indices[corner], 2);
            }
            hash += Hashes.item(at < mesh.brokenStart() ? 0 : 1, bytes.array());
        }
        return indices.length / 3 + " " + (indices.length - mesh.brokenStart()) / 3 + " " + Hashes.hex(hash);
    }
}
