/* Threads for work that walks trees. */
#ifndef KCC_SUPPORT_THREADS_H
#define KCC_SUPPORT_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread with the stack that context_run() gives. Returns false if there is none to be had. */
bool context_start_thread(pthread_t *thread, void *(*work)(void *data), void *data);

#endif
