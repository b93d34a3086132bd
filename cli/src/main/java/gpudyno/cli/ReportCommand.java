package gpudyno.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import gpudyno.catalog.Catalog;
import gpudyno.cli.view.Terminal;
import gpudyno.cli.view.VerdictView;
import gpudyno.host.Build;
import gpudyno.report.HtmlReport;
import gpudyno.report.ReportedResult;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.verdict.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Writes one HTML page with the verdict and charts, which works offline.",
        footer = {
            "",
            "Examples:",
            "  gpudyno report result.json -o report.html",
            "  gpudyno report before.json after.json -o change.html",
            "  gpudyno report fleet/ -o fleet.html"
        })
final class ReportCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE|DIR",
            arity = "1..*",
            description =
                    "Results, logs or folders; - is stdin. Logs of different tests count as one machine, unless in a folder.")
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The page to write; - is stdout.")
    private String output = "-";

    @Option(names = "--strict", description = "Fail on warnings too.")
    private boolean strict;

    @Mixin
    private ExpectedHardwareOptions stated = new ExpectedHardwareOptions();

    @Override
    public Integer call() {
        HeapTrimmer.start();
        Catalog catalog = stated.catalog();
        ExpectedHardware expected = stated.resolve(catalog);
        List<String> named = paths.stream().filter(path -> !isFolder(path)).toList();
        List<String> found = paths.stream()
                .filter(ReportCommand::isFolder)
                .flatMap(folder -> InputFiles.resultsBelow(List.of(folder)).stream())
                .toList();
        OutputFile destination = new OverwriteCheck(
                        Stream.concat(named.stream(), found.stream()).toList())
                .allow(output, OverwriteCheck.Kind.PAGE);

        HtmlReport.Examiner examiner = new HtmlReport.Examiner(expected, strict, catalog);
        List<ReportedResult> machines =
                new ArrayList<>(InputFiles.read(named).apartIfRepeated(expected, catalog).parallelStream()
                        .map(input -> examiner.examine(input, input.file().orElse("the logs")))
                        .toList());
        MachineFiles<ReportedResult> fleet = MachineFiles.read(found, expected, catalog, examiner::examine);
        machines.addAll(fleet.ordered(paths, ReportedResult::summary));
        List<Finding> problems = fleet.unreadable();
        if (machines.isEmpty()) {
            throw new InputException(problems.get(0).message());
        }
        return deliver(examiner.report(machines, problems, Build.version()), problems, destination);
    }

    private static int deliver(HtmlReport report, List<Finding> problems, OutputFile destination) {
        byte[] page = report.html().getBytes(UTF_8);
        Optional<Path> file = destination.write(stream -> stream.write(page), "", Terminal.out());
        new VerdictView(Terminal.err()).print(new Verdict(report.outcome(), report.summary(), problems));
        file.ifPresent(path -> Terminal.err().line("Saved " + path));
        return report.outcome() == Verdict.Outcome.FAIL ? Exit.FAILED : Exit.OK;
    }

    private static boolean isFolder(String path) {
        return Files.isDirectory(OutputFile.path(path));
    }
}
