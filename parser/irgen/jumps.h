/* `goto`, turned into the IR's structured statements. */
#ifndef KCC_PARSER_IRGEN_JUMPS_H
#define KCC_PARSER_IRGEN_JUMPS_H

#include "ir/ir.h"

/* A `goto` and its label. Each is an empty BLOCK in the function's body, with the span of its source. */
typedef struct {
    Statement *site;
    const Statement *label;
} Jump;

typedef LIST_OF(Jump) JumpList;

/* Rewrites a finished body so that it means the same without the jumps, and drops what can never run.
 * Returns false after reporting a jump that makes the flow irreducible; the body is then not valid IR. */
bool structure_jumps(Module *module, Function *function, const JumpList *jumps);

#endif
