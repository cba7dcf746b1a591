package dev.coppice.host;

import dev.coppice.protocol.Proto;
import dev.coppice.storage.FencedException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one world's passes on a shared pool: when work arrives or a deadline comes, and never two at once. */
final class WorldRunner {
    private static final Logger LOG = LoggerFactory.getLogger(WorldRunner.class);

    enum State {
        RUNNING,
        /** Stopped on purpose. */
        HALTED,
        /** Stopped on an error. What is stored is sound, so it can be loaded again. */
        BROKEN,
        /** Another process has it now. */
        TAKEN
    }

    private final HostedWorld world;
    private final ScheduledExecutorService pool;
    private final LongSupplier steadyMillis;
    /** Wake-ups since the running pass began. Whoever raises it from 0 starts the next. */
    private final AtomicInteger wakeUps = new AtomicInteger();

    private @Nullable ScheduledFuture<?> alarm;
    private long alarmAtMillis = Long.MAX_VALUE;
    private volatile State state = State.RUNNING;

    WorldRunner(HostedWorld world, ScheduledExecutorService pool, LongSupplier steadyMillis) {
        this.world = world;
        this.pool = pool;
        this.steadyMillis = steadyMillis;
        world.onWork(this::wake);
    }

    HostedWorld world() {
        return world;
    }

    State state() {
        return state;
    }

    void mark(State stopped) {
        state = stopped;
    }

    synchronized void stop(State next, Proto.CloseCode code, String why) {
        state = next;
        setAlarm(Long.MAX_VALUE);
        world.stop(code, why);
    }

    private void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            start();
        }
    }

    private void start() {
        if (state == State.RUNNING) {
            pool.execute(this::run);
        }
    }

    private synchronized void run() {
        if (state != State.RUNNING) {
            return;
        }
        int seen = wakeUps.get();
        try {
            long nextMillis = world.pass();
            if (nextMillis <= steadyMillis.getAsLong()) {
                wakeUps.incrementAndGet();
            } else {
                setAlarm(nextMillis);
            }
        } catch (RuntimeException | Error e) {
            stopOn(e);
        }
        if (wakeUps.addAndGet(-seen) > 0) {
            start();
        }
    }

    private void stopOn(Throwable failure) {
        if (failure.getCause() instanceof FencedException) {
            LOG.error("World {} has stopped here, because another process has taken it over", world.name());
            stop(State.TAKEN, Proto.CloseCode.CLOSE_CODE_MOVED, "another process has taken over the world");
        } else {
            // Its state can no longer be trusted, and the other worlds must go on.
            LOG.error("World {} has stopped on an unexpected error, and will be loaded again", world.name(), failure);
            stop(State.BROKEN, Proto.CloseCode.CLOSE_CODE_SERVER_ERROR, "the world has stopped on an unexpected error");
        }
    }

    private void setAlarm(long atMillis) {
        if (atMillis == alarmAtMillis) {
            return;
        }
        if (alarm != null) {
            alarm.cancel(false);
        }
        alarmAtMillis = atMillis;
        // The extra millisecond covers the clock's rounding, so the alarm never comes early.
        alarm = atMillis == Long.MAX_VALUE
                ? null
                : pool.schedule(this::wake, atMillis - steadyMillis.getAsLong() + 1, TimeUnit.MILLISECONDS);
    }
}
