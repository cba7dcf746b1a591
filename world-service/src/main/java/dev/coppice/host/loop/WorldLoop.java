package dev.coppice.host.loop;

import dev.coppice.limit.NetworkSettings;
import dev.coppice.replication.ClientStats;
import dev.coppice.replication.Replicator;
import dev.coppice.replication.shard.Shards;
import dev.coppice.state.Saved;
import dev.coppice.storage.journal.Journal;
import dev.coppice.storage.journal.Pass;
import dev.coppice.world.World;
import dev.coppice.world.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one way through a world: apply, commit, answer, replicate. Nothing is shown before it is committed. While one pass
 * commits, the next is applied, but it is offered to the journal only once the first is there. If a commit fails, the
 * world stands still and offers the same pass again, so nothing ever needs undoing.
 *
 * <p>One thread at a time calls {@link #pass} and {@link #stop}; any thread may submit, read and wake.
 */
public final class WorldLoop {
    /** An idle world commits this often, which saves its clock and shows whether the database is there. */
    private static final long IDLE_COMMIT_MILLIS = 10_000;
    /** The same after {@link #reduceIdleCommits}. Clients' ids must still be saved now and then. */
    private static final long REDUCED_IDLE_COMMIT_MILLIS = 60_000;

    private static final long STATS_EVERY_MILLIS = 1_000;
    // A large sweep is cut into passes at these, as a large command is.
    private static final long TIMER_MILLIS_PER_PASS = 2;
    private static final int TIMERS_PER_STEP = 64;
    private static final int TIMER_STEPS_PER_PASS = 32;

    /** Long-running work adds no more to a pass that has this many changes, so that commits stay small. */
    private static final int CHANGES_WITH_SLICES = 4_096;

    /** A pass that waits behind a commit takes nothing more once it has this many changes, or commands. */
    private static final int MAX_AHEAD = 16_384;

    private final World world;
    private final Replicator replicator;
    private final PendingCommit commit;
    private final Committer committer;
    private final LoopListener listener;
    private final LongSupplier steadyMillis;
    private final LongSupplier systemMillis;
    private final Executor background;
    private final CommandQueue queue = new CommandQueue();
    private final CommandScheduler scheduler;
    private final GroupCommitTimer groupCommit = new GroupCommitTimer();
    private SealedPass sealed = new SealedPass();
    /** The pass before that, from the end of its commit until it has been answered. */
    private SealedPass previous = new SealedPass();
    /** The commands that have ended in the open pass. */
    private final List<QueuedCommand> ended = new ArrayList<>();

    /** Whether anything has been applied since the last pass was sealed. */
    private boolean isPassOpen;

    private BooleanSupplier isWorldReadAfterCommit = () -> false;
    private long worldMillisAhead;
    private long lastPassNumber;
    private long committedAtMillis;
    private volatile boolean hasReducedIdleCommits;
    private long statsAtMillis;
    private boolean hadClients;

    /** Whether something may have changed since clients were last counted, so that a world that goes quiet counts once more. */
    private boolean isUncounted;

    private volatile WorldSummary summary;
    private volatile Runnable wake = () -> {};

    /** Settings that take effect once the pass that changed them is committed. */
    private @Nullable NetworkSettings uncommittedSettings;

    /** Whether it will look at the queue at its next turn without being woken. */
    private volatile boolean hasTurnComing;

    /** Commits a first pass, so that the versions which restoring gave out are never given out again. */
    public WorldLoop(
            World world,
            Replicator replicator,
            PendingCommit commit,
            Journal journal,
            LoopListener listener,
            LoopEnvironment environment)
            throws IOException {
        this.world = world;
        this.replicator = replicator;
        this.commit = commit;
        this.committer = new Committer(world.definition().name(), journal, environment, listener, this::wake);
        this.scheduler = new CommandScheduler(queue, world, environment.steadyMillis());
        this.listener = listener;
        this.background = environment.background();
        this.steadyMillis = environment.steadyMillis();
        this.systemMillis = environment.systemMillis();
        this.worldMillisAhead = world.clock().nowMillis() - steadyMillis.getAsLong();
        sealed.seal(world, ended, Stream.empty(), false);
        this.summary = WorldSummary.of(sealed, replicator);
        this.lastPassNumber = journal.passesBefore();
        journal.commit(nextPass());
        if (world.walls().hasPendingWork()) {
            submit(new ResumedWork(world, environment.suspects()));
            scheduler.beginQueued();
        }
    }

    public WorldSummary summary() {
        return summary;
    }

    /** The committed state, as clients are sent it. Only the loop may read it. */
    public Shards shards() {
        return replicator.shards();
    }

    /** Says how to ask for a pass. */
    public void onWork(Runnable askForPass) {
        wake = askForPass;
    }

    /** Names a condition under which something reads the world after a commit, so the next pass must wait for that. */
    public void pausePipelineWhile(BooleanSupplier condition) {
        isWorldReadAfterCommit = condition;
    }

    /** For one of very many worlds: from now on, with no clients it commits only changes. Any thread. */
    public void reduceIdleCommits() {
        hasReducedIdleCommits = true;
    }

    public void wake() {
        wake.run();
    }

    public long nextClientId() {
        return commit.nextClientId();
    }

    /** Applies a change, and completes with what its result supplies once that is committed. */
    public <T> CompletableFuture<T> change(Supplier<Task<Supplier<T>>> change) {
        return call(() -> change.get().map(answer -> () -> Optional.of(answer.get())), true);
    }

    /** Reads committed state. */
    public <T> CompletableFuture<T> read(Supplier<T> reader) {
        return read(Task::done, () -> Optional.of(reader.get()));
    }

    /** Runs a task that changes no state, and then asks the reader after each pass until it has an answer. */
    public <T> CompletableFuture<T> read(Supplier<Task<?>> prepare, Supplier<Optional<T>> reader) {
        return call(() -> prepare.get().map(done -> reader), false);
    }

    public void submit(QueuedCommand command) {
        RuntimeException refusal = queue.offer(command);
        if (refusal != null) {
            command.refuse(refusal);
        }
        if (!hasTurnComing || queue.isPressing()) {
            wake();
        }
    }

    public boolean isFailing() {
        return committer.isFailing();
    }

    /** Whether all that the world holds is committed. */
    public boolean isCommitted() {
        return committer.isIdle() && !isPassOpen;
    }

    /** From a command: runs slow work that needs no state off the loop. */
    public <T> Task<T> inBackground(Supplier<T> work) {
        var result = CompletableFuture.supplyAsync(work, background);
        var unused = result.whenComplete((value, failure) -> {
            scheduler.recheckWaiting();
            wake();
        });
        return Task.waitUntil(result::isDone).then(() -> Task.done(result.join()));
    }

    /** From a command. */
    public void replicateWith(NetworkSettings settings) {
        uncommittedSettings = settings;
    }

    /** Call when a pass has thrown or been abandoned, before {@link #stop}. */
    public void suspectCommands(String cause) {
        if (!scheduler.suspectCurrent(cause)) {
            Stream.concat(unanswered(), scheduler.begun()).forEach(command -> command.suspect(false, cause));
        }
    }

    /** From a command: moves the world's clock on. The result is the world time once the timers have run. */
    public Task<Long> skipAhead(long millis) {
        worldMillisAhead += millis;
        commit.wantCommit();
        scheduler.recheckWaiting();
        long targetMillis = steadyMillis.getAsLong() + worldMillisAhead;
        var clock = world.clock();
        return Task.waitUntil(() -> clock.nowMillis() >= targetMillis && clock.nextMillis() > targetMillis)
                .then(() -> Task.done(clock.nowMillis()))
                .withPartialResult(() -> targetMillis);
    }

    /** Runs one pass, and returns the time on the steady clock by which the next is needed. */
    public long pass() {
        long startedNanos = System.nanoTime();
        if (committer.isIdle() ? isPassOpen || isTurnDue() : canApplyAhead() && hasWorkAhead() && isTurnDue()) {
            apply();
        }
        if (committer.isIdle() && isPassOpen) {
            seal();
        }
        Pass committed = committer.poll();
        if (committed != null) {
            showCommitted(committed);
        }
        if (isCommitted() && uncommittedSettings != null) {
            replicator.setSettings(uncommittedSettings);
            uncommittedSettings = null;
        }
        if (committer.isIdle()) {
            summary = WorldSummary.of(sealed, replicator);
            sealed.answer();
        } else {
            summary = summary.withClients(replicator.subscribers().size(), replicator.dashboards());
        }
        if (committer.isFailing()) {
            hasTurnComing = false;
            scheduler.refuse(false, () -> new UnavailableException("the world cannot commit changes now"));
        }
        replicator.flush(steadyMillis.getAsLong());
        countClients();
        listener.passed(System.nanoTime() - startedNanos);
        return Math.min(
                Math.min(replicator.nextFlushMillis(), nextWorkMillis()), isUncounted ? statsAtMillis : Long.MAX_VALUE);
    }

    /**
     * Takes no more commands, and completes once those that it has are answered and its clock is saved.
     *
     * @param isMoving whether to skip the socket messages that have not been begun, which clients send again to the next node
     */
    public CompletableFuture<Void> finish(String why, boolean isMoving) {
        CompletableFuture<Boolean> last = change(() -> {
            if (isMoving) {
                // Closed first, or a later message could overtake one that is skipped.
                queue.close(why);
                scheduler.refuseSocketMessages(() -> new StoppedException(why));
            }
            return Task.waitUntil(() -> queue.held() == 1).then(() -> {
                // Thousands may stop at once, and a load works out their clocks from the time that has passed.
                if (!hasReducedIdleCommits) {
                    commit.wantCommit();
                }
                return Task.done(() -> true);
            });
        });
        queue.close(why);
        return last.thenAccept(done -> {});
    }

    public void stop(String why) {
        queue.close(why);
        unanswered().forEach(command -> command.refuse(new StoppedException(why)));
        previous.unanswered.clear();
        sealed.unanswered.clear();
        ended.clear();
        scheduler.refuse(true, () -> new StoppedException(why));
        summary = summary.withClients(0, 0);
        listener.counted(ClientStats.NOBODY);
    }

    private <T> CompletableFuture<T> call(Supplier<Task<Supplier<Optional<T>>>> work, boolean changes) {
        var call = new FutureCommand<>(work, changes);
        submit(call);
        return call.result();
    }

    /** An empty world may not pass again for seconds, so the last client's leaving is told at once. */
    private void countClients() {
        long nowMillis = steadyMillis.getAsLong();
        boolean hasClients = summary.clients() > 0;
        isUncounted = hasClients && nowMillis < statsAtMillis;
        if (hasClients ? nowMillis >= statsAtMillis : hadClients) {
            statsAtMillis = nowMillis + STATS_EVERY_MILLIS;
            hadClients = hasClients;
            listener.counted(replicator.clientStats(nowMillis));
        }
    }

    private void showCommitted(Pass committed) {
        // The next commit starts first, so that the database is at work while this pass is published and answered.
        boolean startsNext = isPassOpen && !queue.hasImpatient();
        if (startsNext) {
            SealedPass spare = previous;
            previous = sealed;
            sealed = spare;
            seal();
            committer.start();
        }
        listener.respawned(committed.changes().respawns());
        replicator.publish(committed.changes(), steadyMillis.getAsLong());
        if (startsNext) {
            summary = WorldSummary.of(previous, replicator);
            previous.answer();
        }
    }

    private Stream<QueuedCommand> unanswered() {
        return Stream.of(previous.unanswered, sealed.unanswered, ended).flatMap(List::stream);
    }

    private boolean isTurnDue() {
        return !hasTurnComing
                || steadyMillis.getAsLong() >= groupCommit.nextMillis()
                || queue.isPressing()
                || (committer.isIdle() && !sealed.unanswered.isEmpty())
                || scheduler.hasWork();
    }

    /** Calls from outside a socket wait for the commit, since they are answered from the world. */
    private boolean canApplyAhead() {
        return committer.isPrompt(steadyMillis.getAsLong())
                && !sealed.needsWorldUnchanged()
                && !queue.hasImpatient()
                && Math.max(world.uncommittedChanges(), ended.size()) < MAX_AHEAD;
    }

    private boolean hasWorkAhead() {
        return !queue.isEmpty() || scheduler.hasFreshSenders() || (hasRoomForSlice() && scheduler.hasWork());
    }

    private boolean hasRoomForSlice() {
        return !isPassOpen || world.uncommittedChanges() < CHANGES_WITH_SLICES;
    }

    private void apply() {
        long startedAtMillis = steadyMillis.getAsLong();
        boolean withSlice = hasRoomForSlice();
        if (!isPassOpen && !committer.isIdle()) {
            listener.overlapped();
        }
        hasTurnComing = false;
        isPassOpen = true;
        world.recordImpacts(replicator.hasImpactClients());
        fireTimers(startedAtMillis);
        scheduler.run(withSlice, ended::add);
        if (!ended.isEmpty() || !sealed.unanswered.isEmpty() || world.uncommittedChanges() > 0) {
            hasTurnComing = groupCommit.tookTurn(startedAtMillis, summary.clients(), replicator.earliestStateMillis());
        }
    }

    private void seal() {
        isPassOpen = false;
        sealed.seal(
                world, ended, scheduler.begun(), uncommittedSettings != null || isWorldReadAfterCommit.getAsBoolean());
        if (world.uncommittedChanges() > 0
                || commit.needsCommit()
                || steadyMillis.getAsLong() >= idleCommitAtMillis()) {
            committer.offer(nextPass());
        }
    }

    private Pass nextPass() {
        long nowMillis = steadyMillis.getAsLong();
        committedAtMillis = nowMillis;
        // While timers are being caught up with, the world's clock is behind. It is saved with the moment that it
        // stands for.
        long behindMillis = nowMillis + worldMillisAhead - world.clock().nowMillis();
        var head = Saved.Head.newBuilder()
                .setBuiltShards(commit.builtShardsBefore
                        + world.walls().everMade()
                        - world.definition().walls().size())
                .setIncarnation(world.incarnation())
                .setVersion(world.version())
                .setResetVersion(world.resetVersion())
                .setWorldMillis(world.clock().nowMillis())
                .setSystemMillis(systemMillis.getAsLong() - behindMillis);
        return commit.takeInto(++lastPassNumber, head, world.takeChanges());
    }

    private void fireTimers(long startedAtMillis) {
        for (int step = 0; step < TIMER_STEPS_PER_PASS; step++) {
            if (world.runTimers(startedAtMillis + worldMillisAhead, TIMERS_PER_STEP, systemMillis.getAsLong())
                    || steadyMillis.getAsLong() - startedAtMillis >= TIMER_MILLIS_PER_PASS) {
                return;
            }
        }
    }

    private long nextWorkMillis() {
        if (!committer.isIdle()) {
            long turnMillis = isTurnDue() ? steadyMillis.getAsLong() : groupCommit.nextMillis();
            return Math.min(committer.nextMillis(), canApplyAhead() && hasWorkAhead() ? turnMillis : Long.MAX_VALUE);
        }
        if (isPassOpen || scheduler.hasWork()) {
            return steadyMillis.getAsLong();
        }
        if (hasTurnComing && !queue.isPressing() && sealed.unanswered.isEmpty()) {
            return groupCommit.nextMillis();
        }
        if (!queue.isEmpty() || !sealed.unanswered.isEmpty() || commit.needsCommit()) {
            return steadyMillis.getAsLong();
        }
        long deadline = world.clock().nextMillis();
        return deadline == Long.MAX_VALUE
                ? idleCommitAtMillis()
                : Math.min(idleCommitAtMillis(), deadline - worldMillisAhead);
    }

    private long idleCommitAtMillis() {
        if (!hasReducedIdleCommits) {
            return committedAtMillis + IDLE_COMMIT_MILLIS;
        }
        return replicator.subscribers().isEmpty() ? Long.MAX_VALUE : committedAtMillis + REDUCED_IDLE_COMMIT_MILLIS;
    }
}
