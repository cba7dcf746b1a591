package dev.coppice.storage;

import static java.util.Objects.requireNonNullElse;

import dev.coppice.world.hit.Reward;
import dev.coppice.world.limit.BadInputException;
import dev.coppice.world.limit.Limits;
import dev.coppice.world.limit.Require;
import dev.coppice.world.limit.UnknownNameException;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Each world's rewards, in order. They are numbered without gaps through all of a world's incarnations, and a cursor
 * is the id of the last one read, so one from another feed is told by its incarnation. Thread-safe.
 */
public final class RewardFeed {
    /** Before a feed's first reward. */
    static final String START = "0-0";

    private static final Pattern CURSOR = Pattern.compile("[0-9a-f]{1,14}-\\d{1,18}");
    private static final int REWARDS_PER_ROW = 256;
    private static final int ROWS_PER_TRIM = 1_000;
    private static final String ROWS_FROM =
            "SELECT last_number, record FROM coppice_rewards WHERE world = ? AND last_number >= ? ORDER BY last_number";

    /** A reward, and the system time at which it was given. */
    public record Entry(Reward reward, long systemMillis) {}

    /** Rewards, and the cursor that comes after them. */
    public record Page(List<Entry> entries, String next) {}

    /** Hears of rows in order. */
    interface RowVisitor {
        void visit(Saved.Rewards row) throws IOException;
    }

    private record Waiter(String world, CompletableFuture<Void> more) {}

    private final Database database;
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();

    RewardFeed(Database database) {
        this.database = database;
    }

    /** With no cursor, from the oldest that is kept. Throws {@link LostCursorException} rather than skip any. */
    public Page read(String world, @Nullable String after, int most) throws IOException {
        if (after != null && !CURSOR.matcher(after).matches()) {
            throw new BadInputException("after must be a cursor that this feed gave, or be left out");
        }
        return database.read(sql -> {
            WorldRow row = WorldRow.find(sql, Require.name("world", world))
                    .orElseThrow(() -> UnknownNameException.of("world", world));
            String from = requireNonNullElse(after, row.trimmedCursor());
            if (numberOf(from) < numberOf(row.trimmedCursor())) {
                throw new LostCursorException(
                        "the cursor is too old: " + (numberOf(row.trimmedCursor()) - numberOf(from))
                                + " rewards after it are no longer kept. Leave it out to go on from the oldest that is");
            }
            if (!knows(sql, row, from)) {
                throw new LostCursorException(
                        "the cursor is not from this feed. Leave it out to start from the oldest reward that is kept");
            }
            var entries = new ArrayList<Entry>();
            sql.visit(
                    found -> {
                        Saved.Rewards rewards = open(world, found);
                        rewards.getRewardsList().stream()
                                .filter(reward -> numberOf(reward.getId()) > numberOf(from))
                                .limit((long) most - entries.size())
                                .forEach(reward ->
                                        entries.add(new Entry(HitRecords.reward(reward), rewards.getSystemMillis())));
                        return entries.size() < most;
                    },
                    ROWS_FROM + " LIMIT ?",
                    world,
                    numberOf(from) + 1,
                    most);
            requireNoGap(row, numberOf(from), entries, most);
            return new Page(
                    entries,
                    entries.isEmpty()
                            ? from
                            : entries.get(entries.size() - 1).reward().id());
        });
    }

    /** Completes when the world next commits a reward, or after the wait. Null if too many are waiting. */
    public @Nullable CompletableFuture<Void> awaitMore(String world, long waitMillis) {
        if (waiters.size() >= Limits.FEED_WAITERS) {
            return null;
        }
        var more = new CompletableFuture<Void>();
        var waiter = new Waiter(world, more);
        waiters.add(waiter);
        var unused = more.whenComplete((nothing, failure) -> waiters.remove(waiter));
        return more.completeOnTimeout(null, waitMillis, TimeUnit.MILLISECONDS);
    }

    /** Ends every wait now. */
    public void releaseWaiters() {
        waiters.forEach(waiter -> waiter.more().complete(null));
    }

    /** Drops the rewards from before a time, and those beyond a count, and then the last trace of deleted worlds. */
    public void trim(long beforeMillis, long mostKept) throws IOException {
        UnreadableException damage = null;
        for (WorldRow world : database.read(WorldRow::all)) {
            try {
                long throughNumber = world.lastRewardNumber() - mostKept;
                // Read first, since a trim locks the row that the world's commits need.
                boolean more = !database.read(sql -> expired(sql, world.name(), beforeMillis, throughNumber, 1))
                        .isEmpty();
                while (more) {
                    more = database.write(sql -> trimSome(sql, world.name(), beforeMillis, throughNumber));
                }
            } catch (UnreadableException e) {
                // The other feeds must not grow for ever on its account.
                damage = e;
            }
        }
        database.write(sql -> sql.update(
                "DELETE FROM coppice_worlds WHERE definition IS NULL AND deleted_at < ? AND last_cursor = trimmed_cursor",
                beforeMillis));
        if (damage != null) {
            throw damage;
        }
    }

    /** Ends the waits for one world. */
    public void announce(String world) {
        for (Waiter waiter : waiters) {
            if (waiter.world().equals(world)) {
                waiter.more().complete(null);
            }
        }
    }

    static long numberOf(String cursor) {
        if (!CURSOR.matcher(cursor).matches()) {
            throw UnreadableException.damaged("a stored cursor", "it is not one");
        }
        return Reward.numberOf(cursor);
    }

    static List<Saved.Rewards> rows(Pass pass) {
        List<Reward> rewards = pass.changes().rewards();
        var rows = new ArrayList<Saved.Rewards>();
        for (int from = 0; from < rewards.size(); from += REWARDS_PER_ROW) {
            var row = Saved.Rewards.newBuilder().setSystemMillis(pass.head().getSystemMillis());
            rewards.subList(from, Math.min(rewards.size(), from + REWARDS_PER_ROW))
                    .forEach(reward -> row.addRewards(HitRecords.of(reward)));
            rows.add(row.build());
        }
        return rows;
    }

    static void append(Sql sql, String world, List<Saved.Rewards> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        sql.updateEach(
                "INSERT INTO coppice_rewards (world, last_number, record) VALUES (?, ?, ?)",
                rows.stream()
                        .map(row -> new Object[] {
                            world,
                            numberOf(lastId(row)),
                            Seal.wrap(label(world, numberOf(lastId(row))), row.toByteArray())
                        })
                        .toList());
        sql.update(
                "UPDATE coppice_worlds SET last_cursor = ? WHERE name = ?", lastId(rows.get(rows.size() - 1)), world);
    }

    /** Visits all that are kept. Throws {@link UnreadableException} if any is wrong or missing. */
    static void visitAll(Sql sql, WorldRow world, RowVisitor visitor) throws SQLException, IOException {
        String[] cursor = {world.trimmedCursor()};
        sql.visit(
                found -> {
                    Saved.Rewards row = open(world.name(), found);
                    cursor[0] = follow(cursor[0], row, "the reward feed of world " + world.name());
                    visitor.visit(row);
                    return true;
                },
                ROWS_FROM,
                world.name(),
                0);
        if (!cursor[0].equals(world.lastCursor())) {
            throw UnreadableException.damaged(
                    "the reward feed of world " + world.name(), "its newest rewards are missing");
        }
    }

    /** The cursor after a row, which must come straight after this one. */
    static String follow(String cursor, Saved.Rewards row, String feed) {
        long number = numberOf(cursor);
        for (Saved.Reward reward : row.getRewardsList()) {
            if (numberOf(reward.getId()) != ++number) {
                throw UnreadableException.damaged(feed, "reward " + number + " is missing");
            }
        }
        return row.getRewardsCount() == 0 ? cursor : lastId(row);
    }

    /** Whether this very reward is in the feed, or was the last to leave it. */
    static boolean knows(Sql sql, WorldRow world, String cursor) throws SQLException, IOException {
        return cursor.equals(world.trimmedCursor())
                || cursor.equals(world.lastCursor())
                || sql
                        .find(
                                found -> open(world.name(), found),
                                ROWS_FROM + " LIMIT 1",
                                world.name(),
                                numberOf(cursor))
                        .stream()
                        .flatMap(row -> row.getRewardsList().stream())
                        .anyMatch(reward -> reward.getId().equals(cursor));
    }

    private static void requireNoGap(WorldRow world, long afterNumber, List<Entry> page, int most) {
        for (int i = 0; i < Math.min(most, world.lastRewardNumber() - afterNumber); i++) {
            long number = afterNumber + 1 + i;
            if (i == page.size() || numberOf(page.get(i).reward().id()) != number) {
                throw UnreadableException.damaged(
                        "the reward feed of world " + world.name(), "reward " + number + " is missing");
            }
        }
    }

    private static boolean trimSome(Sql sql, String world, long beforeMillis, long throughNumber)
            throws SQLException, IOException {
        sql.update("UPDATE coppice_worlds SET fence = fence WHERE name = ?", world);
        List<String> dropped = expired(sql, world, beforeMillis, throughNumber, ROWS_PER_TRIM);
        if (!dropped.isEmpty()) {
            String last = dropped.get(dropped.size() - 1);
            sql.update("DELETE FROM coppice_rewards WHERE world = ? AND last_number <= ?", world, numberOf(last));
            sql.update("UPDATE coppice_worlds SET trimmed_cursor = ? WHERE name = ?", last, world);
        }
        return dropped.size() == ROWS_PER_TRIM;
    }

    /** The last id of each of the oldest rows that are to go. */
    private static List<String> expired(Sql sql, String world, long beforeMillis, long throughNumber, int most)
            throws SQLException, IOException {
        var ids = new ArrayList<String>();
        sql.visit(
                found -> {
                    Saved.Rewards row = open(world, found);
                    return (row.getSystemMillis() < beforeMillis || numberOf(lastId(row)) <= throughNumber)
                            && ids.add(lastId(row));
                },
                ROWS_FROM + " LIMIT ?",
                world,
                0,
                most);
        return ids;
    }

    private static Saved.Rewards open(String world, ResultSet row) throws SQLException {
        return Seal.open(label(world, row.getLong("last_number")), row.getBytes("record"), Saved.Rewards.parser());
    }

    static String lastId(Saved.Rewards row) {
        return row.getRewards(row.getRewardsCount() - 1).getId();
    }

    private static String label(String world, long lastNumber) {
        return "rewards through " + lastNumber + " of world " + world;
    }
}
