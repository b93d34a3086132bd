package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.cli.view.InventoryView;
import gpudyno.cli.view.Terminal;
import gpudyno.export.Export;
import gpudyno.export.ExportFormat;
import gpudyno.export.ExportRequest;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Result;
import gpudyno.result.ResultReader;
import gpudyno.result.Stated;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
        description = "Writes a performance model's GPU config, and says on stderr where each field came from.",
        footer = {
            "",
            "Examples:",
            "  gpudyno export llm-analysis result.json --gpus 2 -o t4.json",
            "  gpudyno export llm-analysis --peak --instance g4dn.12xlarge"
        })
final class ExportCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FORMAT", description = "llm-analysis.")
    private String format = "";

    @Parameters(index = "1..*", paramLabel = "FILE", description = "Results of like machines; - is stdin.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--gpus", paramLabel = "N", description = "The number of GPUs that work together; all by default.")
    private @Nullable Integer gpus;

    @Option(names = "--peak", description = "Write datasheet peaks, and print the efficiency flags that go with them.")
    private boolean peak;

    @Option(names = "--name", paramLabel = "NAME", description = "The config's name.")
    private @Nullable String name;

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
        Catalog catalog = new Catalog();
        Stated claims = stated.resolve(catalog);
        Destination destination = Destination.of(Optional.of(output));
        Terminal err = Terminal.err();
        List<Result> results = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        for (String file : files) {
            Result result = read(file);
            boolean complete =
                    result.run() == null || result.run().chosenDevices().isEmpty();
            Identification identified = Identification.of(result.devices(), complete, claims, catalog);
            results.add(result.withDevices(identified.devices()));
            findings.addAll(identified.findings());
        }
        new InventoryView(err).printFindings(findings);
        if (findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAIL)) {
            return Exit.FAILED;
        }
        Export export = chosen.export(
                new ExportRequest(results, claims, Optional.ofNullable(gpus), peak, Optional.ofNullable(name)),
                catalog);
        destination.write(export.text(), "", Terminal.out());
        export.notes().forEach(err::line);
        return Exit.OK;
    }

    private Result read(String file) {
        try {
            if (file.equals("-")) {
                return ResultReader.read(System.in, "stdin");
            }
            Path path = Destination.path(file);
            if (Files.isRegularFile(Destination.path(output)) && Files.isSameFile(path, Destination.path(output))) {
                throw new InputException("-o would overwrite the result " + file + "; choose another name");
            }
            try (InputStream input = Files.newInputStream(path)) {
                return ResultReader.read(input, file);
            }
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + Destination.reason(e), e);
        }
    }
}
