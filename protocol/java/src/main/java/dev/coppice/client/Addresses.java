package dev.coppice.client;

import dev.coppice.protocol.Protocol;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where to connect next: where a redirect says, or else whichever address has failed least lately. */
final class Addresses {
    /** More in a row than this, and nodes disagree about a world. */
    private static final int MOST_REDIRECTS = 4;

    private final URI home;
    private final ArrayDeque<URI> turns = new ArrayDeque<>();
    private URI current;
    private int redirects;

    Addresses(URI home) {
        this.home = home;
        this.current = home;
        turns.add(home);
    }

    URI current() {
        return current;
    }

    /** The client has joined through the current address. */
    void joined(List<String> others) {
        redirects = 0;
        turns.clear();
        Stream.concat(
                        Stream.of(home),
                        others.stream().limit(Protocol.OTHER_URLS).flatMap(url -> usable(url).stream()))
                .distinct()
                .forEach(turns::add);
    }

    /** Returns why it is not followed, or null. */
    @Nullable
    String redirect(String url) {
        Optional<URI> next = usable(url);
        if (next.isEmpty() || ++redirects > MOST_REDIRECTS) {
            return next.isEmpty() ? "cannot follow a redirect from " + home + " to " + url : "too many redirects";
        }
        current = next.get();
        return null;
    }

    void failed() {
        redirects = 0;
        if (turns.remove(current)) {
            turns.add(current);
        }
        current = turns.getFirst();
    }

    /** A token that was to go over TLS never goes without. */
    private Optional<URI> usable(String url) {
        try {
            boolean allowed =
                    url.startsWith("wss://") || (url.startsWith("ws://") && !"wss".equalsIgnoreCase(home.getScheme()));
            return Optional.of(new URI(url)).filter(uri -> allowed);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
