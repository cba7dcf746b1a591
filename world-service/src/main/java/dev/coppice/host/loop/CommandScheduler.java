package dev.coppice.host.loop;

import dev.coppice.world.World;
import dev.coppice.world.task.Task;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shares a world's passes among its senders, so that none holds up another. Each sender's commands are applied in
 * order. A sender that has just come gets one short turn. Those that need more take turns in a small slice at the end
 * of each pass, which also keeps its commit small. Only the world's loop may call it.
 */
final class CommandScheduler {
    /** The clock counts whole milliseconds, so a limit of 2 ends after between 1 and 2. */
    private static final Limit TURN = new Limit(2, 1_024, 2_048);

    private static final Limit SLICE = new Limit(2, 2_048, 4_096);
    /** Answers and flushes keep coming however many senders there are. */
    private static final Limit PASS = new Limit(20, 32_768, 16_384);

    /** Time alone would not do: a step that is quick to apply may be slow to commit. */
    private record Limit(long millis, long changes, long steps) {}

    private static final class Sender {
        final @Nullable Object key;
        final ArrayDeque<QueuedCommand> commands = new ArrayDeque<>(2);
        /** The rest of its first command, once that has been begun. */
        @Nullable
        Task<?> task;

        Sender(@Nullable Object key) {
            this.key = key;
        }
    }

    private final CommandQueue queue;
    private final World world;

    private final LongSupplier steadyMillis;
    private final Map<Object, Sender> senders = new HashMap<>();
    private final ArrayDeque<Sender> fresh = new ArrayDeque<>();
    private final ArrayDeque<Sender> slow = new ArrayDeque<>();
    /** Those whose command waits for another's, or for work off the loop. */
    private final ArrayDeque<Sender> waiting = new ArrayDeque<>();

    private long steps;
    private boolean mayHaveUnblocked;
    private volatile boolean mustRecheck;
    private @Nullable Sender current;

    CommandScheduler(CommandQueue queue, World world, LongSupplier steadyMillis) {
        this.queue = queue;
        this.world = world;

        this.steadyMillis = steadyMillis;
    }

    /** Whether another pass would get anything done, with nothing new in the queue. */
    boolean hasWork() {
        return !fresh.isEmpty() || !slow.isEmpty() || ((mayHaveUnblocked || mustRecheck) && !waiting.isEmpty());
    }

    /** Whether a sender is waiting for its first turn. */
    boolean hasFreshSenders() {
        return !fresh.isEmpty();
    }

    /** Any thread. Call it when a waiting command may be able to go on, such as when work off the loop has ended. */
    void recheckWaiting() {
        mustRecheck = true;
    }

    /**
     * Applies one pass's share, and hands over each command that is done.
     *
     * @param withSlice false to serve only the senders that have just come
     */
    void run(boolean withSlice, Consumer<QueuedCommand> done) {
        Limit pass = fromNow(PASS);
        mayHaveUnblocked = false;
        mustRecheck = false;
        slow.addAll(waiting);
        waiting.clear();
        takeQueued();
        while (!fresh.isEmpty() && !hasReached(pass)) {
            giveTurn(fresh.remove(), fromNow(TURN), done);
        }
        Limit slice = fromNow(SLICE);
        while (withSlice && !slow.isEmpty()) {
            giveTurn(slow.remove(), slice, done);
            if (hasReached(slice)) {
                break;
            }
        }
    }

    /** Begins what is queued, which can then no longer be refused, and takes no step. */
    void beginQueued() {
        takeQueued();
        for (Sender sender = fresh.poll(); sender != null; sender = fresh.poll()) {
            sender.task = sender.commands.getFirst().apply();
            slow.add(sender);
        }
    }

    /** Refuses the commands that have not been begun, or all. */
    void refuse(boolean begunToo, Supplier<RuntimeException> why) {
        refuse(sender -> true, begunToo, why);
    }

    /** Refuses the socket messages that have not been begun. They are the only commands that can wait. */
    void refuseSocketMessages(Supplier<RuntimeException> why) {
        refuse(sender -> sender.commands.stream().allMatch(QueuedCommand::canWait), false, why);
    }

    private void refuse(Predicate<Sender> chosen, boolean begunToo, Supplier<RuntimeException> why) {
        takeQueued();
        for (ArrayDeque<Sender> line : List.of(fresh, slow, waiting)) {
            line.removeIf(sender -> {
                if (!chosen.test(sender)) {
                    return false;
                }
                QueuedCommand kept = sender.task == null || begunToo ? null : sender.commands.remove();
                for (QueuedCommand command : sender.commands) {
                    queue.done(command);
                    command.refuse(why.get());
                }
                sender.commands.clear();
                if (kept == null) {
                    senders.remove(sender.key);
                } else {
                    sender.commands.add(kept);
                }
                return kept == null;
            });
        }
    }

    /** Call when a pass has failed. Returns false if the failure came from no command. */
    boolean suspectCurrent(String cause) {
        if (current == null) {
            return false;
        }
        current.commands.getFirst().suspect(true, cause);
        slow.add(current);
        return true;
    }

    Stream<QueuedCommand> begun() {
        return Stream.concat(slow.stream(), waiting.stream())
                .filter(sender -> sender.task != null)
                .map(sender -> sender.commands.getFirst());
    }

    private void takeQueued() {
        for (QueuedCommand command = queue.poll(); command != null; command = queue.poll()) {
            Object key = command.sender();
            Sender sender = key == null ? new Sender(null) : senders.computeIfAbsent(key, Sender::new);
            if (sender.commands.isEmpty()) {
                fresh.add(sender);
            }
            sender.commands.add(command);
        }
    }

    private void giveTurn(Sender sender, Limit until, Consumer<QueuedCommand> done) {
        current = sender;
        Task.Progress progress;
        do {
            progress = step(sender, done);
        } while (progress != Task.Progress.WAITING && !sender.commands.isEmpty() && !hasReached(until));
        current = null;
        if (sender.commands.isEmpty()) {
            senders.remove(sender.key);
        } else {
            (progress == Task.Progress.WAITING ? waiting : slow).add(sender);
        }
    }

    private Task.Progress step(Sender sender, Consumer<QueuedCommand> done) {
        QueuedCommand command = sender.commands.getFirst();

        Task<?> task = sender.task != null ? sender.task : command.apply();
        sender.task = task;
        Task.Progress progress = task.step();

        steps++;
        mayHaveUnblocked |= progress != Task.Progress.WAITING;
        if (progress == Task.Progress.DONE) {
            sender.task = null;
            queue.done(sender.commands.remove());
            done.accept(command);
        }
        return progress;
    }

    private Limit fromNow(Limit limit) {
        return new Limit(
                steadyMillis.getAsLong() + limit.millis(),
                world.uncommittedChanges() + limit.changes(),
                steps + limit.steps());
    }

    private boolean hasReached(Limit limit) {
        return steps >= limit.steps()
                || world.uncommittedChanges() >= limit.changes()
                || steadyMillis.getAsLong() >= limit.millis();
    }
}
