package dev.coppice.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.client.Targets;
import dev.coppice.protocol.Proto;
import dev.coppice.testkit.running.RawSocket;
import dev.coppice.testkit.running.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class EventRoutesTest extends HistoryFixture {
    @Test
    void everyKindOfChangeIsAnEvent() {
        shoot("ann", 1.1, 1.1, 0.01);
        world.post("/walls/low/repair", "{}").ok();
        world.post("/walls/low/erode", "{'depth': 0.01}").ok();
        world.send("PATCH", "/walls/low", "{'owner': 'ann'}").ok();
        build("ann", "shed", "[30, 0, 0]");
        remove("ann", "low");
        int planted = world.post("/spawners/wood/instances", "{'key': 'k', 'mesh': 'Oak', 'at': [9, 9, 0]}")
                .json()
                .get("index")
                .asInt();
        world.send("DELETE", "/spawners/wood/instances/" + planted, "");
        chop("ann", 0, 10);
        world.post("/respawn", "{'force': true}").ok();
        world.send("PUT", "/territories/claim", "{'circle': {'center': [0, 0], 'radius': 5}}");
        world.send("PUT", "/blockers/barn", "{'type': 'building', 'at': [0, 0, 0]}");
        world.send("PATCH", "/network", "{'burstBytes': 20000}").ok();
        world.post("/wipe", "{'walls': true}").ok();
        world.send("DELETE", "", "");

        Reply events = world.get("/events");

        // A command that outlasts a pass has an event in each.
        List<String> kinds = events.each("kind");
        assertThat(IntStream.range(0, kinds.size())
                        .filter(i -> i == 0 || !kinds.get(i).equals(kinds.get(i - 1)))
                        .mapToObj(kinds::get))
                .containsExactly(
                        "create",
                        "hit",
                        "repair",
                        "erode",
                        "change",
                        "build",
                        "collapse",
                        "remove",
                        "plant",
                        "remove",
                        "hit",
                        "respawn",
                        "territory",
                        "blocker",
                        "settings",
                        "wipe",
                        "delete");
        assertThat(events.each("subject").subList(1, kinds.size())).containsOnly("dev");
        assertThat(events.each("cursor"))
                .map(cursor -> Integer.valueOf(cursor.split("-", -1)[1]))
                .isEqualTo(IntStream.rangeClosed(1, kinds.size()).boxed().toList());
    }

    @Test
    void aPlayersShotSaysWhoWithWhatAndWhere() {
        world.joinAsPlayer("ann", 1.1, -5, 1.1)
                .client()
                .use("rifle", Targets.point(1.1, 0, 1.1))
                .join();

        var event =
                (ObjectNode) world.get("/events?player=ann").ok().get("items").get(0);

        assertThat(Instant.parse(event.get("time").asString()))
                .isBetween(Instant.now().minusSeconds(60), Instant.now());
        assertThat(event.get("version").asLong())
                .isEqualTo(world.get("/walls/low").ok().get("epoch").asLong());
        assertThat((Object) event.remove(List.of("cursor", "time", "version"))).isEqualTo(json("""
                {'kind': 'hit', 'subject': 'ann', 'player': 'ann', 'tool': 'rifle', 'damageType': 'bullet', 'at': [1.1, 0.0, 1.1],
                 'direction': [0.0, 1.0, 0.0], 'wall': 'low', 'instances': [], 'instanceCount': 0,
                 'walls': [{'wall': 'low', 'cellsChanged': 3, 'cellsBroken': 0, 'cellsFallen': 0, 'destroyed': false}]}"""));
    }

    @Test
    void aCollapseNamesThePlayerAndWhatItDestroyed() {
        wreck("mallory");

        Reply collapses = world.get("/events?wall=high&kind=collapse");

        assertThat(collapses.each("player")).containsOnly("mallory");
        List<JsonNode> onHigh = collapses.json().findParents("cellsFallen").stream()
                .filter(wall -> wall.get("wall").asString().equals("high"))
                .toList();
        assertThat(onHigh.stream()
                        .mapToInt(wall -> wall.get("cellsFallen").asInt())
                        .sum())
                .isEqualTo(100);
        assertThat(onHigh)
                .map(wall -> wall.get("destroyed").asBoolean())
                .endsWith(true)
                .containsOnlyOnce(true);
    }

    @Test
    void aSweepIsOneEvent() {
        chop("ann", 0, 10);
        chop("bob", 1, 10);

        world.advance(Duration.ofHours(3));

        assertThat(world.get("/events?kind=sweep").each("instanceCount")).containsExactly("2");
    }

    @Test
    void itFiltersAndPagesInBothOrders() {
        chop("ann", 0, 1);
        Instant between = now();
        chop("bob", 1, 1);
        shoot("cy", 1, 1, 0.01);

        assertThat(world.get("/events?spawner=wood").each("player")).containsExactly("ann", "bob");
        assertThat(world.get("/events?spawner=wood&index=1").each("player")).containsExactly("bob");
        assertThat(world.get("/events?area=0,0,30").each("player")).containsExactly("ann", "cy");
        assertThat(world.get("/events?kind=hit,build&until=" + between).each("player"))
                .containsExactly("ann");
        assertThat(world.get("/events?since=" + between.atOffset(ZoneOffset.ofHours(2)))
                        .each("player"))
                .containsExactly("bob", "cy");
        assertThat(world.get("/events?until=2h").each("kind")).isEmpty();
        Reply newest = world.get("/events?order=newest&limit=2&since=2h").has("{'more': true}");
        assertThat(newest.each("player")).containsExactly("cy", "bob");
        assertThat(world.get("/events?order=newest&after="
                                + newest.json().get("next").asString())
                        .has("{'more': false}")
                        .each("kind"))
                .containsExactly("hit", "create");
    }

    @Test
    void aWaitEndsWithTheFirstEventThatMatches() {
        String cursor = world.get("/events?after=now").ok().get("next").asString();
        var waiting = CompletableFuture.supplyAsync(() -> world.get("/events?wait=25s&player=bob&after=" + cursor));

        chop("ann", 0, 1);
        chop("bob", 0, 1);

        assertThat(waiting.join().each("player")).containsExactly("bob");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after=abc-1          | 410 | not from this feed
            after=soon           | 400 | after must be a cursor
            kind=explosion       | 400 | each kind must be one of blocker, build
            since=yesterday      | 400 | since must be an instant with its zone
            until=2030-01-31T18:00 | 400 | until must be an instant with its zone
            order=up             | 400 | order must be oldest or newest
            order=newest&wait=1s | 400 | wait needs order=oldest
            index=3              | 400 | spawner
            player=              | 400 | player must have 1 to
            limit=0              | 400 | limit must be from 1
            """)
    void aBadSearchIsRefused(String query, int status, String words) {
        world.get("/events?" + query).isProblem(status, words);
    }

    @Test
    void aWallAndAnInstanceAreReadAsTheyWere() {
        shoot("ann", 1.1, 1.1, 0.01);
        chop("ann", 0, 4);
        JsonNode cells = world.get("/walls/low/cells").ok();
        String hash = world.get("/walls/low").ok().get("hash").asString();
        Instant then = now();
        wreck("mallory");
        remove("mallory", "low");
        build("mallory", "shed", "[30, 0, 0]");
        chop("mallory", 0, 10);

        assertThat((Object) world.get("/walls/low/cells?time=" + then).ok()).isEqualTo(cells);
        world.get("/walls/low?time=" + then).has("{'damagedCells': 3, 'hash': '%s'}".formatted(hash));
        world.get("/spawners/wood/instances/0?time=" + then).has("{'state': 'standing', 'remaining': 6.0}");
        world.get("/walls/shed/cells?time=" + then).isProblem(404, "there was no wall named 'shed'");
        world.get("/walls/low/cells?time=1d").isProblem(410, "the history that is kept begins at");
        world.post("/wipe", "{'walls': true}").ok();
        world.get("/walls/low/cells?time=" + then).isProblem(410, "by a wipe");
        world.get("/spawners/wood/instances/0?time=" + then).has("{'remaining': 6.0}");
    }

    @Test
    void aGameServerReadsTheFeedOnItsSocket() {
        chop("ann", 0, 1);
        RawSocket game = service.openSocket().send(world.hello().setRole(Proto.Role.ROLE_SERVER));

        Proto.EventPage first = read(game, "", "hit");
        assertThat(first.getEventsList()).map(Proto.Event::getPlayer).containsExactly("ann");
        game.send(readEvents(first.getNext()));
        wreck("mallory");

        assertThat(nextPage(game).getEvents(0).getWalls(0).getCellsBroken()).isPositive();
        assertThat(read(game, "abc-1").getCursorLost()).isTrue();
        assertThat(read(service.openSocket().send(world.hello()), "").getError())
                .isEqualTo("only a server connection may read events");
    }

    private static Proto.EventPage read(RawSocket socket, String after, String... kinds) {
        return nextPage(socket.send(readEvents(after, kinds)));
    }

    private static Proto.ClientMessage readEvents(String after, String... kinds) {
        return Proto.ClientMessage.newBuilder()
                .setReadEvents(Proto.ReadEvents.newBuilder().setAfter(after).addAllKinds(List.of(kinds)))
                .build();
    }

    private static Proto.EventPage nextPage(RawSocket socket) {
        List<RawSocket.Received> frames = socket.readUntil(
                frame -> frame.opcode() == RawSocket.BINARY && frame.message().hasEvents());
        return frames.get(frames.size() - 1).message().getEvents();
    }
}
