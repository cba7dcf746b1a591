package dev.coppice.sim;

import dev.coppice.client.Replica;
import dev.coppice.client.ShardStatus;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.world.World;
import dev.coppice.world.resource.Instance;
import dev.coppice.world.resource.SpawnerState;
import dev.coppice.world.wall.Wall;
import dev.coppice.world.wall.WallPlan;
import dev.coppice.world.wall.WallProperties;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.TreeSet;

/** Compares a client with the rules' own state, item by item. That uses no hash, and nothing of replication's. */
final class ConvergenceCheck {
    private ConvergenceCheck() {}

    /** The first difference, or null. Outside its view a client may hold the layout's value instead, and no other. */
    static String firstDifference(World world, SimClient client) {
        if (!client.core.hasJoined() || client.core.world().version() == 0) {
            return "it has not caught up";
        }
        Replica replica = client.core.world();
        for (SpawnerState spawner : world.resources().spawners()) {
            for (int index = 0; index < spawner.placements().size(); index++) {
                String held = replica.state(spawner.name(), index).name();
                String real = spawner.state(index).name();
                if (!held.equals(real)
                        && (!held.equals("STANDING")
                                || client.mustSee(spawner.placements().at(index)))) {
                    return spawner.name() + " " + index + " is " + held + ", not " + real;
                }
            }
        }
        String difference = firstPlantedDifference(world, client);
        difference = difference != null ? difference : firstWallDifference(world, client);
        return difference != null ? difference : firstUncheckedShard(client);
    }

    /** A shard that stays settling is never checked again, so a later corruption of it could go unnoticed. */
    private static String firstUncheckedShard(SimClient client) {
        return client.core.stats().shards().stream()
                .filter(shard -> shard.status() != ShardStatus.MATCH)
                .map(shard -> "shard " + shard.id() + " is " + shard.status())
                .findFirst()
                .orElse(null);
    }

    private static String firstPlantedDifference(World world, SimClient client) {
        Replica replica = client.core.world();
        int held = 0;
        for (SpawnerState spawner : world.resources().spawners()) {
            for (Instance real : spawner.after(Protocol.FIRST_PLANTED_INDEX - 1).toList()) {
                Proto.Planted copy = replica.plantedInstance(real.index());
                if (copy == null
                        ? client.protocolVersion > 1 && client.mustSee(real.at())
                        : !copy.getMesh().equals(real.mesh())
                                || copy.getState() != real.state().code()
                                || copy.getX() != (float) real.at().x()
                                || !copy.getOwner()
                                        .equals(real.planted().planting().owner())) {
                    return "planted " + real.index() + " is " + copy + ", not " + real.mesh() + " " + real.state();
                }
                held += copy == null ? 0 : 1;
            }
        }
        return held == replica.planted().length ? null : "it still has a planted instance that has gone";
    }

    /** Protocol 1 shows only a built wall's material, and does not hash that, so a lost batch can leave the old one. */
    private static boolean isDefinedAlike(Wall wall, Proto.Wall copy, SimClient client) {
        WallProperties real = wall.plan().properties();
        boolean sameMaterial = copy.getMaterial().equals(wall.material().name())
                && copy.getThickness() == wall.material().thickness();
        return client.protocolVersion == 1
                ? sameMaterial || wall.isInLayout() || client.lostBatches > 0
                : sameMaterial
                        && copy.getOwner().equals(real.owner())
                        && copy.getTagsList().equals(real.tags())
                        && copy.getOpen() == real.open();
    }

    private static String firstWallDifference(World world, SimClient client) {
        Replica replica = client.core.world();
        var held = new TreeSet<String>();
        replica.walls().forEach(wall -> held.add(wall.getName()));
        for (Wall wall : world.walls().all().values()) {
            boolean mustSee = client.mustSee(wall.bounds().min());
            boolean holds = held.remove(wall.name());
            if (!holds && mustSee) {
                return "it lacks wall " + wall.name();
            }
            if (mustSee && !isDefinedAlike(wall, replica.wall(wall.name()), client)) {
                return "wall " + wall.name() + " is " + replica.wall(wall.name()) + ", not " + wall.plan();
            }
            boolean asLaidOut = !holds || replica.damagedCells(wall.name()).length == 0;
            String difference = asLaidOut && !mustSee ? null : firstCellDifference(wall, replica);
            if (difference != null) {
                return difference;
            }
        }
        for (WallPlan plan : world.definition().walls()) {
            if (!client.mustSee(plan.bounds().min())) {
                held.remove(plan.name());
            }
        }
        return held.isEmpty() ? null : "it still has wall " + held.first();
    }

    private static String firstCellDifference(Wall wall, Replica replica) {
        if (!Arrays.equals(replica.damagedCells(wall.name()), wall.damagedIndices())) {
            return "wall " + wall.name() + " has other cells damaged";
        }
        for (int index : wall.damagedIndices()) {
            String held = replica.cell(wall.name(), index).toString();
            String real = HexFormat.of().formatHex(wall.cell(index).bytes());
            if (!held.equals(real)) {
                return "wall " + wall.name() + " cell " + index + " is " + held + ", not " + real;
            }
        }
        return null;
    }
}
