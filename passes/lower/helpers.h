/* What the lowerings share for writing IR of their own: helpers that are made once, and a few idioms. */
#ifndef KCC_PASSES_LOWER_HELPERS_H
#define KCC_PASSES_LOWER_HELPERS_H

#include "ir/ir.h"

typedef struct {
    Module *module;
    Map known; /* an owner -> a Map from a key to its helper; see helper_find() */
    FunctionList made;
} Helpers;

/* Finds the helper for an `owner`, which may be any pointer, and the text `key`. If there is none yet it
 * makes one with no parameters and an empty body, which the caller fills and passes to helper_finish(). */
Function *helper_find(Helpers *helpers, const void *owner, const char *key, const char *name,
                      const Type *result);
void helper_finish(Helpers *helpers, Function *helper);
/* Lists the finished helpers ahead of the module's functions. */
void helpers_publish(Helpers *helpers);

Variable *add_parameter(Module *module, Function *function, const char *name, const Type *type);
/* Appends a variable that keeps its name in the output. `value` may be NULL. */
Variable *add_local(Module *module, Block *block, const char *name, const Type *type, Expression *value);
void add_return(Module *module, Block *block, Expression *value);
/* Appends `for (uint name = 0; name < count; name++)`, and returns its body. */
Block *add_counted_loop(Module *module, Block *block, const char *name, uint64_t count, Variable **counter);
void prepend_block(Module *module, Block *block, Block front);

Expression *value_of(Module *module, Variable *variable);
Expression *uint_constant(Module *module, uint64_t value);
/* Combines two operands of a warp's reduction. */
Expression *reduction_step(Module *module, Builtin reduction, Expression *left, Expression *right);
/* The name of a warp operation, for the helper that does it. */
const char *warp_operation_name(Builtin builtin);
/* The address of a place, as a pointer to `element`. */
Expression *address_as(Module *module, Expression *place, const Type *element);
/* A name such as "load_point", for the helper that does `verb` to a value of this type. */
const char *helper_name_for(Context *context, const char *verb, const Type *type);
/* Overwrites a node, which keeps its span. */
void replace_expression(Expression *expression, const Expression *replacement);

#endif
