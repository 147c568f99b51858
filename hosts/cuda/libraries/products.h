/* The matrix product behind every gemm and cublasLtMatmul(): D = epilogue(alpha A B + beta C). */
#ifndef KCC_HOSTS_CUDA_LIBRARIES_PRODUCTS_H
#define KCC_HOSTS_CUDA_LIBRARIES_PRODUCTS_H

#include <cublasLt.h>

#include "hosts/cuda/libraries/calls.h"

typedef struct {
    int64_t m, n, k, batches;
    Matrix a, b, c, d;
    cublasComputeType_t compute;
    cublasLtEpilogue_t epilogue;
    Matrix bias, auxiliary;
    cudaDataType scale_type; /* product_check() sets this, and the matrices' sizes. */
} Product;

bool product_check(Call *call, Product *product);
cublasStatus_t product_run(Call call, Product product, const void *alpha, const void *beta);

#endif
