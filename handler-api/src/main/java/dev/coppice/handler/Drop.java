package dev.coppice.handler;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a hit gives. The service makes a reward of it, with an id, for the player who hit. Immutable. */
public final class Drop {
    private final String item;
    private final int count;
    private final @Nullable String quality;

    public Drop(String item, int count, @Nullable String quality) {
        if (count < 1) {
            throw new IllegalArgumentException("the count of " + item + " must be at least 1, not " + count);
        }
        this.item = item;
        this.count = count;
        this.quality = quality;
    }

    public String item() {
        return item;
    }

    public int count() {
        return count;
    }

    public @Nullable String quality() {
        return quality;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Drop drop
                && Objects.equals(item, drop.item)
                && count == drop.count
                && Objects.equals(quality, drop.quality);
    }

    @Override
    public int hashCode() {
        return Objects.hash(item, count, quality);
    }

    @Override
    public String toString() {
        return count + " " + (quality == null ? "" : quality + " ") + item;
    }
}
