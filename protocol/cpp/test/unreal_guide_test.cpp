#include <doctest/doctest.h>

#include "script.hpp"
#include "unreal_stand_ins.hpp"

#include "unreal_guide.hpp"

namespace coppice {
namespace {

TEST_CASE("the Unreal guide hides by index, dirties each component once a batch, and reconnects") {
    UInstancedStaticMeshComponent oaks;
    UInstancedStaticMeshComponent ashes;
    FCoppiceForest forest;
    const proto::Placements grove{0xabc, {"Oak", "Ash"}, {0, 1, 0, 0}, {1, 2, 3, 4}, {5, 6, 7, 8}};
    UInstancedStaticMeshComponent beforeAnEdit;
    forest.Plant("grove", grove, [&](std::string_view /*mesh*/) { return &beforeAnEdit; });
    forest.Plant("grove", grove, [&](std::string_view mesh) { return mesh == "Oak" ? &oaks : &ashes; });
    CHECK(oaks.instances[1].Location.X == 300);
    CHECK(oaks.instances[1].Location.Y == -700);

    std::int64_t now = 0;
    ClientOptions options;
    options.clock = [&now] { return now; };
    FCoppiceSocket socket;
    Client client("ws://host/ws", options, socket, forest);
    socket.Client = &client;
    client.tick();
    const TSharedPtr<IWebSocket> first = FWebSocketsModule::Get().last;
    first->connected.Broadcast();
    CHECK(first->binarySent == 1);
    const auto receive = [&](const std::string& message) {
        first->binary.Broadcast(message.data(), 3, false);
        first->binary.Broadcast(message.data() + 3, message.size() - 3, true);
    };

    receive(script::welcome());
    receive(script::change({0, 2}, InstanceState::Gone));
    CHECK(oaks.instances.size() == 3);
    CHECK(oaks.instances[1].Scale.Z == 0);
    CHECK(oaks.instances[2].Scale.Z == 1);
    CHECK(oaks.dirtied == 1);
    CHECK(ashes.dirtied == 0);

    receive(script::change({2}, InstanceState::Standing, 2));
    CHECK(oaks.instances[1].Scale.Z == 1);

    first->closed.Broadcast(1001, "stopping", true);
    now += 250;
    client.tick();
    first->closed.Broadcast(4010, "late", true);
    CHECK(!first->isOpen);
    CHECK(FWebSocketsModule::Get().last->isOpen);
}

} // namespace
} // namespace coppice
