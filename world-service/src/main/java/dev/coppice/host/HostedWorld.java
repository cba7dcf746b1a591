package dev.coppice.host;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.host.command.CommandBarrier;
import dev.coppice.host.command.CommandContext;
import dev.coppice.host.command.CommandExecutor;
import dev.coppice.host.command.NetworkOverrides;
import dev.coppice.host.command.WallWarnings;
import dev.coppice.host.history.WorldHistory;
import dev.coppice.host.loop.CommandFailedException;
import dev.coppice.host.loop.LoopEnvironment;
import dev.coppice.host.loop.LoopListener;
import dev.coppice.host.loop.PendingCommit;
import dev.coppice.host.loop.RestoredWorld;
import dev.coppice.host.loop.WorldLoop;
import dev.coppice.host.loop.WorldMemory;
import dev.coppice.host.loop.WorldSummary;
import dev.coppice.host.retry.RequestDeduplicator;
import dev.coppice.host.session.Sessions;
import dev.coppice.host.session.WorldEndpoint;
import dev.coppice.protocol.Proto;
import dev.coppice.replication.Replicator;
import dev.coppice.replication.estimate.LateJoinMeasure;
import dev.coppice.replication.estimate.WorstCaseJoinSize;
import dev.coppice.replication.layout.Layout;
import dev.coppice.replication.shard.Shards;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.journal.Journal;
import dev.coppice.world.World;
import dev.coppice.world.WorldDefinition;
import dev.coppice.world.resource.type.AbandonedCallError;
import dev.coppice.world.task.Task;
import java.io.IOException;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running world, as REST, the gateway and the cluster see it. Any thread may call it: the work goes through the loop's
 * queue, and readers run on the loop. It has no thread of its own; {@link #pass} drives it.
 */
public final class HostedWorld {
    private static final Logger LOG = LoggerFactory.getLogger(HostedWorld.class);
    private static final long HANDLER_LOG_EVERY_MILLIS = 10_000;

    private final World world;
    private final LoadedWorld loaded;
    private final WorldMemory memory;
    private final LongSupplier steadyMillis;
    private final Layout layout;
    private final WorldLoop loop;
    private final RequestDeduplicator deduplicator;
    private final WallWarnings wallWarnings;
    private final CommandExecutor commands;
    private final Sessions sessions;
    private final WorldEndpoint endpoint;
    private final ClientOperations clients;
    private final WorldHistory history;

    /** Takes over a world, and commits its first pass. */
    public HostedWorld(RestoredWorld restored, Journal journal, LoopListener listener, LoopEnvironment environment)
            throws IOException {
        this.world = restored.world();
        this.loaded = restored.loaded();
        this.steadyMillis = environment.steadyMillis();
        this.layout = restored.shards().layout();
        this.memory = new WorldMemory(world, loaded.shared());

        var commit = new PendingCommit(restored.saved());
        var network = new NetworkOverrides(loaded.network(), commit);
        var replicator =
                new Replicator(restored.shards(), network.restore(restored.saved()), listener, environment.writers());
        this.loop = new WorldLoop(world, replicator, commit, journal, listener, environment);

        this.sessions = new Sessions(world, replicator, steadyMillis);
        this.deduplicator = new RequestDeduplicator(restored.saved(), commit, memory::retryLimitBytes);
        this.wallWarnings = new WallWarnings(name(), worstCase(), replicator::settings, loop);
        var context = new CommandContext(
                world, layout, loop, listener, wallWarnings, network, sessions, new CommandBarrier());
        this.commands =
                new CommandExecutor(context, deduplicator, environment.systemMillis(), environment.restrictions());
        this.history = new WorldHistory(world, loop, commands, commit, journal.events());
        this.endpoint = new WorldEndpoint(context, sessions, commands, deduplicator, history, environment);
        this.clients = new ClientOperations(world, loop, replicator, sessions, steadyMillis);
        loop.pausePipelineWhile(sessions::hasNotices);
        replicator.desyncs().addListener(new DesyncRecorder(name(), environment));
        logHandlerFailures();
        history.resume(restored.saved());
    }

    public String name() {
        return definition().name();
    }

    public WorldDefinition definition() {
        return world.definition();
    }

    /** Worlds that are made from this, by {@link LoadedWorld#named}, share its layout in memory. */
    public LoadedWorld loaded() {
        return loaded;
    }

    public long incarnation() {
        return world.incarnation();
    }

    public Layout layout() {
        return layout;
    }

    /** The only way to change it. */
    public CommandExecutor commands() {
        return commands;
    }

    /** Where sockets join it. */
    public WorldEndpoint endpoint() {
        return endpoint;
    }

    public ClientOperations clients() {
        return clients;
    }

    public WorldHistory history() {
        return history;
    }

    public WallWarnings wallWarnings() {
        return wallWarnings;
    }

    public WorstCaseJoinSize worstCase() {
        return loaded.shared().worstCase();
    }

    public WorldSummary summary() {
        return loop.summary();
    }

    /** What its layout and its state take of the heap. */
    public long memoryBytes() {
        return memory.bytes();
    }

    /** The same without its layout, which other worlds may share. */
    public long ownMemoryBytes() {
        return memory.ownBytes();
    }

    /** See {@link WorldLoop#reduceIdleCommits}. */
    public void reduceIdleCommits() {
        loop.reduceIdleCommits();
    }

    /** False while it cannot commit. */
    public boolean isServing() {
        return !loop.isFailing();
    }

    /** Reads committed state. */
    public <T> CompletableFuture<T> read(BiFunction<World, Shards, T> reader) {
        return loop.read(() -> reader.apply(world, loop.shards()));
    }

    /** The same, after a task that works out in steps what would be too slow for the reader. It must change no state. */
    public <T> CompletableFuture<T> read(Function<World, Task<?>> prepare, BiFunction<World, Shards, T> reader) {
        return loop.read(() -> prepare.apply(world), () -> Optional.of(reader.apply(world, loop.shards())));
    }

    /** What a late joiner would be sent now. It is added up a slice a pass. */
    public CompletableFuture<LateJoinMeasure> measure() {
        var measure = new AtomicReference<LateJoinMeasure>();
        return loop.read(
                Task::done,
                () -> Optional.of(measure.updateAndGet(
                                begun -> begun != null ? begun : new LateJoinMeasure(loop.shards())))
                        .filter(LateJoinMeasure::slice));
    }

    /** Says how to ask for a pass, when work arrives. */
    public void onWork(Runnable wake) {
        loop.onWork(wake);
    }

    /** Asks for a pass. */
    public void wake() {
        loop.wake();
    }

    /** Runs one pass of the loop, and returns the steady time by which the next is needed. One thread at a time. */
    public long pass() {
        sessions.admitAndRelease();
        long nextMillis;
        try {
            nextMillis = loop.pass();
        } catch (AbandonedCallError late) {
            throw late;
        } catch (RuntimeException | Error e) {
            if (!(e.getCause() instanceof FencedException)) {
                loop.suspectCommands(CommandFailedException.UNEXPECTED);
            }
            throw e;
        }
        if (loop.isCommitted()) {
            sessions.afterCommit();
        }
        memory.count(
                world.memoryBytes() + loop.shards().memoryBytes() + deduplicator.memoryBytes(),
                steadyMillis.getAsLong());
        return nextMillis;
    }

    /** For a pass that will not end, before {@link #stop}: what it was applying fails with that cause. */
    public void suspectCommands(String cause) {
        loop.suspectCommands(cause);
    }

    /** See {@link WorldLoop#finish}. */
    public CompletableFuture<Void> finish(String why, boolean isMoving) {
        return loop.finish(why, isMoving);
    }

    /** Refuses what is waiting and closes every connection. Never at the same time as {@link #pass}. */
    public void stop(Proto.CloseCode code, String why) {
        memory.release();
        sessions.closeAll(code, why);
        loop.stop(why);
    }

    private void logHandlerFailures() {
        var quietUntilMillis = new HashMap<String, Long>();
        world.onHandlerFailure((type, failure) -> {
            if (steadyMillis.getAsLong() >= quietUntilMillis.getOrDefault(type.name(), Long.MIN_VALUE)) {
                quietUntilMillis.put(type.name(), steadyMillis.getAsLong() + HANDLER_LOG_EVERY_MILLIS);
                LOG.error("{}: the handler of {} failed a hit", name(), type.name(), failure);
            }
        });
    }
}
