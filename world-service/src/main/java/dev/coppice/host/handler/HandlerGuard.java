package dev.coppice.host.handler;

import dev.coppice.limit.HandlerSettings;
import dev.coppice.limit.Limits;
import dev.coppice.world.clock.Durations;
import dev.coppice.world.resource.type.HandlerCalls;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Times one world's passes while they are in its handlers, and takes the world from one that stays. Thread-safe. */
public final class HandlerGuard {
    private static final int FEWEST_CHECKS = 5;

    /**
     * What all the guards of a process share.
     *
     * @param passing the guards whose worlds are in a pass
     */
    record Shared(StuckThreads stuck, SlowPasses slow, Set<HandlerGuard> passing) {}

    private final String world;
    private final String template;
    private final HandlerCalls calls;
    private final HandlerPool pool;
    private final Shared shared;
    private final long timeoutMillis;

    private volatile boolean isStopping;
    private Consumer<HandlerTimeoutException> takeOver = timeout -> {};
    private @Nullable Thread thread;
    private boolean wasInHandler;
    private boolean isSlow;
    private boolean isAbandoned;
    private long inHandlerMillis;

    HandlerGuard(
            String world, String template, HandlerCalls calls, HandlerPool pool, Shared shared, long timeoutMillis) {
        this.world = world;
        this.template = template;
        this.calls = calls;
        this.pool = pool;
        this.shared = shared;
        this.timeoutMillis = timeoutMillis;
    }

    /** Where the world's passes must run. */
    public ScheduledExecutorService threads() {
        return pool.threads;
    }

    /** Sets who stops the world. That runs on the watchdog's thread, in place of the pass. */
    public synchronized void onTimeout(Consumer<HandlerTimeoutException> stop) {
        takeOver = stop;
    }

    /** For a world that is being stopped, since a shutdown or a hand-over is waiting for it. */
    public void shortenTimeout() {
        isStopping = true;
    }

    /** Whether handlers hold some of the threads that the world could run on. */
    public boolean hasSlowNeighbours() {
        return pool.hasSlowCalls() || shared.slow().has(template);
    }

    public boolean isInHandler() {
        return calls.current() != null;
    }

    /** Whether a pass may begin now. If not, {@code retry} runs later, on any thread. */
    public boolean admit(Runnable retry) {
        return shared.slow().admit(template, retry);
    }

    public synchronized void beginPass() {
        thread = Thread.currentThread();
        wasInHandler = false;
        inHandlerMillis = 0;
        shared.passing().add(this);
    }

    /** Returns false if the world was taken from this thread, which must then leave it alone. */
    public synchronized boolean endPass() {
        shared.passing().remove(this);
        thread = null;
        if (isAbandoned) {
            shared.stuck().removeCurrent();
            pool.adjust(0, -1);
        } else if (isSlow) {
            pool.adjust(-1, 0);
            shared.slow().remove(template);
        }
        isSlow = false;
        return !isAbandoned;
    }

    static String describe(long timeoutMillis) {
        return Durations.format(timeoutMillis) + " (" + HandlerSettings.CALL_TIMEOUT + ")";
    }

    /** Only a part of a limit is used up between two checks, so a pause of the whole process is not blamed on a handler. */
    static long counted(long sinceLastCheckMillis, long limitMillis) {
        return Math.min(sinceLastCheckMillis, limitMillis / FEWEST_CHECKS);
    }

    /** All the calls of a pass count together, since many slow ones hold the world as long as one that never returns. */
    synchronized void check(long sinceLastCheckMillis) {
        Thread running = thread;
        HandlerCalls.Call call = calls.current();
        boolean hasStayed = wasInHandler;
        wasInHandler = call != null;
        if (running == null || call == null || !hasStayed) {
            return;
        }
        if (!isSlow) {
            isSlow = true;
            shared.slow().add(template);
            pool.adjust(1, 0);
        }
        long limitMillis = isStopping ? Math.min(timeoutMillis, Limits.STOPPING_HANDLER_CALL_MILLIS) : timeoutMillis;
        inHandlerMillis += counted(sinceLastCheckMillis, limitMillis);
        if (inHandlerMillis >= limitMillis) {
            calls.abandon(call, () -> {
                isAbandoned = true;
                shared.passing().remove(this);
                String limit = limitMillis < timeoutMillis
                        ? Durations.format(limitMillis) + ", which is all that a world has when it is being stopped"
                        : describe(limitMillis);
                HandlerTimeoutException timeout = shared.stuck().add(running, world, template, call, limit);
                pool.adjust(-1, 1);
                shared.slow().remove(template);
                takeOver.accept(timeout);
            });
        }
    }
}
