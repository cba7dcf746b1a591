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
 * Compares each shard with its published hash: when the hash arrives, and round-robin while the shard is quiet. A shard
 * that fails two checks is a desync.
 */
final class DesyncDetector implements ShardTable.Observer {
    /** Every quiet shard is checked within this time, a few at each tick. */
    private static final long ROTATION_MILLIS = 4_000;

    private static final int MAX_LISTED_SHARDS = 4_096;

    private final ShardTable shards;
    private final DesyncReporter reporter;
    private final Consumer<Desync> onDesync;
    private final LongSupplier clock;
    /** Shards that have failed one check, with the time of that check. */
    private final Map<Integer, Long> suspects = new LinkedHashMap<>();

    private final ArrayDeque<Integer> rotation = new ArrayDeque<>();
    private long rotationEndsAtMillis;
    private long tickedAtMillis;

    DesyncDetector(ShardTable shards, DesyncReporter reporter, Consumer<Desync> onDesync, LongSupplier clock) {
        this.shards = shards;
        this.reporter = reporter;
        this.onDesync = onDesync;
        this.clock = clock;
        this.tickedAtMillis = clock.getAsLong();
        this.rotationEndsAtMillis = tickedAtMillis;
    }

    ShardStatus status(ShardState shard) {
        if (reporter.isMismatching(shard.id) && !shard.isBeingReplaced()) {
            return ShardStatus.MISMATCH;
        }
        return shard.comparable && !suspects.containsKey(shard.id) ? ShardStatus.MATCH : ShardStatus.SETTLING;
    }

    /** Whether a shard's items may be wrong, so that a resume must ask for all of them. */
    boolean isUntrusted(ShardState shard) {
        return shard.isBeingReplaced() || reporter.isMismatching(shard.id);
    }

    @Override
    public void updated(ShardState shard, Proto.UpdateKind kind, int sizeBytes) {
        shard.bytes.add(sizeBytes, clock.getAsLong());
        if (kind == Proto.UpdateKind.UPDATE_KIND_REPLACE) {
            reporter.resent(shard.id);
            suspects.remove(shard.id);
        }
    }

    @Override
    public void hashArrived(ShardState shard) {
        check(shard, true);
    }

    @Override
    public void batchChecked(List<ShardState> checked, boolean matches) {
        if (matches) {
            checked.forEach(this::passed);
            return;
        }
        // Any of them may be the wrong one. The audit brings each one's own hash.
        for (ShardState shard : checked) {
            shard.comparable = false;
            shard.awaitsHash = true;
        }
        reporter.askForAudit();
    }

    @Override
    public void dropped(int shard) {
        suspects.remove(shard);
        reporter.matches(shard);
    }

    @Override
    public void allDropped() {
        suspects.clear();
        reporter.allMatch();
    }

    @Override
    public void unknown(Proto.ShardUpdate update) {
        if (!reporter.isMismatching(update.getShard())) {
            confirm(new ConfirmedDesync(update.getShard(), "", 0, update.getHash(), update.getEpoch()), null);
        }
    }

    /** Returns whether the hash of the whole view matches. */
    boolean checkView(int publishedHash) {
        // A shard is still settling here only if the batch with its hash was lost, so its last check is out of date.
        shards.all().forEach(shard -> {
            if (!shard.comparable) {
                shard.takeRunningHash();
            }
        });
        boolean matches = shards.computedHash() == publishedHash;
        if (matches) {
            reporter.viewMatches();
            // That cancels the audit, so these shards would get no hash. The view's vouches for them.
            shards.all().forEach(shard -> shard.comparable |= shard.awaitsHash);
        } else if (suspects.isEmpty() && !reporter.anyMismatching()) {
            reporter.askForAudit();
        }
        // Only an audit brings a hash that was lost. Without it, the shard would never be checked again.
        if (shards.all().stream().anyMatch(shard -> !shard.comparable)) {
            reporter.askForAudit();
        }
        return matches;
    }

    void tick(long checkDelayMillis) {
        long now = clock.getAsLong();
        for (var suspect : List.copyOf(suspects.entrySet())) {
            if (now - suspect.getValue() >= checkDelayMillis) {
                check(suspect.getKey(), true);
            }
        }
        if (rotation.isEmpty() && now >= rotationEndsAtMillis) {
            shards.all().forEach(shard -> rotation.add(shard.id));
            rotationEndsAtMillis = now + ROTATION_MILLIS;
        }
        double share = (now - tickedAtMillis) / (double) Math.max(1, rotationEndsAtMillis - tickedAtMillis);
        for (int left = (int) Math.min(rotation.size(), Math.ceil(rotation.size() * share)); left > 0; left--) {
            check(rotation.remove(), false);
        }
        tickedAtMillis = now;
    }

    Proto.ProbeReply answer(Proto.Probe probe, Proto.Batch batch) {
        var reply = Proto.ProbeReply.newBuilder().setId(probe.getId());
        if (probe.hasFrom()) {
            ShardState shard = shards.get(probe.getFrom().getShard());
            return reply.setSnapshot(
                            shard == null
                                    ? Proto.Snapshot.getDefaultInstance()
                                    : shard.snapshot(probe.getFrom().getIndex()))
                    .build();
        }
        int[] differing = shards.ids(shard -> shard.rehash() != shard.publishedHash && shard.comparable);
        IntStream.of(differing).limit(MAX_LISTED_SHARDS).forEach(reply::addSuspects);
        reply.setViewHash(shards.computedHash());
        if (batch.hasViewHash() && batch.getViewHash() != reply.getViewHash()) {
            IntStream.of(shards.ids(shard -> !shard.isEmpty()))
                    .limit(MAX_LISTED_SHARDS)
                    .forEach(id -> reply.addShards(id).addHashes(requireNonNull(shards.get(id)).computedHash));
        }
        return reply.build();
    }

    /** For a shard that may be new since this round of checks began, and has had no update to check. */
    void addToRotation(int shard) {
        if (!rotation.contains(shard)) {
            rotation.add(shard);
        }
    }

    void reset() {
        suspects.clear();
    }

    private void check(int id, boolean canConfirm) {
        ShardState shard = shards.get(id);
        if (shard != null && shard.comparable) {
            check(shard, canConfirm);
        }
    }

    private void check(ShardState shard, boolean canConfirm) {
        if (shard.rehash() == shard.publishedHash) {
            passed(shard);
        } else if (!reporter.isMismatching(shard.id)
                && suspects.putIfAbsent(shard.id, clock.getAsLong()) != null
                && canConfirm) {
            suspects.remove(shard.id);
            confirm(
                    new ConfirmedDesync(
                            shard.id, shard.store.name, shard.computedHash, shard.publishedHash, shard.epoch),
                    shard);
        }
    }

    private void passed(ShardState shard) {
        dropped(shard.id);
        shards.removeIfEmpty(shard);
    }

    private void confirm(Desync desync, @Nullable ShardState shard) {
        reporter.mismatch(desync, () -> shard == null ? null : shard.snapshot(0));
        onDesync.accept(desync);
    }
}
