package dev.coppice.load.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
    private final Findings findings = new Findings("crowd", line -> {});

    @ParameterizedTest
    @CsvSource({
        "5, 10, true",
        "5.1, 10, false",
        "1, -4, false",
        "-3, -4, true",
        "Infinity, Infinity, false",
        "NaN, 10, false"
    })
    void atMostHalf(double ours, double theirs, boolean met) {
        findings.note("ours", ours);
        findings.note("theirs", theirs);
        findings.figure("CPU", "%", "ours").atMost(0.5, "them", "theirs");

        assertThat(findings.figures().get(0).met()).isEqualTo(met);
    }

    @ParameterizedTest
    @CsvSource({"15, 10, true", "14, 10, false", "0, 0, false"})
    void atLeastHalfAsManyAgain(double ours, double theirs, boolean met) {
        findings.note("ours", ours);
        findings.note("theirs", theirs);
        findings.figure("players", "clients", "ours").atLeast(1.5, "them", "theirs");

        assertThat(findings.figures().get(0).met()).isEqualTo(met);
    }

    @Test
    void aFigureIsTheMeanOfItsRunsWithTheirSpread() {
        DoubleStream.of(10, 11, 30).forEach(run -> findings.note("ours", run));
        findings.figure("heap", "KB", "ours").atMost(16);

        assertThat(findings.figures().get(0).text())
                .contains("MISSED crowd: heap", "17 (10 to 30) KB against 16 for the limit: 1.06x");
    }
}
