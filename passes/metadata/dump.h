/* Metadata as the JSON that --dump-meta prints. docs/metadata.md describes the keys. */
#ifndef KCC_PASSES_METADATA_DUMP_H
#define KCC_PASSES_METADATA_DUMP_H

#include <jansson.h>

#include "support/context.h"

/* Whether the bytes are something that kcc emitted, even if their metadata has since been damaged. */
bool metadata_is_present(const void *bytes, size_t size);

/* Reads a packed block, or finds one in emitted source, LLVM IR or an object. `target` is a target_name(), or
 * NULL for the only block (of an object, the CPU's). The result belongs to the context. Returns NULL after
 * pointing `problem` at a phrase such as "its metadata is truncated". */
json_t *metadata_json(Context *context, const void *bytes, size_t size, const char *target,
                      const char **problem);

#endif
