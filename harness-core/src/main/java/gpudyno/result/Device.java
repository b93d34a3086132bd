package gpudyno.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One GPU or Neuron chip. Only the index is certain: an imported log may tell nothing else.
 *
 * @param accelerator the catalog id, absent for a model that the catalog lacks and for a slice
 * @param pcieUnderLoad the link while host copies ran; an idle GPU drops to a slower one
 * @param slice present for a part of a card; it follows from the name or the MIG mode where it is not given
 */
public record Device(
        int index,
        int node,
        int localIndex,
        @Nullable String name,
        @Nullable String accelerator,
        @Nullable Chip chip,
        @Nullable Memory memory,
        @Nullable Board board,
        @Nullable PcieLink pcieUnderLoad,
        @Nullable Neuron neuron,
        @Nullable Slice slice) {
    private static final Pattern SUPERCHIP = Pattern.compile("\\bG[HB]\\d{2,3}\\b");

    public Device {
        if (slice == null) {
            slice = board != null && Objects.equals(board.mig(), true)
                    ? Slice.MIG
                    : Slice.named(name).orElse(null);
        }
        // Without an id, nothing can hold it against the whole card's datasheet.
        accelerator = slice == null ? accelerator : null;
    }

    /** A GPU. */
    public Device(
            int index,
            int node,
            int localIndex,
            @Nullable String name,
            @Nullable String accelerator,
            @Nullable Chip chip,
            @Nullable Memory memory,
            @Nullable Board board,
            @Nullable PcieLink pcieUnderLoad) {
        this(index, node, localIndex, name, accelerator, chip, memory, board, pcieUnderLoad, null, null);
    }

    /**
     * The cores and links of a Neuron chip. A program runs on a logical core, which is one or two physical ones.
     *
     * @param coreIds the logical cores that were in use, as {@code NEURON_RT_VISIBLE_CORES} numbers them
     * @param neighbours the local indices of the chips that NeuronLinks lead to, whether they are listed or not
     */
    public record Neuron(int physicalCores, int logicalCores, List<Integer> coreIds, List<Integer> neighbours) {
        public Neuron {
            coreIds = Fields.orEmpty(coreIds);
            neighbours = Fields.orEmpty(neighbours);
        }
    }

    /** The processor, as the CUDA driver describes it. */
    public record Chip(int computeMajor, int computeMinor, int smCount, int clockMhz, long l2Bytes) {
        /** The compute capability without its point: 75 for 7.5. */
        public int capability() {
            return computeMajor * 10 + computeMinor;
        }
    }

    /** Device memory when the run began. What is free is not known of a Neuron chip. */
    public record Memory(
            long bytes,
            @Nullable Long freeBytes,
            @Nullable Integer clockMhz,
            @Nullable Integer busBits,
            @Nullable Boolean ecc) {
        /** Two transfers a clock on every pin, which no measurement beyond the caches can exceed. */
        public Optional<Double> pinRateGbPerSecond() {
            return clockMhz == null || busBits == null || clockMhz == 0 || busBits == 0
                    ? Optional.empty()
                    : Optional.of(2.0 * clockMhz * busBits / 8 / 1000);
        }
    }

    /**
     * Identity, wiring and settings. What could not be read is absent.
     *
     * @param pcieMax the best link that this card and its slot can agree on
     * @param nvlinks links that are up
     * @param hostPath the narrowest PCIe hop from the GPU to its root port; absent in a VM and beside NVLink-C2C
     * @param nvlinkDomain present in a fabric that spans nodes; NVLink joins the GPUs that have the same one
     */
    public record Board(
            @Nullable String uuid,
            @Nullable String pciBusId,
            @Nullable Integer numaNode,
            @Nullable Boolean mig,
            @Nullable PcieLink pcieMax,
            @Nullable Integer nvlinks,
            @Nullable Integer powerLimitWatts,
            @Nullable Integer defaultPowerLimitWatts,
            @Nullable PcieLink hostPath,
            @Nullable String nvlinkDomain,
            @Nullable String vbios) {
        /** The board of a device of which a log or another vendor's tool tells only the place. */
        public static Board at(@Nullable String pciBusId, @Nullable Integer numaNode) {
            return new Board(null, pciBusId, numaNode, null, null, null, null, null, null, null, null);
        }
    }

    /** The same device as one of a whole job's. */
    public Device placed(int jobIndex, int jobNode) {
        return new Device(
                jobIndex, jobNode, localIndex, name, accelerator, chip, memory, board, pcieUnderLoad, neuron, slice);
    }

    public Device withAccelerator(@Nullable String id) {
        return new Device(index, node, localIndex, name, id, chip, memory, board, pcieUnderLoad, neuron, slice);
    }

    public Device withPcieUnderLoad(PcieLink link) {
        return new Device(index, node, localIndex, name, accelerator, chip, memory, board, link, neuron, slice);
    }

    /** One fact of its board, if that is known. */
    public <T> Optional<T> fromBoard(Function<Board, @Nullable T> fact) {
        return Optional.ofNullable(board).map(fact);
    }

    /** One fact of its memory, if that is known. */
    public <T> Optional<T> fromMemory(Function<Memory, @Nullable T> fact) {
        return Optional.ofNullable(memory).map(fact);
    }

    /** Present where a program, and so a collective's rank, takes one of a chip's several cores. */
    public Optional<Integer> logicalCores() {
        return Optional.ofNullable(neuron).map(Neuron::logicalCores);
    }

    /** Whether its name is that of a GPU with NVLink-C2C, whose PCIe link of one lane carries no data. */
    public boolean superchip() {
        return superchip(name);
    }

    public static boolean superchip(@Nullable String name) {
        return name != null && SUPERCHIP.matcher(name).find();
    }

    /** The best name there is for the model. It tells a slice from its card, and from slices of other sizes. */
    public String model() {
        String model = requireNonNullElse(
                name, requireNonNullElse(accelerator, neuron == null ? "unknown GPU" : "unknown Neuron chip"));
        if (slice == null) {
            return model;
        }
        boolean sizeUnsaid = Slice.named(name).isEmpty() && memory != null;
        return model + " (" + slice.label()
                + (sizeUnsaid ? " of " + Numbers.bytes(requireNonNull(memory).bytes()) : "") + ")";
    }
}
