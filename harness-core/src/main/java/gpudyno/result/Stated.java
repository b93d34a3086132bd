package gpudyno.result;

import org.jspecify.annotations.Nullable;

/**
 * What the user said about the machine.
 *
 * @param networkGbPerSecond one node's network rate, one way
 */
public record Stated(
        @Nullable String gpu,
        @Nullable String instance,
        @Nullable Integer nodes,
        @Nullable Double networkGbPerSecond) {
    public static final Stated NOTHING = new Stated(null, null, null, null);
}
