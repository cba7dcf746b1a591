#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace coppice::detail {

inline constexpr std::uint32_t kProtocolVersion = 2;
/// Added to the shard number of a spawner's chunk k, it gives that of its range k.
inline constexpr std::uint32_t kFirstRangeShard = 0x7f000000;
/// Planted instances have the shards from here up to the ranges: one for each square of ground.
inline constexpr std::uint32_t kFirstPlantedShard = 0x60000000;
/// Planted instances are numbered from here, across all spawners.
inline constexpr std::uint32_t kFirstPlantedIndex = 10000000;
inline constexpr std::uint32_t kMaxIndex = 0x7fffffff;
inline constexpr const char* kLibrary = "coppice-cpp 1.1.0";
inline constexpr std::size_t kClientMessageBytes = 64 << 10;
inline constexpr std::size_t kServerMessageBytes = 16 << 10;
inline constexpr std::size_t kRequestsPerMessage = 1024;
/// For the sets of shards in a resume or an audit, which leaves room for the rest of a message.
inline constexpr std::size_t kMaxShardSetBytes = 48 << 10;

inline constexpr int kNormalClosure = 1000;
/// WebSocket's code for a link that ended without a close.
inline constexpr int kBrokenLink = 1006;

constexpr bool isPlantedShard(std::uint32_t shard) { return shard >= kFirstPlantedShard && shard < kFirstRangeShard; }

using Millis = std::int64_t;
using Clock = std::function<Millis()>;
inline constexpr Millis kDistantPast = (std::numeric_limits<Millis>::min)();
inline constexpr Millis kNever = (std::numeric_limits<Millis>::max)();

} // namespace coppice::detail
