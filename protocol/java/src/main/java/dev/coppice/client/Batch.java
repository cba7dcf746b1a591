package dev.coppice.client;

import dev.coppice.protocol.Proto;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What one message from the server changed. Items that it left as they were are not listed. */
public final class Batch {
    private final List<InstanceChange> instances = new ArrayList<>();
    private final List<CellChange> cells = new ArrayList<>();
    private final List<WallChange> walls = new ArrayList<>();

    Batch() {}

    /** A change to an instance, a wall or a cell. Immutable. */
    public sealed interface Change {
        /** Play effects only if this is true. Otherwise the client is catching up. */
        boolean live();
    }

    /** An instance that has gone from one state to another. */
    public sealed interface InstanceChange extends Change {
        String spawner();

        int index();

        InstanceState before();

        InstanceState after();
    }

    /** A wall that has been built, or else removed with all its cells. */
    public sealed interface WallChange extends Change {
        Proto.Wall wall();

        boolean built();
    }

    /** A cell that has been damaged or repaired. */
    public sealed interface CellChange extends Change {
        String wall();

        int cell();

        WallCell before();

        WallCell after();
    }

    record ChangedInstance(String spawner, int index, InstanceState before, InstanceState after, boolean live)
            implements InstanceChange {}

    record ChangedWall(Proto.Wall wall, boolean built, boolean live) implements WallChange {}

    record ChangedCell(String wall, int cell, WallCell before, WallCell after, boolean live) implements CellChange {}

    public List<InstanceChange> instances() {
        return Collections.unmodifiableList(instances);
    }

    /** Apply these, in order, before {@link #cells}. */
    public List<WallChange> walls() {
        return Collections.unmodifiableList(walls);
    }

    public List<CellChange> cells() {
        return Collections.unmodifiableList(cells);
    }

    void add(WallChange change) {
        if (!change.built()) {
            cells.removeIf(cell -> cell.wall().equals(change.wall().getName()));
        }
        walls.add(change);
    }

    void add(InstanceChange change) {
        instances.add(change);
    }

    void add(CellChange change) {
        cells.add(change);
    }

    boolean isEmpty() {
        return instances.isEmpty() && cells.isEmpty() && walls.isEmpty();
    }
}
