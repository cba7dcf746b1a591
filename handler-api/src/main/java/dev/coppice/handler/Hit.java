package dev.coppice.handler;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One hit on one instance. The service implements this, and may add methods. */
public interface Hit {
    Instance instance();

    String player();

    String damageType();

    double amount();

    /** The instance's health or uses before this hit. */
    double remaining();

    /** Null in a world with no seasons. */
    @Nullable
    String season();

    /** The world's randomness. Use no other, so that the same commands give the same world. */
    RandomGenerator random();

    /** What the type's own {@code health} or {@code uses} and {@code rewards} decide. Each call rolls again. */
    Decision standard();
}
