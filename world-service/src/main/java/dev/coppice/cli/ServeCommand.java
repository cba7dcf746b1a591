package dev.coppice.cli;

import dev.coppice.host.lifecycle.DropsStateException;
import dev.coppice.host.lifecycle.WorldRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine;

@CommandLine.Command(name = "serve", description = "Host worlds. Any Spring property can be given as --name=value.")
final class ServeCommand implements Callable<Integer> {
    static final Pattern SPRING_PROPERTY = Pattern.compile("--[\\w-]+(\\.[\\w\\[\\]-]+)+=.*");

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Mixin
    private HandlersOption handlers;

    @CommandLine.Parameters(paramLabel = "WORLD_DIR", description = "A folder with a world.yaml or world.json.")
    private List<Path> folders = new ArrayList<>();

    @CommandLine.Option(names = "--port", paramLabel = "PORT", description = "Default 8080; 0 takes any free port.")
    private @Nullable Integer port;

    @CommandLine.Option(names = "--data-dir", paramLabel = "DIR", description = "Default ./data.")
    private @Nullable Path dataDir;

    @CommandLine.Option(names = "--dev", description = "Listen on loopback only, need no token, and add the dev tools.")
    private boolean dev;

    @CommandLine.Option(
            names = "--force",
            description =
                    "Serve each WORLD_DIR even in place of a later upload, and let it drop saved state that does not fit.")
    private boolean force;

    @CommandLine.Option(names = "--watch", description = "Apply each WORLD_DIR whenever it is saved. Needs --dev.")
    private boolean watch;

    /** The baseline of the hits benchmark, and no part of the command line that users can rely on. */
    @CommandLine.Option(names = "--discard-commits", hidden = true)
    private boolean discardCommits;

    @CommandLine.Unmatched
    private List<String> properties = new ArrayList<>();

    @Override
    public Integer call() {
        List<String> arguments = springArguments();
        PrintWriter err = spec.commandLine().getErr();
        var startup = new StartupWorlds(folders, handlers.load(spec), force, watch);
        if (discardCommits && !dev) {
            throw usage("--discard-commits loses every change, so it needs --dev.");
        }
        if (watch && !dev) {
            throw usage("--watch disconnects a world's players at every save, so it needs --dev.");
        }
        if (watch && (folders.isEmpty() || folders.stream().anyMatch(Files::isRegularFile))) {
            throw usage("--watch needs a WORLD_DIR: the folder that holds world.yaml.");
        }
        // Spring says nothing for some seconds.
        spec.commandLine().getOut().println("Starting.");
        var worlds = discardCommits ? WorldRegistry.discardingCommits() : new WorldRegistry();
        try {
            // Spring would log a settings file that does not parse with its text.
            SettingsReader.read(arguments);
            Service.start(startup, worlds, arguments);
            return 0;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            err.println("Cannot start: " + cause(e));
            return 1;
        }
    }

    private static String cause(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof DropsStateException) {
                return cause.getMessage()
                        + ". Nothing has been changed. Leave the folder out to serve the world as it is stored,"
                        + " or add --force to serve the folder and drop that state.";
            }
            if (cause instanceof OutOfMemoryError) {
                return "out of memory. Give Java more with -Xmx.";
            }
            if (cause instanceof IOException) {
                return String.valueOf(cause.getMessage());
            }
            if (cause instanceof PortInUseException taken) {
                return "port " + taken.getPort() + " is in use. Choose another with --port.";
            }
        }
        return String.valueOf(NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
    }

    private List<String> springArguments() {
        if (properties.stream().anyMatch(property -> property.startsWith("--coppice.dev="))) {
            throw usage("Dev mode is switched on by --dev alone.");
        }
        for (String property : properties) {
            if (!SPRING_PROPERTY.matcher(property).matches()) {
                throw usage("Unknown option '" + property + "'. A Spring property is written --some.name=value.");
            }
        }
        var arguments = new ArrayList<>(properties);
        // Given either way, so that no variable or file can switch tokens off.
        arguments.add("--coppice.dev=" + dev);
        if (port != null) {
            if (port < 0 || port > 65_535) {
                throw usage("--port must be from 0 to 65535.");
            }
            if (properties.stream().anyMatch(property -> property.startsWith("--server.port="))) {
                throw usage("Give either --port or --server.port, not both.");
            }
            arguments.add("--server.port=" + port);
        }
        if (dataDir != null) {
            arguments.add("--coppice.data-dir=" + dataDir);
        }
        return arguments;
    }

    private CommandLine.ParameterException usage(String message) {
        return new CommandLine.ParameterException(spec.commandLine(), message);
    }
}
