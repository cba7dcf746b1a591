package dev.coppice.protocol;

/** Constants of the wire protocol. */
public final class Protocol {
    public static final int VERSION = 1;
    public static final int CLIENT_MESSAGE_BYTES = 64 * 1024;
    public static final int SERVER_MESSAGE_BYTES = 16 * 1024;

    public static final int REQUESTS_PER_MESSAGE = 1_024;
    public static final int CIRCLES_PER_VIEW = 1_024;

    public static final int OTHER_URLS = 8;

    private Protocol() {}
}
