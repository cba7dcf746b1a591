package dev.coppice.gateway;

import static java.util.Objects.requireNonNull;

import dev.coppice.host.Connection;
import dev.coppice.host.Worlds;
import dev.coppice.protocol.Proto;
import dev.coppice.security.Gates;
import dev.coppice.world.limit.Limits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.jetty.websocket.api.Session;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.PongMessage;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.adapter.NativeWebSocketSession;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;

/** Gives each socket a {@link Connection}. Sends go to Jetty's own session, because Spring's block. */
@Component
final class GameSocketHandler extends AbstractWebSocketHandler {
    private final Worlds worlds;
    private final Gates gates;
    private final Map<String, OpenSocket> sockets = new ConcurrentHashMap<>();

    GameSocketHandler(Worlds worlds, Gates gates) {
        this.worlds = worlds;
        this.gates = gates;
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession session) {
        Session jetty = requireNonNull(((NativeWebSocketSession) session).getNativeSession(Session.class));
        GameEndPoint endPoint = GameEndPoint.under(jetty);
        var link = new SocketLink(jetty, endPoint);
        var connection = new Connection(link, worlds::find, gates.forNewSocket());
        var socket = new OpenSocket(
                link,
                connection,
                endPoint == null
                        ? connection::receive
                        : new Inbox(
                                connection,
                                endPoint,
                                GameEndPoint.connectionOf(jetty).getExecutor())::receive,
                worlds.steadyMillis());
        sockets.put(session.getId(), socket);
        if (endPoint != null) {
            endPoint.becomeSocket(jetty::isOpen);
        }
        if (sockets.size() > Limits.CONNECTIONS) {
            socket.connection.close(
                    Proto.CloseCode.CLOSE_CODE_TRY_AGAIN_LATER,
                    "the service has " + Limits.CONNECTIONS + " connections");
        }
    }

    @Override
    protected void handleBinaryMessage(WebSocketSession session, BinaryMessage message) {
        withSocket(session, socket -> socket.inbox.accept(message.getPayload()));
    }

    @Override
    protected void handleTextMessage(WebSocketSession session, TextMessage message) {
        withSocket(
                session,
                socket -> socket.connection.close(
                        Proto.CloseCode.CLOSE_CODE_NOT_BINARY, "messages must be binary protobuf, not text"));
    }

    @Override
    protected void handlePongMessage(WebSocketSession session, PongMessage message) {
        withSocket(session, socket -> socket.pong(message.getPayload(), worlds.steadyMillis()));
    }

    @Override
    public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
        OpenSocket socket = sockets.remove(session.getId());
        if (socket != null) {
            socket.connection.ended();
        }
    }

    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    synchronized void watchSockets() {
        long nowMillis = worlds.steadyMillis();
        sockets.values().forEach(socket -> socket.watch(nowMillis));
    }

    /** The worlds close their own clients, but know nothing of a socket that has yet to say hello. */
    @EventListener(ContextClosedEvent.class)
    void closeSockets() {
        sockets.values()
                .forEach(socket ->
                        socket.connection.close(Proto.CloseCode.CLOSE_CODE_GOING_AWAY, "the service is shutting down"));
    }

    private void withSocket(WebSocketSession session, Consumer<OpenSocket> action) {
        OpenSocket socket = sockets.get(session.getId());
        if (socket != null) {
            action.accept(socket);
        }
    }
}
