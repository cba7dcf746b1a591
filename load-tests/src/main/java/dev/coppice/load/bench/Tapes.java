package dev.coppice.load.bench;

import static java.time.Duration.ofMinutes;

import java.io.IOException;
import java.util.List;

/** Clients whose messages are decoded only after the measurement, which decoding so many would spoil. */
final class Tapes {
    private Tapes() {}

    /** It has yet to connect. */
    static SkimmingClient observer(Service service, Generator generator, String name) {
        Seat seat = Seat.observer(WorldFiles.WORLD, name, null);
        return new SkimmingClient(generator, seat, service.token(seat)).taping();
    }

    /** How many hold the server's world, once it has stopped changing and their streams have run dry. */
    static long matching(Service service, Generator generator, List<SkimmingClient> clients)
            throws IOException, InterruptedException {
        long[] bytes = {0};
        Patience.until("the streams to run dry", ofMinutes(2), () -> {
            long before = bytes[0];
            Thread.sleep(500);
            bytes[0] = generator.call(() ->
                    clients.stream().mapToLong(client -> client.messageBytes).sum());
            // Heartbeats go on.
            return bytes[0] - before <= 40L * clients.size();
        });
        int hash = service.worldHash(WorldFiles.WORLD);
        return generator.call(() -> clients.parallelStream()
                .filter(client -> client.replayedHash() == hash)
                .count());
    }
}
