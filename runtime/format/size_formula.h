/* The size formula of a dynamic shared array, as it travels in the metadata.
 *
 * It is a tree in prefix order. Each node is a byte for its step and a byte for its type; a leaf's are
 * followed by a little-endian operand.
 */
#ifndef KCC_RUNTIME_FORMAT_SIZE_FORMULA_H
#define KCC_RUNTIME_FORMAT_SIZE_FORMULA_H

#include "runtime/format/metadata.h"

typedef enum {
    FORMULA_CONSTANT,   /* 8 bytes, signed */
    FORMULA_BLOCK_SIZE, /* 1 byte: the axis */
    FORMULA_PARAMETER,  /* 4 bytes: its place among the kernel's parameter records */
    FORMULA_CONVERT,
    FORMULA_NEGATE,
    FORMULA_COMPLEMENT,
    FORMULA_NOT,
    FORMULA_ABS,
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_BIT_AND,
    FORMULA_BIT_OR,
    FORMULA_BIT_XOR,
    FORMULA_SHIFT_LEFT,
    FORMULA_SHIFT_RIGHT,
    FORMULA_DIVIDE,
    FORMULA_REMAINDER,
    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_EQUAL,
    FORMULA_NOT_EQUAL,
    FORMULA_LESS,
    FORMULA_LESS_EQUAL,
    FORMULA_GREATER,
    FORMULA_GREATER_EQUAL,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_SELECT,
    FORMULA_STEP_END
} FormulaStep;

/* A node's type is encoded as its size in bytes, plus this if it is signed. A bool is an unsigned byte. */
enum { FORMULA_IS_SIGNED = 16 };

static inline unsigned formula_leaf_bytes(FormulaStep step)
{
    return step == FORMULA_CONSTANT ? 8 : step == FORMULA_BLOCK_SIZE ? 1 : step == FORMULA_PARAMETER ? 4 : 0;
}

bool formula_is_valid(const KernelRecord *kernel, ByteRange formula);

/* Takes a valid formula, and the address of each parameter's value. Returns NULL, or what is wrong with the
 * result, such as "overflows". */
const char *formula_evaluate(ByteRange formula, const uint32_t block[3], const void *const *values,
                             uint64_t *result);

#endif
