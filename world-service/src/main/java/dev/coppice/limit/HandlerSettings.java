package dev.coppice.limit;

/**
 * How long a game's handlers may take.
 *
 * @param callMillis for all the calls of one pass, and for each call while a world is loaded
 * @param constructorMillis it includes the static initializer
 * @param matchConstructorMillis for each match, whose template has already run the static initializer
 */
public record HandlerSettings(long callMillis, long constructorMillis, long matchConstructorMillis) {
    public static final String CALL_TIMEOUT = "coppice.handlers.call-timeout";
    public static final String CONSTRUCTOR_TIMEOUT = "coppice.handlers.constructor-timeout";
    public static final String MATCH_CONSTRUCTOR_TIMEOUT = "coppice.handlers.match-constructor-timeout";

    /** A REST call waits 30 s, so its caller still hears the cause. Few threads make the matches of all templates. */
    public static final HandlerSettings DEFAULT = new HandlerSettings(25_000, 60_000, 2_000);
}
