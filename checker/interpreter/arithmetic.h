/* Operators, conversions and pure builtins on one column of scalars. Each writes `result[thread]` for the
 * given threads, and `result` may be one of the operands' own varying columns. */
#ifndef KCC_CHECKER_INTERPRETER_ARITHMETIC_H
#define KCC_CHECKER_INTERPRETER_ARITHMETIC_H

#include "checker/interpreter/value.h"

/* `type` is that of the operands. */
/* The same for a sum, difference or product of ints or longs. Returns whether any result had to wrap. */
bool column_overflows(Operation operation, const Type *type, Value left, Value right, Word *result,
                      Threads threads);
void column_unary(Operation operation, const Type *type, Value operand, Word *result, Threads threads);
void column_binary(Operation operation, const Type *type, Value left, Value right, Word *result,
                   Threads threads);
void column_convert(const Type *from, const Type *to, Value operand, Word *result, Threads threads);
/* Any pure builtin but DOT and ASSUME_UNIFORM. `type` is that of the first operand. */
void column_builtin(Builtin builtin, const Type *type, const Value *operands, Word *result, Threads threads);

/* These convert between a double and the bits of a floating type. real_word() rounds to nearest even. */
double word_real(const Type *type, Word word);
Word real_word(const Type *type, double real);

#endif
