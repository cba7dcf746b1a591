package dev.coppice.load.bench;

import static java.util.Objects.requireNonNull;

import dev.coppice.load.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What one benchmark has measured, round by round, and the figures that it draws from that. */
final class Findings {
    private final String benchmark;
    private final Consumer<String> progress;
    private final Map<String, List<Double>> runs = new LinkedHashMap<>();
    private final List<Figure> figures = new ArrayList<>();

    Findings(String benchmark, Consumer<String> progress) {
        this.benchmark = benchmark;
        this.progress = progress;
    }

    void note(String what, double value) {
        runs.computeIfAbsent(what, first -> new ArrayList<>()).add(value);
        progress.accept(benchmark + ": " + what + ": " + Numbers.plain(value));
    }

    void note(String what, long count) {
        note(what, (double) count);
    }

    List<Double> runs(String what) {
        return List.copyOf(requireNonNull(runs.get(what), what));
    }

    /** Starts a figure from what was noted under a name. */
    Draft figure(String measure, String unit, String noted) {
        return new Draft(measure, unit, runs(noted));
    }

    List<Figure> figures() {
        return List.copyOf(figures);
    }

    /** Not the median, which would leave out what comes only now and then, such as a checkpoint. */
    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    final class Draft {
        private final String measure;
        private final String unit;
        private final List<Double> coppice;
        private final Map<String, Double> also = new LinkedHashMap<>();

        private Draft(String measure, String unit, List<Double> coppice) {
            this.measure = measure;
            this.unit = unit;
            this.coppice = coppice;
        }

        Draft also(String... noted) {
            Stream.of(noted).forEach(what -> also.put(what, mean(runs(what))));
            return this;
        }

        void atMost(double times, String against, String noted) {
            add(against, runs(noted), times, false);
        }

        void atLeast(double times, String against, String noted) {
            add(against, runs(noted), times, true);
        }

        void atMost(double limit) {
            add("the limit", List.of(limit), 1, false);
        }

        void atLeast(double aim) {
            add("the aim", List.of(aim), 1, true);
        }

        private void add(String against, List<Double> baseline, double target, boolean higherIsBetter) {
            double ours = mean(coppice);
            double theirs = mean(baseline);
            // Not by the ratio, which turns over for a baseline below zero.
            boolean met = Double.isFinite(ours)
                    && Double.isFinite(theirs)
                    && (higherIsBetter ? ours >= target * theirs && ours > 0 : ours <= target * theirs);
            figures.add(new Figure(
                    benchmark,
                    measure,
                    unit,
                    ours,
                    against,
                    theirs,
                    ours / theirs,
                    target,
                    higherIsBetter,
                    met,
                    coppice,
                    baseline,
                    also));
        }
    }
}
