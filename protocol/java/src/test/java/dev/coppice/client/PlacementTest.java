package dev.coppice.client;

import static dev.coppice.client.Targets.vec3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.protocol.Proto;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private final Proto.Placements.Builder columns = Proto.Placements.newBuilder()
            .addAllMeshNames(List.of("Oak", "Pine"))
            .addAllMeshes(List.of(0, 1))
            .addAllX(List.of(0f, 1f))
            .addAllY(List.of(0f, 2f))
            .addAllZ(List.of(0f, 3f));

    @Test
    void aRowIsReadAcrossTheColumns() {
        columns.addAllYaw(List.of(0f, 90f)).addAllPitch(List.of(0f, 10f)).addAllRoll(List.of(0f, 5f));

        var pine = Placement.of(columns.build(), 1);

        assertThat(pine.mesh()).isEqualTo("Pine");
        assertThat(pine.at()).isEqualTo(vec3(1, 2, 3));
        assertThat(List.of(pine.yaw(), pine.pitch(), pine.roll())).containsExactly(90.0, 10.0, 5.0);
        assertThatThrownBy(() -> Placement.of(columns.build(), 2)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void anEmptyColumnHasItsDefault() {
        assertThat(Placement.of(columns.build(), 1).yaw()).isZero();
        assertThat(Placement.of(columns.build(), 1).scale()).isEqualTo(vec3(1, 1, 1));

        columns.addAllScaleZ(List.of(1f, 2f)).addAllScaleX(List.of(1f, 4f));

        assertThat(Placement.of(columns.build(), 1).scale()).isEqualTo(vec3(4, 2, 2));
    }
}
