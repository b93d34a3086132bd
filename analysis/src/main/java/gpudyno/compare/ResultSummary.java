package gpudyno.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.check.Analysis;
import gpudyno.check.Checker;
import gpudyno.check.SoakLoad;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Host;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import gpudyno.result.Spread;
import gpudyno.result.Status;
import gpudyno.result.Telemetry;
import gpudyno.result.Unit;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The little that comparing needs of a result, so that a thousand fit in memory.
 *
 * @param model the accelerator, with the mark of a mock
 * @param setup whatever might explain a difference, by name
 * @param passed what was measured without a fault
 * @param faulted what failed, or what the check objected to
 * @param own its own verdict, with only the warnings and failures
 */
public record ResultSummary(
        String label,
        String file,
        String model,
        int gpus,
        Optional<String> instance,
        Map<String, String> setup,
        Map<FigureKey, Figure> figures,
        List<FigureKey> passed,
        Set<FigureKey> faulted,
        double soakSeconds,
        MachineIdentity identity,
        Verdict own) {
    /**
     * One value.
     *
     * @param noise its samples' interquartile range, as a share
     */
    public record Figure(String title, double value, String unit, double noise) {
        /** How much faster it is than the other value: -0.15 for 15% slower. */
        double gainOver(double other) {
            return (Unit.lowerIsBetter(unit) ? other / value : value / other) - 1;
        }

        String text() {
            return Numbers.text(value) + " " + unit;
        }
    }

    /** Makes summaries that share their keys. Safe for several threads. */
    public static final class Maker {
        private final Map<FigureKey, FigureKey> keys = new ConcurrentHashMap<>();
        private final ExpectedHardware stated;
        private final Catalog catalog;

        public Maker(ExpectedHardware stated, Catalog catalog) {
            this.stated = stated;
            this.catalog = catalog;
        }

        /** Judges it by itself too. */
        public ResultSummary of(Result result, String file) {
            Analysis analysis = Checker.analyse(new SourcedResult(result), stated, catalog);
            return of(analysis, file, analysis.verdict(false));
        }

        public ResultSummary of(Analysis analysis, String file, Verdict own) {
            return of(
                    analysis.result(),
                    file,
                    own,
                    one -> analysis.objection(one).isPresent()
                            || analysis.decay(one).isPresent());
        }

        ResultSummary of(Result result, String file, Verdict own, Predicate<Measurement> objected) {
            Identification identified = Identification.of(result, stated, catalog);
            String models = identified.devices().stream()
                    .map(device -> requireNonNullElse(device.accelerator(), device.model()))
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining(" and "));
            Map<FigureKey, Figure> figures = new LinkedHashMap<>();
            List<FigureKey> passed = new ArrayList<>();
            Set<FigureKey> faulted = new LinkedHashSet<>();
            result.measurements().stream()
                    .filter(one -> one.status() != Status.SKIPPED)
                    .collect(Groups.by(FigureKey::of))
                    .forEach((ownKey, repeats) -> {
                        FigureKey key = keys.computeIfAbsent(ownKey, Function.identity());
                        List<Measurement> ok =
                                repeats.stream().filter(Measurement::ok).toList();
                        (ok.size() < repeats.size() || ok.stream().anyMatch(objected) ? faulted : passed).add(key);
                        // A screen's time is mostly the host's comparing, and says nothing about the GPU.
                        if (!ok.isEmpty() && !ok.get(0).is(Family.SCREEN)) {
                            figure(ok).ifPresent(figure -> figures.put(key, figure));
                        }
                    });
            String label = requireNonNullElse(result.label(), file);
            return new ResultSummary(
                    label,
                    file,
                    (models.isEmpty() ? "host" : models) + (result.origin() == Origin.MOCK ? " (MOCK)" : ""),
                    result.devices().size(),
                    Optional.ofNullable(result.instance()),
                    setup(result),
                    figures,
                    List.copyOf(passed),
                    faulted,
                    SoakLoad.of(result).stream()
                            .mapToDouble(SoakLoad::endSeconds)
                            .max()
                            .orElse(0),
                    MachineIdentity.of(result, label),
                    new Verdict(
                            own.outcome(),
                            own.summary(),
                            own.findings().stream()
                                    .filter(finding -> finding.severity() != Finding.Severity.INFO)
                                    .toList()));
        }

        /** A small collective's bandwidth is printed as 0.00, so its time is compared. */
        private static Optional<Figure> figure(List<Measurement> repeats) {
            Measurement first = repeats.get(0);
            boolean collective = first.is(Family.COLLECTIVE);
            boolean byTime = collective
                    && first.bytes() < Numbers.MIB
                    && repeats.stream().allMatch(one -> one.seconds() != null);
            Spread spread = Spread.of(repeats.stream()
                    .map(one -> byTime ? requireNonNull(one.seconds()) * 1e6 : one.figure())
                    .toList());
            String title = first.title() + (collective ? " at " + Numbers.bytes(first.bytes()) : "");
            double noise = Math.max(
                    spread.relative(),
                    first.spread() == null ? 0 : first.spread().relative());
            return Optional.of(new Figure(
                            title.intern(),
                            spread.median(),
                            byTime
                                    ? Unit.MICROSECONDS.symbol()
                                    : requireNonNull(first.unit()).intern(),
                            noise))
                    .filter(figure -> figure.value > 0);
        }

        private static Map<String, String> setup(Result result) {
            Map<String, String> setup = new TreeMap<>(result.software());
            setup.putAll(result.environment());
            Optional.ofNullable(result.host()).map(Host::cpu).ifPresent(cpu -> setup.put("CPU", cpu));
            Map<String, Function<Device, Optional<?>>> settings = Map.of(
                    "power limit in W",
                    device -> device.fromBoard(Device.Board::powerLimitWatts),
                    "NVLinks",
                    device -> device.fromBoard(Device.Board::nvlinks),
                    "MIG",
                    device -> device.fromBoard(Device.Board::mig),
                    "ECC",
                    device -> device.fromMemory(Device.Memory::ecc),
                    "memory clock in MHz",
                    device -> device.fromMemory(Device.Memory::clockMhz),
                    "logical cores of a chip",
                    Device::logicalCores,
                    "host link",
                    device -> Optional.ofNullable(device.pcieUnderLoad()));
            settings.forEach((name, read) -> put(
                    setup,
                    name,
                    result.devices().stream()
                            .flatMap(device -> read.apply(device).stream())
                            .map(String::valueOf)));
            put(
                    setup,
                    "pairs with peer access",
                    result.links().isEmpty()
                            ? Stream.of()
                            : Stream.of(String.valueOf(result.links().stream()
                                    .filter(link -> !link.lacksPeerAccess())
                                    .count())));
            List<Telemetry> underLoad = result.measurements().stream()
                    .filter(one -> one.params().sustained())
                    .flatMap(one -> one.telemetry().stream())
                    .toList();
            put(setup, "throttling under load", underLoad.stream().flatMap(Telemetry::throttles));
            // Rounded, since it wanders by some MHz between runs.
            put(
                    setup,
                    "lowest SM clock under load in MHz",
                    underLoad.stream()
                            .map(Telemetry::smClockMhz)
                            .filter(Objects::nonNull)
                            .sorted()
                            .limit(1)
                            .map(mhz -> "about " + Math.round(mhz / 100.0) * 100));
            return setup;
        }

        private static void put(Map<String, String> setup, String name, Stream<String> values) {
            String text = values.distinct().sorted().collect(Collectors.joining(" and "));
            if (!text.isEmpty()) {
                setup.put(name, text);
            }
        }
    }

    /** Its figures under the indices that their devices have in a later result, without those of other devices. */
    Map<FigureKey, Figure> figuresIn(ResultSummary later) {
        Map<Integer, Integer> indices = identity.indicesIn(later.identity);
        if (indices.size() == gpus
                && indices.entrySet().stream().allMatch(one -> one.getKey().equals(one.getValue()))) {
            return figures;
        }
        Map<FigureKey, Figure> renumbered = new LinkedHashMap<>();
        figures.forEach((key, figure) -> key.renumbered(indices).ifPresent(theirs -> renumbered.put(theirs, figure)));
        return renumbered;
    }

    Set<FigureKey> faultedIn(Map<Integer, Integer> indices) {
        return faulted.stream().flatMap(key -> key.renumbered(indices).stream()).collect(Collectors.toSet());
    }

    public ResultSummary withFile(String name) {
        return new ResultSummary(
                label, name, model, gpus, instance, setup, figures, passed, faulted, soakSeconds, identity, own);
    }

    boolean failed() {
        return own.outcome() == Verdict.Outcome.FAIL;
    }

    /** Its file and its start, which tell it from the same machine's other results. */
    String dated() {
        return file + identity.started().map(start -> " (" + start + ")").orElse("");
    }

    /** A finding about this result. */
    Finding labelled(Finding finding) {
        return finding.reworded(Platform.ofModel(model.split(" ", 2)[0])::reword)
                .withLabel(label)
                .at(file, finding.line());
    }
}
