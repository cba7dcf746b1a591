#include <map>

#include "codec/items.hpp"

namespace coppice::detail {

constexpr unsigned kStateBits = 4;

std::vector<ItemUpdate> decodeInstances(BitReader& bits, std::uint32_t instances) {
    std::vector<ItemUpdate> updates;
    for (bool more = bits.remaining() > 0; more; more = bits.flag()) {
        const std::string state(1, static_cast<char>(bits.bits(kStateBits)));
        for (const std::uint32_t index : readIndexSet(bits, instances)) updates.push_back({index, state, {}});
    }
    return updates;
}

std::string encodeInstances(const std::vector<Item>& items) {
    std::map<std::uint8_t, Indices> byState;
    for (const auto& [index, value] : items) byState[static_cast<std::uint8_t>(value.front())].push_back(index);
    BitWriter out;
    for (const auto& [state, indices] : byState) {
        out.bits(state, kStateBits);
        writeIndexSet(out, indices);
        out.flag(state != byState.rbegin()->first);
    }
    return out.bytes();
}

} // namespace coppice::detail
