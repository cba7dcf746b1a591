package dev.coppice.cluster;

import dev.coppice.cluster.member.Node;
import dev.coppice.limit.Limits;
import dev.coppice.security.http.ProblemResponses;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.InputStreamRequestContent;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Carries forwarded REST calls: a mutual-TLS port for other nodes, and a client for theirs. Bodies are streamed. */
final class ForwardingTransport implements JettyServerCustomizer {
    private static final Logger LOG = LoggerFactory.getLogger(ForwardingTransport.class);
    private static final long CONNECT_MILLIS = 2_000;
    private static final long WARM_UP_SECONDS = 5;
    /** Longer than any route waits. Only loading an upload can take longer. */
    private static final long IDLE_TIMEOUT_SECONDS = 35;

    private static final long UPLOAD_IDLE_TIMEOUT_SECONDS = 600;

    /** The first node has dealt with the caller's origin, and adds the headers that are the same for every route. */
    private static final List<String> REQUEST_HEADERS = List.of(
            HttpHeaders.AUTHORIZATION,
            HttpHeaders.ACCEPT,
            HttpHeaders.CONTENT_TYPE,
            HttpHeaders.CONTENT_LENGTH,
            HttpHeaders.IF_NONE_MATCH,
            "Idempotency-Key");

    private static final List<String> RESPONSE_HEADERS = List.of(
            HttpHeaders.CONTENT_TYPE,
            HttpHeaders.CONTENT_LENGTH,
            HttpHeaders.CONTENT_DISPOSITION,
            HttpHeaders.CACHE_CONTROL,
            HttpHeaders.ETAG,
            HttpHeaders.LOCATION,
            HttpHeaders.VARY,
            HttpHeaders.ALLOW,
            HttpHeaders.RETRY_AFTER,
            HttpHeaders.WWW_AUTHENTICATE);

    private final ClusterSettings settings;
    private final NodeTls tls;
    private final HttpClient client = new HttpClient();
    private final Map<Request, Node> underWay = new ConcurrentHashMap<>();

    ForwardingTransport(ClusterSettings settings, NodeTls tls) {
        this.settings = settings;
        this.tls = tls;
    }

    @Override
    public void customize(Server server) {
        var serverTls = new SslContextFactory.Server();
        serverTls.setSslContext(tls.context());
        serverTls.setIncludeProtocols(NodeTls.PROTOCOL);
        serverTls.setNeedClientAuth(true);
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setFormEncodedMethods();
        http.addCustomizer(new SecureRequestCustomizer(false));
        var connector = new ServerConnector(
                server, 1, 1, AbstractConnectionFactory.getFactories(serverTls, new HttpConnectionFactory(http)));
        connector.setName("nodes");
        connector.setHost(settings.host());
        connector.setPort(settings.callsPort());
        connector.setIdleTimeout(TimeUnit.SECONDS.toMillis(2 * IDLE_TIMEOUT_SECONDS));
        server.addConnector(connector);

        var clientTls = new SslContextFactory.Client();
        clientTls.setSslContext(tls.context());
        clientTls.setEndpointIdentificationAlgorithm(null);
        client.setSslContextFactory(clientTls);
        client.setConnectTimeout(CONNECT_MILLIS);
        client.setIdleTimeout(TimeUnit.SECONDS.toMillis(IDLE_TIMEOUT_SECONDS));
        client.setMaxConnectionsPerDestination(Limits.CALLS_FORWARDED_TO_A_NODE);
        client.setMaxRequestsQueuedPerDestination(Limits.CALLS_FORWARDED_TO_A_NODE);
        client.setDefaultRequestContentType(null);
        client.addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarted(LifeCycle started) {
                // These would act on a 401 or a redirect, which are the caller's to see.
                client.getProtocolHandlers().clear();
                client.getContentDecoderFactories().clear();
            }
        });
        server.addBean(client, true);
    }

    /**
     * Opens a WebSocket to this node's own port, and drops it. The first one loads hundreds of classes, which the clients
     * of a world that has just moved here would otherwise wait for. Says whether the handshake was accepted.
     */
    boolean warmUp(Node self) {
        var status = new CompletableFuture<Integer>();
        client.newRequest("https://" + self.calls() + "/ws")
                .timeout(WARM_UP_SECONDS, TimeUnit.SECONDS)
                .headers(headers -> headers.put(HttpHeaders.HOST, "localhost")
                        .put(HttpHeader.CONNECTION, "Upgrade")
                        .put(HttpHeader.UPGRADE, "websocket")
                        .put(HttpHeader.SEC_WEBSOCKET_VERSION, "13")
                        .put(HttpHeader.SEC_WEBSOCKET_KEY, Base64.getEncoder().encodeToString(new byte[16])))
                .onResponseHeaders(response -> {
                    var unused = response.abort(new IOException("only the handshake was wanted"));
                })
                .send(result -> status.complete(result.getResponse().getStatus()));
        return status.join() == HttpStatus.SWITCHING_PROTOCOLS.value();
    }

    boolean isForwarded(HttpServletRequest incoming) {
        return incoming.getLocalPort() == settings.callsPort();
    }

    /** Returns at once, and holds no thread while it waits for the other node. */
    void forward(Node to, HttpServletRequest incoming, HttpServletResponse outgoing, boolean isUpload)
            throws IOException {
        String query = incoming.getQueryString() == null ? "" : "?" + incoming.getQueryString();
        Request request = client.newRequest("https://" + to.calls())
                .method(incoming.getMethod())
                .path(incoming.getRequestURI() + query)
                .idleTimeout(isUpload ? UPLOAD_IDLE_TIMEOUT_SECONDS : IDLE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .headers(headers -> {
                    // Dev mode accepts no other Host.
                    headers.put(HttpHeaders.HOST, "localhost");
                    REQUEST_HEADERS.forEach(name ->
                            Collections.list(incoming.getHeaders(name)).forEach(value -> headers.add(name, value)));
                });
        if (incoming.getContentLengthLong() > 0 || incoming.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
            request.body(new InputStreamRequestContent(incoming.getContentType(), incoming.getInputStream()));
        }
        AsyncContext waiting = incoming.startAsync();
        waiting.setTimeout(0);
        underWay.put(request, to);
        request.onResponseHeaders(response -> copyHead(response, outgoing))
                .onResponseContent((response, bytes) -> {
                    try {
                        BufferUtil.writeTo(bytes, outgoing.getOutputStream());
                    } catch (IOException callerHasGone) {
                        var unused = response.abort(callerHasGone);
                    }
                })
                .send(result -> {
                    underWay.remove(request);
                    if (result.getResponseFailure() != null) {
                        fail(to, outgoing, result.getResponseFailure());
                    }
                    waiting.complete();
                });
    }

    /** For a node that has failed, so that its callers can try again at once. */
    void abortCallsTo(Node failed) {
        underWay.forEach((request, node) -> {
            if (node.equals(failed)) {
                var unused = request.abort(new IOException("the node has failed"));
            }
        });
    }

    private static void copyHead(Response from, HttpServletResponse to) {
        to.setStatus(from.getStatus());
        RESPONSE_HEADERS.forEach(
                name -> from.getHeaders().getValuesList(name).forEach(value -> to.addHeader(name, value)));
    }

    private static void fail(Node node, HttpServletResponse outgoing, Throwable failure) {
        LOG.debug("A call to {} failed", node.url(), failure);
        try {
            if (outgoing.isCommitted()) {
                // Jetty's way to break the connection, so that half an answer does not pass for a whole one.
                outgoing.sendError(-1);
            } else {
                outgoing.resetBuffer();
                outgoing.setContentLength(-1);
                ProblemResponses.send(
                        outgoing,
                        HttpStatus.SERVICE_UNAVAILABLE,
                        "the node that has the world did not answer; this call may or may not have been applied");
            }
        } catch (IOException callerHasGone) {
            LOG.debug("Its caller has gone too", callerHasGone);
        }
    }
}
