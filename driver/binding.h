/* A bound launch: one kernel with a grid and the data of every argument, ready for a device or the
 * interpreter. A missing or wrong argument abandons the work. */
#ifndef KCC_DRIVER_BINDING_H
#define KCC_DRIVER_BINDING_H

#include "driver/values/named_values.h"

typedef struct {
    const Variable *parameter;
    const Type *element; /* the type of a buffer's elements, or NULL for any other parameter */
    bool is_written;     /* whether the kernel may write the buffer */
    Elements data;
} BoundParameter;

/* The kernel's parameters and footprint are copied here, since lowering may later add to both. */
typedef struct {
    Module *module;
    const Function *kernel;
    uint32_t grid[3], block[3];
    LIST_OF(BoundParameter) parameters;
    Footprint footprint;
    /* For each slot of the footprint that is a dynamic array, its first dimension. */
    uint32_t *shared_counts;
} BoundLaunch;

/* Binds the module's only kernel to the user's assignments. Returns false after an error. */
bool bind_launch(Module *module, const uint32_t grid[3], Assignments *assignments, BoundLaunch *launch);

/* The type of the data that the user gives for a parameter. For a buffer, that is its element type. */
const Type *parameter_data_type(Context *context, const Variable *parameter);
/* `given` may be NULL for a shared parameter, and for a variable that the host fills. */
BoundParameter bind_parameter(Context *context, const Variable *parameter, const Elements *given);
/* Describes the launch for the interpreter. The description points to the same argument data. */
struct Launch *launch_for_checker(const BoundLaunch *launch);

#endif
