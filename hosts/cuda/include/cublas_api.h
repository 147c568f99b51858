/* The types and calls of cuBLAS. docs/cuda-libraries.md lists the calls that the macros here declare. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <driver_types.h>
#include <library_types.h>
#include <stdint.h>

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 1
#define CUBLAS_VERSION 120001
#define CUBLASAPI
#define CUBLASWINAPI

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

/* They all name the same algorithm here. */
typedef enum {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0 = 0,
    CUBLAS_GEMM_ALGO1 = 1,
    CUBLAS_GEMM_ALGO2 = 2,
    CUBLAS_GEMM_ALGO3 = 3,
    CUBLAS_GEMM_ALGO4 = 4,
    CUBLAS_GEMM_ALGO5 = 5,
    CUBLAS_GEMM_ALGO6 = 6,
    CUBLAS_GEMM_ALGO7 = 7,
    CUBLAS_GEMM_ALGO8 = 8,
    CUBLAS_GEMM_ALGO9 = 9,
    CUBLAS_GEMM_ALGO10 = 10,
    CUBLAS_GEMM_ALGO11 = 11,
    CUBLAS_GEMM_ALGO12 = 12,
    CUBLAS_GEMM_ALGO13 = 13,
    CUBLAS_GEMM_ALGO14 = 14,
    CUBLAS_GEMM_ALGO15 = 15,
    CUBLAS_GEMM_ALGO16 = 16,
    CUBLAS_GEMM_ALGO17 = 17,
    CUBLAS_GEMM_ALGO18 = 18,
    CUBLAS_GEMM_ALGO19 = 19,
    CUBLAS_GEMM_ALGO20 = 20,
    CUBLAS_GEMM_ALGO21 = 21,
    CUBLAS_GEMM_ALGO22 = 22,
    CUBLAS_GEMM_ALGO23 = 23,
    CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
    CUBLAS_GEMM_ALGO1_TENSOR_OP = 101,
    CUBLAS_GEMM_ALGO2_TENSOR_OP = 102,
    CUBLAS_GEMM_ALGO3_TENSOR_OP = 103,
    CUBLAS_GEMM_ALGO4_TENSOR_OP = 104,
    CUBLAS_GEMM_ALGO5_TENSOR_OP = 105,
    CUBLAS_GEMM_ALGO6_TENSOR_OP = 106,
    CUBLAS_GEMM_ALGO7_TENSOR_OP = 107,
    CUBLAS_GEMM_ALGO8_TENSOR_OP = 108,
    CUBLAS_GEMM_ALGO9_TENSOR_OP = 109,
    CUBLAS_GEMM_ALGO10_TENSOR_OP = 110,
    CUBLAS_GEMM_ALGO11_TENSOR_OP = 111,
    CUBLAS_GEMM_ALGO12_TENSOR_OP = 112,
    CUBLAS_GEMM_ALGO13_TENSOR_OP = 113,
    CUBLAS_GEMM_ALGO14_TENSOR_OP = 114,
    CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;

typedef struct cublasContext *cublasHandle_t;
struct __half;

/* ---- Families of calls ----
 * F is given the type's letter in upper and in lower case, the letters of its norms, the `u` of the calls
 * that do not conjugate, the type, its real part, the type of sizes and the end of the name. */

// clang-format off
#define __KCC_BLAS_REAL(F, Index, end) \
    F(S, s, S, , float, float, Index, end) \
    F(D, d, D, , double, double, Index, end)
#define __KCC_BLAS_COMPLEX(F, Index, end) \
    F(C, c, Sc, u, cuComplex, float, Index, end) \
    F(Z, z, Dz, u, cuDoubleComplex, double, Index, end)
#define __KCC_BLAS_ALL(F, Index, end) __KCC_BLAS_REAL(F, Index, end) __KCC_BLAS_COMPLEX(F, Index, end)
#define __KCC_BLAS_HALF(F, Index, end) F(H, h, H, , struct __half, struct __half, Index, end)
#define __KCC_BLAS_WIDTHS(TYPES, F) TYPES(F, int, ) TYPES(F, int64_t, _64)
#define __KCC_BLAS_NAMES(TYPES, F) __KCC_BLAS_WIDTHS(TYPES, F) TYPES(F, int, _v2)
#define __KCC_BLAS_SCALE_C(end) cublasCsscal##end
#define __KCC_BLAS_SCALE_Z(end) cublasZdscal##end

#define __KCC_DECLARE_BLAS(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublasI##x##amax##end(cublasHandle_t, Index n, const T *, Index incx, Index *result); \
    cublasStatus_t cublasI##x##amin##end(cublasHandle_t, Index n, const T *, Index incx, Index *result); \
    cublasStatus_t cublas##N##asum##end(cublasHandle_t, Index n, const T *, Index incx, Real *result); \
    cublasStatus_t cublas##N##nrm2##end(cublasHandle_t, Index n, const T *, Index incx, Real *result); \
    cublasStatus_t cublas##X##dot##u##end(cublasHandle_t, Index n, const T *, Index incx, const T *, \
                                          Index incy, T *result); \
    cublasStatus_t cublas##X##scal##end(cublasHandle_t, Index n, const T *alpha, T *, Index incx); \
    cublasStatus_t cublas##X##axpy##end(cublasHandle_t, Index n, const T *alpha, const T *, Index incx, T *, \
                                        Index incy); \
    cublasStatus_t cublas##X##copy##end(cublasHandle_t, Index n, const T *, Index incx, T *, Index incy); \
    cublasStatus_t cublas##X##swap##end(cublasHandle_t, Index n, T *, Index incx, T *, Index incy); \
    cublasStatus_t cublas##X##gemv##end(cublasHandle_t, cublasOperation_t, Index m, Index n, const T *alpha, \
                                        const T *, Index lda, const T *, Index incx, const T *beta, T *, \
                                        Index incy); \
    cublasStatus_t cublas##X##ger##u##end(cublasHandle_t, Index m, Index n, const T *alpha, const T *, \
                                          Index incx, const T *, Index incy, T *, Index lda); \
    cublasStatus_t cublas##X##trsm##end(cublasHandle_t, cublasSideMode_t, cublasFillMode_t, \
                                        cublasOperation_t, cublasDiagType_t, Index m, Index n, \
                                        const T *alpha, const T *, Index lda, T *, Index ldb);

#define __KCC_DECLARE_REAL(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublas##X##rot##end(cublasHandle_t, Index n, T *, Index incx, T *, Index incy, \
                                       const T *cosine, const T *sine);

#define __KCC_DECLARE_COMPLEX(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t __KCC_BLAS_SCALE_##X(end)(cublasHandle_t, Index n, const Real *alpha, T *, Index incx); \
    cublasStatus_t cublas##X##dotc##end(cublasHandle_t, Index n, const T *, Index incx, const T *, \
                                        Index incy, T *result); \
    cublasStatus_t cublas##X##gerc##end(cublasHandle_t, Index m, Index n, const T *alpha, const T *, \
                                        Index incx, const T *, Index incy, T *, Index lda);

#define __KCC_GEMM_SIZES(Index) cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                Index m, Index n, Index k

#define __KCC_DECLARE_GEMM(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublas##X##gemm##end(__KCC_GEMM_SIZES(Index), const T *alpha, const T *, Index lda, \
                                        const T *, Index ldb, const T *beta, T *, Index ldc);

#define __KCC_DECLARE_BATCHES(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublas##X##gemmBatched##end( \
        __KCC_GEMM_SIZES(Index), const T *alpha, const T *const[], Index lda, const T *const[], Index ldb, \
        const T *beta, T *const[], Index ldc, Index batches); \
    cublasStatus_t cublas##X##gemmStridedBatched##end( \
        __KCC_GEMM_SIZES(Index), const T *alpha, const T *, Index lda, long long stride_a, const T *, \
        Index ldb, long long stride_b, const T *beta, T *, Index ldc, long long stride_c, Index batches);

#define __KCC_DECLARE_EXTENSIONS(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublas##X##geam##end(cublasHandle_t, cublasOperation_t, cublasOperation_t, Index m, \
                                        Index n, const T *alpha, const T *, Index lda, const T *beta, \
                                        const T *, Index ldb, T *, Index ldc); \
    cublasStatus_t cublas##X##dgmm##end(cublasHandle_t, cublasSideMode_t, Index m, Index n, const T *, \
                                        Index lda, const T *, Index incx, T *, Index ldc); \
    cublasStatus_t cublas##X##trsmBatched##end( \
        cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, Index m, \
        Index n, const T *alpha, const T *const[], Index lda, T *const[], Index ldb, Index batches);

#define __KCC_DECLARE_SOLVERS(X, x, N, u, T, Real, Index, end) \
    cublasStatus_t cublas##X##getrfBatched(cublasHandle_t, int n, T *const[], int lda, int *pivots, \
                                           int *infos, int batches); \
    cublasStatus_t cublas##X##getrsBatched(cublasHandle_t, cublasOperation_t, int n, int nrhs, \
                                           const T *const[], int lda, const int *pivots, T *const[], \
                                           int ldb, int *info, int batches); \
    cublasStatus_t cublas##X##getriBatched(cublasHandle_t, int n, const T *const[], int lda, \
                                           const int *pivots, T *const[], int ldc, int *infos, int batches); \
    cublasStatus_t cublas##X##gelsBatched(cublasHandle_t, cublasOperation_t, int m, int n, int nrhs, \
                                          T *const[], int lda, T *const[], int ldc, int *info, int *infos, \
                                          int batches);

#define __KCC_DECLARE_HANDLES(end) \
    cublasStatus_t cublasCreate##end(cublasHandle_t *handle); \
    cublasStatus_t cublasDestroy##end(cublasHandle_t handle); \
    cublasStatus_t cublasGetVersion##end(cublasHandle_t handle, int *version); \
    cublasStatus_t cublasSetWorkspace##end(cublasHandle_t handle, void *workspace, size_t size); \
    cublasStatus_t cublasSetStream##end(cublasHandle_t handle, cudaStream_t stream); \
    cublasStatus_t cublasGetStream##end(cublasHandle_t handle, cudaStream_t *stream); \
    cublasStatus_t cublasSetPointerMode##end(cublasHandle_t handle, cublasPointerMode_t mode); \
    cublasStatus_t cublasGetPointerMode##end(cublasHandle_t handle, cublasPointerMode_t *mode);

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

__KCC_DECLARE_HANDLES()
__KCC_DECLARE_HANDLES(_v2)
__KCC_BLAS_NAMES(__KCC_BLAS_ALL, __KCC_DECLARE_BLAS)
__KCC_BLAS_NAMES(__KCC_BLAS_REAL, __KCC_DECLARE_REAL)
__KCC_BLAS_NAMES(__KCC_BLAS_COMPLEX, __KCC_DECLARE_COMPLEX)
__KCC_BLAS_NAMES(__KCC_BLAS_ALL, __KCC_DECLARE_GEMM)
__KCC_BLAS_WIDTHS(__KCC_BLAS_HALF, __KCC_DECLARE_GEMM)
__KCC_BLAS_WIDTHS(__KCC_BLAS_ALL, __KCC_DECLARE_BATCHES)
__KCC_BLAS_WIDTHS(__KCC_BLAS_HALF, __KCC_DECLARE_BATCHES)
__KCC_BLAS_WIDTHS(__KCC_BLAS_ALL, __KCC_DECLARE_EXTENSIONS)
__KCC_BLAS_ALL(__KCC_DECLARE_SOLVERS, int, )

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
// clang-format on
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

/* "Set" copies to the device, and "Get" from it. `size` is that of an element. */
cublasStatus_t cublasSetVector(int n, int size, const void *from, int incx, void *to, int incy);
cublasStatus_t cublasGetVector(int n, int size, const void *from, int incx, void *to, int incy);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int lda, void *to, int ldb);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int lda, void *to, int ldb);
cublasStatus_t cublasSetVectorAsync(int n, int size, const void *from, int incx, void *to, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int size, const void *from, int incx, void *to, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void *from, int lda, void *to,
                                    int ldb, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void *from, int lda, void *to,
                                    int ldb, cudaStream_t stream);

/* ---- Calls that are told the types ---- */

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx,
                            void *result, cudaDataType result_type, cudaDataType execution_type);
cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx,
                           const void *y, cudaDataType y_type, int incy, void *result,
                           cudaDataType result_type, cudaDataType execution_type);
cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type, void *x,
                            cudaDataType x_type, int incx, cudaDataType execution_type);
cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type,
                            const void *x, cudaDataType x_type, int incx, void *y, cudaDataType y_type,
                            int incy, cudaDataType execution_type);
cublasStatus_t cublasSgemmEx(__KCC_GEMM_SIZES(int), const float *alpha, const void *a, cudaDataType a_type,
                             int lda, const void *b, cudaDataType b_type, int ldb, const float *beta, void *c,
                             cudaDataType c_type, int ldc);

#define __KCC_GEMM_EX(Compute)                                                                            \
    __KCC_GEMM_SIZES(int), const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b, \
        cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type, int ldc,            \
        Compute compute, cublasGemmAlgo_t algorithm
#define __KCC_GEMM_BATCHED_EX(Compute)                                                             \
    __KCC_GEMM_SIZES(int), const void *alpha, const void *const a[], cudaDataType a_type, int lda, \
        const void *const b[], cudaDataType b_type, int ldb, const void *beta, void *const c[],    \
        cudaDataType c_type, int ldc, int batches, Compute compute, cublasGemmAlgo_t algorithm
#define __KCC_GEMM_STRIDED_EX(Compute)                                                            \
    __KCC_GEMM_SIZES(int), const void *alpha, const void *a, cudaDataType a_type, int lda,        \
        long long stride_a, const void *b, cudaDataType b_type, int ldb, long long stride_b,      \
        const void *beta, void *c, cudaDataType c_type, int ldc, long long stride_c, int batches, \
        Compute compute, cublasGemmAlgo_t algorithm

cublasStatus_t cublasGemmEx(__KCC_GEMM_EX(cublasComputeType_t));
cublasStatus_t cublasGemmBatchedEx(__KCC_GEMM_BATCHED_EX(cublasComputeType_t));
cublasStatus_t cublasGemmStridedBatchedEx(__KCC_GEMM_STRIDED_EX(cublasComputeType_t));

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11 the compute type was a data type. The values do not overlap, and the library takes both. */
extern "C++" {
static inline cublasStatus_t cublasGemmEx(__KCC_GEMM_EX(cudaDataType))
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                        c_type, ldc, static_cast<cublasComputeType_t>(compute), algorithm);
}

static inline cublasStatus_t cublasGemmBatchedEx(__KCC_GEMM_BATCHED_EX(cudaDataType))
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta,
                               c, c_type, ldc, batches, static_cast<cublasComputeType_t>(compute), algorithm);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(__KCC_GEMM_STRIDED_EX(cudaDataType))
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b,
                                      b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c, batches,
                                      static_cast<cublasComputeType_t>(compute), algorithm);
}
}
#endif

#endif
