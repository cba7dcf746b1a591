package dev.coppice.host.lifecycle;

import dev.coppice.host.WorldThreads;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects stalled loops: a pass that does not end, or one that gets no thread. Time in a game's handlers is
 * not a stall, since it has a timeout that fails only its own world. It checks from a thread of its own,
 * and watches each runner until it is closed. Thread-safe.
 */
public final class LoopWatchdog implements AutoCloseable {
    /** From here on the world refuses calls, and the service is not ready. */
    static final long STALLED_MILLIS = 10_000;
    /** From here on the service is not live, since only a restart frees a thread. */
    static final long HUNG_MILLIS = 30_000;

    private static final Logger LOG = LoggerFactory.getLogger(LoopWatchdog.class);
    private static final long CHECK_EVERY_MILLIS = 1_000;
    /** An idle world passes every 10 s by itself, unless it is a match. One that is quiet for longer may have lost its timer. */
    private static final long WAKE_AFTER_MILLIS = 15_000;

    /** What has been seen of a runner since its count of passes last changed. */
    private static final class Progress {
        volatile int passes;
        volatile long stalledMillis;
        long sinceMillis;
        boolean wasDue;
    }

    private final Map<WorldRunner, Progress> watched = new ConcurrentHashMap<>();
    private final LongSupplier steadyMillis;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(WorldThreads.named("loop-watchdog-"));
    private volatile long checkedAtNanos = System.nanoTime();

    LoopWatchdog(LongSupplier steadyMillis) {
        this.steadyMillis = steadyMillis;
    }

    void start() {
        var unused = timer.scheduleWithFixedDelay(
                new PeriodicTask("Checking the worlds' loops", this::check),
                CHECK_EVERY_MILLIS,
                CHECK_EVERY_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    void watch(WorldRunner runner) {
        var progress = new Progress();
        progress.sinceMillis = steadyMillis.getAsLong();
        watched.put(runner, progress);
    }

    /** So that a world which has been unloaded can be collected at once. One that is stuck in a pass stays watched. */
    void dropIfClosed(WorldRunner runner) {
        if (runner.isClosed()) {
            watched.remove(runner);
        }
    }

    boolean isStalled(WorldRunner runner) {
        return stalledMillis(runner) >= STALLED_MILLIS;
    }

    /** The longest of any loop, or the time by which the watchdog itself is overdue. */
    long longestStallMillis() {
        long overdueMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - checkedAtNanos) - 2 * CHECK_EVERY_MILLIS;
        return watched.keySet().stream().mapToLong(this::stalledMillis).reduce(Math.max(0, overdueMillis), Math::max);
    }

    public synchronized void check() {
        long nowMillis = steadyMillis.getAsLong();
        watched.keySet().removeIf(WorldRunner::isClosed);
        watched.forEach((runner, progress) -> check(runner, progress, nowMillis));
        checkedAtNanos = System.nanoTime();
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private long stalledMillis(WorldRunner runner) {
        Progress progress = watched.get(runner);
        return progress == null || runner.isClosed() || progress.passes != runner.passes() ? 0 : progress.stalledMillis;
    }

    /** A stall counts from the first check that finds a pass due, so a pause of the whole process seldom counts as one. */
    private static void check(WorldRunner runner, Progress progress, long nowMillis) {
        int passes = runner.passes();
        boolean isDue =
                (runner.isPassDue() || runner.state() != WorldRunner.State.RUNNING) && !runner.isHeldByHandlers();
        if (passes != progress.passes || isDue != progress.wasDue) {
            progress.stalledMillis = 0;
            progress.passes = passes;
            progress.sinceMillis = nowMillis;
            progress.wasDue = isDue;
        } else if (isDue) {
            boolean wasStalled = progress.stalledMillis >= STALLED_MILLIS;
            progress.stalledMillis = nowMillis - progress.sinceMillis;
            if (!wasStalled && progress.stalledMillis >= STALLED_MILLIS) {
                LOG.error(
                        "World {} has ended no pass for {} s. {}",
                        runner.world().name(),
                        progress.stalledMillis / 1_000,
                        describeStack(runner));
            }
        } else if (nowMillis - progress.sinceMillis >= WAKE_AFTER_MILLIS && runner.hasDeadline()) {
            runner.wake();
        }
    }

    private static String describeStack(WorldRunner runner) {
        Thread thread = runner.passThread();
        return thread == null
                ? "No thread is running it"
                : Arrays.stream(thread.getStackTrace())
                        .map(frame -> System.lineSeparator() + "\tat " + frame)
                        .collect(Collectors.joining("", "It is on thread " + thread.getName() + ":", ""));
    }
}
