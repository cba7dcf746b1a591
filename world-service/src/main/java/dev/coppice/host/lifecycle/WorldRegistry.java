package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.host.HostedWorld;
import dev.coppice.host.WorldListener;
import dev.coppice.host.WorldThreads;
import dev.coppice.host.handler.HandlerGuard;
import dev.coppice.host.handler.HandlerWatchdog;
import dev.coppice.host.loop.LoopEnvironment;
import dev.coppice.host.loop.RestoredWorld;
import dev.coppice.host.loop.StoppedException;
import dev.coppice.host.loop.SuspectRequests;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.host.loop.WorldSummary;
import dev.coppice.host.template.MatchDirectory;
import dev.coppice.limit.MemoryBudget;
import dev.coppice.limit.UnknownNameException;
import dev.coppice.protocol.Proto;
import dev.coppice.storage.Store;
import dev.coppice.storage.journal.Journal;
import dev.coppice.storage.restriction.RestrictionCache;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The worlds that this service hosts. Thread-safe. */
public final class WorldRegistry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorldRegistry.class);
    /** How long a stopping world has to commit and answer the requests that it has accepted. */
    private static final long FINISH_SECONDS = 5;

    private static final long STARTED_NANOS = System.nanoTime();

    /** A world that is loaded, or the record of one that is not, which holds none of its memory. */
    private sealed interface Entry {}

    private record Loaded(WorldRunner runner) implements Entry {}

    private record Unloaded(WorldStatus status, @Nullable LastSeen last) implements Entry {}

    private record LastSeen(WorldView view, WorldSummary summary) {}

    private final Map<String, Entry> entries = new ConcurrentSkipListMap<>();
    private final LoopWatchdog watchdog;
    private final HandlerWatchdog handlers;

    private final LoopEnvironment environment;
    private final WorldThreads threads = new WorldThreads();
    private final MemoryBudget memory = new MemoryBudget(Runtime.getRuntime().maxMemory());
    private final MatchDirectory matches = new MatchDirectory(this::steadyMillis, this::has);
    private final boolean discardsCommits;
    private volatile boolean loading = true;
    private volatile Predicate<String> existsUnloaded = name -> false;
    private boolean closed;

    public WorldRegistry() {
        this(WorldRegistry::millisSinceStart, System::currentTimeMillis);
    }

    /** With injected clocks. The steady one must be monotonic. */
    public WorldRegistry(LongSupplier steadyMillis, LongSupplier systemMillis) {
        this(steadyMillis, systemMillis, false);
    }

    /** Worlds that store no change, which shows the benchmarks what storage costs. */
    public static WorldRegistry discardingCommits() {
        return new WorldRegistry(WorldRegistry::millisSinceStart, System::currentTimeMillis, true);
    }

    private WorldRegistry(LongSupplier steadyMillis, LongSupplier systemMillis, boolean discardsCommits) {
        this.discardsCommits = discardsCommits;
        this.environment = new LoopEnvironment(
                steadyMillis,
                systemMillis,
                discardsCommits ? Runnable::run : threads.commits,
                threads.background,
                threads.writers,
                new SuspectRequests());
        handlers = new HandlerWatchdog(threads.loops.getCorePoolSize(), steadyMillis);
        watchdog = new LoopWatchdog(steadyMillis);
        watchdog.start();
    }

    /** Null if there is no such world. Throws {@link UnavailableException} for one that is not loaded, or may yet be. */
    public @Nullable HostedWorld find(String name) {
        Entry entry = entries.get(name);
        if (entry == null) {
            requireLoaded();
            // Loading may have ended since the first look, and "no such world" makes a client give up.
            entry = entries.get(name);
        }
        if (entry == null) {
            return null;
        }
        if (entry instanceof Loaded loaded && loaded.runner().failure() instanceof HandlerTimeoutException timeout) {
            throw WorldStatus.stoppedBy(timeout).refusal();
        }
        if (entry instanceof Loaded loaded && !watchdog.isStalled(loaded.runner())) {
            return loaded.runner().world();
        }
        throw (entry instanceof Unloaded unloaded ? unloaded.status() : WorldStatus.LOOP_STALLED).refusal();
    }

    /** Throws {@link UnknownNameException} if there is no such world. */
    public HostedWorld named(String name) {
        HostedWorld world = find(name);
        if (world == null) {
            throw existsUnloaded.test(name)
                    ? new UnavailableException("no node serves the world now")
                    : matches.unknown(name);
        }
        return world;
    }

    /** Whether a world of this name has been loaded and not forgotten, even if it has stopped. */
    public boolean has(String name) {
        return summary(name).isPresent();
    }

    /** Empty if there is no such world, or it has stopped. */
    public Optional<HostedWorld> running(String name) {
        return runner(name)
                .filter(runner -> runner.state() == WorldRunner.State.RUNNING)
                .map(WorldRunner::world);
    }

    /** Those that are loaded, in order of name. */
    public List<HostedWorld> all() {
        return runners().stream().map(WorldRunner::world).toList();
    }

    /** Of every world, loaded or not, in order. */
    public List<String> names() {
        return List.copyOf(entries.keySet());
    }

    public Optional<WorldStatus> status(String name) {
        return Optional.ofNullable(entries.get(name)).map(this::statusOf);
    }

    public Optional<WorldView> view(String name) {
        return Optional.ofNullable(entries.get(name)).map(entry -> {
            LastSeen last = lastSeen(entry);
            WorldStatus status = statusOf(entry);
            return last == null
                    ? WorldView.withoutFigures(name, status)
                    : last.view().with(status);
        });
    }

    /** A stopped world's is the last that it had. Empty if it has never been loaded. */
    public Optional<WorldSummary> summary(String name) {
        Entry entry = entries.get(name);
        if (entry instanceof Unloaded unloaded) {
            return Optional.ofNullable(unloaded.last()).map(LastSeen::summary);
        }
        return entry instanceof Loaded loaded
                ? Optional.of(loaded.runner().world().summary())
                : Optional.empty();
    }

    /** Whether start-up has yet to try every stored world. */
    public boolean isLoading() {
        return loading;
    }

    public boolean is(String name, WorldStatus.State state) {
        return status(name).filter(status -> status.state() == state).isPresent();
    }

    /** The names of the worlds that are neither running nor loading. */
    public List<String> notServing() {
        return entries.entrySet().stream()
                .filter(entry -> statusOf(entry.getValue()).isFailing())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Whether there is such a world, and it is not among {@link #notServing}. */
    public boolean isServing(String name) {
        return status(name).filter(status -> !status.isFailing()).isPresent();
    }

    /** How long the most overdue pass has been due, to about a second. It includes worlds that were unloaded during a pass. */
    public long longestStallMillis() {
        return watchdog.longestStallMillis();
    }

    public boolean hasStalledLoop() {
        return longestStallMillis() >= LoopWatchdog.STALLED_MILLIS;
    }

    /** Whether a loop has been stalled for so long that the process should be restarted. */
    public boolean hasHungLoop() {
        return longestStallMillis() >= LoopWatchdog.HUNG_MILLIS;
    }

    /** Lists worlds as loading, before start-up has reached them. */
    public void listAsLoading(Collection<String> names) {
        names.forEach(name -> entries.putIfAbsent(name, new Unloaded(WorldStatus.LOADING, null)));
    }

    /** Each world first commits and answers the requests that it has accepted. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        halt(runners(), Proto.CloseCode.CLOSE_CODE_GOING_AWAY, "the service is shutting down");
        watchdog.close();
        handlers.close();
        threads.close();
    }

    /** Takes bans from this store, and gives it the worlds' desyncs. Call it once, before any world is hosted. */
    public void connectTo(Store store) throws IOException {
        store.restrictions().keepUpToDate(environment.restrictions());
        store.desyncs().drain(environment.desyncs());
        matches.connectTo(store);
        environment.restrictions().useTemplates(matches::localTemplateOf);
    }

    public MatchDirectory matches() {
        return matches;
    }

    public RestrictionCache restrictions() {
        return environment.restrictions();
    }

    public MemoryBudget memory() {
        return memory;
    }

    /** Milliseconds on a clock that ignores steps of the system's. */
    public long steadyMillis() {
        return environment.steadyMillis().getAsLong();
    }

    public long systemMillis() {
        return environment.systemMillis().getAsLong();
    }

    /** Any earlier world of its name must have stopped. */
    HostedWorld host(RestoredWorld restored, Journal journal, WorldListener listener) throws IOException {
        var started = new AtomicReference<WorldRunner>();
        Executor ownCommits = WorldThreads.reportingErrors(
                environment.commits(), lost -> requireNonNull(started.get()).fail(lost));
        var hosted = new HostedWorld(
                restored,
                discardsCommits ? Journal.NOWHERE : journal,
                listener,
                new LoopEnvironment(
                        environment.steadyMillis(),
                        environment.systemMillis(),
                        ownCommits,
                        threads.background,
                        threads.writers,
                        environment.suspects(),
                        environment.restrictions(),
                        environment.desyncs()));
        HandlerGuard guard = handlers.guard(
                restored.world(), Objects.requireNonNullElse(matches.localTemplateOf(hosted.name()), hosted.name()));
        var runner = new WorldRunner(hosted, threads.loops, guard, this::steadyMillis, journal.endsOnStop());
        started.set(runner);
        synchronized (this) {
            if (closed) {
                throw new StoppedException("the service is shutting down");
            }
            listener.hosted(hosted);
            watchdog.watch(runner);
            entries.put(hosted.name(), new Loaded(runner));
        }
        hosted.wake();
        return hosted;
    }

    /** In a cluster a world can exist without being here, and its callers are then told to try again. */
    void useStoredNames(Predicate<String> exists) {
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

    /** Stops and unloads a world once it has committed and answered its accepted requests. It is then listed as loading. */
    void halt(String name, Proto.CloseCode code, String why) {
        halt(runner(name).stream().toList(), code, why);
        mark(name, WorldStatus.loading(why));
    }

    /** For a world that is not running. Whatever was loaded under its name is unloaded. */
    void mark(String name, WorldStatus status) {
        Optional<WorldRunner> stopped = runner(name);
        // A load can fail just after its world has started.
        stopped.ifPresent(runner -> {
            runner.halt(Proto.CloseCode.CLOSE_CODE_SERVER_ERROR, "the world has stopped");
            runner.close(0);
        });
        entries.compute(name, (key, entry) -> new Unloaded(status, entry == null ? null : lastSeen(entry)));
        stopped.ifPresent(watchdog::dropIfClosed);
    }

    void forget(String name) {
        entries.remove(name);
        matches.remove(name);
    }

    /** Unloads the worlds that have stopped on an error, and returns what stopped each. */
    Map<String, Throwable> unloadBroken() {
        var causes = new HashMap<String, Throwable>();
        entries.forEach((name, entry) -> {
            if (entry instanceof Loaded loaded && loaded.runner().state() == WorldRunner.State.BROKEN) {
                WorldRunner runner = loaded.runner();
                runner.close(0);
                if (entries.replace(name, entry, new Unloaded(statusOf(entry), lastSeen(entry)))) {
                    causes.put(name, requireNonNull(runner.failure()));
                }
                watchdog.dropIfClosed(runner);
            }
        });
        return causes;
    }

    /** Whether it has been unloaded after an error, or has failed to load. */
    boolean awaitsLoad(String name) {
        return entries.get(name) instanceof Unloaded unloaded
                && unloaded.status().isFailing()
                && unloaded.status().state() != WorldStatus.State.TAKEN;
    }

    public HandlerWatchdog handlers() {
        return handlers;
    }

    public LoopWatchdog watchdog() {
        return watchdog;
    }

    private void halt(List<WorldRunner> halting, Proto.CloseCode code, String why) {
        CompletableFuture.allOf(halting.stream()
                        .filter(runner -> runner.state() == WorldRunner.State.RUNNING)
                        .map(runner -> runner.finish(why, code == Proto.CloseCode.CLOSE_CODE_MOVED))
                        .toArray(CompletableFuture[]::new))
                .orTimeout(FINISH_SECONDS, TimeUnit.SECONDS)
                // What is not committed by now has not been answered, so stopping loses nothing.
                .exceptionally(unfinished -> null)
                .join();
        halting.forEach(runner -> runner.halt(code, why));
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(FINISH_SECONDS);
        for (WorldRunner runner : halting) {
            runner.close(deadlineNanos - System.nanoTime());
            if (!runner.isClosed()) {
                // The next claim raises the fencing token, so that pass can commit nothing more.
                LOG.warn(
                        "World {} is let go in a pass that has not ended",
                        runner.world().name());
            }
        }
    }

    private WorldStatus statusOf(Entry entry) {
        if (entry instanceof Unloaded unloaded) {
            return unloaded.status();
        }
        WorldRunner runner = ((Loaded) entry).runner();
        return switch (runner.state()) {
            case RUNNING -> {
                if (watchdog.isStalled(runner)) {
                    yield WorldStatus.LOOP_STALLED;
                }
                yield runner.world().isServing() ? WorldStatus.RUNNING : WorldStatus.CANNOT_COMMIT;
            }
            case HALTED -> WorldStatus.LOADING;
            case BROKEN -> WorldStatus.stoppedBy(runner.failure());
            case TAKEN -> WorldStatus.TAKEN;
        };
    }

    private static @Nullable LastSeen lastSeen(Entry entry) {
        if (entry instanceof Unloaded unloaded) {
            return unloaded.last();
        }
        HostedWorld world = ((Loaded) entry).runner().world();
        return new LastSeen(WorldView.of(world), world.summary());
    }

    Optional<WorldRunner> runner(String name) {
        return entries.get(name) instanceof Loaded loaded ? Optional.of(loaded.runner()) : Optional.empty();
    }

    private List<WorldRunner> runners() {
        return entries.keySet().stream().flatMap(name -> runner(name).stream()).toList();
    }

    private static long millisSinceStart() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - STARTED_NANOS);
    }
}
