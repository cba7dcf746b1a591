package dev.coppice.host;

import static java.util.Objects.requireNonNull;

import dev.coppice.definition.LoadedWorld;
import dev.coppice.storage.CarryOver;
import dev.coppice.storage.DatabaseJournal;
import dev.coppice.storage.Store;
import dev.coppice.storage.WorldRow;
import dev.coppice.world.limit.Limits;
import dev.coppice.world.limit.Require;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Start-up. Every world is read and checked before any is written to, so a refusal changes nothing. */
final class FirstLoad {
    private final Store store;
    private final Launcher launcher;
    private final boolean force;

    /** What is to become of one world. It has no row if it is new, and no files if it keeps its own. */
    private record Plan(
            LoadedWorld loaded,
            @Nullable WorldRow seen,
            @Nullable PackedWorld files,
            CarryOver carry) {}

    FirstLoad(Store store, Launcher launcher, boolean force) {
        this.store = store;
        this.launcher = launcher;
        this.force = force;
    }

    void open(List<PackedWorld> given) throws IOException {
        var files = new HashMap<String, PackedWorld>();
        given.forEach(world -> files.put(world.name(), world));
        var names = new TreeSet<>(store.survey());
        names.addAll(files.keySet());
        Require.between("the number of worlds", names.size(), 0, Limits.WORLDS);
        var plans = new ArrayDeque<Plan>();
        for (String name : names) {
            plans.add(plan(name, files.get(name)));
        }
        while (!plans.isEmpty()) {
            carryOut(plans.remove());
        }
    }

    private Plan plan(String name, @Nullable PackedWorld files) throws IOException {
        Launcher.Stored stored =
                launcher.read(name, files == null ? null : files.loaded()).orElse(null);
        if (stored != null) {
            return new Plan(
                    stored.loaded(),
                    stored.snapshot().row(),
                    files,
                    Launcher.carry(stored.snapshot().state(), stored.loaded(), force));
        }
        if (files == null) {
            throw new IOException("another process has just deleted world " + name);
        }
        return new Plan(files.loaded(), null, files, Launcher.carry(launcher.blank(), files.loaded(), force));
    }

    private void carryOut(Plan first) throws IOException {
        String name = first.loaded().definition().name();
        PackedWorld files = first.files();
        if (files != null) {
            store.storeFiles(name, files.digest(), files.zip().path());
        }
        DatabaseJournal journal = launcher.claim(name);
        WorldRow now = journal.claimed();
        WorldRow seen = first.seen();
        // On a shared database, the process that this one takes over from may have gone on writing.
        boolean isAsSeen = seen == null
                ? now.definition() == null
                : now.lastPass() == seen.lastPass() && now.fence() == seen.fence() + 1;
        Plan plan = isAsSeen ? first : plan(name, files);
        launcher.launch(
                journal,
                plan.loaded(),
                files != null ? files.digest() : requireNonNull(now.definition()),
                plan.carry());
    }
}
