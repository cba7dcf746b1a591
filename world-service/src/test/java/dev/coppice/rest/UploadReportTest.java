package dev.coppice.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.running.RawSocket;
import dev.coppice.testkit.running.Reply;
import dev.coppice.testkit.running.ServedWorld;
import dev.coppice.testkit.running.SmallWorld;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class UploadReportTest {
    private static final String NO_WOOD = SmallWorld.YAML.replaceFirst("(?s) +wood:.*walls:", "walls:");

    @RegisterExtension
    final RunningService service = RunningService.shared();

    private final ServedWorld served = service.host(SmallWorld.YAML);

    private Reply put(String query, String yaml) {
        return service.call("PUT", served.path() + query, "name: " + served.name() + "\n" + yaml);
    }

    private static String agreed(JsonNode report, String field) {
        return "?agreed=" + report.get(field).asString();
    }

    @Test
    void aReportNamesTheFelledTreesThatStandAgainAndSaysThatAKeyPreventsIt() {
        served.fell("grove", SmallWorld.PINE).ok();
        served.fell("grove", SmallWorld.OTHER_PINE).ok();
        served.fell("wood", 5).ok();
        String edited = NO_WOOD.replace("[22, 20, 0]", "[23, 20, 0]")
                .replace("[18, 20, 0]", "[17, 20, 0]")
                .replace("[16, 12]", "[16, 16]");

        JsonNode report = put("?dryRun&map", edited).ok();

        assertThat(report.get("summary").valueStream().map(JsonNode::asString))
                .containsExactly(
                        "Instances: 254 -> 4 (250 removed, 2 moved)",
                        "  wood: removed, with its 250",
                        "  grove: 4 (2 moved)",
                        "Walls: 2 (1 changed)",
                        "  hut: changed (grid)",
                        "Drops saved state: instances of 'grove' (1), 'wood' (1), since no instance has their key, or their"
                                + " mesh and position.",
                        "Felled or damaged instances that stand again: 1",
                        "  grove #1: Pine at [18, 20, 0], moved to [17, 20, 0]",
                        report.at("/lostInstances/advice").asString());
        assertThat(report.at("/lostInstances/advice").asString()).contains("A key prevents this");
        assertThat(report.at("/lostInstances/instances").findValuesAsString("standsAgain"))
                .containsExactly("yes", "no");
        assertThat(report.at("/map/instances/1").toString().replace('"', '\''))
                .isEqualTo("{'spawner':'grove','change':'moved','count':2,'points':[23.0,20.0,17.0,20.0],"
                        + "'from':[22.0,20.0,18.0,20.0]}");
        assertThat(put("?dryRun", edited).ok().has("map")).isFalse();
        JsonNode reseeded =
                put("?dryRun", SmallWorld.YAML.replace("seed: 7", "seed: 8")).ok();
        assertThat(reseeded.at("/lostInstances/mayStandAgain").asInt()).isOne();
        assertThat(reseeded.toString()).as("a scatter can have no keys").doesNotContain("A key prevents");

        JsonNode applied = put(agreed(report, "agreement"), edited).ok();
        assertThat(List.of("summary", "changes", "lostInstances"))
                .allSatisfy(field -> assertThat(applied.get(field)).isEqualTo(report.get(field)));
        assertThat(List.of(served.state("grove", SmallWorld.PINE), served.state("grove", SmallWorld.OTHER_PINE)))
                .containsExactly("gone", "standing");
    }

    @Test
    void moreLossesThanWereAgreedToBringTheNewReportAndDisconnectNobody() {
        served.fell("wood", 1).ok();
        JsonNode report = put("?dryRun", NO_WOOD).ok();
        served.fell("wood", 2).ok();
        RawSocket watcher = service.openSocket().send(served.hello()).catchUp();

        Reply refusal = put(agreed(report, "agreement") + "&map", NO_WOOD).isProblem(409, "not agreed to");

        assertThat(refusal.text()).doesNotContain("force");
        JsonNode fresh = refusal.json().get("report");
        assertThat(fresh).isEqualTo(put("?dryRun&map", NO_WOOD).ok());
        assertThat(fresh.at("/dropped/instances").asInt()).isEqualTo(2);
        assertThat(served.state("wood", 1)).isEqualTo("gone");
        watcher.drain();
        served.fell("grove", SmallWorld.PINE).ok();
        put(agreed(fresh, "agreement"), NO_WOOD).has("{'dryRun': false, 'changed': true}");
        put(agreed(fresh, "agreement"), NO_WOOD).has("{'changed': false}");
    }

    @Test
    void anOpenAgreementCoversMoreOfTheSameButNoOtherKindOfLoss() {
        String edited = NO_WOOD.replace("[16, 12]", "[16, 16]");
        served.fell("wood", 1).ok();
        JsonNode report = put("?dryRun", edited).ok();
        served.blast(1, 0, 1, 0.3, 1).ok();

        JsonNode fresh = put(agreed(report, "openAgreement"), edited)
                .isProblem(409, "not agreed to")
                .json()
                .get("report");

        served.fell("wood", 2).ok();
        served.blast(3, 0, 2, 0.3, 1).ok();
        assertThat(put(agreed(fresh, "openAgreement"), edited)
                        .ok()
                        .at("/dropped/instances")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void anAgreementIsToTheseFilesOverThisLevel() {
        String agreed = agreed(put("?dryRun", NO_WOOD).ok(), "openAgreement");
        put(agreed, NO_WOOD + "maxSpeed: 3").isProblem(409, "have changed since");
        put("", SmallWorld.YAML + "maxSpeed: 4").ok();
        put(agreed, NO_WOOD).isProblem(409, "have changed since");
        put(agreed + "&force", NO_WOOD).isProblem(400, "not both");
        for (String cut : List.of("?agreed", agreed.substring(0, agreed.length() - 3), agreed + "AAAA", "?agreed=!")) {
            put(cut, NO_WOOD).isProblem(400, "agreed must be");
        }
    }

    @Test
    void aRestoreLosesOnlyWhatWasAgreedTo() {
        byte[] backup = served.get("/backup").bytes();
        Function<String, Reply> restore =
                query -> service.call("PUT", served.path() + "/backup" + query, BodyPublishers.ofByteArray(backup));
        put("", SmallWorld.YAML.replace("[20, 18, 0]", "[20, 17, 0]")).ok();
        served.fell("wood", 1).ok();
        JsonNode report = restore.apply("?dryRun").ok();
        assertThat(report.at("/changes/instanceTotals/moved").asInt()).isOne();
        served.fell("wood", 2).ok();

        Reply refusal = restore.apply(agreed(report, "agreement")).isProblem(409, "not agreed to");

        assertThat(served.state("wood", 1)).isEqualTo("gone");
        restore.apply(agreed(refusal.json().get("report"), "agreement")).ok();
        assertThat(served.state("wood", 1)).isEqualTo("standing");
    }

    @Test
    void problemsNameTheFileAsItsSenderDoesAndThatNameIsNotStored() {
        put("?dryRun&file=my%20forest.yml", "sed: 1").isProblem(400, "my forest.yml:2: ");
        service.call("PUT", served.path() + "?file=level.zip", "PK\3\4 and no more")
                .isProblem(400, "level.zip: this is not a zip");
        put("?file=other.yaml", SmallWorld.YAML).has("{'changed': false}");
        put("?file=", SmallWorld.YAML).isProblem(400, "file must have");
    }

    @Test
    void theNameIsReadFromAFileWhateverElseIsWrongWithIt() {
        String route = "/api/v1/world-name?file=dell.yaml";
        service.call("POST", route, "sed: 1\nname: 'dell' # new", "Content-Type", "application/x-www-form-urlencoded")
                .has("{'name': 'dell'}");
        service.call("POST", route, "seed: 1").isProblem(400, "dell.yaml", "name");
        service.call("POST", route, "nmae: dell").isProblem(400, "dell.yaml:1", "name");
        service.call("POST", route, "name: a b").isProblem(400, "dell.yaml:1", "a b");
    }
}
