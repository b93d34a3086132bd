package gpudyno.cli;

import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Machine;
import gpudyno.cli.worker.Job;
import gpudyno.cuda.blas.CublasInstall;
import gpudyno.cuda.blas.CublasSearch;
import gpudyno.mock.Fault;
import gpudyno.result.InputException;
import gpudyno.result.Keyword;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which devices to open, and how. */
final class BackendOptions {
    enum Choice implements Keyword {
        AUTO,
        CUDA,
        NEURON,
        CPU
    }

    @Option(names = "--backend", paramLabel = "NAME", description = "auto (the default), cuda or cpu.")
    private String backend = "auto";

    @Option(
            names = "--devices",
            paramLabel = "INDEX",
            split = ",",
            description = "Use only these of the visible devices.")
    private List<String> devices = new ArrayList<>();

    @Option(
            names = "--library-path",
            paramLabel = "DIR",
            split = ":",
            description = "Take cuBLAS from here, and search nowhere else.")
    private List<Path> libraryPath = new ArrayList<>();

    @Option(
            names = "--mock",
            paramLabel = "MACHINE",
            description = "Use a model: an instance type (p5.48xlarge), or a count and an accelerator (4xt4).")
    private @Nullable String mock;

    @Option(names = "--seed", paramLabel = "N", description = "The seed of the model's noise; 0 by default.")
    private @Nullable Long seed;

    @Option(
            names = "--fault",
            paramLabel = "FAULT",
            split = ",",
            description = "Give the model a fault: " + Fault.FORMS + ".")
    private List<String> faults = new ArrayList<>();

    Choice choice() {
        return Arguments.keyword("backend", backend, Choice.values());
    }

    Optional<Machine> mockMachine(Catalog catalog) {
        return Optional.ofNullable(mock).map(catalog::machine);
    }

    /** Checks all these options, so that a mistake is found before anything starts. */
    Job job(Catalog catalog) {
        List<Integer> indices = Arguments.devices(devices);
        if (!libraryPath.isEmpty() && cublasCandidates().isEmpty()) {
            throw new InputException("--library-path has no libcublasLt.so.12 or libcublasLt.so.13 in " + libraryPath);
        }
        if (mock != null) {
            if (choice() != Choice.AUTO) {
                throw new InputException("--mock is a backend of its own; leave out --backend");
            }
            int gpus = catalog.machine(mock).count();
            faults.forEach(fault -> Fault.parse(fault, gpus));
            return new Job(Job.Kind.MOCK, indices, new Job.Mock(mock, faults, requireNonNullElse(seed, 0L)));
        }
        if (seed != null || !faults.isEmpty()) {
            throw new InputException("--seed and --fault need --mock");
        }
        if (choice() == Choice.CPU && !indices.isEmpty()) {
            throw new InputException("--backend cpu has no devices; leave out --devices");
        }
        return choice() == Choice.AUTO || choice() == Choice.CUDA ? new Job(Job.Kind.CUDA, indices, null) : Job.HOST;
    }

    List<CublasInstall> cublasCandidates() {
        return CublasSearch.in(libraryPath.isEmpty() ? CublasSearch.usualFolders(System.getenv()) : libraryPath);
    }
}
