package dev.coppice.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WallCellTest {
    @Test
    void whatIsLeftIsTheThicknessLessBothFaces() {
        var cell = WallCell.of(HexFormat.of().parseHex("00" + "000aff00" + "0005ff01"));

        assertThat(IntStream.range(0, 4).map(cell::left)).containsExactly(255, 240, 0, 254);
        assertThat(IntStream.range(0, 4).filter(cell::isHole)).containsExactly(2);
        assertThat(WallCell.of(null).left(3)).isEqualTo(255);
    }
}
