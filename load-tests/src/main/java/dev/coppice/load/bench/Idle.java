package dev.coppice.load.bench;

import static java.time.Duration.ofSeconds;

import dev.coppice.protocol.Proto;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;

/** 200 worlds in which nothing happens, first empty and then with 25 players standing in each. */
final class Idle {
    private static final int WORLDS = 200;
    private static final int CLIENTS = 5_000;

    private static final String HEAP = "KB of heap a client";
    private static final String EMPTY = "200 worlds alone, % of a core";
    private static final String CPU = "with 5,000 clients, % of a core";

    private Idle() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        // A fresh process has nothing left to collect or fold. A quick run cannot spare the time to start one.
        if (!lab.effort.quick()) {
            lab.stopService();
        }
        try {
            for (int world = 0; world < WORLDS; world++) {
                lab.service().host(WorldFiles.forest("idle-" + world, 1, "{ delay: 5m }", WorldFiles.scattered(1_000)));
            }
            measure(lab, findings);
        } finally {
            lab.stopService();
        }
        findings.figure("heap a client", "KB", HEAP).atMost(24);
        findings.figure("CPU of 200 worlds", "% of a core", EMPTY).atMost(5);
        findings.figure("CPU of those worlds with 5,000 clients", "% of a core", CPU)
                .atMost(5);
    }

    private static void measure(Lab lab, Findings findings) throws IOException, InterruptedException {
        // Each world commits every 10 s, and each client is pinged every 20 s.
        Duration window = lab.effort.quick() ? lab.effort.window() : ofSeconds(20);
        Service service = lab.service();
        try (var generator = new Generator()) {
            long heapBytes = service.process().liveHeapBytes();
            Thread.sleep(lab.effort.warmUp().dividedBy(10).toMillis());
            findings.note(EMPTY, CpuMeter.serverOver(window.dividedBy(2), service.process(), generator));
            for (int joined = 0; joined < CLIENTS; joined += Play.JOINING_AT_ONCE) {
                generator.awaitJoined(IntStream.range(joined, joined + Play.JOINING_AT_ONCE)
                        .mapToObj(number -> new Seat(
                                "idle-" + number % WORLDS,
                                Proto.Role.ROLE_PLAYER,
                                "player-" + number,
                                30,
                                30,
                                150,
                                null))
                        .map(seat -> service.connect(generator, seat))
                        .toList());
            }
            Thread.sleep(lab.effort.warmUp().toMillis());
            for (int round = 0; round < lab.effort.rounds(); round++) {
                findings.note(CPU, CpuMeter.serverOver(window, service.process(), generator));
            }
            findings.note(HEAP, (service.process().liveHeapBytes() - heapBytes) / 1e3 / CLIENTS);
        }
    }
}
