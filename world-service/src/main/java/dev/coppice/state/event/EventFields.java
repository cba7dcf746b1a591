package dev.coppice.state.event;

import dev.coppice.limit.BadInputException;
import dev.coppice.state.SavedEvents;
import dev.coppice.state.SavedEvents.Effect;
import dev.coppice.state.SavedEvents.Event;
import dev.coppice.state.SavedEvents.EventKind;
import dev.coppice.state.SavedEvents.Point;
import dev.coppice.state.kind.Wipe;
import dev.coppice.world.space.Vec3;
import dev.coppice.world.wall.WallPlan;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes the fields of stored events that need more than a getter. */
public final class EventFields {
    // Part of the storage format, so they do not follow the limits on walls.
    private static final int GRID_COLUMNS = 256;
    private static final int GRID_SUBDIVISIONS = 8;

    private static final String KIND_PREFIX = "EVENT_";
    private static final double DIRECTION_STEPS = 10_000;

    private EventFields() {}

    public static String nameOf(EventKind kind) {
        return kind.name().substring(KIND_PREFIX.length()).toLowerCase(Locale.ROOT);
    }

    /** Throws {@link BadInputException}. */
    public static Set<EventKind> kinds(Collection<String> names) {
        Map<String, EventKind> known = Stream.of(EventKind.values())
                .filter(kind -> kind != EventKind.UNRECOGNIZED)
                .collect(Collectors.toMap(EventFields::nameOf, kind -> kind, (one, other) -> one, TreeMap::new));
        if (!known.keySet().containsAll(names)) {
            throw new BadInputException("each kind must be one of " + String.join(", ", known.keySet()));
        }
        return names.stream().map(known::get).collect(Collectors.toSet());
    }

    public static Point of(Vec3 point) {
        return Point.newBuilder()
                .setX((float) point.x())
                .setY((float) point.y())
                .setZ((float) point.z())
                .build();
    }

    public static Vec3 vector(Point point) {
        return new Vec3(point.getX(), point.getY(), point.getZ());
    }

    static SavedEvents.Direction ofDirection(Vec3 unit) {
        return SavedEvents.Direction.newBuilder()
                .setX((int) Math.round(unit.x() * DIRECTION_STEPS))
                .setY((int) Math.round(unit.y() * DIRECTION_STEPS))
                .setZ((int) Math.round(unit.z() * DIRECTION_STEPS))
                .build();
    }

    public static Vec3 vector(SavedEvents.Direction direction) {
        return new Vec3(
                direction.getX() / DIRECTION_STEPS,
                direction.getY() / DIRECTION_STEPS,
                direction.getZ() / DIRECTION_STEPS);
    }

    public static Vec3 positionOf(Effect effect, Event event) {
        return vector(effect.hasAt() ? effect.getAt() : event.getAt());
    }

    public static boolean isOnWall(Effect effect) {
        return !effect.getWall().isEmpty();
    }

    public static int gridOf(WallPlan plan) {
        return ((plan.rows() - 1) * GRID_COLUMNS + plan.columns() - 1) * GRID_SUBDIVISIONS
                + plan.material().subdivision()
                - 1;
    }

    /** Whether its effects have nothing to do with each other, and can be anywhere in the world. */
    public static boolean isScattered(Event event) {
        return event.getKind() == EventKind.EVENT_SWEEP
                || event.getKind() == EventKind.EVENT_RESPAWN
                || event.getKind() == EventKind.EVENT_ROLLBACK;
    }

    static List<String> namesOf(Set<Wipe.Part> parts) {
        return parts.stream().sorted().map(Wipe.Part::name).toList();
    }

    /** The event of an upload, a wipe, a restore or a delete. */
    public static Event ofLifecycle(EventKind kind, String subject, long systemMillis, Set<Wipe.Part> replaced) {
        List<String> parts = namesOf(replaced);
        return Event.newBuilder()
                .setKind(kind)
                .setSubject(subject)
                .setSystemMillis(systemMillis)
                .addAllReplaced(parts)
                .setName(kind == EventKind.EVENT_WIPE ? String.join(", ", parts).toLowerCase(Locale.ROOT) : "")
                .build();
    }
}
