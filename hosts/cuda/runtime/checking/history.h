/* What unfinished work has done to each allocation, and the races that later work has with it. All these
 * calls need the checker's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_HISTORY_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_HISTORY_H

#include "hosts/cuda/runtime/checking/order.h"
#include "hosts/cuda/runtime/checking/watched.h"

/* One piece of work in a stream. */
typedef struct {
    const char *name; /* as a finding calls it; interned */
    Place *place;
    Moment moment;
    bool may_signal; /* It may tell the host when its data is ready, before it ends. */
} Deed;

typedef struct Access {
    struct Access *next;
    Deed deed;
    Bytes bytes;
    unsigned kind;         /* a set of KCC_TOUCH_ */
    const char *parameter; /* interned, or NULL */
    bool is_idle;          /* It writes only the values that are already there. */
    bool is_claim;         /* It allocates or frees the memory. */
} Access;

/* Reports the accesses that this one races with, given what is ordered before it. */
void history_check(const Watched *allocation, const Access *access, const Clock *before);
/* The same, and then remembers the access, whose words it takes over. */
void history_add(Watched *allocation, Access access, const Clock *before);
void history_forget_finished(void);
void history_clear(Watched *allocation);

/* Protects the pages of pinned or managed memory that the host could not touch without a race. */
void history_guard(Watched *allocation);
/* Reports the race that the host has by touching this byte, if it has one. */
void history_check_host(const Watched *allocation, size_t offset, bool writes, Place *place);

#endif
