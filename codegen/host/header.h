/* The C header that goes with an object from `kcc -c`. */
#ifndef KCC_CODEGEN_HOST_HEADER_H
#define KCC_CODEGEN_HOST_HEADER_H

#include "ir/ir.h"
#include "support/text.h"

/* The identifier that a file's name suggests: "image" for "out/image.o". */
const char *host_prefix(Context *context, const char *path);

/* The name of the kcc_image in the object with this prefix. No launch function can clash with it. */
const char *host_image_symbol(Context *context, const char *prefix);

/* Declares PREFIX_KERNEL() for each kernel, and PREFIX_NAME for each struct that one takes. A fixed block
 * size becomes KCC_BLOCK_{X,Y,Z,THREADS}_PREFIX_KERNEL. Needs the module for the CPU, with its footprints
 * computed, before the back end rewrites it. */
void host_emit_header(const Module *module, const char *prefix, const char *symbol, Text *output);

#endif
