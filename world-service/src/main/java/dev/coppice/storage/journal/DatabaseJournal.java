package dev.coppice.storage.journal;

import static java.util.Objects.requireNonNull;

import dev.coppice.limit.Limits;
import dev.coppice.state.PieceKey;
import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.state.SavedEvents.Event;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.database.BackupLog;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.DefinitionRows;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.IdempotencyRow;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.feed.RewardFeed;
import dev.coppice.storage.feed.RewardImport;
import dev.coppice.storage.feed.RewardRows;
import dev.coppice.storage.history.EventLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One owner's writes to a stored world: commits to its write-ahead log, checkpoints, and rewrites of the whole state.
 * Each transaction checks the owner's fencing token.
 */
public final class DatabaseJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseJournal.class);
    /** What a row takes beyond its record, so that many small passes also trigger a checkpoint. */
    private static final int ROW_BYTES = 256;
    /** A checkpoint rewrites every piece that has changed, so the next waits this many times as long as it took. */
    private static final int CHECKPOINT_SPACING = 8;

    /** Bounds the heap that a checkpoint takes. */
    private static final int PIECES_PER_FOLD = 20_000;

    private final Database database;
    private final RewardFeed feed;
    private final EventLog events;
    private final Executor background;
    private final WorldRow claimed;
    private final String world;
    private final AtomicLong journalBytes;
    private final AtomicBoolean checkpointIsDue = new AtomicBoolean();
    private volatile long restsUntilNanos = System.nanoTime();
    private volatile boolean checkpointsFail;
    private volatile @Nullable Event rewriteEvent;
    private volatile @Nullable String definition;
    /** An earlier owner may have died in the middle of a restore, and its rewards have the numbers of the next ones. */
    private volatile boolean mayHaveStagedRewards;

    public DatabaseJournal(
            Database database,
            RewardFeed feed,
            EventLog events,
            Executor background,
            WorldRow claimed,
            long journalBytes) {
        this.database = database;
        this.feed = feed;
        this.events = events;
        this.background = background;
        this.claimed = claimed;
        this.world = claimed.name();
        this.definition = claimed.definition();
        this.mayHaveStagedRewards = claimed.template() == null;
        this.journalBytes = new AtomicLong(journalBytes + ROW_BYTES * (claimed.lastPass() - claimed.checkpointPass()));
    }

    /** The world's row as this owner found it. */
    public WorldRow claimed() {
        return claimed;
    }

    /** The digest of the world's files, as this owner found or last changed it. */
    public @Nullable String definition() {
        return definition;
    }

    /** As stored now. */
    public long lastRewardNumber() throws IOException {
        return fencedWrite(jdbc -> WorldRow.find(jdbc, world).orElseThrow().lastRewardNumber());
    }

    /** Has the transaction of the next rewrite or delete add this event to the world's history. */
    public DatabaseJournal recording(Event event) {
        rewriteEvent = event;
        return this;
    }

    @Override
    public EventLog events() {
        return events;
    }

    @Override
    public long passesBefore() {
        return claimed.lastPass();
    }

    @Override
    public void commit(Pass pass) throws IOException {
        if (journalBytes.get() >= Limits.JOURNAL_BYTES) {
            checkpointSoon();
            throw new IOException("the journal is full, and waits for a checkpoint");
        }
        if (mayHaveStagedRewards) {
            deleteStagedRewards();
        }
        CompletableFuture<EventLog.Batch> preparing = events.beginPreparing(pass.changes());
        byte[] envelope = StateTables.wrap(world, pass);
        List<Saved.Rewards> rewards =
                RewardRows.of(pass.changes().rewards(), pass.head().getSystemMillis());
        EventLog.Batch batch = preparing.join();
        database.writePromptly(jdbc -> {
            int advanced = jdbc.sql(
                            "UPDATE coppice_worlds SET last_pass = ? WHERE name = ? AND fence = ? AND last_pass = ?")
                    .params(pass.number(), world, claimed.fence(), pass.number() - 1)
                    .update();
            if (advanced == 1) {
                new StateTables(jdbc, world).append(pass.number(), envelope);
                feed.append(jdbc, claimed, rewards);
                events.append(jdbc, batch);
            } else if (WorldRow.lock(jdbc, world, claimed.fence()).lastPass() != pass.number()) {
                throw UnreadableException.damaged(
                        "the journal of world " + world, "it has lost passes that were committed");
            }
            // A retry that found its pass has written the row by locking it, so it too waits for a standby.
            return true;
        });
        events.committed(batch);
        if (!rewards.isEmpty()) {
            feed.polls().wake(world);
        }
        boolean isResting = System.nanoTime() - restsUntilNanos < 0;
        if (journalBytes.addAndGet(envelope.length + ROW_BYTES)
                >= (isResting ? Limits.BUSY_CHECKPOINT_BYTES : Limits.CHECKPOINT_BYTES)) {
            checkpointSoon();
        }
    }

    /**
     * Folds the journal into the checkpoint, and drops it. A crash can leave some pieces ahead of others, which is
     * harmless: the journal is still whole then, and replaying it brings them all to the same pass.
     */
    public synchronized void checkpoint() throws IOException {
        long startNanos = System.nanoTime();
        long bytesBefore = journalBytes.get();
        WorldRow row = database.write(jdbc -> WorldRow.lock(jdbc, world, claimed.fence()));
        deleteUnusedPieces();
        for (long done = row.checkpointPass(); done < row.lastPass(); ) {
            var changes = new Records(database.scratchFolder());
            try {
                done = fold(done, row.lastPass(), changes);
            } finally {
                changes.release();
            }
        }
        journalBytes.addAndGet(-bytesBefore);
        long endNanos = System.nanoTime();
        restsUntilNanos = endNanos + CHECKPOINT_SPACING * (endNanos - startNanos);
    }

    /** Writes a checkpoint, and puts off the next for as long as another node keeps what it has read of this one. */
    public synchronized void checkpointBeforeMove() throws IOException {
        checkpoint();
        restsUntilNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(Limits.PRELOADED_STATE_SECONDS);
    }

    /**
     * Folds passes after one, and returns the last one's number. It takes as many as it can, so each piece is written
     * once however long the journal has grown, and a checkpoint that falls behind gets cheaper for each change.
     */
    private long fold(long afterPass, long lastPass, Records changes) throws IOException {
        var sliceEnds = new ArrayList<Long>();
        long done = afterPass;
        while (done < lastPass && changes.keys().size() < PIECES_PER_FOLD) {
            long after = done;
            done = fencedRead(jdbc -> new StateTables(jdbc, world).replaySlice(after, changes));
            if (done == after) {
                throw UnreadableException.damaged(
                        "the journal of world " + world, "pass " + (after + 1) + " is missing");
            }
            sliceEnds.add(done);
        }
        long generation = generation();
        for (Saved.Kind kind : changes.clearedKinds()) {
            deletePieces(generation, kind);
        }
        Iterator<PieceKey> keys = changes.keys().iterator();
        while (keys.hasNext()) {
            // Commits wait only for the writing. Whoever else could write a piece would first raise the fencing token.
            StateTables.Folded pieces =
                    fencedRead(jdbc -> new StateTables(jdbc, world).fold(generation, changes, keys));
            fencedWrite(jdbc -> new StateTables(jdbc, world).write(pieces));
        }
        for (long through : sliceEnds) {
            fencedWrite(jdbc -> new StateTables(jdbc, world).trim(through));
        }
        return done;
    }

    /**
     * Replaces the definition and the state together. The files must have been stored, and no pass committed yet. The new state is written beside the old in slices, one small transaction switches over, and the old is deleted in slices.
     */
    public void rewrite(String definition, Records state, @Nullable RewardImport rewards) throws IOException {
        rewrite(definition, state, rewards, null);
    }

    /** The same, and the transaction that switches over also stores the answer to the call. */
    public synchronized void rewrite(
            String definition, Records state, @Nullable RewardImport rewards, @Nullable IdempotencyRow answer)
            throws IOException {
        deleteUnusedPieces();
        deleteStagedRewards();
        String replaced =
                fencedRead(jdbc -> WorldRow.find(jdbc, world).orElseThrow()).definition();
        long next = generation() + 1;
        EventLog.Batch batch = events.prepare(rewriteEvent);
        try {
            long sum = stage(next, state);
            if (rewards != null) {
                mayHaveStagedRewards = true;
                rewards.stage(world, this::fencedWrite);
            }
            fencedWrite(jdbc -> {
                new StateTables(jdbc, world).switchTo(next, sum, claimed.lastPass());
                if (claimed.template() == null || !definition.equals(replaced)) {
                    DefinitionRows.switchTo(jdbc, world, definition);
                }
                events.append(jdbc, batch);
                if (rewards != null) {
                    rewards.publish(jdbc, world);
                }
                if (answer != null) {
                    answer.insert(jdbc);
                }
                return true;
            });
        } finally {
            cleanUp(replaced);
        }
        this.definition = definition;
        journalBytes.set(0);
        events.committed(batch);
        if (rewards != null) {
            feed.polls().wake(world);
        }
    }

    /** Deletes all but its rewards and its history. The same transaction stores the answer to the call. */
    public synchronized void delete(long systemMillis, @Nullable IdempotencyRow answer) throws IOException {
        deleteUnusedPieces();
        EventLog.Batch batch = events.prepare(rewriteEvent);
        String replaced = fencedWrite(jdbc -> {
                    WorldRow before = WorldRow.find(jdbc, world).orElseThrow();
                    events.append(jdbc, batch);
                    new StateTables(jdbc, world).switchToNothing(claimed.lastPass());
                    DefinitionRows.deleteUnused(jdbc, world);
                    BackupLog.forget(jdbc, world);
                    jdbc.sql("UPDATE coppice_worlds SET definition = NULL, deleted_at = ? WHERE name = ?")
                            .params(systemMillis, world)
                            .update();
                    if (answer != null) {
                        answer.insert(jdbc);
                    }
                    return before;
                })
                .definition();
        events.committed(batch);
        cleanUp(replaced);
    }

    /** Returns the sum of the pieces' checksums. */
    private long stage(long generation, Records state) throws IOException {
        long sum = 0;
        Iterator<PieceKey> keys = state.keys().iterator();
        while (keys.hasNext()) {
            StateTables.Folded pieces =
                    fencedRead(jdbc -> new StateTables(jdbc, world).foldOntoNothing(generation, state, keys));
            sum += fencedWrite(jdbc -> new StateTables(jdbc, world).stage(pieces));
        }
        return sum;
    }

    /** Leftover rows do no harm, and the change has been made or has failed by now, so this only warns. */
    private void cleanUp(@Nullable String replacedDefinition) {
        try {
            deleteUnusedPieces();
            deleteStagedRewards();
            boolean more = replacedDefinition != null;
            while (more) {
                more = fencedWrite(
                        jdbc -> DefinitionRows.deleteOnePart(jdbc, world, requireNonNull(replacedDefinition)));
            }
        } catch (IOException e) {
            LOG.warn("World {} cannot delete its unused rows now: {}", world, e.getMessage());
        }
    }

    private void deletePieces(long generation, Saved.Kind kind) throws IOException {
        while (true) {
            StateTables.Folded slice = fencedRead(jdbc -> new StateTables(jdbc, world).emptySlice(generation, kind));
            if (slice.emptied().isEmpty()) {
                return;
            }
            fencedWrite(jdbc -> new StateTables(jdbc, world).write(slice));
        }
    }

    private void deleteUnusedPieces() throws IOException {
        while (true) {
            List<Object[]> keys = fencedRead(jdbc -> new StateTables(jdbc, world).unusedSlice());
            if (keys.isEmpty()) {
                return;
            }
            fencedWrite(jdbc -> new StateTables(jdbc, world).delete(keys));
        }
    }

    private void deleteStagedRewards() throws IOException {
        while (fencedRead(jdbc -> RewardRows.stagedAfter(jdbc, world)).isPresent()) {
            fencedWrite(jdbc -> RewardRows.deleteStagedSlice(jdbc, world));
        }
        mayHaveStagedRewards = false;
    }

    private long generation() throws IOException {
        return fencedRead(jdbc -> new StateTables(jdbc, world).generation());
    }

    private <T> T fencedWrite(Database.Work<T> work) throws IOException {
        return database.write(jdbc -> {
            WorldRow.lock(jdbc, world, claimed.fence());
            return work.run(jdbc);
        });
    }

    private <T> T fencedRead(Database.Work<T> work) throws IOException {
        return database.read(jdbc -> {
            if (WorldRow.find(jdbc, world)
                    .filter(now -> now.fence() == claimed.fence())
                    .isEmpty()) {
                throw new FencedException(world);
            }
            return work.run(jdbc);
        });
    }

    private void checkpointSoon() {
        if (checkpointIsDue.compareAndSet(false, true)) {
            background.execute(this::checkpointInTheBackground);
        }
    }

    private void checkpointInTheBackground() {
        try {
            checkpoint();
            checkpointsFail = false;
        } catch (FencedException e) {
            LOG.debug("The checkpoint of world {} is left to its next owner", world);
        } catch (IOException | RuntimeException | Error e) {
            // The executor would swallow an Error.
            if (!checkpointsFail) {
                LOG.error("World {} cannot write its checkpoint, and will try again: {}", world, e.getMessage());
            }
            checkpointsFail = true;
        } finally {
            checkpointIsDue.set(false);
        }
    }
}
