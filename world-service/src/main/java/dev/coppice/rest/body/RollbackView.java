package dev.coppice.rest.body;

import static java.util.Objects.requireNonNull;

import dev.coppice.host.history.RollbackReport;
import dev.coppice.host.history.RollbackRequest;
import dev.coppice.limit.Limits;
import dev.coppice.world.change.Reversion;
import dev.coppice.world.resource.InstanceImage;
import dev.coppice.world.wall.WallImage;
import dev.coppice.world.wall.WallPlan;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a rollback has done, or in a dry run would do. Each list has at most its first 1,000.
 *
 * @param id absent in a dry run, and if there was nothing to undo
 * @param completeSince given if {@code since} is earlier than the history that is kept
 */
public record RollbackView(
        @Nullable Long id,
        boolean dryRun,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable Instant completeSince,
        int eventCount,
        List<RollbackWall> walls,
        int wallCount,
        List<RollbackInstance> instances,
        int instanceCount,
        List<RollbackSkipped> skipped,
        int skippedCount,
        List<RollbackFall> falls,
        List<RollbackReward> rewards,
        int rewardCount) {
    /** {@code cells} is how many of them change. */
    public record RollbackWall(
            String wall,

            @Schema(allowableValues = {"restored", "returned", "removed"})
            String action,

            int cells,
            List<Float> at) {
        static RollbackWall of(Reversion<WallImage> reversion) {
            WallImage from = reversion.from();
            WallImage to = reversion.to();
            WallPlan plan = reversion.either().plan();
            boolean stays = from != null && to != null && from.isBuiltLike(to);
            return new RollbackWall(
                    plan.name(),
                    stays ? "restored" : to == null ? "removed" : "returned",
                    stays
                            ? requireNonNull(to)
                                    .cells()
                                    .differencesFrom(requireNonNull(from).cells())
                                    .cardinality()
                            : plan.builtCells().cardinality(),
                    JsonValues.floats(plan.centre()));
        }
    }

    public record RollbackInstance(String spawner, int index, String state, List<Float> at) {}

    public record RollbackSkipped(
            String cursor,
            @Nullable String wall,
            @Nullable String spawner,
            @Nullable Integer index,
            @Nullable String name,
            String reason) {}

    public record RollbackFall(String wall, int cells) {}

    public record RollbackReward(
            String id,
            String player,
            String item,
            int count,
            @Nullable String quality) {}

    public static RollbackView of(RollbackRequest request, RollbackReport report, boolean dryRun) {
        List<Reversion<WallImage>> walls = report.reversions().walls().stream()
                .filter(one -> one.from() == null
                        || one.to() == null
                        || !one.either().isInSameState(requireNonNull(one.from())))
                .toList();
        List<InstanceImage> instances = report.reversions().instances().stream()
                .filter(one -> !one.either().isInSameState(requireNonNull(one.from())))
                .map(Reversion::either)
                .toList();
        boolean isUndo = request.reverses() != 0;
        return new RollbackView(
                report.id() == 0 ? null : report.id(),
                dryRun,
                isUndo ? null : Instant.ofEpochMilli(request.sinceMillis()),
                isUndo ? null : Instant.ofEpochMilli(request.untilMillis()),
                isUndo || request.sinceMillis() >= report.completeSinceMillis()
                        ? null
                        : Instant.ofEpochMilli(report.completeSinceMillis()),
                report.events(),
                first(walls, RollbackWall::of),
                walls.size(),
                first(
                        instances,
                        one -> new RollbackInstance(
                                one.spawner(),
                                one.index(),
                                JsonValues.lowerCase(one.state()),
                                JsonValues.floats(one.at()))),
                instances.size(),
                first(
                        report.skipped(),
                        one -> new RollbackSkipped(
                                one.cursor(), one.wall(), one.spawner(), one.index(), one.name(), one.reason())),
                report.skipped().size(),
                first(report.falls().entrySet(), fall -> new RollbackFall(fall.getKey(), fall.getValue())),
                first(
                        report.rewards(),
                        one -> new RollbackReward(
                                one.getId(),
                                one.getPlayer(),
                                one.getItem(),
                                one.getCount(),
                                one.hasQuality() ? one.getQuality() : null)),
                report.rewards().size());
    }

    private static <S, T> List<T> first(Collection<S> all, Function<S, T> view) {
        return all.stream().limit(Limits.ROLLBACK_REPORT_ITEMS).map(view).toList();
    }
}
