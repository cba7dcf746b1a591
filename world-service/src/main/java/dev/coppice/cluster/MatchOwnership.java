package dev.coppice.cluster;

import dev.coppice.cluster.balance.MatchPlacement;
import dev.coppice.cluster.member.ClusterMembers;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldView;
import dev.coppice.limit.Limits;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.matches.MatchOwners;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds matches, and keeps each on a node. A match is no sharded entity, so that rebalancing never moves one and nothing is
 * left when it ends. Its row alone says where it runs, and a node loads whichever matches name it. One thread polls, and
 * the rest is thread-safe.
 */
final class MatchOwnership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MatchOwnership.class);
    private static final int MOVED_PER_POLL = 1_000;
    private static final int LOOKUP_THREADS = 2;
    /** Any more are dropped, since each search asks again. */
    private static final int WAITING_LOOKUPS = 1_000;

    /**
     * A node that wakes from a freeze has not heard of those that joined meanwhile, and must not give their matches away. It
     * learns well within this time that it has been removed.
     */
    private static final long UNKNOWN_OWNER_MILLIS = 30_000;

    final WorldLocator locator = new WorldLocator(this::ask);

    private final ClusterState cluster;
    private final Node self;
    private final ClusterMembers members;
    private final MatchPlacement placement;
    private final NodeMessages messages;
    private final WorldTransfers transfers;
    private final WorldRegistry worlds;
    private final Store store;
    private final ThreadPoolExecutor lookups = new ThreadPoolExecutor(
            LOOKUP_THREADS,
            LOOKUP_THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING_LOOKUPS),
            WorldThreads.named("cluster-match-lookup-"),
            new ThreadPoolExecutor.DiscardPolicy());
    /** For each owner of matches that is no member, from when they may be given away. */
    private final Map<Optional<String>, Long> goneAtMillis = new HashMap<>();

    private boolean hasPolled;
    private boolean isLeaving;
    private volatile List<ClusterNode.MatchCount> counts = List.of();

    MatchOwnership(
            ClusterState cluster, NodeMessages messages, WorldTransfers transfers, WorldRegistry worlds, Store store) {
        this.cluster = cluster;
        this.self = cluster.self();
        this.members = cluster.members();
        this.placement = cluster.placement();
        this.messages = messages;
        this.transfers = transfers;
        this.worlds = worlds;
        this.store = store;
    }

    /** As of the last poll. */
    List<ClusterNode.MatchCount> counts() {
        return counts;
    }

    /** @param others the worlds that are not matches, with their nodes */
    void poll(Map<String, Optional<Node>> others) throws IOException {
        MatchOwners rows = store.matches().owners();
        // Before the query, so that a match made meanwhile is not taken for one that has been lost.
        List<String> here = worlds.names();
        Set<String> own = new HashSet<>(rows.ownedBy(self.toString(), Limits.MATCHES));
        here.stream()
                .filter(name -> !own.contains(name) && !others.containsKey(name))
                .forEach(this::reconcile);
        own.stream()
                .filter(name -> !worlds.has(name) && !transfers.clusterLoader.isBackingOff(name))
                .forEach(this::reconcile);

        List<MatchOwners.Count> stored = rows.counts();
        var loads = new HashMap<Node, Double>();
        members.up()
                .forEach(node -> loads.put(node, cluster.balancer().loadOf(node).aboveIdle()));
        others.values().forEach(owner -> owner.ifPresent(node -> loads.merge(node, 1.0, Double::sum)));
        stored.forEach(count ->
                Node.parse(count.owner()).ifPresent(node -> loads.merge(node, (double) count.matches(), Double::sum)));
        placement.counted(loads);
        counts = stored.stream()
                .map(count -> new ClusterNode.MatchCount(
                        Node.parse(count.owner()).filter(cluster::isServing), count.template(), count.matches()))
                .toList();
        offer();
        for (Optional<String> owner : goneOwners(stored)) {
            if (placement.isFirst(self)) {
                giveAway(owner);
            }
        }
    }

    /** Empty unless a responsive node other than this one has the match. */
    Optional<Node> otherOwner(WorldRow match) {
        return Node.parse(match.owner())
                .filter(node -> !node.equals(self)
                        && members.isReachable(node)
                        && cluster.detector().isResponsive(node));
    }

    /** Asks each node about many at a time. It leaves out those whose node does not answer. */
    CompletableFuture<List<WorldView>> describe(Collection<MatchOwners.Owned> matches, Duration within) {
        var byNode = new HashMap<Node, List<String>>();
        matches.forEach(match -> Node.parse(match.owner())
                .filter(cluster::isServing)
                .ifPresent(node ->
                        byNode.computeIfAbsent(node, any -> new ArrayList<>()).add(match.name())));
        var answers = new ArrayList<CompletableFuture<List<WorldView>>>();
        byNode.forEach((node, names) -> {
            for (int from = 0; from < names.size(); from += NodeMessages.NAMES_PER_MESSAGE) {
                int to = Math.min(names.size(), from + NodeMessages.NAMES_PER_MESSAGE);
                answers.add(messages.describe(node, names.subList(from, to), within));
            }
        });
        return CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new))
                .thenApply(done -> answers.stream()
                        .flatMap(answer -> answer.join().stream())
                        .toList());
    }

    /** Tells the other nodes to give this one no more worlds or matches. */
    synchronized void withdraw() {
        isLeaving = true;
        messages.announce(false);
    }

    /** Takes no more matches, gives the durable ones to other nodes, and ends the rest. */
    CompletableFuture<Void> handOverAll() {
        return transfers.handOverMatches(placement::choose);
    }

    @Override
    public void close() {
        lookups.shutdown();
    }

    private synchronized void offer() {
        if (!isLeaving) {
            messages.announce(true);
        }
    }

    private void reconcile(String name) {
        var unused = transfers.reconcileMatch(name);
    }

    private List<Optional<String>> goneOwners(List<MatchOwners.Count> stored) {
        long nowMillis = worlds.steadyMillis();
        Set<Optional<String>> absent = new HashSet<>();
        stored.stream()
                .filter(count ->
                        Node.parse(count.owner()).filter(members::isMember).isEmpty())
                .forEach(count -> absent.add(Optional.ofNullable(count.owner())));
        goneAtMillis.keySet().retainAll(absent);
        // A node that has just joined knows every member. It waits only for their offers, so as not to take all itself.
        long waitMillis = hasPolled ? UNKNOWN_OWNER_MILLIS : MatchPlacement.OFFER_LASTS_MILLIS;
        hasPolled = true;
        absent.forEach(owner -> goneAtMillis.putIfAbsent(owner, nowMillis + waitMillis));
        return goneAtMillis.entrySet().stream()
                .filter(entry -> nowMillis >= entry.getValue()
                        || entry.getKey()
                                .flatMap(Node::parse)
                                .filter(members::wasRemoved)
                                .isPresent())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The node that is given one that is not durable ends it. */
    private void giveAway(Optional<String> owner) throws IOException {
        MatchOwners rows = store.matches().owners();
        Optional<Node> last = owner.flatMap(Node::parse);
        if (last.isPresent()) {
            store.disconnect(last.get().id());
        }
        Map<Node, List<String>> shares = placement.share(rows.ownedBy(owner.orElse(null), MOVED_PER_POLL));
        for (Map.Entry<Node, List<String>> share : shares.entrySet()) {
            rows.move(share.getValue(), owner.orElse(null), share.getKey().toString());
            LOG.warn(
                    "{} matches of {} have been given to {}",
                    share.getValue().size(),
                    last.map(Node::url).orElse("no node"),
                    share.getKey().url());
        }
    }

    /** It never completes while the match has no reachable node. For one that is over, it gives this node. */
    private CompletableFuture<WorldLocation> ask(String name) {
        var answer = new CompletableFuture<WorldLocation>();
        lookups.execute(() -> {
            try {
                WorldRow row = store.row(name).filter(WorldRow::holdsWorld).orElse(null);
                if (row == null) {
                    answer.complete(transfers.locationWithoutWorld(name));
                } else if (self.toString().equals(row.owner())) {
                    var unused = transfers.reconcileMatch(name).thenAccept(here -> here.ifPresent(answer::complete));
                } else {
                    otherOwner(row).ifPresent(node -> answer.complete(new WorldLocation(node, null, null)));
                }
            } catch (IOException e) {
                LOG.debug("The owner of match {} cannot be read now", name, e);
            }
        });
        return answer;
    }
}
