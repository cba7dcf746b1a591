package dev.coppice.host.lifecycle;

import dev.coppice.host.HostedWorld;
import dev.coppice.host.loop.WorldSummary;
import dev.coppice.protocol.Hashes;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.world.clock.Durations;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A world as the routes list it. One that is not running has the figures that it last had here, if it ever ran here.
 *
 * @param state a {@link WorldStatus.State} in lower case. Null only from a node of release 1.0.0
 * @param reason why it is not running
 * @param dashboards how many of its clients are pages of the dashboard
 * @param match only for a match
 * @param matches for any other world, how many matches that were made from it are running
 * @param socketUrl only in the answer that makes a match
 */
public record WorldView(
        String name,
        @Nullable String state,
        @Nullable String reason,
        @Nullable Integer instances,
        @Nullable Integer spawners,
        @Nullable Integer walls,
        @Nullable Integer clients,
        @Nullable Integer dashboards,
        @Nullable String hash,
        @Nullable Long version,
        @Nullable String layout,
        @Nullable Long incarnation,
        @Nullable Long clockMillis,
        @Nullable MatchView match,
        @Nullable Integer matches,
        @Nullable String socketUrl) {

    /** {@code outdated} is whether the template has had a new definition, or been deleted, since the match was made. */
    public record MatchView(
            String template,
            @Schema(format = "date-time") String createdAt,
            @Schema(format = "date-time") @Nullable String expiresAt,
            @Nullable String idle,
            boolean durable,
            @Schema(format = "date-time") @Nullable String asOf,
            boolean outdated) {
        public static MatchView of(MatchRow match, boolean outdated) {
            return new MatchView(
                    match.template(),
                    Instant.ofEpochMilli(match.createdAtMillis()).toString(),
                    time(match.expiresAtMillis()),
                    match.idleMillis() == null ? null : Durations.format(match.idleMillis()),
                    match.durable(),
                    time(match.asOfMillis()),
                    outdated);
        }

        private static @Nullable String time(@Nullable Long millis) {
            return millis == null ? null : Instant.ofEpochMilli(millis).toString();
        }
    }

    public static WorldView of(HostedWorld world) {
        WorldSummary summary = world.summary();
        return new WorldView(
                world.name(),
                WorldStatus.State.RUNNING.label(),
                null,
                world.definition().instances(),
                world.definition().spawners().size(),
                summary.walls(),
                summary.clients(),
                summary.dashboards(),
                Hashes.hex(summary.hash()),
                summary.version(),
                Hashes.hex(world.layout().hash()),
                world.incarnation(),
                summary.worldMillis(),
                null,
                null,
                null);
    }

    public static WorldView withoutFigures(String name, WorldStatus status) {
        return new WorldView(
                name,
                status.state().label(),
                status.reason(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public WorldView with(WorldStatus status) {
        return copy(status.state().label(), status.reason(), match, matches, socketUrl);
    }

    public WorldView asMatch(MatchView of) {
        return copy(state, reason, of, null, socketUrl);
    }

    public WorldView withMatches(@Nullable Integer running) {
        return copy(state, reason, null, running, socketUrl);
    }

    public WorldView withSocketUrl(String url) {
        return copy(state, reason, match, matches, url);
    }

    private WorldView copy(
            @Nullable String newState,
            @Nullable String newReason,
            @Nullable MatchView newMatch,
            @Nullable Integer newMatches,
            @Nullable String newSocketUrl) {
        return new WorldView(
                name,
                newState,
                newReason,
                instances,
                spawners,
                walls,
                clients,
                dashboards,
                hash,
                version,
                layout,
                incarnation,
                clockMillis,
                newMatch,
                newMatches,
                newSocketUrl);
    }
}
