package dev.coppice.cluster;

import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.balance.LoadMeter;
import dev.coppice.cluster.balance.NodeLoad;
import dev.coppice.cluster.member.FailureDetector;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.template.MatchDirectory;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.storage.database.MatchRow;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves this node's running worlds to other nodes, to even out the load or because it stops. A world plays on until its
 * next node has read its definition and its state, so it pauses only while that is brought up to date and restored. Thread-safe.
 */
final class WorldMover {
    static final long MEASURE_EVERY_MILLIS = 1_000;
    /** Long enough for both nodes to have measured and reported the last move. */
    static final long BALANCE_EVERY_MILLIS = 2_000;

    private static final Logger LOG = LoggerFactory.getLogger(WorldMover.class);
    /** When the node stops, a definition that takes longer is loaded during the world's pause instead. */
    private static final long PREPARE_SECONDS = 15;

    private static final int FEW_WORLDS = 8;

    private final ClusterState cluster;
    private final NodeMessages messages;
    private final WorldTransfers transfers;
    private final WorldLocator locator;
    private final WorldRegistry worlds;
    private final LoadMeter meter;
    private volatile boolean isStopping;

    WorldMover(
            ClusterState cluster,
            NodeMessages messages,
            WorldTransfers transfers,
            WorldLocator locator,
            WorldRegistry worlds) {
        this.cluster = cluster;
        this.messages = messages;
        this.transfers = transfers;
        this.locator = locator;
        this.worlds = worlds;
        this.meter = new LoadMeter(worlds::steadyMillis, cluster.balancer()::loadOnLastNode);
    }

    void measure() {
        NodeLoad load = meter.measure(worlds.all().stream().map(this::sample).toList());
        cluster.balancer().reported(cluster.self(), load);
        cluster.balancer().forgetAllBut(cluster.members().all().keySet());
    }

    /** Makes at most one move, and waits for it. */
    void balance() {
        Balancer balancer = cluster.balancer();
        Balancer.Move move = balancer.nextMove(cluster.self(), meter.worlds(), cluster.steady())
                .filter(any -> isCalm())
                .orElse(null);
        if (move == null || !messages.askForTurn(move.to()).join()) {
            return;
        }
        if (!prepare(move).join()) {
            balancer.tried(move);
        } else if (balancer.isWorthMaking(cluster.self(), move)
                && cluster.steady().contains(move.to())
                && isCalm()) {
            // It was checked again, since other nodes may have sent worlds there meanwhile.
            balancer.tried(move);
            move(move).join();
        }
    }

    /** Returns once the other nodes have loaded the definitions of all that is to go to them, with the moves to make. */
    List<Balancer.Move> prepareToStop() {
        isStopping = true;
        List<Balancer.Move> moves = plan();
        List<TemplateCache.Key> templates = worlds.matches().allLocal().stream()
                .map(MatchDirectory.Local::match)
                .filter(MatchRow::durable)
                .map(TemplateCache.Key::of)
                .distinct()
                .toList();
        Stream.concat(
                        moves.stream().map(this::prepare),
                        Stream.of(messages.prepareTemplates(cluster.successorsOf(cluster.self()), templates)))
                .map(answer -> answer.copy().completeOnTimeout(false, PREPARE_SECONDS, TimeUnit.SECONDS))
                .toList()
                .forEach(CompletableFuture::join);
        return moves;
    }

    /** Makes those moves, and then moves whatever has come since, or has lost the node that it was to go to. */
    CompletableFuture<Void> moveAll(List<Balancer.Move> prepared) {
        return inTurn(prepared).thenCompose(done -> inTurn(plan()));
    }

    /** Says whether the next node can load the world. */
    private CompletableFuture<Boolean> prepare(Balancer.Move move) {
        return transfers.checkpoint(move.world()).thenCompose(done -> messages.prepare(move, cluster.self()));
    }

    private List<Balancer.Move> plan() {
        List<String> running = worlds.all().stream()
                .map(HostedWorld::name)
                .filter(name -> worlds.matches().local(name) == null)
                .toList();
        return cluster.balancer().spread(running, cluster.self(), cluster.successorsOf(cluster.self()));
    }

    /**
     * Each node takes one at a time, so that no world stands still in a queue. With few worlds there is time to do better:
     * each waits until the clients of the last have resumed.
     */
    private CompletableFuture<Void> inTurn(List<Balancer.Move> moves) {
        boolean areFew = moves.size() <= FEW_WORLDS;
        var last = new HashMap<Node, CompletableFuture<Void>>();
        for (Balancer.Move move : moves) {
            Node queue = areFew ? cluster.self() : move.to();
            CompletableFuture<Void> made = last.getOrDefault(queue, CompletableFuture.completedFuture(null))
                    .thenCompose(done -> cluster.placement().candidates().contains(move.to())
                            ? move(move)
                            : CompletableFuture.completedFuture(null));
            last.put(queue, areFew ? made.thenRunAsync(() -> {}, WorldTransfers.AFTER_CLIENTS_RESUME) : made);
        }
        return CompletableFuture.allOf(last.values().toArray(CompletableFuture[]::new));
    }

    /** Completes once the world's clients have been told where it is, or the next node has not answered. */
    private CompletableFuture<Void> move(Balancer.Move move) {
        String world = move.world();
        return transfers.move(world, move.to()).thenCompose(hasMoved -> {
            if (!hasMoved) {
                return CompletableFuture.completedFuture(null);
            }
            LOG.info("World {} has been handed over to {}", world, move.to().url());
            return messages.locate(move.to(), world, true)
                    .thenAccept(location -> location.ifPresent(found -> locator.found(world, found)));
        });
    }

    /** While a node is in doubt, the loads are about to change. */
    private boolean isCalm() {
        return !isStopping
                && cluster.detector().reachesDatabase()
                && cluster.allHaveHeartbeats()
                && cluster.members().all().keySet().stream()
                        .allMatch(node -> cluster.detector().verdict(node) == FailureDetector.Verdict.ALIVE);
    }

    private LoadMeter.Sample sample(HostedWorld world) {
        boolean isMatch = worlds.matches().local(world.name()) != null;
        return new LoadMeter.Sample(
                world.name(),
                isMatch,
                world.summary().clients(),
                world.summary().version(),
                isMatch ? world.ownMemoryBytes() : world.memoryBytes());
    }
}
