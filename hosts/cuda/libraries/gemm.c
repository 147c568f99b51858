/* The many names of gemm, which differ only in how they give the types and the batches. */
#include "hosts/cuda/libraries/products.h"

static cublasStatus_t gemm(Call call, Product product, const void *alpha, const void *beta)
{
    product.d = product.c;
    product.epilogue = CUBLASLT_EPILOGUE_DEFAULT;
    return product_run(call, product, alpha, beta);
}

#define ALONE(stride_name) .stride = 0
#define LISTED(stride_name) .is_list = true
#define STRIDED(stride_name) .stride = (stride_name)

#define GEMM(call, BATCH, count, a_type, b_type, c_type, compute_type)                   \
    gemm(call,                                                                           \
         (Product){m, n, k, count, MATRIX("A", a_type, a, lda, transa, BATCH(stride_a)), \
                   MATRIX("B", b_type, b, ldb, transb, BATCH(stride_b)),                 \
                   MATRIX("C", c_type, c, ldc, BATCH(stride_c)),                         \
                   .compute = (cublasComputeType_t)(compute_type)},                      \
         alpha, beta)

#define DEFINE_GEMM(X, letter, N, u, T, Real, Index, end)                                               \
    cublasStatus_t cublas##X##gemm##end(__KCC_GEMM_SIZES(Index), const T *alpha, const T *a, Index lda, \
                                        const T *b, Index ldb, const T *beta, T *c, Index ldc)          \
    {                                                                                                   \
        return GEMM(CALL(handle), ALONE, 1, TYPE_##X, TYPE_##X, TYPE_##X, TYPE_##X);                    \
    }

#define DEFINE_BATCHES(X, letter, N, u, T, Real, Index, end)                                                \
    cublasStatus_t cublas##X##gemmBatched##end(__KCC_GEMM_SIZES(Index), const T *alpha, const T *const a[], \
                                               Index lda, const T *const b[], Index ldb, const T *beta,     \
                                               T *const c[], Index ldc, Index batches)                      \
    {                                                                                                       \
        return GEMM(CALL(handle), LISTED, batches, TYPE_##X, TYPE_##X, TYPE_##X, TYPE_##X);                 \
    }                                                                                                       \
    cublasStatus_t cublas##X##gemmStridedBatched##end(                                                      \
        __KCC_GEMM_SIZES(Index), const T *alpha, const T *a, Index lda, long long stride_a, const T *b,     \
        Index ldb, long long stride_b, const T *beta, T *c, Index ldc, long long stride_c, Index batches)   \
    {                                                                                                       \
        return GEMM(CALL(handle), STRIDED, batches, TYPE_##X, TYPE_##X, TYPE_##X, TYPE_##X);                \
    }

__KCC_BLAS_NAMES(__KCC_BLAS_ALL, DEFINE_GEMM)
__KCC_BLAS_WIDTHS(__KCC_BLAS_HALF, DEFINE_GEMM)
__KCC_BLAS_WIDTHS(__KCC_BLAS_ALL, DEFINE_BATCHES)
__KCC_BLAS_WIDTHS(__KCC_BLAS_HALF, DEFINE_BATCHES)

static Call with_algorithm(Call call, cublasGemmAlgo_t algorithm)
{
    call_requires(
        &call,
        (algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
            (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP),
        "the algorithm");
    return call;
}

cublasStatus_t cublasSgemmEx(__KCC_GEMM_SIZES(int), const float *alpha, const void *a, cudaDataType a_type,
                             int lda, const void *b, cudaDataType b_type, int ldb, const float *beta, void *c,
                             cudaDataType c_type, int ldc)
{
    Call call = CALL(handle);
    call_supports(&call, c_type == real_type(c_type), "a complex type");
    return GEMM(call, ALONE, 1, a_type, b_type, c_type, CUBLAS_COMPUTE_32F);
}

cublasStatus_t cublasGemmEx(__KCC_GEMM_EX(cublasComputeType_t))
{
    return GEMM(with_algorithm(CALL(handle), algorithm), ALONE, 1, a_type, b_type, c_type, compute);
}

cublasStatus_t cublasGemmBatchedEx(__KCC_GEMM_BATCHED_EX(cublasComputeType_t))
{
    return GEMM(with_algorithm(CALL(handle), algorithm), LISTED, batches, a_type, b_type, c_type, compute);
}

cublasStatus_t cublasGemmStridedBatchedEx(__KCC_GEMM_STRIDED_EX(cublasComputeType_t))
{
    return GEMM(with_algorithm(CALL(handle), algorithm), STRIDED, batches, a_type, b_type, c_type, compute);
}
