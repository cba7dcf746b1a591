#pragma once

#include <string>

namespace coppice {

/// What a call that can fail returns, since the library throws nothing.
struct Result {
    /// For a person to read. Empty if all went well.
    std::string error;

    [[nodiscard]] bool ok() const { return error.empty(); }
};

} // namespace coppice
