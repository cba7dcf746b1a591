package dev.coppice.host.lifecycle;

import dev.coppice.limit.Limits;
import dev.coppice.storage.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The saved states of worlds that are about to move here, read while they still played. There is at most one for each
 * world, and it is mostly in a scratch file. Thread-safe.
 */
final class PreloadedStates {
    private final Map<String, Store.Snapshot> byWorld = new ConcurrentHashMap<>();

    /** Takes the state over, and releases it if its world does not come. */
    void put(String world, Store.Snapshot state) {
        Store.Snapshot replaced = byWorld.put(world, state);
        if (replaced != null) {
            replaced.state().release();
        }
        CompletableFuture.delayedExecutor(Limits.PRELOADED_STATE_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    if (byWorld.remove(world, state)) {
                        state.state().release();
                    }
                });
    }

    /** The caller must release it. */
    Store.@Nullable Snapshot take(String world) {
        return byWorld.remove(world);
    }
}
