package dev.coppice.client;

import dev.coppice.protocol.Proto;
import java.util.List;

/** A client's own view of its link, for a game to draw. Rates are over the last five seconds. Immutable. */
public final class NetStats {
    private final Link link;
    private final Totals totals;
    private final List<Shard> shards;

    /** The connection. */
    public sealed interface Link {
        boolean connected();

        Proto.Role role();

        /** As the server last measured it, or -1. */
        int pingMillis();

        long bytesInPerSecond();

        long bytesOutPerSecond();

        long itemsPerSecond();

        /** This connection's budget. */
        long maxBytesPerSecond();

        int reconnects();
    }

    /** The state. */
    public sealed interface Totals {
        long version();

        int worldHash();

        /** The instances and cells that differ from the layout. */
        long items();

        long desyncs();
    }

    /** A wall, or a chunk of a spawner, in which the client holds something. */
    public sealed interface Shard {
        int id();

        /** Of its wall or spawner. */
        String name();

        boolean isWall();

        ShardStatus status();

        int hash();

        long epoch();

        long bytesPerSecond();
    }

    record LinkRow(
            boolean connected,
            Proto.Role role,
            int pingMillis,
            long bytesInPerSecond,
            long bytesOutPerSecond,
            long itemsPerSecond,
            long maxBytesPerSecond,
            int reconnects)
            implements Link {}

    record TotalsRow(long version, int worldHash, long items, long desyncs) implements Totals {}

    record ShardRow(int id, String name, boolean isWall, ShardStatus status, int hash, long epoch, long bytesPerSecond)
            implements Shard {}

    NetStats(Link link, Totals totals, List<Shard> shards) {
        this.link = link;
        this.totals = totals;
        this.shards = shards;
    }

    public Link link() {
        return link;
    }

    public Totals totals() {
        return totals;
    }

    /** The busiest first. */
    public List<Shard> shards() {
        return shards;
    }
}
