#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "coppice/geometry.hpp"
#include "geometry/collider_boxes.hpp"
#include "geometry/hit_estimate.hpp"
#include "geometry/wall_mesher.hpp"

namespace coppice {
namespace {

/// Beyond this, the oldest is dropped.
constexpr std::uint64_t kMaxPredictions = 64;

/// Not the sum, since the server's cell can already hold the same hit.
WallCell deeperOf(const WallCell& cell, std::string predicted) {
    const std::string& held = cell.bytes();
    for (std::size_t at = 1; at < held.size() && at < predicted.size(); ++at) {
        if (static_cast<std::uint8_t>(held[at]) > static_cast<std::uint8_t>(predicted[at])) predicted[at] = held[at];
    }
    return WallCell(std::move(predicted));
}

} // namespace

struct WallGeometry::State {
    struct Prediction {
        detail::PredictedCells cells;
        std::uint64_t versionBefore = 0;
        /// The world version that shows the real hit, once it has been answered.
        std::optional<std::uint64_t> shownAt{};
    };

    const Replica& world;
    /// A wall that stands is in at most one of these two, from when its mesh is first asked for.
    std::map<std::string, detail::WallMesher, std::less<>> meshers{};
    std::map<std::string, std::shared_ptr<const Mesh>> intactMeshes{};
    std::map<std::uint64_t, Prediction> predictions{};
    std::set<std::string> changed{};
    /// Those of the changed walls that did not stand at the last update.
    std::set<std::string> appeared{};
    std::uint64_t lastPrediction = 0;

    [[nodiscard]] const proto::Wall* withGeometry(std::string_view name) const {
        const proto::Wall* wall = world.wall(name);
        return wall != nullptr && detail::hasGeometry(*wall) ? wall : nullptr;
    }

    /// The cells that each prediction has for a wall.
    [[nodiscard]] auto overlaysOf(std::string_view name) const {
        std::vector<const detail::PredictedCells::mapped_type*> overlays;
        for (const auto& [id, prediction] : predictions) {
            const auto found = prediction.cells.find(name);
            if (found != prediction.cells.end()) overlays.push_back(&found->second);
        }
        return overlays;
    }

    /// With the predictions laid over the replica's cells.
    [[nodiscard]] detail::WallShape shown(const proto::Wall& wall) const {
        auto readCell = [this, &wall, overlays = overlaysOf(wall.name)](std::uint32_t index) {
            WallCell cell = world.cell(wall.name, index);
            for (const auto* overlay : overlays) {
                if (const auto found = overlay->find(index); found != overlay->end()) {
                    cell = deeperOf(cell, found->second);
                }
            }
            return cell;
        };
        return {wall, std::move(readCell)};
    }

    void invalidate(const std::string& name, std::uint32_t cell) {
        if (const auto found = meshers.find(name); found != meshers.end()) found->second.invalidate(cell);
        intactMeshes.erase(name);
        changed.insert(name);
    }

    void invalidate(const detail::PredictedCells& cells) {
        for (const auto& [name, ofWall] : cells) {
            for (const auto& [cell, bytes] : ofWall) invalidate(name, cell);
        }
    }

    void forget(const std::string& name) {
        meshers.erase(name);
        intactMeshes.erase(name);
        changed.insert(name);
    }
};

WallGeometry::WallGeometry(const Replica& world) : state_(std::make_unique<State>(State{world})) {
    for (const proto::Wall* wall : world.walls()) state_->changed.insert(wall->name);
}

WallGeometry::~WallGeometry() = default;

void WallGeometry::apply(const Batch& batch) {
    for (const Batch::WallChange& change : batch.walls) {
        const std::string& name = change.wall.name;
        for (auto& [id, prediction] : state_->predictions) prediction.cells.erase(name);
        if (change.built && state_->changed.count(name) == 0) state_->appeared.insert(name);
        state_->forget(name);
        // Leaving out a wall that came and went between two updates bounds the changed names.
        if (!change.built && state_->appeared.erase(name) > 0) state_->changed.erase(name);
    }
    while (batch.reset && !state_->predictions.empty()) cancel(state_->predictions.begin()->first);
    for (const Batch::WallRedefinition& change : batch.redefinedWalls) state_->forget(change.after.name);
    for (const Batch::CellChange& change : batch.cells) {
        state_->invalidate(change.wall, change.cell);
        // A wall that is whole again goes back to one patch.
        if (change.after.intact() && !state_->world.isDamaged(change.wall)) state_->forget(change.wall);
    }
}

std::vector<std::string> WallGeometry::update() {
    const std::uint64_t version = state_->world.version();
    for (auto next = state_->predictions.begin(); next != state_->predictions.end();) {
        const auto& [id, prediction] = *next++;
        // The version goes back only when the client starts afresh.
        if ((prediction.shownAt && version >= *prediction.shownAt) || version < prediction.versionBefore) cancel(id);
    }
    std::vector<std::string> names(state_->changed.begin(), state_->changed.end());
    state_->changed.clear();
    state_->appeared.clear();
    return names;
}

Mesh WallGeometry::mesh(std::string_view wallName) {
    Mesh joined;
    mesh(wallName, joined);
    return joined;
}

void WallGeometry::mesh(std::string_view wallName, Mesh& into) { detail::joinMeshes(meshPatches(wallName), into); }

std::vector<std::shared_ptr<const Mesh>> WallGeometry::meshPatches(std::string_view wallName) {
    const proto::Wall* wall = state_->withGeometry(wallName);
    if (wall == nullptr) return {};
    const detail::WallShape shape = state_->shown(*wall);
    const auto found = state_->meshers.find(wallName);
    // It fits unless the game has kept a batch back, which must not lead to a read out of bounds.
    if (found != state_->meshers.end() && found->second.fits(shape)) return found->second.patches(shape);
    if (state_->world.isDamaged(wallName) || !state_->overlaysOf(wallName).empty()) {
        return state_->meshers.insert_or_assign(wall->name, detail::WallMesher(shape)).first->second.patches(shape);
    }
    std::shared_ptr<const Mesh>& intact = state_->intactMeshes[wall->name];
    if (!intact) {
        intact = std::make_shared<const Mesh>(detail::meshCells(shape.undivided(), {0, 0, shape.columns, shape.rows}));
    }
    return {intact};
}

std::vector<Box> WallGeometry::boxes(std::string_view wallName, double minGap) const {
    const proto::Wall* wall = state_->withGeometry(wallName);
    return wall == nullptr ? std::vector<Box>() : detail::colliderBoxes({*wall, state_->world}, minGap);
}

std::uint64_t WallGeometry::predict(const proto::Damage& damage, const proto::Vec3& at, const proto::Vec3& direction) {
    const auto shown = [this](const proto::Wall& wall) { return state_->shown(wall); };
    State::Prediction prediction{detail::estimateHit(state_->world, shown, damage, at, direction),
                                 state_->world.version()};
    const std::uint64_t id = ++state_->lastPrediction;
    if (id > kMaxPredictions) cancel(id - kMaxPredictions);
    state_->invalidate(prediction.cells);
    state_->predictions.emplace(id, std::move(prediction));
    return id;
}

void WallGeometry::settle(std::uint64_t prediction, const proto::Answer& answer) {
    const auto found = state_->predictions.find(prediction);
    if (found != state_->predictions.end()) found->second.shownAt = answer.version;
}

void WallGeometry::cancel(std::uint64_t prediction) {
    const auto dropped = state_->predictions.extract(prediction);
    if (dropped.empty()) return;
    state_->invalidate(dropped.mapped().cells);
    for (const auto& [name, cells] : dropped.mapped().cells) {
        if (!state_->world.isDamaged(name)) state_->forget(name);
    }
}

} // namespace coppice
