package dev.coppice.client;

import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.protocol.shape.Ray;
import dev.coppice.protocol.shape.Span;
import dev.coppice.protocol.shape.Vector3;
import dev.coppice.protocol.shape.WallShape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The client's copy of the world. Outside its view, everything reads as the layout has it. Not thread-safe: read it in a
 * callback, or through {@link CoppiceClient#read}. Asking for the items of a spawner or wall that it does not know
 * throws {@link IllegalArgumentException}.
 */
public final class Replica {
    final ShardTable shards;
    long version;
    List<Proto.Material> materials = List.of();

    private final Proto.Layout layout;
    private final Set<String> staleSpawners = new TreeSet<>();

    Replica(Proto.Layout layout, Map<String, Integer> builtFor) {
        this.layout = layout;
        this.shards = new ShardTable(layout);
        builtFor.forEach((spawner, hash) -> {
            if (!hash.equals(layoutHash(spawner))) {
                staleSpawners.add(spawner);
            }
        });
    }

    /** The world's types, spawners, walls and tools. */
    public Proto.Layout layout() {
        return layout;
    }

    /** The walls that stand now: the layout's, less those removed, and those built since. */
    public List<Proto.Wall> walls() {
        return shards.walls
                .all()
                .filter(wall -> wall.stands)
                .map(wall -> wall.wall)
                .toList();
    }

    /** The wall that stands under this name, or null. */
    public Proto.@Nullable Wall wall(String name) {
        ItemStore.OfWall store = shards.walls.standing(name);
        return store == null ? null : store.wall;
    }

    /** The layout's spawner of this name, or null. */
    public Proto.@Nullable Spawner spawner(String name) {
        ItemStore.OfSpawner store = shards.spawners.get(name);
        return store == null ? null : store.spawner;
    }

    /** The world's material of this name, or null if the server has not described it. */
    public Proto.@Nullable Material material(String name) {
        return materials.stream()
                .filter(material -> material.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The spawners that this game was built for another layout of. The server sends nothing about them. */
    public Set<String> staleSpawners() {
        return Collections.unmodifiableSet(staleSpawners);
    }

    /** The replica holds every change in its view up to this world version. It is 0 until the client has caught up. */
    public long version() {
        return version;
    }

    /** A planted instance that the client does not hold is {@link InstanceState#REMOVED}. */
    public InstanceState state(String spawner, int index) {
        ItemStore store = ofSpawner(spawner);
        if (index < Protocol.FIRST_PLANTED_INDEX) {
            return InstanceState.of(store.items.get(index));
        }
        Proto.Planted instance = plantedInstance(index);
        return instance == null ? InstanceState.REMOVED : InstanceState.ofCode(instance.getState());
    }

    /** The indices of the planted instances in view, of all spawners, sorted. */
    public int[] planted() {
        return indices(shards.planted);
    }

    /** Null if there is none with this index in view. */
    public Proto.@Nullable Planted plantedInstance(int index) {
        return ItemStore.OfPlanted.parse(shards.planted.items.get(index));
    }

    /** The share of a wall's material that is left, which is 0 once it is wholly destroyed. It reads each damaged cell. */
    public double shareLeft(String wall) {
        return ((ItemStore.OfWall) ofWall(wall)).shareLeft();
    }

    /** The indices of a spawner's instances that are not standing, sorted. */
    public int[] hidden(String spawner) {
        return indices(ofSpawner(spawner));
    }

    /** Cell {@code row * columns + column}. */
    public WallCell cell(String wall, int cell) {
        return WallCell.of(ofWall(wall).items.get(cell));
    }

    /** The indices of a wall's cells that are not intact, sorted. */
    public int[] damagedCells(String wall) {
        return indices(ofWall(wall));
    }

    /** Whether any of a wall's cells is not intact. */
    public boolean isDamaged(String wall) {
        return !ofWall(wall).items.isEmpty();
    }

    /** The first wall material between two points, or null. It is what the server would answer, for the walls in view. */
    public @Nullable RayHit raycast(Proto.Vec3 from, Proto.Vec3 to) {
        Ray.Contact contact = Ray.cast(walls(), this::shapeOf, Vector3.of(from), Vector3.of(to));
        return contact == null ? null : new RayHit(contact);
    }

    /** The world hash of what it holds. This reads every changed item. */
    public int hash() {
        return Stream.of(shards.spawners.values().stream(), shards.walls.all(), Stream.of(shards.planted))
                .<ItemStore>flatMap(stores -> stores)
                .mapToInt(store -> store.shareOfWorldHash(store.hash()))
                .sum();
    }

    @Nullable
    Integer layoutHash(String name) {
        Proto.Spawner spawner = spawner(name);
        return spawner == null ? null : spawner.getLayoutHash();
    }

    private WallShape shapeOf(Proto.Wall wall) {
        ItemStore store = ofWall(wall.getName());
        return new WallShape(wall, index -> {
            WallCell cell = WallCell.of(store.items.get(index));
            return subCell -> Span.eroded(cell.front(subCell), cell.back(subCell));
        });
    }

    private ItemStore ofSpawner(String name) {
        return known(shards.spawners.get(name), "spawner", name);
    }

    private ItemStore ofWall(String name) {
        return known(shards.walls.standing(name), "wall", name);
    }

    private static ItemStore known(@Nullable ItemStore store, String kind, String name) {
        if (store == null) {
            throw new IllegalArgumentException("there is no " + kind + " named '" + name + "'");
        }
        return store;
    }

    private static int[] indices(ItemStore store) {
        var indices = new IntArrayList();
        store.items.forEachInt((index, value) -> indices.addInt(index));
        int[] sorted = indices.toIntArray();
        Arrays.sort(sorted);
        return sorted;
    }
}
