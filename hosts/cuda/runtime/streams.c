/* The calls on streams and events. All earlier work is always complete, so no query says "not ready". */
#include "hosts/cuda/runtime/streams.h"

#include <stdlib.h>
#include <time.h>

#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/handles.h"

enum { GREATEST_PRIORITY = -5 };

Stream legacy_stream;

static HandleSet streams, thread_streams, events;
static _Atomic bool is_default_per_thread;

/* ---- Streams ---- */

void __kcc_use_per_thread_streams(void)
{
    is_default_per_thread = true;
}

cudaError_t stream_find(cudaStream_t handle, Stream **stream)
{
    static _Thread_local Stream *own;
    if (!handle)
        handle = is_default_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy) {
        *stream = &legacy_stream;
    } else if (handle == cudaStreamPerThread) {
        *stream = own = own ? own : handle_create(&thread_streams, sizeof *own);
        REQUIRE(own, cudaErrorMemoryAllocation);
    } else {
        REQUIRE(handle_exists(&streams, handle), cudaErrorInvalidResourceHandle);
        *stream = handle;
    }
    return cudaSuccess;
}

cudaError_t stream_find_uncaptured(cudaStream_t handle, Stream **stream)
{
    TRY(stream_find(handle, stream));
    return capture_forbids_stream(*stream);
}

cudaError_t stream_wait(Stream *stream)
{
    checking_host_waits_for_stream(stream);
    return context_catch_up();
}

cudaError_t device_wait(void)
{
    checking_host_waits_for_device();
    return context_catch_up();
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(stream && flags <= cudaStreamNonBlocking, cudaErrorInvalidValue);
    Stream *made = handle_create(&streams, sizeof *made);
    REQUIRE(made, cudaErrorMemoryAllocation);
    made->flags = flags;
    made->priority = priority > 0 ? 0 : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
    checking_add_stream(made);
    *stream = made;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

static void destroy_stream(Stream *stream)
{
    capture_forget(&stream->captured);
    checking_remove_stream(stream);
    handle_destroy(&streams, stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&streams, stream), cudaErrorInvalidResourceHandle);
    destroy_stream(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(flags, cudaErrorInvalidValue);
    *flags = found->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(priority, cudaErrorInvalidValue);
    *priority = found->priority;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find_uncaptured(stream, &found));
    TRY(capture_forbids_call());
    return stream_wait(found);
}

/* A query that succeeds tells the host as much as a wait does. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaStreamSynchronize(stream);
}

/* ---- Events ---- */

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(event && flags < 2 * cudaEventInterprocess, cudaErrorInvalidValue);
    REQUIRE(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming), cudaErrorInvalidValue);
    Event *made = handle_create(&events, sizeof *made);
    REQUIRE(made, cudaErrorMemoryAllocation);
    made->flags = flags;
    *event = made;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

static void destroy_event(Event *event)
{
    capture_forget(&event->captured);
    free(event->clock);
    handle_destroy(&events, event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&events, event), cudaErrorInvalidResourceHandle);
    destroy_event(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&events, event), cudaErrorInvalidResourceHandle);
    REQUIRE(flags <= cudaEventRecordExternal, cudaErrorInvalidValue);
    Stream *found;
    TRY(stream_find(stream, &found));
    if (found->captured.capture && flags == cudaEventRecordDefault)
        return capture_record(found, event);
    TRY(capture_forbids_stream(found));
    REQUIRE(flags == cudaEventRecordDefault, cudaErrorIllegalState);
    capture_forget(&event->captured);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->nanoseconds = now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
    event->is_recorded = true;
    checking_record_event(found, event);
    event->was_captured = false;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&events, event), cudaErrorInvalidResourceHandle);
    REQUIRE(flags <= cudaEventWaitExternal, cudaErrorInvalidValue);
    Stream *found;
    TRY(stream_find(stream, &found));
    if ((found->captured.capture || event->captured.capture) && flags == cudaEventWaitDefault)
        return capture_wait(found, event);
    TRY(capture_forbids_stream(found));
    REQUIRE(flags == cudaEventWaitDefault, cudaErrorIllegalState);
    checking_stream_waits(found, event);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&events, event), cudaErrorInvalidResourceHandle);
    TRY(capture_forbids_event(event));
    TRY(capture_forbids_call());
    checking_host_waits_for_event(event);
    return context_catch_up();
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaEventSynchronize(event);
}

static bool has_time(const Event *event)
{
    return handle_exists(&events, event) && event->is_recorded && !(event->flags & cudaEventDisableTiming);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(milliseconds, cudaErrorInvalidValue);
    REQUIRE(has_time(start) && has_time(end), cudaErrorInvalidResourceHandle);
    /* It succeeds only once both events are complete. */
    checking_host_waits_for_event(start);
    checking_host_waits_for_event(end);
    *milliseconds = (float)((double)(int64_t)(end->nanoseconds - start->nanoseconds) / 1e6);
    return cudaSuccess;
}

void streams_reset(void)
{
    for (Stream *stream; (stream = handle_any(&streams));)
        destroy_stream(stream);
    for (Event *event; (event = handle_any(&events));)
        destroy_event(event);
}
