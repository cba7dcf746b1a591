package dev.coppice.client;

import dev.coppice.protocol.CellCodec;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a wall, as it was at some moment. Sub-cell {@code row * subdivision + column} counts from the wall's
 * origin, and erosion is in 255ths of the thickness. Immutable.
 */
public final class WallCell {
    private static final WallCell INTACT = new WallCell(new byte[0]);

    private final byte[] value;

    private WallCell(byte[] value) {
        this.value = value;
    }

    static WallCell of(byte @Nullable [] value) {
        return value == null ? INTACT : new WallCell(value);
    }

    public boolean intact() {
        return value.length == 0;
    }

    /** Whether it lost its support, rather than being shot away. All of a fallen cell is hole. */
    public boolean fallen() {
        return !intact() && value[0] != 0;
    }

    public int front(int subCell) {
        return intact() ? 0 : Byte.toUnsignedInt(value[1 + subCell]);
    }

    public int back(int subCell) {
        return intact() ? 0 : Byte.toUnsignedInt(value[1 + value.length / 2 + subCell]);
    }

    /** The 255ths of the thickness that a sub-cell still has. */
    public int left(int subCell) {
        return Math.max(0, CellCodec.HOLE - front(subCell) - back(subCell));
    }

    public boolean isHole(int subCell) {
        return left(subCell) == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WallCell cell && Arrays.equals(value, cell.value);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
        return intact() ? "intact" : HexFormat.of().formatHex(value);
    }
}
