package dev.coppice.handler;

import org.jspecify.annotations.Nullable;

/** An instance, as the layout has it. The service implements this, and may add methods. */
public interface Instance {
    String spawner();

    int index();

    /** The name of its resource type. */
    String type();

    String mesh();

    /** Along Z. */
    double scale();

    /** The highest of its type's quality tiers that it reaches, or null. */
    @Nullable
    String quality();
}
