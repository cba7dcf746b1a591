package dev.coppice.load.bench;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.coppice.protocol.Proto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Half an hour of play with churn, sweeps, wall repairs and checkpoints. So many players come and go that all that the
 * service remembers of them reaches its bound in the first half, so whatever still grows in the last third is a leak.
 */
final class Soak {
    private static final int SAMPLES = 30;
    private static final int WALLS = 20;
    private static final int RESIDENTS = 50;
    private static final int VISITOR_EVERY_MILLIS = 8;
    private static final int VISITORS_AT_ONCE = 250;

    /** A minute's worth, and each is back within half of that. */
    private static final int TREES_IN_PLAY = 30_000;

    private final Service service;
    private final Generator generator;
    private final SplittableRandom random = new SplittableRandom(1);

    /** They run the client library for the whole time, and one of them loses its link each second. */
    private final List<LibraryClient> residents = new ArrayList<>();

    private final ArrayDeque<SkimmingClient> visitors = new ArrayDeque<>();
    private final SkimmingClient gunner;
    private boolean stopped;
    private int visits;
    private int resumes;

    private Soak(Service service, Generator generator) {
        this.service = service;
        this.generator = generator;
        this.gunner = service.skim(generator, Seat.gameServer(WorldFiles.WORLD, Siege.GUNNER));
        while (residents.size() < RESIDENTS) {
            Seat seat = Seat.observer(WorldFiles.WORLD, "resident-" + residents.size(), (tree, gone) -> {});
            residents.add((LibraryClient) service.connect(generator, seat));
        }
    }

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        Path data = lab.newFolder();
        String trees = WorldFiles.forest(
                WorldFiles.WORLD, 1, "{ delay: 20s, sweepEvery: 10s }", WorldFiles.scattered(WorldFiles.FOREST_TREES));
        // Rewards are kept for a week by default, and until then the disk grows by design.
        try (var service = new Service(lab, data, "--coppice.rewards.retention=1m");
                var play = new Play(service.host(trees + WorldFiles.walls(WALLS)), WorldFiles.FOREST_TREES)) {
            var soak = new Soak(service, play.generator);
            play.addObservers(200);
            play.keepFelling(500, TREES_IN_PLAY);
            soak.begin();
            var heap = new ArrayList<Double>();
            var disk = new ArrayList<Double>();
            while (heap.size() < SAMPLES) {
                play.measure(ofSeconds(lab.effort.quick() ? 1 : 60));
                heap.add(service.process().liveHeapBytes() / 1e6);
                disk.add(bytesIn(data) / 1e6);
                lab.say(String.format(
                        Locale.ROOT,
                        "soak: heap %.1f MB, disk %.1f MB",
                        heap.get(heap.size() - 1),
                        disk.get(disk.size() - 1)));
            }
            noteEnd("heap", heap, findings);
            noteEnd("disk", disk, findings);
            play.stop();
            soak.end(findings);
        }
        for (String what : List.of("heap", "disk")) {
            findings.figure(what + " in the last sixth of the time", "MB", what + " in the last sixth, MB")
                    .atMost(1.01, "the sixth before", what + " in the sixth before, MB");
        }
        findings.figure("clients that end with the server's hash", "clients", "converged")
                .also("visits", "resumes")
                .atLeast(RESIDENTS);
    }

    /** By medians: a sample that falls in a checkpoint is high, but a leak raises them all. */
    private static void noteEnd(String what, List<Double> samples, Findings findings) {
        int sixth = SAMPLES / 6;
        findings.note(what + " in the sixth before, MB", median(samples.subList(SAMPLES - 2 * sixth, SAMPLES - sixth)));
        findings.note(what + " in the last sixth, MB", median(samples.subList(SAMPLES - sixth, SAMPLES)));
    }

    private static double median(List<Double> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    private void begin() throws IOException, InterruptedException {
        generator.awaitJoined(residents);
        generator.awaitJoined(List.of(gunner));
        every(VISITOR_EVERY_MILLIS, this::visit);
        every(1_000, this::breakALink);
        every(20, () -> gunner.ask(List.of(Siege.shot(WALLS, random.nextInt(400) == 0, random))));
        every(
                2_000,
                () -> gunner.ask(
                        List.of(Proto.Request.newBuilder().setRepairWall(WorldFiles.wallName(random.nextInt(WALLS))))));
    }

    private void end(Findings findings) throws IOException, InterruptedException {
        generator.run(() -> stopped = true);
        generator.await("answers", () -> gunner.hasAllAnswers());
        long[] converged = {0};
        // Sweeps go on for a while, so the hash is asked for anew each time.
        Patience.until("the clients to converge", ofMinutes(2), () -> {
            int hash = service.worldHash(WorldFiles.WORLD);
            converged[0] = generator.call(() -> residents.stream()
                    .filter(client -> client.core.world().hash() == hash)
                    .count());
            return converged[0] == RESIDENTS;
        });
        findings.note("converged", converged[0]);
        findings.note("visits", generator.call(() -> visits));
        findings.note("resumes", generator.call(() -> resumes));
    }

    private void every(int millis, Runnable work) {
        generator.every(millis, () -> {
            if (!stopped) {
                work.run();
            }
        });
    }

    /** A new player comes, makes one request that must be remembered, and vanishes. */
    private void visit() {
        for (SkimmingClient visitor : visitors) {
            if (visitor.hasJoined() && visitor.hitsSent == 0) {
                visitor.ask(List.of(Proto.Request.newBuilder().setWatchBlockingChecks(false)));
            }
        }
        if (visitors.size() == VISITORS_AT_ONCE && visitors.getFirst().hitsAnswered > 0) {
            visitors.remove().drop();
        }
        if (visitors.size() < VISITORS_AT_ONCE) {
            double x = random.nextDouble(WorldFiles.FOREST_METRES);
            double y = random.nextDouble(WorldFiles.FOREST_METRES);
            visitors.add(service.skim(
                    generator,
                    new Seat(WorldFiles.WORLD, Proto.Role.ROLE_PLAYER, "visitor-" + visits++, x, y, 150, null)));
        }
    }

    private void breakALink() {
        int chosen = random.nextInt(RESIDENTS);
        LibraryClient resident = residents.get(chosen);
        if (resident.hasJoined()) {
            resident.drop();
            resident.core.disconnected();
            residents.set(chosen, service.connect(generator, new LibraryClient(generator, resident.core)));
            resumes++;
        }
    }

    private static long bytesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
