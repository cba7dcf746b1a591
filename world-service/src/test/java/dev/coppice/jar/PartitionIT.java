package dev.coppice.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.jar.fixture.CountingWorld;
import dev.coppice.jar.fixture.LocalCluster;
import dev.coppice.jar.fixture.LocalCluster.Node;
import dev.coppice.jar.fixture.NodeNamespaces;
import dev.coppice.jar.fixture.NodeNamespaces.Link;
import dev.coppice.jar.fixture.PauseProbe;
import dev.coppice.jar.fixture.PlayedCluster;
import dev.coppice.jar.fixture.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes under load, each in a network namespace, of which one loses packets. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs network namespaces")
@EnabledIfSystemProperty(
        named = "cluster.all",
        matches = "true",
        disabledReason = "the partitions take minutes, and need -Dcluster.all=true")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PartitionIT {
    @TempDir
    static Path folder;

    @RegisterExtension
    static final TestWatcher LOGS = LocalCluster.printOutputOnFailure(() -> PartitionIT.nodes);

    private static PlayedCluster cluster;
    private static LocalCluster nodes;

    @BeforeAll
    static void start() throws IOException {
        NodeNamespaces.assumeAvailable();
        cluster = new PlayedCluster(folder, List.of(), true);
        nodes = cluster.nodes;
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void repairCluster() throws IOException {
        nodes.network().reconnect();
        nodes.startAll();
    }

    @Test
    @Order(1)
    void anOwnerCutOffFromTheOtherNodesPlaysOnUntilItIsRemoved() throws Exception {
        Node owner = cluster.playOnTheOwnerOf(CountingWorld.NAME);

        nodes.network().cutOff(owner, Link.NODES);

        assertThat(owner.process.awaitExit()).isOne();
        owner.isInService = false;
        cluster.takePauses("cut off from the nodes");
        cluster.verify();
        assertThat(nodes.output()).doesNotContain("has stopped its heartbeat");
    }

    @Test
    @Order(2)
    void anOwnerCutOffFromEverythingLosesItsWorldsAndExits() throws Exception {
        Node owner = cluster.playOnTheOwnerOf(CountingWorld.NAME);

        owner.isInService = false;
        nodes.network().cutOff(owner, Link.values());

        cluster.takePauses("cut off from everything");
        assertThat(owner.process.awaitExit()).isOne();
        nodes.network().reconnect();
        cluster.verify();
    }

    @Test
    @Order(3)
    void anOwnerCutOffFromTheDatabaseSendsItsClientsAwayAndStaysAMember() throws Exception {
        Node owner = cluster.playOnTheOwnerOf(CountingWorld.NAME);
        try (var matches = new ClusterMatchChecks(nodes, PlayedCluster.UNPLAYED)) {
            PauseProbe match = matches.playADurableOneOn(owner);

            owner.isInService = false;
            nodes.network().cutOff(owner, Link.DATABASE);

            ServiceProcess.waitUntil(
                    "another node has its world",
                    () -> nodes.holderOf(CountingWorld.NAME)
                            .filter(node -> node.isInService)
                            .isPresent());
            cluster.takePauses("cut off from the database");
            System.out.println("Longest pause of a match in ms: " + match.takeLongestPauseMillis());
        }
        List<String> fences = cluster.fences();
        nodes.network().reconnect();
        owner.isInService = true;
        nodes.startAll();
        ServiceProcess.waitUntil("it is ready again", () -> owner.rest.health("readiness") == 200);
        cluster.verify();
        assertThat(cluster.fences()).isEqualTo(fences);
    }

    /** Only the first seed can found a cluster, so no other could start a second one. */
    @Test
    @Order(4)
    void theFirstSeedStartsNoSecondClusterWhileItIsCutOff() throws Exception {
        Node first = nodes.all.get(0);
        cluster.stop(first);
        nodes.network().cutOff(first, Link.NODES);

        first.start();

        assertThat(first.process.awaitExit()).isOne();
        assertThat(first.process.output())
                .contains("fewer than coppice.cluster.min-nodes")
                .doesNotContain("is loaded");
        cluster.verify();
    }
}
