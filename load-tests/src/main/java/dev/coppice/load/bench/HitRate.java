package dev.coppice.load.bench;

import java.util.function.Supplier;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.List;
import java.util.stream.LongStream;

/** How many hits a second one world answers for game servers that always have more to send. */
final class HitRate {
    private static final int CONNECTIONS = 4;
    private static final int HITS_PER_MESSAGE = 256;

    /** What the client libraries allow. */
    private static final int MOST_UNANSWERED = 4_096;

    private static final int HITS_TO_FELL = 3;

    /** Each connection's next blow at a tree comes after this many at others. */
    private static final int TREES_AT_A_TIME = 1_000;

    private HitRate() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            measure(lab, findings, "durable");
            measure(lab, findings, "storage off", "--dev", "--discard-commits");
        }
        findings.figure("durable hits", "a second", "durable, hits a second")
                .also("durable, % of a core", "durable, generator's % of a core", "storage off, % of a core", "storage off, generator's % of a core")
                .atLeast(0.5, "storage off", "storage off, hits a second");
        findings.figure("durable hits", "a second", "durable, hits a second").atLeast(100_000);
    }

    private static void measure(Lab lab, Findings findings, String side, String... options) throws IOException, InterruptedException {
        int[] order = Forest.shuffled(WorldFiles.FOREST_TREES, 1);
        try (var service = Service.of(lab, WorldFiles.regrowingForest(HITS_TO_FELL), options);
                var generator = new Generator()) {
            List<SkimmingClient> servers = IntStream.range(0, CONNECTIONS)
                    .mapToObj(number -> service.skim(generator, Seat.gameServer(WorldFiles.WORLD, "game-server-" + number)))
                    .toList();
            generator.awaitJoined(servers);
            generator.every(1, () -> IntStream.range(0, CONNECTIONS).forEach(number -> topUp(servers.get(number), number, order)));
            Supplier<Long> answered = () -> servers.stream().mapToLong(server -> server.hitsAnswered).sum();
            Thread.sleep(lab.effort.warmUp().toMillis());
            long before = generator.call(answered);
            var meter = new CpuMeter(service.process(), generator);
            Thread.sleep(lab.effort.window().toMillis());
            long hits = generator.call(answered) - before;
            CpuMeter.Reading cpu = meter.read();
            findings.note(side + ", hits a second", hits / cpu.seconds());
            findings.note(side + ", % of a core", cpu.server());
            findings.note(side + ", generator's % of a core", cpu.generator());
        }
    }

    /** Each connection goes round and round its own share of the trees. */
    private static void topUp(SkimmingClient server, int number, int[] order) {
        int share = order.length / CONNECTIONS;
        while (server.hitsSent - server.hitsAnswered + HITS_PER_MESSAGE <= MOST_UNANSWERED) {
            server.fell(LongStream.range(server.hitsSent, server.hitsSent + HITS_PER_MESSAGE)
                    .map(hit -> hit / (HITS_TO_FELL * TREES_AT_A_TIME) * TREES_AT_A_TIME + hit % TREES_AT_A_TIME)
                    .mapToInt(turn -> order[number * share + (int) (turn % share)])
                    .toArray());
        }
    }
}
