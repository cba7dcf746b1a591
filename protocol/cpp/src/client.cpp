#include "coppice/client.hpp"

#include <chrono>
#include <random>
#include <utility>

#include "connector.hpp"

namespace coppice {
namespace {

ClientOptions withClock(ClientOptions options) {
    if (!options.clock) {
        options.clock = [] {
            const auto sinceStart = std::chrono::steady_clock::now().time_since_epoch();
            return std::chrono::duration_cast<std::chrono::milliseconds>(sinceStart).count();
        };
    }
    return options;
}

std::uint64_t randomSenderId() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>(1, (std::uint64_t{1} << 53) - 1)(source);
}

} // namespace

struct Client::Parts {
    Parts(Client& client, std::string url, ClientOptions options, Socket& socket, ClientListener& listener,
          std::uint64_t senderId)
        : core(withClock(std::move(options)), listener, senderId),
          connector(std::move(url), core, socket, listener, asker(client), static_cast<std::uint32_t>(senderId)) {}

    std::function<void()> asker(Client& client) {
        if (!core.options().askForToken) return {};
        return [this, &client] { core.options().askForToken(client); };
    }

    detail::Core core;
    detail::Connector connector;
};

Client::Client(std::string url, ClientOptions options, Socket& socket, ClientListener& listener)
    : parts_(std::make_unique<Parts>(*this, std::move(url), std::move(options), socket, listener, randomSenderId())) {}

Client::~Client() = default;

void Client::tick() { parts_->connector.tick(); }

void Client::close() { parts_->connector.end(detail::kNormalClosure, "closed by the game"); }

void Client::opened() { parts_->connector.opened(); }

void Client::received(std::string_view bytes, bool endsMessage) { parts_->connector.received(bytes, endsMessage); }

void Client::lost(int code, const std::string& reason) { parts_->connector.lost(code, reason); }

const Replica* Client::world() const { return parts_->core.world(); }

bool Client::isConnected() const { return parts_->connector.isOpen() && parts_->core.isConnected(); }

std::uint64_t Client::clientId() const { return parts_->core.clientId(); }

const std::string& Client::subject() const { return parts_->core.subject(); }

std::uint64_t Client::bytesReceived() const { return parts_->core.bytesReceived(); }

NetStats Client::stats() const { return parts_->core.stats(); }

void Client::setToken(std::string token) {
    parts_->core.token().replace(std::move(token));
    parts_->connector.gotToken();
}

Result Client::setView(proto::View view) { return parts_->core.setView(std::move(view)); }

Result Client::moveTo(const proto::Vec3& to) { return parts_->core.requests().move(to); }

Result Client::reportPlayer(const std::string& player, const std::optional<proto::Vec3>& at) {
    return reportPlayerWithView(player, at, 0);
}

Result Client::reportPlayerWithView(const std::string& player, const std::optional<proto::Vec3>& at,
                                    double viewRadius) {
    return parts_->core.requests().report(player, at, viewRadius);
}

Result Client::request(proto::Request request, OnAnswer onAnswer) {
    return parts_->core.requests().submit(std::move(request), std::move(onAnswer));
}

Result Client::use(std::string tool, proto::Target target, OnAnswer onAnswer) {
    return useToPlace(std::move(tool), std::move(target), 0, "", std::move(onAnswer));
}

Result Client::useToPlace(std::string tool, proto::Target target, double yaw, std::string owner, OnAnswer onAnswer) {
    proto::Request asked;
    asked.useTool = proto::UseTool{std::move(tool), parts_->core.withLayout(std::move(target)), yaw, std::move(owner)};
    return request(std::move(asked), std::move(onAnswer));
}

Result Client::hit(std::string player, proto::Damage damage, proto::Target target, OnAnswer onAnswer) {
    return hitWithGroups(std::move(player), std::move(damage), std::move(target), {}, std::move(onAnswer));
}

Result Client::hitWithGroups(std::string player, proto::Damage damage, proto::Target target,
                             std::vector<std::string> groups, OnAnswer onAnswer) {
    proto::Request asked;
    asked.groups = std::move(groups);
    asked.hit = proto::Hit{std::move(player), std::move(damage), parts_->core.withLayout(std::move(target))};
    return request(std::move(asked), std::move(onAnswer));
}

Result Client::reset(OnAnswer onAnswer) {
    proto::Request asked;
    asked.reset = true;
    return request(std::move(asked), std::move(onAnswer));
}

Result Client::followEvents(std::string after, std::vector<std::string> kinds) {
    return parts_->core.feed().follow(std::move(after), std::move(kinds));
}

void Client::stopFollowingEvents() { parts_->core.feed().stop(); }

std::string Client::eventCursor() const { return parts_->core.feed().cursor(); }

} // namespace coppice
