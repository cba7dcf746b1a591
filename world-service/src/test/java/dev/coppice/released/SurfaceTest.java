package dev.coppice.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.cli.Coppice;
import dev.coppice.security.token.Caller;
import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.running.SmallWorld;
import dev.coppice.testkit.running.Token;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Routes, world files, chart values, flags, claims, metrics and alerts may only be added to. */
class SurfaceTest {
    private static final Set<String> PROSE = Set.of("description", "summary", "title", "tags", "$comment");
    private static final Pattern CONSTRAINT = Pattern.compile(
            "((.*\\.)(enum\\[]|const|pattern|additionalProperties|(exclusiveM|m)(in|ax)(imum|Length|Items|Properties))) = .*");
    private static final JsonMapper SORTED = JsonMapper.builder()
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .build();

    @RegisterExtension
    final RunningService service = RunningService.shared();

    /** Some metrics exist only where tokens are checked. */
    @RegisterExtension
    final RunningService withTokens = Token.service();

    @Test
    void theRoutesKeepTheirShapes() throws IOException {
        var description = (ObjectNode) service.get("/api/v1/openapi").ok();
        String current = SORTED.writeValueAsString(description.without("servers")) + "\n";

        assertThat(breaks(ReleasedFiles.read("openapi.json", current), current)).isEmpty();
    }

    @Test
    void theWorldFileKeepsItsKeys() throws IOException {
        String current = Files.readString(Path.of("../worlds/world.schema.json"));

        // A world file is only ever input, so a key that need no longer be given breaks none.
        assertThat(breaks(ReleasedFiles.read("world.schema.json", current), current))
                .filteredOn(found -> !found.matches("lost: .*\\.required\\[] = .*"))
                .isEmpty();
    }

    @Test
    void theChartKeepsItsValues() throws IOException {
        String current = Files.readString(Path.of("../ops/helm/coppice/values.schema.json"));
        assertThat(breaks(ReleasedFiles.read("values.schema.json", current), current))
                .filteredOn(found -> !found.matches("lost: .*\\.required\\[] = .*"))
                .isEmpty();
    }

    @Test
    void flagsClaimsMetricsAndAlertsKeepTheirNames() throws IOException, IllegalAccessException {
        withTokens.host(SmallWorld.YAML);
        var names = new TreeSet<String>();
        new CommandLine(Coppice.class)
                .getSubcommands()
                .forEach((name, command) -> command.getCommandSpec().options().stream()
                        .filter(option -> !option.hidden())
                        .forEach(option -> names.add(name + " " + option.longestName())));
        for (Field constant : Caller.class.getFields()) {
            if (constant.get(null) instanceof String claim) {
                names.add("claim " + claim);
            }
        }
        YAMLMapper.shared()
                .readTree(Path.of("../ops/prometheus/alerts.yml"))
                .findValuesAsString("alert")
                .forEach(alert -> names.add("alert " + alert));
        withTokens
                .get("/actuator/prometheus", Token.of("viewer", "surface").header())
                .text()
                .lines()
                .filter(line -> line.startsWith("coppice_"))
                .forEach(line -> names.add(line.split(" ", 2)[0].replaceAll("(le|world)=\"[^\"]*\"", "$1")));

        assertThat(names)
                .containsAll(ReleasedFiles.read("names.txt", String.join("\n", names) + "\n")
                        .lines()
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a': {'enum': ['x']}}  | {'a': {'enum': ['w', 'x']}, 'b': {'required': ['c']}}                 | 0
            {'a': {'enum': ['x']}}  | {'a': {'enum': ['y']}}                                                | 1
            {'a': {'type': 'int'}}  | {'a': {'type': 'int', 'required': ['c']}}                             | 1
            {'a': {'type': 'int'}}  | {'a': {'type': 'int', 'maximum': 9}, 'b': {'maximum': 9}}             | 1
            {'a': {'tags': ['x'], 'properties': {'tags': {'type': 'array'}}}} | {'a': {'properties': {}}}   | 1
            {'get': {'type': 'op'}} | {'get': {'type': 'op', 'parameters': [{'name': 'q', 'required': true}]}} | 1
            """)
    void aLossOrANewDemandIsABreak(String released, String current, int count) {
        assertThat(breaks(released.replace('\'', '"'), current.replace('\'', '"')))
                .hasSize(count);
    }

    private static List<String> breaks(String released, String current) {
        Set<String> was = new FlattenedDocument(PROSE).add("", SORTED.readTree(released)).lines;
        Set<String> is = new FlattenedDocument(PROSE).add("", SORTED.readTree(current)).lines;
        Stream<String> lost = was.stream().filter(fact -> !is.contains(fact)).map(fact -> "lost: " + fact);
        Stream<String> demanded = is.stream()
                .filter(fact -> fact.matches(".*\\.required(\\[] = .*| = true)") && !was.contains(fact))
                .filter(fact -> {
                    String owner = fact.split("\\.(parameters|requestBody|required)\\b", 2)[0] + ".";
                    return was.stream().anyMatch(earlier -> earlier.startsWith(owner));
                })
                .map(fact -> "demanded: " + fact);
        Stream<String> tightened = is.stream()
                .map(CONSTRAINT::matcher)
                .filter(Matcher::matches)
                .filter(fact -> was.stream().anyMatch(earlier -> earlier.startsWith(fact.group(2)))
                        && was.stream().noneMatch(earlier -> earlier.startsWith(fact.group(1))))
                .map(fact -> "tightened: " + fact.group());
        return Stream.of(lost, demanded, tightened).flatMap(found -> found).toList();
    }
}
