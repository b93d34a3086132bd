package gpudyno.neuron.runtime;

import gpudyno.measure.Resources;
import java.nio.ByteBuffer;

/** Memory of one logical core. The host buffers that it takes are direct ones, and are used whole. */
public record Tensor(long handle, long bytes) {
    /** Not a number in every float type. */
    public static final byte POISON = (byte) 0xFF;

    public static Tensor allocate(int core, long bytes, Resources owner) {
        long handle = Nrt.allocate(core, bytes);
        owner.onClose(() -> Nrt.free(handle));
        return new Tensor(handle, bytes);
    }

    public void write(long offset, ByteBuffer host) {
        Nrt.write(handle, offset, host);
    }

    public void read(long offset, ByteBuffer host) {
        Nrt.read(handle, offset, host);
    }

    public void poison() {
        Nrt.set(handle, bytes, Byte.toUnsignedInt(POISON));
    }

    /** This and the next two return the seconds per copy. */
    public double timeWrites(ByteBuffer host, long copies) {
        return Nrt.timeCopies(0, handle, host, host.capacity(), copies);
    }

    public double timeReads(ByteBuffer host, long copies) {
        return Nrt.timeCopies(handle, 0, host, host.capacity(), copies);
    }

    public double timeCopiesTo(Tensor target, long copies) {
        return Nrt.timeCopies(handle, target.handle, null, bytes, copies);
    }
}
