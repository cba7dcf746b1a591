package dev.coppice.client;

import dev.coppice.protocol.Proto;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the requests that have a target. Each gets its spawner's layout hash, so that a stale index is refused. */
final class HitRequests {
    private final Function<String, @Nullable Integer> layoutHashOfSpawner;

    HitRequests(Function<String, @Nullable Integer> layoutHashOfSpawner) {
        this.layoutHashOfSpawner = layoutHashOfSpawner;
    }

    Proto.Request.Builder use(String tool, Proto.Target target, double yaw, String owner) {
        return Proto.Request.newBuilder()
                .setUseTool(Proto.UseTool.newBuilder()
                        .setTool(tool)
                        .setTarget(withLayout(target))
                        .setYaw(yaw)
                        .setOwner(owner));
    }

    Proto.Request.Builder hit(String player, Proto.Damage damage, Proto.Target target, List<String> groups) {
        return Proto.Request.newBuilder()
                .addAllGroups(groups)
                .setHit(Proto.Hit.newBuilder()
                        .setPlayer(player)
                        .setDamage(damage)
                        .setTarget(withLayout(target)));
    }

    private Proto.Target withLayout(Proto.Target target) {
        Integer hash = target.hasIndex() && !target.hasLayout() ? layoutHashOfSpawner.apply(target.getSpawner()) : null;
        return hash == null ? target : target.toBuilder().setLayout(hash).build();
    }
}
