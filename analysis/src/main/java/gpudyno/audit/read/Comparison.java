package gpudyno.audit.read;

import gpudyno.audit.claim.Amount;
import gpudyno.audit.claim.Claim;
import gpudyno.audit.claim.Claims;
import gpudyno.audit.claim.Cue;
import gpudyno.audit.claim.Hardware;
import gpudyno.audit.claim.Line;
import gpudyno.audit.claim.Measure;
import gpudyno.audit.claim.Ratio;
import gpudyno.audit.claim.Sum;
import gpudyno.audit.claim.Topic;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A sentence such as "3.5x the BF16 compute of Trainium1", with the two figures or without. */
final class Comparison {
    private static final Pattern OF_WORKLOAD = Pattern.compile(
            "faster|speed-?up|performance|throughput|cost|price|cheap|efficien|train(?!ium)|infer(?!entia)");
    private static final Pattern COMPARES = Pattern.compile(
            "\\b(?:vs|versus|against|compared|than|over|from)\\b|\\u2192|[x\\u00D7] (?:the|more|higher|as)\\b");
    /** A multiplier further than this from the quotient of a sentence's figures is of something else. */
    private static final double FURTHEST = 3;

    /** In a longer sentence, the multiplier and the figures seldom belong together. */
    private static final int LONGEST = 200;

    private final List<Names.Mention> mentions;
    private final Line place;
    private final String rest;
    private final String plain;

    Comparison(String sentence, List<Names.Mention> mentions, Line place) {
        this.mentions = mentions;
        this.place = place;
        this.rest = Names.without(sentence, mentions);
        this.plain = Topic.plain(rest);
    }

    /**
     * Returns whether it took the sentence's figures. {@code context} is the subject where the sentence names only the
     * one that it is compared with.
     */
    boolean readInto(Claims claims, Optional<Hardware> context) {
        List<Amount> times = Arithmetic.multipliers(rest);
        if (times.size() != 1 || times.get(0).printed() == 1 || !compares()) {
            return false;
        }
        List<Topic> topics = topics();
        if (topics.isEmpty()) {
            return false;
        }
        List<Amount> figures = withUnits(Segment.of(rest).stream()
                .flatMap(segment -> segment.amounts().stream())
                .toList());
        Optional<Ratio> ratio = ratio(times.get(0), topics, context);
        if (figures.size() < 2 && !OF_WORKLOAD.matcher(plain).find()) {
            ratio.ifPresent(claims.ratios()::add);
        }
        Optional<Sum> sum = figures.size() == 2
                ? quotient(times.get(0), figures.get(0), figures.get(1), topics.get(0))
                : Optional.empty();
        sum.ifPresent(claims.sums()::add);
        // Figures that give the multiplier are those of the two subjects.
        Optional<Ratio> shown = ratio.filter(
                any -> times.get(0).printed() > 1 && sum.filter(Sum::holds).isPresent());
        shown.ifPresent(known -> {
            List<Amount> rising = figures.stream()
                    .sorted(Comparator.comparingDouble(Amount::each))
                    .toList();
            claims.figures()
                    .addAll(List.of(
                            claim(known.subject(), rising.get(1), topics), claim(known.base(), rising.get(0), topics)));
            claims.ratios()
                    .add(new Ratio(
                            place, known.subject(), known.base(), topics, known.times(), Optional.of(rising.get(1))));
        });
        return shown.isPresent();
    }

    private boolean compares() {
        return rest.length() <= LONGEST && COMPARES.matcher(plain).find() && !Cue.NO_RATING.isIn(rest);
    }

    /** In "667 vs 190 TFLOPS", one unit serves both. */
    private static List<Amount> withUnits(List<Amount> figures) {
        Optional<Measure> unit =
                figures.stream().flatMap(figure -> figure.unit().stream()).findFirst();
        return figures.stream()
                .map(figure -> figure.unit().or(() -> unit).map(figure::in).orElse(figure))
                .toList();
    }

    private Claim claim(Hardware subject, Amount figure, List<Topic> topics) {
        Set<Cue> cues = Cue.in(rest);
        boolean firm = topics.size() <= 2
                && !cues.contains(Cue.OTHER_THING)
                && !OF_WORKLOAD.matcher(plain).find();
        return new Claim(
                place,
                subject,
                topics,
                figure,
                cues,
                firm ? Claim.Reading.FIRM : Claim.Reading.TENTATIVE,
                place.toString());
    }

    private List<Topic> topics() {
        List<Topic> topics = Stream.of(Measure.Kind.COMPUTE, Measure.Kind.RATE)
                .map(kind -> Topic.in(rest, kind))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(
                        plain.contains("compute") || plain.contains("flops")
                                ? Topic.of(Measure.Kind.COMPUTE)
                                : List.of());
        return topics.equals(List.of(Topic.MEMORY_BANDWIDTH)) && !plain.contains("bandwidth")
                ? List.of(Topic.MEMORY_SIZE)
                : topics;
    }

    private Optional<Sum> quotient(Amount times, Amount one, Amount other, Topic topic) {
        return one.unit()
                .filter(unit -> unit.kind() == topic.kind() && one.times() == 1 && other.times() == 1)
                .flatMap(unit -> Arithmetic.quotient(place, times, one, other))
                // A quotient of 1 is one figure in two units.
                .filter(sum -> Math.abs(sum.follows().get(0) - 1) > 0.03)
                .filter(sum -> Math.abs(Math.log(sum.follows().get(0) / times.printed())) < Math.log(FURTHEST));
    }

    private Optional<Ratio> ratio(Amount times, List<Topic> topics, Optional<Hardware> context) {
        List<Hardware> named = Stream.concat(
                        context.stream().filter(any -> mentions.size() == 1),
                        mentions.stream().map(Names.Mention::subject))
                .toList();
        return named.size() == 2
                        && Collections.disjoint(
                                named.get(0).chips(), named.get(1).chips())
                ? Optional.of(new Ratio(place, named.get(0), named.get(1), topics, times, Optional.empty()))
                : Optional.empty();
    }
}
