package dev.coppice.load.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Seeded play in a forest, the same against any server. Hits go at their intended times whether or not earlier ones
 * have been answered, and lag counts from those times. Its state belongs to the generator's thread.
 */
final class Play implements AutoCloseable {
    static final int JOINING_AT_ONCE = 50;

    /** One client in this many decodes what it is sent. */
    private static final int CLIENTS_PER_WITNESS = 50;

    private static final int MOVE_EVERY_MILLIS = 500;
    private static final int MOVES_PER_CHOP = 4;
    private static final int HITS_PER_MESSAGE = 1_000;
    private static final long RESUME_MILLIS = 300;
    private static final long NANOS_PER_MILLI = 1_000_000;

    final Generator generator = new Generator();

    private final Server server;
    private final int[] order;
    private final BitSet felled = new BitSet();
    private final long[] hitAtNanos;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Client> clients = new ArrayList<>();
    private final List<Screen> screens = new ArrayList<>();
    private final Histogram lagMicros = new Histogram(3);

    /** By the millisecond, within each half second, at which they move. */
    private final List<List<Walker>> walkers = Stream.<List<Walker>>generate(ArrayList::new)
            .limit(MOVE_EVERY_MILLIS)
            .toList();

    private final long startNanos = System.nanoTime();
    private final Client gameServer;
    private long playedMillis;
    private boolean stopped;
    private int hits;
    private int cycle;
    private long nanosPerHit;
    private long nextHitAtNanos;

    /**
     * What some seconds of play cost.
     *
     * @param cpu the server's, in percent of a core
     * @param generatorCpu the same for the thread that plays the clients
     * @param messageBytes the mean
     */
    record Window(double cpu, double generatorCpu, double p99Millis, double messageBytes) {}

    interface Wait {
        void run() throws IOException, InterruptedException;
    }

    Play(Server server, int trees) {
        this.server = server;
        this.order = Forest.shuffled(trees, 1);
        this.cycle = trees;
        this.hitAtNanos = new long[trees];
        this.gameServer = server.connect(generator, Seat.gameServer(WorldFiles.WORLD, "game-server"));
        generator.every(1, this::playUntilNow);
    }

    int clients() {
        return clients.size();
    }

    /** Clients that see everything. */
    void addObservers(int count) throws IOException, InterruptedException {
        add(count, () -> {
            Screen screen = nextScreen(tree -> true);
            return server.connect(generator, Seat.observer(WorldFiles.WORLD, "observer-" + clients.size(), screen));
        });
    }

    /**
     * Players that each see a circle of the forest, and walk about in it. Those that chop come in crowds, so all but the
     * witnesses read only when they move. Reading each frame as it came would cost more than the server spends on it.
     */
    void addWalkers(int count, Forest forest, double radius, boolean chop) throws IOException, InterruptedException {
        add(count, () -> {
            var walker = new Walker(forest, radius, chop ? random.nextInt(MOVES_PER_CHOP) : -1, random);
            Screen screen = nextScreen(walker::seesWell);
            Client client = server.connect(generator, walker.seat("player-" + clients.size(), screen));
            walker.readsLate = chop && screen == null;
            walker.client = client;
            walkers.get(random.nextInt(MOVE_EVERY_MILLIS)).add(walker);
            return client;
        });
    }

    /** Fells that many more trees, as fast as the server takes them. */
    void fell(int count) throws IOException, InterruptedException {
        generator.awaitJoined(List.of(gameServer));
        for (int left = count; left > 0; left -= HITS_PER_MESSAGE) {
            int now = Math.min(left, HITS_PER_MESSAGE);
            generator.run(() -> gameServer.fell(
                    IntStream.range(0, now).map(hit -> nextTree(0)).toArray()));
            generator.await("answers", () -> gameServer.hitsSent - gameServer.hitsAnswered <= 4 * HITS_PER_MESSAGE);
        }
        generator.await("answers", () -> gameServer.hasAllAnswers());
    }

    /** From now on, fells trees at evenly spaced times. After {@code cycle} of them, it begins again with the first. */
    void keepFelling(int perSecond, int cycle) throws IOException, InterruptedException {
        generator.awaitJoined(List.of(gameServer));
        generator.run(() -> {
            this.cycle = cycle;
            nanosPerHit = TimeUnit.SECONDS.toNanos(1) / perSecond;
            nextHitAtNanos = System.nanoTime();
        });
    }

    Window measure(Duration duration) throws IOException, InterruptedException {
        return measure(() -> Thread.sleep(duration.toMillis()));
    }

    Window measure(Wait wait) throws IOException, InterruptedException {
        generator.run(() -> {
            lagMicros.reset();
            clients.forEach(client -> client.messages = client.messageBytes = 0);
        });
        var meter = new CpuMeter(server.process(), generator);
        wait.run();
        CpuMeter.Reading cpu = meter.read();
        return generator.call(() -> new Window(
                cpu.server(),
                cpu.generator(),
                lagMicros.getTotalCount() == 0 ? Double.POSITIVE_INFINITY : lagMicros.getValueAtPercentile(99) / 1e3,
                (double) clients.stream()
                                .mapToLong(client -> client.messageBytes)
                                .sum()
                        / Math.max(
                                1,
                                clients.stream()
                                        .mapToLong(client -> client.messages)
                                        .sum())));
    }

    /** Measures a window of play after a {@link #stop}, and stops again, so that another server can have its turn. */
    Window takeTurn(Duration duration) throws IOException, InterruptedException {
        return takeTurn(() -> Thread.sleep(duration.toMillis()));
    }

    Window takeTurn(Wait wait) throws IOException, InterruptedException {
        generator.run(() -> {
            stopped = false;
            nextHitAtNanos = System.nanoTime();
            playedMillis = (nextHitAtNanos - startNanos) / NANOS_PER_MILLI;
        });
        Thread.sleep(RESUME_MILLIS);
        Window window = measure(wait);
        stop();
        return window;
    }

    /** Stops playing, and waits for the answers. */
    void stop() throws IOException, InterruptedException {
        generator.run(() -> {
            stopped = true;
            clients.stream().filter(Client::hasJoined).forEach(client -> client.setReading(true));
        });
        generator.await(
                "answers",
                () -> Stream.concat(clients.stream(), Stream.of(gameServer)).allMatch(Client::hasAllAnswers));
    }

    /** Stops, and fails unless each witness comes to show just the trees that were felled. */
    void settle() throws IOException, InterruptedException {
        stop();
        generator.await(
                "the clients to converge", () -> screens.stream().allMatch(screen -> screen.agreesWith(felled)));
    }

    /** A witness for a client that the caller connects. */
    Screen newScreen(IntPredicate inSight) {
        var screen = new Screen(inSight, hitAtNanos, lagMicros);
        screens.add(screen);
        return screen;
    }

    @Override
    public void close() {
        generator.close();
    }

    private @Nullable Screen nextScreen(IntPredicate inSight) {
        return clients.size() % CLIENTS_PER_WITNESS == CLIENTS_PER_WITNESS / 2 ? newScreen(inSight) : null;
    }

    private void add(int count, Supplier<Client> connect) throws IOException, InterruptedException {
        for (int left = count; left > 0; left -= JOINING_AT_ONCE) {
            int now = Math.min(left, JOINING_AT_ONCE);
            generator.awaitJoined(generator.call(() -> {
                IntStream.range(0, now).forEach(one -> clients.add(connect.get()));
                return List.copyOf(clients.subList(clients.size() - now, clients.size()));
            }));
        }
    }

    private void playUntilNow() {
        long nowNanos = System.nanoTime();
        if (stopped) {
            return;
        }
        var due = new IntArrayList();
        for (;
                nanosPerHit > 0 && nextHitAtNanos - nowNanos <= 0 && due.size() < HITS_PER_MESSAGE;
                nextHitAtNanos += nanosPerHit) {
            due.addInt(nextTree(nextHitAtNanos));
        }
        if (!due.isEmpty()) {
            gameServer.fell(due.toIntArray());
        }
        for (; playedMillis < (nowNanos - startNanos) / NANOS_PER_MILLI; playedMillis++) {
            walkers.get((int) (playedMillis % MOVE_EVERY_MILLIS)).forEach(Walker::step);
            // Halfway between two moves, so that a hit is a message of its own.
            long halfway = playedMillis + MOVE_EVERY_MILLIS / 2;
            for (Walker walker : walkers.get((int) (halfway % MOVE_EVERY_MILLIS))) {
                int tree = walker.chop((int) (halfway / MOVE_EVERY_MILLIS % MOVES_PER_CHOP), felled);
                if (tree >= 0) {
                    noteHit(tree, startNanos + (playedMillis + 1) * NANOS_PER_MILLI);
                }
            }
        }
    }

    private int nextTree(long intendedNanos) {
        int tree = order[hits++ % cycle];
        noteHit(tree, intendedNanos);
        return tree;
    }

    private void noteHit(int tree, long intendedNanos) {
        felled.set(tree);
        hitAtNanos[tree] = intendedNanos;
    }
}
