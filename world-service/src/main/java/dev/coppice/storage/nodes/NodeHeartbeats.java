package dev.coppice.storage.nodes;

import dev.coppice.storage.database.Database;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Writes and reads the heartbeats of a cluster's nodes. Every time is on the database's clock. Thread-safe. */
public final class NodeHeartbeats {
    private static final String NOW = "CAST(EXTRACT(EPOCH FROM now()) * 1000 AS BIGINT)";
    private static final long KEPT_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** {@code millisSinceFailure} is the largest long for a node whose worlds have never been taken over. */
    public record Beat(String node, long count, long ageMillis, long millisSinceFailure) {}

    private final Database database;

    public NodeHeartbeats(Database database) {
        this.database = database;
    }

    /** Commits a heartbeat as durably as a world commits a pass, and returns every node's last one, newest first. */
    public List<Beat> beat(String node) throws IOException {
        String write = """
                INSERT INTO coppice_nodes (node, beats, beat_at) VALUES (?, 1, %s)
                ON CONFLICT (node) DO UPDATE SET beats = coppice_nodes.beats + 1, beat_at = EXCLUDED.beat_at""".formatted(NOW);
        String read = "SELECT node, beats, %1$s - beat_at, COALESCE(%1$s - failed_at, ?) FROM coppice_nodes ORDER BY 3"
                .formatted(NOW);
        return database.writeHeartbeat(jdbc -> {
            jdbc.sql(write).param(node).update();
            return jdbc.sql(read)
                    .param(Long.MAX_VALUE)
                    .query((row, index) -> new Beat(row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                    .list();
        });
    }

    /** Notes that a node's worlds are being taken over. */
    public void markFailed(String node) throws IOException {
        database.write(jdbc -> jdbc.sql("UPDATE coppice_nodes SET failed_at = " + NOW + " WHERE node = ?")
                .param(node)
                .update());
    }

    /** Each start adds a row, and calls this. */
    public void deleteOld() throws IOException {
        database.write(jdbc -> jdbc.sql("DELETE FROM coppice_nodes WHERE beat_at < " + NOW + " - ?")
                .param(KEPT_MILLIS)
                .update());
    }
}
