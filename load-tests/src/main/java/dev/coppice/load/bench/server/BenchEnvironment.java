package dev.coppice.load.bench.server;

import static java.util.Objects.requireNonNull;

import dev.coppice.load.bench.process.SelfSignedKey;
import dev.coppice.load.bench.process.ServerProcess;
import dev.coppice.load.bench.world.TreePositions;
import dev.coppice.load.bench.world.WorldFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** What the benchmarks of one run share: the programs, a temporary folder, and the forest. */
public final class BenchEnvironment implements AutoCloseable {
    private static final List<String> DOCKER_IMAGE_JVM_OPTIONS = List.of(
            "-XX:MaxTenuringThreshold=1",
            "-XX:G1UpdateBufferSize=8192",
            "-XX:FreqInlineSize=75",
            "-XX:MaxInlineLevel=6",
            "-XX:InlineSmallCode=500",
            "-XX:MetaspaceSize=128m");

    public final RunLength runLength;

    private final Path serviceJar;
    private final List<String> javaOptions;
    private final @Nullable String node;
    private final Consumer<String> progress;
    private final Path root;
    private final Thread onExit = new Thread(this::cleanUp);
    private @Nullable ColyseusInstallation colyseusInstallation;
    private @Nullable TreePositions forest;
    private @Nullable CoppiceServer service;
    private @Nullable SelfSignedKey tls;
    private int folders;
    private volatile boolean cleaningUp;

    public BenchEnvironment(
            RunLength runLength,
            Path serviceJar,
            List<String> javaOptions,
            @Nullable String node,
            Path parent,
            Consumer<String> progress)
            throws IOException {
        this.runLength = runLength;
        this.serviceJar = serviceJar.toAbsolutePath();
        this.javaOptions = javaOptions;
        this.node = node;
        this.progress = progress;
        this.root = Files.createTempDirectory(parent, "coppice-bench-").toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** coppice-load.jar. */
    public static Path ownJar() {
        return Path.of(System.getProperty("java.class.path")).toAbsolutePath();
    }

    Path serviceJar() {
        return serviceJar;
    }

    public List<String> java(Path jar, String... arguments) {
        var command = new ArrayList<>(List.of(ServerProcess.jdk("java")));
        command.addAll(DOCKER_IMAGE_JVM_OPTIONS);
        command.addAll(javaOptions);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    public void log(String line) {
        progress.accept(line);
    }

    /** Fails once clean-up has begun. Every process needs a folder for its log, so no process can start after that. */
    public Path newFolder() throws IOException {
        if (cleaningUp) {
            throw new IOException("the run was interrupted");
        }
        return Files.createDirectory(root.resolve(Integer.toString(++folders)));
    }

    /** Most benchmarks share one process, which saves the time to start it and to compile its code. */
    public CoppiceServer service() throws IOException, InterruptedException {
        if (service == null) {
            service = tls == null ? new CoppiceServer(this, newFolder()) : new CoppiceServer(this, newFolder(), tls);
        }
        return service;
    }

    /**
     * For a benchmark that needs the machine to itself, or that has failed and may have left state in the shared
     * process.
     */
    public void stopService() {
        Optional.ofNullable(service).ifPresent(CoppiceServer::close);
        service = null;
    }

    /** Part of a benchmark. */
    public interface Step {
        void run() throws IOException, InterruptedException;
    }

    /** Runs a step in which the service and every Colyseus room use TLS. */
    public void overTls(Step step) throws IOException, InterruptedException {
        // The placements are downloaded with the client library, which trusts no self-signed key.
        forest();
        stopService();
        tls = SelfSignedKey.create(newFolder());
        try {
            step.run();
        } finally {
            stopService();
            tls = null;
        }
    }

    /** Null unless a step runs {@link #overTls}. */
    @Nullable
    SelfSignedKey tls() {
        return tls;
    }

    public CoppiceServer.HostedWorld hostForest() throws IOException, InterruptedException {
        CoppiceServer.HostedWorld hosted = service().host(WorldFiles.forest(WorldFiles.FOREST_TREES));
        forest = forest != null ? forest : service().downloadTreePositions();
        return hosted;
    }

    ColyseusInstallation colyseusInstallation() throws IOException, InterruptedException {
        if (colyseusInstallation == null) {
            colyseusInstallation = ColyseusInstallation.install(newFolder(), node, progress);
        }
        return colyseusInstallation;
    }

    public TreePositions forest() throws IOException, InterruptedException {
        if (forest == null) {
            hostForest().close();
        }
        return requireNonNull(forest);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onExit);
        cleanUp();
    }

    private void cleanUp() {
        cleaningUp = true;
        ProcessHandle.current().children().toList().forEach(child -> {
            child.destroyForcibly();
            child.onExit().join();
        });
        try {
            PathUtils.deleteDirectory(root);
        } catch (IOException e) {
            log("Cannot remove " + root + ": " + e.getMessage());
        }
    }
}
