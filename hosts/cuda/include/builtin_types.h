/* All the types of the runtime, without its functions. */
#include <driver_types.h>
#include <vector_types.h>
