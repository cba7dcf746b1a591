package dev.coppice.host.handler;

import dev.coppice.limit.Limits;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The threads of the worlds that use one combination of handlers. It replaces those that the handlers hold. Thread-safe. */
final class HandlerPool {
    private static final long KEEP_THREAD_SECONDS = 10;

    final ScheduledThreadPoolExecutor threads;
    private final int usualSize;
    private int slow;
    private int abandoned;

    HandlerPool(int usualSize, ThreadFactory factory) {
        this.usualSize = usualSize;
        threads = new ScheduledThreadPoolExecutor(usualSize, factory);
        threads.setRemoveOnCancelPolicy(true);
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        threads.setKeepAliveTime(KEEP_THREAD_SECONDS, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
    }

    /** Changes the counts of its threads that are slow in a handler, and that have been abandoned in one. */
    synchronized void adjust(int moreSlow, int moreAbandoned) {
        slow += moreSlow;
        abandoned += moreAbandoned;
        // A slow call may never return either, so together they get no more than the process may lose.
        int size = usualSize + Math.max(abandoned, Math.min(abandoned + slow, Limits.STUCK_THREADS_PER_PROCESS));
        // Only the maximum makes a surplus thread end at once, and it may never be below the core size.
        threads.setMaximumPoolSize(Integer.MAX_VALUE);
        threads.setCorePoolSize(size);
        threads.setMaximumPoolSize(size);
    }

    synchronized boolean hasSlowCalls() {
        return slow > 0;
    }
}
