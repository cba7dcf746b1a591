package dev.coppice.kubernetes;

import static dev.coppice.kubernetes.LocalPod.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.handler.ResourceHandler;
import dev.coppice.jar.fixture.Installation;
import dev.coppice.jar.fixture.ServiceProcess;
import dev.coppice.kubernetes.Programs.Program;
import dev.coppice.storage.database.Database;
import dev.coppice.testkit.database.DatabaseEngine;
import dev.coppice.testkit.running.Token;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Installs the chart on a real API server, and starts the jar as the pods that Kubernetes makes of it say. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Kubernetes' API server runs only on Linux")
class HelmChartIT {
    private static final Path CHART = ROOT.resolve("ops/helm/coppice");
    private static final Path CLUSTER = ROOT.resolve("ops/helm/examples/cluster.yaml");
    private static final String IMAGE = "--set=image.repository=registry.example.com/coppice";
    private static final String MINE = "/api/v1/worlds/mine";

    private static Programs servers;
    private static ControlPlane api;
    private static int namespaces;

    @TempDir
    Path folder;

    private Programs containers;
    private String namespace;

    @BeforeAll
    static void startKubernetes(@TempDir Path shared) throws Exception {
        servers = new Programs(shared);
        api = new ControlPlane(servers, shared);
        api.defineMonitoringKind("PodMonitor", "podmonitors");
        api.defineMonitoringKind("PrometheusRule", "prometheusrules");
    }

    @AfterAll
    static void stopKubernetes() {
        servers.close();
    }

    @BeforeEach
    void open() throws Exception {
        containers = new Programs(folder);
        namespace = "game-" + ++namespaces;
        api.createNamespace(namespace);
    }

    @AfterEach
    void close() {
        containers.close();
    }

    @Test
    void theChartPassesLintAndHasTheReleasesVersion() throws Exception {
        api.helm("lint", "--strict", CHART, IMAGE).exitsWith(0);
        api.helm("lint", "--strict", CHART, "--values", CLUSTER).exitsWith(0);

        JsonNode chart = YAMLMapper.shared().readTree(CHART.resolve("Chart.yaml"));
        assertThat(chart.get("version")).isEqualTo(chart.get("appVersion"));
        assertThat(Files.readString(ROOT.resolve("pom.xml")))
                .contains("\n  <version>" + chart.get("version").asString() + "</version>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            image: {repository: ""}                                 | image.repository is required
            image: {repository: "host:5000/coppice:1"}              | Give those in image.tag
            replica: 3                                              | 'replica' not allowed
            replicas: 2                                             | must be 1, or at least 3
            replicas: 1                                             | under cluster need replicas
            database: {url: ""}                                     | cannot run on SQLite
            database: {url: "postgres://db/coppice"}                | must look like jdbc:postgresql:
            database: {url: "jdbc:postgresql://db/c?password=p"}    | is not kept secret
            database: {existingSecret: ""}                          | needs database.existingSecret
            {replicas: 1, cluster: {publicUrl: ""}, database: {url: ""}} | would be stored in SQLite
            persistence: {existingClaim: data}                      | are for SQLite
            cluster: {publicUrl: "https://example.com"}             | with {n} for its number
            cluster: {publicUrl: "https://example.com/{n}"}         | {n} in its host
            terminationGracePeriodSeconds: 30                       | hand its worlds over
            ingress: {host: ""}                                     | need ingress.host
            settings: {coppice.trusted-proxies: ""}                 | limited as one address
            metrics: {tokenSecret: ""}                              | nothing is scraped
            backup: {existingClaim: ""}                             | need both backup.schedule and
            settings: {coppice: {stat-lines: true}}                 | its whole name and one value
            settings: {coppice.tokens.secret: s}                    | tokens.existingSecret
            settings: {server.ssl.certificate: cert.pem}            | The probes need plain HTTP
            """)
    void wrongValuesAreRefusedWithTheCause(String change, String cause) throws Exception {
        Program helm = api.helm("template", CHART, "--values", CLUSTER, "--values", values(change));
        helm.exitsWith(1);
        assertThat(helm.log()).contains(cause);
    }

    @Test
    void generatedSecretsAndTheVolumeOutliveEveryChangeOfTheRelease() throws Exception {
        install(IMAGE).exitsWith(0);
        assertThat(secret("coppice-tokens", "secret")).hasSize(64);
        api.patch(path("secrets/coppice-tokens"), "stringData: {secret: rotated}");
        JsonNode before = api.get(path("apps", "statefulsets/coppice")).at("/spec/template");

        install(IMAGE, "--values", values("settings: {coppice.matches.max: 2000000}"))
                .exitsWith(0);
        assertThat(api.get(path("configmaps/coppice"))
                        .at("/data/coppice.matches.max")
                        .asString())
                .isEqualTo("2000000");
        assertThat(api.get(path("apps", "statefulsets/coppice")).at("/spec/template"))
                .as("a new setting replaces the pods")
                .isNotEqualTo(before);
        api.helm("rollback", "coppice", "--namespace", namespace).exitsWith(0);

        Program mixed = install("--values", CLUSTER);
        mixed.exitsWith(1);
        assertThat(mixed.log()).contains("must never run at once");

        api.helm("uninstall", "coppice", "--namespace", namespace).exitsWith(0);
        assertThat(api.get(path("persistentvolumeclaims/coppice-data"))
                        .get("metadata")
                        .has("deletionTimestamp"))
                .isFalse();
        install("--values", CLUSTER).exitsWith(0);
        String key = secret("coppice-cluster", "tls.key");
        install("--values", CLUSTER, "--set=replicas=5").exitsWith(0);
        assertThat(secret("coppice-cluster", "tls.key")).isEqualTo(key);
        assertThat(secret("coppice-tokens", "secret")).isEqualTo("rotated");
    }

    @Test
    void aSingleServiceIsScrapedBackedUpAndRestoredAcrossAChangeOfSecret() throws Exception {
        api.create(path("persistentvolumeclaims"), """
                metadata: {name: backups}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        install(IMAGE, "--values", theMine(), "--values", values("""
                        settings: {coppice.tokens.audience: game}
                        metrics: {tokenSecret: metrics}
                        backup: {schedule: "@daily", existingClaim: backups}
                        """)).exitsWith(0);
        LocalPod first = pod("coppice-0");
        Program service = first.start();
        String admin = first.exec("coppice token --role admin --subject ada");
        awaitProbes(first, service);

        JsonNode monitor =
                api.get(path("monitoring.coreos.com", "podmonitors/coppice")).get("spec");
        JsonNode endpoint = monitor.at("/podMetricsEndpoints/0");
        assertThat(first.matches(monitor.at("/selector/matchLabels"))).isTrue();
        assertThat(first.pod
                        .at("/metadata/labels")
                        .get(monitor.get("jobLabel").asString())
                        .asString())
                .isEqualTo("coppice");
        var scrape = first.request(
                endpoint.get("port").asString(), endpoint.get("path").asString());
        assertThat(call(scrape, token("viewer"))).contains("coppice_world_serving{world=\"mine\"} 1");

        String job = api.get(path("batch", "cronjobs/coppice-backup"))
                .at("/spec/jobTemplate/spec")
                .toString();
        runJob("backup", job, first);
        stop(first, service);

        // As a file that ends in a newline would give it.
        api.patch(
                path("secrets/coppice-tokens"),
                "stringData: {secret: \"%s\\n\", other-secret: %s}"
                        .formatted(Token.SECRET, secret("coppice-tokens", "secret")));
        LocalPod second = pod("coppice-0");
        awaitProbes(second, second.start());
        assertThat(folder.resolve("coppice-data/data/coppice.db")).exists();
        call(second.request("http", MINE), token("viewer"));
        call(second.request("http", MINE).DELETE(), admin);

        // The edits that the guide gives.
        String restore = job.replace("--role=backup", "--role=admin")
                .replace("[\"backup\",", "[\"restore\",")
                .replace(",\"--keep=7\"", "");
        runJob("restore", restore, second);
        assertThat(call(second.request("http", MINE), admin)).contains("running");
    }

    @Test
    void aMajorityOfNodesFormsAClusterAndHandsOverWithinTheGracePeriod() throws Exception {
        Database.Address database = DatabaseEngine.POSTGRESQL.newDatabase();
        api.create(path("secrets"), """
                metadata: {name: coppice-database}
                stringData: {username: "%s", password: "%s\\n"}
                """.formatted(database.user(), database.password()));
        api.create(path("secrets"), "{metadata: {name: own}, stringData: {secret: '%s'}}".formatted(Token.SECRET));
        Path own = values("{database: {url: '%s'}, tokens: {existingSecret: own}}".formatted(database.url()));
        install("--values", CLUSTER, "--values", theMine(), "--values", own).exitsWith(0);
        LocalPod[] nodes = {pod("coppice-0"), pod("coppice-2")};
        List<Program> running = List.of(nodes[0].start(nodes), nodes[1].start(nodes));
        awaitProbes(nodes[0], running.get(0));
        awaitProbes(nodes[1], running.get(1));

        String viewer = Token.of("viewer", "ada").signed();
        ServiceProcess.waitUntil("the world has a node", () -> ownerSeenBy(nodes[0], viewer) != null);
        String url = ownerSeenBy(nodes[0], viewer);
        assertThat(url).isIn("https://coppice-0.example.com", "https://coppice-2.example.com");
        int owner = url.contains("-0") ? 0 : 1;
        LocalPod other = nodes[1 - owner];
        assertThat(nodes[owner].matches(selectorBehind(url))).isTrue();
        assertThat(other.matches(selectorBehind(url))).isFalse();
        assertThat(other.matches(selectorBehind("https://coppice.example.com"))).isTrue();
        call(other.request("http", MINE).header("Origin", "https://coppice.example.com"), viewer);

        stop(nodes[owner], running.get(owner));
        ServiceProcess.waitUntil("the other has it", () -> {
            String now = ownerSeenBy(other, viewer);
            return now != null && !now.equals(url);
        });
        assertThat(call(other.request("http", "/actuator/prometheus"), viewer))
                .contains("coppice_cluster_takeovers_total 0.0")
                .as("the released metrics of a cluster")
                .contains(
                        "coppice_cluster_nodes{status=\"joining\"} ",
                        "coppice_cluster_nodes{status=\"up\"} ",
                        "coppice_cluster_nodes{status=\"leaving\"} ",
                        "coppice_cluster_nodes{status=\"unreachable\"} ",
                        "coppice_cluster_worlds_owned ",
                        "coppice_cluster_worlds_unowned ",
                        "coppice_cluster_worlds_lost_total ");

        JsonNode budget =
                api.get(path("policy", "poddisruptionbudgets/coppice")).get("spec");
        assertThat(other.matches(budget.at("/selector/matchLabels"))).isTrue();
        assertThat(api.get(path("monitoring.coreos.com", "prometheusrules/coppice"))
                        .get("spec"))
                .isEqualTo(YAMLMapper.shared().readTree(ROOT.resolve("ops/prometheus/alerts.yml")));
    }

    /** Without this, the other tests' pods would prove nothing about the standard. */
    @Test
    void theNamespaceRefusesAPodThatIsNotRestricted() throws Exception {
        var refusal =
                api.send("POST", path("pods"), "{metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}");
        assertThat(refusal.body()).contains("violates PodSecurity");
    }

    private Program install(Object... options) throws IOException {
        var arguments = new ArrayList<Object>(List.of("upgrade", "--install", "coppice", CHART, "-n", namespace));
        arguments.addAll(List.of(options));
        return api.helm(arguments.toArray());
    }

    private Path values(String yaml) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "values", ".yaml"), yaml);
    }

    /** Values that serve the example's world and its handler from a ConfigMap, on a free port. */
    private Path theMine() throws Exception {
        Path example = ROOT.resolve("examples/ore-handler");
        Path classes = folder.resolve("classes");
        Path jar = folder.resolve("ore.jar");
        Path handlerApi = Path.of(ResourceHandler.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String source = example + "/src/main/java/com/example/ore/OreHandler.java";
        runTool("javac", "-proc:none", "-cp", handlerApi.toString(), "-d", classes.toString(), source);
        runTool("jar", "--create", "--file=" + jar, "-C", classes.toString(), ".");
        api.create(
                path("configmaps"),
                "{metadata: {name: mine}, binaryData: {world.yaml: %s, ore.jar: %s}}"
                        .formatted(base64(example.resolve("world/world.yaml")), base64(jar)));
        return values("""
                worlds: [/game/mine]
                handlers: [/game/mine]
                volumes: [{name: mine, configMap: {name: mine}}]
                volumeMounts: [{name: mine, mountPath: /game/mine}]
                containerPort: %1$d
                service: {port: %1$d}
                """.formatted(Installation.freePort()));
    }

    private LocalPod pod(String name) throws Exception {
        api.await(name + " is admitted", () -> api.exists(path("pods/" + name)));
        return local(api.get(path("pods/" + name)));
    }

    /** At an address of its own, since the nodes' ports are fixed. */
    private LocalPod local(JsonNode pod) throws IOException {
        var random = new Random();
        String address = "127.1." + random.nextInt(256) + "." + random.nextInt(1, 255);
        return new LocalPod(api, containers, folder, pod, address);
    }

    private void runJob(String name, String spec, LocalPod service) throws Exception {
        api.create(path("batch", "jobs"), "{metadata: {name: %s}, spec: %s}".formatted(name, spec));
        String pods = path("pods?labelSelector=job-name%3D" + name);
        api.await(name + " is admitted", () -> !api.get(pods).get("items").isEmpty());
        LocalPod pod = local(api.get(pods).at("/items/0"));
        assertThat(pod.matches(api.get(path("services/coppice")).at("/spec/selector")))
                .isFalse();
        pod.start(service).exitsWith(0);
    }

    private static void awaitProbes(LocalPod pod, Program container) throws Exception {
        container.runsUntil("it has started", () -> pod.passes("startupProbe"));
        container.runsUntil("it is ready", () -> pod.passes("readinessProbe"));
        assertThat(pod.passes("livenessProbe")).isTrue();
    }

    private static void stop(LocalPod pod, Program container) throws InterruptedException {
        container.process().destroy();
        long grace = pod.pod.at("/spec/terminationGracePeriodSeconds").asLong();
        assertThat(container.process().waitFor(grace, TimeUnit.SECONDS)).isTrue();
    }

    /** The public URL of the node that has the world, or null. */
    private static @Nullable String ownerSeenBy(LocalPod node, String token) throws Exception {
        return JsonMapper.shared()
                .readTree(call(node.request("http", "/api/v1/nodes"), token))
                .get("items")
                .valueStream()
                .filter(item -> !item.get("worlds").isEmpty())
                .map(item -> item.get("url").asString())
                .findFirst()
                .orElse(null);
    }

    /** Follows the Ingress to its Service. */
    private JsonNode selectorBehind(String url) throws Exception {
        JsonNode rule = api.get(path("networking.k8s.io", "ingresses/coppice"))
                .at("/spec/rules")
                .valueStream()
                .filter(each -> url.equals("https://" + each.get("host").asString()))
                .findFirst()
                .orElseThrow();
        return api.get(path("services/"
                        + rule.at("/http/paths/0/backend/service/name").asString()))
                .at("/spec/selector");
    }

    private static String call(HttpRequest.Builder request, String token) throws Exception {
        var response = LocalPod.send(request.headers(Token.bearer(token)));
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        return response.body();
    }

    /** As the game's backend would sign it. */
    private String token(String role) throws Exception {
        return Token.of(role, "game")
                .with("aud", "game")
                .signedWith(secret("coppice-tokens", "secret").strip().getBytes(UTF_8));
    }

    private String secret(String name, String key) throws Exception {
        return new String(api.get(path("secrets/" + name)).get("data").get(key).binaryValue(), UTF_8);
    }

    private String path(String resource) {
        return "/api/v1/namespaces/" + namespace + "/" + resource;
    }

    private String path(String group, String resource) {
        return "/apis/" + group + "/v1/namespaces/" + namespace + "/" + resource;
    }

    private static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static String base64(Path file) throws IOException {
        return Base64.getEncoder().encodeToString(Files.readAllBytes(file));
    }
}
