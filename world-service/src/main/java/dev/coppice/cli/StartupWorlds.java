package dev.coppice.cli;

import dev.coppice.cluster.member.Node;
import dev.coppice.definition.WorldArchive;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.host.lifecycle.PackedWorld;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.HandlerSettings;
import dev.coppice.limit.Limits;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.Database;
import dev.coppice.storage.history.HistorySettings;
import dev.coppice.storage.matches.MatchLimits;
import dev.coppice.world.clock.Durations;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/**
 * The worlds that a service is to start with.
 *
 * @param force whether a folder's definition outranks a later upload, and may drop saved state
 * @param watch whether each folder is applied again whenever it is saved
 */
public record StartupWorlds(List<Path> folders, HandlerLoader handlers, boolean force, boolean watch) {
    private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    public StartupWorlds(List<Path> folders, HandlerLoader handlers, boolean force) {
        this(folders, handlers, force, false);
    }

    /** Throws {@link BadInputException} with what is wrong in every folder. */
    void loadInto(List<PackedWorld> loaded, Store store) throws IOException {
        var faults = new ArrayList<String>();
        var names = new HashSet<String>();
        for (Path folder : folders) {
            try {
                PackedWorld world = PackedWorld.of(
                        store,
                        zip -> WorldArchive.pack(
                                folder, handlers, zip, (name, digest) -> isKnown(store, name, digest)));
                loaded.add(world);
                if (!names.add(world.name())) {
                    throw new BadInputException("another folder also names its world '" + world.name() + "'");
                }
            } catch (BadInputException e) {
                faults.add("Cannot load " + folder + ":" + System.lineSeparator() + e.getMessage());
            } catch (OutOfMemoryError e) {
                // Its world's name is not known, so it cannot be listed as failed.
                faults.add("Cannot load " + folder + ": out of memory. Give Java more with -Xmx, or leave it out.");
            }
        }
        if (!faults.isEmpty()) {
            throw new BadInputException(
                    "a world does not load." + System.lineSeparator() + String.join(System.lineSeparator(), faults));
        }
    }

    /** Whether a folder is the one that is stored or was last given, or else will not be served. */
    private boolean isKnown(Store store, String world, String digest) throws IOException {
        return store.row(world).filter(row -> digest.equals(row.definition())).isPresent()
                || store.folderRecord(world)
                        .filter(last -> last.digest() == null ? !force : digest.equals(last.digest()))
                        .isPresent();
    }

    static Store openStore(Environment settings, @Nullable Node node) throws IOException {
        Path folder = Path.of(settings.getProperty("coppice.data-dir", "data"));
        String url = settings.getProperty("spring.datasource.url", "");
        var address = new Database.Address(
                url.isBlank() ? null : url,
                settings.getProperty("spring.datasource.username"),
                settings.getProperty("spring.datasource.password"));
        try {
            return Store.open(folder, address, node == null ? null : node.id(), history(settings));
        } catch (FileSystemException e) {
            throw new IOException("the data folder " + folder + " cannot be used: " + e, e);
        }
    }

    private static HistorySettings history(Environment settings) {
        String retention = settings.getProperty("coppice.history.retention");
        String size = settings.getProperty("coppice.history.max-size");
        long millis = retention == null
                ? HistorySettings.DEFAULT.retentionMillis()
                : retention.equals("0") ? 0 : Durations.parseMillis("coppice.history.retention", retention);
        if (millis > 0 && millis < Duration.ofMinutes(1).toMillis()) {
            throw new BadInputException("coppice.history.retention must be at least 1m, or 0 to keep no history");
        }
        if (size != null && !size.matches("0|[0-9]{1,6}(MB|GB|TB)")) {
            throw new BadInputException(
                    "coppice.history.max-size must be a whole number of MB, GB or TB, such as 500MB, or 0 to keep no history");
        }
        return new HistorySettings(
                millis,
                size == null
                        ? HistorySettings.DEFAULT.maxBytes()
                        : DataSize.parse(size).toBytes());
    }

    StartupWorlds with(HandlerSettings settings) {
        return new StartupWorlds(folders, handlers.with(settings), force, watch);
    }

    static HandlerSettings handlerSettings(Environment settings) {
        HandlerSettings byDefault = HandlerSettings.DEFAULT;
        return new HandlerSettings(
                timeoutMillis(settings, HandlerSettings.CALL_TIMEOUT, byDefault.callMillis()),
                timeoutMillis(settings, HandlerSettings.CONSTRUCTOR_TIMEOUT, byDefault.constructorMillis()),
                timeoutMillis(settings, HandlerSettings.MATCH_CONSTRUCTOR_TIMEOUT, byDefault.matchConstructorMillis()));
    }

    private static long timeoutMillis(Environment settings, String name, long byDefault) {
        String text = settings.getProperty(name);
        long millis = text == null ? byDefault : Durations.parseMillis(name, text);
        if (millis < Limits.MIN_HANDLER_TIMEOUT_MILLIS || millis > Limits.MAX_HANDLER_TIMEOUT_MILLIS) {
            throw new BadInputException(name + " must be from " + Durations.format(Limits.MIN_HANDLER_TIMEOUT_MILLIS)
                    + " to " + Durations.format(Limits.MAX_HANDLER_TIMEOUT_MILLIS));
        }
        return millis;
    }

    static MatchLimits matchLimits(Environment settings) {
        return new MatchLimits(
                matchCount(settings, "coppice.matches.max", Limits.DEFAULT_MATCHES),
                matchCount(settings, "coppice.matches.max-per-template", Limits.DEFAULT_MATCHES_PER_TEMPLATE));
    }

    private static int matchCount(Environment settings, String name, int byDefault) {
        String text = settings.getProperty(name, Integer.toString(byDefault));
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > Limits.MATCHES) {
            throw new BadInputException(name + " must be a whole number from 0 to " + Limits.MATCHES);
        }
        return Integer.parseInt(text);
    }

    static Duration rewardRetention(Environment settings) {
        String text = settings.getProperty("coppice.rewards.retention");
        Duration retention = text == null
                ? DEFAULT_RETENTION
                : Duration.ofMillis(Durations.parseMillis("coppice.rewards.retention", text));
        if (retention.toMinutes() < 1) {
            throw new BadInputException("coppice.rewards.retention must be at least 1m");
        }
        return retention;
    }
}
