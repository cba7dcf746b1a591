package dev.coppice.cluster;

import dev.coppice.cluster.member.Node;
import dev.coppice.host.WorldThreads;
import dev.coppice.storage.Store;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks once where a world is. Its owner answers for it, so no caller is sent to a node that is dead or is still loading.
 * Pekko is asked only about a world that no member owns, since it cannot answer for long after a node has failed.
 * Thread-safe, and it never blocks.
 */
final class WorldFinder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorldFinder.class);
    private static final int THREADS = 2;
    /** Any more are dropped, since each search asks again. */
    private static final int WAITING_LOOKUPS = 1_000;

    private final ClusterState cluster;
    private final NodeMessages messages;
    private final Store store;
    private final Function<String, CompletableFuture<WorldLocation>> askPekko;
    private final ThreadPoolExecutor lookups = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING_LOOKUPS),
            WorldThreads.named("cluster-world-lookup-"),
            new ThreadPoolExecutor.DiscardPolicy());

    WorldFinder(
            ClusterState cluster,
            NodeMessages messages,
            Store store,
            Function<String, CompletableFuture<WorldLocation>> askPekko) {
        this.cluster = cluster;
        this.messages = messages;
        this.store = store;
        this.askPekko = askPekko;
    }

    /** It may never complete. */
    CompletableFuture<WorldLocation> ask(String world, Optional<Node> lastOwner) {
        var answer = new CompletableFuture<WorldLocation>();
        if (!cluster.detector().reachesDatabase()) {
            cluster.members().up().forEach(node -> askNode(node, world, false, answer, () -> {}));
        }
        Runnable byRow = () -> lookups.execute(() -> askByRow(world, answer));
        lastOwner
                .filter(node -> cluster.detector().hasHeartbeat(node)
                        && cluster.detector().isResponsive(node))
                .ifPresentOrElse(node -> askNode(node, world, false, answer, byRow), byRow);
        return answer;
    }

    @Override
    public void close() {
        lookups.shutdown();
    }

    private void askByRow(String world, CompletableFuture<WorldLocation> answer) {
        try {
            Optional<Node> owner = answer.isDone()
                    ? Optional.empty()
                    : store.row(world)
                            .flatMap(row -> Node.parse(row.owner()))
                            .filter(node -> cluster.members().isMember(node)
                                    && cluster.detector().hasHeartbeat(node));
            if (owner.isPresent()) {
                askNode(owner.get(), world, true, answer, () -> {});
                return;
            }
        } catch (IOException e) {
            LOG.debug("The owner of world {} cannot be read now", world, e);
        }
        if (!answer.isDone()) {
            var unused = askPekko.apply(world).thenAccept(answer::complete);
        }
    }

    private void askNode(
            Node node, String world, boolean readsRow, CompletableFuture<WorldLocation> answer, Runnable otherwise) {
        var unused = messages.locate(node, world, readsRow)
                .thenAccept(found -> found.ifPresentOrElse(answer::complete, otherwise));
    }
}
