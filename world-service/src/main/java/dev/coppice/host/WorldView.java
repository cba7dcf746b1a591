package dev.coppice.host;

import dev.coppice.protocol.Hashes;
import org.jspecify.annotations.Nullable;

/** A world as the routes list it. One that no node of a cluster serves has only its name. */
public record WorldView(
        String name,
        @Nullable Integer instances,
        @Nullable Integer spawners,
        @Nullable Integer walls,
        @Nullable Integer clients,
        @Nullable String hash,
        @Nullable Long version,
        @Nullable String layout,
        @Nullable Long incarnation,
        @Nullable Long clockMillis) {
    public static WorldView of(HostedWorld world) {
        Summary summary = world.summary();
        return new WorldView(
                world.name(),
                world.definition().instances(),
                world.definition().spawners().size(),
                summary.walls(),
                summary.clients(),
                Hashes.hex(summary.hash()),
                summary.version(),
                Hashes.hex(world.layout().hash()),
                world.incarnation(),
                summary.worldMillis());
    }

    public static WorldView unserved(String name) {
        return new WorldView(name, null, null, null, null, null, null, null, null, null);
    }
}
