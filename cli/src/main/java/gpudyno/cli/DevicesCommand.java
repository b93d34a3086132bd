package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.cli.view.InventoryView;
import gpudyno.cli.view.Terminal;
import gpudyno.cli.view.VerdictView;
import gpudyno.cli.worker.CublasChoice;
import gpudyno.cli.worker.Job;
import gpudyno.cli.worker.Supervisor;
import gpudyno.result.Finding;
import gpudyno.result.Json;
import gpudyno.result.Result;
import gpudyno.result.Stated;
import gpudyno.result.Status;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "devices",
        description = "Shows the devices, links and libraries that a run would use.",
        footer = {"", "Example:", "  gpudyno devices --instance p5.48xlarge"})
final class DevicesCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print it as a result without measurements.")
    private boolean json;

    @Mixin
    private BackendOptions backend = new BackendOptions();

    @Mixin
    private StatedOptions stated = new StatedOptions();

    @Override
    public Integer call() {
        Catalog catalog = new Catalog();
        Job job = backend.job(catalog);
        Stated claims = stated.resolve(catalog);
        Terminal err = Terminal.err();
        Supervisor supervisor = new Supervisor(job, 0, line -> err.line("worker: " + line));
        try (Interruption ignored = new Interruption(supervisor);
                supervisor) {
            Survey survey = new Survey(backend, job, claims, supervisor, catalog);
            Optional<String> refusal = survey.refusal();
            if (refusal.isPresent()) {
                Main.complain(refusal.get());
                return Exit.COULD_NOT;
            }
            List<Finding> library = survey
                    .cublas()
                    .flatMap(CublasChoice::obstacle)
                    .map(obstacle -> (obstacle.cause().status() == Status.FAILED
                                    ? Finding.Severity.FAIL
                                    : Finding.Severity.WARN)
                            .finding("no-gemm", "GEMM cannot be measured: " + obstacle.reason(), List.of()))
                    .stream()
                    .toList();
            Result result = survey.result(Optional.empty(), null, library, List.of());
            print(result, Terminal.out());
            return Exit.of(result.findings());
        }
    }

    private void print(Result result, Terminal out) {
        if (json) {
            out.stream().print(Json.pretty(result));
            return;
        }
        InventoryView view = new InventoryView(out);
        view.print(result);
        view.printLinks(result);
        out.line("");
        Optional.ofNullable(result.software().get("cublas_folder"))
                .ifPresent(folder -> out.line("cuBLAS is taken from " + folder));
        new VerdictView(out).printFindings(result.findings());
    }
}
