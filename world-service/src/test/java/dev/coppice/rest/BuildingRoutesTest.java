package dev.coppice.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.coppice.client.InstanceState;
import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.running.JoinedClient;
import dev.coppice.testkit.running.ServedWorld;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class BuildingRoutesTest {
    @RegisterExtension
    static final RunningService SERVICE = RunningService.shared();

    private static final String FRONT =
            "{'origin': [0, 0, 0], 'grid': [15, 12], 'material': 'wood', 'owner': 'ann', 'tags': ['home'], 'openings': [{'at': [5, 0], 'size': [5, 10]}]}";
    private static final String DOOR =
            "{'origin': [1, 0, 0], 'grid': [5, 10], 'material': 'wood', 'attachedTo': 'front'}";

    private final ServedWorld world = SERVICE.host("""
            resourceTypes:
              sapling: { meshes: [Sapling], uses: 1, grows: { into: Oak, after: 2h } }
              oak: { meshes: [Oak], uses: 1 }
            spawners: { garden: { instances: [{ mesh: Oak, at: [0, 50, 0] }] } }
            walls: { level: { origin: [100, 0, 0], grid: [4, 4] } }
            """);

    @Test
    void aWallIsListedByOwnerAndAreaAndCanBePutAgainFromItsDefinition() {
        assertThat(world.post("/walls", "{'walls': {'front': " + FRONT + ", 'door': " + DOOR + "}}")
                        .each("name"))
                .containsExactly("front", "door");
        world.send("PATCH", "/walls/front", "{'material': 'stone'}")
                .has("{'material': 'stone', 'owner': 'ann', 'tags': ['home'], 'grid': [15, 12]}");
        world.send("PATCH", "/walls/door", "{'open': true}").has("{'open': true, 'attachedTo': 'front'}");

        assertThat(world.get("/walls?owner=ann").each("name")).containsExactly("front");
        assertThat(world.get("/walls?area=90,-5,110,5").each("name")).containsExactly("level");
        for (String name : List.of("door", "front")) {
            JsonNode definition = world.get("/walls/" + name).ok().get("definition");
            assertThat(world.send("DELETE", "/walls/" + name, "").status()).isEqualTo(204);
            assertThat(world.send("PUT", "/walls/" + name, definition.toString())
                            .ok()
                            .get("definition"))
                    .isEqualTo(definition);
        }
    }

    @Test
    void erosionAndRepairAnswerWithWhatIsLeftAndWhatWasRestored() {
        world.send("PUT", "/walls/slab", "{'origin': [0, 0, 0], 'grid': [4, 4], 'cellSize': 0.25, 'thickness': 0.255}")
                .ok();

        assertThat(world.post("/walls/slab/erode", "{'depth': 0.051}")
                        .ok()
                        .get("shareLeft")
                        .asDouble())
                .isCloseTo(0.8, within(1e-9));
        assertThat(world.post("/walls/slab/repair", "{'depth': 0.01}")
                        .ok()
                        .get("restored")
                        .asDouble())
                .isCloseTo(0.01, within(1e-9));
        world.post("/walls/slab/erode", "{'depth': 1}").has("{'destroyed': true, 'shareLeft': 0.0}");
        world.post("/walls/slab/repair", "").has("{'destroyed': false, 'damagedCells': 0}");
    }

    @Test
    void aRetriedErosionWearsOnce() {
        String path = world.path() + "/walls/level/erode";
        Supplier<JsonNode> erode = () -> SERVICE.call(
                        "POST",
                        path,
                        "{\"depth\": 0.02}",
                        "Content-Type",
                        "application/json",
                        "Idempotency-Key",
                        "night-1")
                .ok();

        assertThat(erode.get().get("shareLeft"))
                .isEqualTo(erode.get().get("shareLeft"))
                .isEqualTo(world.get("/walls/level").ok().get("shareLeft"));
    }

    @Test
    void aDryRunChangesNothingAndARefusalNamesItsOutcomeAndTerritory() {
        world.send(
                        "PUT",
                        "/territories/claim",
                        "{'owner': 'clan', 'circle': {'center': [0, 0], 'radius': 9}, 'access': {'build': 'owner'}}")
                .ok();

        JsonNode run =
                world.send("PUT", "/walls/front?dryRun&player=bob", FRONT).ok().get("dryRunResult");
        assertThat(run.toString())
                .isEqualTo(
                        "{'overlaps':[],'stands':true,'cellsFalling':0,'territories':[{'id':'claim','owner':'clan'}],'protectedBy':'claim'}"
                                .replace('\'', '"'));
        JsonNode refusal = world.send("PUT", "/walls/front?player=bob", FRONT)
                .isProblem(409, "claim")
                .json();
        assertThat(List.of(
                        refusal.get("outcome").asString(),
                        refusal.get("territory").asString()))
                .containsExactly("PROTECTED", "claim");
        assertThat(world.get("/walls").each("name")).containsExactly("level");

        long epoch = world.send("PUT", "/walls/front?player=bob&groups=friends,clan", FRONT)
                .ok()
                .get("epoch")
                .asLong();
        world.send("PATCH", "/walls/front?ifEpoch=" + epoch, "{'owner': 'bob'}").ok();
        world.send("PATCH", "/walls/front?ifEpoch=" + epoch, "{'owner': 'cat'}").isProblem(409, "epoch");
    }

    @Test
    void plantingKeepsClientsConnected() {
        JoinedClient watcher = world.joinAsObserver();
        String sapling = "{'key': 'ann-1', 'mesh': 'Sapling', 'at': [5, 5, 0], 'owner': 'ann'}";
        int index = world.post("/spawners/garden/instances", sapling)
                .has("{'planted': true, 'owner': 'ann'}")
                .ok()
                .get("index")
                .asInt();
        world.post("/spawners/garden/instances", sapling).has("{'index': " + index + "}");
        watcher.comesToSee("garden", index, InstanceState.STANDING);
        world.advance(Duration.ofHours(2));
        assertThat(world.get("/spawners/garden/instances").each("mesh")).containsExactly("Oak", "Oak");

        assertThat(world.send("DELETE", "/spawners/garden/instances/" + index, "")
                        .status())
                .isEqualTo(204);
        watcher.comesToSee("garden", index, InstanceState.REMOVED);
        world.get("/spawners/garden/instances/" + index).isProblem(404, "" + index);
        world.send("DELETE", "/spawners/garden/instances/0", "").isProblem(409, "part of the layout");
    }

    @Test
    void badInputNamesItsCause() {
        world.send("PATCH", "/walls/level", "{}").isProblem(400, "changes nothing");
        world.send("PATCH", "/walls/level", "{'grid': [1, 1]}").isProblem(400, "grid");
        world.send("PATCH", "/walls/level", "{'material': 'stoen'}").isProblem(400, "stone");
        world.send("PATCH", "/walls/nowhere", "{'owner': 'ann'}").isProblem(404, "nowhere");
        world.send("PATCH", "/walls/level?ifEpoch=soon", "{'owner': 'ann'}").isProblem(400, "ifEpoch");
        world.send("PATCH", "/walls/level?groups=clan", "{'owner': 'ann'}").isProblem(400, "player");
        world.post("/walls/level/repair", "{'radius': 1}").isProblem(400, "at and radius");
        world.post("/walls/level/erode", "{'depth': -1}").isProblem(400, "depth");
        world.get("/walls?area=1,2").isProblem(400, "area");
        world.post("/spawners/garden/instances", "{'mesh': 'Oak', 'at': [0, 0, 0]}")
                .isProblem(400, "key");
        world.send(
                        "PUT",
                        "/territories/claim",
                        "{'circle': {'center': [0, 0], 'radius': 9}, 'access': {'build': 'owner'}}")
                .isProblem(400, "has none");
        assertThat(world.hash()).isEqualTo("00000000");
    }
}
