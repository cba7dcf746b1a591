package dev.coppice.host.retry;

import dev.coppice.host.loop.PendingCommit;
import dev.coppice.limit.Limits;
import dev.coppice.protocol.Proto;
import dev.coppice.state.PieceKey;
import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.state.Saved.Kind;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The latest answers to each socket sender, by sequence. A sender whose oldest answers have gone remembers how far, so that
 * a late retry expires rather than counts twice. Only the world's loop may call it.
 */
final class SequencedAnswers {
    private static final int ANSWER_OVERHEAD_BYTES = 100;
    private static final int RING_BYTES = 300;
    /** However short memory is, since the retry of a sender that has been forgotten would count twice. */
    private static final int LEAST_SENDERS = Limits.CONNECTIONS;

    private static final int ANSWERS_PER_PIECE = 512;

    @SuppressWarnings("ArrayRecordComponent")
    private record Restored(String sender, long sequence, byte[] encoded) {}

    private static final class Ring {
        final String name;
        final Map<Long, byte[]> answers = new LinkedHashMap<>();
        long expiredThrough;
        long answeredAt;

        /** What {@link #oldestAnsweredBy} was when it was put in {@code holding}, or -1. That only ever rises. */
        long heldAt = -1;

        boolean unsaved;

        Ring(String name) {
            this.name = name;
        }

        /** The latest that its oldest answer can have been given. */
        long oldestAnsweredBy() {
            return answeredAt - answers.size() + 1;
        }

        PieceKey pieceOf(long sequence) {
            return new PieceKey(Kind.KIND_ANSWERS, name, Math.floorMod(sequence / ANSWERS_PER_PIECE, 1 << 20));
        }
    }

    /** By saved name, least recently heard from first. */
    private final Map<String, Ring> rings = new LinkedHashMap<>(16, 0.75f, true);

    /**
     * Those with answers, the one with the oldest first. By their latest answer, a player who has just dropped out would
     * lose the very answers that it comes back for, while a busy game server kept thousands that it has long had.
     * The order is put right only when it is needed.
     */
    private final Set<Ring> holding =
            new TreeSet<>(Comparator.<Ring>comparingLong(ring -> ring.heldAt).thenComparing(ring -> ring.name));

    private final PendingCommit commit;
    private final LongUnaryOperator limitBytes;

    private long bytes;
    private long answered;

    SequencedAnswers(Records saved, PendingCommit commit, LongUnaryOperator limitBytes) {
        this.commit = commit;
        this.limitBytes = limitBytes;

        saved.items(Kind.KIND_ANSWERS)
                // Copied before the sort, which would otherwise keep every item alive beside its copy.
                .map(item ->
                        new Restored(item.name(), item.number(), item.value().toByteArray()))
                .sorted(Comparator.comparingLong(Restored::sequence))
                .forEach(answer -> {
                    rings.computeIfAbsent(answer.sender(), Ring::new).answers.put(answer.sequence(), answer.encoded());
                    bytes += answer.encoded().length + ANSWER_OVERHEAD_BYTES;
                });
        saved.items(Kind.KIND_SENDER)
                .map(item -> Map.entry(item.name(), item.as(Saved.Sender.parser())))
                .sorted(Comparator.comparingLong(sender -> sender.getValue().getAnsweredAt()))
                .forEach(sender -> {
                    Ring ring = rings.computeIfAbsent(sender.getKey(), Ring::new);
                    ring.expiredThrough = sender.getValue().getExpiredThrough();
                    ring.answeredAt = sender.getValue().getAnsweredAt();
                    answered = ring.answeredAt;
                    hold(ring);
                });
    }

    long memoryBytes() {
        return bytes + (long) RING_BYTES * rings.size();
    }

    /** The first answer, one that says that it has expired, or null for a request that is new. */
    byte @Nullable [] find(RequestId.Sequenced id) {
        Ring ring = rings.get(id.sender());
        long sequence = id.sequence();
        byte[] first = ring == null ? null : ring.answers.get(sequence);
        if (first != null) {
            return first;
        }
        if (ring == null || sequence <= 0 || sequence > ring.expiredThrough) {
            return null;
        }
        return Proto.Answer.newBuilder()
                .setSequence(sequence)
                .setOutcome(Proto.Outcome.OUTCOME_EXPIRED)
                .setMessage("the answer to this request is no longer known, so it is not applied")
                .build()
                .toByteArray();
    }

    /** In place of any partial answer. */
    void put(RequestId.Sequenced id, byte[] encoded) {
        long sequence = id.sequence();
        long mostBytes = limitBytes.applyAsLong(memoryBytes());
        Ring ring = rings.computeIfAbsent(id.sender(), Ring::new);

        byte[] partial = ring.answers.put(sequence, encoded);
        ring.answeredAt = ++answered;
        commit.records().put(ring.pieceOf(sequence), sequence, encoded);
        bytes += encoded.length + (partial == null ? ANSWER_OVERHEAD_BYTES : -partial.length);
        if (ring.heldAt < 0) {
            hold(ring);
        }
        while (ring.answers.size() > id.answersKept()) {
            expireOldest(ring);
        }
        save(ring);
        trimAll(mostBytes);
    }

    private void trimAll(long mostBytes) {
        long mostSenders = Math.max(LEAST_SENDERS, Math.min(Limits.REMEMBERED_SENDERS, mostBytes / 2 / RING_BYTES));
        long ringBytes = Math.min(mostBytes / 2, (long) RING_BYTES * rings.size());
        while (bytes > Math.min(Limits.REMEMBERED_ANSWER_BYTES, mostBytes - ringBytes)) {
            Ring oldest = holding.iterator().next();
            if (oldest.heldAt >= oldest.oldestAnsweredBy()) {
                expireOldest(oldest);
                save(oldest);
            }
            hold(oldest);
        }
        for (var oldest = rings.values().iterator(); rings.size() > mostSenders; oldest.remove()) {
            Ring ring = oldest.next();
            while (!ring.answers.isEmpty()) {
                expireOldest(ring);
            }
            hold(ring);
            ring.unsaved = false;
            commit.records().clear(PieceKey.of(Kind.KIND_SENDER, ring.name));
        }
    }

    private void expireOldest(Ring ring) {
        var answers = ring.answers.entrySet().iterator();
        var oldest = answers.next();
        ring.expiredThrough = Math.max(ring.expiredThrough, oldest.getKey());
        bytes -= oldest.getValue().length + ANSWER_OVERHEAD_BYTES;
        commit.records().delete(ring.pieceOf(oldest.getKey()), oldest.getKey());
        answers.remove();
    }

    /** Puts a ring in its right place in {@code holding}, which for an empty one is none. */
    private void hold(Ring ring) {
        holding.remove(ring);
        ring.heldAt = ring.answers.isEmpty() ? -1 : Math.max(0, ring.oldestAnsweredBy());
        if (ring.heldAt >= 0) {
            holding.add(ring);
        }
    }

    /** Once a pass, however many of its requests that has. */
    private void save(Ring ring) {
        if (!ring.unsaved) {
            ring.unsaved = true;
            commit.beforeCommit(() -> {
                if (ring.unsaved) {
                    ring.unsaved = false;
                    write(ring);
                }
            });
        }
    }

    private void write(Ring ring) {
        commit.records()
                .put(
                        PieceKey.of(Kind.KIND_SENDER, ring.name),
                        Saved.Sender.newBuilder()
                                .setExpiredThrough(ring.expiredThrough)
                                .setAnsweredAt(ring.answeredAt)
                                .build());
    }
}
