package dev.coppice.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.coppice.client.Engine;
import dev.coppice.protocol.Proto;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class AxesTest {
    record Ours(List<Double> at, List<Double> angles, List<Double> scale) {}

    record Theirs(List<Double> at, List<Double> quaternion, List<Double> scale) {}

    record Pose(String engine, Ours ours, Theirs theirs) {}

    static Pose[] poses() {
        return JsonMapper.shared().readValue(Path.of("../conformance/axes.json"), Pose[].class);
    }

    @ParameterizedTest
    @MethodSource("poses")
    void aPoseConvertsBothWays(Pose pose) {
        Engine engine = Engine.valueOf(pose.engine().toUpperCase(Locale.ROOT));
        List<Double> at = pose.ours().at();
        List<Double> angles = pose.ours().angles();
        List<Double> scale = pose.ours().scale();
        List<Double> theirs = pose.theirs().at();

        Engine.Quaternion turn = engine.rotationFromCoppice(angles.get(0), angles.get(1), angles.get(2));

        assertNear(pose.theirs().quaternion(), turn.x(), turn.y(), turn.z(), turn.w());
        assertNear(theirs, engine.positionFromCoppice(at.get(0), at.get(1), at.get(2)));
        assertNear(at, engine.positionToCoppice(theirs.get(0), theirs.get(1), theirs.get(2)));
        assertNear(pose.theirs().scale(), engine.scaleFromCoppice(scale.get(0), scale.get(1), scale.get(2)));
    }

    private static void assertNear(List<Double> expected, Proto.Vec3 actual) {
        assertNear(expected, actual.getX(), actual.getY(), actual.getZ());
    }

    private static void assertNear(List<Double> expected, double... actual) {
        assertThat(actual)
                .containsExactly(
                        expected.stream().mapToDouble(Double::doubleValue).toArray(), within(1e-3));
    }
}
