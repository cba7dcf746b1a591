package dev.coppice.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.PeriodicTask;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of {@code serve --watch}. It polls, because shared and mounted folders often send no file events. */
final class FolderWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FolderWatcher.class);

    /** This is also how long a save must have been over before it is loaded. */
    private static final long POLL_MILLIS = 400;

    private static final long STOP_SECONDS = 5;

    private final WatchedFolder.Target target;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(WorldThreads.named("watch-"));

    FolderWatcher(WatchedFolder.Target target) {
        this.target = target;
    }

    /** The names are those of the worlds in the start-up folders, in order. */
    void start(List<String> worlds) {
        for (int i = 0; i < worlds.size(); i++) {
            Path folder = target.startup().folders().get(i);
            var watched = new WatchedFolder(folder, worlds.get(i), target);
            var unused = timer.scheduleWithFixedDelay(
                    new PeriodicTask("The watch of " + folder, watched::poll), 0, POLL_MILLIS, MILLISECONDS);
            LOG.info("World {} will be updated whenever its folder is saved", worlds.get(i));
        }
    }

    /** Lets a save that is being applied finish before the database closes. */
    @Override
    public void close() {
        timer.shutdown();
        try {
            if (!timer.awaitTermination(STOP_SECONDS, SECONDS)) {
                LOG.warn("A save was still loading when the service stopped");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
