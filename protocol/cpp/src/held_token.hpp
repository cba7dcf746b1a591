#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "protocol.hpp"

namespace coppice::detail {

/// A client's token, and when to ask the game for the next.
class HeldToken {
public:
    void replace(std::string newer) {
        token_ = std::move(newer);
        unsent_ = true;
    }

    [[nodiscard]] bool isUnsent() const { return unsent_; }

    /// For a hello or a refresh.
    const std::string& send() {
        unsent_ = false;
        return token_;
    }

    /// The server gives the time left, so the client needs neither to read the token nor to have its clock right.
    void lasts(std::uint64_t millisLeft, Millis now) {
        expiresAt_ = now + static_cast<Millis>((std::min)(millisLeft, kLongestLifeMillis));
        askHalfwayFrom(now);
    }

    /// True once at half its life, and again at half of what remains for as long as no newer one is accepted.
    bool takeReminder(Millis now) {
        if (now < askAt_) return false;
        askHalfwayFrom(now);
        return true;
    }

    void disconnected() { askAt_ = kNever; }

private:
    static constexpr Millis kLeastWaitMillis = 1000;
    static constexpr std::uint64_t kLongestLifeMillis = std::uint64_t{1} << 53;

    void askHalfwayFrom(Millis now) { askAt_ = now + (std::max)(kLeastWaitMillis, (expiresAt_ - now) / 2); }

    std::string token_;
    bool unsent_ = false;
    Millis expiresAt_ = 0;
    Millis askAt_ = kNever;
};

} // namespace coppice::detail
