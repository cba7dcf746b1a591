package dev.coppice.state.kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What of a world's saved state fits a definition, and what does not. */
public final class MigrationReport {
    private static final int MAX_LOSSES_LISTED = 100;
    private static final int NAMES_DESCRIBED = 5;

    /**
     * A heading under which items are counted. A new kind of state can make its own.
     *
     * @param text in lower-case words, such as "built walls". The REST API gives it in camel case
     */
    public record What(String text) {
        public static final What INSTANCES = new What("instances");
        public static final What CELLS = new What("cells");
        public static final What BUILT_WALLS = new What("built walls");
        public static final What REMOVED_WALLS = new What("removed walls");
        public static final What PATCHED_WALLS = new What("patched walls");
        public static final What PLANTED = new What("planted");
        public static final What BLOCKERS = new What("blockers");
        public static final What TERRITORIES = new What("territories");
        public static final What SEASON = new What("season");
        /** Those that were changed at run time. Only a restore drops these. */
        public static final What SETTINGS = new What("settings");
        /** The world's files. Only a restore drops these. */
        public static final What DEFINITION = new What("definition");
    }

    /**
     * State that is dropped for one reason.
     *
     * @param name of the spawner, wall or season
     */
    public record Loss(What what, String name, String why, long count) {}

    private static final int MAX_WARNINGS = 100;

    private final Set<String> warnings = new TreeSet<>();
    private final Map<What, Long> kept = new HashMap<>();
    private final Map<What, Long> dropped = new HashMap<>();
    /** Each key has a count of 0. */
    private final Map<Loss, Long> losses = new LinkedHashMap<>();

    /** The same with no name. Reasons are fixed texts, so there are few. */
    private final Map<Loss, Long> totals = new LinkedHashMap<>();

    /** About state that is kept, but no longer behaves as it did. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    void warn(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }

    public long kept(What what) {
        return kept.getOrDefault(what, 0L);
    }

    public long dropped(What what) {
        return dropped.getOrDefault(what, 0L);
    }

    public boolean dropsState() {
        return !dropped.isEmpty();
    }

    /** The first hundred losses, in the order in which they were found. */
    public List<Loss> losses() {
        return counted(losses);
    }

    public boolean listsEveryLoss() {
        return total(losses) == total(totals);
    }

    /** All that is dropped for each reason, listed or not. Their names are empty. */
    public List<Loss> totalsByReason() {
        return counted(totals);
    }

    private static long total(Map<Loss, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private static List<Loss> counted(Map<Loss, Long> counts) {
        return counts.entrySet().stream()
                .map(loss -> new Loss(
                        loss.getKey().what(),
                        loss.getKey().name(),
                        loss.getKey().why(),
                        loss.getValue()))
                .toList();
    }

    /** The first few losses, for a person to read. */
    public String describeLosses() {
        var byReason = new LinkedHashMap<Map.Entry<What, String>, List<Loss>>();
        losses().forEach(loss -> byReason.computeIfAbsent(Map.entry(loss.what(), loss.why()), why -> new ArrayList<>())
                .add(loss));
        return byReason.values().stream().map(MigrationReport::describe).collect(Collectors.joining("; "));
    }

    private static String describe(List<Loss> alike) {
        Loss first = alike.get(0);
        return first.what().text() + " of "
                + alike.stream()
                        .limit(NAMES_DESCRIBED)
                        .map(loss -> "'" + loss.name() + "' (" + loss.count() + ")")
                        .collect(Collectors.joining(", "))
                + (alike.size() > NAMES_DESCRIBED ? " and others" : "") + ", since " + first.why();
    }

    void keep(What what) {
        kept.merge(what, 1L, Long::sum);
    }

    public void drop(What what, String name, String why) {
        dropped.merge(what, 1L, Long::sum);
        totals.merge(new Loss(what, "", why, 0), 1L, Long::sum);
        list(new Loss(what, name, why, 0), 1);
    }

    /** Adds all that another has dropped, but not what it has kept. */
    public void addLosses(MigrationReport other) {
        other.warnings.forEach(this::warn);
        other.dropped.forEach((what, count) -> dropped.merge(what, count, Long::sum));
        other.totals.forEach((reason, count) -> totals.merge(reason, count, Long::sum));
        other.losses.forEach(this::list);
    }

    public MigrationReport copy() {
        var copy = new MigrationReport();
        copy.kept.putAll(kept);
        copy.addLosses(this);
        return copy;
    }

    private void list(Loss loss, long count) {
        if (losses.size() < MAX_LOSSES_LISTED || losses.containsKey(loss)) {
            losses.merge(loss, count, Long::sum);
        }
    }
}
