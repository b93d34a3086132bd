package gpudyno.result;

import java.math.BigDecimal;
import java.math.MathContext;

/** How numbers are rounded and printed, the same in every locale. */
public final class Numbers {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    private static final int LAST_EXACT_POWER_OF_TEN = 22;

    private Numbers() {}

    /** Six significant digits: far below any measurement's noise, and short in a file. */
    public static double stored(double value) {
        // Decimal arithmetic is slow, and needed only near a tie or where the power of ten is not exact.
        double shift = 5 - Math.floor(Math.log10(Math.abs(value)));
        if (shift >= 0 && shift <= LAST_EXACT_POWER_OF_TEN) {
            double scale = Math.pow(10, shift);
            double digits = Math.rint(value * scale);
            if (Math.abs(value * scale - digits) < 0.499) {
                return digits / scale;
            }
        }
        return significant(value, 6).doubleValue();
    }

    public static BigDecimal significant(double value, int digits) {
        return BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
    }

    /** Four significant digits, without an exponent. */
    public static String text(double value) {
        return significant(value, 4).toPlainString();
    }

    /** Three significant digits, for the ends of a range. */
    public static String rough(double value) {
        return significant(value, 3).toPlainString();
    }

    public static String bytes(long bytes) {
        if (bytes >= GIB) {
            return text((double) bytes / GIB) + " GiB";
        }
        if (bytes >= MIB) {
            return text((double) bytes / MIB) + " MiB";
        }
        return bytes >= KIB ? text((double) bytes / KIB) + " KiB" : bytes + " B";
    }
}
