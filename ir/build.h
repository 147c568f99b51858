/* Constructors for IR nodes. They work out the result's type and trust their operands to follow the rules
 * of ir.h. A constructor with no span parameter takes the span of its first operand. */
#ifndef KCC_IR_BUILD_H
#define KCC_IR_BUILD_H

#include "ir/ir.h"

Module *ir_module(Context *context, const Settings *settings, const char *path);
/* These do not list the new function or variable in the module: the caller knows where it belongs. */
Function *ir_function(Module *module, const char *name, const Type *result, Span span);
Variable *ir_variable(Module *module, const char *name, const Type *type, Storage storage, Span span);
Variable *ir_temporary(Module *module, const char *hint, const Type *type, Span span);

/* Makes a node of any kind. The operands are copied, or left NULL if `operands` is NULL. */
Expression *ir_expression(Module *module, ExpressionKind kind, const Type *type, Span span,
                          size_t operand_count, Expression *const *operands);

Expression *ir_place(Module *module, Variable *variable, Span span);
Expression *ir_dereference(Module *module, Expression *pointer);
Expression *ir_element(Module *module, Expression *place, Expression *index);
Expression *ir_member(Module *module, Expression *place, uint32_t member);

Expression *ir_constant(Module *module, const Type *type, Scalar value, Span span);
/* The number in any scalar type, or in every lane of a vector type. */
Expression *ir_integer(Module *module, const Type *type, int64_t value, Span span);
Expression *ir_real(Module *module, const Type *type, double value, Span span);
Expression *ir_bool(Module *module, bool value, Span span);
/* The zero of any type, aggregates included. */
Expression *ir_zero(Module *module, const Type *type, Span span);
Expression *ir_string(Module *module, const char *bytes, size_t length, Span span);
/* A BYTES node with the value of `constant`, which is all or part of a table's initializer. */
Expression *ir_bytes(Module *module, const Expression *constant);
Expression *ir_coordinate(Module *module, Coordinate coordinate, unsigned axis, Span span);
Expression *ir_count(Module *module, Variable *array, Span span);
Expression *ir_load(Module *module, Expression *place);
Expression *ir_load_for(Module *module, LoadPurpose purpose, Expression *place);
Expression *ir_read(Module *module, Variable *variable, Span span);
Expression *ir_address(Module *module, Expression *place);
/* The address of an array's first element. */
Expression *ir_decay(Module *module, Expression *array);
Expression *ir_offset(Module *module, Expression *pointer, Expression *index);
Expression *ir_unary(Module *module, Operation operation, Expression *operand);
Expression *ir_binary(Module *module, Operation operation, Expression *left, Expression *right);
Expression *ir_select(Module *module, Expression *condition, Expression *chosen, Expression *otherwise);
/* Returns `value` itself if it has the type. Converts a constant at once, skips a widening that the
 * conversion undoes, and splats a scalar that goes to a vector type. */
Expression *ir_convert(Module *module, Expression *value, const Type *type);
Expression *ir_bitcast(Module *module, Expression *value, const Type *type);
/* One lane of a vector value, read directly where the value is a load. A scalar is its own lane. */
Expression *ir_lane(Module *module, Expression *value, unsigned lane);
/* The builtin has the semantics of .k: whole warps, both spaces fenced, and atomics relaxed and device-wide.
 */
Expression *ir_builtin(Module *module, Builtin builtin, const Type *type, Span span, size_t operand_count,
                       Expression *const *operands);
/* Gives a new warp operation its rule, and returns it. If the rule takes a mask, NULL stands for a full one.
 */
Expression *ir_for_lanes(Module *module, Expression *call, LaneRule rule, Expression *mask);
Expression *ir_full_mask(Module *module, Span span);
/* The operand that leaves a warp's reduction as it would be without that lane; zero for any other builtin. */
Expression *ir_reduction_identity(Module *module, Builtin builtin, const Type *type, Span span);
Expression *ir_call(Module *module, Function *callee, Span span, Expression *const *arguments);

/* The thread's number within its block (x fastest) and the block's thread count, as uint. They use
 * `kernel`'s declared block size if it has one; `kernel` may be NULL. */
Expression *ir_thread_number(Module *module, const Function *kernel, Span span);
Expression *ir_thread_total(Module *module, const Function *kernel, Span span);

Statement *ir_statement(Module *module, StatementKind kind, Span span);
Statement *ir_declare(Module *module, Variable *variable, Expression *value);
Statement *ir_store(Module *module, Expression *target, Expression *value);
Statement *ir_assign(Module *module, Variable *variable, Expression *value);
Statement *ir_evaluate(Module *module, Expression *action);
Statement *ir_barrier(Module *module, Span span);
/* The arms are empty, for the caller to fill. */
Statement *ir_if(Module *module, Expression *condition);

/* Returns the statement. */
Statement *ir_append(Module *module, Block *block, Statement *statement);
void ir_append_block(Module *module, Block *block, const Block *more);
/* Appends a temporary that holds `value`, which may be an action, and returns a read of it. */
Expression *ir_spill(Module *module, Block *block, const char *hint, Expression *value);

/* Deep copies. `replacements` maps a Variable or a callee to the one that takes its place, and may be NULL
 * for an expression. Copying a DECLARE makes a fresh variable and adds it to the map. */
Expression *ir_copy_expression(Module *module, const Expression *expression, const Map *replacements);
Statement *ir_copy_statement(Module *module, const Statement *statement, Map *replacements);
Block ir_copy_block(Module *module, const Block *block, Map *replacements);
/* A helper with fresh parameters and locals, not yet listed in the module. */
Function *ir_copy_function(Module *module, const Function *function);

#endif
