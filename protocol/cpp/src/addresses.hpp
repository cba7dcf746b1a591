#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "coppice/result.hpp"

namespace coppice::detail {

/// Where to connect next: where a redirect says, or else whichever address has failed least lately.
class Addresses {
public:
    explicit Addresses(std::string home) : home_(std::move(home)), current_(home_), turns_{home_} {}

    [[nodiscard]] const std::string& current() const { return current_; }

    /// The client has joined through the current address.
    void joined(const std::vector<std::string>& others) {
        redirects_ = 0;
        turns_ = {home_};
        for (const std::string& url : others) {
            if (url != home_ && isUsable(url) && turns_.size() <= kMostOtherUrls) turns_.push_back(url);
        }
    }

    Result redirect(const std::string& url) {
        if (!isUsable(url)) return {"cannot follow a redirect from " + home_ + " to " + url};
        if (++redirects_ > kMostRedirects) return {"too many redirects"};
        current_ = url;
        return {};
    }

    void failed() {
        redirects_ = 0;
        std::stable_partition(turns_.begin(), turns_.end(), [&](const std::string& url) { return url != current_; });
        current_ = turns_.front();
    }

private:
    /// More in a row than this, and nodes disagree about a world.
    static constexpr int kMostRedirects = 4;
    static constexpr std::size_t kMostOtherUrls = 8;

    /// A token that was to go over TLS never goes without.
    [[nodiscard]] bool isUsable(const std::string& url) const {
        return url.rfind("wss://", 0) == 0 || (url.rfind("ws://", 0) == 0 && home_.rfind("ws://", 0) == 0);
    }

    std::string home_;
    std::string current_;
    std::vector<std::string> turns_;
    int redirects_ = 0;
};

} // namespace coppice::detail
