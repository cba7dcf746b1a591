package dev.coppice.testkit.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coppice.client.ClientOptions;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.testkit.RunningService;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One world of a {@link RunningService}. Paths are those under the world's own route. */
public record ServedWorld(RunningService service, String name, BreakableJournal journal) {
    public String path() {
        return "/api/v1/worlds/" + name;
    }

    public Reply get(String path, String... headers) {
        return service.get(path() + path, headers);
    }

    public Reply post(String path, String json) {
        return send("POST", path, json);
    }

    /** The JSON is written with single quotes. */
    public Reply send(String method, String path, String json) {
        return service.call(method, path() + path, json.replace('\'', '"'), "Content-Type", "application/json");
    }

    /** Returns once the timers and sweeps of that time have run. Sockets notice nothing. */
    public void advance(Duration time) {
        post("/clock/advance", "{'by': '" + time.toMillis() + "ms'}").ok();
    }

    /** A trusted chop that no health withstands. */
    public Reply fell(String spawner, int index) {
        return post(
                "/hits",
                "{'player': 'ann', 'damageType': 'chop', 'amount': 1000, 'spawner': '%s', 'index': %d}"
                        .formatted(spawner, index));
    }

    /** A trusted blast, which bites walls and takes nothing off resources. */
    public Reply blast(double x, double y, double z, double radius, double depth) {
        return post(
                "/hits",
                "{'player': 'ann', 'damageType': 'blast', 'amount': 0, 'at': %s, 'radius': %s, 'depth': %s}"
                        .formatted(List.of(x, y, z), radius, depth));
    }

    /** As the server has it, such as {@code standing}. */
    public String state(String spawner, int index) {
        return get("/spawners/" + spawner + "/instances/" + index)
                .ok()
                .get("state")
                .asString();
    }

    public String hash() {
        return get("/hashes").ok().get("world").asString();
    }

    public int clients() {
        return get("").ok().get("clients").asInt();
    }

    /** This world's one series with that name and those labels, each written {@code kind=live}. */
    public double metric(String metric, String... labels) {
        String[] withWorld =
                Stream.concat(Stream.of("world=" + name), Stream.of(labels)).toArray(String[]::new);
        return service.get("/actuator/prometheus").metric(metric, withWorld);
    }

    public JoinedClient joinAsPlayer(String player, double x, double y, double z) {
        return service.join(ClientOptions.player(name, player).startAt(x, y, z));
    }

    public JoinedClient joinAsObserver() {
        return service.join(ClientOptions.observer(name, "observer"));
    }

    public JoinedClient joinAsServer() {
        return service.join(ClientOptions.server(name, "game-server"));
    }

    /** A good hello from an observer, to send on a {@link RawSocket} or to spoil first. */
    public Proto.Hello.Builder hello() {
        return Proto.Hello.newBuilder()
                .setProtocolVersion(Protocol.VERSION)
                .setWorld(name)
                .setRole(Proto.Role.ROLE_OBSERVER)
                .setSubject("raw");
    }

    /** Waits until each client holds what the server holds. */
    public void awaitInStep(JoinedClient... clients) {
        for (JoinedClient client : clients) {
            await().untilAsserted(() -> assertThat(client.hash()).isEqualTo(hash()));
        }
    }
}
