package gpudyno.probe;

import gpudyno.result.Device;
import gpudyno.result.Family;
import gpudyno.result.Keyword;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Param;
import java.util.Optional;
import java.util.stream.Stream;

/** The input types of a GEMM. */
public enum GemmType implements Keyword {
    FP64(64, 64, 0, 1e-9),
    // Tight enough to refuse a library that quietly computes in TF32, whose error is about 3e-4.
    FP32(32, 32, 0, 1e-4),
    TF32(32, 32, 80, 0.01),
    FP16(16, 16, 70, 0.01),
    BF16(16, 16, 80, 0.03),
    INT8(8, 32, 75, 0),
    FP8(8, 16, 89, 0.1),
    FP4(4, 16, 100, 0.1);

    private final int inputBits;
    private final int outputBits;
    private final int firstCapability;
    private final double errorLimit;

    GemmType(int inputBits, int outputBits, int firstCapability, double errorLimit) {
        this.inputBits = inputBits;
        this.outputBits = outputBits;
        this.firstCapability = firstCapability;
        this.errorLimit = errorLimit;
    }

    /** The type of a GEMM's inputs, as its id says or else its params. */
    public static Optional<GemmType> of(Measurement product) {
        Metric metric = product.metric();
        return metric.ceiling() != Metric.Ceiling.GEMM
                ? Optional.empty()
                : Stream.of(values())
                        .filter(type -> product.is(Family.GEMM)
                                ? metric == type.metric()
                                : product.params().is(Param.DTYPE, type))
                        .findFirst();
    }

    public Metric metric() {
        return Metric.of(Family.GEMM, this);
    }

    public String id() {
        return metric().id();
    }

    public int inputBits() {
        return inputBits;
    }

    public int outputBytes() {
        return outputBits / Byte.SIZE;
    }

    /** The most that the error's norm may be, as a share of the reference's norm. */
    public double errorLimit() {
        return errorLimit;
    }

    /** False where a library would only emulate the type, as cuBLAS does BF16 on a T4. */
    public boolean hasUnitOn(Device device) {
        return device.chip() == null || device.chip().capability() >= firstCapability;
    }
}
