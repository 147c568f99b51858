/* CBLAS has four names for each routine, and takes real scalars by value but complex ones by address. */
#include "hosts/cuda/libraries/blas.h"

#include <cblas.h>
#include <stdlib.h>

#define SCALAR_s(number) (float)creal(number)
#define SCALAR_d(number) creal(number)
#define SCALAR_c(number)        \
    &(float complex)            \
    {                           \
        (float complex)(number) \
    }
#define SCALAR_z(number) &(number)

/* ROUTINE is a macro that is given the type's letter. */
#define DISPATCH(matrix, ROUTINE)                \
    ((matrix)->type == CUDA_R_32F   ? ROUTINE(s) \
     : (matrix)->type == CUDA_R_64F ? ROUTINE(d) \
     : (matrix)->type == CUDA_C_32F ? ROUTINE(c) \
                                    : ROUTINE(z))
#define PASS(matrix) (void *)(matrix)->data, (int)(matrix)->ld
#define ROWS(matrix) (int)(matrix)->rows
#define COLUMNS(matrix) (int)(matrix)->columns

static CBLAS_TRANSPOSE operation_of(const Matrix *matrix)
{
    return matrix->operation == CUBLAS_OP_N   ? CblasNoTrans
           : matrix->operation == CUBLAS_OP_T ? CblasTrans
                                              : CblasConjTrans;
}

#define NORM_s(name) cblas_s##name
#define NORM_d(name) cblas_d##name
#define NORM_c(name) cblas_sc##name
#define NORM_z(name) cblas_dz##name

double blas_asum(const Matrix *x)
{
#define ASUM(t) NORM_##t(asum)(COLUMNS(x), PASS(x))
    return DISPATCH(x, ASUM);
}

double blas_nrm2(const Matrix *x)
{
#define NRM2(t) NORM_##t(nrm2)(COLUMNS(x), PASS(x))
    return DISPATCH(x, NRM2);
}

Number blas_dot(const Matrix *x, const Matrix *y, bool conjugates)
{
    if (x->type == CUDA_R_32F)
        return cblas_sdot(COLUMNS(x), PASS(x), PASS(y));
    if (x->type == CUDA_R_64F)
        return cblas_ddot(COLUMNS(x), PASS(x), PASS(y));
    float complex narrow = 0;
    double complex wide = 0;
    if (x->type == CUDA_C_32F)
        (conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(COLUMNS(x), PASS(x), PASS(y), &narrow);
    else
        (conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(COLUMNS(x), PASS(x), PASS(y), &wide);
    return narrow + wide;
}

void blas_scal(Number alpha, const Matrix *x)
{
#define SCAL(t) cblas_##t##scal(COLUMNS(x), SCALAR_##t(alpha), PASS(x))
    DISPATCH(x, SCAL);
}

void blas_axpy(Number alpha, const Matrix *x, const Matrix *y)
{
#define AXPY(t) cblas_##t##axpy(COLUMNS(x), SCALAR_##t(alpha), PASS(x), PASS(y))
    DISPATCH(x, AXPY);
}

void blas_copy(const Matrix *x, const Matrix *y)
{
#define COPY(t) cblas_##t##copy(COLUMNS(x), PASS(x), PASS(y))
    DISPATCH(x, COPY);
}

void blas_swap(const Matrix *x, const Matrix *y)
{
#define SWAP(t) cblas_##t##swap(COLUMNS(x), PASS(x), PASS(y))
    DISPATCH(x, SWAP);
}

void blas_gemv(Number alpha, const Matrix *a, const Matrix *x, Number beta, const Matrix *y)
{
#define GEMV(t)                                                                                      \
    cblas_##t##gemv(CblasColMajor, operation_of(a), ROWS(a), COLUMNS(a), SCALAR_##t(alpha), PASS(a), \
                    PASS(x), SCALAR_##t(beta), PASS(y))
    DISPATCH(a, GEMV);
}

void blas_ger(Number alpha, const Matrix *x, const Matrix *y, bool conjugates, const Matrix *a)
{
#define GER_s cblas_sger
#define GER_d cblas_dger
#define GER_c (conjugates ? cblas_cgerc : cblas_cgeru)
#define GER_z (conjugates ? cblas_zgerc : cblas_zgeru)
#define GER(t) GER_##t(CblasColMajor, ROWS(a), COLUMNS(a), SCALAR_##t(alpha), PASS(x), PASS(y), PASS(a))
    DISPATCH(a, GER);
}

void blas_omatcopy(Number alpha, const Matrix *a, const Matrix *b)
{
#define PARTS_s SCALAR_s
#define PARTS_d SCALAR_d
#define PARTS_c(number) (const float *)SCALAR_c(number)
#define PARTS_z(number) (const double *)SCALAR_z(number)
#define OMATCOPY(t)                                                                                     \
    cblas_##t##omatcopy(CblasColMajor, operation_of(a), ROWS(a), COLUMNS(a), PARTS_##t(alpha), PASS(a), \
                        PASS(b))
    DISPATCH(a, OMATCOPY);
}

void blas_gemm(Number alpha, const Matrix *a, const Matrix *b, Number beta, const Matrix *c)
{
    const int depth = a->operation == CUBLAS_OP_N ? COLUMNS(a) : ROWS(a);
#define GEMM(t)                                                                                  \
    cblas_##t##gemm(CblasColMajor, operation_of(a), operation_of(b), ROWS(c), COLUMNS(c), depth, \
                    SCALAR_##t(alpha), PASS(a), PASS(b), SCALAR_##t(beta), PASS(c))
    DISPATCH(c, GEMM);
}

void blas_trsm(Triangle triangle, Number alpha, const Matrix *a, const Matrix *b)
{
    const CBLAS_SIDE side = triangle.side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
    const CBLAS_UPLO fill = triangle.fill == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
    const CBLAS_DIAG diagonal = triangle.diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
#define TRSM(t)                                                                                \
    cblas_##t##trsm(CblasColMajor, side, fill, operation_of(a), diagonal, ROWS(b), COLUMNS(b), \
                    SCALAR_##t(alpha), PASS(a), PASS(b))
    DISPATCH(b, TRSM);
}

/* OpenBLAS holds LAPACK, but has no header for it. The last parameter is the length of the first. */
typedef void LeastSquares(const char *operation, const int *m, const int *n, const int *nrhs, void *a,
                          const int *lda, void *b, const int *ldb, void *work, const int *work_size,
                          int *info, size_t);
LeastSquares sgels_, dgels_, cgels_, zgels_;

bool blas_gels(const Matrix *a, const Matrix *b, int *info)
{
    const int m = ROWS(a), n = COLUMNS(a), nrhs = COLUMNS(b), lda = (int)a->ld, ldb = (int)b->ld;
    const int work_size = n + (n > nrhs ? n : nrhs);
    void *work = malloc(work_size * sizeof(Number));
    if (!work)
        return false;
#define GELS(t) t##gels_
    DISPATCH(a, GELS)("N", &m, &n, &nrhs, (void *)a->data, &lda, (void *)b->data, &ldb, work, &work_size,
                      info, 1);
    free(work);
    return true;
}
