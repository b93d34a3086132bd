package gpudyno.cuda.workload;

import gpudyno.cuda.driver.Gpu;
import java.nio.IntBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** The host's side of the data that {@code kernels.cu} generates. */
final class TestData {
    /** Not a number in every float type, and beyond any sum of an INT8 GEMM. */
    static final int POISON = 0x7FFF7FFF;

    private static final int PARTS = Gpu.WORD_BYTES / Integer.BYTES;
    private static final AtomicInteger SEEDS = new AtomicInteger();

    private TestData() {}

    /** Never the same twice, so that what an earlier probe left in memory cannot pass for this one's output. */
    static int freshSeed() {
        return SEEDS.incrementAndGet() * 0x61C88647;
    }

    static void fill(IntBuffer memory, int seed) {
        int[] word = new int[PARTS];
        for (int index = 0; index < memory.capacity() / PARTS; index++) {
            pattern(index, seed, word);
            for (int part = 0; part < PARTS; part++) {
                memory.put(index * PARTS + part, word[part]);
            }
        }
    }

    static long wrongWords(IntBuffer memory, int seed) {
        int[] word = new int[PARTS];
        long wrong = 0;
        for (int index = 0; index < memory.capacity() / PARTS; index++) {
            pattern(index, seed, word);
            int difference = 0;
            for (int part = 0; part < PARTS; part++) {
                difference |= memory.get(index * PARTS + part) ^ word[part];
            }
            wrong += difference == 0 ? 0 : 1;
        }
        return wrong;
    }

    /** The value that {@code fill_normal} stores at an index. */
    static double element(long index, int seed, int bits, int mantissaBits) {
        int[] word = new int[PARTS];
        pattern((int) index, seed, word);
        int sum = (word[1] >>> 16) + (word[1] & 0xFFFF) + (word[2] >>> 16) + (word[2] & 0xFFFF);
        float value = (sum - 131_070) * (1.0f / 37_837);
        if (bits >= Float.SIZE) {
            return value;
        }
        if (mantissaBits == 0) {
            return Math.rint(value * 32);
        }
        int leastExponent = 2 - (1 << (bits - mantissaBits - 2));
        double step = Math.scalb(1.0, Math.max(Math.getExponent(value), leastExponent) - mantissaBits);
        return Math.rint(value / step) * step;
    }

    /** The node that {@code link_ring} links this one to. */
    static long nextNode(long node, long nodes) {
        return (node * 1_664_525 + 1_013_904_223) & (nodes - 1);
    }

    private static void pattern(int index, int seed, int[] word) {
        int key = index ^ seed;
        int hash = key * 0x9E3779B1;
        word[0] = (hash ^ (hash >>> 15)) * 0x85EBCA6B;
        word[1] = (word[0] ^ (word[0] >>> 13)) * 0xC2B2AE35;
        word[2] = (word[1] ^ (word[1] >>> 16)) * 0x27D4EB2F;
        word[3] = word[0] ^ word[1] ^ word[2] ^ key;
    }
}
