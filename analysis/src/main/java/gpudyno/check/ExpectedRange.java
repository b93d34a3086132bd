package gpudyno.check;

import gpudyno.catalog.HealthyRange;
import gpudyno.result.Finding;
import gpudyno.result.Numbers;
import gpudyno.verdict.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * The steps from a headline figure down to what healthy hardware reaches.
 *
 * @param steps the text that leads to {@code peak}
 * @param subject what the range is of, such as "healthy t4"
 * @param ceiling what nothing can exceed, which is above {@code peak} where a boost or a better path is possible
 */
record ExpectedRange(String steps, double peak, Optional<HealthyRange> range, String subject, double ceiling) {
    /** Rounding in a datasheet and a timer's error stay within this. */
    private static final double ABOVE_PEAK = 1.02;

    ExpectedRange(String steps, double peak, Optional<HealthyRange> range, String subject) {
        this(steps, peak, range, subject, peak);
    }

    /** The highest credible figure. A card that boosts past its rated clock has a range that says so. */
    double most() {
        return Math.max(
                ABOVE_PEAK * ceiling, peak * range.map(HealthyRange::high).orElse(0.0));
    }

    /** The steps for a link, whose headline counts both directions. */
    static String bothWays(String link, double oneWay) {
        return link + Numbers.text(2 * oneWay) + " GB/s counts both directions; one way is " + Numbers.text(oneWay);
    }

    Finding.Severity severityOf(double figure) {
        return range.map(known -> known.severityOf(figure / peak)).orElse(Finding.Severity.INFO);
    }

    String healthy() {
        return range.map(known -> subject + " reach about " + Numbers.rough(known.low() * peak) + " to "
                        + Numbers.rough(known.high() * peak))
                .orElse("no healthy range is known");
    }

    Finding finding(String title, String yours, String verdict, List<Integer> devices) {
        String evidence = range.map(known -> " (" + known.evidence().keyword() + " evidence)")
                .orElse("");
        return Finding.Severity.INFO.finding(
                Verdict.LADDER,
                title + ": " + steps + "; " + healthy() + evidence + "; you have " + yours + ": " + verdict,
                devices);
    }

    String verdict(Finding.Severity worst) {
        return range.isEmpty() ? "not judged" : worst == Finding.Severity.INFO ? "pass" : worst.keyword();
    }
}
