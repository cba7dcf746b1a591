#pragma once

#include <string>
#include <string_view>

namespace coppice {

/// The game's WebSocket, which a Client opens again for each connection. It must answer pings, and tell the client what
/// happens through Client::opened, received and lost, on the client's thread.
class Socket {
public:
    virtual ~Socket() = default;

    /// Starts to connect, and does not wait.
    virtual void open(const std::string& url) = 0;

    /// Sends one binary message. The bytes last only as long as the call.
    virtual void send(std::string_view message) = 0;

    /// While this is false, requests wait in the client, where they are bounded.
    [[nodiscard]] virtual bool canSend() const { return true; }

    /// Follows each open, once, even if the connection has ended. Tell the client nothing more of that connection.
    /// It can be called from inside received or lost.
    virtual void close() = 0;
};

} // namespace coppice
