/* The system's routines, chosen by the operands' type: float, double or one of their complex types. The sizes
 * are the operands' own. */
#ifndef KCC_HOSTS_CUDA_LIBRARIES_BLAS_H
#define KCC_HOSTS_CUDA_LIBRARIES_BLAS_H

#include "hosts/cuda/libraries/matrices.h"

double blas_asum(const Matrix *x);
double blas_nrm2(const Matrix *x);
Number blas_dot(const Matrix *x, const Matrix *y, bool conjugates);
void blas_scal(Number alpha, const Matrix *x);
void blas_axpy(Number alpha, const Matrix *x, const Matrix *y);
void blas_copy(const Matrix *x, const Matrix *y);
void blas_swap(const Matrix *x, const Matrix *y);
void blas_gemv(Number alpha, const Matrix *a, const Matrix *x, Number beta, const Matrix *y);
void blas_ger(Number alpha, const Matrix *x, const Matrix *y, bool conjugates, const Matrix *a);
/* B = alpha A, after the operation of A. */
void blas_omatcopy(Number alpha, const Matrix *a, const Matrix *b);
void blas_gemm(Number alpha, const Matrix *a, const Matrix *b, Number beta, const Matrix *c);

typedef struct {
    cublasSideMode_t side;
    cublasFillMode_t fill;
    cublasDiagType_t diagonal;
} Triangle;

void blas_trsm(Triangle triangle, Number alpha, const Matrix *a, const Matrix *b);
/* LAPACK's least squares. It returns false for want of memory. */
bool blas_gels(const Matrix *a, const Matrix *b, int *info);

#endif
