#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "follower.hpp"
#include "held_token.hpp"
#include "request_queue.hpp"

namespace coppice::detail {

/// The conversation: whole messages in, and events and messages out. It outlives its connections: after `disconnected`,
/// its next message is a hello that resumes.
class Core {
public:
    /// The options must have a clock.
    Core(ClientOptions options, ClientListener& listener, std::uint64_t senderId);
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core() = default;

    [[nodiscard]] const ClientOptions& options() const { return options_; }
    [[nodiscard]] const Replica* world() const { return follower_ ? &follower_->replica() : nullptr; }
    /// Whether this connection has been welcomed, and the layout is known.
    [[nodiscard]] bool isConnected() const { return following_; }
    /// Whether the server has been silent for so long that the connection should be given up and made again.
    [[nodiscard]] bool isSilent() const;
    [[nodiscard]] std::uint64_t clientId() const { return welcome_ ? welcome_->clientId : 0; }
    [[nodiscard]] const std::string& subject() const { return welcome_ ? welcome_->subject : options_.subject; }
    [[nodiscard]] std::uint64_t bytesReceived() const { return bytesIn_.total(); }
    /// Empty, unless the server has said that the world is at this URL.
    [[nodiscard]] const std::string& redirect() const { return redirect_; }
    [[nodiscard]] const std::vector<std::string>& otherUrls() const { return otherUrls_; }
    [[nodiscard]] NetStats stats() const;
    /// In the same form as the server's.
    [[nodiscard]] std::string statLine() const;
    /// Says which layout an index comes from, so that it can never hit another instance than the one meant.
    [[nodiscard]] proto::Target withLayout(proto::Target target) const;

    RequestQueue& requests() { return requests_; }
    HeldToken& token() { return token_; }
    Result setView(proto::View view);

    /// Empty if there is nothing to send. Call it only while a connection is open.
    std::string nextMessage();
    /// After a failure, close the connection.
    Result receive(std::string_view bytes);
    /// Takes second looks, and re-checks quiet shards. Call it about ten times a second.
    void tick();
    /// A connection has ended and another will be made. State and unanswered requests are kept for it.
    void disconnected();
    /// The client ends for good.
    void closed(int code, const std::string& reason);

private:
    std::string nextOwnMessage();
    proto::Hello nextHello();
    void welcomed(const proto::Welcome& welcome);
    Result takePage(const proto::LayoutPage& page);
    Result readLayout(std::string bytes, std::unique_ptr<HeldWorld>& read) const;
    void join(std::unique_ptr<HeldWorld> held);
    void answered(const proto::Answer& answer);

    ClientOptions options_;
    ClientListener deaf_;
    ClientListener* listener_;
    std::uint64_t senderId_;
    HeldToken token_;
    RequestQueue requests_;
    Rate bytesIn_;
    Rate bytesOut_;
    /// The cached layout, until the first join.
    std::unique_ptr<HeldWorld> cached_;
    std::string layoutPages_;
    std::string redirect_;
    std::vector<std::string> otherUrls_;
    std::optional<proto::Welcome> welcome_;
    std::unique_ptr<Follower> follower_;
    bool viewSent_ = false;
    bool helloSent_ = false;
    bool following_ = false;
    Millis heardAt_ = 0;
    std::uint64_t reconnects_ = 0;
};

} // namespace coppice::detail
