package dev.coppice.cli.backup;

import dev.coppice.limit.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Puts a backup into a running service. It changes nothing until every file has passed its checksum and a dry run. */
@CommandLine.Command(
        name = "restore",
        description = "Put the worlds and bans of a backup into a running service, and verify them there.")
public final class RestoreCommand implements Callable<Integer> {
    private static final int SUBJECTS_SHOWN = 10;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Parameters(
            paramLabel = "DIR",
            description = "One backup, or the folder that holds them, for the newest good one.")
    private Path folder;

    @CommandLine.Mixin
    private ServiceOptions options = new ServiceOptions();

    @CommandLine.Option(names = "--world", paramLabel = "NAME", description = "Only this world. It can be repeated.")
    private List<String> named = new ArrayList<>();

    @CommandLine.Option(names = "--dry-run", description = "Say what would be made and lost, and change nothing.")
    private boolean dryRun;

    @CommandLine.Option(names = "--force", description = "Replace worlds that exist. They lose all that came after.")
    private boolean force;

    @CommandLine.Option(names = "--no-bans", description = "Leave out the backup's bans and revocations.")
    private boolean noBans;

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        try {
            restore(options.client());
            return CommandLine.ExitCode.OK;
        } catch (BadInputException e) {
            err.println("Cannot restore: " + e.getMessage());
            return CommandLine.ExitCode.USAGE;
        } catch (IOException e) {
            err.println("The restore failed: " + FailureMessages.describe(e));
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    private void restore(ServiceClient service) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        String tokensWorld = service.requireRole("admin");
        List<String> only = named.isEmpty() && tokensWorld != null
                ? List.of(tokensWorld)
                : named.stream().distinct().sorted().toList();
        BackupFolder backup = find(only);
        List<String> worlds = only.isEmpty() ? backup.manifest().worlds() : only;
        out.println("Using " + backup.path() + ", from " + backup.manifest().startedAt() + ".");
        Set<String> existing = service.worlds();
        List<String> replaced = worlds.stream().filter(existing::contains).toList();
        if (!replaced.isEmpty() && !force && !dryRun) {
            throw new IOException("the service already has " + String.join(", ", replaced)
                    + ". See what would be lost with --dry-run, and then add --force. Nothing was changed.");
        }
        var restorer = new WorldRestorer(service, backup, out);
        List<String> refused = failuresOf(worlds, world -> restorer.preview(world, dryRun));
        if (!refused.isEmpty()) {
            throw new IOException(String.join(", ", refused) + " cannot be restored. Nothing was changed.");
        }
        if (!noBans) {
            if (tokensWorld != null) {
                out.println("The token is for one world, so bans and revocations for every world are left out.");
            }
            // Before the worlds, so that no banned player finds one open.
            restoreRestrictions(
                    service,
                    backup,
                    world -> world == null ? tokensWorld == null : only.isEmpty() || only.contains(world));
        }
        if (dryRun) {
            out.println("This was a dry run, so nothing was changed."
                    + (replaced.isEmpty() || force ? "" : " To replace worlds, add --force."));
            return;
        }
        List<String> failed = failuresOf(worlds, world -> restorer.restore(world, force));
        if (!failed.isEmpty()) {
            throw new IOException(String.join(", ", failed) + " could not be restored and verified. Any others were."
                    + " Try again with --force and --world.");
        }
        out.println("Restored and verified " + worlds.size() + (worlds.size() == 1 ? " world." : " worlds."));
    }

    private BackupFolder find(List<String> only) throws IOException {
        if (Files.isRegularFile(folder)) {
            throw new BadInputException(folder + " is a file. Name a backup's folder, and choose worlds with --world");
        }
        if (!Files.exists(folder.resolve(BackupFolder.MANIFEST))) {
            return new BackupRotation(folder).newest(only);
        }
        BackupFolder backup = BackupFolder.read(folder);
        if (!backup.manifest().complete() && only.isEmpty()) {
            throw new IOException(folder + " is from a run that failed. Name the worlds to take from it with --world");
        }
        for (String world : only) {
            if (!backup.manifest().worlds().contains(world)) {
                throw new IOException(folder + " has no world " + world);
            }
        }
        return backup;
    }

    private void restoreRestrictions(ServiceClient service, BackupFolder backup, Predicate<@Nullable String> wanted)
            throws IOException {
        for (RestrictionFile kind : RestrictionFile.values()) {
            backup.verified(kind.fileName());
        }
        for (RestrictionFile kind : RestrictionFile.values()) {
            List<String> added = kind.upload(service, backup.path(), wanted, dryRun);
            if (!dryRun && !kind.upload(service, backup.path(), wanted, true).isEmpty()) {
                throw new IOException("the service lacks some of the " + kind.label() + " that it was just given");
            }
            String subjects = String.join(", ", added.subList(0, Math.min(added.size(), SUBJECTS_SHOWN)));
            spec.commandLine()
                    .getOut()
                    .println(kind.fileName() + ": " + added.size() + (dryRun ? " would be added" : " added")
                            + (added.isEmpty() ? "" : ", for " + subjects)
                            + (added.size() > SUBJECTS_SHOWN ? " and others" : ""));
        }
    }

    private List<String> failuresOf(List<String> worlds, IOConsumer<String> action) {
        var failed = new ArrayList<String>();
        for (String world : worlds) {
            try {
                action.accept(world);
            } catch (IOException e) {
                failed.add(world);
                spec.commandLine().getErr().println(world + ": " + FailureMessages.describe(e));
            }
        }
        return failed;
    }
}
