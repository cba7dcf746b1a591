package dev.coppice.gateway;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Lets sockets open a few at a time, or a crowd's handshakes would take the cores from the worlds' loops. A turn ends by
 * itself, so one that is stuck holds up the others only briefly. Those that wait are at most Jetty's threads.
 */
final class Turnstile extends Handler.Wrapper {
    private static final long LONGEST_TURN_MILLIS = 50;

    private final Semaphore turns =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    Turnstile(Handler next) {
        super(next);
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) throws Exception {
        if (!GameSockets.PATH.equals(request.getHttpURI().getPath())) {
            return super.handle(request, response, done);
        }
        turns.acquire();
        var ended = new AtomicBoolean();
        Runnable end = () -> turns.release(ended.getAndSet(true) ? 0 : 1);
        Scheduler.Task timeUp =
                request.getComponents().getScheduler().schedule(end, LONGEST_TURN_MILLIS, TimeUnit.MILLISECONDS);
        try {
            return super.handle(request, response, done);
        } finally {
            timeUp.cancel();
            end.run();
        }
    }
}
