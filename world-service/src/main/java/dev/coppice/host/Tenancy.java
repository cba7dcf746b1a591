package dev.coppice.host;

import dev.coppice.protocol.Proto;
import dev.coppice.storage.DatabaseJournal;
import dev.coppice.storage.FencedException;
import dev.coppice.storage.Store;
import dev.coppice.storage.WorldRow;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes and gives up the worlds that a cluster places on this node. Calls block, and take turns with the
 * {@link Catalog}'s changes.
 */
public final class Tenancy {
    private static final Logger LOG = LoggerFactory.getLogger(Tenancy.class);

    private final Catalog catalog;
    private final Launcher launcher;
    private final Worlds worlds;
    private final Store store;
    private final Set<String> placed = ConcurrentHashMap.newKeySet();

    Tenancy(Catalog catalog, Launcher launcher, Worlds worlds, Store store) {
        this.catalog = catalog;
        this.launcher = launcher;
        this.worlds = worlds;
        this.store = store;
    }

    /** Says whether this node answers for a name, which need not be a world's yet. It does not block. */
    public void place(String name, boolean here) {
        if (here) {
            placed.add(name);
        } else {
            placed.remove(name);
        }
    }

    public boolean isPlacedHere(String name) {
        return placed.contains(name);
    }

    /** Call before any world can be placed here. */
    public void warmUp() throws IOException {
        WarmUp.run(store);
    }

    /** Stores a world unless one of its name is there. Nodes start one by one, so a start never replaces a definition. */
    public void seed(PackedWorld files) throws IOException {
        String name = files.name();
        catalog.exclusively(() -> {
            String stored = store.row(name).map(WorldRow::definition).orElse(null);
            if (stored == null) {
                create(files);
            } else if (!stored.equals(files.digest())) {
                LOG.warn(
                        "World {} keeps its stored definition, which is not its folder's. Upload the folder to change it",
                        name);
            }
            return true;
        });
    }

    /** The service is ready, and worlds come as they are placed. */
    public void open() {
        worlds.shareNames(this::mayBeStored);
        catalog.opened();
    }

    /** Loads a world that is placed here and stored. Throws {@link FencedException} while it is not this node's to take. */
    public void take(String name) throws IOException {
        catalog.exclusively(() -> {
            if (placed.contains(name) && !worlds.has(name) && store.has(name)) {
                try {
                    launcher.reload(name);
                } finally {
                    if (!worlds.has(name)) {
                        launcher.forget(name);
                    }
                }
            }
            return true;
        });
    }

    /** Answers what a world has taken, sends its clients on, and lets another node have it. */
    public void handOver(String name) throws IOException {
        catalog.exclusively(() -> {
            unload(name, "the world is moving to another node");
            launcher.release(name);
            return true;
        });
    }

    /** Unloads a world if another process has raised its fence, and says whether it did. */
    public boolean unloadIfTaken(String name) throws IOException {
        return catalog.exclusively(() -> {
            boolean taken = worlds.has(name) && launcher.isTaken(name);
            if (taken) {
                unload(name, "another process has taken over the world");
            }
            return taken;
        });
    }

    /** For a world that the store says is this node's: lets it go unless it is loaded. */
    public void releaseIfUnloaded(String name) throws IOException {
        catalog.exclusively(() -> {
            if (!worlds.has(name)) {
                launcher.release(name);
            }
            return true;
        });
    }

    private boolean mayBeStored(String name) {
        try {
            return store.has(name);
        } catch (IOException e) {
            return true;
        }
    }

    private void create(PackedWorld files) throws IOException {
        String name = files.name();
        try {
            // The claim keeps out the other nodes that start with the same folder.
            DatabaseJournal journal = launcher.claim(name);
            if (journal.claimed().definition() == null) {
                catalog.requireRoom();
                store.storeFiles(name, files.digest(), files.zip().path());
                journal.rewrite(
                        files.digest(),
                        Launcher.carry(launcher.blank(), files.loaded(), false).carried(),
                        null);
            }
            launcher.release(name);
        } catch (FencedException e) {
            LOG.debug("Another node is making world {}", name);
        } finally {
            launcher.forget(name);
        }
    }

    private void unload(String name, String why) {
        worlds.halt(name, Proto.CloseCode.CLOSE_CODE_MOVED, why);
        catalog.forget(name);
        // They would wait for a commit that another node will make.
        store.rewards().announce(name);
    }
}
