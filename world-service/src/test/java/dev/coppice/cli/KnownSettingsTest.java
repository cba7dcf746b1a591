package dev.coppice.cli;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class KnownSettingsTest {
    @ParameterizedTest
    @ValueSource(strings = {"coppice.rewards.retension", "coppice.stat-line", "coppice.rewards"})
    void aMisspeltSettingIsNamed(String name) {
        assertThatThrownBy(() -> check(name)).hasMessageContainingAll("no setting " + name, "rewards.retention");
    }

    @ParameterizedTest
    @ValueSource(strings = {"coppice.dataDir", "coppice.allowed-origins[0]", "coppice.tokens.secret", "server.port"})
    void everySpellingOfARealOneIsTaken(String name) {
        assertThatNoException().isThrownBy(() -> check(name));
    }

    private static void check(String name) {
        var environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("arguments", Map.of(name, "1")));
        KnownSettings.requireOnly(environment);
    }
}
