#include "coppice/replica.hpp"

#include "state/held_shards.hpp"

namespace coppice {

const proto::Layout& Replica::layout() const { return held_.layout; }

const std::string& Replica::layoutBytes() const { return held_.layoutBytes; }

const std::vector<std::string>& Replica::staleSpawners() const { return held_.staleSpawners; }

std::uint64_t Replica::version() const { return held_.version; }

const proto::Spawner* Replica::spawner(std::string_view name) const {
    const auto* holding = held_.shards.spawner(name);
    return holding == nullptr ? nullptr : &holding->spawner;
}

InstanceState Replica::state(std::string_view spawnerName, std::uint32_t index) const {
    const auto* holding = held_.shards.spawner(spawnerName);
    return holding == nullptr ? InstanceState::Standing : detail::stateOf(holding->valueOf(index));
}

std::vector<std::uint32_t> Replica::hidden(std::string_view spawnerName) const {
    const auto* holding = held_.shards.spawner(spawnerName);
    return holding == nullptr ? detail::Indices() : holding->indices();
}

std::vector<const proto::Wall*> Replica::walls() const {
    std::vector<const proto::Wall*> standing;
    for (const auto* holding : held_.shards.walls().all()) {
        if (holding->stands) standing.push_back(&holding->wall);
    }
    return standing;
}

const proto::Wall* Replica::wall(std::string_view name) const {
    const auto* holding = held_.shards.walls().standing(name);
    return holding == nullptr ? nullptr : &holding->wall;
}

WallCell Replica::cell(std::string_view wallName, std::uint32_t index) const {
    const auto* holding = held_.shards.walls().standing(wallName);
    return holding == nullptr ? WallCell() : WallCell(std::string(holding->valueOf(index)));
}

std::vector<std::uint32_t> Replica::damagedCells(std::string_view wallName) const {
    const auto* holding = held_.shards.walls().standing(wallName);
    return holding == nullptr ? detail::Indices() : holding->indices();
}

std::uint32_t Replica::hash() const { return held_.shards.hash(); }

std::string hex(std::uint32_t hash) {
    std::string digits;
    for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[hash >> shift & 15];
    return digits;
}

} // namespace coppice
