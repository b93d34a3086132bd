package gpudyno.audit.judge;

import gpudyno.audit.claim.Amount;
import gpudyno.audit.claim.NamedHardware;
import gpudyno.audit.claim.RatioClaim;
import gpudyno.audit.claim.ShownArithmetic;
import gpudyno.audit.claim.Topic;
import gpudyno.audit.claim.WrittenUnit;
import gpudyno.catalog.Accelerator;
import gpudyno.catalog.ConflictingFigure;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.result.Finding;
import gpudyno.result.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds totals and multipliers against the figures that they should follow from. */
public final class RatioJudge {
    private final List<ClaimAssessment> ofFile;

    /** {@code ofFile} are the figures of the file that the multipliers are in. */
    public RatioJudge(List<ClaimAssessment> ofFile) {
        this.ofFile = ofFile;
    }

    public static Optional<Finding> judge(ShownArithmetic sum) {
        Amount stated = sum.stated();
        return sum.holds()
                ? Optional.empty()
                : Optional.of(sum.place()
                        .finding(
                                Finding.Severity.FAIL,
                                stated.unit().isPresent() ? "wrong-total" : "wrong-multiplier",
                                stated.text() + " does not follow from " + sum.working() + ", which gives "
                                        + Numbers.text(sum.follows().get(0)
                                                / stated.unit()
                                                        .map(WrittenUnit::scale)
                                                        .orElse(1.0))));
    }

    /** The ratios that the file's own figures give, or else the catalog's; none if either subject has no figure. */
    public List<Double> expected(RatioClaim ratio) {
        List<Double> ratios = new ArrayList<>();
        for (Topic topic : ratio.topics()) {
            List<Double> own =
                    ratio.own().map(amount -> List.of(amount.each())).orElseGet(() -> values(ratio.subject(), topic));
            for (double base : values(ratio.base(), topic)) {
                own.forEach(value -> ratios.add(value / base));
            }
        }
        return ratios;
    }

    public static Optional<Finding> judge(RatioClaim ratio, List<Double> expected) {
        // Writers also compare whole instances, or one type or mode with the next, and say so in words that are not
        // read.
        Set<Double> allowed = new HashSet<>(ratio.topics().size() > 2 ? Set.of(1.0, 2.0, 4.0) : Set.of(1.0));
        ratio.subject()
                .machines()
                .forEach(one ->
                        ratio.base().machines().forEach(base -> allowed.add((double) one.count() / base.count())));
        ratio.own().ifPresent(any -> ratio.subject().machines().forEach(one -> allowed.add(1.0 / one.count())));
        boolean follows = expected.stream()
                .anyMatch(value -> allowed.stream()
                        .anyMatch(factor -> ratio.times().admits(value * factor)
                                || ratio.times().admits(1 / value / factor)));
        return follows
                ? Optional.empty()
                : Optional.of(ratio.place()
                        .finding(
                                ratio.topics().size() > 2 ? Finding.Severity.WARN : Finding.Severity.FAIL,
                                "wrong-multiplier",
                                title(ratio) + ": " + ratio.times().text()
                                        + " does not follow from their figures, which give "
                                        + Formats.some(
                                                expected.stream()
                                                        .map(value -> Numbers.significant(value, 3)
                                                                .toPlainString())
                                                        .distinct()
                                                        .toList(),
                                                " or ")));
    }

    /** Two multipliers for the same pair of models and kind of figure. */
    public static List<Finding> conflicts(List<RatioClaim> ratios) {
        List<Finding> findings = new ArrayList<>();
        Map<List<Object>, RatioClaim> first = new HashMap<>();
        for (RatioClaim ratio : ratios) {
            boolean ofSixteenBits =
                    ratio.topics().contains(Topic.FP16) || ratio.topics().contains(Topic.BF16);
            RatioClaim earlier = first.computeIfAbsent(
                    List.of(
                            ratio.subject().chips(),
                            ratio.base().chips(),
                            ofSixteenBits ? Topic.FP16 : ratio.topics().get(0)),
                    unused -> ratio);
            double apart = ratio.times().printed() / earlier.times().printed();
            // Further apart, they are more likely of different types or extents.
            if (ratio.subject().chips().size() == 1
                    && ratio.base().chips().size() == 1
                    && Math.max(apart, 1 / apart) < 1.5
                    && !ratio.times().admits(earlier.times().printed())
                    && !earlier.times().admits(ratio.times().printed())) {
                findings.add(ratio.place()
                        .finding(
                                Finding.Severity.FAIL,
                                "conflict",
                                title(ratio) + ": " + ratio.times().text() + " here, but "
                                        + earlier.times().text() + " at " + earlier.place()));
            }
        }
        return findings;
    }

    private List<Double> values(NamedHardware subject, Topic topic) {
        List<Double> written = ofFile.stream()
                .filter(one -> one.outcome() != ClaimAssessment.Outcome.NOT_UNDERSTOOD
                        && one.claim().topics().contains(topic)
                        && !topic.ofInstance()
                        && subject.chips().containsAll(one.chips()))
                .flatMap(one -> Stream.of(one.plainValue(), one.claim().amount().each()))
                .distinct()
                .toList();
        return !written.isEmpty()
                ? written
                : subject.machines().stream()
                        .flatMap(machine -> topic == Topic.NETWORK
                                ? machine.instance().map(Instance::networkGbPerSecond).stream()
                                : published(
                                        machine.accelerator(), CatalogFigure.quantity(topic, machine.accelerator())))
                        .filter(value -> value > 0)
                        .toList();
    }

    private static Stream<Double> published(Accelerator chip, Quantity quantity) {
        return Stream.concat(
                chip.value(quantity).stream(),
                chip.disputes().stream()
                        .filter(other ->
                                other.quantity() == quantity && other.standing() != ConflictingFigure.Validity.MISTAKEN)
                        .map(ConflictingFigure::value));
    }

    private static String title(RatioClaim ratio) {
        return ratio.subject().name() + " over " + ratio.base().name() + ", "
                + (ratio.topics().size() > 2 ? "compute" : ratio.topics().get(0).label());
    }
}
