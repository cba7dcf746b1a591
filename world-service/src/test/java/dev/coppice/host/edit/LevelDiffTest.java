package dev.coppice.host.edit;

import static dev.coppice.host.edit.ChangeKind.ADDED;
import static dev.coppice.host.edit.ChangeKind.CHANGED;
import static dev.coppice.host.edit.ChangeKind.MOVED;
import static dev.coppice.host.edit.ChangeKind.REMOVED;
import static dev.coppice.host.edit.ChangeKind.RENAMED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.WorldFolder;
import dev.coppice.host.edit.ChangeMap.InstanceSample;
import dev.coppice.host.edit.ChangeMap.WallOutline;
import dev.coppice.host.edit.LevelChanges.SpawnerChange;
import dev.coppice.host.edit.LevelChanges.Tally;
import dev.coppice.limit.Limits;
import dev.coppice.testkit.WorldHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LevelDiffTest {
    private static LevelDiff diff(String before, String after) {
        return LevelDiff.of(WorldHarness.load(before), WorldHarness.load(after), Long.MAX_VALUE)
                .orElseThrow();
    }

    private static String forest(String name, int count, int seed) {
        return """
                seed: %d
                spawners:
                  %s: { box: { min: [0, 0, 0], max: [1000, 1000, 0] }, scatter: { meshes: [Pine], count: %d } }
                """.formatted(seed, name, count);
    }

    /** From rows such as {@code Oak 5 key: a}, which is a mesh, an X and perhaps one more key. */
    private static String grove(String rows) {
        return Stream.of(rows.split("; ", -1))
                .map(row -> row.replaceFirst("(\\w+) (\\S+) ?(.*)", "{ mesh: $1, at: [$2, 0, 0], $3 }"))
                .collect(Collectors.joining(", ", "spawners: { grove: { instances: [", "] } }"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # before                    | after                        | added | removed | moved | changed
            Oak 1; Oak 2; Oak 3         | Oak 3; Oak 1; Oak 2          | 0 | 0 | 0 | 0
            Oak 1; Oak 2 yaw: 0         | Oak 1.004; Oak 2 yaw: 360    | 0 | 0 | 0 | 0
            Oak 0.249; Oak 2            | Oak 2; Oak 0.251             | 0 | 0 | 0 | 0
            Oak 1; Oak 2                | Oak 9; Oak 1; Oak 2          | 1 | 0 | 0 | 0
            Oak 1; Oak 2; Oak 3         | Oak 1; Oak 3                 | 0 | 1 | 0 | 0
            Oak 1; Oak 2; Oak 3         | Oak 0; Oak 1; Oak 7 yaw: 9; Oak 3 | 1 | 0 | 1 | 0
            Oak 1; Oak 2                | Oak 11; Oak 12               | 0 | 0 | 2 | 0
            Oak 1 key: a; Oak 2         | Oak 2; Elm 7 key: a          | 0 | 0 | 1 | 0
            Oak 1 key: a                | Oak 7 key: b                 | 1 | 1 | 0 | 0
            Oak 1; Oak 2                | Oak 1; Elm 7                 | 1 | 1 | 0 | 0
            Oak 1; Oak 2; Oak 3; Oak 4  | Elm 2; Oak 1 yaw: 5; Oak 3 scale: 2; Oak 4 key: a | 0 | 0 | 0 | 4
            Oak 1; Elm 1                | Elm 1; Oak 1                 | 0 | 0 | 0 | 0
            """)
    void countsEachInstanceOnce(String before, String after, int added, int removed, int moved, int changed) {
        Tally tally = diff(grove(before), grove(after)).changes().instanceTotals();
        assertThat(List.of(tally.added(), tally.removed(), tally.moved(), tally.changed()))
                .containsExactly(added, removed, moved, changed);
        assertThat(tally.before() + added - removed).isEqualTo(tally.after());
    }

    @Test
    void aThinnedForestIsDrawnWhole() {
        LevelDiff diff = diff(forest("wood", 3_000, 1), forest("wood", 30, 1));
        Tally tally = diff.changes().instanceTotals();
        assertThat(tally.removed() - tally.added()).isEqualTo(2_970);
        assertThat(diff.changes().spawners()).containsExactly(new SpawnerChange("wood", CHANGED, null, tally));
        assertThat(diff.map().instances())
                .anyMatch(sample -> sample.change() == REMOVED && sample.count() == tally.removed())
                .allMatch(sample -> sample.points().size() == 2 * sample.count());
    }

    @Test
    void aReseedIsSampledEvenlyAndHidesNoSmallSpawner() {
        String rocks = "  rocks: { instances: [{ mesh: Rock, at: [-5, -6, 0] }] }";
        LevelDiff diff = diff(forest("wood", 20_000, 1) + rocks, forest("wood", 20_000, 2));
        assertThat(diff.changes().instanceTotals().moved()).isZero();
        assertThat(diff.map().bounds()).startsWith(-5.0, -6.0);
        List<InstanceSample> removed = diff.map().instances().stream()
                .filter(sample -> sample.change() == REMOVED)
                .toList();
        assertThat(removed.get(0)).isEqualTo(new InstanceSample("rocks", REMOVED, 1, List.of(-5.0, -6.0), List.of()));
        List<Double> points = removed.get(1).points();
        assertThat(points).hasSize(2 * (Limits.CHANGE_MAP_POINTS - 1));
        int[] quarters = new int[4];
        for (int i = 0; i < points.size(); i += 2) {
            quarters[(points.get(i) < 500 ? 0 : 1) + (points.get(i + 1) < 500 ? 0 : 2)]++;
        }
        assertThat(IntStream.of(quarters)).allMatch(count -> Math.abs(count - 1_000) < 100);
    }

    @Test
    void aRenamedSpawnerLosesNothing() {
        assertThat(diff(grove("Oak 1; Oak 2"), grove("Oak 1; Oak 2").replace("grove", "copse"))
                        .changes()
                        .spawners())
                .containsExactly(new SpawnerChange("copse", RENAMED, "grove", new Tally(2, 2, 0, 0, 0, 0)));
    }

    @Test
    void wallsAndRulesAreNamedWithTheKeysThatDiffer() {
        LevelDiff diff = diff("""
                resourceTypes: { oak: { meshes: [Oak], uses: 2 }, elm: { meshes: [Elm] } }
                tools: { axe: { damageType: chop, amount: 2, range: 3 } }
                territories: { camp: { circle: { center: [0, 0], radius: 5 } } }
                walls:
                  same: { origin: [0, 9, 0], grid: [4, 4], material: brick }
                  gone: { origin: [0, 19, 0], grid: [4, 4], material: brick }
                  turned: { origin: [0, 0, 0], grid: [4, 4], material: brick }
                  taller: { origin: [0, 29, 0], grid: [4, 4], material: brick }
                """, """
                network: { keyframeQuiet: 7s }
                maxSpeed: 9
                resourceTypes: { oak: { meshes: [Oak], uses: 3 }, elm: { meshes: [Elm] } }
                tools: { axe: { damageType: chop, amount: 3, range: 3, cooldown: 9s } }
                materials: { adobe: { extends: brick } }
                walls:
                  new: { origin: [0, 39, 0], grid: [4, 4], material: brick }
                  same: { origin: [0, 9, 0], grid: [4, 4], material: brick }
                  turned: { origin: [0, 0, 0], yaw: 90, grid: [4, 4], material: brick }
                  taller: { origin: [0, 29, 0], grid: [4, 8], material: adobe }
                """);
        LevelChanges changes = diff.changes();
        assertThat(changes.wallTotals()).isEqualTo(new Tally(4, 4, 1, 1, 1, 1));
        assertThat(Stream.concat(changes.walls().stream(), changes.others().stream()))
                .map(entry -> entry.section() + " " + entry.name() + " "
                        + entry.change().text() + " " + entry.fields())
                .containsExactly(
                        "walls gone removed []",
                        "walls turned moved [yaw]",
                        "walls taller changed [grid, material]",
                        "walls new added []",
                        "settings maxSpeed changed []",
                        "settings network changed [keyframeQuiet]",
                        "resourceTypes oak changed [uses]",
                        "tools axe changed [amount, cooldown]",
                        "materials adobe added []",
                        "territories camp removed []");
        assertThat(diff.map().walls())
                .contains(new WallOutline(
                        "turned",
                        MOVED,
                        List.of(0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0),
                        List.of(0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0)));
    }

    @Test
    void twoLoadsOfTheSampleWorldDoNotDifferAndNeedNoMemory() {
        Path folder = Path.of("../worlds/highwood");
        LevelChanges changes = LevelDiff.of(WorldFolder.load(folder), WorldFolder.load(folder), 0)
                .orElseThrow()
                .changes();
        assertThat(changes.instanceTotals().after()).isPositive();
        assertThat(List.of(changes.spawners(), changes.walls(), changes.others()))
                .allMatch(List::isEmpty);
    }

    @Test
    void aComparisonThatDoesNotFitInMemoryIsNotMade() {
        LoadedWorld after = WorldHarness.load(forest("wood", 100, 2));
        assertThat(LevelDiff.of(WorldHarness.load(forest("wood", 100, 1)), after, 1_000))
                .isEmpty();
        assertThat(LevelDiff.of(null, after, 1_000).orElseThrow().changes().spawners())
                .containsExactly(new SpawnerChange("wood", ADDED, null, new Tally(0, 100, 100, 0, 0, 0)));
    }
}
