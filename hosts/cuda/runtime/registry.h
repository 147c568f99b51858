/* The units of the process, as their objects' constructors have registered them. One lock guards it all. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_REGISTRY_H
#define KCC_HOSTS_CUDA_RUNTIME_REGISTRY_H

#include "hosts/cuda/units.h"

typedef struct Unit {
    struct Unit *next;
    const char *text; /* NULL once its library has been unloaded. */
    UnitRecord record;
    uintptr_t object; /* Where the executable or the shared library that holds it starts. */
} Unit;

/* registry.c */
void registry_lock(void);
void registry_unlock(void);
/* A constructor has nobody to report to, so this ends the process if memory has run out. */
void *registry_require(void *memory);
/* These need the lock. The first adds the unit if it is new. */
Unit *registry_unit(const char *text);
const Unit *registry_units(void);

/* variables.c. These need the lock too. */
/* Gives memory to the variables that have been registered since the last call. */
void variables_settle(void);
/* Returns the device's memory for a kernel's implicit parameter, or NULL after
 * printing why there is none. */
void *variable_for_parameter(const Unit *unit, const kcc_parameter_info *parameter);

#endif
