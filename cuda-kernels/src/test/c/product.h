// The matrix product behind both stand-in cuBLAS libraries.
#pragma once
#include "driver.h"

typedef struct {
    int input_type, output_type, compute_type, scale_type;
    int transposed_a;
    uint64_t m, n, k;
    uint64_t a, b, c, a_scales, b_scales;
} Problem;

// CUBLAS_STATUS_SUCCESS if this GPU has a kernel for the types and layout.
cublasStatus_t stand_in_supports(const Problem *problem);

// Queues the product at `share` of the given rate. An `idle` one takes the time and writes nothing.
cublasStatus_t stand_in_multiply(const Problem *problem, const void *alpha, const void *beta, double share, bool idle,
                                 CUstream stream);
