package dev.coppice.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.coppice.testkit.running.JoinedClient;
import dev.coppice.testkit.running.Reply;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RollbackRoutesTest extends HistoryFixture {
    private static final String MALLORY = "{'since': '1h', 'player': 'mallory'}";

    @Test
    void onePlayersWreckingIsUndoneWhileEveryoneStaysConnected() {
        JoinedClient watcher = world.joinAsObserver();
        shoot("bob", 1.1, 3.1, 0.02);
        String chipped = world.hash();
        wreck("mallory");
        remove("mallory", "low");
        build("mallory", "graffiti", "[30, 0, 0]");
        chop("mallory", 0, 10);
        world.awaitInStep(watcher);
        String wrecked = world.hash();

        var preview = (ObjectNode) world.post("/rollback?dryRun", MALLORY)
                .has("{'dryRun': true, 'skipped': [], 'falls': [], 'rewardCount': 1}")
                .json();
        assertThat(world.hash()).isEqualTo(wrecked);
        var report = (ObjectNode) world.post(
                        "/rollback",
                        "{'since': %s, 'until': %s, 'player': 'mallory'}"
                                .formatted(preview.get("since"), preview.get("until")))
                .ok();

        assertThat(world.hash()).isEqualTo(chipped);
        world.awaitInStep(watcher);
        long id = report.remove("id").asLong();
        assertThat((Object) report.without("dryRun")).isEqualTo(preview.without("dryRun"));
        assertThat(report.get("walls")
                        .valueStream()
                        .map(wall -> wall.get("wall").asString() + " "
                                + wall.get("action").asString()))
                .containsExactlyInAnyOrder("low returned", "high restored", "graffiti removed");
        assertThat(report.at("/rewards/0/id").asString())
                .isEqualTo(world.get("/rewards").each("id").get(0));
        assertThat(world.get("/events?kind=rollback").each("rollback")).containsOnly(String.valueOf(id));
        assertThat(world.post("/rollback", MALLORY)
                        .has("{'eventCount': 0, 'walls': []}")
                        .json()
                        .has("id"))
                .isFalse();

        world.post("/rollbacks/" + id + "/undo", "").ok();
        assertThat(world.hash()).isEqualTo(wrecked);
        world.awaitInStep(watcher);
        world.post("/verify", "").has("{'verdict': 'MATCH'}");
        assertThat(watcher.desyncs()).isEmpty();
    }

    @Test
    void ofTwoWhoErodedOneCellOnlyOnesShareComesBack() {
        shoot("bob", 1.1, 1.1, 0.02);
        JsonNode bobsAlone = world.get("/walls/low/cells").ok();
        world.post("/walls/low/repair", "{}").ok();
        shoot("mallory", 1.1, 1.1, 0.02);
        shoot("bob", 1.1, 1.1, 0.02);
        chop("mallory", 0, 6);
        chop("bob", 0, 4);

        world.post("/rollback", MALLORY).has("{'rewards': []}");

        JsonNode front = world.get("/walls/low/cells").ok().at("/items/0/front");
        for (int sub = 0; sub < front.size(); sub++) {
            assertThat(front.get(sub).asInt())
                    .isCloseTo(bobsAlone.at("/items/0/front/" + sub).asInt(), within(1));
        }
        world.get("/spawners/wood/instances/0").has("{'state': 'standing', 'remaining': 6.0}");
    }

    @Test
    void damageThatWasRepairedIsNotTakenOffLaterDamage() {
        shoot("mallory", 1.1, 1.1, 0.02);
        world.post("/walls/low/repair", "{}").ok();
        shoot("bob", 1.1, 1.1, 0.02);
        String hash = world.hash();

        world.post("/rollback", MALLORY).has("{'eventCount': 1, 'walls': []}");

        assertThat(world.hash()).isEqualTo(hash);
        world.post("/rollback", MALLORY).has("{'eventCount': 0}");
    }

    @Test
    void twoPlayersCanBeRolledBackInTurn() {
        String intact = world.hash();
        chop("mallory", 0, 4);
        chop("bob", 0, 3);
        shoot("mallory", 1.1, 3.1, 0.02);
        shoot("mallory", 1.1, 1.1, 0.02);
        remove("bob", "low");

        world.post("/rollback", MALLORY).has("{'eventCount': 3}");
        world.post("/rollback", MALLORY.replace("mallory", "bob")).ok();

        assertThat(world.hash()).isEqualTo(intact);
        world.get("/spawners/wood/instances/0").has("{'remaining': 10.0}");
    }

    @Test
    void whatFellToAnothersLastShotComesBack() {
        IntStream.range(0, 9).forEach(column -> cut("mallory", column));
        cut("bob", 9);
        world.get("/walls/high").has("{'destroyed': true}");

        world.post("/rollback", MALLORY).has("{'skipped': [], 'falls': []}");

        world.get("/walls/high").has("{'damagedCells': 0}");
        assertThat(world.get("/walls/low").ok().get("damagedCells").asInt()).isBetween(1, 9);
    }

    @Test
    void anOwnersVainRepairDoesNotDefeatIt() {
        String intact = world.hash();
        wreck("mallory");
        world.post("/walls/high/repair?player=ann", "{}").has("{'destroyed': true}");

        world.post("/rollback", MALLORY).ok();

        assertThat(world.hash()).isEqualTo(intact);
    }

    @Test
    void whatAnotherBroughtDownAloneStaysDown() {
        shoot("mallory", 1.1, 0.1, 0.01);
        wreck("bob");

        world.post("/rollback", MALLORY).has("{'eventCount': 1, 'skipped': []}");
        world.get("/walls/high").has("{'destroyed': true}");

        shoot("eve", 1.1, 0.1, 0.01);
        world.post("/walls/low/repair", "{}").ok();
        world.post("/walls/high/repair", "{}").ok();
        shoot("eve", 1.1, 0.1, 0.01);
        wreck("bob");
        world.post("/walls/low/repair", "{}").ok();
        JsonNode report =
                world.post("/rollback", MALLORY.replace("mallory", "eve")).ok();
        assertThat(report.at("/skipped/0/reason").asString()).contains("repaired or built on since");
        world.get("/walls/high").has("{'destroyed': true}");
    }

    @Test
    void whatALevelEditHasRuledOutDoesNotComeBack() {
        String fir = YAML.replace("meshes: [Oak]", "meshes: [Oak, Fir]");
        upload(fir);
        int index = world.post("/spawners/wood/instances", "{'key': 'k', 'mesh': 'Fir', 'at': [9, 9, 0]}")
                .json()
                .get("index")
                .asInt();
        chop("mallory", index, 10);
        chop("bob", 0, 1);
        chop("mallory", 0, 9);
        upload(YAML.replace("perZUnit: 10, min: 10, max: 10", "perZUnit: 2, min: 2, max: 2"));

        assertThat(world.post("/rollback", MALLORY).ok().at("/skipped/0/reason").asString())
                .contains("'Fir' is in no resource type");
        world.get("/spawners/wood/instances/0").has("{'remaining': 2.0}");
    }

    @Test
    void rollingBackAWallBringsBackWhatFellWithIt() {
        String intact = world.hash();
        remove("mallory", "low");

        world.post("/rollback", "{'since': '1h', 'wall': 'low'}").ok();

        assertThat(world.hash()).isEqualTo(intact);
    }

    @Test
    void whatWasBuiltOnAWallThatGoesFallsAndComesBackWithAnUndo() {
        build("mallory", "base", "[30, 0, 0]");
        build("bob", "loft", "[30, 0, 2]");
        String before = world.hash();

        Reply report = world.post("/rollback", MALLORY).has("{'falls': [{'wall': 'loft', 'cells': 100}]}");

        world.get("/walls/loft").has("{'destroyed': true}");
        world.post("/rollbacks/" + report.json().get("id") + "/undo", "").ok();
        assertThat(world.hash()).isEqualTo(before);
    }

    @Test
    void aWallDoesNotReturnIntoTheAir() {
        remove("mallory", "high");
        remove("bob", "low");

        world.post("/rollback", MALLORY).has("{'falls': [{'wall': 'high', 'cells': 100}]}");

        world.get("/walls/high").has("{'destroyed': true}");
    }

    @Test
    void whatHasNoRoomAnyMoreIsListedWithTheReason() {
        chop("mallory", 0, 10);
        remove("mallory", "high");
        build("bob", "hut", "[-1, 20, 0]");
        build("bob", "attic", "[0, 0, 2]");
        String before = world.hash();

        JsonNode report = world.post("/rollback", MALLORY)
                .has("{'eventCount': 0, 'rewards': []}")
                .json();

        assertThat(report.get("skipped").findValuesAsString("reason"))
                .containsExactlyInAnyOrder(
                        "the wall 'hut' stands there now", "the wall 'attic' has been built in its place");
        assertThat(world.hash()).isEqualTo(before);
    }

    @Test
    void aTreeThatIsStillFallingDoesNotStandUpInsideAWall() {
        upload(YAML.replace("meshes: [Oak]", "meshes: [Oak]\n    actor: { depletedLifetime: 5m }"));
        chop("mallory", 0, 10);
        build("bob", "hut", "[-1, 20, 0]");

        assertThat(world.post("/rollback", MALLORY).ok().at("/skipped/0/reason").asString())
                .contains("'hut' stands there");
        assertThat(world.state("wood", 0)).isEqualTo("depleted");
    }

    @Test
    void nothingIsUndoneAcrossAWipe() {
        shoot("mallory", 1.1, 1.1, 0.02);
        world.post("/wipe", "{}").ok();
        shoot("bob", 1.1, 1.1, 0.02);
        String before = world.hash();

        assertThat(world.post("/rollback", MALLORY).ok().at("/skipped/0/reason").asString())
                .endsWith("by a wipe");
        assertThat(world.hash()).isEqualTo(before);
    }

    @Test
    void aLevelEditKeepsHistoryForWhatItLeftAlone() {
        shoot("mallory", 1.1, 1.1, 0.02);
        chop("mallory", 0, 10);
        upload(YAML.replace("instances: [", "instances: [{ mesh: Oak, at: [7, 7, 0] }, "));

        world.post("/rollback", MALLORY).has("{'skipped': [], 'instanceCount': 1}");

        world.get("/walls/low").has("{'damagedCells': 0}");
        assertThat(world.state("wood", 1)).isEqualTo("standing");
    }

    @Test
    void aRetryGetsTheFirstAnswer() {
        wreck("mallory");
        Supplier<JsonNode> call = () -> service.call(
                        "POST",
                        world.path() + "/rollback",
                        MALLORY.replace('\'', '"'),
                        "Content-Type",
                        "application/json",
                        "Idempotency-Key",
                        "case-7")
                .ok();
        JsonNode first = call.get();
        wreck("mallory");

        assertThat((Object) call.get()).isEqualTo(first);
        world.get("/walls/high").has("{'destroyed': true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /rollback          | {'player': 'a'}                               | 400 | since is required
            /rollback          | {'since': '1h'}                               | 400 | at least one of player, wall and area
            /rollback          | {'since': '1h', 'until': '2h', 'wall': 'low'} | 400 | since must not be later
            /rollbacks/1/undo  | ""                                            | 404 | there is no rollback 1
            /rollbacks/99/undo | ""                                            | 404 | there is no rollback 99
            """)
    void aBadRequestIsRefused(String path, String body, int status, String words) {
        world.post(path, body).isProblem(status, words);
    }

    /** Takes out one column of the lower wall's middle. */
    private void cut(String player, int column) {
        world.post(
                        "/hits",
                        "{'player': '%s', 'damageType': 'blast', 'amount': 0, 'depth': 100, 'radius': 0.15, 'at': [%s, 0, 1.1]}"
                                .formatted(player, column * 0.2 + 0.1))
                .ok();
    }

    private void upload(String yaml) {
        service.call("PUT", world.path(), "name: " + world.name() + "\n" + yaml, "Content-Type", "application/yaml")
                .ok();
    }
}
