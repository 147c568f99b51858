/* Conversions, initialization and overload resolution, each of which is defined through the other two. */
#ifndef KCC_PARSER_SEMA_CONVERSIONS_H
#define KCC_PARSER_SEMA_CONVERSIONS_H

#include "parser/sema/sema.h"

/* conversions.c: the standard conversions. Each accepts NULL for a node, and gives NULL after an error. */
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

/* ranking.c: implicit conversion sequences, C++17 [over.best.ics] */
typedef enum { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_USER, RANK_ELLIPSIS, RANK_NONE } Rank;

typedef struct {
    Rank rank;
    /* The rank of the standard conversion, or of the second one in a user-defined conversion. */
    Rank standard;
    const SourceType *from, *to;
    const SourceType *reference; /* The parameter's type, if that is a reference. */
    bool adds_qualifiers; /* It adds qualifiers to what a pointer points to. */
    bool is_unqualified_object; /* It binds `this` for a method with no ref-qualifier. */
    bool is_ignored; /* It is for the object of a static method. */
    bool makes_list; /* It makes a std::initializer_list. */
    const void *by; /* The user's function, or the aggregate that braces fill. NULL if ambiguous. */
} Conversion;

Conversion implicit_conversion(Sema *sema, Node *node, const SourceType *type, bool allows_user);
/* Positive if the left is better, negative if the right is, else 0. */
int compare_conversions(Sema *sema, const Conversion *left, const Conversion *right);
/* Whether `to` is the same type as `from` or a base of it, ignoring qualifiers, C++17 [dcl.init.ref]. */
bool is_reference_related(Sema *sema, const SourceType *to, const SourceType *from);
bool is_reference_compatible(Sema *sema, const SourceType *to, const SourceType *from);
bool binds_rvalues(const SourceType *reference);

/* overloads.c */
typedef struct {
    Span span;
    Node *object; /* NULL if there is none. For an operator, its first operand. */
    NodeList arguments;
    const SourceType *template_arguments;
    Record *owner; /* The class in whose scope the methods were found. */
    bool is_operator;
    bool forbids_user_conversion; /* The first argument may not use a user-defined conversion. */
    bool forbids_user_copy; /* Likewise, but only if the parameter is the constructor's own class. */
    bool skips_explicit;
} Call;

typedef struct {
    Instance *instance; /* NULL for a built-in operator. */
    const SourceType *builtin[2]; /* The operand types of a built-in operator. */
    Conversion *conversions; /* The conversion of the object, and then of each argument. */
    Conversion result; /* For a conversion function, from its result to the wanted type. */
} Candidate;

typedef struct {
    LIST_OF(Candidate) viable;
    size_t count; /* The number of conversions that each candidate has. */
    const Symbol *broken; /* An overload that did not parse, or NULL. */
} Candidates;

typedef struct {
    const Candidate *best; /* NULL if none is viable. */
    const Candidate *rival; /* Set if the choice is ambiguous. */
    bool is_exact; /* The best candidate needs no conversion. */
} OverloadChoice;

/* Returns whether it is viable, and so was added. */
bool add_instance(Sema *sema, Candidates *candidates, Instance *instance, const Call *call);
void add_candidates(Sema *sema, Candidates *candidates, const SymbolList *functions, const Call *call);
OverloadChoice choose_best(Sema *sema, Candidates *candidates);
OverloadChoice try_overloads(Sema *sema, const SymbolList *functions, const Call *call);
/* The chosen function. Reports an error and returns NULL if none is viable or the choice is ambiguous. */
Instance *require_choice(Sema *sema, OverloadChoice choice, const SymbolList *functions, const Call *call);
Instance *choose_overload(Sema *sema, const SymbolList *functions, const Call *call);
/* C++17 [over.over]: the function of this type, or with NULL the only one. NULL, and no error, if there is
 * none. */
Instance *select_function(Sema *sema, const LookupResult *found, const SourceType *type);

/* library_calls.c: chooses between the functions that were found and those of the library. */
Node *call_with_library(Sema *sema, const LookupResult *found, const Call *call);

/* user_conversions.c */
SymbolList conversion_functions(Sema *sema, Record *record);
/* Narrows what was found for `operator T` to the functions that convert to T. */
LookupResult find_conversion(Sema *sema, LookupResult found, const Path *path);
/* Chooses a constructor or a conversion function that gives an object of the type, or a result to which the
 * reference can bind directly. */
OverloadChoice choose_user_conversion(Sema *sema, Node *node, const SourceType *type, bool is_direct);
/* Builds the call that was chosen. The caller applies the second standard conversion. */
Node *apply_user_conversion(Sema *sema, OverloadChoice choice, Node *node, const SourceType *type);
/* The types that an object can convert itself to, as values. */
SourceTypeList converted_types(Sema *sema, const Node *node);

/* initialization.c: C++17 [dcl.init]. Each gives a prvalue of the type, or NULL after an error. For a
 * reference that is an ADDRESS. An array of unknown size takes it from the initializer: see the result's
 * type. */
typedef enum { COPY_INITIALIZATION, DIRECT_INITIALIZATION } InitializationForm;
Node *initialize(Sema *sema, const SourceType *type, Node *source, InitializationForm form);
/* Initializes from a list in parentheses. */
Node *initialize_from(Sema *sema, const SourceType *type, const NodeList *arguments, Span span);
/* Initializes from the syntax that follows a declarator. */
Node *check_initializer(Sema *sema, const SourceType *type, const Syntax *initializer);
InitializationForm form_of(const Syntax *initializer);
Node *default_initialize(Sema *sema, const SourceType *type, Span span);
Node *value_initialize(Sema *sema, const SourceType *type, Span span);
Node *construct(Sema *sema, const SourceType *type, Instance *constructor, const NodeList *arguments,
                Span span);
/* Like initialize(), but also copies an array element by element, as a lambda or an implicit constructor
 * does. */
Node *copy_object(Sema *sema, const SourceType *type, Node *source, InitializationForm form);
/* C++17 [class.temporary]: the temporaries that a variable's references are bound to live as long as it does.
 */
void extend_lifetimes(Node *node);

/* lists.c: C++17 [dcl.init.list] */
Node *initialize_by_list(Sema *sema, const SourceType *type, Node *braces, InitializationForm form);
/* C++17 [over.match.list]. Sets `arguments` to the items, or to the list as a whole. */
OverloadChoice choose_list_constructor(Sema *sema, Record *record, Node *braces, NodeList *arguments);
/* Initializes from an item of a braced list, which may not narrow. */
Node *initialize_item(Sema *sema, const SourceType *type, Node *item, InitializationForm form);
bool takes_string(const SourceType *type, const Node *node);
Node *initialize_by_string(Sema *sema, const SourceType *type, const Node *string);

/* aggregates.c */
Node *initialize_aggregate(Sema *sema, const SourceType *type, const Node *braces);

#endif
