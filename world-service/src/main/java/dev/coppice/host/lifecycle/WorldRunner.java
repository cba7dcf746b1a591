package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.host.HostedWorld;
import dev.coppice.host.handler.HandlerGuard;
import dev.coppice.protocol.Proto;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.MatchEnd;
import dev.coppice.world.resource.type.AbandonedCallError;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one world's passes on a shared pool: when work arrives or a deadline comes, and never two at once. */
final class WorldRunner {
    private static final Logger LOG = LoggerFactory.getLogger(WorldRunner.class);
    private static final CloseReason ON_ERROR =
            new CloseReason(Proto.CloseCode.CLOSE_CODE_SERVER_ERROR, "the world has stopped on an unexpected error");
    private static final CloseReason ON_TAKEOVER =
            new CloseReason(Proto.CloseCode.CLOSE_CODE_MOVED, "another process has taken over the world");

    enum State {
        RUNNING,
        /** Stopped on purpose. */
        HALTED,
        /** Stopped on an error. What is stored is sound, so it can be loaded again. */
        BROKEN,
        /** Another process has it now. */
        TAKEN
    }

    private record CloseReason(Proto.CloseCode code, String why) {
        /** Its clients must not come back, whatever stopped it. */
        CloseReason asEndOfMatch(@Nullable Throwable failure) {
            MatchEnd end = code == Proto.CloseCode.CLOSE_CODE_SERVER_ERROR ? MatchEnd.FAILED : MatchEnd.STOPPED;
            String message = failure instanceof HandlerTimeoutException
                    ? MatchEnd.message(String.valueOf(failure.getMessage()))
                    : end.message();
            return code == Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD
                    ? this
                    : new CloseReason(Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD, message);
        }
    }

    private final HostedWorld world;
    private final ScheduledExecutorService pool;
    /** Null for a world with no handler. */
    private final @Nullable HandlerGuard guard;

    private final LongSupplier steadyMillis;
    private final boolean endsOnStop;
    /** Wake-ups since the running pass began. Whoever raises it from 0 starts the next. */
    private final AtomicInteger wakeUps = new AtomicInteger();
    /** Held during a pass, and while clients are closed. Whoever takes the world from a handler releases it. */
    private final Semaphore passLock = new Semaphore(1);

    private final AtomicInteger passes = new AtomicInteger();
    /** Set without allocating, so that it is true even when the heap is full. */
    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);

    private @Nullable ScheduledFuture<?> timer;
    private long timerAtMillis = Long.MAX_VALUE;
    private volatile boolean hasDeadline = true;
    private volatile @Nullable Thread passThread;
    private volatile @Nullable Throwable failure;
    private volatile CloseReason closeReason = ON_ERROR;
    private volatile boolean isClosed;
    /** When it last had a client, or started. It is in the future while it has one. */
    private volatile long idleSinceMillis;

    WorldRunner(
            HostedWorld world,
            ScheduledExecutorService pool,
            @Nullable HandlerGuard guard,
            LongSupplier steadyMillis,
            boolean endsOnStop) {
        this.endsOnStop = endsOnStop;
        this.idleSinceMillis = steadyMillis.getAsLong();
        this.world = world;
        this.pool = guard == null ? pool : guard.threads();
        this.guard = guard;
        this.steadyMillis = steadyMillis;
        world.onWork(this::wake);
        if (guard != null) {
            guard.onTimeout(this::takeFromHandler);
        }
    }

    HostedWorld world() {
        return world;
    }

    State state() {
        return requireNonNull(state.get());
    }

    /** The error that stopped it. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    /** How many passes have ended. It wraps around. */
    int passes() {
        return passes.get();
    }

    /** How long it has had no client. */
    long idleMillis() {
        long nowMillis = steadyMillis.getAsLong();
        return nowMillis - Math.min(nowMillis, idleSinceMillis);
    }

    /** Whether a pass is running, or waits for a thread. */
    boolean isPassDue() {
        return state() == State.RUNNING ? wakeUps.get() > 0 : passThread != null;
    }

    /** Whether its pass is in a handler, or may be waiting behind those of other worlds. A timeout will end that. */
    boolean isHeldByHandlers() {
        return guard != null && (passThread == null ? guard.hasSlowNeighbours() : guard.isInHandler());
    }

    /** See {@link HostedWorld#finish}. */
    CompletableFuture<Void> finish(String why, boolean isMoving) {
        if (guard != null) {
            guard.shortenTimeout();
        }
        return world.finish(why, isMoving);
    }

    /** False for an idle match, which needs no pass until something wakes it. */
    boolean hasDeadline() {
        return hasDeadline;
    }

    /** Null between passes. */
    @Nullable
    Thread passThread() {
        return passThread;
    }

    /** Whether it has stopped, and its clients have been closed. */
    boolean isClosed() {
        return isClosed;
    }

    /** Starts no more passes. Its clients are closed by {@link #close}, or when a pass that is under way ends. */
    void halt(Proto.CloseCode code, String why) {
        if (guard != null) {
            guard.shortenTimeout();
        }
        if (state() == State.RUNNING) {
            closeReason = new CloseReason(code, why);
            state.compareAndSet(State.RUNNING, State.HALTED);
        }
    }

    /** Closes the clients of a world that has stopped, unless its last pass goes on for longer than this. */
    void close(long waitNanos) {
        try {
            if (passLock.tryAcquire(waitNanos, TimeUnit.NANOSECONDS)) {
                try {
                    closeClients();
                } finally {
                    passLock.release();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Any thread. Its state can no longer be trusted, and the other worlds must go on. */
    void fail(Throwable cause) {
        failure = cause;
        boolean isTaken = cause.getCause() instanceof FencedException;
        if (!state.compareAndSet(State.RUNNING, isTaken ? State.TAKEN : State.BROKEN)) {
            LOG.debug("World {} failed as it was stopping", world.name(), cause);
        } else if (isTaken) {
            closeReason = ON_TAKEOVER;
            LOG.error("World {} has stopped here, because another process has taken it over", world.name());
        } else {
            LOG.error("World {} has stopped on an unexpected error, and will be loaded again", world.name(), cause);
        }
    }

    void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            start();
        }
    }

    private void start() {
        if (state() == State.RUNNING) {
            try {
                pool.execute(this::run);
            } catch (RuntimeException | Error e) {
                // No later wake-up would start a pass.
                fail(e);
            }
        }
    }

    private void run() {
        if (guard != null && state() == State.RUNNING && !guard.admit(this::start)) {
            return;
        }
        int seen = wakeUps.get();
        passLock.acquireUninterruptibly();
        try {
            passThread = Thread.currentThread();
            if (guard != null) {
                guard.beginPass();
            }
            if (state() == State.RUNNING) {
                pass();
            }
        } catch (AbandonedCallError late) {
            // The world was stopped without this thread.
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            if (guard == null || guard.endPass()) {
                endPass();
            }
        }
        if (state() != State.RUNNING) {
            close(0);
        } else if (wakeUps.addAndGet(-seen) > 0) {
            start();
        }
    }

    private void endPass() {
        passThread = null;
        passes.incrementAndGet();
        passLock.release();
    }

    /** Ends a pass in place of its thread, which is in a handler. Nothing that the pass has applied is committed. */
    private void takeFromHandler(HandlerTimeoutException timeout) {
        String why = String.valueOf(timeout.getMessage());
        try {
            failure = timeout;
            if (state.compareAndSet(State.RUNNING, State.BROKEN)) {
                closeReason = new CloseReason(Proto.CloseCode.CLOSE_CODE_SERVER_ERROR, why);
            }
            world.suspectCommands(why);
            closeClients();
        } finally {
            endPass();
        }
    }

    private void pass() {
        long nextMillis = world.pass();
        hasDeadline = nextMillis != Long.MAX_VALUE;
        if (world.summary().clients() > 0) {
            idleSinceMillis = Long.MAX_VALUE;
        } else if (idleSinceMillis == Long.MAX_VALUE) {
            idleSinceMillis = steadyMillis.getAsLong();
        }
        if (nextMillis <= steadyMillis.getAsLong()) {
            wakeUps.incrementAndGet();
        } else {
            setTimer(nextMillis);
        }
    }

    private void closeClients() {
        if (!isClosed) {
            setTimer(Long.MAX_VALUE);
            try {
                CloseReason reason = endsOnStop ? closeReason.asEndOfMatch(failure) : closeReason;
                world.stop(reason.code(), reason.why());
            } catch (RuntimeException | Error e) {
                // It must be unloaded all the same. Clients that get no heartbeat reconnect by themselves.
                LOG.error("World {} could not close all of its clients", world.name(), e);
            }
            isClosed = true;
        }
    }

    private void setTimer(long atMillis) {
        // A timer fires early if the injected clock is slower than the pool's, and is then set again.
        if (atMillis == timerAtMillis && (timer == null || timer.getDelay(TimeUnit.NANOSECONDS) > 0)) {
            return;
        }
        if (timer != null) {
            timer.cancel(false);
        }
        timerAtMillis = atMillis;
        timer = atMillis == Long.MAX_VALUE
                ? null
                : pool.schedule(this::wake, atMillis - steadyMillis.getAsLong(), TimeUnit.MILLISECONDS);
    }
}
