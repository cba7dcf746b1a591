package dev.coppice.host;

/** Something for a world's loop to do. Each is either applied and then answered, or refused. */
interface Command {
    /** Changes the world, if this changes anything. */
    void apply();

    /** Called once the pass is committed. Returns false to be called again after the next pass. */
    boolean answer();

    /** Called instead of {@link #apply}, on any thread, or instead of {@link #answer} when the world stops. */
    void refuse(RuntimeException why);

    /** Whether it may wait for the world's {@link Cadence}. A caller that sends one after another would be slowed. */
    default boolean canWait() {
        return false;
    }

    /** Whose it is, for the journal. */
    String subject();

    /** What it holds of the queue's memory. */
    default int bytes() {
        return 0;
    }
}
