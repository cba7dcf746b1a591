package dev.coppice.cluster;

import dev.coppice.cluster.member.Node;
import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.ClusterWorldLoader;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldStatus;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.WorldRow;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads and hands over this node's worlds and matches, off the actors' threads: in
 * order for each world, and several worlds at once.
 */
final class WorldTransfers implements AutoCloseable {
    static final Executor AFTER_CLIENTS_RESUME =
            CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Runnable::run);

    private static final Logger LOG = LoggerFactory.getLogger(WorldTransfers.class);
    /** A load partly waits for the database. At most half of its connections go to loads. */
    private static final int LOADS_AT_ONCE =
            Math.min(8, 2 * Runtime.getRuntime().availableProcessors());

    /** A load can take much longer, as when a handler hangs. */
    private static final long GIVE_WAY_SECONDS = 2;

    private static final int RETRIES_AT_ONCE = 1;
    private static final int UNLOADS_AT_ONCE = 4;
    private static final int MATCHES_AT_ONCE = 4;

    final ClusterWorldLoader clusterLoader;
    final AtomicLong takeovers = new AtomicLong();
    final AtomicLong losses = new AtomicLong();

    private final ClusterState cluster;
    private final Node self;
    private final FencePolicy fencePolicy;
    private final WorldRegistry worlds;
    private final Store store;
    /** The names whose entities live here. */
    private final Set<String> entities = ConcurrentHashMap.newKeySet();

    private final Map<String, CompletableFuture<Optional<WorldLocation>>> reconciling = new HashMap<>();
    /** The last task of each world that has any. */
    private final Map<String, CompletableFuture<?>> lastTasks = new ConcurrentHashMap<>();

    private final ExecutorService loads = pool(LOADS_AT_ONCE, "cluster-load-");
    /** For worlds whose last load failed, so that they keep no other waiting. */
    private final ExecutorService retries = pool(RETRIES_AT_ONCE, "cluster-retry-");

    private final ExecutorService unloads = pool(UNLOADS_AT_ONCE, "cluster-unload-");
    /** There can be thousands, and no other world is to wait behind them. */
    private final ExecutorService matches = pool(MATCHES_AT_ONCE, "cluster-match-");

    /** Completes once the clients of the last world that came here have had time to resume. */
    private volatile CompletableFuture<?> lastArrival = CompletableFuture.completedFuture(null);

    private volatile boolean isStopping;

    WorldTransfers(
            ClusterState cluster,
            FencePolicy fencePolicy,
            ClusterWorldLoader clusterLoader,
            WorldRegistry worlds,
            Store store) {
        this.cluster = cluster;
        this.self = cluster.self();
        this.fencePolicy = fencePolicy;
        this.clusterLoader = clusterLoader;
        this.worlds = worlds;
        this.store = store;
    }

    /** Empty unless it is running here. It does not block. */
    Optional<WorldLocation> locationIfRunning(String world) {
        return worlds.running(world)
                .flatMap(hosted -> worlds.view(world))
                .map(view -> new WorldLocation(self, view, null));
    }

    /** The name is placed here, and no world runs under it. */
    WorldLocation locationWithoutWorld(String world) {
        return new WorldLocation(self, null, worlds.view(world).orElse(null));
    }

    boolean hasFailed(String world) {
        return worlds.is(world, WorldStatus.State.FAILED);
    }

    boolean has(String world) {
        return worlds.has(world);
    }

    /** Completes with where callers are to go, or with nothing if they must ask again. It fails if the database does. */
    CompletableFuture<Optional<WorldLocation>> take(String world) {
        return inOrder(world, hasFailed(world) ? retries : loads, () -> {
            try {
                return takeNow(world);
            } catch (FencedException notYet) {
                // Its last owner has not released it. The caller asks again.
                return Optional.empty();
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                LOG.error("World {} cannot be loaded now, and will be tried again: {}", world, e.getMessage());
                throw new IllegalStateException(e);
            }
        });
    }

    /** Pekko has placed the name here. */
    void placed(String world) {
        entities.add(world);
        clusterLoader.place(world, true);
    }

    /** Empty unless the world is this node's. With {@code readsRow}, one that has been given to it is loaded first. */
    CompletableFuture<Optional<WorldLocation>> locate(String world, boolean readsRow) {
        Optional<WorldLocation> here = locationIfRunning(world);
        return here.isEmpty() && readsRow ? reconcile(world) : CompletableFuture.completedFuture(here);
    }

    /**
     * Loads the definition of a world that is about to come, and says whether it has. One that still plays, and so gets a
     * trial, first gives way to a world that is paused.
     */
    CompletableFuture<Boolean> prepare(String world, boolean withTrial) {
        return withTrial ? lastArrival.thenCompose(done -> prepareNow(world, true)) : prepareNow(world, false);
    }

    private CompletableFuture<Boolean> prepareNow(String world, boolean withTrial) {
        return inOrder(
                world,
                loads,
                () -> succeeds(
                        "prepared",
                        world,
                        () -> clusterLoader.prepare(world)
                                && (!withTrial || worlds.has(world) || clusterLoader.trialLoad(world))));
    }

    /** For a world that is about to leave. */
    CompletableFuture<Boolean> checkpoint(String world) {
        return inOrder(world, unloads, () -> succeeds("checkpointed", world, () -> clusterLoader.checkpoint(world)));
    }

    CompletableFuture<Boolean> prepareTemplate(TemplateCache.Key key) {
        return CompletableFuture.supplyAsync(
                () -> succeeds("prepared", key.template(), () -> clusterLoader.prepareTemplate(key)), matches);
    }

    /** Says whether the world's row now names the other node. */
    CompletableFuture<Boolean> move(String world, Node to) {
        return inOrder(
                world,
                unloads,
                () -> succeeds("handed over", world, () -> clusterLoader.move(world, self.toString(), to.toString())));
    }

    /** For the node that has been given the worlds, and for the one that has lost them. It does not block. */
    void takenOver(NodeMessages.Takeover takeover) {
        takeover.fences().forEach((name, fence) -> {
            if (!takeover.to().equals(self)) {
                clusterLoader.stopIfTaken(name, fence);
            } else if (takeover.areMatches()) {
                var unused = reconcileMatch(name);
            } else {
                takeovers.incrementAndGet();
                var unused = reconcile(name);
            }
        });
    }

    /** Pekko is moving the name's shard. The row decides whether a world is here, unless this node is stopping. */
    CompletableFuture<?> shardMoved(String world) {
        if (isStopping || !cluster.allHaveHeartbeats()) {
            return handOver(world);
        }
        entities.remove(world);
        return inOrder(
                world,
                unloads,
                () -> succeeds("checked", world, () -> reconcileNow(world).isPresent()));
    }

    /** The name is placed here no more. A world that runs under it is released. */
    CompletableFuture<Boolean> handOver(String world) {
        entities.remove(world);
        clusterLoader.place(world, false);
        return inOrder(world, unloads, () -> {
            try {
                clusterLoader.handOver(world);
            } catch (IOException e) {
                LOG.warn("World {} is unloaded, and cannot be released yet: {}", world, e.getMessage());
            } catch (RuntimeException | Error e) {
                LOG.error("World {} could not be handed over", world, e);
            }
            return true;
        });
    }

    /**
     * Loads a world if its row names this node, and otherwise unloads it. Completes with where callers are to go, or with
     * nothing if they must ask again.
     */
    CompletableFuture<Optional<WorldLocation>> reconcile(String world) {
        boolean arrives = !worlds.has(world);
        var reconciled = reconcileOnce(world, arrives ? loads : unloads, () -> reconcileNow(world));
        if (arrives) {
            lastArrival = reconciled
                    .thenRunAsync(() -> {}, AFTER_CLIENTS_RESUME)
                    .completeOnTimeout(null, GIVE_WAY_SECONDS, TimeUnit.SECONDS);
        }
        return reconciled;
    }

    /** The same for a match. */
    CompletableFuture<Optional<WorldLocation>> reconcileMatch(String match) {
        return reconcileOnce(match, matches, () -> isStopping ? Optional.empty() : reconcileMatchNow(match));
    }

    /** Loads no more matches, and lets go of each that is here. A durable one stays if there is no node to give it to. */
    CompletableFuture<Void> handOverMatches(Supplier<Optional<Node>> nextOwner) {
        isStopping = true;
        return CompletableFuture.allOf(worlds.matches().allLocal().stream()
                .map(local -> local.match().name())
                .map(match -> inOrder(match, matches, () -> {
                    try {
                        clusterLoader.handOverMatch(
                                match, self.toString(), () -> nextOwner.get().map(Node::toString));
                    } catch (IOException e) {
                        LOG.debug("Match {} is left for the other nodes to find", match, e);
                    } catch (RuntimeException | Error e) {
                        LOG.error("Match {} could not be handed over", match, e);
                    }
                    return true;
                }))
                .toArray(CompletableFuture[]::new));
    }

    @Override
    public void close() {
        matches.shutdown();
        loads.shutdown();
        retries.shutdown();
        unloads.shutdown();
    }

    private synchronized CompletableFuture<Optional<WorldLocation>> reconcileOnce(
            String name, Executor pool, IOSupplier<Optional<WorldLocation>> task) {
        CompletableFuture<Optional<WorldLocation>> underWay = reconciling.get(name);
        if (underWay != null) {
            return underWay;
        }
        CompletableFuture<Optional<WorldLocation>> next = inOrder(name, pool, () -> {
            try {
                return task.get();
            } catch (IOException e) {
                LOG.debug("The row of world {} cannot be checked yet", name, e);
            } catch (RuntimeException | Error e) {
                LOG.error("The row of world {} could not be checked", name, e);
            }
            return Optional.empty();
        });
        reconciling.put(name, next);
        var unused = next.whenComplete((location, failure) -> reconciled(name));
        return next;
    }

    private synchronized void reconciled(String name) {
        reconciling.remove(name);
    }

    private static boolean succeeds(String done, String world, IOSupplier<Boolean> step) {
        try {
            return step.get();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.warn("World {} cannot be {} now: {}", world, done, e.getMessage());
            return false;
        }
    }

    private synchronized <T> CompletableFuture<T> inOrder(String world, Executor pool, Supplier<T> task) {
        CompletableFuture<T> next = lastTasks
                .getOrDefault(world, CompletableFuture.completedFuture(null))
                .handleAsync((earlier, reportedToItsCaller) -> task.get(), pool);
        lastTasks.put(world, next);
        var unused = next.whenComplete((result, failure) -> lastTasks.remove(world, next));
        return next;
    }

    private static ExecutorService pool(int threads, String prefix) {
        return Executors.newFixedThreadPool(threads, WorldThreads.named(prefix));
    }

    private Optional<WorldLocation> takeNow(String world) throws IOException {
        WorldRow row = store.row(world).orElse(null);
        if (row == null || row.definition() == null) {
            // A world of this name would be made here.
            clusterLoader.forgetFailure(world);
            return Optional.of(locationWithoutWorld(world));
        }
        if (row.template() != null) {
            // Callers find a match by its row. This one asked before the match was made.
            return Optional.empty();
        }
        unloadIfTaken(world);
        Optional<Node> last = Node.parse(row.owner()).filter(node -> !node.equals(self));
        if (!fencePolicy.mayTake(row)) {
            clusterLoader.forgetFailure(world);
            return last.filter(node -> fencePolicy.hasLost(world)).map(node -> new WorldLocation(node, null, null));
        }
        if (!clusterLoader.isPlacedHere(world)) {
            return Optional.empty();
        }
        if (clusterLoader.isBackingOff(world) && hasFailed(world)) {
            return Optional.of(locationWithoutWorld(world));
        }
        if (last.isPresent()) {
            LOG.warn("World {} is being taken over from {}", world, last.get().url());
            store.disconnect(last.get().id());
        }
        clusterLoader.take(world);
        takeovers.addAndGet(last.isPresent() && worlds.has(world) ? 1 : 0);
        // Callers come here for one that has stopped or failed too, so that it can be replaced, restored or deleted.
        return worlds.status(world).isPresent()
                ? locationIfRunning(world).or(() -> Optional.of(locationWithoutWorld(world)))
                : Optional.empty();
    }

    private Optional<WorldLocation> reconcileNow(String world) throws IOException {
        unloadIfTaken(world);
        clusterLoader.takeOrRelease(world, fencePolicy::isOwn);
        if (worlds.has(world)) {
            return locationIfRunning(world).or(() -> Optional.of(locationWithoutWorld(world)));
        }
        if (!entities.contains(world)) {
            // A world that does not load is tried again, and listed as failed, where Pekko places it.
            clusterLoader.place(world, false);
            clusterLoader.forgetFailure(world);
        }
        return Optional.empty();
    }

    private Optional<WorldLocation> reconcileMatchNow(String match) throws IOException {
        if (clusterLoader.unloadIfTaken(match)) {
            losses.incrementAndGet();
            LOG.warn("Match {} has been unloaded, because another process has taken it over", match);
        }
        if (!clusterLoader.takeMatch(match, fencePolicy::isOwn)) {
            return Optional.empty();
        }
        // Callers come here for one that has failed too, so that it can be deleted.
        return locationIfRunning(match).or(() -> Optional.of(locationWithoutWorld(match)));
    }

    private void unloadIfTaken(String world) throws IOException {
        if (!worlds.has(world)) {
            return;
        }
        if (store.row(world).filter(fencePolicy::isOwn).isEmpty()) {
            fencePolicy.markLost(world);
        }
        // The row can name this node again, if the world has been elsewhere and back.
        if (clusterLoader.unloadIfTaken(world)) {
            losses.incrementAndGet();
            LOG.warn("World {} has been unloaded, because another process has taken it over", world);
        }
    }
}
