package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.Fragments;
import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.command.NetworkOverrides;
import dev.coppice.host.edit.ChangeReporter;
import dev.coppice.host.edit.Consent;
import dev.coppice.host.edit.DefinitionChange;
import dev.coppice.host.history.LevelEdits;
import dev.coppice.host.lifecycle.LifecycleDeduplicator.Receipt;
import dev.coppice.host.loop.PendingCommit;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.ConflictException;
import dev.coppice.limit.Limits;
import dev.coppice.limit.UnknownNameException;
import dev.coppice.protocol.Proto;
import dev.coppice.state.Records;
import dev.coppice.state.SavedEvents.EventKind;
import dev.coppice.state.UnreadableException;
import dev.coppice.state.kind.StoredKinds;
import dev.coppice.state.kind.Wipe;
import dev.coppice.storage.Store;
import dev.coppice.storage.backup.Backup;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.journal.DatabaseJournal;
import dev.coppice.storage.migration.StateMigration;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes, replaces, wipes, restores and deletes worlds. Each change stops the world, rewrites what is stored
 * atomically, and loads the result just as start-up would. It holds only that world's lock, and an upload is parsed
 * before the lock is taken. Calls block, so never make one on a world's loop.
 */
public final class WorldLifecycle {
    /** How many uploads and restores, dry runs included, are in memory at once. Wipes, deletes and reloads do not wait for them. */
    private static final int UPLOADS_PARSED_AT_ONCE = 1;

    private static final Logger LOG = LoggerFactory.getLogger(WorldLifecycle.class);
    private final WorldRegistry worlds;
    private final Store store;
    private final HandlerLoader handlers;
    private final WorldLoader loader;
    private final FailedWorldReloader reloader;
    /** Taken before a world's lock, never after. */
    private final Semaphore uploads = new Semaphore(UPLOADS_PARSED_AT_ONCE, true);

    /** A backup that has been read, with the hash of its file. */
    private record RestorePlan(
            Backup backup, String digest, PackedWorld files, StateMigration migration, boolean isTrialLoaded) {}

    public WorldLifecycle(
            WorldRegistry worlds,
            Store store,
            HandlerLoader handlers,
            WorldLoader loader,
            FailedWorldReloader reloader) {
        this.worlds = worlds;
        this.store = store;
        this.handlers = handlers;
        this.loader = loader;
        this.reloader = reloader;
    }

    /** Makes a world, or replaces its definition. */
    public DefinitionChange define(
            String name, Function<HandlerLoader, PackedWorld.Packer> packer, boolean dryRun, boolean force)
            throws IOException {
        return define(name, packer, dryRun, Consent.of(force), Receipt.none());
    }

    public DefinitionChange define(
            String name,
            Function<HandlerLoader, PackedWorld.Packer> packer,
            boolean dryRun,
            Consent consent,
            Receipt<DefinitionChange> receipt)
            throws IOException {
        return upload(name, () -> {
            try (PackedWorld files = PackedWorld.of(store, packer.apply(handlers.forWorld(name)))) {
                if (!files.name().equals(name)) {
                    throw new BadInputException(
                            "the world file names its world '" + files.name() + "', not '" + name + "'");
                }
                return dryRun
                        ? reporter(files).previewUpload()
                        : underLock(name, () -> define(files, consent, receipt));
            }
        });
    }

    public void wipe(String name, Wipe wipe) throws IOException {
        wipe(name, wipe, Receipt.none());
    }

    /** The receipt is given the world as it is at the commit, when it is still loading. */
    public WorldView wipe(String name, Wipe wipe, Receipt<WorldView> receipt) throws IOException {
        return underLock(name, () -> {
            LoadedWorld loaded = worlds.named(name).loaded();
            return whileStopped(name, "the world is being wiped", () -> {
                DatabaseJournal journal = loader.claimFor(name, EventKind.EVENT_WIPE, receipt.subject(), wipe.parts());
                Records state = loader.state(name).orElseThrow(() -> UnknownNameException.of("world", name));
                StoredKinds.wipe(state, wipe);
                loader.startNewIncarnation(state);
                journal.rewrite(
                        requireNonNull(journal.claimed().definition()),
                        state,
                        null,
                        receipt.rowFor(WorldView.withoutFigures(name, WorldStatus.LOADING)));
                return WorldView.of(loader.host(journal, loaded, state));
            });
        });
    }

    /** Its rewards can still be read. */
    public void delete(String name) throws IOException {
        delete(name, Receipt.none());
    }

    public boolean delete(String name, Receipt<Boolean> receipt) throws IOException {
        return underLock(name, () -> {
            if (worlds.status(name).isEmpty() && !store.has(name)) {
                throw UnknownNameException.of("world", name);
            }
            worlds.halt(name, Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD, "the world has been deleted");
            return reloadingOnFailure(name, () -> {
                loader.claimFor(name, EventKind.EVENT_DELETE, receipt.subject(), Wipe.EVERYTHING)
                        .delete(worlds.systemMillis(), receipt.rowFor(true));
                loader.forget(name);
                return true;
            });
        });
    }

    /** Makes a world, or replaces one, from a backup of any world. */
    public DefinitionChange restore(String name, Path file, boolean force) throws IOException {
        return restore(name, file, Consent.of(force), Receipt.none());
    }

    public DefinitionChange restore(String name, Path file, Consent consent, Receipt<DefinitionChange> receipt)
            throws IOException {
        return restore(name, file, false, consent, receipt);
    }

    /** Says what {@link #restore} would do if it were forced. */
    public DefinitionChange previewRestore(String name, Path file) throws IOException {
        return restore(name, file, true, Consent.of(true), Receipt.none());
    }

    /** Runs work that parses what a caller has sent, in its turn among the uploads. */
    public <T> T parse(IOSupplier<T> work) throws IOException {
        uploads.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            uploads.release();
        }
    }

    private DefinitionChange define(PackedWorld files, Consent consent, Receipt<DefinitionChange> receipt)
            throws IOException {
        String name = files.name();
        // A dry run first, so that a refusal disconnects nobody. The world goes on committing, so its state is read
        // and checked again once it has stopped.
        ChangeReporter reporter = reporter(files);
        DefinitionChange preview = reporter.previewUpload();
        if (!preview.changed() && worlds.running(name).isPresent()) {
            return preview;
        }
        checkUpload(preview, consent);
        store.storeFiles(name, files.digest(), files.zip().path());
        boolean changesOnlyRules = worlds.running(name)
                .filter(running -> LevelEdits.changesOnlyRules(running.loaded(), files.loaded()))
                .isPresent();
        return whileStopped(name, "the world has a new definition", () -> {
            DatabaseJournal journal = loader.claimFor(name, EventKind.EVENT_LEVEL_EDIT, receipt.subject(), Set.of());
            if (changesOnlyRules) {
                journal.recording(LevelEdits.rulesOnly(receipt.subject(), worlds.systemMillis()));
            }
            ChangeReporter.Migrated last = reporter.migrate(loader.state(name).orElseGet(loader::blank));
            try {
                checkUpload(last.change(), consent);
            } catch (BadInputException refusal) {
                last.migration().carried().release();
                throw refusal;
            }
            loader.launch(
                    journal,
                    files.loaded(),
                    files.digest(),
                    last.migration(),
                    Limits.STATE_PERCENT_AFTER_UPLOAD,
                    receipt.rowFor(last.change()));
            return last.change();
        });
    }

    private static void checkUpload(DefinitionChange change, Consent consent) {
        if (change.state().dropsState() && !consent.isGiven()) {
            throw new DropsStateException(change.loaded().definition().name(), change.state(), change);
        }
        consent.check(change);
    }

    private DefinitionChange restore(
            String name, Path file, boolean dryRun, Consent consent, Receipt<DefinitionChange> receipt)
            throws IOException {
        return upload(name, () -> {
            try (Backup backup = asBadInput(() -> Backup.open(file));
                    PackedWorld files = asBadInput(() -> PackedWorld.of(store, zip -> {
                        backup.copyFilesTo(zip);
                        return definitionToRestore(name, backup, zip);
                    }))) {
                if (!files.digest().equals(backup.definition())) {
                    throw new BadInputException(
                            "the backup is damaged: its world files are not those that it was made with");
                }
                String digest = new DigestUtils(DigestUtils.getSha256Digest()).digestAsHex(file);
                StateMigration migration = migrateBackup(asBadInput(backup::state), files.loaded(), consent.isGiven());
                try {
                    var plan = new RestorePlan(backup, digest, files, migration, trialLoadIfRoom(files, migration));
                    return dryRun
                            ? reporter(files).previewRestore(backup, digest, migration)
                            : underLock(name, () -> restore(plan, consent, receipt));
                } finally {
                    migration.carried().release();
                }
            }
        });
    }

    /** A world that has filled the heap leaves no room for a second copy of its layout, and usually needs none. */
    private LoadedWorld definitionToRestore(String name, Backup backup, Path zip) throws IOException {
        Optional<LoadedWorld> same = underLock(name, () -> {
            boolean isSame = store.row(name).map(WorldRow::definition).equals(Optional.of(backup.definition()));
            return tooLargeToHoldTwice(name).filter(running -> isSame).map(HostedWorld::loaded);
        });
        return same.orElseGet(() -> loader.load(
                name, zip, "the world files in the backup", worlds.memory().freeBytes()));
    }

    private Optional<HostedWorld> tooLargeToHoldTwice(String name) {
        return worlds.running(name)
                .filter(running -> running.memoryBytes() > worlds.memory().freeBytes() / 2);
    }

    /** Returns false if it fits in memory only once the world that it replaces has stopped. */
    private boolean trialLoadIfRoom(PackedWorld files, StateMigration migration) {
        if (tooLargeToHoldTwice(files.name()).isPresent()) {
            return false;
        }
        try {
            trialLoad(migration.carried(), files.loaded());
            return true;
        } catch (ConflictException noRoom) {
            if (worlds.running(files.name()).isEmpty()) {
                throw noRoom;
            }
            // The restore tries again once the old world has been unloaded.
            return false;
        }
    }

    /** Migrates a backup's state to the files that came with it. */
    private static StateMigration migrateBackup(Records backedUp, LoadedWorld loaded, boolean force) {
        return asBadBackup(() -> WorldLoader.migrate(backedUp, loaded, force));
    }

    /**
     * Tries a backup's state before it replaces anything. Throws {@link BadInputException} if it cannot be hosted, which
     * is a {@link ConflictException} if that is for want of memory beside the worlds that are loaded.
     */
    private void trialLoad(Records state, LoadedWorld loaded) {
        asBadBackup(() -> {
            new NetworkOverrides(loaded.network(), new PendingCommit(state)).restore(state);
            return loader.restoreWorld(loaded, state, 0, Limits.STATE_PERCENT_AFTER_UPLOAD);
        });
    }

    private static <T> T asBadBackup(Supplier<T> use) {
        try {
            return use.get();
        } catch (DropsStateException | ConflictException | HandlerTimeoutException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new BadInputException("the backup's state cannot be used: "
                    + (e instanceof UnreadableException damage ? damage.fault() : e.getMessage()));
        }
    }

    private DefinitionChange restore(RestorePlan plan, Consent consent, Receipt<DefinitionChange> receipt)
            throws IOException {
        PackedWorld files = plan.files();
        Backup backup = plan.backup();
        String name = files.name();
        ChangeReporter reporter = reporter(files);
        // As for an upload, it is checked both before and after the world has stopped.
        checkRewards(store.fit(backup, name), consent);
        if (consent.agreed() != null) {
            consent.check(reporter.previewRestore(backup, plan.digest(), plan.migration()));
        }
        Records state = plan.migration().carried();
        loader.startNewIncarnation(state);
        store.storeFiles(name, files.digest(), files.zip().path());
        return whileStopped(name, "the world is being restored from a backup", () -> {
            if (!plan.isTrialLoaded()) {
                trialLoad(state, files.loaded());
            }
            DatabaseJournal journal =
                    loader.claimFor(name, EventKind.EVENT_RESTORE, receipt.subject(), Wipe.EVERYTHING);
            // Only now, so that the report covers the world's last commit.
            DefinitionChange change = reporter.previewRestore(backup, plan.digest(), plan.migration());
            Store.RewardFit fit = store.fit(backup, name);
            checkRewards(fit, consent);
            consent.check(change);
            journal.rewrite(
                    files.digest(),
                    state,
                    fit == Store.RewardFit.COPY ? backup.rewards() : null,
                    receipt.rowFor(change));
            if (change.state().dropsState()) {
                LOG.warn(
                        "The restore of world {} has dropped: {}",
                        name,
                        change.state().describeLosses());
            }
            loader.host(journal, files.loaded(), state);
            return change;
        });
    }

    private static void checkRewards(Store.RewardFit fit, Consent consent) {
        if (fit == Store.RewardFit.CONFLICT && !consent.isGiven()) {
            throw new ConflictException(ChangeReporter.REWARD_CONFLICT + ", and then add ?force");
        }
    }

    private ChangeReporter reporter(PackedWorld files) throws IOException {
        return new ChangeReporter(
                store,
                files.loaded(),
                files.digest(),
                worlds.running(files.name()).orElse(null),
                worlds.memory().freeBytes());
    }

    private <T> T upload(String name, IOSupplier<T> work) throws IOException {
        // Refuses before parsing what would be refused after it.
        underLock(name, () -> true);
        return parse(work);
    }

    /** Runs under the world's lock, if this process may change that world now and it is not a match. */
    private <T> T underLock(String name, IOSupplier<T> change) throws IOException {
        Fragments.id("world", name);
        worlds.requireLoaded();
        return loader.withLock(name, () -> {
            WorldStatus status = worlds.status(name).orElse(WorldStatus.LOADING);
            boolean isMatch = worlds.matches().local(name) != null;
            if (status.state() == WorldStatus.State.STALLED && !isMatch) {
                throw status.refusal();
            }
            store.matches().requireNone(name);
            if (isMatch) {
                throw new UnavailableException("a call to make a match of that name has yet to be settled");
            }
            loader.requireChangeable(name);
            return change.get();
        });
    }

    private <T> T whileStopped(String name, String why, IOSupplier<T> change) throws IOException {
        worlds.halt(name, Proto.CloseCode.CLOSE_CODE_WORLD_CHANGED, why);
        return reloadingOnFailure(name, change);
    }

    /** If the change fails, the world is reloaded as it is stored. */
    private <T> T reloadingOnFailure(String name, IOSupplier<T> change) throws IOException {
        try {
            T result = change.get();
            loader.backoff().forget(name);
            return result;
        } catch (IOException | RuntimeException | Error e) {
            // Marked first, so that the timer finds it even if this attempt is cut short too.
            worlds.mark(name, WorldStatus.STOPPED);
            reloader.reload(name);
            throw e;
        }
    }

    /** Damage in what a caller sent is bad input, not damage to the store. */
    private static <T> T asBadInput(IOSupplier<T> reading) throws IOException {
        try {
            return reading.get();
        } catch (UnreadableException e) {
            throw new BadInputException(e.fault());
        }
    }
}
