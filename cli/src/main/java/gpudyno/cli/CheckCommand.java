package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.check.Analysis;
import gpudyno.check.Checker;
import gpudyno.cli.view.Terminal;
import gpudyno.compare.BaselineCheck;
import gpudyno.compare.Tolerance;
import gpudyno.contribute.ContributedResults;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.InputException;
import gpudyno.result.SourcedResult;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Says whether the figures are right for this hardware, and why not.",
        footer = {
            "",
            "Examples:",
            "  gpudyno check result.json",
            "  gpudyno check job.log nvidia-smi.txt dmesg.txt",
            "  gpudyno check all_reduce.log p2p.log --gpu a100-sxm4-80gb",
            "  gpudyno check result.json --baseline good-node.json --tolerance 5%%"
        })
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Results, each judged by itself, or logs, which count as one machine; - is stdin.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--json", description = "Print the verdict as JSON.")
    private boolean json;

    @Option(names = "--baseline", paramLabel = "RESULT", description = "Also judge against this known-good node.")
    private @Nullable String baseline;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "How much slower than the baseline is still right; 5%% by default.")
    private @Nullable String tolerance;

    @Mixin
    private VerdictOptions verdict = new VerdictOptions();

    @Mixin
    private DetailOptions detail = new DetailOptions();

    @Mixin
    private ExpectedHardwareOptions stated = new ExpectedHardwareOptions();

    @Override
    public Integer call() {
        Catalog catalog = stated.catalog();
        ExpectedHardware expected = stated.resolve(catalog);
        if (baseline == null && tolerance != null) {
            throw new InputException("--tolerance needs --baseline");
        }
        if ("-".equals(baseline) && files.contains("-")) {
            throw new InputException("stdin can be the baseline or what is judged, not both");
        }
        Tolerance allowed = tolerance == null ? Tolerance.USUAL : Tolerance.parse(tolerance);
        verdict.validate(
                Stream.concat(files.stream(), Stream.ofNullable(baseline)).toList());
        List<SourcedResult> inputs = InputFiles.read(files).all(expected, catalog);
        List<Analysis> analyses = baseline == null
                ? inputs.stream()
                        .map(input -> Checker.analyse(input, expected, catalog))
                        .toList()
                : new BaselineCheck(
                                InputFiles.readOne(baseline, expected, catalog).result(),
                                baseline,
                                allowed,
                                expected,
                                catalog)
                        .analyse(inputs);
        Verdict judged = ContributedResults.bundled()
                .withReferences(Analysis.verdict(analyses, verdict.strict()), inputs, expected, catalog);
        return verdict.deliver(
                judged, "check", json, () -> detail.view(Terminal.out()).print(analyses, judged));
    }
}
