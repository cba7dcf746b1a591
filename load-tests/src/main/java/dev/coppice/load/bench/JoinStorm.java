package dev.coppice.load.bench;

import java.io.IOException;
import java.util.stream.IntStream;
import java.util.List;

/** 1,000 clients connect in the same instant, while 200 play. */
final class JoinStorm {
    private static final int PLAYING = 200;
    private static final int JOINING = 1_000;

    private static final String USUAL = "usual p99 lag in ms";
    private static final String STORMY = "p99 lag in the storm in ms";
    private static final String SECONDS = "seconds until all have caught up";
    private static final String CONVERGED = "joiners with the server's hash";

    private JoinStorm() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            measure(lab, findings);
        }
        findings.figure("p99 lag of those playing", "ms", STORMY).also(SECONDS).atMost(2, "its usual", USUAL);
        findings.figure("joiners that converge", "clients", CONVERGED).atLeast(JOINING);
    }

    private static void measure(Lab lab, Findings findings) throws IOException, InterruptedException {
        try (var service = Service.of(lab, WorldFiles.forest(WorldFiles.FOREST_TREES));
                var play = new Play(service, WorldFiles.FOREST_TREES);
                // The joiners are on a thread of their own, as they would be on machines of their own.
                var joining = new Generator()) {
            play.fell(100_000);
            play.addObservers(PLAYING);
            play.keepFelling(200, WorldFiles.FOREST_TREES);
            if (!lab.effort.quick()) {
                List<SkimmingClient> rehearsal = joiners(service, joining, "early-");
                storm(service, joining, rehearsal);
                joining.run(() -> rehearsal.forEach(Client::drop));
            }
            play.measure(lab.effort.warmUp().dividedBy(2));
            findings.note(USUAL, play.measure(lab.effort.window()).p99Millis());
            List<SkimmingClient> joiners = joiners(service, joining, "joiner-");
            long startNanos = System.nanoTime();
            Play.Window stormy = play.measure(() -> storm(service, joining, joiners));
            findings.note(SECONDS, (System.nanoTime() - startNanos) / 1e9);
            findings.note(STORMY, stormy.p99Millis());
            play.settle();
            findings.note(CONVERGED, Tapes.matching(service, joining, joiners));
        }
    }

    private static List<SkimmingClient> joiners(Service service, Generator generator, String prefix) {
        return IntStream.range(0, JOINING).mapToObj(number -> Tapes.observer(service, generator, prefix + number)).toList();
    }

    private static void storm(Service service, Generator generator, List<SkimmingClient> joiners) throws IOException, InterruptedException {
        joiners.forEach(joiner -> service.connect(generator, joiner));
        generator.awaitJoined(joiners);
    }
}
