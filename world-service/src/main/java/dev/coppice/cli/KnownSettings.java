package dev.coppice.cli;

import dev.coppice.limit.BadInputException;
import java.util.List;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Refuses a misspelt setting, which would silently leave its default in force. */
final class KnownSettings {
    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("coppice");

    /** The keys under {@code cluster} and {@code tokens} are checked where they are read. */
    private static final List<String> NAMES = List.of(
            "allowed-origins",
            "anonymous-per-address",
            "cluster",
            "data-dir",
            "dev",
            "handlers.call-timeout",
            "handlers.constructor-timeout",
            "handlers.match-constructor-timeout",
            "history.max-size",
            "history.retention",
            "matches.max",
            "matches.max-per-template",
            "rewards.retention",
            "socket-fast-path",
            "stat-lines",
            "tokens",
            "trusted-proxies");

    private KnownSettings() {}

    static void requireOnly(Environment environment) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            // It passes over environment variables, since Kubernetes names some after a service called coppice.
            if (source instanceof IterableConfigurationPropertySource names
                    && new UnboundElementsSourceFilter().apply(source)) {
                names.stream().filter(PREFIX::isAncestorOf).forEach(KnownSettings::requireKnown);
            }
        }
    }

    private static void requireKnown(ConfigurationPropertyName name) {
        if (NAMES.stream().map(PREFIX::append).noneMatch(known -> known.equals(name) || known.isAncestorOf(name))) {
            throw new BadInputException(
                    "there is no setting " + name + ". Under coppice there are " + String.join(", ", NAMES));
        }
    }
}
