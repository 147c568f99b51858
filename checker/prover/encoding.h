/* The two encodings of terms for Z3. Each term's `scratch` holds its translation in the current encoding. */
#ifndef KCC_CHECKER_PROVER_ENCODING_H
#define KCC_CHECKER_PROVER_ENCODING_H

#include "checker/prover/term.h"
#include "checker/prover/z3.h"

/* A product of two unknown integers, which the encoding replaces by a fresh variable. */
typedef struct {
    Z3_ast factors[2], value;
    unsigned narrower; /* The index of the factor with the smaller range. */
    int64_t example;   /* That factor's value in the last model. */
} Product;

typedef struct {
    TermTable *terms;
    const Z3Library *z3;
    Z3_context session;
    LIST_OF(Z3_ast) assertions;
    LIST_OF(Product) products;
    bool is_approximate; /* The encoding over-approximates the terms. */
} Encoder;

#define Z3(function, ...) encoder->z3->function(encoder->session, __VA_ARGS__)

static inline void encoder_assert(Encoder *encoder, Z3_ast assertion)
{
    LIST_PUSH(encoder->terms->context, &encoder->assertions, assertion);
}

/* Each translates one term whose operands have been translated. Constants, unknowns and logic of width 1 are
 * the same in both, and are left to the caller. */
Z3_ast encode_bits(Encoder *encoder, const Term *term);
Z3_ast encode_integer(Encoder *encoder, const Term *term);
/* Fixes one factor of each product at its value in the last model. That makes the products linear and exact,
 * but the query then covers fewer cases. */
void pin_products(Encoder *encoder);

#endif
