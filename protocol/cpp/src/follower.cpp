#include "follower.hpp"

#include <algorithm>

namespace coppice::detail {

constexpr std::size_t kMostUnsentReplies = 16;
/// Until the settings are known.
constexpr Millis kDefaultCooldownMillis = 2000;

NetStats Follower::stats() const {
    const Millis now = clock_();
    NetStats stats;
    stats.link.pingMillis = pingMillis_;
    stats.link.itemsPerSecond = items_.perSecond(now);
    stats.link.maxBytesPerSecond = settings_.maxBytesPerSecond;
    stats.totals = {world_->version, world_->shards.seenHash(), 0, reporter_.desyncs()};
    for (const auto& [id, shard] : world_->shards.byId()) {
        stats.totals.items += shard.itemCount();
        stats.shards.push_back({id, shard.holding.name(), shard.holding.subdivision() > 0, watch_.status(shard),
                                shard.seenHash, shard.epoch, shard.bytes.perSecond(now)});
    }
    std::stable_sort(stats.shards.begin(), stats.shards.end(),
                     [](const auto& a, const auto& b) { return a.bytesPerSecond > b.bytesPerSecond; });
    return stats;
}

std::optional<proto::Resume> Follower::resume(std::uint64_t incarnation) {
    const auto doubted = [&](bool wanted) {
        return encodeShardSet(world_->shards.ids([&](HeldShard& shard) { return watch_.doubts(shard) == wanted; }));
    };
    proto::Resume resume{incarnation, resumeVersion_, doubted(false), doubted(true)};
    if (resumeVersion_ == 0 || resume.held.size() + resume.broken.size() > kMostShardSetBytes) return std::nullopt;
    return resume;
}

void Follower::reconnected(bool resumed) {
    lastNumber_ = 0;
    caughtUp_ = false;
    replies_.clear();
    reporter_.reconnected(resumed);
    if (resumed) return;
    Batch batch;
    world_->shards.clear(batch);
    watch_.reset();
    world_->version = resumeVersion_ = 0;
    tell(batch);
}

Result Follower::receive(const proto::Batch& received) {
    Batch batch;
    if (Result applied = world_->shards.apply(received.updates, batch, watch_); !applied.ok()) return applied;
    if (received.number != lastNumber_ + 1) reporter_.doubtView(true);
    lastNumber_ = received.number;
    resumeVersion_ = received.version;
    if (!received.catchingUp) world_->version = received.version;
    if (received.settings) settings_ = *received.settings;
    if (received.pingMillis) pingMillis_ = received.pingMillis;
    const bool matches = received.viewHash && watch_.compareView(*received.viewHash);
    if (received.corrupt) world_->shards.corrupt(*received.corrupt, batch);
    if (received.probe && replies_.size() < kMostUnsentReplies) {
        replies_.push_back(watch_.answer(*received.probe, received.viewHash));
    }
    items_.add(batch.instances.size() + batch.cells.size(), clock_());
    tell(batch);
    if (!caughtUp_ && !received.catchingUp) {
        caughtUp_ = true;
        listener_->onCaughtUp(replica_);
    }
    if (received.viewHash) listener_->onHashChecked(replica_, matches);
    tellDesyncs();
    return {};
}

void Follower::tick() {
    watch_.tick(settings_.desyncCheckDelayMillis);
    tellDesyncs();
}

std::optional<proto::ClientMessage> Follower::nextMessage() {
    proto::ClientMessage message;
    if (!replies_.empty()) {
        message.probeReply = std::move(replies_.front());
        replies_.pop_front();
        return message;
    }
    const Millis cooldown = settings_.resyncRequestCooldownMillis;
    message.report = reporter_.next(clock_(), cooldown == 0 ? kDefaultCooldownMillis : cooldown, world_->shards);
    if (!message.report) return std::nullopt;
    return message;
}

void Follower::tell(const Batch& batch) {
    if (!batch.instances.empty() || !batch.walls.empty() || !batch.cells.empty()) listener_->onBatch(replica_, batch);
}

void Follower::tellDesyncs() {
    for (const Desync& desync : watch_.takeConfirmed()) {
        listener_->onLog("DESYNC shard=" + std::to_string(desync.shard) + " name=" + desync.name +
                         " client=" + hex(desync.clientHash) + " server=" + hex(desync.serverHash) +
                         " epoch=" + std::to_string(desync.epoch));
        listener_->onDesync(replica_, desync);
    }
}

} // namespace coppice::detail
