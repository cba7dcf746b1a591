package dev.coppice.cluster;

import dev.coppice.cluster.member.Node;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldStatus;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.WorldRow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads every world's row, in one query. That checks the owner of each world here, idle or not, and finds those that no
 * node has, so that a world with no clients is loaded too and keeps its timers. It leaves matches to
 * {@link MatchOwnership}. One thread runs it.
 */
final class OwnershipPoller implements Runnable {
    static final long EVERY_MILLIS = 1_000;

    private static final Logger LOG = LoggerFactory.getLogger(OwnershipPoller.class);

    private final Store store;
    private final WorldRegistry worlds;
    private final ClusterState cluster;
    private final FencePolicy fencePolicy;
    private final WorldTransfers transfers;
    private final MatchOwnership matches;
    private final Consumer<String> requestPlacement;
    private volatile Map<String, Optional<Node>> owners = Map.of();
    private volatile boolean isStopped;
    private boolean isFailing;

    OwnershipPoller(
            Store store,
            WorldRegistry worlds,
            ClusterState cluster,
            FencePolicy fencePolicy,
            WorldTransfers transfers,
            MatchOwnership matches,
            Consumer<String> requestPlacement) {
        this.store = store;
        this.worlds = worlds;
        this.cluster = cluster;
        this.fencePolicy = fencePolicy;
        this.transfers = transfers;
        this.matches = matches;
        this.requestPlacement = requestPlacement;
    }

    /** Each stored world that is not a match, by name, as of the last poll. It has no node unless a reachable member holds it. */
    Map<String, Optional<Node>> owners() {
        return owners;
    }

    /** Any thread. */
    void stop() {
        isStopped = true;
    }

    @Override
    public void run() {
        if (isStopped) {
            return;
        }
        try {
            compare(store.rows());
            matches.poll(owners);
            isFailing = false;
        } catch (IOException | RuntimeException e) {
            if (!isFailing) {
                LOG.error("The worlds' owners cannot be read now: {}", e.getMessage());
            }
            isFailing = true;
        }
    }

    private void compare(List<WorldRow> rows) {
        var found = new TreeMap<String, Optional<Node>>();
        for (WorldRow row : rows) {
            String name = row.name();
            boolean isLoaded = worlds.has(name);
            if (isLoaded != fencePolicy.isOwn(row) || worlds.is(name, WorldStatus.State.TAKEN)) {
                var unused = transfers.reconcile(name);
            } else if (isLoaded) {
                fencePolicy.clearLost(name);
            }
            if (row.definition() != null) {
                Optional<Node> owner = Node.parse(row.owner())
                        .filter(cluster::isServing)
                        .filter(node -> isLoaded || !fencePolicy.isOwn(row));
                found.put(name, owner);
            }
        }
        owners = found;
        found.forEach((name, owner) -> {
            if (owner.isEmpty()) {
                requestPlacement.accept(name);
            }
        });
        fencePolicy.forgetAllBut(found.keySet());
    }
}
