package dev.coppice.storage.database;

import dev.coppice.limit.ConflictException;
import dev.coppice.limit.Limits;
import dev.coppice.state.UnreadableException;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A world's row, which every write to that world locks.
 *
 * @param definition the digest of its files, or null once it has been deleted
 * @param fence the fencing token, which each new owner raises and every write checks
 * @param owner who raised the token last, or null once they have released the world
 * @param template null unless it is a match, or was one
 */
public record WorldRow(
        String name,
        @Nullable String definition,
        long fence,
        @Nullable String owner,
        long lastPass,
        long checkpointPass,
        long piecesSum,
        String lastCursor,
        String trimmedCursor,
        @Nullable String template) {

    /** False once it has been deleted, and for a name that has been claimed but not yet given files. */
    public boolean holdsWorld() {
        return definition != null;
    }

    /** Whether nothing has happened since an earlier row of this world, but for more passes and one hand-over. */
    public boolean onlyAddsPassesTo(WorldRow earlier) {
        return Objects.equals(definition, earlier.definition)
                && fence <= earlier.fence + 1
                && checkpointPass == earlier.checkpointPass
                && piecesSum == earlier.piecesSum
                && lastPass >= earlier.lastPass;
    }

    public long lastRewardNumber() {
        return FeedCursor.numberOf(lastCursor);
    }

    public static Optional<WorldRow> find(JdbcClient jdbc, String name) {
        return jdbc.sql("SELECT * FROM coppice_worlds WHERE name = ?")
                .param(name)
                .query(WorldRow::read)
                .optional();
    }

    /** In order of name, with deleted worlds. */
    public static List<WorldRow> withoutMatches(JdbcClient jdbc) {
        return jdbc.sql("SELECT * FROM coppice_worlds WHERE template IS NULL ORDER BY name")
                .query(WorldRow::read)
                .list();
    }

    /** Throws {@link UnreadableException} if the other tables hold what no world's row accounts for. */
    public static void requireNoOrphanRows(JdbcClient jdbc) {
        // Files are left out, since they are stored before their world has a row. Rewards are looked for only
        // under names that ordinary worlds have had, since a scan of them all would grow with the matches that have
        // ended.
        String orphans = """
                SELECT world FROM coppice_pieces p WHERE NOT EXISTS (SELECT 1 FROM coppice_worlds w
                    WHERE w.name = p.world AND (w.definition IS NOT NULL OR w.generation <> p.generation))
                UNION ALL SELECT world FROM coppice_journal j
                    WHERE NOT EXISTS (SELECT 1 FROM coppice_worlds WHERE name = j.world AND checkpoint_pass < j.pass)
                UNION ALL SELECT world
                    FROM (SELECT world FROM coppice_history WHERE template IS NULL UNION SELECT world FROM coppice_folders) n
                    WHERE NOT EXISTS (SELECT 1 FROM coppice_worlds WHERE name = n.world)
                    AND (SELECT MIN(last_number) FROM coppice_rewards r WHERE r.world = n.world) IS NOT NULL
                LIMIT 1""";
        Optional<String> world = jdbc.sql(orphans).query(String.class).optional();
        if (world.isPresent()) {
            throw UnreadableException.damaged(
                    "the row of world " + world.get(), "it is missing, or does not match the other tables");
        }
    }

    /** Throws {@link ConflictException} if no more worlds may be made. */
    public static void requireRoom(JdbcClient jdbc) {
        long worlds = jdbc.sql("SELECT COUNT(*) FROM coppice_worlds WHERE template IS NULL AND definition IS NOT NULL")
                .query(Long.class)
                .single();
        if (worlds >= Limits.WORLDS) {
            throw new ConflictException("a service can host at most " + Limits.WORLDS + " worlds");
        }
    }

    /** As {@link #requireRoom}, and no other transaction, in any process, can make a world until this one ends. */
    static void reserveRoom(JdbcClient jdbc) {
        jdbc.sql("UPDATE coppice_locks SET name = name WHERE name = 'new world'")
                .update();
        requireRoom(jdbc);
    }

    /** Locks the row until the transaction ends. Throws {@link FencedException} if the world has another owner. */
    public static WorldRow lock(JdbcClient jdbc, String name, long fence) throws IOException {
        if (jdbc.sql("UPDATE coppice_worlds SET fence = fence WHERE name = ? AND fence = ?")
                        .params(name, fence)
                        .update()
                == 0) {
            throw new FencedException(name);
        }
        return find(jdbc, name).orElseThrow();
    }

    private static WorldRow read(ResultSet row, int index) throws SQLException {
        return new WorldRow(
                row.getString("name"),
                row.getString("definition"),
                row.getLong("fence"),
                row.getString("owner"),
                row.getLong("last_pass"),
                row.getLong("checkpoint_pass"),
                row.getLong("pieces_sum"),
                row.getString("last_cursor"),
                row.getString("trimmed_cursor"),
                row.getString("template"));
    }
}
