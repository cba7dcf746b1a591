package dev.coppice.host.edit;

import dev.coppice.limit.Limits;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one definition differs from another. The counts are complete, and each list has its first
 * {@link Limits#CHANGES_LISTED} entries.
 *
 * @param others the resource types, tools, materials, territories, wall shapes and settings that differ
 */
public record LevelChanges(
        Tally instanceTotals,
        Tally wallTotals,
        List<SpawnerChange> spawners,
        int spawnerCount,
        List<EntryChange> walls,
        List<EntryChange> others,
        int otherCount) {
    /** Nothing is counted twice: what has both moved and changed has moved. */
    public record Tally(int before, int after, int added, int removed, int moved, int changed) {
        static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0);

        static Tally of(int before, int after, ToIntFunction<ChangeKind> count) {
            return new Tally(
                    before,
                    after,
                    count.applyAsInt(ChangeKind.ADDED),
                    count.applyAsInt(ChangeKind.REMOVED),
                    count.applyAsInt(ChangeKind.MOVED),
                    count.applyAsInt(ChangeKind.CHANGED));
        }

        Tally plus(Tally other) {
            return new Tally(
                    before + other.before,
                    after + other.after,
                    added + other.added,
                    removed + other.removed,
                    moved + other.moved,
                    changed + other.changed);
        }

        int differences() {
            return added + removed + moved + changed;
        }
    }

    /**
     * A spawner that differs.
     *
     * @param was its old name, if it is renamed
     */
    public record SpawnerChange(
            String name, ChangeKind change, @Nullable String was, Tally instanceTotals) {}

    /**
     * An entry of a section of the world file that differs.
     *
     * @param fields the keys whose values differ
     */
    public record EntryChange(String section, String name, ChangeKind change, List<String> fields) {}
}
