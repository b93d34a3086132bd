package gpudyno.cuda.workload;

import gpudyno.cuda.driver.Gpu;
import gpudyno.probe.StreamKind;
import java.util.List;
import java.util.stream.Stream;

/** A variant of the streaming kernels: the words that a thread has in flight, the threads of a block, and whether its stores leave L2 first. */
record Tiling(int loads, int threads, boolean evicting) {
    /** From 2 KiB to 32 KiB a block. Which is fastest differs between GPUs, so all are tried. */
    private static final List<Tiling> ALL = List.of(
            new Tiling(4, 256, false),
            new Tiling(1, 128, false),
            new Tiling(1, 512, false),
            new Tiling(2, 128, false),
            new Tiling(2, 256, false),
            new Tiling(2, 1024, false),
            new Tiling(4, 128, false),
            new Tiling(4, 512, false),
            new Tiling(8, 256, false));

    private static final List<Tiling> ONLY_TRIAD = List.of(new Tiling(1, 128, true), new Tiling(1, 1024, true));

    /** The kernels have no bounds check, so only tiles that divide the buffer will do. */
    static List<Tiling> dividing(StreamKind kind, long bytes) {
        return Stream.concat(ALL.stream(), ONLY_TRIAD.stream().filter(any -> kind == StreamKind.TRIAD))
                .filter(tiling -> bytes % tiling.tileBytes() == 0)
                .toList();
    }

    String kernel(StreamKind kind) {
        return kind.keyword() + (evicting ? "_evicting_" : "_") + loads;
    }

    long blocks(long bytes) {
        return bytes / tileBytes();
    }

    private long tileBytes() {
        return (long) loads * threads * Gpu.WORD_BYTES;
    }

    @Override
    public String toString() {
        return loads + " x 16 B per thread, " + threads + " threads" + (evicting ? ", evicting" : "");
    }
}
