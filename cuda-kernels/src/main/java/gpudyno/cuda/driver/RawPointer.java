package gpudyno.cuda.driver;

import jcuda.NativePointerObject;
import jcuda.Pointer;

/**
 * Converts between JCuda's objects and addresses. Passing only addresses also keeps Java arrays out of calls that can
 * block, where they would hold up garbage collection and with it the thread that opens the gate.
 */
public final class RawPointer extends Pointer {
    public RawPointer(long address) {
        super(address);
    }

    static long addressOf(NativePointerObject object) {
        return new Opened(object).address();
    }

    private static final class Opened extends NativePointerObject {
        Opened(NativePointerObject object) {
            super(object);
        }

        long address() {
            return getNativePointer();
        }
    }
}
