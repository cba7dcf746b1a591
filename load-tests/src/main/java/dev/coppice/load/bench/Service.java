package dev.coppice.load.bench;

import java.util.UUID;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import java.time.Instant;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.List;
import java.net.http.HttpResponse;
import java.util.HexFormat;
import java.net.http.HttpRequest;
import tools.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import static java.time.Duration.ofMinutes;

import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
/** coppice.jar, running as it ships: with tokens, SQLite, hashes and keyframes. */
final class Service implements Server {
    private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String secret = UUID.randomUUID().toString();
    private final ServerProcess process;

    /** Serves these folders, and the worlds that the data folder holds. */
    Service(Lab lab, Path data, List<Path> worlds, String... options) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(lab.java(lab.serviceJar(), "serve", "--port=0", "--server.address=127.0.0.1", "--data-dir=" + data));
        builder.command().addAll(List.of(options));
        worlds.forEach(world -> builder.command().add(world.toString()));
        // Whatever this shell says of a real service, such as its database, must not reach this one.
        builder.environment().keySet().removeIf(name -> name.toUpperCase(Locale.ROOT).matches("(SPRING|COPPICE|SERVER|MANAGEMENT)[_.].*"));
        builder.environment().put("COPPICE_TOKENS_SECRET", secret);
        Path folder = lab.newFolder();
        this.process = new ServerProcess(builder.directory(folder.toFile()), folder.resolve("log"));
    }

    static Service of(Lab lab, String worldFile, String... options) throws IOException, InterruptedException {
        return new Service(lab, lab.newFolder(), List.of(lab.world(worldFile)), options);
    }

    @Override
    public ServerProcess process() {
        return process;
    }

    @Override
    public Client connect(Generator generator, Seat seat) {
        return seat.witness() == null ? skim(generator, seat) : connect(generator, LibraryClient.of(generator, seat, token(seat), seat.witness()));
    }

    SkimmingClient skim(Generator generator, Seat seat) {
        return connect(generator, new SkimmingClient(generator, seat, token(seat)));
    }

    <C extends Client> C connect(Generator generator, C client) {
        generator.connect(process.url(), client);
        return client;
    }

    String token(Seat seat) {
        return token(seat.role().name().replace("ROLE_", "").toLowerCase(Locale.ROOT), seat.name());
    }

    int worldHash(String world) throws IOException, InterruptedException {
        return HexFormat.fromHexDigits(call("GET", world).required("hash").asString());
    }

    /** Calls a route under /api/v1/worlds, as an admin. */
    JsonNode call(String method, String route) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://" + process.url().getAuthority() + "/api/v1/worlds/" + route))
                .header("Authorization", "Bearer " + token("admin", "bench"))
                .timeout(ofMinutes(1))
                .method(method, HttpRequest.BodyPublishers.noBody());
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(method + " " + route + " answered " + response.body());
        }
        return JsonMapper.shared().readTree(response.body());
    }

    private String token(String role, String subject) {
        var claims = Map.<String, Object>of("sub", subject, "role", role, "exp", Instant.now().plus(Duration.ofDays(2)).getEpochSecond());
        var token = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), new Payload(claims));
        try {
            token.sign(new MACSigner(secret));
        } catch (JOSEException e) {
            throw new IllegalStateException("HS256 is part of every JDK", e);
        }
        return token.serialize();
    }
}
