package dev.coppice.definition;

import static dev.coppice.definition.Wording.quote;

import dev.coppice.definition.scatter.Interval;
import dev.coppice.world.limit.Limits;
import dev.coppice.world.space.Area;
import dev.coppice.world.space.Box;
import dev.coppice.world.space.Circle;
import dev.coppice.world.space.Rotation;
import dev.coppice.world.space.Vec3;
import java.util.List;

/** Reads points, rotations, scales and areas. */
final class Geometry {
    static final double REACH = Limits.COORDINATE_METRES;
    static final double MAX_DEGREES = 36_000;
    static final double MIN_SCALE = 0.0001;
    static final double MAX_SCALE = 10_000;

    private Geometry() {}

    static Vec3 point(Value value) {
        List<Value> parts = value.tuple(3, "[x, y, z]");
        return new Vec3(coordinate(parts.get(0)), coordinate(parts.get(1)), coordinate(parts.get(2)));
    }

    /** A point on the map, with a Z of 0. */
    static Vec3 groundPoint(Value value) {
        List<Value> parts = value.tuple(2, "[x, y]");
        return new Vec3(coordinate(parts.get(0)), coordinate(parts.get(1)), 0);
    }

    static Rotation rotation(Fields fields) {
        var rotation = new Rotation(angle(fields.get("yaw")), angle(fields.get("pitch")), angle(fields.get("roll")));
        return rotation.equals(Rotation.NONE) ? Rotation.NONE : rotation;
    }

    /** One number, or one an axis. Engines mirror a mesh by a negative X or Y. */
    static Vec3 scale(Value value) {
        if (!value.isList()) {
            double even = value.number(MIN_SCALE, MAX_SCALE, 1);
            return new Vec3(even, even, even);
        }
        List<Value> parts = value.tuple(3, "[x, y, z]");
        return new Vec3(
                parts.get(0).number(-MAX_SCALE, MAX_SCALE, 1),
                parts.get(1).number(-MAX_SCALE, MAX_SCALE, 1),
                parts.get(2).number(MIN_SCALE, MAX_SCALE, 1));
    }

    /** A pair within the bounds, which are also its default. */
    static Interval interval(Value value, double least, double most) {
        List<Value> ends = value.tuple(2, "[min, max]");
        var interval =
                new Interval(ends.get(0).number(least, most, least), ends.get(1).number(least, most, most));
        if (interval.min() > interval.max()) {
            value.reject(quote(value.key()) + " has its larger number first", "Write it as [min, max].");
        }
        return interval;
    }

    static Box box(Value value) {
        int before = value.problemsSoFar();
        Fields fields = value.fields(Shape.BOX);
        Vec3 min = point(fields.required("min", "[0, 0, 0]"));
        Vec3 max = point(fields.required("max", "[100, 100, 20]"));
        if (value.problemsSoFar() == before && (min.x() > max.x() || min.y() > max.y() || min.z() > max.z())) {
            value.reject("the box's 'min' is beyond its 'max'", "Put the smaller number of each axis in 'min'.");
        }
        return new Box(min, max);
    }

    /** The mapping's {@code box} or {@code circle}. */
    static Area area(Fields fields) {
        if (fields.oneOf("box", "circle").equals("box")) {
            return box(fields.get("box"));
        }
        Fields circle = fields.get("circle").fields(Shape.CIRCLE);
        Vec3 centre = groundPoint(circle.required("center", "[0, 0]"));
        return new Circle(
                centre.x(), centre.y(), circle.required("radius", "25").number(0, REACH, 0));
    }

    private static double coordinate(Value value) {
        return value.number(-REACH, REACH, 0);
    }

    private static double angle(Value value) {
        return value.number(-MAX_DEGREES, MAX_DEGREES, 0);
    }
}
