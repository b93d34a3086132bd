package gpudyno.cli.view;

import gpudyno.catalog.Peak;
import gpudyno.check.Analysis;
import gpudyno.check.Expected;
import gpudyno.export.Headline;
import gpudyno.probe.Formats;
import gpudyno.probe.GemmType;
import gpudyno.result.Device;
import gpudyno.result.Family;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.Status;
import gpudyno.result.Titles;
import gpudyno.result.Unit;
import gpudyno.series.CollectiveSweep;
import gpudyno.series.Series;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A machine on one screen: a row for each headline figure, and details only of what is off. */
record SummaryView(Terminal terminal, Analysis analysis) {
    /** A result with no more kinds of figure than this is shown whole. */
    private static final int MOST_ROWS = 14;

    private static final int MOST_MATRIX_GPUS = 12;

    void print() {
        Result result = analysis.result();
        InventoryView.printMockWarning(terminal, result);
        terminal.paragraph(Terminal.Style.HEADING, List.of(machine(result)));
        String heading = result.origin() == Origin.MOCK ? "Mock" : "Measured";
        Table table = new Table("LLRRRRL", List.of("", "", heading, "Healthy", "Datasheet", "", ""));
        List<Series> rows = rows();
        rows.forEach(row -> table.add(cells(row)));
        table.print(terminal);
        if (result.devices().size() <= MOST_MATRIX_GPUS && linkIsOff()) {
            new PeerMatrixView(terminal, result).printBandwidth();
        }
        new ErrorsView(terminal, result).printRisen();
        rows.stream()
                .flatMap(row -> analysis
                        .expected(row)
                        .filter(known -> known.inLesserSlot()
                                && row.first().is(Family.HOST)
                                && row.first().metric().ways() == 1)
                        .stream())
                .map(known -> "The narrowest hop to the host carries " + Numbers.text(known.basis())
                        + " GB/s, which sets the range of host copies.")
                .distinct()
                .forEach(terminal::line);
        rows.stream().flatMap(analysis::ceilingNote).distinct().forEach(terminal::paragraph);
        Optional.of(CollectiveSweep.caveat(rows.stream().map(Series::first)))
                .filter(text -> !text.isEmpty())
                .ifPresent(terminal::paragraph);
    }

    private static String machine(Result result) {
        Stream<String> versions = Stream.of("driver", "NCCL")
                .flatMap(name -> Stream.ofNullable(result.software().get(name.toLowerCase(Locale.ROOT)))
                        .map(version -> name + " " + version));
        return (result.label() == null ? "" : result.label() + ": ")
                + Stream.concat(Stream.of(Headline.machine(result)), versions).collect(Collectors.joining(", "));
    }

    private List<Series> rows() {
        List<Series> main = analysis.series().main();
        // A run of one curve has no figure that stands for its device.
        List<Series> all = main.isEmpty() ? analysis.series().plain() : main;
        // The first engine and direction stand for the others.
        Set<List<Object>> seen = new HashSet<>();
        List<Series> headlines = all.stream()
                .filter(series -> isHeadline(series.first(), all)
                        && seen.add(List.of(
                                series.id(),
                                series.first().params().sustained(),
                                series.ofNodePairs(),
                                analysis.result().deviceOf(series.first()).map(Device::model),
                                series.first().deviceShare())))
                .toList();
        return (all.size() <= MOST_ROWS || headlines.isEmpty() ? all : headlines)
                .stream()
                        .flatMap(series ->
                                series.first().is(Family.COLLECTIVE) ? Stream.of(series) : series.splitBy(this::peakOf))
                        .toList();
    }

    private Optional<Double> peakOf(Measurement figure) {
        return analysis.expected(figure).map(Expected::basis);
    }

    /** Of a collective, the one on the most ranks. A soak was asked for, so it is shown too. */
    private static boolean isHeadline(Measurement figure, List<Series> all) {
        Params params = figure.params();
        return figure.is(Metric.SOAK_MEMORY)
                || (figure.is(Metric.SOAK_GEMM) && params.is(Param.DTYPE, GemmType.FP16))
                || (figure.metric().has(Metric.Trait.HEADLINE)
                        && switch (figure.family()) {
                            case HOST -> params.undisturbed();
                            case P2P -> params.defaultRoute() && params.undisturbed();
                            case COLLECTIVE ->
                                params.has(Param.ROUND)
                                        || all.stream()
                                                .map(Series::first)
                                                .noneMatch(other -> other.is(figure.metric())
                                                        && other.params().count(Param.RANKS)
                                                                > params.count(Param.RANKS));
                            default -> true;
                        });
    }

    private List<String> cells(Series row) {
        Measurement first = row.first();
        // Of several alike sweeps, one stands for all.
        Optional<Expected> expected = row.members().stream()
                .flatMap(one -> analysis.expected(one).stream())
                .findFirst();
        Optional<Peak> peak =
                expected.map(Expected::peak).or(() -> analysis.peaks().of(first));
        // The shape that a run chose for its GEMM is a detail.
        Params named = first.onCurve() ? first.params() : first.params().without(Param.M);
        return List.of(
                row.ofNodePairs() ? first.id() + " (pairs of nodes)" : Titles.of(first.id(), named),
                row.unit(),
                Formats.figure(row.median()),
                expected.flatMap(known -> known.range()
                                .map(range -> Numbers.rough(range.low() * known.basis()) + "-"
                                        + Numbers.rough(range.high() * known.basis())))
                        .orElse(""),
                peak.map(Peak::text).orElse(""),
                peak.map(known -> Formats.percent(row.median() / known.value())).orElse(""),
                state(row));
    }

    private String state(Series row) {
        List<Measurement> failed = analysis.result().measurements().stream()
                .filter(one -> one.status() == Status.FAILED && one.id().equals(row.id()))
                .toList();
        List<Measurement> objected = row.members().stream()
                .filter(one -> analysis.objection(one).isPresent())
                .toList();
        if (!failed.isEmpty()) {
            return "failed" + where(failed, row);
        }
        if (!objected.isEmpty()) {
            Measurement first = objected.get(0);
            boolean high = Unit.lowerIsBetter(row.unit())
                    || peakOf(first)
                            .filter(peak -> first.figure() > peak
                                    && first.figure() >= row.median()
                                    && !first.is(Family.COLLECTIVE))
                            .isPresent();
            return (high ? "high" : "low") + where(objected, row);
        }
        return row.members().stream().anyMatch(analysis::judged) ? "ok" : "not judged";
    }

    /** Nothing where it is all of them. A slow pair of nodes has a healthy end too, so the findings name the other. */
    private String where(List<Measurement> figures, Series row) {
        List<Integer> devices = figures.stream()
                .flatMap(one -> one.devices().stream())
                .distinct()
                .sorted()
                .toList();
        return row.members().size() > 1
                        && analysis.result().nodesOf(devices).size() > 1
                        && row.first().devices().size() > 1
                ? " in " + figures.size() + " of " + row.members().size()
                : devices.containsAll(row.devices())
                        ? ""
                        : " on "
                                + (figures.size() == 1
                                        ? analysis.series().place(figures.get(0))
                                        : analysis.series().devices(devices));
    }

    private boolean linkIsOff() {
        return analysis.result().measurements().stream()
                .anyMatch(one ->
                        one.is(Metric.P2P_BANDWIDTH) && analysis.objection(one).isPresent());
    }
}
