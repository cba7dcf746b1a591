#include "state/held_shards.hpp"

#include <unordered_map>

namespace coppice::detail {

Result HeldShards::lay(const proto::Layout& layout) {
    for (const proto::Spawner& plan : layout.spawners) {
        const auto [added, isNew] = spawners_.try_emplace(plan.name, plan);
        if (!isNew) return {"the layout has two spawners of one name"};
        if (plan.chunks > 0) byFirstShard_[plan.firstShard] = &added->second;
    }
    for (const proto::Wall& plan : layout.walls) {
        if (Result valid = WallHolding::validate(plan); !valid.ok()) return valid;
        if (holdingOf(plan.shard) != nullptr || walls_.standing(plan.name) != nullptr) {
            return {"a wall of the layout has a name or a shard that is taken"};
        }
        Batch unheard;
        walls_.add(std::make_unique<WallHolding>(plan, true), unheard, false);
    }
    return {};
}

const SpawnerHolding* HeldShards::spawner(std::string_view name) const {
    const auto found = spawners_.find(name);
    return found == spawners_.end() ? nullptr : &found->second;
}

HeldShard* HeldShards::find(std::uint32_t id) {
    const auto found = byId_.find(id);
    return found == byId_.end() ? nullptr : &found->second;
}

Indices HeldShards::ids(const std::function<bool(HeldShard&)>& which) {
    Indices chosen;
    for (auto& [id, shard] : byId_) {
        if (!which || which(shard)) chosen.push_back(id);
    }
    return chosen;
}

std::uint32_t HeldShards::hash() const {
    std::uint32_t sum = 0;
    for (const auto& [name, holding] : spawners_) sum += holding.shareOfWorldHash(holding.hash());
    for (const WallHolding* wall : walls_.all()) sum += wall->shareOfWorldHash(wall->hash());
    return sum;
}

std::uint32_t HeldShards::seenHash() const {
    std::unordered_map<const Holding*, std::uint32_t> byHolding;
    for (const auto& [id, shard] : byId_) byHolding[&shard.holding] += shard.seenHash;
    std::uint32_t sum = 0;
    for (const auto& [holding, itemsHash] : byHolding) sum += holding->shareOfWorldHash(itemsHash);
    return sum;
}

Result HeldShards::decode(const std::vector<proto::ShardUpdate>& updates, std::vector<Decoded>& decoded) const {
    std::map<std::uint32_t, const Holding*> built;
    for (const proto::ShardUpdate& update : updates) {
        Decoded& next = decoded.emplace_back();
        const Holding* known = built.count(update.shard) > 0 ? built[update.shard] : holdingOf(update.shard);
        if (update.wall) {
            if (Result valid = WallHolding::validate(*update.wall); !valid.ok()) return valid;
            proto::Wall plan = *update.wall;
            plan.shard = update.shard;
            next.wall = std::make_unique<WallHolding>(plan, false);
            if (known != nullptr && (known->size() != next.wall->size() || known->subdivision() != plan.subdivision)) {
                return {"shard " + std::to_string(update.shard) + " is already something other than this wall"};
            }
            known = built[update.shard] = next.wall.get();
        }
        BitReader bits(update.items);
        if (known != nullptr) next.items = known->decode(bits);
        if (bits.failure() != nullptr) return {bits.failure()};
    }
    return {};
}

Result HeldShards::apply(const std::vector<proto::ShardUpdate>& updates, Batch& batch, ShardObserver& observer) {
    std::vector<Decoded> decoded;
    if (Result read = decode(updates, decoded); !read.ok()) return read;
    for (std::size_t at = 0; at < updates.size(); ++at) {
        const proto::ShardUpdate& update = updates[at];
        const bool live = update.kind == proto::UpdateKind::Live;
        if (update.left || update.removed) {
            drop(update.shard, update.removed, batch, live && update.removed);
            observer.dropped(update.shard);
            continue;
        }
        if (decoded[at].wall && walls_.ofShard(update.shard) == nullptr) {
            walls_.add(std::move(decoded[at].wall), batch, live);
        }
        if (HeldShard* shard = open(update.shard)) {
            shard->apply(update, decoded[at].items, batch);
            observer.updated(*shard, update);
        } else {
            observer.unknown(update);
        }
    }
    return {};
}

void HeldShards::corrupt(const proto::Item& item, Batch& batch) {
    HeldShard* shard = open(item.shard);
    if (shard != nullptr && item.index < shard->holding.size()) shard->corrupt(item.index, batch);
}

void HeldShards::clear(Batch& batch) {
    for (const std::uint32_t id : ids()) drop(id, false, batch, false);
}

void HeldShards::tidy(const HeldShard& shard) {
    if (shard.isEmpty() && !shard.isBeingReplaced()) byId_.erase(byId_.find(shard.id));
}

void HeldShards::drop(std::uint32_t id, bool removed, Batch& batch, bool live) {
    WallHolding* wall = walls_.ofShard(id);
    if (wall != nullptr && (removed || !wall->inLayout)) walls_.setRemoved(*wall, true, batch, live);
    if (HeldShard* shard = find(id)) shard->clear(batch);
    byId_.erase(id);
    if (wall == nullptr) return;
    if (!wall->inLayout) {
        walls_.forget(id);
    } else if (removed) {
        open(id);
    } else {
        walls_.setRemoved(*wall, false, batch, live);
    }
}

HeldShard* HeldShards::open(std::uint32_t id) {
    Holding* holding = holdingOf(id);
    return holding == nullptr ? nullptr : &byId_.try_emplace(id, id, *holding).first->second;
}

Holding* HeldShards::holdingOf(std::uint32_t shard) const {
    const auto below = byFirstShard_.lower_bound(shard);
    if (below != byFirstShard_.end() && shard - below->first < below->second->spawner.chunks) return below->second;
    return walls_.ofShard(shard);
}

} // namespace coppice::detail
