package dev.coppice.rest.body;

import dev.coppice.host.edit.Agreement;
import dev.coppice.host.edit.ChangeMap;
import dev.coppice.host.edit.DefinitionChange;
import dev.coppice.host.edit.LevelChanges;
import dev.coppice.host.edit.LevelDiff;
import dev.coppice.host.edit.LostInstances;
import dev.coppice.state.kind.MigrationReport;
import dev.coppice.state.kind.MigrationReport.What;
import dev.coppice.world.WorldDefinition;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.commons.text.CaseUtils;
import org.jspecify.annotations.Nullable;

/**
 * What came of an upload or a restore, or would come of it.
 *
 * @param changed false if the world had these very files already
 * @param staleSpawners those whose layout hash changes
 * @param changes absent if the two levels could not be compared
 * @param agreement accepts the listed losses, when it is sent back as {@code ?agreed}. Only a dry run has it
 * @param openAgreement accepts any number of losses for the listed reasons
 */
public record RevisionView(
        String name,
        boolean dryRun,
        boolean created,
        boolean changed,
        int instances,
        int walls,
        Counts kept,
        Counts dropped,
        List<LossView> losses,
        List<String> staleSpawners,
        List<String> warnings,
        List<String> summary,
        @Nullable LevelChanges changes,
        LostInstances lostInstances,
        @Nullable String agreement,
        @Nullable String openAgreement,
        @Nullable ChangeMap map) {

    public record Counts(
            long instances,
            long cells,
            long builtWalls,
            long removedWalls,
            long blockers,
            long territories,
            long season,
            long patchedWalls,
            long planted) {
        public static Counts of(ToLongFunction<What> count) {
            return new Counts(
                    count.applyAsLong(What.INSTANCES),
                    count.applyAsLong(What.CELLS),
                    count.applyAsLong(What.BUILT_WALLS),
                    count.applyAsLong(What.REMOVED_WALLS),
                    count.applyAsLong(What.BLOCKERS),
                    count.applyAsLong(What.TERRITORIES),
                    count.applyAsLong(What.SEASON),
                    count.applyAsLong(What.PATCHED_WALLS),
                    count.applyAsLong(What.PLANTED));
        }
    }

    public record LossView(String what, String name, long count, String why) {
        public static List<LossView> of(MigrationReport report) {
            return report.losses().stream()
                    .map(loss -> new LossView(
                            CaseUtils.toCamelCase(loss.what().text(), false), loss.name(), loss.count(), loss.why()))
                    .toList();
        }
    }

    public static RevisionView ofApplied(DefinitionChange revision) {
        return of(revision, false, false);
    }

    public static RevisionView ofDryRun(DefinitionChange revision, boolean withMap) {
        return of(revision, true, withMap);
    }

    private static RevisionView of(DefinitionChange revision, boolean dryRun, boolean withMap) {
        LevelDiff diff = revision.diff();
        WorldDefinition world = revision.loaded().definition();
        MigrationReport state = revision.state();
        return new RevisionView(
                world.name(),
                dryRun,
                revision.created(),
                revision.changed(),
                world.instances(),
                world.walls().size(),
                Counts.of(state::kept),
                Counts.of(state::dropped),
                LossView.of(state),
                revision.staleSpawners(),
                revision.allWarnings(),
                revision.summary(),
                diff == null ? null : diff.changes(),
                revision.lostInstances(),
                dryRun ? Agreement.toListedLosses(revision).token() : null,
                dryRun ? Agreement.toListedReasons(revision).token() : null,
                diff != null && withMap ? diff.map() : null);
    }
}
