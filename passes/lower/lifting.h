/* Lambda lifting: variables that any function may name become parameters, handed down from the kernel. It
 * serves targets on which only a kernel can have such a variable. */
#ifndef KCC_PASSES_LOWER_LIFTING_H
#define KCC_PASSES_LOWER_LIFTING_H

#include "ir/ir.h"

/* Either `select` or the set `variables` says which variables to lift. */
typedef struct {
    bool (*select)(const Variable *variable);
    const Map *variables;
    /* Returns the variable's substitute in a kernel that needs it. It is called for the variables in their
     * order of creation, and may append to `prologue`, which goes before the kernel's body. If it is NULL,
     * the kernel keeps the variable itself. */
    Variable *(*provide)(Function *kernel, Variable *variable, Block *prologue, void *data);
    void *data;
} LiftedVariables;

/* Gives each helper a trailing parameter for every lifted variable that it needs. A private variable, which
 * must never be assigned, is passed by value, and any other by pointer. */
void lift_variables(Module *module, const LiftedVariables *lifted);
/* Substitutes for the variables in one kernel, whose helpers name none of them. */
void lift_variables_in_kernel(Module *module, Function *kernel, const LiftedVariables *lifted);

/* The type of the pointer by which a variable is passed. For an array it points to the first element. */
const Type *lifted_pointer_type(TypeTable *types, const Variable *variable);

#endif
