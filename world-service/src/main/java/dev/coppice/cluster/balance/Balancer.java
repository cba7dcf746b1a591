package dev.coppice.cluster.balance;

import dev.coppice.cluster.member.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Chooses nodes for worlds by load. Each move pauses a world, so one is made only for a clear gain, and never soon
 * undone. Matches do not count, since new ones go wherever the worlds leave room. Thread-safe.
 */
public final class Balancer {
    static final long NO_RETURN_MILLIS = TimeUnit.MINUTES.toMillis(10);

    /** The least time for a move to be prepared and made. */
    static final long TURN_MILLIS = 4_000;
    /** For a move to be made once it has been prepared, and for its clients to resume. */
    static final long MOVE_MILLIS = 2_000;

    // Even with the world, its new node must have this much less load than its old one has now.
    private static final double LEAST_GAIN = 0.5;
    private static final double LEAST_GAIN_SHARE = 0.1;

    public record Move(String world, double load, Node to) {}

    private record Arrival(Node from, double load, long atMillis) {}

    private final LongSupplier steadyMillis;
    private final Map<Node, NodeLoad> loads = new HashMap<>();
    private final Map<String, Arrival> arrivals = new HashMap<>();
    private int preparing;
    private long busyUntilMillis = Long.MIN_VALUE;

    public Balancer(LongSupplier steadyMillis) {
        this.steadyMillis = steadyMillis;
    }

    public synchronized void reported(Node node, NodeLoad load) {
        loads.put(node, load);
    }

    public synchronized NodeLoad loadOf(Node node) {
        return loads.getOrDefault(node, NodeLoad.NONE);
    }

    /**
     * Whether another node may move a world here for balance now. They take turns, so that one world's preparation does not
     * lengthen another's pause, and so that they do not all choose by the same figures.
     */
    public synchronized boolean grantTurn() {
        long nowMillis = steadyMillis.getAsLong();
        if (preparing > 0 || nowMillis < busyUntilMillis) {
            return false;
        }
        busyUntilMillis = nowMillis + TURN_MILLIS;
        return true;
    }

    /** This node grants no turn from now until a little after the preparation has ended, however long that takes. */
    public synchronized void holdTurnsFor(CompletableFuture<?> preparation) {
        preparing++;
        var unused = preparation.whenComplete((result, failure) -> prepared());
    }

    private synchronized void prepared() {
        preparing--;
        busyUntilMillis = Math.max(busyUntilMillis, steadyMillis.getAsLong() + MOVE_MILLIS);
    }

    /** A world is about to come to this node. */
    public synchronized void arriving(String world, double load, Node from) {
        arrivals.put(world, new Arrival(from, load, steadyMillis.getAsLong()));
    }

    /** A move from this node has been made or refused. Should the world be here again, its next node could not load it. */
    public synchronized void tried(Move move) {
        arriving(move.world(), move.load(), move.to());
    }

    public synchronized OptionalDouble loadOnLastNode(String world) {
        Arrival arrival = arrivals.get(world);
        return arrival == null ? OptionalDouble.empty() : OptionalDouble.of(arrival.load());
    }

    /** Also forgets the arrivals that are no longer recent. */
    public synchronized void forgetAllBut(Collection<Node> members) {
        loads.keySet().retainAll(members);
        arrivals.values().removeIf(arrival -> !isRecent(arrival));
    }

    /** Shares out all of a node's worlds: the heaviest first, each to the node that then has the least load. */
    public synchronized List<Move> spread(Collection<String> worlds, Node from, List<Node> targets) {
        if (targets.isEmpty()) {
            return List.of();
        }
        var planned = new LinkedHashMap<Node, Double>();
        targets.forEach(node -> planned.put(node, loadOf(node).worlds()));
        Map<String, Double> heaviest = loadOf(from).heaviest();
        var moves = new ArrayList<Move>();
        for (String world : worlds.stream()
                .sorted(Comparator.comparingDouble(name -> -heaviest.getOrDefault(name, 1.0)))
                .toList()) {
            Node to = Collections.min(planned.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            var move = new Move(world, heaviest.getOrDefault(world, 1.0), to);
            planned.merge(to, move.load(), Double::sum);
            moves.add(move);
        }
        return moves;
    }

    /** The move of one of this node's worlds to the least loaded node that best evens the two out, if any is worth it. */
    public synchronized Optional<Move> nextMove(Node self, Map<String, Double> own, List<Node> targets) {
        return targets.stream()
                .min(Comparator.comparingDouble(node -> loadOf(node).worlds()))
                .flatMap(to -> own.entrySet().stream()
                        .map(world -> new Move(world.getKey(), world.getValue(), to))
                        .filter(move -> isWorthMaking(self, move))
                        .min(Comparator.comparingDouble(move -> Math.abs(gap(self, to) - 2 * move.load()))));
    }

    public synchronized boolean isWorthMaking(Node self, Move move) {
        Arrival arrival = arrivals.get(move.world());
        boolean goesBack =
                arrival != null && isRecent(arrival) && arrival.from().equals(move.to());
        double leastGain = Math.max(LEAST_GAIN, LEAST_GAIN_SHARE * loadOf(self).worlds());
        return !goesBack && gap(self, move.to()) - move.load() >= leastGain;
    }

    private double gap(Node self, Node other) {
        return loadOf(self).worlds() - loadOf(other).worlds();
    }

    private boolean isRecent(Arrival arrival) {
        return steadyMillis.getAsLong() - arrival.atMillis() < NO_RETURN_MILLIS;
    }
}
