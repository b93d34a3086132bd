// cuBLASLt's descriptors, heuristic and multiplication.
#include <stdlib.h>
#include <string.h>

#include "product.h"

#define ALGORITHMS 3
#define WORKSPACE_NEEDED (1 << 20)

// As with the real library, the heuristic's first choice is not the fastest.
static const double algorithm_share[ALGORITHMS] = {0.7, 1, 0.85};

struct cublasLtContext {
    CUcontext context;
};

typedef struct {
    int compute_type, scale_type, transposed_a, a_scale_mode, b_scale_mode;
    uint64_t a_scales, b_scales;
    int8_t fast_accumulation;
} Operation;

typedef struct {
    int type;
    uint64_t rows, columns;
} Layout;

static void *create(const void *contents, size_t bytes) {
    track(+1);
    return memcpy(malloc(bytes), contents, bytes);
}

static cublasStatus_t destroy(void *object) {
    track(-1);
    free(object);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t assign(void *field, size_t field_bytes, const void *value, size_t bytes) {
    if (bytes != field_bytes) return violation(CUBLAS_STATUS_INVALID_VALUE, "an attribute has the wrong size");
    memcpy(field, value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}
#define ASSIGN(field) assign(&(field), sizeof(field), value, bytes)

size_t cublasLtGetVersion(void) { return (size_t)setting("cublas_version", VERSION); }

const char *cublasLtGetStatusName(cublasStatus_t status) {
    return status == CUBLAS_STATUS_NOT_INITIALIZED ? "CUBLAS_STATUS_NOT_INITIALIZED" : "CUBLAS_STATUS_OTHER";
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
    ENTER;
    if (stand_in_block(__func__) || setting("broken_cublas", 0) == VERSION / 10000) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (VERSION / 10000 > (int)setting("cuda", 12090) / 1000) {
        return violation(CUBLAS_STATUS_NOT_INITIALIZED, "this cuBLAS is newer than the driver");
    }
    *handle = create(&(struct cublasLtContext){stand_in_current()}, sizeof **handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(handle); }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *operation, cublasComputeType_t compute, cudaDataType scale) {
    *operation = create(&(Operation){.compute_type = compute, .scale_type = scale}, sizeof(Operation));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) { return destroy(operation); }

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t descriptor, cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
    Operation *operation = (Operation *)descriptor;
    switch (attribute) {
        case CUBLASLT_MATMUL_DESC_TRANSA: return ASSIGN(operation->transposed_a);
        case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return ASSIGN(operation->fast_accumulation);
        case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER: return ASSIGN(operation->a_scales);
        case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER: return ASSIGN(operation->b_scales);
        case CUBLASLT_MATMUL_DESC_A_SCALE_MODE: return ASSIGN(operation->a_scale_mode);
        case CUBLASLT_MATMUL_DESC_B_SCALE_MODE: return ASSIGN(operation->b_scale_mode);
        default: return violation(CUBLAS_STATUS_INVALID_VALUE, "attribute %d is not modelled", attribute);
    }
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading) {
    if ((uint64_t)leading != rows) return violation(CUBLAS_STATUS_INVALID_VALUE, "only packed matrices are modelled");
    *layout = create(&(Layout){type, rows, columns}, sizeof(Layout));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) { return destroy(layout); }

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
    *preference = create(&(uint64_t){0}, sizeof(uint64_t));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) { return destroy(preference); }

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute, const void *value,
                                                    size_t bytes) {
    if (attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES) return ASSIGN(*(uint64_t *)preference);
    return violation(CUBLAS_STATUS_INVALID_VALUE, "preference %d is not modelled", attribute);
}

static cublasStatus_t describe(Problem *problem, cublasLtHandle_t handle, const Operation *operation, const Layout *a,
                               const Layout *b, const Layout *c, const Layout *d) {
    if (stand_in_require_context(handle->context, "cuBLASLt")) return CUBLAS_STATUS_EXECUTION_FAILED;
    bool transposed = operation->transposed_a == CUBLAS_OP_T, fp4 = a->type == CUDA_R_4F_E2M1;
    if ((transposed ? a->columns : a->rows) != d->rows || (transposed ? a->rows : a->columns) != b->rows ||
        b->columns != d->columns || c->rows != d->rows || c->columns != d->columns || a->type != b->type) {
        return violation(CUBLAS_STATUS_INVALID_VALUE, "the matrices do not fit together");
    }
    int scale_mode = fp4 ? CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 : 0;
    if (operation->a_scale_mode != scale_mode || operation->b_scale_mode != scale_mode ||
        (operation->fast_accumulation && a->type != CUDA_R_8F_E4M3)) {
        return violation(CUBLAS_STATUS_INVALID_VALUE, "an attribute does not suit the type");
    }
    *problem = (Problem){a->type, d->type, operation->compute_type, operation->scale_type, transposed,
                         d->rows, d->columns, b->rows, 0, 0, 0, operation->a_scales, operation->b_scales};
    return stand_in_supports(problem);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                                              cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *found) {
    ENTER;
    Problem problem;
    cublasStatus_t status = describe(&problem, handle, (Operation *)operation, (Layout *)a, (Layout *)b, (Layout *)c, (Layout *)d);
    if (status) return status;
    // Without a workspace, only the slow first algorithm is left.
    int offered = *(uint64_t *)preference >= WORKSPACE_NEEDED ? ALGORITHMS : 1;
    for (*found = 0; *found < offered && *found < wanted; ++*found) {
        results[*found] = (cublasLtMatmulHeuristicResult_t){.algo.data = {*found, [7] = problem.m}, .wavesCount = 1};
    }
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void *alpha, const void *a,
                              cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
                              const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t workspace_bytes, cudaStream_t stream) {
    ENTER;
    Problem problem;
    memset(&problem, 0, sizeof problem);
    cublasStatus_t status = describe(&problem, handle, (Operation *)operation, (Layout *)a_layout, (Layout *)b_layout,
                                     (Layout *)c_layout, (Layout *)d_layout);
    if (status) return status;
    uint64_t number = algorithm->data[0];
    if (number >= ALGORITHMS || algorithm->data[7] != problem.m || c != d) {
        return violation(CUBLAS_STATUS_INVALID_VALUE, "the algorithm is not one that the heuristic gave");
    }
    const Allocation *room = stand_in_find((uint64_t)workspace, workspace_bytes);
    if (!room || room->device != handle->context || (uint64_t)workspace % 256 || workspace_bytes < WORKSPACE_NEEDED) {
        return violation(CUBLAS_STATUS_INVALID_VALUE, "the workspace is out of range or misaligned");
    }
    if (setting("refused_algorithm", -1) == number) return CUBLAS_STATUS_NOT_SUPPORTED;
    problem.a = (uint64_t)a;
    problem.b = (uint64_t)b;
    problem.c = (uint64_t)d;
    return stand_in_multiply(&problem, alpha, beta, algorithm_share[number], setting("idle_algorithm", -1) == number, stream);
}
