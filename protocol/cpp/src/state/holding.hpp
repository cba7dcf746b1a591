#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "codec/items.hpp"
#include "coppice/batch.hpp"
#include "coppice/proto.hpp"
#include "coppice/result.hpp"

namespace coppice::detail {

InstanceState stateOf(std::string_view value);

/// The items that the client holds of one spawner or one wall: those that differ from the layout.
class Holding {
public:
    /// `size` is how many items there can be.
    Holding(std::string name, std::uint32_t size) : name_(std::move(name)), size_(size) {}
    virtual ~Holding() = default;
    Holding(const Holding&) = delete;
    Holding& operator=(const Holding&) = delete;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] std::string_view valueOf(std::uint32_t index) const;
    /// Sorted.
    [[nodiscard]] Indices indices() const;
    /// From the items themselves: a running sum would miss corruption.
    [[nodiscard]] std::uint32_t hash() const;
    void set(std::uint32_t index, const Value& value, Batch& batch, bool live);

    /// 0 for a spawner.
    [[nodiscard]] virtual std::uint32_t subdivision() const = 0;
    /// Whether there is something to hold of it even with no items.
    [[nodiscard]] virtual bool isBuiltOrRemoved() const = 0;
    virtual std::vector<ItemUpdate> decode(BitReader& bits) const = 0;
    [[nodiscard]] virtual std::string encode(const std::vector<Item>& items) const = 0;
    /// Any value but the layout's.
    [[nodiscard]] virtual Value destroyed() const = 0;
    [[nodiscard]] virtual std::uint32_t shareOfWorldHash(std::uint32_t itemsHash) const = 0;
    virtual void report(Batch& batch, std::uint32_t index, std::string_view before, bool live) const = 0;

private:
    std::string name_;
    std::uint32_t size_;
    std::unordered_map<std::uint32_t, Value> items_;
};

class SpawnerHolding final : public Holding {
public:
    explicit SpawnerHolding(const proto::Spawner& plan) : Holding(plan.name, plan.instances), spawner(plan) {}

    [[nodiscard]] std::uint32_t subdivision() const override { return 0; }
    [[nodiscard]] bool isBuiltOrRemoved() const override { return false; }
    std::vector<ItemUpdate> decode(BitReader& bits) const override { return decodeInstances(bits, size()); }
    [[nodiscard]] std::string encode(const std::vector<Item>& items) const override { return encodeInstances(items); }
    [[nodiscard]] Value destroyed() const override { return {static_cast<char>(InstanceState::Gone)}; }
    [[nodiscard]] std::uint32_t shareOfWorldHash(std::uint32_t itemsHash) const override;
    void report(Batch& batch, std::uint32_t index, std::string_view before, bool live) const override;

    const proto::Spawner spawner;
};

class WallHolding final : public Holding {
public:
    /// Refuses a wall that no holding can be made for.
    static Result validate(const proto::Wall& plan);

    WallHolding(const proto::Wall& plan, bool ofLayout)
        : Holding(plan.name, plan.columns * plan.rows), wall(plan), inLayout(ofLayout) {}

    [[nodiscard]] std::uint32_t subdivision() const override { return wall.subdivision; }
    [[nodiscard]] bool isBuiltOrRemoved() const override { return removed || !inLayout; }
    std::vector<ItemUpdate> decode(BitReader& bits) const override { return decodeCells(bits, size(), subdivision()); }
    [[nodiscard]] std::string encode(const std::vector<Item>& items) const override;
    [[nodiscard]] Value destroyed() const override;
    [[nodiscard]] std::uint32_t shareOfWorldHash(std::uint32_t itemsHash) const override;
    void report(Batch& batch, std::uint32_t index, std::string_view before, bool live) const override;

    const proto::Wall wall;
    const bool inLayout;
    /// Whether the server has said that it is removed.
    bool removed = false;
    /// Whether it is the one that the game knows by its name.
    bool stands = false;
};

} // namespace coppice::detail
