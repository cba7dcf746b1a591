package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.WorldArchive;
import dev.coppice.definition.problem.InvalidWorldException;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.WorldListener;
import dev.coppice.host.loop.RestoredWorld;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.Limits;
import dev.coppice.state.PieceKey;
import dev.coppice.state.Records;
import dev.coppice.state.SavedEvents.EventKind;
import dev.coppice.state.UnreadableException;
import dev.coppice.state.event.EventFields;
import dev.coppice.state.kind.Wipe;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.database.FenceClaimant;
import dev.coppice.storage.database.IdempotencyRow;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.storage.database.WorldRow;
import dev.coppice.storage.journal.DatabaseJournal;
import dev.coppice.storage.journal.Journal;
import dev.coppice.storage.migration.StateMigration;
import dev.coppice.world.WorldDefinition;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads worlds from the store into the {@link WorldRegistry}, for every class that starts or changes one. Thread-safe,
 * but a call that loads, claims or forgets a world must be made within {@link #withLock}.
 */
public final class WorldLoader {
    private static final Logger LOG = LoggerFactory.getLogger(WorldLoader.class);

    private final WorldRegistry worlds;
    private final Store store;
    private final HandlerLoader handlers;
    private final FenceClaimant claimant;
    private final Function<String, WorldListener> newListener;
    private final Map<String, WorldListener> listeners = new ConcurrentHashMap<>();
    /** For each world that has been claimed, the highest fencing token that can be this process's own. */
    private final Map<String, Long> fences = new ConcurrentHashMap<>();

    /** In a cluster, the names that sharding has placed on this node. They need not be worlds yet. */
    private final Set<String> placed = ConcurrentHashMap.newKeySet();

    /** Of each hosted world that is not a match. */
    private final Map<String, DatabaseJournal> journals = new ConcurrentHashMap<>();

    private final PreloadedStates preloaded = new PreloadedStates();
    private final NamedLocks locks = new NamedLocks();
    private final SecureRandom random = new SecureRandom();

    private final LoadBackoff backoff;
    private final MatchLoader matches;

    /** A stored world as of its row, with the definition that it is to have and its state migrated to that. */
    private record Plan(WorldRow row, LoadedWorld loaded, StateMigration migration) {}

    public WorldLoader(
            WorldRegistry worlds,
            Store store,
            HandlerLoader handlers,
            Function<String, WorldListener> newListener,
            FenceClaimant claimant) {
        this.claimant = claimant;
        this.worlds = worlds;
        this.store = store;
        this.handlers = handlers;
        this.newListener = newListener;
        this.backoff = new LoadBackoff(worlds::steadyMillis);
        this.matches = new MatchLoader(worlds, store, this, claimant);
    }

    public MatchLoader matches() {
        return matches;
    }

    /** Throws {@link UnavailableException} unless this process may change that world now. Call it within the lock. */
    void requireChangeable(String name) throws IOException {
        if (!isPlacedHere(name)) {
            throw new UnavailableException("the world is moving to another node");
        }
        if (worlds.is(name, WorldStatus.State.TAKEN) || isTaken(name)) {
            throw WorldStatus.TAKEN.refusal();
        }
    }

    /** Runs while no other thread loads, changes or unloads that world. */
    <T> T withLock(String name, IOSupplier<T> work) throws IOException {
        return locks.holding(name, work);
    }

    boolean isSingleNode() {
        return claimant.equals(FenceClaimant.ALONE);
    }

    /** Whether this process is the one that may load or change a world of that name. It does not block. */
    boolean isPlacedHere(String name) {
        return isSingleNode() || placed.contains(name) || worlds.matches().local(name) != null;
    }

    void place(String name, boolean here) {
        if (here) {
            placed.add(name);
        } else {
            placed.remove(name);
        }
    }

    /** Makes a world's metrics and drops them, since the first takes long. No world may be hosted yet. */
    void warmUpListener(String name) {
        newListener.apply(name).ended();
    }

    PreloadedStates preloaded() {
        return preloaded;
    }

    LoadBackoff backoff() {
        return backoff;
    }

    /** The files may name another world, if this one was restored from that one's backup. */
    LoadedWorld load(String name, Path zip, String what, long freeBytes) {
        try {
            return WorldArchive.loadStored(zip, handlers.forWorld(name), freeBytes)
                    .named(name);
        } catch (InvalidWorldException e) {
            throw new BadInputException(what + " do not load:" + System.lineSeparator() + e.getMessage());
        }
    }

    LoadedWorld forMatch(LoadedWorld template, MatchRow match) {
        return template.forMatch(match.name(), handlers.forWorld(match.template()));
    }

    /** Empty if there is no such world. */
    Optional<Records> state(String name) throws IOException {
        return store.read(name, null).map(Store.Snapshot::state);
    }

    DatabaseJournal claim(String name) throws IOException {
        expectClaim(name);
        DatabaseJournal journal = store.claim(name, worlds.systemMillis(), claimant);
        claimed(name, journal.claimed().fence());
        return journal;
    }

    /** Before a transaction that raises the fencing token, since one that fails may still have been committed. */
    void expectClaim(String name) {
        fences.computeIfPresent(name, (world, fence) -> fence + 1);
    }

    void claimed(String name, long fence) {
        fences.put(name, fence);
    }

    /** The same, for a change that its history is to show as this kind of event. */
    DatabaseJournal claimFor(String name, EventKind kind, String subject, Set<Wipe.Part> replaced) throws IOException {
        return recording(claim(name), kind, subject, replaced);
    }

    /** A first definition makes the world, and so replaces whatever an earlier world of its name had. */
    private DatabaseJournal recording(
            DatabaseJournal journal, EventKind kind, String subject, Set<Wipe.Part> replaced) {
        boolean creates =
                kind == EventKind.EVENT_LEVEL_EDIT && !journal.claimed().holdsWorld();
        return journal.recording(EventFields.ofLifecycle(
                creates ? EventKind.EVENT_CREATE : kind,
                subject,
                worlds.systemMillis(),
                creates ? Wipe.EVERYTHING : replaced));
    }

    void release(String name) throws IOException {
        store.release(name, claimant);
    }

    /** Whether another process has claimed a world since this one did. Only a restart may take it back. */
    boolean isTaken(String name) throws IOException {
        Long own = fences.get(name);
        if (own == null) {
            return false;
        }
        long stored = store.row(name).map(WorldRow::fence).orElse(Long.MAX_VALUE);
        fences.put(name, Math.min(own, stored));
        return stored > own;
    }

    /** Whether this process has claimed a world, with a lower fencing token than this. It does not block. */
    boolean isClaimedBelow(String name, long fence) {
        return fences.getOrDefault(name, fence) < fence;
    }

    /** Null unless the world has been hosted, and is not a match. */
    @Nullable
    DatabaseJournal journal(String name) {
        return journals.get(name);
    }

    /** Stores a new world without hosting it. The name must have been claimed. */
    void create(DatabaseJournal journal, PackedWorld files) throws IOException {
        store.storeFiles(files.name(), files.digest(), files.zip().path());
        recording(journal, EventKind.EVENT_LEVEL_EDIT, "", Set.of())
                .rewrite(files.digest(), migrate(blank(), files.loaded(), false).carried(), null);
    }

    /** Makes {@link #isTaken} work for a world that could not be loaded, and so has not been claimed. */
    void noteFence(String name) throws IOException {
        store.row(name).ifPresent(row -> fences.putIfAbsent(name, row.fence()));
    }

    Records blank() {
        return RestoredWorld.blank(newIncarnation(), worlds.systemMillis());
    }

    /** Gives the state a new incarnation, and drops the saved answers that deduplicate retries. */
    void startNewIncarnation(Records state) {
        state.put(
                PieceKey.HEAD,
                state.head().orElseThrow().toBuilder()
                        .setIncarnation(newIncarnation())
                        .build());
        state.discardRequests();
    }

    /** Throws {@link DropsStateException} if some of it does not fit, unless forced. */
    static StateMigration migrate(Records state, LoadedWorld loaded, boolean force) {
        var migration = new StateMigration(state, loaded.definition());
        if (migration.report().dropsState() && !force) {
            throw new DropsStateException(loaded.definition().name(), migration.report(), null);
        }
        return migration;
    }

    /** Hosts a world that has been claimed, after storing its definition and state if either is not as stored. */
    void launch(
            DatabaseJournal journal,
            LoadedWorld loaded,
            String digest,
            StateMigration migration,
            int maxStatePercent,
            @Nullable IdempotencyRow answer)
            throws IOException {
        // Made first, so that a world which cannot be made never replaces one that can.
        RestoredWorld restored = restoreWorld(loaded, migration.carried(), journal.lastRewardNumber(), maxStatePercent);
        if (!digest.equals(journal.claimed().definition()) || !migration.fitsAsSaved()) {
            journal.rewrite(digest, migration.carried(), null, answer);
        }
        if (migration.report().dropsState()) {
            LOG.warn(
                    "World {} has dropped saved state: {}",
                    loaded.definition().name(),
                    migration.report().describeLosses());
        }
        host(journal, loaded, restored);
    }

    /** The state must be what is stored, and cannot be used afterwards. */
    HostedWorld host(DatabaseJournal journal, LoadedWorld loaded, Records state) throws IOException {
        return host(
                journal,
                loaded,
                restoreWorld(loaded, state, journal.lastRewardNumber(), Limits.STATE_PERCENT_AFTER_LOAD));
    }

    RestoredWorld restoreWorld(LoadedWorld loaded, Records state, long lastRewardNumber, int maxStatePercent) {
        return restoreWorld(loaded, loaded.definition().name(), state, lastRewardNumber, maxStatePercent);
    }

    /** With the template that is charged for any thread that its handlers keep. */
    RestoredWorld restoreWorld(
            LoadedWorld loaded, String template, Records state, long lastRewardNumber, int maxStatePercent) {
        return RestoredWorld.of(
                loaded,
                state,
                lastRewardNumber,
                worlds.systemMillis(),
                new SplittableRandom(random.nextLong()),
                worlds.memory(),
                maxStatePercent,
                (world, work) -> worlds.handlers().restore(world, template, work));
    }

    private HostedWorld host(DatabaseJournal journal, LoadedWorld loaded, RestoredWorld restored) throws IOException {
        WorldDefinition definition = loaded.definition();
        HostedWorld hosted = start(journal, restored);
        journals.put(hosted.name(), journal);
        matches.offerAsTemplate(hosted, requireNonNull(journal.definition()));
        loaded.allWarnings(hosted.worstCase()::ofWall).forEach(line -> LOG.warn("{}: {}", hosted.name(), line));
        LOG.info(
                "World {} is loaded. Instances: {}, walls: {}",
                hosted.name(),
                definition.instances(),
                hosted.summary().walls());
        return hosted;
    }

    /** Hosts a world, and says nothing of it in the log. */
    HostedWorld start(Journal journal, RestoredWorld restored) throws IOException {
        try {
            String name = restored.world().definition().name();
            return worlds.host(restored, journal, listeners.computeIfAbsent(name, newListener));
        } finally {
            restored.saved().release();
        }
    }

    /** Hosts a world just as it is stored, or forgets it if it is stored no more. */
    void reload(String name) throws IOException {
        if (!matches.loadIfMatch(name)) {
            launchStored(name, null, false);
        }
    }

    /**
     * Hosts a stored world, with these files if any are given. It is claimed only once it has been read, so one that
     * does not load here is not taken from a process that can serve it.
     */
    void launchStored(String name, @Nullable PackedWorld files, boolean force) throws IOException {
        Plan plan = plan(name, files, force);
        if (files != null) {
            store.storeFiles(name, files.digest(), files.zip().path());
        }
        DatabaseJournal journal = claimFor(name, EventKind.EVENT_LEVEL_EDIT, "", Set.of());
        if (plan == null || !isAsRead(plan.row(), journal.claimed())) {
            // Dropped first, so that two copies are never held.
            Optional.ofNullable(plan)
                    .ifPresent(stale -> stale.migration().carried().release());
            plan = null;
            plan = plan(name, files, force);
        }
        if (plan == null) {
            forget(name);
        } else {
            String digest =
                    files != null ? files.digest() : requireNonNull(plan.row().definition());
            launch(journal, plan.loaded(), digest, plan.migration(), Limits.STATE_PERCENT_AFTER_LOAD, null);
        }
    }

    /** Lists a world as failed, and sets when it is tried again. */
    void failed(String name, Throwable failure) {
        WorldStatus status = WorldStatus.failed(failure);
        worlds.mark(name, status);
        backoff.failed(name, failure);
        boolean explainsItself = failure instanceof IOException
                || failure instanceof BadInputException
                || failure instanceof HandlerTimeoutException
                || failure instanceof UnreadableException;
        if (explainsItself || failure instanceof OutOfMemoryError) {
            String why = explainsItself ? failure.getMessage() : "out of memory. Give Java more with -Xmx";
            LOG.error("World {} cannot be loaded now, and will be tried again: {}", name, why);
        } else {
            LOG.error("World {} cannot be loaded now, and will be tried again", name, failure);
        }
    }

    /** For a world that has not been hosted, and whose claim this process is to give up. */
    void dropClaim(String name) {
        fences.remove(name);
    }

    void forget(String name) {
        worlds.forget(name);
        journals.remove(name);
        dropClaim(name);
        backoff.forget(name);
        Optional.ofNullable(listeners.remove(name)).ifPresent(WorldListener::ended);
    }

    /** Null if there is no such world. */
    private @Nullable Plan plan(String name, @Nullable PackedWorld files, boolean force) throws IOException {
        try (DataFolder.Scratch zip = store.scratch()) {
            Store.Snapshot stored =
                    store.read(name, zip.path(), preloaded.take(name)).orElse(null);
            if (stored == null) {
                return null;
            }
            LoadedWorld loaded = files != null
                    ? files.loaded()
                    : matches.templates()
                            .ifLoaded(new TemplateCache.Key(
                                    name, requireNonNull(stored.row().definition())))
                            .orElseGet(
                                    () -> load(name, zip.path(), "the stored files of world " + name, Long.MAX_VALUE));
            return new Plan(stored.row(), loaded, migrate(stored.state(), loaded, force));
        }
    }

    /** Until the claim, the last owner may have gone on writing. */
    private static boolean isAsRead(WorldRow read, WorldRow claimed) {
        return claimed.fence() == read.fence() + 1
                && claimed.lastPass() == read.lastPass()
                && claimed.piecesSum() == read.piecesSum()
                && Objects.equals(claimed.definition(), read.definition());
    }

    private long newIncarnation() {
        return random.nextLong(1L << 52, 1L << 53);
    }
}
