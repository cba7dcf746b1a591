package dev.coppice.matches;

import static dev.coppice.matches.MatchCalls.WORLDS;
import static dev.coppice.testkit.running.SmallWorld.PINE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.matches.MatchExpiry;
import dev.coppice.protocol.Proto;
import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.running.BreakableJournal;
import dev.coppice.testkit.running.JoinedClient;
import dev.coppice.testkit.running.Reply;
import dev.coppice.testkit.running.ServedWorld;
import dev.coppice.testkit.running.SmallWorld;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MatchRoutesTest {
    @RegisterExtension
    final RunningService service = RunningService.shared();

    private final MatchCalls calls = new MatchCalls(service);
    private final ServedWorld arena = service.host(SmallWorld.YAML);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMatchStartsUntouchedAndItsRewardsOutliveIt(boolean durable) {
        String untouched = arena.hash();
        arena.fell("grove", PINE).ok();

        ServedWorld match = calls.make(arena, ", 'durable': " + durable);
        assertThat(match.hash()).isEqualTo(untouched);
        assertThat(match.get("").ok().get("layout"))
                .isEqualTo(arena.get("").ok().get("layout"));
        JoinedClient ann = match.joinAsPlayer("ann", 20, 20, 0);
        ann.use("axe", "grove", PINE);
        match.awaitInStep(ann);
        assertThat(arena.get("/matches").each("name")).containsExactly(match.name());
        arena.get("").has("{'matches': 1}");

        assertThat(match.send("DELETE", "", "").status()).isEqualTo(204);

        ann.awaitClose().was(4004, "the match is over", "deleted");
        match.get("").isProblem(404, "the match is over", "deleted");
        assertThat(match.get("/rewards").each("item")).containsExactly("log");
        arena.get("").has("{'matches': 0}");
        service.openSocket().send(match.hello()).awaitClose().was(4004, "the match is over", "deleted");
        match.send("DELETE", "", "").isProblem(404, "the match is over");
    }

    @Test
    void theAnswerSaysWhereTheMatchIsAndWhenItEnds() {
        String name = arena.name() + ".final";

        Reply made = calls.post(arena.name(), ", 'name': '" + name + "'");

        assertThat(made.header("Location")).isEqualTo(WORLDS + "/" + name);
        assertThat(made.json().get("socketUrl").asString())
                .isEqualTo(service.socketUrl().toString());
        JsonNode match = made.json().get("match");
        assertThat(match.get("template").asString()).isEqualTo(arena.name());
        assertThat(match.get("idle").asString()).isEqualTo("10m");
        assertThat(match.get("durable").asBoolean()).isTrue();
        assertThat(Instant.parse(match.get("expiresAt").asString()))
                .isEqualTo(Instant.parse(match.get("createdAt").asString()).plus(ofHours(24)));
        assertThat(service.get(made.header("Location")).ok().get("match")).isEqualTo(match);
        assertThat(service.get(WORLDS).each("name")).contains(arena.name()).doesNotContain(name);
        await().untilAsserted(() -> assertThat(service.log().linesStartingWith("AUDIT"))
                .anyMatch(line -> line.endsWith("made=\"" + WORLDS + "/" + name + "\" status=201")));
    }

    @Test
    void badCallsAreRefusedWithTheirCause() {
        ServedWorld match = calls.make(arena, "");

        calls.post("atlantis", "").isProblem(404, "atlantis");
        calls.post(match.name(), "").isProblem(409, "cannot be a template");
        match.get("/matches").isProblem(409, "cannot be a template");
        service.get(WORLDS + "/atlantis/matches").isProblem(404, "atlantis");
        calls.post(arena.name(), ", 'name': '" + match.name() + "'").isProblem(409, "name", "taken");
        calls.post(arena.name(), ", 'name': '" + arena.name() + "'").isProblem(409, "name", "taken");
        calls.post(arena.name(), ", 'name': 'a/b'").isProblem(400, "cannot be a name");
        calls.post(arena.name(), ", 'ttl': 'soon'").isProblem(400, "ttl");
        calls.post(arena.name(), ", 'idle': '0s'").isProblem(400, "idle", "at least 1s");
        calls.post(arena.name(), ", 'asOf': 'dawn'").isProblem(400, "asOf");
        service.call("POST", WORLDS, "{}", "Content-Type", "application/json").isProblem(400, "template is required");
        assertThat(arena.get("/matches").each("name")).containsExactly(match.name());
    }

    @Test
    void aMatchCannotBeUploadedToWipedOrRestored() {
        ServedWorld match = calls.make(arena, "");
        match.fell("grove", PINE).ok();
        var backup = HttpRequest.BodyPublishers.ofByteArray(match.get("/backup").bytes());

        service.call("PUT", match.path(), "name: " + match.name() + "\n" + SmallWorld.YAML)
                .isProblem(409, "is a match", "Reset it");
        match.post("/wipe", "{}").isProblem(409, "is a match");
        service.call("PUT", match.path() + "/backup", backup).isProblem(409, "is a match");

        var copy = new ServedWorld(service, arena.name() + "-copy", arena.journal());
        assertThat(service.call("PUT", copy.path() + "/backup", backup).status())
                .isEqualTo(201);
        assertThat(copy.hash()).isEqualTo(match.hash());
        assertThat(copy.get("").ok().has("match")).isFalse();
    }

    @Test
    void aMatchThatIsNotDurableHasNoBackupOrHistory() {
        ServedWorld match = calls.make(arena, ", 'durable': false");

        match.get("/backup").isProblem(409, "not durable", "no backup");
        match.get("/events").isProblem(409, "not durable", "no history");
        match.post("/rollback", "{'since': '1m', 'player': 'ann'}").isProblem(409, "no history");
        match.get("/walls/hut?time=1s").isProblem(409, "no history");
    }

    @Test
    void matchesArePagedAndFilteredByName() {
        String prefix = arena.name() + "-";
        Stream.of("b2", "a1", "b1").forEach(name -> calls.make(arena, ", 'name': '" + prefix + name + "'"));

        Reply first = arena.get("/matches?limit=2");

        assertThat(first.each("name")).containsExactly(prefix + "a1", prefix + "b1");
        assertThat(arena.get("/matches?after=" + first.ok().get("next").asString())
                        .each("name"))
                .containsExactly(prefix + "b2");
        assertThat(arena.get("/matches?prefix=" + prefix + "b").each("name"))
                .containsExactly(prefix + "b1", prefix + "b2");
    }

    @Test
    void aRunningMatchKeepsItsClientsAndItsLayoutWhenItsTemplateChanges() {
        ServedWorld old = calls.make(arena, "");
        JoinedClient ann = old.joinAsPlayer("ann", 20, 20, 0);

        service.call("PUT", arena.path(), "name: " + arena.name() + "\n" + SmallWorld.YAML.replace("250", "260"))
                .ok();

        JsonNode next = calls.make(arena, "").get("").has("{'instances': 264}").json();
        assertThat(next.at("/match/outdated").asBoolean()).isFalse();
        JsonNode running = old.get("").has("{'instances': 254, 'clients': 1}").json();
        assertThat(running.at("/match/outdated").asBoolean()).isTrue();
        assertThat(ann.use("axe", "grove", PINE).getOutcome()).isEqualTo(Proto.Outcome.OUTCOME_DESTROYED);
    }

    @Test
    void anyClientKeepsAMatchFromBeingIdle() {
        ServedWorld empty = calls.make(arena, ", 'idle': '20s'");
        ServedWorld watched = calls.make(arena, ", 'idle': '20s'");
        JoinedClient observer = watched.joinAsObserver();

        skipAndExpire(ofSeconds(21));
        empty.get("").isProblem(404, "the match is over", "idle");

        observer.leave();
        await().until(() -> watched.clients() == 0);
        // A later pass than the one that saw it leave.
        watched.get("").ok();
        skipAndExpire(ofSeconds(5));
        watched.get("").ok();
        skipAndExpire(ofSeconds(16));
        watched.get("").isProblem(404, "the match is over", "idle");
    }

    @Test
    void aRetryGetsTheSameMatchAndAnotherCallWithItsKeyIsRefused() {
        ServedWorld match = calls.make(arena, "", "Idempotency-Key", "lobby-1");

        assertThat(calls.make(arena, "", "Idempotency-Key", "lobby-1").name()).isEqualTo(match.name());
        calls.post(arena.name(), ", 'ttl': '1h'", "Idempotency-Key", "lobby-1").isProblem(409, "different call");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(service.call("DELETE", match.path(), "", "Idempotency-Key", "end")
                            .status())
                    .isEqualTo(204);
        }
        calls.post(arena.name(), "", "Idempotency-Key", "lobby-1").isProblem(409, match.name(), "over");
    }

    @Test
    void aMatchThatCannotCommitLeavesTheServiceReady() {
        String name = calls.make(arena, "").name();
        var disk = new BreakableJournal(service.dataFolder(), name);
        var match = new ServedWorld(service, name, disk);

        disk.breakDown();
        var hit = CompletableFuture.supplyAsync(() -> match.fell("grove", PINE));
        await().until(() -> service.bean(WorldRegistry.class).notServing().contains(name));
        Reply readiness = service.get("/actuator/health/readiness");
        disk.mend();

        readiness.has("{'status': 'UP'}");
        hit.join().ok();
        assertThat(service.log().takeErrors()).singleElement().asString().contains(name);
    }

    private void skipAndExpire(Duration time) {
        service.skip(time);
        service.bean(MatchExpiry.class).check().join();
    }
}
