/* Arithmetic on constants, with the meaning that ir.h gives it. */
#ifndef KCC_IR_FOLD_H
#define KCC_IR_FOLD_H

#include "ir/ir.h"

/* A result is written for every status but FOLD_NOT_CONSTANT, even if it is an arbitrary one. */
typedef enum {
    FOLD_OK,
    FOLD_NOT_CONSTANT,
    FOLD_DIVISION_BY_ZERO,
    FOLD_OVERFLOW,
    FOLD_OUT_OF_RANGE
} FoldStatus;

/* Wraps an integer, or rounds a real, to what the type can hold. */
Scalar scalar_normalize(const Type *type, Scalar value);
/* Read and write a scalar as its bytes in memory. */
Scalar scalar_load(const Type *type, const void *bytes);
void scalar_store(const Type *type, Scalar value, void *bytes);
uint16_t half_from_double(double value);
float half_to_float(uint16_t bits);

/* `type` is that of the operands. */
FoldStatus fold_unary(Operation operation, const Type *type, Scalar operand, Scalar *result);
FoldStatus fold_binary(Operation operation, const Type *type, Scalar left, Scalar right, Scalar *result);
FoldStatus fold_conversion(const Type *from, const Type *to, Scalar value, Scalar *result);

/* Gives the value of a LOAD, COORDINATE or COUNT, or returns false. */
typedef struct {
    bool (*lookup)(const Expression *leaf, Scalar *value, void *data);
    void *data;
} FoldLeaves;

/* Evaluates a scalar expression, with MIN, MAX, CLAMP and ABS. `leaves` may be NULL. */
FoldStatus fold_expression(const Expression *expression, const FoldLeaves *leaves, Scalar *result);

/* Writes a table's initializer into `bytes`, which is zeroed and as large as its type. */
void fold_initializer(const Expression *initializer, unsigned char *bytes);

#endif
