package dev.coppice.released;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.ShuffledSpawner;
import dev.coppice.testkit.running.ServedWorld;
import dev.coppice.testkit.running.TcpProxy;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The released Java clients share a world with the current one. */
class ReleasedClientTest {
    /** The only release that speaks protocol 1, so its jar is kept for good. */
    private static final Path FIRST = ReleasedFiles.FOLDER.resolve("coppice-client-1.0.0.jar");

    private static final Path LATEST = ReleasedFiles.FOLDER.resolve("coppice-client.jar");

    @RegisterExtension
    final RunningService service = RunningService.shared();

    private final ServedWorld served = service.host("""
            resourceTypes: { tree: { meshes: [Tree], uses: 1, respawn: { delay: 6h } } }
            spawners: { wood: %s }
            walls: { hut: { origin: [0, 0, 0], grid: [16, 16], material: brick } }
            """.formatted(ShuffledSpawner.yaml("Tree", 5_000, 2_000)));

    private int rounds;

    /** A {@link ClientDriver} from any class loader. */
    private record Driven(Consumer<String> commands, Supplier<String> hash) {
        @SuppressWarnings("unchecked")
        static Driven of(Class<?> driver) throws ReflectiveOperationException {
            Object instance = driver.getConstructor().newInstance();
            return new Driven((Consumer<String>) instance, (Supplier<String>) instance);
        }
    }

    static List<Path> jars() throws IOException {
        return Files.mismatch(FIRST, LATEST) < 0 ? List.of(FIRST) : List.of(FIRST, LATEST);
    }

    @ParameterizedTest
    @MethodSource("jars")
    void bothEndOnOneHashThroughAResumeViewChangesACorruptionAndAReset(Path jar) throws Exception {
        var proxy = new TcpProxy(service);
        try (URLClassLoader released = releasedLibrary(jar)) {
            Driven old = Driven.of(released.loadClass(ClientDriver.class.getName()));
            List<Driven> clients = List.of(old, Driven.of(ClientDriver.class));
            old.commands().accept("join " + proxy.socketUrl() + " " + served.name() + " old");
            clients.get(1).commands().accept("join " + proxy.socketUrl() + " " + served.name() + " new");
            assertThat(served.get("/clients").each("protocolVersion"))
                    .containsExactly(jar.equals(FIRST) ? "1" : "2", "2");
            play();
            awaitTheServersHash(clients);

            proxy.cut();
            play();
            proxy.mend();
            awaitTheServersHash(clients);

            for (JsonNode client : served.get("/clients").ok().get("items")) {
                served.send("POST", "/clients/" + client.get("id") + "/corrupt", "{'spawner': 'wood', 'index': 4999}");
            }
            await().atMost(ofMinutes(1))
                    .untilAsserted(() ->
                            assertThat(served.get("/desyncs").each("healed")).containsExactly("true", "true"));

            clients.forEach(client -> client.commands().accept("look-at-a-corner"));
            play();
            await().atMost(ofMinutes(1))
                    .untilAsserted(() -> assertThat(old.hash().get())
                            .isEqualTo(clients.get(1).hash().get())
                            .isNotEqualTo(serversHash()));
            clients.forEach(client -> client.commands().accept("look-at-everything"));
            play();
            awaitTheServersHash(clients);
            served.send("DELETE", "/walls/hut", "");
            awaitTheServersHash(clients);
            List<String> connections = served.get("/clients").each("id");
            served.post("/reset", "").ok();
            awaitTheServersHash(clients);
            play();
            awaitTheServersHash(clients);
            assertThat(served.get("/clients").each("id")).isEqualTo(connections);

            assertThat(served.get("/desyncs").each("subject")).containsExactlyInAnyOrder("old", "new");
            clients.forEach(client -> client.commands().accept("close"));
        }
    }

    @Test
    void itTakesABannedPlayersHitAsARefusalAndDoesNotReconnectOnceItIsBanned() throws Exception {
        try (URLClassLoader released = releasedLibrary(FIRST)) {
            Consumer<String> old =
                    Driven.of(released.loadClass(ClientDriver.class.getName())).commands();
            old.accept("serve " + service.socketUrl() + " " + served.name() + " old");
            service.call("PUT", "/api/v1/bans/mallory?world=" + served.name(), "")
                    .ok();

            old.accept("hit-for mallory");
            assertThat(old).hasToString("UNRECOGNIZED mallory is banned");
            old.accept("hit-for ann");
            assertThat(old.toString()).startsWith("OUTCOME_DESTROYED");

            service.call("PUT", "/api/v1/bans/old?world=" + served.name(), "").ok();
            await().untilAsserted(() -> assertThat(old).hasToString("closed for good with 4003 banned"));
        }
    }

    private void play() {
        rounds++;
        for (int tree = rounds; tree < 4_990; tree += 250) {
            served.fell("wood", tree).ok();
        }
        served.blast(rounds * 0.7, 0, 2, 0.5, 0.4).ok();
        served.send("PUT", "/walls/fence-" + rounds, "{'origin': [%d.125, 9, 0], 'grid': [2, 2]}".formatted(5 * rounds))
                .ok();
    }

    private void awaitTheServersHash(List<Driven> clients) {
        await().atMost(ofMinutes(1))
                .untilAsserted(() ->
                        assertThat(clients).map(client -> client.hash().get()).containsOnly(serversHash()));
    }

    private String serversHash() {
        return served.get("").ok().get("hash").asString();
    }

    /** It takes Coppice's classes from the released jar, the driver from the tests, and other libraries as they are. */
    private static URLClassLoader releasedLibrary(Path jar) throws Exception {
        var withoutCoppice = new ClassLoader(ReleasedClientTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("dev.coppice.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        URL[] places = {
            jar.toUri().toURL(),
            ClientDriver.class.getProtectionDomain().getCodeSource().getLocation()
        };
        return new URLClassLoader(places, withoutCoppice);
    }
}
