package dev.coppice.rest.route;

import static java.util.Objects.requireNonNull;

import dev.coppice.host.HostedWorld;
import dev.coppice.host.command.Access;
import dev.coppice.host.command.Requires;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.limit.Require;
import dev.coppice.rest.body.Page;
import dev.coppice.rest.body.QueryValues;
import dev.coppice.rest.body.WallView;
import dev.coppice.world.space.Area;
import dev.coppice.world.wall.Cell;
import dev.coppice.world.wall.CellMap;
import dev.coppice.world.wall.Wall;
import dev.coppice.world.wall.WallImage;
import dev.coppice.world.wall.WallPlan;
import dev.coppice.world.wall.edit.Walls;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = Routes.WORLD + "/walls", produces = Routes.JSON)
final class WallRoutes {
    private final WorldRegistry worlds;

    WallRoutes(WorldRegistry worlds) {
        this.worlds = worlds;
    }

    /** A damaged cell, with each sub-cell's erosion in 255ths of the thickness. */
    record CellView(int cell, int column, int row, boolean fallen, List<Integer> front, List<Integer> back) {
        static CellView of(WallPlan plan, CellMap cells, int index) {
            Cell cell = requireNonNull(cells.get(index));
            return new CellView(
                    index,
                    index % plan.columns(),
                    index / plan.columns(),
                    cell.fallen(),
                    IntStream.range(0, cell.subCells()).map(cell::front).boxed().toList(),
                    IntStream.range(0, cell.subCells()).map(cell::back).boxed().toList());
        }
    }

    @Operation(summary = "List the walls")
    @GetMapping
    @Requires(Access.READ)
    CompletableFuture<Page<WallView>> walls(
            @PathVariable String world,
            @RequestParam(defaultValue = "") String after,
            @RequestParam(defaultValue = Page.DEFAULT_LIMIT) int limit,
            @RequestParam(required = false) @Nullable String owner,
            @Parameter(description = "x,y,radius or minX,minY,maxX,maxY") @RequestParam(required = false) @Nullable
                    String area) {
        Area within = area == null ? null : QueryValues.area(area);
        String ownedBy = owner == null ? null : Require.name("owner", owner);
        return worlds.named(world)
                .read((state, shards) -> Page.of(
                        matching(state.walls(), ownedBy, within, after),
                        limit,
                        Wall::name,
                        wall -> WallView.inList(wall, shards)));
    }

    /** In order of name. */
    private static Stream<Wall> matching(Walls walls, @Nullable String owner, @Nullable Area area, String after) {
        if (owner == null && area != null) {
            return walls.overlapping(area.bounds()).stream()
                    .filter(wall -> wall.name().compareTo(after) > 0 && area.overlaps(wall.bounds()))
                    .sorted(Comparator.comparing(Wall::name));
        }
        return (owner == null ? walls.all() : walls.ownedBy(owner))
                .tailMap(after, false).values().stream().filter(wall -> area == null || area.overlaps(wall.bounds()));
    }

    @Operation(summary = "One wall, now or as it was at a time")
    @GetMapping("/{wall}")
    @Requires(Access.READ)
    CompletableFuture<WallView> wall(
            @PathVariable String world,
            @PathVariable String wall,
            @Parameter(description = "An instant, or a duration ago such as 2h")
                    @RequestParam(required = false)
                    @Nullable
                    String time) {
        if (time != null) {
            return wallAt(world, wall, time).thenApply(WallView::inThePast);
        }
        record Found(WallView view, WallPlan plan, boolean built) {}
        HostedWorld hosted = worlds.named(world);
        return hosted.read(state -> state.walls().findJoints(state.walls().named(wall)), (state, shards) -> {
                    Wall named = state.walls().named(wall);
                    return new Found(WallView.inFull(named, state, shards), named.plan(), !named.isInLayout());
                })
                // A worst case can take seconds the first time, so it is worked out off the loop.
                .thenApplyAsync(
                        found -> found.view().withWarnings(hosted.wallWarnings().of(found.plan(), found.built())));
    }

    @Operation(summary = "List a wall's damaged cells, now or as they were at a time")
    @GetMapping("/{wall}/cells")
    @Requires(Access.READ)
    CompletableFuture<Page<CellView>> cells(
            @PathVariable String world,
            @PathVariable String wall,
            @RequestParam(defaultValue = "-1") int after,
            @RequestParam(defaultValue = "4096") int limit,
            @Parameter(description = "An instant, or a duration ago such as 2h")
                    @RequestParam(required = false)
                    @Nullable
                    String time) {
        CompletableFuture<WallImage> image = time != null
                ? wallAt(world, wall, time)
                : worlds.named(world)
                        .read((state, shards) -> state.walls().named(wall).image());
        return image.thenApplyAsync(found -> Page.of(
                found.cells().damagedIndices().filter(index -> index > after).boxed(),
                limit,
                index -> index,
                index -> CellView.of(found.plan(), found.cells(), index)));
    }

    private CompletableFuture<WallImage> wallAt(String world, String wall, String time) {
        return worlds.named(world).history().wallAt(wall, QueryValues.time("time", time, worlds.systemMillis()));
    }
}
