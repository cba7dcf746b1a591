package dev.coppice.host;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.Fragments;
import dev.coppice.definition.Handlers;
import dev.coppice.definition.LoadedWorld;
import dev.coppice.protocol.Proto;
import dev.coppice.storage.Backup;
import dev.coppice.storage.CarryOver;
import dev.coppice.storage.CarryReport;
import dev.coppice.storage.Claimant;
import dev.coppice.storage.DatabaseJournal;
import dev.coppice.storage.Records;
import dev.coppice.storage.Saved.Kind;
import dev.coppice.storage.Store;
import dev.coppice.storage.UnreadableException;
import dev.coppice.world.limit.BadInputException;
import dev.coppice.world.limit.ConflictException;
import dev.coppice.world.limit.Limits;
import dev.coppice.world.limit.UnknownNameException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes, replaces, wipes, restores and deletes worlds, one at a time. Each change stops the world, rewrites what is
 * stored in one transaction, and hosts the result just as a start would. Calls block, so never make one on a loop.
 */
public final class Catalog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
    private static final long MEND_EVERY_SECONDS = 5;

    interface Change<T> {
        T make() throws IOException;
    }

    private final Worlds worlds;
    private final Store store;
    private final Handlers handlers;
    private final Launcher launcher;
    private final Tenancy tenancy;
    private final boolean isAlone;
    private final ReentrantLock turn = new ReentrantLock(true);
    /** Worlds whose change failed part of the way, so that only the store knows what they are now. */
    private final Set<String> unsettled = ConcurrentHashMap.newKeySet();

    private final ScheduledExecutorService mender =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "world-mender"));

    public Catalog(
            Worlds worlds, Store store, Handlers handlers, Function<String, WorldEvents> newEvents, Claimant claimant) {
        this.worlds = worlds;
        this.store = store;
        this.handlers = handlers;
        this.launcher = new Launcher(worlds, store, handlers, newEvents, claimant);
        this.tenancy = new Tenancy(this, launcher, worlds, store);
        this.isAlone = claimant.equals(Claimant.ALONE);
    }

    /** For a node of a cluster, in place of {@link #open}. */
    public Tenancy tenancy() {
        return tenancy;
    }

    /** Hosts these and every stored world. Throws {@link DropsStateException} or {@link UnreadableException}. */
    public void open(List<PackedWorld> given, boolean force) throws IOException {
        exclusively(() -> {
            new FirstLoad(store, launcher, force).open(given);
            return true;
        });
        opened();
    }

    void opened() {
        worlds.loaded();
        var unused =
                mender.scheduleWithFixedDelay(this::mend, MEND_EVERY_SECONDS, MEND_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    /** Makes a world, or replaces its definition. The packer runs in its turn, so only one upload is loaded at a time. */
    public Revision define(String name, Function<Handlers, PackedWorld.Packer> packer, boolean dryRun, boolean force)
            throws IOException {
        return inTurn(name, () -> {
            try (PackedWorld files = PackedWorld.of(store, packer.apply(handlers))) {
                if (!files.name().equals(name)) {
                    throw new BadInputException(
                            "the world file names its world '" + files.name() + "', not '" + name + "'");
                }
                return define(files, dryRun, force);
            }
        });
    }

    public void wipe(String name, boolean resources, boolean walls) throws IOException {
        inTurn(name, () -> {
            HostedWorld hosted = worlds.named(name);
            if (unsettled.contains(name)) {
                // The definition in hand may not be the one that is stored.
                throw new UnavailableException("the world is being loaded again");
            }
            var loaded = new LoadedWorld(hosted.definition(), hosted.networkInFile(), List.of());
            return stopped(name, "the world is being wiped", () -> {
                DatabaseJournal journal = launcher.claim(name);
                Records state = launcher.state(name).orElseThrow(() -> UnknownNameException.of("world", name));
                if (resources) {
                    state.discard(Kind.KIND_INSTANCES);
                }
                if (walls) {
                    state.discard(Kind.KIND_CELLS, Kind.KIND_BUILT_WALL, Kind.KIND_REMOVED_WALL, Kind.KIND_FOOTING);
                }
                launcher.reincarnate(state);
                journal.rewrite(requireNonNull(journal.claimed().definition()), state, null);
                launcher.host(journal, loaded, state);
                return true;
            });
        });
    }

    /** Its rewards stay to be read. */
    public void delete(String name) throws IOException {
        inTurn(name, () -> {
            if (!worlds.has(name) && !store.has(name)) {
                throw UnknownNameException.of("world", name);
            }
            worlds.halt(name, Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD, "the world has been deleted");
            return settled(name, () -> {
                launcher.claim(name).delete(worlds.systemMillis());
                launcher.forget(name);
                return true;
            });
        });
    }

    /** Makes a world, or replaces one, from a backup of any world. */
    public Revision restore(String name, Path file, boolean force) throws IOException {
        return inTurn(name, () -> {
            try (Backup backup = fromCaller(() -> Backup.open(file));
                    PackedWorld files = fromCaller(() -> PackedWorld.of(store, zip -> {
                        backup.copyFilesTo(zip);
                        return launcher.load(name, zip, "the world files in the backup");
                    }))) {
                if (!files.digest().equals(backup.definition())) {
                    throw new BadInputException(
                            "the backup is damaged: its world files are not those that it was made with");
                }
                CarryOver carry = Launcher.rehearse(fromCaller(backup::state), files.loaded(), force);
                return restore(backup, files, carry, force);
            }
        });
    }

    /** Loads again each world that has stopped on an error. It runs by itself every few seconds. */
    public void mend() {
        turn.lock();
        try {
            unsettled.addAll(worlds.broken());
            List.copyOf(unsettled).forEach(this::settle);
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void close() {
        mender.shutdown();
    }

    private Revision define(PackedWorld files, boolean dryRun, boolean force) throws IOException {
        String name = files.name();
        HostedWorld running = worlds.find(name);
        Optional<Store.Snapshot> stored = store.read(name, null);
        boolean changed = !files.digest()
                .equals(stored.map(snapshot -> snapshot.row().definition()).orElse(null));
        // Tried first on the running world, so that a refusal or damage disturbs nobody. The world goes on committing,
        // so its state is read again once it has stopped.
        CarryReport report = Launcher.carry(
                        stored.map(Store.Snapshot::state).orElseGet(Records::new), files.loaded(), dryRun || force)
                .report();
        List<String> stale = staleSpawners(running, files.loaded());
        if (stored.isEmpty()) {
            requireRoom();
        }
        if (!dryRun && (changed || running == null)) {
            store.storeFiles(name, files.digest(), files.zip().path());
            report = stopped(name, "the world has a new definition", () -> {
                DatabaseJournal journal = launcher.claim(name);
                CarryOver carry =
                        Launcher.carry(launcher.state(name).orElseGet(launcher::blank), files.loaded(), force);
                launcher.launch(journal, files.loaded(), files.digest(), carry);
                return carry.report();
            });
        }
        return new Revision(files.loaded(), stored.isEmpty(), changed, report, stale);
    }

    private Revision restore(Backup backup, PackedWorld files, CarryOver carry, boolean force) throws IOException {
        String name = files.name();
        HostedWorld running = worlds.find(name);
        boolean isNew = running == null && !store.has(name);
        if (isNew) {
            requireRoom();
        }
        if (store.fit(backup, name) == Store.RewardFit.CONFLICT && !force) {
            throw new ConflictException(
                    "the backup has rewards that this world's feed lacks and cannot take in, since it has others."
                            + " Read them where the backup was made, and then add ?force");
        }
        Records state = carry.carried();
        launcher.reincarnate(state);

        store.storeFiles(name, files.digest(), files.zip().path());
        return stopped(name, "the world is being restored from a backup", () -> {
            DatabaseJournal journal = launcher.claim(name);
            journal.rewrite(files.digest(), state, store.fit(backup, name) == Store.RewardFit.COPY ? backup : null);
            launcher.host(journal, files.loaded(), state);
            return new Revision(files.loaded(), isNew, true, carry.report(), staleSpawners(running, files.loaded()));
        });
    }

    void requireRoom() throws IOException {
        if (store.names().size() >= Limits.WORLDS) {
            throw new ConflictException("a service can host at most " + Limits.WORLDS + " worlds");
        }
    }

    /** For a world that has stopped here, and is another node's now. Call it {@link #exclusively}. */
    void forget(String name) {
        unsettled.remove(name);
        launcher.forget(name);
    }

    <T> T exclusively(Change<T> change) throws IOException {
        turn.lock();
        try {
            return change.make();
        } finally {
            turn.unlock();
        }
    }

    private static List<String> staleSpawners(@Nullable HostedWorld running, LoadedWorld next) {
        return running == null ? List.of() : running.layout().changedIn(next.definition());
    }

    private <T> T inTurn(String name, Change<T> change) throws IOException {
        Fragments.id("world", name);
        worlds.requireLoaded();
        return exclusively(() -> {
            if (!isAlone && !tenancy.isPlacedHere(name)) {
                throw new UnavailableException("the world is moving to another node");
            }
            if (worlds.isStandingStill(name)) {
                throw new UnavailableException("the world cannot commit changes now");
            }
            if (launcher.isTaken(name)) {
                throw new UnavailableException("another process has taken over the world");
            }
            return change.make();
        });
    }

    private <T> T stopped(String name, String why, Change<T> change) throws IOException {
        worlds.halt(name, Proto.CloseCode.CLOSE_CODE_WORLD_CHANGED, why);
        return settled(name, change);
    }

    /** If the change fails, the world comes back as the store then has it. */
    private <T> T settled(String name, Change<T> change) throws IOException {
        unsettled.add(name);
        try {
            T result = change.make();
            unsettled.remove(name);
            return result;
        } finally {
            if (unsettled.contains(name)) {
                settle(name);
            }
        }
    }

    private void settle(String name) {
        if (mender.isShutdown()) {
            return;
        }
        try {
            if (launcher.isTaken(name)) {
                LOG.error("World {} is not loaded again, because another process has taken it over", name);
                worlds.mark(name, WorldRunner.State.TAKEN);
            } else {
                launcher.reload(name);
            }
            unsettled.remove(name);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            worlds.mark(name, WorldRunner.State.BROKEN);
            LOG.error("World {} cannot be loaded now, and will be tried again: {}", name, e.getMessage());
        }
    }

    /** Damage in what a caller sent is bad input, not damage to the store. */
    private static <T> T fromCaller(Change<T> reading) throws IOException {
        try {
            return reading.make();
        } catch (UnreadableException e) {
            throw new BadInputException(e.fault());
        }
    }
}
