package dev.coppice.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;

@CommandLine.Command(name = "sample", description = "Write the sample world into a new folder, to serve or to edit.")
final class SampleCommand implements Callable<Integer> {
    private static final String SCHEMA = "world.schema.json";

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Parameters(paramLabel = "WORLD_DIR", description = "A folder that does not exist yet.")
    private Path folder;

    @Override
    public Integer call() throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), folder + " exists already. Name a new folder.");
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new CommandLine.ParameterException(spec.commandLine(), folder + " cannot be made: " + e, e);
        }
        try {
            write();
        } catch (IOException e) {
            FileSystemUtils.deleteRecursively(folder);
            spec.commandLine().getErr().println(folder + " cannot be written: " + e);
            return 1;
        }
        spec.commandLine().getOut().println("Wrote the sample world. To play it: serve --dev " + folder);
        return 0;
    }

    private void write() throws IOException {
        var jar = new PathMatchingResourcePatternResolver();
        for (Resource file : jar.getResources("classpath:worlds/highwood/*")) {
            copy(file);
        }
        copy(jar.getResource("classpath:worlds/" + SCHEMA));
        // In the repository, the schema is one folder up.
        Path world = folder.resolve("world.yaml");
        Files.writeString(world, Files.readString(world).replace("../" + SCHEMA, SCHEMA));
    }

    private void copy(Resource file) throws IOException {
        try (InputStream in = file.getInputStream()) {
            Files.copy(in, folder.resolve(requireNonNull(file.getFilename())));
        }
    }
}
