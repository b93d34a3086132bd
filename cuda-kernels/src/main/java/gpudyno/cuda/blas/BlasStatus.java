package gpudyno.cuda.blas;

import gpudyno.measure.ProbeException;
import gpudyno.result.Cause;

/** The statuses that cuBLAS and cuBLASLt share. */
final class BlasStatus {
    private BlasStatus() {}

    /** Whether the library says that it has no kernel for the request. */
    static boolean refused(int status) {
        return status == CublasLtH.CUBLAS_STATUS_NOT_SUPPORTED || status == CublasLtH.CUBLAS_STATUS_ARCH_MISMATCH;
    }

    static void check(CublasLtH lt, String call, int status) {
        if (status != CublasLtH.CUBLAS_STATUS_SUCCESS) {
            Cause cause = status == CublasLtH.CUBLAS_STATUS_ALLOC_FAILED ? Cause.LOW_MEMORY : Cause.ERROR;
            throw new ProbeException(
                    cause, call + " failed with " + lt.cublasLtGetStatusName(status) + " (" + status + ")");
        }
    }
}
