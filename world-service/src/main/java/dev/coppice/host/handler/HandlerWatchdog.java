package dev.coppice.host.handler;

import static java.util.Objects.requireNonNull;

import dev.coppice.limit.HandlerSettings;
import dev.coppice.world.World;
import dev.coppice.world.resource.type.AbandonedCallError;
import dev.coppice.world.resource.type.HandlerCalls;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the worlds that have handlers threads apart from all others, and fails one whose handler does not return. It
 * starts no thread until there is such a world. Thread-safe.
 */
public final class HandlerWatchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerWatchdog.class);
    private static final long CHECK_EVERY_MILLIS = 25;

    private final int poolSize;
    private final LongSupplier steadyMillis;
    private final StuckThreads stuck = new StuckThreads();
    private final Set<HandlerGuard> passing = ConcurrentHashMap.newKeySet();
    private final HandlerGuard.Shared shared = new HandlerGuard.Shared(stuck, new SlowPasses(stuck), passing);
    private final ThreadFactory passThreads = threads("handler-world-");
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(threads("handler-watchdog-"));
    /** There is a thread for each load that is waiting, and for each that has been abandoned. */
    private final ExecutorService restores = Executors.newCachedThreadPool(threads("handler-restore-"));
    /** By the names of their handlers. A pool lasts as long as a world uses it. */
    private final Map<Set<String>, WeakReference<HandlerPool>> pools = new HashMap<>();

    private volatile long timeoutMillis = HandlerSettings.DEFAULT.callMillis();
    private boolean isChecking;
    private long checkedAtMillis;

    public HandlerWatchdog(int poolSize, LongSupplier steadyMillis) {
        this.poolSize = poolSize;
        this.steadyMillis = steadyMillis;
    }

    /** For the worlds that are loaded from now on. */
    public void setTimeoutMillis(long millis) {
        timeoutMillis = millis;
    }

    /** Null for a world with no handler. A world that is not a match is its own template. */
    public synchronized @Nullable HandlerGuard guard(World world, String template) {
        Set<String> handlers = world.definition().handlerNames();
        if (handlers.isEmpty()) {
            return null;
        }
        if (!isChecking && !timer.isShutdown()) {
            isChecking = true;
            var unused = timer.scheduleWithFixedDelay(this::check, 0, CHECK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
        }
        pools.values().removeIf(unused -> unused.get() == null);
        HandlerPool pool = pools.containsKey(handlers) ? pools.get(handlers).get() : null;
        if (pool == null) {
            pool = new HandlerPool(poolSize, passThreads);
            pools.put(handlers, new WeakReference<>(pool));
        }
        return new HandlerGuard(
                world.definition().name(), template, world.resources().handlerCalls(), pool, shared, timeoutMillis);
    }

    /** Runs the work that gives a new world its saved state, and so calls handlers. Throws {@link HandlerTimeoutException}. */
    public void restore(World world, String template, Runnable work) {
        Set<String> handlers = world.definition().handlerNames();
        if (handlers.isEmpty()) {
            work.run();
            return;
        }
        stuck.requireLoadable(world.definition().name(), template, handlers);
        world.resources().handlerCalls().refuseWith(handler -> stuck.refusal(template, handler));
        var thread = new AtomicReference<Thread>(Thread.currentThread());
        var done = new CompletableFuture<Boolean>();
        restores.execute(() -> {
            try {
                thread.set(Thread.currentThread());
                work.run();
                done.complete(true);
            } catch (AbandonedCallError late) {
                stuck.removeCurrent();
            } catch (RuntimeException | Error e) {
                done.completeExceptionally(e);
            }
        });
        awaitRestore(world, template, thread, done);
    }

    /** How many threads have been abandoned in handlers, and have not come back. */
    public int stuckThreads() {
        return stuck.count();
    }

    /** Does now what its timer does. */
    public void check() {
        synchronized (passing) {
            long nowMillis = steadyMillis.getAsLong();
            long elapsedMillis = nowMillis - checkedAtMillis;
            checkedAtMillis = nowMillis;
            try {
                passing.forEach(guard -> guard.check(elapsedMillis));
            } catch (RuntimeException | Error e) {
                // The timer would silently cancel a task that threw.
                LOG.error("Checking the worlds' handlers has failed, and will be done again", e);
            }
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        for (WeakReference<HandlerPool> reference : pools.values()) {
            HandlerPool pool = reference.get();
            if (pool != null) {
                pool.threads.shutdown();
            }
        }
    }

    /** A large world makes millions of calls here, so each is timed by itself. */
    private void awaitRestore(
            World world, String template, AtomicReference<Thread> thread, CompletableFuture<Boolean> done) {
        HandlerCalls calls = world.resources().handlerCalls();
        var failure = done.handle((result, thrown) -> thrown);
        long limitMillis = timeoutMillis;
        long lastNumber = 0;
        long inCallMillis = 0;
        long lastMillis = steadyMillis.getAsLong();
        while (!hasEndedSoon(failure)) {
            HandlerCalls.Call call = calls.current();
            long nowMillis = steadyMillis.getAsLong();
            boolean isSame = call != null && call.number() == lastNumber;
            inCallMillis = isSame ? inCallMillis + HandlerGuard.counted(nowMillis - lastMillis, limitMillis) : 0;
            lastNumber = call == null ? 0 : call.number();
            lastMillis = nowMillis;
            if (call != null && inCallMillis >= limitMillis) {
                String name = world.definition().name();
                String limit = HandlerGuard.describe(limitMillis);
                calls.abandon(
                        call,
                        () -> done.completeExceptionally(
                                stuck.add(requireNonNull(thread.get()), name, template, call, limit)));
            }
        }
        if (failure.join() != null) {
            throw ExceptionUtils.asRuntimeException(failure.join());
        }
    }

    private static boolean hasEndedSoon(CompletableFuture<?> work) {
        return work.thenApply(ended -> true)
                .completeOnTimeout(false, CHECK_EVERY_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    /** Daemons, so that one which is stuck does not keep the process alive. */
    private static ThreadFactory threads(String prefix) {
        return BasicThreadFactory.builder()
                .namingPattern(prefix + "%d")
                .daemon(true)
                .build();
    }
}
