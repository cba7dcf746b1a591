#pragma once

#include <array>
#include <cstdint>

#include "protocol.hpp"

namespace coppice::detail {

/// A total, and how fast it has grown over the last five whole seconds.
class Rate {
public:
    void add(std::uint64_t amount, Millis now) {
        Second& slot = seconds_[static_cast<std::uint64_t>(now / 1000) % seconds_.size()];
        slot = {now / 1000, amount + (slot.number == now / 1000 ? slot.amount : 0)};
        total_ += amount;
    }

    [[nodiscard]] std::uint64_t perSecond(Millis now) const {
        std::uint64_t sum = 0;
        for (const Second& slot : seconds_) {
            if (slot.number < now / 1000 && slot.number >= now / 1000 - kSeconds) sum += slot.amount;
        }
        return sum / kSeconds;
    }

    [[nodiscard]] std::uint64_t total() const { return total_; }

private:
    static constexpr int kSeconds = 5;

    struct Second {
        std::int64_t number = 0;
        std::uint64_t amount = 0;
    };

    std::array<Second, kSeconds + 1> seconds_{};
    std::uint64_t total_ = 0;
};

} // namespace coppice::detail
