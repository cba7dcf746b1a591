package dev.coppice.client;

import dev.coppice.protocol.Proto;
import java.util.List;
import java.util.Objects;

/**
 * Where one instance stands: a row of {@link Proto.Placements}, with what an empty column stands for. Angles are in
 * degrees: roll about X first, then pitch about Y, then yaw about Z. Immutable.
 */
public final class Placement {
    private final Proto.Placements columns;
    private final int index;

    private Placement(Proto.Placements columns, int index) {
        this.columns = columns;
        this.index = index;
    }

    /** Throws {@link IndexOutOfBoundsException} if there is no such instance. */
    public static Placement of(Proto.Placements placements, int index) {
        return new Placement(placements, Objects.checkIndex(index, placements.getMeshesCount()));
    }

    public String mesh() {
        return columns.getMeshNames(columns.getMeshes(index));
    }

    public Proto.Vec3 at() {
        return Targets.vec3(read(columns.getXList(), 0), read(columns.getYList(), 0), read(columns.getZList(), 0));
    }

    public double yaw() {
        return read(columns.getYawList(), 0);
    }

    public double pitch() {
        return read(columns.getPitchList(), 0);
    }

    public double roll() {
        return read(columns.getRollList(), 0);
    }

    public Proto.Vec3 scale() {
        double up = read(columns.getScaleZList(), 1);
        return Targets.vec3(read(columns.getScaleXList(), up), read(columns.getScaleYList(), up), up);
    }

    private double read(List<Float> column, double otherwise) {
        return index < column.size() ? column.get(index) : otherwise;
    }
}
