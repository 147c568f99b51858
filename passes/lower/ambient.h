/* Ambient variables: those that any function may name, on a target where only a kernel can have them. */
#ifndef KCC_PASSES_LOWER_AMBIENT_H
#define KCC_PASSES_LOWER_AMBIENT_H

#include "ir/ir.h"

/* Either `select` or `variables` says which variables are ambient. */
typedef struct {
    bool (*select)(const Variable *variable);
    const Map *variables;
    /* What stands for the variable in a kernel that needs it. It is called in order of creation, and may
     * append to `prologue`, which goes before the kernel's body. If NULL, the kernel keeps the variable
     * itself. */
    Variable *(*provide)(Function *kernel, Variable *variable, Block *prologue, void *data);
    void *data;
} Ambient;

/* Gives each helper a trailing parameter for every ambient variable that it needs: the value of a private
 * one, which must never be assigned, and a pointer to any other. */
void pass_through_calls(Module *module, const Ambient *ambient);
/* Likewise for one kernel whose helpers name none of the variables. */
void pass_into_kernel(Module *module, Function *kernel, const Ambient *ambient);

/* The type of the pointer that stands for a variable. An array is known by its first element. */
const Type *ambient_pointer_type(TypeTable *types, const Variable *variable);

#endif
