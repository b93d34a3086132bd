package gpudyno.neuron.workload;

import gpudyno.probe.GemmType;
import java.nio.ByteBuffer;

/** BF16, FP16 and FP32 values in buffers. Java 17 has no conversions for the first two. */
final class Floats {
    /** FP16's smallest normal value, which is what an engine that flushes to zero still keeps. */
    private static final float LEAST = 0x1p-14f;

    /** FP32's exponent bias is this power of two above FP16's. */
    private static final float BIAS = 0x1p112f;

    private Floats() {}

    /** Appends the value with the bits that do not fit cut off. */
    static void put(ByteBuffer buffer, GemmType type, float value) {
        float size = Math.max(LEAST, Math.abs(value));
        int sign = value < 0 ? 0x8000 : 0;
        switch (type) {
            case FP16 -> buffer.putShort((short) (sign | (Float.floatToRawIntBits(size / BIAS) >>> 13)));
            case BF16 -> buffer.putShort((short) (sign | (Float.floatToRawIntBits(size) >>> 16)));
            default -> buffer.putFloat(Math.copySign(size, value));
        }
    }

    static float get(ByteBuffer buffer, GemmType type, int index) {
        if (type == GemmType.FP32) {
            return buffer.getFloat(index * Float.BYTES);
        }
        int bits = buffer.getShort(index * Short.BYTES);
        if (type == GemmType.BF16) {
            return Float.intBitsToFloat(bits << 16);
        }
        // The sign has been extended, so it lands in the top bit.
        return (bits & 0x7C00) == 0x7C00 ? Float.NaN : Float.intBitsToFloat((bits << 13) & 0x8FFFE000) * BIAS;
    }
}
