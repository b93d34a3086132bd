package gpudyno.cuda.workload;

import gpudyno.cuda.driver.Gpu;
import gpudyno.cuda.driver.Kernel;
import gpudyno.cuda.timing.Lane;
import gpudyno.probe.StreamKind;
import java.util.List;

/** A streaming kernel on one GPU, in whichever tiling is selected. */
final class StreamKernel {
    private final Gpu gpu;
    private final StreamKind kind;
    private final long bytes;
    private final long[] arguments;
    private Tiling tiling;
    private Kernel kernel;

    StreamKernel(Gpu gpu, StreamKind kind, long bytes, long... arguments) {
        this.gpu = gpu;
        this.kind = kind;
        this.bytes = bytes;
        this.arguments = arguments.clone();
        this.tiling = Tiling.dividing(kind, bytes).get(0);
        this.kernel = load(tiling, arguments);
    }

    List<String> variants() {
        return Tiling.dividing(kind, bytes).stream().map(Tiling::toString).toList();
    }

    void select(String variant) {
        tiling = Tiling.dividing(kind, bytes).get(variants().indexOf(variant));
        kernel = load(tiling, arguments);
    }

    /** One launch makes all the passes, so that a buffer small enough for L2 does not measure the launch. */
    Lane lane() {
        return new Lane(gpu, gpu.stream(), passes -> launch(kernel, passes));
    }

    /** Runs the selected tiling once with other arguments, and waits. */
    void runWith(long... others) {
        launch(load(tiling, others), 1);
        gpu.await();
    }

    private void launch(Kernel launched, long passes) {
        launched.launch(gpu.use(), tiling.blocks(bytes), passes, tiling.threads(), gpu.stream());
    }

    private Kernel load(Tiling chosen, long... values) {
        return gpu.kernel(chosen.kernel(kind), values);
    }
}
