package dev.coppice.load.bench;

import java.io.IOException;
import java.time.Duration;

/** Waits, but not for ever. */
final class Patience {
    private static final long LOOK_EVERY_MILLIS = 10;

    interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    private Patience() {}

    static void until(String awaited, Duration limit, Condition condition) throws IOException, InterruptedException {
        long startedNanos = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - startedNanos > limit.toNanos()) {
                throw new IOException("waited " + limit.toSeconds() + " s for " + awaited);
            }
            Thread.sleep(LOOK_EVERY_MILLIS);
        }
    }
}
