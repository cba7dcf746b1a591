package dev.coppice.definition.section;

import static java.util.Objects.requireNonNullElse;

import dev.coppice.handler.ResourceHandler;
import dev.coppice.limit.Limits;
import dev.coppice.world.clock.Durations;
import dev.coppice.world.resource.type.HandlerTimeoutException;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/**
 * Runs handlers' constructors and static initializers on threads of its own, so that one which never returns holds no
 * lock or thread that other worlds need. Thread-safe.
 */
final class HandlerConstructor {
    /** Waits are counted in slices, so that a pause of the whole process counts as only one. */
    private static final long SLICE_MILLIS = 100;

    /** There is one for each caller that is waiting, and for each constructor that is overdue. */
    private static final Executor THREADS = Executors.newCachedThreadPool(BasicThreadFactory.builder()
            .namingPattern("handler-constructor-%d")
            .daemon(true)
            .build());

    private record Place(String world, Class<?> type) {}

    /** Those of the whole process, as the threads are. */
    private static final Map<Object, Place> OVERDUE = new ConcurrentHashMap<>();

    private HandlerConstructor() {}

    /**
     * Throws {@link HandlerTimeoutException}, or else with the cause of any other failure.
     *
     * @param world the world or template that is charged if it does not return
     * @param setting the one that gave the timeout
     */
    static ResourceHandler construct(
            Class<? extends ResourceHandler> type, String world, long timeoutMillis, String setting)
            throws InvocationTargetException {
        var place = new Place(world, type);
        requireRoom(place);
        var made = new CompletableFuture<ResourceHandler>();
        THREADS.execute(() -> {
            try {
                made.complete(type.getConstructor().newInstance());
            } catch (ReflectiveOperationException | RuntimeException | Error e) {
                // An Error from a static initializer arrives unwrapped.
                made.completeExceptionally(new InvocationTargetException(requireNonNullElse(e.getCause(), e)));
            }
        });
        for (long waitedMillis = 0; waitedMillis < timeoutMillis; waitedMillis += SLICE_MILLIS) {
            try {
                return made.get(SLICE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw (InvocationTargetException) requireNonNullElse(e.getCause(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InvocationTargetException(e);
            } catch (TimeoutException e) {
                // It has the remaining slices.
            }
        }
        // It is not interrupted, since a static initializer that throws leaves its class unusable for good.
        var call = new Object();
        OVERDUE.put(call, place);
        var unused = made.whenComplete((handler, failure) -> OVERDUE.remove(call));
        throw new HandlerTimeoutException("the handler %s did not return from its constructor within %s (%s)"
                .formatted(type.getName(), Durations.format(timeoutMillis), setting));
    }

    private static void requireRoom(Place place) {
        List<Place> overdue = List.copyOf(OVERDUE.values());
        String refused = "the handler " + place.type().getName() + " is not made, since ";
        if (Collections.frequency(overdue, place) >= Limits.STUCK_CONSTRUCTORS_PER_TEMPLATE) {
            throw new HandlerTimeoutException(
                    refused + "earlier calls to its constructor for this world have not returned");
        }
        if (overdue.size() >= Limits.STUCK_CONSTRUCTORS_PER_PROCESS
                && overdue.stream().map(Place::type).anyMatch(place.type()::equals)) {
            throw new HandlerTimeoutException(
                    refused + overdue.size() + " constructors of handlers in this process have not returned");
        }
    }
}
