/* The little that the runtime must keep for the whole process: a lock that survives fork(), and the drivers'
 * libraries. */
#ifndef KCC_RUNTIME_PROCESS_H
#define KCC_RUNTIME_PROCESS_H

#include <kcc/runtime.h>

/* Makes fork() safe from now on. */
void process_watch_forks(void);
/* Starts at 1, and is higher in a child than in its parent. */
unsigned process_generation(void);

/* Guards every device's list of images. It is held for a few instructions, and across fork(). */
void process_lock(void);
void process_unlock(void);

/* A function to look up, and where its address goes in a table. */
typedef struct {
    const char *name;
    size_t offset;
} Import;

/* A member of such a table. NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define IMPORTED_FUNCTION(result, name, parameters) result(*name) parameters;

/* Opens a shared library, or the program itself for NULL, and fills `table`. The library is never closed.
 * `imports` ends with a null name. */
kcc_status process_import(const char *library, const Import *imports, void *table);

/* A driver is started once, and a failure's message is kept for later callers. Its threads and its hold on
 * the hardware do not survive fork(), so a child is refused a driver that its parent started. */
typedef struct {
    unsigned generation; /* The process_generation() of the process that started it, or 0. */
    kcc_status status;
    char failure[512];
} DriverStart;

kcc_status process_start_driver(DriverStart *start, kcc_status (*start_driver)(void));
kcc_status process_check_generation(unsigned owner);

#endif
