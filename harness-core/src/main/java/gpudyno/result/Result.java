package gpudyno.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything known about one machine at one time.
 *
 * @param instance the cloud instance type, stated or found
 * @param software versions and library locations by name
 * @param environment the variables of NCCL and libfabric that were in force
 * @param nodeNames by the numbers that the devices give their nodes; only a run of several processes has them
 */
public record Result(
        int schemaVersion,
        Origin origin,
        @Nullable String label,
        @Nullable String instance,
        @Nullable Run run,
        ExpectedHardware stated,
        @Nullable Host host,
        Map<String, String> software,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> environment,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> nodeNames,
        List<Device> devices,
        List<Link> links,
        List<Finding> findings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ErrorCounts> errors,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PortCounts> ports,
        List<Measurement> measurements) {

    public static final int SCHEMA_VERSION = 1;

    /** The kind of the finding that stands for a busy GPU, which is not among the devices. */
    public static final String LEFT_ALONE = "left-alone";

    public Result {
        Fields.require(origin != null, "origin must be measured, mock or imported");
        stated = requireNonNullElse(stated, ExpectedHardware.NOTHING);
        software = Fields.sorted(software);
        Map<String, String> variables = Fields.sorted(environment);
        environment = Secrets.hideIn(variables);
        nodeNames = Fields.orEmpty(nodeNames);
        devices = Fields.orEmpty(devices);
        links = Fields.orEmpty(links);
        findings = Fields.orEmpty(findings).stream()
                .map(finding -> Secrets.hideIn(finding, variables))
                .toList();
        errors = Fields.orEmpty(errors);
        ports = Fields.orEmpty(ports);
        measurements = Fields.orEmpty(measurements);
        Set<Integer> indices = devices.stream().map(Device::index).collect(Collectors.toSet());
        Fields.require(indices.size() == devices.size(), "two devices have the same index");
        Fields.require(
                measurements.stream().allMatch(one -> indices.containsAll(one.devices()))
                        && links.stream().allMatch(link -> indices.containsAll(link.devices()))
                        && errors.stream().allMatch(counts -> indices.contains(counts.device())),
                "a measurement, link or error count names a device that is not listed");
    }

    /** Whether the devices are all that the machine has, and not a choice among them. */
    public boolean listsAllDevices() {
        return (run == null || run.chosenDevices().isEmpty())
                && leftAlone(findings).isEmpty();
    }

    /** The GPUs that these findings say were not opened, since they were busy. */
    public static List<Integer> leftAlone(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.kind().equals(LEFT_ALONE))
                .flatMap(finding -> finding.devices().stream())
                .toList();
    }

    public Optional<Device> device(int index) {
        // Most results list their devices by index, and a check asks for thousands.
        if (index >= 0 && index < devices.size() && devices.get(index).index() == index) {
            return Optional.of(devices.get(index));
        }

        return devices.stream().filter(device -> device.index() == index).findFirst();
    }

    /** The first of the devices that it was measured on. */
    public Optional<Device> deviceOf(Measurement measurement) {
        return measurement.devices().isEmpty()
                ? Optional.empty()
                : device(measurement.devices().get(0));
    }

    /** The nodes that these devices are on, in order. */
    public List<Integer> nodesOf(List<Integer> indices) {
        return indices.stream()
                .flatMap(index -> device(index).stream())
                .map(Device::node)
                .distinct()
                .sorted()
                .toList();
    }

    public String nodeName(int node) {
        return node >= 0 && node < nodeNames.size() ? nodeNames.get(node) : "node-" + node;
    }

    public Result withLinks(List<Link> others) {
        return with(label, devices, others, errors, ports);
    }

    public Result withErrors(List<ErrorCounts> others) {
        return with(label, devices, links, others, ports);
    }

    public Result withLabel(String other) {
        return with(other, devices, links, errors, ports);
    }

    public Result withPorts(List<PortCounts> others) {
        return with(label, devices, links, errors, others);
    }

    public Result withDevices(List<Device> others) {
        return with(label, others, links, errors, ports);
    }

    /** Gives each GPU the best host link that its sensors showed during host copies. */
    public Result withLinksUnderLoad() {
        return withDevices(devices.stream().map(this::withLinkUnderLoad).toList());
    }

    private Device withLinkUnderLoad(Device device) {
        return measurements.stream()
                .filter(measurement -> measurement.is(Family.HOST))
                .flatMap(measurement -> measurement.telemetry().stream())
                .filter(telemetry -> telemetry.device() == device.index())
                .flatMap(telemetry -> telemetry.pcie().stream())
                .max(Comparator.comparingDouble(PcieLink::oneWayGbPerSecond))
                .map(device::withPcieUnderLoad)
                .orElse(device);
    }

    private Result with(
            @Nullable String otherLabel,
            List<Device> otherDevices,
            List<Link> otherLinks,
            List<ErrorCounts> otherErrors,
            List<PortCounts> otherPorts) {
        return new Result(
                schemaVersion,
                origin,
                otherLabel,
                instance,
                run,
                stated,
                host,
                software,
                environment,
                nodeNames,
                otherDevices,
                otherLinks,
                findings,
                otherErrors,
                otherPorts,
                measurements);
    }
}
