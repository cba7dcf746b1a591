#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "coppice/listener.hpp"
#include "protocol.hpp"
#include "state/held_shards.hpp"

namespace coppice::detail {

/// Tells the server of desyncs and asks for their resends, no more often than the server's cooldown.
class Reporter {
public:
    explicit Reporter(bool fastResync) : fastResync_(fastResync) {}

    [[nodiscard]] std::uint64_t desyncs() const { return desyncs_; }
    [[nodiscard]] bool isMismatching(std::uint32_t shard) const { return mismatching_.count(shard) > 0; }
    [[nodiscard]] bool anyMismatching() const { return !mismatching_.empty(); }

    /// The shard is null for a wall that the client has missed.
    void mismatch(const Desync& desync, const HeldShard* shard);
    void resent(std::uint32_t shard);
    void matches(std::uint32_t shard);
    /// While the view is in doubt, an audit is asked for.
    void doubtView(bool doubt) { wantsAudit_ = viewInDoubt_ = doubt; }
    void reconnected(bool resumed);
    /// The report that is due, if any.
    std::optional<proto::Report> next(Millis now, Millis cooldown, HeldShards& shards);

private:
    struct Ask {
        /// The oldest desync is asked for first.
        std::uint64_t turn = 0;
        Millis at = kLongAgo;
    };

    Indices takeResends(Millis now, Millis askAgainAt);

    bool fastResync_;
    std::uint64_t desyncs_ = 0;
    /// The shards that are known to differ, and when to ask for each.
    std::map<std::uint32_t, Ask> mismatching_;
    /// Shards that are being resent. They have not healed until their hash matches.
    std::set<std::uint32_t> resending_;
    std::vector<proto::Mismatch> unreported_;
    std::optional<proto::Snapshot> evidence_;
    bool owesHealed_ = false;
    bool wantsAudit_ = false;
    bool viewInDoubt_ = false;
    Millis notBefore_ = kLongAgo;
};

} // namespace coppice::detail
