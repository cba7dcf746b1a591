#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "coppice/stats.hpp"
#include "healing/reporter.hpp"

namespace coppice::detail {

/// Compares each shard with its published hash: when the hash arrives, and in rotation while the shard is quiet. One
/// that fails a second look is a desync.
class DesyncWatch final : public ShardObserver {
public:
    DesyncWatch(HeldShards& shards, Reporter& reporter, const Clock& clock)
        : shards_(shards), reporter_(reporter), clock_(clock), tickedAt_(clock()), rotationEndsAt_(tickedAt_) {}

    [[nodiscard]] ShardStatus status(const HeldShard& shard) const;
    /// Whether it cannot vouch for a shard's items.
    [[nodiscard]] bool doubts(const HeldShard& shard) const;

    void updated(HeldShard& shard, const proto::ShardUpdate& update) override;
    void dropped(std::uint32_t shard) override;
    void unknown(const proto::ShardUpdate& update) override;

    /// Returns whether the hash of the whole view matches.
    bool compareView(std::uint32_t publishedHash);
    void tick(Millis checkDelay);
    proto::ProbeReply answer(const proto::Probe& probe, std::optional<std::uint32_t> publishedViewHash);
    void reset() { suspects_.clear(); }
    /// The desyncs that the game has not been told of.
    std::vector<Desync> takeConfirmed() { return std::exchange(confirmed_, {}); }

private:
    void look(std::uint32_t id, bool canConfirm);
    void confirm(const Desync& desync, const HeldShard* shard);

    HeldShards& shards_;
    Reporter& reporter_;
    const Clock& clock_;
    /// Shards that have failed one look, and when.
    std::map<std::uint32_t, Millis> suspects_;
    std::vector<Desync> confirmed_;
    /// The next to be looked at is last.
    Indices rotation_;
    Millis tickedAt_;
    Millis rotationEndsAt_;
};

} // namespace coppice::detail
