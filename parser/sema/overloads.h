/* Overload resolution: ranking the conversions of each candidate, and choosing the best. */
#ifndef KCC_PARSER_SEMA_OVERLOADS_H
#define KCC_PARSER_SEMA_OVERLOADS_H

#include "parser/sema/sema.h"

/* ranking.c: implicit conversion sequences, C++17 [over.best.ics] */
typedef enum { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_USER, RANK_ELLIPSIS, RANK_NONE } Rank;

typedef struct {
    Rank rank;
    /* The rank of the standard conversion, or of the second one in a user-defined conversion. */
    Rank standard;
    const SourceType *from, *to;
    const SourceType *reference; /* The parameter's type, if that is a reference. */
    bool adds_qualifiers;        /* It adds qualifiers to what a pointer points to. */
    bool is_unqualified_object;  /* It binds `this` for a method with no ref-qualifier. */
    bool is_ignored;             /* It is for the object of a static method. */
    bool makes_list;             /* It makes a std::initializer_list. */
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
    bool forbids_user_copy;       /* Likewise, but only if the parameter is the constructor's own class. */
    bool skips_explicit;
} Call;

typedef struct {
    Instance *instance;           /* NULL for a built-in operator. */
    const SourceType *builtin[2]; /* The operand types of a built-in operator. */
    Conversion *conversions;      /* The conversion of the object, and then of each argument. */
    Conversion result;            /* For a conversion function, from its result to the wanted type. */
} Candidate;

typedef struct {
    LIST_OF(Candidate) viable;
    size_t count;         /* The number of conversions that each candidate has. */
    const Symbol *broken; /* An overload that did not parse, or NULL. */
} Candidates;

typedef struct {
    const Candidate *best;  /* NULL if none is viable. */
    const Candidate *rival; /* Set if the choice is ambiguous. */
    bool is_exact;          /* The best candidate needs no conversion. */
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

#endif
