package dev.coppice.host.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.loop.RestoredWorld;
import dev.coppice.host.template.MatchDirectory;
import dev.coppice.host.template.MatchListener;
import dev.coppice.host.template.TemplateCache;
import dev.coppice.limit.ConflictException;
import dev.coppice.limit.Limits;
import dev.coppice.limit.UnknownNameException;
import dev.coppice.protocol.Proto;
import dev.coppice.state.Records;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.database.FenceClaimant;
import dev.coppice.storage.database.IdempotencyRow;
import dev.coppice.storage.database.MatchEnd;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.storage.journal.DatabaseJournal;
import dev.coppice.storage.journal.Journal;
import dev.coppice.storage.matches.MatchLimits;
import dev.coppice.storage.matches.MatchOrigin;
import dev.coppice.storage.matches.MatchStore;
import dev.coppice.storage.migration.StateMigration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts, loads and ends this node's matches, each under its own lock. Thread-safe. Calls block, so never make one on a
 * world's loop.
 */
public final class MatchLoader {
    private static final Logger LOG = LoggerFactory.getLogger(MatchLoader.class);
    /** How many of the matches that a restart has ended go into one transaction. */
    private static final int ENDED_AT_ONCE = 100;

    private final WorldRegistry worlds;
    private final Store store;
    private final WorldLoader loader;
    private final FenceClaimant claimant;
    private final TemplateCache templates;
    /** The digest of each hosted world that is not a match, so that its matches can share its definition. */
    private final Map<HostedWorld, String> digests = Collections.synchronizedMap(new WeakHashMap<>());

    private volatile MatchListener listener = new MatchListener() {};

    MatchLoader(WorldRegistry worlds, Store store, WorldLoader loader, FenceClaimant claimant) {
        this.worlds = worlds;
        this.store = store;
        this.loader = loader;
        this.claimant = claimant;
        this.templates = new TemplateCache(this::fromRunningTemplate, this::fromFiles, worlds::steadyMillis);
    }

    /** There is one listener. */
    public void listen(MatchListener next) {
        listener = next;
    }

    public TemplateCache templates() {
        return templates;
    }

    /** Whether this node has every match, so that none need be looked for in the database. */
    public boolean hasEveryMatch() {
        return loader.isSingleNode();
    }

    /** The digest of a world that runs here and is not a match. */
    public Optional<String> runningDigest(String world) {
        return worlds.running(world).map(digests::get);
    }

    /**
     * Stores and hosts a match on this node. Returns it, or the one that an earlier attempt at the
     * call made. Empty if the template no longer has that definition.
     *
     * @param template as {@link #templates} gives it
     * @param state null to start from the layout. It must fit the definition and have a head, and is given a new
     *     incarnation and then released
     */
    public Optional<MatchRow> create(
            MatchRow match, LoadedWorld template, @Nullable Records state, MatchOrigin origin, MatchLimits limits)
            throws IOException {
        Records first = state == null ? loader.blank() : state;
        try {
            worlds.requireLoaded();
            if (state != null) {
                loader.startNewIncarnation(state);
            }
            // Made first, so that no match is stored that there is no memory for.
            RestoredWorld restored = restoreNew(match, template, first);
            return loader.withLock(match.name(), () -> {
                MatchStore.Outcome outcome = store(match, origin, limits);
                if (outcome instanceof MatchStore.Made made) {
                    start(match, made, restored, state);
                    return Optional.of(match);
                }
                return outcome instanceof MatchStore.MadeBefore before ? Optional.of(before.match()) : Optional.empty();
            });
        } finally {
            first.release();
        }
    }

    /** Waits for a call on this node that is still making the match. */
    public void awaitStart(String name) throws IOException {
        loader.withLock(name, () -> true);
    }

    /** Ends one of this node's matches. Throws {@link UnknownNameException} if it is over already. */
    public void delete(String name, String subject, @Nullable IdempotencyRow answer) throws IOException {
        worlds.requireLoaded();
        loader.withLock(name, () -> {
            MatchRow match = worlds.matches().find(name);
            boolean isOver =
                    match == null || (match.end() != null && worlds.matches().local(name) == null);
            if (isOver || !end(requireNonNull(match), MatchEnd.DELETED, subject, answer)) {
                throw worlds.matches().unknown(name);
            }
            return true;
        });
    }

    /** Why one of this node's matches should end now, or null if it should not. It does not block. */
    public @Nullable MatchEnd dueEnd(MatchDirectory.Local local) {
        MatchRow match = local.match();
        if (match.end() != null) {
            // It is ending already, and is tried again as a failed world is.
            return null;
        }
        MatchEnd why = match.hasExpired(worlds.systemMillis())
                ? MatchEnd.TTL
                : match.idleMillis() != null && idleMillis(local) >= match.idleMillis() ? MatchEnd.IDLE : null;
        return why == null || worlds.is(match.name(), WorldStatus.State.TAKEN) ? null : why;
    }

    /** Ends a match if that is still due once its lock is held. */
    public void endIfDue(MatchDirectory.Local local) throws IOException {
        String name = local.match().name();
        loader.withLock(name, () -> {
            MatchEnd why = local.match().equals(worlds.matches().local(name)) ? dueEnd(local) : null;
            if (why != null && loader.isTaken(name)) {
                worlds.mark(name, WorldStatus.TAKEN);
            } else if (why != null && loader.isPlacedHere(name)) {
                end(local.match(), why, "", null);
            }
            return true;
        });
    }

    /** Deletes the old files of templates whose last match on them has ended. */
    public void deleteUnusedFiles() throws IOException {
        for (Map.Entry<String, String> files : store.matches().unusedFiles()) {
            // The template's lock keeps out an upload on this node that goes back to the same files.
            loader.withLock(files.getKey(), () -> {
                store.matches().deleteFiles(files.getKey(), files.getValue());
                return true;
            });
            templates.drop(new TemplateCache.Key(files.getKey(), files.getValue()));
        }
    }

    void offerAsTemplate(HostedWorld world, String digest) {
        digests.put(world, digest);
    }

    /**
     * When a single node starts: ends the matches that did not outlive the stop, lists the rest as loading, and returns
     * their names.
     */
    List<String> listStored() throws IOException {
        var over = new ArrayList<MatchRow>();
        var names = new ArrayList<String>();
        for (MatchRow match : store.matches().running()) {
            MatchEnd why = endOnLoad(match);
            if (why == null) {
                worlds.matches().put(match);
                names.add(match.name());
            } else {
                over.add(match.endedBy(why));
            }
        }
        worlds.listAsLoading(names);
        for (int from = 0; from < over.size(); from += ENDED_AT_ONCE) {
            storeEnds(over.subList(from, Math.min(over.size(), from + ENDED_AT_ONCE)), "", null);
        }
        return names;
    }

    /** Hosts a match as it is stored, or ends it if it cannot go on. False for any other world. The caller has its lock. */
    boolean loadIfMatch(String name) throws IOException {
        MatchRow known = worlds.matches().local(name);
        MatchRow match = store.matches().find(name).orElse(null);
        if (match == null && known == null) {
            return false;
        }
        if (match == null || match.end() != null) {
            loader.forget(name);
            return true;
        }
        MatchEnd why = known != null && known.end() != null ? known.end() : endOnLoad(match);
        if (why == null) {
            worlds.matches().put(match);
            load(match);
        } else {
            endStopped(match.endedBy(why), "", null);
        }
        return true;
    }

    private RestoredWorld restoreNew(MatchRow match, LoadedWorld template, Records state) {
        try {
            return loader.restoreWorld(
                    loader.forMatch(template, match), match.template(), state, 0, Limits.STATE_PERCENT_AFTER_NEW_MATCH);
        } catch (ConflictException noMemory) {
            listener.refused(match.template());
            throw noMemory;
        }
    }

    private MatchStore.Outcome store(MatchRow match, MatchOrigin origin, MatchLimits limits) throws IOException {
        // A world that has failed before it was first stored is listed only here.
        if (worlds.status(match.name()).isPresent() && worlds.matches().local(match.name()) == null) {
            throw MatchStore.nameIsTaken(match.name());
        }
        try {
            return store.matches().create(match, origin, limits, claimant);
        } catch (MatchLimits.ReachedException e) {
            listener.refused(match.template());
            throw e;
        } catch (MatchStore.MaybeMadeException e) {
            // A cluster finds it in the database, and a single node must look for it.
            if (loader.isSingleNode() && worlds.status(match.name()).isEmpty()) {
                worlds.matches().put(match);
                worlds.mark(match.name(), WorldStatus.STOPPED);
            }
            throw e;
        }
    }

    private void start(MatchRow match, MatchStore.Made made, RestoredWorld restored, @Nullable Records state)
            throws IOException {
        worlds.matches().put(match);
        loader.claimed(match.name(), made.fence());
        listener.made(match.template());
        try {
            // A blank state is only a head, which the first pass stores.
            if (state != null && made.journal() instanceof DatabaseJournal journal) {
                journal.rewrite(match.definition(), state, null);
            }
            host(match, made.journal(), restored);
        } catch (IOException | RuntimeException | Error e) {
            worlds.mark(match.name(), WorldStatus.STOPPED);
            throw e;
        }
    }

    private void load(MatchRow match) throws IOException {
        String name = match.name();
        LoadedWorld template = templates
                .get(TemplateCache.Key.of(match))
                .orElseThrow(() -> UnreadableException.damaged("the files of match " + name, "they are missing"));
        LoadedWorld loaded = loader.forMatch(template, match);
        DatabaseJournal journal = loader.claim(name);
        if (!journal.claimed().holdsWorld()) {
            loader.forget(name);
            return;
        }
        Records saved = store.matches().state(journal.claimed());
        try {
            boolean hasState = saved.head().isPresent();
            if (!hasState && match.asOfMillis() != null) {
                endStopped(match.endedBy(MatchEnd.STOPPED), "", null);
                return;
            }
            StateMigration migration = WorldLoader.migrate(hasState ? saved : loader.blank(), loaded, false);
            RestoredWorld restored = loader.restoreWorld(
                    loaded,
                    match.template(),
                    migration.carried(),
                    journal.claimed().lastRewardNumber(),
                    Limits.STATE_PERCENT_AFTER_LOAD);
            if (!migration.fitsAsSaved()) {
                journal.rewrite(match.definition(), migration.carried(), null);
            }
            host(match, journal, restored);
        } finally {
            saved.release();
        }
    }

    private void host(MatchRow match, Journal journal, RestoredWorld restored) throws IOException {
        if (match.asOfMillis() != null) {
            // It must go on showing what was there, however long it is looked at.
            restored.world().resources().stopTimers();
            // What stands here may have been paid for since.
            restored.world().withholdRewards();
        }
        loader.start(journal, restored).reduceIdleCommits();
    }

    private @Nullable MatchEnd endOnLoad(MatchRow match) {
        if (!match.durable()) {
            return worlds.has(match.name()) ? MatchEnd.FAILED : MatchEnd.STOPPED;
        }
        return match.hasExpired(worlds.systemMillis()) ? MatchEnd.TTL : null;
    }

    /** Returns whether it was still stored as running. */
    boolean end(MatchRow match, MatchEnd why, String subject, @Nullable IdempotencyRow answer) throws IOException {
        loader.requireChangeable(match.name());
        // Noted first. Its clients are told that it is over, so it must not be loaded again if the database fails.
        MatchRow ending = match.end() == null ? match.endedBy(why) : match;
        worlds.matches().put(ending);
        try {
            worlds.halt(
                    match.name(),
                    Proto.CloseCode.CLOSE_CODE_UNKNOWN_WORLD,
                    requireNonNull(ending.end()).message());
            return endStopped(ending, subject, answer);
        } catch (IOException | RuntimeException | Error e) {
            worlds.mark(match.name(), WorldStatus.STOPPED);
            throw e;
        }
    }

    private boolean endStopped(MatchRow ending, String subject, @Nullable IdempotencyRow answer) throws IOException {
        worlds.matches().put(ending);
        loader.expectClaim(ending.name());
        boolean wasRunning = storeEnds(List.of(ending), subject, answer);
        loader.forget(ending.name());
        return wasRunning;
    }

    private boolean storeEnds(List<MatchRow> ending, String subject, @Nullable IdempotencyRow answer)
            throws IOException {
        List<MatchRow> ended = store.matches().end(ending, subject, worlds.systemMillis(), claimant, answer);
        ended.forEach(match -> listener.ended(match.template(), requireNonNull(match.end())));
        return !ended.isEmpty();
    }

    /** A match that waits for its first load is not idle, since no client can join it yet. One that fails to load is. */
    private long idleMillis(MatchDirectory.Local local) {
        String name = local.match().name();
        return worlds.runner(name)
                .map(WorldRunner::idleMillis)
                .orElseGet(() ->
                        worlds.is(name, WorldStatus.State.FAILED) ? worlds.steadyMillis() - local.sinceMillis() : 0);
    }

    private Optional<LoadedWorld> fromRunningTemplate(TemplateCache.Key key) {
        return worlds.running(key.template())
                .filter(world -> key.digest().equals(digests.get(world)))
                .map(HostedWorld::loaded);
    }

    private Optional<LoadedWorld> fromFiles(TemplateCache.Key key) throws IOException {
        try (DataFolder.Scratch zip = store.scratch()) {
            String what = "the stored files of template " + key.template();
            if (!store.matches().copyFiles(key.template(), key.digest(), zip.path())) {
                return Optional.empty();
            }
            LoadedWorld loaded = loader.load(key.template(), zip.path(), what, Long.MAX_VALUE);
            LOG.info("Template {} is loaded for its matches", key.template());
            return Optional.of(loaded);
        }
    }
}
