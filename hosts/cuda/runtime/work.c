/* The path that all work takes, the calls of the host, and the work that libraries do themselves. */
#include "hosts/cuda/runtime/work.h"

#include <kcc_registration.h>

#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/checking/checking.h"

cudaError_t work_check(const Work *work)
{
    switch (work->kind) {
    case cudaGraphNodeTypeKernel:
        return launch_check(&work->launch);
    case cudaGraphNodeTypeMemcpy:
        return copy_check(&work->copy);
    case cudaGraphNodeTypeMemset:
        return fill_check(&work->fill);
    case cudaGraphNodeTypeHost:
        return work->call.fn ? cudaSuccess : fail(cudaErrorInvalidValue);
    default:
        return cudaSuccess;
    }
}

cudaError_t work_run(const Work *work, Stream *stream)
{
    if (context_fault())
        return cudaSuccess;
    if (work->kind == cudaGraphNodeTypeHost) {
        checking_call_host(stream);
        context_call_back(work->call.fn, work->call.userData);
        return cudaSuccess;
    }
    cudaError_t error = cudaSuccess;
    checking_begin_work(work, stream);
    if (work->kind == cudaGraphNodeTypeKernel)
        error = launch_run(&work->launch);
    else if (work->kind == cudaGraphNodeTypeMemcpy)
        copy_run(&work->copy);
    else if (work->kind == cudaGraphNodeTypeMemset)
        fill_run(&work->fill);
    checking_end();
    return error;
}

static bool is_on_host(Rows rows)
{
    const Allocation *allocation = allocation_at(rows.start);
    return !allocation || allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_REGISTERED;
}

static bool is_on_device(Rows rows)
{
    const Allocation *allocation = allocation_at(rows.start);
    return allocation && allocation->kind == MEMORY_DEVICE;
}

/* Whether CUDA returns from the call only when this work, and so the stream's earlier work, is done. */
static bool blocks_host(const Work *work, Timing timing)
{
    if (work->kind == cudaGraphNodeTypeMemcpy && rows_span(work->copy.to, work->copy.extent))
        return timing == ASYNCHRONOUS ? !allocation_at(work->copy.to.start) ||
                                            (is_on_host(work->copy.to) && is_on_host(work->copy.from))
                                      : !is_on_device(work->copy.to) || !is_on_device(work->copy.from);
    return work->kind == cudaGraphNodeTypeMemset && timing == SYNCHRONOUS && !is_on_device(work->fill.to);
}

cudaError_t work_submit(const Work *work, cudaStream_t handle, Timing timing)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    const cudaError_t error = work_check(work);
    if (error != cudaSuccess) {
        checking_refuse_work(work, error);
        return error;
    }
    if (stream->captured.capture && timing == ASYNCHRONOUS)
        return capture_work(stream, work);
    TRY(capture_forbids_stream(stream));
    TRY(work_run(work, stream));
    return blocks_host(work, timing) ? stream_wait(stream) : cudaSuccess;
}

/* ---- Calls of the host ---- */

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return work_submit(&(Work){cudaGraphNodeTypeHost, .call = {function, data}}, stream, ASYNCHRONOUS);
}

typedef struct {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
} Callback;

static void call_with_status(void *data)
{
    const Callback *callback = data;
    callback->function(callback->stream, context_fault(), callback->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(callback && flags == 0, cudaErrorInvalidValue);
    Stream *found;
    TRY(stream_find_uncaptured(stream, &found));
    Callback call = {callback, stream, data};
    /* Unlike other work, this kind of callback is told of a fault. */
    if (context_fault())
        context_call_back(call_with_status, &call);
    return work_run(&(Work){cudaGraphNodeTypeHost, .call = {call_with_status, &call}}, found);
}

/* ---- Libraries. The lock is held from the beginning of their work to its end. ---- */

static cudaError_t begin_work(const char *name, const void *site, cudaStream_t handle)
{
    TRY(context_enter(name, site, NEEDS_CONTEXT));
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (stream->captured.capture)
        fprintf(stderr, "kcc: error: %s cannot be captured in a graph\n", name);
    TRY(capture_forbids_stream(stream));
    if (context_fault())
        return context_catch_up();
    checking_begin_library(stream);
    return cudaSuccess;
}

cudaError_t __kcc_begin_work(const char *name, cudaStream_t stream)
{
    const cudaError_t error = begin_work(name, __builtin_return_address(0), stream);
    if (error != cudaSuccess)
        context_leave();
    return error;
}

void __kcc_end_work(void)
{
    checking_end();
    context_leave();
}

int __kcc_work_touches(const char *parameter, const void *start, size_t width, size_t pitch, size_t rows,
                       int writes)
{
    const Rows touched = {(char *)start, pitch, 0};
    const struct cudaExtent extent = {width, rows, 1};
    checking_library_touches(parameter, touched, extent, writes);
    const size_t span = rows_span(touched, extent);
    const Allocation *allocation = allocation_at(start);
    const bool is_valid = span == 0 || (allocation && allocation_holds(allocation, start, span));
    /* Few programs look at a library's status. The sanitizer has said more already. */
    if (!is_valid && cuda_context.mode != MODE_SANITIZE)
        fprintf(stderr, "kcc: error: %s: '%s' is not all in device memory\n", cuda_context.call_name,
                parameter);
    return is_valid;
}
