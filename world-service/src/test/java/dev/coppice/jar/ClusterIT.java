package dev.coppice.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.jar.fixture.CountingWorld;
import dev.coppice.jar.fixture.DirectDatabase;
import dev.coppice.jar.fixture.Installation;
import dev.coppice.jar.fixture.LoadGenerator;
import dev.coppice.jar.fixture.LocalCluster;
import dev.coppice.jar.fixture.LocalCluster.Node;
import dev.coppice.jar.fixture.PauseProbe;
import dev.coppice.jar.fixture.PlayedCluster;
import dev.coppice.jar.fixture.RawObserver;
import dev.coppice.jar.fixture.RestClient;
import dev.coppice.jar.fixture.ServiceProcess;
import dev.coppice.jar.fixture.TrustAnyCertificate;
import dev.coppice.testkit.running.Reply;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Three nodes under load, of which one fails. They share one cluster, and those that leave a node down come last. Each
 * prints how long every world was paused. docs/guides/cluster.md has the method.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs several loopback addresses, and SIGSTOP")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
    private static final String STARTS_THE_MISSING_NODE = "starts-the-missing-node";
    private static final String UNPLAYED = PlayedCluster.UNPLAYED;

    /** A downed node must exit even if its actor system hangs. */
    private static final List<String> PEKKO_NEVER_ENDS = List.of(
            "-Dpekko.coordinated-shutdown.terminate-actor-system=off",
            "-Dpekko.coordinated-shutdown.run-by-actor-system-terminate=off");

    @TempDir
    static Path folder;

    @RegisterExtension
    static final TestWatcher LOGS = LocalCluster.printOutputOnFailure(() -> ClusterIT.nodes);

    private static PlayedCluster cluster;
    private static LocalCluster nodes;
    private static LoadGenerator load;

    private final ClusterMatchChecks matches = new ClusterMatchChecks(nodes, UNPLAYED);

    @BeforeAll
    static void start() throws Exception {
        cluster = new PlayedCluster(folder, PEKKO_NEVER_ENDS, false);
        nodes = cluster.nodes;
        load = cluster.load;
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void repairCluster(TestInfo test) throws IOException {
        if (!test.getTags().contains(STARTS_THE_MISSING_NODE)) {
            nodes.startAll();
        }
    }

    @AfterEach
    void deleteMatches() {
        matches.close();
    }

    @Test
    @Order(0)
    void anyNodeMakesListsBacksUpAndDeletesAWorld() {
        RestClient first = nodes.all.get(0).rest.of("dell");
        RestClient second = nodes.all.get(1).rest.of("dell");
        RestClient third = nodes.all.get(2).rest.of("dell");
        second.get("").isProblem(404, "dell");

        assertThat(first.define(PlayedCluster.named("dell")).status()).isEqualTo(201);

        for (RestClient rest : List.of(first, second, third)) {
            assertThat(rest.worlds().each("name")).contains("dell", "highwood", UNPLAYED);
            assertThat(rest.worlds().each("instances")).contains("127201");
            rest.hit("once", new CountingWorld.Hit("ann", CountingWorld.TargetKind.VEIN, 0))
                    .has("{'remaining': 999999.0}");
            rest.get("/walls/nowhere").isProblem(404, "nowhere");
            assertThat(rest.get("/layout").header("ETag")).isNotEmpty();
            assertThat(rest.get("/rewards").each("item")).containsExactly("ore");
        }
        Reply backup = second.get("/backup");
        for (RestClient rest : List.of(first, second, third)) {
            rest.restore(backup.bytes()).has("{'created': false}");
        }
        assertThat(third.delete().status()).isEqualTo(204);
        for (RestClient rest : List.of(first, second, third)) {
            rest.get("").isProblem(404, "dell");
            assertThat(rest.get("/rewards").each("item")).containsExactly("ore");
        }
    }

    @Test
    @Order(0)
    void aBanThroughOneNodeClosesASocketOnAnotherWithinTwoSeconds() {
        Node owner = nodes.ownerOf(UNPLAYED);
        RestClient other = nodes.otherThan(owner).rest;
        try (var watcher = new RawObserver(owner.socketUrl(), UNPLAYED)) {
            other.ban("raw").ok();

            assertThat(watcher.closing).succeedsWithin(Duration.ofSeconds(2)).isEqualTo(4003);
        } finally {
            // Through every node, so that none still holds it when the next test begins.
            nodes.all.forEach(node -> node.rest.unban("raw"));
        }
    }

    @Test
    @Order(1)
    void aWorldThatDoesNotLoadCanBeRestoredOrDeletedThroughAnyNode() throws SQLException {
        RestClient served = nodes.rest.of("dell");
        assertThat(served.define(PlayedCluster.named("dell")).status()).isEqualTo(201);
        byte[] backup = served.get("/backup").bytes();

        damage("dell");
        served.restore(backup).has("{'created': false}");
        served.get("").ok();

        damage("dell");
        assertThat(served.delete().status()).isEqualTo(204);
    }

    @Test
    @Order(2)
    void thePortForForwardedCallsTakesNoneFromWhoeverIsNoNode() throws Exception {
        SSLContext stranger = SSLContext.getInstance("TLS");
        stranger.init(null, new TrustManager[] {new TrustAnyCertificate()}, null);
        var address = nodes.all.get(0).callsAddress();

        assertThatThrownBy(() -> {
                    try (Socket socket =
                            stranger.getSocketFactory().createSocket(address.getAddress(), address.getPort())) {
                        socket.getOutputStream()
                                .write("GET /api/v1/me HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                        assertThat(socket.getInputStream().read()).isNegative();
                    }
                })
                .isInstanceOf(IOException.class);
    }

    @Test
    @Order(3)
    void anOwnerThatHasLostItsFenceRedirectsAndDoesNotTakeTheWorldBack() throws Exception {
        Node owner = nodes.ownerOf(UNPLAYED);
        String newcomer = "127.0.0.1:" + Installation.freePort();
        double lostBefore = owner.rest.metric("coppice_cluster_worlds_lost_total");
        try (DirectDatabase tables = cluster.tables();
                var watcher = new RawObserver(owner.socketUrl(), UNPLAYED)) {
            tables.update(
                    "UPDATE coppice_worlds SET fence = fence + 1, owner = 'node new http://%1$s %1$s' WHERE name = '%2$s'"
                            .formatted(newcomer, UNPLAYED));
            List<String> fence = tables.column("SELECT fence FROM coppice_worlds WHERE name = '" + UNPLAYED + "'");

            assertThat(watcher.redirect.get()).isEqualTo("ws://" + newcomer + "/ws");
            assertThat(watcher.closing.get())
                    .as("the server leaves the closing to the client, for a while")
                    .isEqualTo(4013);
            assertThat(nodes.rest.nodes().get("unowned").toString()).contains(UNPLAYED);
            assertThat(owner.rest.metric("coppice_cluster_worlds_unowned")).isOne();
            assertThat(owner.rest.metric("coppice_cluster_worlds_lost_total")).isEqualTo(lostBefore + 1);
            assertThat(tables.column("SELECT fence FROM coppice_worlds WHERE name = '" + UNPLAYED + "'"))
                    .isEqualTo(fence);

            tables.update("UPDATE coppice_worlds SET owner = NULL WHERE name = '" + UNPLAYED + "'");
            ServiceProcess.waitUntil(
                    "it is taken again", () -> nodes.holderOf(UNPLAYED).equals(Optional.of(owner)));
        }
    }

    @Test
    @Order(4)
    void matchesAreSpreadAndCanBeReachedThroughEveryNode() {
        matches.aBurstIsSpreadAndNoNodeLoadsTheTemplateTwice(PlayedCluster.named(UNPLAYED, 2));
        matches.everyNodeReachesAMatchThatWasJustMade();
        matches.retriesThroughEveryNodeAtOnceMakeOneMatch();
        matches.aNewDefinitionServesNewMatchesOnEveryNode(PlayedCluster.named(UNPLAYED, 1));
        matches.anyNodeMakesAMatchFromHistory();
    }

    @Test
    @Order(5)
    void noWorldMovesForAPausedNodeAPausedMachineOrADatabaseOutage() throws Exception {
        Node owner = playOnTheOwner();
        List<String> fences = cluster.fences();

        pause(List.of(owner), Duration.ofSeconds(3));
        pause(nodes.all, Duration.ofMillis(5_500));
        nodes.postgres.interrupt();
        LoadGenerator.pause(5_500);
        nodes.postgres.resume();

        assertPlayContinues("pauses and an outage");
        assertThat(cluster.fences()).isEqualTo(fences);
        assertThat(nodes.output()).doesNotContain("being taken over");
    }

    @Test
    @Order(6)
    void theOwnerIsKilled() throws Exception {
        Node owner = playOnTheOwner();
        nodes.rest.post("/walls", """
        {'walls': {
          'front': {'origin': [900, 900, 0], 'grid': [6, 6], 'owner': 'ann', 'openings': [{'at': [2, 0], 'size': [2, 4]}]},
          'door': {'origin': [900.5, 900, 0], 'grid': [2, 4], 'attachedTo': 'front', 'open': true}}}""").ok();
        JsonNode spawner = nodes.rest.get("/spawners").ok().at("/items/0");
        String instances = "/spawners/" + spawner.get("name").asString() + "/instances";
        String planted = instances + "/"
                + nodes.rest
                        .post(
                                instances,
                                "{'key': 'first', 'mesh': %s, 'at': [900, 890, 0], 'owner': 'ann'}"
                                        .formatted(spawner.at("/meshes/0")))
                        .ok()
                        .get("index");
        ClusterMatchChecks.AtRisk atRisk = matches.playBothKindsOn(owner);

        owner.isInService = false;
        owner.process.close();

        assertPlayContinues("kill");
        matches.assertOnlyTheDurableGoOn(atRisk, "kill");
        nodes.rest.get("/walls/door").has("{'attachedTo': 'front', 'open': true, 'shareLeft': 1.0}");
        nodes.rest.get(planted).has("{'key': 'first', 'owner': 'ann'}");
        assertThat(nodes.holderOf(CountingWorld.NAME).orElseThrow().rest.metric("coppice_cluster_takeovers_total"))
                .isPositive();
    }

    @Test
    @Order(7)
    void theOwnerIsFrozenInATransactionAndGetsNothingBackWhenItWakes() throws Exception {
        Node owner = playOnTheOwner();
        PauseProbe match = matches.playADurableOneOn(owner);

        cluster.freezeInATransaction(owner);

        cluster.takePauses("freeze");
        System.out.println("Longest pause of a match in ms, freeze: " + match.takeLongestPauseMillis());
        List<String> fences = cluster.fences();
        owner.process.signal("CONT");
        cluster.verify();
        // Unless it slept until it was removed, it is a member again, with no load and every reason to be given some.
        LoadGenerator.pause(3_000);
        assertThat(cluster.fences()).isEqualTo(fences);

        owner.process.signal("STOP");
        ServiceProcess.waitUntil(
                "it has been removed", () -> nodes.rest.nodes().get("items").size() == 2);
        owner.process.signal("CONT");

        assertThat(owner.process.awaitExit()).isOne();
        assertThat(owner.process.output()).contains("put out of the cluster");
        assertThat(cluster.fences())
                .as("Pekko's placement has caught up without a move")
                .isEqualTo(fences);
    }

    @Test
    @Order(8)
    @Tag(STARTS_THE_MISSING_NODE)
    void matchesStayWhenANodeJoinsAndOnlyDurableOnesOutliveANodeThatStops() throws Exception {
        Node node = matches.aNodeThatJoinsMovesNoMatch();
        ClusterMatchChecks.AtRisk atRisk = matches.playBothKindsOn(node);
        cluster.playOnTheOwnerOf(CountingWorld.NAME);

        cluster.stop(node);

        assertPlayContinues("stop");
        matches.assertOnlyTheDurableGoOn(atRisk, "stop");
        assertThat(atRisk.durable().server().disconnections).anyMatch(why -> why.startsWith("4013"));
    }

    /** And has it loaded again. */
    private static void damage(String world) throws SQLException {
        try (DirectDatabase tables = cluster.tables()) {
            tables.update("""
      UPDATE coppice_worlds SET fence = fence + 1, owner = NULL WHERE name = '%1$s';
      UPDATE coppice_pieces SET record = 'scrawl' WHERE world = '%1$s'""".formatted(world));
        }
        Pattern failure = Pattern.compile("World " + world + " cannot be loaded");
        long before = failure.matcher(nodes.output()).results().count();
        ServiceProcess.waitUntil(
                "it fails to load",
                () -> failure.matcher(nodes.output()).results().count() > before);
        for (Node node : nodes.all) {
            node.rest.of(world).get("").isProblem(503, "cannot be loaded", "stored data");
            assertThat(node.rest.worlds().each("state")).containsOnlyOnce("failed");
            node.rest.of(world).get("/rewards").ok();
        }
    }

    /** As a long run of the collector would. */
    private static void pause(List<Node> paused, Duration time) throws IOException {
        for (Node node : paused) {
            node.process.signal("STOP");
        }
        LoadGenerator.pause(time.toMillis());
        for (Node node : paused) {
            node.process.signal("CONT");
        }
        load.awaitAnswers(load.servers, 200);
    }

    private static Node playOnTheOwner() {
        return cluster.playOnTheOwnerOf(CountingWorld.NAME);
    }

    private static void assertPlayContinues(String after) throws SQLException {
        cluster.takePauses(after);
        cluster.verify();
    }
}
