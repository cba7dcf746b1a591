package dev.coppice.client.geometry;

import dev.coppice.client.Batch;
import dev.coppice.client.Replica;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.shape.CellSpans;
import dev.coppice.protocol.shape.Span;
import dev.coppice.protocol.shape.Vector3;
import dev.coppice.protocol.shape.WallShape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * The meshes and colliders of a replica's walls, with the player's own hits shown before the server has answered. It
 * only reads the replica, so no prediction enters a hash. Not thread-safe: call it only where the replica may be read.
 * Asking for a wall that does not stand throws {@link IllegalArgumentException}.
 */
public final class WallGeometry {
    /** The server lets no player through a narrower gap. */
    private static final double MIN_GAP_METRES = 0.3;
    /** Beyond this, the oldest is dropped. */
    private static final int MAX_PREDICTIONS = 64;

    private final Replica world;
    /** A wall that stands is in either this or {@link #intactMeshes} once its mesh has been asked for. */
    private final Map<String, WallMesher> meshers = new HashMap<>();

    private final Map<String, Mesh> intactMeshes = new HashMap<>();
    private final Map<Long, Prediction> predictions = new HashMap<>();
    /** At most the walls that stand now, and those that stood at the last {@link #update}. */
    private final Set<String> changed = new HashSet<>();
    /** Those of {@link #changed} that did not stand at the last {@link #update}. */
    private final Set<String> appeared = new HashSet<>();

    private long lastPrediction;

    private static final class Prediction {
        final Map<String, Int2ObjectHashMap<char[]>> cells;
        final long versionBefore;
        /** The world version that shows the real hit, once it has been answered. */
        long shownAt = Long.MAX_VALUE;

        Prediction(Map<String, Int2ObjectHashMap<char[]>> cells, long versionBefore) {
            this.cells = cells;
            this.versionBefore = versionBefore;
        }

        /** The deeper of the two erosions and not their sum, since the server's cell can already hold the same hit. */
        CellSpans over(CellSpans cell, String wall, int index) {
            Int2ObjectHashMap<char[]> ofWall = cells.get(wall);
            char[] predicted = ofWall == null ? null : ofWall.get(index);
            return predicted == null ? cell : subCell -> Span.overlap(cell.at(subCell), predicted[subCell]);
        }
    }

    public WallGeometry(Replica world) {
        this.world = world;
        world.walls().forEach(wall -> changed.add(wall.getName()));
    }

    /** Call it with every batch. */
    public void apply(Batch batch) {
        batch.walls().forEach(this::apply);
        if (batch.isReset()) {
            List.copyOf(predictions.keySet()).forEach(this::cancel);
        }
        batch.redefinedWalls().forEach(change -> forget(change.after().getName()));
        for (Batch.CellChange change : batch.cells()) {
            invalidate(change.wall(), change.cell());
            if (change.after().intact()) {
                forgetIfWhole(change.wall());
            }
        }
    }

    private void apply(Batch.WallChange change) {
        String wall = change.wall().getName();
        predictions.values().forEach(prediction -> prediction.cells.remove(wall));
        if (change.built() && !changed.contains(wall)) {
            appeared.add(wall);
        }
        forget(wall);
        if (!change.built() && appeared.remove(wall)) {
            changed.remove(wall);
        }
    }

    /**
     * Call it on every frame. It returns the sorted names of the walls that have appeared, changed or gone since the last
     * call, and at first those of all walls. A wall that has both come and gone since then is left out.
     */
    public List<String> update() {
        long version = world.version();
        Map.copyOf(predictions).forEach((id, prediction) -> {
            // The version goes back only when the client starts afresh.
            if (version >= prediction.shownAt || version < prediction.versionBefore) {
                cancel(id);
            }
        });
        List<String> names = changed.stream().sorted().toList();
        changed.clear();
        appeared.clear();
        return names;
    }

    /** What is left of a wall, as one closed mesh with arrays of its own. */
    public Mesh mesh(String wall) {
        return Mesh.join(meshPatches(wall));
    }

    /** The same triangles in up to 144 parts. A part that has not changed is the same object as before. */
    public List<Mesh> meshPatches(String wall) {
        if (world.isDamaged(wall) || predictions.values().stream().anyMatch(hit -> hit.cells.containsKey(wall))) {
            return meshers.computeIfAbsent(wall, name -> new WallMesher(shown(name)))
                    .patches();
        }
        return List.of(intactMeshes.computeIfAbsent(wall, name -> WallMesher.meshIntact(shown(name))));
    }

    /** A few boxes for a physics engine. They ignore predictions, and close gaps that no player can pass. */
    public List<Box> boxes(String wall) {
        return boxes(wall, MIN_GAP_METRES);
    }

    /** The same, closing the gaps that are narrower than this. */
    public List<Box> boxes(String wall, double minGapMetres) {
        return ColliderBoxes.of(ReplicaShapes.of(world, wall), minGapMetres);
    }

    /** Shows a blast at once. Damage with no radius needs a direction, and shows nothing without one. */
    public long predict(Proto.Damage damage, Proto.Vec3 at) {
        return predict(damage, at, Proto.Vec3.getDefaultInstance());
    }

    /**
     * Shows a hit at once: a blast at a point if the damage has a radius, and otherwise a round that is fired from there.
     * Pass the number that it returns to {@link #settle} or {@link #cancel}.
     */
    public long predict(Proto.Damage damage, Proto.Vec3 at, Proto.Vec3 direction) {
        var estimate = new HitEstimate(world, wall -> shown(wall.getName()), damage);
        if (damage.getRadius() != 0) {
            estimate.addBlast(Vector3.of(at), damage.getRadius());
        } else {
            estimate.addRound(Vector3.of(at), Vector3.of(direction));
        }
        var prediction = new Prediction(estimate.cells, world.version());
        predictions.put(++lastPrediction, prediction);
        cancel(lastPrediction - MAX_PREDICTIONS);
        invalidate(prediction);
        return lastPrediction;
    }

    /** Keeps a prediction until the server's own cells have arrived. After a refusal, the next {@link #update} drops it. */
    public void settle(long prediction, Proto.Answer answer) {
        Prediction pending = predictions.get(prediction);
        if (pending != null) {
            pending.shownAt = answer.getVersion();
        }
    }

    /** Drops a prediction now, as when its request has failed. */
    public void cancel(long prediction) {
        Prediction pending = predictions.remove(prediction);
        if (pending != null) {
            invalidate(pending);
            pending.cells.keySet().forEach(this::forgetIfWhole);
        }
    }

    private WallShape shown(String wall) {
        WallShape held = ReplicaShapes.of(world, wall);
        return new WallShape(held.wall(), index -> {
            CellSpans cell = held.cells().apply(index);
            for (Prediction prediction : predictions.values()) {
                cell = prediction.over(cell, wall, index);
            }
            return cell;
        });
    }

    private void invalidate(Prediction prediction) {
        prediction.cells.forEach((wall, cells) -> cells.forEachInt((cell, spans) -> invalidate(wall, cell)));
    }

    private void invalidate(String wall, int cell) {
        WallMesher mesher = meshers.get(wall);
        if (mesher != null) {
            mesher.invalidate(cell);
        }
        intactMeshes.remove(wall);
        changed.add(wall);
    }

    /** A wall that is whole again goes back to one patch. */
    private void forgetIfWhole(String wall) {
        if (world.wall(wall) != null && !world.isDamaged(wall)) {
            forget(wall);
        }
    }

    private void forget(String wall) {
        meshers.remove(wall);
        intactMeshes.remove(wall);
        changed.add(wall);
    }
}
