package dev.coppice.building;

import static dev.coppice.protocol.Proto.Outcome.OUTCOME_ALREADY_GONE;
import static dev.coppice.protocol.Proto.Outcome.OUTCOME_DAMAGED;
import static dev.coppice.protocol.Proto.Outcome.OUTCOME_DESTROYED;
import static dev.coppice.protocol.Proto.Outcome.OUTCOME_INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.client.ClientOptions;
import dev.coppice.client.InstanceState;
import dev.coppice.client.Replica;
import dev.coppice.client.Targets;
import dev.coppice.definition.Fragments;
import dev.coppice.protocol.Proto;
import dev.coppice.testkit.BaseFixture;
import dev.coppice.testkit.Commands;
import dev.coppice.testkit.HarnessClient;
import dev.coppice.world.respawn.RespawnWait;
import dev.coppice.world.space.Vec3;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlantingTest extends BaseFixture {
    @Test
    void aPlantedInstanceReachesClientsAndLeavesTheLayoutAlone() {
        int layout = harness.host.layout().hash();
        var asked = plant("first", "Oak", 5, 6);
        asked.getPlantBuilder().setOwner("ann").setYaw(30).setScale(point(1, 2, 3));

        int index = assertOk(game.ask(asked)).getIndex();

        assertThat(seen().plantedInstance(index))
                .isEqualTo(Proto.Planted.newBuilder()
                        .setSpawner("garden")
                        .setMesh("Oak")
                        .setOwner("ann")
                        .setX(5)
                        .setY(6)
                        .setYaw(30)
                        .setScaleX(1)
                        .setScaleY(2)
                        .setScaleZ(3)
                        .build());
        assertThat(harness.host.layout().hash()).isEqualTo(layout);
        assertThat(oldWatcher.core.world().planted()).isEmpty();
    }

    @Test
    void theSameKeyAgainChangesNothingAndNoIndexIsGivenTwice() {
        int index = game.ask(plant("first", "Oak", 5, 6)).getIndex();
        int hash = seen().hash();

        assertThat(assertOk(game.ask(plant("first", "Bush", 9, 9))).getIndex()).isEqualTo(index);
        assertThat(seen().hash()).isEqualTo(hash);

        assertOk(game.ask(request().setRemovePlanted(Targets.instance("garden", index))));
        assertThat(seen().hash()).isZero();
        harness.crash(Duration.ZERO);
        Stream.of(game, watcher, oldWatcher).forEach(HarnessClient::reconnect);
        assertThat(game.ask(plant("first", "Oak", 5, 6)).getIndex()).isGreaterThan(index);
    }

    @Test
    void itGrowsInStagesAndCatchesUpAfterTheWorldHasBeenDown() {
        int index = game.ask(plant("first", "Sapling", 5, 6)).getIndex();

        harness.advance(Duration.ofSeconds(58));
        assertThat(seen().plantedInstance(index).getMesh()).isEqualTo("Sapling");
        harness.advance(Duration.ofSeconds(2));
        assertThat(seen().plantedInstance(index).getMesh()).isEqualTo("Young");

        harness.crash(Duration.ofHours(2));
        Stream.of(watcher, oldWatcher).forEach(HarnessClient::reconnect);
        assertThat(seen().plantedInstance(index).getMesh()).isEqualTo("Oak");
    }

    @Test
    void itIsHarvestedLikeAnyOtherAndComesBackOnlyIfItsTypeSaysSo() {
        int oak = game.ask(plant("oak", "Oak", 5, 6)).getIndex();
        int bush = game.ask(plant("bush", "Bush", 5, 8)).getIndex();
        HarnessClient ann = player("ann", 5, 7);

        assertOutcome(ann.use("axe", Targets.instance("garden", oak)), OUTCOME_DAMAGED);
        assertThat(assertOutcome(ann.use("axe", Targets.instance("garden", oak)), OUTCOME_DESTROYED)
                        .getRewardsList())
                .map(Proto.Reward::getItem)
                .containsExactly("log");
        assertOutcome(ann.use("axe", Targets.instance("garden", oak)), OUTCOME_ALREADY_GONE);
        harness.blast(5, 8, 0, 0, 1);
        assertThat(seen().state("garden", bush)).isEqualTo(InstanceState.GONE);

        harness.advance(Duration.ofSeconds(10));
        assertThat(seen().planted()).containsExactly(bush);
        assertThat(seen().state("garden", bush)).isEqualTo(InstanceState.STANDING);
    }

    @Test
    void anAbandonedActorCanStandAgainWhole() {
        harness.hit("wood", 2, "chop", 1);
        assertThat(seen().state("wood", 2)).isEqualTo(InstanceState.ACTIVE);
        assertThat(harness.world.resources().waitingFor(harness.instance("wood", 2)))
                .map(RespawnWait::reason)
                .containsExactly(RespawnWait.Reason.ACTOR);

        harness.advance(Duration.ofSeconds(11));

        assertThat(seen().state("wood", 2)).isEqualTo(InstanceState.STANDING);
        assertThat(harness.instance("wood", 2).remaining()).isEqualTo(3);
    }

    @Test
    void whatCannotBePlantedOrRemovedIsRefusedWithItsCause() {
        var inWood = plant("old", "Oak", 0, 0);
        inWood.getPlantBuilder().setSpawner("wood");

        assertThat(game.ask(inWood).getMessage()).contains("names an instance of the layout");
        assertThat(game.ask(plant("a", "Oka", 0, 0)).getMessage()).contains("'Oka' is in no resource type");
        assertThat(game.ask(plant("", "Oak", 0, 0)).getMessage()).contains("key");
        assertThat(game.ask(plant("a", "Oak", Double.NaN, 0)).getOutcome()).isEqualTo(OUTCOME_INVALID);
        assertThat(game.ask(request().setRemovePlanted(Targets.instance("wood", 0)))
                        .getMessage())
                .contains("part of the layout");
        assertThat(seen().planted()).isEmpty();
    }

    @Test
    void aViewBringsWhatIsNearAndDropsWhatItLeaves() {
        harness.change(world -> IntStream.range(0, 3_000)
                .mapToObj(i -> world.construction()
                        .plant(
                                Fragments.planting(
                                        "garden",
                                        "{key: k%d, mesh: Oak, at: [%d, %d, 0]}"
                                                .formatted(i, i % 2 * 5_000 + i % 100, i / 100)),
                                null))
                .toList());
        HarnessClient ann = harness.join(
                ClientOptions.player("stage", "ann").startAt(0, 0, 0).viewRadius(100));
        Replica world = ann.core.world();
        assertThat(world.planted()).hasSize(1_500);

        harness.await(Commands.to(harness.host).teleport("ann", new Vec3(5_050, 0, 0)));
        harness.advance(Duration.ofSeconds(10));

        assertThat(IntStream.of(world.planted()))
                .hasSize(1_500)
                .allMatch(index -> world.plantedInstance(index).getX() >= 5_000);
        assertThat(ann.desyncs).isEmpty();
    }
}
