package gpudyno.cuda.workload;

import gpudyno.cuda.driver.Gpu;
import java.util.List;

/** A variant of the streaming kernels: the words that a thread has in flight, and the threads of a block. */
record Tiling(int loads, int threads) {
    /** From 2 KiB to 32 KiB a block. Which is fastest differs between GPUs, so all are tried. */
    private static final List<Tiling> ALL = List.of(
            new Tiling(4, 256),
            new Tiling(1, 128),
            new Tiling(1, 512),
            new Tiling(2, 128),
            new Tiling(2, 256),
            new Tiling(2, 1024),
            new Tiling(4, 128),
            new Tiling(4, 512),
            new Tiling(8, 256));

    /** The kernels have no bounds check, so only tiles that divide the buffer will do. */
    static List<Tiling> dividing(long bytes) {
        return ALL.stream().filter(tiling -> bytes % tiling.tileBytes() == 0).toList();
    }

    long blocks(long bytes) {
        return bytes / tileBytes();
    }

    private long tileBytes() {
        return (long) loads * threads * Gpu.WORD_BYTES;
    }

    @Override
    public String toString() {
        return loads + " x 16 B per thread, " + threads + " threads";
    }
}
