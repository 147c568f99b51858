/* What the rest of the CUDA runtime tells the checker, under KCC_DEVICE=sanitize or KCC_DEVICE=profile.
 *
 * The checker only watches: the runtime still decides what each call does and returns. These functions need
 * the context's lock. In MODE_RUN they do nothing, except the two that must not be called there.
 */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_CHECKING_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_CHECKING_H

#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/work.h"

/* Called once the context has its device. */
void checking_start(void);

/* ---- Streams and events ---- */

void checking_add_stream(Stream *stream);
void checking_remove_stream(Stream *stream);
void checking_record_event(Stream *stream, Event *event);
void checking_stream_waits(Stream *stream, const Event *event);
/* The host has waited for the work, or has been told that it is done. */
void checking_host_waits_for_event(const Event *event);
void checking_host_waits_for_stream(Stream *stream);
void checking_host_waits_for_device(void);

/* ---- Memory ---- */

/* Not in MODE_RUN. Fills in `start`, unless the memory is borrowed or there is none. */
void checking_allocate(Allocation *model, Stream *stream);
/* Not in MODE_RUN. */
void checking_release(const Allocation *released, Stream *stream);
void checking_report_leaks(void);

/* These report what is wrong with a call that the runtime refuses. */
void checking_refuse_free(const void *pointer);
void checking_refuse_work(const Work *work, cudaError_t error);
void checking_refuse_symbol(const void *symbol, size_t offset, size_t size, bool writes,
                            enum cudaMemcpyKind kind);

/* ---- Work ---- */

/* Device memory may be touched only from one of the first three until checking_end(). They may nest. */
void checking_begin_work(const Work *work, Stream *stream);
/* A library need not declare what it touches. All of an allocation that it writes undeclared counts as
 * written. */
void checking_begin_library(Stream *stream);
/* The runtime is about to give a variable its initial value. */
void checking_begin_reset(void *start, size_t size);
void checking_end(void);
void checking_library_touches(const char *parameter, Rows rows, struct cudaExtent extent, bool writes);
/* A host function is about to run in the stream. */
void checking_call_host(Stream *stream);

/* Stands in for kcc_launch_hosted(), but not in MODE_RUN. A finding is no failure, though it may be a fault.
 */
kcc_status checking_launch(const Launch *launch, const kcc_hosted_launch *bound);

#endif
