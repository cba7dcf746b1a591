package dev.coppice.load.bench.server;

import static java.time.Duration.ofMinutes;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.PlacementSource;
import dev.coppice.load.bench.client.BenchClient;
import dev.coppice.load.bench.client.BlockingClient;
import dev.coppice.load.bench.client.ClientSpec;
import dev.coppice.load.bench.client.LibraryClient;
import dev.coppice.load.bench.client.LightweightClient;
import dev.coppice.load.bench.client.LoadGenerator;
import dev.coppice.load.bench.process.SelfSignedKey;
import dev.coppice.load.bench.process.ServerProcess;
import dev.coppice.load.bench.world.TreePositions;
import dev.coppice.load.bench.world.WorldFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** coppice.jar, running as it ships: with tokens, SQLite, hashes and keyframes. */
public final class CoppiceServer implements AutoCloseable {
    private static final String WORLDS = "/api/v1/worlds";

    /**
     * One thread at one address makes the keys of thousands of clients, which are silent meanwhile. The service would
     * take them for a flood, though they stand for a machine each.
     */
    private static final String ADMIT_SLOW_HANDSHAKES = "--coppice.anonymous-per-address=20000";

    private final HttpClient http;
    private final @Nullable SelfSignedKey tls;
    private final String secret = UUID.randomUUID().toString();
    private final ServerProcess process;

    /** Serves the worlds that the data folder holds. */
    public CoppiceServer(BenchEnvironment env, Path data, String... options) throws IOException, InterruptedException {
        this(env, data, null, List.of(), List.of(options));
    }

    /** The same over TLS. */
    public CoppiceServer(BenchEnvironment env, Path data, SelfSignedKey tls) throws IOException, InterruptedException {
        this(
                env,
                data,
                tls,
                List.of(),
                Stream.concat(tls.serviceOptions().stream(), Stream.of(ADMIT_SLOW_HANDSHAKES))
                        .toList());
    }

    /** With an empty data folder. The run's own Java options override the heap. */
    public static CoppiceServer withHeap(BenchEnvironment env, int heapMib) throws IOException, InterruptedException {
        return new CoppiceServer(env, env.newFolder(), null, List.of("-Xmx" + heapMib + "m"), List.of());
    }

    private CoppiceServer(
            BenchEnvironment env,
            Path data,
            @Nullable SelfSignedKey tls,
            List<String> javaOptions,
            List<String> options)
            throws IOException, InterruptedException {
        var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        this.http = (tls == null ? client : client.sslContext(tls.clientContext())).build();
        this.tls = tls;
        var builder = new ProcessBuilder(
                env.java(env.serviceJar(), "serve", "--port=0", "--server.address=127.0.0.1", "--data-dir=" + data));
        builder.command().addAll(1, javaOptions);
        builder.command().addAll(options);

        // The environment may configure a real service, such as its database. This one must not inherit that.
        builder.environment()
                .keySet()
                .removeIf(name -> name.toUpperCase(Locale.ROOT).matches("(SPRING|COPPICE|SERVER|MANAGEMENT)[_.].*"));
        builder.environment().put("COPPICE_TOKENS_SECRET", secret);
        Path folder = env.newFolder();
        this.process = new ServerProcess(builder.directory(folder.toFile()), folder.resolve("log"));
    }

    /** One of its worlds. Closing it deletes the world, and leaves the service running. */
    public final class HostedWorld implements BenchServer {
        private final String name;

        private HostedWorld(String name) {
            this.name = name;
        }

        @Override
        public ServerProcess process() {
            return process;
        }

        @Override
        public BenchClient connect(LoadGenerator generator, ClientSpec spec) {
            return CoppiceServer.this.connect(generator, spec);
        }

        @Override
        public void close() throws IOException {
            try {
                call("DELETE", name, "text/plain", new byte[0]);
            } catch (InterruptedException e) {
                // The run is ending, and takes the service with it. The caller sees the flag.
                Thread.currentThread().interrupt();
            }
        }
    }

    public HostedWorld host(String worldFile) throws IOException, InterruptedException {
        return host(WorldFiles.nameIn(worldFile), "application/yaml", worldFile.getBytes(StandardCharsets.UTF_8));
    }

    public HostedWorld host(String name, String mediaType, byte[] files) throws IOException, InterruptedException {
        call("PUT", name, mediaType, files);
        return new HostedWorld(name);
    }

    @Override
    public void close() {
        process.close();
    }

    public ServerProcess process() {
        return process;
    }

    public BenchClient connect(LoadGenerator generator, ClientSpec spec) {
        return spec.listener() == null
                ? connectLightweight(generator, spec)
                : connect(generator, LibraryClient.of(generator, spec, token(spec), spec.listener()));
    }

    public LightweightClient connectLightweight(LoadGenerator generator, ClientSpec spec) {
        return connect(generator, new LightweightClient(generator, spec, token(spec)));
    }

    public <C extends BenchClient> C connect(LoadGenerator generator, C client) {
        generator.connect(process.url(), tls, client);
        return client;
    }

    public BlockingClient joinBlocking(LoadGenerator generator, ClientSpec spec)
            throws IOException, InterruptedException {
        BlockingClient client = connect(generator, new BlockingClient(generator, spec, token(spec)));
        generator.awaitJoined(List.of(client));
        return client;
    }

    public String token(ClientSpec spec) {
        return token(spec.role().name().replace("ROLE_", "").toLowerCase(Locale.ROOT), spec.name());
    }

    /** Where the trees of the benchmark world's first spawner stand. */
    TreePositions downloadTreePositions() throws IOException, InterruptedException {
        ClientSpec spec = ClientSpec.observer(WorldFiles.WORLD, "surveyor", (tree, gone) -> {});
        try (var generator = new LoadGenerator()) {
            var client = (LibraryClient) connect(generator, spec);
            generator.awaitJoined(List.of(client));
            var options = ClientOptions.observer(spec.world(), spec.name()).token(token(spec));
            return new TreePositions(new PlacementSource(process.url(), options, null)
                    .load(generator.call(() -> client.core.world().layout().getSpawners(0))));
        }
    }

    public int worldHash(String world) throws IOException, InterruptedException {
        return HexFormat.fromHexDigits(get(world).required("hash").asString());
    }

    /** A route under /api/v1/worlds. */
    public JsonNode get(String route) throws IOException, InterruptedException {
        return JsonMapper.shared().readTree(call("GET", route, "text/plain", new byte[0]));
    }

    /** The same with a body of JSON, or of YAML for a world. */
    public JsonNode send(String method, String route, String body) throws IOException, InterruptedException {
        String mediaType = body.startsWith("{") ? "application/json" : "application/yaml";
        return JsonMapper.shared().readTree(call(method, route, mediaType, body.getBytes(StandardCharsets.UTF_8)));
    }

    /** A call with someone else's token. The path follows /api/v1/worlds, so it is empty or begins with a slash. */
    public JsonNode sendAs(String token, String method, String path, String json)
            throws IOException, InterruptedException {
        return JsonMapper.shared()
                .readTree(call(token, method, path, "application/json", json.getBytes(StandardCharsets.UTF_8)));
    }

    /** A GET of JSON with someone else's token, whatever its status. */
    public HttpResponse<InputStream> download(String route, String token) throws IOException, InterruptedException {
        var request = request(WORLDS + "/" + route, token).header("Accept", "application/json");
        return http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    }

    /** A scrape, without its comments. */
    public List<String> series() throws IOException, InterruptedException {
        var request = request("/actuator/prometheus", token("admin", "bench"));
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                .body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    /** A metric that has one series for the world. */
    public double metric(String name, String world) throws IOException, InterruptedException {
        return series().stream()
                .filter(line -> line.startsWith(name + "{") && line.contains("world=\"" + world + "\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .findAny()
                .orElseThrow(() -> new IOException("the service has no metric " + name + " for " + world));
    }

    private HttpRequest.Builder request(String path, String token) {
        return HttpRequest.newBuilder(URI.create(
                        (tls == null ? "http://" : "https://") + process.url().getAuthority() + path))
                .header("Authorization", "Bearer " + token)
                .timeout(ofMinutes(5));
    }

    private String call(String method, String route, String mediaType, byte[] body)
            throws IOException, InterruptedException {
        return call(token("admin", "bench"), method, "/" + route, mediaType, body);
    }

    private String call(String token, String method, String path, String mediaType, byte[] body)
            throws IOException, InterruptedException {
        var request = request(WORLDS + path, token)
                .header("Content-Type", mediaType)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            throw new IOException(method + " " + WORLDS + path + " answered " + response.body());
        }
        return response.body();
    }

    private String token(String role, String subject) {
        return token(role, subject, null);
    }

    /** For one world, or with null for all. */
    public String token(String role, String subject, @Nullable String world) {
        var claims = new HashMap<String, Object>(Map.of("sub", subject, "role", role));
        claims.put("exp", Instant.now().plus(Duration.ofDays(2)).getEpochSecond());
        if (world != null) {
            claims.put("world", world);
        }
        var token = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), new Payload(claims));
        try {
            token.sign(new MACSigner(secret));
        } catch (JOSEException e) {
            throw new IllegalStateException("HS256 is part of every JDK", e);
        }
        return token.serialize();
    }
}
