package dev.coppice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.definition.WorldFolder;
import dev.coppice.host.handler.HangingHandler;
import dev.coppice.protocol.Hashes;
import dev.coppice.replication.layout.Layout;
import dev.coppice.testkit.running.SmallWorld;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CommandLineTest {
    @TempDir
    Path folder;

    private record Run(int exit, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }

        void failed(int expectedExit, String... words) {
            assertThat(exit).as(err).isEqualTo(expectedExit);
            assertThat(err).contains(words).doesNotContain("\tat ");
        }
    }

    @Test
    void sampleWritesAWorldThatLoadsAndReplacesNothing() throws IOException {
        Path sample = folder.resolve("new/sample");

        assertThat(coppice("sample", sample.toString()).exit()).isZero();

        assertThat(coppice("check", sample.toString()).out()).contains("highwood: 127,201 instances");
        assertThat(sample.resolve("world.yaml")).content().contains("$schema=world.schema.json");
        assertThat(sample.resolve("world.schema.json")).isNotEmptyFile();
        Files.writeString(sample.resolve("world.yaml"), "mine");
        coppice("sample", sample.toString()).failed(2, "exists already");
        coppice("sample", sample.resolve("world.yaml/under").toString()).failed(2, "cannot be made");
        assertThat(sample.resolve("world.yaml")).hasContent("mine");
    }

    @Test
    void checkDescribesAWorld() throws IOException {
        Run run = coppice("check", world("dell", SmallWorld.YAML));

        assertThat(run.exit()).isZero();
        assertThat(run.out())
                .contains("dell: 254 instances in 2 spawners, and 2 walls", "bounds", "16 x 12")
                .containsPattern("layout hash +[0-9a-f]{8}");
    }

    @Test
    void checkGivesTheHashesAndSizesThatTheServiceHas() throws IOException {
        String served = world("dell", SmallWorld.YAML);
        var loaded = WorldFolder.load(Path.of(served)).definition();

        JsonNode report = coppice("check", served, "--json").json();

        assertThat(report.get("ok").asBoolean()).isTrue();
        assertThat(report.get("instances").asInt()).isEqualTo(254);
        assertThat(report.at("/spawners/1/layoutHash").asString())
                .isEqualTo(Hashes.hex(new Layout(loaded).spawnerHash("wood")));
        assertThat(report.at("/walls/0/worstCaseBytes").asInt()).isPositive();
        assertThat(report.get("warnings").size()).isZero();
    }

    @Test
    void checkCountsEachMeshAndDrawsTheWorldWithYUp() throws IOException {
        String world = world("two", """
resourceTypes: { tree: { meshes: [Oak] } }
spawners:
  s: { instances: [{ mesh: Oak, at: [0, 10] }, { mesh: Fern, at: [20, 0] }, { mesh: Oak, at: [5, 5] }] }
""");
        Path map = folder.resolve("map.png");

        Run run = coppice("check", world, "--map", map.toString());

        assertThat(run.out()).containsPattern("Oak +2 tree\\R +Fern +1 \\(scenery\\)");
        assertThat(run.err()).contains("tree green");
        var picture = ImageIO.read(map.toFile());
        assertThat(picture.getRGB(20, 20)).isEqualTo(0xff1b8a3a);
        assertThat(picture.getRGB(1_620, 820)).isEqualTo(0xffa0a0a0);
        coppice("check", world, "--map", folder.resolve("no/map.png").toString())
                .failed(2, "cannot write");
    }

    @ParameterizedTest
    @CsvSource({"5000, 5000, 0, Centimetres may", "10, 0, 10, Y up", "0.001, 0.001, 0, Metres may"})
    void checkWarnsOfAxesAndUnitsThatLookWrong(double x, double y, double z, String advice) throws IOException {
        String instances = IntStream.range(0, 20)
                .mapToObj(i -> "{ mesh: Oak, at: [" + i * x + ", " + i * y + ", " + i * z + "] }")
                .collect(Collectors.joining(", "));

        assertThat(coppice("check", world("odd", "spawners: { s: { instances: [" + instances + "] } }"))
                        .out())
                .containsPattern("warning: .*spawner 's'.*" + advice);
    }

    @Test
    void checkPassesAnEmptyWorld() throws IOException {
        Run run = coppice("check", world("void", ""));

        assertThat(run.exit()).isZero();
        assertThat(run.out()).contains("0 instances", "empty");
    }

    @Test
    void checkWarnsOfAWallThatIsCostlyToJoinAndStillPasses() throws IOException {
        Run run = coppice(
                "check", world("fort", "walls: { keep: { origin: [0, 0, 0], grid: [64, 64], material: brick } }"));

        assertThat(run.exit()).isZero();
        assertThat(run.out()).containsPattern("warning: .*keep");
    }

    @Test
    void checkNamesEveryErrorWithItsLine() throws IOException {
        String broken = world("broken", "sed: 1\nmaxSpeed: fast\n");

        coppice("check", broken).failed(1, "world.yaml:2", "Did you mean 'seed'", "world.yaml:3");

        Run run = coppice("check", "--json", broken);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.json().get("ok").asBoolean()).isFalse();
        assertThat(run.json()
                        .get("errors")
                        .valueStream()
                        .map(error -> error.get("line").asInt()))
                .containsExactly(2, 3);
    }

    @Test
    void checkSaysWhenThereIsNoWorld() {
        coppice("check", folder.resolve("nowhere").toString()).failed(1, "nowhere");
        coppice("check", folder.toString()).failed(1, "world.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            check                                       | WORLD_DIR
            chop                                        | chop
            serve --coppice.dev=true                    | by --dev alone
            serve --watch world                         | so it needs --dev
            serve --dev --watch                         | --watch needs a WORLD_DIR
            serve --dev --prot=1                        | Unknown option '--prot=1'
            serve --dev --port 65536                    | --port must be from 0 to 65535
            serve --dev --port eighty                   | eighty
            serve --dev --port 0 --server.port=0        | either --port or --server.port
            """)
    void aUsageErrorExitsWithTwo(String arguments, String cause) {
        coppice(arguments.split(" ", -1)).failed(2, cause);
    }

    @Test
    void checkAndServeGiveAConstructorTheTimeThatIsSet() throws IOException {
        String world = world("pit", HangingHandler.YAML);
        String setting = "--coppice.handlers.constructor-timeout=100ms";
        String cause = "constructor within 100ms (coppice.handlers.constructor-timeout)";
        HangingHandler.hangsInConstructor = true;
        try {
            coppice("check", world, setting).failed(1, "world.yaml:3", cause);
            coppice("serve", "--dev", "--port=0", "--data-dir=" + folder.resolve("data"), world, setting)
                    .failed(1, "world.yaml:3", cause);
        } finally {
            HangingHandler.release();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --coppice.handlers.call-timeout=30              | coppice.handlers.call-timeout must be a number with a unit
            --coppice.handlers.constructor-timeout=0s       | constructor-timeout must be from 100ms to 1h
            --coppice.handlers.match-constructor-timeout=2h | match-constructor-timeout must be from 100ms to 1h
            --coppice.handlers.timeout=5s                   | there is no setting coppice.handlers.timeout
            --jsno                                          | Unknown option: '--jsno'
            """)
    void checkNamesAWrongSettingOrOption(String argument, String cause) throws IOException {
        coppice("check", world("dell", ""), argument).failed(2, cause);
    }

    @Test
    void serveReportsEveryBrokenWorldBeforeItStarts() throws IOException {
        coppice("serve", "--dev", "--port=0", world("one", "sed: 1"), world("two", "wals: {}"))
                .failed(1, "'sed'", "'wals'");
    }

    @Test
    void serveRefusesTwoWorldsOfOneName() throws IOException {
        coppice("serve", "--dev", "--port=0", world("dell", ""), world("dell", ""))
                .failed(1, "also names its world 'dell'");
    }

    @Test
    void serveSaysWhichPortIsInUse() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = String.valueOf(taken.getLocalPort());

            coppice("serve", "--dev", "--port", port, world("dell", "")).failed(1, port, "in use");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --coppice.tokens.secret=short          | at least 32 bytes, not 5
            --coppice.tokens.audiance=game         | coppice.tokens takes secret
            --coppice.tokens.jwks-url=keys.json    | must be an https or http URL
            --coppice.allowed-origins=play.example | takes origins such as
            """)
    void serveNamesABadSecuritySettingAndLogsNoStackTrace(String setting, String cause) {
        assertThat(logOfFailedStart(setting, cause)).doesNotContain("\tat ", "Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\tsecret: hunter2", "  secret: *hunter2", "  secret: !hunter2 x"})
    void serveNeverQuotesASettingsFileThatDoesNotParse(String line) throws IOException {
        Path settings = Files.writeString(folder.resolve("application.yaml"), "coppice:\n" + line);

        assertThat(logOfFailedStart("--spring.config.location=" + settings, "not valid YAML at line 2"))
                .doesNotContain("hunter2");
    }

    /** Returns all that it logs and prints. */
    private String logOfFailedStart(String setting, String cause) {
        // A start sets logging up afresh, which would drop an appender.
        PrintStream console = System.out;
        var log = new ByteArrayOutputStream();
        System.setOut(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            Run run = coppice("serve", "--port=0", "--server.address=127.0.0.1", "--data-dir=" + folder, setting);
            run.failed(1, cause);
            return log.toString(StandardCharsets.UTF_8) + run.err();
        } finally {
            System.setOut(console);
        }
    }

    private String world(String name, String yaml) throws IOException {
        Path world = Files.createTempDirectory(folder, name);
        Files.writeString(world.resolve("world.yaml"), "name: " + name + "\n" + yaml);
        return world.toString();
    }

    private static Run coppice(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = Coppice.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Run(exit, out.toString(), err.toString());
    }
}
