package dev.coppice.host;

import dev.coppice.replication.Census;
import dev.coppice.replication.Traffic;
import dev.coppice.world.hit.Outcome;

/** Hears what a world's loop does. Calls come from any thread, mostly the loop, so they must be cheap. */
public interface WorldEvents extends Traffic {
    /** A world of this name is now hosted, perhaps in place of another. */
    default void hosted(HostedWorld world) {}

    /** The world has been deleted. */
    default void ended() {}

    default void hit(Outcome outcome) {}

    default void respawned(long instances) {}

    default void committed(long nanos) {}

    default void commitFailed() {}

    default void passed(long nanos) {}

    /** Within a second of each pass while there are clients, at most once a second, and when the last has left. */
    default void counted(Census census) {}
}
