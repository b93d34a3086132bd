package gpudyno.runner;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.host.Build;
import gpudyno.host.FabricVariables;
import gpudyno.host.HostFacts;
import gpudyno.host.NumaAffinity;
import gpudyno.host.SystemFiles;
import gpudyno.probe.Formats;
import gpudyno.probe.Inventory;
import gpudyno.probe.Plan;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.Host;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.Result;
import gpudyno.result.Run;
import gpudyno.runner.worker.Supervisor;
import gpudyno.runner.worker.Target;
import gpudyno.vendor.LibraryChoice;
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
public final class NodeDiscovery {
    private final Target target;
    private final Supervisor supervisor;
    private final ExpectedHardware stated;
    private final Optional<Host> host;
    private final Optional<String> instance;
    private final Inventory inventory;
    private final Map<String, String> otherSoftware = new HashMap<>();

    /** A process {@code ofJob} measures only collectives, and may have only a share of its node's GPUs. */
    public NodeDiscovery(Supervisor supervisor, boolean ofJob, ExpectedHardware stated, Catalog catalog) {
        this.target = supervisor.target();
        this.supervisor = supervisor;
        this.stated = stated;

        Optional<Machine> model = target.model();
        HostFacts facts = new HostFacts(SystemFiles.LIVE);
        this.host = model.isPresent() ? Optional.empty() : Optional.of(facts.host());
        Inventory found = supervisor.inventory();
        ExpectedHardware ofNode =
                found.devices().isEmpty() && !found.leftAlone().isEmpty()
                        ? ExpectedHardware.NOTHING
                        : new ExpectedHardware(stated.gpu(), stated.instance(), null, null);
        Identification identified = Identification.of(
                found.devices(),
                !ofJob
                        && target.devices().named().isEmpty()
                        && found.leftAlone().isEmpty(),
                ofNode,
                catalog);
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

    /** Warns if collectives have fewer CPUs than ranks even without the launcher's binding, which their threads undo. */
    List<Finding> fewCpus() {
        int gpus = inventory.devices().size();
        return host
                .filter(real -> real.cpus() < gpus)
                .map(real -> NumaAffinity.cpusWidenedTo(gpus))
                .filter(cpus -> cpus < gpus)
                .map(
                        cpus -> Finding.warn(
                                "few-cpus",
                                "a process may use only " + cpus + " CPUs for its " + gpus
                                        + " GPUs, which slows small collectives; give srun --cpus-per-task, or the container more CPUs"))
                .stream()
                .toList();
    }

    /** Why the devices that the user asked for are not there. */
    public Optional<String> refusal() {

        boolean unusable =
                inventory.findings().stream().anyMatch(finding -> finding.kind().equals(Inventory.UNUSABLE));
        boolean named = target.required() || !target.devices().named().isEmpty();
        List<Integer> absent = target.devices().named().stream()
                .filter(index -> target.devices().shares() == 1)
                .filter(index -> !inventory.indices().contains(index)
                        && !inventory.leftAlone().contains(index))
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
                : Optional.of("--devices names " + Formats.about(inventory.devices(), Formats.devices(absent))
                        + ", which this machine lacks; `gpudyno devices` lists its own");
    }

    /** A result without measurements, which says what a run would lack. */
    public Result listing() {
        return result(Optional.empty(), null, supervisor.setup().missingSoftware(), List.of());
    }

    void addSoftware(Map<String, String> versions) {
        otherSoftware.putAll(versions);
    }

    Result result(
            Optional<String> label, @Nullable Run run, List<Finding> laterFindings, List<Measurement> measurements) {
        List<LibraryChoice<?>> libraries = supervisor.setup().libraries();
        Map<String, String> software = new HashMap<>(inventory.software());
        software.putAll(Map.of("gpudyno", Build.version(), "java", System.getProperty("java.version")));
        software.putAll(otherSoftware);
        libraries.forEach(chosen -> software.putAll(chosen.software()));
        Stream<Finding> passedOver = libraries.stream()
                .filter(chosen -> chosen.install().isPresent())
                .flatMap(chosen -> chosen.rejections().stream())
                .map(rejection -> Finding.info("library-passed-over", rejection.reason()));
        return new Result(
                        Result.SCHEMA_VERSION,
                        libraries.stream().anyMatch(LibraryChoice::standIn) ? Origin.MOCK : inventory.origin(),
                        label.or(() -> target.model().map(machine -> "mock-" + machine.name()))
                                .or(() -> host.map(Host::name))
                                .orElse("unnamed"),
                        instance.orElse(null),
                        run,
                        stated,
                        host(),
                        software,
                        FabricVariables.inForce(System.getenv(), SystemFiles.LIVE),
                        List.of(),
                        inventory.devices(),
                        inventory.links(),
                        Stream.of(inventory.findings().stream(), passedOver, laterFindings.stream())
                                .flatMap(Function.identity())
                                .toList(),
                        List.of(),
                        List.of(),
                        measurements)
                .withLinksUnderLoad();
    }
}
