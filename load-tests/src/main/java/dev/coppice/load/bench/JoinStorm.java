package dev.coppice.load.bench;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** 1,000 clients connect in the same instant, while 200 play. */
final class JoinStorm {
    private static final int PLAYING = 200;
    private static final int JOINING = 1_000;
    private static final int REHEARSALS = 5;

    private static final String USUAL = "usual p99 lag in ms";
    private static final String STORMY = "p99 lag in the storm in ms";
    private static final String SECONDS = "seconds until all have caught up";
    private static final String CONVERGED = "joiners with the server's hash";

    private static final String CHECKED = "joiners checked";

    private JoinStorm() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        Service service = lab.service();
        try (var world = lab.hostForest();
                var play = new Play(world, WorldFiles.FOREST_TREES)) {
            play.fell(100_000);
            play.addObservers(PLAYING);
            play.keepFelling(200, WorldFiles.FOREST_TREES);
            for (int rehearsal = 0; rehearsal < (lab.effort.quick() ? 0 : REHEARSALS); rehearsal++) {
                try (var joining = new Generator()) {
                    storm(service, joining, joiners(service, joining));
                }
            }
            play.measure(lab.effort.warmUp().dividedBy(4));
            for (int round = 0; round < lab.effort.rounds(); round++) {
                measure(lab, play, findings);
            }
        }
        findings.figure("p99 lag of those playing", "ms", STORMY).also(SECONDS).atMost(2, "its usual", USUAL);
        findings.figure("joiners that converge", "clients", CONVERGED).atLeast(1, "those checked", CHECKED);
    }

    private static void measure(Lab lab, Play play, Findings findings) throws IOException, InterruptedException {
        Service service = lab.service();
        findings.note(USUAL, play.takeTurn(lab.effort.window().dividedBy(2)).p99Millis());
        // The joiners are on a thread of their own, as they would be on machines of their own.
        try (var joining = new Generator()) {
            List<SkimmingClient> joiners = joiners(service, joining);
            Play.Window stormy = play.takeTurn(() -> {
                long startNanos = System.nanoTime();
                storm(service, joining, joiners);
                findings.note(SECONDS, (System.nanoTime() - startNanos) / 1e9);
            });
            findings.note(STORMY, stormy.p99Millis());
            play.settle();
            List<SkimmingClient> checked = joiners.subList(0, lab.effort.quick() ? JOINING / 20 : JOINING);
            findings.note(CHECKED, checked.size());
            long converged = Tapes.matching(service, joining, checked);
            findings.note(CONVERGED, converged);
            if (converged < checked.size()) {
                throw new IOException("only " + converged + " of " + checked.size() + " joiners converged");
            }
        }
    }

    private static List<SkimmingClient> joiners(Service service, Generator generator) {
        return IntStream.range(0, JOINING)
                .mapToObj(number -> Tapes.observer(service, generator, "joiner-" + number))
                .toList();
    }

    private static void storm(Service service, Generator generator, List<SkimmingClient> joiners)
            throws IOException, InterruptedException {
        joiners.forEach(joiner -> service.connect(generator, joiner));
        generator.awaitJoined(joiners);
    }
}
