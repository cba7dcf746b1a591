#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "state/held_shard.hpp"
#include "state/walls_by_name.hpp"

namespace coppice::detail {

/// Hears of each update once it has been applied.
class ShardObserver {
public:
    virtual ~ShardObserver() = default;
    virtual void updated(HeldShard& shard, const proto::ShardUpdate& update) = 0;
    /// The client holds nothing of it any more, and rightly so.
    virtual void dropped(std::uint32_t shard) = 0;
    /// It is for a wall whose geometry never came, so it could not be applied.
    virtual void unknown(const proto::ShardUpdate& update) = 0;
};

/// All that the client holds, by shard, and how updates change it.
class HeldShards {
public:
    /// Call once, first. After a failure, throw this away.
    Result lay(const proto::Layout& layout);

    [[nodiscard]] const SpawnerHolding* spawner(std::string_view name) const;
    [[nodiscard]] const WallsByName& walls() const { return walls_; }
    [[nodiscard]] const std::map<std::uint32_t, HeldShard>& byId() const { return byId_; }
    HeldShard* find(std::uint32_t id);
    /// Sorted.
    Indices ids(const std::function<bool(HeldShard&)>& which = {});
    /// The world hash, worked out afresh.
    [[nodiscard]] std::uint32_t hash() const;
    /// The world hash, from what each shard hashed to when it was last looked at.
    [[nodiscard]] std::uint32_t seenHash() const;

    /// Decodes all of the updates before it applies any, so that a malformed one changes nothing.
    Result apply(const std::vector<proto::ShardUpdate>& updates, Batch& batch, ShardObserver& observer);
    void corrupt(const proto::Item& item, Batch& batch);
    /// Goes back to the layout.
    void clear(Batch& batch);
    /// Forgets a shard that matches the server's, if there is nothing in it.
    void tidy(const HeldShard& shard);

private:
    struct Decoded {
        std::unique_ptr<WallHolding> wall;
        std::vector<ItemUpdate> items;
    };

    Result decode(const std::vector<proto::ShardUpdate>& updates, std::vector<Decoded>& decoded) const;
    void drop(std::uint32_t id, bool removed, Batch& batch, bool live);
    HeldShard* open(std::uint32_t id);
    [[nodiscard]] Holding* holdingOf(std::uint32_t shard) const;

    std::map<std::string, SpawnerHolding, std::less<>> spawners_;
    std::map<std::uint32_t, SpawnerHolding*, std::greater<>> byFirstShard_;
    WallsByName walls_;
    std::map<std::uint32_t, HeldShard> byId_;
};

/// What a Replica reads.
struct HeldWorld {
    proto::Layout layout;
    std::string layoutBytes;
    std::vector<std::string> staleSpawners;
    std::uint64_t version = 0;
    HeldShards shards;
};

} // namespace coppice::detail
