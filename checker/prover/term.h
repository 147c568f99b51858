/* Terms: the values of one symbolic thread, as a graph of machine integers.
 *
 * Terms are hash-consed, so equal terms are one node. The constructors fold constants and keep a range for
 * every term, which decides most questions before a solver is needed. A term of width 1 is a truth value.
 * Division and shifts have SMT-LIB's meaning; the IR's own rules are spelled out by whoever builds them.
 */
#ifndef KCC_CHECKER_PROVER_TERM_H
#define KCC_CHECKER_PROVER_TERM_H

#include "support/list.h"
#include "support/map.h"
#include "support/range.h"

typedef enum {
    TERM_CONSTANT,
    TERM_SYMBOL,
    TERM_APPLY,  /* an unknown function, `function`, of two 64-bit operands */
    TERM_OPAQUE, /* some value that its operands and `bits` determine; the solver does not look inside */
    TERM_ZERO_EXTEND,
    TERM_SIGN_EXTEND,
    TERM_TRUNCATE,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_DIVIDE_SIGNED,
    TERM_REMAINDER,
    TERM_REMAINDER_SIGNED,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_SHIFT_RIGHT_SIGNED,
    TERM_EQUAL,
    TERM_LESS,
    TERM_LESS_SIGNED,
    TERM_SELECT,
    TERM_KIND_COUNT
} TermKind;

typedef struct Term Term;
typedef LIST_OF(Term *) TermList;

struct Term {
    TermKind kind;
    uint8_t width;
    uint8_t zeros;   /* How many low bits are known to be clear. */
    bool is_varying; /* Two threads of a block may see different values. */
    uint32_t serial; /* Serial numbers follow the order of creation, so operands come first. */
    uint32_t newest; /* The highest serial number of any symbol or function inside. */
    uint32_t size;   /* The number of nodes if the term were a tree, up to a ceiling. */
    uint32_t depth;
    Range range; /* The value is read as signed, except that a truth value is 0 or 1. */
    Term *operands[3];
    union {
        int64_t bits;
        Term *function; /* A symbol, whose width, range and `is_varying` every application inherits. */
    };
    Term *next_in_bucket;
    Term *mirror; /* The cached result of term_mirror(). */
    /* A traversal marks a term as visited by setting `stamp` to its own number. It may then use `scratch`. */
    uint32_t stamp;
    void *scratch;
};

typedef struct {
    Context *context;
    Term **buckets;
    size_t bucket_count;
    uint32_t count, stamp;
    Term *yes, *no;
} TermTable;

static inline bool term_is_constant(const Term *term)
{
    return term->kind == TERM_CONSTANT;
}
static inline bool term_is_unknown(const Term *term)
{
    return term->kind >= TERM_SYMBOL && term->kind <= TERM_OPAQUE;
}

/* ---- ranges.c ---- */

Range range_of_width(unsigned width);
/* Wraps to the width. */
int64_t bits_normalize(uint64_t bits, unsigned width);
/* The result of a node whose operands have these values. */
int64_t term_compute(const Term *term, int64_t first, int64_t second, int64_t third);
void term_compute_column(const Term *term, int64_t *restrict results, const int64_t *first,
                         const int64_t *second, const int64_t *third, size_t count);
/* Works out `range` and `zeros` from the operands'. */
void term_bound(Term *term);

/* ---- term.c ---- */

void terms_open(TermTable *terms, Context *context);
/* Works out every range again, after those of some symbols have been narrowed. */
void terms_tighten(TermTable *terms);
Term *term_constant(TermTable *terms, unsigned width, int64_t value);
Term *term_symbol(TermTable *terms, unsigned width, Range range, bool is_varying);
/* A symbol with any value. */
Term *term_unknown(TermTable *terms, unsigned width, bool is_varying);
Term *term_apply(TermTable *terms, Term *function, Term *first, Term *second);
/* `second` may be NULL. */
Term *term_opaque(TermTable *terms, unsigned width, int64_t tag, Term *first, Term *second);
Term *term_resize(TermTable *terms, Term *term, unsigned width, bool is_signed);
Term *term_binary(TermTable *terms, TermKind kind, Term *left, Term *right);
/* Like term_binary(), with a constant on the right. */
Term *term_with(TermTable *terms, TermKind kind, Term *left, int64_t right);
Term *term_not(TermTable *terms, Term *condition);
Term *term_and(TermTable *terms, Term *left, Term *right);
Term *term_or(TermTable *terms, Term *left, Term *right);
Term *term_select(TermTable *terms, Term *condition, Term *chosen, Term *otherwise);
/* Whether the signed value lies in the range. */
Term *term_in_range(TermTable *terms, Term *term, Range range);
/* The condition under a NOT, or NULL. */
Term *term_negated(const Term *term);

/* The same value in a second thread, which has its own varying symbols. */
Term *term_mirror(TermTable *terms, Term *term);
/* The condition that both threads have the same value. */
static inline Term *term_equals_mirror(TermTable *terms, Term *term)
{
    return term_binary(terms, TERM_EQUAL, term, term_mirror(terms, term));
}

/* Gives each symbol and function from `first_serial` on a fresh twin. */
typedef struct {
    uint32_t first_serial;
    bool makes_varying; /* If set, so is the twin of a uniform one. */
    Map twins;
} TermRenaming;

Term *term_rename(TermTable *terms, TermRenaming *renaming, Term *term);

/* Replaces symbols. Only terms with a symbol from `first_serial` on are looked into. */
typedef struct {
    uint32_t first_serial;
    bool is_strict; /* If set, the result is NULL when such a symbol or function has no replacement. */
    Map replacements;
} TermSubstitution;

Term *term_substitute(TermTable *terms, TermSubstitution *substitution, Term *term);

#endif
