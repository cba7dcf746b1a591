package dev.coppice.cli.backup;

import dev.coppice.definition.Fragments;
import dev.coppice.definition.WorldArchive;
import dev.coppice.definition.problem.InvalidWorldException;
import dev.coppice.limit.BadInputException;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.backup.Backup;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Copies a running service into a new folder, checks the copy, tells the service, and only then deletes older ones. */
@CommandLine.Command(
        name = "backup",
        description = "Copy every world of a running service, and its bans, into a new folder under DIR."
                + " Check the copy, and delete the oldest ones.")
public final class BackupCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Parameters(paramLabel = "DIR", description = "The folder that holds this service's backups.")
    private Path root;

    @CommandLine.Mixin
    private ServiceOptions options = new ServiceOptions();

    @CommandLine.Option(names = "--keep", paramLabel = "N", description = "How many good backups to keep. Default 7.")
    private int keep = 7;

    @CommandLine.Option(names = "--world", paramLabel = "NAME", description = "Only this world. It can be repeated.")
    private List<String> named = new ArrayList<>();

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        try {
            if (keep < 1) {
                throw new BadInputException("--keep must be at least 1");
            }
            backUp(options.client());
            return CommandLine.ExitCode.OK;
        } catch (BadInputException e) {
            err.println("Cannot back up: " + e.getMessage());
            return CommandLine.ExitCode.USAGE;
        } catch (IOException e) {
            err.println("The backup failed: " + FailureMessages.describe(e));
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    private void backUp(ServiceClient service) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        String tokensWorld = service.requireRole("backup", "admin");
        List<String> only = named.isEmpty() && tokensWorld != null
                ? List.of(tokensWorld)
                : named.stream().distinct().sorted().toList();
        List<String> worlds = choose(service.worlds(), only);
        if (worlds.isEmpty()) {
            // A service that has come up on an empty database must not push out the backups that it needs.
            out.println("The service has no worlds, so nothing was written or deleted.");
            return;
        }
        var rotation = new BackupRotation(root);
        try (Closeable unused = rotation.lock()) {
            // Runs that are killed never reach the pruning at the end.
            rotation.pruneIncomplete(only, keep, out);
            boolean isAfresh = !service.remembersBackupOf(worlds);
            BackupFolder copied = copy(service, rotation.begin(Instant.now(), only, worlds));
            if (isAfresh) {
                // Before this run counts as good, since no later run could tell which backup is from before the loss.
                rotation.keepNewest(only).ifPresent(this::warnOfLostData);
            }
            BackupFolder good = rotation.finish(copied);
            try {
                service.post("/backups", Map.of("worlds", good.manifest().worlds()));
            } catch (IOException e) {
                throw new IOException(
                        good.path() + " was written and checked, but the service was not told, so nothing was deleted: "
                                + e.getMessage(),
                        e);
            }
            out.println("Wrote and checked " + good.path() + ".");
            rotation.pruneGood(only, keep, out);
            rotation.pruneIncomplete(only, 0, out);
        }
    }

    private void warnOfLostData(Path kept) {
        spec.commandLine()
                .getErr()
                .println("The service has no record of the earlier backups, so it may have lost its data."
                        + " The last of them is now " + kept + ", which no run will delete.");
    }

    private static List<String> choose(SortedSet<String> stored, List<String> only) throws IOException {
        for (String world : only) {
            if (!stored.contains(world)) {
                throw new IOException("there is no world " + world + ", or it is a match, or the token is for another");
            }
        }
        // They become paths.
        stored.forEach(world -> Fragments.id("world", world));
        return only.isEmpty() ? List.copyOf(stored) : only;
    }

    /** Goes on after a world has failed, so that one damaged world does not leave the others with no copy. */
    private BackupFolder copy(ServiceClient service, BackupFolder run) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        List<String> only = run.manifest().only();
        var files = new TreeMap<String, Manifest.CheckedFile>();
        var copied = new ArrayList<String>();
        var failed = new ArrayList<String>();
        for (String world : run.manifest().worlds()) {
            try {
                if (copyWorld(service, run, world)) {
                    Manifest.CheckedFile file = run.seal(Manifest.fileOf(world));
                    files.put(Manifest.fileOf(world), file);
                    copied.add(world);
                    out.println(world + ": " + file.bytes() + " bytes");
                } else {
                    out.println(world + ": deleted while the backup ran");
                }
            } catch (IOException | UnreadableException e) {
                failed.add(world);
                spec.commandLine().getErr().println(world + ": " + FailureMessages.describe(e));
            }
        }
        for (RestrictionFile kind : RestrictionFile.values()) {
            try {
                long count = kind.download(
                        service, run.path(), world -> world == null || only.isEmpty() || only.contains(world));
                files.put(kind.fileName(), run.seal(kind.fileName()));
                out.println(kind.fileName() + ": " + count + " " + kind.label());
            } catch (IOException e) {
                failed.add("the " + kind.label());
                spec.commandLine().getErr().println(kind.fileName() + ": " + FailureMessages.describe(e));
            }
        }
        if (failed.isEmpty() && !copied.isEmpty()) {
            return run.save(run.manifest().with(copied, files, true));
        }
        String problem = failed.isEmpty() ? "no world is left" : "it lacks " + String.join(", ", failed);
        if (copied.isEmpty()) {
            run.delete();
            throw new IOException(problem + ". No good backup was deleted.");
        }
        run.save(run.manifest().with(run.manifest().worlds(), files, false));
        throw new IOException(problem + ". The rest is in " + run.path() + ". No good backup was deleted.");
    }

    /** Returns false if the world has been deleted since it was listed. */
    private static boolean copyWorld(ServiceClient service, BackupFolder run, String world) throws IOException {
        Path file = run.path().resolve(Manifest.fileOf(world));
        if (Files.exists(file)) {
            throw new IOException("another world's name differs only in case, which this disk ignores");
        }
        try {
            service.download("/worlds/" + world + "/backup", file);
            check(file, world, run.path().resolve(BackupFolder.SCRATCH));
            return true;
        } catch (IOException | UnreadableException e) {
            Files.deleteIfExists(file);
            if (e instanceof ServiceClient.RefusedException refused
                    && refused.status == 404
                    && !service.worlds().contains(world)) {
                return false;
            }
            throw e;
        }
    }

    /** Reads all of it back, against the checksums that the service put in it. */
    private static void check(Path file, String world, Path scratch) throws IOException {
        try (Backup backup = Backup.open(file)) {
            if (!backup.world().equals(world)) {
                throw new IOException("the service sent the backup of " + backup.world());
            }
            backup.checkState();
            backup.copyFilesTo(scratch);
            if (!WorldArchive.digest(scratch).equals(backup.definition())) {
                throw new IOException("the world files in the backup are not those that it was made with");
            }
        } catch (InvalidWorldException e) {
            throw new IOException("the world files in the backup are damaged", e);
        } finally {
            Files.deleteIfExists(scratch);
        }
    }
}
