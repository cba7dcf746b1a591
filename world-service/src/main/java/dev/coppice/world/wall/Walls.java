package dev.coppice.world.wall;

import dev.coppice.world.limit.ConflictException;
import dev.coppice.world.limit.Limits;
import dev.coppice.world.limit.UnknownNameException;
import dev.coppice.world.space.Box;
import dev.coppice.world.space.BoxIndex;
import dev.coppice.world.space.Vec3;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A world's walls: those of its layout, and those that are built while it runs. Only the world's loop may call it. */
public final class Walls {
    /** How far from a wall a point can be and still mean that wall. */
    static final double POINT_REACH_METRES = 0.1;

    private final NavigableMap<String, Wall> byName = new TreeMap<>();
    private final BoxIndex<Wall> index = new BoxIndex<>();
    private final Map<BreakPattern.Baking, BreakPattern> baked = new HashMap<>();
    private final Collider collider = new Collider(index);
    private final Support support;
    private final Erosion erosion;
    private final WallLog log;
    private final long seed;
    private int nextId;
    private long subCells;

    public Walls(List<WallPlan> layout, long seed, WallLog log) {
        this.log = log;
        this.seed = seed;
        this.support = new Support(index, log);
        this.erosion = new Erosion(index, collider, support, log);
        layout.forEach(plan -> add(plan, true));
    }

    public Collider collider() {
        return collider;
    }

    public Erosion erosion() {
        return erosion;
    }

    /** How often support has been worked out. */
    public long structurePasses() {
        return support.passes();
    }

    /** In order of name. */
    public NavigableMap<String, Wall> all() {
        return Collections.unmodifiableNavigableMap(byName);
    }

    /** With those of the layout, and those that have been removed. */
    public int everMade() {
        return nextId;
    }

    /** Throws {@link UnknownNameException} if there is no such wall. */
    public Wall named(String name) {
        Wall wall = byName.get(name);
        if (wall == null) {
            throw UnknownNameException.of("wall", name);
        }
        return wall;
    }

    /** The names of the walls that are joined directly to one. */
    public List<String> joinedTo(Wall wall) {
        return support.joinedTo(wall).stream().map(Wall::name).sorted().toList();
    }

    /** The wall that a point means, or null. */
    public @Nullable Wall at(Vec3 point) {
        return index.overlapping(Box.around(point, POINT_REACH_METRES)).stream()
                .filter(wall -> wall.distanceTo(point) <= POINT_REACH_METRES)
                .min(Comparator.comparingDouble((Wall wall) -> wall.distanceTo(point))
                        .thenComparingInt(Wall::id))
                .orElse(null);
    }

    /** Builds a wall, unless the very same one is there already. */
    public void spawn(WallPlan plan) {
        Wall existing = byName.get(plan.name());
        if (existing != null && existing.plan().equals(plan)) {
            return;
        }
        if (existing != null) {
            throw new ConflictException("another wall is named '" + plan.name() + "'; remove it first");
        }
        if (byName.size() >= Limits.WALLS_PER_WORLD || subCells + plan.subCells() > Limits.SUB_CELLS_PER_WORLD) {
            throw new ConflictException("a world can have at most " + Limits.WALLS_PER_WORLD + " walls and "
                    + Limits.SUB_CELLS_PER_WORLD + " sub-cells");
        }
        Wall wall = add(plan, false);
        log.changed(new WallChange.Spawned(wall, log.nextVersion()));
        support.afterSpawning(wall);
    }

    /** Makes every cell intact. What then has nothing to stand on falls again. */
    public void repair(Wall wall) {
        if (wall.damagedCells() == 0) {
            return;
        }
        for (int cell : wall.damagedIndices()) {
            wall.put(cell, null);
            log.changed(new WallChange.OfCell(wall, cell, null, 0, true, log.nextVersion()));
        }
        support.afterRepairing(wall);
    }

    /** Takes a wall away. What it held up falls. */
    public void remove(Wall wall) {
        List<Wall> neighbours = support.joinedTo(wall);
        support.remove(wall);
        var footings = new HashMap<String, Set<WallPlan.Edge>>();
        neighbours.stream()
                .filter(other -> !other.builtOn.isEmpty())
                .forEach(other -> footings.put(other.name(), Set.copyOf(other.builtOn)));
        forget(wall, footings);
    }

    // These put back what was saved, before anything is hit. What had to fall has fallen, so support is left alone.

    public void restoreRemoval(Wall wall) {
        index.remove(wall, wall.bounds());
        forget(wall, Map.of());
    }

    public void restoreBuilt(WallPlan plan) {
        log.changed(new WallChange.Spawned(add(plan, false), log.nextVersion()));
    }

    public void restoreFooting(Wall wall, Set<WallPlan.Edge> edges) {
        wall.builtOn.addAll(edges);
    }

    public void restoreCell(Wall wall, int index, byte[] bytes) {
        var cell = new Cell(bytes);
        wall.put(index, cell);
        log.changed(new WallChange.OfCell(wall, index, cell, 0, true, log.nextVersion()));
    }

    private void forget(Wall wall, Map<String, Set<WallPlan.Edge>> footings) {
        byName.remove(wall.name());
        subCells -= wall.plan().subCells();
        log.changed(new WallChange.Removed(wall, footings, log.nextVersion()));
    }

    private Wall add(WallPlan plan, boolean inLayout) {
        var wall = new Wall(nextId++, plan, pattern(plan, inLayout), inLayout);
        byName.put(plan.name(), wall);
        index.add(wall, wall.bounds());
        subCells += plan.subCells();
        return wall;
    }

    private BreakPattern pattern(WallPlan plan, boolean inLayout) {
        Mask mask = plan.material().mask();
        if (mask == null) {
            return BreakPattern.noise(seed, plan.name());
        }
        var baking = BreakPattern.Baking.of(mask, plan);
        // Only the layout's are kept for sharing, so that a run-time wall's goes when it does.
        return inLayout || baked.containsKey(baking)
                ? baked.computeIfAbsent(baking, BreakPattern.Baking::bake)
                : baking.bake();
    }
}
