package dev.coppice.host;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.Handlers;
import dev.coppice.definition.InvalidWorldException;
import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.WorldArchive;
import dev.coppice.storage.CarryOver;
import dev.coppice.storage.Claimant;
import dev.coppice.storage.DataFolder;
import dev.coppice.storage.DatabaseJournal;
import dev.coppice.storage.PieceKey;
import dev.coppice.storage.Records;
import dev.coppice.storage.Store;
import dev.coppice.storage.UnreadableException;
import dev.coppice.storage.WorldRow;
import dev.coppice.world.WorldDefinition;
import dev.coppice.world.limit.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes worlds from the store into {@link Worlds}. Its caller lets one thread in at a time. */
final class Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);

    private final Worlds worlds;
    private final Store store;
    private final Handlers handlers;
    private final Claimant claimant;
    private final Function<String, WorldEvents> newEvents;
    private final Map<String, WorldEvents> events = new HashMap<>();
    /** For each world that has been claimed, the highest fence that can be this process's own. */
    private final Map<String, Long> fences = new HashMap<>();

    private final SecureRandom random = new SecureRandom();

    /** A stored world, with the definition that it is to have. */
    record Stored(Store.Snapshot snapshot, LoadedWorld loaded) {}

    Launcher(
            Worlds worlds, Store store, Handlers handlers, Function<String, WorldEvents> newEvents, Claimant claimant) {
        this.claimant = claimant;
        this.worlds = worlds;
        this.store = store;
        this.handlers = handlers;
        this.newEvents = newEvents;
    }

    /** Reads a world and checks its files, which are loaded unless others are given. Empty if there is no such world. */
    Optional<Stored> read(String name, @Nullable LoadedWorld given) throws IOException {
        try (DataFolder.Scratch zip = store.scratch()) {
            return store.read(name, zip.path())
                    .map(snapshot -> new Stored(
                            snapshot,
                            given != null ? given : load(name, zip.path(), "the stored files of world " + name)));
        }
    }

    /** The name in its files may be another's, if it was restored from that one's backup. */
    LoadedWorld load(String name, Path zip, String what) {
        try {
            return WorldArchive.load(zip, handlers).named(name);
        } catch (InvalidWorldException e) {
            throw new BadInputException(what + " do not load:" + System.lineSeparator() + e.getMessage());
        }
    }

    /** Empty if there is no such world. */
    Optional<Records> state(String name) throws IOException {
        return store.read(name, null).map(Store.Snapshot::state);
    }

    DatabaseJournal claim(String name) throws IOException {
        // A claim that fails may still have been committed.
        fences.computeIfPresent(name, (world, fence) -> fence + 1);
        DatabaseJournal journal = store.claim(name, worlds.systemMillis(), claimant);
        fences.put(name, journal.claimed().fence());
        return journal;
    }

    void release(String name) throws IOException {
        store.release(name, claimant);
    }

    /** Whether another process has claimed a world since this one did. Only a start may take it back. */
    boolean isTaken(String name) throws IOException {
        Long own = fences.get(name);
        if (own == null) {
            return false;
        }
        long stored = store.row(name).map(WorldRow::fence).orElse(Long.MAX_VALUE);
        fences.put(name, Math.min(own, stored));
        return stored > own;
    }

    Records blank() {
        return Awakening.blank(newIncarnation(), worlds.systemMillis());
    }

    /** Makes this the state of a new incarnation, which knows no earlier request. */
    void reincarnate(Records state) {
        state.put(
                PieceKey.HEAD,
                state.head().orElseThrow().toBuilder()
                        .setIncarnation(newIncarnation())
                        .build());
        state.discardRequests();
    }

    /** Throws {@link DropsStateException} if some of it does not fit, unless forced. */
    static CarryOver carry(Records state, LoadedWorld loaded, boolean force) {
        var carry = new CarryOver(state, loaded.definition());
        if (carry.report().dropsState() && !force) {
            throw new DropsStateException(loaded.definition().name(), carry.report());
        }
        return carry;
    }

    /** Hosts a world that has been claimed, after storing its definition and state if either is not as stored. */
    void launch(DatabaseJournal journal, LoadedWorld loaded, String digest, CarryOver carry) throws IOException {
        // Made first, so that a world which cannot be made never replaces one that can.
        Awakening start = awaken(journal, loaded, carry.carried());
        if (!digest.equals(journal.claimed().definition()) || !carry.fitsAsSaved()) {
            journal.rewrite(digest, carry.carried(), null);
        }
        if (carry.report().dropsState()) {
            LOG.warn(
                    "World {} has dropped saved state: {}",
                    loaded.definition().name(),
                    carry.report().describeLosses());
        }
        host(journal, loaded, start);
    }

    /** The state must be what is stored. */
    void host(DatabaseJournal journal, LoadedWorld loaded, Records state) throws IOException {
        host(journal, loaded, awaken(journal, loaded, state));
    }

    private Awakening awaken(DatabaseJournal journal, LoadedWorld loaded, Records state) throws IOException {
        return Awakening.of(
                loaded,
                state,
                journal.lastRewardNumber(),
                worlds.systemMillis(),
                new SplittableRandom(random.nextLong()));
    }

    private void host(DatabaseJournal journal, LoadedWorld loaded, Awakening start) throws IOException {
        WorldDefinition definition = loaded.definition();
        HostedWorld hosted = worlds.host(start, journal, events.computeIfAbsent(definition.name(), newEvents));
        loaded.allWarnings(hosted.worstCase()).forEach(line -> LOG.warn("{}: {}", hosted.name(), line));
        LOG.info(
                "World {} is loaded. Instances: {}, walls: {}",
                hosted.name(),
                definition.instances(),
                hosted.summary().walls());
    }

    /** Carries a backup's state over. One that cannot be hosted is bad input, found out before it replaces anything. */
    static CarryOver rehearse(Records backedUp, LoadedWorld loaded, boolean force) {
        try {
            CarryOver carry = carry(backedUp, loaded, force);
            Records state = carry.carried();
            Awakening.of(loaded, state, 0, 0, new SplittableRandom(0));
            new SavedSettings(loaded.network(), new Ledger(state)).restore(state);
            return carry;
        } catch (DropsStateException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new BadInputException("the backup's state cannot be used: "
                    + (e instanceof UnreadableException damage ? damage.fault() : e.getMessage()));
        }
    }

    /** Hosts a world just as it is stored, or forgets it if it is stored no more. */
    void reload(String name) throws IOException {
        DatabaseJournal journal = claim(name);
        Stored stored = read(name, null).orElse(null);
        if (stored == null) {
            forget(name);
        } else {
            launch(
                    journal,
                    stored.loaded(),
                    requireNonNull(journal.claimed().definition()),
                    carry(stored.snapshot().state(), stored.loaded(), false));
        }
    }

    void forget(String name) {
        worlds.forget(name);
        fences.remove(name);
        Optional.ofNullable(events.remove(name)).ifPresent(WorldEvents::ended);
    }

    private long newIncarnation() {
        return random.nextLong(1L << 52, 1L << 53);
    }
}
