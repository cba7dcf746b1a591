package dev.coppice.load;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers for people to read. */
public final class Numbers {
    private Numbers() {}

    /** Three digits, or all of those before the point. */
    public static String plain(double value) {
        return Math.abs(value) >= 100 || !Double.isFinite(value)
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
