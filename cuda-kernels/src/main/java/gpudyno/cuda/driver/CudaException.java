package gpudyno.cuda.driver;

import gpudyno.measure.ProbeException;
import gpudyno.result.Cause;

/** A driver call returned an error. */
public final class CudaException extends ProbeException {
    private static final long serialVersionUID = 1;

    private final int code;

    public CudaException(String call, int code, String name) {
        super(
                code == CudaH.CUDA_ERROR_OUT_OF_MEMORY ? Cause.LOW_MEMORY : Cause.ERROR,
                call + " failed with " + name + " (" + code + ")");
        this.code = code;
    }

    public int code() {
        return code;
    }
}
