package dev.coppice.load.bench;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Colyseus room of load-tests/peer, running. */
final class Peer implements Server {
    /** How the room keeps which trees are gone. The sizes are those in trees.ts. */
    enum Model {
        BITSETS(1_984),
        LISTS(4_096);

        final int treesPerChunk;

        Model(int treesPerChunk) {
            this.treesPerChunk = treesPerChunk;
        }
    }

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ServerProcess process;
    private final Model model;
    private final boolean hasViews;

    private Peer(Lab lab, Model model, boolean hasViews, String content) throws IOException, InterruptedException {
        this.model = model;
        this.hasViews = hasViews;
        ProcessBuilder server = lab.peerPackage().server();
        server.command().addAll(List.of("--model=" + model.name().toLowerCase(Locale.ROOT), content));
        if (hasViews) {
            server.command().add("--views");
        }
        this.process = new ServerProcess(server, lab.newFolder().resolve("log"));
    }

    static Peer ofForest(Lab lab, Model model, boolean hasViews) throws IOException, InterruptedException {
        return new Peer(lab, model, hasViews, "--positions=" + lab.forest().writePositions(lab.newFolder()));
    }

    /** Lists make the smaller patch, but cost more to bring into a view. */
    static Peer fastest(Lab lab, boolean hasViews) throws IOException, InterruptedException {
        return ofForest(lab, hasViews ? Model.BITSETS : Model.LISTS, hasViews);
    }

    static Peer ofWalls(Lab lab, int walls) throws IOException, InterruptedException {
        return new Peer(lab, Model.BITSETS, false, "--walls=" + walls);
    }

    @Override
    public ServerProcess process() {
        return process;
    }

    /** It first asks for a seat over HTTP, as Colyseus's own clients do. Those bytes are not counted. */
    @Override
    public ColyseusClient connect(Generator generator, Seat seat) {
        var client = new ColyseusClient(
                generator, seat.witness() == null ? null : new SchemaReader(model, hasViews, seat.witness()));
        String options =
                JsonMapper.shared().writeValueAsString(Map.of("x", seat.x(), "y", seat.y(), "radius", seat.radius()));
        var request = HttpRequest.newBuilder(
                        URI.create("http://" + process.url().getAuthority() + "/matchmake/join/world"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(options));
        Supplier<CompletableFuture<HttpResponse<String>>> ask =
                () -> http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
        // Node may have closed an idle connection just as it was used.
        var unused = ask.get()
                .exceptionallyCompose(stale -> ask.get())
                .thenAccept(response ->
                        generator.connect(seatUrl(JsonMapper.shared().readTree(response.body())), client))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        generator.fail("Colyseus gave no seat: " + failure.getMessage());
                    }
                });
        return client;
    }

    @Override
    public void close() {
        process.close();
    }

    private URI seatUrl(JsonNode seat) {
        return process.url()
                .resolve(seat.required("processId").asString() + "/"
                        + seat.required("roomId").asString() + "?sessionId="
                        + seat.required("sessionId").asString());
    }
}
