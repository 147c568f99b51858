/* C's operators and conversions, a column at a time: the choice of operation is made once, outside the loop.
 *
 * None of this goes through the constant folder, so that the folder is tested against it too.
 */
#include "checker/interpreter/arithmetic.h"

#include "ir/fold.h"
#include "ir/query.h"

#include <math.h>

/* Ends the function by computing `formula` of `a` and `b`, the operands as `read` gives them. */
#define COMPUTE(T, read, formula)                                                  \
    do {                                                                           \
        FOR_THREADS (thread, threads) {                                            \
            T a = read(value_at(left, thread)), b = read(value_at(right, thread)); \
            result[thread] = (formula);                                            \
        }                                                                          \
        return;                                                                    \
    } while (0)

#define DEFINE_COMPARISON(name, T, read)                                                          \
    static void name(Operation operation, Value left, Value right, Word *result, Threads threads) \
    {                                                                                             \
        switch (operation) {                                                                      \
        case OPERATION_EQUAL:                                                                     \
            COMPUTE(T, read, a == b);                                                             \
        case OPERATION_NOT_EQUAL:                                                                 \
            COMPUTE(T, read, a != b);                                                             \
        case OPERATION_LESS:                                                                      \
            COMPUTE(T, read, a < b);                                                              \
        case OPERATION_LESS_EQUAL:                                                                \
            COMPUTE(T, read, a <= b);                                                             \
        case OPERATION_GREATER:                                                                   \
            COMPUTE(T, read, a > b);                                                              \
        default:                                                                                  \
            COMPUTE(T, read, a >= b);                                                             \
        }                                                                                         \
    }

#define DEFINE_FLOATING(name, T, read, write)                                                     \
    static void name(Operation operation, Value left, Value right, Word *result, Threads threads) \
    {                                                                                             \
        switch (operation) {                                                                      \
        case OPERATION_ADD:                                                                       \
            COMPUTE(T, read, write(a + b));                                                       \
        case OPERATION_SUBTRACT:                                                                  \
            COMPUTE(T, read, write(a - b));                                                       \
        case OPERATION_MULTIPLY:                                                                  \
            COMPUTE(T, read, write((a) * (b)));                                                   \
        default:                                                                                  \
            COMPUTE(T, read, write(a / b));                                                       \
        }                                                                                         \
    }

DEFINE_COMPARISON(compare_unsigned, Word, (Word))
DEFINE_COMPARISON(compare_signed, int64_t, (int64_t))
DEFINE_COMPARISON(compare_floats, float, word_float)
DEFINE_COMPARISON(compare_doubles, double, word_double)
DEFINE_FLOATING(combine_floats, float, word_float, float_word)
DEFINE_FLOATING(combine_doubles, double, word_double, double_word)

static Word integer_quotient(Word dividend, Word divisor, Width width)
{
    if (divisor == 0)
        return 0;
    if (((dividend | divisor) >> 32) == 0) /* several times as fast on many processors */
        return (uint32_t)dividend / (uint32_t)divisor;
    if (!width.sign)
        return dividend / divisor;
    return divisor == UINT64_MAX ? word_wrap(-dividend, width) : (Word)((int64_t)dividend / (int64_t)divisor);
}

static void combine_integers(Operation operation, const Type *type, Value left, Value right, Word *result,
                             Threads threads)
{
    Width width = width_of(type);
    Word count_mask = type->size * 8 - 1;
    switch (operation) {
    case OPERATION_ADD:
        COMPUTE(Word, (Word), word_wrap(a + b, width));
    case OPERATION_SUBTRACT:
        COMPUTE(Word, (Word), word_wrap(a - b, width));
    case OPERATION_MULTIPLY:
        COMPUTE(Word, (Word), word_wrap(a * b, width));
    case OPERATION_DIVIDE:
        COMPUTE(Word, (Word), integer_quotient(a, b, width));
    case OPERATION_REMAINDER:
        COMPUTE(Word, (Word), word_wrap(a - integer_quotient(a, b, width) * b, width));
    case OPERATION_BIT_AND:
        COMPUTE(Word, (Word), a & b);
    case OPERATION_BIT_OR:
        COMPUTE(Word, (Word), a | b);
    case OPERATION_BIT_XOR:
        COMPUTE(Word, (Word), a ^ b);
    case OPERATION_SHIFT_LEFT:
        COMPUTE(Word, (Word), word_wrap(a << (b & count_mask), width));
    default:
        if (width.sign)
            COMPUTE(int64_t, (int64_t), a >> (b & count_mask));
        COMPUTE(Word, (Word), a >> (b & count_mask));
    }
}

/* An int is held extended to 64 bits, where its sums and products are exact. */
#define COMPUTE_INTS(exact)                                                                      \
    do {                                                                                         \
        Word lost = 0;                                                                           \
        FOR_THREADS (thread, threads) {                                                          \
            const Word a = value_at(left, thread), b = value_at(right, thread), whole = (exact); \
            result[thread] = (Word)(int32_t)whole;                                               \
            lost |= whole ^ result[thread];                                                      \
        }                                                                                        \
        return lost != 0;                                                                        \
    } while (0)

bool column_overflows(Operation operation, const Type *type, Value left, Value right, Word *result,
                      Threads threads)
{
    if (type->kind == TYPE_INT && operation == OPERATION_ADD)
        COMPUTE_INTS(a + b);
    if (type->kind == TYPE_INT && operation == OPERATION_SUBTRACT)
        COMPUTE_INTS(a - b);
    if (type->kind == TYPE_INT && operation == OPERATION_MULTIPLY)
        COMPUTE_INTS((a) * (b));
    bool overflows = false;
    FOR_THREADS (thread, threads) {
        int64_t a = (int64_t)value_at(left, thread), b = (int64_t)value_at(right, thread), wrapped = 0;
        overflows |= operation == OPERATION_ADD        ? __builtin_add_overflow(a, b, &wrapped)
                     : operation == OPERATION_SUBTRACT ? __builtin_sub_overflow(a, b, &wrapped)
                                                       : __builtin_mul_overflow(a, b, &wrapped);
        result[thread] = (Word)wrapped;
    }
    return overflows;
}

void column_binary(Operation operation, const Type *type, Value left, Value right, Word *result,
                   Threads threads)
{
    bool compares = operation_is_comparison(operation);
    if (type->kind == TYPE_FLOAT)
        (compares ? compare_floats : combine_floats)(operation, left, right, result, threads);
    else if (type->kind == TYPE_DOUBLE)
        (compares ? compare_doubles : combine_doubles)(operation, left, right, result, threads);
    else if (compares)
        (type_is_signed(type) ? compare_signed : compare_unsigned)(operation, left, right, result, threads);
    else
        combine_integers(operation, type, left, right, result, threads);
}

void column_unary(Operation operation, const Type *type, Value operand, Word *result, Threads threads)
{
    /* Both `-` and `~` flip some bits. Negating an integer then adds one. */
    Width width = width_of(type);
    Word flipped = type_is_floating(type) ? width.mask / 2 + 1 : width.mask;
    Word added = operation == OPERATION_NEGATE && !type_is_floating(type);
    FOR_THREADS (thread, threads)
        result[thread] = word_wrap((value_at(operand, thread) ^ flipped) + added, width);
}

double word_real(const Type *type, Word word)
{
    if (type->kind == TYPE_DOUBLE)
        return word_double(word);
    return type->kind == TYPE_FLOAT ? word_float(word) : half_to_float(word);
}

Word real_word(const Type *type, double real)
{
    if (type->kind == TYPE_DOUBLE)
        return double_word(real);
    return type->kind == TYPE_FLOAT ? float_word((float)real) : half_from_double(real);
}

/* A value out of range saturates, as on GPUs. */
static Word real_to_integer(double real, Width width)
{
    Word largest = width.mask - width.sign, smallest = -width.sign;
    if (isnan(real))
        return 0;
    if (real >= (double)largest)
        return largest;
    if (real <= (double)(int64_t)smallest)
        return smallest;
    return width.sign ? (Word)(int64_t)real : (Word)real;
}

static Word integer_to_real(Word word, bool is_signed, const Type *to)
{
    if (to->kind == TYPE_FLOAT) /* converting through double would round twice */
        return float_word(is_signed ? (float)(int64_t)word : (float)word);
    return real_word(to, is_signed ? (double)(int64_t)word : (double)word);
}

static Word convert_real(double real, const Type *to)
{
    if (to->kind == TYPE_BOOL)
        return real != 0;
    return type_is_floating(to) ? real_word(to, real) : real_to_integer(real, width_of(to));
}

void column_convert(const Type *from, const Type *to, Value operand, Word *result, Threads threads)
{
    Width width = width_of(to);
    bool is_signed = type_is_signed(from);
    if (type_is_floating(from)) {
        FOR_THREADS (thread, threads)
            result[thread] = convert_real(word_real(from, value_at(operand, thread)), to);
    } else if (type_is_floating(to)) {
        FOR_THREADS (thread, threads)
            result[thread] = integer_to_real(value_at(operand, thread), is_signed, to);
    } else if (to->kind == TYPE_BOOL) {
        FOR_THREADS (thread, threads)
            result[thread] = value_at(operand, thread) != 0;
    } else {
        FOR_THREADS (thread, threads)
            result[thread] = word_wrap(value_at(operand, thread), width);
    }
}
