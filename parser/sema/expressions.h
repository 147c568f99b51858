/* From the syntax of an expression to its typed tree. Each function accepts NULL for a node, and then gives
 * NULL. */
#ifndef KCC_PARSER_SEMA_EXPRESSIONS_H
#define KCC_PARSER_SEMA_EXPRESSIONS_H

#include "parser/sema/sema.h"

/* expressions.c */
Node *check_expression(Sema *sema, const Syntax *syntax);
Node *check_unevaluated(Sema *sema, const Syntax *syntax);
/* Checks each expression of the list, with packs expanded. Returns false after an error. */
bool check_list(Sema *sema, const SyntaxList *list, NodeList *nodes);
/* `first`, and then `second`, which gives the result. */
Node *sequence_node(Sema *sema, Node *first, Node *second);
/* The object before a static member is still evaluated, and a lambda captures it. */
Node *after_object(Sema *sema, Node *object, Node *member);
/* Prepares an expression whose value is dropped. */
Node *discard(Sema *sema, Node *node);
const Syntax *without_parentheses(const Syntax *syntax);
/* Whether C gives this expression the type int where kcc has a bool. */
bool is_truth_as_int(const Sema *sema, const Syntax *syntax, const SourceType *type);

/* literals.c */
Node *check_literal(Sema *sema, const Syntax *syntax);
Node *string_node(Sema *sema, const char *bytes, size_t length, Span span);

/* names.c */
Node *check_name(Sema *sema, const Path *path);
Node *use_found(Sema *sema, const LookupResult *found, Node *object, Span span);
Node *use_variable(Sema *sema, Symbol *symbol, Span span);
/* `*this`, or NULL, with no error, where there is none. */
Node *current_object(Sema *sema, Span span);
Node *function_node(Sema *sema, Instance *instance, Span span);
/* The function that `type` identifies, or a pointer to it, after the side effects of `node`. */
Node *known_function(Sema *sema, Node *node, const SourceType *type);

/* access.c */
Node *check_member(Sema *sema, const Syntax *syntax);
/* The object before the `.` or `->`. */
Node *check_object(Sema *sema, const Syntax *member);
Node *select_member(Sema *sema, Node *object, const Path *name, Span span);
/* Selects a field of the object, of one of its bases, or of an anonymous member. */
Node *select_field(Sema *sema, Node *object, Symbol *field);
/* Selects a base or field of the object's own class. A field that is a reference is not followed. */
Node *select_part(Sema *sema, Node *object, Symbol *part);
Node *select_element(Sema *sema, Node *array, Node *index);
Node *check_address(Sema *sema, const Syntax *syntax);
Node *address_of(Sema *sema, Node *object);
Node *dereference(Sema *sema, Node *pointer, Span span);
Node *offset_pointer(Sema *sema, Node *pointer, Node *index, Operation operation);

/* lanes.c */
Node *select_lanes(Sema *sema, Node *vector, const Path *name);
/* Builds a vector. A part that is itself a vector contributes all its lanes. */
Node *compose_vector(Sema *sema, const SourceType *type, const NodeList *parts, Span span, bool may_be_short);

/* casts.c */
Node *check_cast(Sema *sema, const Syntax *syntax);
Node *check_construction(Sema *sema, const Syntax *written, const Syntax *initializer, Span span);
Node *check_new(Sema *sema, const Syntax *syntax);

/* size_operators.c */
Node *check_size_operator(Sema *sema, const Syntax *syntax);
Node *check_offsetof(Sema *sema, const Syntax *syntax);

/* operators.c. `syntax` says which operator is meant, and its operands are ignored. An overloaded operator
 * may be chosen. */
Node *apply_operator(Sema *sema, const Syntax *syntax, Node *left, Node *right);
/* Makes the syntax of an operator that the language implies, such as `*`, `++` and `!=` in a range-based
 * `for`. */
Syntax *implied_operator(Sema *sema, SyntaxKind kind, Operation operation, Span span);

/* arithmetic.c, assignments.c and access.c: the built-in operators */
Node *builtin_unary(Sema *sema, const Syntax *syntax, Node *operand);
Node *builtin_binary(Sema *sema, const Syntax *syntax, Node *left, Node *right);
Node *builtin_assignment(Sema *sema, const Syntax *syntax, Node *target, Node *source);
Node *builtin_index(Sema *sema, const Syntax *syntax, Node *base, Node *index);
Node *builtin_address(Sema *sema, const Syntax *syntax, Node *operand);
/* Converts to a prvalue, but leaves a class as it is for the caller to refuse. */
Node *operand_value(Sema *sema, Node *operand);
/* Applies the usual arithmetic conversions. Returns false if the values have no common type. */
bool convert_to_common_type(Sema *sema, Node **left, Node **right);
/* Likewise for pointers and null pointer constants. */
bool unify_pointers(Sema *sema, Node **left, Node **right);
Node *reject_operands(Sema *sema, const Syntax *syntax, const Node *left, const Node *right);
const char *operator_sign(const Syntax *syntax);

/* conditional.c */
Node *check_conditional(Sema *sema, const Syntax *syntax);

/* calls.c */
Node *check_call(Sema *sema, const Syntax *syntax);
Node *check_named_call(Sema *sema, const Syntax *call, const Path *path, const SyntaxList *list);
/* Calls what a name, a member or any other expression gives. */
Node *call_node(Sema *sema, Node *callee, const NodeList *arguments, Span span);
/* Calls a function that is found by argument-dependent lookup alone. */
Node *call_associated(Sema *sema, const char *name, const SourceType *template_arguments, Node *argument);
/* `object` is NULL for a constructor, and for a function that needs none. */
Node *call_instance(Sema *sema, Instance *instance, Node *object, const NodeList *arguments, Span span);

/* library_calls.c */
bool sees_library(Sema *sema, const LookupResult *found, const Path *path);
Node *call_library(Sema *sema, const Path *path, const NodeList *arguments, Span span);
/* A function of this type that calls the library's; NULL, and no error, if that cannot be done. */
Instance *wrap_library_function(Sema *sema, const Path *path, const SourceType *type);
void emit_library_wrapper(Sema *sema, const Instance *wrapper);

/* constants.c */
/* The value as a CONSTANT, or as a COMPOSE or SPLAT of constants. If it is not constant, returns NULL after
 * an error that mentions `purpose`, or silently if `purpose` is NULL. */
Expression *to_constant(Sema *sema, Node *value, const char *purpose);
bool integer_constant(Sema *sema, Node *node, const char *purpose, int64_t *value);
bool check_integer_constant(Sema *sema, const Syntax *syntax, const char *purpose, int64_t *value);
bool check_constant_condition(Sema *sema, const Syntax *syntax, const char *purpose, bool *holds);
/* Whether the scalar depends on something that is known only when the kernel runs. */
bool varies(Sema *sema, Node *value);
/* Whether the number is made of literals alone, and its value then. */
bool fold_literal(Sema *sema, const Node *node, Scalar *value);
/* Folds IR, in which const variables with constant initializers may be read. */
FoldStatus fold(Sema *sema, const Expression *expression, Scalar *value);
void report_fold_fault(Sema *sema, FoldStatus status, Span span);
void check_static_assert(Sema *sema, const Declaration *declaration);

#endif
