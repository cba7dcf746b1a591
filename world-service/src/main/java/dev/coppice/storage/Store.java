package dev.coppice.storage;

import dev.coppice.limit.ConflictException;
import dev.coppice.limit.Limits;
import dev.coppice.limit.Require;
import dev.coppice.limit.UnknownNameException;
import dev.coppice.state.Records;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.backup.Backup;
import dev.coppice.storage.database.BackupLog;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.DefinitionRows;
import dev.coppice.storage.database.FeedCursor;
import dev.coppice.storage.database.FenceClaimant;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.FolderRecord;
import dev.coppice.storage.database.IdempotencyRow;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.desync.DesyncStore;
import dev.coppice.storage.feed.RewardFeed;
import dev.coppice.storage.feed.RewardRows;
import dev.coppice.storage.history.EventFeed;
import dev.coppice.storage.history.EventLog;
import dev.coppice.storage.history.HistorySettings;
import dev.coppice.storage.journal.DatabaseJournal;
import dev.coppice.storage.journal.StateTables;
import dev.coppice.storage.matches.EndedMatches;
import dev.coppice.storage.matches.MatchStore;
import dev.coppice.storage.nodes.NodeHeartbeats;
import dev.coppice.storage.restriction.RestrictionStore;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that a service has stored: a data folder and a database. Thread-safe. */
public final class Store implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    private static final long TRIM_EVERY_SECONDS = 60;

    /** A world's row, its state and the number of its newest event, as of one moment. */
    public record Snapshot(WorldRow row, Records state, long lastEventNumber) {}

    /** What a restore can do with a backup's rewards. */
    public enum RewardFit {
        /** The feed has never had any, or they go on from its newest, so it takes in those that it lacks. */
        COPY,
        /** The feed has had them all, or they are another world's. */
        NOT_NEEDED,
        /** The feed has diverged, so they would be left out. */
        CONFLICT
    }

    private final DataFolder folder;
    private final Database database;
    private final RewardFeed feed;
    private final RestrictionStore restrictions;
    private final DesyncStore desyncs;
    private final EventFeed history;
    private final MatchStore matches;
    /** Holds at most one checkpoint and one packing of events for each world. */
    private final ScheduledExecutorService background = new ScheduledThreadPoolExecutor(
            1,
            BasicThreadFactory.builder().namingPattern("storage-background").build(),
            new ThreadPoolExecutor.DiscardPolicy());

    private Store(DataFolder folder, Database database, HistorySettings historySettings) {
        this.folder = folder;
        this.database = database;
        this.feed = new RewardFeed(database);
        this.history = new EventFeed(database, historySettings, background);
        this.restrictions = new RestrictionStore(database);
        this.desyncs = new DesyncStore(database);
        this.matches = new MatchStore(database, feed, history, background);
    }

    /**
     * Throws {@link UnreadableException} if the folder is in use, or the database damaged or too new.
     *
     * @param node in a cluster, the id by which the other nodes can {@link #disconnect} this one
     */
    public static Store open(Path dataFolder, Database.Address address, @Nullable String node) throws IOException {
        return open(dataFolder, address, node, HistorySettings.DEFAULT);
    }

    public static Store open(Path dataFolder, Database.Address address, @Nullable String node, HistorySettings history)
            throws IOException {
        DataFolder folder = DataFolder.take(dataFolder);
        Store store = null;
        try {
            store = new Store(folder, Database.open(address, folder, node), history);
            store.history.start();
            store.feed.matches().start();
            return store;
        } catch (IOException | RuntimeException e) {
            (store == null ? folder : store).close();
            throw e;
        }
    }

    public RestrictionStore restrictions() {
        return restrictions;
    }

    public BackupLog backups() {
        return new BackupLog(database);
    }

    public DesyncStore desyncs() {
        return desyncs;
    }

    public NodeHeartbeats heartbeats() {
        return new NodeHeartbeats(database);
    }

    public MatchStore matches() {
        return matches;
    }

    public DataFolder.Scratch scratch() throws IOException {
        return folder.scratch();
    }

    public RewardFeed rewards() {
        return feed;
    }

    public EventFeed history() {
        return history;
    }

    /** Drops the rewards and events that are too old or too many, and then the matches that have nothing left. */
    public void trimFeeds(Duration rewardRetention, long nowMillis) throws IOException {
        long rewardsBefore = nowMillis - rewardRetention.toMillis();
        history.trim(nowMillis);
        feed.trim(rewardsBefore, Limits.REWARDS_KEPT);
        EndedMatches.forget(database, Math.min(rewardsBefore, history.expiredBefore(nowMillis)));
    }

    /** From now on, drops rewards once they are this old, and events and idempotency keys once they have expired. */
    public void startExpiry(Duration rewardRetention, LongSupplier systemMillis) {
        var unused = background.scheduleWithFixedDelay(
                () -> {
                    try {
                        database.write(DesyncStore::deleteThoseOfDeletedWorlds);
                        database.write(jdbc -> IdempotencyRow.deleteExpired(jdbc, systemMillis.getAsLong()));
                        trimFeeds(rewardRetention, systemMillis.getAsLong());
                    } catch (IOException | RuntimeException | OutOfMemoryError e) {
                        LOG.warn("Old rewards, events and keys cannot be dropped now: {}", e.getMessage());
                    }
                },
                TRIM_EVERY_SECONDS,
                TRIM_EVERY_SECONDS,
                TimeUnit.SECONDS);
    }

    /**
     * The worlds' names, after a check for orphan rows and of every reward's checksum, those of deleted worlds too. It
     * leaves out matches, whose rewards are checked as they are read.
     */
    public List<String> verifiedNames() throws IOException {
        return database.read(jdbc -> {
            WorldRow.requireNoOrphanRows(jdbc);
            List<WorldRow> rows = WorldRow.withoutMatches(jdbc);
            for (WorldRow row : rows) {
                RewardRows.visitAll(jdbc, row, rewards -> {});
            }
            return rows.stream()
                    .filter(WorldRow::holdsWorld)
                    .map(WorldRow::name)
                    .toList();
        });
    }

    /** In order of name, with those of deleted worlds and without matches. */
    public List<WorldRow> rows() throws IOException {
        return database.read(WorldRow::withoutMatches);
    }

    /** In order of name, without deleted worlds and matches. */
    public List<String> names() throws IOException {
        return database.read(WorldRow::withoutMatches).stream()
                .filter(WorldRow::holdsWorld)
                .map(WorldRow::name)
                .toList();
    }

    public Optional<WorldRow> row(String world) throws IOException {
        return database.read(jdbc -> WorldRow.find(jdbc, world));
    }

    /** Empty unless the world is stored. Also writes the world's files to {@code zip}, if that is given. */
    public Optional<Snapshot> read(String world, @Nullable Path zip) throws IOException {
        return read(world, zip, null);
    }

    /**
     * The same, but if there has been no checkpoint since an earlier read, it reads only the passes since, into that one's
     * state. Either way, the earlier one cannot be used afterwards.
     */
    public Optional<Snapshot> read(String world, @Nullable Path zip, @Nullable Snapshot earlier) throws IOException {
        boolean isReused = false;
        try {
            Optional<Snapshot> read = readOnto(world, zip, earlier);
            isReused = earlier != null && read.isPresent() && read.get().state().equals(earlier.state());
            return read;
        } finally {
            if (earlier != null && !isReused) {
                earlier.state().release();
            }
        }
    }

    private Optional<Snapshot> readOnto(String world, @Nullable Path zip, @Nullable Snapshot earlier)
            throws IOException {
        return database.readLarge(jdbc -> {
            WorldRow row =
                    WorldRow.find(jdbc, world).filter(WorldRow::holdsWorld).orElse(null);
            if (row == null) {
                return Optional.empty();
            }
            if (zip != null) {
                try (OutputStream out = Files.newOutputStream(zip)) {
                    DefinitionRows.copy(jdbc, row, out);
                }
            }
            long lastEvent = EventFeed.lastNumber(jdbc, world);
            var tables = new StateTables(jdbc, world);
            Records state = earlier != null && row.onlyAddsPassesTo(earlier.row())
                    ? tables.replay(earlier.row().lastPass(), row, earlier.state())
                    : tables.read(row, folder.scratchFolder());
            return Optional.of(new Snapshot(row, state, lastEvent));
        });
    }

    /** Stores a world's files for {@link DatabaseJournal#rewrite}, while the world goes on with those that it has. */
    public void storeFiles(String world, String digest, Path zip) throws IOException {
        DefinitionRows.store(database, world, digest, zip);
    }

    /** Raises the fencing token of a world, or of a new world's name. Throws {@link FencedException} if the claimant may not. */
    public DatabaseJournal claim(String world, long systemMillis, FenceClaimant claimant) throws IOException {
        desyncs.flushIfPossible();
        return database.write(jdbc -> {
            jdbc.sql("""
                    INSERT INTO coppice_worlds (name, fence, last_pass, checkpoint_pass, pieces_sum, last_cursor, trimmed_cursor, deleted_at)
                    VALUES (?, 1, 0, 0, 0, ?, ?, ?)
                    ON CONFLICT (name) DO UPDATE SET fence = coppice_worlds.fence + 1""")
                    .params(world, FeedCursor.START, FeedCursor.START, systemMillis)
                    .update();
            WorldRow row = WorldRow.find(jdbc, world).orElseThrow();
            if (!claimant.mayTake(row)) {
                throw new FencedException(world);
            }
            if (!row.holdsWorld()) {
                DesyncStore.deleteThoseOf(jdbc, world);
            }
            jdbc.sql("UPDATE coppice_worlds SET owner = ? WHERE name = ?")
                    .params(claimant.owner(), world)
                    .update();
            long bytes = jdbc.sql("SELECT COALESCE(SUM(LENGTH(record)), 0) FROM coppice_journal WHERE world = ?")
                    .param(world)
                    .query(Long.class)
                    .single();
            return new DatabaseJournal(
                    database,
                    feed,
                    EventLog.claim(jdbc, history, world, systemMillis),
                    background,
                    WorldRow.find(jdbc, world).orElseThrow(),
                    bytes);
        });
    }

    /** Whether a world is stored, and not deleted. */
    public boolean has(String world) throws IOException {
        return row(world).filter(WorldRow::holdsWorld).isPresent();
    }

    /** Throws {@link ConflictException} if no more worlds may be made. */
    public void requireRoom() throws IOException {
        database.read(jdbc -> {
            WorldRow.requireRoom(jdbc);
            return true;
        });
    }

    /** Empty if no folder has been given for this name. It outlasts the world. */
    public Optional<FolderRecord> folderRecord(String world) throws IOException {
        return database.read(jdbc -> FolderRecord.find(jdbc, world));
    }

    /** Notes the digest of the folder that a start has been given for a world. */
    public void recordFolder(String world, String digest) throws IOException {
        database.write(jdbc -> FolderRecord.put(jdbc, world, digest));
    }

    /** Empty if the key is new or has expired. */
    public Optional<IdempotencyRow> savedAnswer(String world, String subject, String key, long systemMillis)
            throws IOException {
        return database.readDurable(jdbc -> IdempotencyRow.find(jdbc, world, subject, key, systemMillis));
    }

    public void saveAnswer(IdempotencyRow answer) throws IOException {
        database.write(answer::updateOrInsert);
    }

    /** Releases a world that the claimant owns. Raising the fencing token fails any checkpoint or commit still under way. */
    public void release(String world, FenceClaimant claimant) throws IOException {
        database.write(jdbc -> jdbc.sql(
                        "UPDATE coppice_worlds SET owner = NULL, fence = fence + 1 WHERE name = ? AND owner = ?")
                .params(world, claimant.owner())
                .update());
    }

    /** Ends the transactions of a node that is gone. One that froze while it was sending a statement never times out. */
    public void disconnect(String node) throws IOException {
        database.disconnect(node);
    }

    /** Writes a world from one snapshot, without blocking its commits. */
    public void backUp(String world, Path file) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            Backup.Unfinished backup = database.readLarge(jdbc -> {
                WorldRow row = WorldRow.find(jdbc, Require.name("world", world))
                        .filter(WorldRow::holdsWorld)
                        .orElseThrow(() -> UnknownNameException.of("world", world));
                MatchRow.requireDurable(jdbc, world, "backup");
                return Backup.write(jdbc, row, folder.scratchFolder(), out);
            });
            backup.finish();
        }
    }

    /** Compares a backup's rewards with the feed of the world that it would replace. */
    public RewardFit fit(Backup backup, String world) throws IOException {
        if (!backup.world().equals(world)) {
            return RewardFit.NOT_NEEDED;
        }
        return database.read(jdbc -> {
            WorldRow row = WorldRow.find(jdbc, world).orElse(null);
            if (row == null || backup.rewards().continues(row)) {
                return RewardFit.COPY;
            }
            return backup.rewards().isContainedIn(jdbc, row) ? RewardFit.NOT_NEEDED : RewardFit.CONFLICT;
        });
    }

    /** A checkpoint that is under way is cut short, which loses nothing. */
    @Override
    public void close() throws IOException {
        feed.polls().release();
        feed.matches().close();
        history.close();
        background.shutdown();
        try {
            background.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        restrictions.close();
        desyncs.close();
        database.close();
        folder.close();
    }
}
