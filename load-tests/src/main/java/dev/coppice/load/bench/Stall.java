package dev.coppice.load.bench;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.util.ArrayList;

/** 100 of 1,000 clients stop reading, while 1,000 trees fall and 1,000 come back each second. */
final class Stall {
    private static final int READING = 900;
    private static final int STALLING = 100;

    /** The same trees fall again and again, so the world's own state does not grow. */
    private static final int TREES_IN_PLAY = 4_000;

    private static final long LAST_SWEEP_MILLIS = 2_200;

    private static final String USUAL = "usual p99 lag in ms";
    private static final String STALLED = "p99 lag during the stall in ms";
    private static final String HEAP_BEFORE = "heap before, MB";
    private static final String HEAP_AFTER = "heap at the end of the stall, MB";

    private Stall() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        measure(lab, findings);
        findings.figure("p99 lag of the others", "ms", STALLED).atMost(1.2, "its usual", USUAL);
        findings.figure("heap", "MB", HEAP_AFTER).atMost(1.05, "before the stall", HEAP_BEFORE);
    }

    private static void measure(Lab lab, Findings findings) throws IOException, InterruptedException {
        Service service = lab.service();
        try (var world = service.host(WorldFiles.regrowingForest(1));
                var play = new Play(world, WorldFiles.FOREST_TREES)) {
            var stalling = new ArrayList<SkimmingClient>();
            while (stalling.size() < STALLING) {
                play.addObservers(READING / STALLING * 10);
                for (int i = 0; i < 10; i++) {
                    stalling.add(service.connect(
                            play.generator, Tapes.observer(service, play.generator, "stalling-" + stalling.size())));
                }
            }
            play.generator.awaitJoined(stalling);
            play.keepFelling(1_000, TREES_IN_PLAY);
            play.measure(lab.effort.warmUp().dividedBy(2));
            for (int round = 0; round < lab.effort.rounds(); round++) {
                findings.note(
                        USUAL, play.measure(lab.effort.window().dividedBy(2)).p99Millis());
                findings.note(HEAP_BEFORE, service.process().liveHeapBytes() / 1e6);
                // Measuring the heap has paused the server.
                play.measure(ofSeconds(1));
                play.generator.run(() -> stalling.forEach(client -> client.setReading(false)));
                // Less than the minute after which the server gives up on them.
                findings.note(
                        STALLED,
                        play.measure(lab.effort.window().multipliedBy(4).dividedBy(3))
                                .p99Millis());
                findings.note(HEAP_AFTER, service.process().liveHeapBytes() / 1e6);
                requireHeldBack(service, lab.effort.quick());
                play.generator.run(() -> stalling.forEach(client -> client.setReading(true)));
                play.measure(ofSeconds(1));
            }
            play.stop();
            Thread.sleep(LAST_SWEEP_MILLIS);
            long behind = STALLING - Tapes.matching(service, play.generator, stalling);
            if (behind > 0) {
                throw new IOException(behind + " clients did not converge once they read again");
            }
        }
    }

    /** The kernel's buffers could swallow it all, and the heap would then be flat whatever the server did. */
    private static void requireHeldBack(Service service, boolean quick) throws IOException, InterruptedException {
        long heldBack = service.get(WorldFiles.WORLD + "/clients?limit=10000")
                .required("items")
                .valueStream()
                .filter(client -> client.required("subject").asString().startsWith("stalling-"))
                .filter(client -> client.required("bytesPerSecond").asLong() == 0)
                .count();
        // In a quick run the stall is shorter than the time that a rate is taken over.
        if (!quick && heldBack != STALLING) {
            throw new IOException("the server stopped sending to only " + heldBack + " of the stalled clients");
        }
    }
}
