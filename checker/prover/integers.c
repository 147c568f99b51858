/* Encodes terms in linear integer arithmetic, in which sums of indices are far easier to solve than as bit
 * vectors.
 *
 * A term stands for its signed value, and wrapping is made explicit wherever its range allows it. What is not
 * linear is over-approximated. A bit operation becomes any value in its range. A product of unknowns becomes
 * a variable that obeys the laws which indices rely on, such as that different rows start at least a row's
 * length apart.
 */
#include "checker/prover/encoding.h"

enum { MOST_RELATED_PRODUCTS = 24 };

static Z3_sort integers(const Encoder *encoder)
{
    return encoder->z3->mk_int_sort(encoder->session);
}

static Z3_ast number(const Encoder *encoder, int64_t value)
{
    return Z3(mk_int64, value, integers(encoder));
}

static Z3_ast add(const Encoder *encoder, Z3_ast left, Z3_ast right)
{
    return Z3(mk_add, 2, (Z3_ast[]){left, right});
}

static Z3_ast subtract(const Encoder *encoder, Z3_ast left, Z3_ast right)
{
    return Z3(mk_sub, 2, (Z3_ast[]){left, right});
}

static Z3_ast scale(const Encoder *encoder, int64_t factor, Z3_ast value)
{
    return Z3(mk_mul, 2, (Z3_ast[]){number(encoder, factor), value});
}

/* `value` times 2 to the power `bits`, up to 64. */
static Z3_ast shift_up(const Encoder *encoder, Z3_ast value, unsigned bits)
{
    return scale(encoder, INT64_C(1) << bits / 2, scale(encoder, INT64_C(1) << (bits - bits / 2), value));
}

static Z3_ast is_negative(const Encoder *encoder, Z3_ast value)
{
    return Z3(mk_lt, value, number(encoder, 0));
}

static void assert_implication(Encoder *encoder, Z3_ast premise, Z3_ast conclusion)
{
    encoder_assert(encoder, Z3(mk_implies, premise, conclusion));
}

static Z3_ast bounded(Encoder *encoder, Z3_ast value, Range range)
{
    encoder_assert(encoder, Z3(mk_le, number(encoder, range.low), value));
    encoder_assert(encoder, Z3(mk_le, value, number(encoder, range.high)));
    return value;
}

static Z3_ast fresh(const Encoder *encoder)
{
    return Z3(mk_fresh_const, "", integers(encoder));
}

static Z3_ast approximate(Encoder *encoder, const Term *term)
{
    encoder->is_approximate = true;
    return bounded(encoder, fresh(encoder), term->range);
}

static Z3_ast signed_value(const Encoder *encoder, const Term *term)
{
    return term->width == 1 ? Z3(mk_ite, term->scratch, number(encoder, 1), number(encoder, 0))
                            : term->scratch;
}

static Z3_ast unsigned_value(const Encoder *encoder, const Term *term)
{
    Z3_ast value = signed_value(encoder, term);
    if (term->range.low >= 0)
        return value;
    return Z3(mk_ite, is_negative(encoder, value),
              add(encoder, value, shift_up(encoder, number(encoder, 1), term->width)), value);
}

/* Wraps `exact` to the term's width. Only a term that has the full range of its width can wrap. */
static Z3_ast wrapped(Encoder *encoder, const Term *term, Z3_ast exact)
{
    if (!range_within(range_of_width(term->width), term->range))
        return exact;
    Z3_ast turns = fresh(encoder);
    if (term->kind == TERM_ADD || term->kind == TERM_SUBTRACT)
        bounded(encoder, turns, (Range){-1, 1});
    else if (term->kind == TERM_TRUNCATE)
        bounded(encoder, turns,
                (Range){term->operands[0]->range.low >> term->width,
                        (term->operands[0]->range.high >> term->width) + 1});
    return bounded(encoder, subtract(encoder, exact, shift_up(encoder, turns, term->width)), term->range);
}

/* ---- Products ---- */

static void relate_products(Encoder *encoder, const Product *first, const Product *second)
{
    for (unsigned choice = 0; choice < 4; choice++) {
        Z3_ast factor = first->factors[choice & 1];
        if (factor != second->factors[choice >> 1])
            continue;
        Z3_ast steps =
            subtract(encoder, first->factors[1 - (choice & 1)], second->factors[1 - (choice >> 1)]);
        Z3_ast gap = subtract(encoder, first->value, second->value);
        Z3_ast rises = Z3(mk_le, number(encoder, 0), factor);
        for (int64_t count = -1; count <= 1; count++)
            assert_implication(encoder, Z3(mk_eq, steps, number(encoder, count)),
                               Z3(mk_eq, gap, scale(encoder, count, factor)));
        for (int64_t sign = -1; sign <= 1; sign += 2)
            assert_implication(
                encoder,
                Z3(mk_and, 2, (Z3_ast[]){rises, Z3(mk_le, number(encoder, 2), scale(encoder, sign, steps))}),
                Z3(mk_le, scale(encoder, 2, factor), scale(encoder, sign, gap)));
    }
}

static Z3_ast multiply(Encoder *encoder, Z3_ast left, Z3_ast right, const Range ranges[2])
{
    Product product = {{left, right}, fresh(encoder), range_size(ranges[1]) < range_size(ranges[0]), 0};
    for (unsigned side = 0; side < 2; side++) {
        Z3_ast factor = product.factors[side], other = product.factors[1 - side];
        relate_products(encoder, &product,
                        &(Product){.factors = {number(encoder, 0), other}, .value = number(encoder, 0)});
        Z3_ast rises = Z3(mk_le, number(encoder, 0), other);
        assert_implication(encoder, rises, Z3(mk_le, scale(encoder, ranges[side].low, other), product.value));
        assert_implication(encoder, rises,
                           Z3(mk_le, product.value, scale(encoder, ranges[side].high, other)));
        assert_implication(encoder, Z3(mk_eq, factor, number(encoder, ranges[side].high)),
                           Z3(mk_eq, product.value, scale(encoder, ranges[side].high, other)));
    }
    for (size_t i = 0; i < encoder->products.count && i < MOST_RELATED_PRODUCTS; i++)
        relate_products(encoder, &product, &encoder->products.items[i]);
    LIST_PUSH(encoder->terms->context, &encoder->products, product);
    return product.value;
}

void pin_products(Encoder *encoder)
{
    for (size_t i = 0; i < encoder->products.count; i++) {
        const Product *product = &encoder->products.items[i];
        encoder_assert(encoder,
                       Z3(mk_eq, product->factors[product->narrower], number(encoder, product->example)));
        encoder_assert(encoder,
                       Z3(mk_eq, product->value,
                          scale(encoder, product->example, product->factors[1 - product->narrower])));
    }
}

static Z3_ast encode_product(Encoder *encoder, const Term *term)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    if (term_is_constant(right))
        return wrapped(encoder, term, scale(encoder, right->bits, left->scratch));
    return wrapped(encoder, term,
                   multiply(encoder, left->scratch, right->scratch, (Range[]){left->range, right->range}));
}

/* ---- Quotients and masks ---- */

static Z3_ast divide_by_unknown(Encoder *encoder, const Term *term, bool is_quotient)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    /* The variable is named after the operands, so that a quotient and its remainder agree. */
    const Term *pair = term_opaque(encoder->terms, 64, TERM_DIVIDE, term->operands[0], term->operands[1]);
    Z3_ast quotient = Z3(mk_const, Z3(mk_int_symbol, (int)pair->serial), integers(encoder));
    Range quotients = {0, left->range.high > 0 ? left->range.high : 0};
    Z3_ast rest = subtract(encoder, left->scratch,
                           multiply(encoder, bounded(encoder, quotient, quotients), right->scratch,
                                    (Range[]){quotients, right->range}));
    Z3_ast result = bounded(encoder, fresh(encoder), term->range);
    const Z3_ast is_plain[] = {Z3(mk_le, number(encoder, 0), left->scratch),
                               Z3(mk_lt, number(encoder, 0), right->scratch)};
    const Z3_ast laws[] = {Z3(mk_le, number(encoder, 0), rest), Z3(mk_lt, rest, right->scratch),
                           Z3(mk_eq, result, is_quotient ? quotient : rest)};
    assert_implication(encoder, Z3(mk_and, COUNT_OF(is_plain), is_plain), Z3(mk_and, COUNT_OF(laws), laws));
    if (term->kind == TERM_REMAINDER)
        assert_implication(
            encoder, is_plain[1],
            Z3(mk_and, 2,
               (Z3_ast[]){Z3(mk_le, number(encoder, 0), result), Z3(mk_lt, result, right->scratch)}));
    return result;
}

static Z3_ast encode_division(Encoder *encoder, const Term *term)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    bool is_quotient = term->kind == TERM_DIVIDE || term->kind == TERM_DIVIDE_SIGNED;
    if (!term_is_constant(right))
        return divide_by_unknown(encoder, term, is_quotient);
    if (right->bits <= (term->kind == TERM_DIVIDE))
        return approximate(encoder, term);
    Z3_ast (*divide)(Z3_context, Z3_ast, Z3_ast) = is_quotient ? encoder->z3->mk_div : encoder->z3->mk_mod;
    if (term->kind == TERM_DIVIDE || term->kind == TERM_REMAINDER)
        return divide(encoder->session, unsigned_value(encoder, left), right->scratch);
    return Z3(mk_ite, is_negative(encoder, left->scratch),
              scale(encoder, -1, divide(encoder->session, scale(encoder, -1, left->scratch), right->scratch)),
              divide(encoder->session, left->scratch, right->scratch));
}

static Z3_ast encode_right_shift(Encoder *encoder, const Term *term)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    if (!term_is_constant(right) || right->bits < 1 || right->bits >= term->width || right->bits > 62)
        return approximate(encoder, term);
    return Z3(mk_div, term->kind == TERM_SHIFT_RIGHT ? unsigned_value(encoder, left) : left->scratch,
              number(encoder, INT64_C(1) << right->bits));
}

/* Whether the bits that `low` may have set are all clear in `high`. */
static bool lies_below(const Term *low, const Term *high)
{
    return low->range.low >= 0 && high->zeros < 63 && low->range.high >> high->zeros == 0;
}

/* The AND of the operands, where they have no bit in common or one is a single run of bits; else NULL. */
static Z3_ast common_bits(const Encoder *encoder, const Term *value, const Term *mask)
{
    if (lies_below(value, mask) || lies_below(mask, value))
        return number(encoder, 0);
    if (!term_is_constant(mask) || mask->zeros > 62)
        return NULL;
    uint64_t bottom = UINT64_C(1) << mask->zeros, top = (uint64_t)mask->bits + bottom;
    if (top & (top - 1) || top > INT64_MAX)
        return NULL;
    bool keeps_top = !top || range_within(value->range, (Range){0, (int64_t)top - 1});
    Z3_ast kept = keeps_top ? value->scratch : Z3(mk_mod, value->scratch, number(encoder, (int64_t)top));
    return bottom == 1
               ? kept
               : subtract(encoder, kept, Z3(mk_mod, value->scratch, number(encoder, (int64_t)bottom)));
}

/* A sum counts the common bits twice, an OR once and an XOR not at all. */
static Z3_ast encode_bitwise(Encoder *encoder, const Term *term)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    Z3_ast common = common_bits(encoder, left, right);
    if (!common)
        return approximate(encoder, term);
    if (term->kind == TERM_AND)
        return common;
    return subtract(encoder, add(encoder, left->scratch, right->scratch),
                    scale(encoder, term->kind == TERM_OR ? 1 : 2, common));
}

Z3_ast encode_integer(Encoder *encoder, const Term *term)
{
    const Term *left = term->operands[0], *right = term->operands[1];
    switch (term->kind) {
    case TERM_CONSTANT:
        return number(encoder, term->bits);
    case TERM_SYMBOL:
    case TERM_APPLY:
    case TERM_OPAQUE:
        return bounded(encoder, Z3(mk_const, Z3(mk_int_symbol, (int)term->serial), integers(encoder)),
                       term->range);
    case TERM_ZERO_EXTEND:
        return unsigned_value(encoder, left);
    case TERM_SIGN_EXTEND:
        return left->scratch;
    case TERM_TRUNCATE:
        return term->width == 1 ? Z3(mk_eq, Z3(mk_mod, left->scratch, number(encoder, 2)), number(encoder, 1))
                                : wrapped(encoder, term, left->scratch);
    case TERM_ADD:
        return wrapped(encoder, term, add(encoder, left->scratch, right->scratch));
    case TERM_SUBTRACT:
        return wrapped(encoder, term, subtract(encoder, left->scratch, right->scratch));
    case TERM_MULTIPLY:
        return encode_product(encoder, term);
    case TERM_DIVIDE:
    case TERM_DIVIDE_SIGNED:
    case TERM_REMAINDER:
    case TERM_REMAINDER_SIGNED:
        return encode_division(encoder, term);
    case TERM_SHIFT_RIGHT:
    case TERM_SHIFT_RIGHT_SIGNED:
        return encode_right_shift(encoder, term);
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return encode_bitwise(encoder, term);
    case TERM_EQUAL:
        return Z3(mk_eq, left->scratch, right->scratch);
    case TERM_LESS:
        return Z3(mk_lt, unsigned_value(encoder, left), unsigned_value(encoder, right));
    case TERM_LESS_SIGNED:
        return Z3(mk_lt, signed_value(encoder, left), signed_value(encoder, right));
    case TERM_SELECT:
        return Z3(mk_ite, left->scratch, right->scratch, term->operands[2]->scratch);
    default:
        return approximate(encoder, term);
    }
}
