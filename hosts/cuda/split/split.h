/* Splits a CUDA file as nvcc does: the host compiler gets the host's half, and kcc the device's.
 *
 * Each call reports through the context's diagnostics, and returns false after an error.
 */
#ifndef KCC_HOSTS_CUDA_SPLIT_SPLIT_H
#define KCC_HOSTS_CUDA_SPLIT_SPLIT_H

#include "support/diagnostics.h"
#include "support/text.h"

typedef struct {
    const char *path;
    /* The output of the host compiler's -E, with line markers. It was given -include cuda_runtime.h and
     * -D__CUDACC__, under which __global__, __device__, __host__, __shared__, __constant__ and __managed__
     * each expand to themselves. */
    Text preprocessed;
    /* For kcc's own preprocessor and passes, as kcc_compile() takes them. */
    const char *const *device_options;
    bool is_relocatable; /* -rdc=true */
} CudaSource;

/* Writes preprocessed C++ for the host compiler, with the device's half embedded in it. */
bool split_source(Context *context, const CudaSource *source, Text *host_text);

/* Compiles the kernels that an object made from such text has instantiated, to report their errors. */
bool check_host_object(Context *context, const Text *object);

/* Checks the kernels of the relocatable units in a linked program, now that all their functions are there. */
bool check_linked_program(Context *context, const Text *program);
/* The host's linker takes no member of an archive for its device code alone. Returns a symbol of each member
 * that kernels need. */
StringList find_needed_members(Context *context, const Text *objects, const Text *archives);

#endif
