package dev.coppice.definition;

import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.limit.NetworkSettings;
import dev.coppice.world.WorldDefinition;
import dev.coppice.world.wall.WallPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * The result of loading a world's files.
 *
 * @param warnings likely mistakes that do not stop the load, each a full line for a person to read
 * @param shared the same object in every world that is {@link #named} from this one
 */
public record LoadedWorld(
        WorldDefinition definition, NetworkSettings network, List<String> warnings, SharedLayout shared) {
    public LoadedWorld(WorldDefinition definition, NetworkSettings network, List<String> warnings) {
        this(definition, network, warnings, new SharedLayout(definition));
    }

    /** Adds warnings about walls that are costly to join. It can take seconds. */
    public List<String> allWarnings(ToIntFunction<WallPlan> worstJoinBytes) {
        var all = new ArrayList<>(warnings);
        all.addAll(LateJoinWarnings.of(definition.walls(), network.lateJoinWarnBytes(), worstJoinBytes));
        return all;
    }

    public LoadedWorld named(String name) {
        return new LoadedWorld(definition.named(name), network, warnings, shared);
    }

    /** As {@link #named}, for a world that runs beside the others that are made from this one. */
    public LoadedWorld forMatch(String name, HandlerLoader handlers) {
        return new LoadedWorld(definition.forMatch(name, handlers::another), network, warnings, shared);
    }
}
