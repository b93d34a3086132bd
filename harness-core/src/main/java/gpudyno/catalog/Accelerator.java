package gpudyno.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import gpudyno.probe.GemmType;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.PcieLink;
import java.util.List;
import java.util.Optional;

/** The datasheet of one GPU or Neuron chip. */
public record Accelerator(
        String id,
        List<Figure> figures,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ConflictingFigure> disputes) {
    public Accelerator {
        disputes = requireNonNullElse(disputes, List.of());
    }

    public Optional<Double> value(Quantity quantity) {
        // Not a stream, since every figure of a result asks several times.
        for (Figure figure : figures) {
            if (figure.quantity() == quantity) {
                return Optional.ofNullable(figure.value());
            }
        }
        return Optional.empty();
    }

    /** A count, which is 0 where the datasheet has none. */
    public int count(Quantity quantity) {
        return value(quantity).orElse(0.0).intValue();
    }

    public List<String> texts(Quantity quantity) {
        return figures.stream()
                .filter(figure -> figure.quantity() == quantity)
                .map(Figure::text)
                .toList();
    }

    public String name() {
        return texts(Quantity.DRIVER_NAME).stream().findFirst().orElse(id);
    }

    /** For a list that shows the id already. */
    public String description() {
        return platform() == Platform.NEURON ? "AWS Neuron chip" : name();
    }

    /** How several of them are usually joined. */
    public Interconnect interconnect() {
        if (platform() == Platform.NEURON) {
            return Interconnect.NEURONLINK;
        }
        return switch (texts(Quantity.NVLINK_SCOPE).stream().findFirst().orElse("none")) {
            case "none" -> Interconnect.PCIE;
            case "mesh" -> Interconnect.NVLINK_MESH;
            case "bridge-pair", "bridge-2-or-4" -> Interconnect.NVLINK_PAIRS;
            default -> Interconnect.NVSWITCH;
        };
    }

    /** Whether every board has NVSwitch or an equal wiring, which a superchip's need not. */
    public boolean alwaysSwitched() {
        return texts(Quantity.NVLINK_SCOPE).contains("switch");
    }

    /** The NVLinks between any two. With meshes and optional bridges, the model alone does not tell. */
    public Optional<Integer> certainNvlinks() {
        return interconnect() == Interconnect.PCIE || alwaysSwitched()
                ? Optional.of(count(Quantity.NVLINK_LINKS))
                : Optional.empty();
    }

    public Platform platform() {
        return count(Quantity.NEURON_CORES) > 0 ? Platform.NEURON : Platform.CUDA;
    }

    /** The figure of its links to other devices. */
    public Quantity linkQuantity() {
        return platform() == Platform.NEURON ? Quantity.NEURONLINK_BANDWIDTH : Quantity.NVLINK_BANDWIDTH;
    }

    /** Whether that figure is known to count both directions. AWS does not say. */
    public boolean linkDirectionStated() {
        return platform() != Platform.NEURON;
    }

    /** Whether a device could be this model, by what its driver says of its processor. */
    public boolean fits(Device device) {
        if (device.neuron() != null) {
            return count(Quantity.NEURON_CORES) == device.neuron().physicalCores();
        }
        Device.Chip chip = device.chip();
        return chip == null || (chip.capability() == capability() && chip.smCount() == count(Quantity.SM_COUNT));
    }

    /** The compute capability without its point, or 0 for a Neuron chip. */
    public int capability() {
        return texts(Quantity.COMPUTE_CAPABILITY).stream()
                .mapToInt(text -> Integer.parseInt(text.replace(".", "")))
                .findFirst()
                .orElse(0);
    }

    /** The dense peak that a GEMM of this type can use; absent without a unit for it. */
    public Optional<Double> tflops(GemmType type) {
        Optional<Double> tensor = type == GemmType.FP64 ? positive(Quantity.FP64_TENSOR) : Optional.empty();
        return tensor.or(() -> positive(Quantity.valueOf(type.name())));
    }

    public Optional<PcieLink> pcie() {
        return positive(Quantity.PCIE_WIDTH)
                .filter(any -> !superchip())
                .map(width -> new PcieLink(count(Quantity.PCIE_GENERATION), width.intValue()));
    }

    /** Whether NVLink-C2C joins it to its host. The PCIe link that it reports then carries no data. */
    public boolean superchip() {
        return positive(Quantity.C2C_BANDWIDTH).isPresent();
    }

    /** Whether it is built into racks whose NVLink joins many nodes. */
    public boolean rackScale() {
        return superchip() && alwaysSwitched();
    }

    /** The link to the host, one way: NVLink-C2C on a superchip, otherwise PCIe. */
    public Optional<Double> hostLinkGbPerSecond() {
        return positive(Quantity.C2C_BANDWIDTH)
                .map(bothWays -> bothWays / 2)
                .or(() -> pcie().map(PcieLink::oneWayGbPerSecond));
    }

    /** What so many of its NVLinks carry one way. */
    public Optional<Double> nvlinkGbPerSecond(int links) {
        return positive(Quantity.NVLINK_BANDWIDTH).map(bothWays -> bothWays / 2 * links / count(Quantity.NVLINK_LINKS));
    }

    private Optional<Double> positive(Quantity quantity) {
        return value(quantity).filter(value -> value > 0);
    }
}
