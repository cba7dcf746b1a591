package dev.coppice.cluster;

import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.balance.ShardAllocation;
import dev.coppice.cluster.member.ClusterMembers;
import dev.coppice.cluster.member.FailureDetector;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.PackedWorld;
import dev.coppice.host.lifecycle.PeriodicTask;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldStatus;
import dev.coppice.host.lifecycle.WorldView;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.host.session.ConnectionRefusedException;
import dev.coppice.host.session.WorldDirectory;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.matches.MatchOwners;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** This process as a node: it joins the cluster, finds worlds, and hands its own over when it stops. Thread-safe. */
public final class ClusterNode implements WorldDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
    private static final long JOIN_POLL_MILLIS = 100;
    private static final int POLLS_PER_LOOKUP = 10;
    private static final int POLLS_PER_WARNING = 150;
    private static final int MAX_POLLS_AS_FOUNDER = 600;
    private static final long LIST_WITHIN_MILLIS = 1_500;
    private static final long STOP_STEP_SECONDS = 20;

    private static final WorldStatus UNSERVED = WorldStatus.loading("no node serves the world yet");

    /** {@code node} is empty for those that no reachable node holds. */
    public record MatchCount(Optional<Node> node, String template, int matches) {}

    /**
     * @param isMatch also for one that is over
     * @param owner if it is a match that another reachable node holds, so that no search is needed
     */
    record Lookup(boolean exists, boolean isMatch, Optional<Node> owner) {}

    private final ClusterSettings settings;
    private final Node self;
    private final NodeTls tls;
    private final ClusterState cluster;
    private final ClusterMembers members;
    private final WorldTransfers transfers;
    private final ForwardingTransport transport;
    private final WorldRegistry worlds;
    private final Store store;
    private final NodeMessages messages;
    private final MatchOwnership matches;
    private final WorldFinder finder;
    private final WorldLocator locator = new WorldLocator(this::ask);
    private final WorldMover mover;
    private final Failover failover;
    private final OwnershipPoller ownershipPoller;
    /** A thread for each task, so that none holds up a sign of life. */
    private final ScheduledExecutorService timer =
            Executors.newScheduledThreadPool(6, WorldThreads.named("cluster-timer-"));

    private volatile @Nullable WorldSharding sharding;
    private volatile boolean isStopping;

    ClusterNode(
            ClusterSettings settings,
            NodeTls tls,
            ClusterState cluster,
            FencePolicy fencePolicy,
            WorldTransfers transfers,
            ForwardingTransport transport,
            WorldRegistry worlds,
            Store store) {
        this.settings = settings;
        this.self = cluster.self();
        this.tls = tls;
        this.cluster = cluster;
        this.members = cluster.members();
        this.transfers = transfers;
        this.transport = transport;
        this.worlds = worlds;
        this.store = store;
        this.messages = new NodeMessages(cluster, transfers, worlds);
        this.matches = new MatchOwnership(cluster, messages, transfers, worlds, store);
        this.finder = new WorldFinder(cluster, messages, store, this::askPekko);
        this.mover = new WorldMover(cluster, messages, transfers, locator, worlds);
        this.failover = new Failover(cluster, messages, store, worlds::steadyMillis, transport::abortCallsTo);
        this.ownershipPoller =
                new OwnershipPoller(store, worlds, cluster, fencePolicy, transfers, matches, this::requestPlacement);
    }

    /** Returns once this node is a member, and has stored those of the worlds that are new. */
    public void join(List<PackedWorld> given) throws IOException {
        transfers.clusterLoader.warmUp();
        if (!transport.warmUp(self)) {
            LOG.warn("This node cannot call its own port {}, so the others may not be able to either", self.calls());
        }
        store.heartbeats().deleteOld();
        // The first tells this node how the others name themselves.
        cluster.heartbeat().run();
        repeat("This node's heartbeat", cluster.heartbeat(), FailureDetector.EVERY_MILLIS);
        var allocation = new ShardAllocation(self, members, cluster.balancer(), this::owners, cluster::steady);
        var started = new WorldSharding(
                settings, self, tls, members, messages, transfers, allocation, this::requestPlacement);
        sharding = started;
        repeat("Telling the other nodes of this one", messages::sayAlive, FailureDetector.EVERY_MILLIS);
        var unused = started.removed().thenRun(this::exitIfDowned);
        awaitMembership(started);
        for (PackedWorld world : given) {
            transfers.clusterLoader.seed(world);
            world.close();
        }
        transfers.clusterLoader.open();
        repeat("Reading the worlds' owners", ownershipPoller, OwnershipPoller.EVERY_MILLIS);
        repeat("Looking for failed nodes", failover, Failover.EVERY_MILLIS);
        repeat("Measuring the worlds' load", mover::measure, WorldMover.MEASURE_EVERY_MILLIS);
        repeat("Balancing the worlds", mover::balance, WorldMover.BALANCE_EVERY_MILLIS);
    }

    private void awaitMembership(WorldSharding started) throws IOException {
        List<String> asked = List.of();
        int pollsAsFounder = 0;
        for (int poll = 1; !members.up().contains(self); poll++) {
            if (isStopping) {
                throw new IOException("it was stopped before it had joined the cluster");
            }
            // A node that has founded a cluster looks for no other, though it may only have been cut off from one.
            if (members.isMember(self) && ++pollsAsFounder > MAX_POLLS_AS_FOUNDER) {
                throw new IOException("its cluster has had fewer than coppice.cluster.min-nodes (" + settings.minNodes()
                        + ") for a minute. Start the others, and this one again");
            }
            List<String> seeds = poll % POLLS_PER_LOOKUP == 1 && !members.isMember(self)
                    ? SeedNodes.asNodesNameThemselves(
                            SeedNodes.find(settings), cluster.heartbeat().running())
                    : asked;
            if (!seeds.isEmpty() && !seeds.equals(asked)) {
                started.join(seeds);
                asked = seeds;
            }
            if (poll % POLLS_PER_WARNING == 0) {
                LOG.warn(
                        "This node, {}:{}, waits for a cluster of at least {}. Its seeds are {}{}",
                        settings.host(),
                        settings.port(),
                        settings.minNodes(),
                        asked,
                        SeedNodes.describeMismatch(asked, cluster.heartbeat().running()));
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(JOIN_POLL_MILLIS));
        }
    }

    private void repeat(String what, Runnable task, long everyMillis) {
        var unused = timer.scheduleWithFixedDelay(new PeriodicTask(what, task), 0, everyMillis, TimeUnit.MILLISECONDS);
    }

    public Node self() {
        return self;
    }

    public Map<Node, ClusterMembers.Status> nodes() {
        var statuses = new LinkedHashMap<>(members.all());
        statuses.replaceAll((node, status) -> cluster.isServing(node) ? status : ClusterMembers.Status.UNREACHABLE);
        return statuses;
    }

    /** Each stored world that is not a match, by name, with the reachable node that held it a second ago. */
    public Map<String, Optional<Node>> owners() {
        return ownershipPoller.owners();
    }

    /** How many matches of each template each node held a second ago. */
    public List<MatchCount> matchCounts() {
        return matches.counts();
    }

    /** Worlds of either kind, from the nodes that run them. One that does not answer soon is listed as loading. */
    public List<WorldView> describe(List<String> names) throws IOException {
        Map<String, Optional<Node>> known = owners();
        List<MatchOwners.Owned> owned = store.matches()
                .owners()
                .among(names.stream().filter(name -> !known.containsKey(name)).toList());
        Set<String> matchNames = owned.stream().map(MatchOwners.Owned::name).collect(Collectors.toSet());
        CompletableFuture<List<WorldView>> ofMatches = matches.describe(owned, Duration.ofMillis(LIST_WITHIN_MILLIS));
        List<CompletableFuture<Optional<WorldView>>> ofOthers = names.stream()
                .filter(name -> !matchNames.contains(name))
                .map(name -> locator.find(name)
                        .orTimeout(LIST_WITHIN_MILLIS, TimeUnit.MILLISECONDS)
                        .handle((found, failure) -> Optional.ofNullable(found).flatMap(WorldLocation::view)))
                .toList();
        var views = new HashMap<String, WorldView>();
        ofMatches.join().forEach(view -> views.put(view.name(), view));
        ofOthers.forEach(found -> found.join().ifPresent(view -> views.put(view.name(), view)));
        return names.stream()
                .map(name -> views.getOrDefault(name, WorldView.withoutFigures(name, UNSERVED)))
                .toList();
    }

    /** With the socket of its node, which is another than this if an earlier attempt at the call made it there. */
    public WorldView describeMade(String match) throws IOException {
        Optional<WorldView> here = worlds.view(match);
        if (here.isPresent()) {
            return here.get().withSocketUrl(self.socketUrl());
        }
        Node node = store.row(match).flatMap(matches::otherOwner).orElse(self);
        return describe(List.of(match)).get(0).withSocketUrl(node.socketUrl());
    }

    @Override
    public CompletableFuture<Optional<String>> socketUrl(String world) {
        try {
            Lookup lookup = lookUp(world);
            if (!lookup.exists()) {
                return lookup.isMatch()
                        ? CompletableFuture.failedFuture(over(world))
                        : CompletableFuture.completedFuture(Optional.empty());
            }
            return lookup.owner().isPresent()
                    ? CompletableFuture.completedFuture(lookup.owner().map(Node::socketUrl))
                    : find(world, lookup).thenApply(found -> socketUrl(world, lookup, found));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public List<String> otherSocketUrls() {
        var others = new ArrayList<>(members.up());
        others.removeIf(node -> node.equals(self) || !cluster.isServing(node));
        // So that a lost node's clients do not all go to one other.
        Collections.shuffle(others);
        return others.stream().limit(Protocol.OTHER_URLS).map(Node::socketUrl).toList();
    }

    /** It asks the database, unless the last poll saw a world of that name that is not a match. */
    Lookup lookUp(String world) throws IOException {
        if (owners().containsKey(world)) {
            return new Lookup(true, false, Optional.empty());
        }
        Optional<WorldRow> row = store.row(world);
        Optional<WorldRow> match = row.filter(found -> found.template() != null);
        return new Lookup(
                row.filter(WorldRow::holdsWorld).isPresent(), match.isPresent(), match.flatMap(matches::otherOwner));
    }

    /** For a name that is not a match's, this also places it. */
    CompletableFuture<WorldLocation> find(String world, Lookup lookup) {
        return (lookup.isMatch() ? matches.locator : locator).find(world);
    }

    boolean isStopping() {
        return isStopping;
    }

    /** First of all, while clients can still be told where their worlds have gone. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    @EventListener(ContextClosedEvent.class)
    void stop() {
        isStopping = true;
        WorldSharding running = sharding;
        if (running != null && !running.removed().isDone()) {
            matches.withdraw();
            List<Balancer.Move> moves = mover.prepareToStop();
            await(matches.handOverAll());
            await(mover.moveAll(moves));
            // From here on it takes nothing, not even a world that it has just released.
            ownershipPoller.stop();
            if (members.up().contains(self) && !otherSocketUrls().isEmpty()) {
                await(running.handOverAll());
                // The coordinator may be on this node, and while it moves, no world can be placed.
                await(CompletableFuture.allOf(locator.whenIdle(), matches.locator.whenIdle()));
            }
            await(running.leave());
        }
        timer.shutdown();
        finder.close();
        matches.close();
        transfers.close();
    }

    private Optional<String> socketUrl(String world, Lookup lookup, WorldLocation found) {
        if (found.node().equals(self) && found.world() == null) {
            // A search for a match ends on a thread that may wait for the database.
            throw lookup.isMatch() && !Uncheck.apply(store::has, world)
                    ? over(world)
                    : new UnavailableException("the world is placed here, and is not running");
        }
        return Optional.of(found.node().socketUrl());
    }

    private ConnectionRefusedException over(String match) {
        return new ConnectionRefusedException(
                Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD,
                String.valueOf(worlds.matches().unknown(match).getMessage()));
    }

    private CompletableFuture<WorldLocation> ask(String world) {
        return finder.ask(world, owners().getOrDefault(world, Optional.empty()));
    }

    private CompletableFuture<WorldLocation> askPekko(String world) {
        WorldSharding running = sharding;
        return running == null || running.removed().isDone() ? new CompletableFuture<>() : running.ask(world);
    }

    private void requestPlacement(String world) {
        var unused = locator.find(world);
    }

    /** A node that has been downed can never be a member again. Its supervisor starts a new one. */
    private void exitIfDowned() {
        if (!isStopping) {
            LOG.error("This node has been put out of the cluster, and stops. Start it again to have it rejoin");
            new Thread(() -> System.exit(1), "cluster-exit").start();
            // It can commit nothing more, so no part of an orderly stop is worth keeping its successor waiting.
            CompletableFuture.delayedExecutor(STOP_STEP_SECONDS, TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> Runtime.getRuntime().halt(1));
        }
    }

    private static void await(CompletableFuture<?> step) {
        step.copy()
                .orTimeout(STOP_STEP_SECONDS, TimeUnit.SECONDS)
                .exceptionally(unfinished -> {
                    LOG.debug("A step of leaving the cluster did not finish, and the stop goes on", unfinished);
                    return null;
                })
                .join();
    }
}
