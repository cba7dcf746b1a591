#include "desync/desync_detector.hpp"

#include <algorithm>

namespace coppice::detail {

/// Every quiet shard is checked within this time, a few at each tick.
constexpr Millis kRotationMillis = 4000;
constexpr std::size_t kMaxListedShards = 4096;

ShardStatus DesyncDetector::status(const ShardState& shard) const {
    if (reporter_.isMismatching(shard.id) && !shard.isBeingReplaced()) return ShardStatus::Mismatch;
    return shard.comparable && suspects_.count(shard.id) == 0 ? ShardStatus::Match : ShardStatus::Settling;
}

bool DesyncDetector::isUntrusted(const ShardState& shard) const {
    return shard.isBeingReplaced() || reporter_.isMismatching(shard.id);
}

void DesyncDetector::updated(ShardState& shard, proto::UpdateKind kind, std::size_t sizeBytes) {
    shard.bytes.add(sizeBytes, clock_());
    if (kind == proto::UpdateKind::Replace) {
        reporter_.resent(shard.id);
        suspects_.erase(shard.id);
    }
}

void DesyncDetector::batchChecked(const Indices& checked, bool matches) {
    for (const std::uint32_t id : checked) {
        ShardState* shard = shards_.find(id);
        if (shard == nullptr || !shard->comparable) continue;
        if (matches) {
            passed(*shard);
        } else {
            // Any of them may be the wrong one. The audit brings each one's own hash.
            shard->comparable = false;
            shard->awaitsHash = true;
        }
    }
    if (!matches) reporter_.setViewSuspect(true);
}

void DesyncDetector::dropped(std::uint32_t shard) {
    suspects_.erase(shard);
    reporter_.matches(shard);
}

void DesyncDetector::allDropped() {
    suspects_.clear();
    reporter_.allMatch();
}

void DesyncDetector::unknown(const proto::ShardUpdate& update) {
    if (!reporter_.isMismatching(update.shard)) {
        confirm({update.shard, "", 0, update.hash.value_or(0), update.epoch}, nullptr);
    }
}

bool DesyncDetector::checkView(std::uint32_t publishedHash) {
    // A shard is still settling here only if the batch with its hash was lost, so its last check is out of date.
    const Indices settling = shards_.ids([](ShardState& shard) { return !shard.comparable; });
    for (const std::uint32_t id : settling) shards_.find(id)->takeRunningHash();
    const bool matches = shards_.computedHash() == publishedHash;
    if (matches || (suspects_.empty() && !reporter_.anyMismatching())) reporter_.setViewSuspect(!matches);
    for (const std::uint32_t id : settling) {
        ShardState& shard = *shards_.find(id);
        // A match cancels the audit, so this shard would get no hash. The view's vouches for it.
        if (matches && shard.awaitsHash) shard.comparable = true;
        // Only an audit brings a hash that was lost. Without it, the shard would never be checked again.
        if (!shard.comparable) reporter_.setViewSuspect(true);
    }
    return matches;
}

void DesyncDetector::tick(Millis checkDelay) {
    const Millis now = clock_();
    for (const auto& [id, failedAt] : std::map(suspects_)) {
        if (now - failedAt >= checkDelay) check(id, true);
    }
    if (rotation_.empty() && now >= rotationEndsAt_) {
        rotation_ = shards_.ids();
        std::reverse(rotation_.begin(), rotation_.end());
        rotationEndsAt_ = now + kRotationMillis;
    }
    const Millis left = (std::max)(Millis{1}, rotationEndsAt_ - tickedAt_);
    const Millis passed = (std::min)(left, now - tickedAt_);
    for (Millis due = (static_cast<Millis>(rotation_.size()) * passed + left - 1) / left; due > 0; --due) {
        check(rotation_.back(), false);
        rotation_.pop_back();
    }
    tickedAt_ = now;
}

void DesyncDetector::addToRotation(std::uint32_t shard) {
    if (std::find(rotation_.begin(), rotation_.end(), shard) == rotation_.end()) rotation_.push_back(shard);
}

proto::ProbeReply DesyncDetector::answer(const proto::Probe& probe, std::optional<std::uint32_t> publishedViewHash) {
    proto::ProbeReply reply;
    reply.id = probe.id;
    if (probe.from) {
        const ShardState* shard = shards_.find(probe.from->shard);
        reply.snapshot = shard == nullptr ? proto::Snapshot() : shard->snapshot(probe.from->index);
        return reply;
    }
    reply.suspects =
        shards_.ids([](ShardState& shard) { return shard.rehash() != shard.publishedHash && shard.comparable; });
    reply.suspects.resize((std::min)(reply.suspects.size(), kMaxListedShards));
    reply.viewHash = shards_.computedHash();
    if (publishedViewHash.value_or(reply.viewHash) == reply.viewHash) return reply;
    for (const auto& [id, shard] : shards_.byId()) {
        if (shard.isEmpty() || reply.shards.size() == kMaxListedShards) continue;
        reply.shards.push_back(id);
        reply.hashes.push_back(shard.computedHash);
    }
    return reply;
}

void DesyncDetector::check(std::uint32_t id, bool canConfirm) {
    ShardState* shard = shards_.find(id);
    if (shard == nullptr || !shard->comparable) return;
    if (shard->rehash() == shard->publishedHash) {
        passed(*shard);
    } else if (!reporter_.isMismatching(id) && suspects_.count(id) == 0) {
        suspects_[id] = clock_();
    } else if (canConfirm && suspects_.erase(id) > 0) {
        confirm({id, shard->store.name(), shard->computedHash, shard->publishedHash, shard->epoch}, shard);
    }
}

void DesyncDetector::passed(const ShardState& shard) {
    dropped(shard.id);
    shards_.removeIfEmpty(shard);
}

void DesyncDetector::confirm(const Desync& desync, const ShardState* shard) {
    reporter_.mismatch(desync, shard);
    confirmed_.push_back(desync);
}

} // namespace coppice::detail
