#include <doctest/doctest.h>

#include <functional>
#include <utility>

#include "coppice/client.hpp"
#include "script.hpp"

namespace coppice {
namespace {

using proto::Outcome;
using Lines = std::vector<std::string>;

/// A client, with the test at both of its ends.
struct Game final : Socket, ClientListener {
    Game() {
        options.world = "dell";
        options.role = proto::Role::Player;
        options.clock = [this] { return now; };
    }

    void open(const std::string& url) override {
        CHECK(!std::exchange(isOpen, true));
        openedUrls.push_back(url);
    }

    void send(std::string_view message) override {
        CHECK(isOpen);
        CHECK(message.size() <= 65536);
        CHECK(detail::wire::decode(message, sent.emplace_back()));
    }

    [[nodiscard]] bool canSend() const override { return writable; }
    void close() override { CHECK(std::exchange(isOpen, false)); }
    void onBatch(const Replica& /*world*/, const Batch& /*batch*/) override { events.emplace_back("batch"); }
    void onDisconnect(int code, const std::string& /*reason*/) override {
        events.push_back("lost " + std::to_string(code));
    }
    void onClose(int code, const std::string& reason) override {
        events.push_back(std::to_string(code) + " " + reason);
    }
    void onLog(const std::string& line) override { events.push_back(line); }
    void onFeedEvent(const proto::Event& event) override {
        events.push_back(event.cursor);
        if (afterFeedEvent) afterFeedEvent();
    }

    Client& start() {
        client.emplace("ws://first/ws", options, *this, *this).tick();
        return *client;
    }

    Client& join() {
        start().opened();
        client->received(script::welcome());
        return *client;
    }

    void advance(std::int64_t millis) {
        for (const std::int64_t end = now + millis; now < end; client->tick()) now += 5;
    }

    /// Returns how long the client waited.
    std::int64_t awaitOpen() {
        const std::int64_t from = now;
        while (!isOpen && now - from < 60'000) advance(5);
        return now - from;
    }

    void rejoin(std::uint64_t incarnation = 1) {
        awaitOpen();
        client->opened();
        client->received(script::welcome(incarnation, false));
    }

    Result chop(std::uint32_t tree) {
        const auto onAnswer = [this](const proto::Answer& answer) { outcomes.push_back(answer.outcome); };
        return client->use("axe", targets::instance("grove", tree), onAnswer);
    }

    [[nodiscard]] Lines cursorsAskedFor() const {
        Lines cursors;
        for (const proto::ClientMessage& message : sent) {
            if (message.readEvents) cursors.push_back(message.readEvents->after);
        }
        return cursors;
    }

    ClientOptions options;
    std::int64_t now = 0;
    bool isOpen = false;
    bool writable = true;
    Lines openedUrls;
    Lines events;
    std::vector<proto::ClientMessage> sent;
    std::vector<Outcome> outcomes;
    std::function<void()> afterFeedEvent;
    std::optional<Client> client;
};

TEST_CASE("the hello asks for impacts only if the option is set") {
    for (const bool wanted : {false, true}) {
        Game game;
        game.options.impacts = wanted;
        game.join();
        CHECK(game.sent.at(0).hello->impacts == wanted);
    }
}

TEST_CASE("an answer has a round's entry and exit points") {
    Game game;
    proto::Answer got;
    CHECK(game.join().use("rifle", {}, [&](const proto::Answer& answer) { got = answer; }).ok());
    game.advance(5);
    // Sequence 1, then fields 25 and 26 with an x of 1 and of 2.
    using namespace std::string_literals;
    proto::ServerMessage message;
    CHECK(detail::wire::decode("\x08\x01\xca\x01\x09\x09\0\0\0\0\0\0\xf0\x3f\xd2\x01\x09\x09\0\0\0\0\0\0\0\x40"s,
                               message.answers.emplace_back()));
    game.client->received(detail::wire::encode(message));
    CHECK(got.entry.value_or(proto::Vec3()).x == 1);
    CHECK(got.exit.value_or(proto::Vec3()).x == 2);
}

TEST_CASE("a message that comes a byte at a time is applied once, at its end") {
    Game game;
    Client& client = game.join();

    for (const char byte : script::change({2, 7}, InstanceState::Gone)) client.received({&byte, 1}, false);
    CHECK(game.events.empty());
    client.received({}, true);

    CHECK(game.events == Lines{"batch"});
    CHECK(client.world()->hidden("grove") == detail::Indices{2, 7});
}

TEST_CASE("half a message from a broken link is not joined to the next connection's first") {
    Game game;
    Client& client = game.join();
    client.received("\x22\x7f", false);
    client.lost(1006, "");

    game.rejoin();

    CHECK(client.isConnected());
    CHECK(client.stats().link.reconnects == 1);
}

TEST_CASE("fragments past 16 KiB end the client") {
    Game game;
    game.join().received(std::string(16384, 'x'), false);
    CHECK(game.events.empty());

    game.client->received("x", false);

    CHECK(game.events == Lines{"4000 the server sent a message over 16 KiB"});
    CHECK(!game.isOpen);
}

TEST_CASE("what is asked in one frame goes in one message, with the layout that its indices are from") {
    Game game;
    game.join().moveTo({1, 2, 3});
    game.chop(4);
    game.client->tick();

    REQUIRE(game.sent.size() == 2);
    REQUIRE(game.sent[1].requests.size() == 2);
    CHECK(game.sent[1].requests[0].move->to->y == 2);
    CHECK(game.sent[1].requests[1].useTool->target->layout == 0xabc);
}

TEST_CASE("a use can give a yaw and an owner, and a hit the player's groups") {
    Game game;
    Client& client = game.join();
    client.useToPlace("hammer", targets::point({1, 2, 0}), 90, "clan");
    client.hitWithGroups("ann", {"chop", 1}, targets::instance("grove", 2), {"clan", "guild"});
    client.tick();

    const std::vector<proto::Request>& requests = game.sent.back().requests;
    const proto::UseTool use = requests.at(0).useTool.value_or(proto::UseTool());
    CHECK(use.yaw == 90);
    CHECK(use.owner == "clan");
    CHECK(requests.at(1).groups == Lines{"clan", "guild"});
    CHECK(requests.at(1).hit.value_or(proto::Hit()).target.value_or(proto::Target()).layout.has_value());
}

TEST_CASE("a report of a player has a view's radius only if it is given one") {
    Game game;
    Client& client = game.join();
    client.reportPlayer("ann", proto::Vec3{1, 2, 0});
    client.reportPlayerWithView("bob", proto::Vec3{3, 4, 0}, 150);
    client.tick();

    const std::vector<proto::Request>& requests = game.sent.back().requests;
    CHECK(requests.at(0).reportPlayer.value_or(proto::PlayerAt()).player == "ann");
    CHECK(requests.at(0).reportPlayer.value_or(proto::PlayerAt()).viewRadius == 0);
    CHECK(requests.at(1).reportPlayer.value_or(proto::PlayerAt()).viewRadius == 150);
}

TEST_CASE("a game built for another layout is told, and aims by its own") {
    Game game;
    game.options.builtFor = {{"grove", 0xdef}};
    CHECK(game.join().world()->staleSpawners() == Lines{"grove"});
    game.chop(4);
    game.client->tick();

    CHECK(game.sent[0].hello->builtFor[0].hash == 0xdef);
    CHECK(game.sent[1].requests[0].useTool->target->layout == 0xdef);
}

TEST_CASE("a cached layout is used if it is the world's, and ignored if it is damaged") {
    Game game;
    const std::string bytes = game.join().world()->layoutBytes();
    Game later;
    later.options.cachedLayout = bytes;
    later.start().opened();
    later.client->received(script::welcome(1, false));
    CHECK(later.client->isConnected());

    Game damaged;
    damaged.options.cachedLayout = bytes.substr(0, bytes.size() - 1);
    damaged.start().opened();
    CHECK(!damaged.sent[0].hello->cachedLayout);
}

TEST_CASE("a request with no answer is sent again under its sequence, until it is not refused") {
    Game game;
    Client& client = game.join();
    client.moveTo({1, 2, 3});
    game.chop(4);
    client.tick();
    client.lost(1001, "stopping");
    game.rejoin();

    REQUIRE(game.sent.size() == 4);
    CHECK(game.sent[2].hello->senderId == game.sent[0].hello->senderId);
    CHECK(game.sent[2].requests[0].move->to->z == 3);
    CHECK(game.sent[3].requests[0].sequence == 1);

    client.received(script::answer(1, Outcome::Unavailable));
    game.advance(200);
    client.received(script::answer(1, Outcome::Destroyed));
    CHECK(game.sent.size() == 5);
    CHECK(game.outcomes == std::vector{Outcome::Destroyed});
}

TEST_CASE("a request expires in a world that was made anew, and when the client ends") {
    Game game;
    Client& client = game.join();
    game.chop(4);
    client.lost(4012, "wiped");
    game.rejoin(2);
    CHECK(game.outcomes == std::vector{Outcome::Expired});
    CHECK(game.sent.back().requests.empty());

    game.chop(5);
    client.close();
    CHECK(game.outcomes == std::vector{Outcome::Expired, Outcome::Expired});
    CHECK(game.chop(6).error == "closed with 1000: closed by the game");
}

TEST_CASE("requests wait while the socket is full, up to a bound") {
    Game game;
    game.join();
    game.writable = false;
    for (int count = 0; count < 4096; ++count) CHECK(game.chop(1).ok());
    CHECK(game.chop(1).error == "4096 requests are waiting for their answers");
    game.advance(100);
    CHECK(game.sent.size() == 1);

    game.writable = true;
    game.client->tick();
    CHECK(game.sent.size() == 5);
    CHECK(game.sent.back().requests.size() == 1024);
}

TEST_CASE("a request that fits in no message is refused") {
    Game game;
    CHECK(game.join().use(std::string(65536, 'a'), {}).error == "a request must fit in 65536 bytes");
}

TEST_CASE("a callback can close the client, which then tells it nothing more") {
    Game game;
    Client& client = game.join();
    client.use("axe", {}, [&](const proto::Answer& /*answer*/) { client.close(); });

    client.received(script::answer(1, Outcome::Damaged) + script::change({2}, InstanceState::Gone));

    CHECK(game.events == Lines{"1000 closed by the game"});
}

TEST_CASE("the wait doubles up to ten seconds, and a steady connection resets it") {
    Game game;
    Client& client = game.join();
    for (const std::int64_t longest : {250, 500, 1000, 2000, 4000, 8000, 10'000, 10'000}) {
        client.lost(1006, "");
        const std::int64_t waited = game.awaitOpen();
        CHECK(waited >= longest / 2);
        CHECK(waited <= longest);
    }
    game.rejoin();
    game.advance(5000);
    client.lost(1006, "");
    CHECK(game.awaitOpen() <= 250);
}

TEST_CASE("a redirect is followed at once, and a lost node is tried last") {
    Game game;
    proto::ServerMessage redirect;
    redirect.redirect = "ws://owner/ws";
    proto::ServerMessage others;
    others.otherUrls = {"ws://first/ws", "ws://third/ws"};
    Client& client = game.start();
    client.opened();
    client.received(detail::wire::encode(redirect));
    CHECK(!game.isOpen);
    CHECK(game.awaitOpen() <= 5);
    client.opened();
    client.received(script::welcome() + script::change({2}, InstanceState::Gone) + detail::wire::encode(others));
    game.chop(4);

    for (int failures = 0; failures < 2; ++failures) {
        client.lost(1006, "");
        game.awaitOpen();
    }
    client.opened();
    client.received(detail::wire::encode(redirect));
    game.rejoin();

    CHECK(game.openedUrls ==
          Lines{"ws://first/ws", "ws://owner/ws", "ws://first/ws", "ws://third/ws", "ws://owner/ws"});
    CHECK(game.sent[game.sent.size() - 2].hello->resume->version == 1);
    CHECK(game.sent.back().requests[0].sequence == 1);
}

TEST_CASE("a redirect that would send the token without TLS is not followed") {
    Game game;
    proto::ServerMessage redirect;
    redirect.redirect = "ws://plain/ws";
    Client& client = game.client.emplace("wss://first/ws", game.options, game, game);
    client.tick();
    client.opened();
    client.received(detail::wire::encode(redirect));

    CHECK(game.events == Lines{"4013 cannot follow a redirect from wss://first/ws to ws://plain/ws"});
}

TEST_CASE("a failed first attempt, and a refusal that would come again, are not repeated") {
    Game first;
    first.start().lost(1006, "nothing answers there");
    CHECK(first.events == Lines{"1006 nothing answers there"});

    Game kicked;
    kicked.join().lost(4010, "by an admin");
    kicked.advance(20'000);
    CHECK(kicked.openedUrls.size() == 1);
    CHECK(kicked.events == Lines{"4010 by an admin"});
}

TEST_CASE("a silent server, and a socket that never opens, count as broken links") {
    Game game;
    game.join();
    game.advance(14'900);
    CHECK(game.events.empty());
    game.advance(200);
    CHECK(game.events == Lines{"lost 1006"});

    game.advance(20'300);
    CHECK(game.events.size() == 2);
}

TEST_CASE("in a cluster, a silent node is given up sooner") {
    Game game;
    Client& client = game.join();
    proto::ServerMessage others;
    others.otherUrls = {"ws://other/ws"};
    client.received(detail::wire::encode(others));
    game.advance(6'400);
    CHECK(game.events.empty());
    game.advance(200);
    CHECK(game.events == Lines{"lost 1006"});
}

TEST_CASE("a first connection has a minute to open") {
    Game game;
    game.start();
    game.advance(59'000);
    CHECK(game.events.empty());
    game.advance(2'000);
    CHECK(game.events == Lines{"1006 the connection took too long to open"});
}

TEST_CASE("a token is asked for before each connection, and halfway through its life") {
    Game game;
    int asked = 0;
    game.options.askForToken = [&](Client& /*client*/) { ++asked; };
    Client& client = game.start();
    CHECK(game.openedUrls.empty());
    client.setToken("first");
    game.rejoin();
    CHECK(game.sent[0].hello->token == "first");

    proto::ServerMessage life;
    life.tokenMillisLeft = 10'000;
    client.received(script::welcome() + detail::wire::encode(life));
    game.advance(4900);
    CHECK(asked == 1);
    game.advance(200);
    CHECK(asked == 2);
    client.setToken("second");
    client.tick();
    CHECK(game.sent.back().token == "second");

    client.lost(4002, "expired");
    game.advance(300);
    CHECK(asked == 3);
    CHECK(!game.isOpen);
}

TEST_CASE("a bad view is refused, in the options too") {
    Game game;
    CHECK(game.join().setView({0, {{0, 0, -1}}}).error == "a view needs finite numbers, and radii above 0");
    CHECK(game.client->setView({50, {}}).ok());
    game.client->tick();
    CHECK(game.sent.back().view->radius == 50);

    Game observer;
    observer.options.role = proto::Role::Observer;
    observer.options.view.radius = 50;
    observer.start();
    CHECK(observer.events == Lines{"4000 only a player's view can have a radius"});
}

TEST_CASE("the feed is followed from before the join, and from its cursor after a redirect") {
    Game game;
    REQUIRE(game.start().followEvents("a-0").ok());
    game.rejoin();
    CHECK(game.cursorsAskedFor().empty());
    game.client->received(script::welcome());
    game.client->received(script::eventPage("a-0", {"a-1", "a-2"}));

    proto::ServerMessage redirect;
    redirect.redirect = "ws://second/ws";
    game.client->received(detail::wire::encode(redirect));
    game.rejoin();

    CHECK(game.events == Lines{"a-1", "a-2", "lost 4013"});
    CHECK(game.cursorsAskedFor() == Lines{"a-0", "a-2", "a-2"});
}

TEST_CASE("a callback that stops, moves or closes gets no more of its page") {
    Game game;
    Client& client = game.join();
    client.followEvents("a-0");
    client.tick();
    std::string cursor = "a-1";
    Lines asked{"a-0"};
    SUBCASE("stops") {
        game.afterFeedEvent = [&] { client.stopFollowingEvents(); };
    }
    SUBCASE("moves") {
        game.afterFeedEvent = [&] { client.followEvents("a-7"); };
        cursor = asked.emplace_back("a-7");
    }
    SUBCASE("closes") {
        game.afterFeedEvent = [&] { client.close(); };
    }

    client.received(script::eventPage("a-0", {"a-1", "a-2"}));

    CHECK(game.events.front() == "a-1");
    CHECK(game.events.back() != "a-2");
    CHECK(client.eventCursor() == cursor);
    CHECK(game.cursorsAskedFor() == asked);
}

TEST_CASE("following is refused for a cursor that is too long, and once the client has ended") {
    Game game;
    game.join().followEvents("a-0");

    CHECK(game.client->followEvents(std::string(1024, 'a')).error == "a cursor and its kinds must fit in 1024 bytes");
    game.client->close();
    CHECK(game.client->followEvents("a-5").error == "the client has ended");
    CHECK(game.client->eventCursor() == "a-0");
}

TEST_CASE("a STAT line comes every five seconds") {
    Game game;
    game.options.statLines = true;
    game.join().received(script::change({7}, InstanceState::Gone));
    game.advance(5100);

    const std::string rate = std::to_string(game.client->bytesReceived() / 5);
    CHECK(game.events.back() == "STAT world=dell version=1 hash=" + hex(game.client->world()->hash()) +
                                    " items=1 bytesPerSecond=" + rate + " desyncs=0 from=client-42");
}

} // namespace
} // namespace coppice
