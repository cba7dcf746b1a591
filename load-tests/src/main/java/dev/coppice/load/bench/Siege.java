package dev.coppice.load.bench;

import com.google.protobuf.ByteString;
import dev.coppice.client.Targets;
import dev.coppice.protocol.Proto;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * What one client's socket receives while 200 walls are shot at, and until nothing more is to come. The room works out
 * no damage, so it is given the cells of each of Coppice's flushes as one patch.
 */
final class Siege {
    static final String GUNNER = "gunner";

    private static final int WALLS = 200;
    private static final int SHOTS_PER_SECOND = 200;
    private static final int SHOTS_PER_GRENADE = 2 * SHOTS_PER_SECOND;
    private static final Proto.Damage RIFLE = Proto.Damage.newBuilder()
            .setType("bullet.rifle")
            .setAmount(1)
            .setDepth(0.04)
            .build();
    private static final Proto.Damage GRENADE = Proto.Damage.newBuilder()
            .setType("blast")
            .setAmount(6)
            .setDepth(0.5)
            .setRadius(1.5)
            .build();

    /** Longer than a wall takes to go quiet. */
    private static final long LAST_KEYFRAME_MILLIS = 4_000;

    private static final String OFF = "Coppice with keyframes off, bytes";
    private static final String ON = "Coppice with keyframes on, bytes";
    private static final String PEER = "Colyseus, bytes";

    record Cell(int wall, int index, ByteString erosion) {}

    /** The cells that one client was sent, flush by flush, and those that it holds. */
    private static final class Onlooker implements Seat.Witness {
        final List<List<Cell>> flushes = new ArrayList<>();
        final Map<List<Integer>, ByteString> held = new HashMap<>();
        private List<Cell> flush = new ArrayList<>();

        @Override
        public void shows(int tree, boolean gone) {}

        @Override
        public void shows(int wall, int cell, byte[] erosion) {
            flush.add(new Cell(wall, cell, ByteString.copyFrom(erosion)));
            held.put(List.of(wall, cell), ByteString.copyFrom(erosion));
        }

        @Override
        public void batchEnded() {
            flushes.add(flush);
            flush = new ArrayList<>();
        }
    }

    private Siege() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            besiegePeer(lab, besiegeCoppice(lab, findings), findings);
        }
        findings.figure("keyframes off", "bytes", OFF).atMost(0.5, "Colyseus", PEER);
        findings.figure("keyframes on", "bytes", ON).atMost(1, "Colyseus", PEER);
    }

    /** A rifle round at a random point of a random wall, from the front, or a grenade there. */
    static Proto.Request.Builder shot(int walls, boolean grenade, SplittableRandom random) {
        Proto.Vec3 at = WorldFiles.onWall(
                random.nextInt(walls),
                random.nextDouble(WorldFiles.WALL_METRES),
                random.nextDouble(WorldFiles.WALL_METRES));
        return SkimmingClient.hit(grenade ? GRENADE : RIFLE, Targets.ray(at, Targets.vec3(0, 1, 0)));
    }

    /** Two worlds that differ only in their keyframes take the same hits at once. */
    private static Onlooker besiegeCoppice(Lab lab, Findings findings) throws IOException, InterruptedException {
        List<String> names = List.of("without", "with");
        Service service = lab.service();
        var onlookers = List.of(new Onlooker(), new Onlooker());
        try (var without = service.host(worldFile(names.get(0), false));
                var with = service.host(worldFile(names.get(1), true));
                var generator = new Generator()) {
            var clients = new ArrayList<Client>();
            var gunners = new ArrayList<SkimmingClient>();
            for (int world = 0; world < names.size(); world++) {
                clients.add((world == 0 ? without : with)
                        .connect(generator, Seat.observer(names.get(world), "onlooker", onlookers.get(world))));
                gunners.add(service.skim(generator, Seat.gameServer(names.get(world), GUNNER)));
            }
            generator.awaitJoined(
                    Stream.concat(clients.stream(), gunners.stream()).toList());
            generator.run(() -> clients.forEach(client -> client.socketBytes = 0));
            fire(generator, gunners, SHOTS_PER_SECOND * (lab.effort.quick() ? 4 : 60));
            Thread.sleep(LAST_KEYFRAME_MILLIS);
            for (int world = 0; world < names.size(); world++) {
                var client = (LibraryClient) clients.get(world);
                int hash = service.worldHash(names.get(world));
                generator.await(
                        "the client to converge", () -> client.core.world().hash() == hash);
                findings.note(world == 0 ? OFF : ON, generator.call(() -> client.socketBytes));
            }
        }
        return onlookers.get(0);
    }

    private static void fire(Generator generator, List<SkimmingClient> gunners, int shots)
            throws IOException, InterruptedException {
        var random = new SplittableRandom(1);
        var fired = new AtomicInteger();
        generator.every(1_000 / SHOTS_PER_SECOND, () -> {
            if (fired.get() < shots) {
                var hits = new ArrayList<>(List.of(shot(WALLS, false, random)));
                if (fired.incrementAndGet() % SHOTS_PER_GRENADE == 0) {
                    hits.add(shot(WALLS, true, random));
                }
                gunners.forEach(gunner -> gunner.ask(hits));
            }
        });
        generator.await(
                "answers", () -> fired.get() == shots && gunners.stream().allMatch(Client::hasAllAnswers));
    }

    private static void besiegePeer(Lab lab, Onlooker ofCoppice, Findings findings)
            throws IOException, InterruptedException {
        try (var peer = Peer.ofWalls(lab, WALLS);
                var generator = new Generator()) {
            var onlooker = new Onlooker();
            ColyseusClient gunner = peer.connect(generator, Seat.gameServer(WorldFiles.WORLD, GUNNER));
            generator.awaitJoined(List.of(gunner));
            // The first patch holds the making of the room.
            generator.run(() -> gunner.setCells(List.of()));
            generator.await("an answer", () -> gunner.hitsAnswered == 1);
            Client client = peer.connect(generator, Seat.observer(WorldFiles.WORLD, "onlooker", onlooker));
            generator.awaitJoined(List.of(client));
            generator.run(() -> {
                client.socketBytes = 0;
                ofCoppice.flushes.forEach(gunner::setCells);
            });
            generator.await(
                    "the client to converge", () -> gunner.hasAllAnswers() && onlooker.held.equals(ofCoppice.held));
            findings.note(PEER, generator.call(() -> client.socketBytes));
        }
    }

    private static String worldFile(String name, boolean keyframes) {
        return "name: " + name + "\nseed: 7\nnetwork: { keyframeAfterQuiet: " + keyframes + " }\n"
                + WorldFiles.walls(WALLS);
    }
}
