package gpudyno.neuron.runtime;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The native methods. Handles are addresses, cores count from the first that this process owns, and a host buffer is
 * used whole. A status other than success is thrown as an {@link NrtException}.
 */
final class Nrt {
    private Nrt() {}

    /** Throws an {@link UnsatisfiedLinkError} if that is no usable libnrt. */
    static native void open(String path);

    static native boolean standIn();

    /** An empty value removes the variable. */
    static native void setVariable(String name, String value);

    static native String version();

    static native void init();

    static native void close();

    static native int visibleCores();

    /** An {@code NRT_INSTANCE_} value, or 0 if the runtime does not tell. */
    static native int family();

    /** Binds the calling thread to these CPUs, if that is allowed. */
    static native boolean runOn(long[] mask);

    /** Page-aligned and touched. */
    static native @Nullable ByteBuffer allocateHost(int bytes);

    static native void freeHost(ByteBuffer buffer);

    static native long allocate(int core, long bytes);

    static native void free(long tensor);

    static native void write(long tensor, long offset, ByteBuffer host);

    static native void read(long tensor, long offset, ByteBuffer host);

    static native void set(long tensor, long bytes, int value);

    static native long load(byte[] neff, int core);

    static native void unload(long model);

    static native Port[] ports(long model);

    static native long createSet();

    static native void destroySet(long set);

    static native void addToSet(long set, String name, long tensor);

    /** The seconds per copy. A tensor of 0 stands for the host's buffer. */
    static native double timeCopies(long from, long to, @Nullable ByteBuffer host, long bytes, long copies);

    /** Each core's seconds per execution. {@code handles} has a model, its inputs and its outputs for each core. */
    static native double[] timeExecutions(long[] handles, long executions, double seconds);
}
