/* What every call into the runtime shares: the device, one lock, and the rules for errors.
 *
 * The lock is held for the whole of a call, and work is done before its call returns. So all work, from all
 * threads, happens in one order, which is among those that CUDA allows.
 */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CONTEXT_H
#define KCC_HOSTS_CUDA_RUNTIME_CONTEXT_H

#include <cuda_runtime_api.h>
#include <kcc/hosting.h>
#include <stdio.h>

typedef enum { MODE_RUN, MODE_SANITIZE, MODE_PROFILE } Mode;

typedef struct {
    Mode mode; /* from KCC_DEVICE */
    kcc_device *device;
    FILE *kernel_output; /* holds what kernels print, until the host waits for them */

    /* The outermost call in progress, and the address in the program that it returns to. */
    const char *call_name;
    const void *call_site;
} CudaContext;

/* It is valid from the first successful context_enter(). */
extern CudaContext cuda_context;

typedef enum {
    NEEDS_DEVICE, /* The call works even after a kernel has faulted. */
    NEEDS_CONTEXT,
} CallNeeds;

/* Takes the lock, even if it fails. Calls may nest. */
cudaError_t context_enter(const char *name, const void *site, CallNeeds needs);
void context_leave(void);

static inline void context_leave_scope(const cudaError_t *unused)
{
    (void)unused;
    context_leave();
}

/* Opens a public function, and holds the lock until that returns. */
#define BEGIN_CALL(needs)                                                      \
    __attribute__((cleanup(context_leave_scope))) const cudaError_t entered_ = \
        context_enter(__func__, __builtin_return_address(0), needs);           \
    if (entered_ != cudaSuccess)                                               \
    return entered_

/* Makes `error` the thread's last error, and returns it. Every error passes through here where it arises. */
cudaError_t fail(cudaError_t error);

#define REQUIRE(condition, error) \
    do {                          \
        if (!(condition))         \
            return fail(error);   \
    } while (0)

#define TRY(call)                    \
    do {                             \
        cudaError_t tried_ = (call); \
        if (tried_ != cudaSuccess)   \
            return tried_;           \
    } while (0)

/* A kernel has faulted. Later work is dropped. As on a GPU, the host learns of it when it next waits, and
 * from then on every call that needs the context fails. */
void context_note_fault(cudaError_t error);
cudaError_t context_fault(void);
/* The host has waited for some work: prints the kernels' output, and returns their fault. */
cudaError_t context_catch_up(void);
void context_forget_fault(void);

/* Calls a function of the program, in which CUDA forbids calls to the runtime. */
void context_call_back(cudaHostFn_t function, void *data);

#endif
