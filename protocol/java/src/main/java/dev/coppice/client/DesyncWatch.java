package dev.coppice.client;

import static java.util.Objects.requireNonNull;

import dev.coppice.protocol.Proto;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares each shard with its published hash: when the hash arrives, and in rotation while the shard is quiet. One that
 * fails a second look is a desync.
 */
final class DesyncWatch implements HeldShards.Observer {
    /** Every quiet shard is looked at within this time, a few at each tick. */
    private static final long ROTATION_MILLIS = 4_000;

    private static final int MOST_LISTED_SHARDS = 4_096;

    private final HeldShards shards;
    private final Reporter reporter;
    private final Consumer<Desync> onDesync;
    private final LongSupplier clock;
    /** Shards that have failed one look, and when. */
    private final Map<Integer, Long> suspects = new LinkedHashMap<>();

    private final ArrayDeque<Integer> rotation = new ArrayDeque<>();
    private long rotationEndsAtMillis;
    private long tickedAtMillis;

    DesyncWatch(HeldShards shards, Reporter reporter, Consumer<Desync> onDesync, LongSupplier clock) {
        this.shards = shards;
        this.reporter = reporter;
        this.onDesync = onDesync;
        this.clock = clock;
        this.tickedAtMillis = clock.getAsLong();
        this.rotationEndsAtMillis = tickedAtMillis;
    }

    ShardStatus status(HeldShard shard) {
        if (reporter.isMismatching(shard.id) && !shard.isBeingReplaced()) {
            return ShardStatus.MISMATCH;
        }
        return shard.comparable && !suspects.containsKey(shard.id) ? ShardStatus.MATCH : ShardStatus.SETTLING;
    }

    /** Whether it cannot vouch for a shard's items. */
    boolean doubts(HeldShard shard) {
        return shard.isBeingReplaced() || reporter.isMismatching(shard.id);
    }

    @Override
    public void updated(HeldShard shard, Proto.ShardUpdate update) {
        shard.bytes.add(update.getSerializedSize(), clock.getAsLong());
        if (update.getKind() == Proto.UpdateKind.UPDATE_KIND_REPLACE) {
            reporter.resent(shard.id);
            suspects.remove(shard.id);
        }
        if (update.hasHash()) {
            look(shard, true);
        }
    }

    @Override
    public void dropped(int shard) {
        suspects.remove(shard);
        reporter.matches(shard);
    }

    @Override
    public void unknown(Proto.ShardUpdate update) {
        if (!reporter.isMismatching(update.getShard())) {
            confirm(new ConfirmedDesync(update.getShard(), "", 0, update.getHash(), update.getEpoch()), null);
        }
    }

    /** Returns whether the hash of the whole view matches. */
    boolean checkView(int publishedHash) {
        boolean matches = shards.seenHash() == publishedHash;
        if (matches) {
            reporter.viewMatches();
        } else if (suspects.isEmpty() && !reporter.anyMismatching()) {
            reporter.askForAudit();
        }
        return matches;
    }

    void tick(long checkDelayMillis) {
        long now = clock.getAsLong();
        for (var suspect : List.copyOf(suspects.entrySet())) {
            if (now - suspect.getValue() >= checkDelayMillis) {
                look(suspect.getKey(), true);
            }
        }
        if (rotation.isEmpty() && now >= rotationEndsAtMillis) {
            shards.all().forEach(shard -> rotation.add(shard.id));
            rotationEndsAtMillis = now + ROTATION_MILLIS;
        }
        double share = (now - tickedAtMillis) / (double) Math.max(1, rotationEndsAtMillis - tickedAtMillis);
        for (int left = (int) Math.min(rotation.size(), Math.ceil(rotation.size() * share)); left > 0; left--) {
            look(rotation.remove(), false);
        }
        tickedAtMillis = now;
    }

    Proto.ProbeReply answer(Proto.Probe probe, Proto.Batch batch) {
        var reply = Proto.ProbeReply.newBuilder().setId(probe.getId());
        if (probe.hasFrom()) {
            HeldShard shard = shards.get(probe.getFrom().getShard());
            return reply.setSnapshot(
                            shard == null
                                    ? Proto.Snapshot.getDefaultInstance()
                                    : shard.snapshot(probe.getFrom().getIndex()))
                    .build();
        }
        int[] differing = shards.ids(shard -> shard.look() != shard.publishedHash && shard.comparable);
        IntStream.of(differing).limit(MOST_LISTED_SHARDS).forEach(reply::addSuspects);
        reply.setViewHash(shards.seenHash());
        if (batch.hasViewHash() && batch.getViewHash() != reply.getViewHash()) {
            IntStream.of(shards.ids(shard -> !shard.isEmpty()))
                    .limit(MOST_LISTED_SHARDS)
                    .forEach(id -> reply.addShards(id).addHashes(requireNonNull(shards.get(id)).seenHash));
        }
        return reply.build();
    }

    void reset() {
        suspects.clear();
    }

    private void look(int id, boolean canConfirm) {
        HeldShard shard = shards.get(id);
        if (shard != null && shard.comparable) {
            look(shard, canConfirm);
        }
    }

    private void look(HeldShard shard, boolean canConfirm) {
        if (shard.look() == shard.publishedHash) {
            dropped(shard.id);
            shards.tidy(shard);
        } else if (!reporter.isMismatching(shard.id)
                && suspects.putIfAbsent(shard.id, clock.getAsLong()) != null
                && canConfirm) {
            suspects.remove(shard.id);
            confirm(
                    new ConfirmedDesync(shard.id, shard.holding.name, shard.seenHash, shard.publishedHash, shard.epoch),
                    shard);
        }
    }

    private void confirm(Desync desync, @Nullable HeldShard shard) {
        reporter.mismatch(desync, () -> shard == null ? null : shard.snapshot(0));
        onDesync.accept(desync);
    }
}
