package gpudyno.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.cli.view.Terminal;
import gpudyno.cli.view.VerdictView;
import gpudyno.export.Export;
import gpudyno.export.ExportFormat;
import gpudyno.export.ExportRequest;
import gpudyno.importing.Inputs;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Result;
import gpudyno.result.Stated;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Writes a performance model's GPU config, with each field's origin on stderr, or the tables of nccl-tests.",
        footer = {
            "",
            "Examples:",
            "  gpudyno export llm-analysis result.json --gpus 2 -o t4.json",
            "  gpudyno export llm-analysis --peak --instance g4dn.12xlarge",
            "  gpudyno export nccl-tests result.json --gpus 8 --collective all_reduce"
        })
final class ExportCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FORMAT", description = "llm-analysis or nccl-tests.")
    private String format = "";

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Results of like machines, or logs of one; - is stdin.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--gpus", paramLabel = "N", description = "The number of GPUs that work together; all by default.")
    private @Nullable Integer gpus;

    @Option(names = "--peak", description = "Write datasheet peaks, and print the efficiency flags that go with them.")
    private boolean peak;

    @Option(names = "--name", paramLabel = "NAME", description = "The config's name.")
    private @Nullable String name;

    @Option(
            names = "--collective",
            paramLabel = "NAME",
            description = "For nccl-tests: only this one, such as all_reduce.")
    private @Nullable String collective;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the config here and not to stdout.")
    private String output = "-";

    @Mixin
    private StatedOptions stated = new StatedOptions();

    @Override
    public Integer call() {
        ExportFormat chosen = Arguments.keyword("format", format, ExportFormat.values());
        if (collective != null && chosen != ExportFormat.NCCL_TESTS) {
            throw new InputException("only nccl-tests takes --collective");
        }
        Catalog catalog = new Catalog();
        Stated claims = stated.resolve(catalog);
        Destination destination = Destination.of(Optional.of(output));
        Terminal err = Terminal.err();
        List<Result> results = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        InputFiles.protect(files, output);
        for (Inputs.Input input : InputFiles.read(files).all(claims, catalog)) {
            Result result = input.result();
            Identification identified = Identification.of(result, claims, catalog);
            results.add(result.withDevices(identified.devices()));
            findings.addAll(identified.findings());
        }
        new VerdictView(err).printFindings(findings);
        if (findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAIL)) {
            return Exit.FAILED;
        }
        Export export = chosen.export(
                new ExportRequest(
                        results,
                        claims,
                        Optional.ofNullable(gpus),
                        peak,
                        Optional.ofNullable(name),
                        Optional.ofNullable(collective)),
                catalog);
        destination.write(stream -> stream.write(export.text().getBytes(UTF_8)), "", Terminal.out());
        export.notes().forEach(err::line);
        return Exit.OK;
    }
}
