package dev.coppice.load.bench.suite;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.coppice.load.bench.client.ClientSpec;
import dev.coppice.load.bench.client.LibraryClient;
import dev.coppice.load.bench.client.LightweightClient;
import dev.coppice.load.bench.client.LoadGenerator;
import dev.coppice.load.bench.process.Poll;
import dev.coppice.load.bench.result.Measurements;
import dev.coppice.load.bench.server.BenchEnvironment;
import dev.coppice.load.bench.server.CoppiceServer;
import dev.coppice.load.bench.workload.ForestWorkload;
import dev.coppice.load.bench.world.WorldFiles;
import dev.coppice.protocol.Proto;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import org.apache.commons.io.file.PathUtils;

/**
 * Half an hour of play with churn, sweeps, wall repairs and checkpoints. So many players come and go that all that the
 * service remembers of them reaches its bound in the first half, so whatever still grows in the last third is a leak.
 */
public final class SoakBenchmark {
    private static final int SAMPLES = 30;
    private static final int WALLS = 20;
    private static final int RESIDENTS = 50;
    private static final int VISITOR_EVERY_MILLIS = 8;
    private static final int VISITORS_AT_ONCE = 250;

    /** As many as are felled in a minute. Each respawns within 30 s. */
    private static final int TREES_IN_PLAY = 30_000;

    private final CoppiceServer service;
    private final LoadGenerator generator;
    private final SplittableRandom random = new SplittableRandom(1);

    /** They run the client library for the whole time, and one of them loses its link each second. */
    private final List<LibraryClient> residents = new ArrayList<>();

    private final ArrayDeque<LightweightClient> visitors = new ArrayDeque<>();
    private final LightweightClient gunner;
    private boolean stopped;
    private int visits;
    private int resumes;

    private SoakBenchmark(CoppiceServer service, LoadGenerator generator) {
        this.service = service;
        this.generator = generator;
        this.gunner = service.connectLightweight(generator, ClientSpec.gameServer(WorldFiles.WORLD, ClientSpec.GUNNER));
        while (residents.size() < RESIDENTS) {
            ClientSpec spec = ClientSpec.observer(WorldFiles.WORLD, "resident-" + residents.size(), (tree, gone) -> {});
            residents.add((LibraryClient) service.connect(generator, spec));
        }
    }

    public static void run(BenchEnvironment env, Measurements measurements) throws IOException, InterruptedException {
        Path data = env.newFolder();
        String trees = WorldFiles.forest(
                WorldFiles.WORLD, 1, "{ delay: 20s, sweepEvery: 10s }", WorldFiles.scattered(WorldFiles.FOREST_TREES));
        // Rewards and history are kept for a week by default, and until then the disk grows by design.
        try (var service = new CoppiceServer(
                        env, data, "--coppice.rewards.retention=1m", "--coppice.history.retention=1m");
                var workload =
                        new ForestWorkload(service.host(trees + WorldFiles.walls(WALLS)), WorldFiles.FOREST_TREES)) {
            var soak = new SoakBenchmark(service, workload.generator);
            workload.addObservers(200);
            workload.keepFelling(500, TREES_IN_PLAY);
            soak.begin();
            var heap = new ArrayList<Double>();
            var disk = new ArrayList<Double>();
            while (heap.size() < SAMPLES) {
                workload.measure(ofSeconds(env.runLength.quick() ? 1 : 60));
                heap.add(service.process().liveHeapBytes() / 1e6);
                disk.add(PathUtils.sizeOfDirectory(data) / 1e6);
                env.log(String.format(
                        Locale.ROOT,
                        "soak: heap %.1f MB, disk %.1f MB",
                        heap.get(heap.size() - 1),
                        disk.get(disk.size() - 1)));
            }
            recordEnd("heap", heap, measurements);
            recordEnd("disk", disk, measurements);
            workload.stop();
            soak.end(measurements);
        }
        for (String what : List.of("heap", "disk")) {
            measurements
                    .figure(what + " in the last sixth of the time", "MB", what + " in the last sixth, MB")
                    .atMost(1.01, "the sixth before", what + " in the sixth before, MB");
        }
        measurements
                .figure("clients that end with the server's hash", "clients", "converged")
                .also("visits", "resumes")
                .atLeast(RESIDENTS);
    }

    /** By medians: a sample that falls in a checkpoint is high, but a leak raises them all. */
    private static void recordEnd(String what, List<Double> samples, Measurements measurements) {
        int sixth = SAMPLES / 6;
        measurements.record(
                what + " in the sixth before, MB", median(samples.subList(SAMPLES - 2 * sixth, SAMPLES - sixth)));
        measurements.record(what + " in the last sixth, MB", median(samples.subList(SAMPLES - sixth, SAMPLES)));
    }

    private static double median(List<Double> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    private void begin() throws IOException, InterruptedException {
        generator.awaitJoined(residents);
        generator.awaitJoined(List.of(gunner));
        every(VISITOR_EVERY_MILLIS, this::visit);
        every(1_000, this::dropOneConnection);
        every(20, () -> gunner.request(List.of(SiegeBytesBenchmark.shot(WALLS, random.nextInt(400) == 0, random))));
        every(
                2_000,
                () -> gunner.request(
                        List.of(Proto.Request.newBuilder().setRepairWall(WorldFiles.wallName(random.nextInt(WALLS))))));
    }

    private void end(Measurements measurements) throws IOException, InterruptedException {
        generator.run(() -> stopped = true);
        generator.await("answers", () -> gunner.hasAllAnswers());
        long[] converged = {0};
        // Sweeps go on for a while, so the hash is asked for anew each time.
        Poll.until("the clients to converge", ofMinutes(2), () -> {
            int hash = service.worldHash(WorldFiles.WORLD);
            converged[0] = generator.call(() -> residents.stream()
                    .filter(client -> client.core.world().hash() == hash)
                    .count());
            return converged[0] == RESIDENTS;
        });
        measurements.record("converged", converged[0]);
        measurements.record("visits", generator.call(() -> visits));
        measurements.record("resumes", generator.call(() -> resumes));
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
        for (LightweightClient visitor : visitors) {
            if (visitor.hasJoined() && visitor.hitsSent == 0) {
                visitor.request(List.of(Proto.Request.newBuilder().setWatchBlockingChecks(false)));
            }
        }
        if (visitors.size() == VISITORS_AT_ONCE && visitors.getFirst().hitsAnswered > 0) {
            visitors.remove().drop();
        }
        if (visitors.size() < VISITORS_AT_ONCE) {
            double x = random.nextDouble(WorldFiles.FOREST_METRES);
            double y = random.nextDouble(WorldFiles.FOREST_METRES);
            visitors.add(service.connectLightweight(
                    generator,
                    new ClientSpec(WorldFiles.WORLD, Proto.Role.ROLE_PLAYER, "visitor-" + visits++, x, y, 150, null)));
        }
    }

    private void dropOneConnection() {
        int chosen = random.nextInt(RESIDENTS);
        LibraryClient resident = residents.get(chosen);
        if (resident.hasJoined()) {
            resident.drop();
            resident.core.disconnected();
            residents.set(chosen, service.connect(generator, new LibraryClient(generator, resident.core)));
            resumes++;
        }
    }
}
