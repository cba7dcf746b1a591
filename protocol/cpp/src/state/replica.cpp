#include "coppice/replica.hpp"

#include "geometry/raycast.hpp"
#include "protocol.hpp"
#include "state/shard_table.hpp"

namespace coppice {

const proto::Layout& Replica::layout() const { return held_.layout; }

const std::string& Replica::layoutBytes() const { return held_.layoutBytes; }

const std::vector<std::string>& Replica::staleSpawners() const { return held_.staleSpawners; }

std::uint64_t Replica::version() const { return held_.version; }

const proto::Spawner* Replica::spawner(std::string_view name) const {
    const auto* store = held_.shards.spawner(name);
    return store == nullptr ? nullptr : &store->spawner;
}

InstanceState Replica::state(std::string_view spawnerName, std::uint32_t index) const {
    if (index >= detail::kFirstPlantedIndex) {
        const auto instance = plantedInstance(index);
        return instance ? stateOf(instance->state) : InstanceState::Removed;
    }
    const auto* store = held_.shards.spawner(spawnerName);
    return store == nullptr ? InstanceState::Standing : detail::stateOf(store->valueOf(index));
}

std::vector<std::uint32_t> Replica::hidden(std::string_view spawnerName) const {
    const auto* store = held_.shards.spawner(spawnerName);
    return store == nullptr ? detail::Indices() : store->indices();
}

std::vector<std::uint32_t> Replica::planted() const { return held_.shards.planted().indices(); }

std::optional<proto::Planted> Replica::plantedInstance(std::uint32_t index) const {
    return detail::plantedOf(held_.shards.planted().valueOf(index));
}

double Replica::shareLeft(std::string_view wallName) const {
    const auto* store = held_.shards.walls().standing(wallName);
    return store == nullptr ? 0 : store->shareLeft();
}

std::vector<const proto::Wall*> Replica::walls() const {
    std::vector<const proto::Wall*> standing;
    for (const auto* store : held_.shards.walls().all()) {
        if (store->stands) standing.push_back(&store->wall);
    }
    return standing;
}

const proto::Wall* Replica::wall(std::string_view name) const {
    const auto* store = held_.shards.walls().standing(name);
    return store == nullptr ? nullptr : &store->wall;
}

WallCell Replica::cell(std::string_view wallName, std::uint32_t index) const {
    const auto* store = held_.shards.walls().standing(wallName);
    return store == nullptr ? WallCell() : WallCell(std::string(store->valueOf(index)));
}

std::vector<std::uint32_t> Replica::damagedCells(std::string_view wallName) const {
    const auto* store = held_.shards.walls().standing(wallName);
    return store == nullptr ? detail::Indices() : store->indices();
}

bool Replica::isDamaged(std::string_view wallName) const {
    const auto* store = held_.shards.walls().standing(wallName);
    return store != nullptr && !store->isEmpty();
}

std::optional<RayHit> Replica::raycast(const proto::Vec3& from, const proto::Vec3& to) const {
    const auto shapeOf = [this](const proto::Wall& plan) { return detail::WallShape(plan, *this); };
    return detail::castRay(walls(), shapeOf, from, to);
}

const proto::Material* Replica::material(std::string_view name) const {
    for (const proto::Material& described : held_.materials) {
        if (described.name == name) return &described;
    }
    return nullptr;
}

std::uint32_t Replica::hash() const { return held_.shards.hash(); }

std::string hex(std::uint32_t hash) {
    std::string digits;
    for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[hash >> shift & 15];
    return digits;
}

} // namespace coppice
