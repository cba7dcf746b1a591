package dev.coppice.world;

import dev.coppice.world.hit.Reward;
import dev.coppice.world.resource.ConditionChange;
import dev.coppice.world.resource.InstanceChange;
import dev.coppice.world.wall.WallChange;
import java.util.List;

/**
 * Everything that happened to a world between two commits, in order.
 *
 * @param version the world version after them
 */
public record Changes(
        long version,
        List<InstanceChange> instances,
        List<WallChange> walls,
        List<ConditionChange> conditions,
        List<Reward> rewards) {
    public long respawns() {
        return instances.stream().filter(InstanceChange::isRespawn).count();
    }
}
