#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "coppice/client.hpp"

struct lws;
struct lws_context;

/// A coppice::Socket on libwebsockets, for ws:// and wss://.
class LwsSocket final : public coppice::Socket {
public:
    LwsSocket();
    ~LwsSocket() override;
    LwsSocket(const LwsSocket&) = delete;
    LwsSocket& operator=(const LwsSocket&) = delete;

    /// Ticks the client and does its I/O, without waiting. Call it once a frame.
    void serve(coppice::Client& client);

    void open(const std::string& url) override;
    void send(std::string_view message) override;
    [[nodiscard]] bool canSend() const override { return !outgoing_; }
    void close() override;

private:
    struct Callbacks;

    int write();

    lws_context* context_ = nullptr;
    lws* link_ = nullptr;
    /// Only during `serve`.
    coppice::Client* client_ = nullptr;
    std::optional<std::string> outgoing_;
    int closeCode_ = 0;
    std::string closeReason_;
    std::size_t events_ = 0;
};
