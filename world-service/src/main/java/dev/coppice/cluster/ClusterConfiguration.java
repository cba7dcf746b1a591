package dev.coppice.cluster;

import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.balance.MatchPlacement;
import dev.coppice.cluster.member.ClusterMembers;
import dev.coppice.cluster.member.FailureDetector;
import dev.coppice.cluster.member.Heartbeat;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.lifecycle.ClusterWorldLoader;
import dev.coppice.host.lifecycle.FailedWorldReloader;
import dev.coppice.host.lifecycle.WorldLoader;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.security.SecuritySettings;
import dev.coppice.storage.Store;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.context.annotation.Bean;

/** Wires a node's beans. It is registered only in cluster mode, so it has no annotation that a scan would find. */
public final class ClusterConfiguration {
    private final ClusterSettings settings;
    private final Node self;
    private final NodeTls tls;
    private final ClusterMembers members = new ClusterMembers();

    public ClusterConfiguration(ClusterSettings settings, Node self, NodeTls tls) {
        this.settings = settings;
        this.self = self;
        this.tls = tls;
    }

    @Bean
    FailureDetector failureDetector(WorldRegistry worlds) {
        return new FailureDetector(worlds::steadyMillis);
    }

    @Bean
    FencePolicy fencePolicy(FailureDetector detector) {
        // A node can be too new for this one to have been told of it.
        return new FencePolicy(
                self,
                node -> members.isMember(node) || (detector.isBeating(node) && !members.wasRemoved(node)),
                members::wasRemoved);
    }

    @Bean
    ForwardingTransport forwardingTransport() {
        return new ForwardingTransport(settings, tls);
    }

    @Bean
    MatchPlacement matchPlacement(WorldRegistry worlds, FailureDetector detector) {
        return new MatchPlacement(
                () -> members.up().stream()
                        .filter(node -> detector.verdict(node).isTrusted())
                        .toList(),
                worlds::steadyMillis);
    }

    @Bean
    ClusterNode clusterNode(
            FencePolicy fencePolicy,
            FailureDetector detector,
            ForwardingTransport transport,
            MatchPlacement placement,
            WorldLoader loader,
            FailedWorldReloader reloader,
            WorldRegistry worlds,
            Store store,
            SecuritySettings security,
            MeterRegistry registry) {
        var clusterLoader = new ClusterWorldLoader(worlds, store, loader, reloader);
        var heartbeat = new Heartbeat(self, store.heartbeats(), detector);
        var cluster =
                new ClusterState(self, members, detector, heartbeat, new Balancer(worlds::steadyMillis), placement);
        var transfers = new WorldTransfers(cluster, fencePolicy, clusterLoader, worlds, store);
        var node = new ClusterNode(settings, tls, cluster, fencePolicy, transfers, transport, worlds, store);
        security.allowNodes(origin ->
                members.all().keySet().stream().anyMatch(member -> (member.url() + "/").startsWith(origin + "/")));
        register(registry, node, transfers);
        return node;
    }

    @Bean
    RequestForwarder forwarder(
            ClusterNode node, MatchPlacement placement, ForwardingTransport transport, WorldRegistry worlds) {
        return new RequestForwarder(node, placement, transport, worlds);
    }

    /** Matches included. */
    private static int worldsOf(Optional<Node> owner, ClusterNode node) {
        return Collections.frequency(node.owners().values(), owner)
                + node.matchCounts().stream()
                        .filter(count -> count.node().equals(owner))
                        .mapToInt(ClusterNode.MatchCount::matches)
                        .sum();
    }

    private void register(MeterRegistry registry, ClusterNode node, WorldTransfers transfers) {
        for (ClusterMembers.Status status : ClusterMembers.Status.values()) {
            Gauge.builder(
                            "coppice.cluster.nodes",
                            () -> Collections.frequency(node.nodes().values(), status))
                    .description("Nodes, as this one sees them")
                    .tag("status", status.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        Gauge.builder("coppice.cluster.worlds.owned", () -> worldsOf(Optional.of(self), node))
                .description("Worlds that this node holds")
                .register(registry);
        Gauge.builder("coppice.cluster.worlds.unowned", () -> worldsOf(Optional.empty(), node))
                .description("Stored worlds that no reachable node holds")
                .register(registry);
        FunctionCounter.builder("coppice.cluster.takeovers", transfers.takeovers, AtomicLong::get)
                .description("Worlds taken from a node that did not hand them over")
                .register(registry);
        FunctionCounter.builder("coppice.cluster.worlds.lost", transfers.losses, AtomicLong::get)
                .description("Worlds unloaded because another process had raised their fence")
                .register(registry);
    }
}
