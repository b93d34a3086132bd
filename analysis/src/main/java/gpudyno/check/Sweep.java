package gpudyno.check;

import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One collective over its message sizes.
 *
 * @param bestBySize the higher of in place and out of place, and of any types and operations
 */
record Sweep(Measurement best, NavigableMap<Long, Double> bestBySize) {
    /** From here on a healthy link has shown its rate, even if it still creeps up. */
    private static final long LARGE_BYTES = Numbers.GIB;

    /** Below this, a flat stretch may be latency and not the plateau. */
    private static final long LEAST_PLATEAU_BYTES = 32 * Numbers.MIB;

    private static final double STILL_RISING = 1.03;

    static Sweep of(List<Measurement> rows) {
        return new Sweep(
                Collections.max(rows, Comparator.comparingDouble(Measurement::figure)),
                rows.stream()
                        .collect(Collectors.toMap(
                                row -> row.params().count("bytes"), Measurement::figure, Math::max, TreeMap::new)));
    }

    long largestBytes() {
        return bestBySize.lastKey();
    }

    /** Whether a larger message would not have done much better. */
    boolean levelledOff() {
        Optional<Double> earlier =
                bestBySize.headMap(largestBytes() / 2, true).values().stream().max(Double::compare);
        return largestBytes() >= LARGE_BYTES
                || (largestBytes() >= LEAST_PLATEAU_BYTES
                        && earlier.filter(rate -> best.figure() < STILL_RISING * rate)
                                .isPresent());
    }

    double lastRate() {
        return bestBySize.lastEntry().getValue();
    }

    boolean collapses() {
        return largestBytes() >= LEAST_PLATEAU_BYTES && lastRate() < best.figure() / 2;
    }
}
