/* Constructing objects in their places, and declaring their storage. */
#ifndef KCC_PARSER_IRGEN_OBJECTS_H
#define KCC_PARSER_IRGEN_OBJECTS_H

#include "parser/sema/sema.h"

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

#endif
