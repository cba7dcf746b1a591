package dev.coppice.world.wall;

import java.util.Arrays;

/**
 * A damaged cell. Immutable. With S sub-cells, its bytes are also those that are hashed:
 *
 * <pre>
 * fallen: 1 | erosion from the front: S | erosion from the back: S        a hole is 255 on both faces
 * </pre>
 */
public final class Cell {
    /** The whole thickness, in the units of erosion. */
    static final int THROUGH = 255;

    private final byte[] bytes;

    Cell(byte[] bytes) {
        this.bytes = bytes;
    }

    /** The array itself, to spare a copy on every send. Never change it. */
    public byte[] bytes() {
        return bytes;
    }

    public int subCells() {
        return bytes.length / 2;
    }

    public boolean fallen() {
        return bytes[0] != 0;
    }

    public int front(int subCell) {
        return Byte.toUnsignedInt(bytes[1 + subCell]);
    }

    public int back(int subCell) {
        return Byte.toUnsignedInt(bytes[1 + subCells() + subCell]);
    }

    /** The 255ths of the thickness that a sub-cell still has. */
    public int left(int subCell) {
        return Math.max(0, THROUGH - front(subCell) - back(subCell));
    }

    /** The share of its material that the cell still has. */
    public double shareLeft() {
        int left = 0;
        for (int sub = 0; sub < subCells(); sub++) {
            left += left(sub);
        }
        return left / (double) (THROUGH * subCells());
    }

    /** Takes a bite out of the bytes of a cell that is not yet shared. */
    static void erode(byte[] bytes, int subCell, boolean fromFront, int bite) {
        int front = 1 + subCell;
        int back = front + bytes.length / 2;
        if (Byte.toUnsignedInt(bytes[front]) + Byte.toUnsignedInt(bytes[back]) + bite >= THROUGH) {
            bytes[front] = (byte) THROUGH;
            bytes[back] = (byte) THROUGH;
        } else {
            int face = fromFront ? front : back;
            bytes[face] = (byte) (bytes[face] + bite);
        }
    }

    static Cell fallen(int subCells) {
        byte[] bytes = new byte[1 + 2 * subCells];
        Arrays.fill(bytes, (byte) THROUGH);
        bytes[0] = 1;
        return new Cell(bytes);
    }
}
