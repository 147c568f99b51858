/* The course of a cuBLAS call: check the arguments, begin, declare what it touches, compute, finish.
 *
 * A call keeps its first failure, and every later step then does nothing. So a routine lists its steps, and
 * need not test each.
 */
#ifndef KCC_HOSTS_CUDA_LIBRARIES_CALLS_H
#define KCC_HOSTS_CUDA_LIBRARIES_CALLS_H

#include "hosts/cuda/libraries/matrices.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
};

typedef struct {
    const char *name;
    struct cublasContext context;
    cublasStatus_t status;
    bool has_begun;
    Number alpha, beta;
} Call;

#define CALL(handle) call_open(__func__, handle)
Call call_open(const char *name, const struct cublasContext *handle);

/* These return whether all is still well. A failure is also printed, since few programs look at the status.
 */
bool call_is_well(const Call *call);
bool call_requires(Call *call, bool holds, const char *what);
bool call_supports(Call *call, bool holds, const char *what);
/* Checks and records the matrix's sizes, which are those after its operation. */
bool call_shapes(Call *call, Matrix *matrix, int64_t rows, int64_t columns);
bool call_measures(Call *call, Matrix *vector, int64_t length);

/* The work begins with one of these. The second also reads alpha, and beta if there are two scalars. */
bool call_begin(Call *call);
bool call_begin_scaled(Call *call, cudaDataType type, int scalar_count, const void *alpha, const void *beta);

enum { READS = 1, WRITES = 2 };
bool call_touches(Call *call, const Matrix *batch, int64_t count, unsigned access);

/* Runs the tasks, on all cores if `operations`, their rough total, is worth it. A task fails only for want of
 * memory. */
typedef bool Task(const void *job, int64_t index);
void call_runs(Call *call, Task *task, const void *job, int64_t count, double operations);

cublasStatus_t call_finish(Call *call);
/* The result goes where the pointer mode says. */
cublasStatus_t call_finish_with(Call *call, cudaDataType type, void *result, Number value);

static inline int64_t pieces_of(int64_t length, int64_t piece)
{
    return length / piece + (length % piece != 0);
}

#endif
