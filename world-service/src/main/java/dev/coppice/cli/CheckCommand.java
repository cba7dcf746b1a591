package dev.coppice.cli;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.WorldFolder;
import dev.coppice.definition.problem.InvalidWorldException;
import dev.coppice.definition.problem.Problem;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.limit.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import picocli.CommandLine;
import tools.jackson.databind.json.JsonMapper;

@CommandLine.Command(name = "check", description = "Validate a world and describe it. Exit 0 if it loads, 1 if not.")
final class CheckCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Mixin
    private HandlersOption handlers;

    @CommandLine.Parameters(paramLabel = "WORLD_DIR", description = "A folder with a world.yaml or world.json.")
    private Path folder;

    @CommandLine.Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @CommandLine.Option(names = "--map", paramLabel = "PNG", description = "Also draw the world from above.")
    private @Nullable Path map;

    @CommandLine.Unmatched
    private List<String> properties = new ArrayList<>();

    record Failure(boolean ok, List<Problem> errors) {}

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        try {
            LoadedWorld loaded =
                    WorldFolder.load(folder, loadHandlers(), spec.commandLine().getErr()::println);
            var bounds = new WorldBounds(loaded.definition());
            if (map != null) {
                draw(loaded, bounds, map);
            }
            WorldReport report = WorldReport.of(loaded, bounds);
            if (json) {
                out.println(asJson(report));
            } else {
                report.print(out);
            }
            return 0;
        } catch (InvalidWorldException e) {
            if (json) {
                out.println(asJson(new Failure(false, e.problems())));
            } else {
                spec.commandLine().getErr().println(e.getMessage());
            }
            return 1;
        } finally {
            out.flush();
        }
    }

    /** With the timeouts that {@code serve} would have here, so that the two agree on whether a world loads. */
    private HandlerLoader loadHandlers() {
        for (String property : properties) {
            if (!property.startsWith("--coppice.handlers.") || !property.contains("=")) {
                throw new CommandLine.UnmatchedArgumentException(spec.commandLine(), List.of(property));
            }
        }
        HandlerLoader loader = handlers.load(spec);
        if (!handlers.isGiven() && properties.isEmpty()) {
            return loader;
        }
        try {
            Environment settings = SettingsReader.read(properties);
            KnownSettings.requireOnly(settings);
            return loader.with(StartupWorlds.handlerSettings(settings));
        } catch (BadInputException e) {
            throw new CommandLine.ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
        }
    }

    private void draw(LoadedWorld loaded, WorldBounds bounds, Path file) {
        try {
            spec.commandLine()
                    .getErr()
                    .println("Drew " + file + ". " + WorldMap.write(loaded.definition(), bounds, file) + ".");
        } catch (IOException e) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    "--map cannot write " + file + ". Name a file in a folder that can be written to.",
                    e);
        }
    }

    private static String asJson(Object value) {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }
}
