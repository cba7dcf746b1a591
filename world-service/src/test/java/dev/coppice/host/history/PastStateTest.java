package dev.coppice.host.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.definition.Fragments;
import dev.coppice.host.command.WallCommand;
import dev.coppice.host.matches.MatchRequest;
import dev.coppice.state.kind.Wipe;
import dev.coppice.storage.feed.LostCursorException;
import dev.coppice.testkit.Commands;
import dev.coppice.testkit.database.StoredService;
import dev.coppice.world.Conditions;
import dev.coppice.world.wall.WallPatch;
import dev.coppice.world.wall.WallProperties;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Matches that are made with {@code asOf}. {@code -Dasof.seeds=1000} runs more, and {@code -Dasof.seed=7} one. */
class PastStateTest extends OnSharedStore {
    private static final AtomicInteger WORLDS = new AtomicInteger();

    static LongStream seeds() {
        return seedsOf("asof", 10);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aMatchHasTheStateAndHashThatItsTemplateHadAndKeepsThem(long seed) throws IOException {
        var random = new SplittableRandom(seed);
        RandomPlay world = newWorld();
        long start = service.worlds.systemMillis();
        var states = new LinkedHashMap<Long, List<String>>();
        for (int turn = 0; turn < 90; turn++) {
            String player = PLAYERS.get(random.nextInt(2));
            if (random.nextInt(30) == 0) {
                world.rollBack(world.since(start, player, null));
            } else {
                world.act(player, 0, random.nextLong());
            }
            if (turn % 20 == 10) {
                states.put(service.worlds.systemMillis(), stateOf(world.name));
            }
            service.advance(Duration.ofMillis(1 + random.nextInt(2_000)));
        }
        List<String> present = stateOf(world.name);

        var matches = new LinkedHashMap<String, List<String>>();
        states.forEach((time, state) -> matches.put(matchAsOf(world, time, true), state));

        matches.forEach(
                (match, state) -> assertThat(stateOf(match)).as(world::events).containsExactlyElementsOf(state));
        assertThat(stateOf(world.name)).isEqualTo(present);
        service.advance(Duration.ofMinutes(2));
        service.restartAfter(Duration.ofMinutes(1));
        service.advance(Duration.ofMinutes(2));
        matches.forEach((match, state) ->
                assertThat(stateOf(match)).as("later, and after a restart").containsExactlyElementsOf(state));
    }

    @Test
    void ownersAndDoorsAreAsTheyWereInAMatchThatIsNotDurable() throws IOException {
        RandomPlay world = newWorld();
        var door = Fragments.wall(
                "door",
                "{origin: [2, 0, 0], grid: [5, 5], material: wood, attachedTo: wing}",
                world.hosted().definition());
        var wing = Fragments.wall(
                "wing",
                "{origin: [2, 0, 0], grid: [10, 10], material: wood, openings: [{at: [0, 0], size: [5, 5]}]}",
                world.hosted().definition());
        StoredService.answer(Commands.to(world.hosted()).send(new WallCommand.Put(List.of(wing, door), null)));
        patch(world, "{owner: ann, open: true}");
        long then = momentAgo();
        patch(world, "{owner: bob, open: false}");

        String match = matchAsOf(world, then, false);

        WallProperties properties =
                service.read(match, state -> state.walls().named("door").plan().properties());
        assertThat(properties.owner()).isEqualTo("ann");
        assertThat(properties.open()).isTrue();
    }

    @Test
    void onlyAnEditThatLeavesEveryStateAsItLookedIsCrossed() throws IOException {
        RandomPlay world = newWorld();
        IntStream.range(0, 20).forEach(seed -> world.act("ann", 0, seed));
        List<String> before = stateOf(world.name);
        long then = momentAgo();
        IntStream.range(20, 40).forEach(seed -> world.act("bob", 0, seed));
        String rules = "name: " + world.name + "\n"
                + RandomPlay.YAML.replace("item: log", "item: plank").replace("delay: 20s", "delay: 1m");

        service.define(rules, false);

        assertThat(stateOf(matchAsOf(world, then, true))).isEqualTo(before).isNotEqualTo(stateOf(world.name));
        for (String edit : List.of(
                rules.replace(", actor: { maxLifetime: 15s }", ""),
                rules.replace("[100, 0, 2]", "[100, 0, 3]"),
                rules + "seed: 99\n")) {
            service.define(rules, true);
            long beforeTheEdit = momentAgo();
            service.define(edit, true);
            assertRefused(world, beforeTheEdit, "its level was edited");
        }
    }

    @Test
    void whatReplacedTheStateIsNotCrossed() throws IOException {
        long beforeItWasMade = momentAgo();
        RandomPlay world = newWorld();
        assertRefused(world, beforeItWasMade, "too early");

        long then = momentAgo();
        service.lifecycle.wipe(world.name, Wipe.of(Wipe.Part.TERRITORIES, Wipe.Part.BLOCKERS));
        assertThat(stateOf(matchAsOf(world, then, true))).isEqualTo(stateOf(world.name));
        service.lifecycle.wipe(world.name, Wipe.of(Wipe.Part.PLANTED));
        assertRefused(world, then, "it was wiped");

        then = momentAgo();
        StoredService.answer(Commands.to(service.worlds.named(world.name)).reset());
        assertRefused(world, then, "it was reset");

        then = momentAgo();
        service.lifecycle.restore(world.name, service.backUp(world.name), false);
        assertRefused(world, then, "restored from a backup");

        then = momentAgo();
        world.act("ann", 0, 3);
        StoredService.answer(Commands.to(world.hosted()).reset());
        assertRefused(world, then, "it was reset");
        List<String> afterTheReset = stateOf(world.name);
        then = momentAgo();
        IntStream.range(0, 20).forEach(seed -> world.act("ann", 0, seed));
        assertThat(stateOf(matchAsOf(world, then, true))).isEqualTo(afterTheReset);

        then = momentAgo();
        service.define("name: " + world.name + "\n" + RandomPlay.YAML.replace("[5, 20, 0]", "[6, 20, 0]"), false);
        assertRefused(world, then, "its level was edited");

        then = momentAgo();
        service.lifecycle.delete(world.name);
        assertRefused(new RandomPlay(service, world.name), then, "it was created");
    }

    private RandomPlay newWorld() throws IOException {
        return new RandomPlay(service, "base-" + WORLDS.incrementAndGet());
    }

    private long momentAgo() {
        service.advance(Duration.ofMillis(1));
        return service.worlds.systemMillis() - 1;
    }

    private static void patch(RandomPlay world, String yaml) {
        WallPatch patch = Fragments.wallPatch(yaml, world.hosted().definition());
        StoredService.answer(Commands.to(world.hosted()).send(new WallCommand.Patch("door", patch, Conditions.NONE)));
    }

    private String matchAsOf(RandomPlay world, long millis, boolean durable) {
        var asOf = new MatchRequest.AsOf(Instant.ofEpochMilli(millis).toString(), millis);
        return StoredService.answer(service.matches.create(
                        MatchRequest.of(world.name, null, "1h", null, durable, asOf, "support", null)))
                .name();
    }

    private List<String> stateOf(String name) {
        return RandomPlay.state(service, name, true);
    }

    private void assertRefused(RandomPlay world, long millis, String why) {
        assertThatThrownBy(() -> matchAsOf(world, millis, true))
                .isInstanceOf(LostCursorException.class)
                .hasMessageContaining(why);
    }
}
