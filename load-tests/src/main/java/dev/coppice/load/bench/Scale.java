package dev.coppice.load.bench;

import dev.coppice.load.Numbers;
import java.io.IOException;
import java.nio.file.Path;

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
    private static final String PER_INSTANCE = "the whole heap over 10,000,000, in bytes";
    private static final String PER_FURTHER_INSTANCE = "bytes for each further instance";

    private Scale() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        Path smallData = lab.newFolder();
        Path largeData = lab.newFolder();
        double emptySeconds;
        int smallHash;
        int largeHash;
        try (var small = new Service(lab, smallData);
                var large = new Service(lab, largeData);
                var inSmall = new Play(small.host(WorldFiles.forest(SMALL)), SMALL);
                var inLarge = new Play(large.host(WorldFiles.forest(LARGE)), LARGE)) {
            emptySeconds =
                    Math.min(small.process().startSeconds(), large.process().startSeconds());
            warmUp(lab, inSmall, SMALL);
            warmUp(lab, inLarge, LARGE);
            for (int round = 0; round < lab.effort.rounds(); round++) {
                findings.note(
                        label(SMALL, CPU), inSmall.takeTurn(lab.effort.window()).cpu());
                findings.note(
                        label(LARGE, CPU), inLarge.takeTurn(lab.effort.window()).cpu());
            }
            inSmall.settle();
            inLarge.settle();
            long smallHeap = small.process().liveHeapBytes();
            long largeHeap = large.process().liveHeapBytes();
            findings.note(label(SMALL, HEAP), smallHeap / 1e6);
            findings.note(label(LARGE, HEAP), largeHeap / 1e6);
            findings.note(PER_INSTANCE, (double) largeHeap / LARGE);
            findings.note(PER_FURTHER_INSTANCE, (double) (largeHeap - smallHeap) / (LARGE - SMALL));
            smallHash = small.worldHash(WorldFiles.WORLD);
            largeHash = large.worldHash(WorldFiles.WORLD);
        }
        for (int round = 0; round < lab.effort.rounds(); round++) {
            noteRestart(findings, SMALL, restart(lab, smallData, smallHash), emptySeconds);
            noteRestart(findings, LARGE, restart(lab, largeData, largeHash), emptySeconds);
        }
        findings.figure("CPU with 10,000,000 instances", CPU, label(LARGE, CPU))
                .atMost(1.2, "1,000,000", label(SMALL, CPU));
        findings.figure("heap an instance", "bytes", PER_INSTANCE)
                .also(PER_FURTHER_INSTANCE, label(SMALL, HEAP), label(LARGE, HEAP))
                .atMost(40);
        findings.figure("restart with 10,000,000 instances, less that of an empty service", "s", label(LARGE, LOADING))
                .also(label(SMALL, RESTART), label(LARGE, RESTART))
                .atMost(10, "1,000,000", label(SMALL, LOADING));
    }

    private static void warmUp(Lab lab, Play play, int trees) throws IOException, InterruptedException {
        play.addObservers(CLIENTS);
        play.keepFelling(HITS_PER_SECOND, trees);
        play.measure(lab.effort.warmUp());
        play.stop();
    }

    /** Returns the seconds until it served. */
    private static double restart(Lab lab, Path data, int hash) throws IOException, InterruptedException {
        try (var service = new Service(lab, data)) {
            if (service.worldHash(WorldFiles.WORLD) != hash) {
                throw new IOException("the world came back with another hash");
            }
            return service.process().startSeconds();
        }
    }

    private static void noteRestart(Findings findings, int trees, double seconds, double emptySeconds) {
        findings.note(label(trees, RESTART), seconds);
        findings.note(label(trees, LOADING), seconds - emptySeconds);
    }

    private static String label(int trees, String what) {
        return Numbers.plain(trees) + " instances, " + what;
    }
}
