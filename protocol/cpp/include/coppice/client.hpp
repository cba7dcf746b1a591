#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/listener.hpp"
#include "coppice/options.hpp"
#include "coppice/proto.hpp"
#include "coppice/replica.hpp"
#include "coppice/result.hpp"
#include "coppice/socket.hpp"
#include "coppice/stats.hpp"
#include "coppice/targets.hpp"

namespace coppice {

/// Gets a request's one answer. If the client ends first, the outcome is Expired: it may or may not have been applied.
using OnAnswer = std::function<void(const proto::Answer&)>;

/// Joins a world over the game's own socket, and reconnects when the link breaks. It does no I/O, starts no thread and
/// has no locks: make every call on one thread, which is where callbacks come.
class Client {
public:
    /// Connects at the first tick. The socket and the listener must outlive it.
    Client(std::string url, ClientOptions options, Socket& socket, ClientListener& listener);
    /// Closes the socket, and makes no callback.
    ~Client();
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    /// Call once a frame, and at least ten times a second. What has been asked since the last goes out in one message.
    void tick();
    /// Calls onClose, and gives up the requests that are waiting.
    void close();

    /// The socket has connected.
    void opened();
    /// A binary message, or a fragment of one.
    void received(std::string_view bytes, bool endsMessage = true);
    /// The socket has closed, or could not connect. With no close code, give 1006.
    void lost(int code, const std::string& reason);

    /// Null until the join. It is another object once a reconnect has found a new layout.
    [[nodiscard]] const Replica* world() const;
    [[nodiscard]] bool isConnected() const;
    /// The number by which the server's routes know the latest connection, or 0 before the first.
    [[nodiscard]] std::uint64_t clientId() const;
    /// Who the server takes this client for.
    [[nodiscard]] const std::string& subject() const;
    [[nodiscard]] std::uint64_t bytesReceived() const;
    [[nodiscard]] NetStats stats() const;

    /// Sends a newer token, now or with the next hello.
    void setToken(std::string token);
    /// Changes what part of the world this client is sent.
    [[nodiscard]] Result setView(proto::View view);
    /// Tells the server where this player is.
    Result moveTo(const proto::Vec3& to);
    /// For a game server: says where one of its players is, or with no position that the player has left.
    Result reportPlayer(const std::string& player, const std::optional<proto::Vec3>& at);
    /// The same, and pins the view of each observer with the player's subject to a circle around the player.
    Result reportPlayerWithView(const std::string& player, const std::optional<proto::Vec3>& at, double viewRadius);

    /// Sends any kind of request. The server's refusal is an outcome in the answer. This fails, and no answer will
    /// come, if the client has ended, 4,096 requests are waiting, or this one is over 64 KiB.
    Result request(proto::Request request, OnAnswer onAnswer = {});
    /// For a player: uses one of the world's tools.
    Result use(std::string tool, proto::Target target, OnAnswer onAnswer = {});
    /// The same, for a tool that builds or plants. The owner is one of the player's groups, or empty for the player.
    Result useToPlace(std::string tool, proto::Target target, double yaw, std::string owner, OnAnswer onAnswer = {});
    /// For a game server: hits for any player, with any damage.
    Result hit(std::string player, proto::Damage damage, proto::Target target, OnAnswer onAnswer = {});
    /// The same, for a player who belongs to these groups.
    Result hitWithGroups(std::string player, proto::Damage damage, proto::Target target,
                         std::vector<std::string> groups, OnAnswer onAnswer = {});
    /// For a game server: puts the whole world back to its layout. Every client gets a batch with Batch::reset set.
    Result reset(OnAnswer onAnswer = {});

    /// For a game server: gives onFeedEvent each event after a cursor, once and in order, across reconnects. An empty
    /// cursor means the oldest event that is kept, and "now" only those yet to come. No kinds means all. It takes the
    /// place of any earlier call. This fails if the client has ended, or the cursor and kinds are over 1,024 bytes.
    Result followEvents(std::string after, std::vector<std::string> kinds = {});
    /// No more events are delivered, not even the rest of a page.
    void stopFollowingEvents();
    /// Where to follow from, to get just the events that have not been delivered. In a callback, that event's cursor.
    [[nodiscard]] std::string eventCursor() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace coppice
