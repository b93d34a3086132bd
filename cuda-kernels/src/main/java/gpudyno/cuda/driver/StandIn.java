package gpudyno.cuda.driver;

import com.sun.jna.NativeLibrary;

/** Recognises the test libraries that pose as NVIDIA's, so that their figures are never taken for measurements. */
public final class StandIn {
    private StandIn() {}

    public static boolean marks(NativeLibrary library) {
        try {
            library.getGlobalVariableAddress("gpudyno_stand_in");
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }
}
