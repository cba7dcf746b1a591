package dev.coppice.client;

import static java.util.Objects.requireNonNull;

import dev.coppice.protocol.ItemUpdate;
import dev.coppice.protocol.MalformedException;
import dev.coppice.protocol.Proto;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that the client holds, by shard, and how updates change it. */
final class HeldShards {
    final Map<String, Holding.OfSpawner> spawners = new HashMap<>();
    final WallsByName walls = new WallsByName();

    private final TreeMap<Integer, Holding.OfSpawner> spawnersByFirstShard = new TreeMap<>();
    private final Map<Integer, HeldShard> shards = new HashMap<>();

    /** Hears of each update once it has been applied. */
    interface Observer {
        void updated(HeldShard shard, Proto.ShardUpdate update);

        /** The client holds nothing of it any more, and rightly so. */
        void dropped(int shard);

        /** It is for a wall whose geometry never came, so it could not be applied. */
        void unknown(Proto.ShardUpdate update);
    }

    private record Decoded(Proto.ShardUpdate update, Holding.@Nullable OfWall wall, List<ItemUpdate> items) {}

    HeldShards(Proto.Layout layout) {
        for (Proto.Spawner spawner : layout.getSpawnersList()) {
            var holding = new Holding.OfSpawner(spawner);
            if (spawners.put(spawner.getName(), holding) != null) {
                throw new MalformedException("the layout has two spawners of one name");
            }
            if (spawner.getChunks() > 0) {
                spawnersByFirstShard.put(spawner.getFirstShard(), holding);
            }
        }
        var unheard = new Batch();
        for (Proto.Wall wall : layout.getWallsList()) {
            if (holdingOf(wall.getShard()) != null || walls.standing(wall.getName()) != null) {
                throw new MalformedException("a wall of the layout has a name or a shard that is taken");
            }
            walls.add(new Holding.OfWall(wall, true), unheard, false);
        }
    }

    Collection<HeldShard> all() {
        return shards.values();
    }

    @Nullable
    HeldShard get(int id) {
        return shards.get(id);
    }

    /** Sorted. */
    int[] ids(Predicate<HeldShard> which) {
        return shards.values().stream()
                .filter(which)
                .mapToInt(shard -> shard.id)
                .sorted()
                .toArray();
    }

    /** The world hash, from what each shard hashed to when it was last looked at. */
    int seenHash() {
        var sums = new HashMap<Holding, Integer>();
        shards.values().forEach(shard -> sums.merge(shard.holding, shard.seenHash, Integer::sum));
        return sums.entrySet().stream()
                .mapToInt(sum -> sum.getKey().shareOfWorldHash(sum.getValue()))
                .sum();
    }

    /** Decodes all of the updates before it applies any, so that a malformed one changes nothing. */
    void apply(List<Proto.ShardUpdate> updates, Batch batch, Observer observer) {
        for (Decoded decoded : decode(updates)) {
            Proto.ShardUpdate update = decoded.update();
            int id = update.getShard();
            boolean live = update.getKind() == Proto.UpdateKind.UPDATE_KIND_LIVE;
            if (update.getLeft() || update.getRemoved()) {
                drop(id, update.getRemoved(), batch, live && update.getRemoved());
                observer.dropped(id);
                continue;
            }
            Holding.OfWall wall = decoded.wall();
            if (wall != null && walls.ofShard(id) == null) {
                walls.add(wall, batch, live);
            }
            HeldShard shard = open(id);
            if (shard == null) {
                observer.unknown(update);
            } else {
                shard.apply(update, decoded.items(), batch);
                observer.updated(shard, update);
            }
        }
    }

    void corrupt(Proto.Item item, Batch batch) {
        HeldShard shard = open(item.getShard());
        if (shard != null && item.getIndex() >= 0 && item.getIndex() < shard.holding.size()) {
            shard.corrupt(item.getIndex(), batch);
        }
    }

    /** Goes back to the layout. */
    void clear(Batch batch) {
        List.copyOf(shards.keySet()).forEach(id -> drop(id, false, batch, false));
    }

    /** Forgets a shard that matches the server's, if there is nothing in it. */
    void tidy(HeldShard shard) {
        if (shard.isEmpty() && !shard.isBeingReplaced()) {
            shards.remove(shard.id);
        }
    }

    private List<Decoded> decode(List<Proto.ShardUpdate> updates) {
        var decoded = new ArrayList<Decoded>();
        var built = new HashMap<Integer, Holding.OfWall>();
        for (Proto.ShardUpdate update : updates) {
            int id = update.getShard();
            Holding holding = built.containsKey(id) ? built.get(id) : holdingOf(id);
            Holding.OfWall wall = null;
            if (update.hasWall()) {
                wall = new Holding.OfWall(
                        update.getWall().toBuilder().setShard(id).build(), false);
                if (holding != null && !wall.isShapedLike(holding)) {
                    throw new MalformedException("shard " + id + " is already something other than this wall");
                }
                built.put(id, wall);
                holding = wall;
            }
            List<ItemUpdate> items = holding == null
                    ? List.of()
                    : holding.decode(update.getItems().toByteArray());
            decoded.add(new Decoded(update, wall, items));
        }
        return decoded;
    }

    private void drop(int id, boolean removed, Batch batch, boolean live) {
        HeldShard shard = shards.remove(id);
        Holding.OfWall wall = walls.ofShard(id);
        if (wall != null && (removed || !wall.inLayout)) {
            walls.setRemoved(wall, true, batch, live);
        }
        if (shard != null) {
            shard.clear(batch);
        }
        if (wall != null && wall.inLayout && removed) {
            open(id);
        } else if (wall != null && wall.inLayout) {
            walls.setRemoved(wall, false, batch, live);
        }
    }

    private @Nullable HeldShard open(int id) {
        return shards.computeIfAbsent(id, unopened -> {
            Holding holding = holdingOf(id);
            return holding == null ? null : new HeldShard(id, holding);
        });
    }

    private @Nullable Holding holdingOf(int shard) {
        var below = spawnersByFirstShard.floorEntry(shard);
        boolean isChunk = below != null
                && shard - below.getKey() < below.getValue().spawner.getChunks();
        return isChunk ? requireNonNull(below).getValue() : walls.ofShard(shard);
    }
}
