/* Stream capture: while it lasts, a stream's work goes into a graph. These functions need the context's lock.
 */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CAPTURE_H
#define KCC_HOSTS_CUDA_RUNTIME_CAPTURE_H

#include "hosts/cuda/runtime/graphs.h"

/* Where a stream or an event stands in a capture. It starts as zeros. */
typedef struct CapturePoint {
    struct Capture *capture; /* or NULL */
    NodeList after;          /* what comes next must follow these */
    bool is_blocking_stream; /* The legacy stream would wait for it. */
    struct CapturePoint *next;
} CapturePoint;

cudaError_t capture_work(cudaStream_t stream, const struct Work *work);
cudaError_t capture_record(cudaStream_t stream, cudaEvent_t event);
/* The stream, the event or both are in a capture. */
cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event);
/* Takes the point out of its capture, if it is in one. */
void capture_forget(CapturePoint *point);

/* Each of these fails, and spoils the capture, if one forbids what the caller is about to do: to use a stream
 * or an event for real, to wait for the device, or to make a call such as cudaMalloc(). */
cudaError_t capture_forbids_stream(cudaStream_t stream);
cudaError_t capture_forbids_event(cudaEvent_t event);
cudaError_t capture_forbids_wait(void);
cudaError_t capture_forbids_call(void);

#endif
