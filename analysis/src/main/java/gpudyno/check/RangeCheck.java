package gpudyno.check;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Ceiling;
import gpudyno.catalog.HealthyRange;
import gpudyno.catalog.HealthyRange.Kind;
import gpudyno.catalog.Peak;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Engine;
import gpudyno.probe.Formats;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.Diagnosis;
import gpudyno.result.Explanation;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.PcieLink;
import gpudyno.result.Variation;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds memory, GEMM and copy figures against what healthy hardware of their kind reaches. */
record RangeCheck(MeasuredMachine machine, FindingCollector collector) {

    private static final Set<Family> OWN_RULES =
            Set.of(Family.TENSOR, Family.SCREEN, Family.SOAK, Family.RDMA, Family.RAIL);

    /** More slow pairs than this are one problem of the machine. */
    private static final int MOST_SEPARATE_PAIRS = 8;

    /** A pinned copy by the copy engine with nothing else going on, which is the one that measures the link. */
    static boolean isPlainHostCopy(Measurement copy) {
        return copy.metric().variation(copy.params()) == Variation.HOST_LINK
                && copy.params().is(Param.PINNED, true)
                && copy.params().is(Param.ENGINE, Engine.COPY);
    }

    void judge() {

        Set<String> withoutPeak = new LinkedHashSet<>();
        machine.series.asRun().stream()
                .filter(series -> !OWN_RULES.contains(series.first().family())
                        && !series.first().inSweep())
                .filter(series -> !(series.first().is(Family.HOST) && machine.noted("confidential-computing")))
                .flatMap(series -> series.splitBy(this::expectedRange))
                .filter(series -> machine.whole(series.devices()))
                .forEach(series -> expectedRange(series.first())
                        .ifPresentOrElse(range -> judge(series.members(), range), () -> withoutPeak.add(series.id())));
        if (!withoutPeak.isEmpty()) {
            collector.add(Finding.info(
                    "no-range", "no datasheet figure or healthy range is known for " + String.join(", ", withoutPeak)));
        }

        GemmClock.judge(machine, collector);
        new BasisNotes(machine, collector).judge();
    }

    private void judge(List<Measurement> alike, ExpectedRange expectedRange) {
        Measurement first = alike.get(0);
        List<Measurement> impossible = alike.stream()
                .filter(one -> one.figure() > most(one, expectedRange))
                .toList();
        if (onlyDoubted(first)) {
            alike.stream()
                    .filter(one -> expectedRange.severityOf(one.figure()) != Finding.Severity.INFO)
                    .forEach(one -> collector.doubt(
                            one,
                            "it is " + FindingCollector.number(one.figure()) + " " + one.unit() + ", where "
                                    + expectedRange.healthy()));
        }
        List<Measurement> low = alike.stream()
                .filter(one -> severity(one, expectedRange) != Finding.Severity.INFO)
                .toList();
        Finding.Severity worst = alike.stream()
                .map(one -> severity(one, expectedRange))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        String yours = FindingCollector.span(alike.stream().mapToDouble(Measurement::figure));
        if (first.metric().ways() == 2) {
            yours += " both ways, or "
                    + FindingCollector.span(alike.stream()
                            .mapToDouble(MeasuredMachine::oneWay)
                            .map(rate ->
                                    rate < 100 ? Numbers.significant(rate, 3).doubleValue() : Math.round(rate)))
                    + " of " + Numbers.text(expectedRange.peak() / 2) + " GB/s one way";
        }
        collector.add(expectedRange.finding(
                first.title(),
                yours,
                alike.stream().anyMatch(collector::doubted)
                        ? "not judged"
                        : impossible.isEmpty() ? expectedRange.verdict(worst) : "above the peak",
                MeasuredMachine.gpus(alike)));
        if (expectedRange.range().isPresent()) {
            collector.judged(alike.stream()
                    .filter(one -> one.figure() <= most(one, expectedRange) && !collector.doubted(one))
                    .toList());
        }
        alike.forEach(one -> collector.ranges.put(one, expectedRange));
        low.forEach(one -> collector.objectTo(one, severity(one, expectedRange)));
        impossible.forEach(one -> collector.objectTo(one, Finding.Severity.WARN));
        if (!impossible.isEmpty()) {
            abovePeak(impossible, expectedRange);
        }
        List<Measurement> unexplained = low.stream()
                .filter(one -> !first.is(Family.P2P)
                        || !collector.blames("slow-link", one.devices())
                        || worst == Finding.Severity.FAIL)
                .toList();
        boolean widespread = first.is(Family.P2P)
                && unexplained.stream()
                                .map(one -> MeasuredMachine.pair(one.devices()))
                                .distinct()
                                .count()
                        > MOST_SEPARATE_PAIRS;
        unexplained.stream()
                .sorted(Comparator.comparingDouble(Measurement::figure))
                .forEach(one -> tooLow(
                        one,
                        expectedRange,
                        widespread ? MeasuredMachine.gpus(unexplained) : MeasuredMachine.pair(one.devices())));
    }

    /** Our probe may be at fault on an unproven platform. A card that the catalog lacks may compute at half rate by design. */
    private boolean onlyDoubted(Measurement figure) {
        return !machine.platform().proven()
                || (figure.is(Family.GEMM) && machine.accelerator(figure).isEmpty());
    }

    /** A card that boosts beyond its rated clock can beat its datasheet. */
    private double most(Measurement figure, ExpectedRange range) {
        return range.most()
                * GemmClock.of(machine, figure).map(GemmClock::boost).orElse(1.0);
    }

    /** Where the link itself is unknown, half of the card's rate is an older or narrower slot, which only warns. */
    private Finding.Severity severity(Measurement measurement, ExpectedRange expectedRange) {
        if (onlyDoubted(measurement)) {
            return Finding.Severity.INFO;
        }
        Finding.Severity severity = expectedRange.severityOf(measurement.figure());
        boolean lesserSlot = measurement.is(Family.HOST)
                && machine.pcie(device(measurement)).isEmpty()
                && !machine.superchip(device(measurement))
                && expectedRange.severityOf(2 * measurement.figure()) == Finding.Severity.INFO;
        return lesserSlot && severity == Finding.Severity.FAIL ? Finding.Severity.WARN : severity;
    }

    private void tooLow(Measurement low, ExpectedRange expectedRange, List<Integer> devices) {
        List<Integer> blamed = devices.stream()
                .filter(gpu -> collector.blames(low.family().slowKind(), List.of(gpu)))
                .findFirst()
                .map(List::of)
                .orElse(devices);
        Explanation observed = Explanation.of(low.title() + " is "
                        + (devices.size() > 2 ? "as low as " : "") + FindingCollector.number(low.figure()) + " "
                        + low.unit()
                        + ", where " + expectedRange.healthy()
                        + GemmClock.of(machine, low)
                                .map(clock -> "; " + clock.inWords())
                                .orElse(""))
                .about(Formats.devices(devices));
        HealthyRange range = expectedRange.range().orElseThrow();
        collector.addSlow(
                severity(low, expectedRange).finding(low.family().slowKind(), observed, blamed),
                new LikelyCauses(machine)
                        .of(low, low.figure() / expectedRange.peak() / range.high(), severity(low, expectedRange)),
                low);
    }

    private void abovePeak(List<Measurement> impossible, ExpectedRange expectedRange) {
        Measurement first = impossible.get(0);
        boolean memory = first.is(Family.MEMORY) && machine.platform() == Platform.CUDA;
        Diagnosis cause = first.is(Family.NEFF)
                ? new Diagnosis(
                        List.of("a count that is too high", "work that the compiler dropped"),
                        "check --neff-bytes or --neff-flops")
                : memory
                        ? new Diagnosis(
                                List.of("a buffer that fitted in the L2 cache", "another GPU than the one named"),
                                "measure with buffers of 64 times L2, as `gpudyno run` does")
                        : new Diagnosis(
                                List.of("another GPU than the one named", "raised clocks"),
                                "check --gpu and --instance");
        collector.add(Finding.Severity.WARN
                .finding(
                        memory ? "fits-in-cache" : "above-peak",
                        Explanation.of(first.title() + " is "
                                        + FindingCollector.span(
                                                impossible.stream().mapToDouble(Measurement::figure)) + " "
                                        + first.unit()
                                        + ", above the peak of " + Numbers.text(expectedRange.peak()))
                                .with(cause),
                        MeasuredMachine.gpus(impossible))
                .at(first));
    }

    private Optional<ExpectedRange> expectedRange(Measurement measurement) {
        return machine.peaks.of(measurement).map(peak -> {
            Optional<Accelerator> card = machine.accelerator(measurement);
            Optional<HealthyRange> range =
                    kind(measurement).flatMap(kind -> machine.catalog.range(kind, card, Long.MAX_VALUE));
            Optional<Ceiling> ceiling = machine.peaks.ceiling(measurement);
            if (ceiling.isPresent()) {
                return new ExpectedRange(
                        ceilingSteps(measurement, ceiling.get()),
                        ceiling.get().value(),
                        range,
                        "healthy " + machine.model(measurement));
            }
            return switch (measurement.family()) {
                case HOST, P2P -> linkExpectedRange(measurement, peak.value(), range);
                default ->
                    new ExpectedRange(
                            chipSteps(measurement, peak),
                            peak.value(),
                            range,
                            "healthy " + (card.isPresent() ? machine.model(measurement) : "GPUs"));
            };
        });
    }

    private static String ceilingSteps(Measurement measurement, Ceiling ceiling) {
        return "the datasheet says " + Numbers.text(ceiling.datasheet()) + " " + measurement.unit()
                + (ceiling.engines() < ceiling.datasheet()
                        ? ", but the " + ceiling.engineName() + " reach at most " + Numbers.text(ceiling.engines())
                        : "")
                + (ceiling.share() < 1
                        ? "; the cores that ran have " + Numbers.text(ceiling.value()) + " of that"
                        : "");
    }

    private String chipSteps(Measurement measurement, Peak peak) {
        String figure = Numbers.text(peak.value()) + " " + measurement.unit();
        boolean sparseHeadline = measurement.is(Family.GEMM)
                && !Set.of(Metric.GEMM_FP64, Metric.GEMM_FP32, Metric.GEMM_FP4).contains(measurement.metric())
                && machine.accelerator(measurement)
                        .filter(card -> card.count(Quantity.SPARSITY_FACTOR) == 2)
                        .isPresent();
        if (sparseHeadline) {
            return "the headline of " + Numbers.text(2 * peak.value()) + " needs sparsity; dense is " + figure;
        }
        boolean fromUser = machine.accelerator(measurement)
                .filter(machine.catalog::fromUser)
                .isPresent();
        return (peak.derived()
                        ? "the driver's attributes give "
                        : fromUser ? "with your catalog the peak is " : "the datasheet says ")
                + figure;
    }

    /** A copy is held against the narrowest hop that it really passes. That it is a lesser one is a finding of its own. */
    private ExpectedRange linkExpectedRange(Measurement copy, double rated, Optional<HealthyRange> range) {
        int ways = copy.metric().ways();
        boolean viaHost = copy.is(Family.HOST) || machine.staged(copy);
        boolean overNvlink = copy.is(Family.P2P)
                && machine.peaks
                        .hostLink(device(copy))
                        .filter(host -> host.value() * ways == rated)
                        .isEmpty();
        Optional<PcieLink> own = narrowest(copy, machine::ownLink).filter(link -> !overNvlink);
        if (own.isEmpty()) {
            String name = overNvlink ? "NVLink" : machine.superchip(device(copy)) ? "NVLink-C2C" : "the host link";
            return new ExpectedRange(
                    ExpectedRange.bothWays(name + " at ", rated / ways), rated, range, "healthy links");
        }
        PcieLink path =
                narrowest(copy, machine::hostPath).filter(any -> viaHost).orElse(own.get());
        String steps = ExpectedRange.bothWays(own.get() + " at ", own.get().oneWayGbPerSecond())
                + (path.equals(own.get())
                        ? ""
                        : "; the way to the CPU narrows to " + path + ", which carries "
                                + Numbers.text(path.oneWayGbPerSecond()));
        return new ExpectedRange(
                steps,
                path.oneWayGbPerSecond() * ways,
                range,
                "healthy links",
                own.get().oneWayGbPerSecond() * ways);
    }

    private Optional<PcieLink> narrowest(Measurement copy, Function<Device, Optional<PcieLink>> link) {
        return copy.devices().stream()
                .flatMap(gpu -> machine.result.device(gpu).flatMap(link).stream())
                .reduce(PcieLink::narrower);
    }

    private Optional<Kind> kind(Measurement measurement) {
        Params params = measurement.params();
        return Optional.ofNullable(
                switch (measurement.metric()) {
                    case MEMORY_READ -> measurement.imported() ? Kind.DRIVER_COPY : Kind.MEMORY_READ;
                    case MEMORY_WRITE -> measurement.imported() ? Kind.DRIVER_COPY : Kind.MEMORY_WRITE;
                    case MEMORY_COPY, MEMORY_TRIAD ->
                        params.is(Param.ENGINE, Engine.COPY) || measurement.imported()
                                ? Kind.DRIVER_COPY
                                : Kind.MEMORY_COPY;
                    case GEMM_FP16, GEMM_BF16 -> params.sustained() ? Kind.GEMM_16_SUSTAINED : Kind.GEMM_16_BURST;
                    case GEMM_FP8 -> params.sustained() ? Kind.GEMM_OTHER : Kind.GEMM_FP8;
                    case HOST_H2D, HOST_D2H -> isPlainHostCopy(measurement) ? Kind.HOST_LINK : null;
                    case P2P_BANDWIDTH, P2P_BIDIR -> peerKind(measurement);
                    default -> measurement.is(Family.GEMM) ? Kind.GEMM_OTHER : null;
                });
    }

    private @Nullable Kind peerKind(Measurement copy) {
        boolean twoWay = copy.is(Metric.P2P_BIDIR) || copy.params().is(Param.CONTENDED, true);
        boolean kernel = copy.params().is(Param.ENGINE, Engine.KERNEL);
        if (machine.staged(copy)) {
            return twoWay ? null : Kind.STAGED_PEER;
        }
        if (machine.nvlinks(copy.devices()).orElse(0) == 0) {
            return kernel ? null : Kind.PCIE_PEER;
        }
        if (kernel) {
            return twoWay ? null : Kind.NVLINK_KERNEL;
        }
        return twoWay ? Kind.NVLINK_TWO_WAY : Kind.NVLINK_COPY;
    }

    private Device device(Measurement measurement) {
        return machine.result.device(measurement.devices().get(0)).orElseThrow();
    }
}
