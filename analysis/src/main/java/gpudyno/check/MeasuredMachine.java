package gpudyno.check;

import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Interconnect;
import gpudyno.catalog.Peaks;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Family;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.PcieLink;
import gpudyno.result.Result;
import gpudyno.series.SeriesSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A result with all that is known about its hardware. */
final class MeasuredMachine {
    final Result result;
    final ExpectedHardware stated;
    final Catalog catalog;
    final Peaks peaks;
    final SeriesSet series;
    final RailAdapters adapters;

    private final Platform platform;
    private final Optional<Instance> instance;
    private final Map<Integer, Optional<Accelerator>> accelerators = new HashMap<>();
    private final Map<List<Integer>, Link> links = new HashMap<>();
    private final Map<Integer, Optional<PcieLink>> pcieLinks = new HashMap<>();

    MeasuredMachine(Result found, ExpectedHardware stated, Catalog catalog) {
        this.stated = stated;
        this.catalog = catalog;
        this.instance = Optional.ofNullable(stated.instance()).flatMap(catalog::findInstance);
        found.devices().forEach(device -> accelerators.put(device.index(), catalog.acceleratorOf(device)));
        found.links().forEach(link -> links.put(pair(link.devices()), link));
        inferBridges(found);
        this.result = found.withLinks(List.copyOf(links.values()));
        this.peaks = new Peaks(catalog, result);
        this.series = new SeriesSet(result);
        this.adapters = new RailAdapters(result);
        this.platform = Platform.of(result);
    }

    Platform platform() {
        return platform;
    }

    static List<Integer> pair(List<Integer> devices) {
        return devices.stream().sorted().toList();
    }

    /** Every GPU that takes part in one of these, in order. */
    static List<Integer> gpus(List<Measurement> measurements) {
        return measurements.stream()
                .flatMap(one -> one.devices().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** A copy between two GPUs, as opposed to a ring or a failure of a whole run. */
    static boolean isPairCopy(Measurement measurement) {
        return measurement.ok()
                && measurement.devices().size() == 2
                && (measurement.is(Metric.P2P_BANDWIDTH) || measurement.is(Metric.P2P_BIDIR));
    }

    static double oneWay(Measurement copy) {
        return copy.figure() / copy.metric().ways();
    }

    Stream<Measurement> ok(Family family) {
        return series.figures().filter(measurement -> measurement.is(family));
    }

    Optional<Accelerator> accelerator(int device) {
        return accelerators.getOrDefault(device, Optional.empty());
    }

    Optional<Accelerator> accelerator(Measurement measurement) {
        return result.deviceOf(measurement).flatMap(device -> accelerator(device.index()));
    }

    Optional<Instance> instance() {
        return instance;
    }

    Optional<Accelerator> statedAccelerator() {
        return Optional.ofNullable(stated.gpu())
                .or(() -> instance().map(Instance::accelerator))
                .flatMap(catalog::findAccelerator);
    }

    /** Whether the reader of a log has noted this. */
    boolean noted(String kind) {
        return result.findings().stream().anyMatch(finding -> finding.kind().equals(kind));
    }

    /** A log that shows only some GPUs, by their addresses, does not show their numbers. */
    String title(List<Integer> devices) {
        List<String> addresses = devices.stream()
                .filter(any -> result.origin() == Origin.IMPORTED && platform == Platform.CUDA)
                .flatMap(gpu -> result.device(gpu).map(Device::board).map(Device.Board::pciBusId).stream())
                .toList();
        if (addresses.size() == devices.size() && !result.listsAllDevices()) {
            return (devices.size() == 1 ? "GPU " : "GPUs ") + Formats.some(addresses, ", ");
        }
        return Formats.devices(devices)
                + (devices.size() == 1 && addresses.size() == 1 ? " (" + addresses.get(0) + ")" : "");
    }

    /** One node's network rate: as stated, or as its instance type has it, or as its adapters say. */
    Optional<Double> networkGbPerSecond() {
        return Optional.ofNullable(stated.networkGbPerSecond())
                .or(() -> instance().map(Instance::networkGbPerSecond))
                .or(adapters::nodeGbPerSecond);
    }

    String model(Measurement measurement) {
        return result.deviceOf(measurement)
                .map(device -> requireNonNullElse(device.accelerator(), device.model()))
                .orElse("");
    }

    Optional<Link> link(List<Integer> devices) {
        return Optional.ofNullable(links.get(pair(devices)));
    }

    /** The NVLinks between two GPUs, as seen or as their model makes certain. */
    Optional<Integer> nvlinks(List<Integer> devices) {
        return link(devices)
                .map(Link::nvlinks)
                .or(() -> accelerator(devices.get(0)).flatMap(Accelerator::certainNvlinks));
    }

    boolean staged(Measurement copy) {
        return copy.params().is(Param.PEER_ACCESS, false) || copy.params().is(Param.PEER_REQUESTED, false);
    }

    /** The PCIe link that a GPU really has, as far as that is known. */
    Optional<PcieLink> pcie(Device device) {
        return pcieLinks.computeIfAbsent(
                device.index(),
                unused -> Optional.ofNullable(device.pcieUnderLoad())
                        .or(() -> device.fromBoard(Device.Board::pcieMax))
                        .or(() -> instance()
                                .filter(type -> type.pcieGeneration() != null || type.pcieWidth() != null)
                                .flatMap(type -> catalog.machine(type).pcie()))
                        .filter(link ->
                                !superchip(device) && Platform.of(device).monitored()));
    }

    /** The narrowest hop from a GPU to the CPU, as sysfs showed it or as the instance type is wired. */
    Optional<PcieLink> hostPath(Device device) {
        PcieLink beyondOwn = device.fromBoard(Device.Board::hostPath).orElse(PcieLink.FASTEST_ROOT_PORT);
        PcieLink usual = instance().map(Instance::hostPath).orElse(PcieLink.FASTEST_ROOT_PORT);
        return ownLink(device).map(own -> own.narrower(beyondOwn).narrower(usual));
    }

    /** The GPU's PCIe link, or its card's rating where that is not known. */
    Optional<PcieLink> ownLink(Device device) {
        return pcie(device).or(() -> accelerator(device.index()).flatMap(Accelerator::pcie));
    }

    /** The number of NVLink domains that these GPUs are in, if the driver named one for each. */
    Optional<Long> nvlinkDomains(List<Integer> devices) {
        Set<Integer> wanted = Set.copyOf(devices);
        List<String> named = result.devices().stream()
                .filter(device -> wanted.contains(device.index()))
                .flatMap(device -> device.fromBoard(Device.Board::nvlinkDomain).stream())
                .toList();
        return Optional.of(named.stream().distinct().count())
                .filter(any -> !named.isEmpty() && named.size() == wanted.size());
    }

    boolean usesSockets() {
        return result.software().getOrDefault("nccl_network", "").equalsIgnoreCase("Socket");
    }

    /** Who can mend the hardware. A machine of no known instance type may be its user's own. */
    String operator() {
        return instance().isPresent() ? "the provider" : "whoever runs the machine";
    }

    boolean superchip(Device device) {
        return accelerator(device.index()).map(Accelerator::superchip).orElseGet(device::superchip);
    }

    /** Whether none of these is a MIG slice or vGPU. */
    boolean whole(List<Integer> devices) {
        return devices.stream()
                .allMatch(gpu -> result.device(gpu).map(Device::slice).isEmpty());
    }

    /** Of cards with optional bridges, a pair that beats PCIe has one. */
    private void inferBridges(Result found) {
        found.measurements().stream()
                .filter(copy -> isPairCopy(copy) && !copy.params().is(Param.PEER_REQUESTED, false))
                .collect(Collectors.toMap(copy -> pair(copy.devices()), MeasuredMachine::oneWay, Math::max))
                .forEach((pair, best) -> accelerator(pair.get(0))
                        .filter(card -> card.interconnect() == Interconnect.NVLINK_PAIRS
                                && link(pair).map(Link::nvlinks).isEmpty())
                        .ifPresent(card -> links.put(
                                pair,
                                new Link(
                                        pair,
                                        link(pair).map(Link::peerAccess).orElse(null),
                                        best > card.hostLinkGbPerSecond().orElseThrow()
                                                ? card.count(Quantity.NVLINK_LINKS)
                                                : 0,
                                        null))));
    }
}
