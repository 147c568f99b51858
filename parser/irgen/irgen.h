/* From typed trees to IR. Lowering a node appends its effects to the current block, and gives a pure
 * expression.
 *
 * Nothing here chooses a meaning: sema/ has. What is left is the order of evaluation, where objects lie, and
 * when they are destroyed. The few errors are about what the IR cannot hold, and after one the result is
 * still some expression.
 */
#ifndef KCC_PARSER_IRGEN_IRGEN_H
#define KCC_PARSER_IRGEN_IRGEN_H

#include "parser/sema/sema.h"

/* representation.c. A reference is held as a pointer. */
const Type *lower_type(Sema *sema, const SourceType *type, Span span);
/* Casts to a pointer to the IR's `type`, with these qualifiers. */
Expression *cast_pointer(Sema *sema, Expression *pointer, const Type *type, unsigned qualifiers);
/* Converts as an assignment does, where a pointer may gain qualifiers and an address space with no cast. */
Expression *fit_value(Sema *sema, Expression *value, const Type *type);

/* values.c */
Expression *lower_value(Sema *sema, const Node *node);
/* A value or a place, as the node's category says; NULL for void. */
Expression *lower_operand(Sema *sema, const Node *node);
/* Emits the side effects of a value that nothing uses. */
void drop_result(Sema *sema, Expression *result);
void lower_effect(Sema *sema, const Node *node);
/* For a node whose result is its last operand, lowers the operands before that one and returns it. */
const Node *lower_prelude(Sema *sema, const Node *node);

/* places.c */
Expression *lower_place(Sema *sema, const Node *node);
Expression *lower_load(Sema *sema, const Node *object);
Expression *lower_this(Sema *sema, const Node *node);
Expression *symbol_place(Sema *sema, Symbol *symbol, Span span);
/* The place of a field or a base, but not of a bit-field. */
Expression *part_place(Sema *sema, Expression *object, const Symbol *part);
Expression *element_place(Sema *sema, Expression *array, uint64_t index);
Expression *take_address(Sema *sema, Expression *place);
Expression *follow_pointer(Sema *sema, Expression *pointer);
Expression *move_pointer(Sema *sema, Expression *pointer, int64_t bytes, const Type *element);
/* Makes the place cheap to copy, and keeps later stores from changing which object it names. */
Expression *pin_place(Sema *sema, Expression *place);

/* bit_fields.c. `object` is the place of the struct. */
Expression *load_bits(Sema *sema, Expression *object, const Symbol *field);
void store_bits(Sema *sema, Expression *object, const Symbol *field, Expression *value);

/* stores.c */
typedef enum { WANT_EFFECT, WANT_VALUE, WANT_PLACE } Want;
Expression *lower_assignment(Sema *sema, const Node *node, Want want);
void emit_assignment(Sema *sema, Expression *place, Expression *value, Span span);

/* choices.c. With a `place`, a prvalue is built there. */
Expression *lower_conditional(Sema *sema, const Node *node, Want want, const Expression *place);
Expression *lower_logical(Sema *sema, const Node *node);
Expression *lower_mask(Sema *sema, const Node *node);
Expression *lower_blend(Sema *sema, const Node *node);

/* invocations.c. `place` is a constructor's object, or where a result goes that is passed by address. */
Expression *lower_call(Sema *sema, const Node *node, const Expression *place);
Expression *emit_call(Sema *sema, Instance *instance, Expression **arguments, Span span);
Expression *lower_library_call(Sema *sema, const Node *node);
/* Returns false after an error. */
bool ask_library(Sema *sema, const Node *call, Expression *const *values, Expression **result);

/* inlining.c. Returns false if the function is called like any other. */
bool inline_call(Sema *sema, Instance *instance, Expression **arguments, Span span, Expression **result);

/* objects.c */
/* Initializes the place from a prvalue. */
void lower_into(Sema *sema, const Node *node, const Expression *place);
void lower_into_part(Sema *sema, const Node *node, const Expression *object, const Symbol *part);
/* Whether a prvalue must be built where it will live, rather than computed and copied. */
bool needs_place(Sema *sema, const Node *node);
/* Whether a derived class may keep a field in the padding at the end of this one. */
bool has_reusable_tail_padding(const SourceType *type);
void store_without_padding(Sema *sema, Expression *place, Expression *value, const Record *record, Span span);
/* For an object that its own initializer can name: each element is stored before the next is computed. */
Node *build_in_order(Node *node);
Expression *lower_aggregate(Sema *sema, const Node *node);
Expression *string_elements(Sema *sema, const Type *array, const Expression *string);
/* Builds a temporary that is needed only until it has been read. */
Expression *build_temporary(Sema *sema, const Node *value);
/* Builds a temporary that lives to the end of the full expression or, if `is_extended`, of the block. */
Expression *lower_temporary(Sema *sema, const Node *value, bool is_extended);
/* Declares a variable whose contents are yet to be stored. */
void declare_storage(Sema *sema, Block *block, Variable *variable, const SourceType *type);
/* Declares the variable in `outer` instead, and leaves the store of its value behind. */
void hoist_declaration(Sema *sema, Statement *declaration, Block *outer);
/* A loop with an empty body, in which `*index` goes from `first` up to `end`. */
Statement *emit_index_loop(Sema *sema, uint64_t first, uint64_t end, Expression **index, Span span);

/* cleanups.c */
struct Cleanup {
    const Cleanup *outer;
    const Expression *place;
    const SourceType *type;
    Variable *is_alive; /* A flag for an object that may not have been constructed, or NULL. */
};
/* Adds to the list, if the object has a destructor to run. Returns the new entry, or NULL. */
Cleanup *schedule_cleanup(Sema *sema, const Cleanup **list, const Expression *place, const SourceType *type);
/* Destroys the objects from `inner` up to, but not including, `outer`. */
void emit_cleanups(Sema *sema, const Cleanup *inner, const Cleanup *outer);
/* Ends the lives of the variables that were declared since `outer`. */
void leave_cleanups(Sema *sema, const Cleanup *outer);
void emit_destruction(Sema *sema, const Expression *place, const SourceType *type);

/* Each lowers one full expression. */
Expression *emit_value(Sema *sema, const Node *node);
/* These three accept NULL. */
void emit_effect(Sema *sema, const Node *node);
void emit_into(Sema *sema, const Node *node, const Expression *place);
void emit_into_part(Sema *sema, const Node *node, const Expression *object, const Symbol *part);

/* sequence.c: evaluation from left to right */
typedef LIST_OF(Expression **) Sequence;
/* Keeps the value, or the place, in `slot` from being changed by the operands that follow. */
void hold(Sema *sema, Sequence *sequence, Expression **slot);
void append_effects(Sema *sema, Sequence *sequence, const Block *block);
/* Lowers the nodes in turn, each into its slot. */
void lower_in_order(Sema *sema, Node *const *nodes, size_t count, Expression **slots);
/* Lowers `node` after `earlier`, which may be rewritten. */
Expression *lower_after(Sema *sema, Expression **earlier, const Node *node);
Statement *emit(Sema *sema, Statement *statement);
/* Sends statements to `block` until the result is put back in the frame. */
Block *redirect_statements(Sema *sema, Block *block);
Expression *spill(Sema *sema, const char *hint, Expression *value);
/* Whether the value is cheap to copy. */
bool is_simple(const Expression *value);
Expression *make_simple(Sema *sema, Expression *value);
Expression *copy(Sema *sema, const Expression *expression);
/* If `value` reads the temporary that the last statement declared, removes that and returns its value. */
Expression *reclaim_temporary(Sema *sema, Expression *value);
bool block_writes_memory(Sema *sema, const Block *block);

/* evaluate.c */
/* Runs the block and then the value at compile time. NULL, with the reason in `status`, if that cannot be
 * done within the steps that are left. */
Expression *evaluate(Sema *sema, const Block *block, const Expression *value, size_t *steps_left,
                     FoldStatus *status);

#endif
