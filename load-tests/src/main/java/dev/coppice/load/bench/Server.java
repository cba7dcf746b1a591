package dev.coppice.load.bench;

import java.io.IOException;

/** One side of a comparison, running. */
interface Server extends AutoCloseable {
    ServerProcess process();

    /** The client has yet to join. */
    Client connect(Generator generator, Seat seat);

    @Override
    void close() throws IOException;
}
