/* Encodes terms as bit vectors. This is exact and decidable, but slow on products of unknowns. */
#include "checker/prover/encoding.h"

static Z3_ast number(const Encoder *encoder, unsigned width, int64_t value)
{
    return Z3(mk_unsigned_int64, (uint64_t)value & (UINT64_MAX >> (64 - width)), Z3(mk_bv_sort, width));
}

/* A variable with no more bits than the term's range needs. */
static Z3_ast encode_unknown(Encoder *encoder, const Term *term)
{
    Z3_symbol name = Z3(mk_int_symbol, (int)term->serial);
    Range range = term->range;
    unsigned bits = range.low >= 0 ? 64 - (unsigned)__builtin_clzll((uint64_t)range.high | 1) : term->width;
    Z3_ast variable = Z3(mk_const, name, Z3(mk_bv_sort, bits));
    if (bits < term->width)
        variable = Z3(mk_zero_ext, term->width - bits, variable);
    encoder_assert(encoder, Z3(mk_bvsle, number(encoder, term->width, range.low), variable));
    encoder_assert(encoder, Z3(mk_bvsle, variable, number(encoder, term->width, range.high)));
    return variable;
}

static Z3_ast as_bits(const Encoder *encoder, const Term *term)
{
    return term->width == 1 ? Z3(mk_ite, term->scratch, number(encoder, 1, 1), number(encoder, 1, 0))
                            : term->scratch;
}

static Z3_ast encode_operation(const Encoder *encoder, const Term *term)
{
    const Z3Library *z3 = encoder->z3;
    Z3_ast (*const binary[TERM_KIND_COUNT])(Z3_context, Z3_ast, Z3_ast) = {
        [TERM_ADD] = z3->mk_bvadd,
        [TERM_SUBTRACT] = z3->mk_bvsub,
        [TERM_MULTIPLY] = z3->mk_bvmul,
        [TERM_DIVIDE] = z3->mk_bvudiv,
        [TERM_DIVIDE_SIGNED] = z3->mk_bvsdiv,
        [TERM_REMAINDER] = z3->mk_bvurem,
        [TERM_REMAINDER_SIGNED] = z3->mk_bvsrem,
        [TERM_AND] = z3->mk_bvand,
        [TERM_OR] = z3->mk_bvor,
        [TERM_XOR] = z3->mk_bvxor,
        [TERM_SHIFT_LEFT] = z3->mk_bvshl,
        [TERM_SHIFT_RIGHT] = z3->mk_bvlshr,
        [TERM_SHIFT_RIGHT_SIGNED] = z3->mk_bvashr,
        [TERM_EQUAL] = z3->mk_eq,
        [TERM_LESS] = z3->mk_bvult,
        [TERM_LESS_SIGNED] = z3->mk_bvslt,
    };
    const Term *first = term->operands[0], *second = term->operands[1];
    if (term->kind == TERM_SELECT)
        return Z3(mk_ite, first->scratch, second->scratch, term->operands[2]->scratch);
    if (term->kind == TERM_ZERO_EXTEND)
        return Z3(mk_zero_ext, term->width - first->width, as_bits(encoder, first));
    if (term->kind == TERM_SIGN_EXTEND)
        return Z3(mk_sign_ext, term->width - first->width, first->scratch);
    if (term->kind == TERM_TRUNCATE) {
        Z3_ast bits = Z3(mk_extract, term->width - 1, 0, first->scratch);
        return term->width == 1 ? Z3(mk_eq, bits, number(encoder, 1, 1)) : bits;
    }
    return binary[term->kind](encoder->session, as_bits(encoder, first), as_bits(encoder, second));
}

Z3_ast encode_bits(Encoder *encoder, const Term *term)
{
    if (term_is_constant(term))
        return number(encoder, term->width, term->bits);
    return term_is_unknown(term) ? encode_unknown(encoder, term) : encode_operation(encoder, term);
}
