/* The standard conversions. Each accepts NULL for a node, and gives NULL after an error. */
#ifndef KCC_PARSER_SEMA_CONVERSIONS_H
#define KCC_PARSER_SEMA_CONVERSIONS_H

#include "parser/sema/sema.h"

/* Converts to a prvalue: an object is read, and an array or a function decays. */
Node *to_value(Sema *sema, Node *node);
/* Converts to a prvalue, and gives a flexible literal its default type. */
Node *to_default_type(Sema *sema, Node *node);
/* Converts to a glvalue: a prvalue is put into a temporary. */
Node *materialize(Sema *sema, Node *node);
const SourceType *promotion_of(Sema *sema, const Node *node);
Node *promote(Sema *sema, Node *node);
/* Converts between arithmetic types, enums and vectors, without checking that the language allows it. */
Node *convert_number(Sema *sema, Node *value, const SourceType *type);
Node *convert_standard(Sema *sema, Node *node, const SourceType *type);
/* The subobject of this base class. */
Node *to_base(Sema *sema, Node *object, const SourceType *base);
/* Like to_base(), for a member whose access has been checked: a using-declaration may reach into a private
 * base. */
Node *to_member_base(Sema *sema, Node *object, const Record *base);
/* Converts between pointers to a class and to its base, in either direction. */
Node *convert_class_pointer(Sema *sema, Node *pointer, const SourceType *type);
Node *to_condition(Sema *sema, Node *node);
/* Applies the conversion function of a class that converts to one built-in type, or else to an integer.
 * Anything else is returned as it is. */
Node *to_builtin(Sema *sema, Node *node);
bool is_null_constant(Sema *sema, Node *node);
/* Whether the types are equal, but for qualifiers and address spaces at any level. */
bool are_similar(Sema *sema, const SourceType *left, const SourceType *right);
/* C++17 [conv.qual], for the types that two pointers point to. */
bool can_add_qualifiers(Sema *sema, const SourceType *from, const SourceType *to);

Node *refuse_conversion(Sema *sema, const Node *node, const SourceType *type);

#endif
