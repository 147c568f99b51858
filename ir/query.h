/* Walks over the IR, and the small questions that many stages ask of it. */
#ifndef KCC_IR_QUERY_H
#define KCC_IR_QUERY_H

#include "ir/ir.h"

/* Either callback may be NULL. A statement is visited before its parts, an expression after its operands.
 * A callback may overwrite its node in place. */
typedef struct {
    void (*statement)(Statement *statement, void *data);
    void (*expression)(Expression *expression, void *data);
    void *data;
} Visitor;

void visit_expression(Expression *expression, const Visitor *visitor);
void visit_statement(Statement *statement, const Visitor *visitor);
void visit_block(const Block *block, const Visitor *visitor);
void visit_module(const Module *module, const Visitor *visitor);

/* The blocks directly inside a statement, some of them empty, as `for (i = 0; (b = statement_block(s, i));
 * i++)`. */
Block *statement_block(Statement *statement, size_t index);

/* Rebuilds a block, inner blocks first. `rewrite` appends to `output` whatever replaces the statement. */
void rewrite_block(Module *module, Block *block,
                   void (*rewrite)(Statement *statement, Block *output, void *data), void *data);

static inline bool expression_is_place(const Expression *expression)
{
    return expression->kind <= EXPRESSION_MEMBER;
}
static inline bool operation_is_comparison(Operation operation)
{
    return operation >= OPERATION_EQUAL && operation <= OPERATION_GREATER_EQUAL;
}
static inline bool variable_is_dynamic(const Variable *variable)
{
    return variable->storage == STORAGE_SHARED && variable->type->kind == TYPE_ARRAY &&
           variable->type->count == 0;
}
static inline bool variable_is_private(const Variable *variable)
{
    return variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER;
}

/* These three accept NULL. */
bool expression_is_action(const Expression *expression);
bool expression_has_effect(const Expression *expression, BuiltinEffect effect);
bool expression_is_builtin(const Expression *expression, Builtin builtin);
/* The same tree, spans apart. */
bool expression_equal(const Expression *left, const Expression *right);
/* The variable, if the expression is just a load of one; else NULL. */
Variable *expression_variable(const Expression *expression);

/* The VARIABLE or DEREFERENCE that a place is part of. */
const Expression *place_root(const Expression *place);
/* The variable that a place is part of, or NULL if the place is reached through a pointer. */
Variable *place_variable(const Expression *place);
AddressSpace place_space(const Expression *place);
unsigned place_qualifiers(const Expression *place);
/* 0, unless the place lies in a packed field. Then no part of it can be trusted to be more aligned than this.
 */
uint32_t place_packing(const Expression *place);
/* The tighter of two packings, either of which may be 0 for none. */
static inline uint32_t packing_within(uint32_t outer, uint32_t inner)
{
    return outer && (!inner || outer < inner) ? outer : inner;
}
static inline uint32_t field_packing(const Field *field)
{
    return field_is_packed(field) ? field->align : 0;
}
AddressSpace variable_space(const Variable *variable);
/* What users call it: "helper.array" for a helper's shared variable. */
const char *variable_public_name(Context *context, const Variable *variable);

/* As C spells it. */
const char *operation_spelling(Operation operation);
/* As .k spells it, without the axis. */
const char *coordinate_name(Coordinate coordinate);
/* The threads in a kernel's declared block, or 0. */
uint32_t kernel_thread_count(const Function *kernel);

/* `root` and all that it calls, callees first. */
FunctionList reachable_functions(Context *context, const Function *root);
/* The SHARED, CONSTANT and HOST variables that `root` reaches or has as parameters, in order of creation. */
VariableList reachable_variables(Context *context, const Function *root);
/* The first builtin with this effect that `root` reaches, or NULL. */
const Expression *reachable_effect(Context *context, const Function *root, BuiltinEffect effect);
/* Whether `root` reaches a fence and an atomic, with which threads can order accesses without a barrier. */
bool reaches_handoff(Context *context, const Function *root);
FunctionList module_kernels(const Module *module);
/* Lists in the module exactly what its kernels reach, callees first: for passes that add or drop functions.
 */
void module_collect_functions(Module *module);

/* The variable that a statement declares or stores into, or NULL. */
static inline Variable *statement_variable(const Statement *statement)
{
    return statement->target ? place_variable(statement->target) : statement->variable;
}

#endif
