package dev.coppice.host;

import dev.coppice.protocol.Proto;
import dev.coppice.storage.Journal;
import dev.coppice.world.limit.UnknownNameException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The worlds that this service hosts, and the small pools of threads that they share. Thread-safe. */
public final class Worlds implements AutoCloseable {
    private static final int LEAST_THREADS = 2;
    private static final int COMMIT_THREADS = 8;
    /** How long a world that is stopping has to commit and answer what it has taken. */
    private static final long FINISH_SECONDS = 5;

    private static final long STARTED_NANOS = System.nanoTime();

    /** A world that has stopped stays here until another takes its place, so that callers are told to try again. */
    private final Map<String, WorldRunner> runners = new ConcurrentSkipListMap<>();

    private final Surroundings surroundings;
    private final ScheduledThreadPoolExecutor pool;
    /** Each world has at most one commit here. */
    private final ExecutorService commits = Executors.newFixedThreadPool(COMMIT_THREADS, threads("commit-"));

    private final boolean discardsCommits;
    private volatile boolean loading = true;
    private volatile Predicate<String> existsUnloaded = name -> false;
    private boolean closed;

    public Worlds() {
        this(Worlds::millisSinceStart, System::currentTimeMillis);
    }

    /** With clocks of the caller's. The steady one must never run backwards. */
    public Worlds(LongSupplier steadyMillis, LongSupplier systemMillis) {
        this(steadyMillis, systemMillis, false);
    }

    /** Worlds that store no change, which shows the benchmarks what storage costs. */
    public static Worlds discardingCommits() {
        return new Worlds(Worlds::millisSinceStart, System::currentTimeMillis, true);
    }

    private Worlds(LongSupplier steadyMillis, LongSupplier systemMillis, boolean discardsCommits) {
        this.discardsCommits = discardsCommits;
        this.surroundings = new Surroundings(steadyMillis, systemMillis, discardsCommits ? Runnable::run : commits);
        pool = new ScheduledThreadPoolExecutor(
                Math.max(LEAST_THREADS, Runtime.getRuntime().availableProcessors()), threads("world-"));
        pool.setRemoveOnCancelPolicy(true);
        pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Throws {@link UnavailableException} instead of giving null while the stored worlds are being loaded. */
    public @Nullable HostedWorld find(String name) {
        WorldRunner runner = runners.get(name);
        if (runner == null) {
            requireLoaded();
            // Loading may have ended since the first look, and "no such world" makes a client give up.
            runner = runners.get(name);
        }
        return runner == null ? null : runner.world();
    }

    /** Throws {@link UnknownNameException} if there is no such world. */
    public HostedWorld named(String name) {
        HostedWorld world = find(name);
        if (world == null) {
            throw existsUnloaded.test(name)
                    ? new UnavailableException("no node serves the world now; nothing was applied, so try again")
                    : UnknownNameException.of("world", name);
        }
        return world;
    }

    /** Whether a world of this name is loaded, even if it has stopped. */
    public boolean has(String name) {
        return runners.containsKey(name);
    }

    /** Empty for one that has stopped, too. */
    public Optional<HostedWorld> running(String name) {
        return Optional.ofNullable(runners.get(name))
                .filter(runner -> runner.state() == WorldRunner.State.RUNNING)
                .map(WorldRunner::world);
    }

    /** In order of name. */
    public List<HostedWorld> all() {
        return runners.values().stream().map(WorldRunner::world).toList();
    }

    public boolean isLoading() {
        return loading;
    }

    /** The names of the worlds that cannot commit, or have stopped for any reason but a change that is under way. */
    public List<String> notServing() {
        return names(Worlds::isFailing);
    }

    /** Whether there is such a world, and it is not among {@link #notServing}. */
    public boolean isServing(String name) {
        WorldRunner runner = runners.get(name);
        return runner != null && !isFailing(runner);
    }

    /** Each world first commits and answers what it has taken. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        halt(List.copyOf(runners.values()), Proto.CloseCode.CLOSE_CODE_GOING_AWAY, "the service is shutting down");
        pool.shutdown();
        commits.shutdown();
    }

    /** Milliseconds on a clock that ignores steps of the system's. */
    public long steadyMillis() {
        return surroundings.steadyMillis().getAsLong();
    }

    public long systemMillis() {
        return surroundings.systemMillis().getAsLong();
    }

    /** Any earlier world of its name must have stopped. */
    HostedWorld host(Awakening start, Journal journal, WorldEvents events) throws IOException {
        var hosted = new HostedWorld(start, discardsCommits ? Journal.NOWHERE : journal, events, surroundings);
        synchronized (this) {
            if (closed) {
                throw new StoppedException("the service is shutting down");
            }
            events.hosted(hosted);
            runners.put(hosted.name(), new WorldRunner(hosted, pool, this::steadyMillis));
        }
        hosted.wake();
        return hosted;
    }

    /** In a cluster a world can exist without being here, and its callers are then told to try again. */
    void shareNames(Predicate<String> exists) {
        existsUnloaded = exists;
    }

    void requireLoaded() {
        if (loading) {
            throw new UnavailableException("the service is loading its worlds");
        }
    }

    void loaded() {
        loading = false;
    }

    /** Stops a world, if there is one, once it has committed and answered what it has taken. */
    void halt(String name, Proto.CloseCode code, String why) {
        halt(Stream.ofNullable(runners.get(name)).toList(), code, why);
    }

    /** For a world that has stopped, and could not be started again. */
    void mark(String name, WorldRunner.State state) {
        Optional.ofNullable(runners.get(name)).ifPresent(runner -> runner.mark(state));
    }

    void forget(String name) {
        runners.remove(name);
    }

    /** Those that have stopped on an error, and may be loaded again. */
    List<String> broken() {
        return names(runner -> runner.state() == WorldRunner.State.BROKEN);
    }

    /** Whether it is running but cannot commit, or another process has it, from which a change would take it back. */
    boolean isStandingStill(String name) {
        WorldRunner runner = runners.get(name);
        if (runner == null) {
            return false;
        }
        WorldRunner.State state = runner.state();
        return state == WorldRunner.State.TAKEN
                || (state == WorldRunner.State.RUNNING && !runner.world().isServing());
    }

    private static void halt(List<WorldRunner> halting, Proto.CloseCode code, String why) {
        CompletableFuture.allOf(halting.stream()
                        .map(runner -> runner.world().finish(why))
                        .toArray(CompletableFuture[]::new))
                .orTimeout(FINISH_SECONDS, TimeUnit.SECONDS)
                // What is not committed by now has not been answered, so stopping loses nothing.
                .exceptionally(unfinished -> null)
                .join();
        halting.forEach(runner -> runner.stop(WorldRunner.State.HALTED, code, why));
    }

    private static boolean isFailing(WorldRunner runner) {
        return runner.state() == WorldRunner.State.RUNNING
                ? !runner.world().isServing()
                : runner.state() != WorldRunner.State.HALTED;
    }

    private List<String> names(Predicate<WorldRunner> which) {
        return runners.values().stream()
                .filter(which)
                .map(runner -> runner.world().name())
                .toList();
    }

    private static ThreadFactory threads(String prefix) {
        var count = new AtomicInteger();
        return work -> new Thread(work, prefix + count.incrementAndGet());
    }

    private static long millisSinceStart() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - STARTED_NANOS);
    }
}
