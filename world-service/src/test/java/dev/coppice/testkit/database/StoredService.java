package dev.coppice.testkit.database;

import dev.coppice.definition.WorldArchive;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.WorldListener;
import dev.coppice.host.edit.DefinitionChange;
import dev.coppice.host.lifecycle.ClusterWorldLoader;
import dev.coppice.host.lifecycle.FailedWorldReloader;
import dev.coppice.host.lifecycle.LifecycleDeduplicator;
import dev.coppice.host.lifecycle.MatchLoader;
import dev.coppice.host.lifecycle.PackedWorld;
import dev.coppice.host.lifecycle.StartupLoader;
import dev.coppice.host.lifecycle.WorldLifecycle;
import dev.coppice.host.lifecycle.WorldLoader;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.matches.MatchExpiry;
import dev.coppice.host.matches.MatchLifecycle;
import dev.coppice.host.matches.MatchRequest;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.FenceClaimant;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.storage.feed.RewardFeed;
import dev.coppice.storage.history.HistorySettings;
import dev.coppice.storage.matches.MatchLimits;
import dev.coppice.testkit.Commands;
import dev.coppice.testkit.WorldDump;
import dev.coppice.world.World;
import dev.coppice.world.hit.Reward;
import dev.coppice.world.resource.Resources;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;

/** The real store, lifecycle and worlds with no Spring, on clocks that only the test moves. It can be started again. */
public final class StoredService implements Closeable {
    public static final long FIRST_SYSTEM_MILLIS = 1_800_000_000_000L;

    public final Path folder;
    public final Database.Address address;
    public Store store;
    public WorldRegistry worlds;
    public WorldLifecycle lifecycle;
    public MatchLoader matchLoader;
    public MatchLifecycle matches;
    public ClusterWorldLoader clusterLoader;
    /** For the next start. */
    public MatchLimits matchLimits = MatchLimits.DEFAULT;

    /** For the next start. */
    public HistorySettings history = HistorySettings.DEFAULT;
    /** Called as each world is first hosted. */
    public volatile Function<String, WorldListener> newEvents = name -> new WorldListener() {};

    private final AtomicLong nowMillis = new AtomicLong();
    private FailedWorldReloader reloader;
    private MatchExpiry expiry;

    public StoredService(Path folder, Database.Address address) {
        this.folder = folder;
        this.address = address;
    }

    /** With the world files that a command line would name. If it throws, nothing is left open. */
    public StoredService start(boolean force, String... worldFiles) throws IOException {
        return startWith(force, given -> {
            for (String yaml : worldFiles) {
                given.add(PackedWorld.of(store, packer(yaml)));
            }
        });
    }

    /** With the worlds that {@code pack} adds to the list, once the store is open. */
    public StoredService startWith(boolean force, IOConsumer<List<PackedWorld>> pack) throws IOException {
        store = Store.open(folder, address, null, history);
        worlds = new WorldRegistry(nowMillis::get, () -> FIRST_SYSTEM_MILLIS + nowMillis.get());
        var loader =
                new WorldLoader(worlds, store, HandlerLoader.NONE, name -> newEvents.apply(name), FenceClaimant.ALONE);
        reloader = new FailedWorldReloader(worlds, loader);
        lifecycle = new WorldLifecycle(worlds, store, HandlerLoader.NONE, loader, reloader);
        matchLoader = loader.matches();
        clusterLoader = new ClusterWorldLoader(worlds, store, loader, reloader);
        matches = new MatchLifecycle(
                worlds, store, matchLoader, new LifecycleDeduplicator(store, worlds::systemMillis), matchLimits);
        expiry = new MatchExpiry(worlds, matchLoader);
        try {
            worlds.connectTo(store);
            var given = new ArrayList<PackedWorld>();
            pack.accept(given);
            new StartupLoader(worlds, store, loader, reloader, force).open(given);
            return this;
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Does now what the service's timer does, and waits for the loads. */
    public void reloadFailedWorlds() {
        reloader.reloadDue().join();
    }

    /** Does now what the service's timer does, and then once more for the files of the matches that have ended. */
    public void expireMatches() {
        answer(expiry.check());
        answer(expiry.check());
    }

    /** With the default ttl and idle time. */
    public MatchRow makeMatch(String template, String name, boolean durable) {
        return answer(matches.create(MatchRequest.of(template, name, null, null, durable, null, "matchmaker", null)));
    }

    public StoredService start() throws IOException {
        return start(false);
    }

    public void restartAfter(Duration down) throws IOException {
        close();
        nowMillis.addAndGet(down.toMillis());
        start();
    }

    /** Returns once every world's timers of that time have run. */
    public void advance(Duration time) {
        nowMillis.addAndGet(time.toMillis());
        worlds.all().forEach(world -> answer(Commands.to(world).advanceClock(0)));
    }

    /** Moves the clocks and wakes each world, without waiting for any. */
    public void skip(Duration time) {
        nowMillis.addAndGet(time.toMillis());
        worlds.all().forEach(world -> {
            var unused = world.read((state, shards) -> true);
        });
    }

    /** The file's first line must be its name. */
    public DefinitionChange define(String yaml, boolean force) throws IOException {
        String name = yaml.lines().findFirst().orElseThrow().replace("name: ", "");
        return lifecycle.define(name, handlers -> packer(yaml), false, force);
    }

    public <T> T read(String world, Function<World, T> reader) {
        return answer(worlds.named(world).read((state, shards) -> reader.apply(state)));
    }

    public void change(String world, Consumer<World> change) {
        answer(Commands.to(worlds.named(world)).run(change));
    }

    /** All that a caller could find out about a world, bar its version and incarnation. */
    public List<String> dump(String name) {
        HostedWorld hosted = worlds.named(name);
        return read(name, world -> {
            var lines = new ArrayList<>(WorldDump.of(world));
            Resources resources = world.resources();
            resources
                    .spawners()
                    .forEach(stand -> IntStream.range(0, stand.placements().size())
                            .forEach(index -> lines.add(index + " " + resources.waitingFor(stand.instance(index)))));
            lines.add(resources.season() + " " + world.clock().nowMillis() + " "
                    + hosted.summary().hash());
            lines.add(hosted.clients().settings().toString());
            return lines;
        });
    }

    /** Every reward that is kept. */
    public List<Reward> feed(String world) throws IOException {
        return store.rewards().read(world, null, 100_000).entries().stream()
                .map(RewardFeed.Entry::reward)
                .toList();
    }

    public Path backUp(String world) throws IOException {
        Path file = Files.createTempFile(folder, world, ".coppice");
        store.backUp(world, file);
        return file;
    }

    /** Behind the service's back. Returns how many rows it changed. */
    public int execute(String sql, Object... values) throws SQLException {
        try (Connection connection = DatabaseEngine.connect(address, folder);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return statement.executeUpdate();
        }
    }

    /** The first column of the first row. */
    public Object select(String sql) throws SQLException {
        return rows(sql).get(0).get(0);
    }

    public long count(String sql) throws SQLException {
        return ((Number) select(sql)).longValue();
    }

    /** Every row of every table, to show that nothing has changed. */
    public List<String> tables() throws SQLException {
        var lines = new ArrayList<String>();
        for (String table : List.of(
                "worlds",
                "matches",
                "definitions",
                "pieces",
                "journal",
                "rewards",
                "folders",
                "idempotency_keys",
                "restrictions",
                "desyncs",
                "schema_history")) {
            rows("SELECT * FROM coppice_" + table)
                    .forEach(row -> lines.add(table + Arrays.deepToString(row.toArray())));
        }
        return lines.stream().sorted().toList();
    }

    /** Has the database fail a kind of statement, such as {@code INSERT}, on the rows that meet a condition. */
    public void refuse(String statement, String table, String condition) throws SQLException {
        String trigger =
                "CREATE TRIGGER refusal BEFORE %s ON %s FOR EACH ROW WHEN (%s) ".formatted(statement, table, condition);
        if (address.url() == null) {
            execute(trigger + "BEGIN SELECT RAISE(ABORT, 'refused by the test'); END");
        } else {
            execute(
                    "CREATE FUNCTION refusal() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'refused by the test'; END$$");
            execute(trigger + "EXECUTE FUNCTION refusal()");
        }
    }

    public void stopRefusing() throws SQLException {
        execute(address.url() == null ? "DROP TRIGGER refusal" : "DROP FUNCTION refusal CASCADE");
    }

    /** Throws the call's own exception if it fails. */
    public static <T> T answer(CompletableFuture<T> call) {
        try {
            return call.orTimeout(60, TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() throws IOException {
        if (store != null) {
            expiry.close();
            matches.close();
            reloader.close();
            worlds.close();
            store.close();
            store = null;
        }
    }

    public PackedWorld.Packer packer(String yaml) {
        return zip -> {
            try (DataFolder.Scratch file = store.scratch()) {
                return WorldArchive.packText(Files.writeString(file.path(), yaml), false, HandlerLoader.NONE, zip);
            }
        };
    }

    private List<List<Object>> rows(String sql) throws SQLException {
        try (Connection connection = DatabaseEngine.connect(address, folder);
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(sql)) {
            var rows = new ArrayList<List<Object>>();
            while (found.next()) {
                var row = new ArrayList<>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    row.add(found.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
