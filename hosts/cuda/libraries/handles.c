/* cuBLAS's handles and their modes, its statuses, and its copies to and from the device. */
#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "hosts/cuda/libraries/calls.h"

static cublasStatus_t check(cublasHandle_t handle, bool is_valid)
{
    return !handle    ? CUBLAS_STATUS_NOT_INITIALIZED
           : is_valid ? CUBLAS_STATUS_SUCCESS
                      : CUBLAS_STATUS_INVALID_VALUE;
}

#define MODE(Name, Type, field, is_valid)                              \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value)  \
    {                                                                  \
        if (handle && (is_valid))                                      \
            handle->field = value;                                     \
        return check(handle, is_valid);                                \
    }                                                                  \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value) \
    {                                                                  \
        if (handle && value)                                           \
            *value = handle->field;                                    \
        return check(handle, value);                                   \
    }

/* These modes allow less precision or another order of summing, which we never need. */
MODE(MathMode, cublasMath_t, math_mode,
     (value & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)
MODE(AtomicsMode, cublasAtomicsMode_t, atomics_mode, (unsigned)value <= CUBLAS_ATOMICS_ALLOWED)

#define HANDLES(end)                                                                                         \
    MODE(Stream##end, cudaStream_t, stream, true)                                                            \
    MODE(PointerMode##end, cublasPointerMode_t, pointer_mode, (unsigned)value <= CUBLAS_POINTER_MODE_DEVICE) \
    cublasStatus_t cublasCreate##end(cublasHandle_t *handle)                                                 \
    {                                                                                                        \
        if (!handle)                                                                                         \
            return CUBLAS_STATUS_INVALID_VALUE;                                                              \
        *handle = calloc(1, sizeof **handle);                                                                \
        return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;                                 \
    }                                                                                                        \
    cublasStatus_t cublasDestroy##end(cublasHandle_t handle)                                                 \
    {                                                                                                        \
        if (!handle)                                                                                         \
            return CUBLAS_STATUS_NOT_INITIALIZED;                                                            \
        /* As cuBLAS documents, this waits for the device. */                                                \
        cudaDeviceSynchronize();                                                                             \
        free(handle);                                                                                        \
        return CUBLAS_STATUS_SUCCESS;                                                                        \
    }                                                                                                        \
    cublasStatus_t cublasGetVersion##end(cublasHandle_t handle, int *version)                                \
    {                                                                                                        \
        (void)handle;                                                                                        \
        if (version)                                                                                         \
            *version = CUBLAS_VERSION;                                                                       \
        return version ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;                                \
    }                                                                                                        \
    cublasStatus_t cublasSetWorkspace##end(cublasHandle_t handle, void *workspace, size_t size)              \
    {                                                                                                        \
        (void)size;                                                                                          \
        return check(handle, (uintptr_t)workspace % 256 == 0);                                               \
    }

HANDLES()
HANDLES(_v2)

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value)
{
    static const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    if (!value || (unsigned)property > PATCH_LEVEL)
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = parts[property];
    return CUBLAS_STATUS_SUCCESS;
}

/* ---- Statuses ---- */

#define STATUS(name, meaning) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, meaning}
static const char *const statuses[][2] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "there is no cuBLAS handle"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is not valid"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the work on the device failed"),
    STATUS(INTERNAL_ERROR, "an internal error"),
    STATUS(NOT_SUPPORTED, "the operation is not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static const char *describe(cublasStatus_t status, int column)
{
    const bool is_known = (size_t)status < sizeof statuses / sizeof *statuses && statuses[status][0];
    return is_known ? statuses[status][column] : "an unknown status";
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status, 0);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status, 1);
}

/* ---- Copies ---- */

/* A NULL `stream` makes the host wait. */
static cublasStatus_t copy(int rows, int columns, int size, const void *from, int lda, void *to, int ldb,
                           enum cudaMemcpyKind kind, const cudaStream_t *stream)
{
    if (rows < 0 || columns < 0 || size <= 0 || lda <= 0 || ldb <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    const size_t width = (size_t)rows * size, from_pitch = (size_t)lda * size, to_pitch = (size_t)ldb * size;
    cudaError_t error;
    if (columns == 1 || (lda == rows && ldb == rows))
        error = stream ? cudaMemcpyAsync(to, from, width * columns, kind, *stream)
                       : cudaMemcpy(to, from, width * columns, kind);
    else
        error = stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, columns, kind, *stream)
                       : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, columns, kind);
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

#define COPIES(Verb, kind)                                                                               \
    cublasStatus_t cublas##Verb##Vector(int n, int size, const void *from, int incx, void *to, int incy) \
    {                                                                                                    \
        return copy(1, n, size, from, incx, to, incy, kind, NULL);                                       \
    }                                                                                                    \
    cublasStatus_t cublas##Verb##VectorAsync(int n, int size, const void *from, int incx, void *to,      \
                                             int incy, cudaStream_t stream)                              \
    {                                                                                                    \
        return copy(1, n, size, from, incx, to, incy, kind, &stream);                                    \
    }                                                                                                    \
    cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int size, const void *from, int lda,      \
                                        void *to, int ldb)                                               \
    {                                                                                                    \
        return copy(rows, columns, size, from, lda, to, ldb, kind, NULL);                                \
    }                                                                                                    \
    cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int size, const void *from, int lda, \
                                             void *to, int ldb, cudaStream_t stream)                     \
    {                                                                                                    \
        return copy(rows, columns, size, from, lda, to, ldb, kind, &stream);                             \
    }

COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)
