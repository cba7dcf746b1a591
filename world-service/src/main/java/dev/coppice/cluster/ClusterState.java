package dev.coppice.cluster;

import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.balance.MatchPlacement;
import dev.coppice.cluster.member.ClusterMembers;
import dev.coppice.cluster.member.FailureDetector;
import dev.coppice.cluster.member.Heartbeat;
import dev.coppice.cluster.member.Node;
import java.util.List;
import java.util.Optional;

/** All that this node knows of the nodes: who they are, whether they are alive, and what they can take. Thread-safe. */
record ClusterState(
        Node self,
        ClusterMembers members,
        FailureDetector detector,
        Heartbeat heartbeat,
        Balancer balancer,
        MatchPlacement placement) {

    /** Whether the worlds that name it count as owned. */
    boolean isServing(Node node) {
        return members.isReachable(node) && !detector.verdict(node).hasFailed();
    }

    /** False while there is a node of release 1.0.0, which looks for a world only where Pekko has placed it. */
    boolean allHaveHeartbeats() {
        return members.all().keySet().stream().allMatch(detector::hasHeartbeat);
    }

    /** The nodes that offer to take worlds, and have not failed lately. */
    List<Node> steady() {
        List<Node> quarantined = heartbeat.quarantined();
        return placement.candidates().stream()
                .filter(node -> !quarantined.contains(node))
                .toList();
    }

    /** Where the worlds of a node that fails or stops can go. One that has failed lately is better than none. */
    List<Node> successorsOf(Node node) {
        return Optional.of(without(node, steady()))
                .filter(nodes -> !nodes.isEmpty())
                .orElseGet(() -> without(node, placement.candidates()));
    }

    private static List<Node> without(Node node, List<Node> nodes) {
        return nodes.stream().filter(other -> !other.equals(node)).toList();
    }
}
