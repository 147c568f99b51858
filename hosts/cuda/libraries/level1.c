/* The routines on vectors. Each works on a piece at a time, so that the cores can share a long vector, and a
 * sum is as accurate as that of a GPU's tree. */
#include <math.h>
#include <stdlib.h>

#include "hosts/cuda/libraries/blas.h"
#include "hosts/cuda/libraries/calls.h"

enum { PIECE = 8192 };

typedef enum { AMAX, AMIN, ASUM, NRM2, DOT, DOTC, SCAL, AXPY, COPY, SWAP, ROT } Routine;

static const struct {
    unsigned x_access, y_access;
    int scalar_count;
} routines[] = {
    [AMAX] = {READS, 0, 0},
    [AMIN] = {READS, 0, 0},
    [ASUM] = {READS, 0, 0},
    [NRM2] = {READS, 0, 0},
    [DOT] = {READS, READS, 0},
    [DOTC] = {READS, READS, 0},
    [SCAL] = {READS | WRITES, 0, 1},
    [AXPY] = {READS, READS | WRITES, 1},
    [COPY] = {READS, WRITES, 0},
    [SWAP] = {READS | WRITES, READS | WRITES, 0},
    [ROT] = {READS | WRITES, READS | WRITES, 2},
};

typedef struct {
    Routine routine;
    Matrix x, y;
    cudaDataType scalar_type; /* The type of the scalars, or of the result. */
    const void *alpha, *beta;
    void *result;
    /* The callers leave these out. */
    const Call *call;
    Number *parts;
} VectorJob;

static double magnitude(const Matrix *x, int64_t index)
{
    const Number value = get_element(x, 0, index);
    return fabs(creal(value)) + fabs(cimag(value));
}

static bool is_better(Routine routine, double size, double best)
{
    return routine == AMAX ? size > best : size < best;
}

/* The first of the largest or the smallest elements. */
static int64_t find_extreme(Routine routine, const Matrix *x)
{
    int64_t found = 0;
    double best = routine == AMAX ? -1 : INFINITY;
    for (int64_t index = 0; index < x->columns; index++) {
        const double size = magnitude(x, index);
        if (is_better(routine, size, best)) {
            best = size;
            found = index;
        }
    }
    return found;
}

static void rotate(Number cosine, Number sine, const Matrix *x, const Matrix *y)
{
    for (int64_t index = 0; index < x->columns; index++) {
        const Number a = get_element(x, 0, index), b = get_element(y, 0, index);
        set_element(x, 0, index, cosine * a + sine * b);
        set_element(y, 0, index, cosine * b - sine * a);
    }
}

static Number compute(const VectorJob *job, const Matrix *x, const Matrix *y)
{
    const Number alpha = job->call->alpha;
    switch (job->routine) {
    case AMAX:
    case AMIN:
        return (double)find_extreme(job->routine, x);
    case ASUM:
        return blas_asum(x);
    case NRM2:
        return blas_nrm2(x);
    case DOT:
    case DOTC:
        return blas_dot(x, y, job->routine == DOTC);
    case SCAL:
        /* Some releases of OpenBLAS store zeros, and so lose the NaNs that a GPU keeps. */
        for (int64_t index = 0; alpha == 0 && index < x->columns; index++)
            set_element(x, 0, index, alpha * get_element(x, 0, index));
        if (alpha != 0)
            blas_scal(alpha, x);
        break;
    case AXPY:
        blas_axpy(alpha, x, y);
        break;
    case COPY:
        blas_copy(x, y);
        break;
    case SWAP:
        blas_swap(x, y);
        break;
    case ROT:
        rotate(alpha, job->call->beta, x, y);
        break;
    }
    return 0;
}

static void write_back(const Matrix *wide, const Matrix *piece, unsigned access)
{
    for (int64_t index = 0; access & WRITES && wide->type != piece->type && index < piece->columns; index++)
        set_element(piece, 0, index, get_element(wide, 0, index));
}

static bool run_piece(const void *data, int64_t index)
{
    const VectorJob *job = data;
    const unsigned x_access = routines[job->routine].x_access, y_access = routines[job->routine].y_access;
    float x_scratch[PIECE], y_scratch[PIECE];
    const Matrix x = block_of(&job->x, 0, index * PIECE, 1, PIECE), wide_x = widened(&x, x_scratch);
    const Matrix y = y_access ? block_of(&job->y, 0, index * PIECE, 1, PIECE) : job->y,
                 wide_y = widened(&y, y_scratch);
    job->parts[index] = compute(job, &wide_x, &wide_y);
    write_back(&wide_x, &x, x_access);
    write_back(&wide_y, &y, y_access);
    return true;
}

static Number combine(const VectorJob *job, int64_t count)
{
    Number total = 0;
    for (int64_t index = 0; index < count; index++) {
        const Number part = job->parts[index];
        if (job->routine == AMAX || job->routine == AMIN) {
            /* The result counts from one. */
            const int64_t found = index * PIECE + (int64_t)creal(part), best = (int64_t)creal(total) - 1;
            if (best < 0 || is_better(job->routine, magnitude(&job->x, found), magnitude(&job->x, best)))
                total = (double)found + 1;
        } else {
            total = job->routine == NRM2 ? hypot(creal(total), creal(part)) : total + part;
        }
    }
    return total;
}

static cublasStatus_t run(Call call, int64_t n, VectorJob job)
{
    const unsigned x_access = routines[job.routine].x_access, y_access = routines[job.routine].y_access;
    const int scalar_count = routines[job.routine].scalar_count;
    const bool has_result = !((x_access | y_access) & WRITES);
    /* As in the reference BLAS, a lone vector is empty unless its increment is positive. */
    if (n < 0 || (!y_access && job.x.ld <= 0))
        n = 0;
    call_measures(&call, &job.x, n);
    call_measures(&call, &job.y, n);
    call_requires(&call, !has_result || job.result, "a null pointer to the result");
    if ((n == 0 && !has_result) ||
        !(scalar_count ? call_begin_scaled(&call, job.scalar_type, scalar_count, job.alpha, job.beta)
                       : call_begin(&call)))
        return call_finish(&call);

    Number result = 0;
    if (call_touches(&call, &job.x, 1, x_access) && call_touches(&call, &job.y, 1, y_access) && n > 0) {
        const int64_t count = pieces_of(n, PIECE);
        const bool repeats = job.x.ld == 0 || (y_access && job.y.ld == 0);
        job.call = &call;
        job.parts = malloc(count * sizeof(Number));
        if (!job.parts)
            call.status = CUBLAS_STATUS_ALLOC_FAILED;
        call_runs(&call, run_piece, &job, count, repeats ? 0 : (double)n);
        result = job.parts ? combine(&job, count) : 0;
        free(job.parts);
    }
    return has_result ? call_finish_with(&call, job.scalar_type, job.result, result) : call_finish(&call);
}

/* ---- The entry points ---- */

#define ONE(name, type, ...) \
    run(CALL(handle), n, (VectorJob){.routine = (name), .x = VECTOR("x", type, x, incx), __VA_ARGS__})
#define TWO(name, type, ...) ONE(name, type, .y = VECTOR("y", type, y, incy), __VA_ARGS__)
#define GIVES(type) .scalar_type = (type), .result = result
#define TAKES(type) .scalar_type = (type), .alpha = alpha

#define DEFINE_ALL(X, letter, N, u, T, Real, Index, end)                                                    \
    cublasStatus_t cublasI##letter##amax##end(cublasHandle_t handle, Index n, const T *x, Index incx,       \
                                              Index *result)                                                \
    {                                                                                                       \
        return ONE(AMAX, TYPE_##X, GIVES(sizeof *result == 4 ? CUDA_R_32I : CUDA_R_64I));                   \
    }                                                                                                       \
    cublasStatus_t cublasI##letter##amin##end(cublasHandle_t handle, Index n, const T *x, Index incx,       \
                                              Index *result)                                                \
    {                                                                                                       \
        return ONE(AMIN, TYPE_##X, GIVES(sizeof *result == 4 ? CUDA_R_32I : CUDA_R_64I));                   \
    }                                                                                                       \
    cublasStatus_t cublas##N##asum##end(cublasHandle_t handle, Index n, const T *x, Index incx,             \
                                        Real *result)                                                       \
    {                                                                                                       \
        return ONE(ASUM, TYPE_##X, GIVES(real_type(TYPE_##X)));                                             \
    }                                                                                                       \
    cublasStatus_t cublas##N##nrm2##end(cublasHandle_t handle, Index n, const T *x, Index incx,             \
                                        Real *result)                                                       \
    {                                                                                                       \
        return ONE(NRM2, TYPE_##X, GIVES(real_type(TYPE_##X)));                                             \
    }                                                                                                       \
    cublasStatus_t cublas##X##dot##u##end(cublasHandle_t handle, Index n, const T *x, Index incx,           \
                                          const T *y, Index incy, T *result)                                \
    {                                                                                                       \
        return TWO(DOT, TYPE_##X, GIVES(TYPE_##X));                                                         \
    }                                                                                                       \
    cublasStatus_t cublas##X##scal##end(cublasHandle_t handle, Index n, const T *alpha, T *x, Index incx)   \
    {                                                                                                       \
        return ONE(SCAL, TYPE_##X, TAKES(TYPE_##X));                                                        \
    }                                                                                                       \
    cublasStatus_t cublas##X##axpy##end(cublasHandle_t handle, Index n, const T *alpha, const T *x,         \
                                        Index incx, T *y, Index incy)                                       \
    {                                                                                                       \
        return TWO(AXPY, TYPE_##X, TAKES(TYPE_##X));                                                        \
    }                                                                                                       \
    cublasStatus_t cublas##X##copy##end(cublasHandle_t handle, Index n, const T *x, Index incx, T *y,       \
                                        Index incy)                                                         \
    {                                                                                                       \
        return TWO(COPY, TYPE_##X, );                                                                       \
    }                                                                                                       \
    cublasStatus_t cublas##X##swap##end(cublasHandle_t handle, Index n, T *x, Index incx, T *y, Index incy) \
    {                                                                                                       \
        return TWO(SWAP, TYPE_##X, );                                                                       \
    }

#define DEFINE_REAL(X, letter, N, u, T, Real, Index, end)                                                  \
    cublasStatus_t cublas##X##rot##end(cublasHandle_t handle, Index n, T *x, Index incx, T *y, Index incy, \
                                       const T *alpha, const T *sine)                                      \
    {                                                                                                      \
        return TWO(ROT, TYPE_##X, TAKES(TYPE_##X), .beta = sine);                                          \
    }

#define DEFINE_COMPLEX(X, letter, N, u, T, Real, Index, end)                                                \
    cublasStatus_t __KCC_BLAS_SCALE_##X(end)(cublasHandle_t handle, Index n, const Real *alpha, T *x,       \
                                             Index incx)                                                    \
    {                                                                                                       \
        return ONE(SCAL, TYPE_##X, TAKES(real_type(TYPE_##X)));                                             \
    }                                                                                                       \
    cublasStatus_t cublas##X##dotc##end(cublasHandle_t handle, Index n, const T *x, Index incx, const T *y, \
                                        Index incy, T *result)                                              \
    {                                                                                                       \
        return TWO(DOTC, TYPE_##X, GIVES(TYPE_##X));                                                        \
    }

__KCC_BLAS_NAMES(__KCC_BLAS_ALL, DEFINE_ALL)
__KCC_BLAS_NAMES(__KCC_BLAS_REAL, DEFINE_REAL)
__KCC_BLAS_NAMES(__KCC_BLAS_COMPLEX, DEFINE_COMPLEX)

static Call typed(Call call, cudaDataType type, cudaDataType execution_type, bool others_agree)
{
    const bool is_floating =
        element_size(type) == 2 || real_type(type) == CUDA_R_32F || real_type(type) == CUDA_R_64F;
    call_supports(&call,
                  is_floating && others_agree && real_type(execution_type) == real_type(working_type(type)),
                  "this combination of types");
    return call;
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx,
                            void *result, cudaDataType result_type, cudaDataType execution_type)
{
    return run(typed(CALL(handle), x_type, execution_type, result_type == real_type(x_type)), n,
               (VectorJob){.routine = NRM2, .x = VECTOR("x", x_type, x, incx), GIVES(result_type)});
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx,
                           const void *y, cudaDataType y_type, int incy, void *result,
                           cudaDataType result_type, cudaDataType execution_type)
{
    return run(
        typed(CALL(handle), x_type, execution_type, y_type == x_type && result_type == x_type), n,
        (VectorJob){DOT, VECTOR("x", x_type, x, incx), VECTOR("y", y_type, y, incy), GIVES(result_type)});
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type, void *x,
                            cudaDataType x_type, int incx, cudaDataType execution_type)
{
    return run(typed(CALL(handle), x_type, execution_type, alpha_type == working_type(x_type)), n,
               (VectorJob){.routine = SCAL, .x = VECTOR("x", x_type, x, incx), TAKES(alpha_type)});
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type,
                            const void *x, cudaDataType x_type, int incx, void *y, cudaDataType y_type,
                            int incy, cudaDataType execution_type)
{
    return run(
        typed(CALL(handle), x_type, execution_type, y_type == x_type && alpha_type == working_type(x_type)),
        n, (VectorJob){AXPY, VECTOR("x", x_type, x, incx), VECTOR("y", y_type, y, incy), TAKES(alpha_type)});
}
