package dev.coppice.storage;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes one world's checkpoint and journal, within a transaction. */
final class StateTables {
    private static final int ROWS_PER_BATCH = 256;
    private static final String THE_PIECE =
            " FROM coppice_pieces WHERE world = ? AND kind = ? AND name = ? AND part = ?";

    private static final String INSERT_PIECE =
            "INSERT INTO coppice_pieces (world, kind, name, part, record) VALUES (?, ?, ?, ?, ?)";

    private final Sql sql;
    private final String world;

    StateTables(Sql sql, String world) {
        this.sql = sql;
        this.world = world;
    }

    /** The checkpoint with the journal applied. Throws {@link UnreadableException} if any of it is wrong or missing. */
    Records read(WorldRow row) throws SQLException, IOException {
        var state = new Records();
        long[] sum = {0};
        sql.visit(
                found -> {
                    byte[] sealed = found.getBytes("record");
                    String label = label(found.getInt("kind"), found.getString("name"), found.getInt("part"));
                    state.apply(Seal.open(label, sealed, Saved.Piece.parser()));
                    sum[0] += Seal.checksumOf(sealed);
                    return true;
                },
                "SELECT kind, name, part, record FROM coppice_pieces WHERE world = ?",
                world);
        if (sum[0] != row.piecesSum()) {
            throw UnreadableException.damaged("the checkpoint of world " + world, "a piece is missing or out of date");
        }
        long through = replay(row.checkpointPass(), Long.MAX_VALUE, state);
        if (through != row.lastPass()) {
            throw UnreadableException.damaged(
                    "the journal of world " + world, "it ends at pass " + through + ", not " + row.lastPass());
        }
        return state;
    }

    /** Applies the passes after one, until about that many bytes have been read. Returns the last one's number. */
    long replay(long afterPass, long mostBytes, Records onto) throws SQLException, IOException {
        long[] through = {afterPass};
        long[] bytes = {0};
        sql.visit(
                found -> {
                    if (found.getLong("pass") != ++through[0]) {
                        throw UnreadableException.damaged(
                                "the journal of world " + world, "pass " + through[0] + " is missing");
                    }
                    byte[] sealed = found.getBytes("record");
                    Seal.open(label(world, through[0]), sealed, Saved.Pass.parser())
                            .getPiecesList()
                            .forEach(onto::apply);
                    bytes[0] += sealed.length;
                    return bytes[0] < mostBytes;
                },
                "SELECT pass, record FROM coppice_journal WHERE world = ? AND pass > ? ORDER BY pass",
                world,
                afterPass);
        return through[0];
    }

    static byte[] seal(String world, Pass pass) {
        return Seal.wrap(label(world, pass.number()), pass.asSaved().toByteArray());
    }

    void append(long pass, byte[] sealed) throws SQLException {
        sql.update("INSERT INTO coppice_journal (world, pass, record) VALUES (?, ?, ?)", world, pass, sealed);
    }

    /** Pieces of the checkpoint with changes applied, and what that does to the sum of their checksums. */
    record Folded(List<Object[]> written, List<Object[]> emptied, long sumChange) {}

    /** Applies changes to pieces, taking them from {@code keys} until there is about that much to {@link #write}. */
    Folded fold(Records changes, Iterator<PieceKey> keys, int mostBytes) throws SQLException, IOException {
        var written = new ArrayList<Object[]>();
        var emptied = new ArrayList<Object[]>();
        long sum = 0;
        int bytes = 0;
        for (int rows = 0; keys.hasNext() && bytes < mostBytes && rows < ROWS_PER_BATCH; rows++) {
            PieceKey key = keys.next();
            Object[] where = {world, key.kind().getNumber(), key.name(), key.part()};
            var piece = new Records();
            Optional<byte[]> before = sql.find(found -> found.getBytes(1), "SELECT record" + THE_PIECE, where);
            if (before.isPresent()) {
                piece.apply(Seal.open(label(key), before.get(), Saved.Piece.parser()));
                sum -= Seal.checksumOf(before.get());
            }
            piece.apply(changes, key);
            byte[] sealed = seal(piece, key);
            if (sealed != null) {
                written.add(row(key, sealed));
                sum += Seal.checksumOf(sealed);
                bytes += sealed.length;
            } else if (before.isPresent()) {
                emptied.add(where);
            }
        }
        return new Folded(written, emptied, sum);
    }

    /** Nothing may have written a piece since they were folded. */
    int write(Folded pieces) throws SQLException {
        sql.updateEach("DELETE" + THE_PIECE, pieces.emptied());
        sql.updateEach(
                INSERT_PIECE + " ON CONFLICT (world, kind, name, part) DO UPDATE SET record = excluded.record",
                pieces.written());
        return sql.update(
                "UPDATE coppice_worlds SET pieces_sum = pieces_sum + ? WHERE name = ?", pieces.sumChange(), world);
    }

    /** Drops the passes that the checkpoint now holds. */
    int trim(long throughPass) throws SQLException {
        sql.update("UPDATE coppice_worlds SET checkpoint_pass = ? WHERE name = ?", throughPass, world);
        return sql.update("DELETE FROM coppice_journal WHERE world = ? AND pass <= ?", world, throughPass);
    }

    /** Makes this the whole state. */
    void rewrite(Records state, long lastPass) throws SQLException {
        sql.update("DELETE FROM coppice_pieces WHERE world = ?", world);
        List<PieceKey> keys = List.copyOf(state.keys());
        long sum = 0;
        for (int from = 0; from < keys.size(); from += ROWS_PER_BATCH) {
            var rows = new ArrayList<Object[]>();
            for (PieceKey key : keys.subList(from, Math.min(keys.size(), from + ROWS_PER_BATCH))) {
                byte[] sealed = seal(state, key);
                if (sealed != null) {
                    rows.add(row(key, sealed));
                    sum += Seal.checksumOf(sealed);
                }
            }
            sql.updateEach(INSERT_PIECE, rows);
        }
        sql.update("UPDATE coppice_worlds SET pieces_sum = ? WHERE name = ?", sum, world);
        trim(lastPass);
    }

    /** An empty piece needs no record. */
    private byte @Nullable [] seal(Records state, PieceKey key) {
        Saved.Piece piece = state.asState(key);
        return piece.getItemsCount() == 0 ? null : Seal.wrap(label(key), piece.toByteArray());
    }

    private Object[] row(PieceKey key, byte[] sealed) {
        return new Object[] {world, key.kind().getNumber(), key.name(), key.part(), sealed};
    }

    private String label(PieceKey key) {
        return label(key.kind().getNumber(), key.name(), key.part());
    }

    private String label(int kind, String name, int part) {
        return "piece " + kind + "/" + name + "/" + part + " of world " + world;
    }

    private static String label(String world, long pass) {
        return "pass " + pass + " of world " + world;
    }
}
