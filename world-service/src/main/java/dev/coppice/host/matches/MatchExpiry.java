package dev.coppice.host.matches;

import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.MatchLoader;
import dev.coppice.host.lifecycle.PeriodicTask;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.loop.UnavailableException;
import dev.coppice.host.template.MatchDirectory;
import dev.coppice.host.template.TemplateCache;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends this node's matches when their ttl or idle time is up, and then drops the files and definitions that they alone
 * used. A check reads only memory, and hands a batch to other threads, so a slow match delays no other. Thread-safe.
 */
public final class MatchExpiry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MatchExpiry.class);
    private static final long CHECK_EVERY_MILLIS = 500;
    /** Files are also looked for this often, since a crash or another node can leave some. */
    private static final long FILES_EVERY_MILLIS = 60_000;

    private static final int THREADS = 4;
    private static final int BATCH = 500;

    private final WorldRegistry worlds;
    private final MatchLoader loader;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(WorldThreads.named("match-expiry-"));
    private final MatchWorkers enders = new MatchWorkers("match-ender-", THREADS, BATCH, "end a match");
    /** It has work every minute, so its thread is kept. */
    private final ExecutorService fileDeleter = Executors.newSingleThreadExecutor(WorldThreads.named("match-files-"));

    private final Map<String, CompletableFuture<Boolean>> ending = new HashMap<>();
    private CompletableFuture<Boolean> deletingFiles = CompletableFuture.completedFuture(true);
    private Set<TemplateCache.Key> lastInUse = Set.of();
    private boolean areFilesDue = true;
    private long filesAtMillis;

    public MatchExpiry(WorldRegistry worlds, MatchLoader loader) {
        this.worlds = worlds;
        this.loader = loader;
    }

    public void start() {
        var unused = timer.scheduleWithFixedDelay(
                new PeriodicTask("Looking for matches that have expired", () -> {
                    // Each job logs its own failure.
                    var unusedJobs = check();
                }),
                CHECK_EVERY_MILLIS,
                CHECK_EVERY_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** Completes when the jobs that are under way have ended. */
    public synchronized CompletableFuture<Void> check() {
        if (worlds.isLoading() || timer.isShutdown()) {
            return CompletableFuture.allOf();
        }
        ending.values().removeIf(CompletableFuture::isDone);
        var inUse = new HashSet<TemplateCache.Key>();
        for (MatchDirectory.Local local : worlds.matches().allLocal()) {
            inUse.add(TemplateCache.Key.of(local.match()));
            if (ending.size() < BATCH && loader.dueEnd(local) != null) {
                ending.computeIfAbsent(local.match().name(), name -> enders.submit(null, () -> end(local)));
            }
        }
        loader.templates().retainFor(inUse);
        areFilesDue |= !inUse.containsAll(lastInUse) || worlds.steadyMillis() >= filesAtMillis;
        lastInUse = inUse;
        if (areFilesDue && deletingFiles.isDone()) {
            areFilesDue = false;
            filesAtMillis = worlds.steadyMillis() + FILES_EVERY_MILLIS;
            deletingFiles = CompletableFuture.supplyAsync(this::deleteUnusedFiles, fileDeleter);
        }
        return CompletableFuture.allOf(Stream.concat(ending.values().stream(), Stream.of(deletingFiles))
                .toArray(CompletableFuture[]::new));
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        enders.close();
        fileDeleter.shutdown();
    }

    private boolean end(MatchDirectory.Local local) {
        try {
            loader.endIfDue(local);
        } catch (IOException | UnavailableException e) {
            // While the database is down this comes for every match that is due, and the worlds have said why.
            LOG.debug(
                    "Match {} cannot be ended now, and will be tried again",
                    local.match().name(),
                    e);
        } catch (RuntimeException | Error e) {
            LOG.error(
                    "Match {} cannot be ended now, and will be tried again",
                    local.match().name(),
                    e);
        }
        return true;
    }

    private boolean deleteUnusedFiles() {
        try {
            loader.deleteUnusedFiles();
        } catch (IOException | RuntimeException e) {
            LOG.warn("The old files of templates cannot be deleted now: {}", e.getMessage());
        }
        return true;
    }
}
