package dev.coppice.client.geometry;

import dev.coppice.client.Batch;
import dev.coppice.client.Replica;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.shape.CellSpans;
import dev.coppice.protocol.shape.WallShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Cells of one wall that share sides and fell together. Its mesh and bounds are where it stood, in the wall's axes. */
public final class FallenPiece {
    private final Proto.Wall wall;
    private final int[] cells;
    private final Box bounds;
    private final Mesh mesh;

    private FallenPiece(Proto.Wall wall, NavigableMap<Integer, CellSpans> piece) {
        this.wall = wall;
        this.cells = piece.keySet().stream().mapToInt(Integer::intValue).toArray();
        int columns = wall.getColumns();
        IntSummaryStatistics across =
                IntStream.of(cells).map(cell -> cell % columns).summaryStatistics();
        var area = new Rectangle(
                across.getMin(), piece.firstKey() / columns, across.getMax() + 1, piece.lastKey() / columns + 1);
        this.bounds = area.boxIn(wall);
        this.mesh = WallMesher.meshCells(new WallShape(wall, cell -> piece.getOrDefault(cell, CellSpans.BROKEN)), area);
    }

    /** The pieces that have just fallen, in order of wall name and then of lowest cell. Call it in {@code onBatch}. */
    public static List<FallenPiece> findAll(Replica world, Batch batch) {
        var byWall = new TreeMap<String, NavigableMap<Integer, CellSpans>>();
        for (Batch.CellChange change : batch.cells()) {
            Proto.Wall wall = change.live() && change.after().fallen() ? world.wall(change.wall()) : null;
            CellSpans before = ReplicaShapes.spansOf(change.before());
            if (wall != null && before.hasMaterial(wall.getSubdivision())) {
                byWall.computeIfAbsent(change.wall(), name -> new TreeMap<>()).put(change.cell(), before);
            }
        }
        var pieces = new ArrayList<FallenPiece>();
        byWall.forEach((name, fallen) -> {
            Proto.Wall wall = ReplicaShapes.of(world, name).wall();
            while (!fallen.isEmpty()) {
                pieces.add(new FallenPiece(wall, takeConnected(wall.getColumns(), fallen, fallen.firstKey())));
            }
        });
        return List.copyOf(pieces);
    }

    public Proto.Wall wall() {
        return wall;
    }

    /** Sorted. */
    public int[] cells() {
        return cells.clone();
    }

    public Box bounds() {
        return bounds;
    }

    public Mesh mesh() {
        return mesh;
    }

    private static NavigableMap<Integer, CellSpans> takeConnected(
            int columns, Map<Integer, CellSpans> fallen, int first) {
        var piece = new TreeMap<Integer, CellSpans>();
        var waiting = new ArrayDeque<>(List.of(first));
        while (!waiting.isEmpty()) {
            int index = waiting.remove();
            CellSpans cell = fallen.remove(index);
            if (cell == null) {
                continue;
            }
            piece.put(index, cell);
            waiting.add(index - columns);
            waiting.add(index + columns);
            if (index % columns > 0) {
                waiting.add(index - 1);
            }
            if (index % columns < columns - 1) {
                waiting.add(index + 1);
            }
        }
        return piece;
    }
}
