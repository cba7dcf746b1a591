#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "coppice/listener.hpp"
#include "coppice/stats.hpp"
#include "healing/desync_watch.hpp"

namespace coppice::detail {

/// Keeps one replica in step with the server's batches, across connections, for as long as its layout holds.
class Follower {
public:
    /// The core points `listener` at one that hears nothing once it has ended, which a callback can bring about.
    Follower(std::unique_ptr<HeldWorld> world, bool fastResync, ClientListener* const& listener, const Clock& clock)
        : world_(std::move(world)), replica_(*world_), listener_(listener), clock_(clock), reporter_(fastResync),
          watch_(world_->shards, reporter_, clock) {}

    [[nodiscard]] const Replica& replica() const { return replica_; }
    /// Leaves the rest of the link to the caller.
    [[nodiscard]] NetStats stats() const;

    /// What lets the server send only what has changed since, unless there is too little or too much to say.
    std::optional<proto::Resume> resume(std::uint64_t incarnation);
    void reconnected(bool resumed);
    Result receive(const proto::Batch& received);
    void tick();
    /// A reply or a report. Each can be large, so it goes in a message of its own.
    std::optional<proto::ClientMessage> nextMessage();

private:
    void tell(const Batch& batch);
    void tellDesyncs();

    std::unique_ptr<HeldWorld> world_;
    Replica replica_;
    ClientListener* const& listener_;
    const Clock& clock_;
    Reporter reporter_;
    DesyncWatch watch_;
    Rate items_;
    proto::Settings settings_;
    std::optional<std::uint32_t> pingMillis_;
    std::deque<proto::ProbeReply> replies_;
    std::uint64_t lastNumber_ = 0;
    std::uint64_t resumeVersion_ = 0;
    bool caughtUp_ = false;
};

} // namespace coppice::detail
