package dev.coppice.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.jar.fixture.CountingWorld;
import dev.coppice.jar.fixture.LocalCluster;
import dev.coppice.jar.fixture.LocalCluster.Node;
import dev.coppice.jar.fixture.PauseProbe;
import dev.coppice.jar.fixture.RestClient;
import dev.coppice.jar.fixture.ServiceProcess;
import dev.coppice.testkit.running.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** What {@link ClusterIT} asks of matches, in the cluster that it runs. Closing it deletes those that are left. */
final class ClusterMatchChecks implements AutoCloseable {
    private static final int AT_ONCE = 200;
    private static final String STOPPED = "the match is over: its node stopped";
    private static final CountingWorld.Hit HIT = new CountingWorld.Hit("ann", CountingWorld.TargetKind.VEIN, 0);

    /** A match with a game server that has hit it once. */
    record Played(String name, PauseProbe server) {}

    /** The matches of a node that is about to go. Nobody is in the empty one, which may be idle for 5 s. */
    record AtRisk(Played durable, Played notDurable, String empty) {}

    private final LocalCluster nodes;
    private final String template;
    private final List<PauseProbe> servers = new ArrayList<>();

    ClusterMatchChecks(LocalCluster nodes, String template) {
        this.nodes = nodes;
        this.template = template;
    }

    /** The definition must be new, so that no node has kept it from a move. */
    void aBurstIsSpreadAndNoNodeLoadsTheTemplateTwice(String yaml) {
        Node owner = nodes.ownerOf(template);
        RestClient front = nodes.otherThan(owner).rest;
        List<Integer> loadsBefore = templateLoads();
        front.of(template).define(yaml).ok();

        List<JsonNode> made =
                atOnce(AT_ONCE, i -> made(front.makeMatch("burst-" + i, body("'durable': " + (i % 2 == 0)))));

        Map<Node, Long> spread = made.stream().collect(Collectors.groupingBy(this::nodeOf, Collectors.counting()));
        assertThat(spread)
                .hasSize(3)
                .allSatisfy((node, count) -> assertThat(count).isGreaterThan(AT_ONCE / 5));
        // If the owner's heartbeat is late, one other node reads the files to take over, and need not read them again.
        List<Integer> loads = templateLoads();
        assertThat(loads).isNotEqualTo(loadsBefore);
        for (int i = 0; i < nodes.all.size(); i++) {
            assertThat(loads.get(i) - loadsBefore.get(i))
                    .as("loads of the template's files")
                    .isLessThanOrEqualTo(nodes.all.get(i).equals(owner) ? 0 : 1);
        }
        List<String> names = made.stream().map(ClusterMatchChecks::nameOf).toList();
        for (Node node : nodes.all) {
            Reply listed = node.rest.of(template).get("/matches");
            assertThat(listed.each("name")).containsExactlyInAnyOrderElementsOf(names);
            assertThat(listed.each("state")).containsOnly("running");
            node.rest.of(template).get("").has("{'matches': " + AT_ONCE + "}");
            assertThat(node.rest.worlds().each("name")).doesNotContainAnyElementsOf(names);
        }
        ServiceProcess.waitUntil("the nodes' listing counts them", () -> listedMatches() == AT_ONCE);
        assertThat(nodes.rest.nodes().toString()).doesNotContain(names);

        assertThat(atOnce(AT_ONCE, i -> front.of(names.get(i)).delete().status()))
                .containsOnly(204);
        ServiceProcess.waitUntil("the nodes' listing has none", () -> listedMatches() == 0);
    }

    void everyNodeReachesAMatchThatWasJustMade() {
        for (Node node : nodes.all) {
            Reply answer = node.rest.makeMatch(UUID.randomUUID().toString(), body("'ttl': '10m'"));
            String name = nameOf(made(answer));
            Node second = nodes.otherThan(nodeOf(answer.json()));
            Node third = nodes.otherThan(second);

            second.rest.of(name).get("").has("{'state': 'running'}");
            PauseProbe server = join(third, name);
            nodeOf(answer.json()).rest.of(name).get("").has("{'clients': 1}");
            assertThat(answer.header("Location")).isEqualTo("/api/v1/worlds/" + name);
            third.rest.of(name).define("name: " + name).isProblem(409, "is a match");
            assertThat(second.rest.of(name).delete().status()).isEqualTo(204);

            assertOver(new Played(name, server), "the match is over: it was deleted");
        }
    }

    void retriesThroughEveryNodeAtOnceMakeOneMatch() {
        List<JsonNode> answers =
                atOnce(9, i -> made(nodes.all.get(i % 3).rest.makeMatch("retried", body("'ttl': '9m'"))));

        assertThat(nodes.rest.of(template).get("/matches").each("name")).containsExactly(nameOf(answers.get(0)));
        assertThat(answers).extracting(ClusterMatchChecks::nameOf).containsOnly(nameOf(answers.get(0)));
        assertThat(answers).extracting(this::nodeOf).containsOnly(nodeOf(answers.get(0)));
        for (Node node : nodes.all) {
            node.rest.makeMatch("retried", body("'ttl': '8m'")).isProblem(409, "Idempotency-Key");
            node.rest.makeMatch("unknown", "{'template': 'nowhere'}").isProblem(404, "nowhere");
            node.rest.makeMatch("malformed", "{'template'").isProblem(400, "JSON");
        }
    }

    void aNewDefinitionServesNewMatchesOnEveryNode(String yaml) {
        List<String> old =
                nodes.all.stream().map(node -> makeOn(node, "'ttl': '9m'")).toList();
        String oldLayout = layoutOf(template);

        nodes.rest.of(template).define(yaml).ok();

        for (Node node : nodes.all) {
            assertThat(layoutOf(makeOn(node, "'ttl': '9m'")))
                    .isEqualTo(layoutOf(template))
                    .isNotEqualTo(oldLayout);
        }
        for (String name : old) {
            assertThat(layoutOf(name)).isEqualTo(oldLayout);
            assertThat(nodes.rest.of(name).get("").ok().at("/match/outdated").asBoolean())
                    .isTrue();
        }
    }

    void anyNodeMakesAMatchFromHistory() {
        nodes.rest.of(template).hit("before", HIT).has("{'remaining': 999999.0}");
        String asOf = "'asOf': '" + Instant.now() + "'";

        for (Node node : nodes.all) {
            nodes.rest.of(makeOn(node, asOf)).hit("after", HIT).has("{'remaining': 999998.0}");
        }
    }

    /** Returns one of the nodes that were there before. */
    Node aNodeThatJoinsMovesNoMatch() throws IOException {
        List<Node> before = nodes.all.stream().filter(node -> node.isInService).toList();
        List<Played> playing =
                before.stream().map(node -> playOn(node, "'durable': false")).toList();

        nodes.startAll();
        nodes.ownerOf(template);

        for (Played match : playing) {
            match.server().takeLongestPauseMillis();
            assertThat(match.server().disconnections).isEmpty();
        }
        return before.get(0);
    }

    PauseProbe playADurableOneOn(Node node) {
        return playOn(node, "'ttl': '10m'").server();
    }

    AtRisk playBothKindsOn(Node node) {
        return new AtRisk(playOn(node, "'ttl': '10m'"), playOn(node, "'durable': false"), makeOn(node, "'idle': '5s'"));
    }

    void assertOnlyTheDurableGoOn(AtRisk matches, String after) {
        System.out.println("Longest pause of a match in ms, " + after + ": "
                + matches.durable().server().takeLongestPauseMillis());
        nodes.rest.of(matches.durable().name()).hit("second", HIT).has("{'remaining': 999998.0}");
        assertOver(matches.notDurable(), STOPPED);
        assertThat(nodes.rest.of(matches.notDurable().name()).get("/rewards").each("item"))
                .containsExactly("ore");
        RestClient empty = nodes.rest.of(matches.empty());
        ServiceProcess.waitUntil("the empty match expires", () -> empty.get("").status() == 404);
        empty.get("").isProblem(404, "idle");
    }

    @Override
    public void close() {
        servers.forEach(PauseProbe::close);
        nodes.rest
                .of(template)
                .get("/matches")
                .each("name")
                .forEach(name -> nodes.rest.of(name).delete());
    }

    private void assertOver(Played match, String why) {
        assertThat(match.server().end).succeedsWithin(ServiceProcess.TIMEOUT).isEqualTo("4004 " + why);
        for (Node node : nodes.all) {
            if (node.isInService) {
                RestClient rest = node.rest.of(match.name());
                // A node that stops tells its clients before it stores the end.
                ServiceProcess.waitUntil("it is over", () -> rest.get("").status() == 404);
                rest.get("").isProblem(404, why);
            }
        }
    }

    private Played playOn(Node node, String fields) {
        String name = makeOn(node, fields);
        nodes.rest.of(name).hit("first", HIT).has("{'remaining': 999999.0}");
        return new Played(name, join(node, name));
    }

    private PauseProbe join(Node through, String match) {
        var server = new PauseProbe(through.socketUrl(), match);
        servers.add(server);
        server.takeLongestPauseMillis();
        return server;
    }

    /** Those that land elsewhere stay, so that this node's turn comes. */
    private String makeOn(Node node, String fields) {
        for (int attempt = 0; attempt < AT_ONCE; attempt++) {
            JsonNode match = made(node.rest.makeMatch(UUID.randomUUID().toString(), body(fields)));
            if (nodeOf(match).equals(node)) {
                return nameOf(match);
            }
        }
        throw new AssertionError("no match is placed on " + node.url());
    }

    private String layoutOf(String world) {
        return nodes.rest.of(world).get("").ok().get("layout").asString();
    }

    private int listedMatches() {
        return nodes.rest
                .nodes()
                .get("items")
                .valueStream()
                .mapToInt(node -> node.get("matches").asInt())
                .sum();
    }

    private List<Integer> templateLoads() {
        return nodes.all.stream()
                .map(node -> StringUtils.countMatches(node.process.output(), "Template " + template + " is loaded"))
                .toList();
    }

    private Node nodeOf(JsonNode match) {
        String url = match.get("socketUrl").asString();
        return nodes.all.stream()
                .filter(node -> node.socketUrl().toString().equals(url))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no node has the socket " + url));
    }

    private String body(String fields) {
        return "{'template': '" + template + "', " + fields + "}";
    }

    private static JsonNode made(Reply answer) {
        assertThat(answer.status()).as(answer.toString()).isEqualTo(201);
        return answer.json();
    }

    private static String nameOf(JsonNode match) {
        return match.get("name").asString();
    }

    private static <T> List<T> atOnce(int calls, IntFunction<T> call) {
        ExecutorService callers = Executors.newFixedThreadPool(calls);
        try {
            List<CompletableFuture<T>> answers = IntStream.range(0, calls)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), callers))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        } finally {
            callers.shutdown();
        }
    }
}
