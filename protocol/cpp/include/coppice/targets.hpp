#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "coppice/proto.hpp"

/// What a hit can be aimed at.
namespace coppice::targets {

inline proto::Target instance(std::string spawner, std::uint32_t index) {
    proto::Target target;
    target.spawner = std::move(spawner);
    target.index = index;
    return target;
}

/// The instance whose `key` column holds this.
inline proto::Target instance(std::string spawner, std::string key) {
    proto::Target target;
    target.spawner = std::move(spawner);
    target.key = std::move(key);
    return target;
}

/// Whatever is at this point, or within a tool's radius of it.
inline proto::Target point(const proto::Vec3& at) {
    proto::Target target;
    target.at = at;
    return target;
}

/// A round that is at this point and travels in this direction.
inline proto::Target ray(const proto::Vec3& at, const proto::Vec3& direction) {
    proto::Target target = point(at);
    target.direction = direction;
    return target;
}

} // namespace coppice::targets
