package gpudyno.catalog;

import gpudyno.probe.GemmType;
import gpudyno.probe.PeerRing;
import gpudyno.probe.TensorInstruction;
import gpudyno.result.Device;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Param;
import gpudyno.result.Result;
import gpudyno.result.Slice;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the peak that each measurement of a result should be held against. */
public final class Peaks {

    private final Catalog catalog;
    private final Result result;

    public Peaks(Catalog catalog, Result result) {
        this.catalog = catalog;
        this.result = result;
    }

    /** Absent for a figure that aims at no peak, for a point of a sweep, and on a slice. Part of a chip gets its part. */
    public Optional<Peak> of(Measurement measurement) {
        Metric metric = measurement.metric();
        return result.deviceOf(measurement)
                .filter(device -> metric.has(Metric.Trait.RATED) && !measurement.inSweep() && device.slice() == null)
                .flatMap(device -> switch (metric.ceiling()) {
                    case MEMORY -> memory(device);
                    case GEMM -> GemmType.of(measurement).flatMap(type -> gemm(device, type));
                    case TENSOR -> tensor(measurement).map(TensorRating::peak);
                    case HOST_LINK -> hostLink(device);
                    case PEER_LINK -> weakestHop(measurement);
                    case ALL_LINKS, NONE -> Optional.<Peak>empty();
                })
                .map(peak -> peak.times(metric.ways() * measurement.deviceShare()));
    }

    /** Present for the tensor figures of a whole GPU, unless its datasheet leaves the instruction out. */
    public Optional<TensorRating> tensor(Measurement measurement) {
        Optional<Device> device = result.deviceOf(measurement).filter(whole -> whole.slice() == null);
        Optional<Accelerator> card = device.flatMap(catalog::acceleratorOf);
        return device.map(Device::chip)
                .filter(chip -> chip.smCount() > 0 && chip.clockMhz() > 0)
                .flatMap(chip -> TensorInstruction.of(measurement, chip)
                        .flatMap(instruction -> card.isPresent()
                                ? TensorRating.of(card.get(), instruction)
                                : Optional.of(TensorRating.ofArchitecture(chip, instruction))));
    }

    /** Present for a memory or GEMM figure of a chip whose engines the catalog rates. */
    public Optional<Ceiling> ceiling(Measurement measurement) {
        return result.deviceOf(measurement)
                .flatMap(catalog::acceleratorOf)
                .flatMap(chip -> Ceiling.of(chip, measurement));
    }

    public Optional<Peak> memory(Device device) {
        return catalog.acceleratorOf(device)
                .flatMap(accelerator -> accelerator.value(Quantity.MEMORY_BANDWIDTH))
                .map(Peak::datasheet)
                .or(() -> Optional.ofNullable(device.memory())
                        .flatMap(Device.Memory::pinRateGbPerSecond)
                        .map(Peak::fromAttributes));
    }

    public Optional<Peak> gemm(Device device, GemmType type) {
        Optional<Accelerator> known = catalog.acceleratorOf(device);
        if (known.isPresent()) {
            return known.get().tflops(type).map(Peak::datasheet);
        }
        // A vGPU reports SMs that it has only part of the time.
        return Optional.ofNullable(device.chip())
                .filter(any -> device.slice() != Slice.VGPU)
                .flatMap(chip -> gemmLikeRelatives(chip, type));
    }

    public Optional<Peak> hostLink(Device device) {
        return catalog.acceleratorOf(device)
                .flatMap(Accelerator::hostLinkGbPerSecond)
                .map(Peak::datasheet)
                .or(() -> device.fromBoard(Device.Board::pcieMax)
                        .or(() -> Optional.ofNullable(device.pcieUnderLoad()))
                        .filter(link -> !device.superchip())
                        .map(link -> Peak.fromAttributes(link.oneWayGbPerSecond())));
    }

    /** SMs times clock times the most that any catalogued GPU of this compute capability does per SM and clock. */
    private Optional<Peak> gemmLikeRelatives(Device.Chip chip, GemmType type) {
        return catalog.accelerators().stream()
                .filter(relative ->
                        relative.capability() == chip.capability() && relative.count(Quantity.BOOST_CLOCK) > 0)
                .flatMap(relative -> relative
                        .tflops(type)
                        .map(tflops ->
                                tflops / relative.count(Quantity.SM_COUNT) / relative.count(Quantity.BOOST_CLOCK))
                        .stream())
                .max(Comparator.naturalOrder())
                .map(perSmAndMhz -> Peak.fromAttributes(perSmAndMhz * chip.smCount() * chip.clockMhz()));
    }

    private Optional<Peak> weakestHop(Measurement measurement) {
        boolean staged = measurement.params().is(Param.PEER_ACCESS, false) && !measurement.is(Metric.P2P_RING);
        List<Optional<Peak>> hops = PeerRing.hopsThrough(measurement.devices()).stream()
                .map(hop -> result.device(hop.from())
                        .flatMap(device -> staged ? hostLink(device) : peerLink(device, hop.to())))
                .toList();
        return hops.contains(Optional.<Peak>empty())
                ? Optional.empty()
                : hops.stream().map(Optional::orElseThrow).min(Comparator.comparingDouble(Peak::value));
    }

    private Optional<Peak> peerLink(Device device, int peer) {
        Optional<Link> link = Link.between(result.links(), device.index(), peer);
        Optional<Accelerator> accelerator = catalog.acceleratorOf(device);
        if (link.filter(Link::lacksPeerAccess).isPresent()) {
            return hostLink(device);
        }
        return link.map(Link::nvlinks)
                .or(() -> accelerator.flatMap(Accelerator::certainNvlinks))
                .flatMap(links -> links == 0
                        ? hostLink(device)
                        : accelerator
                                .flatMap(known -> known.nvlinkGbPerSecond(links))
                                .map(Peak::datasheet));
    }
}
