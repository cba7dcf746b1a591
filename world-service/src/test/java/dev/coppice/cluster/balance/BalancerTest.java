package dev.coppice.cluster.balance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.coppice.cluster.balance.Balancer.Move;
import dev.coppice.cluster.member.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BalancerTest {
    private final Node a = node("a");
    private final Node b = node("b");
    private final Node c = node("c");
    private final List<Node> all = List.of(a, b, c);
    private final AtomicLong nowMillis = new AtomicLong();
    private final Balancer balancer = new Balancer(nowMillis::get);

    @Test
    void aBusyWorldsNodeGivesUpItsQuietOneThoughItHasFewerWorlds() {
        Map<String, Double> own = report(a, Map.of("city", 9.0, "dell", 1.0));
        report(b, Map.of("pit", 1.0, "scar", 1.0, "tor", 1.0));

        assertThat(balancer.nextMove(a, own, List.of(a, b))).contains(new Move("dell", 1, b));
        assertThat(balancer.nextMove(a, report(a, Map.of("city", 9.0)), all)).isEmpty();
    }

    @Test
    void aWorldDoesNotSoonGoBack() {
        balancer.arriving("dell", 1, b);
        Map<String, Double> own = report(a, Map.of("city", 9.0, "dell", 1.0));
        report(b, Map.of("pit", 1.0));

        assertThat(balancer.nextMove(a, own, List.of(b))).isEmpty();
        nowMillis.addAndGet(Balancer.NO_RETURN_MILLIS);
        assertThat(balancer.nextMove(a, own, List.of(b))).isPresent();
    }

    @Test
    void aWorldThatANodeCouldNotTakeIsNotSentThereAgain() {
        Map<String, Double> own = report(a, Map.of("city", 9.0, "dell", 1.0));
        report(b, Map.of("pit", 1.0));

        balancer.tried(balancer.nextMove(a, own, List.of(b)).orElseThrow());

        assertThat(balancer.nextMove(a, own, List.of(b))).isEmpty();
    }

    @Test
    void nodesTakeTurnsToSendWorldsToOne() {
        assertThat(balancer.grantTurn()).isTrue();
        assertThat(balancer.grantTurn()).isFalse();
        nowMillis.addAndGet(Balancer.TURN_MILLIS);
        assertThat(balancer.grantTurn()).isTrue();
    }

    @Test
    void aTurnLastsUntilASlowPreparationHasEndedAndItsWorldHasMoved() {
        var preparation = new CompletableFuture<Boolean>();
        balancer.holdTurnsFor(preparation);
        nowMillis.addAndGet(2 * Balancer.TURN_MILLIS);
        assertThat(balancer.grantTurn()).isFalse();

        preparation.complete(true);
        assertThat(balancer.grantTurn()).isFalse();
        nowMillis.addAndGet(Balancer.MOVE_MILLIS);
        assertThat(balancer.grantTurn()).isTrue();
    }

    @Test
    void aFailedNodesWorldsAreSharedOutByLoad() {
        report(a, Map.of("city", 5.0, "dell", 1.0, "pit", 1.0));
        report(b, Map.of("scar", 2.0));

        assertThat(balancer.spread(List.of("dell", "pit", "city"), a, List.of(b, c)))
                .containsExactly(new Move("city", 5, c), new Move("dell", 1, b), new Move("pit", 1, b));
    }

    @Test
    void loadsThatWaverSettleAndThenStay() {
        for (int seed = 0; seed < 50; seed++) {
            var random = new SplittableRandom(seed);
            var loads = new TreeMap<String, Double>();
            var owners = new TreeMap<String, Node>();
            for (int world = random.nextInt(3, 40); world > 0; world--) {
                loads.put("w" + world, 1 + Math.pow(random.nextDouble(2), 3));
                owners.put("w" + world, a);
            }

            IntStream.range(0, 200).forEach(round -> round(loads, owners, random));
            var settled = Map.copyOf(owners);
            long moves = IntStream.range(0, 200)
                    .map(round -> round(loads, owners, random))
                    .sum();

            assertThat(moves).as("seed %d", seed).isLessThanOrEqualTo(1);
            assertThat(settled.values()).as("seed %d", seed).contains(a, b, c);
        }
    }

    @Test
    void loadFollowsClientsAndChangesSlowlyAndSurvivesAMove() {
        balancer.arriving("city", 7, b);
        var meter = new LoadMeter(nowMillis::get, balancer::loadOnLastNode);
        var match = new LoadMeter.Sample("round", true, 50, 0, 0);
        NodeLoad load = meter.measure(List.of(new LoadMeter.Sample("city", false, 0, 0, 0), match));
        assertThat(load).isEqualTo(new NodeLoad(7, 6.5, Map.of("city", 7.0)));

        for (int second = 1; second <= 300; second++) {
            nowMillis.addAndGet(1_000);
            load = meter.measure(List.of(new LoadMeter.Sample("city", false, 200, 2_000L * second, 0)));
            assertThat(second > 5 || load.worlds() > 6).isTrue();
        }

        assertThat(load.worlds()).isCloseTo(4, within(0.01));
    }

    @Test
    void aShardFollowsItsWorldOrGoesToTheLeastLoad() {
        var placement = new ShardPlacement(
                Map.of("moved", Optional.of(b), "loading", Optional.empty(), "new", Optional.empty()),
                name -> name,
                Map.of(a, List.of("moved", "loading"), b, List.of(), c, List.of("deleted")));

        assertThat(placement.misplaced()).containsExactly("moved");
        assertThat(placement.nodeFor("moved", all, node -> 0)).contains(b);
        assertThat(placement.nodeFor("new", all, node -> 0)).contains(c);
        assertThat(placement.nodeFor("new", all, node -> node.equals(a) ? 0 : 3))
                .contains(a);
        assertThat(placement.nodeFor("new", List.of(b), node -> 0)).contains(b);
    }

    /** Each node in turn makes its move, on figures that are out by up to 2%. Returns how many did. */
    private int round(Map<String, Double> loads, Map<String, Node> owners, SplittableRandom random) {
        int moves = 0;
        for (Node node : all) {
            var held = new HashMap<Node, Map<String, Double>>();
            all.forEach(each -> held.put(each, new TreeMap<>()));
            owners.forEach(
                    (world, owner) -> held.get(owner).put(world, loads.get(world) * random.nextDouble(0.98, 1.02)));
            held.forEach(this::report);
            Optional<Move> move = balancer.nextMove(node, held.get(node), all);
            move.ifPresent(made -> owners.put(made.world(), made.to()));
            moves += move.isPresent() ? 1 : 0;
        }
        return moves;
    }

    private Map<String, Double> report(Node node, Map<String, Double> worlds) {
        double sum = worlds.values().stream().mapToDouble(Double::doubleValue).sum();
        balancer.reported(node, new NodeLoad(sum, sum - worlds.size(), worlds));
        return worlds;
    }

    private static Node node(String name) {
        return new Node(name, "https://node.test", "10.0.0.1:7356");
    }
}
