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

/* The block at `index` among those directly inside a statement, or NULL past the last. It may be empty. */
Block *statement_block(Statement *statement, size_t index);

/* Rebuilds a block, inner blocks first. `rewrite` appends to `output` whatever replaces the statement. */
void rewrite_block(Module *module, Block *block,
                   void (*rewrite)(Statement *statement, Block *output, void *data), void *data);

static inline bool expression_is_place(const Expression *expression)
{
    return expression->kind <= EXPRESSION_FIELD_BYTES;
}
/* Whether a place is a part of the place that is its first operand. */
static inline bool place_is_part(const Expression *place)
{
    return place->kind >= EXPRESSION_ELEMENT && place->kind <= EXPRESSION_FIELD_BYTES;
}
/* An operand of a BINARY as it is written: the scalar of an IMPLICIT_SPLAT, or else the operand itself. */
static inline Expression *without_implicit_splat(const Expression *operand)
{
    return operand->kind == EXPRESSION_IMPLICIT_SPLAT ? operand->operands[0] : (Expression *)operand;
}
static inline bool expression_is_shift(const Expression *expression)
{
    return expression->kind == EXPRESSION_BINARY &&
           (expression->operation == OPERATION_SHIFT_LEFT || expression->operation == OPERATION_SHIFT_RIGHT);
}
/* The field that an operand of a struct's or union's COMPOSE is for. */
static inline uint32_t composed_member(const Expression *compose, size_t operand)
{
    return compose->type->is_union ? compose->member : (uint32_t)operand;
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

static inline bool warp_has_mask(const Expression *call)
{
    return call->lane_rule >= LANES_LIVING;
}
/* A warp operation's mask, or NULL if its rule has none. */
static inline Expression *warp_mask(const Expression *call)
{
    return warp_has_mask(call) ? call->operands[call->operand_count - 1] : NULL;
}
/* Whether a warp operation has a mask, and that is a constant which names all 32 lanes. */
bool warp_mask_is_full(const Expression *call);
/* Whether it has any other mask. */
bool warp_mask_may_be_partial(const Expression *call);
/* Whether it is a ballot of `true` among the lanes present, as __activemask() is. */
bool warp_asks_who_is_present(const Expression *call);

static inline bool expression_is_guess(const Expression *expression)
{
    return expression->kind == EXPRESSION_LOAD && expression->purpose == LOAD_FOR_GUESS;
}
bool expression_is_volatile_load(const Expression *expression);
/* Whether two trees are the same in all but their spans. */
bool expression_equal(const Expression *left, const Expression *right);
/* The variable, if the expression is just a load of one; else NULL. */
Variable *expression_variable(const Expression *expression);

/* The VARIABLE or DEREFERENCE that a place is part of. */
const Expression *place_root(const Expression *place);
/* The variable that a place is part of, or NULL if the place is reached through a pointer. */
Variable *place_variable(const Expression *place);
AddressSpace place_space(const Expression *place);
unsigned place_qualifiers(const Expression *place);
/* The alignment that can be relied on if the place lies in a packed field; 0 if it does not. */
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
/* The name that users know a variable by: "helper.array" for a helper's shared variable. */
const char *variable_public_name(Context *context, const Variable *variable);

/* The operator as C spells it. */
const char *operation_spelling(Operation operation);
/* The coordinate as .k spells it, without the axis. */
const char *coordinate_name(Coordinate coordinate);
/* The threads in a kernel's declared block, or 0. */
uint32_t kernel_thread_count(const Function *kernel);
/* The most threads that a kernel's blocks can have, or 0 if it declares no bound. */
uint32_t kernel_thread_bound(const Function *kernel);

/* `root` and all that it calls, callees first. */
FunctionList reachable_functions(Context *context, const Function *root);
/* The SHARED, CONSTANT and HOST variables that `root` reaches or has as parameters, in order of creation. */
VariableList reachable_variables(Context *context, const Function *root);
void sort_by_creation(VariableList *variables);
/* The builtins with an effect that `root` reaches. */
ExpressionList reachable_builtins(Context *context, const Function *root);
/* The first builtin with this effect that `root` reaches, or NULL. */
const Expression *reachable_effect(Context *context, const Function *root, BuiltinEffect effect);
/* The first builtin with an effect that `root` reaches and `is_wanted` accepts, or NULL. */
const Expression *reachable_builtin(Context *context, const Function *root,
                                    bool (*is_wanted)(const Expression *call));
/* Whether `root` reaches an atomic with a fence or an order, by which threads can order accesses without a
 * barrier. */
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
