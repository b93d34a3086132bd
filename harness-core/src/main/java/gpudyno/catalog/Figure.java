package gpudyno.catalog;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One published fact: a number or a text. A value of 0 means that the chip has no such unit.
 *
 * @param derivation how it follows from other figures, if it was not read as it stands
 * @param sources ids for {@link Catalog#source}
 */
public record Figure(
        Quantity quantity,
        @Nullable Double value,
        @Nullable String text,
        @Nullable String derivation,
        List<String> sources) {
    public Figure {
        sources = requireNonNullElse(sources, List.of());
    }
}
