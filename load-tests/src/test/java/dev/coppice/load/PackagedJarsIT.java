package dev.coppice.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the two jars as a user does, on the sample world. */
class PackagedJarsIT {
    private static final String LOAD = "target/coppice-load.jar";

    @TempDir
    static Path folder;

    private static Highwood highwood;
    private static String address;

    record Jar(Process process, Path out, Path err) {
        static Jar start(String jar, String arguments) throws IOException {
            return start(folder, jar, arguments);
        }

        static Jar start(Path folder, String jar, String arguments) throws IOException {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            // These runs are too short to gain from the optimizing compiler.
            var command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar));
            command.addAll(List.of(arguments.split(" ", -1)));
            Path out = Files.createTempFile(folder, "out", ".txt");
            Path err = Files.createTempFile(folder, "err", ".txt");
            return new Jar(
                    new ProcessBuilder(command)
                            .redirectOutput(out.toFile())
                            .redirectError(err.toFile())
                            .start(),
                    out,
                    err);
        }

        void exitsWith(int code) throws IOException, InterruptedException {
            try {
                assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("it ends").isTrue();
                assertThat(process.exitValue())
                        .as(Files.readString(out) + Files.readString(err))
                        .isEqualTo(code);
            } finally {
                process.destroyForcibly();
            }
        }
    }

    @BeforeAll
    static void serveHighwood() throws IOException {
        highwood = Highwood.serve(folder);
        address = highwood.address();
    }

    @AfterAll
    static void stop() throws Exception {
        highwood.stopsWhenAskedWithACleanLog();
    }

    @Test
    void botsPlayAndEndWithTheServersHash() throws Exception {
        String untouched = highwood.hash();

        Jar run = Jar.start(
                LOAD,
                "run --url ws://" + address + "/ws --world highwood --clients 20 --seconds 8 --seed 1 --json --report "
                        + folder.resolve("run.html"));

        run.exitsWith(0);
        JsonNode result = JsonMapper.shared().readTree(run.out());
        assertThat(result.get("clients").asInt()).isEqualTo(20);
        assertThat(result.get("converged").asBoolean()).isTrue();
        assertThat(result.get("desyncs").asInt()).isZero();
        assertThat(result.get("hits").asInt()).isPositive();
        assertThat(result.get("bytesReceived").asLong()).isPositive();
        assertThat(result.get("p99LagMs").asDouble()).isPositive();
        assertThat(result.get("outcomes").propertyNames()).doesNotContain("INVALID");
        assertThat(run.err()).content().contains("of 8 s: 20 bots connected");
        assertThat(folder.resolve("run.html")).content().contains("20 bots in highwood", " cores</td>", "<svg");
        assertThat(result.get("worldHash").asString())
                .isEqualTo(highwood.hash())
                .isNotEqualTo(untouched);
    }

    @Test
    void anUnknownWorldIsNamed() throws Exception {
        Jar run = Jar.start(LOAD, "run --url ws://" + address + "/ws --world atlantis");

        run.exitsWith(1);
        assertThat(run.err()).content().contains("no world named 'atlantis'").doesNotContain("\tat ");
    }

    @Test
    void aClosedPortIsNamed() throws Exception {
        // Bound but not listening, so that nothing else can take the port meanwhile.
        try (var held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String url = "ws://127.0.0.1:" + held.getLocalPort() + "/ws";

            Jar run = Jar.start(LOAD, "run --url " + url + " --world highwood");

            run.exitsWith(1);
            assertThat(run.err())
                    .content()
                    .contains(url, "nothing answers there")
                    .doesNotContain("\tat ");
        }
    }

    @Test
    void aUrlThatIsNoSocketIsAUsageError() throws Exception {
        Jar run = Jar.start(LOAD, "run --url http://" + address + " --world highwood");

        run.exitsWith(2);
        assertThat(run.err()).content().contains("--url must look like");
    }
}
