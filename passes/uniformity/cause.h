/* Causes: why a value varies, or why threads diverged. Each links to the one before it, so a chain leads from
 * a barrier back to a thread index, and becomes the notes under an error. */
#ifndef KCC_PASSES_UNIFORMITY_CAUSE_H
#define KCC_PASSES_UNIFORMITY_CAUSE_H

#include "ir/ir.h"

typedef enum {
    CAUSE_SOURCE,         /* `expression` is a source of divergence: an index, an atomic, a volatile load */
    CAUSE_ASSIGNMENT,     /* `variable` is given a varying value */
    CAUSE_ARGUMENT,       /* the parameter `variable` is given a varying argument */
    CAUSE_MERGE,          /* `variable`, or a helper's result if that is NULL, is set by only some threads */
    CAUSE_CONDITION,      /* `statement` branches on a varying value */
    CAUSE_JUMP,           /* only some threads take the jump `statement` */
    CAUSE_NO_FIXED_POINT, /* the analysis of a loop found no fixed point for `variable` */
} CauseKind;

typedef struct Cause {
    CauseKind kind;
    Span span;
    const struct Cause *earlier;
    union {
        const Expression *expression;
        const Variable *variable;
        const Statement *statement;
    };
} Cause;

#endif
