package gpudyno.audit.judge;

import static java.util.Objects.requireNonNullElse;

import gpudyno.audit.claim.Claim;
import gpudyno.audit.claim.Qualifier;
import gpudyno.audit.claim.Topic;
import gpudyno.audit.claim.WrittenUnit;
import gpudyno.audit.judge.ClaimAssessment.Outcome;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.ConflictingFigure;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.result.Finding;
import gpudyno.result.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds one figure against the catalog. It is right if any machine that its name may mean has it. */
public record CatalogJudge(Catalog catalog) {
    /** Reducing in an NVSwitch lifts a measured bus bandwidth above the link's rate. */
    private static final double MEASURED_LINK_EXCESS = 1.25;

    public ClaimAssessment assess(Claim claim) {
        List<CatalogFigure> references = references(claim, claim.subject().machines(), claim.topics());
        List<CatalogMatch> matches =
                CatalogMatch.of(claim, references.stream().filter(CatalogFigure::acceptable), any -> 1);
        if (!matches.isEmpty()) {
            return countOf(claim)
                    .map(finding -> new ClaimAssessment(claim, Outcome.WRONG, matches, Optional.of(finding)))
                    .orElse(new ClaimAssessment(claim, Outcome.RIGHT, matches, Optional.empty()));
        }
        List<CatalogFigure> ratings = references.stream()
                .filter(reference -> reference.role() == CatalogFigure.Role.RATING)
                .toList();
        if (!canFail(claim, ratings) || mayBeBurst(claim)) {
            return new ClaimAssessment(claim, Outcome.NOT_UNDERSTOOD, List.of(), Optional.empty());
        }
        Optional<LikelyMistake> mistake = new MistakeSearch(claim, references, catalog).likeliest();
        if (mayBeMeasured(claim, references, mistake)) {
            return new ClaimAssessment(claim, Outcome.MEASURED, List.of(), Optional.empty());
        }
        List<CatalogFigure> shown = mistake.map(known -> ratings.stream()
                        .filter(rating -> known.concerns(rating))
                        .toList())
                .filter(some -> !some.isEmpty())
                .orElse(ratings);
        String message = claim.title() + ": " + written(claim) + " "
                + mistake.map(LikelyMistake::explanation).orElse("is not the published figure") + "; "
                + rightFigures(claim, shown)
                + " [" + source(shown.get(0)) + "]";
        return new ClaimAssessment(
                claim,
                Outcome.WRONG,
                mistake.filter(LikelyMistake::ofSubject)
                        .map(known -> List.of(known.match()))
                        .orElse(List.of()),
                Optional.of(claim.place()
                        .finding(
                                severity(claim, ratings, mistake),
                                mistake.map(LikelyMistake::kind).orElse("wrong-figure"),
                                message)));
    }

    static List<CatalogFigure> references(Claim claim, List<Machine> machines, List<Topic> topics) {
        return machines.stream()
                .flatMap(machine -> topics.stream().flatMap(topic -> CatalogFigure.of(machine, topic, claim).stream()))
                .toList();
    }

    /** With the unit, which may stand in a heading. */
    static String written(Claim claim) {
        String text = claim.amount().text();
        return text.matches(".*[A-Za-z]") || claim.unit().kind() == WrittenUnit.Kind.NUMBER
                ? text
                : text + " " + unitName(claim.unit(), claim.topic());
    }

    private static boolean canFail(Claim claim, List<CatalogFigure> ratings) {
        boolean everyMachineRated = claim.subject().machines().stream()
                .allMatch(machine ->
                        ratings.stream().anyMatch(rating -> rating.machine().equals(machine)));
        // A superchip's memory is often counted with its CPU's, and a total says nothing without a count.
        boolean ofUnknownExtent = ratings.stream()
                .anyMatch(rating -> (rating.topic() == Topic.MEMORY_SIZE
                                && rating.chip().value(Quantity.C2C_BANDWIDTH).isPresent()
                                && rating.machine().instance().isEmpty())
                        || (claim.says(Qualifier.TOTAL, Qualifier.PER_CHIP)
                                && rating.machine().count() == 1
                                && !claim.subject().instance())
                        || (claim.qualifiers().contains(Qualifier.SPARSE) && Scaling.sparseFactor(rating) == 0));
        return claim.subject().known()
                && everyMachineRated
                && !claim.subject().doubtful()
                && claim.reading() != Claim.Reading.TENTATIVE
                && !ofUnknownExtent;
    }

    /** A cloud's own pages give several rates between an instance type's baseline and the most that it advertises. */
    private static boolean mayBeBurst(Claim claim) {
        double gbps = claim.amount().whole() * Byte.SIZE;
        return claim.topic() == Topic.NETWORK
                && claim.subject().machines().stream()
                        .flatMap(machine -> machine.instance().stream())
                        .anyMatch(type ->
                                gbps > type.networkGbps() && gbps < requireNonNullElse(type.advertisedGbps(), 0.0));
    }

    /** A rate under the peak in a config. One that is exactly another published figure was not measured. */
    private static boolean mayBeMeasured(Claim claim, List<CatalogFigure> references, Optional<LikelyMistake> mistake) {
        double highest = references.stream()
                .filter(CatalogFigure::acceptable)
                .mapToDouble(
                        reference -> reference.value() * (claim.topic() == Topic.LINK ? MEASURED_LINK_EXCESS / 2 : 1))
                .max()
                .orElse(0);
        boolean copied = claim.reading() == Claim.Reading.PEAK_OR_LESS
                && mistake.filter(known -> known.exact(claim)).isPresent();
        return claim.reading().ofConfig() && claim.amount().each() < highest && !copied;
    }

    /** In "4x 80 GB" the figure may be right and the count wrong. */
    private Optional<Finding> countOf(Claim claim) {
        int times = claim.amount().times();
        List<Machine> machines = claim.subject().machines();
        boolean counted = times > 1
                && claim.subject().instance()
                && claim.topic() == Topic.MEMORY_SIZE
                && claim.reading() == Claim.Reading.FIRM;
        return !counted || machines.stream().anyMatch(machine -> machine.count() == times)
                ? Optional.empty()
                : Optional.of(claim.place()
                        .finding(
                                Finding.Severity.FAIL,
                                "wrong-figure",
                                claim.title() + ": " + written(claim) + " counts " + times + " accelerators; "
                                        + machines.get(0).name() + " has "
                                        + machines.get(0).count() + " ["
                                        + catalog.source(machines.get(0)
                                                .instance()
                                                .orElseThrow()
                                                .sources()
                                                .get(0)) + "]"));
    }

    private static Finding.Severity severity(
            Claim claim, List<CatalogFigure> ratings, Optional<LikelyMistake> mistake) {
        boolean unsure = ratings.stream()
                .anyMatch(rating -> !rating.verified()
                        || (claim.qualifiers().contains(Qualifier.SPARSE)
                                && rating.chip().figures().stream()
                                        .anyMatch(figure -> figure.quantity() == Quantity.SPARSITY_FACTOR
                                                && figure.sources().contains("unverified")))
                        // Hopper's lack of INT4 is reported, not published; and other clouds also quote a front-end
                        // network.
                        || (rating.topic() == Topic.INT4
                                && rating.value() == 0
                                && rating.chip().capability() >= 90)
                        || (rating.topic() == Topic.NETWORK
                                && mistake.isEmpty()
                                && !rating.machine()
                                        .instance()
                                        .orElseThrow()
                                        .cloud()
                                        .equals("aws")));
        boolean vendors = mistake.flatMap(known -> known.match().reference().dispute())
                .filter(dispute -> dispute.standing() == ConflictingFigure.Validity.ADVERTISED)
                .isPresent();
        return unsure || vendors ? Finding.Severity.WARN : Finding.Severity.FAIL;
    }

    /** As the claim counts them, and in its unit. */
    private static String rightFigures(Claim claim, List<CatalogFigure> ratings) {
        Map<String, String> byFigure = new LinkedHashMap<>();
        for (CatalogFigure rating : ratings) {
            Scaling scaling = Scaling.nearest(claim, rating);
            WrittenUnit unit = unitOf(rating.value() * scaling.factor(), claim.unit());
            String figure = rating.value() == 0
                    ? "none"
                    : (Numbers.significant(rating.value() * scaling.factor() / unit.scale(), 5)
                                                    .toPlainString() + " " + unitName(unit, rating.topic()))
                                    .strip()
                            + how(rating, scaling);
            String name = rating.machine()
                    .instance()
                    .map(Instance::type)
                    .orElse(rating.chip().id());
            if (!byFigure.containsValue(name) || claim.topics().size() > 1) {
                byFigure.putIfAbsent(figure, name);
            }
        }
        return Formats.some(
                byFigure.entrySet().stream()
                        .map(entry -> entry.getValue() + " has " + entry.getKey())
                        .toList(),
                ", ");
    }

    /** The claim's, unless that is a GiB/s or would leave less than one of it. */
    private static WrittenUnit unitOf(double value, WrittenUnit claimed) {
        if (value >= claimed.scale() && !(claimed.binary() && claimed.kind() == WrittenUnit.Kind.RATE)) {
            return claimed;
        }
        return switch (claimed.kind()) {
            case SIZE -> WrittenUnit.of("GB");
            case RATE -> WrittenUnit.of(claimed.bits() ? "Gbps" : "GB/s");
            case COMPUTE -> WrittenUnit.of("TFLOPS");
            case NUMBER -> claimed;
        };
    }

    private static String how(CatalogFigure rating, Scaling scaling) {
        String ways = rating.topic() != Topic.LINK || !rating.chip().linkDirectionStated()
                ? ""
                : scaling.ways() < 1 ? " one way" : " both ways";
        String density = Scaling.sparseFactor(rating) <= 1 ? "" : scaling.sparsity() > 1 ? " sparse" : " dense";
        boolean several = rating.machine().count() > 1 && !rating.topic().ofInstance();
        return density + ways + (!several ? "" : scaling.chips() > 1 ? " in all" : " per chip");
    }

    private static String unitName(WrittenUnit unit, Topic topic) {
        double bytes = unit.scale() * (unit.bits() ? Byte.SIZE : 1);
        int power = (int) Math.round(Math.log10(bytes) / 3);
        return switch (unit.kind()) {
            case NUMBER -> "";
            case COMPUTE -> "GTP".charAt(power + 1) + (topic == Topic.INT8 || topic == Topic.INT4 ? "OPS" : "FLOPS");
            case SIZE, RATE ->
                "MGT".charAt(power + 1)
                        + (unit.binary() ? "i" : "")
                        + (unit.kind() == WrittenUnit.Kind.SIZE ? "B" : unit.bits() ? "bps" : "B/s");
        };
    }

    private String source(CatalogFigure rating) {
        return rating.sources().isEmpty()
                ? "derived; see `gpudyno specs " + rating.chip().id() + "`"
                : catalog.source(rating.sources().get(0));
    }
}
