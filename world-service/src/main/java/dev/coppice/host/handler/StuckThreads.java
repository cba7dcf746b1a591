package dev.coppice.host.handler;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.coppice.limit.Limits;
import dev.coppice.world.resource.type.HandlerCalls;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads that have been abandoned in handlers. Java cannot end them, so this bounds their number. A world that is
 * not a match counts as its own template. Thread-safe.
 */
final class StuckThreads {
    private static final Logger LOG = LoggerFactory.getLogger(StuckThreads.class);

    private record Place(String world, String template, String handler) {}

    private final Map<Thread, Place> threads = new HashMap<>();
    /** By handler, and then by template. It is replaced and never changed. */
    private volatile Map<String, Map<String, Long>> counts = Map.of();

    private volatile int total;

    /**
     * Logs where the thread is, interrupts it, and returns what its world has failed with.
     *
     * @param limit the time that it had, in words
     */
    synchronized HandlerTimeoutException add(
            Thread thread, String world, String template, HandlerCalls.Call call, String limit) {
        String why = "the handler %s did not return from %s within %s".formatted(call.handler(), call.method(), limit);
        String stack = Arrays.stream(thread.getStackTrace())
                .map(frame -> System.lineSeparator() + "\tat " + frame)
                .collect(Collectors.joining());
        LOG.error("World {} has failed, because {}. It is on thread {}:{}", world, why, thread.getName(), stack);
        threads.put(thread, new Place(world, template, call.handler()));
        recount();
        thread.interrupt();
        return new HandlerTimeoutException(why);
    }

    /** For an abandoned thread that has come back. */
    synchronized void removeCurrent() {
        Place place = threads.remove(Thread.currentThread());
        recount();
        if (place != null) {
            LOG.info("The handler {} has returned too late for world {}", place.handler(), place.world());
        }
    }

    int count() {
        return total;
    }

    long countOf(String template) {
        return counts.values().stream()
                .mapToLong(byTemplate -> byTemplate.getOrDefault(template, 0L))
                .sum();
    }

    /** Why that template and its matches may not call that class, or null if they may. It takes no lock. */
    @Nullable
    String refusal(String template, String handler) {
        Map<String, Long> byTemplate = counts.get(handler);
        if (byTemplate == null) {
            return null;
        }
        long lost = byTemplate.getOrDefault(template, 0L);
        if (lost >= Limits.STUCK_THREADS_PER_TEMPLATE) {
            return "the handler %s is not called, since %d calls from %s and its matches have not returned"
                    .formatted(handler, lost, template);
        }
        return total >= Limits.STUCK_THREADS_PER_PROCESS
                ? "the handler %s is not called, since %d calls to handlers in this process have not returned"
                        .formatted(handler, total)
                : null;
    }

    /** Throws {@link HandlerTimeoutException} if that world may lose no more threads to one of these. */
    synchronized void requireLoadable(String world, String template, Set<String> handlers) {
        for (String handler : handlers) {
            long lost = threads.values().stream()
                    .filter(new Place(world, template, handler)::equals)
                    .count();
            String why = lost >= Limits.STUCK_THREADS_PER_WORLD
                    ? lost + " of its calls to the handler " + handler + " have not returned"
                    : refusal(template, handler);
            if (why != null) {
                throw new HandlerTimeoutException(
                        why + ". Restart with a corrected handler, or upload the world without it");
            }
        }
    }

    private void recount() {
        counts = threads.values().stream().collect(groupingBy(Place::handler, groupingBy(Place::template, counting())));
        total = threads.size();
    }
}
