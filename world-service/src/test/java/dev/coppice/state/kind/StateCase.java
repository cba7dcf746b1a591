package dev.coppice.state.kind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.definition.Fragments;
import dev.coppice.protocol.Protocol;
import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.storage.SavedWorldFixture;
import dev.coppice.testkit.database.StoredService;
import dev.coppice.world.Conditions;
import dev.coppice.world.Reversions;
import dev.coppice.world.World;
import dev.coppice.world.change.Cause;
import dev.coppice.world.change.Reversion;
import dev.coppice.world.hit.Damage;
import dev.coppice.world.hit.Hit;
import dev.coppice.world.hit.Target;
import dev.coppice.world.resource.Instance;
import dev.coppice.world.resource.InstanceState;
import dev.coppice.world.respawn.Blocker;
import dev.coppice.world.space.Vec3;
import dev.coppice.world.task.Task;
import dev.coppice.world.wall.Wall;
import dev.coppice.world.wall.WallImage;
import dev.coppice.world.wall.WallPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One kind of saved record, as {@link StateContractTest} exercises it. A new kind does not compile until it has a case
 * in {@link #of}.
 *
 * @param make gives an untouched world a record of this kind
 * @param read what the world shows of it
 * @param lifetime what ends it
 * @param lostAs the heading under which a restore reports losing it, or null if it reports nothing
 * @param conflict an edit of the world file that it does not survive, or null if there is none
 */
record StateCase(
        Consumer<SavedWorldFixture> make,
        Function<SavedWorldFixture, Object> read,
        Lifetime lifetime,
        String lostAs,
        Conflict conflict) {
    enum Lifetime {
        UNTIL_RESOURCES_ARE_WIPED(Wipe.Part.RESOURCES),
        UNTIL_WALLS_ARE_WIPED(Wipe.Part.WALLS),
        UNTIL_PLANTED_ARE_WIPED(Wipe.Part.PLANTED),
        UNTIL_PLANTED_OR_RESOURCES_ARE_WIPED(Wipe.Part.PLANTED, Wipe.Part.RESOURCES),
        UNTIL_TERRITORIES_ARE_WIPED(Wipe.Part.TERRITORIES),
        UNTIL_BLOCKERS_ARE_WIPED(Wipe.Part.BLOCKERS),
        /** Any wipe or restore ends it. */
        ONE_INCARNATION(Wipe.Part.values()),
        SURVIVES_WIPES;

        @SuppressWarnings("ImmutableEnumChecker")
        final Set<Wipe.Part> endedBy;

        Lifetime(Wipe.Part... endedBy) {
            this.endedBy = Set.of(endedBy);
        }

        /** A reset ends what a wipe of everything does, but keeps the incarnation. */
        boolean endsWithAReset() {
            return this != ONE_INCARNATION && this != SURVIVES_WIPES;
        }
    }

    /** Replaces some text of the world file, and names the losses that are then reported. */
    record Conflict(String text, String replacement, List<String> losses) {
        Conflict(String text, String replacement, String... losses) {
            this(text, replacement, List.of(losses));
        }
    }

    static StateCase of(Saved.Kind kind) {
        return switch (kind) {
            case KIND_INSTANCES -> instances();
            case KIND_CELLS -> cells();
            case KIND_BUILT_WALL -> builtWall();
            case KIND_REMOVED_WALL -> removedWall();
            case KIND_RETURNED_WALL -> returnedWall();
            case KIND_FOOTING -> footing();
            case KIND_PENDING_WORK -> pendingWork();
            case KIND_WALL_PATCH -> wallPatch();
            case KIND_PLANTED -> planted();
            case KIND_PLANTED_STATES -> plantedState();
            case KIND_BLOCKER -> blocker();
            case KIND_TERRITORY -> territory();
            case KIND_SEASON -> season();
            case KIND_HEAD -> head();
            case KIND_NETWORK -> networkSettings();
            case KIND_SENDER, KIND_ANSWERS -> retryRecord(kind, SavedWorldFixture::chipBySocket);
            case KIND_KEYED_HITS -> retryRecord(kind, SavedWorldFixture::fellByRest);
            case KIND_ROLLBACK ->
                throw new IllegalArgumentException("it is never at rest, so RollbackCrashTest has it");
            case KIND_UNSPECIFIED, UNRECOGNIZED -> throw new IllegalArgumentException(kind + " is never saved");
        };
    }

    /** The items of one kind that the database holds now. */
    static List<Records.Item> stored(SavedWorldFixture fixture, Saved.Kind kind) {
        try {
            Records state = fixture.service()
                    .store
                    .read(fixture.name(), null)
                    .orElseThrow()
                    .state();
            List<Records.Item> items = state.items(kind).toList();
            state.release();
            return items;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static StateCase instances() {
        return new StateCase(
                fixture -> fixture.hit(SavedWorldFixture.CHIPPED_PINE, 6),
                reading(world ->
                        world.resources().spawner("grove").instance("old-pine").state()),
                Lifetime.UNTIL_RESOURCES_ARE_WIPED,
                "instances",
                new Conflict("at: [0, 50, 0], key: old-pine", "at: [0, 90, 0], key: new-pine", "instances grove"));
    }

    private static StateCase cells() {
        var shot = new Hit(
                "ann",
                new Damage("bullet", 1, 0.1, 0),
                new Target.Point(new Vec3(0.375, 0, 0.375), new Vec3(0, 1, 0), "hut"));
        return new StateCase(
                changing(world -> world.hit(shot).finish()),
                reading(world -> Optional.ofNullable(world.walls().named("hut").cell(5))),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                "cells",
                new Conflict("grid: [4, 4]", "grid: [5, 4]", "cells hut"));
    }

    private static StateCase builtWall() {
        String fence = "{ origin: [20, 0, 0], yaw: 90, grid: [4, 3], material: wood, owner: ann, tags: [a, b] }";
        return new StateCase(
                changing(world -> world.construction()
                        .build(List.of(Fragments.wall("fence", fence, world.definition())), null)
                        .finish()),
                reading(world ->
                        Optional.ofNullable(world.walls().all().get("fence")).map(Wall::plan)),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                "built walls",
                new Conflict("hut:", "fence:", "built walls fence"));
    }

    private static StateCase removedWall() {
        return new StateCase(
                changing(world ->
                        world.construction().remove("hut", Conditions.NONE).finish()),
                reading(world -> world.walls().all().containsKey("hut")),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                "removed walls",
                new Conflict("hut:", "barn:"));
    }

    /** It comes back damaged, so that the hash shows something. */
    private static StateCase returnedWall() {
        return new StateCase(
                changing(world -> {
                    world.construction().erode("hut", 0.01, Conditions.NONE).finish();
                    WallImage hut = world.walls().named("hut").image();
                    world.construction().remove("hut", Conditions.NONE).finish();
                    world.revert(
                                    Reversions.ofWalls(List.of(new Reversion<>(null, hut, List.of()))),
                                    new Cause.Undo(1, 0, List.of()),
                                    () -> {})
                            .finish();
                }),
                fixture -> StoredService.answer(fixture.hosted()
                        .read((world, shards) ->
                                shards.of(world.walls().named("hut")).hasReturnedSince(0))),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                null,
                null);
    }

    private static StateCase footing() {
        return new StateCase(
                changing(world ->
                        world.construction().remove("cellar", Conditions.NONE).finish()),
                reading(world -> world.walls().named("loft").isBuiltOnAnother(WallPlan.Edge.BOTTOM)),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                null,
                new Conflict("loft:", "attic:", "cells loft"));
    }

    /** A removal is accepted and taken no further, as if the world had stopped there. The next load finishes it. */
    private static StateCase pendingWork() {
        return new StateCase(
                changing(world -> {
                    Task<Boolean> removal = world.construction().remove("hut", Conditions.NONE);
                    while (!world.walls().hasPendingWork()) {
                        assertThat(removal.step()).isEqualTo(Task.Progress.WORKED);
                    }
                    // Pending work is logged as a pass ends, and a pass is committed only if something has changed.
                    world.putBlocker(new Blocker("cart", "building", new Vec3(0, 0, 0), 1), null);
                }),
                reading(world ->
                        world.walls().hasPendingWork() || !world.walls().all().containsKey("hut")),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                null,
                new Conflict("hut:", "barn:"));
    }

    private static StateCase wallPatch() {
        return new StateCase(
                changing(world -> world.construction()
                        .patch(
                                "hut",
                                Fragments.wallPatch("{material: metal, owner: ann, tags: [home]}", world.definition()),
                                Conditions.NONE)
                        .finish()),
                reading(world -> world.walls().named("hut").plan()),
                Lifetime.UNTIL_WALLS_ARE_WIPED,
                "patched walls",
                new Conflict("hut:", "barn:", "patched walls hut"));
    }

    private static StateCase planted() {
        return new StateCase(
                changing(StateCase::plant),
                reading(world -> plantedIn(world)
                        .map(instance ->
                                instance.index() + " " + instance.planted().planting())
                        .toList()),
                Lifetime.UNTIL_PLANTED_ARE_WIPED,
                "planted",
                new Conflict("grove:", "copse:", "planted grove"));
    }

    private static StateCase plantedState() {
        return new StateCase(
                changing(world -> world.hit(SavedWorldFixture.chop(plant(world).index(), 1))
                        .finish()),
                reading(world -> plantedIn(world)
                        .filter(instance -> instance.state() != InstanceState.STANDING)
                        .map(Instance::remaining)
                        .toList()),
                Lifetime.UNTIL_PLANTED_OR_RESOURCES_ARE_WIPED,
                "planted",
                new Conflict("grove:", "copse:", "planted grove"));
    }

    private static Instance plant(World world) {
        return world.construction()
                .plant(
                        Fragments.planting(
                                "grove", "{key: first, mesh: Oak, at: [5, 70, 0], yaw: 30, scale: 2, owner: ann}"),
                        null);
    }

    private static Stream<Instance> plantedIn(World world) {
        return world.resources().spawner("grove").after(Protocol.FIRST_PLANTED_INDEX - 1);
    }

    private static StateCase blocker() {
        return new StateCase(
                changing(world -> world.putBlocker(new Blocker("barn", "building", new Vec3(300, 1, 2), 4), null)),
                reading(world -> world.resources().blockers().after("").toList()),
                Lifetime.UNTIL_BLOCKERS_ARE_WIPED,
                "blockers",
                null);
    }

    private static StateCase territory() {
        String claim = "{owner: clan, circle: {center: [400, 0], radius: 9}, access: {build: owner, damage: nobody}, "
                + "respawn: {seasons: [winter]}}";
        return new StateCase(
                changing(world -> {
                    world.resources().removeTerritory("common");
                    world.putTerritory(Fragments.territory("claim", claim, world.definition()));
                }),
                reading(world -> world.resources().territories()),
                Lifetime.UNTIL_TERRITORIES_ARE_WIPED,
                "territories",
                new Conflict("winter", "autumn", "season winter"));
    }

    private static StateCase season() {
        return new StateCase(
                changing(world -> world.resources().beginSeason("winter")),
                reading(world -> world.resources().season()),
                Lifetime.SURVIVES_WIPES,
                "season",
                new Conflict("winter", "autumn", "season winter"));
    }

    /** The head is written with every commit, and holds the world's time. */
    private static StateCase head() {
        return new StateCase(
                changing(world -> {
                    world.clock().advanceTo(60_000, 0);
                    world.resources().beginSeason("winter");
                }),
                reading(world -> world.clock().nowMillis()),
                Lifetime.SURVIVES_WIPES,
                null,
                null);
    }

    private static StateCase networkSettings() {
        return new StateCase(
                SavedWorldFixture::addEveryKindOfState,
                fixture -> fixture.hosted().clients().settings(),
                Lifetime.SURVIVES_WIPES,
                "settings",
                null);
    }

    private static StateCase retryRecord(Saved.Kind kind, Consumer<SavedWorldFixture> request) {
        return new StateCase(request, fixture -> stored(fixture, kind), Lifetime.ONE_INCARNATION, null, null);
    }

    private static Consumer<SavedWorldFixture> changing(Consumer<World> change) {
        return fixture -> fixture.change(change);
    }

    private static Function<SavedWorldFixture, Object> reading(Function<World, Object> read) {
        return fixture -> fixture.service().read(fixture.name(), read);
    }
}
