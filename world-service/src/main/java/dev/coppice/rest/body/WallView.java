package dev.coppice.rest.body;

import static java.util.Objects.requireNonNull;

import dev.coppice.protocol.Hashes;
import dev.coppice.replication.layout.LayoutMessages;
import dev.coppice.replication.shard.Shards;
import dev.coppice.world.Construction;
import dev.coppice.world.World;
import dev.coppice.world.wall.Cell;
import dev.coppice.world.wall.Wall;
import dev.coppice.world.wall.WallImage;
import dev.coppice.world.wall.WallPlan;
import dev.coppice.world.wall.edit.RepairResult;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A wall. A list leaves out {@code joinedTo} and all that follows it.
 *
 * @param shareLeft of its material, from 0 to 1
 * @param restored after a repair, in cubic metres
 */
public record WallView(
        String name,
        String material,
        List<Double> origin,
        List<Integer> grid,
        double cellSize,
        int subdivision,
        String owner,
        List<String> tags,
        @Nullable String attachedTo,
        @Nullable Boolean open,
        int damagedCells,
        int fallenCells,
        double shareLeft,
        boolean destroyed,
        String hash,
        long epoch,
        @Nullable List<String> joinedTo,
        @Nullable WallDefinitionView definition,
        @Nullable List<String> warnings,
        @Nullable RepairView repair,
        @Nullable Double restored,
        @Nullable DryRunView dryRunResult) {

    /** See {@link RepairResult}. */
    @Schema(name = "RepairResult")
    public record RepairView(int cellsRepaired, int cellsFallen, List<String> needs) {}

    /** What is known of a wall only once a change to it is committed. */
    private record State(
            int damaged,
            int fallen,
            double shareLeft,
            String hash,
            long epoch,
            @Nullable List<String> joinedTo) {
        static final State UNKNOWN = new State(0, 0, 1, "", 0, null);
        static final State NOT_STANDING = new State(0, 0, 1, Hashes.hex(0), 0, List.of());

        static State of(Wall wall, Shards shards, @Nullable List<String> joinedTo) {
            return new State(
                    wall.damagedCells(),
                    wall.fallenCells(),
                    wall.shareLeft(),
                    Hashes.hex(shards.hash(wall)),
                    shards.epoch(wall),
                    joinedTo);
        }
    }

    /** What a call adds of its own. */
    private record Notes(
            @Nullable List<String> warnings,
            @Nullable RepairView repair,
            @Nullable Double restored,
            @Nullable DryRunView dryRunResult) {
        static final Notes NONE = new Notes(null, null, null, null);
    }

    public static WallView inList(Wall wall, Shards shards) {
        return of(wall.name(), WallDefinitionView.of(wall.plan()), false, State.of(wall, shards, null), Notes.NONE);
    }

    /** With its joints, which are too costly to work out for a whole list. */
    public static WallView inFull(Wall wall, World world, Shards shards) {
        return inFull(wall, world, shards, Notes.NONE);
    }

    /** Its epoch is 0, and its joints are left out. */
    public static WallView inThePast(WallImage image) {
        Wall wall = image.detached();
        int hash = LayoutMessages.definition(wall, wall.plan(), 0).getDefinitionHash()
                + IntStream.of(wall.damagedIndices())
                        .map(index -> Hashes.item(index, Cell.visibleBytes(wall.cell(index))))
                        .sum();
        return of(
                wall.name(),
                WallDefinitionView.of(wall.plan()),
                true,
                new State(wall.damagedCells(), wall.fallenCells(), wall.shareLeft(), Hashes.hex(hash), 0, null),
                Notes.NONE);
    }

    public static WallView of(Construction.DryRun run) {
        WallPlan plan = run.preview().plan();
        return of(
                plan.name(),
                WallDefinitionView.of(plan),
                true,
                State.NOT_STANDING,
                new Notes(null, null, null, DryRunView.of(run)));
    }

    /** What a command says of a wall. Its state is filled in once the change is committed. */
    public static WallView incomplete(WallPlan plan, @Nullable RepairResult repair, List<String> warnings) {
        var notes = repair == null
                ? new Notes(warnings, null, null, null)
                : new Notes(
                        warnings,
                        new RepairView(repair.cellsRepaired(), repair.cellsFallen(), repair.needs()),
                        repair.restored(),
                        null);
        return of(plan.name(), WallDefinitionView.of(plan), true, State.UNKNOWN, notes);
    }

    public static boolean hasState(WallView view) {
        return !view.hash.isEmpty();
    }

    /** The command has been applied, so it is answered even if a later one has removed or replaced its wall. */
    public static WallView withState(WallView view, World world, Shards shards) {
        var notes = new Notes(view.warnings, view.repair, view.restored, null);
        Wall wall = world.walls().all().get(view.name);
        boolean isSameWall = wall != null
                && JsonValues.doubles(wall.plan().origin()).equals(view.origin)
                && List.of(wall.plan().columns(), wall.plan().rows()).equals(view.grid);
        return isSameWall
                ? inFull(requireNonNull(wall), world, shards, notes)
                : of(view.name, requireNonNull(view.definition), true, State.NOT_STANDING, notes);
    }

    /** Only for a view that is in full. */
    public WallView withWarnings(List<String> found) {
        var state = new State(damagedCells, fallenCells, shareLeft, hash, epoch, joinedTo);
        return of(name, requireNonNull(definition), true, state, new Notes(found, repair, restored, dryRunResult));
    }

    private static WallView inFull(Wall wall, World world, Shards shards, Notes notes) {
        return of(
                wall.name(),
                WallDefinitionView.of(wall.plan()),
                true,
                State.of(wall, shards, world.walls().joinedTo(wall)),
                notes);
    }

    private static WallView of(String name, WallDefinitionView wall, boolean withDefinition, State state, Notes notes) {
        return new WallView(
                name,
                wall.material(),
                wall.origin(),
                wall.grid(),
                wall.cellSize(),
                wall.subdivision(),
                wall.owner(),
                wall.tags(),
                wall.attachedTo(),
                wall.open(),
                state.damaged,
                state.fallen,
                state.shareLeft,
                state.shareLeft == 0,
                state.hash,
                state.epoch,
                state.joinedTo,
                withDefinition ? wall : null,
                notes.warnings,
                notes.repair,
                notes.restored,
                notes.dryRunResult);
    }
}
