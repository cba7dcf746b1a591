package dev.coppice.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.protocol.Proto;
import dev.coppice.state.Saved;
import dev.coppice.testkit.HarnessClient;
import dev.coppice.testkit.WorldDump;
import dev.coppice.testkit.WorldHarness;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that take many passes. Each test drives the passes itself, and counts them. */
class LargeCommandTest {
    private static final String YAML = """
            tools: { axe: { damageType: chop, amount: 1, range: 3 }, grenade: { damageType: blast, amount: 1, depth: 1, radius: 1, range: 9 } }
            materials: { block: { resistance: 1, thickness: 0.25, cellSize: 0.25, subdivision: 2 } }
            resourceTypes: { oak: { meshes: [Oak], uses: 100000, rewards: { onHarvest: [{ item: log }] } } }
            spawners: { grove: { instances: [{ mesh: Oak, at: [8, -3, 0] }] } }
            walls:
              ground: { origin: [0, 0, 0], grid: [64, 64], material: block }
              middle: { origin: [0, 0, 16], grid: [64, 64], material: block }
              top: { origin: [0, 0, 32], grid: [64, 64], material: block }
              shed: { origin: [200, 0, 0], grid: [4, 4], material: block }
            """;
    private static final String CHOP =
            "hit { player: 'ann' damage { type: 'chop' amount: 1 } target { spawner: 'grove' index: 0 } }";
    private static final String COLLAPSE = "remove_wall: 'ground'";
    private static final String BREACH = blast(8, 2, 0.4, 14);
    private static final int MOST_CHANGES_A_PASS = 4_096;

    private final WorldHarness harness = WorldHarness.of(YAML);
    private final ScriptedClient raider = ScriptedClient.server(harness, "raider");
    private final ScriptedClient bystander = ScriptedClient.server(harness, "bystander");

    static Stream<String> largeCommands() {
        return Stream.of(COLLAPSE, BREACH, blast(8, 24, 0.1, 50));
    }

    @ParameterizedTest
    @MethodSource("largeCommands")
    void aBystanderIsAnsweredInEveryPassAndEveryCommitIsSmall(String command) {
        HarnessClient watcher = harness.observer();
        raider.send(1, command);

        int passes = 0;
        while (raider.answers.isEmpty()) {
            bystander.send(++passes, CHOP);
            harness.host.pass();
            assertThat(bystander.answers).hasSize(passes);
        }

        assertThat(passes).isGreaterThan(3);
        assertThat(harness.journal.changes)
                .allSatisfy(pass -> assertThat(pass.all()).hasSizeLessThan(MOST_CHANGES_A_PASS));
        harness.runUntil(() -> watcher.version() == harness.world.version());
        harness.assertHolds(watcher);
    }

    @Test
    void aLongMessageIsCutBetweenItsRequestsAndKeepsItsOrder() {
        raider.send(1, Collections.nCopies(200, blast(8, 8, 0.001, 2)).toArray(String[]::new));
        raider.send(201, COLLAPSE, "repair_wall: 'ground'");
        bystander.send(1, CHOP);

        harness.host.pass();
        assertThat(bystander.answers).hasSize(1);
        assertThat(raider.answers).hasSizeBetween(1, 199);

        harness.exchange();
        assertThat(raider.answers.keySet())
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(1, 202).boxed().toList());
        assertThat(raider.answers.get(202L).getMessage()).contains("no wall");
    }

    @Test
    void aBreakWaitsForItsOwnStructureAndForNoOther() {
        ScriptedClient rival = ScriptedClient.server(harness, "rival");
        raider.send(1, COLLAPSE);
        harness.host.pass();
        rival.send(1, blast(8, 47, 5, 1));
        bystander.send(1, blast(200.5, 0.5, 5, 0.3));

        harness.host.pass();
        assertThat(bystander.answers.get(1L).getTargets(0).getCellsBroken()).isPositive();
        assertThat(raider.answers).isEmpty();

        harness.exchange();
        assertThat(rival.answers.get(1L).getOutcome())
                .as("it came after the top had fallen")
                .isEqualTo(Proto.Outcome.OUTCOME_IGNORED);
    }

    @Test
    void aStructureGoesToThoseWhoWaitForItInTurn() {
        raider.send(1, Collections.nCopies(100, blast(8, 8, 0.002, 9)).toArray(String[]::new));
        harness.host.pass();
        bystander.send(1, blast(8, 47, 5, 0.3));

        while (bystander.answers.isEmpty()) {
            harness.host.pass();
        }

        assertThat(raider.answers).hasSizeLessThan(3);
    }

    @Test
    void movesThatWaitBehindAPlayersOwnShotAreJudgedByWhenTheyArrived() {
        var player = new ScriptedClient(harness, Proto.Role.ROLE_PLAYER, "cy", 9);
        player.send(1, "move { to { x: 1 y: -2 z: 1 } }");
        harness.exchange();
        raider.send(1, blast(8, 24, 0.01, 50));
        harness.host.pass();
        player.send(2, "use_tool { tool: 'grenade' target { at { x: 1 z: 1 } } }");

        for (int second = 1; second <= 5; second++) {
            harness.skip(Duration.ofSeconds(1));
            player.send(2 + second, "move { to { x: 1 y: %d z: 1 } }".formatted(-2 - 19 * second));
            harness.host.pass();
        }
        assertThat(player.answers).hasSize(1);
        harness.exchange();

        assertThat(player.answers.values())
                .extracting(Proto.Answer::getOutcome)
                .hasSize(7)
                .doesNotContain(Proto.Outcome.OUTCOME_TOO_FAST);
    }

    @Test
    void aCopyThatComesWhileTheFirstIsUnderWayGetsItsAnswer() {
        raider.send(1, BREACH);
        harness.host.pass();
        raider.connection.ended();
        ScriptedClient again = ScriptedClient.server(harness, "raider");

        again.send(1, BREACH);
        harness.exchange();

        assertThat(again.answers.get(1L)).isEqualTo(raider.answers.get(1L));
        assertThat(harness.journal.rewards).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("largeCommands")
    void aCrashAfterAnyPassLeavesItWholeOrUndoneAndItsRetryCountsOnce(String command) {
        List<String> before = WorldDump.of(harness.world);
        raider.send(1, command);
        int passes = 0;
        for (; raider.answers.isEmpty(); passes++) {
            harness.host.pass();
        }
        List<String> after = WorldDump.of(harness.world);

        int finishedByTheLoad = 0;
        for (int crashAfter = 1; crashAfter < passes; crashAfter++) {
            WorldHarness crashing = WorldHarness.of(YAML);
            ScriptedClient.server(crashing, "raider").send(1, command);
            IntStream.range(0, crashAfter).forEach(pass -> crashing.host.pass());
            crashing.crash(Duration.ZERO);
            crashing.exchange();
            assertThat(WorldDump.of(crashing.world)).isIn(before, after);
            finishedByTheLoad += WorldDump.of(crashing.world).equals(after) ? 1 : 0;

            ScriptedClient again = ScriptedClient.server(crashing, "raider");
            again.send(1, command);
            crashing.exchange();

            assertThat(WorldDump.of(crashing.world)).isEqualTo(after);
            assertThat(again.answers.get(1L).getRewardsList())
                    .isEqualTo(raider.answers.get(1L).getRewardsList());
            assertThat(again.answers.get(1L).getOutcome())
                    .isIn(raider.answers.get(1L).getOutcome(), Proto.Outcome.OUTCOME_DAMAGED);
            assertThat(crashing.journal.state().items(Saved.Kind.KIND_PENDING_WORK))
                    .isEmpty();
        }
        assertThat(finishedByTheLoad).isPositive();
    }

    @Test
    void aRepairOfAStructureIsFinishedAfterACrash() {
        raider.send(1, BREACH);
        harness.exchange();
        raider.send(2, "repair_structure: 'top'");
        harness.host.pass();
        assertThat(harness.wall("top").fallenCells()).isPositive();

        harness.crash(Duration.ZERO);
        harness.exchange();

        assertThat(harness.world.walls().all().values()).allMatch(wall -> wall.damagedCells() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWorldThatStopsFinishesWhatItHasBegunAndTheRestUnlessItIsMoving(boolean isMoving) {
        raider.send(1, COLLAPSE);
        raider.send(2, CHOP);
        harness.host.pass();
        long version = harness.world.version();

        var finished = harness.host.finish("it stops", isMoving);
        harness.runUntil(finished::isDone);

        assertThat(harness.world.version()).isGreaterThan(version);
        assertThat(raider.answers.keySet()).containsExactlyElementsOf(isMoving ? List.of(1L) : List.of(1L, 2L));
        assertThat(harness.journal.changes.stream().flatMap(pass -> pass.rewards().stream()))
                .hasSize(isMoving ? 0 : 1);
    }

    @Test
    void theManyPawnsOfAServerThatLeavesGoOverSeveralPasses() {
        long before = harness.world.memoryBytes();
        for (int message = 0; message < 20; message++) {
            int first = 1_000 * message;
            raider.send(
                    first + 1,
                    IntStream.range(first, first + 1_000)
                            .mapToObj(i -> "report_player { player: 'p%d' at { x: %d } }".formatted(i, i))
                            .toArray(String[]::new));
            harness.exchange();
        }

        raider.connection.ended();
        harness.host.pass();
        assertThat(harness.world.memoryBytes()).isGreaterThan(before);

        harness.exchange();
        assertThat(harness.world.memoryBytes()).isEqualTo(before);
    }

    @Test
    void aLargeWallsWarningsAreWorkedOutOffTheLoop() {
        var jobs = new ArrayDeque<Runnable>();
        harness.background = jobs::add;
        raider.send(1, "put_wall { name: 'keep' json: '{origin: [0, 90, 0], grid: [256, 256], material: brick}' }");
        bystander.send(1, CHOP);
        harness.exchange();
        assertThat(bystander.answers).hasSize(1);
        assertThat(raider.answers).isEmpty();

        jobs.remove().run();
        harness.exchange();

        assertThat(raider.answers.get(1L).getMessage()).contains("lateJoinWarnBytes");
        assertThat(harness.wall("keep").plan().cells()).isEqualTo(65_536);
    }

    @Test
    void aRequestThatHasStoppedTheWorldGetsOneFinalFailure() {
        String fatal = "put_wall { name: 'keep' json: '{origin: [0, 90, 0], grid: [32, 32]}' }";
        harness.background = job -> {
            throw new OutOfMemoryError("the test has filled the heap");
        };
        raider.send(1, CHOP, fatal, CHOP);
        assertThatThrownBy(harness::exchange).isInstanceOf(OutOfMemoryError.class);
        harness.crash(Duration.ZERO);

        ScriptedClient again = ScriptedClient.server(harness, "raider");
        again.send(1, CHOP, fatal, CHOP);
        harness.exchange();

        assertThat(again.answers.values())
                .extracting(Proto.Answer::getOutcome)
                .containsExactly(
                        Proto.Outcome.OUTCOME_DAMAGED, Proto.Outcome.OUTCOME_FAILED, Proto.Outcome.OUTCOME_DAMAGED);
        assertThat(harness.journal.rewards).hasSize(2);
    }

    @Test
    void aRequestWhoseCommitStopsTheWorldIsTriedTwice() {
        for (int tries = 0; tries < 2; tries++) {
            harness.commits = commit -> {
                throw new OutOfMemoryError("the test has filled the heap");
            };
            ScriptedClient.server(harness, "raider").send(1, CHOP);
            assertThatThrownBy(harness::exchange).isInstanceOf(OutOfMemoryError.class);
            harness.commits = Runnable::run;
            harness.crash(Duration.ZERO);
        }

        ScriptedClient again = ScriptedClient.server(harness, "raider");
        again.send(1, CHOP);
        harness.exchange();

        assertThat(again.answers.get(1L).getOutcome()).isEqualTo(Proto.Outcome.OUTCOME_FAILED);
        assertThat(harness.journal.rewards).isEmpty();
    }

    private static String blast(double x, double z, double depth, double radius) {
        return "hit { player: 'bo' damage { type: 'blast' amount: 1 depth: %s radius: %s } target { at { x: %s y: -0.05 z: %s } } }"
                .formatted(depth, radius, x, z);
    }
}
