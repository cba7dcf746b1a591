package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.host.loop.PendingCommit;
import dev.coppice.host.retry.RequestDeduplicator;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.limit.Limits;
import dev.coppice.protocol.Proto;
import dev.coppice.state.Records;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.database.FencedException;
import dev.coppice.storage.database.MatchEnd;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.journal.DatabaseJournal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and hands over the worlds that a cluster places on this node. Calls block, and hold the world's lock. */
public final class ClusterWorldLoader {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterWorldLoader.class);

    private final FailedWorldReloader reloader;
    private final WorldLoader loader;
    private final WorldRegistry worlds;
    private final Store store;

    public ClusterWorldLoader(WorldRegistry worlds, Store store, WorldLoader loader, FailedWorldReloader reloader) {
        this.reloader = reloader;
        this.loader = loader;
        this.worlds = worlds;
        this.store = store;
    }

    /** Sets whether this node is responsible for a name, which need not be a world yet. It does not block. */
    public void place(String name, boolean here) {
        loader.place(name, here);
    }

    public boolean isPlacedHere(String name) {
        return loader.isPlacedHere(name);
    }

    /** Call before any world can be placed here. */
    public void warmUp() throws IOException {
        WarmUp.run(store);
        loader.warmUpListener(WarmUp.NAME);
    }

    /** Stores a world unless one of its name is there. Nodes start one by one, so start-up never replaces a definition. */
    public void seed(PackedWorld files) throws IOException {
        String name = files.name();
        loader.withLock(name, () -> {
            String stored = store.row(name).map(WorldRow::definition).orElse(null);
            if (stored == null) {
                create(files);
            } else if (!stored.equals(files.digest())) {
                LOG.warn(
                        "World {} keeps its stored definition, which is not its folder's. Upload the folder to change it",
                        name);
            } else {
                store.recordFolder(name, files.digest());
            }
            return true;
        });
    }

    /** The service is ready, and worlds come as they are placed. */
    public void open() {
        worlds.useStoredNames(this::mayBeStored);
        worlds.loaded();
        reloader.start();
    }

    /**
     * Loads a world that is placed here and stored, or lists it as failed. Throws {@link FencedException} while it is not
     * this node's to take.
     */
    public void take(String name) throws IOException {
        loader.withLock(name, () -> {
            if (loader.isPlacedHere(name) && !worlds.has(name) && !isBackingOff(name) && store.has(name)) {
                load(name);
            }
            return true;
        });
    }

    /** Loads a world whose row names this node, or lists it as failed. Releases a row that is then of no use here. */
    public void takeOrRelease(String name, Predicate<WorldRow> isOwn) throws IOException {
        loader.withLock(name, () -> {
            WorldRow row =
                    worlds.has(name) ? null : store.row(name).filter(isOwn).orElse(null);
            if (row == null || row.template() != null) {
                return false;
            }
            if (row.holdsWorld() && !isBackingOff(name)) {
                loader.place(name, true);
                load(name);
            }
            if (!worlds.has(name)) {
                loader.release(name);
            }
            return true;
        });
    }

    /**
     * Does the part of a load that needs no state, while the world still runs elsewhere, and keeps it for a few minutes.
     * Returns false if there is no such world.
     */
    public boolean prepare(String name) throws IOException {
        String digest = store.row(name).map(WorldRow::definition).orElse(null);
        return digest != null
                && buildLayout(loader.matches().templates().get(new TemplateCache.Key(name, digest), this::readFiles));
    }

    /**
     * Reads the state of a world that has been prepared, and keeps it, so that the real load reads only the passes since.
     * It also restores it once, which shows whether it fits here, and has the JVM compile what the real load will run.
     */
    public boolean trialLoad(String name) throws IOException {
        Store.Snapshot stored = store.read(name, null).orElse(null);
        if (stored == null) {
            return false;
        }
        boolean isKept = false;
        try {
            Optional<LoadedWorld> loaded = loader.matches()
                    .templates()
                    .ifLoaded(new TemplateCache.Key(
                            name, requireNonNull(stored.row().definition())));
            if (loaded.isPresent()) {
                Records state =
                        WorldLoader.migrate(stored.state(), loaded.get(), false).carried();
                loader.restoreWorld(loaded.get(), state, 0, Limits.STATE_PERCENT_AFTER_LOAD);
                // In a busy world, the saved answers are most of the work.
                var unused = new RequestDeduplicator(state, new PendingCommit(state), held -> Long.MAX_VALUE);
                loader.preloaded().put(name, stored);
                isKept = true;
            }
            return isKept;
        } finally {
            if (!isKept) {
                stored.state().release();
            }
        }
    }

    /** Folds a world's journal while it plays on, so that its next node has little to replay. */
    public boolean checkpoint(String name) throws IOException {
        DatabaseJournal journal = loader.journal(name);
        if (journal != null) {
            journal.checkpointBeforeMove();
        }
        return journal != null;
    }

    /** Prepares for the matches of a template. */
    public boolean prepareTemplate(TemplateCache.Key key) throws IOException {
        return buildLayout(loader.matches().templates().get(key));
    }

    /** Answers a running world's accepted requests, redirects its clients, and gives its row to another node. */
    public boolean move(String name, String from, String to) throws IOException {
        return loader.withLock(name, () -> {
            if (worlds.running(name).isEmpty() || worlds.matches().local(name) != null) {
                return false;
            }
            loader.place(name, false);
            unload(name, "the world is moving to another node");
            return !store.matches().owners().move(List.of(name), from, to).isEmpty();
        });
    }

    /**
     * Sends away the clients of a world whose fencing token another node has raised to this. It needs no lock and no
     * database, which may both be out of reach, and so leaves the rest to {@link #unloadIfTaken}.
     */
    public void stopIfTaken(String name, long fence) {
        worlds.runner(name).filter(runner -> loader.isClaimedBelow(name, fence)).ifPresent(runner -> {
            runner.halt(Proto.CloseCode.CLOSE_CODE_MOVED, "another process has taken over the world");
            runner.close(0);
        });
    }

    /**
     * Loads a match whose row names this node, or lists it as failed, or ends it if it cannot go on. Returns false for any
     * other, which is then listed no more unless it is loaded.
     */
    public boolean takeMatch(String name, Predicate<WorldRow> isOwn) throws IOException {
        return loader.withLock(name, () -> {
            WorldRow row = store.row(name).orElse(null);
            if (row != null && row.template() == null) {
                return false;
            }
            boolean isHere = row != null && row.holdsWorld() && isOwn.test(row);
            if (!isHere) {
                forgetFailure(name);
            } else if (!worlds.has(name) && !isBackingOff(name)) {
                load(name);
            }
            return isHere;
        });
    }

    /** Ends a match that is not durable, and moves one that is to the owner that {@code to} gives, if it gives any. */
    public void handOverMatch(String name, String from, Supplier<Optional<String>> to) throws IOException {
        loader.withLock(name, () -> {
            MatchRow match = worlds.matches().local(name);
            if (match != null && (!match.durable() || match.end() != null)) {
                loader.matches().end(match, MatchEnd.STOPPED, "", null);
            } else if (match != null) {
                Optional<String> next = to.get();
                if (next.isPresent()) {
                    unload(name, "the match is moving to another node");
                    store.matches().owners().move(List.of(name), from, next.get());
                }
            }
            return true;
        });
    }

    /** Whether its last load failed, and the next is not due yet. It does not block. */
    public boolean isBackingOff(String name) {
        return !loader.backoff().isDue(name);
    }

    /** For a world that has turned out to be deleted or another node's: stops listing it as failed. */
    public void forgetFailure(String name) throws IOException {
        loader.withLock(name, () -> {
            if (!worlds.has(name)) {
                loader.forget(name);
            }
            return true;
        });
    }

    /** Answers a world's accepted requests, redirects its clients, and releases it for another node. */
    public void handOver(String name) throws IOException {
        loader.withLock(name, () -> {
            // A match can have taken a name that was placed for an upload that failed. It does not move with the name.
            if (worlds.matches().local(name) == null) {
                unload(name, "the world is moving to another node");
                loader.release(name);
            }
            return true;
        });
    }

    /** Unloads a world if another process has raised its fencing token, and says whether it did. */
    public boolean unloadIfTaken(String name) throws IOException {
        return loader.withLock(name, () -> {
            boolean taken = worlds.has(name) && loader.isTaken(name);
            if (taken) {
                unload(name, "another process has taken over the world");
            }
            return taken;
        });
    }

    private Optional<LoadedWorld> readFiles(TemplateCache.Key key) throws IOException {
        String name = key.template();
        try (DataFolder.Scratch zip = store.scratch()) {
            return store.matches().copyFiles(name, key.digest(), zip.path())
                    ? Optional.of(loader.load(name, zip.path(), "the stored files of world " + name, Long.MAX_VALUE))
                    : Optional.empty();
        }
    }

    private static boolean buildLayout(Optional<LoadedWorld> loaded) {
        loaded.ifPresent(world -> {
            world.shared().indexes();
            world.shared().layout();
            world.allWarnings(world.shared().worstCase()::ofWall);
        });
        return loaded.isPresent();
    }

    private void load(String name) throws FencedException {
        worlds.listAsLoading(List.of(name));
        try {
            loader.reload(name);
            // The world now holds what was prepared for it, and its matches share that.
            loader.matches()
                    .runningDigest(name)
                    .ifPresent(digest -> loader.matches().templates().drop(new TemplateCache.Key(name, digest)));
        } catch (FencedException e) {
            loader.forget(name);
            throw e;
        } catch (IOException | RuntimeException | Error e) {
            loader.dropClaim(name);
            loader.failed(name, e);
        }
    }

    private boolean mayBeStored(String name) {
        try {
            return store.has(name);
        } catch (IOException e) {
            // The caller is then told to try again, which suits an outage better than "no such world".
            LOG.debug("Whether world {} exists cannot be read now", name, e);
            return true;
        }
    }

    private void create(PackedWorld files) throws IOException {
        String name = files.name();
        try {
            // The claim keeps out the other nodes that start with the same folder.
            DatabaseJournal journal = loader.claim(name);
            if (journal.claimed().definition() == null) {
                loader.create(journal, files);
                store.recordFolder(name, files.digest());
            }
            loader.release(name);
        } catch (FencedException e) {
            LOG.debug("Another node is making world {}", name);
        } finally {
            loader.forget(name);
        }
    }

    private void unload(String name, String why) {
        worlds.halt(name, Proto.CloseCode.CLOSE_CODE_MOVED, why);
        loader.forget(name);
        // Readers of the feeds would wait for a commit that another node will make.
        store.rewards().polls().release(name);
        store.history().polls().release(name);
    }
}
