/* The order that CUDA promises between pieces of work.  */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_ORDER_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_ORDER_H

#include "hosts/cuda/runtime/checking/checking.h"

/* All the work that comes before some point. NULL stands for none. It is freed with free(). */
typedef struct Clock Clock;

/* When one piece of work took place. */
typedef struct {
    size_t slot;
    uint64_t tick;
    unsigned stream; /* 0 for the legacy default stream, and from 1 in the order that the program made them */
} Moment;

/* Adds a piece of work to the stream, and `*before` gets all that is ordered before it, itself included. */
Moment order_enqueue(Stream *stream, Clock **before);
bool order_is_within(Moment moment, const Clock *clock);
/* Whether the host has waited for the work, so that all later work is ordered after it. */
bool order_is_finished(Moment moment);
/* Whether a host function has run after it, which may have told the rest of the program. */
bool order_is_announced(Moment moment);

#endif
