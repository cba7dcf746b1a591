#include "healing/reporter.hpp"

#include <algorithm>
#include <utility>

namespace coppice::detail {

constexpr std::size_t kMostShardsAReport = 512;
/// A resend that has not begun after this long may have been lost.
constexpr Millis kAskAgainMillis = 5000;

void Reporter::mismatch(const Desync& desync, const HeldShard* shard) {
    mismatching_[desync.shard] = {++desyncs_, kLongAgo};
    if (unreported_.empty()) {
        evidence_.reset();
        if (shard != nullptr) evidence_ = shard->snapshot(0);
    }
    if (unreported_.size() < kMostShardsAReport) {
        unreported_.push_back({desync.shard, desync.clientHash, desync.serverHash, desync.epoch});
    }
}

void Reporter::resent(std::uint32_t shard) {
    if (mismatching_.erase(shard) > 0) resending_.insert(shard);
}

void Reporter::matches(std::uint32_t shard) {
    mismatching_.erase(shard);
    resending_.erase(shard);
}

void Reporter::reconnected(bool resumed) {
    // An audit that was under way has ended with its connection.
    wantsAudit_ = resumed && viewInDoubt_;
    if (resumed) return;
    mismatching_.clear();
    resending_.clear();
    unreported_.clear();
}

std::optional<proto::Report> Reporter::next(Millis now, Millis cooldown, HeldShards& shards) {
    proto::Report report;
    if (now >= notBefore_) {
        if (fastResync_) report.resend = takeResends(now, now + (std::max)(kAskAgainMillis, 2 * cooldown));
        if (!unreported_.empty()) {
            report.mismatches = std::exchange(unreported_, {});
            report.evidence = evidence_;
            owesHealed_ = true;
        } else if (std::exchange(wantsAudit_, false)) {
            // Evidence and an audit would not fit in one message.
            const std::string held = encodeShardSet(shards.ids());
            report.audit = proto::Audit{held.size() <= kMostShardSetBytes ? held : ""};
        }
    }
    const bool asks = !report.resend.empty() || !report.mismatches.empty() || report.audit;
    if (asks) notBefore_ = now + cooldown;
    if (mismatching_.empty() && resending_.empty() && unreported_.empty()) {
        report.healed = std::exchange(owesHealed_, false);
    }
    if (!asks && !report.healed) return std::nullopt;
    return report;
}

Indices Reporter::takeResends(Millis now, Millis askAgainAt) {
    std::map<std::uint64_t, std::uint32_t> dueByTurn;
    for (const auto& [shard, ask] : mismatching_) {
        if (ask.at <= now) dueByTurn[ask.turn] = shard;
    }
    Indices resends;
    for (const auto& [turn, shard] : dueByTurn) {
        if (resends.size() == kMostShardsAReport) break;
        mismatching_[shard].at = askAgainAt;
        resends.push_back(shard);
    }
    return resends;
}

} // namespace coppice::detail
