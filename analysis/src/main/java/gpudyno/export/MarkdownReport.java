package gpudyno.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Peak;
import gpudyno.catalog.Peaks;
import gpudyno.check.Checker;
import gpudyno.check.Sweep;
import gpudyno.probe.Unit;
import gpudyno.probe.Wording;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import gpudyno.verdict.Verdict;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Each result's verdict and figures, short enough for a pull request: sweeps are summed up or left out. */
final class MarkdownReport {
    private static final int MOST_FINDINGS = 20;

    private final ExportRequest request;
    private final Catalog catalog;
    private final Markdown page = new Markdown();

    MarkdownReport(ExportRequest request, Catalog catalog) {
        this.request = request;
        this.catalog = catalog;
    }

    Export export() {
        for (Result result : request.results()) {
            boolean mock = result.origin() == Origin.MOCK;
            page.block("### gpudyno: " + Markdown.text(requireNonNullElse(result.label(), "unnamed")));
            if (mock) {
                page.block("> **MOCK:** these figures are simulated, not measured.");
            }
            page.block("Machine: " + Markdown.text(Headline.machine(result)) + ".");
            verdict(Checker.check(result, request.stated(), catalog));
            String heading = mock ? "Mock" : result.origin() == Origin.IMPORTED ? "Imported" : "Measured";
            figures(result, heading);
            collectives(result, heading);
            versions(result);
        }
        return new Export(page.toString(), request.mockNote());
    }

    private void verdict(Verdict verdict) {
        page.block("**Verdict: " + verdict.outcome().keyword() + "** (" + Markdown.text(verdict.summary()) + ")");
        List<String> findings = verdict.findings().stream()
                .filter(finding -> finding.severity() != Finding.Severity.INFO)
                .sorted(Comparator.comparing(Finding::severity))
                .map(finding -> (finding.severity() == Finding.Severity.FAIL ? "**Failed:** " : "Warning: ")
                        + Markdown.text(finding.message()))
                .toList();
        page.list(findings.stream().limit(MOST_FINDINGS).toList());
        if (findings.size() > MOST_FINDINGS) {
            page.block("`gpudyno check` lists " + (findings.size() - MOST_FINDINGS) + " more.");
        }
    }

    private void figures(Result result, String heading) {
        Peaks peaks = new Peaks(catalog, result);
        List<List<String>> rows = result.measurements().stream()
                .filter(one -> one.ok() && !one.family().equals("collective"))
                .filter(one -> !Picks.swept(one.params()) && !one.id().equals("memory.latency"))
                .collect(Collectors.groupingBy(
                        one -> List.of(one.id(), what(one), requireNonNull(one.unit()), peak(one, peaks)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(alike -> row(alike, peak(alike.get(0), peaks)))
                .toList();
        page.table("LLRLRRL", List.of("Probe", "What", heading, "Unit", "Peak", "Share", "Worst"), rows);
        if (!rows.isEmpty()) {
            page.block("Medians over the devices. GB is 10^9 bytes, and TFLOPS are dense.");
        }
    }

    /** Some of a chip's cores are not held against the whole chip's datasheet. */
    private static Optional<Peak> peak(Measurement measurement, Peaks peaks) {
        return peaks.of(measurement).filter(any -> Picks.wholeDevice(measurement.params()));
    }

    private static String what(Measurement measurement) {
        Params params = measurement.params();
        String kind = Wording.kind(measurement);
        return Picks.wholeDevice(params)
                ? kind
                : kind + " (" + params.count("cores") + " of " + params.count("chip_cores") + " cores)";
    }

    private static List<String> row(List<Measurement> alike, Optional<Peak> peak) {
        Measurement first = alike.get(0);
        double median =
                Spread.of(alike.stream().map(Measurement::figure).toList()).median();
        Comparator<Measurement> rising = Comparator.comparingDouble(Measurement::figure);
        Measurement worst = Collections.min(alike, Unit.lowerIsBetter(first.unit()) ? rising.reversed() : rising);
        return List.of(
                Markdown.text(first.id()),
                Markdown.text(what(first)),
                Wording.figure(median),
                Markdown.text(requireNonNull(first.unit())),
                peak.map(known -> (known.derived() ? "about " : "") + Numbers.text(known.value()))
                        .orElse(""),
                peak.map(known -> Wording.percent(median / known.value())).orElse(""),
                alike.size() > 1 ? Wording.figure(worst.figure()) + " on " + Wording.devices(worst.devices()) : "");
    }

    /** Of the many pairs of nodes in a job, the slowest stands for all. */
    private void collectives(Result result, String heading) {
        Map<List<Object>, Sweep> shown = new LinkedHashMap<>();
        for (Sweep sweep : Sweep.in(result)) {
            shown.merge(
                    List.of(Wording.title(sweep.best()), sweep.ofPair() ? "pair" : shown.size()),
                    sweep,
                    BinaryOperator.minBy(
                            Comparator.comparingDouble(pair -> pair.best().figure())));
        }
        page.table(
                "LLRR",
                List.of("Collective", "On", heading + " bus bandwidth, GB/s", "Best at"),
                shown.values().stream()
                        .map(sweep -> List.of(
                                Markdown.text(sweep.best().id()),
                                Markdown.text(Wording.kind(sweep.best()))
                                        + (sweep.ofPair() ? ", the slowest pair" : ""),
                                Wording.figure(sweep.best().figure()),
                                Numbers.bytes(sweep.best().params().count("bytes"))
                                        + (sweep.levelledOff() ? "" : ", still rising")))
                        .toList());
    }

    /** The libraries' folders would only tell the reader a user's name. */
    private void versions(Result result) {
        List<String> versions = result.software().entrySet().stream()
                .filter(entry -> entry.getValue() != null && !entry.getValue().contains("/"))
                .map(entry -> Markdown.text(entry.getKey() + " " + entry.getValue()))
                .toList();
        if (!versions.isEmpty()) {
            page.block("Software: " + String.join(", ", versions) + ".");
        }
    }
}
