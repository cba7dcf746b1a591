package dev.coppice.client;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.coppice.protocol.MalformedException;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.protocol.Rate;
import dev.coppice.protocol.StatLine;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A client with no I/O. Give it the server's messages, call {@link #tick} about ten times a second, and send what
 * {@link #nextMessage} returns. It outlives its connections: after {@link #disconnected}, its next message is a hello
 * that resumes. Not thread-safe. Callbacks and answers come on the calling thread.
 */
public final class ClientCore {
    private static final int MAX_LAYOUT_BYTES = 256 << 20;
    /** Three heartbeats. */
    private static final long SILENCE_MILLIS = 15_000;
    /** One heartbeat and a margin. In a cluster, another node has the world of a frozen one by then. */
    private static final long CLUSTER_SILENCE_MILLIS = 6_500;

    /** Half of a player's request rate, so that retrying through an outage never gets it closed. */
    private static final int PLAYER_RETRIES_PER_TICK = 10;

    private static final SecureRandom SENDER_IDS = new SecureRandom();

    private final Proto.Hello hello;
    private final TokenState token;
    private final boolean fastResync;
    private final Map<String, Integer> builtFor = new HashMap<>();
    private final ClientListener listener;
    private final LongSupplier clock;
    private final HitRequests hits = new HitRequests(this::layoutHash);
    private final RequestQueue requests = new RequestQueue();
    private final EventFeed feed;
    private final Rate bytesIn = new Rate();
    private final Rate bytesOut = new Rate();
    private Consumer<String> log = line -> {};
    private Proto.@Nullable Layout layout;
    private ByteString layoutBytes = ByteString.EMPTY;
    private Proto.View view;
    private boolean viewSent;
    private boolean helloSent;
    private boolean connected;

    private Proto.@Nullable Welcome welcome;
    private @Nullable ReplicaUpdater updater;
    private @Nullable ClosedException closed;
    private long lastReceivedAtMillis;
    private int reconnects;
    private String redirect = "";
    private List<String> otherUrls = List.of();

    public ClientCore(ClientOptions options, ClientListener listener) {
        this(options, listener, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    }

    /** With a clock of the game's, in milliseconds, which must never run backwards. */
    public ClientCore(ClientOptions options, ClientListener listener, LongSupplier clock) {
        this.hello = options.hello().toBuilder()
                .setSenderId(SENDER_IDS.nextLong(1, 1L << 53))
                .setFastResync(options.hasFastResync())
                .build();
        this.token = new TokenState(hello.getToken());
        this.fastResync = options.hasFastResync();
        this.layout = options.layout();
        this.view = hello.getView();
        this.listener = listener;
        this.feed = new EventFeed(listener);
        this.clock = clock;
        hello.getBuiltForList().forEach(built -> builtFor.put(built.getSpawner(), built.getHash()));
        Optional.ofNullable(options.start()).ifPresent(requests::move);
    }

    /** Whether the layout is known. */
    public boolean hasJoined() {
        return updater != null;
    }

    /** Whether this connection has been welcomed, and the layout is known. */
    public boolean isConnected() {
        return connected;
    }

    /** The world as this client holds it. Throws {@link IllegalStateException} before the join. */
    public Replica world() {
        return joined().replica;
    }

    /** The number by which the server's routes know the latest connection, or 0 before the join. */
    public long clientId() {
        return welcome == null ? 0 : welcome.getClientId();
    }

    /** Who the server takes this client for, which a token decides. Empty before the join. */
    public String subject() {
        return welcome == null ? "" : welcome.getSubject();
    }

    /** A newer token for the same subject and role. It goes with the next message, and with later hellos. */
    public void setToken(String newer) {
        token.replace(newer);
    }

    /** Whether it is time to get a newer token for {@link #setToken}. If none comes, it says so again later. */
    public boolean takeTokenReminder() {
        return token.takeReminder(clock.getAsLong());
    }

    public long bytesReceived() {
        return bytesIn.total();
    }

    /** Throws {@link IllegalStateException} before the join. */
    public NetStats stats() {
        ReplicaUpdater state = joined();
        long now = clock.getAsLong();
        return state.stats(new NetStats.LinkRow(
                connected,
                requireNonNull(welcome).getRole(),
                state.pingMillis(),
                bytesIn.perSecond(now),
                bytesOut.perSecond(now),
                state.items.perSecond(now),
                state.settings().getMaxBytesPerSecond(),
                reconnects));
    }

    /** The {@code STAT} line, in the same form as the server's. Throws {@link IllegalStateException} before the join. */
    public String statLine() {
        NetStats stats = stats();
        NetStats.Totals totals = stats.totals();
        return new StatLine(
                        hello.getWorld(),
                        totals.version(),
                        world().hash(),
                        totals.items(),
                        stats.link().bytesInPerSecond(),
                        totals.desyncs(),
                        "client-" + clientId())
                .toString();
    }

    /** Tells the server where this player is. */
    public void moveTo(double x, double y, double z) {
        if (closed == null) {
            requests.move(Targets.vec3(x, y, z));
        }
    }

    /** Changes what part of the world this client is sent. */
    public void setView(Proto.View newView) {
        view = ClientOptions.checked(newView);
        viewSent = false;
    }

    /** For a game server: says where one of its players is, or with null that the player has left. */
    public void reportPlayer(String player, Proto.@Nullable Vec3 at) {
        reportPlayer(player, at, 0);
    }

    /** A radius above 0 also pins the view of each observer with the player's subject to that circle. */
    public void reportPlayer(String player, Proto.@Nullable Vec3 at, double viewRadius) {
        var report = Proto.PlayerAt.newBuilder().setPlayer(player).setViewRadius(viewRadius);
        if (closed == null) {
            requests.report((at == null ? report : report.setAt(at)).build());
        }
    }

    /** Sends any kind of request, such as a game server's for walls and blockers. The client sets its sequence. */
    public CompletableFuture<Proto.Answer> request(Proto.Request request) {
        return submit(request.toBuilder());
    }

    /** For a player: uses one of the world's tools. */
    public CompletableFuture<Proto.Answer> use(String tool, Proto.Target target) {
        return use(tool, target, 0, "");
    }

    /**
     * For a player: uses a tool that builds or plants at the target's point.
     *
     * @param yaw in degrees
     * @param owner one of the player's groups, or empty for the player
     */
    public CompletableFuture<Proto.Answer> use(String tool, Proto.Target target, double yaw, String owner) {
        return submit(hits.use(tool, target, yaw, owner));
    }

    /** For a game server: hits for any player, with any damage. */
    public CompletableFuture<Proto.Answer> hit(String player, Proto.Damage damage, Proto.Target target) {
        return hit(player, damage, target, List.of());
    }

    /** For a game server: hits for a player who belongs to these groups. */
    public CompletableFuture<Proto.Answer> hit(
            String player, Proto.Damage damage, Proto.Target target, List<String> groups) {
        return submit(hits.hit(player, damage, target, groups));
    }

    /** For a game server: puts the whole world back to its layout. Every client gets a {@link Batch#isReset} batch. */
    public CompletableFuture<Proto.Answer> reset() {
        return submit(Proto.Request.newBuilder().setReset(true));
    }

    /**
     * For a game server: gives {@link ClientListener#onFeedEvent} each event after a cursor, once and in order, across
     * reconnects. It takes the place of any earlier call.
     *
     * @param after a cursor, or empty for the oldest event that is kept, or {@code "now"} for only those yet to come
     * @param kinds such as {@code "collapse"}. None means all
     */
    public void followEvents(String after, String... kinds) {
        if (closed == null) {
            feed.follow(after, List.of(kinds));
        }
    }

    /** No more events are delivered, not even the rest of a page. */
    public void stopFollowingEvents() {
        feed.stop();
    }

    /** Where to follow from, to get just the events that have not been delivered. In a callback, that event's cursor. */
    public String eventCursor() {
        return feed.cursor();
    }

    /** The next message to send, or null. Call it only while a connection is open. Waiting requests share one. */
    public byte @Nullable [] nextMessage() {
        Proto.ClientMessage message = connected && updater != null ? updater.nextMessage() : null;
        if (message == null && connected) {
            message = nextFeedMessage();
        }
        if (message == null) {
            var builder = Proto.ClientMessage.newBuilder();
            if (!helloSent) {
                builder.setHello(nextHello());
            } else if (!viewSent) {
                builder.setView(view);
            }
            if (token.isUnsent()) {
                builder.setToken(token.send());
            }
            helloSent = true;
            viewSent = true;
            requests.drainInto(builder);
            message = builder.build();
        }
        bytesOut.add(message.getSerializedSize(), clock.getAsLong());
        return message.getSerializedSize() == 0 ? null : message.toByteArray();
    }

    /** Takes one whole WebSocket message. After a {@link MalformedException}, close the connection. */
    public void receive(byte[] bytes) {
        lastReceivedAtMillis = clock.getAsLong();
        bytesIn.add(bytes.length, lastReceivedAtMillis);
        try {
            var message = Proto.ServerMessage.parseFrom(bytes);
            if (message.hasWelcome()) {
                receive(message.getWelcome());
            }
            if (message.hasLayoutPage()) {
                receive(message.getLayoutPage());
            }
            message.getAnswersList().forEach(this::receive);
            if (message.hasBatch() && !connected) {
                throw new MalformedException("a batch came before the layout");
            }
            if (message.hasBatch()) {
                joined().receive(message.getBatch());
            }
            message.getBlockingChecksList().forEach(listener::onBlockingCheck);
            if (message.hasEvents()) {
                feed.receive(message.getEvents());
            }
            redirect = message.getRedirect().isEmpty() ? redirect : message.getRedirect();
            otherUrls = message.getOtherUrlsCount() == 0 ? otherUrls : message.getOtherUrlsList();
            if (message.hasTokenMillisLeft()) {
                token.setLifetime(message.getTokenMillisLeft(), lastReceivedAtMillis);
            }
        } catch (InvalidProtocolBufferException e) {
            throw new MalformedException("the server's message is not valid protobuf: " + e.getMessage());
        }
    }

    /** Re-checks suspect and quiet shards, and retries deferred requests. */
    public void tick() {
        if (connected) {
            joined().tick();
            requests.retryDeferred(
                    hello.getRole() == Proto.Role.ROLE_SERVER ? RequestQueue.CAPACITY : PLAYER_RETRIES_PER_TICK);
        }
    }

    /** Whether the server has been silent for so long that the connection should be given up and made again. */
    public boolean isSilent() {
        return helloSent && clock.getAsLong() - lastReceivedAtMillis >= silenceLimitMillis();
    }

    String silenceReason() {
        return "the server has been silent for " + silenceLimitMillis() / 1000 + " s";
    }

    /** A hello can wait for a world that is moving, so only a connection that has been welcomed has the shorter limit. */
    private long silenceLimitMillis() {
        return connected && !otherUrls.isEmpty() ? CLUSTER_SILENCE_MILLIS : SILENCE_MILLIS;
    }

    /** Empty, unless the server has said that the world is at this URL. Then close the connection, and make one there. */
    public String redirect() {
        return redirect;
    }

    /** Other nodes of a cluster, to try when a connection is lost. */
    public List<String> otherUrls() {
        return otherUrls;
    }

    /** Call when a connection has ended and another will be made. State and unanswered requests are kept for it. */
    public void disconnected() {
        helloSent = false;
        connected = false;
        redirect = "";
        layoutBytes = ByteString.EMPTY;
        requests.disconnected();
        feed.disconnected();
        token.disconnected();
    }

    /** Call when the client ends for good. Requests that are still waiting fail with {@link ClosedException}. */
    public void closed(int code, String reason) {
        if (closed == null) {
            closed = new ClosedException(code, reason);
            connected = false;
            feed.stop();
            requests.failAll(closed);
            listener.onClose(code, reason);
        }
    }

    /** Where DESYNC lines go, once there is a socket adapter to do the I/O. */
    void logTo(Consumer<String> lines) {
        log = lines;
    }

    private ReplicaUpdater joined() {
        if (updater == null) {
            throw new IllegalStateException("the client has not joined yet");
        }
        return updater;
    }

    private Proto.@Nullable ClientMessage nextFeedMessage() {
        Proto.ReadEvents request = feed.nextRequest();
        return request == null
                ? null
                : Proto.ClientMessage.newBuilder().setReadEvents(request).build();
    }

    private Proto.Hello nextHello() {
        lastReceivedAtMillis = clock.getAsLong();
        var next = hello.toBuilder().setView(view).setToken(token.send());
        if (layout != null) {
            next.setCachedLayout(layout.getHash());
        }
        requests.reconnecting();
        if (updater != null && welcome != null && updater.replica.layout().getHash() == welcome.getLayout()) {
            Optional.ofNullable(updater.resume(welcome.getIncarnation())).ifPresent(next::setResume);
        }
        return (next.build().getSerializedSize() < Protocol.CLIENT_MESSAGE_BYTES - 16 ? next : next.clearResume())
                .build();
    }

    private CompletableFuture<Proto.Answer> submit(Proto.Request.Builder request) {
        return closed == null ? requests.submit(request) : CompletableFuture.failedFuture(closed);
    }

    private @Nullable Integer layoutHash(String spawner) {
        Integer hash = builtFor.get(spawner);
        return hash == null && updater != null ? updater.replica.layoutHash(spawner) : hash;
    }

    private void receive(Proto.Welcome received) {
        Proto.Welcome earlier = welcome;
        welcome = received;
        reconnects += earlier == null ? 0 : 1;
        if (earlier != null && earlier.getIncarnation() != received.getIncarnation()) {
            // A new incarnation cannot deduplicate requests that the old one may have applied.
            requests.expireAll();
        }
        requests.welcomed();
        if (updater != null && updater.replica.layout().getHash() == received.getLayout()) {
            connected = true;
            updater.reconnected(received);
        } else if (layout != null && layout.getHash() == received.getLayout()) {
            join(layout);
        }
    }

    private void receive(Proto.LayoutPage page) throws InvalidProtocolBufferException {
        layoutBytes = layoutBytes.concat(page.getData());
        if (welcome == null || layoutBytes.size() > Math.min(page.getTotalBytes(), MAX_LAYOUT_BYTES)) {
            throw new MalformedException(
                    "the layout came before the welcome, or is larger than it said or than 256 MiB");
        }
        if (layoutBytes.size() == page.getTotalBytes()) {
            var whole = Proto.Layout.parseFrom(layoutBytes);
            layoutBytes = ByteString.EMPTY;
            join(whole);
        }
    }

    private void join(Proto.Layout joinedLayout) {
        updater = new ReplicaUpdater(
                new Replica(joinedLayout, builtFor), fastResync, listener, line -> log.accept(line), clock);
        updater.replica.materials = requireNonNull(welcome).getMaterialsList();
        // Only now, so that a malformed layout is never offered as cached.
        layout = joinedLayout;
        connected = true;
        listener.onJoin(updater.replica);
    }

    private void receive(Proto.Answer answer) {
        if (answer.getOutcome() == Proto.Outcome.OUTCOME_TELEPORTED) {
            requests.teleported(answer);
            listener.onTeleport(answer.getAt());
        } else if (answer.getSequence() == 0) {
            listener.onMoveRefused(answer);
        } else {
            requests.answer(answer);
        }
    }
}
