package gpudyno.cli;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Catalog;
import gpudyno.compare.Comparison;
import gpudyno.compare.ResultSummary;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.InputException;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Shows how a machine changed over time, or names the outliers in a fleet.",
        footer = {"", "Examples:", "  gpudyno compare before.json after.json", "  gpudyno compare fleet/"})
final class CompareCommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "FILE|DIR",
            arity = "1..*",
            description = "Results or logs, a machine each, or folders of them; - is stdin.")
    private List<String> paths = new ArrayList<>();

    @Option(names = "--json", description = "Print the verdict as JSON.")
    private boolean json;

    @Mixin
    private VerdictOptions verdict = new VerdictOptions();

    @Mixin
    private BadNodesOption badNodes = new BadNodesOption();

    @Mixin
    private ExpectedHardwareOptions stated = new ExpectedHardwareOptions();

    @Override
    public Integer call() {
        HeapTrimmer.start();
        Catalog catalog = stated.catalog();
        ExpectedHardware expected = stated.resolve(catalog);
        // The list of an earlier comparison may lie in the fleet's folder.
        List<String> files = InputFiles.resultsBelow(paths).stream()
                .filter(file -> paths.contains(file) || !badNodes.isList(file))
                .toList();
        OverwriteCheck outputs = new OverwriteCheck(files);
        verdict.validate(outputs, UnaryOperator.identity());
        badNodes.validate(outputs, UnaryOperator.identity());
        HostNames hosts = new HostNames();
        ResultSummary.Maker maker = new ResultSummary.Maker(expected, catalog);
        MachineFiles<ResultSummary> fleet = MachineFiles.read(files, expected, catalog, (input, file) -> {
            hosts.add(file, input.result());
            return maker.of(input.result(), file);
        });
        if (fleet.machines().size() < 2 && !fleet.unreadable().isEmpty()) {
            throw new InputException(fleet.unreadable().get(0).message());
        }
        List<ResultSummary> machines = fleet.ordered(paths, summary -> summary);
        Verdict compared = Comparison.of(machines, fleet.unreadable(), verdict.strict());
        if (badNodes.given()) {
            Map<String, Set<Integer>> bad =
                    new LinkedHashMap<>(Comparison.notCleared(machines, compared, verdict.strict()));
            fleet.unreadable().forEach(finding -> bad.put(requireNonNull(finding.file()), Set.of()));
            badNodes.save(bad.entrySet().stream()
                    .flatMap(file -> hosts.of(file.getKey(), file.getValue()))
                    .toList());
        }
        return verdict.deliver(compared, "compare", json);
    }
}
