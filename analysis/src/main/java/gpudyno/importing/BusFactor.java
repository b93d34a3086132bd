package gpudyno.importing;

import static java.util.Objects.requireNonNull;

import gpudyno.neurontools.NccomRow;
import gpudyno.probe.CollectiveKind;
import gpudyno.result.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Bus bandwidth over algorithm bandwidth in a row of nccom-test, within the rounding of what it printed.
 *
 * @param binary whether the row's "GB/s" are GiB/s
 */
record BusFactor(double low, double high, boolean binary) {
    /** A cell agrees with size over time to within its rounding and this, where the two units are 7% apart. */
    private static final double SLACK = 0.01;

    private static final int MOST_RANKS = 4096;

    /** Absent where the bandwidth follows from size and time in neither unit, so that the row is damaged. */
    static Optional<BusFactor> of(NccomRow row) {
        return Stream.of(false, true)
                .flatMap(binary -> in(row, binary).stream())
                .findFirst();
    }

    private static Optional<BusFactor> in(NccomRow row, boolean binary) {
        String timeHeading = row.timeHeading().orElseThrow();
        double micros = row.number(timeHeading).orElseThrow();
        double perMicro = row.bytes() * 1e6 / (binary ? Numbers.GIB : 1e9);
        double slowest = perMicro / (micros + rounding(row, timeHeading));
        double fastest = perMicro / Math.max(micros / 2, micros - rounding(row, timeHeading));
        double printed = row.number(NccomTable.ALGBW).orElse(-1.0);
        double least = Math.max(0, printed - rounding(row, NccomTable.ALGBW));
        double most = printed + rounding(row, NccomTable.ALGBW);
        if (most < slowest * (1 - SLACK) || least > fastest * (1 + SLACK)) {
            return Optional.empty();
        }
        // Size over time is known more closely than a small bandwidth is printed.
        if (slowest <= most && fastest >= least) {
            least = Math.max(least, slowest);
            most = Math.min(most, fastest);
        }
        double bus = row.number(NccomTable.BUSBW).orElse(0.0);
        double rounding = rounding(row, NccomTable.BUSBW);
        return Optional.of(new BusFactor((bus - rounding) / most, (bus + rounding) / least, binary));
    }

    boolean fits(CollectiveKind kind, int ranks) {
        return kind.busFactor(ranks) >= low && kind.busFactor(ranks) <= high;
    }

    /** The one count that fits, or else the one among those that is a whole machine or a power of two; or 0. */
    int ranks(CollectiveKind kind) {
        List<Integer> fitting = IntStream.rangeClosed(2, MOST_RANKS)
                .filter(ranks -> fits(kind, ranks))
                .boxed()
                .toList();
        List<Integer> usual = fitting.stream()
                .filter(ranks -> Integer.bitCount(ranks) == 1 || ranks % 32 == 0 || ranks == 12 || ranks == 24)
                .toList();
        return fitting.size() == 1 ? fitting.get(0) : usual.size() == 1 ? usual.get(0) : 0;
    }

    /** Half of the last digit, but no finer than a double's arithmetic. */
    private static double rounding(NccomRow row, String heading) {
        return row.number(heading).isEmpty()
                ? 0
                : Math.max(
                        1e-9,
                        new BigDecimal(requireNonNull(row.cells().get(heading)))
                                        .ulp()
                                        .doubleValue()
                                / 2);
    }
}
