package dev.coppice.host;

import dev.coppice.replication.Census;
import dev.coppice.replication.Replicator;
import dev.coppice.storage.Journal;
import dev.coppice.storage.Pass;
import dev.coppice.storage.Saved;
import dev.coppice.world.World;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The one way through a world: apply, commit, answer, replicate. Nothing is shown before it is committed. If a commit
 * fails, the world stands still and offers the same pass again, so nothing ever needs undoing.
 *
 * <p>One thread at a time calls {@link #pass} and {@link #stop}; any thread may submit.
 */
final class WorldLoop {
    /** An idle world commits this often, which saves its clock and shows whether the database is there. */
    private static final long IDLE_COMMIT_MILLIS = 10_000;
    /** A pass stops taking work at these, so that answers and flushes keep coming under load. */
    private static final int COMMAND_BYTES_PER_PASS = 1 << 20;

    private static final int LEAST_COMMAND_BYTES = 512;
    private static final long CENSUS_EVERY_MILLIS = 1_000;
    private static final long APPLY_MILLIS_PER_PASS = 20;
    private static final int TIMERS_PER_PASS = 16_384;
    private static final int CHANGES_PER_PASS = 2 * TIMERS_PER_PASS;

    private final World world;
    private final Replicator replicator;
    private final Ledger ledger;
    private final Committer committer;
    private final WorldEvents events;
    private final LongSupplier steadyMillis;
    private final LongSupplier systemMillis;
    private final CommandQueue queue = new CommandQueue();
    private final Cadence cadence = new Cadence();
    private final List<Command> unanswered = new ArrayList<>();
    private long worldMillisAhead;
    private long lastPassNumber;
    private long idleCommitAtMillis;
    private long censusAtMillis;
    private boolean hadClients;

    /** Whether something may have changed since the last census, so that a world that goes quiet must take one more. */
    private boolean isUncounted;

    private volatile Summary summary;

    /** Whether it will look at the queue at its next turn without being woken. */
    private volatile boolean hasTurnComing;

    /** Commits a first pass, so that the versions which restoring gave out are never given out again. */
    WorldLoop(
            World world,
            Replicator replicator,
            Ledger ledger,
            Journal journal,
            WorldEvents events,
            Surroundings surroundings,
            Runnable wake)
            throws IOException {
        this.world = world;
        this.replicator = replicator;
        this.ledger = ledger;
        this.committer = new Committer(world.definition().name(), journal, surroundings, events, wake);
        this.events = events;
        this.steadyMillis = surroundings.steadyMillis();
        this.systemMillis = surroundings.systemMillis();
        this.worldMillisAhead = world.clock().nowMillis() - steadyMillis.getAsLong();
        this.summary = Summary.of(world, replicator);
        this.lastPassNumber = journal.passesBefore();
        journal.commit(nextPass());
    }

    Summary summary() {
        return summary;
    }

    /** Returns whether the loop must be woken. */
    boolean submit(Command command) {
        RuntimeException refusal = queue.offer(command);
        if (refusal != null) {
            command.refuse(refusal);
        }
        return !hasTurnComing || queue.isPressing();
    }

    boolean isFailing() {
        return committer.isFailing();
    }

    /** Whether all that the world holds is committed. */
    boolean isCommitted() {
        return committer.isIdle();
    }

    /** Moves the world's clock on, and returns the world time that it is to reach. Call it from a command. */
    long skipAhead(long millis) {
        worldMillisAhead += millis;
        ledger.wantCommit();
        return steadyMillis.getAsLong() + worldMillisAhead;
    }

    /** Runs one pass, and returns the time on the steady clock by which the next is needed. */
    long pass() {
        long startedNanos = System.nanoTime();
        if (committer.isIdle()
                && (!hasTurnComing
                        || steadyMillis.getAsLong() >= cadence.nextMillis()
                        || queue.isPressing()
                        || !unanswered.isEmpty())) {
            apply();
        }
        Pass committed = committer.poll();
        if (committed != null) {
            events.respawned(committed.changes().respawns());
            replicator.publish(committed.changes(), steadyMillis.getAsLong());
        }
        if (committer.isIdle()) {
            summary = Summary.of(world, replicator);
            unanswered.removeIf(Command::answer);
        } else {
            summary = summary.withClients(replicator.subscribers().size());
        }
        if (committer.isFailing()) {
            hasTurnComing = false;
            refuseQueued(() -> new UnavailableException("the world cannot commit changes now"));
        }
        replicator.flush(steadyMillis.getAsLong());
        countClients();
        events.passed(System.nanoTime() - startedNanos);
        return Math.min(
                Math.min(replicator.nextFlushMillis(), nextWorkMillis()),
                isUncounted ? censusAtMillis : Long.MAX_VALUE);
    }

    /** Takes no more commands. Those that it has go on. */
    void closeQueue(String why) {
        queue.close(why);
    }

    void stop(String why) {
        queue.close(why);
        unanswered.forEach(command -> command.refuse(new StoppedException(why)));
        unanswered.clear();
        refuseQueued(() -> new StoppedException(why));
        summary = summary.withClients(0);
        events.counted(Census.NOBODY);
    }

    /** An empty world may not pass again for seconds, so the last client's leaving is told at once. */
    private void countClients() {
        long nowMillis = steadyMillis.getAsLong();
        boolean hasClients = summary.clients() > 0;
        isUncounted = hasClients && nowMillis < censusAtMillis;
        if (hasClients ? nowMillis >= censusAtMillis : hadClients) {
            censusAtMillis = nowMillis + CENSUS_EVERY_MILLIS;
            hadClients = hasClients;
            events.counted(replicator.census(nowMillis));
        }
    }

    private void apply() {
        long startedAtMillis = steadyMillis.getAsLong();
        hasTurnComing = false;
        world.clock().advanceTo(startedAtMillis + worldMillisAhead, TIMERS_PER_PASS);
        for (int bytes = 0; bytes < COMMAND_BYTES_PER_PASS && world.uncommittedChanges() < CHANGES_PER_PASS; ) {
            Command command = queue.poll();
            if (command == null) {
                break;
            }
            unanswered.add(command);
            int changesBefore = world.uncommittedChanges();
            command.apply();
            if (world.uncommittedChanges() > changesBefore) {
                ledger.changedBy(command.subject());
            }
            bytes += Math.max(LEAST_COMMAND_BYTES, command.bytes());
            if (steadyMillis.getAsLong() - startedAtMillis >= APPLY_MILLIS_PER_PASS) {
                break;
            }
        }
        if (!unanswered.isEmpty() || world.uncommittedChanges() > 0) {
            hasTurnComing = cadence.tookTurn(startedAtMillis, summary.clients(), replicator.earliestStateMillis());
        }
        if (world.uncommittedChanges() > 0 || ledger.needsCommit() || startedAtMillis >= idleCommitAtMillis) {
            committer.offer(nextPass());
        }
    }

    private Pass nextPass() {
        long nowMillis = steadyMillis.getAsLong();
        idleCommitAtMillis = nowMillis + IDLE_COMMIT_MILLIS;
        // While timers are being caught up with, the world's clock is behind. It is saved with the moment that it
        // stands for.
        long behindMillis = nowMillis + worldMillisAhead - world.clock().nowMillis();
        var head = Saved.Head.newBuilder()
                .setBuiltShards(ledger.builtShardsBefore
                        + world.walls().everMade()
                        - world.definition().walls().size())
                .setIncarnation(world.incarnation())
                .setVersion(world.version())
                .setWorldMillis(world.clock().nowMillis())
                .setSystemMillis(systemMillis.getAsLong() - behindMillis);
        return ledger.takeInto(++lastPassNumber, head, world.takeChanges());
    }

    private void refuseQueued(Supplier<RuntimeException> why) {
        for (Command command = queue.poll(); command != null; command = queue.poll()) {
            command.refuse(why.get());
        }
    }

    private long nextWorkMillis() {
        if (!committer.isIdle()) {
            return committer.nextMillis();
        }
        if (hasTurnComing && !queue.isPressing() && unanswered.isEmpty()) {
            return cadence.nextMillis();
        }
        if (!queue.isEmpty() || !unanswered.isEmpty()) {
            return steadyMillis.getAsLong();
        }
        long deadline = world.clock().nextMillis();
        return deadline == Long.MAX_VALUE
                ? idleCommitAtMillis
                : Math.min(idleCommitAtMillis, deadline - worldMillisAhead);
    }
}
