#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "state/holding.hpp"

namespace coppice::detail {

/// The walls that the client knows. Shards arrive in any order, so a wall can be known before the removal of an older
/// one of its name: the newest that is not removed is the one that stands.
class WallsByName {
public:
    [[nodiscard]] WallHolding* ofShard(std::uint32_t shard) const;
    [[nodiscard]] WallHolding* standing(std::string_view name) const;
    /// By name.
    [[nodiscard]] std::vector<const WallHolding*> all() const;

    /// Its shard must be free.
    void add(std::unique_ptr<WallHolding> wall, Batch& batch, bool live);
    void setRemoved(WallHolding& wall, bool removed, Batch& batch, bool live);
    /// For a built wall that has been removed. One of the layout is kept, since it comes back when it leaves the view.
    void forget(std::uint32_t shard);

private:
    using ByShard = std::map<std::uint32_t, WallHolding*, std::greater<>>;

    void choose(const std::string& name, Batch& batch, bool live);

    std::map<std::uint32_t, std::unique_ptr<WallHolding>> byShard_;
    std::map<std::string, ByShard, std::less<>> namesakes_;
};

} // namespace coppice::detail
