/* A dynamic array's formula in the two forms that the metadata holds. */
#ifndef KCC_PASSES_METADATA_PACK_FORMULA_H
#define KCC_PASSES_METADATA_PACK_FORMULA_H

#include "ir/ir.h"
#include "support/text.h"

typedef struct {
    Text text; /* for people and hand-written hosts: "blockDim.x + 2 * radius" */
    Text code; /* for the runtime, as runtime/format/size_formula.h lays it out */
} PackedFormula;

/* `parameters` are those that the metadata lists for the kernel, in its order. */
PackedFormula formula_pack(Context *context, const Expression *formula, const VariableList *parameters);

#endif
