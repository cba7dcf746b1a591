package dev.coppice.client;

import dev.coppice.protocol.MalformedException;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.StatLine;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ClientCore} on a WebSocket, which it opens again when the link breaks. Any thread may call it. Callbacks and
 * answers come one at a time on the executor given to {@link #connect}, and the next message is read only when they
 * have returned. DESYNC and STAT lines go to the {@link System.Logger} named {@code dev.coppice.client}.
 */
public final class CoppiceClient implements AutoCloseable {
    private static final long TICK_MILLIS = 100;
    /** A connection that lasts this long resets the backoff. */
    private static final long STEADY_AFTER_NANOS = 5_000_000_000L;

    private static final System.Logger LOG = System.getLogger("dev.coppice.client");
    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(work -> {
        var thread = new Thread(work, "coppice-client-timer");
        thread.setDaemon(true);
        return thread;
    });

    private final AddressSelector addresses;
    private final ClientCore core;
    private final ClientListener listener;
    private final Executor callbacks;
    private final @Nullable TokenSource tokens;
    private final boolean reconnects;
    private final boolean logsStats;
    private final Backoff backoff = new Backoff(new Random());
    private final CompletableFuture<CoppiceClient> joined = new CompletableFuture<>();
    private @Nullable WebSocketConnection socket;
    private long openedAtNanos;
    private long statAtNanos = System.nanoTime();
    private boolean closed;

    private CoppiceClient(URI url, ClientOptions options, ClientListener listener, Executor callbacks) {
        this.addresses = new AddressSelector(url);
        this.core = new ClientCore(options, listener);
        this.listener = listener;
        this.callbacks = callbacks;
        Supplier<String> supplier = options.tokens();
        this.tokens = supplier == null ? null : new TokenSource(supplier);
        this.reconnects = options.reconnects();
        this.logsStats = options.logsStats();
        core.logTo(line -> LOG.log(System.Logger.Level.WARNING, line));
    }

    /** Connects with callbacks on the library's own threads. */
    public static CompletableFuture<CoppiceClient> connect(URI url, ClientOptions options, ClientListener listener) {
        return connect(url, options, listener, Runnable::run);
    }

    /**
     * Completes once the layout is known, or fails with a {@link ClosedException} that says why not. Only a client that
     * has joined reconnects by itself.
     *
     * @param url such as {@code ws://localhost:8080/ws}
     * @param callbacks for example a queue that the game empties once a frame
     */
    public static CompletableFuture<CoppiceClient> connect(
            URI url, ClientOptions options, ClientListener listener, Executor callbacks) {
        var client = new CoppiceClient(url, options, listener, callbacks);
        client.open();
        client.schedule(TICK_MILLIS, client::tick);
        return client.joined;
    }

    /** Reads the world between two batches. */
    public synchronized <T> T read(Function<Replica, T> reader) {
        return reader.apply(core.world());
    }

    /** See {@link ClientCore#isConnected}. */
    public synchronized boolean isConnected() {
        return core.isConnected();
    }

    /** See {@link ClientCore#clientId}. */
    public synchronized long clientId() {
        return core.clientId();
    }

    /** See {@link ClientCore#subject}. */
    public synchronized String subject() {
        return core.subject();
    }

    /** Sends a newer token now, such as one that names a tool that the player has just picked up. */
    public synchronized void setToken(String token) {
        core.setToken(token);
        send();
    }

    public synchronized long bytesReceived() {
        return core.bytesReceived();
    }

    public synchronized NetStats stats() {
        return core.stats();
    }

    /** See {@link ClientCore#moveTo}. */
    public synchronized void moveTo(double x, double y, double z) {
        core.moveTo(x, y, z);
        send();
    }

    /** See {@link ClientCore#setView}. */
    public synchronized void setView(Proto.View view) {
        core.setView(view);
        send();
    }

    /** See {@link ClientCore#reportPlayer}. */
    public synchronized void reportPlayer(String player, Proto.@Nullable Vec3 at) {
        reportPlayer(player, at, 0);
    }

    /** See {@link ClientCore#reportPlayer(String, Proto.Vec3, double)}. */
    public synchronized void reportPlayer(String player, Proto.@Nullable Vec3 at, double viewRadius) {
        core.reportPlayer(player, at, viewRadius);
        send();
    }

    /** See {@link ClientCore#request}. */
    public synchronized CompletableFuture<Proto.Answer> request(Proto.Request request) {
        return sent(core.request(request));
    }

    /** See {@link ClientCore#use(String, Proto.Target)}. */
    public synchronized CompletableFuture<Proto.Answer> use(String tool, Proto.Target target) {
        return sent(core.use(tool, target));
    }

    /** See {@link ClientCore#use(String, Proto.Target, double, String)}. */
    public synchronized CompletableFuture<Proto.Answer> use(
            String tool, Proto.Target target, double yaw, String owner) {
        return sent(core.use(tool, target, yaw, owner));
    }

    /** See {@link ClientCore#hit(String, Proto.Damage, Proto.Target)}. */
    public synchronized CompletableFuture<Proto.Answer> hit(String player, Proto.Damage damage, Proto.Target target) {
        return sent(core.hit(player, damage, target));
    }

    /** See {@link ClientCore#hit(String, Proto.Damage, Proto.Target, List)}. */
    public synchronized CompletableFuture<Proto.Answer> hit(
            String player, Proto.Damage damage, Proto.Target target, List<String> groups) {
        return sent(core.hit(player, damage, target, groups));
    }

    /** See {@link ClientCore#reset}. */
    public synchronized CompletableFuture<Proto.Answer> reset() {
        return sent(core.reset());
    }

    /** See {@link ClientCore#followEvents}. */
    public synchronized void followEvents(String after, String... kinds) {
        core.followEvents(after, kinds);
        send();
    }

    /** See {@link ClientCore#stopFollowingEvents}. */
    public synchronized void stopFollowingEvents() {
        core.stopFollowingEvents();
    }

    /** See {@link ClientCore#eventCursor}. */
    public synchronized String eventCursor() {
        return core.eventCursor();
    }

    /** Calls {@link ClientListener#onClose} and fails waiting requests at once, on the caller's thread. */
    @Override
    public void close() {
        end(WebSocketConnection.NORMAL_CLOSURE, "closed by the game");
    }

    private CompletableFuture<Proto.Answer> sent(CompletableFuture<Proto.Answer> answer) {
        send();
        return answer;
    }

    private synchronized void open() {
        if (closed) {
            return;
        }
        openedAtNanos = System.nanoTime();
        var attempt = new WebSocketConnection(new Events());
        socket = attempt;
        if (tokens == null) {
            attempt.open(addresses.current(), joined.isDone());
            return;
        }
        var unused = tokens.fetch().whenComplete((token, failure) -> {
            if (failure == null) {
                openWith(attempt, token);
            } else {
                callbacks.execute(() -> lost(attempt, WebSocketConnection.BROKEN_LINK, TokenSource.describe(failure)));
            }
        });
    }

    private synchronized void openWith(WebSocketConnection attempt, String token) {
        if (attempt.equals(socket)) {
            core.setToken(token);
            attempt.open(addresses.current(), joined.isDone());
        }
    }

    /** A failure is only logged, since the core asks for another refresh before the current token expires. */
    private void refreshToken(TokenSource source) {
        var unused = source.fetch().whenComplete((token, failure) -> {
            if (failure == null) {
                setToken(token);
            } else {
                LOG.log(System.Logger.Level.WARNING, TokenSource.describe(failure));
            }
        });
    }

    /** One write at a time. Requests made meanwhile go out together in the next. */
    private synchronized void send() {
        while (socket != null && socket.canWrite()) {
            byte[] message = core.nextMessage();
            if (message == null) {
                return;
            }
            socket.write(message, this::send);
        }
    }

    private synchronized void receive(WebSocketConnection from, byte[] message) {
        if (!from.equals(socket)) {
            return;
        }
        runOrClose(() -> core.receive(message));
        if (core.hasJoined()) {
            joined.complete(this);
        }
        if (core.redirect().isEmpty()) {
            send();
            from.readNext();
        } else {
            follow(from, core.redirect());
        }
    }

    private void follow(WebSocketConnection from, String url) {
        boolean wasConnected = core.isConnected();
        if (wasConnected) {
            addresses.joined(core.otherUrls());
        }
        String refusal = addresses.redirect(url);
        if (refusal != null) {
            lost(from, Proto.CloseCode.CLOSE_CODE_MOVED_VALUE, refusal);
            return;
        }
        socket = null;
        from.close();
        core.disconnected();
        open();
        if (wasConnected) {
            runOrClose(() -> listener.onDisconnect(Proto.CloseCode.CLOSE_CODE_MOVED_VALUE, "the world is at " + url));
        }
    }

    /** Schedules the next tick only after this one has run, so that ticks do not pile up while a game is paused. */
    private synchronized void tick() {
        if (closed) {
            return;
        }
        runOrClose(core::tick);
        if (tokens != null && core.takeTokenReminder()) {
            refreshToken(tokens);
        }
        if (socket != null && core.isSilent()) {
            lost(socket, WebSocketConnection.BROKEN_LINK, core.silenceReason());
        }
        if (logsStats && core.isConnected() && System.nanoTime() - statAtNanos >= StatLine.EVERY_MILLIS * 1_000_000) {
            statAtNanos = System.nanoTime();
            LOG.log(System.Logger.Level.INFO, core.statLine());
        }
        send();
        schedule(TICK_MILLIS, this::tick);
    }

    private void runOrClose(Runnable work) {
        try {
            work.run();
        } catch (MalformedException e) {
            end(Proto.CloseCode.CLOSE_CODE_MALFORMED_VALUE, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            // The game has missed an event, so its state may no longer match the replica.
            end(WebSocketConnection.NORMAL_CLOSURE, "a callback threw " + e);
            throw e;
        }
    }

    private synchronized void lost(WebSocketConnection from, int code, String reason) {
        if (!from.equals(socket)) {
            return;
        }
        boolean freshTokenHelps = tokens != null && code == Proto.CloseCode.CLOSE_CODE_TOKEN_EXPIRED_VALUE;
        if (!reconnects || !core.hasJoined() || !(freshTokenHelps || Backoff.isRetryable(code))) {
            end(code, reason);
            return;
        }
        if (core.isConnected() && System.nanoTime() - openedAtNanos >= STEADY_AFTER_NANOS) {
            backoff.reset();
        }
        if (core.isConnected()) {
            addresses.joined(core.otherUrls());
        }
        addresses.failed();
        socket = null;
        from.close();
        core.disconnected();
        schedule(backoff.nextMillis(), this::open);
        runOrClose(() -> listener.onDisconnect(code, reason));
    }

    private synchronized void end(int code, String reason) {
        closed = true;
        Optional.ofNullable(socket).ifPresent(WebSocketConnection::close);
        socket = null;
        core.closed(code, reason);
        joined.completeExceptionally(new ClosedException(code, reason));
    }

    private void schedule(long millis, Runnable work) {
        var unused = TIMER.schedule(() -> callbacks.execute(work), millis, TimeUnit.MILLISECONDS);
    }

    private final class Events implements WebSocketConnection.Events {
        @Override
        public void opened(WebSocketConnection from) {
            synchronized (CoppiceClient.this) {
                if (from.equals(socket)) {
                    send();
                } else {
                    from.close();
                }
            }
        }

        @Override
        public void message(WebSocketConnection from, byte[] bytes) {
            callbacks.execute(() -> receive(from, bytes));
        }

        @Override
        public void ended(WebSocketConnection from, int code, String reason) {
            callbacks.execute(() -> lost(from, code, reason));
        }
    }
}
