package dev.coppice.host.edit;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.host.edit.LevelChanges.EntryChange;
import dev.coppice.host.edit.LevelChanges.SpawnerChange;
import dev.coppice.host.edit.LevelChanges.Tally;
import dev.coppice.limit.Limits;
import dev.coppice.world.placement.Spawner;
import dev.coppice.world.space.Vec3;
import dev.coppice.world.wall.WallPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The result of comparing two definitions. It does not hold the old one. Immutable. */
public final class LevelDiff {
    private final LevelChanges changes;
    private final ChangeMap map;
    private final Map<String, SpawnerDiff.Successors> successors = new HashMap<>();

    private LevelDiff(@Nullable LoadedWorld before, LoadedWorld after, List<SpawnerDiff> spawners) {
        spawners.forEach(SpawnerDiff::compare);
        spawners.forEach(spawner -> successors.put(spawner.name(), spawner.successors()));
        List<SpawnerChange> all = spawners.stream().map(SpawnerDiff::summary).toList();
        List<SpawnerChange> differing = all.stream()
                .filter(spawner -> spawner.change() != ChangeKind.UNCHANGED)
                .sorted(Comparator.comparing(
                        spawner -> -spawner.instanceTotals().differences()))
                .toList();
        var sections = new SectionDiff();
        List<WallPlan> oldWalls =
                before == null ? List.of() : before.definition().walls();
        List<WallPlan> newWalls = after.definition().walls();
        List<EntryChange> walls = sections.walls(oldWalls, newWalls);
        List<EntryChange> rules = before == null ? List.of() : sections.rules(before, after);
        Tally wallTally = Tally.of(oldWalls.size(), newWalls.size(), change ->
                (int) walls.stream().filter(wall -> wall.change() == change).count());
        changes = new LevelChanges(
                all.stream().map(SpawnerChange::instanceTotals).reduce(Tally.NONE, Tally::plus),
                wallTally,
                first(differing),
                differing.size(),
                first(walls.subList(0, wallTally.differences())),
                first(rules),
                rules.size());
        map = ChangeMap.of(spawners, walls, oldWalls, newWalls);
    }

    /**
     * Compares them in time linear in their size, so call it off a world's loop.
     *
     * @param before null for a new world
     * @return empty if comparing could take more than {@code freeBytes} of the heap
     */
    public static Optional<LevelDiff> of(@Nullable LoadedWorld before, LoadedWorld after, long freeBytes) {
        List<SpawnerDiff> spawners = pair(
                before == null ? List.of() : before.definition().spawners(),
                after.definition().spawners());
        long bytes = spawners.stream().mapToLong(SpawnerDiff::bytesToCompare).sum();
        return bytes > Math.max(0, freeBytes) ? Optional.empty() : Optional.of(new LevelDiff(before, after, spawners));
    }

    public LevelChanges changes() {
        return changes;
    }

    public ChangeMap map() {
        return map;
    }

    SpawnerDiff.@Nullable Successors successorsIn(String spawner) {
        return successors.get(spawner);
    }

    /** By name, or else a spawner that has gone with a new one that has the very same instances. */
    private static List<SpawnerDiff> pair(List<Spawner> before, List<Spawner> after) {
        Map<String, Spawner> unpaired = SectionDiff.byName(before, Spawner::name);
        Map<String, Spawner> kept = SectionDiff.byName(after, Spawner::name);
        var gone = new HashMap<Vec3, Spawner>();
        before.stream()
                .filter(old -> !kept.containsKey(old.name()) && old.placements().size() > 0)
                .forEach(old -> gone.put(old.placements().at(0), old));
        var pairs = new ArrayList<SpawnerDiff>();
        for (Spawner spawner : after) {
            Spawner old = unpaired.remove(spawner.name());
            if (old == null && spawner.placements().size() > 0) {
                Spawner alike = gone.get(spawner.placements().at(0));
                if (alike != null && SpawnerDiff.isSame(alike.placements(), spawner.placements())) {
                    old = unpaired.remove(alike.name());
                }
            }
            pairs.add(new SpawnerDiff(old, spawner));
        }
        unpaired.values().forEach(old -> pairs.add(new SpawnerDiff(old, null)));
        return pairs;
    }

    private static <T> List<T> first(List<T> all) {
        return all.stream().limit(Limits.CHANGES_LISTED).toList();
    }
}
