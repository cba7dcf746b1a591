package dev.coppice.load.bench;

import java.nio.file.Path;
import java.io.IOException;
import java.util.List;

/** The same play, spread over all of a world and over all of one ten times as large. */
final class Scale {
    private static final int SMALL = WorldFiles.FOREST_TREES;
    private static final int LARGE = 10 * SMALL;
    private static final int CLIENTS = 200;
    private static final int HITS_PER_SECOND = 2_000;

    private static final String CPU = "% of a core";
    private static final String HEAP = "heap in MB";
    private static final String RESTART = "seconds to restart";
    private static final String LOADING = "seconds of a restart that go to the world";
    private static final String PER_INSTANCE = "bytes of heap for each further instance";

    private Scale() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            double emptySeconds;
            try (var empty = new Service(lab, lab.newFolder(), List.of())) {
                emptySeconds = empty.process().startSeconds();
            }
            long small = measure(lab, findings, SMALL, emptySeconds);
            long large = measure(lab, findings, LARGE, emptySeconds);
            findings.note(PER_INSTANCE, (double) (large - small) / (LARGE - SMALL));
        }
        findings.figure("CPU with 10,000,000 instances", CPU, label(LARGE, CPU)).atMost(1.2, "1,000,000", label(SMALL, CPU));
        findings.figure("heap an instance", "bytes", PER_INSTANCE).also(label(SMALL, HEAP), label(LARGE, HEAP)).atMost(40);
        findings.figure("restart with 10,000,000 instances, less that of an empty service", "s", label(LARGE, LOADING))
                .also(label(SMALL, RESTART), label(LARGE, RESTART))
                .atMost(10, "1,000,000", label(SMALL, LOADING));
    }

    /** Returns the heap after play. */
    private static long measure(Lab lab, Findings findings, int trees, double emptySeconds) throws IOException, InterruptedException {
        Path data = lab.newFolder();
        long heapBytes;
        int hash;
        try (var service = new Service(lab, data, List.of(lab.world(WorldFiles.forest(trees))));
                var play = new Play(service, trees)) {
            play.addObservers(CLIENTS);
            play.keepFelling(HITS_PER_SECOND, trees);
            play.measure(lab.effort.warmUp());
            findings.note(label(trees, CPU), play.measure(lab.effort.window()).cpu());
            play.settle();
            heapBytes = service.process().liveHeapBytes();
            findings.note(label(trees, HEAP), heapBytes / 1e6);
            hash = service.worldHash(WorldFiles.WORLD);
        }
        try (var restarted = new Service(lab, data, List.of())) {
            findings.note(label(trees, RESTART), restarted.process().startSeconds());
            findings.note(label(trees, LOADING), restarted.process().startSeconds() - emptySeconds);
            if (restarted.worldHash(WorldFiles.WORLD) != hash) {
                throw new IOException("the world came back with another hash");
            }
        }
        return heapBytes;
    }

    private static String label(int trees, String what) {
        return Figure.plain(trees) + " instances, " + what;
    }
}
