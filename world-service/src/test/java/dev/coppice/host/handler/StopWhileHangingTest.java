package dev.coppice.host.handler;

import static dev.coppice.host.handler.HangingHandler.HANGING;
import static dev.coppice.testkit.database.StoredService.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.FenceClaimant;
import dev.coppice.testkit.Commands;
import dev.coppice.testkit.database.StoredService;
import dev.coppice.world.hit.Damage;
import dev.coppice.world.hit.Hit;
import dev.coppice.world.hit.HitResult;
import dev.coppice.world.hit.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shutdown, a hand-over or a takeover that comes while a handler hangs. */
class StopWhileHangingTest {
    private StoredService service;
    private WorldRegistry worlds;
    private CompletableFuture<HitResult> hung;
    private CompletableFuture<HitResult> queued;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        service = new StoredService(folder, Database.Address.EMBEDDED)
                .start(false, "name: pit\n" + HangingHandler.YAML, "name: other\n" + HangingHandler.YAML);
        worlds = service.worlds;
    }

    @AfterEach
    void stop() throws IOException {
        HangingHandler.release();
        service.close();
    }

    @Test
    void aShutdownEndsAndKeepsAllThatWasAnswered() throws IOException {
        hangIn("pit");
        answer(hit("other", "tap"));

        worlds.close();
        service.restartAfter(Duration.ZERO);

        assertThatOnlyTheAnsweredHitCounts("pit");
        assertThat(service.feed("other")).hasSize(1);
    }

    @Test
    void aHandOverReleasesTheWorldAndTheLateCallChangesNothingForItsNextOwner() throws IOException {
        hangIn("pit");

        service.clusterLoader.handOver("pit");
        assertThat(worlds.has("pit")).isFalse();
        assertThat(service.store.row("pit").orElseThrow().owner()).isNull();
        service.clusterLoader.take("pit");

        assertThatOnlyTheAnsweredHitCounts("pit");
    }

    @Test
    void aMatchThatIsNotDurableEndsWhenItsNodeLeaves() throws IOException {
        service.makeMatch("pit", "round", false);
        hangIn("round");

        service.clusterLoader.handOverMatch("round", FenceClaimant.ALONE.owner(), Optional::empty);

        assertThatCallersAreTold();
        assertThat(service.store.matches().running()).isEmpty();
    }

    @Test
    void aWorldThatAnotherNodeHasTakenSoonLetsItsCallersGo() {
        hangIn("pit");

        service.clusterLoader.stopIfTaken("pit", Long.MAX_VALUE);
        await().until(queued::isDone);

        assertThatCallersAreTold();
    }

    private void hangIn(String world) {
        answer(hit(world, "tap"));
        hung = hit(world, "block");
        await().until(() -> HANGING.get() == 1);
        queued = hit(world, "queued");
        // About half of a running world's timeout passes. The clock then stands, so a stop must bring a shorter one.
        for (int second = 0; second < 12; second++) {
            worlds.handlers().check();
            service.skip(Duration.ofSeconds(1));
            for (String name : worlds.names()) {
                if (!name.equals(world)) {
                    service.read(name, state -> true);
                }
            }
            worlds.watchdog().check();
        }
        assertThat(worlds.hasStalledLoop()).isFalse();
    }

    private void assertThatCallersAreTold() {
        assertThatThrownBy(() -> answer(hung))
                .hasMessageContainingAll(HangingHandler.class.getName(), "within 4s", "being stopped");
        assertThat(queued).isCompletedExceptionally();
    }

    private void assertThatOnlyTheAnsweredHitCounts(String world) throws IOException {
        assertThatCallersAreTold();
        HangingHandler.release();
        await().until(() -> worlds.handlers().stuckThreads() == 0);
        answer(hit(world, "after"));
        assertThat(service.feed(world)).map(reward -> reward.item()).containsExactly("tap", "after");
    }

    private CompletableFuture<HitResult> hit(String world, String damageType) {
        var hit = new Hit("ann", new Damage(damageType, 1, 0, 0), new Target.Indexed("rocks", 0, null));
        return Commands.to(service.worlds.named(world)).hit(hit, null);
    }
}
