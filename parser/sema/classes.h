/* Structs, unions and classes: their members, their layout, and the functions that C++ gives them. */
#ifndef KCC_PARSER_SEMA_CLASSES_H
#define KCC_PARSER_SEMA_CLASSES_H

#include "parser/sema/sema.h"

/* records.c */
/* Gives the symbol a type that is not yet complete. */
Record *new_record(Sema *sema, Symbol *symbol, bool is_union);
/* Makes the record for a vector or a struct of the library, whose fields are all of the type `lane`. */
Record *library_record(Sema *sema, Symbol *symbol, const SourceType *lane, const Type *lowered);
Symbol *add_field(Sema *sema, Record *record, Name name, Span span, const SourceType *type);
/* Makes the fields of an anonymous struct or union visible in the scope around it. */
void expose_fields(Sema *sema, Scope *scope, Symbol *holder);
/* Reads the body if there is one, or instantiates it. Returns whether the record is complete. */
bool complete_record(Sema *sema, Record *record);
/* Whether the expression being checked stands between the declaration of the class and its body. It then sees
 * no bases, friends or conversions. */
bool is_defined_later(const Sema *sema, const Record *record);
bool require_complete(Sema *sema, const SourceType *type, Span span);
/* Appends the bases that lead from one class to the other, and returns the number of such paths. */
size_t find_base(Sema *sema, Record *derived, const Record *base, SymbolList *way);
/* Whether one is a proper base class of the other. */
bool is_base_of(Sema *sema, const SourceType *base, const SourceType *derived);
/* T, if the type is std::initializer_list<T> or a pattern of that; else NULL. */
const SourceType *initializer_list_element(Sema *sema, const SourceType *type);

/* layout.c. `align` is what the class asks for, or 0. */
void lay_out(Sema *sema, Record *record, uint32_t align);

/* special_members.c */
void declare_special_members(Sema *sema, Record *record);
bool has_own_copy_assignment(Sema *sema, Record *record);
/* The class's own constructors, with the implicit and the inherited ones. */
SymbolList constructors_of(Sema *sema, Record *record);
/* Whether the compiler generates the function's body. */
bool is_synthesized(const Instance *instance);
SpecialMember classify_function(const Sema *sema, const Instance *instance);
/* Sets `is_deleted` and `is_trivial`. */
void examine_function(Sema *sema, Instance *instance);
void emit_synthesized_body(Sema *sema, Instance *instance);
/* Whether an object of this type is passed and returned by its address. */
bool is_passed_indirectly(Sema *sema, const SourceType *type);
bool needs_destruction(Sema *sema, const SourceType *type);
Instance *destructor_of(Sema *sema, Record *record);

/* constructors.c: what runs before a constructor's body, and after a destructor's */
void emit_member_initializers(Sema *sema, const Instance *constructor);
void schedule_member_destructors(Sema *sema, const Instance *destructor);
/* The field's default member initializer, for this object. Sets `uses_object` if it refers to it. */
Node *default_member_initializer(Sema *sema, const Symbol *field, Node *object, bool *uses_object);
/* The member of a union that has a default initializer, or NULL. */
Symbol *default_union_member(const Record *record);
Node *default_part(Sema *sema, Symbol *part, Node *object);

/* lambdas.c */
Node *check_lambda(Sema *sema, const Syntax *lambda);
/* The type that a variable has in the body of `user`, which may have captured it. */
const SourceType *captured_type(Sema *sema, const Instance *user, const Symbol *variable);
/* The field that holds the variable, which is added on first use; NULL if the lambda cannot capture it. */
Symbol *capture_variable(Sema *sema, Record *record, Symbol *variable, bool is_only_read, Span span);

/* traits.c */
Node *check_trait(Sema *sema, const Syntax *syntax);

#endif
