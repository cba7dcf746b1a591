package dev.coppice.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.coppice.protocol.Proto;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Runs the simulator. {@code scripts/simulate} sets {@code seeds} or {@code seed}. */
class SimulationTest {
    private static final Logger LOOP_LOG = (Logger) LoggerFactory.getLogger("dev.coppice.host");

    @BeforeAll
    static void silenceFailedCommitLogs() {
        LOOP_LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreLogging() {
        LOOP_LOG.setLevel(null);
    }

    @Test
    void everySeedConvergesWithinItsBudgetsAndWithNoFalseDesync() {
        var counts = new EventCounts();
        Long replayed = Long.getLong("seed");
        if (replayed != null) {
            var simulation = new Simulation(replayed, counts);
            simulation.log = System.out::println;
            simulation.run();
            return;
        }
        int seeds = Integer.getInteger("seeds", 300);
        List<AssertionError> failures = failures(seeds, seed -> new Simulation(seed, counts));
        System.out.println(seeds + " seeds, " + failures.size() + " failed: " + counts.snapshot());

        failures.stream().limit(20).forEach(failure -> System.out.println(failure.getMessage()));
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        assertThat(counts.snapshot())
                .containsKeys("hits", "shots", "joins", "disconnects", "passes applied during a commit")
                .containsKeys("batches with impacts", "batches with a reset")
                .containsKeys(Stream.of(
                                "builds",
                                "patches",
                                "erosions",
                                "partial repairs",
                                "plantings",
                                "planted removals",
                                "claims",
                                "pins",
                                "uses of the wall",
                                "uses of the seed",
                                "uses of the mallet",
                                "uses of the trowel",
                                "uses of the crowbar",
                                "uses of the door")
                        .map(kind -> kind + " applied")
                        .toArray(String[]::new));
    }

    @Test
    void aSeedReplaysByteForByte() {
        assertThat(new Simulation(3, new EventCounts()).run())
                .isEqualTo(new Simulation(3, new EventCounts()).run())
                .isNotEqualTo(new Simulation(4, new EventCounts()).run());
    }

    @Test
    void itCatchesAServerThatExceedsTheBudget() {
        assertCaught("more than its budget", batch -> {
            if (batch.getUpdatesCount() > 0) {
                batch.addAllUpdates(List.copyOf(batch.getUpdatesList()));
            }
        });
    }

    @Test
    void itCatchesAServerThatPublishesAHashTooEarly() {
        assertCaught(
                "although no fault was injected",
                batch -> batch.getUpdatesBuilderList().stream()
                        .filter(update ->
                                !update.hasHash() && !update.getItems().isEmpty())
                        .forEach(update -> update.setHash(1)));
    }

    @Test
    void itCatchesAServerThatLeavesOutPackedUpdates() {
        assertCaught("although no fault was injected", batch -> {
            if (batch.getNumber() % 5 == 0) {
                batch.clearPacked();
            }
        });
    }

    @Test
    void itCatchesAServerThatPublishesNoHashes() {
        assertCaught(
                "has not converged",
                batch -> batch.clearViewHash().getUpdatesBuilderList().forEach(Proto.ShardUpdate.Builder::clearHash));
    }

    @Test
    void itCatchesAServerThatLeavesShardsSettling() {
        assertCaught(
                "asked for an audit",
                batch -> batch.getUpdatesBuilderList().forEach(Proto.ShardUpdate.Builder::clearHash));
    }

    private static void assertCaught(String failureReason, Consumer<Proto.Batch.Builder> damage) {
        List<AssertionError> failures = failures(12, seed -> {
            var simulation = new Simulation(seed, new EventCounts());
            simulation.messageFilter = message -> {
                var damaged = message.toBuilder();
                if (message.hasBatch()) {
                    damage.accept(damaged.getBatchBuilder());
                }
                return damaged.build();
            };
            return simulation;
        });
        assertThat(failures).anySatisfy(failure -> assertThat(failure).hasMessageContaining(failureReason));
    }

    private static List<AssertionError> failures(int seeds, LongFunction<Simulation> simulation) {
        return LongStream.rangeClosed(1, seeds)
                .parallel()
                .mapToObj(seed -> catchThrowableOfType(AssertionError.class, simulation.apply(seed)::run))
                .filter(Objects::nonNull)
                .toList();
    }
}
