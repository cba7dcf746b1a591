// Replays a recording of rifle fire at one wall, and times remeshing it after each shot against meshing it whole.
// `bench remesh` makes the recording, and runs this: coppice-remesh FILE WARM_UP_MILLIS MEASURE_MILLIS

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/client.hpp"
#include "coppice/geometry.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Micros = std::chrono::duration<double, std::micro>;

/// Sums over whole passes.
struct Totals {
    int passes = 0;
    int shots = 0;
    std::size_t triangles = 0;
    Micros patches{};
    Micros mesh{};
    Micros wholePatches{};
    Micros wholeMesh{};
    Micros firstPatches{};
};

[[noreturn]] void fail(const std::string& cause) {
    std::fprintf(stderr, "coppice-remesh: %s\n", cause.c_str());
    std::exit(1);
}

/// One client that is given the recording in place of a connection.
class Pass final : coppice::Socket, coppice::ClientListener {
public:
    explicit Pass(Totals& totals) : totals_(totals) {}

    void run(const std::vector<std::string>& messages) {
        coppice::ClientOptions options;
        options.world = "bench";
        options.reconnect = false;
        coppice::Client client("ws://recording/ws", options, *this, *this);
        client.tick();
        client.opened();
        for (const std::string& message : messages) client.received(message);
        if (!hasShot_) fail("the recording has no shot");
        ++totals_.passes;
    }

private:
    void open(const std::string& /*url*/) override {}
    void send(std::string_view /*message*/) override {}
    void close() override {}
    void onClose(int /*code*/, const std::string& reason) override { fail("the client has ended: " + reason); }

    void onJoin(const coppice::Replica& world) override {
        if (world.walls().size() != 1) fail("the recording's world must have exactly one wall");
        wall_ = world.walls().front()->name;
        static_cast<void>(geometry_.emplace(world).mesh(wall_));
    }

    void onBatch(const coppice::Replica& world, const coppice::Batch& batch) override {
        const bool isShot = std::any_of(batch.cells.begin(), batch.cells.end(), [](const auto& it) { return it.live; });
        const auto start = Clock::now();
        geometry_->apply(batch);
        static_cast<void>(geometry_->update());
        static_cast<void>(geometry_->meshPatches(wall_));
        const auto patched = Clock::now();
        geometry_->mesh(wall_, remeshed_);
        const auto joined = Clock::now();
        if (!isShot) return;
        coppice::WallGeometry fresh(world);
        static_cast<void>(fresh.meshPatches(wall_));
        const auto freshPatched = Clock::now();
        fresh.mesh(wall_, whole_);
        const auto freshJoined = Clock::now();
        if (remeshed_.indices.size() != whole_.indices.size()) fail("the remeshed wall differs from the whole one");

        if (!hasShot_) totals_.firstPatches += patched - start;
        hasShot_ = true;
        ++totals_.shots;
        totals_.triangles = remeshed_.indices.size() / 3;
        totals_.patches += patched - start;
        totals_.mesh += joined - start;
        totals_.wholePatches += freshPatched - joined;
        totals_.wholeMesh += freshJoined - joined;
    }

    Totals& totals_;
    std::optional<coppice::WallGeometry> geometry_;
    coppice::Mesh remeshed_;
    coppice::Mesh whole_;
    std::string wall_;
    bool hasShot_ = false;
};

/// Each message comes after its length, in four little-endian bytes.
std::vector<std::string> readRecording(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) fail("cannot open " + path);
    std::string bytes;
    for (int byte = std::fgetc(file); byte != EOF; byte = std::fgetc(file)) bytes += static_cast<char>(byte);
    if (std::ferror(file) != 0) fail("cannot read " + path);
    std::fclose(file);

    std::vector<std::string> messages;
    for (std::string_view rest = bytes; !rest.empty();) {
        if (rest.size() < 4) fail(path + " is cut off");
        std::size_t size = 0;
        for (std::size_t at = 0; at < 4; ++at) size |= std::size_t{static_cast<unsigned char>(rest[at])} << 8 * at;
        if (rest.size() - 4 < size) fail(path + " is cut off");
        messages.emplace_back(rest.substr(4, size));
        rest.remove_prefix(4 + size);
    }
    return messages;
}

std::chrono::milliseconds millisOf(std::string_view text) {
    unsigned millis = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), millis);
    if (error != std::errc() || end != text.data() + text.size()) {
        fail("'" + std::string(text) + "' is not a number of milliseconds");
    }
    return std::chrono::milliseconds(millis);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4) fail("give FILE WARM_UP_MILLIS MEASURE_MILLIS");
    const auto warmUp = millisOf(argv[2]);
    const auto measure = millisOf(argv[3]);
    const std::vector<std::string> messages = readRecording(argv[1]);

    Totals discarded;
    for (const auto end = Clock::now() + warmUp; Clock::now() < end;) Pass(discarded).run(messages);
    Totals totals;
    for (const auto end = Clock::now() + measure; totals.passes == 0 || Clock::now() < end;) Pass(totals).run(messages);

    const auto mean = [&](Micros sum) { return sum.count() / totals.shots; };
    std::printf(R"({"shots":%d,"triangles":%zu,"patches":%.2f,"mesh":%.2f,"wholePatches":%.2f,"wholeMesh":%.2f,)"
                R"("firstPatches":%.2f})"
                "\n",
                totals.shots / totals.passes, totals.triangles, mean(totals.patches), mean(totals.mesh),
                mean(totals.wholePatches), mean(totals.wholeMesh), totals.firstPatches.count() / totals.passes);
    return 0;
}
