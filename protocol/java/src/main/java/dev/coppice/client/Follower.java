package dev.coppice.client;

import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Rate;
import dev.coppice.protocol.ShardSets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps one replica in step with the server's batches, across connections, for as long as its layout holds. */
final class Follower {
    private static final int MOST_RESUME_BYTES = 48 * 1024;
    private static final int MOST_UNSENT_REPLIES = 16;

    final Replica replica;
    final Rate items = new Rate();

    private final ClientListener listener;
    private final Consumer<String> log;
    private final LongSupplier clock;
    private final Reporter reporter;
    private final DesyncWatch watch;
    private final List<Desync> confirmed = new ArrayList<>();
    private final ArrayDeque<Proto.ProbeReply> replies = new ArrayDeque<>();
    private Proto.Settings settings = Proto.Settings.getDefaultInstance();
    private int pingMillis = -1;
    private long lastNumber;
    private long resumeVersion;
    private boolean caughtUp;

    Follower(Replica replica, boolean fastResync, ClientListener listener, Consumer<String> log, LongSupplier clock) {
        this.replica = replica;
        this.listener = listener;
        this.log = log;
        this.clock = clock;
        this.reporter = new Reporter(fastResync);
        this.watch = new DesyncWatch(replica.shards, reporter, confirmed::add, clock);
    }

    Proto.Settings settings() {
        return settings;
    }

    int pingMillis() {
        return pingMillis;
    }

    /** What lets the server send only what has changed since, or null if there is too little or too much to say. */
    Proto.@Nullable Resume resume(long incarnation) {
        var resume = Proto.Resume.newBuilder()
                .setIncarnation(incarnation)
                .setVersion(resumeVersion)
                .setHeld(ShardSets.encode(replica.shards.ids(shard -> !watch.doubts(shard))))
                .setBroken(ShardSets.encode(replica.shards.ids(watch::doubts)))
                .build();
        return resumeVersion > 0 && resume.getSerializedSize() <= MOST_RESUME_BYTES ? resume : null;
    }

    void reconnected(boolean resumed) {
        lastNumber = 0;
        caughtUp = false;
        replies.clear();
        reporter.reconnected(resumed);
        if (!resumed) {
            var batch = new Batch();
            replica.shards.clear(batch);
            watch.reset();
            replica.version = 0;
            resumeVersion = 0;
            tell(batch);
        }
    }

    void receive(Proto.Batch received) {
        var batch = new Batch();
        replica.shards.apply(received.getUpdatesList(), batch, watch);
        if (received.getNumber() != lastNumber + 1) {
            reporter.askForAudit();
        }
        lastNumber = received.getNumber();
        resumeVersion = received.getVersion();
        if (!received.getCatchingUp()) {
            replica.version = received.getVersion();
        }
        settings = received.hasSettings() ? received.getSettings() : settings;
        pingMillis = received.hasPingMillis() ? received.getPingMillis() : pingMillis;
        boolean matches = received.hasViewHash() && watch.checkView(received.getViewHash());
        if (received.hasCorrupt()) {
            replica.shards.corrupt(received.getCorrupt(), batch);
        }
        if (received.hasProbe() && replies.size() < MOST_UNSENT_REPLIES) {
            replies.add(watch.answer(received.getProbe(), received));
        }
        items.add((long) batch.instances().size() + batch.cells().size(), clock.getAsLong());
        tell(batch);
        if (!caughtUp && !received.getCatchingUp()) {
            caughtUp = true;
            listener.onCaughtUp(replica);
        }
        if (received.hasViewHash()) {
            listener.onHashChecked(replica, matches);
        }
        tellDesyncs();
    }

    void tick() {
        watch.tick(settings.getDesyncCheckDelayMillis());
        tellDesyncs();
    }

    /** A reply or a report. Each can be large, so it goes in a message of its own. */
    Proto.@Nullable ClientMessage nextMessage() {
        if (!replies.isEmpty()) {
            return Proto.ClientMessage.newBuilder()
                    .setProbeReply(replies.remove())
                    .build();
        }
        // Until the settings are known, the server's default.
        long cooldown =
                settings.getResyncRequestCooldownMillis() > 0 ? settings.getResyncRequestCooldownMillis() : 2_000;
        Proto.Report report = reporter.next(clock.getAsLong(), cooldown, () -> replica.shards.ids(shard -> true));
        return report == null
                ? null
                : Proto.ClientMessage.newBuilder().setReport(report).build();
    }

    NetStats stats(NetStats.Link link) {
        long now = clock.getAsLong();
        Collection<HeldShard> held = replica.shards.all();
        return new NetStats(
                link,
                new NetStats.TotalsRow(
                        replica.version,
                        replica.shards.seenHash(),
                        held.stream().mapToLong(HeldShard::size).sum(),
                        reporter.desyncs()),
                held.stream()
                        .<NetStats.Shard>map(shard -> new NetStats.ShardRow(
                                shard.id,
                                shard.holding.name,
                                shard.holding instanceof Holding.OfWall,
                                watch.status(shard),
                                shard.seenHash,
                                shard.epoch,
                                shard.bytes.perSecond(now)))
                        .sorted(Comparator.comparingLong(NetStats.Shard::bytesPerSecond)
                                .reversed()
                                .thenComparingInt(NetStats.Shard::id))
                        .toList());
    }

    private void tell(Batch batch) {
        if (!batch.isEmpty()) {
            listener.onBatch(replica, batch);
        }
    }

    private void tellDesyncs() {
        List<Desync> desyncs = List.copyOf(confirmed);
        confirmed.clear();
        for (Desync desync : desyncs) {
            log.accept(desync.toString());
            listener.onDesync(replica, desync);
        }
    }
}
