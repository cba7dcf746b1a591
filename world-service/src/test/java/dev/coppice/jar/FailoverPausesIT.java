package dev.coppice.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.jar.fixture.CountingWorld;
import dev.coppice.jar.fixture.LocalCluster;
import dev.coppice.jar.fixture.LocalCluster.Node;
import dev.coppice.jar.fixture.PauseProbe;
import dev.coppice.jar.fixture.PlayedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.function.FailableConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures the pauses that docs/guides/cluster.md gives, in {@link ClusterIT}'s cluster and under its load. It prints
 * them, and asserts only that nothing is lost or doubled.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs several loopback addresses, and SIGSTOP")
@EnabledIfSystemProperty(
        named = "cluster.runs",
        matches = "\\d+",
        disabledReason = "measuring the pauses takes minutes, and needs -Dcluster.runs=5")
class FailoverPausesIT {
    private static final Map<String, List<Long>> PAUSES = new TreeMap<>();

    @TempDir
    static Path folder;

    @RegisterExtension
    static final TestWatcher LOGS = LocalCluster.printOutputOnFailure(() -> FailoverPausesIT.cluster.nodes);

    private static PlayedCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new PlayedCluster(folder, List.of(), false);
    }

    @AfterAll
    static void stop() {
        PAUSES.forEach(
                (event, millis) -> System.out.println("Longest pause in ms of each run, " + event + ": " + millis));
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void kill() throws Exception {
        measure("kill", owner -> {
            owner.isInService = false;
            owner.process.close();
        });
    }

    @Test
    void freeze() throws Exception {
        measure("freeze", cluster::freezeInATransaction);
    }

    @Test
    void rollingRestart() throws Exception {
        measure("rolling restart", owner -> {
            for (Node node : cluster.nodes.all) {
                cluster.stop(node);
                cluster.nodes.startAll();
                cluster.nodes.ownerOf(CountingWorld.NAME);
            }
        });
        assertThat(cluster.probes)
                .anySatisfy(probe -> assertThat(probe.disconnections).anyMatch(why -> why.startsWith("4013")));
    }

    /** The node that fails is by turns that of the largest world and that of the busiest. */
    private static void measure(String event, FailableConsumer<Node, Exception> cause) throws Exception {
        for (int run = 0; run < Integer.getInteger("cluster.runs"); run++) {
            cluster.nodes.startAll();
            Node owner = cluster.playOnTheOwnerOf(run % 2 == 0 ? PlayedCluster.LARGEST : CountingWorld.NAME);
            try (var matches = new ClusterMatchChecks(cluster.nodes, PlayedCluster.UNPLAYED)) {
                PauseProbe match = matches.playADurableOneOn(owner);

                cause.accept(owner);

                note(event + ", worlds", cluster.takePauses(event));
                note(event + ", a match", match.takeLongestPauseMillis());
                if (!owner.isInService) {
                    owner.process.close();
                }
                cluster.verify();
            }
        }
    }

    private static void note(String what, long millis) {
        PAUSES.computeIfAbsent(what, any -> new ArrayList<>()).add(millis);
    }
}
