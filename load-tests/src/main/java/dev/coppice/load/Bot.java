package dev.coppice.load;

import dev.coppice.client.CoppiceClient;
import dev.coppice.protocol.Proto;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One player's play: pick something, walk to it, and hit it as fast as the tool allows. One thread steps it. */
final class Bot {
    private static final double SHARE_OF_MAX_SPEED = 0.4;
    private static final long REPORT_EVERY_NANOS = 500_000_000;

    private final CoppiceClient client;
    private final Witness witness;
    private final Survey survey;
    private final Tally tally;
    private final Random random;
    private final boolean besieges;
    private final Map<String, Long> readyAtNanos = new HashMap<>();
    private Spot at;
    private long steppedAtNanos = System.nanoTime();
    private long reportedAtNanos = steppedAtNanos;
    private @Nullable Errand errand;
    private int blowsLeft;
    private @Nullable CompletableFuture<Proto.Answer> blow;

    Bot(CoppiceClient client, Witness witness, Survey survey, Tally tally, Random random, boolean besieges, Spot at) {
        this.client = client;
        this.witness = witness;
        this.survey = survey;
        this.tally = tally;
        this.random = random;
        this.besieges = besieges;
        this.at = at;
    }

    CoppiceClient client() {
        return client;
    }

    Witness witness() {
        return witness;
    }

    boolean isWaitingForAnAnswer() {
        return blow != null && !blow.isDone();
    }

    void step(long nowNanos) {
        double seconds = (nowNanos - steppedAtNanos) / 1e9;
        steppedAtNanos = nowNanos;
        if (isWaitingForAnAnswer() || witness.closedBecause() != null) {
            return;
        }
        if (blow != null
                && (blow.isCompletedExceptionally() || blow.join().getOutcome() != Proto.Outcome.OUTCOME_DAMAGED)) {
            blowsLeft = 0;
        }
        blow = null;
        Proto.Vec3 correction = witness.takeCorrection();
        if (correction != null) {
            // Bots find no paths: one that walks into a wall gives up, and picks something else.
            at = new Spot(correction.getX(), correction.getY(), correction.getZ());
            blowsLeft = 0;
        }
        if (blowsLeft == 0) {
            errand = besieges ? survey.shoot(at, random) : client.read(world -> survey.harvest(at, world, random));
            blowsLeft = errand == null ? 0 : errand.blows();
        }
        if (errand == null) {
            return;
        }
        if (at.distanceTo(errand.at()) > errand.reach()) {
            walk(errand, seconds, nowNanos);
        } else if (nowNanos - readyAtNanos.getOrDefault(errand.tool().getName(), nowNanos) >= 0) {
            strike(errand, nowNanos);
        }
    }

    private void walk(Errand to, double seconds, long nowNanos) {
        double stride = survey.layout().getMaxSpeed() * SHARE_OF_MAX_SPEED * seconds;
        at = at.toward(to.at(), Math.min(stride, at.distanceTo(to.at()) - to.reach() / 2));
        if (nowNanos - reportedAtNanos >= REPORT_EVERY_NANOS || at.distanceTo(to.at()) <= to.reach()) {
            reportedAtNanos = nowNanos;
            client.moveTo(at.x(), at.y(), at.z());
        }
    }

    private void strike(Errand what, long nowNanos) {
        readyAtNanos.put(what.tool().getName(), nowNanos + what.tool().getCooldownMillis() * 1_000_000);
        blowsLeft--;
        blow = client.use(what.tool().getName(), what.target()).thenApply(answer -> {
            tally.answered(answer, nowNanos, witness.timeline());
            return answer;
        });
    }
}
