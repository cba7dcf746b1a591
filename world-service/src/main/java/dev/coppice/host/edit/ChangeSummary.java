package dev.coppice.host.edit;

import dev.coppice.definition.problem.MessageText;
import dev.coppice.host.edit.LevelChanges.EntryChange;
import dev.coppice.host.edit.LevelChanges.SpawnerChange;
import dev.coppice.host.edit.LevelChanges.Tally;
import dev.coppice.host.edit.LostInstances.LostInstance;
import dev.coppice.host.edit.LostInstances.StandsAgain;
import dev.coppice.limit.Require;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts a report into a few lines of text, which read the same before and after the change is applied. */
final class ChangeSummary {
    private static final int LINES_PER_LIST = 8;

    private final List<String> lines = new ArrayList<>();

    private ChangeSummary() {}

    static List<String> of(DefinitionChange change) {
        if (!change.changed()) {
            return List.of("The world has these files already.");
        }
        var summary = new ChangeSummary();
        LevelDiff diff = change.diff();
        if (diff != null) {
            summary.addChanges(diff.changes());
        }
        if (change.state().dropsState()) {
            summary.lines.add("Drops saved state: " + change.state().describeLosses() + ".");
        } else if (!change.created()) {
            summary.lines.add("Drops no saved state.");
        }
        summary.addLost(change.lostInstances());
        return summary.lines.stream().map(MessageText::printable).toList();
    }

    private void addChanges(LevelChanges changes) {
        if (changes.spawnerCount() > 0) {
            lines.add("Instances: " + describe(changes.instanceTotals()));
            addList(changes.spawners(), changes.spawnerCount(), ChangeSummary::describe);
        }
        if (changes.wallTotals().differences() > 0) {
            lines.add("Walls: " + describe(changes.wallTotals()));
            addList(changes.walls(), changes.wallTotals().differences(), ChangeSummary::describe);
        }
        if (changes.otherCount() > 0) {
            lines.add("Rules:");
            addList(changes.others(), changes.otherCount(), entry -> entry.section() + "." + describe(entry));
        }
        if (lines.isEmpty()) {
            lines.add("No instance, wall or rule differs.");
        }
    }

    private void addLost(LostInstances lost) {
        addLost(lost, StandsAgain.YES, lost.standAgain(), "stand again");
        addLost(lost, StandsAgain.MAYBE, lost.mayStandAgain(), "may stand again elsewhere");
        if (lost.advice() != null) {
            lines.add(lost.advice());
        }
    }

    private void addLost(LostInstances lost, StandsAgain fate, long count, String verb) {
        if (count > 0) {
            lines.add("Felled or damaged instances that " + verb + ": " + number(count));
            addList(
                    lost.instances().stream()
                            .filter(instance -> instance.standsAgain() == fate)
                            .toList(),
                    count,
                    ChangeSummary::describe);
        }
    }

    private <T> void addList(List<T> listed, long count, Function<T, String> describe) {
        int shown = Math.min(listed.size(), LINES_PER_LIST);
        listed.subList(0, shown).forEach(each -> lines.add("  " + describe.apply(each)));
        if (shown > 0 && count > shown) {
            lines.add("  and " + number(count - shown) + " more");
        }
    }

    private static String describe(Tally tally) {
        var parts = new StringJoiner(", ", " (", ")").setEmptyValue("");
        Stream.of(
                        Map.entry("added", tally.added()),
                        Map.entry("removed", tally.removed()),
                        Map.entry("moved", tally.moved()),
                        Map.entry("changed", tally.changed()))
                .filter(part -> part.getValue() > 0)
                .forEach(part -> parts.add(number(part.getValue()) + " " + part.getKey()));
        return (tally.before() == tally.after() ? "" : number(tally.before()) + " -> ") + number(tally.after()) + parts;
    }

    private static String describe(SpawnerChange spawner) {
        return spawner.name() + ": "
                + switch (spawner.change()) {
                    case RENAMED -> "renamed from " + spawner.was();
                    case ADDED ->
                        "new spawner of " + number(spawner.instanceTotals().after());
                    case REMOVED ->
                        "removed, with its " + number(spawner.instanceTotals().before());
                    default -> describe(spawner.instanceTotals());
                };
    }

    private static String describe(EntryChange entry) {
        return entry.name() + ": " + entry.change().text()
                + (entry.fields().isEmpty() ? "" : " (" + String.join(", ", entry.fields()) + ")");
    }

    private static String describe(LostInstance lost) {
        List<Double> to = lost.to();
        return lost.spawner() + " " + (lost.key() == null ? "#" + lost.index() : "'" + lost.key() + "'") + ": "
                + lost.mesh() + " at " + point(lost.at())
                + (to == null || to.equals(lost.at()) ? "" : ", moved to " + point(to));
    }

    private static String point(List<Double> at) {
        return at.stream().map(Require::plain).collect(Collectors.joining(", ", "[", "]"));
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
