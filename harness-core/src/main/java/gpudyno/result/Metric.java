package gpudyno.result;

import static gpudyno.result.Metric.Scope.DEVICE;
import static gpudyno.result.Metric.Scope.GROUP;
import static gpudyno.result.Metric.Scope.HOST;
import static gpudyno.result.Metric.Scope.PAIR;
import static gpudyno.result.Metric.Trait.BOTH_WAYS;
import static gpudyno.result.Metric.Trait.CURVE;
import static gpudyno.result.Metric.Trait.HEADLINE;
import static gpudyno.result.Metric.Trait.IMPORTED;
import static gpudyno.result.Metric.Trait.RATED;
import static gpudyno.result.Metric.Trait.READS_AND_WRITES;
import static gpudyno.result.Unit.GB_PER_SECOND;
import static gpudyno.result.Unit.MICROSECONDS;
import static gpudyno.result.Unit.NANOSECONDS;
import static gpudyno.result.Unit.TFLOPS;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One row for each measurement id, in the order of tables. Validation, publishing, peaks, limits and titles derive from
 * it. Whether higher is better follows from the unit.
 */
public enum Metric {
    MEMORY_READ("memory.read", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.MEMORY, RATED, HEADLINE),
    MEMORY_WRITE("memory.write", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.MEMORY, RATED),
    MEMORY_COPY("memory.copy", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.MEMORY, RATED, READS_AND_WRITES),
    MEMORY_TRIAD(
            "memory.triad", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.MEMORY, RATED, READS_AND_WRITES, HEADLINE),
    MEMORY_LATENCY("memory.latency", NANOSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY, CURVE),
    HOST_H2D("host.h2d", GB_PER_SECOND, DEVICE, Ceiling.HOST_LINK, Variation.HOST_LINK, RATED, HEADLINE),
    HOST_D2H("host.d2h", GB_PER_SECOND, DEVICE, Ceiling.HOST_LINK, Variation.HOST_LINK, RATED, HEADLINE),
    HOST_BIDIR("host.bidir", GB_PER_SECOND, DEVICE, Ceiling.HOST_LINK, Variation.NOISY, RATED, BOTH_WAYS),
    P2P_BANDWIDTH("p2p.bandwidth", GB_PER_SECOND, PAIR, Ceiling.PEER_LINK, Variation.PEER_LINK, RATED, HEADLINE),
    P2P_BIDIR("p2p.bidir", GB_PER_SECOND, PAIR, Ceiling.PEER_LINK, Variation.NOISY, RATED, BOTH_WAYS),
    P2P_RING("p2p.ring", GB_PER_SECOND, GROUP, Ceiling.PEER_LINK, Variation.NOISY, RATED),
    P2P_LATENCY("p2p.latency", MICROSECONDS, PAIR, Ceiling.NONE, Variation.NOISY),
    TENSOR_FP64("tensor.fp64", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_TF32("tensor.tf32", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_FP16("tensor.fp16", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_BF16("tensor.bf16", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_INT8("tensor.int8", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_FP8("tensor.fp8", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_INT4("tensor.int4", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    TENSOR_FP4("tensor.fp4", TFLOPS, DEVICE, Ceiling.TENSOR, Variation.TENSOR, RATED),
    GEMM_FP64("gemm.fp64", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED),
    GEMM_FP32("gemm.fp32", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED),
    GEMM_TF32("gemm.tf32", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED),
    GEMM_FP16("gemm.fp16", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED, HEADLINE),
    GEMM_BF16("gemm.bf16", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED, HEADLINE),
    GEMM_INT8("gemm.int8", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED, HEADLINE),
    GEMM_FP8("gemm.fp8", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED, HEADLINE),
    GEMM_FP4("gemm.fp4", TFLOPS, DEVICE, Ceiling.GEMM, Variation.COMPUTE, RATED),
    SCREEN_TENSOR("screen.tensor", MICROSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY),
    SCREEN_SIMT("screen.simt", MICROSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY),
    COLLECTIVE_ALL_REDUCE(
            "collective.all_reduce", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, HEADLINE),
    COLLECTIVE_ALL_GATHER(
            "collective.all_gather", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, HEADLINE),
    COLLECTIVE_REDUCE_SCATTER(
            "collective.reduce_scatter", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    COLLECTIVE_BROADCAST("collective.broadcast", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    COLLECTIVE_REDUCE("collective.reduce", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    COLLECTIVE_ALLTOALL("collective.alltoall", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    COLLECTIVE_SENDRECV("collective.sendrecv", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    RAIL_BANDWIDTH("rail.bandwidth", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE),
    LAUNCH_LATENCY("launch.latency", MICROSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY),
    LAUNCH_ELEMENTWISE("launch.elementwise", MICROSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY),
    LAUNCH_ALL_REDUCE("launch.all_reduce", MICROSECONDS, GROUP, Ceiling.NONE, Variation.NOISY),
    CPU_READ("cpu.read", GB_PER_SECOND, HOST, Ceiling.NONE, Variation.NOISY),
    CPU_COPY("cpu.copy", GB_PER_SECOND, HOST, Ceiling.NONE, Variation.NOISY, READS_AND_WRITES),
    CPU_TRIAD("cpu.triad", GB_PER_SECOND, HOST, Ceiling.NONE, Variation.NOISY, READS_AND_WRITES),
    CPU_LATENCY("cpu.latency", NANOSECONDS, HOST, Ceiling.NONE, Variation.NOISY),
    RUNTIME_COPY("runtime.copy", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.NOISY),
    NEFF_BANDWIDTH("neff.bandwidth", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.NOISY, RATED),
    NEFF_COMPUTE("neff.compute", TFLOPS, DEVICE, Ceiling.GEMM, Variation.NOISY, RATED),
    SOAK_GEMM("soak.gemm", TFLOPS, DEVICE, Ceiling.GEMM, Variation.SUSTAINED),
    SOAK_PULSE("soak.pulse", TFLOPS, DEVICE, Ceiling.GEMM, Variation.NOISY),
    SOAK_OVERLAP("soak.overlap", TFLOPS, DEVICE, Ceiling.GEMM, Variation.NOISY),
    SOAK_MEMORY("soak.memory", GB_PER_SECOND, DEVICE, Ceiling.MEMORY, Variation.SUSTAINED, READS_AND_WRITES),
    HOST_LATENCY("host.latency", NANOSECONDS, DEVICE, Ceiling.NONE, Variation.NOISY, IMPORTED),
    P2P_FAN_IN("p2p.fan_in", GB_PER_SECOND, DEVICE, Ceiling.ALL_LINKS, Variation.NOISY, IMPORTED),
    P2P_FAN_OUT("p2p.fan_out", GB_PER_SECOND, DEVICE, Ceiling.ALL_LINKS, Variation.NOISY, IMPORTED),
    COLLECTIVE_ALLTOALLV(
            "collective.alltoallv", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, IMPORTED),
    COLLECTIVE_GATHER("collective.gather", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, IMPORTED),
    COLLECTIVE_SCATTER(
            "collective.scatter", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, IMPORTED),
    COLLECTIVE_HYPERCUBE(
            "collective.hypercube", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, IMPORTED),
    COLLECTIVE_UNKNOWN(
            "collective.unknown", GB_PER_SECOND, GROUP, Ceiling.ALL_LINKS, Variation.LARGE_MESSAGE, IMPORTED),
    RDMA_BANDWIDTH("rdma.bandwidth", GB_PER_SECOND, HOST, Ceiling.NONE, Variation.NOISY, CURVE, IMPORTED),
    RDMA_LATENCY("rdma.latency", MICROSECONDS, HOST, Ceiling.NONE, Variation.NOISY, CURVE, IMPORTED),
    /** Any id that this version does not know. Its measurements have units and devices of their own. */
    UNKNOWN("", GB_PER_SECOND, GROUP, Ceiling.NONE, Variation.UNKNOWN, IMPORTED);

    private static final Map<String, Metric> BY_ID =
            Stream.of(values()).collect(Collectors.toMap(Metric::id, Function.identity()));

    private final String id;
    private final Family family;
    private final Unit unit;
    private final Scope scope;
    private final Ceiling ceiling;
    private final Variation variation;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of makes an immutable set.
    private final Set<Trait> traits;

    /** What one measurement is taken on. */
    public enum Scope {
        DEVICE,
        PAIR,
        GROUP,
        HOST
    }

    /** The part of the hardware whose rate a figure cannot exceed. */
    public enum Ceiling {
        MEMORY,
        GEMM,
        TENSOR,
        HOST_LINK,
        PEER_LINK,
        /** All the links of one device together. */
        ALL_LINKS,
        NONE
    }

    /** What else sets a metric apart. */
    public enum Trait {
        /** It aims at its ceiling, so it is shown as a share of the datasheet's. */
        RATED,
        /** One of the few figures that sum up a machine. */
        HEADLINE,
        READS_AND_WRITES,
        /** The sum of two directions. */
        BOTH_WAYS,
        /** It is always measured at many sizes, none of which stands for the device. */
        CURVE,
        /** Only other tools measure it. */
        IMPORTED
    }

    Metric(String id, Unit unit, Scope scope, Ceiling ceiling, Variation variation, Trait... traits) {
        this.id = id;
        this.family = Family.of(id);
        this.unit = unit;
        this.scope = scope;
        this.ceiling = ceiling;
        this.variation = variation;
        this.traits = Set.of(traits);
    }

    public static Metric of(String id) {
        return BY_ID.getOrDefault(id, UNKNOWN);
    }

    /** The metric of a family whose rest is the name of a type, a direction or the like. */
    public static Metric of(Family family, Enum<?> member) {
        return valueOf(family.name() + "_" + member.name());
    }

    /** The ids that our own probes yield. */
    public static List<String> measuredIds() {
        return Stream.of(values())
                .filter(metric -> !metric.has(IMPORTED))
                .map(Metric::id)
                .toList();
    }

    public String id() {
        return id;
    }

    public Family family() {
        return family;
    }

    public Unit unit() {
        return unit;
    }

    public Scope scope() {
        return scope;
    }

    public Ceiling ceiling() {
        return ceiling;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The number of directions that a figure adds up. */
    public int ways() {
        return has(BOTH_WAYS) ? 2 : 1;
    }

    /** Whether a figure is one point of a curve over sizes, and so says little by itself. */
    public boolean onCurve(Params params) {
        return has(CURVE) || params.is(Param.SWEEP, true);
    }

    /** The row's variation holds for the plain form of a figure. These params make it less steady. */
    public Variation variation(Params params) {
        if (params.is(Param.SWEEP, true)) {
            return Variation.NOISY;
        }
        return switch (variation) {
            case COMPUTE -> params.sustained() ? Variation.SUSTAINED : variation;
            case HOST_LINK, PEER_LINK -> params.undisturbed() ? variation : Variation.NOISY;
            case LARGE_MESSAGE ->
                params.count(Param.BYTES) >= 128 * Numbers.MIB || params.is(Param.NEIGHBOURS, true)
                        ? variation
                        : Variation.NOISY;
            default -> variation;
        };
    }
}
