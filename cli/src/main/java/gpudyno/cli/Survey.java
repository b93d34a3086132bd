package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.cli.cluster.LocalMember;
import gpudyno.cli.worker.Job;
import gpudyno.cli.worker.LibraryChoice;
import gpudyno.cli.worker.Supervisor;
import gpudyno.cuda.blas.CublasInstall;
import gpudyno.cuda.nccl.NcclInstall;
import gpudyno.host.FabricVariables;
import gpudyno.host.HostFacts;
import gpudyno.host.SystemFiles;
import gpudyno.preflight.JobLog;
import gpudyno.preflight.Preflight;
import gpudyno.preflight.Site;
import gpudyno.preflight.Stack;
import gpudyno.preflight.Variables;
import gpudyno.preflight.Version;
import gpudyno.probe.DeviceChoice;
import gpudyno.probe.Inventory;
import gpudyno.probe.Obstacle;
import gpudyno.probe.Plan;
import gpudyno.probe.Wording;
import gpudyno.result.Cause;
import gpudyno.result.Device;
import gpudyno.result.Finding;
import gpudyno.result.Host;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.PcieLink;
import gpudyno.result.Result;
import gpudyno.result.Run;
import gpudyno.result.Stated;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine as a first worker found it, with its devices named and checked against what the user stated. */
final class Survey implements LocalMember.Premises {
    private final BackendOptions options;
    private final Job job;
    private final Supervisor supervisor;
    private final Stated stated;
    private final Optional<Machine> model;
    private final Optional<Host> host;
    private final Optional<String> instance;
    private final Inventory inventory;
    private @Nullable LibraryChoice<CublasInstall> cublas;
    private @Nullable LibraryChoice<NcclInstall> nccl;
    private final Catalog catalog;
    private final Map<String, String> fabricSoftware = new HashMap<>();

    /** A process {@code ofJob} measures only collectives. */
    Survey(BackendOptions options, Job job, boolean ofJob, Stated stated, Supervisor supervisor, Catalog catalog) {
        this.options = options;
        this.job = job;
        this.supervisor = supervisor;
        this.stated = stated;
        this.catalog = catalog;
        this.model = options.mockMachine(catalog);
        HostFacts facts = new HostFacts(SystemFiles.LIVE);
        this.host = model.isPresent() ? Optional.empty() : Optional.of(facts.host());
        Inventory found = supervisor.open();
        Stated ofNode = new Stated(stated.gpu(), stated.instance(), null, null);
        Identification identified =
                Identification.of(found.devices(), job.devices().equals(DeviceChoice.ALL), ofNode, catalog);
        List<Finding> findings = Stream.of(
                        found.findings(), identified.findings(), ofJob ? List.<Finding>of() : Plan.warnings(found))
                .flatMap(List::stream)
                .toList();
        this.inventory = new Inventory(
                model.isPresent() ? Origin.MOCK : found.origin(),
                found.software(),
                identified.devices(),
                found.links(),
                findings);
        this.instance = Optional.ofNullable(stated.instance())
                .or(() -> (model.isPresent()
                                ? model.get().instance()
                                : facts.productName().flatMap(catalog::findInstance))
                        .map(Instance::type));
    }

    Inventory inventory() {
        return inventory;
    }

    @Nullable
    Host host() {
        return host.orElse(null);
    }

    /** Why the devices that the user asked for are not there. */
    Optional<String> refusal() {
        if (options.choice() == BackendOptions.Choice.NEURON) {
            return Optional.of("this version has no Neuron backend");
        }
        boolean unusable =
                inventory.findings().stream().anyMatch(finding -> finding.kind().equals(Inventory.UNUSABLE));
        boolean named = options.choice() == BackendOptions.Choice.CUDA
                || !job.devices().named().isEmpty();
        List<Integer> absent = job.devices().named().stream()
                .filter(index -> job.devices().shares() == 1)
                .filter(index -> !inventory.indices().contains(index))
                .toList();
        String explanation = inventory.findings().stream()
                .filter(finding -> Set.of(Inventory.UNUSABLE, Inventory.NO_GPU).contains(finding.kind()))
                .map(Finding::message)
                .collect(Collectors.joining("; "));
        if (inventory.devices().isEmpty() && (unusable || named) && !explanation.isEmpty()) {
            return Optional.of(explanation);
        }
        return absent.isEmpty() || unusable
                ? Optional.empty()
                : Optional.of("--devices names " + Wording.devices(absent)
                        + ", which this machine lacks; `gpudyno devices` lists its own");
    }

    /** Absent unless the backend is CUDA. The search and its test GEMM happen when this is first called. */
    Optional<LibraryChoice<CublasInstall>> cublas() {
        if (cublas == null && needsLibraries()) {
            cublas = LibraryChoice.cublas(CublasInstall.in(options.libraryFolders()), inventory, supervisor);
        }
        return Optional.ofNullable(cublas);
    }

    /** Likewise. */
    Optional<LibraryChoice<NcclInstall>> nccl() {
        if (nccl == null && needsLibraries()) {
            nccl = LibraryChoice.nccl(NcclInstall.in(options.libraryFolders()), inventory, supervisor);
        }
        return Optional.ofNullable(nccl);
    }

    @Override
    public Optional<Obstacle> obstacle() {
        if (supervisor.interrupted()) {
            return Optional.of(Obstacle.INTERRUPTED);
        }
        return inventory.devices().isEmpty()
                ? Optional.of(new Obstacle(Cause.ABANDONED, "it has no GPU"))
                : nccl().flatMap(LibraryChoice::obstacle);
    }

    @Override
    public Result describe(boolean acrossNodes) {
        List<Finding> findings = new ArrayList<>();
        if (inventory.devices().isEmpty() && !supervisor.interrupted()) {
            findings.add(Finding.fail(Inventory.UNUSABLE, refusal().orElse("no GPU was found")));
        }
        host.filter(known -> known.cpus() < inventory.devices().size())
                .ifPresent(
                        known -> findings.add(
                                Finding.warn(
                                        "few-cpus",
                                        "a process may use only " + known.cpus() + " CPUs for its "
                                                + inventory.devices().size()
                                                + " GPUs, which slows small collectives; give srun --cpus-per-task, or mpirun --bind-to none")));
        if (acrossNodes) {
            Optional<SystemFiles> files = host.map(real -> SystemFiles.LIVE);
            Stated site = new Stated(null, instance.orElse(null), null, stated.networkGbPerSecond());
            Site found = Site.of(site, Variables.of(variables()), told(), JobLog.NONE, files, System.getenv(), catalog);
            fabricSoftware.putAll(found.stack().software());
            findings.addAll(Preflight.findings(found));
        }
        return result(Optional.empty(), null, findings, List.of());
    }

    Result result(
            Optional<String> label, @Nullable Run run, List<Finding> laterFindings, List<Measurement> measurements) {
        List<LibraryChoice<?>> libraries = Stream.<LibraryChoice<?>>concat(
                        Stream.ofNullable(cublas), Stream.ofNullable(nccl))
                .toList();
        Map<String, String> software = new HashMap<>(inventory.software());
        software.putAll(Map.of("gpudyno", Main.version(), "java", System.getProperty("java.version")));
        software.putAll(fabricSoftware);
        libraries.forEach(chosen -> software.putAll(chosen.software()));
        Stream<Finding> passedOver = libraries.stream()
                .filter(chosen -> chosen.install().isPresent())
                .flatMap(chosen -> chosen.rejections().stream())
                .map(rejection -> Finding.info("library-passed-over", rejection.reason()));
        return new Result(
                Result.SCHEMA_VERSION,
                libraries.stream().anyMatch(LibraryChoice::standIn) ? Origin.MOCK : inventory.origin(),
                label.or(() -> model.map(machine -> "mock-" + machine.name()))
                        .or(() -> host.map(Host::name))
                        .orElse("unnamed"),
                instance.orElse(null),
                run,
                stated,
                host(),
                software,
                variables(),
                List.of(),
                inventory.devices().stream()
                        .map(device -> withLinkUnderLoad(device, measurements))
                        .toList(),
                inventory.links(),
                Stream.of(inventory.findings().stream(), passedOver, laterFindings.stream())
                        .flatMap(Function.identity())
                        .toList(),
                measurements);
    }

    private Stack told() {
        Optional<Version> loaded = Optional.ofNullable(nccl)
                .map(chosen -> chosen.software().get("nccl"))
                .flatMap(Version::parse);
        return new Stack(Optional.empty(), Optional.empty(), loaded, false);
    }

    private boolean needsLibraries() {
        return job.kind() == Job.Kind.CUDA && !inventory.devices().isEmpty();
    }

    private static Map<String, String> variables() {
        return FabricVariables.inForce(System.getenv(), SystemFiles.LIVE);
    }

    private static Device withLinkUnderLoad(Device device, List<Measurement> measurements) {
        return measurements.stream()
                .filter(measurement -> measurement.id().startsWith("host."))
                .flatMap(measurement -> measurement.telemetry().stream())
                .filter(telemetry -> telemetry.device() == device.index())
                .flatMap(telemetry -> telemetry.pcie().stream())
                .max(Comparator.comparingDouble(PcieLink::oneWayGbPerSecond))
                .map(device::withPcieUnderLoad)
                .orElse(device);
    }
}
