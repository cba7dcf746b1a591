package dev.coppice.cluster;

import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.member.FailureDetector.Verdict;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.WorldRow;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the worlds and matches of a member that has failed to other nodes, long before Pekko removes it. One node does
 * that for the cluster. If two should, each row still moves once, since a move names the owner that it expects. One
 * thread runs it.
 */
final class Failover implements Runnable {
    static final long EVERY_MILLIS = 100;

    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);
    private static final int PROBE_MILLIS = 200;
    private static final long REPEAT_MILLIS = 1_000;
    private static final int MATCHES_AT_ONCE = 1_000;

    /** What has been done about a node since it fell under suspicion. */
    private static final class Plan {
        final Map<String, Node> successors = new HashMap<>();
        long dueAtMillis = Long.MIN_VALUE;
        boolean isPrepared;
        boolean isBegun;
    }

    private final ClusterState cluster;
    private final NodeMessages messages;
    private final Store store;
    private final LongSupplier steadyMillis;
    private final Consumer<Node> onFailed;
    private final Map<Node, Plan> plans = new HashMap<>();

    Failover(
            ClusterState cluster,
            NodeMessages messages,
            Store store,
            LongSupplier steadyMillis,
            Consumer<Node> onFailed) {
        this.cluster = cluster;
        this.messages = messages;
        this.store = store;
        this.steadyMillis = steadyMillis;
        this.onFailed = onFailed;
    }

    @Override
    public void run() {
        Set<Node> members = cluster.members().all().keySet();
        plans.keySet().retainAll(members);
        for (Node node : members) {
            try {
                check(node);
            } catch (IOException e) {
                LOG.warn("The worlds of {} cannot be taken over now: {}", node.url(), e.getMessage());
            }
        }
    }

    private void check(Node node) throws IOException {
        Verdict before = cluster.detector().verdict(node);
        if (before != Verdict.ALIVE && !before.hasFailed()) {
            probe(node);
        }
        Verdict verdict = cluster.detector().verdict(node);
        if (verdict.isTrusted()) {
            plans.remove(node);
            return;
        }
        if (verdict.hasFailed()) {
            onFailed.accept(node);
        }
        if (!cluster.placement().isFirst(cluster.self())) {
            return;
        }
        Plan plan = plans.computeIfAbsent(node, any -> new Plan());
        if (verdict.hasFailed() && steadyMillis.getAsLong() >= plan.dueAtMillis) {
            // It is repeated for a crowd of matches, and for whatever was given to the node just as it failed.
            plan.dueAtMillis = steadyMillis.getAsLong() + REPEAT_MILLIS;
            takeOver(node, verdict, plan);
        } else if (verdict == Verdict.SUSPECT && !plan.isPrepared) {
            plan.isPrepared = true;
            assign(node, plan);
            var unused = messages.prepareTemplates(
                    cluster.successorsOf(node),
                    store.matches().owners().durableTemplates(node.toString(), TemplateCache.Key::new));
        }
    }

    /** A paused process still has its port, and one that has ended does not. */
    private void probe(Node node) {
        var address = new InetSocketAddress(node.host(), node.callsPort());
        try (var socket = new Socket()) {
            socket.connect(address, PROBE_MILLIS);
        } catch (ConnectException e) {
            LOG.debug("Node {} refuses connections", node.url(), e);
            cluster.detector().refused(node);
        } catch (IOException e) {
            LOG.debug("Node {} may be cut off, which only time will tell", node.url(), e);
        }
    }

    /** Chooses a node for each world that has no usable one yet, and has that node load the definition. */
    private Map<Node, List<String>> assign(Node node, Plan plan) throws IOException {
        List<String> owned = store.rows().stream()
                .filter(row -> row.holdsWorld() && node.toString().equals(row.owner()))
                .map(WorldRow::name)
                .toList();
        List<Node> successors = cluster.successorsOf(node);
        plan.successors.keySet().retainAll(Set.copyOf(owned));
        plan.successors.values().retainAll(successors);
        List<String> unassigned = owned.stream()
                .filter(world -> !plan.successors.containsKey(world))
                .toList();
        for (Balancer.Move move : cluster.balancer().spread(unassigned, node, successors)) {
            plan.successors.put(move.world(), move.to());
            var unused = messages.prepare(move, node);
        }
        return plan.successors.entrySet().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue, Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
    }

    private void takeOver(Node node, Verdict verdict, Plan plan) throws IOException {
        Map<Node, List<String>> worlds = assign(node, plan);
        // A match that is not durable cannot move, so it is left while its node may still wake up.
        List<String> matches = verdict == Verdict.DEAD
                ? store.matches().owners().ownedBy(node.toString(), MATCHES_AT_ONCE)
                : store.matches().owners().durableOwnedBy(node.toString(), MATCHES_AT_ONCE);
        if ((worlds.isEmpty() && matches.isEmpty())
                || !cluster.detector().verdict(node).hasFailed()) {
            return;
        }
        store.disconnect(node.id());
        if (!plan.isBegun) {
            LOG.warn(
                    "Node {} {}, so its worlds are being taken over",
                    node.url(),
                    verdict == Verdict.DEAD ? "has gone" : "has stopped its heartbeat");
            store.heartbeats().markFailed(node.toString());
            plan.isBegun = true;
        }
        move(node, worlds, false);
        move(node, cluster.placement().share(matches), true);
    }

    private void move(Node from, Map<Node, List<String>> shares, boolean areMatches) throws IOException {
        for (Map.Entry<Node, List<String>> share : shares.entrySet()) {
            Node to = share.getKey();
            Map<String, Long> fences = store.matches().owners().move(share.getValue(), from.toString(), to.toString());
            messages.tellOfTakeover(from, new NodeMessages.Takeover(to, areMatches, fences));
        }
    }
}
