package gpudyno.check;

import gpudyno.result.SoakSample;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a GPU's rate fell during a soak.
 *
 * @param early its rate at the start
 * @param low the rate of its slowest window
 * @param beganSeconds when it last had nearly its early rate before that
 * @param worst the middle of the slowest window
 * @param recovered whether it had nearly its early rate again at the end
 */
public record Decay(double early, double low, double beganSeconds, SoakSample worst, boolean recovered) {
    /** Samples in each window whose median is compared, so that one pause of the host is no decay. */
    private static final int WINDOW = 3;

    /** A decay has begun once this share of its loss is gone. */
    private static final double ONSET = 0.05;

    /** Absent if the timeline is too short to tell. Its first sample is left out: a cool GPU boosts before its power limit sets in. */
    public static Optional<Decay> of(List<SoakSample> timeline) {
        if (timeline.size() < 1 + 2 * WINDOW) {
            return Optional.empty();
        }
        double early = middle(timeline, 1).value();
        int lowest = IntStream.rangeClosed(1, timeline.size() - WINDOW)
                .boxed()
                .min(Comparator.comparingDouble(from -> middle(timeline, from).value()))
                .orElseThrow();
        SoakSample worst = middle(timeline, lowest);
        double nearlyEarly = early - ONSET * (early - worst.value());
        int lastGood = timeline.indexOf(worst);
        while (lastGood > 0 && timeline.get(lastGood).value() < nearlyEarly) {
            lastGood--;
        }
        return Optional.of(new Decay(
                early,
                worst.value(),
                timeline.get(lastGood).seconds(),
                worst,
                middle(timeline, timeline.size() - WINDOW).value() >= nearlyEarly));
    }

    /** The share of the early rate that was lost. */
    public double loss() {
        return 1 - low / early;
    }

    private static SoakSample middle(List<SoakSample> timeline, int from) {
        return timeline.subList(from, from + WINDOW).stream()
                .sorted(Comparator.comparingDouble(SoakSample::value))
                .toList()
                .get(WINDOW / 2);
    }
}
