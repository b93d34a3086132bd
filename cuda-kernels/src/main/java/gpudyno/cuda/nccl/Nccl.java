package gpudyno.cuda.nccl;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.ptr.IntByReference;
import gpudyno.cuda.driver.StandIn;
import gpudyno.measure.ProbeException;
import gpudyno.result.Cause;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** A loaded NCCL. A process can hold only one. */
public final class Nccl {
    /** Older versions do not add the system's reason. */
    private static final Pattern FULL_SHM =
            Pattern.compile("(failed to extend|creating shared memory segment) /dev/shm");

    private final NcclInstall install;
    private final NativeLibrary library;

    /**
     * Loads it.
     *
     * @throws UnsatisfiedLinkError if it does not load, or is older than 2.13
     */
    public Nccl(NcclInstall install) {
        this.install = install;
        this.library = NativeLibrary.getInstance(install.file().toString());
        Native.register(NcclH.class, library);
    }

    public boolean standIn() {
        return StandIn.marks(library);
    }

    public Map<String, String> software() {
        IntByReference code = new IntByReference();
        check("ncclGetVersion", NcclH.ncclGetVersion(code));
        int version = code.getValue();
        return Map.of(
                "nccl",
                version / 10_000 + "." + version / 100 % 100 + "." + version % 100,
                "nccl_folder",
                install.folder());
    }

    /** NCCL now listens, in this process, for the ranks that are given the id. */
    public String newGroupId() {
        byte[] id = new NcclH.UniqueId().internal;
        check("ncclGetUniqueId", NcclH.ncclGetUniqueId(id));
        return HexFormat.of().formatHex(id);
    }

    static NcclH.UniqueId uniqueId(String groupId) {
        NcclH.UniqueId id = new NcclH.UniqueId();
        ByteBuffer.wrap(id.internal).put(HexFormat.of().parseHex(groupId));
        return id;
    }

    static void check(String call, int result) {
        if (result == NcclH.NCCL_SUCCESS) {
            return;
        }
        String detail = NcclH.ncclGetLastError(0).strip();
        String failure =
                call + " failed: " + NcclH.ncclGetErrorString(result) + (detail.isEmpty() ? "" : "; " + detail);
        if (result == NcclH.NCCL_SYSTEM_ERROR && FULL_SHM.matcher(detail).find()) {
            throw new ProbeException(
                    Cause.SMALL_SHM,
                    "/dev/shm is too small for NCCL; start the container with --shm-size=1g or --ipc=host, or in"
                            + " Kubernetes mount an emptyDir with medium Memory there (" + detail + ")");
        }
        throw new ProbeException(Cause.ERROR, failure);
    }
}
