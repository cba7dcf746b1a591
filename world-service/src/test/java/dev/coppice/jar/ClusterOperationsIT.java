package dev.coppice.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.jar.fixture.CountingWorld;
import dev.coppice.jar.fixture.CountingWorld.Hit;
import dev.coppice.jar.fixture.CountingWorld.TargetKind;
import dev.coppice.jar.fixture.LoadGenerator;
import dev.coppice.jar.fixture.LocalCluster;
import dev.coppice.jar.fixture.LocalCluster.Node;
import dev.coppice.jar.fixture.PauseProbe;
import dev.coppice.jar.fixture.PlayedCluster;
import dev.coppice.jar.fixture.RestClient;
import dev.coppice.jar.fixture.ServiceProcess;
import dev.coppice.jar.fixture.TokenIssuer;
import dev.coppice.testkit.database.ReplicatedPostgres;
import dev.coppice.testkit.running.Reply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;

/** An operator's procedures, on three nodes that need tokens, and a primary with a synchronous standby. */
@EnabledIfSystemProperty(
        named = "cluster.all",
        matches = "true",
        disabledReason = "it takes minutes, and needs -Dcluster.all=true")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterOperationsIT {
    private static final String OLD_SECRET = "the-secret-that-the-cluster-starts-with";
    private static final String NEW_SECRET = "the-secret-that-takes-the-place-of-the-first";
    private static final List<String> WORLDS = List.of(CountingWorld.NAME, "pit", "scar");
    /** Just longer than the point at which a doubling back-off from 10 ms would begin a wait of 5 s. */
    private static final long OUTAGE_MILLIS = 5_500;

    @TempDir
    static Path folder;

    @RegisterExtension
    static final TestWatcher LOGS = LocalCluster.printOutputOnFailure(() -> ClusterOperationsIT.nodes);

    private static ReplicatedPostgres servers;
    private static LocalCluster nodes;

    @BeforeAll
    static void start() throws IOException {
        var worlds = new ArrayList<Path>();
        for (String name : WORLDS) {
            Path world = Files.createDirectory(folder.resolve(name));
            Files.writeString(world.resolve("world.yaml"), PlayedCluster.named(name));
            worlds.add(world);
        }
        servers = new ReplicatedPostgres();
        nodes = new LocalCluster(folder, worlds, servers);
        nodes.tokens.signWith(OLD_SECRET);
        nodes.requireTokens(OLD_SECRET, "");
        nodes.startAll();
    }

    @AfterAll
    static void stop() {
        if (nodes != null) {
            nodes.close();
        }
        if (servers != null) {
            servers.close();
        }
    }

    @Test
    @Order(1)
    void playResumesWithNoWorldMovedOnceTheDatabaseIsBack() {
        Node owner = nodes.ownerOf(CountingWorld.NAME);
        List<PauseProbe> probes = probeEveryWorld(nodes.tokens);
        try (var load = new LoadGenerator(
                nodes.rest, nodes.otherThan(owner).socketUrl(), owner.socketUrl(), new SplittableRandom(1))) {
            load.play();
            List<String> fences = fences();

            interruptPlay("the primary is killed", load, probes, () -> {
                servers.killPrimary();
                servers.promote();
            });
            servers.replaceStandby();
            interruptPlay("it is killed with a commit that the standby lacks", load, probes, () -> {
                servers.killStandby();
                load.waitUntil("a commit waits", () -> !servers.waitingCommits().isEmpty());
                servers.killPrimary();
                servers.standby().resume();
                servers.promote();
            });
            interruptPlay("it is stopped and started", load, probes, () -> {
                servers.primary().interrupt();
                LoadGenerator.pause(OUTAGE_MILLIS);
                servers.primary().resume();
            });
            servers.replaceStandby();

            load.verify();
            assertThat(fences()).isEqualTo(fences);
            assertThat(probes)
                    .allSatisfy(probe -> assertThat(probe.disconnections).isEmpty());
            assertThat(load.clients())
                    .allSatisfy(client -> assertThat(client.closings).isEmpty());
            assertThat(nodes.output()).doesNotContain("\tat ", "has stopped", "taken over");

            // The owner could be right from memory alone, so another node loads the world from the new primary.
            stop(owner);
            hashOf(nodes.rest, CountingWorld.NAME);
            load.verify();
        } finally {
            probes.forEach(PauseProbe::close);
        }
    }

    @Test
    @Order(2)
    void aBackupThroughOneNodeIsRestoredThroughAnother() throws IOException {
        nodes.startAll();
        Node first = nodes.ownerOf("pit");
        Node second = nodes.otherThan(first);
        Path backups = folder.resolve("backups");
        Path backupToken = tokenFile("backup");
        destroyPebble("pit", 6);
        destroyPebble("scar", 7);
        List<String> hashes = hashesThrough(first);

        assertThat(run(0, "backup", backups, first, backupToken)).contains("Wrote and checked");
        destroyPebble("pit", 8);
        nodes.rest.of("scar").delete();
        assertThat(nodes.rest.of("scar").get("/hashes").status()).isEqualTo(404);
        assertThat(hashOf(second.rest, "pit")).isNotIn(hashes);

        assertThat(run(1, "restore", backups, second, backupToken)).contains("role admin, not backup");
        assertThat(run(0, "restore", backups, second, tokenFile("admin"), "--force"))
                .contains("scar: made", "pit: replaced", "Restored and verified 3 worlds");
        for (Node node : nodes.all) {
            assertThat(hashesThrough(node)).isEqualTo(hashes);
        }
    }

    @Test
    @Order(3)
    void theSecretIsChangedNodeByNodeWithNobodySignedOut() throws IOException {
        nodes.startAll();
        var old = new TokenIssuer();
        old.signWith(OLD_SECRET);
        List<PauseProbe> probes = probeEveryWorld(old);
        try {
            restartEveryNode(OLD_SECRET, NEW_SECRET, probes, List.of(old));
            // The token command on a node that has been restarted signs with the new one already.
            nodes.tokens.signWith(NEW_SECRET);
            restartEveryNode(NEW_SECRET, OLD_SECRET, probes, List.of(old, nodes.tokens));
            old.signWith(NEW_SECRET);
            restartEveryNode(NEW_SECRET, "", probes, List.of(nodes.tokens));
        } finally {
            probes.forEach(PauseProbe::close);
        }

        old.signWith(OLD_SECRET);
        for (Node node : nodes.all) {
            node.rest.with(old).get("/hashes").isProblem(401, "signature");
        }
    }

    private static void interruptPlay(String how, LoadGenerator load, List<PauseProbe> probes, Runnable outage) {
        load.awaitAnswers(load.servers, 200);
        probes.forEach(PauseProbe::takeLongestPauseMillis);
        long startedNanos = System.nanoTime();
        outage.run();
        long outageMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
        load.awaitAnswers(load.servers, 200);
        load.awaitAnswers(load.players, 10);
        System.out.println("When " + how + ", there is a primary after " + outageMillis + " ms. Pauses in ms: "
                + probes.stream().map(PauseProbe::takeLongestPauseMillis).toList());
    }

    /** After each restart, every token must work on every world through every node, so most calls are forwarded. */
    private static void restartEveryNode(
            String secret, String otherSecret, List<PauseProbe> probes, List<TokenIssuer> accepted) throws IOException {
        nodes.requireTokens(secret, otherSecret);
        for (Node restarted : nodes.all) {
            stop(restarted);
            nodes.startAll();
            for (Node node : nodes.all) {
                accepted.forEach(tokens -> WORLDS.forEach(world -> hashOf(node.rest.with(tokens), world)));
            }
            for (PauseProbe probe : probes) {
                assertThat(probe.end).isNotDone();
                probe.takeLongestPauseMillis();
                assertThat(probe.disconnections).noneMatch(closing -> closing.contains("token"));
            }
        }
    }

    private static void stop(Node node) {
        node.isInService = false;
        node.process.terminate();
        node.process.awaitExit();
    }

    private static List<PauseProbe> probeEveryWorld(TokenIssuer tokens) {
        return WORLDS.stream()
                .map(world -> new PauseProbe(nodes.all.get(0).socketUrl(), world, tokens))
                .toList();
    }

    /** Any move raises one. */
    private static List<String> fences() {
        return servers.primary()
                .execute(ReplicatedPostgres.DATABASE, "SELECT name || ' ' || fence FROM coppice_worlds ORDER BY name");
    }

    private static void destroyPebble(String world, int index) {
        for (int blow = 0; blow < 2; blow++) {
            nodes.rest
                    .of(world)
                    .hit(index + "-" + blow, new Hit("ann", TargetKind.PEBBLE, index))
                    .ok();
        }
    }

    private static List<String> hashesThrough(Node node) {
        return WORLDS.stream().map(world -> hashOf(node.rest, world)).toList();
    }

    /** A world that is moving gives 503 for a moment. */
    private static String hashOf(RestClient rest, String world) {
        var reply = new AtomicReference<Reply>();
        ServiceProcess.waitUntil(world + " has an owner", () -> {
            reply.set(rest.of(world).get("/hashes"));
            return reply.get().status() != 503;
        });
        return reply.get().ok().get("world").asString();
    }

    private static Path tokenFile(String role) throws IOException {
        String token = coppice(
                0, List.of("token", "--role", role, "--subject", "operator", "--coppice.tokens.secret=" + OLD_SECRET));
        return Files.writeString(folder.resolve(role + ".token"), token);
    }

    private static String run(int status, String command, Path backups, Node through, Path token, String... more)
            throws IOException {
        var arguments = new ArrayList<>(
                List.of(command, backups.toString(), "--url", through.url(), "--token-file", token.toString()));
        arguments.addAll(List.of(more));
        return coppice(status, arguments);
    }

    private static String coppice(int status, List<String> arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/quick-start/coppice.jar"));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(status);
        return output;
    }
}
