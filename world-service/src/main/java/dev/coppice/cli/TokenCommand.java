package dev.coppice.cli;

import dev.coppice.limit.BadInputException;
import dev.coppice.security.token.Caller;
import dev.coppice.security.token.TokenSigner;
import dev.coppice.world.clock.Durations;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import picocli.CommandLine;

@CommandLine.Command(
        name = "token",
        description = "Print a signed token, from the configured secret or the key in the data folder."
                + " It reads the same settings as serve, which can be given as --name=value.")
final class TokenCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Option(
            names = "--role",
            required = true,
            paramLabel = "ROLE",
            description = "player, observer, server, viewer, admin or backup.")
    private String role;

    @CommandLine.Option(names = "--subject", required = true, paramLabel = "NAME", description = "Who bears it.")
    private String subject;

    @CommandLine.Option(names = "--world", paramLabel = "NAME", description = "The only world it is for. Default: all.")
    private @Nullable String world;

    @CommandLine.Option(names = "--lifetime", paramLabel = "TIME", description = "Such as 15m or 90d. Default 24h.")
    private String lifetime = "24h";

    @CommandLine.Option(
            names = "--tools",
            paramLabel = "A,B",
            description = "The tools that a player holds; --tools= for none. Default: any.")
    private @Nullable String tools;

    @CommandLine.Option(
            names = "--start",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "X,Y,Z",
            description = "A player's first position.")
    private @Nullable List<Double> start;

    @CommandLine.Option(names = "--max-view-radius", paramLabel = "R", description = "Caps the view, in metres.")
    private @Nullable Double maxViewRadius;

    @CommandLine.Option(
            names = "--pinned-view",
            description = "An observer sees only what is around the reported player of its name.")
    private boolean pinnedView;

    @CommandLine.Option(
            names = "--groups",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "A,B",
            description = "The groups that a player belongs to.")
    private @Nullable List<String> groups;

    @CommandLine.Option(names = "--data-dir", paramLabel = "DIR", description = "The service's. Default ./data.")
    private @Nullable Path dataDir;

    @CommandLine.Unmatched
    private List<String> properties = new ArrayList<>();

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        try {
            long millis = Durations.parseMillis("--lifetime", lifetime);
            if (millis < 1_000) {
                throw new BadInputException("--lifetime must be at least 1s");
            }
            Instant now = Instant.now();
            String token = TokenSigner.sign(
                    claims(),
                    now,
                    now.plusMillis(millis),
                    settings(),
                    file -> err.println("Made a new key in " + file
                            + ". Only a service with that data folder accepts this token."));
            spec.commandLine().getOut().println(token);
            spec.commandLine().getOut().flush();
            return 0;
        } catch (BadInputException e) {
            err.println("Cannot make a token: " + e.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
    }

    private Map<String, Object> claims() {
        var claims = new LinkedHashMap<String, Object>();
        claims.put(Caller.SUBJECT, subject);
        claims.put(Caller.ROLE, role);
        Optional.ofNullable(world).ifPresent(name -> claims.put(Caller.WORLD, name));
        Optional.ofNullable(tools)
                .ifPresent(
                        names -> claims.put(Caller.TOOLS, names.isEmpty() ? List.of() : List.of(names.split(",", -1))));
        Optional.ofNullable(start).ifPresent(at -> claims.put(Caller.START, at));
        Optional.ofNullable(maxViewRadius).ifPresent(metres -> claims.put(Caller.MAX_VIEW_RADIUS, metres));
        Optional.ofNullable(groups).ifPresent(names -> claims.put(Caller.GROUPS, names));
        if (pinnedView) {
            claims.put(Caller.PINNED_VIEW, true);
        }
        return claims;
    }

    /** From the same places as the service's: arguments, environment variables and configuration files. */
    private Environment settings() {
        for (String property : properties) {
            if (!ServeCommand.SPRING_PROPERTY.matcher(property).matches()) {
                throw new CommandLine.ParameterException(spec.commandLine(), "Unknown option '" + property + "'.");
            }
        }
        var arguments = new ArrayList<>(properties);
        Optional.ofNullable(dataDir).ifPresent(folder -> arguments.add("--coppice.data-dir=" + folder));
        return SettingsReader.read(arguments);
    }
}
