package dev.coppice.load.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The CPU that it takes to keep 1,000 clients up to date: Coppice, then Colyseus, then the floor, in each round. */
final class FanOut {
    private static final int CLIENTS = 1_000;

    /** A circle of a tenth of the forest. */
    private static final double VIEW_METRES = WorldFiles.FOREST_METRES * Math.sqrt(0.1 / Math.PI);

    private static final String CPU = "% of a core";
    private static final String COPPICE = "Coppice, " + CPU;
    private static final String PEER = "Colyseus, " + CPU;
    private static final String FLOOR = "the floor, " + CPU;
    private static final String ABOVE = " above the floor";
    private static final String[] DETAILS = {
        "Coppice, p99 lag in ms",
        "Colyseus, p99 lag in ms",
        "Coppice, bytes a message",
        "Colyseus, bytes a message",
        "Coppice, generator's " + CPU
    };

    private FanOut() {}

    static void broadcast(Lab lab, Findings findings) throws IOException, InterruptedException {
        compare(lab, findings, false, 200);
        findings.figure("CPU", CPU, COPPICE).also(DETAILS).atMost(1, "Colyseus", PEER);
        findings.figure("CPU", CPU, COPPICE).atMost(1.25, "the floor", FLOOR);
    }

    static void views(Lab lab, Findings findings) throws IOException, InterruptedException {
        compare(lab, findings, true, 2_000);
        findings.figure("CPU above the floor", CPU, COPPICE + ABOVE).also(FLOOR).atMost(0.5, "Colyseus", PEER + ABOVE);
        findings.figure("CPU", CPU, COPPICE).also(DETAILS).atMost(0.75, "Colyseus", PEER);
    }

    private static void compare(Lab lab, Findings findings, boolean views, int hitsPerSecond)
            throws IOException, InterruptedException {
        try (var world = lab.hostForest();
                var ours = new Play(world, WorldFiles.FOREST_TREES)) {
            int frameBytes =
                    (int) Math.round(warmUp(lab, ours, views, hitsPerSecond).messageBytes());
            var broadcaster = new ProcessBuilder(lab.java(Lab.ownJar(), "floor", Integer.toString(frameBytes)));
            try (var peer = Peer.fastest(lab, views);
                    var theirs = new Play(peer, WorldFiles.FOREST_TREES);
                    var floor = new ServerProcess(broadcaster, lab.newFolder().resolve("log"))) {
                warmUp(lab, theirs, views, hitsPerSecond);
                for (int round = 0; round < lab.effort.rounds(); round++) {
                    double coppice = note("Coppice", ours.takeTurn(lab.effort.window()), findings);
                    double colyseus = note("Colyseus", theirs.takeTurn(lab.effort.window()), findings);
                    double least =
                            listenTo(floor, lab.effort.warmUp().dividedBy(round == 0 ? 1 : 10), lab.effort.window());
                    findings.note(FLOOR, least);
                    findings.note(COPPICE + ABOVE, coppice - least);
                    findings.note(PEER + ABOVE, colyseus - least);
                }
                ours.settle();
                theirs.settle();
            }
        }
    }

    private static Play.Window warmUp(Lab lab, Play play, boolean views, int hitsPerSecond)
            throws IOException, InterruptedException {
        if (views) {
            play.addWalkers(CLIENTS, lab.forest(), VIEW_METRES, false);
        } else {
            play.addObservers(CLIENTS);
        }
        play.keepFelling(hitsPerSecond, WorldFiles.FOREST_TREES);
        Play.Window window = play.measure(lab.effort.warmUp());
        play.stop();
        return window;
    }

    /** Returns the CPU. */
    private static double note(String side, Play.Window window, Findings findings) {
        findings.note(side + ", " + CPU, window.cpu());
        findings.note(side + ", p99 lag in ms", window.p99Millis());
        findings.note(side + ", bytes a message", window.messageBytes());
        findings.note(side + ", generator's " + CPU, window.generatorCpu());
        return window.cpu();
    }

    /** The floor never pauses, so it has clients only for its turn. */
    private static double listenTo(ServerProcess floor, Duration warmUp, Duration window)
            throws IOException, InterruptedException {
        try (var generator = new Generator()) {
            for (int joined = 0; joined < CLIENTS; joined += Play.JOINING_AT_ONCE) {
                List<Client> clients = Stream.generate(() -> new Client(generator))
                        .limit(Play.JOINING_AT_ONCE)
                        .toList();
                clients.forEach(client -> generator.connect(floor.url(), client));
                generator.awaitJoined(clients);
            }
            Thread.sleep(warmUp.toMillis());
            return CpuMeter.serverOver(window, floor, generator);
        }
    }
}
