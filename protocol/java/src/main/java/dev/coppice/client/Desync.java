package dev.coppice.client;

/** A shard that differs from the server's, as a second look has confirmed. It prints as a DESYNC line. Immutable. */
public sealed interface Desync permits ConfirmedDesync {
    int shard();

    /** Its wall or spawner, or empty for a wall that the client has missed altogether. */
    String name();

    int clientHash();

    int serverHash();

    /** The world version at which they were compared. */
    long epoch();
}
