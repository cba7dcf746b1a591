package dev.coppice.cli.backup;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folder that holds a backup for each run. A folder in it is the command's own only while it has the name that the
 * command gave it, and a manifest that agrees. Whatever else is there is left alone.
 */
final class BackupRotation {
    private static final String INCOMPLETE = ".incomplete";
    private static final String KEPT = ".kept";
    private static final String LOCK = "backup.lock";
    private static final DateTimeFormatter NAME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH-mm-ss'Z'").withZone(ZoneOffset.UTC);

    private final Path root;

    BackupRotation(Path root) {
        this.root = root;
    }

    /** Makes the folder if need be, and keeps other runs out of it until the result is closed. */
    Closeable lock() throws IOException {
        if (Files.exists(root.resolve(BackupFolder.MANIFEST))) {
            throw new IOException(root + " is itself a backup. Name the folder that holds the backups");
        }
        if (!Files.isDirectory(root)) {
            Files.createDirectories(root);
        }
        var channel = FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw new IOException("another backup is being written to " + root);
            }
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    BackupFolder begin(Instant now, List<String> only, List<String> worlds) throws IOException {
        Instant second = now.truncatedTo(ChronoUnit.SECONDS);
        // Names keep the order of the runs, even if the clock has gone back.
        Instant time = folders().stream()
                .flatMap(folder -> timeOf(folder).stream())
                .findFirst()
                .filter(newest -> !newest.isBefore(second))
                .map(newest -> newest.plusSeconds(1))
                .orElse(second);
        var manifest = new Manifest(Manifest.FORMAT, NAME.format(time), second, false, only, worlds, Map.of());
        Path path = Files.createDirectory(root.resolve(manifest.name() + INCOMPLETE));
        return new BackupFolder(path, manifest).save(manifest);
    }

    /** The rename is what makes a backup good. */
    BackupFolder finish(BackupFolder run) throws IOException {
        Path path = Files.move(run.path(), root.resolve(run.manifest().name()), StandardCopyOption.ATOMIC_MOVE);
        BackupFolder.sync(root);
        return new BackupFolder(path, run.manifest());
    }

    /** The newest good backup that holds these worlds, or with none named, the newest of the whole service. */
    BackupFolder newest(List<String> worlds) throws IOException {
        for (Path path : folders()) {
            if (!isIncomplete(path) && Files.exists(path.resolve(BackupFolder.MANIFEST))) {
                // One that is damaged is an error. To go back further is for the operator to decide.
                BackupFolder backup = BackupFolder.read(path);
                Manifest manifest = backup.manifest();
                if (worlds.isEmpty()
                        ? manifest.only().isEmpty()
                        : manifest.worlds().containsAll(worlds)) {
                    return backup;
                }
            }
        }
        throw new IOException(root + " holds no good backup of "
                + (worlds.isEmpty()
                        ? "a whole service. For one of some worlds, name its own folder or use --world"
                        : String.join(" and ", worlds)));
    }

    /** Renames the newest whole backup of these worlds, so that it is no longer the command's own. */
    Optional<Path> keepNewest(List<String> only) throws IOException {
        for (BackupFolder backup : own(only, false)) {
            if (backup.isWhole()) {
                Path kept = Files.move(
                        backup.path(), root.resolve(backup.manifest().name() + KEPT), StandardCopyOption.ATOMIC_MOVE);
                BackupFolder.sync(root);
                return Optional.of(kept);
            }
        }
        return Optional.empty();
    }

    /** Deletes the good backups before the last {@code keep} that are whole. Only runs for the same worlds count. */
    void pruneGood(List<String> only, int keep, PrintWriter out) throws IOException {
        int kept = 0;
        for (BackupFolder backup : own(only, false)) {
            if (kept >= keep) {
                delete(backup, out);
            } else if (backup.isWhole()) {
                kept++;
            } else {
                out.println(backup.path() + " has lost or changed files, so it does not count toward --keep.");
            }
        }
    }

    void pruneIncomplete(List<String> only, int keep, PrintWriter out) throws IOException {
        List<BackupFolder> runs = own(only, true);
        for (BackupFolder run : runs.subList(Math.min(keep, runs.size()), runs.size())) {
            delete(run, out);
        }
    }

    private static void delete(BackupFolder backup, PrintWriter out) throws IOException {
        out.println(
                backup.delete()
                        ? "Deleted " + backup.path() + "."
                        : "Deleted the backup in " + backup.path() + ", and left the other files there.");
    }

    private List<BackupFolder> own(List<String> only, boolean incomplete) throws IOException {
        var own = new ArrayList<BackupFolder>();
        for (Path path : folders()) {
            if (isIncomplete(path) == incomplete) {
                readIfPossible(path)
                        .filter(backup -> backup.manifest().name().equals(nameOf(path))
                                && backup.manifest().only().equals(only))
                        .ifPresent(own::add);
            }
        }
        return own;
    }

    private static Optional<BackupFolder> readIfPossible(Path path) {
        try {
            return Optional.of(BackupFolder.read(path));
        } catch (IOException e) {
            // Then nothing shows that it is the command's own.
            return Optional.empty();
        }
    }

    /** Those that are named for a time, newest first. */
    private List<Path> folders() throws IOException {
        try (Stream<Path> all = Files.list(root)) {
            return all.filter(path -> timeOf(path).isPresent() && Files.isDirectory(path, NOFOLLOW_LINKS))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    private static Optional<Instant> timeOf(Path folder) {
        try {
            return Optional.of(NAME.parse(nameOf(folder), Instant::from));
        } catch (DateTimeParseException e) {
            // It is someone else's.
            return Optional.empty();
        }
    }

    private static String nameOf(Path folder) {
        String name = String.valueOf(folder.getFileName());
        return isIncomplete(folder) ? name.substring(0, name.length() - INCOMPLETE.length()) : name;
    }

    private static boolean isIncomplete(Path folder) {
        return folder.toString().endsWith(INCOMPLETE);
    }
}
