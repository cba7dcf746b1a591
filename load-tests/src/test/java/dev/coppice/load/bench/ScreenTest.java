package dev.coppice.load.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ScreenTest {
    private final long[] hitAtNanos = new long[10];
    private final Histogram lagMicros = new Histogram(3);
    private final Screen screen = new Screen(tree -> tree < 5, hitAtNanos, lagMicros);
    private final BitSet felled = new BitSet();

    @Test
    void itAgreesOnlyIfItShowsEveryFelledTreeInSightAndNoOther() {
        felled.set(1);
        felled.set(7);
        assertThat(screen.agreesWith(felled)).isFalse();

        screen.shows(1, true);
        assertThat(screen.agreesWith(felled)).isTrue();

        screen.shows(8, true);
        assertThat(screen.agreesWith(felled)).isFalse();
    }

    @Test
    void lagCountsOnceForEachTreeInSightThatWasHitSinceItJoined() {
        hitAtNanos[0] = System.nanoTime() - 1;
        screen.batchEnded();
        Arrays.fill(hitAtNanos, 1, 10, System.nanoTime() + 1);

        IntStream.of(0, 1, 1, 7).forEach(tree -> screen.shows(tree, true));

        assertThat(lagMicros.getTotalCount()).isEqualTo(1);
    }
}
