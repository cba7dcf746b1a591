package dev.coppice.conformance;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import dev.coppice.client.Batch;
import dev.coppice.client.ClientCore;
import dev.coppice.client.ClientListener;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.Desync;
import dev.coppice.client.Impact;
import dev.coppice.client.InstanceState;
import dev.coppice.client.Replica;
import dev.coppice.client.ShardStatus;
import dev.coppice.protocol.Hashes;
import dev.coppice.protocol.MalformedException;
import dev.coppice.protocol.Proto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The Java client, driven and described in the words of protocol/conformance/README.md. */
final class VectorClient implements ClientListener {
    private static final int TICK_MILLIS = 100;

    final ClientCore core;

    private final Consumer<byte[]> server;
    private final List<String> lines = new ArrayList<>();
    private long nowMillis;
    private boolean connected;

    /** One file of protocol/conformance/sessions. */
    record Session(String about, boolean fastResync, List<Step> steps) {}

    record Step(String action, List<String> expect) {}

    VectorClient(ClientOptions options, Consumer<byte[]> server) {
        this.core = new ClientCore(options, this, () -> nowMillis);
        this.server = server;
    }

    /** Returns what the game was told, and then what was sent. */
    List<String> perform(String action) {
        lines.clear();
        String[] words = action.split(" ", -1);
        switch (words[0]) {
            case "connect" -> connected = true;
            case "disconnect" -> {
                connected = false;
                core.disconnected();
            }
            case "receive" -> receive(HexFormat.of().parseHex(words[1]));
            case "wait" -> tickFor(Integer.parseInt(words[1]));
            case "state" -> describe(core.world());
            case "places" -> describePlaces(core.world());
            case "definitions" -> describeDefinitions(core.world());
            case "follow" ->
                core.followEvents(words[1].equals("-") ? "" : words[1], Arrays.copyOfRange(words, 2, words.length));
            case "stop-following" -> core.stopFollowingEvents();
            case "cursor" -> addLine("cursor", orDash(core.eventCursor()));
            default -> throw new IllegalArgumentException("unknown action: " + action);
        }
        send();
        return List.copyOf(lines);
    }

    void send() {
        for (byte[] message; connected && (message = core.nextMessage()) != null; ) {
            try {
                describe(Proto.ClientMessage.parseFrom(message));
            } catch (InvalidProtocolBufferException e) {
                throw new AssertionError(e);
            }
            server.accept(message);
        }
    }

    @Override
    public void onJoin(Replica world) {
        addLine("join", Hashes.hex(world.layout().getHash()));
    }

    @Override
    public void onBatch(Replica world, Batch batch) {
        addLine(batch.isReset() ? "batch reset" : "batch");
        batch.walls().stream()
                .sorted(Comparator.comparing(change -> change.wall().getName()))
                .forEach(c -> addLine(c.built() ? "built" : "removed", shape(c.wall()), when(c.live())));
        batch.instances().stream()
                .sorted(Comparator.comparing(Batch.InstanceChange::spawner).thenComparing(Batch.InstanceChange::index))
                .forEach(c ->
                        addLine("instance", c.spawner(), c.index(), name(c.before()), name(c.after()), when(c.live())));
        batch.cells().stream()
                .sorted(Comparator.comparing(Batch.CellChange::wall).thenComparing(Batch.CellChange::cell))
                .forEach(c -> addLine("cell", c.wall(), c.cell(), c.before(), c.after(), when(c.live())));
        batch.redefinedWalls().stream()
                .sorted(Comparator.comparing(change -> change.after().getName()))
                .forEach(c -> addLine(
                        "redefined",
                        c.after().getName(),
                        definition(c.before()),
                        definition(c.after()),
                        when(c.live())));
        batch.planted().stream()
                .sorted(Comparator.comparing(Batch.PlantedChange::index))
                .forEach(c -> addLine("planted", c.index(), planted(c.before()), planted(c.after()), when(c.live())));
        batch.impacts().forEach(this::describe);
    }

    @Override
    public void onCaughtUp(Replica world) {
        addLine("caught-up");
    }

    @Override
    public void onHashChecked(Replica world, boolean matches) {
        addLine(matches ? "hash-matches" : "hash-differs");
    }

    @Override
    public void onDesync(Replica world, Desync desync) {
        addLine(
                "desync",
                desync.shard(),
                Hashes.hex(desync.clientHash()),
                Hashes.hex(desync.serverHash()),
                desync.epoch());
    }

    @Override
    public void onMoveRefused(Proto.Answer answer) {
        addLine("move-refused", answer.getOutcomeValue());
    }

    @Override
    public void onTeleport(Proto.Vec3 to) {
        addLine("teleport", Math.round(to.getX()), Math.round(to.getY()), Math.round(to.getZ()));
    }

    @Override
    public void onFeedEvent(Proto.Event event) {
        addLine("event", event.getCursor(), event.getKind(), orDash(event.getPlayer()), event.getTimeMillis());
        event.getWallsList().forEach(wall -> addLine("event-wall", wall.getWall(), wall.getCellsBroken()));
        for (Proto.EventInstance it : event.getInstancesList()) {
            addLine("event-instance", it.getSpawner(), it.getIndex(), name(InstanceState.ofCode(it.getState())));
        }
    }

    @Override
    public void onFeedError(String reason, boolean cursorLost) {
        addLine(cursorLost ? "cursor-lost" : "feed-error", reason);
    }

    private void receive(byte[] message) {
        try {
            core.receive(message);
        } catch (MalformedException e) {
            addLine("malformed");
        }
    }

    private void tickFor(int millis) {
        for (int left = millis; left > 0; left -= TICK_MILLIS) {
            nowMillis += TICK_MILLIS;
            core.tick();
        }
    }

    private void describe(Impact impact) {
        String target = impact.wall() != null
                ? "wall " + impact.wall()
                : impact.spawner() != null ? "instance " + impact.spawner() + " " + impact.index() : "nothing";
        String flags = (impact.own() ? ",own" : "")
                + (impact.damaged() ? ",damaged" : "")
                + (impact.pierced() ? ",pierced" : "");
        addLine(
                "impact",
                target,
                thousandths(impact.at()),
                impact.direction() == null ? "-" : thousandths(impact.direction()),
                impact.damageType(),
                Math.round(1000 * impact.radius()),
                impact.player() == null ? "-" : impact.player(),
                flags.isEmpty() ? "-" : flags.substring(1));
    }

    private static String thousandths(Proto.Vec3 vector) {
        return Math.round(1000 * vector.getX()) + "," + Math.round(1000 * vector.getY()) + ","
                + Math.round(1000 * vector.getZ());
    }

    private void describePlaces(Replica world) {
        world.walls().stream().sorted(Comparator.comparing(Proto.Wall::getName)).forEach(wall -> {
            Proto.Vec3 at = wall.getOrigin();
            addLine("place", wall.getName(), bits(at.getX()), bits(at.getY()), bits(at.getZ()), bits(wall.getYaw()));
        });
    }

    private void describeDefinitions(Replica world) {
        world.walls().stream()
                .sorted(Comparator.comparing(Proto.Wall::getName))
                .forEach(wall -> addLine(
                        "definition",
                        wall.getName(),
                        definition(wall),
                        Math.round(1000 * world.shareLeft(wall.getName()))));
        for (int index : world.planted()) {
            addLine("planted", index, planted(world.plantedInstance(index)));
        }
    }

    private static String definition(Proto.Wall wall) {
        return String.join(
                " ",
                wall.getMaterial(),
                orDash(wall.getOwner()),
                orDash(String.join(",", wall.getTagsList())),
                orDash(wall.getAttachedTo()),
                wall.getOpen() ? "open" : "shut");
    }

    private static String planted(Proto.Planted it) {
        return it == null
                ? "none"
                : "%s,%s,%s,%d,%d,%d"
                        .formatted(
                                it.getSpawner(),
                                it.getMesh(),
                                orDash(it.getOwner()),
                                it.getState(),
                                Math.round(it.getX()),
                                Math.round(it.getY()));
    }

    private static String orDash(String text) {
        return text.isEmpty() ? "-" : text;
    }

    private static String bits(double number) {
        return HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    }

    private void describe(Replica world) {
        addLine("version", world.version());
        addLine("hash", Hashes.hex(world.hash()));
        world.layout().getSpawnersList().stream()
                .map(Proto.Spawner::getName)
                .sorted()
                .forEach(spawner -> {
                    for (int index : world.hidden(spawner)) {
                        addLine("instance", spawner, index, name(world.state(spawner, index)));
                    }
                });
        world.walls().stream().sorted(Comparator.comparing(Proto.Wall::getName)).forEach(wall -> {
            addLine("wall", shape(wall));
            for (int cell : world.damagedCells(wall.getName())) {
                addLine("cell", wall.getName(), cell, world.cell(wall.getName(), cell));
            }
        });
        core.stats().shards().stream()
                .filter(shard -> shard.status() == ShardStatus.MISMATCH)
                .map(shard -> shard.id())
                .sorted()
                .forEach(id -> addLine("mismatch", id));
    }

    private void describe(Proto.ClientMessage message) {
        Proto.Hello hello = message.getHello();
        if (message.hasHello()) {
            addLine(
                    "send hello",
                    hello.hasCachedLayout() ? Hashes.hex(hello.getCachedLayout()) : "-",
                    hello.hasResume() ? hex(hello.getResume()) : "-");
        }
        if (message.hasReport()) {
            addLine("send report", hex(message.getReport()));
        }
        if (message.hasProbeReply()) {
            addLine("send probe-reply", hex(message.getProbeReply()));
        }
        if (message.hasReadEvents()) {
            Proto.ReadEvents read = message.getReadEvents();
            addLine("send read-events", orDash(read.getAfter()), orDash(String.join(",", read.getKindsList())));
        }
    }

    private void addLine(Object... words) {
        lines.add(String.join(" ", List.of(words).stream().map(String::valueOf).toList()));
    }

    private static String shape(Proto.Wall wall) {
        return wall.getName() + " " + wall.getShard() + " " + wall.getColumns() + " " + wall.getRows() + " "
                + wall.getSubdivision();
    }

    private static String name(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static String when(boolean live) {
        return live ? "live" : "past";
    }

    private static String hex(MessageLite message) {
        return HexFormat.of().formatHex(message.toByteArray());
    }
}
