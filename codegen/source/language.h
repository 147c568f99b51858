/* A target language: its keywords, its capabilities, and hooks for the few places where its grammar differs.
 */
#ifndef KCC_CODEGEN_SOURCE_LANGUAGE_H
#define KCC_CODEGEN_SOURCE_LANGUAGE_H

#include "passes/lower/lower.h"

typedef struct SourcePrinter SourcePrinter;

/* What a recipe can be for, besides a Builtin. */
enum {
    RECIPE_CONVERT = BUILTIN_TOTAL,
    RECIPE_BITCAST,
    RECIPE_UNFUSED_MULTIPLY, /* under -ffp-contract=off */
    RECIPE_DIVIDE,
    RECIPE_REMAINDER,
    RECIPE_LANE,
    RECIPE_SELECT,
};

/* Sets of lane types. */
enum {
    ON_INT = 1 << TYPE_INT,
    ON_UINT = 1 << TYPE_UINT,
    ON_LONG = 1 << TYPE_LONG,
    ON_ULONG = 1 << TYPE_ULONG,
    ON_HALF = 1 << TYPE_HALF,
    ON_FLOAT = 1 << TYPE_FLOAT,
    ON_DOUBLE = 1 << TYPE_DOUBLE,
    ON_WORDS = ON_INT | ON_UINT,
    ON_LONGS = ON_LONG | ON_ULONG,
    ON_SIGNED = 1 << TYPE_CHAR | 1 << TYPE_SHORT | ON_INT | ON_LONG,
    ON_INTEGERS = ON_SIGNED | 1 << TYPE_UCHAR | 1 << TYPE_USHORT | ON_UINT | ON_ULONG,
    ON_REALS = ON_FLOAT | ON_DOUBLE,
    ON_ANY = 0,
};

/* Text that a recipe needs earlier in the file. Each distinct expansion of it is written once. */
typedef struct SupportCode {
    const char *text;
    const struct SupportCode *needs;
} SupportCode;

/* A text template for an operation that the builtin table does not spell. The first recipe that fits is
 * taken. In `call` and in its support:
 *
 * - $0, $1, $2: an operand. A call with none of these is a name, and gets them all in brackets.
 * - $K: the mask of a warp operation, in CUDA.
 * - $T, $R: the type of the first operand (for an atomic, of what it points to), and of the result.
 * - $N, $M: the same two, as one word each.
 * - $L: the macro for the least value of the result's lanes.
 * - $S, $P: the keyword and a word for the address space that the first operand points into.
 */
typedef struct {
    int operation;
    unsigned operand_types;
    const char *call;
    const SupportCode *support;
    unsigned result_types;
    bool (*applies)(const Expression *expression);
    bool needs_cast; /* the call's own type is not the result's */
    bool is_scalar_only;
} Recipe;

#define SUPPORT(...) (&(const SupportCode){.text = __VA_ARGS__})

/* Lists of words, each followed by a space. As in a shell, {a,b} gives a choice and a final * any ending. */
typedef struct {
    const char *const *everywhere; /* keywords, types, macros, and the functions that recipes call */
    const char *const *at_file_scope;
} ReservedWords;

typedef struct {
    Capabilities can; /* first, so that language_can_spell() can cast it back to the Language */
    Target target;
    bool is_cpp;
    bool has_half;
    bool has_sized_bool; /* otherwise a bool in memory is written as a byte */
    bool has_strict_aliasing;
    bool suffixes_float_maths; /* the float version of sqrt is sqrtf */
    const char *scalars[TYPE_VECTOR];
    const char *long_suffix;
    const char *spaces[SPACE_CONSTANT + 1]; /* each with a space after it, unless empty */
    const char *coordinates[COORDINATE_LANE + 1];
    const char *restrict_keyword, *alignment_keyword, *alignment_end, *helper_keywords;
    const char *not_a_number;
    const ReservedWords *reserved;
    const Recipe *recipes; /* ends with one that has no `call` */

    /* The target's own name for a vector type of this size and alignment, or NULL. */
    const char *(*vector_name)(SourcePrinter *printer, const Type *type);
    /* What goes before the bracketed lanes of a vector that has such a name. */
    const char *vector_opening, *vector_closing;
    /* Writes what opens the file, once the rest has been printed. */
    void (*print_preamble)(SourcePrinter *printer);
    /* What goes before a table's declaration. */
    const char *(*table_keywords)(SourcePrinter *printer, const Variable *table);
    /* Prints a kernel up to its opening brace, with the declarations of its shared memory. */
    void (*print_kernel_opening)(SourcePrinter *printer, const Function *kernel);
} Language;

extern const Language cuda_language, opencl_language, metal_language;

/* Metal's replacements for the functions of C's maths library that it lacks. */
extern const SupportCode metal_cbrt, metal_erf, metal_erfc, metal_expm1, metal_hypot, metal_lgamma,
    metal_log1p, metal_logb, metal_nextafter, metal_remainder, metal_tgamma;

extern const ReservedWords cuda_reserved, opencl_reserved, metal_reserved;

/* Capabilities.can_spell for every language. */
bool language_can_spell(const Capabilities *target, const Expression *expression);

#endif
