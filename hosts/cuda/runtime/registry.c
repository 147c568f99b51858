/* The list of units. An unloaded unit stays in it, so that nothing that points to one dangles. */
#include "hosts/cuda/runtime/registry.h"

#include <dlfcn.h>
#include <kcc_registration.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Unit *units;

void registry_lock(void)
{
    pthread_mutex_lock(&lock);
}

void registry_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void *registry_require(void *memory)
{
    if (!memory) {
        fputs("kcc: error: out of memory for the program's kernels [limit]\n", stderr);
        abort();
    }
    return memory;
}

const Unit *registry_units(void)
{
    return units;
}

Unit *registry_unit(const char *text)
{
    for (Unit *unit = units; unit; unit = unit->next)
        if (unit->text == text)
            return unit;
    Unit *unit = registry_require(malloc(sizeof *unit));
    Dl_info holder = {0};
    dladdr(text, &holder);
    *unit = (Unit){.next = units, .text = text, .object = (uintptr_t)holder.dli_fbase};
    if (!unit_read(text, SIZE_MAX, &unit->record)) {
        fputs("kcc: error: this program was built by a later kcc-nvcc than its CUDA runtime [file]\n",
              stderr);
        _Exit(EXIT_FAILURE);
    }
    return units = unit;
}

void __kcc_register_unit(const char *unit)
{
    registry_lock();
    registry_unit(unit);
    registry_unlock();
}

void __kcc_unregister_unit(const char *unit)
{
    registry_lock();
    registry_unit(unit)->text = NULL;
    registry_unlock();
}
