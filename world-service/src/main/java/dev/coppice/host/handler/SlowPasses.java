package dev.coppice.host.handler;

import dev.coppice.limit.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts each template's passes that are slow in a handler. Any of them may never return, so while they make up the
 * template's share of threads, its other matches wait here and leave the pool to other worlds. Thread-safe.
 */
final class SlowPasses {
    private static final class Share {
        int slow;
        /** At most one for each world. */
        final List<Runnable> waiting = new ArrayList<>();
    }

    /** Only of the templates that have a slow pass. */
    private final Map<String, Share> shares = new ConcurrentHashMap<>();

    private final StuckThreads stuck;

    SlowPasses(StuckThreads stuck) {
        this.stuck = stuck;
    }

    boolean has(String template) {
        return shares.containsKey(template);
    }

    /** Whether a pass may begin now. If not, {@code retry} runs when one of the template's slow passes ends. */
    boolean admit(String template, Runnable retry) {
        if (!has(template)) {
            return true;
        }
        synchronized (this) {
            Share share = shares.get(template);
            if (share == null || share.slow + stuck.countOf(template) < Limits.STUCK_THREADS_PER_TEMPLATE) {
                return true;
            }
            share.waiting.add(retry);
            return false;
        }
    }

    synchronized void add(String template) {
        shares.computeIfAbsent(template, first -> new Share()).slow++;
    }

    void remove(String template) {
        var retries = new ArrayList<Runnable>();
        synchronized (this) {
            shares.computeIfPresent(template, (name, share) -> {
                retries.addAll(share.waiting);
                share.waiting.clear();
                return --share.slow == 0 ? null : share;
            });
        }
        retries.forEach(Runnable::run);
    }
}
