#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <sstream>
#include <tuple>
#include <utility>

#include "codec/wire.hpp"
#include "core.hpp"
#include "vectors.hpp"

namespace coppice {

/// The client, driven and described in the words of protocol/conformance/README.md.
class VectorClient final : ClientListener {
public:
    explicit VectorClient(bool fastResync) : core_(optionsWith(fastResync), *this, 1) {}

    /// Returns what the game was told, and then what was sent.
    std::vector<std::string> perform(const std::string& action) {
        const std::string verb = action.substr(0, action.find(' '));
        const std::string argument = action.substr(std::min(action.size(), verb.size() + 1));
        if (verb == "connect") {
            connected_ = true;
        } else if (verb == "disconnect") {
            connected_ = false;
            core_.disconnected();
        } else if (verb == "receive") {
            if (!core_.receive(fromHex(argument)).ok()) addLine("malformed");
        } else if (verb == "wait") {
            for (const std::int64_t end = now_ + std::stoi(argument); now_ < end; core_.tick()) now_ += 100;
        } else if (verb == "state") {
            describeState(*core_.world());
        } else if (verb == "places") {
            describePlaces(*core_.world());
        } else if (verb == "definitions") {
            describeDefinitions(*core_.world());
        } else if (verb == "follow") {
            follow(argument);
        } else if (verb == "stop-following") {
            core_.feed().stop();
        } else if (verb == "cursor") {
            addLine("cursor", orDash(core_.feed().cursor()));
        } else {
            addLine("unknown action", action);
        }
        while (connected_ && describeSent(core_.nextMessage())) continue;
        return std::exchange(lines_, {});
    }

private:
    ClientOptions optionsWith(bool fastResync) {
        ClientOptions options;
        options.fastResync = fastResync;
        options.clock = [this] { return now_; };
        return options;
    }

    void onJoin(const Replica& world) override { addLine("join", hex(world.layout().hash)); }
    void onCaughtUp(const Replica& /*world*/) override { addLine("caught-up"); }
    void onHashChecked(const Replica& /*world*/, bool matches) override {
        addLine(matches ? "hash-matches" : "hash-differs");
    }
    void onMoveRefused(const proto::Answer& answer) override {
        addLine("move-refused", static_cast<int>(answer.outcome));
    }

    void onTeleport(const proto::Vec3& to) override {
        addLine("teleport", std::lround(to.x), std::lround(to.y), std::lround(to.z));
    }

    void onDesync(const Replica& /*world*/, const Desync& desync) override {
        addLine("desync", desync.shard, hex(desync.clientHash), hex(desync.serverHash), desync.epoch);
    }

    void onBatch(const Replica& /*world*/, const Batch& batch) override {
        addLine(batch.reset ? "batch reset" : "batch");
        for (const auto& c : sorted(batch.walls, [](const auto& each) { return each.wall.name; })) {
            addLine(c.built ? "built" : "removed", shape(c.wall), when(c.live));
        }
        for (const auto& c :
             sorted(batch.instances, [](const auto& each) { return std::tie(each.spawner, each.index); })) {
            addLine("instance", c.spawner, c.index, nameOf(c.before), nameOf(c.after), when(c.live));
        }
        for (const auto& c : sorted(batch.cells, [](const auto& each) { return std::tie(each.wall, each.cell); })) {
            addLine("cell", c.wall, c.cell, nameOf(c.before), nameOf(c.after), when(c.live));
        }
        for (const auto& c : sorted(batch.redefinedWalls, [](const auto& each) { return each.after.name; })) {
            addLine("redefined", c.after.name, definition(c.before), definition(c.after), when(c.live));
        }
        for (const auto& c : sorted(batch.planted, [](const auto& each) { return each.index; })) {
            addLine("planted", c.index, nameOf(c.before), nameOf(c.after), when(c.live));
        }
        for (const Impact& impact : batch.impacts) describeImpact(impact);
    }

    void describeImpact(const Impact& it) {
        std::string target = "nothing";
        if (!it.wall.empty()) target = "wall " + it.wall;
        if (!it.spawner.empty()) target = joined("instance", it.spawner, it.index);
        std::vector<std::string> flags;
        if (it.own) flags.emplace_back("own");
        if (it.damaged) flags.emplace_back("damaged");
        if (it.pierced) flags.emplace_back("pierced");
        addLine("impact", target, thousandths(it.at, ','), it.direction ? thousandths(*it.direction, ',') : "-",
                it.damageType, thousandths(it.radius), orDash(it.player), withCommas(flags));
    }

    void onFeedEvent(const proto::Event& event) override {
        addLine("event", event.cursor, event.kind, orDash(event.player), event.timeMillis);
        for (const auto& wall : event.walls) addLine("event-wall", wall.wall, wall.cellsBroken);
        for (const auto& it : event.instances)
            addLine("event-instance", it.spawner, it.index, nameOf(stateOf(it.state)));
    }

    void onFeedError(const std::string& reason, bool cursorLost) override {
        addLine(cursorLost ? "cursor-lost" : "feed-error", reason);
    }

    void follow(const std::string& argument) {
        std::istringstream words(argument);
        std::string after;
        words >> after;
        core_.feed().follow(after == "-" ? "" : after, {std::istream_iterator<std::string>(words), {}});
    }

    void describeDefinitions(const Replica& world) {
        for (const proto::Wall* wall : world.walls()) {
            addLine("definition", wall->name, definition(*wall), std::lround(1000 * world.shareLeft(wall->name)));
        }
        for (const auto index : world.planted()) addLine("planted", index, nameOf(world.plantedInstance(index)));
    }

    void describePlaces(const Replica& world) {
        const auto bitsOf = [](double number) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &number, sizeof bits);
            return hex(static_cast<std::uint32_t>(bits >> 32)) + hex(static_cast<std::uint32_t>(bits));
        };
        for (const proto::Wall* wall : world.walls()) {
            const proto::Vec3 at = wall->origin.value_or(proto::Vec3());
            addLine("place", wall->name, bitsOf(at.x), bitsOf(at.y), bitsOf(at.z), bitsOf(wall->yaw));
        }
    }

    void describeState(const Replica& world) {
        addLine("version", world.version());
        addLine("hash", hex(world.hash()));
        for (const auto& spawner : sorted(world.layout().spawners, [](const auto& each) { return each.name; })) {
            for (const auto index : world.hidden(spawner.name)) {
                addLine("instance", spawner.name, index, nameOf(world.state(spawner.name, index)));
            }
        }
        for (const proto::Wall* wall : world.walls()) {
            addLine("wall", shape(*wall));
            for (const auto cell : world.damagedCells(wall->name)) {
                addLine("cell", wall->name, cell, nameOf(world.cell(wall->name, cell)));
            }
        }
        for (const auto& shard : sorted(core_.stats().shards, [](const auto& each) { return each.id; })) {
            if (shard.status == ShardStatus::Mismatch) addLine("mismatch", shard.id);
        }
    }

    bool describeSent(const std::string& bytes) {
        using detail::wire::encode;
        proto::ClientMessage sent;
        if (!detail::wire::decode(bytes, sent)) addLine("send nonsense");
        if (const auto& hello = sent.hello) {
            addLine("send hello", hello->cachedLayout ? hex(*hello->cachedLayout) : "-",
                    hello->resume ? toHex(encode(*hello->resume)) : "-");
        }
        if (sent.report) addLine("send report", toHex(encode(*sent.report)));
        if (sent.probeReply) addLine("send probe-reply", toHex(encode(*sent.probeReply)));
        if (const auto& read = sent.readEvents)
            addLine("send read-events", orDash(read->after), withCommas(read->kinds));
        return !bytes.empty();
    }

    template <class Change, class Key>
    static std::vector<Change> sorted(std::vector<Change> changes, Key key) {
        std::stable_sort(changes.begin(), changes.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
        return changes;
    }

    template <class... Words>
    static std::string joined(const Words&... words) {
        std::ostringstream line;
        ((line << ' ' << words), ...);
        return line.str().substr(1);
    }

    static std::string shape(const proto::Wall& wall) {
        return joined(wall.name, wall.shard, wall.columns, wall.rows, wall.subdivision);
    }

    static std::string orDash(const std::string& text) { return text.empty() ? "-" : text; }

    static std::string definition(const proto::Wall& wall) {
        return joined(wall.material, orDash(wall.owner), withCommas(wall.tags), orDash(wall.attachedTo),
                      wall.open ? "open" : "shut");
    }

    static std::string nameOf(const std::optional<proto::Planted>& it) {
        if (!it) return "none";
        std::string text =
            joined(it->spawner, it->mesh, orDash(it->owner), it->state, std::lround(it->x), std::lround(it->y));
        std::replace(text.begin(), text.end(), ' ', ',');
        return text;
    }

    static const char* when(bool live) { return live ? "live" : "past"; }
    static std::string nameOf(const WallCell& cell) { return cell.intact() ? "intact" : toHex(cell.bytes()); }

    static const char* nameOf(InstanceState state) {
        return std::array{
            "standing", "active", "depleted", "gone", "removed", "unknown"}[static_cast<std::size_t>(state)];
    }

    template <class... Words>
    void addLine(const Words&... words) {
        lines_.push_back(joined(words...));
    }

    std::int64_t now_ = 0;
    bool connected_ = false;
    std::vector<std::string> lines_;
    detail::Core core_;
};

} // namespace coppice
