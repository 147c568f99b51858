/* A child of fork() has only the calling thread. So a lock that another thread might hold is taken just
 * before the fork, and the CPU's idle workers are ended. */
#include "runtime/process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "runtime/error.h"
#include "runtime/workers.h"

static pthread_mutex_t image_lock = PTHREAD_MUTEX_INITIALIZER, driver_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned generation = 1;

void process_lock(void)
{
    pthread_mutex_lock(&image_lock);
}

void process_unlock(void)
{
    pthread_mutex_unlock(&image_lock);
}

unsigned process_generation(void)
{
    return generation;
}

static void before_fork(void)
{
    workers_dismiss();
    process_lock();
}

/* A driver may itself fork while it starts, so its lock cannot be taken before a fork. The child
 * reinitializes it instead. */
static void after_fork_in_child(void)
{
    generation++;
    pthread_mutex_init(&driver_lock, NULL);
    process_unlock();
}

static void register_fork_handlers(void)
{
    pthread_atfork(before_fork, process_unlock, after_fork_in_child);
}

void process_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handlers);
}

kcc_status process_import(const char *library, const Import *imports, void *table)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return runtime_fail(KCC_ERROR_NO_DEVICE, "%s", dlerror());
    for (const Import *import = imports; import->name; import++) {
        void *address = dlsym(handle, import->name);
        if (!address)
            return runtime_fail(KCC_ERROR_NO_DEVICE, "it is too old: it lacks %s", import->name);
        memcpy((char *)table + import->offset, &address, sizeof address);
    }
    return KCC_OK;
}

kcc_status process_check_generation(unsigned owner)
{
    if (owner == generation)
        return KCC_OK;
    return runtime_fail(KCC_ERROR_NO_DEVICE,
                        "the driver was started before fork(), so this child can use only the CPU");
}

kcc_status process_start_driver(DriverStart *start, kcc_status (*start_driver)(void))
{
    process_watch_forks();
    pthread_mutex_lock(&driver_lock);
    if (start->generation == 0) {
        start->generation = generation;
        start->status = start_driver();
        if (start->status != KCC_OK)
            snprintf(start->failure, sizeof start->failure, "%s", kcc_last_error());
    }
    kcc_status status = start->status == KCC_OK ? process_check_generation(start->generation)
                                                : runtime_fail(start->status, "%s", start->failure);
    pthread_mutex_unlock(&driver_lock);
    return status;
}
