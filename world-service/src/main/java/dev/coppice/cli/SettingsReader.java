package dev.coppice.cli;

import dev.coppice.limit.BadInputException;
import java.util.List;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads the service's settings without starting it: from arguments, environment variables and settings files. */
final class SettingsReader {
    private SettingsReader() {}

    /** Throws {@link BadInputException} for a file that does not parse. */
    static Environment read(List<String> arguments) {
        var environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new SimpleCommandLinePropertySource(arguments.toArray(String[]::new)));
        ConfigurationPropertySources.attach(environment);
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
        } catch (MarkedYAMLException e) {
            // None of the parser's words are passed on, since they quote the file, which can hold a secret.
            String where = e.getProblemMark() == null
                    ? ""
                    : " at line " + (e.getProblemMark().getLine() + 1);
            throw new BadInputException("the settings file, such as application.yaml, is not valid YAML" + where
                    + ". Look for a TAB, uneven indentation, a repeated key, or a value that needs quotes.");
        }
        return environment;
    }
}
