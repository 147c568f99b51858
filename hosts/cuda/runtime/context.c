/* Opens the device at the first call, and keeps the errors: each thread's last one, and a kernel's fault. */
#include "hosts/cuda/runtime/context.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/kernels.h"

CudaContext cuda_context;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned depth;
static femode_t callers_mode;
static bool has_started, is_calling_back, is_fault_known;
static cudaError_t start_error, fault;
static _Thread_local cudaError_t last_error;

/* ---- Starting ---- */

static ssize_t pass_to_stdout(void *unused, const char *text, size_t size)
{
    (void)unused;
    return (ssize_t)fwrite(text, 1, size, stdout);
}

static FILE *open_kernel_output(void)
{
    static char buffer[1 << 20];
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_to_stdout});
    if (stream)
        setvbuf(stream, buffer, _IOFBF, sizeof buffer);
    return stream;
}

static cudaError_t start(void)
{
    static const char *const names[] = {
        [MODE_RUN] = "cpu", [MODE_SANITIZE] = "sanitize", [MODE_PROFILE] = "profile"};
    const char *name = getenv("KCC_DEVICE");
    if (!name || !*name || strcmp(name, "cpu:0") == 0)
        name = names[MODE_RUN];
    while (strcmp(name, names[cuda_context.mode]) != 0) {
        if (cuda_context.mode++ == MODE_PROFILE) {
            fprintf(
                stderr,
                "kcc: error: KCC_DEVICE is '%s', but a program from kcc-nvcc runs only on cpu, sanitize or "
                "profile; build it with nvcc for a GPU\n",
                name);
            return cudaErrorNoDevice;
        }
    }
    if (kcc_open(name, &cuda_context.device) != KCC_OK) {
        fprintf(stderr, "kcc: error: %s\n", kcc_last_error());
        return cudaErrorInitializationError;
    }
    checking_start();
    cuda_context.kernel_output = open_kernel_output();
    return cuda_context.kernel_output ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* ---- Calls ---- */

cudaError_t context_enter(const char *name, const void *site, CallNeeds needs)
{
    pthread_mutex_lock(&lock);
    if (depth++ == 0) {
        cuda_context.call_name = name;
        cuda_context.call_site = site;
        /* A GPU knows nothing of the host's rounding, traps or -ffast-math. New threads inherit the mode. */
        fegetmode(&callers_mode);
        fesetmode(FE_DFL_MODE);
    }
    if (!has_started) {
        has_started = true;
        start_error = start();
    }
    REQUIRE(start_error == cudaSuccess, start_error);
    /* Any call may be given the address of a managed variable. */
    if (depth == 1)
        variables_prepare();
    REQUIRE(needs == NEEDS_DEVICE || !is_calling_back, cudaErrorNotPermitted);
    REQUIRE(needs == NEEDS_DEVICE || !is_fault_known, fault);
    return cudaSuccess;
}

void context_leave(void)
{
    if (--depth == 0)
        fesetmode(&callers_mode);
    pthread_mutex_unlock(&lock);
}

void context_call_back(cudaHostFn_t function, void *data)
{
    /* On a GPU the function runs on a thread of the driver's, which has its own last error. */
    const cudaError_t callers_error = last_error;
    fflush(cuda_context.kernel_output);
    is_calling_back = true;
    function(data);
    is_calling_back = false;
    last_error = callers_error;
}

/* ---- Errors ---- */

cudaError_t fail(cudaError_t error)
{
    last_error = error;
    return error;
}

void context_note_fault(cudaError_t error)
{
    fault = error;
}

cudaError_t context_fault(void)
{
    return fault;
}

cudaError_t context_catch_up(void)
{
    fflush(cuda_context.kernel_output);
    is_fault_known = fault != cudaSuccess;
    return is_fault_known ? fail(fault) : cudaSuccess;
}

void context_forget_fault(void)
{
    fault = cudaSuccess;
    is_fault_known = false;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

static const char *describe_error(cudaError_t error, bool wants_name)
{
    switch (error) {
#define KCC_CUDA_ERROR(name, value, text) \
    case name:                            \
        return wants_name ? #name : (text);
#include <kcc_errors.def>
#undef KCC_CUDA_ERROR
    }
    return "unrecognized error code";
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe_error(error, true);
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe_error(error, false);
}
