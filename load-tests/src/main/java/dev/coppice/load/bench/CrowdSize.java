package dev.coppice.load.bench;

import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Adds players, who walk and chop, until their hits take too long to reach the others. */
final class CrowdSize {
    private static final double P99_MILLIS = 200;
    private static final double VIEW_METRES = 150;
    private static final int FIRST_CLIENTS = 1_500;

    /** Within what a service takes. */
    private static final int MOST_CLIENTS = 19_000;

    /** Far from the limit, the crowd grows in large steps. */
    private static final double EASY_CPU = 50;

    private CrowdSize() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        for (int round = 0; round < lab.effort.rounds(); round++) {
            try (var world = lab.hostForest()) {
                grow(lab, world, "Coppice", findings);
            }

            try (var peer = Peer.fastest(lab, true)) {
                grow(lab, peer, "Colyseus", findings);
            }
        }
        findings.figure("players at a p99 of 200 ms", "clients", "Coppice, clients")
                .also(
                        "Coppice, % of a core",
                        "Coppice, generator's % of a core",
                        "Colyseus, % of a core",
                        "Colyseus, generator's % of a core")
                .atLeast(1.5, "Colyseus", "Colyseus, clients");
    }

    private static void grow(Lab lab, Server server, String side, Findings findings)
            throws IOException, InterruptedException {
        boolean quick = lab.effort.quick();
        int held = 0;
        var atMost = new Play.Window(0, 0, 0, 0);
        try (var play = new Play(server, WorldFiles.FOREST_TREES)) {
            play.addWalkers(FIRST_CLIENTS, lab.forest(), VIEW_METRES, true);
            play.measure(lab.effort.warmUp().dividedBy(4));
            try {
                for (boolean allJoined = true; ; ) {
                    Play.Window window = measure(play, quick);
                    // One bad window can be the joins that went before it.
                    window = window.p99Millis() > P99_MILLIS && !quick ? measure(play, quick) : window;
                    lab.say(String.format(
                            Locale.ROOT,
                            "crowd: %s, %,d clients: p99 %.0f ms, %.0f%% of a core, generator %.0f%%",
                            side,
                            play.clients(),
                            window.p99Millis(),
                            window.cpu(),
                            window.generatorCpu()));
                    if (window.p99Millis() > P99_MILLIS) {
                        break;
                    }
                    held = play.clients();
                    atMost = window;
                    if (held == MOST_CLIENTS || (quick && !allJoined)) {
                        break;
                    }
                    double growth = quick ? 0.5 : window.cpu() < EASY_CPU ? 0.3 : 0.1;
                    allJoined = admit(lab, play, Math.min((int) (held * (1 + growth)), MOST_CLIENTS));
                }
            } catch (IOException overwhelmed) {
                if (play.generator.hasFoundAFault()) {
                    throw overwhelmed;
                }
                lab.say("crowd: " + side + " gave way at " + play.clients() + " clients: " + overwhelmed.getMessage());
            }
            if (!play.generator.hasFailed()) {
                play.settle();
            }
        }
        if (held == 0) {
            throw new IOException(side + " cannot hold even " + FIRST_CLIENTS + " clients on this machine");
        }
        findings.note(side + ", clients", held);
        findings.note(side + ", % of a core", atMost.cpu());
        findings.note(side + ", generator's % of a core", atMost.generatorCpu());
    }

    /** Returns false if the server is too busy to let them all in soon. Those that it has are then measured. */
    private static boolean admit(Lab lab, Play play, int clients) throws IOException, InterruptedException {
        long giveUpAtNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(lab.effort.quick() ? 5 : 30);
        while (play.clients() < clients && System.nanoTime() - giveUpAtNanos < 0) {
            play.addWalkers(Math.min(Play.JOINING_AT_ONCE, clients - play.clients()), lab.forest(), VIEW_METRES, true);
        }
        return play.clients() == clients;
    }

    private static Play.Window measure(Play play, boolean quick) throws IOException, InterruptedException {
        play.measure(ofMillis(quick ? 300 : 1_000));
        return play.measure(ofMillis(quick ? 1_200 : 6_000));
    }
}
