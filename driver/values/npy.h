/* NumPy's .npy files: versions 1 to 3, either byte order, either array order, plain or structured. */
#ifndef KCC_DRIVER_VALUES_NPY_H
#define KCC_DRIVER_VALUES_NPY_H

#include "driver/values/elements.h"
#include "support/text.h"

/* Fills `elements`, which has its leaves already, from a file's bytes, which it may change. The file must
 * hold exactly the leaves' types. Anything else is an error that names `path`, and abandons the work. */
void npy_read(Context *context, const char *path, const Text *file, Elements *elements);

void npy_write(Context *context, const Elements *elements, Text *file);

#endif
