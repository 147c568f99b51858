/* The steps that all cuBLAS calls share.
 *
 * OpenBLAS has threads of its own, which spin for a while after each call, as OpenMP's do after each kernel.
 * A program that alternates the two would have each pool take the cores from the other. So OpenBLAS is kept
 * to one thread while we call it, and the work is cut into tasks for OpenMP's pool. The cuts depend only on
 * the sizes, so the results do not depend on the number of cores.
 */
#include "hosts/cuda/libraries/calls.h"

#include <cblas.h>
#include <cuda_runtime_api.h>
#include <kcc_registration.h>
#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

Call call_open(const char *name, const struct cublasContext *handle)
{
    if (!handle)
        return (Call){.name = name, .status = CUBLAS_STATUS_NOT_INITIALIZED};
    return (Call){.name = name, .context = *handle};
}

/* ---- Checks ---- */

bool call_is_well(const Call *call)
{
    return call->status == CUBLAS_STATUS_SUCCESS;
}

static bool fail(Call *call, cublasStatus_t status, const char *subject, const char *problem)
{
    if (call_is_well(call)) {
        fprintf(stderr, "kcc: error: %s: %s %s\n", call->name, subject, problem);
        call->status = status;
    }
    return false;
}

bool call_requires(Call *call, bool holds, const char *what)
{
    return holds ? call_is_well(call) : fail(call, CUBLAS_STATUS_INVALID_VALUE, what, "is not valid");
}

bool call_supports(Call *call, bool holds, const char *what)
{
    return holds ? call_is_well(call) : fail(call, CUBLAS_STATUS_NOT_SUPPORTED, what, "is not supported");
}

bool call_shapes(Call *call, Matrix *matrix, int64_t rows, int64_t columns)
{
    matrix->rows = matrix->operation == CUBLAS_OP_N ? rows : columns;
    matrix->columns = matrix->operation == CUBLAS_OP_N ? columns : rows;
    const char *problem = (unsigned)matrix->operation > CUBLAS_OP_C      ? "has an unknown operation"
                          : rows < 0 || columns < 0                      ? "has a negative size"
                          : matrix->ld < matrix->rows || matrix->ld <= 0 ? "has too small a leading dimension"
                                                                         : NULL;
    if (problem)
        return fail(call, CUBLAS_STATUS_INVALID_VALUE, matrix->name, problem);
    return call_supports(call, matrix->ld <= INT_MAX && matrix->columns <= INT_MAX, "a size of 2^31 or more");
}

bool call_measures(Call *call, Matrix *vector, int64_t length)
{
    vector->columns = length;
    return call_supports(call, vector->ld >= -INT_MAX && vector->ld <= INT_MAX,
                         "an increment of 2^31 or more");
}

/* ---- Device memory ---- */

bool call_begin(Call *call)
{
    if (!call_is_well(call))
        return false;
    call->has_begun = __kcc_begin_work(call->name, call->context.stream) == cudaSuccess;
    if (!call->has_begun)
        call->status = CUBLAS_STATUS_EXECUTION_FAILED;
    return call->has_begun;
}

static Number read_scalar(Call *call, const char *name, cudaDataType type, const void *address)
{
    if (call->has_begun &&
        !call_touches(call, &MATRIX(name, type, address, 1, .rows = 1, .columns = 1), 1, READS))
        return 0;
    return load_number(type, address);
}

bool call_begin_scaled(Call *call, cudaDataType type, int scalar_count, const void *alpha, const void *beta)
{
    if (!call_requires(call, alpha && (scalar_count < 2 || beta), "a null pointer to a scalar"))
        return false;
    /* The host's scalars are read before the work begins, so that the sanitizer sees if they are the
     * device's. */
    if (call->context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE && !call_begin(call))
        return false;
    call->alpha = read_scalar(call, "alpha", type, alpha);
    call->beta = scalar_count < 2 ? 0 : read_scalar(call, "beta", type, beta);
    return call->has_begun ? call_is_well(call) : call_begin(call);
}

static void touch(Call *call, const Matrix *matrix, bool writes)
{
    const size_t size = element_size(matrix->type);
    size_t width = matrix->rows * size, pitch = llabs(matrix->ld) * size, runs = pitch ? matrix->columns : 1,
           whole;
    if (pitch <= width && !__builtin_mul_overflow(width, runs, &whole)) {
        width = pitch = whole;
        runs = 1;
    }
    if (call_is_well(call) && !__kcc_work_touches(matrix->name, matrix->data, width, pitch, runs, writes))
        call->status = CUBLAS_STATUS_EXECUTION_FAILED;
}

bool call_touches(Call *call, const Matrix *batch, int64_t count, unsigned access)
{
    if (!access || !count || !batch->rows || !batch->columns)
        return call_is_well(call);
    if (batch->is_list)
        touch(call, &MATRIX(batch->name, CUDA_R_64I, batch->data, 1, .rows = 1, .columns = count), false);
    for (int64_t index = 0; index < count && call_is_well(call); index++) {
        const Matrix item = batch_item(batch, index);
        if (access & READS)
            touch(call, &item, false);
        if (access & WRITES)
            touch(call, &item, true);
    }
    return call_is_well(call);
}

cublasStatus_t call_finish(Call *call)
{
    if (call->has_begun)
        __kcc_end_work();
    call->has_begun = false;
    return call->status;
}

cublasStatus_t call_finish_with(Call *call, cudaDataType type, void *result, Number value)
{
    if (call->context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        if (call_touches(call, &MATRIX("result", type, result, 1, .rows = 1, .columns = 1), 1, WRITES))
            store_number(type, result, value);
        return call_finish(call);
    }
    if (call_finish(call) != CUBLAS_STATUS_SUCCESS)
        return call->status;
    /* The host waits for such a result, and a program may rely on that to order other work. */
    if (cudaStreamSynchronize(call->context.stream) != cudaSuccess)
        return CUBLAS_STATUS_EXECUTION_FAILED;
    store_number(type, result, value);
    return CUBLAS_STATUS_SUCCESS;
}

/* ---- Threads ---- */

/* The program may use OpenBLAS itself, so the last call to leave gives it its threads back. A build of
 * OpenBLAS that uses OpenMP shares our pool already. */
static void count_users_of_blas(int change)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int users, threads;
    if (openblas_get_parallel() != OPENBLAS_THREAD)
        return;
    pthread_mutex_lock(&lock);
    if (users == 0)
        threads = openblas_get_num_threads();
    users += change;
    openblas_set_num_threads(users ? 1 : threads);
    pthread_mutex_unlock(&lock);
}

/* OpenBLAS has working memory for a fixed number of callers at once. */
static int count_threads(void)
{
    enum { MOST_THREADS = 64 };
    return omp_get_max_threads() < MOST_THREADS ? omp_get_max_threads() : MOST_THREADS;
}

void call_runs(Call *call, Task *task, const void *job, int64_t count, double operations)
{
    enum { OPERATIONS_WORTH_SHARING = 1 << 17 };
    if (!call_is_well(call))
        return;
    int failures = 0;
    count_users_of_blas(1);
#pragma omp parallel for schedule(guided) reduction(| : failures) \
    num_threads(count_threads()) if (count > 1 && operations > OPERATIONS_WORTH_SHARING)
    for (int64_t index = 0; index < count; index++)
        failures |= !task(job, index);
    count_users_of_blas(-1);
    if (failures)
        call->status = CUBLAS_STATUS_ALLOC_FAILED;
}
