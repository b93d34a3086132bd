package gpudyno.catalog;

import gpudyno.result.Keyword;
import java.util.List;

/**
 * A published figure that differs from the catalog's, in the same unit.
 *
 * @param explanation where it comes from, and why it is not the one used
 */
public record ConflictingFigure(
        Quantity quantity, double value, Validity standing, String explanation, List<String> sources) {
    /** Whether a document may use it. */
    public enum Validity implements Keyword {
        DEFENSIBLE,
        /** The vendor has printed it, but the device contradicts it. */
        ADVERTISED,
        MISTAKEN
    }
}
