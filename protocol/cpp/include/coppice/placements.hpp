#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "coppice/proto.hpp"
#include "coppice/result.hpp"

namespace coppice {

/// Where one instance stands. Angles are in degrees: roll about X first, then pitch about Y, then yaw about Z.
struct Placement {
    /// Points into the placements.
    std::string_view mesh;
    proto::Vec3 at;
    double yaw = 0;
    double pitch = 0;
    double roll = 0;
    proto::Vec3 scale;
};

/// Reads a row of the columns, with what an empty column stands for.
Placement placement(const proto::Placements& placements, std::uint32_t index);

/// The game's HTTP and its disk, for a PlacementSource. Each call may block.
class Downloader {
public:
    struct Response {
        /// 0 if there was no answer, and then the body says why.
        int status = 0;
        std::string body;
    };

    virtual ~Downloader() = default;

    /// Send `Accept: application/x-protobuf`, and `Authorization: Bearer TOKEN` unless the token is empty.
    virtual Response get(const std::string& url, const std::string& token) = 0;
    /// Waits, after a 429.
    virtual void pause(int millis) = 0;
    /// Asked at first, and again when the last is refused.
    virtual std::string token() { return {}; }
    /// A key is a file name that names its content, so an entry never goes out of date. A damaged one is noticed.
    virtual std::optional<std::string> recall(const std::string& /*key*/) { return std::nullopt; }
    virtual void keep(const std::string& /*key*/, std::string_view /*bytes*/) {}
};

/// Gets placements, a spawner at a time, for a game that does not ship its own. It blocks, so give it a loading thread.
class PlacementSource {
public:
    /// The URL is that of the socket.
    PlacementSource(std::string_view url, std::string_view world, Downloader& downloader);

    /// Fails if the spawner's layout has changed since the client joined.
    [[nodiscard]] Result load(const proto::Spawner& spawner, proto::Placements& placements);

private:
    Downloader::Response download(const std::string& url);

    std::string route_;
    Downloader& downloader_;
    std::optional<std::string> token_;
};

} // namespace coppice
