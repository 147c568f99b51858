/* Streams and events. Work is done at once, so they order nothing; they are kept for errors, for timing, for
 * capture and for the sanitizer. These functions need the context's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_STREAMS_H
#define KCC_HOSTS_CUDA_RUNTIME_STREAMS_H

#include "hosts/cuda/runtime/capture.h"

typedef struct CUstream_st {
    unsigned flags;
    int priority;
    CapturePoint captured;
    struct Timeline *timeline; /* the sanitizer's */
} Stream;

typedef struct CUevent_st {
    unsigned flags;
    bool is_recorded, was_captured; /* how it was last recorded */
    uint64_t nanoseconds;
    CapturePoint captured;
    struct Clock *clock; /* the sanitizer's; it is freed with free() */
} Event;

extern Stream legacy_stream;

/* Resolves 0, cudaStreamLegacy and cudaStreamPerThread too. */
cudaError_t stream_find(cudaStream_t handle, Stream **stream);
/* The same, for a call that a graph cannot hold. */
cudaError_t stream_find_uncaptured(cudaStream_t handle, Stream **stream);

/* Every call in which the host waits for a stream, or for all of them, goes through these. */
cudaError_t stream_wait(Stream *stream);
cudaError_t device_wait(void);

/* Destroys the streams and events that the program has made. */
void streams_reset(void);

#endif
