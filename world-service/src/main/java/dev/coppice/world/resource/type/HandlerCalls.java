package dev.coppice.world.resource.type;

import dev.coppice.handler.Decision;
import dev.coppice.handler.Hit;
import dev.coppice.handler.Instance;
import dev.coppice.handler.ResourceHandler;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a world into a game's handlers. A thread that is inside one changes nothing of the world, so another
 * thread can then take the world from it. A call costs one compare-and-set, and reads no clock.
 *
 * <p>Only the thread that has the world makes calls. Any thread may use {@link #current} and {@link #abandon}.
 */
public final class HandlerCalls {
    private static final long NO_CALL = 0;
    private static final long ABANDONED = -1;

    /** A call that is under way, to the class named {@code handler}. */
    public record Call(long number, String handler, String method) {}

    /** The number of the call under way, or one of the two constants. Setting it publishes the world. */
    private final AtomicLong state = new AtomicLong();

    private long calls;
    private String handlerName = "";
    private String methodName = "";
    private Function<String, @Nullable String> refusal = handler -> null;

    /** Sets what says, for the name of a class, why it fails without being called. Null lets it be called. */
    public void refuseWith(Function<String, @Nullable String> reason) {
        refusal = reason;
    }

    public double full(ResourceHandler handler, Instance instance, double standard) {
        long call = enter(handler, "full");
        try {
            return handler.full(instance, standard);
        } finally {
            leave(call);
        }
    }

    public Decision decide(ResourceHandler handler, Hit hit) {
        long call = enter(handler, "decide");
        try {
            return handler.decide(hit);
        } finally {
            leave(call);
        }
    }

    /** Null unless a thread is inside a handler. */
    public @Nullable Call current() {
        long number = state.get();
        return number > 0 ? new Call(number, handlerName, methodName) : null;
    }

    /**
     * If that call is still under way, runs {@code takeOver} as the world's owner and returns true. Should the call
     * ever return, its thread waits for that to end, and then gets an {@link AbandonedCallError}.
     */
    public synchronized boolean abandon(Call call, Runnable takeOver) {
        boolean isAbandoned = state.compareAndSet(call.number(), ABANDONED);
        if (isAbandoned) {
            takeOver.run();
        }
        return isAbandoned;
    }

    private long enter(ResourceHandler handler, String method) {
        throwIfAbandoned();
        String name = handler.getClass().getName();
        String why = refusal.apply(name);
        if (why != null) {
            throw new HandlerTimeoutException(why);
        }
        handlerName = name;
        methodName = method;
        state.setRelease(++calls);
        return calls;
    }

    private void leave(long call) {
        if (!state.compareAndSet(call, NO_CALL)) {
            throwIfAbandoned();
        }
    }

    private void throwIfAbandoned() {
        if (state.get() == ABANDONED) {
            synchronized (this) {
                throw new AbandonedCallError();
            }
        }
    }
}
