package dev.coppice.load;

import dev.coppice.client.Batch;
import dev.coppice.client.ClientListener;
import dev.coppice.client.Desync;
import dev.coppice.client.Replica;
import dev.coppice.protocol.Proto;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What one bot has seen of the server's hashes. The client's thread writes it, and any may read. */
final class Witness implements ClientListener {
    private final Tally.@Nullable Timeline timeline;
    private final AtomicLong desyncs = new AtomicLong();
    private long version;
    private volatile boolean gaveUp;
    private final AtomicReference<Proto.@Nullable Vec3> correction = new AtomicReference<>();
    private final Tally tally;
    private volatile @Nullable Check lastCheck;
    private volatile @Nullable String closedBecause;

    /** A comparison of the bot's own state with the hash that the server published for it. */
    record Check(long atNanos, long version, boolean matches) {}

    Witness(Tally tally, Tally.@Nullable Timeline timeline) {
        this.tally = tally;
        this.timeline = timeline;
    }

    @Override
    public void onBatch(Replica world, Batch batch) {
        reached(world.version());
    }

    @Override
    public void onCaughtUp(Replica world) {
        closedBecause = null;
        reached(world.version());
    }

    @Override
    public void onHashChecked(Replica world, boolean matches) {
        reached(world.version());
        lastCheck = new Check(System.nanoTime(), world.version(), matches);
    }

    @Override
    public void onDesync(Replica world, Desync desync) {
        desyncs.incrementAndGet();
    }

    @Override
    public void onDisconnect(int code, String reason) {
        lastCheck = null;
        closedBecause = reason + " (close code " + code + ")";
    }

    @Override
    public void onClose(int code, String reason) {
        onDisconnect(code, reason);
        gaveUp = true;
    }

    @Override
    public void onMoveRefused(Proto.Answer answer) {
        tally.moveRefused(answer);
        if (answer.hasAt()) {
            correction.set(answer.getAt());
        }
    }

    @Override
    public void onTeleport(Proto.Vec3 to) {
        correction.set(to);
    }

    /** Where the server has put the bot since the last call, or null. */
    Proto.@Nullable Vec3 takeCorrection() {
        return correction.getAndSet(null);
    }

    /** Whether its client has ended for good, rather than trying to connect again. */
    boolean hasGivenUp() {
        return gaveUp;
    }

    Tally.@Nullable Timeline timeline() {
        return timeline;
    }

    long desyncs() {
        return desyncs.get();
    }

    @Nullable
    Check lastCheck() {
        return lastCheck;
    }

    @Nullable
    String closedBecause() {
        return closedBecause;
    }

    private void reached(long newVersion) {
        if (timeline != null && newVersion > version) {
            timeline.add(newVersion, System.nanoTime());
        }
        version = newVersion;
    }
}
