package dev.coppice.cli;

import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.limit.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** The option that {@code serve} and {@code check} share. */
final class HandlersOption {
    @CommandLine.Option(
            names = "--handlers",
            paramLabel = "PATH",
            description = "A jar of the game's resource handlers, or a folder of such jars. Can be repeated.")
    private List<Path> paths = new ArrayList<>();

    boolean isGiven() {
        return !paths.isEmpty();
    }

    HandlerLoader load(CommandLine.Model.CommandSpec command) {
        try {
            return HandlerLoader.from(paths);
        } catch (BadInputException e) {
            throw new CommandLine.ParameterException(command.commandLine(), String.valueOf(e.getMessage()), e);
        }
    }
}
