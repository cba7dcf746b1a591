package dev.coppice.world.planting;

import static java.util.Objects.requireNonNull;

import dev.coppice.limit.ConflictException;
import dev.coppice.limit.HeapSizes;
import dev.coppice.limit.Limits;
import dev.coppice.world.change.ChangeLog;
import dev.coppice.world.space.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A world's planted instances, by index, key, place and time of growth. It logs each change. Only the world's loop may call it. */
public final class PlantedInstances {
    /** One with no key: its two objects, and its entries here and in replication. */
    private static final int BYTES_EACH = 32 + 72 + 56 + 2 * HeapSizes.TREE_MAP_ENTRY + 40;

    private static final int KEY_ENTRY_BYTES = 48;
    private static final int SQUARE_BYTES = 96;
    private static final int OWNER_BYTES = 64;
    private static final double SQUARE_METRES = 8;

    private static final class OfSpawner {
        final NavigableMap<Integer, PlantedInstance> byIndex = new TreeMap<>();
        final Map<String, PlantedInstance> byKey = new HashMap<>();
    }

    private final ChangeLog log;
    private final Map<String, OfSpawner> bySpawner = new HashMap<>();
    private Long2ObjectHashMap<List<PlantedInstance>> bySquare = new Long2ObjectHashMap<>();
    private List<@Nullable PlantedInstance> bySlot = new ArrayList<>();
    private IntArrayList freeSlots = new IntArrayList();
    private Map<String, Integer> countsByOwner = new HashMap<>();
    private final NavigableSet<PlantedInstance> growing = new TreeSet<>(
            Comparator.comparingLong(PlantedInstance::growsAtMillis).thenComparingInt(PlantedInstance::index));
    private int nextIndex = Planting.FIRST_INDEX;
    private long textBytes;

    public PlantedInstances(ChangeLog log) {
        this.log = log;
    }

    /** The most that planting it adds to the heap. */
    public static long maxBytesOf(Planting planting) {
        return (long) BYTES_EACH + SQUARE_BYTES + keyBytes(planting) + OWNER_BYTES + HeapSizes.of(planting.owner());
    }

    public long memoryBytes() {
        return (long) BYTES_EACH * size() + (long) SQUARE_BYTES * bySquare.size() + textBytes;
    }

    public int size() {
        return bySlot.size() - freeSlots.size();
    }

    /** How many slots have ever been in use at once. */
    public int slots() {
        return bySlot.size();
    }

    public @Nullable PlantedInstance inSlot(int slot) {
        return bySlot.get(slot);
    }

    public NavigableMap<Integer, PlantedInstance> of(String spawner) {
        OfSpawner own = bySpawner.get(spawner);
        return own == null ? Collections.emptyNavigableMap() : Collections.unmodifiableNavigableMap(own.byIndex);
    }

    public @Nullable PlantedInstance withKey(String spawner, String key) {
        OfSpawner own = bySpawner.get(spawner);
        return own == null ? null : own.byKey.get(key);
    }

    public int ownedBy(String owner) {
        return countsByOwner.getOrDefault(owner, 0);
    }

    /** Whether some instance has or once had this index. No index is given out twice. */
    public boolean hasGivenOut(int index) {
        return index >= Planting.FIRST_INDEX && index < nextIndex;
    }

    /** Those of each square of ground that a box overlaps. Each square is read only when it is reached. */
    public Iterator<List<PlantedInstance>> squaresOver(Box box) {
        if (bySquare.isEmpty()) {
            return Collections.emptyIterator();
        }
        int firstColumn = square(box.min().x());
        int firstRow = square(box.min().y());
        int columns = square(box.max().x()) - firstColumn + 1;
        return IntStream.range(0, columns * (square(box.max().y()) - firstRow + 1))
                .mapToObj(number -> bySquare.getOrDefault(
                        key(firstColumn + number % columns, firstRow + number / columns), List.of()))
                .iterator();
    }

    /** The one that grows soonest, or null. */
    public @Nullable PlantedInstance nextToGrow() {
        return growing.isEmpty() ? null : growing.first();
    }

    /** Throws {@link ConflictException} if the world or that place has as many as it may. */
    public PlantedInstance add(Planting planting) {
        String full = whyNoRoomFor(planting);
        if (full != null) {
            throw new ConflictException(full);
        }
        return restore(nextIndex, planting);
    }

    /** Null if there is room. */
    public @Nullable String whyNoRoomFor(Planting planting) {
        if (size() >= Limits.PLANTED_PER_WORLD || nextIndex == Integer.MAX_VALUE) {
            return "a world can have at most " + Limits.PLANTED_PER_WORLD + " planted instances at once, and "
                    + (Integer.MAX_VALUE - Planting.FIRST_INDEX) + " until they are wiped";
        }
        return bySquare.getOrDefault(squareOf(planting), List.of()).size() >= Limits.PLANTED_PER_SQUARE
                ? "at most " + Limits.PLANTED_PER_SQUARE + " instances can be planted in one square of 8 by 8 m"
                : null;
    }

    public PlantedInstance restore(int index, Planting planting) {
        restoreNextIndex(index + 1);
        if (freeSlots.isEmpty()) {
            freeSlots.addInt(bySlot.size());
            bySlot.add(null);
        }
        var planted = new PlantedInstance(index, freeSlots.popInt(), planting);
        bySlot.set(planted.slot, planted);
        OfSpawner own = bySpawner.computeIfAbsent(planting.spawner(), first -> new OfSpawner());
        own.byIndex.put(index, planted);
        if (planting.key() != null) {
            own.byKey.put(planting.key(), planted);
        }
        bySquare.computeIfAbsent(squareOf(planting), first -> new ArrayList<>(2))
                .add(planted);
        count(planting, 1);
        log.add(Planting.KIND, index, null, planting);
        return planted;
    }

    public int nextIndex() {
        return nextIndex;
    }

    /** Drops them all at once, and logs nothing. Indices go on from where they were. */
    public void clear() {
        bySpawner.clear();
        bySquare = new Long2ObjectHashMap<>();
        bySlot = new ArrayList<>();
        freeSlots = new IntArrayList();
        countsByOwner = new HashMap<>();
        growing.clear();
        textBytes = 0;
    }

    public void restoreNextIndex(int saved) {
        nextIndex = Math.max(nextIndex, saved);
    }

    public void remove(PlantedInstance planted) {
        Planting planting = planted.planting;
        growAt(planted, Long.MAX_VALUE);
        OfSpawner own = requireNonNull(bySpawner.get(planting.spawner()));
        own.byIndex.remove(planted.index);
        own.byKey.remove(planting.key());
        List<PlantedInstance> square = requireNonNull(bySquare.get(squareOf(planting)));
        square.remove(planted);
        if (square.isEmpty()) {
            bySquare.remove(squareOf(planting));
        }
        bySlot.set(planted.slot, null);
        freeSlots.addInt(planted.slot);
        planted.slot = -1;
        count(planting, -1);
        log.add(Planting.KIND, planted.index, planting, null);
    }

    public void setMesh(PlantedInstance planted, String mesh, long sinceMillis) {
        Planting before = planted.planting;
        planted.planting = before.growingAs(mesh, sinceMillis);
        log.add(Planting.KIND, planted.index, before, planted.planting);
    }

    /** {@link Long#MAX_VALUE} is never. */
    public void growAt(PlantedInstance planted, long millis) {
        if (planted.growsAtMillis != Long.MAX_VALUE) {
            growing.remove(planted);
        }
        planted.growsAtMillis = millis;
        if (millis != Long.MAX_VALUE) {
            growing.add(planted);
        }
    }

    private void count(Planting planting, int sign) {
        int owners = countsByOwner.size();
        countsByOwner.merge(planting.owner(), sign, (count, more) -> count + more == 0 ? null : count + more);
        textBytes += (long) sign * keyBytes(planting)
                + (long) (countsByOwner.size() - owners) * (OWNER_BYTES + HeapSizes.of(planting.owner()));
    }

    private static int keyBytes(Planting planting) {
        return planting.key() == null ? 0 : KEY_ENTRY_BYTES + HeapSizes.of(planting.key());
    }

    private static long squareOf(Planting planting) {
        return key(square(planting.x()), square(planting.y()));
    }

    private static int square(double coordinate) {
        return (int) Math.floor(coordinate / SQUARE_METRES);
    }

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
