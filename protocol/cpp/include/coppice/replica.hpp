#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/batch.hpp"
#include "coppice/proto.hpp"

namespace coppice {

namespace detail {
struct ReplicaState;
}

/// Where a ray meets what is left of a wall.
struct RayHit {
    std::string wall;
    proto::Vec3 at;
    double distance = 0;
    std::uint32_t cell = 0;
    /// The sub-cell, counted across the whole wall.
    int subColumn = 0;
    int subRow = 0;
};

/// The client's copy of the world. Outside its view, everything reads as the layout has it, and so does a spawner or a
/// wall that it does not know. Keep no pointer into it beyond the client's next call.
class Replica {
public:
    explicit Replica(const detail::ReplicaState& held) : held_(held) {}

    /// The world's types, spawners, walls and tools.
    [[nodiscard]] const proto::Layout& layout() const;
    /// For ClientOptions::cachedLayout.
    [[nodiscard]] const std::string& layoutBytes() const;
    /// The spawners that this game was built for another layout of. The server sends nothing about them.
    [[nodiscard]] const std::vector<std::string>& staleSpawners() const;
    /// It holds every change in its view up to this world version, which is 0 until the client has caught up.
    [[nodiscard]] std::uint64_t version() const;

    /// Null if there is none of this name.
    [[nodiscard]] const proto::Spawner* spawner(std::string_view name) const;
    /// A planted instance that the client does not hold is Removed.
    [[nodiscard]] InstanceState state(std::string_view spawnerName, std::uint32_t index) const;
    /// The indices of a spawner's instances that are not standing, sorted.
    [[nodiscard]] std::vector<std::uint32_t> hidden(std::string_view spawnerName) const;
    /// The indices of the planted instances in view, of all spawners, sorted.
    [[nodiscard]] std::vector<std::uint32_t> planted() const;
    /// The planted instance with this index, if it is in view.
    [[nodiscard]] std::optional<proto::Planted> plantedInstance(std::uint32_t index) const;

    /// The walls that stand now, by name: the layout's, less those removed, and those built since.
    [[nodiscard]] std::vector<const proto::Wall*> walls() const;
    /// Null if none stands under this name.
    [[nodiscard]] const proto::Wall* wall(std::string_view name) const;
    /// Cell `row * columns + column`.
    [[nodiscard]] WallCell cell(std::string_view wallName, std::uint32_t index) const;
    /// The indices of a wall's cells that are not intact, sorted.
    [[nodiscard]] std::vector<std::uint32_t> damagedCells(std::string_view wallName) const;
    /// The share of a wall's material that is left, which is 0 once it is wholly destroyed, and for an unknown wall.
    /// It reads each damaged cell.
    [[nodiscard]] double shareLeft(std::string_view wallName) const;
    /// Whether any of a wall's cells is not intact.
    [[nodiscard]] bool isDamaged(std::string_view wallName) const;
    /// The first wall material between two points. It is what the server would answer, for the walls in view.
    [[nodiscard]] std::optional<RayHit> raycast(const proto::Vec3& from, const proto::Vec3& to) const;
    /// Null if the server has not described a material of this name.
    [[nodiscard]] const proto::Material* material(std::string_view name) const;

    /// The world hash of what it holds. This reads every changed item.
    [[nodiscard]] std::uint32_t hash() const;

private:
    const detail::ReplicaState& held_;
};

/// As the service's routes and logs write a hash.
std::string hex(std::uint32_t hash);

} // namespace coppice
