package gpudyno.cuda.blas;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;

/**
 * The part of {@code cublasLt.h} that is used, the same in CUDA 12 and 13. The build checks every name here against
 * that header. Device addresses and streams pass as longs.
 */
public interface CublasLtH extends Library {
    int CUBLAS_STATUS_SUCCESS = 0;
    int CUBLAS_STATUS_ALLOC_FAILED = 3;
    int CUBLAS_STATUS_INVALID_VALUE = 7;
    int CUBLAS_STATUS_ARCH_MISMATCH = 8;
    int CUBLAS_STATUS_NOT_SUPPORTED = 15;

    int CUBLAS_OP_N = 0;
    int CUBLAS_OP_T = 1;
    int CUBLAS_GEMM_DEFAULT = -1;

    int CUBLAS_COMPUTE_32F = 68;
    int CUBLAS_COMPUTE_64F = 70;
    int CUBLAS_COMPUTE_32I = 72;
    int CUBLAS_COMPUTE_32F_FAST_TF32 = 77;

    int CUDA_R_32F = 0;
    int CUDA_R_64F = 1;
    int CUDA_R_16F = 2;
    int CUDA_R_8I = 3;
    int CUDA_R_32I = 10;
    int CUDA_R_16BF = 14;
    int CUDA_R_8F_E4M3 = 28;
    int CUDA_R_4F_E2M1 = 33;

    int CUBLASLT_MATMUL_DESC_TRANSA = 3;
    int CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17;
    int CUBLASLT_MATMUL_DESC_B_SCALE_POINTER = 18;
    int CUBLASLT_MATMUL_DESC_FAST_ACCUM = 25;
    int CUBLASLT_MATMUL_DESC_A_SCALE_MODE = 31;
    int CUBLASLT_MATMUL_DESC_B_SCALE_MODE = 32;
    int CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 = 1;
    int CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1;

    long cublasLtGetVersion();

    String cublasLtGetStatusName(int status);

    int cublasLtCreate(PointerByReference handle);

    int cublasLtDestroy(Pointer handle);

    int cublasLtMatmulDescCreate(PointerByReference operation, int computeType, int scaleType);

    int cublasLtMatmulDescSetAttribute(Pointer operation, int attribute, byte[] value, long bytes);

    int cublasLtMatmulDescDestroy(Pointer operation);

    int cublasLtMatrixLayoutCreate(PointerByReference layout, int type, long rows, long columns, long leading);

    int cublasLtMatrixLayoutDestroy(Pointer layout);

    int cublasLtMatmulPreferenceCreate(PointerByReference preference);

    int cublasLtMatmulPreferenceSetAttribute(Pointer preference, int attribute, byte[] value, long bytes);

    int cublasLtMatmulPreferenceDestroy(Pointer preference);

    int cublasLtMatmulAlgoGetHeuristic(
            Pointer handle,
            Pointer operation,
            Pointer a,
            Pointer b,
            Pointer c,
            Pointer d,
            Pointer preference,
            int wanted,
            Heuristic[] results,
            IntByReference found);

    int cublasLtMatmul(
            Pointer handle,
            Pointer operation,
            byte[] alpha,
            long a,
            Pointer aLayout,
            long b,
            Pointer bLayout,
            byte[] beta,
            long c,
            Pointer cLayout,
            long d,
            Pointer dLayout,
            long[] algorithm,
            long workspace,
            long workspaceBytes,
            long stream);

    /** {@code cublasLtMatmulHeuristicResult_t}. */
    @Structure.FieldOrder({"algo", "workspaceSize", "state", "wavesCount", "reserved"})
    final class Heuristic extends Structure {
        public long[] algo = new long[8];
        public long workspaceSize;
        public int state;
        public float wavesCount;
        public int[] reserved = new int[4];
    }
}
