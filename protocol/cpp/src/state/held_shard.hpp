#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "rate.hpp"
#include "state/holding.hpp"

namespace coppice::detail {

/// The client's side of one shard: which of a holding's items belong to it, and what the server last said of them.
class HeldShard {
public:
    HeldShard(std::uint32_t shard, Holding& within) : id(shard), holding(within) {}

    [[nodiscard]] std::size_t itemCount() const { return members_.size(); }
    [[nodiscard]] bool isBeingReplaced() const { return unconfirmed_.has_value(); }
    /// Whether it is just as the layout has it.
    [[nodiscard]] bool isEmpty() const { return members_.empty() && !holding.isBuiltOrRemoved(); }
    [[nodiscard]] proto::Snapshot snapshot(std::uint32_t fromIndex) const;

    /// Hashes the items that it really holds.
    std::uint32_t look();
    void apply(const proto::ShardUpdate& update, const std::vector<ItemUpdate>& items, Batch& batch);
    void clear(Batch& batch);
    void corrupt(std::uint32_t index, Batch& batch);

    const std::uint32_t id;
    Holding& holding;
    Rate bytes;
    std::uint32_t publishedHash = 0;
    std::uint64_t epoch = 0;
    /// What the items hashed to when they were last looked at.
    std::uint32_t seenHash = 0;
    /// Whether its last update came with a hash.
    bool comparable = true;

private:
    void dropUnconfirmed(Batch& batch);
    void set(std::uint32_t index, const Value& value, Batch& batch, bool live);

    std::set<std::uint32_t> members_;
    /// During a replacement, the items that no page has named yet. They stay until its end, so nothing flickers.
    std::optional<std::set<std::uint32_t>> unconfirmed_;
};

} // namespace coppice::detail
