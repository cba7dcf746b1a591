package dev.coppice.host.handler;

import static dev.coppice.host.handler.HangingHandler.HANGING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coppice.client.Targets;
import dev.coppice.host.lifecycle.FailedWorldReloader;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldStatus;
import dev.coppice.limit.HandlerSettings;
import dev.coppice.limit.Limits;
import dev.coppice.matches.MatchCalls;
import dev.coppice.protocol.Proto;
import dev.coppice.storage.Store;
import dev.coppice.testkit.Commands;
import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.database.StoredService;
import dev.coppice.testkit.running.JoinedClient;
import dev.coppice.testkit.running.Reply;
import dev.coppice.testkit.running.ServedWorld;
import dev.coppice.testkit.running.SmallWorld;
import dev.coppice.world.hit.Damage;
import dev.coppice.world.hit.Hit;
import dev.coppice.world.hit.Target;
import dev.coppice.world.resource.type.HandlerCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HangingHandlerTest {
    private static final String HANDLER = HangingHandler.class.getName();

    @RegisterExtension
    final RunningService service = RunningService.shared();

    private final WorldRegistry worlds = service.bean(WorldRegistry.class);
    private final MatchCalls matches = new MatchCalls(service);
    private final ServedWorld plain = service.host(SmallWorld.YAML);
    private final ServedWorld quarry = service.host(HangingHandler.YAML);

    @AfterEach
    void cleanUp() {
        release();
        worlds.handlers().setTimeoutMillis(HandlerSettings.DEFAULT.callMillis());
        service.call("DELETE", quarry.path(), "");
        assertThat(service.log().takeErrors()).allMatch(error -> error.contains(HANDLER));
    }

    @ParameterizedTest
    @ValueSource(strings = {"block", "spin"})
    void itFailsItsOwnWorldAndWhatItReturnsLaterIsThrownAway(String how) throws IOException {
        service.slowClock(10);
        hit(quarry, "tap").ok();
        JoinedClient observer = quarry.joinAsObserver();
        var call = hang(quarry, how);
        timeOut(quarry);

        call.join()
                .isProblem(500, HANDLER, "decide within 25s (coppice.handlers.call-timeout)", "do not send it again");
        assertThat(observer.awaitClose().reason()).contains(HANDLER);
        hit(quarry, "tap").isProblem(503, HANDLER);
        assertThat(service.get("/api/v1/worlds").text()).contains(HANDLER);
        quarry.get("/status").has("{'serving': false, 'state': 'failed'}");
        assertThat(service.get("/actuator/prometheus").metric("coppice_handler_threads_stuck"))
                .isOne();
        assertThat(service.log().takeErrors()).singleElement().asString().contains("HangingHandler.hang");
        assertThatOthersAreWell();

        release();
        reload();
        hit(quarry, "tap").has("{'remaining': 98.0}");
        assertThat(service.bean(Store.class)
                        .rewards()
                        .read(quarry.name(), null, 10)
                        .entries())
                .map(entry -> entry.reward().item())
                .containsExactly("tap", "tap");
    }

    @Test
    void aSlowCallWithinItsTimeoutCountsAndFailsNeitherHealthCheck() {
        service.slowClock(100);
        worlds.handlers().setTimeoutMillis(60_000);
        ServedWorld patient = matches.make(quarry, "");
        var call = hang(patient, "block");

        for (int seconds = 0; seconds < 50; seconds += 5) {
            service.skip(ofSeconds(5));
            // So that the clock does not run away from the others' passes.
            worlds.all().stream()
                    .filter(world -> !world.name().equals(patient.name()))
                    .forEach(world -> StoredService.answer(world.read((state, shards) -> true)));
            worlds.handlers().check();
            worlds.watchdog().check();
        }
        patient.get("/status").has("{'state': 'running'}");
        assertThatOthersAreWell();

        release();
        call.join().has("{'outcome': 'DAMAGED'}");
    }

    @Test
    void aRequestThatItsClientSendsAgainFailsWithTheCauseAndAnInterruptFreesTheThread() {
        JoinedClient server = quarry.joinAsServer();
        var damage = Proto.Damage.newBuilder().setType("wait").setAmount(1).build();
        var answer = server.client().hit("ann", damage, Targets.instance("rocks", 0));
        await().until(() -> HANGING.get() == 1);
        timeOut(quarry);
        await().until(() -> worlds.handlers().stuckThreads() == 0);
        reload();

        await().until(answer::isDone);
        assertThat(answer.join().getOutcome()).isEqualTo(Proto.Outcome.OUTCOME_FAILED);
        assertThat(answer.join().getMessage()).contains(HANDLER);
    }

    @Test
    void aWorldLosesOnlySoManyThreadsAndAnUploadWithoutTheHandlerBringsItBack() {
        hit(quarry, "tap").ok();
        HangingHandler.hangsInFull = true;
        var read = inBackground(() -> quarry.get("/spawners/rocks/instances/1"));
        await().until(() -> HANGING.get() == 1);
        timeOut(quarry);
        read.join().isProblem(503, HANDLER, "did not return from full");

        // This time it hangs while the saved rock is restored.
        await().until(() -> {
            service.skip(ofSeconds(5));
            var unused = service.bean(FailedWorldReloader.class).reloadDue();
            return worlds.status(quarry.name()).orElseThrow().reason().contains("2 of its calls");
        });
        hit(quarry, "tap").isProblem(503, HANDLER, "upload the world without it");
        assertThat(HANGING).hasValue(Limits.STUCK_THREADS_PER_WORLD);
        assertThatOthersAreWell();

        upload(HangingHandler.YAML).isProblem(500, HANDLER, "have not returned");
        upload(HangingHandler.YAML.replace(", handler: " + HANDLER, "")).ok();
        hit(quarry, "tap").has("{'remaining': 98.0}");
    }

    @Test
    void matchesThatHangTogetherCostOnlyTheirOwnTemplate() {
        service.slowClock(100);
        ServedWorld neighbour = service.host(HangingHandler.YAML);
        List<ServedWorld> hanging = Stream.generate(() -> matches.make(quarry, ""))
                .limit(Limits.STUCK_THREADS_PER_TEMPLATE)
                .toList();
        ServedWorld sibling = matches.make(quarry, "");
        var calls = new ArrayList<CompletableFuture<Reply>>();
        for (ServedWorld match : hanging) {
            hit(sibling, "tap").has("{'outcome': 'DAMAGED'}");
            calls.add(hang(match, "block"));
            worlds.handlers().check();
            worlds.handlers().check();
        }

        var beyondTheShare = Commands.to(worlds.named(sibling.name()))
                .hit(new Hit("ann", new Damage("block", 1, 0, 0), new Target.Indexed("rocks", 0, null)), null);
        hit(neighbour, "tap").has("{'outcome': 'DAMAGED'}");
        assertThatOthersAreWell();
        assertThat(calls).noneMatch(CompletableFuture::isDone);
        assertThat(beyondTheShare).isNotDone();

        hanging.forEach(this::timeOut);
        calls.forEach(call -> call.join().isProblem(500, HANDLER));
        await().until(beyondTheShare::isDone);
        assertThat(HANGING).hasValue(Limits.STUCK_THREADS_PER_TEMPLATE);
        Reply refused = hit(sibling, "block");
        refused.has("{'outcome': 'HANDLER_FAILED'}");
        assertThat(refused.text()).contains(HANDLER, "16 calls from " + quarry.name());
        matches.post(quarry.name(), "").isProblem(500, HANDLER, "16 calls");
        hit(neighbour, "tap").has("{'outcome': 'DAMAGED'}");
        hit(matches.make(neighbour, ""), "tap").has("{'outcome': 'DAMAGED'}");
        assertThatOthersAreWell();

        release();
        hit(sibling, "tap").has("{'outcome': 'DAMAGED'}");
    }

    @Test
    void theProcessLosesOnlySoManyThreadsHoweverManyWorldsHang() {
        var stuck = new StuckThreads();
        for (int world = 0; world < Limits.STUCK_THREADS_PER_PROCESS; world++) {
            assertThat(stuck.refusal("fresh", HANDLER)).isNull();
            var call = new HandlerCalls.Call(1, HANDLER, "decide");
            assertThat(stuck.add(new Thread(() -> {}), "w" + world, "w" + world, call, "1s"))
                    .hasMessageContaining(HANDLER);
        }

        assertThat(stuck.refusal("fresh", HANDLER)).contains("256 calls");
        assertThat(stuck.refusal("fresh", "com.example.SoundHandler")).isNull();
    }

    @Test
    void aConstructorThatHangsFailsItsCallAndIsSoonNotCalledAgainForThatTemplate() {
        HangingHandler.hangsInConstructor = true;
        var calls = Stream.generate(() -> inBackground(() -> matches.post(quarry.name(), "")))
                .limit(Limits.STUCK_CONSTRUCTORS_PER_TEMPLATE)
                .toList();
        calls.forEach(
                call -> call.join().isProblem(500, HANDLER, "within 2s (coppice.handlers.match-constructor-timeout)"));

        matches.post(quarry.name(), "").isProblem(500, HANDLER, "have not returned");
        upload(HangingHandler.YAML).isProblem(400, "world.yaml:3", HANDLER, "have not returned");
        assertThat(HANGING).hasValue(Limits.STUCK_CONSTRUCTORS_PER_TEMPLATE);
        hit(quarry, "tap").ok();
        HangingHandler.hangsInConstructor = false;
        hit(matches.make(service.host(HangingHandler.YAML), ""), "tap").has("{'outcome': 'DAMAGED'}");

        release();
        await().until(() -> matches.post(quarry.name(), "").status() == 201);
    }

    @ParameterizedTest
    @ValueSource(longs = {Limits.MIN_HANDLER_TIMEOUT_MILLIS, Limits.STOPPING_HANDLER_CALL_MILLIS})
    void pausesOfTheWholeProcessDoNotUseUpALimit(long limitMillis) {
        assertThat(4 * HandlerGuard.counted(60_000, limitMillis)).isLessThan(limitMillis);
        assertThat(HandlerGuard.counted(15, limitMillis)).isEqualTo(15);
    }

    private void assertThatOthersAreWell() {
        worlds.watchdog().check();
        plain.fell("grove", SmallWorld.PINE).ok();
        service.get("/actuator/health/readiness").ok();
        service.get("/actuator/health/liveness").ok();
        assertThat(worlds.hasStalledLoop()).isFalse();
    }

    private CompletableFuture<Reply> hang(ServedWorld world, String how) {
        int before = HANGING.get();
        var call = inBackground(() -> hit(world, how));
        await().until(() -> HANGING.get() > before);
        return call;
    }

    private void timeOut(ServedWorld world) {
        worlds.handlers().check();
        for (int check = 0; check < 7 && worlds.is(world.name(), WorldStatus.State.RUNNING); check++) {
            service.skip(ofSeconds(5));
            worlds.handlers().check();
        }
    }

    private void release() {
        HangingHandler.release();
        await().until(() -> HANGING.get() == 0 && worlds.handlers().stuckThreads() == 0);
    }

    private void reload() {
        await().until(() -> {
            service.bean(FailedWorldReloader.class).reloadDue().join();
            service.skip(ofSeconds(1));
            return worlds.is(quarry.name(), WorldStatus.State.RUNNING);
        });
    }

    private Reply upload(String yaml) {
        return service.call(
                "PUT", quarry.path(), "name: " + quarry.name() + "\n" + yaml, "Content-Type", "application/yaml");
    }

    private static Reply hit(ServedWorld world, String damageType) {
        String hit = "{'player': 'ann', 'damageType': '%s', 'amount': 1, 'spawner': 'rocks', 'index': 0}";
        return world.post("/hits", hit.formatted(damageType));
    }

    private static CompletableFuture<Reply> inBackground(Supplier<Reply> call) {
        return CompletableFuture.supplyAsync(call, work -> new Thread(work).start());
    }
}
