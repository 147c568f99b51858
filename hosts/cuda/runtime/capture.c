/* A capture begins in one stream, and others join it by waiting for its events. Each of them keeps the nodes
 * that its next work must follow. */
#include "hosts/cuda/runtime/capture.h"

#include <pthread.h>
#include <stdlib.h>

#include "hosts/cuda/runtime/work.h"

typedef struct Capture {
    struct Capture *next;
    Graph *graph;
    const CapturePoint *origin;
    CapturePoint *points;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    bool is_spoilt;
} Capture;

static Capture *captures;

static cudaError_t spoil(Capture *capture, cudaError_t error)
{
    capture->is_spoilt = true;
    return fail(error);
}

static void join(CapturePoint *point, Capture *capture)
{
    point->capture = capture;
    point->next = capture->points;
    capture->points = point;
}

static void join_stream(Stream *stream, Capture *capture)
{
    join(&stream->captured, capture);
    stream->captured.is_blocking_stream = !(stream->flags & cudaStreamNonBlocking);
}

static void clear_point(CapturePoint *point)
{
    free(point->after.items);
    *point = (CapturePoint){0};
}

/* Returns the graph, which the caller now owns. */
static Graph *end_capture(Capture *capture)
{
    for (CapturePoint *point = capture->points, *next; point; point = next) {
        next = point->next;
        clear_point(point);
    }
    Capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    Graph *graph = capture->graph;
    free(capture);
    return graph;
}

void capture_forget(CapturePoint *point)
{
    if (!point->capture)
        return;
    if (point->capture->origin == point) {
        cudaGraphDestroy(end_capture(point->capture));
        return;
    }
    CapturePoint **link = &point->capture->points;
    while (*link != point)
        link = &(*link)->next;
    *link = point->next;
    clear_point(point);
}

/* ---- What is captured ---- */

static cudaError_t follow(CapturePoint *point, const CapturePoint *earlier)
{
    for (size_t index = 0; index < earlier->after.count; index++)
        if (!node_list_has(&point->after, earlier->after.items[index]))
            TRY(node_list_add(&point->after, earlier->after.items[index]));
    return cudaSuccess;
}

cudaError_t capture_work(Stream *stream, const Work *work)
{
    CapturePoint *point = &stream->captured;
    REQUIRE(!point->capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
    Node *node;
    TRY(graph_add(point->capture->graph, work, point->after.items, point->after.count, &node));
    point->after.count = 0;
    return node_list_add(&point->after, node);
}

cudaError_t capture_record(Stream *stream, Event *event)
{
    REQUIRE(!stream->captured.capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
    capture_forget(&event->captured);
    event->is_recorded = false;
    event->was_captured = true;
    join(&event->captured, stream->captured.capture);
    return follow(&event->captured, &stream->captured);
}

cudaError_t capture_wait(Stream *stream, Event *event)
{
    Capture *own = stream->captured.capture, *other = event->captured.capture;
    if (!other)
        return event->is_recorded ? spoil(own, cudaErrorStreamCaptureIsolation) : cudaSuccess;
    if (stream == &legacy_stream)
        return spoil(other, cudaErrorStreamCaptureImplicit);
    if (own && own != other) {
        other->is_spoilt = true;
        return spoil(own, cudaErrorStreamCaptureMerge);
    }
    REQUIRE(!other->is_spoilt, cudaErrorStreamCaptureInvalidated);
    if (!own)
        join_stream(stream, other);
    return follow(&stream->captured, &event->captured);
}

/* ---- What is forbidden ---- */

static Capture *capture_of_blocking_stream(void)
{
    for (Capture *capture = captures; capture; capture = capture->next)
        for (const CapturePoint *point = capture->points; point; point = point->next)
            if (point->is_blocking_stream)
                return capture;
    return NULL;
}

cudaError_t capture_forbids_stream(Stream *stream)
{
    if (stream->captured.capture)
        return spoil(stream->captured.capture, cudaErrorStreamCaptureUnsupported);
    Capture *capture = stream == &legacy_stream ? capture_of_blocking_stream() : NULL;
    return capture ? spoil(capture, cudaErrorStreamCaptureImplicit) : cudaSuccess;
}

cudaError_t capture_forbids_event(Event *event)
{
    if (event->captured.capture)
        return spoil(event->captured.capture, cudaErrorCapturedEvent);
    return event->was_captured ? fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t capture_forbids_wait(void)
{
    return captures ? spoil(captures, cudaErrorStreamCaptureUnsupported) : cudaSuccess;
}

cudaError_t capture_forbids_call(void)
{
    for (Capture *capture = captures; capture; capture = capture->next)
        if (capture->mode == cudaStreamCaptureModeGlobal ||
            (capture->mode == cudaStreamCaptureModeThreadLocal &&
             pthread_equal(capture->thread, pthread_self())))
            return spoil(capture, cudaErrorStreamCaptureUnsupported);
    return cudaSuccess;
}

/* ---- The calls ---- */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue);
    REQUIRE(found != &legacy_stream, cudaErrorStreamCaptureUnsupported);
    REQUIRE(!found->captured.capture, cudaErrorIllegalState);
    Graph *graph;
    TRY(cudaGraphCreate(&graph, 0));
    Capture *capture = malloc(sizeof *capture);
    if (!capture) {
        cudaGraphDestroy(graph);
        return fail(cudaErrorMemoryAllocation);
    }
    *capture = (Capture){captures, graph, &found->captured, .mode = mode, .thread = pthread_self()};
    captures = capture;
    join_stream(found, capture);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    if (graph)
        *graph = NULL;
    Capture *capture = found->captured.capture;
    REQUIRE(capture, cudaErrorIllegalState);
    if (capture->origin != &found->captured)
        return spoil(capture, cudaErrorStreamCaptureUnmatched);
    REQUIRE(capture->mode == cudaStreamCaptureModeRelaxed || pthread_equal(capture->thread, pthread_self()),
            cudaErrorStreamCaptureWrongThread);
    const cudaError_t error = capture->is_spoilt ? cudaErrorStreamCaptureInvalidated
                              : graph_ends_in(capture->graph, &found->captured.after)
                                  ? cudaSuccess
                                  : cudaErrorStreamCaptureUnjoined;
    Graph *captured = end_capture(capture);
    if (graph && error == cudaSuccess)
        *graph = captured;
    else
        cudaGraphDestroy(captured);
    return error == cudaSuccess ? error : fail(error);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(status, cudaErrorInvalidValue);
    REQUIRE(found != &legacy_stream || !capture_of_blocking_stream(), cudaErrorStreamCaptureImplicit);
    const Capture *capture = found->captured.capture;
    *status = !capture             ? cudaStreamCaptureStatusNone
              : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}
