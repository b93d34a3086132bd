package gpudyno.cli.view;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Peak;
import gpudyno.catalog.Peaks;
import gpudyno.check.Analysis;
import gpudyno.probe.Formats;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Result;
import gpudyno.result.Telemetry;
import gpudyno.result.Titles;
import gpudyno.series.ComputeBreakdown;
import gpudyno.series.Series;
import gpudyno.series.SeriesSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Every figure of a result: measured beside datasheet, the P2P matrices, and what has no value. */
final class ResultView {

    private final Terminal terminal;
    private final Result result;
    private final SeriesSet series;
    private final Peaks peaks;

    ResultView(Terminal terminal, Analysis analysis) {
        this.terminal = terminal;
        this.result = analysis.result();
        this.series = analysis.series();
        this.peaks = analysis.peaks();
    }

    void print() {
        new InventoryView(terminal).print(result);
        figures();
        computeBreakdown();
        new CollectiveView(terminal, series).print();
        PeerMatrixView pairs = new PeerMatrixView(terminal, result);
        pairs.printBandwidth();
        pairs.printLatency();
        new ErrorsView(terminal, result).print();
        terminal.line("");
        throttling();
    }

    private void figures() {
        String heading = result.origin() == Origin.MOCK ? "Mock" : "Measured";
        Table table = new Table(
                "LLRLRRRL", List.of("Probe", "What", heading, "Unit", "Datasheet", "Share", "Spread", "Worst"));
        List<Series> rows =
                series.plain().stream().flatMap(one -> one.splitBy(peaks::of)).toList();
        if (rows.isEmpty()) {
            return;
        }
        rows.forEach(alike -> table.add(row(alike)));
        terminal.line("");
        table.print(terminal);
        terminal.paragraph(
                "Medians over samples and devices. Spread: the samples' interquartile range. GB is 10^9 bytes; TFLOPS are dense unless marked.");
        rows.stream()
                .map(Series::first)
                .flatMap(first -> peaks
                        .ceiling(first)
                        .filter(ceiling -> ceiling.engines() < ceiling.datasheet())
                        .map(ceiling -> ceiling.inWords(requireNonNull(first.unit())) + ", which is "
                                + Formats.percent(ceiling.engines() / ceiling.datasheet()) + ".")
                        .stream())
                .distinct()
                .forEach(terminal::paragraph);
        if (rows.stream()
                .anyMatch(alike -> peaks.of(alike.first()).filter(Peak::derived).isPresent())) {
            terminal.line("~ The catalog lacks this GPU, so the peak is derived from what its driver reports.");
        }
    }

    private void computeBreakdown() {
        List<List<String>> rows = new ComputeBreakdown(result, peaks).rows();
        if (rows.isEmpty()) {
            return;
        }
        Table table = new Table(ComputeBreakdown.ALIGNMENT, ComputeBreakdown.HEADINGS);
        rows.forEach(table::add);
        terminal.line("");
        terminal.line(ComputeBreakdown.TITLE + (result.origin() == Origin.MOCK ? " (mock)" : ""));
        table.print(terminal);
        terminal.paragraph(ComputeBreakdown.LEGEND);
    }

    private List<String> row(Series alike) {
        Measurement first = alike.first();
        double median = alike.median();
        Optional<Peak> peak = peaks.of(first);
        // GPUs may have won with different shapes.
        boolean sameShape =
                alike.members().stream().map(Measurement::qualifiers).distinct().count() == 1;
        return List.of(
                first.id(),
                sameShape
                        ? first.qualifiers()
                        : Titles.qualifiers(first.id(), first.params().without(Param.M)),
                Formats.figure(median),
                requireNonNull(first.unit()),
                peak.map(Peak::text).orElse(""),
                peak.map(known -> Math.round(100 * median / known.value()) + "%")
                        .orElse(""),
                alike.spread()
                        .map(share -> String.format(Locale.ROOT, "%.1f%%", 100 * share))
                        .orElse(""),
                alike.members().size() > 1 ? series.worst(alike) : alone(first));
    }

    private String alone(Measurement only) {
        return only.devices().size() == 1 && result.devices().size() > 1
                ? series.devices(only.devices()) + " alone"
                : "";
    }

    private void throttling() {
        Map<String, Set<String>> probesByReason = new TreeMap<>();
        Map<String, Set<Integer>> devicesByReason = new TreeMap<>();
        for (Measurement measurement : result.measurements()) {
            for (Telemetry telemetry : measurement.telemetry()) {
                for (String reason : telemetry.throttles().toList()) {
                    probesByReason
                            .computeIfAbsent(reason, unused -> new LinkedHashSet<>())
                            .add(measurement.id());
                    devicesByReason
                            .computeIfAbsent(reason, unused -> new TreeSet<>())
                            .add(telemetry.device());
                }
            }
        }
        probesByReason.forEach((reason, ids) -> terminal.paragraph("Clocks were limited (" + reason + ") on "
                + Formats.devices(List.copyOf(requireNonNull(devicesByReason.get(reason)))) + " during "
                + Formats.some(List.copyOf(ids), ", ")));
    }
}
