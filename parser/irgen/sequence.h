/* Emitting statements so that operands are evaluated from left to right. */
#ifndef KCC_PARSER_IRGEN_SEQUENCE_H
#define KCC_PARSER_IRGEN_SEQUENCE_H

#include "parser/sema/sema.h"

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
Expression *spill_value(Sema *sema, const char *hint, Expression *value);
/* Whether the value is cheap to copy. */
bool is_simple(const Expression *value);
Expression *make_simple(Sema *sema, Expression *value);
Expression *copy(Sema *sema, const Expression *expression);
/* If `value` reads the temporary that the last statement declared, removes that and returns its value. */
Expression *reclaim_temporary(Sema *sema, Expression *value);
/* Whether a pointer may lead to the variable. */
bool has_escaped(const Sema *sema, const Variable *variable);
bool block_writes_memory(Sema *sema, const Block *block);

#endif
