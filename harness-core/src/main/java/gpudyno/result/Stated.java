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

    /** This, completed by what a result says. Naming an instance type anew also drops the rate that was stated before. */
    public Stated orElse(Result result) {
        Stated earlier = result.stated();
        return new Stated(
                gpu != null || instance != null ? gpu : earlier.gpu,
                instance != null ? instance : result.instance(),
                nodes != null ? nodes : earlier.nodes,
                networkGbPerSecond != null || instance != null ? networkGbPerSecond : earlier.networkGbPerSecond);
    }
}
