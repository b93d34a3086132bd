package gpudyno.catalog;

import gpudyno.result.Numbers;

/**
 * The most that the hardware is claimed to give, in the measurement's unit and direction.
 *
 * @param derived whether it was worked out from the driver's attributes, for want of a datasheet
 */
public record Peak(double value, boolean derived) {
    static Peak datasheet(double value) {
        return new Peak(value, false);
    }

    static Peak fromAttributes(double value) {
        return new Peak(value, true);
    }

    /** A tilde marks a derived one. */
    public String text() {
        return (derived ? "~" : "") + Numbers.text(value);
    }

    Peak times(double factor) {
        return new Peak(value * factor, derived);
    }
}
