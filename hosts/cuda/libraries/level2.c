/* The routines that pass once over a matrix: gemv, ger, geam and dgmm. */
#include <string.h>

#include "hosts/cuda/libraries/blas.h"
#include "hosts/cuda/libraries/calls.h"

/* A task takes a strip of the result, or a square small enough for its transpose to stay in the cache. */
enum { STRIP = 512, SQUARE = 64 };

typedef struct {
    const Call *call;
    Matrix first, second, result;
    bool is_variant; /* ger conjugates its second vector; dgmm has its diagonal on the right */
} MatrixJob;

static void require_increments(Call *call, const Matrix *x, const Matrix *y)
{
    call_requires(call, x->ld != 0 && y->ld != 0, "an increment of zero");
}

static bool gemv_strip(const void *data, int64_t index)
{
    const MatrixJob *job = data;
    const Number alpha = job->call->alpha, beta = job->call->beta;
    const Matrix a = block_of(&job->first, index * STRIP, 0, STRIP, job->second.columns);
    const Matrix y = block_of(&job->result, 0, index * STRIP, 1, STRIP);
    blas_gemv(alpha, &a, &job->second, beta, &y);
    return true;
}

static cublasStatus_t gemv(Call call, int64_t m, int64_t n, const void *alpha, Matrix a, Matrix x,
                           const void *beta, Matrix y)
{
    const int64_t rows = a.operation == CUBLAS_OP_N ? m : n, columns = a.operation == CUBLAS_OP_N ? n : m;
    call_shapes(&call, &a, rows, columns);
    require_increments(&call, &x, &y);
    call_measures(&call, &x, columns);
    call_measures(&call, &y, rows);
    if (m == 0 || n == 0 || !call_begin_scaled(&call, a.type, 2, alpha, beta))
        return call_finish(&call);
    call_touches(&call, &a, 1, call.alpha != 0 ? READS : 0);
    call_touches(&call, &x, 1, call.alpha != 0 ? READS : 0);
    call_touches(&call, &y, 1, call.beta != 0 ? READS | WRITES : WRITES);
    call_runs(&call, gemv_strip, &(MatrixJob){&call, a, x, y, false}, pieces_of(rows, STRIP),
              (double)m * (double)n);
    return call_finish(&call);
}

static bool ger_strip(const void *data, int64_t index)
{
    const MatrixJob *job = data;
    const Matrix y = block_of(&job->second, 0, index * STRIP, 1, STRIP);
    const Matrix a = block_of(&job->result, 0, index * STRIP, job->result.rows, STRIP);
    blas_ger(job->call->alpha, &job->first, &y, job->is_variant, &a);
    return true;
}

static cublasStatus_t ger(Call call, int64_t m, int64_t n, const void *alpha, Matrix x, Matrix y,
                          bool conjugates, Matrix a)
{
    call_shapes(&call, &a, m, n);
    require_increments(&call, &x, &y);
    call_measures(&call, &x, m);
    call_measures(&call, &y, n);
    if (m == 0 || n == 0 || !call_begin_scaled(&call, a.type, 1, alpha, NULL) || call.alpha == 0)
        return call_finish(&call);
    call_touches(&call, &x, 1, READS);
    call_touches(&call, &y, 1, READS);
    call_touches(&call, &a, 1, READS | WRITES);
    call_runs(&call, ger_strip, &(MatrixJob){&call, x, y, a, conjugates}, pieces_of(n, STRIP),
              (double)m * (double)n);
    return call_finish(&call);
}

/* ---- Element by element ---- */

static void scale_square(Number factor, const Matrix *operand, int64_t top, int64_t left,
                         const Matrix *result)
{
    const Matrix square = factor != 0 ? block_of(operand, top, left, SQUARE, SQUARE) : *result;
    if (square.data != result->data) {
        blas_omatcopy(factor, &square, result);
        return;
    }
    for (int64_t index = 0; index < result->columns; index++) {
        const Matrix column = column_of(result, 0, index);
        if (factor != 0)
            blas_scal(factor, &column);
        else
            memset(address_of(&column, 0, 0), 0, result->rows * element_size(result->type));
    }
}

static bool geam_columns(const void *data, int64_t index)
{
    const MatrixJob *job = data;
    const Number alpha = job->call->alpha, beta = job->call->beta;
    const int64_t left = index * SQUARE;
    Number scratch[SQUARE * SQUARE];
    for (int64_t top = 0; top < job->result.rows; top += SQUARE) {
        const Matrix c = block_of(&job->result, top, left, SQUARE, SQUARE);
        const Matrix addend = MATRIX("", c.type, scratch, SQUARE, .rows = c.rows, .columns = c.columns);
        /* B comes first, since it may be C. */
        if (beta != 0)
            scale_square(beta, &job->second, top, left, &addend);
        scale_square(alpha, &job->first, top, left, &c);
        for (int64_t column = 0; beta != 0 && column < c.columns; column++) {
            const Matrix from = column_of(&addend, 0, column), to = column_of(&c, 0, column);
            blas_axpy(1, &from, &to);
        }
    }
    return true;
}

static bool dgmm_column(const void *data, int64_t column)
{
    const MatrixJob *job = data;
    for (int64_t row = 0; row < job->result.rows; row++) {
        const Number factor = get_element(&job->second, 0, job->is_variant ? column : row);
        set_element(&job->result, row, column, factor * get_element(&job->first, row, column));
    }
    return true;
}

static void require_in_place(Call *call, const Matrix *operand, const Matrix *result)
{
    call_requires(call,
                  operand->data != result->data ||
                      (operand->operation == CUBLAS_OP_N && operand->ld == result->ld),
                  "an operand that is also the result, with another layout,");
}

static cublasStatus_t geam(Call call, int64_t m, int64_t n, const void *alpha, Matrix a, const void *beta,
                           Matrix b, Matrix c)
{
    call_shapes(&call, &a, m, n);
    call_shapes(&call, &b, m, n);
    call_shapes(&call, &c, m, n);
    if (m == 0 || n == 0 || !call_begin_scaled(&call, c.type, 2, alpha, beta))
        return call_finish(&call);
    /* Programs that transpose pass any pointer at all for the operand whose factor is zero. */
    if (call.alpha != 0) {
        require_in_place(&call, &a, &c);
        call_touches(&call, &a, 1, READS);
    }
    if (call.beta != 0) {
        require_in_place(&call, &b, &c);
        call_touches(&call, &b, 1, READS);
    }
    call_touches(&call, &c, 1, WRITES);
    call_runs(&call, geam_columns, &(MatrixJob){&call, a, b, c, false}, pieces_of(n, SQUARE),
              (double)m * (double)n);
    return call_finish(&call);
}

static cublasStatus_t dgmm(Call call, cublasSideMode_t side, int64_t m, int64_t n, Matrix a, Matrix x,
                           Matrix c)
{
    const bool is_right = side == CUBLAS_SIDE_RIGHT;
    call_requires(&call, is_right || side == CUBLAS_SIDE_LEFT, "the side");
    call_shapes(&call, &a, m, n);
    call_shapes(&call, &c, m, n);
    call_measures(&call, &x, is_right ? n : m);
    if (m == 0 || n == 0 || !call_begin(&call))
        return call_finish(&call);
    require_in_place(&call, &a, &c);
    call_touches(&call, &a, 1, READS);
    call_touches(&call, &x, 1, READS);
    call_touches(&call, &c, 1, WRITES);
    call_runs(&call, dgmm_column, &(MatrixJob){&call, a, x, c, is_right}, n, (double)m * (double)n);
    return call_finish(&call);
}

/* ---- The entry points ---- */

#define DEFINE_GER(name, type, T, Index, conjugates)                                                     \
    cublasStatus_t name(cublasHandle_t handle, Index m, Index n, const T *alpha, const T *x, Index incx, \
                        const T *y, Index incy, T *a, Index lda)                                         \
    {                                                                                                    \
        return ger(CALL(handle), m, n, alpha, VECTOR("x", type, x, incx), VECTOR("y", type, y, incy),    \
                   conjugates, MATRIX("A", type, a, lda));                                               \
    }

#define DEFINE_COMPLEX(X, letter, N, u, T, Real, Index, end) \
    DEFINE_GER(cublas##X##gerc##end, TYPE_##X, T, Index, true)

#define DEFINE_ALL(X, letter, N, u, T, Real, Index, end)                                                  \
    DEFINE_GER(cublas##X##ger##u##end, TYPE_##X, T, Index, false)                                         \
    cublasStatus_t cublas##X##gemv##end(cublasHandle_t handle, cublasOperation_t trans, Index m, Index n, \
                                        const T *alpha, const T *a, Index lda, const T *x, Index incx,    \
                                        const T *beta, T *y, Index incy)                                  \
    {                                                                                                     \
        return gemv(CALL(handle), m, n, alpha, MATRIX("A", TYPE_##X, a, lda, trans),                      \
                    VECTOR("x", TYPE_##X, x, incx), beta, VECTOR("y", TYPE_##X, y, incy));                \
    }

#define DEFINE_EXTENSIONS(X, letter, N, u, T, Real, Index, end)                                              \
    cublasStatus_t cublas##X##geam##end(                                                                     \
        cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Index m, Index n,         \
        const T *alpha, const T *a, Index lda, const T *beta, const T *b, Index ldb, T *c, Index ldc)        \
    {                                                                                                        \
        return geam(CALL(handle), m, n, alpha, MATRIX("A", TYPE_##X, a, lda, transa), beta,                  \
                    MATRIX("B", TYPE_##X, b, ldb, transb), MATRIX("C", TYPE_##X, c, ldc));                   \
    }                                                                                                        \
    cublasStatus_t cublas##X##dgmm##end(cublasHandle_t handle, cublasSideMode_t side, Index m, Index n,      \
                                        const T *a, Index lda, const T *x, Index incx, T *c, Index ldc)      \
    {                                                                                                        \
        return dgmm(CALL(handle), side, m, n, MATRIX("A", TYPE_##X, a, lda), VECTOR("x", TYPE_##X, x, incx), \
                    MATRIX("C", TYPE_##X, c, ldc));                                                          \
    }

__KCC_BLAS_NAMES(__KCC_BLAS_ALL, DEFINE_ALL)
__KCC_BLAS_NAMES(__KCC_BLAS_COMPLEX, DEFINE_COMPLEX)
__KCC_BLAS_WIDTHS(__KCC_BLAS_ALL, DEFINE_EXTENSIONS)
