/* The work that is running: a launch, a copy, or a library's call. The context's lock allows only one at a
 * time. These functions need the checker's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_ACTIVITY_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_ACTIVITY_H

#include "hosts/cuda/runtime/checking/history.h"

typedef struct {
    Deed deed;
    Clock *before;        /* NULL if it is in no stream */
    unsigned depth;       /* of the calls that nest in it; 0 if nothing is running */
    bool is_foreign;      /* It does not declare what it touches. */
    bool has_opened_more; /* Some memory is open that it has not faulted on, as after a nested call. */
    bool is_kernel;
} Activity;

extern Activity activity;

/* `stream` may be NULL. `place` is NULL for that of the call in progress. */
void activity_begin(const char *name, Stream *stream, Place *place);
void activity_end(void);
void activity_turn_foreign(void);
/* Adds an access to the allocation's history, and takes over its words. */
void activity_touches(Watched *allocation, Access access);
/* Lets foreign work at the byte that some thread has faulted on. Returns false if no such work is running. */
bool activity_takes_fault(Watched *allocation, size_t offset, bool writes);

/* launches.c */
void activity_begin_launch(const Launch *launch, Stream *stream);

/* faults.c */
void faults_start(void);
/* Foreign work must fault into the checker, even if the program has since blocked or handled the signal. */
void faults_seize(void);
void faults_give_back(void);

#endif
