package gpudyno.cuda.timing;

import com.sun.jna.Pointer;
import gpudyno.cuda.driver.Gpu;
import gpudyno.cuda.driver.Kernel;
import gpudyno.measure.Resources;

/** A flag in host memory on which gate kernels wait, so that submitting work is over before its timing starts. */
public final class Gate {
    /** A stream's queue is finite, and a full one would block the thread that has to open the gate. */
    static final int MOST_QUEUED = 32;

    /** About two seconds at any GPU's clock. */
    private static final long TIMEOUT_CLOCKS = 3_000_000_000L;

    /** So many time-outs in a row mean that something, such as a profiler, makes every launch wait. */
    private static final int MOST_TIMEOUTS = 3;

    private static final int OPEN = 0;
    private static final int TIMED_OUT = Integer.BYTES;

    private final Pointer flags;
    private int timeouts;

    /** A gate that is not {@code wanted} is never used, which spares a profiler the time-outs. */
    public Gate(Gpu anyGpu, boolean wanted, Resources owner) {
        this.timeouts = wanted ? 0 : MOST_TIMEOUTS;
        this.flags = anyGpu.allocatePinned(2L * Integer.BYTES, owner);
    }

    boolean works() {
        return timeouts < MOST_TIMEOUTS;
    }

    Kernel kernel(Gpu gpu) {
        return gpu.kernel("gate", Pointer.nativeValue(flags), TIMEOUT_CLOCKS);
    }

    void close() {
        flags.setInt(OPEN, 0);
        flags.setInt(TIMED_OUT, 0);
    }

    void open() {
        flags.setInt(OPEN, 1);
    }

    /** Whether a kernel gave up waiting. Ask once, after the streams have drained. */
    boolean timedOut() {
        boolean timedOut = flags.getInt(TIMED_OUT) != 0;
        timeouts = timedOut ? timeouts + 1 : 0;
        return timedOut;
    }
}
