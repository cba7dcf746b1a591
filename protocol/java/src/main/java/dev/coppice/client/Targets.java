package dev.coppice.client;

import dev.coppice.protocol.Proto;

/** Builds the targets and points that requests take. */
public final class Targets {
    private Targets() {}

    public static Proto.Target instance(String spawner, int index) {
        return Proto.Target.newBuilder().setSpawner(spawner).setIndex(index).build();
    }

    /** The instance whose {@code key} column holds this. */
    public static Proto.Target instance(String spawner, String key) {
        return Proto.Target.newBuilder().setSpawner(spawner).setKey(key).build();
    }

    /** Whatever is at this point, or within a tool's radius of it. */
    public static Proto.Target point(double x, double y, double z) {
        return Proto.Target.newBuilder().setAt(vec3(x, y, z)).build();
    }

    /** A round that lands at this point, travelling in this direction. Not the muzzle: an instance within 2 m is hit first. */
    public static Proto.Target ray(Proto.Vec3 at, Proto.Vec3 direction) {
        return Proto.Target.newBuilder().setAt(at).setDirection(direction).build();
    }

    public static Proto.Vec3 vec3(double x, double y, double z) {
        return Proto.Vec3.newBuilder().setX(x).setY(y).setZ(z).build();
    }
}
