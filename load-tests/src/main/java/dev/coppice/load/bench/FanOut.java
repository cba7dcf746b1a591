package dev.coppice.load.bench;

import java.io.IOException;
import java.util.stream.Stream;
import java.util.List;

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
        "Coppice, p99 lag in ms", "Colyseus, p99 lag in ms", "Coppice, bytes a message", "Colyseus, bytes a message", "Coppice, generator's " + CPU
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

    private static void compare(Lab lab, Findings findings, boolean views, int hitsPerSecond) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            Play.Window ours;
            try (var service = Service.of(lab, WorldFiles.forest(WorldFiles.FOREST_TREES))) {
                lab.forest(service);
                ours = note("Coppice", play(lab, service, views, hitsPerSecond), findings);
            }
            Play.Window theirs;
            try (var peer = Peer.ofForest(lab, Peer.FASTEST, views)) {
                theirs = note("Colyseus", play(lab, peer, views, hitsPerSecond), findings);
            }
            double floor = floor(lab, (int) Math.round(ours.messageBytes()));
            findings.note(FLOOR, floor);
            findings.note(COPPICE + ABOVE, ours.cpu() - floor);
            findings.note(PEER + ABOVE, theirs.cpu() - floor);
        }
    }

    private static Play.Window play(Lab lab, Server server, boolean views, int hitsPerSecond) throws IOException, InterruptedException {
        try (var play = new Play(server, WorldFiles.FOREST_TREES)) {
            if (views) {
                play.addWalkers(CLIENTS, lab.forest(), VIEW_METRES, false);
            } else {
                play.addObservers(CLIENTS);
            }
            play.keepFelling(hitsPerSecond, WorldFiles.FOREST_TREES);
            play.measure(lab.effort.warmUp());
            Play.Window window = play.measure(lab.effort.window());
            play.settle();
            return window;
        }
    }

    private static Play.Window note(String side, Play.Window window, Findings findings) {
        findings.note(side + ", " + CPU, window.cpu());
        findings.note(side + ", p99 lag in ms", window.p99Millis());
        findings.note(side + ", bytes a message", window.messageBytes());
        findings.note(side + ", generator's " + CPU, window.generatorCpu());
        return window;
    }

    private static double floor(Lab lab, int frameBytes) throws IOException, InterruptedException {
        var command = new ProcessBuilder(lab.java(Lab.ownJar(), "floor", Integer.toString(frameBytes)));
        try (var floor = new ServerProcess(command, lab.newFolder().resolve("log"));
                var generator = new Generator()) {
            for (int joined = 0; joined < CLIENTS; joined += 50) {
                List<Client> clients = Stream.generate(() -> new Client(generator)).limit(50).toList();
                clients.forEach(client -> generator.connect(floor.url(), client));
                generator.awaitJoined(clients);
            }
            Thread.sleep(lab.effort.warmUp().toMillis());
            var meter = new CpuMeter(floor, generator);
            Thread.sleep(lab.effort.window().toMillis());
            return meter.read().server();
        }
    }
}
