package gpudyno.cli;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Catalog;
import gpudyno.check.Analysis;
import gpudyno.check.Checker;
import gpudyno.cli.view.Terminal;
import gpudyno.compare.ClusterVerdict;
import gpudyno.host.Build;
import gpudyno.probe.Formats;
import gpudyno.report.HtmlReport;
import gpudyno.report.ReportedResult;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import gpudyno.runner.cluster.AcceptanceListener;
import gpudyno.runner.worker.WorkerManager;
import gpudyno.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Saves and judges the results of an acceptance as they come. Of each node it keeps only a summary. */
final class AcceptanceOutput implements AcceptanceListener {

    private final AcceptanceFolder folder;
    private final VerdictOptions options;
    private final DetailOptions detail;
    private final BadNodesOption badNodes;
    private final Catalog catalog;
    private final WorkerManager workers;
    private final HtmlReport.Examiner examiner;
    private final Map<String, ReportedResult> nodes = new HashMap<>();
    private Optional<ClusterVerdict> ofNodes = Optional.empty();
    private boolean unsaved;

    AcceptanceOutput(
            AcceptanceFolder folder,
            VerdictOptions options,
            DetailOptions detail,
            BadNodesOption badNodes,
            Catalog catalog,
            WorkerManager workers) {
        this.folder = folder;
        this.options = options;
        this.detail = detail;
        this.badNodes = badNodes;
        this.catalog = catalog;
        this.workers = workers;
        this.examiner = new HtmlReport.Examiner(ExpectedHardware.NOTHING, options.strict(), catalog);
    }

    @Override
    public void notice(String message) {
        Terminal.err().line(message);
    }

    @Override
    public void node(Result result) {
        String name = requireNonNull(result.label());
        save(() -> folder.saveNode(name, result));
        nodes.put(
                name,
                examiner.examine(new SourcedResult(result), folder.fileOf(name).toString()));
        ofNodes = Optional.empty();
    }

    /** Until the end no node is cleared, so a job that is killed leaves all of them listed. */
    @Override
    public void partial(Result job) {
        folder.savePartialJob(job);
        save(() -> badNodes.save(job.nodeNames()));
    }

    @Override
    public Set<String> failed(Result job) {
        return judge(analyse(job), false).failed();
    }

    @Override
    public int finished(Result job) {
        save(() -> folder.saveJob(job));
        Analysis analysis = analyse(job);
        ClusterVerdict.Outcome outcome = judge(analysis, options.strict());
        Verdict verdict = outcome.verdict();
        save(() -> badNodes.save(outcome.notCleared()));
        save(() -> options.save(verdict, "run"));
        if (!nodes.isEmpty()) {
            save(() -> folder.savePage(
                    examiner.report(inOrder(job), verdict, Build.version()).html()));
        }
        // The job of a single node has no figures of its own.
        Analysis shown = job.nodeNames().size() == 1
                ? inOrder(job).stream()
                        .flatMap(node -> node.detail().stream())
                        .findFirst()
                        .orElse(analysis)
                : analysis;
        detail.view(Terminal.out()).print(List.of(shown), withNotes(verdict, shown));
        if (!folder.leftFromEarlier().isEmpty()) {
            notice("These results in the folder are of an earlier run: "
                    + Formats.some(folder.leftFromEarlier(), ", "));
        }
        notice(RunOutput.took(job) + " Saved "
                + (nodes.isEmpty() ? folder.path() : folder.page() + ", and the results beside it"));
        if (unsaved) {
            return Exit.USAGE;
        }
        // After a signal this process ends with the signal's status, so the code is only for the other ranks.
        return workers.interrupted() ? Exit.COULD_NOT : VerdictOptions.exitCode(verdict);
    }

    /** The verdict leaves out each node's notes, for which there is room beside a single node's table. */
    private static Verdict withNotes(Verdict verdict, Analysis shown) {
        Stream<Finding> notes = shown.findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.INFO
                        && shown.result().nodeNames().isEmpty())
                .map(finding -> finding.withLabel(null).at(null, null));
        return new Verdict(
                verdict.outcome(),
                verdict.summary(),
                Stream.concat(notes, verdict.findings().stream()).distinct().toList());
    }

    private Analysis analyse(Result job) {
        return Checker.analyse(new SourcedResult(job), ExpectedHardware.NOTHING, catalog);
    }

    private ClusterVerdict.Outcome judge(Analysis job, boolean strict) {
        if (ofNodes.isEmpty()) {
            ofNodes = Optional.of(new ClusterVerdict(
                    inOrder(job.result()).stream().map(ReportedResult::summary).toList()));
        }
        return ofNodes.orElseThrow().with(job, strict);
    }

    private List<ReportedResult> inOrder(Result job) {
        return job.nodeNames().stream()
                .filter(nodes::containsKey)
                .map(nodes::get)
                .toList();
    }

    /** A file that cannot be written must not cost the others, or the verdict. */
    private void save(Runnable write) {
        try {
            write.run();
        } catch (InputException e) {
            Main.printError(requireNonNull(e.getMessage()));
            unsaved = true;
        }
    }
}
