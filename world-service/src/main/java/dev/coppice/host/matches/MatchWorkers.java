package dev.coppice.host.matches;

import dev.coppice.host.WorldThreads;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.limit.SharedSlots;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A few threads and a bounded queue, so that a burst of calls holds no web thread and few connections. Thread-safe. */
final class MatchWorkers implements AutoCloseable {
    private static final long KEEP_THREAD_SECONDS = 10;

    private final ThreadPoolExecutor pool;
    private final SharedSlots waiting;
    private final String whenFull;

    MatchWorkers(String threadPrefix, int threads, int maxWaiting, String work) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                KEEP_THREAD_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(maxWaiting),
                WorldThreads.named(threadPrefix));
        pool.allowCoreThreadTimeOut(true);
        waiting = new SharedSlots(maxWaiting);
        whenFull = "calls are waiting to " + work;
    }

    /** Throws {@link UnavailableException} if the queue, or that template's share of it, is full. */
    <T> CompletableFuture<T> submit(@Nullable String template, IOSupplier<T> work) {
        if (!waiting.tryAcquire(template)) {
            throw new UnavailableException(waiting.refusal(template, whenFull));
        }
        var result = new CompletableFuture<T>();
        try {
            pool.execute(() -> {
                waiting.release(template);
                try {
                    if (pool.isShutdown()) {
                        throw refusal();
                    }
                    result.complete(work.get());
                } catch (IOException | RuntimeException | Error e) {
                    result.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException e) {
            waiting.release(template);
            throw refusal();
        }
        return result;
    }

    /** What is still waiting is refused. */
    @Override
    public void close() {
        pool.shutdown();
    }

    private static UnavailableException refusal() {
        return new UnavailableException("the service is shutting down");
    }
}
