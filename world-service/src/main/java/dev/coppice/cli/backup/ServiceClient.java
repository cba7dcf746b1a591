package dev.coppice.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Calls the REST routes under /api/v1, and repeats a call that a restart, a failover or a rate limit has refused. */
final class ServiceClient {
    private static final Set<Integer> RETRYABLE = Set.of(429, 502, 503, 504);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 3_000;

    /** The service has answered with an error. */
    static final class RefusedException extends IOException {
        private static final long serialVersionUID = 1;

        final int status;

        RefusedException(int status, String message) {
            super(message);
            this.status = status;
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final @Nullable String token;
    private final Duration timeout;
    private final Duration retryFor;

    /** False at first and after a call has run out of retries, so that a wrong or dead address costs no more waiting. */
    private boolean isReachable;

    ServiceClient(String url, @Nullable String token, Duration timeout, Duration retryFor) {
        this.url = url;
        this.token = token;
        this.timeout = timeout;
        this.retryFor = retryFor;
    }

    /** Checks the token's role before anything is sent or written. Returns the only world that it is for, if it has one. */
    @Nullable
    String requireRole(String... roles) throws IOException {
        JsonNode me = get("/me");
        String role = me.path("role").asString("");
        if (!List.of(roles).contains(role)) {
            throw new IOException("this needs a token with the role " + String.join(" or ", roles) + ", not " + role);
        }
        return me.hasNonNull("world") ? me.get("world").asString() : null;
    }

    /** The stored worlds that the token covers, without matches. */
    SortedSet<String> worlds() throws IOException {
        var names = new TreeSet<String>();
        forEachItem("/backups", item -> names.add(item.path("world").asString()));
        return names;
    }

    /** Whether its database has a record of a good backup of any of these. */
    boolean remembersBackupOf(List<String> worlds) throws IOException {
        var remembered = new HashSet<String>();
        forEachItem("/backups", item -> {
            if (item.hasNonNull("lastGoodAt")) {
                remembered.add(item.path("world").asString());
            }
        });
        return worlds.stream().anyMatch(remembered::contains);
    }

    void forEachItem(String path, IOConsumer<JsonNode> action) throws IOException {
        JsonNode page = get(path);
        while (true) {
            if (!page.path("items").isArray()) {
                throw new IOException("the answer to " + path + " is not a list");
            }
            for (JsonNode item : page.path("items")) {
                action.accept(item);
            }
            if (!page.hasNonNull("next")) {
                return;
            }
            page = get(path + "?after=" + URLEncoder.encode(page.get("next").asString(), UTF_8));
        }
    }

    JsonNode get(String path) throws IOException {
        return call(request(path), null);
    }

    JsonNode post(String path, Object body) throws IOException {
        byte[] json = JsonMapper.shared().writeValueAsBytes(body);
        return call(
                request(path).header("Content-Type", "application/json").POST(BodyPublishers.ofByteArray(json)), null);
    }

    void download(String path, Path file) throws IOException {
        call(request(path), file);
    }

    /** Its retries share an idempotency key, so it is applied once. */
    JsonNode upload(String path, Path file) throws IOException {
        return call(
                request(path)
                        .header("Content-Type", "application/zip")
                        .header("Idempotency-Key", UUID.randomUUID().toString())
                        .PUT(BodyPublishers.ofFile(file)),
                null);
    }

    private HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(URI.create(url + "/api/v1" + path));
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    private JsonNode call(HttpRequest.Builder request, @Nullable Path into) throws IOException {
        long pauseMillis = FIRST_PAUSE_MILLIS;
        Long firstFailureNanos = null;
        try {
            while (true) {
                long waitedMillis;
                try {
                    return send(request.build(), into);
                } catch (IOException e) {
                    firstFailureNanos = firstFailureNanos == null ? System.nanoTime() : firstFailureNanos;
                    waitedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - firstFailureNanos);
                    boolean mayPass =
                            e instanceof RefusedException refused ? RETRYABLE.contains(refused.status) : isReachable;
                    if (!mayPass || waitedMillis >= retryFor.toMillis()) {
                        isReachable = e instanceof RefusedException;
                        throw e;
                    }
                }
                Thread.sleep(Math.min(pauseMillis, retryFor.toMillis() - waitedMillis));
                pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was interrupted");
        }
    }

    private JsonNode send(HttpRequest request, @Nullable Path into) throws IOException, InterruptedException {
        // A request's own timeout ends with the headers, and would let a stalled download hang for good.
        Future<HttpResponse<byte[]>> sent = http.sendAsync(
                request,
                answer -> into != null && answer.statusCode() == 200
                        ? BodySubscribers.mapping(
                                BodySubscribers.ofFile(into, CREATE, TRUNCATE_EXISTING, WRITE), file -> new byte[0])
                        : BodySubscribers.ofByteArray());
        try {
            HttpResponse<byte[]> response = sent.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            isReachable = true;
            return read(response);
        } catch (TimeoutException e) {
            throw new IOException("the call to " + url + " took longer than --timeout", e);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IOException("the call to " + url + " failed: " + FailureMessages.describe(cause), e);
        } finally {
            sent.cancel(true);
        }
    }

    private JsonNode read(HttpResponse<byte[]> response) throws RefusedException {
        int status = response.statusCode();
        JsonNode body;
        try {
            body = response.body().length == 0
                    ? MissingNode.getInstance()
                    : JsonMapper.shared().readTree(response.body());
        } catch (JacksonException e) {
            throw new RefusedException(status, url + " answered " + status + ", and not as Coppice does");
        }
        if (status / 100 == 2) {
            return body;
        }
        String detail = response.headers()
                .firstValue("Location")
                .map(place -> "it redirects to " + place + ". Give --url the final address")
                .orElse(body.path("detail").asString("it gave no reason"));
        String advice = status == 401 && token == null ? ". Give it with --token-file or COPPICE_TOKEN" : "";
        throw new RefusedException(status, "the service answered " + status + ": " + detail + advice);
    }
}
