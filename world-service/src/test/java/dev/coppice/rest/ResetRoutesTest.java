package dev.coppice.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testkit.running.JoinedClient;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ResetRoutesTest extends HistoryFixture {
    @Test
    void itIsOneEventAndTakesBackNoReward() {
        JoinedClient watcher = world.joinAsObserver();
        String untouched = world.hash();
        wreck("ann");
        build("ann", "shed", "[30, 0, 0]");
        chop("ann", 0, 10);
        world.awaitInStep(watcher);

        long version = world.post("/reset", "").ok().get("version").asLong();

        assertThat(world.hash()).isEqualTo(untouched);
        world.awaitInStep(watcher);
        assertThat(world.get("/events?kind=reset").each("version")).containsExactly(String.valueOf(version));
        chop("ann", 0, 10);
        List<String> rewards = world.get("/rewards").each("id");
        assertThat(rewards).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aRetryDoesNotResetTheNextRound() {
        Supplier<JsonNode> reset = () -> service.call("POST", world.path() + "/reset", "", "Idempotency-Key", "round-2")
                .ok();
        JsonNode first = reset.get();
        chop("ann", 0, 10);

        assertThat(reset.get()).isEqualTo(first);

        assertThat(world.state("wood", 0)).isEqualTo("gone");
    }

    @Test
    void thePastIsRefusedBeforeItAndKnownAfterIt() {
        shoot("ann", 1.1, 1.1, 0.02);
        chop("ann", 0, 10);
        Instant before = now();
        world.post("/reset", "").ok();
        Instant after = now();
        wreck("bob");

        world.get("/walls/low?time=" + before).isProblem(410, "by a reset");
        world.get("/spawners/wood/instances/0?time=" + before).isProblem(410, "by a reset");
        world.get("/walls/low?time=" + after).has("{'damagedCells': 0}");
    }

    @Test
    void aRollbackUndoesOnlyWhatCameAfterIt() {
        remove("mallory", "high");
        shoot("mallory", 1.1, 1.1, 0.02);
        world.post("/reset", "").ok();
        shoot("bob", 0.5, 3.1, 0.02);
        String chipped = world.hash();
        wreck("mallory");

        JsonNode report =
                world.post("/rollback", "{'since': '1h', 'player': 'mallory'}").ok();

        assertThat(report.at("/skipped/0/reason").asString()).endsWith("by a reset");
        assertThat(world.hash()).isEqualTo(chipped);
    }
}
