/* Launch metadata: all that a host must know about a module's kernels, as one binary block. */
#ifndef KCC_PASSES_METADATA_PACK_H
#define KCC_PASSES_METADATA_PACK_H

#include "ir/ir.h"
#include "support/text.h"

/* The module must be as the back end will print it, with its footprints and entry names. */
Text metadata_pack(const Module *module);

/* Appends the block as comment lines that each start with `comment` ("//" or ";"). */
void metadata_append_comment(Context *context, const Text *block, const char *comment, Text *output);

/* Whether a buffer parameter may be read and may be written, through any helper. */
typedef struct {
    bool is_read, is_written;
} BufferAccess;

/* Returns an array with one entry for each of the kernel's parameters. */
const BufferAccess *infer_buffer_access(const Module *module, const Function *kernel);

#endif
