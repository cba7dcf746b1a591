package dev.coppice.sim;

import dev.coppice.definition.Fragments;
import dev.coppice.host.HostedWorld;
import dev.coppice.limit.NetworkSettings;
import dev.coppice.protocol.Proto;
import dev.coppice.replication.desync.Difference;
import dev.coppice.testkit.Commands;
import dev.coppice.world.World;
import dev.coppice.world.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;

/**
 * One run of the real world, loop, replication and client cores, in one thread with no sockets. The seed decides all
 * that happens, so a failure replays exactly.
 */
final class Simulation {
    private static final int PLAY_MILLIS = 25_000;

    /** Enough for the smallest budget to send the whole world several times over. */
    private static final int CONVERGE_MILLIS = 600_000;

    /** Longer than a stall, a heartbeat and a rotation, so that a late false DESYNC would show. */
    private static final int QUIET_MILLIS = 10_000;

    private static final int HEARTBEAT_MILLIS = 5_000;

    final SeededRandom random;
    final EventCounts counts;
    final List<SimClient> clients = new ArrayList<>();

    /** Applied to each message that the server sends. The simulator's own tests inject replication bugs here. */
    UnaryOperator<Proto.ServerMessage> messageFilter = message -> message;

    Consumer<String> log = line -> {};

    private final long seed;
    final SimServer server;
    private final List<CompletableFuture<Proto.Answer>> requests = new ArrayList<>();
    private final CRC32C sentChecksum = new CRC32C();
    private long nowMillis;

    Simulation(long seed, EventCounts counts) {
        this.seed = seed;
        this.counts = counts;
        this.random = new SeededRandom(seed);

        NetworkSettings settings = Fragments.network(SimWorld.anySettings(random), NetworkSettings.DEFAULT);
        this.server = new SimServer(this, settings);
    }

    /** Returns a checksum of every byte that the server sent. Throws {@link AssertionError}, naming the seed. */
    long run() {
        try {
            boolean withFaults = random.oneIn(2);
            counts.count(withFaults ? "runs with faults" : "runs without faults");
            var events = new RandomEvents(this, withFaults);
            play(events);
            converge();
            if (withFaults) {
                corruptWhileIdle(events);
            }
            return sentChecksum.getValue();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "seed %d, at %d ms: %s. Replay it with scripts/simulate --seed %1$d"
                            .formatted(seed, nowMillis, e.getMessage()),
                    e);
        }
    }

    long nowMillis() {
        return nowMillis;
    }

    World world() {
        return server.world();
    }

    HostedWorld host() {
        return server.host();
    }

    void change(Consumer<World> change) {
        var unused = Commands.to(host()).run(change);
    }

    void perform(Function<World, Task<Boolean>> change) {
        var unused = Commands.to(host()).perform(change);
    }

    void crash() {
        clients.forEach(client -> client.disconnectFor(random.of(0, 400, 5_000)));
        server.crash();
    }

    void expectAnswer(CompletableFuture<Proto.Answer> answer) {
        requests.add(answer);
    }

    void recordSent(byte[] sent) {
        sentChecksum.update(sent);
    }

    void logEvent(String line) {
        log.accept(nowMillis + " ms: " + line);
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    private void play(RandomEvents events) {
        events.join();
        int maxEventsPerStep = random.of(1, 2, 5);
        while (nowMillis < PLAY_MILLIS) {
            for (int left = random.below(maxEventsPerStep + 1); left > 0; left--) {
                events.triggerOne();
            }
            step(random.of(10, 50, 100, 200));
        }
    }

    /** Stops all change, so that only replication itself can heal a difference. */
    private void converge() {
        runUntil(() -> server.isHealthy() ? null : "the world cannot commit");
        String everywhere = "{\"circle\": {\"center\": [0, 0], \"radius\": 9999}, \"respawn\": {\"enabled\": false}}";
        change(state -> state.resources().putTerritory(Fragments.territory("all", everywhere, state.definition())));
        step(100);
        runUntil(() -> requests.stream().allMatch(CompletableFuture::isDone) ? null : "a request has no answer");
        runUntil(() -> world().clock().nextMillis() == Long.MAX_VALUE ? null : "timers are still running");
        checkRewards();
        awaitConvergence();
    }

    /** The reward feed holds exactly the rewards that clients were told they earned. */
    private void checkRewards() {
        List<String> inAnswers = requests.stream()
                .flatMap(answer -> answer.join().getRewardsList().stream())
                .map(reward -> reward.getId() + " " + reward.getItem())
                .sorted()
                .toList();
        List<String> inFeed = server.rewards().stream()
                .filter(reward -> reward.player().startsWith("client-"))
                .map(reward -> reward.id() + " " + reward.item())
                .sorted()
                .toList();
        require(
                inAnswers.equals(inFeed),
                "clients were told of " + inAnswers.size() + " rewards, and the feed has " + inFeed.size());
    }

    /** Nothing can overwrite this fault, so it must be seen within a heartbeat, traced to its item, and healed. */
    private void corruptWhileIdle(RandomEvents events) {
        SimClient client = random.of(clients);
        // On a tiny budget, keyframes trickle in long after the last change, and one would heal the cell unnoticed.
        runUntil(() -> nowMillis - client.lastUpdateAtMillis >= QUIET_MILLIS ? null : "updates never stop");
        int before = client.desyncs;
        int lostBefore = client.lostBatches;
        int reportsBefore = server.desyncs().newestFirst().size();
        CompletableFuture<Void> corrupted = events.corrupt(client);
        step(100);
        if (!corrupted.isCompletedExceptionally()) {
            counts.count("corruptions in the quiet in protocol " + client.protocolVersion);
            runUntil(() -> client.desyncs > before ? null : client.name + " has not noticed a corruption");
            long noticedMillis = client.lastDesyncAtMillis - client.corruptedAtMillis;
            require(
                    noticedMillis <= HEARTBEAT_MILLIS,
                    client.name + " noticed a corruption after " + noticedMillis + " ms");
            awaitConvergence();
            checkReport(client, reportsBefore, client.lostBatches > lostBefore);
        }
    }

    /** If the resend is lost, the audit that follows can find more. Otherwise there must be only the one report. */
    private void checkReport(SimClient client, int reportsBefore, boolean lostABatch) {
        var reports = server.desyncs().newestFirst();
        int added = reports.size() - reportsBefore;
        require(added == 1 || (added > 1 && lostABatch), "one corruption brought " + added + " reports");
        Difference difference = reports.get(added - 1).firstDifference();
        require(
                difference != null && difference.index() == client.corruptedIndex,
                "item " + client.corruptedIndex + " was corrupted, but the server found " + difference);
    }

    /** A resend in progress can make a client differ again for a while, so convergence has to last. */
    private void awaitConvergence() {
        long[] sinceMillis = {nowMillis};
        runUntil(() -> {
            for (SimClient client : clients) {
                String difference = ConvergenceCheck.firstDifference(world(), client);
                if (difference != null) {
                    sinceMillis[0] = nowMillis;
                    return client.name + " has not converged: " + difference;
                }
            }
            return nowMillis - sinceMillis[0] >= QUIET_MILLIS ? null : "the clients do not stay converged";
        });
    }

    private void runUntil(Supplier<String> failureReason) {
        long deadline = nowMillis + CONVERGE_MILLIS;
        for (String why = failureReason.get(); why != null; why = failureReason.get()) {
            require(nowMillis < deadline, why);
            for (int steps = 0; steps < 10; steps++) {
                step(200);
            }
        }
    }

    private void step(int millis) {
        nowMillis += millis;
        clients.forEach(SimClient::step);
        server.step();
    }
}
