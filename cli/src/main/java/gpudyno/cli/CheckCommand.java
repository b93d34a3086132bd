package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.check.Checker;
import gpudyno.contribute.Contributed;
import gpudyno.importing.Inputs;
import gpudyno.result.Stated;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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
            "  gpudyno check all_reduce.log p2p.log --gpu a100-sxm4-80gb"
        })
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Results, each judged by itself, or logs, which count as one machine; - is stdin.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--json", description = "Print the verdict as JSON.")
    private boolean json;

    @Mixin
    private VerdictOptions verdict = new VerdictOptions();

    @Mixin
    private StatedOptions stated = new StatedOptions();

    @Override
    public Integer call() {
        Catalog catalog = new Catalog();
        Stated claims = stated.resolve(catalog);
        verdict.validate(files);
        List<Inputs.Input> inputs = InputFiles.read(files).all(claims, catalog);
        Verdict judged = Checker.check(inputs, claims, verdict.strict(), catalog);
        return verdict.deliver(Contributed.bundled().withStanding(judged, inputs, claims, catalog), "check", json);
    }
}
