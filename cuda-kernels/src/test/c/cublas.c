// The classic cuBLAS calls that JCublas makes.
#include <stdlib.h>

#include "product.h"

struct cublasContext {
    CUcontext context;
    CUstream stream;
};

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    ENTER;
    if (stand_in_block(__func__)) return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    (*handle)->context = stand_in_current();
    track(+1);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    ENTER;
    if (stand_in_require_context(handle->context, __func__)) return CUBLAS_STATUS_EXECUTION_FAILED;
    free(handle);
    track(-1);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType a_type, int a_leading, const void *b,
                            cudaDataType b_type, int b_leading, const void *beta, void *c, cudaDataType c_type,
                            int c_leading, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    ENTER;
    if (stand_in_require_context(handle->context, __func__)) return CUBLAS_STATUS_EXECUTION_FAILED;
    if (a_type == CUDA_R_8F_E4M3 || a_type == CUDA_R_4F_E2M1) return CUBLAS_STATUS_NOT_SUPPORTED;
    if (on_b != CUBLAS_OP_N || a_type != b_type || a_leading != (on_a == CUBLAS_OP_T ? k : m) || b_leading != k ||
        c_leading != m || algorithm != CUBLAS_GEMM_DEFAULT) {
        return violation(CUBLAS_STATUS_INVALID_VALUE, "cublasGemmEx has arguments that do not fit together");
    }
    int scale_type = compute == CUBLAS_COMPUTE_64F ? CUDA_R_64F : compute == CUBLAS_COMPUTE_32I ? CUDA_R_32I : CUDA_R_32F;
    Problem problem = {a_type, c_type, compute, scale_type, on_a == CUBLAS_OP_T, m, n, k,
                       (uint64_t)a, (uint64_t)b, (uint64_t)c, 0, 0};
    return stand_in_multiply(&problem, alpha, beta, setting("gemmex_share", 0.9), false, handle->stream);
}
