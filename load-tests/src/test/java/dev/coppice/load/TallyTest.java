package dev.coppice.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.protocol.Proto;
import java.util.List;
import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void aHitOutsideABotsViewIsNoLag() {
        var tally = new Tally();
        var bot = new Tally.Timeline();
        bot.add(1, 0);
        tally.answered(Proto.Answer.newBuilder().setVersion(2).build(), 1_000, null);
        tally.answered(Proto.Answer.newBuilder().setVersion(3).build(), 900_000, bot);
        bot.add(3, 1_000_000);

        assertThat(tally.lagMicros(List.of(bot), true).getMaxValue()).isEqualTo(100);
        assertThat(tally.lagMicros(List.of(bot), false).getMaxValue()).isEqualTo(999);
    }
}
