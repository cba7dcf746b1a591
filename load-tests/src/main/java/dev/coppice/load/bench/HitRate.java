package dev.coppice.load.bench;

import static java.time.Duration.ofMinutes;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How many hits a second one world answers for game servers that always have more to send. */
final class HitRate implements AutoCloseable {
    private static final int CONNECTIONS = 4;
    private static final int HITS_PER_MESSAGE = 256;

    /** What the client libraries allow. */
    private static final int MOST_UNANSWERED = 4_096;

    private static final int HITS_TO_FELL = 3;

    /** Each connection's next blow at a tree comes after this many at others. */
    private static final int TREES_AT_A_TIME = 1_000;

    private final int[] order = Forest.shuffled(WorldFiles.FOREST_TREES, 1);
    private final Generator generator = new Generator();
    private final ServerProcess process;
    private final List<Client> servers;
    private boolean hitting;

    private HitRate(Server world) {
        process = world.process();
        servers = IntStream.range(0, CONNECTIONS)
                .mapToObj(
                        number -> world.connect(generator, Seat.gameServer(WorldFiles.WORLD, "game-server-" + number)))
                .toList();
        generator.every(1, () -> IntStream.range(0, hitting ? CONNECTIONS : 0).forEach(this::topUp));
    }

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        String worldFile = WorldFiles.regrowingForest(HITS_TO_FELL);
        try (var world = lab.service().host(worldFile);
                var durable = new HitRate(world);
                var forgetful = new Service(lab, lab.newFolder(), "--dev", "--discard-commits");
                var storageOff = new HitRate(forgetful.host(worldFile))) {
            durable.hitFor(lab.effort.warmUp().dividedBy(2));
            storageOff.hitFor(lab.effort.warmUp().dividedBy(2));
            for (int round = 0; round < lab.effort.rounds(); round++) {
                durable.measure(lab, findings, "durable", storageOff);
                storageOff.measure(lab, findings, "storage off", durable);
            }
        }
        findings.figure("durable hits", "a second", "durable, hits a second")
                .also(
                        "durable, % of a core",
                        "durable, generator's % of a core",
                        "storage off, % of a core",
                        "storage off, generator's % of a core")
                .atLeast(0.5, "storage off", "storage off, hits a second");
        findings.figure("durable hits", "a second", "durable, hits a second").atLeast(100_000);
    }

    @Override
    public void close() {
        generator.close();
    }

    private void measure(Lab lab, Findings findings, String side, HitRate other)
            throws IOException, InterruptedException {
        // The other side may still be checkpointing, or sweeping.
        Patience.until("the other side to come to rest", ofMinutes(1), other::isAtRest);
        var meter = new CpuMeter(process, generator);
        long hits = hitFor(lab.effort.window());
        CpuMeter.Reading cpu = meter.read();
        findings.note(side + ", hits a second", hits / cpu.seconds());
        findings.note(side + ", % of a core", cpu.server());
        findings.note(side + ", generator's % of a core", cpu.generator());
    }

    /** Returns how many hits were sent, once all are answered. */
    private long hitFor(Duration duration) throws IOException, InterruptedException {
        generator.awaitJoined(servers);
        long before = generator.call(this::answered);
        generator.run(() -> hitting = true);
        Thread.sleep(duration.toMillis());
        generator.run(() -> hitting = false);
        generator.await("answers", () -> servers.stream().allMatch(Client::hasAllAnswers));
        return generator.call(this::answered) - before;
    }

    private boolean isAtRest() throws IOException, InterruptedException {
        return CpuMeter.serverOver(Duration.ofSeconds(1), process, generator) < 20;
    }

    private long answered() {
        return servers.stream().mapToLong(server -> server.hitsAnswered).sum();
    }

    /** Each connection goes round and round its own share of the trees. */
    private void topUp(int number) {
        Client server = servers.get(number);
        int share = order.length / CONNECTIONS;
        while (server.hitsSent - server.hitsAnswered + HITS_PER_MESSAGE <= MOST_UNANSWERED) {
            server.fell(LongStream.range(server.hitsSent, server.hitsSent + HITS_PER_MESSAGE)
                    .map(hit -> hit / (HITS_TO_FELL * TREES_AT_A_TIME) * TREES_AT_A_TIME + hit % TREES_AT_A_TIME)
                    .mapToInt(turn -> order[number * share + (int) (turn % share)])
                    .toArray());
        }
    }
}
