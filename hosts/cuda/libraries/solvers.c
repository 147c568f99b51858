/* Triangular systems, and batches of small LU factorisations and least-squares problems. */
#include <math.h>

#include "hosts/cuda/libraries/blas.h"
#include "hosts/cuda/libraries/calls.h"

/* ---- Triangular systems ---- */

/* The right-hand sides that one task solves for. */
enum { STRIP = 256 };

typedef struct {
    Triangle triangle;
    Number alpha;
    Matrix a, b;
    int64_t strips;
} TriangleJob;

/* The other half of the matrix may hold anything, or never have been written. */
static void read_triangles(Call *call, Triangle triangle, const Matrix *batch, int64_t count)
{
    const int64_t gap = triangle.diagonal == CUBLAS_DIAG_UNIT;
    if (batch->is_list)
        call_touches(call, &MATRIX(batch->name, CUDA_R_64I, batch->data, 1, .rows = 1, .columns = count), 1,
                     READS);
    for (int64_t item = 0; item < count && call_is_well(call); item++) {
        const Matrix matrix = batch_item(batch, item);
        for (int64_t column = 0; column < matrix.columns; column++) {
            const bool is_lower = triangle.fill == CUBLAS_FILL_MODE_LOWER;
            const int64_t top = is_lower ? column + gap : 0, end = is_lower ? matrix.rows : column + 1 - gap;
            call_touches(call,
                         &MATRIX(matrix.name, matrix.type, address_of(&matrix, top, column), matrix.ld,
                                 .rows = end - top, .columns = 1),
                         1, READS);
        }
    }
}

static bool solve_strip(const void *data, int64_t index)
{
    const TriangleJob *job = data;
    const int64_t item = index / job->strips, first = index % job->strips * STRIP;
    const Matrix b = batch_item(&job->b, item);
    const Matrix strip = job->triangle.side == CUBLAS_SIDE_LEFT ? block_of(&b, 0, first, b.rows, STRIP)
                                                                : block_of(&b, first, 0, STRIP, b.columns);
    if (job->alpha != 0) {
        const Matrix a = batch_item(&job->a, item);
        blas_trsm(job->triangle, job->alpha, &a, &strip);
        return true;
    }
    for (int64_t column = 0; column < strip.columns; column++)
        for (int64_t row = 0; row < strip.rows; row++)
            set_element(&strip, row, column, 0);
    return true;
}

static cublasStatus_t trsm(Call call, Triangle triangle, int64_t m, int64_t n, const void *alpha, Matrix a,
                           Matrix b, int64_t batches)
{
    const bool is_left = triangle.side == CUBLAS_SIDE_LEFT;
    call_requires(&call, is_left || triangle.side == CUBLAS_SIDE_RIGHT, "the side");
    call_requires(&call, (unsigned)triangle.fill <= CUBLAS_FILL_MODE_UPPER, "the fill mode");
    call_requires(&call, (unsigned)triangle.diagonal <= CUBLAS_DIAG_UNIT, "the type of diagonal");
    call_requires(&call, batches >= 0, "a negative number of batches");
    call_shapes(&call, &a, is_left ? m : n, is_left ? m : n);
    call_shapes(&call, &b, m, n);
    if (m == 0 || n == 0 || batches == 0 || !call_begin_scaled(&call, b.type, 1, alpha, NULL))
        return call_finish(&call);
    if (call.alpha != 0)
        read_triangles(&call, triangle, &a, batches);
    call_touches(&call, &b, batches, call.alpha != 0 ? READS | WRITES : WRITES);
    const TriangleJob job = {triangle, call.alpha, a, b, pieces_of(is_left ? n : m, STRIP)};
    call_runs(&call, solve_strip, &job, job.strips * batches,
              (double)m * (double)n * (double)a.rows * (double)batches);
    return call_finish(&call);
}

/* ---- Batches, of which each matrix is a task ---- */

typedef struct {
    Matrix a, b;
    int *pivots; /* For each row of each matrix, the row that was swapped with it, from one. NULL for none. */
    int *infos;  /* For each matrix, the first zero on its diagonal, from one, or else zero. */
} BatchJob;

static void swap_rows(const Matrix *matrix, int64_t first, int64_t second)
{
    const Matrix x = block_of(matrix, first, 0, 1, matrix->columns),
                 y = block_of(matrix, second, 0, 1, matrix->columns);
    if (first != second)
        blas_swap(&x, &y);
}

static int64_t choose_pivot(const Matrix *a, int64_t column)
{
    int64_t pivot = column;
    double largest = 0;
    for (int64_t row = column; row < a->rows; row++) {
        const Number value = get_element(a, row, column);
        const double size = fabs(creal(value)) + fabs(cimag(value));
        if (size > largest) {
            largest = size;
            pivot = row;
        }
    }
    return pivot;
}

static int first_zero_on_diagonal(const Matrix *a)
{
    for (int index = 0; index < a->rows; index++)
        if (get_element(a, index, index) == 0)
            return index + 1;
    return 0;
}

/* LAPACK cannot leave out the pivoting, so this is Gaussian elimination written out. */
static bool factorise(const void *data, int64_t item)
{
    const BatchJob *job = data;
    const Matrix a = batch_item(&job->a, item);
    const int64_t n = a.rows;
    for (int64_t step = 0; step < n; step++) {
        if (job->pivots) {
            const int64_t pivot = choose_pivot(&a, step);
            job->pivots[item * n + step] = (int)pivot + 1;
            swap_rows(&a, step, pivot);
        }
        const Number diagonal = get_element(&a, step, step);
        if (diagonal == 0 || step + 1 == n)
            continue;
        for (int64_t row = step + 1; row < n; row++) {
            const Number value = get_element(&a, row, step);
            set_element(&a, row, step, cimag(diagonal) == 0 ? value / creal(diagonal) : value / diagonal);
        }
        const Matrix below = column_of(&a, step + 1, step);
        const Matrix beside = block_of(&a, step, step + 1, 1, n),
                     rest = block_of(&a, step + 1, step + 1, n, n);
        blas_ger(-1, &below, &beside, false, &rest);
    }
    if (job->infos)
        job->infos[item] = first_zero_on_diagonal(&a);
    return true;
}

static bool solve_factorised(const void *data, int64_t item)
{
    static const Triangle lower = {CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT},
                          upper = {CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT};
    const BatchJob *job = data;
    const Matrix a = batch_item(&job->a, item), b = batch_item(&job->b, item);
    const bool is_plain = a.operation == CUBLAS_OP_N;
    for (int64_t row = 0; job->pivots && is_plain && row < a.rows; row++)
        swap_rows(&b, row, job->pivots[item * a.rows + row] - 1);
    blas_trsm(is_plain ? lower : upper, 1, &a, &b);
    blas_trsm(is_plain ? upper : lower, 1, &a, &b);
    for (int64_t row = a.rows - 1; job->pivots && !is_plain && row >= 0; row--)
        swap_rows(&b, row, job->pivots[item * a.rows + row] - 1);
    return true;
}

static bool invert(const void *data, int64_t item)
{
    const BatchJob *job = data;
    const Matrix a = batch_item(&job->a, item), inverse = batch_item(&job->b, item);
    for (int64_t column = 0; column < a.rows; column++)
        for (int64_t row = 0; row < a.rows; row++)
            set_element(&inverse, row, column, row == column);
    if (job->infos)
        job->infos[item] = first_zero_on_diagonal(&a);
    return solve_factorised(job, item);
}

static bool fit(const void *data, int64_t item)
{
    const BatchJob *job = data;
    const Matrix a = batch_item(&job->a, item), b = batch_item(&job->b, item);
    int unwanted;
    return blas_gels(&a, &b, job->infos ? &job->infos[item] : &unwanted);
}

typedef struct {
    Task *task;
    unsigned a_access, b_access, pivot_access;
} Solver;

static const Solver getrf = {factorise, READS | WRITES, 0, WRITES},
                    getrs = {solve_factorised, READS, READS | WRITES, READS},
                    getri = {invert, READS, WRITES, READS}, gels = {fit, READS | WRITES, READS | WRITES, 0};

static void touch_integers(Call *call, const char *name, const int *integers, int64_t count, unsigned access)
{
    if (integers)
        call_touches(call, &MATRIX(name, CUDA_R_32I, integers, 1, .rows = 1, .columns = count), 1, access);
}

/* A is m by n. `info`, on the host, is made negative if an argument is not valid. */
static cublasStatus_t solve(Call call, const Solver *solver, int m, int n, int nrhs, BatchJob job, int *info,
                            int batches)
{
    call_supports(&call, m >= n, "a system with more unknowns than equations");
    call_supports(&call, solver != &gels || job.a.operation == CUBLAS_OP_N, "a transposed system");
    call_requires(&call, batches >= 0, "a negative number of batches");
    call_shapes(&call, &job.a, m, n);
    if (solver->b_access)
        call_shapes(&call, &job.b, m, nrhs);
    if (info)
        *info = call.status == CUBLAS_STATUS_INVALID_VALUE ? -1 : 0;
    if (n == 0 || nrhs == 0 || batches == 0 || !call_begin(&call))
        return call_finish(&call);
    call_touches(&call, &job.a, batches, solver->a_access);
    call_touches(&call, &job.b, batches, solver->b_access);
    touch_integers(&call, "pivots", job.pivots, (int64_t)n * batches, solver->pivot_access);
    touch_integers(&call, "infos", job.infos, batches, WRITES);
    for (int64_t index = 0;
         job.pivots && solver->pivot_access == READS && index < (int64_t)n * batches && call_is_well(&call);
         index++)
        call_requires(&call, job.pivots[index] >= 1 && job.pivots[index] <= n, "a pivot");
    call_runs(&call, solver->task, &job, batches, (double)m * n * n * batches);
    return call_finish(&call);
}

/* ---- The entry points ---- */

#define TRSM_HEAD(T, Index)                                                                       \
    cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t trans, \
        cublasDiagType_t diagonal, Index m, Index n, const T *alpha
#define LIST(...) MATRIX(__VA_ARGS__, .is_list = true)

#define DEFINE_TRSM(X, letter, N, u, T, Real, Index, end)                                            \
    cublasStatus_t cublas##X##trsm##end(TRSM_HEAD(T, Index), const T *a, Index lda, T *b, Index ldb) \
    {                                                                                                \
        return trsm(CALL(handle), (Triangle){side, fill, diagonal}, m, n, alpha,                     \
                    MATRIX("A", TYPE_##X, a, lda, trans), MATRIX("B", TYPE_##X, b, ldb), 1);         \
    }

#define DEFINE_TRSM_BATCHED(X, letter, N, u, T, Real, Index, end)                                  \
    cublasStatus_t cublas##X##trsmBatched##end(TRSM_HEAD(T, Index), const T *const a[], Index lda, \
                                               T *const b[], Index ldb, Index batches)             \
    {                                                                                              \
        return trsm(CALL(handle), (Triangle){side, fill, diagonal}, m, n, alpha,                   \
                    LIST("A", TYPE_##X, a, lda, trans), LIST("B", TYPE_##X, b, ldb), batches);     \
    }

#define DEFINE_SOLVERS(X, letter, N, u, T, Real, Index, end)                                                 \
    cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T *const a[], int lda, int *pivots, \
                                           int *infos, int batches)                                          \
    {                                                                                                        \
        const BatchJob job = {.a = LIST("A", TYPE_##X, a, lda), .pivots = pivots, .infos = infos};           \
        return solve(CALL(handle), &getrf, n, n, n, job, NULL, batches);                                     \
    }                                                                                                        \
    cublasStatus_t cublas##X##getrsBatched(cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs,  \
                                           const T *const a[], int lda, const int *pivots, T *const b[],     \
                                           int ldb, int *info, int batches)                                  \
    {                                                                                                        \
        const BatchJob job = {LIST("A", TYPE_##X, a, lda, trans), LIST("B", TYPE_##X, b, ldb),               \
                              (int *)pivots, NULL};                                                          \
        return solve(CALL(handle), &getrs, n, n, nrhs, job, info, batches);                                  \
    }                                                                                                        \
    cublasStatus_t cublas##X##getriBatched(cublasHandle_t handle, int n, const T *const a[], int lda,        \
                                           const int *pivots, T *const c[], int ldc, int *infos,             \
                                           int batches)                                                      \
    {                                                                                                        \
        const BatchJob job = {LIST("A", TYPE_##X, a, lda), LIST("C", TYPE_##X, c, ldc), (int *)pivots,       \
                              infos};                                                                        \
        return solve(CALL(handle), &getri, n, n, n, job, NULL, batches);                                     \
    }                                                                                                        \
    cublasStatus_t cublas##X##gelsBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,      \
                                          int nrhs, T *const a[], int lda, T *const c[], int ldc, int *info, \
                                          int *infos, int batches)                                           \
    {                                                                                                        \
        const BatchJob job = {LIST("A", TYPE_##X, a, lda, trans), LIST("C", TYPE_##X, c, ldc), NULL, infos}; \
        return solve(CALL(handle), &gels, m, n, nrhs, job, info, batches);                                   \
    }

__KCC_BLAS_NAMES(__KCC_BLAS_ALL, DEFINE_TRSM)
__KCC_BLAS_WIDTHS(__KCC_BLAS_ALL, DEFINE_TRSM_BATCHED)
__KCC_BLAS_ALL(DEFINE_SOLVERS, int, )
