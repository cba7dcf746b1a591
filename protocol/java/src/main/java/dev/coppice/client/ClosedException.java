package dev.coppice.client;

/** The client has ended for good. A request that fails with this may or may not have been applied. */
public final class ClosedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int code;
    private final String reason;

    ClosedException(int code, String reason) {
        super(reason + " (close code " + code + ")");
        this.code = code;
        this.reason = reason;
    }

    /** One of {@link Proto.CloseCode}, or of WebSocket's own. */
    public int code() {
        return code;
    }

    /** For a person to read. */
    public String reason() {
        return reason;
    }
}
