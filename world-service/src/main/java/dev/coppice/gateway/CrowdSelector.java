package dev.coppice.gateway;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SelectorManager;

/**
 * Watches sockets as Jetty does, but while a crowd's messages trickle in it lets a few gather. Waking for each costs
 * more than handling it, and a crowd's requests wait for their turn anyway. It never waits while there is work.
 */
final class CrowdSelector extends ManagedSelector {
    private static final int CROWD = 500;
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    private boolean trickling;

    CrowdSelector(SelectorManager manager, int id) {
        super(manager, id);
    }

    @Override
    protected int nioSelect(Selector selector, boolean now) throws IOException {
        if (now || selector.keys().size() < CROWD) {
            return super.nioSelect(selector, now);
        }
        if (!trickling) {
            long startNanos = System.nanoTime();
            int ready = selector.select();
            trickling = System.nanoTime() - startNanos < GATHER_NANOS / 4;
            return ready;
        }
        // selectNow uses up a wake-up, so no blocking select may follow it before Jetty has had its turn.
        int ready = selector.selectNow();
        if (ready == 0) {
            LockSupport.parkNanos(GATHER_NANOS);
            ready = selector.selectNow();
            trickling = ready > 1;
        }
        return ready;
    }
}
