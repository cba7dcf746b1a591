package dev.coppice.storage.journal;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.WireFormat;
import dev.coppice.state.PieceKey;
import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.RecordEnvelope;
import dev.coppice.storage.database.RecordLabel;
import dev.coppice.storage.database.WorldRow;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes one world's checkpoint and journal, within a transaction. */
public final class StateTables {
    private static final int ROWS_PER_BATCH = 256;
    private static final int READ_BYTES = 1 << 20;
    private static final int ROWS_PER_READ = 1_024;
    private static final int NEW_PIECES_PER_SWEEP = 20_000;

    private static final String OF_GENERATION = " FROM coppice_pieces WHERE world = ? AND generation = ?";
    private static final String THE_PIECE = OF_GENERATION + " AND kind = ? AND name = ? AND part = ?";
    private static final String UPSERT_PIECE =
            "INSERT INTO coppice_pieces (world, generation, kind, name, part, record) VALUES (?, ?, ?, ?, ?, ?)"
                    + " ON CONFLICT (world, generation, kind, name, part) DO UPDATE SET record = excluded.record";

    private record KindSize(int kind, int maxBytes) {}

    private final JdbcClient jdbc;
    private final String world;

    public StateTables(JdbcClient jdbc, String world) {
        this.jdbc = jdbc;
        this.world = world;
    }

    /** The checkpoint with the journal applied. Throws {@link UnreadableException} if any of it is wrong or missing. */
    public Records read(WorldRow row, Path scratchFolder) throws IOException {
        var state = new Records(scratchFolder);
        try {
            if (readPieces(state) != row.piecesSum()) {
                throw UnreadableException.damaged(
                        "the checkpoint of world " + world, "a piece is missing or out of date");
            }
            return replay(row.checkpointPass(), row, state);
        } catch (IOException | RuntimeException e) {
            state.release();
            throw e;
        }
    }

    /** Brings a state from that pass up to the row's last. The journal must still hold the passes between. */
    public Records replay(long afterPass, WorldRow row, Records state) {
        long through = replayAll(afterPass, state);
        if (through != row.lastPass()) {
            throw UnreadableException.damaged(
                    "the journal of world " + world, "it ends at pass " + through + ", not " + row.lastPass());
        }
        state.spill();
        return state;
    }

    /** Returns the sum of their checksums. */
    private long readPieces(Records state) throws IOException {
        long generation = generation();
        List<KindSize> kinds = jdbc.sql(
                        "SELECT kind, MAX(LENGTH(record))" + OF_GENERATION + " GROUP BY kind ORDER BY kind")
                .params(world, generation)
                .query((row, index) -> new KindSize(row.getInt(1), row.getInt(2)))
                .list();
        long sum = 0;
        for (KindSize size : kinds) {
            sum += jdbc.sql("SELECT name, part, record" + OF_GENERATION + " AND kind = ?")
                    .params(world, generation, size.kind())
                    .withFetchSize(Math.max(1, Math.min(ROWS_PER_READ, READ_BYTES / Math.max(1, size.maxBytes()))))
                    .query((ResultSet rows) -> readPieces(rows, size.kind(), state));
        }
        return sum;
    }

    private long readPieces(ResultSet rows, int kindNumber, Records state) throws SQLException {
        Saved.Kind kind = Saved.Kind.forNumber(kindNumber);
        long sum = 0;
        while (rows.next()) {
            String name = rows.getString("name");
            int part = rows.getInt("part");
            byte[] envelope = rows.getBytes("record");
            RecordLabel label = RecordLabel.piece(world, kindNumber, name, part);
            byte[] encoded = RecordEnvelope.open(label, envelope);
            if (kind == null) {
                throw label.damaged("its kind is unknown");
            }
            state.putEncoded(new PieceKey(kind, name, part), encoded);
            sum += RecordEnvelope.checksumOf(envelope);
        }
        return sum;
    }

    private long replayAll(long afterPass, Records state) {
        int piecesBefore = state.keys().size();
        long done = afterPass;
        for (long through = replaySlice(done, state); through > done; through = replaySlice(done, state)) {
            done = through;
            // A long journal can name far more senders and blockers than the world ever had at once.
            if (state.keys().size() > piecesBefore + NEW_PIECES_PER_SWEEP) {
                state.discardEmptyPieces();
                piecesBefore = state.keys().size();
            }
        }
        return done;
    }

    /** Applies about 1 MiB of the passes after one. Returns the last one's number, which is that one's at the end. */
    long replaySlice(long afterPass, Records onto) {
        // Sizes first, so that PostgreSQL's driver never holds more rows than that.
        long through = jdbc.sql(
                        "SELECT pass, LENGTH(record) FROM coppice_journal WHERE world = ? AND pass > ? ORDER BY pass LIMIT ?")
                .params(world, afterPass, ROWS_PER_READ)
                .withFetchSize(ROWS_PER_READ)
                .query(rows -> {
                    long last = afterPass;
                    for (long bytes = 0; bytes < READ_BYTES && rows.next(); bytes += rows.getLong(2)) {
                        if (rows.getLong(1) != ++last) {
                            throw UnreadableException.damaged(
                                    "the journal of world " + world, "pass " + last + " is missing");
                        }
                    }
                    return last;
                });
        jdbc.sql("SELECT pass, record FROM coppice_journal WHERE world = ? AND pass > ? AND pass <= ? ORDER BY pass")
                .params(world, afterPass, through)
                .withFetchSize(ROWS_PER_READ)
                .query(row -> {
                    RecordLabel label = RecordLabel.pass(world, row.getLong("pass"));
                    applyPass(label, RecordEnvelope.open(label, row.getBytes("record")), onto);
                });
        return through;
    }

    /** Decodes a piece at a time, since a whole pass of fallen cells takes ten times its size once decoded. */
    private static void applyPass(RecordLabel label, byte[] pass, Records onto) {
        var in = CodedInputStream.newInstance(pass);
        try {
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == Saved.Pass.PIECES_FIELD_NUMBER) {
                    onto.apply(in.readMessage(Saved.Piece.parser(), ExtensionRegistryLite.getEmptyRegistry()));
                } else {
                    in.skipField(tag);
                }
            }
        } catch (IOException e) {
            throw label.damaged("it cannot be decoded");
        }
    }

    static byte[] wrap(String world, Pass pass) {
        return RecordEnvelope.wrap(
                RecordLabel.pass(world, pass.number()), pass.asSaved().toByteArray());
    }

    void append(long pass, byte[] envelope) {
        jdbc.sql("INSERT INTO coppice_journal (world, pass, record) VALUES (?, ?, ?)")
                .params(world, pass, envelope)
                .update();
    }

    /** Pieces of the checkpoint with changes applied, and what that does to the sum of their checksums. */
    record Folded(List<Object[]> written, List<Object[]> emptied, long sumChange) {}

    /** The generation of pieces that is the world's checkpoint. */
    long generation() throws FencedException {
        return jdbc.sql("SELECT generation FROM coppice_worlds WHERE name = ?")
                .param(world)
                .query(Long.class)
                .optional()
                .orElseThrow(() -> new FencedException(world));
    }

    /** Applies changes to a generation's pieces, taking them from {@code keys} until there is a slice to write. */
    Folded fold(long generation, Records changes, Iterator<PieceKey> keys) {
        return fold(
                generation,
                changes,
                keys,
                where -> jdbc.sql("SELECT record" + THE_PIECE)
                        .params(where)
                        .query((row, index) -> row.getBytes(1))
                        .optional());
    }

    /** The same for a generation that has none of these pieces yet, which saves a query for each. */
    Folded foldOntoNothing(long generation, Records state, Iterator<PieceKey> keys) {
        return fold(generation, state, keys, where -> Optional.empty());
    }

    private Folded fold(
            long generation, Records changes, Iterator<PieceKey> keys, Function<Object[], Optional<byte[]>> stored) {
        var written = new ArrayList<Object[]>();
        var emptied = new ArrayList<Object[]>();
        long sum = 0;
        int bytes = 0;
        for (int rows = 0; keys.hasNext() && bytes < Database.SLICE_BYTES && rows < ROWS_PER_BATCH; rows++) {
            PieceKey key = keys.next();
            Object[] where = {world, generation, key.kind().getNumber(), key.name(), key.part()};
            Optional<byte[]> before = stored.apply(where);
            Saved.Piece earlier = before.map(row -> RecordEnvelope.open(label(key), row, Saved.Piece.parser()))
                    .orElse(null);
            byte[] envelope = wrap(changes.appliedTo(key, earlier));
            if (envelope != null) {
                written.add(ArrayUtils.add(where, envelope));
                sum += RecordEnvelope.checksumOf(envelope);
            } else if (before.isPresent()) {
                emptied.add(where);
            }
            sum -= before.map(RecordEnvelope::checksumOf).orElse(0L);
            bytes += Math.max(
                    ArrayUtils.getLength(envelope),
                    before.map(row -> row.length).orElse(0));
        }
        return new Folded(written, emptied, sum);
    }

    /** The deletion of a slice of one kind's pieces, to {@link #write}. It is empty if there are none left. */
    Folded emptySlice(long generation, Saved.Kind kind) {
        // Sizes first, so that PostgreSQL's driver never holds more records than a slice.
        List<Object[]> keys = jdbc.sql("SELECT name, part, LENGTH(record)" + OF_GENERATION
                        + " AND kind = ? ORDER BY name, part LIMIT ?")
                .params(world, generation, kind.getNumber(), ROWS_PER_BATCH)
                .withFetchSize(ROWS_PER_BATCH)
                .query(rows -> {
                    var found = new ArrayList<Object[]>();
                    for (long bytes = 0; bytes < Database.SLICE_BYTES && rows.next(); bytes += rows.getLong(3)) {
                        found.add(
                                new Object[] {world, generation, kind.getNumber(), rows.getString(1), rows.getInt(2)});
                    }
                    return found;
                });
        long sum = 0;
        for (Object[] where : keys) {
            sum += jdbc.sql("SELECT record" + THE_PIECE)
                    .params(where)
                    .query((row, index) -> RecordEnvelope.checksumOf(row.getBytes(1)))
                    .single();
        }
        return new Folded(List.of(), keys, -sum);
    }

    /** Changes the checkpoint. Nothing may have written a piece since they were folded. */
    int write(Folded pieces) {
        stage(pieces);
        return jdbc.sql("UPDATE coppice_worlds SET pieces_sum = pieces_sum + ? WHERE name = ?")
                .params(pieces.sumChange(), world)
                .update();
    }

    /** Writes pieces of a generation that is not in use yet. Returns what they add to its sum. */
    long stage(Folded pieces) {
        delete(pieces.emptied());
        batch(UPSERT_PIECE, pieces.written());
        return pieces.sumChange();
    }

    /** Drops the passes that the checkpoint now holds. */
    int trim(long throughPass) {
        jdbc.sql("UPDATE coppice_worlds SET checkpoint_pass = ? WHERE name = ?")
                .params(throughPass, world)
                .update();
        return jdbc.sql("DELETE FROM coppice_journal WHERE world = ? AND pass <= ?")
                .params(world, throughPass)
                .update();
    }

    /** Makes a generation that has been staged the whole state. */
    void switchTo(long generation, long sum, long lastPass) {
        jdbc.sql("UPDATE coppice_worlds SET generation = ?, pieces_sum = ? WHERE name = ?")
                .params(generation, sum, world)
                .update();
        trim(lastPass);
    }

    /** Leaves the world with no state. Its pieces are then unused. */
    public void switchToNothing(long lastPass) throws FencedException {
        switchTo(generation() + 1, 0, lastPass);
    }

    /** Returns whether there were any. */
    public boolean deleteUnusedSlice() throws IOException {
        List<Object[]> keys = unusedSlice();
        return !keys.isEmpty() && delete(keys) > 0;
    }

    /** A slice of the pieces that are not of the generation in use, to {@link #delete}. Empty if there are none. */
    List<Object[]> unusedSlice() throws IOException {
        // Two ranges, since <> would scan all the pieces that are in use.
        List<Object[]> older = unusedSlice("<");
        return older.isEmpty() ? unusedSlice(">") : older;
    }

    private List<Object[]> unusedSlice(String comparison) throws FencedException {
        return jdbc.sql(
                        "SELECT generation, kind, name, part, LENGTH(record) FROM coppice_pieces WHERE world = ? AND generation "
                                + comparison + " ? ORDER BY generation, kind, name, part LIMIT ?")
                .params(world, generation(), ROWS_PER_BATCH)
                .withFetchSize(ROWS_PER_BATCH)
                .query(rows -> {
                    var keys = new ArrayList<Object[]>();
                    for (long bytes = 0; bytes < Database.SLICE_BYTES && rows.next(); bytes += rows.getLong(5)) {
                        keys.add(new Object[] {world, rows.getLong(1), rows.getInt(2), rows.getString(3), rows.getInt(4)
                        });
                    }
                    return keys;
                });
    }

    int delete(List<Object[]> keys) {
        batch("DELETE" + THE_PIECE, keys);
        return keys.size();
    }

    private void batch(String statement, List<Object[]> rows) {
        JdbcClient.BatchSpec batch = jdbc.sql(statement).batch();
        rows.forEach(row -> batch.entry(List.of(row)));
        batch.update();
    }

    /** An empty piece needs no record. */
    private byte @Nullable [] wrap(Saved.Piece piece) {
        return piece.getItemsCount() == 0 ? null : RecordEnvelope.wrap(label(PieceKey.of(piece)), piece.toByteArray());
    }

    private RecordLabel label(PieceKey key) {
        return RecordLabel.piece(world, key.kind().getNumber(), key.name(), key.part());
    }
}
