package dev.coppice.replication;

import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The shards in one view. Each flush goes through them all, and they seldom change, so they are kept as an array too. */
final class ShardSet {
    private final Int2ObjectHashMap<Shard> byId = new Int2ObjectHashMap<>();
    private Shard @Nullable [] all;

    boolean contains(int id) {
        return byId.containsKey(id);
    }

    int size() {
        return byId.size();
    }

    /** Later changes leave this array as it is. */
    Shard[] all() {
        if (all == null) {
            all = byId.values().toArray(new Shard[0]);
        }
        return all;
    }

    void add(Shard shard) {
        byId.put(shard.id, shard);
        all = null;
    }

    void remove(Shard shard) {
        byId.remove(shard.id);
        all = null;
    }

    void clear() {
        byId.clear();
        all = null;
    }
}
