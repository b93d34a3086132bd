package gpudyno.report;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Catalog;
import gpudyno.check.Analysis;
import gpudyno.check.Checker;
import gpudyno.compare.Comparison;
import gpudyno.compare.History;
import gpudyno.compare.MachineGroup;
import gpudyno.compare.ResultSummary;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.SourcedResult;
import gpudyno.series.ComputeBreakdown;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A page about one result, several that overlay, or a fleet. */
public final class HtmlReport {
    /** As many as there are colours that stay apart. */
    static final int MOST_OVERLAID = 8;

    private final Overview overview;
    private final List<Section> sections;
    private final String version;

    /** Judges results one by one, and lets go of their measurements once they are a fleet. Safe for several threads. */
    public static final class Examiner {
        private final AtomicInteger count = new AtomicInteger();

        /** Keeps its measurements in any case, since it stands for the machine in a long history. */
        private final AtomicReference<Optional<ReportedResult>> newest = new AtomicReference<>(Optional.empty());

        private final ExpectedHardware stated;
        private final boolean strict;
        private final Catalog catalog;
        private final ResultSummary.Maker maker;

        public Examiner(ExpectedHardware stated, boolean strict, Catalog catalog) {
            this.stated = stated;
            this.strict = strict;
            this.catalog = catalog;
            this.maker = new ResultSummary.Maker(stated, catalog);
        }

        public ReportedResult examine(SourcedResult input, String file) {
            Analysis analysis = Checker.analyse(input, stated, catalog);
            ReportedResult whole = new ReportedResult(
                    maker.of(analysis, file, analysis.verdict(strict)),
                    analysis.verdict(strict),
                    input.result().origin(),
                    Provenance.of(analysis, stated, catalog),
                    Optional.of(analysis),
                    analysis.result().devices().stream().limit(1).toList());
            newest.updateAndGet(known -> known.filter(
                            other -> History.BY_START.compare(other.summary(), whole.summary()) >= 0)
                    .or(() -> Optional.of(whole)));
            return count.incrementAndGet() <= MOST_OVERLAID ? whole : whole.withoutDetail();
        }

        /** {@code unreadable} has a finding for each file that was left out, and {@code version} is gpudyno's. */
        public HtmlReport report(List<ReportedResult> machines, List<Finding> unreadable, String version) {
            List<ReportedResult> withNewest = machines.stream()
                    .map(one -> requireNonNull(newest.get())
                            .filter(whole -> whole.summary().equals(one.summary()))
                            .orElse(one))
                    .toList();
            return new HtmlReport(new MachineList(withNewest), unreadable, Optional.empty(), strict, version);
        }

        /** The page of an acceptance, whose verdict covers these nodes and their network. */
        public HtmlReport report(List<ReportedResult> nodes, Verdict acceptance, String version) {
            return new HtmlReport(new MachineList(nodes), List.of(), Optional.of(acceptance), strict, version);
        }
    }

    private HtmlReport(
            MachineList machineList,
            List<Finding> unreadable,
            Optional<Verdict> acceptance,
            boolean strict,
            String version) {
        List<MachineGroup> machineGroups = new ArrayList<>();
        List<ResultSummary> summaries =
                machineList.machines().stream().map(ReportedResult::summary).toList();
        Optional<Verdict> comparison = summaries.size() > 1
                ? Optional.of(Comparison.of(summaries, unreadable, strict, machineGroups::add))
                : Optional.empty();
        Overlay overlay = machineList.overlay();
        this.version = version;
        this.overview = new Overview(machineList, comparison, acceptance, unreadable, strict);
        this.sections = Stream.of(
                        new HistoryCharts(machineList).section(),
                        new FleetCharts(machineList, machineGroups).section(),
                        new RangeCharts(overlay).section(),
                        new PairCharts(overlay).section(),
                        new TopologyCharts(overlay).section(),
                        new SizeCharts(overlay).section(),
                        computeBreakdowns(overlay),
                        new Section(
                                "gemm",
                                "GEMM and roofline",
                                "",
                                Stream.concat(
                                                new GemmChart(overlay).chart().stream(),
                                                new RooflineChart(overlay).chart().stream())
                                        .toList(),
                                List.of()),
                        new SoakCharts(overlay).soak(),
                        new SoakCharts(overlay).errors(),
                        new SensorCharts(overlay).section(),
                        new FigureTables(overlay).section(),
                        new MethodTables(machineList).section())
                .filter(section -> !section.isEmpty())
                .toList();
    }

    private static Section computeBreakdowns(Overlay overlay) {
        List<Table> tables = new ArrayList<>();
        for (OverlayLayer layer : overlay.layers()) {
            Table table = new Table(
                    overlay.own(layer, ComputeBreakdown.TITLE + (layer.mock() ? " (MOCK)" : "")),
                    ComputeBreakdown.ALIGNMENT,
                    ComputeBreakdown.HEADINGS);
            new ComputeBreakdown(layer.result(), layer.analysis().peaks())
                    .rows()
                    .forEach(row -> table.add(row.toArray(String[]::new)));
            tables.add(table);
        }
        return new Section("tensor", "Tensor cores", ComputeBreakdown.LEGEND, List.of(), tables);
    }

    /** The worst of each machine's latest verdict and of their comparison's. */
    public Verdict.Outcome outcome() {
        return overview.outcome();
    }

    public String summary() {
        return overview.summary();
    }

    public String html() {
        return Page.render(overview, sections, version);
    }
}
