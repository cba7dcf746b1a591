#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/batch.hpp"
#include "coppice/proto.hpp"
#include "coppice/replica.hpp"

namespace coppice {

/// Triangles in a wall's own axes, in metres. Seen from outside, their corners go anticlockwise.
struct Mesh {
    /// Three numbers a vertex.
    std::vector<float> positions;
    std::vector<float> normals;
    /// Two numbers a vertex, in metres, so that a texture repeats evenly.
    std::vector<float> uvs;
    std::vector<std::uint32_t> indices;
    /// The indices before this are the wall's surface as built. The rest are its broken faces, for a second material.
    std::size_t brokenStart = 0;
};

/// In a wall's own axes, in metres.
struct Box {
    proto::Vec3 min;
    proto::Vec3 max;
};

/// Cells of one wall that share sides and fell together. Its mesh and bounds are where it stood, in the wall's axes.
struct FallenPiece {
    proto::Wall wall;
    /// Sorted.
    std::vector<std::uint32_t> cells;
    Box bounds;
    Mesh mesh;
};

/// The pieces that have just fallen, in order of wall name and then of lowest cell. Call it in onBatch.
std::vector<FallenPiece> fallenPieces(const Replica& world, const Batch& batch);

/// The meshes and colliders of a replica's walls, with the player's own hits shown before the server has answered. It
/// only reads the replica, so no prediction enters a hash. A wall that does not stand has no triangles and no boxes.
/// Call it on the client's thread.
class WallGeometry {
public:
    /// The server lets no player through a narrower gap.
    static constexpr double kMinGapMetres = 0.3;

    /// Make a new one in each onJoin, because the replica that the last one reads has then been destroyed. Only
    /// `settle` and the destructor are safe after that.
    explicit WallGeometry(const Replica& world);
    ~WallGeometry();
    WallGeometry(const WallGeometry&) = delete;
    WallGeometry& operator=(const WallGeometry&) = delete;

    /// Call it with every batch.
    void apply(const Batch& batch);
    /// Call it on every frame. It returns the sorted names of the walls that have appeared, changed or gone since the
    /// last call, and at first those of all walls.
    [[nodiscard]] std::vector<std::string> update();

    /// What is left of a wall, as one closed mesh.
    [[nodiscard]] Mesh mesh(std::string_view wallName);
    /// The same, in a mesh that the caller keeps, which saves allocating it again after every hit.
    void mesh(std::string_view wallName, Mesh& into);
    /// The same triangles in up to 144 parts. A part that has not changed is the same pointer as before.
    [[nodiscard]] std::vector<std::shared_ptr<const Mesh>> meshPatches(std::string_view wallName);
    /// A few boxes for a physics engine. They ignore predictions, and close gaps narrower than `minGap` metres.
    [[nodiscard]] std::vector<Box> boxes(std::string_view wallName, double minGap = kMinGapMetres) const;

    /// Shows a hit at once: a blast at a point if the damage has a radius, and otherwise a round that is fired from
    /// there. Pass the number that it returns to `settle` or `cancel`.
    [[nodiscard]] std::uint64_t predict(const proto::Damage& damage, const proto::Vec3& at,
                                        const proto::Vec3& direction = {});
    /// Keeps a prediction until the server's own cells have arrived. After a refusal, the next `update` drops it.
    void settle(std::uint64_t prediction, const proto::Answer& answer);
    /// Drops a prediction now, as when its request has failed.
    void cancel(std::uint64_t prediction);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace coppice
