#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "coppice/client.hpp"

namespace coppice::detail {

/// Requests that wait to be sent or answered, and what the next connection must be told again. Each is kept as a
/// ClientMessage of that one request, since protobuf reads messages that are joined end to end as one.
class RequestQueue {
public:
    Result ask(proto::Request request, OnAnswer onAnswer);
    Result move(const proto::Vec3& to);
    Result report(const std::string& player, const std::optional<proto::Vec3>& at);
    void teleported(const proto::Vec3& to, std::uint32_t teleports);

    /// Adds as many as fit in the message.
    void appendTo(std::string& message);
    void answer(const proto::Answer& answer);
    void sendWhatWasPutOff(std::size_t most);

    void disconnected();
    /// The player's position goes with the hello, since its view depends on it.
    void reconnecting();
    /// Sends again what has no answer. The server knows each by its sequence, so it counts once.
    void welcomed();
    void expireAll(const std::string& why);
    /// Expires all, and refuses what is asked later.
    void end(const std::string& why);

private:
    struct Asked {
        std::string bytes;
        OnAnswer onAnswer;
        /// Whether an earlier copy may have counted.
        bool resent = false;
    };

    [[nodiscard]] std::string moveTo(const proto::Vec3& to) const;
    Result send(const std::string& bytes);

    std::deque<std::string> unsent_;
    std::deque<std::string> putOff_;
    std::map<std::uint64_t, Asked> unanswered_;
    /// A game server's players, where they were last reported.
    std::map<std::string, std::string> reports_;
    std::optional<proto::Vec3> position_;
    std::uint32_t teleports_ = 0;
    std::uint64_t lastSequence_ = 0;
    /// From a disconnect until the next welcome, which says whether requests are still for the same world.
    bool holding_ = false;
    Result ended_;
};

} // namespace coppice::detail
