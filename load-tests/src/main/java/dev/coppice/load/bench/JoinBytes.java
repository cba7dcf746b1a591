package dev.coppice.load.bench;

import dev.coppice.load.Numbers;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a late joiner's socket receives until it has the whole forest. Seeds decide it, so one round is enough. */
final class JoinBytes {
    private static final List<Integer> GONE = List.of(10_000, 100_000);
    private static final String SHUFFLED = "Coppice with a shuffled placement file";

    private JoinBytes() {}

    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {
        try (var world = lab.hostForest()) {
            join(world, "Coppice", findings);
        }
        for (Peer.Model model : Peer.Model.values()) {
            try (var peer = Peer.ofForest(lab, model, false)) {
                join(peer, side(model), findings);
            }
        }
        try (var world = lab.service()
                .host(WorldFiles.WORLD, "application/zip", lab.forest().shuffledWorld())) {
            join(world, SHUFFLED, findings);
        }
        for (int gone : GONE) {
            String best = Stream.of(Peer.Model.values())
                    .map(JoinBytes::side)
                    .min(Comparator.comparing(
                            side -> findings.runs(label(side, gone)).get(0)))
                    .orElseThrow();
            findings.figure("a join with " + Numbers.plain(gone) + " gone", "bytes", label("Coppice", gone))
                    .also(label(SHUFFLED, gone))
                    .atMost(0.5, best, label(best, gone));
        }
    }

    private static void join(Server server, String side, Findings findings) throws IOException, InterruptedException {
        int felled = 0;
        try (var play = new Play(server, WorldFiles.FOREST_TREES)) {
            for (int gone : GONE) {
                play.fell(gone - felled);
                felled = gone;
                // Or Colyseus would send the last of them twice: in the state, and in the next patch.
                Thread.sleep(300);
                Client joiner = play.generator.call(() -> server.connect(
                        play.generator, Seat.observer(WorldFiles.WORLD, "joiner", play.newScreen(tree -> true))));
                play.generator.awaitJoined(List.of(joiner));
                play.settle();
                findings.note(label(side, gone), play.generator.call(() -> joiner.socketBytes));
            }
        }
    }

    private static String side(Peer.Model model) {
        return "Colyseus with " + model.name().toLowerCase(Locale.ROOT);
    }

    private static String label(String side, int gone) {
        return side + ", " + Numbers.plain(gone) + " gone, bytes";
    }
}
