#pragma once

#include <cmath>
#include <cstring>
#include <map>
#include <sstream>
#include <utility>

#include "codec/hashes.hpp"
#include "codec/wire.hpp"
#include "coppice/geometry.hpp"
#include "coppice/instance_finder.hpp"
#include "core.hpp"
#include "vectors.hpp"

namespace coppice {

/// A mesh's triangles, how many of them are broken, and a hash that does not depend on their order.
inline std::string summaryOf(const Mesh& mesh) {
    std::uint32_t hash = 0;
    std::string bytes(3 * 32, '\0');
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::size_t vertex = mesh.indices[at + corner];
            std::memcpy(&bytes[32 * corner], &mesh.positions[3 * vertex], 12);
            std::memcpy(&bytes[32 * corner + 12], &mesh.normals[3 * vertex], 12);
            std::memcpy(&bytes[32 * corner + 24], &mesh.uvs[2 * vertex], 8);
        }
        hash += detail::itemHash(at < mesh.brokenStart ? 0 : 1, bytes);
    }
    const std::size_t broken = mesh.indices.size() - mesh.brokenStart;
    return std::to_string(mesh.indices.size() / 3) + " " + std::to_string(broken / 3) + " " + hex(hash);
}

/// The geometry of one client, driven and described in the words of protocol/conformance/README.md.
class GeometryRunner final : ClientListener {
public:
    GeometryRunner() : core_(stoppedClock(), *this, 1) {}

    [[nodiscard]] const Replica& world() const { return *core_.world(); }

    void receive(const std::string& message) {
        while (!core_.nextMessage().empty()) continue;
        if (const Result received = core_.receive(message); !received.ok()) lines_.push_back(received.error);
    }

    std::vector<std::string> perform(const std::string& action) {
        std::vector<std::string> words;
        std::istringstream stream(action);
        for (std::string word; stream >> word;) words.push_back(word);
        const std::string& verb = words[0];
        if (verb == "receive") {
            receive(fromHex(words[1]));
        } else if (verb == "update") {
            lines_.push_back("changed " + withCommas(geometry->update()));
        } else if (verb == "mesh") {
            describeMesh(words[1]);
        } else if (verb == "boxes") {
            for (const Box& box : geometry->boxes(words[1], std::stod(words[2])))
                lines_.push_back("box " + textOf(box));
        } else if (verb == "raycast") {
            const auto hit = world().raycast(pointOf(words[1]), pointOf(words[2]));
            lines_.push_back(hit ? "hit " + hit->wall + " " + std::to_string(hit->cell) + " " + textOf(hit->at)
                                 : "clear");
        } else if (verb == "predict") {
            const proto::Damage damage{words[1], 0, std::stod(words[2]), std::stod(words[3])};
            const auto number = geometry->predict(damage, pointOf(words[4]), pointOf(words[5]));
            lines_.push_back("prediction " + std::to_string(number));
        } else if (verb == "settle") {
            proto::Answer answer;
            answer.version = std::stoull(words[2]);
            geometry->settle(std::stoull(words[1]), answer);
        } else if (verb == "cancel") {
            geometry->cancel(std::stoull(words[1]));
        } else if (verb == "hash") {
            lines_.push_back("hash " + hex(world().hash()));
        } else if (verb == "placements") {
            proto::Placements placements;
            if (!detail::wire::decode(fromHex(words[1]), placements)) lines_.emplace_back("malformed");
            finder_.emplace(placements);
        } else if (verb == "find") {
            const auto found = finder_->find(words[1], pointOf(words[2]), std::stod(words[3]));
            lines_.push_back("found " + (found ? std::to_string(*found) : "-"));
        } else {
            lines_.push_back("unknown action " + action);
        }
        return std::exchange(lines_, {});
    }

    std::optional<WallGeometry> geometry;
    /// Of the last batch.
    std::vector<FallenPiece> pieces;

private:
    static ClientOptions stoppedClock() {
        ClientOptions options;
        options.clock = [] { return 0; };
        return options;
    }

    void onJoin(const Replica& joined) override { geometry.emplace(joined); }

    void onBatch(const Replica& changed, const Batch& batch) override {
        geometry->apply(batch);
        pieces = fallenPieces(changed, batch);
        for (const FallenPiece& piece : pieces) {
            std::vector<std::string> cells;
            for (const std::uint32_t cell : piece.cells) cells.push_back(std::to_string(cell));
            lines_.push_back("piece " + piece.wall.name + " " + withCommas(cells) + " " + textOf(piece.bounds) + " " +
                             summaryOf(piece.mesh));
        }
    }

    void describeMesh(const std::string& wall) {
        const auto before = std::exchange(lastPatches_[wall], geometry->meshPatches(wall));
        const auto& patches = lastPatches_[wall];
        int rebuilt = 0;
        for (std::size_t at = 0; at < patches.size(); ++at) {
            if (at >= before.size() || patches[at] != before[at]) ++rebuilt;
        }
        lines_.push_back("mesh " + std::to_string(patches.size()) + " " + std::to_string(rebuilt) + " " +
                         summaryOf(geometry->mesh(wall)));
    }

    static proto::Vec3 pointOf(const std::string& text) {
        proto::Vec3 point;
        char comma = 0;
        std::istringstream(text) >> point.x >> comma >> point.y >> comma >> point.z;
        return point;
    }

    static std::string textOf(const proto::Vec3& point) { return thousandths(point, ' '); }
    static std::string textOf(const Box& box) { return textOf(box.min) + " " + textOf(box.max); }

    std::vector<std::string> lines_;
    std::map<std::string, std::vector<std::shared_ptr<const Mesh>>> lastPatches_;
    std::optional<InstanceFinder> finder_;
    detail::Core core_;
};

} // namespace coppice
