package dev.coppice.cluster;

import dev.coppice.host.Tenancy;
import dev.coppice.host.WorldView;
import dev.coppice.host.Worlds;
import dev.coppice.storage.FencedException;
import dev.coppice.storage.Store;
import dev.coppice.storage.WorldRow;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what this node's {@link WorldEntity entities} ask, on a thread of its own, since loading blocks. */
final class Keeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

    final Tenancy tenancy;
    final AtomicLong takeovers = new AtomicLong();
    final AtomicLong losses = new AtomicLong();

    private final Node self;
    private final Rights rights;
    private final Worlds worlds;
    private final Store store;
    private final Set<String> reconciling = ConcurrentHashMap.newKeySet();
    /** Each world has at most three tasks here. */
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(work -> new Thread(work, "cluster-keeper"));

    Keeper(Node self, Rights rights, Tenancy tenancy, Worlds worlds, Store store) {
        this.self = self;
        this.rights = rights;
        this.tenancy = tenancy;
        this.worlds = worlds;
        this.store = store;
    }

    /** Empty unless it is running here. It does not block. */
    Optional<Sighting> sight(String world) {
        return worlds.running(world).map(hosted -> new Sighting(self, WorldView.of(hosted)));
    }

    /** The name is placed here, and no world runs under it. */
    Sighting unserved() {
        return new Sighting(self, null);
    }

    boolean has(String world) {
        return worlds.has(world);
    }

    /** Completes with where callers are to go, or with nothing if they must ask again. It fails if the world does not load. */
    CompletableFuture<Optional<Sighting>> take(String world) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return takeNow(world);
                    } catch (FencedException notYet) {
                        return Optional.empty();
                    } catch (IOException | RuntimeException | OutOfMemoryError e) {
                        LOG.error("World {} cannot be loaded now, and will be tried again: {}", world, e.getMessage());
                        throw new IllegalStateException(e);
                    }
                },
                thread);
    }

    CompletableFuture<Void> handOver(String world) {
        tenancy.place(world, false);
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        tenancy.handOver(world);
                    } catch (IOException e) {
                        LOG.warn("World {} is unloaded, and cannot be released yet: {}", world, e.getMessage());
                    }
                },
                thread);
    }

    /** For a world whose row and whose being loaded here disagree. It does not wait, since a load may be the only cause. */
    void reconcile(String world) {
        if (reconciling.add(world)) {
            thread.execute(() -> {
                try {
                    unloadIfTaken(world);
                    tenancy.releaseIfUnloaded(world);
                } catch (IOException e) {
                    LOG.debug("The row of world {} cannot be checked yet", world, e);
                } finally {
                    reconciling.remove(world);
                }
            });
        }
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private Optional<Sighting> takeNow(String world) throws IOException {
        WorldRow row = store.row(world).orElse(null);
        if (row == null || row.definition() == null) {
            // A world of this name would be made here.
            return Optional.of(unserved());
        }
        unloadIfTaken(world);
        Optional<Node> last = Node.parse(row.owner()).filter(node -> !node.equals(self));
        if (!rights.mayTake(row)) {
            return last.filter(node -> rights.hasLost(world)).map(node -> new Sighting(node, null));
        }
        if (!tenancy.isPlacedHere(world)) {
            return Optional.empty();
        }
        if (last.isPresent()) {
            LOG.warn("World {} is being taken over from {}", world, last.get().url());
            store.disconnect(last.get().id());
        }
        tenancy.take(world);
        takeovers.addAndGet(last.isPresent() ? 1 : 0);
        // One that is loaded but has stopped can say why itself.
        return worlds.has(world) ? sight(world).or(() -> Optional.of(unserved())) : Optional.empty();
    }

    private void unloadIfTaken(String world) throws IOException {
        if (worlds.has(world) && store.row(world).filter(rights::isOwn).isEmpty()) {
            rights.lose(world);
            if (tenancy.unloadIfTaken(world)) {
                losses.incrementAndGet();
                LOG.warn("World {} has been unloaded, because another process has taken it over", world);
            }
        }
    }
}
