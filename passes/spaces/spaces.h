/* What the steps of address-space inference share: constraints.c finds the shapes of each function once,
 * specialize.c turns them into types for each way in which it is called, and mixed.c lowers the pointers that
 * are left with several spaces. */
#ifndef KCC_PASSES_SPACES_SPACES_H
#define KCC_PASSES_SPACES_SPACES_H

#include "passes/spaces/shape.h"
#include "support/diagnostics.h"

/* The regions whose space a callee leaves for its caller to choose, and the caller's region for each. */
typedef struct {
    ShapeList open, given;
} CallSite;

typedef struct {
    Module *module;
    Context *context;
    bool allows_mixing;
    bool needs_mixing; /* Two spaces were in conflict while mixing was not allowed. */
    /* A place or a value that holds a pointer -> its shape; a variable -> its first shape; a function -> its
     * signature, whose edge 1 is the result and whose later edges are the parameters. */
    Map shapes;
    Map regions;        /* place -> the region that it lies in */
    Map destinations;   /* pointer -> the region that it flows into; filled only when mixing is allowed */
    Map calls;          /* CALL -> CallSite */
    Map opaque_casts;   /* the conversions to a pointer from an integer of unknown origin */
    Map pointer_counts; /* struct -> unsigned; see type_pointer_count() */
    Map monomorphic_structs; /* struct -> the one shape that all its values have */
} Inference;

enum { SIGNATURE_RESULT = 1, SIGNATURE_PARAMETERS = 2 };

/* How many pointers a value holds or leads to, up to POINTER_COUNT_LIMIT. A struct that reaches the limit, as
 * every recursive one does, gets one space for each field throughout the module. */
enum { POINTER_COUNT_LIMIT = 64 };
unsigned type_pointer_count(Inference *inference, const Type *type);

void find_shapes(Inference *inference);
/* Reports that a pointer which must stay in the space `fixed` can also point into `other`. */
void report_conflict(Context *context, Span span, AddressSpace fixed, Span fixed_origin, AddressSpace other,
                     Span other_origin);
void note_origin(Context *context, Diagnostic *diagnostic, AddressSpace space, Span origin);

static inline bool type_is_mixed(const Type *type)
{
    return type->kind == TYPE_POINTER && type->space & SPACE_MIXED;
}
/* The lowest space whose bit is set. */
static inline AddressSpace first_space(unsigned bits)
{
    return (AddressSpace)__builtin_ctz(bits);
}

/* Needs callees listed before their callers. */
void lower_mixed_pointers(Module *module);

#endif
