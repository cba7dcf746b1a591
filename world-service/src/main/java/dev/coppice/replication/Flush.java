package dev.coppice.replication;

import java.util.List;
import org.agrona.collections.MutableLong;

/**
 * What one flush of a world gives each of its subscribers to work with.
 *
 * @param changedSinceMillis when the oldest change that no flush has seen was committed
 * @param isQuiet whether no client lacks anything
 * @param quiet the walls that have just gone quiet
 * @param newcomerBytes what has gone so far to clients that came with no state
 */
record Flush(
        long nowMillis,
        long changedSinceMillis,
        boolean isQuiet,
        List<Keyframes.Burst> quiet,
        NetworkSettings settings,
        Layout layout,
        SharedUpdates updates,
        Bulletin bulletin,
        BatchWriter batch,
        MutableLong newcomerBytes,
        Cooldowns cooldowns,
        DesyncHistory desyncs,
        Traffic traffic) {}
