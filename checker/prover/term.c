/* Building terms. Each constructor brings its node to a canonical form (constants on the right and gathered,
 * powers of two as shifts and masks, comparisons at their narrowest width), so that the loop summaries can
 * recognise counters and equal addresses are one node. */
#include "checker/prover/term.h"

#include <string.h>

enum { FIRST_BUCKET_COUNT = 1024, SIZE_CEILING = 1 << 20, DEEPEST_TERM = 1500 };

static size_t hash_term(const Term *term)
{
    uint64_t hash = term->kind == TERM_APPLY ? term->function->serial : (uint64_t)term->bits;
    hash = hash * 31 + (uint64_t)term->kind * 67 + term->width;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        hash = hash * UINT64_C(0x9E3779B97F4A7C15) + term->operands[i]->serial;
    return (size_t)((hash * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

static void link_term(TermTable *terms, Term *term)
{
    Term **bucket = &terms->buckets[hash_term(term) & (terms->bucket_count - 1)];
    term->next_in_bucket = *bucket;
    *bucket = term;
}

static void grow_buckets(TermTable *terms)
{
    Term **old = terms->buckets;
    size_t old_count = terms->bucket_count;
    terms->bucket_count = old_count ? old_count * 4 : FIRST_BUCKET_COUNT;
    terms->buckets = NEW_ARRAY(terms->context, Term *, terms->bucket_count);
    for (size_t i = 0; i < old_count; i++)
        for (Term *term = old[i], *next; term; term = next) {
            next = term->next_in_bucket;
            link_term(terms, term);
        }
}

static Term *intern(TermTable *terms, const Term *wanted)
{
    if (terms->count >= terms->bucket_count)
        grow_buckets(terms);
    Term *term = terms->buckets[hash_term(wanted) & (terms->bucket_count - 1)];
    for (; term; term = term->next_in_bucket)
        if (term->kind == wanted->kind && term->width == wanted->width && term->bits == wanted->bits &&
            !memcmp((const void *)term->operands, (const void *)wanted->operands, sizeof term->operands))
            return term;
    term = NEW(terms->context, Term);
    *term = *wanted;
    term->serial = ++terms->count;
    link_term(terms, term);
    return term;
}

void terms_open(TermTable *terms, Context *context)
{
    *terms = (TermTable){.context = context};
    terms->no = term_constant(terms, 1, 0);
    terms->yes = term_constant(terms, 1, 1);
}

static void tighten(TermTable *terms, Term *term)
{
    if (term->stamp == terms->stamp || !term->operands[0])
        return;
    term->stamp = terms->stamp;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        tighten(terms, term->operands[i]);
    term_bound(term);
}

void terms_tighten(TermTable *terms)
{
    terms->stamp++;
    for (size_t i = 0; i < terms->bucket_count; i++)
        for (Term *term = terms->buckets[i]; term; term = term->next_in_bucket)
            tighten(terms, term);
}

Term *term_constant(TermTable *terms, unsigned width, int64_t value)
{
    value = bits_normalize((uint64_t)value, width);
    unsigned zeros = value ? (unsigned)__builtin_ctzll((uint64_t)value) : width;
    return intern(terms, &(Term){.kind = TERM_CONSTANT,
                                 .width = (uint8_t)width,
                                 .zeros = (uint8_t)zeros,
                                 .size = 1,
                                 .range = {value, value},
                                 .bits = value});
}

Term *term_symbol(TermTable *terms, unsigned width, Range range, bool is_varying)
{
    if (range.low == range.high)
        return term_constant(terms, width, range.low);
    Term *symbol = NEW(terms->context, Term);
    *symbol = (Term){
        .kind = TERM_SYMBOL, .width = (uint8_t)width, .is_varying = is_varying, .size = 1, .range = range};
    symbol->serial = symbol->newest = ++terms->count;
    return symbol;
}

Term *term_unknown(TermTable *terms, unsigned width, bool is_varying)
{
    return term_symbol(terms, width, range_of_width(width), is_varying);
}

/* Makes the node exactly as given, or a constant if it can have only one value. */
static Term *finish(TermTable *terms, Term node)
{
    bool is_constant = node.kind >= TERM_ZERO_EXTEND;
    int64_t values[COUNT_OF(node.operands)] = {0};
    node.size = 1;
    for (size_t i = 0; i < COUNT_OF(node.operands) && node.operands[i]; i++) {
        const Term *operand = node.operands[i];
        is_constant &= operand->range.low == operand->range.high;
        values[i] = operand->range.low;
        node.depth = operand->depth >= node.depth ? operand->depth + 1 : node.depth;
        node.is_varying |= operand->is_varying;
        node.newest = operand->newest > node.newest ? operand->newest : node.newest;
        node.size = node.size + operand->size < SIZE_CEILING ? node.size + operand->size : SIZE_CEILING;
    }
    if (is_constant)
        return term_constant(terms, node.width, term_compute(&node, values[0], values[1], values[2]));
    term_bound(&node);
    if (node.range.low == node.range.high)
        return term_constant(terms, node.width, node.range.low);
    /* Replacing a term by a symbol with its range is always sound. It bounds the depth, so traversals can
     * recurse. */
    if (node.depth > DEEPEST_TERM)
        return term_symbol(terms, node.width, node.range, node.is_varying);
    return intern(terms, &node);
}

Term *term_apply(TermTable *terms, Term *function, Term *first, Term *second)
{
    return finish(terms, (Term){.kind = TERM_APPLY,
                                .width = function->width,
                                .is_varying = function->is_varying,
                                .newest = function->serial,
                                .operands = {first, second},
                                .function = function});
}

Term *term_opaque(TermTable *terms, unsigned width, int64_t tag, Term *first, Term *second)
{
    return finish(
        terms,
        (Term){.kind = TERM_OPAQUE, .width = (uint8_t)width, .operands = {first, second}, .bits = tag});
}

static bool is_extension(const Term *term)
{
    return term->kind == TERM_ZERO_EXTEND || term->kind == TERM_SIGN_EXTEND;
}

Term *term_resize(TermTable *terms, Term *term, unsigned width, bool is_signed)
{
    if (width == term->width)
        return term;
    Term *inner = term->operands[0];
    TermKind kind = width < term->width                ? TERM_TRUNCATE
                    : is_signed && term->range.low < 0 ? TERM_SIGN_EXTEND
                                                       : TERM_ZERO_EXTEND;
    if (is_extension(term) && (kind == TERM_TRUNCATE || kind == term->kind))
        return term_resize(terms, inner, width, term->kind == TERM_SIGN_EXTEND);
    if (term->kind == TERM_TRUNCATE && range_within(inner->range, range_of_width(term->width)) &&
        (is_signed || inner->range.low >= 0))
        return term_resize(terms, inner, width, true);
    return finish(terms, (Term){.kind = kind, .width = (uint8_t)width, .operands = {term}});
}

Term *term_negated(const Term *term)
{
    return term->kind == TERM_XOR && term->width == 1 && term_is_constant(term->operands[1])
               ? term->operands[0]
               : NULL;
}

static bool is_commutative(TermKind kind)
{
    return kind == TERM_ADD || kind == TERM_MULTIPLY || kind == TERM_EQUAL ||
           (kind >= TERM_AND && kind <= TERM_XOR);
}

static bool has_constant(const Term *term, TermKind kind)
{
    return term->kind == kind && term_is_constant(term->operands[1]);
}

static bool is_constant_or_truth(const Term *term)
{
    return term_is_constant(term) || (term->kind == TERM_ZERO_EXTEND && term->operands[0]->width == 1);
}

static Term *simplify_equality(TermTable *terms, Term *left, int64_t value)
{
    if (left->width == 1)
        return value ? left : term_not(terms, left);
    if (has_constant(left, TERM_ADD))
        return term_with(terms, TERM_EQUAL, left->operands[0],
                         (int64_t)((uint64_t)value - (uint64_t)left->operands[1]->bits));
    if (is_extension(left) && range_contains(left->range, value))
        return term_with(terms, TERM_EQUAL, left->operands[0], value);
    if (left->kind == TERM_SELECT && is_constant_or_truth(left->operands[1]) &&
        is_constant_or_truth(left->operands[2]))
        return term_select(terms, left->operands[0], term_with(terms, TERM_EQUAL, left->operands[1], value),
                           term_with(terms, TERM_EQUAL, left->operands[2], value));
    return NULL;
}

static Term *simplify_division(TermTable *terms, TermKind kind, Term *left, const Term *right)
{
    if (right->bits <= 0 || (right->bits & (right->bits - 1)))
        return NULL;
    if (kind == TERM_DIVIDE)
        return term_with(terms, TERM_SHIFT_RIGHT, left, right->zeros);
    return term_with(terms, TERM_AND, left, right->bits - 1);
}

static Term *simplify_bitwise(TermKind kind, Term *left, Term *right)
{
    int64_t value = right->bits, ones = bits_normalize(UINT64_MAX, left->width);
    if (value == 0)
        return kind == TERM_AND ? right : left;
    if (value == ones && kind != TERM_XOR)
        return kind == TERM_AND ? left : right;
    bool is_low_mask = value > 0 && !((uint64_t)value & ((uint64_t)value + 1));
    if (kind == TERM_AND && is_low_mask && range_within(left->range, (Range){0, value}))
        return left;
    return NULL;
}

/* These helpers return NULL when no rule applies. */
static Term *simplify_with_constant(TermTable *terms, TermKind kind, Term *left, Term *right)
{
    int64_t value = right->bits;
    if (is_commutative(kind) && kind != TERM_EQUAL && has_constant(left, kind))
        return term_binary(terms, kind, left->operands[0],
                           term_binary(terms, kind, left->operands[1], right));
    switch (kind) {
    case TERM_SUBTRACT:
        return term_with(terms, TERM_ADD, left, (int64_t)-(uint64_t)value);
    case TERM_MULTIPLY:
        return value == 1 ? left : NULL;
    case TERM_SHIFT_LEFT:
        return (uint64_t)value < left->width
                   ? term_with(terms, TERM_MULTIPLY, left, (int64_t)(UINT64_C(1) << value))
                   : NULL;
    case TERM_ADD:
    case TERM_SHIFT_RIGHT:
    case TERM_SHIFT_RIGHT_SIGNED:
        return value == 0 ? left : NULL;
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return simplify_division(terms, kind, left, right);
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return simplify_bitwise(kind, left, right);
    case TERM_EQUAL:
        return simplify_equality(terms, left, value);
    default:
        return NULL;
    }
}

static Term *simplify_sum(TermTable *terms, TermKind kind, Term *left, Term *right)
{
    if (has_constant(left, TERM_ADD))
        return term_binary(terms, TERM_ADD, term_binary(terms, kind, left->operands[0], right),
                           left->operands[1]);
    if (has_constant(right, TERM_ADD))
        return term_binary(terms, kind, term_binary(terms, kind, left, right->operands[0]),
                           right->operands[1]);
    for (size_t i = 0; i < 2 && kind == TERM_SUBTRACT; i++) {
        if (left->kind == TERM_ADD && left->operands[i] == right)
            return left->operands[1 - i];
    }
    if (kind == TERM_SUBTRACT && right->kind == TERM_SUBTRACT && right->operands[0] == left)
        return right->operands[1];
    return NULL;
}

static Term *simplify_pair(TermTable *terms, TermKind kind, Term *left, Term *right)
{
    bool is_logical = kind >= TERM_AND && kind <= TERM_XOR;
    if (left == right) {
        if (kind == TERM_AND || kind == TERM_OR)
            return left;
        if (kind == TERM_SUBTRACT || kind == TERM_XOR)
            return term_constant(terms, left->width, 0);
        if (kind >= TERM_EQUAL)
            return kind == TERM_EQUAL ? terms->yes : terms->no;
    }
    if (is_logical && (term_negated(left) == right || term_negated(right) == left))
        return kind == TERM_AND ? terms->no : terms->yes;
    if (is_logical && left->kind == TERM_ZERO_EXTEND && right->kind == TERM_ZERO_EXTEND &&
        left->operands[0]->width == right->operands[0]->width)
        return term_resize(terms, term_binary(terms, kind, left->operands[0], right->operands[0]),
                           left->width, false);
    return kind == TERM_ADD || kind == TERM_SUBTRACT ? simplify_sum(terms, kind, left, right) : NULL;
}

static TermKind without_sign(TermKind kind)
{
    switch (kind) {
    case TERM_DIVIDE_SIGNED:
        return TERM_DIVIDE;
    case TERM_REMAINDER_SIGNED:
        return TERM_REMAINDER;
    case TERM_SHIFT_RIGHT_SIGNED:
        return TERM_SHIFT_RIGHT;
    default:
        return kind;
    }
}

/* Returns a constant for a symbol whose range has since been narrowed to one value. */
static Term *constant_if_fixed(TermTable *terms, Term *term)
{
    return term->kind == TERM_SYMBOL && term->range.low == term->range.high
               ? term_constant(terms, term->width, term->range.low)
               : term;
}

Term *term_binary(TermTable *terms, TermKind kind, Term *left, Term *right)
{
    left = constant_if_fixed(terms, left);
    right = constant_if_fixed(terms, right);
    if (is_commutative(kind) && !term_is_constant(right) &&
        (term_is_constant(left) || left->serial > right->serial))
        return term_binary(terms, kind, right, left);
    if (left->range.low >= 0 && right->range.low >= 0)
        kind = without_sign(kind);
    Term *simpler = NULL;
    if (!term_is_constant(right))
        simpler = simplify_pair(terms, kind, left, right);
    else if (!term_is_constant(left))
        simpler = simplify_with_constant(terms, kind, left, right);
    if (simpler)
        return simpler;
    return finish(
        terms,
        (Term){.kind = kind, .width = kind >= TERM_EQUAL ? 1 : left->width, .operands = {left, right}});
}

Term *term_with(TermTable *terms, TermKind kind, Term *left, int64_t right)
{
    return term_binary(terms, kind, left, term_constant(terms, left->width, right));
}

Term *term_not(TermTable *terms, Term *condition)
{
    return term_binary(terms, TERM_XOR, condition, terms->yes);
}

Term *term_and(TermTable *terms, Term *left, Term *right)
{
    return term_binary(terms, TERM_AND, left, right);
}

Term *term_or(TermTable *terms, Term *left, Term *right)
{
    return term_binary(terms, TERM_OR, left, right);
}

Term *term_select(TermTable *terms, Term *condition, Term *chosen, Term *otherwise)
{
    if (chosen == otherwise || condition == terms->yes)
        return chosen;
    if (condition == terms->no)
        return otherwise;
    if (term_negated(condition))
        return term_select(terms, term_negated(condition), otherwise, chosen);
    if (chosen->width == 1)
        return term_or(terms, term_and(terms, condition, chosen),
                       term_and(terms, term_not(terms, condition), otherwise));
    return finish(
        terms,
        (Term){.kind = TERM_SELECT, .width = chosen->width, .operands = {condition, chosen, otherwise}});
}

Term *term_in_range(TermTable *terms, Term *term, Range range)
{
    Term *below = term_with(terms, TERM_LESS_SIGNED, term, range.low);
    Term *above = term_binary(terms, TERM_LESS_SIGNED, term_constant(terms, term->width, range.high), term);
    return term_and(terms, term_not(terms, below), term_not(terms, above));
}

/* ---- Substitution ---- */

static Term *rebuild(TermTable *terms, const Term *term, Term *const *operands)
{
    if (term->kind == TERM_APPLY)
        return term_apply(terms, term->function, operands[0], operands[1]);
    if (term->kind == TERM_OPAQUE)
        return term_opaque(terms, term->width, term->bits, operands[0], operands[1]);
    if (term->kind <= TERM_TRUNCATE)
        return term_resize(terms, operands[0], term->width, term->kind == TERM_SIGN_EXTEND);
    if (term->kind == TERM_SELECT)
        return term_select(terms, operands[0], operands[1], operands[2]);
    return term_binary(terms, term->kind, operands[0], operands[1]);
}

Term *term_substitute(TermTable *terms, TermSubstitution *substitution, Term *term)
{
    if (term->newest < substitution->first_serial)
        return term;
    Term *known = map_get(&substitution->replacements, term);
    if (known)
        return known;
    if (term->kind == TERM_SYMBOL)
        return substitution->is_strict ? NULL : term;
    if (substitution->is_strict && term->kind == TERM_APPLY &&
        term->function->serial >= substitution->first_serial)
        return NULL;
    Term *operands[COUNT_OF(term->operands)] = {0};
    for (size_t i = 0; i < COUNT_OF(operands) && term->operands[i]; i++) {
        operands[i] = term_substitute(terms, substitution, term->operands[i]);
        if (!operands[i])
            return NULL;
    }
    Term *result = rebuild(terms, term, operands);
    map_put(terms->context, &substitution->replacements, term, result);
    return result;
}

Term *term_rename(TermTable *terms, TermRenaming *renaming, Term *term)
{
    Term *twin = term->newest < renaming->first_serial ? term : map_get(&renaming->twins, term);
    if (twin)
        return twin;
    Term *operands[COUNT_OF(term->operands)] = {0};
    for (size_t i = 0; i < COUNT_OF(operands) && term->operands[i]; i++)
        operands[i] = term_rename(terms, renaming, term->operands[i]);
    if (term->kind == TERM_SYMBOL)
        twin = term_symbol(terms, term->width, term->range, term->is_varying || renaming->makes_varying);
    else if (term->kind == TERM_APPLY)
        twin = term_apply(terms, term_rename(terms, renaming, term->function), operands[0], operands[1]);
    else
        twin = rebuild(terms, term, operands);
    map_put(terms->context, &renaming->twins, term, twin);
    return twin;
}

Term *term_mirror(TermTable *terms, Term *term)
{
    if (!term->is_varying)
        return term;
    if (term->mirror)
        return term->mirror;
    if (term->kind == TERM_SYMBOL || term->kind == TERM_OPAQUE)
        return term->mirror = term_symbol(terms, term->width, term->range, true);
    Term *operands[COUNT_OF(term->operands)] = {0};
    for (size_t i = 0; i < COUNT_OF(operands) && term->operands[i]; i++)
        operands[i] = term_mirror(terms, term->operands[i]);
    if (term->kind == TERM_APPLY)
        return term->mirror = term_apply(terms, term_mirror(terms, term->function), operands[0], operands[1]);
    return term->mirror = rebuild(terms, term, operands);
}
