package dev.coppice.host.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.rest.body.RollbackView;
import dev.coppice.testkit.database.StoredService;
import dev.coppice.world.wall.CellMap;
import dev.coppice.world.wall.Wall;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Drollback.seeds=1000} runs more, and {@code -Drollback.seed=7} one. */
class RollbackPropertyTest extends OnSharedStore {
    static LongStream seeds() {
        return seedsOf("rollback", 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rollingBackEverythingSinceATimeGivesThatTimesState(long seed) throws IOException {
        var random = new SplittableRandom(seed);
        var world = new RandomPlay(service, "everything");
        long start = service.worlds.systemMillis();
        playTogether(world, random, 30, start);
        List<String> then = world.state(true);
        Map<String, CellMap> cellsThen = service.read(
                world.name,
                state -> state.walls().all().values().stream().collect(Collectors.toMap(Wall::name, Wall::snapshot)));
        long time = service.worlds.systemMillis();
        service.advance(Duration.ofMillis(1));
        playTogether(world, random, 40, start);

        cellsThen.forEach((wall, cells) -> assertThat(
                        StoredService.answer(world.hosted().history().wallAt(wall, time))
                                .cells()
                                .differencesFrom(cells)
                                .stream())
                .isEmpty());
        RollbackReport report = world.rollBack(world.since(time + 1, null, RandomPlay.EVERYWHERE));

        assertThat(report.skipped()).isEmpty();
        assertThat(world.state(true)).as(world::events).containsExactlyElementsOf(then);
        assertThat(world.rollBack(world.since(time + 1, null, RandomPlay.EVERYWHERE))
                        .events())
                .as(world::events)
                .isZero();
        assertThat(world.state(true)).as("after it has run twice").containsExactlyElementsOf(then);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRollbackCountsOnceAndUndoingItGivesTheStateBefore(long seed) throws IOException {
        var random = new SplittableRandom(seed);
        var world = new RandomPlay(service, "undo");
        long start = service.worlds.systemMillis();
        playTogether(world, random, 60, start);
        List<String> before = world.state(true);
        RollbackRequest request = world.since(start + random.nextInt(20_000), "ann", null);
        RollbackReport preview = StoredService.answer(world.hosted().history().preview(request));
        assertThat(world.state(true)).isEqualTo(before);

        RollbackReport report = world.rollBack(request);
        assertThat(RollbackView.of(request, report, false))
                .usingRecursiveComparison()
                .ignoringFields("id")
                .isEqualTo(RollbackView.of(request, preview, false));
        List<String> after = world.state(true);
        assertThat(world.rollBack(request).events()).as(world::events).isZero();
        assertThat(world.state(true)).as(world::events).containsExactlyElementsOf(after);
        if (report.id() != 0) {
            world.rollBack(RollbackRequest.reversing(report.id()));
        }

        assertThat(world.state(true)).as(world::events).containsExactlyElementsOf(before);
        world.rollBack(request);
        assertThat(world.state(true)).as("after it has run again").containsExactlyElementsOf(after);
        service.restartAfter(Duration.ZERO);
        assertThat(world.state(true)).as("after a restart").containsExactlyElementsOf(after);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rollingBackOnePlayerGivesTheWorldInWhichOnlyTheOtherPlayed(long seed) throws IOException {
        var random = new SplittableRandom(seed);
        var both = new RandomPlay(service, "both");
        var alone = new RandomPlay(service, "alone");
        long start = service.worlds.systemMillis();
        for (int turn = 0; turn < 60; turn++) {
            int side = random.nextInt(2);
            long action = random.nextLong();
            both.act(PLAYERS.get(side), side, action);
            if (side == 1) {
                alone.act(PLAYERS.get(side), side, action);
            }
            service.advance(Duration.ofMillis(random.nextInt(2_000)));
        }

        both.rollBack(both.since(start, "ann", null));

        assertThat(both.state(false)).containsExactlyElementsOf(alone.state(false));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rollingBackEachPlayerInTurnGivesTheWorldAsItBegan(long seed) throws IOException {
        var random = new SplittableRandom(seed);
        var world = new RandomPlay(service, "in-turn");
        List<String> untouched = world.state(true);
        long start = service.worlds.systemMillis();
        for (int turn = 0; turn < 50; turn++) {
            world.act(PLAYERS.get(random.nextInt(2)), 0, random.nextLong());
            service.advance(Duration.ofMillis(random.nextInt(2_000)));
        }

        // What had no room while the other's walls stood is left for a second round.
        for (int turn = 0; turn < 4; turn++) {
            world.rollBack(world.since(start, PLAYERS.get(turn % 2), null));
        }

        assertThat(world.state(true)).as(world::events).containsExactlyElementsOf(untouched);
    }

    /** Both play on one side, and now and then one of them is rolled back. */
    private void playTogether(RandomPlay world, SplittableRandom random, int turns, long start) {
        for (int turn = 0; turn < turns; turn++) {
            String player = PLAYERS.get(random.nextInt(2));
            if (random.nextInt(25) == 0) {
                world.rollBack(world.since(
                        Math.max(start, service.worlds.systemMillis() - random.nextInt(30_000)), player, null));
            } else {
                world.act(player, 0, random.nextLong());
            }
            service.advance(Duration.ofMillis(random.nextInt(2_000)));
        }
    }
}
