/* The IR: a typed tree of structured statements over pure expressions. Its rules are stated here, and
 * validate.c checks them.
 *
 * - It is a tree: no node has two parents. ir_copy_expression() makes a second use.
 * - Expressions have no effects, so their order of evaluation cannot be seen. The exception is an
 *   *action*: a call of a helper, or of a builtin that is not pure. An action stands only as the whole value
 *   of an EVALUATE, of a DECLARE, or of a STORE straight into a private variable.
 * - A *place* names memory and has no value. Places stand only under LOAD and ADDRESS, as the first operand
 *   of ELEMENT and MEMBER, and as the target of a STORE.
 * - A place is aligned as its type is, unless it lies in a packed field or behind a pointer that may lead
 *   into one: see place_packing(). An atomic always needs its type's alignment.
 * - Every conversion is explicit. Scalar arithmetic is done in int or wider; vectors keep their lane type.
 * - Signed overflow is undefined. Shift counts wrap at the width. Division by zero, MIN / -1 and an
 *   out-of-range conversion from floating to integer give some value and never trap.
 * - There is no recursion, and no tree is deeper than LIMIT_TREE_DEPTH, so stages may recurse freely.
 *
 * Stages add to these rules, and those for the source targets relax the one about actions: see forms.h. A
 * node whose comment starts with the name of a form exists only in that form.
 */
#ifndef KCC_IR_IR_H
#define KCC_IR_IR_H

#include "ir/builtins.h"
#include "ir/forms.h"
#include "ir/types.h"

typedef struct Capabilities Capabilities;
typedef struct Expression Expression;
typedef struct Statement Statement;
typedef struct Variable Variable;
typedef struct Function Function;
typedef LIST_OF(Expression *) ExpressionList;
typedef LIST_OF(Statement *) Block;
typedef LIST_OF(Variable *) VariableList;
typedef LIST_OF(Function *) FunctionList;

enum { WARP_SIZE = 32, MAXIMUM_LANES = 16, NO_BINDING = -1 };

typedef enum {
    COORDINATE_THREAD,     /* threadIdx */
    COORDINATE_BLOCK,      /* blockIdx */
    COORDINATE_BLOCK_SIZE, /* blockDim */
    COORDINATE_GRID_SIZE,  /* gridDim */
    COORDINATE_GLOBAL,     /* globalIdx, below 2^31 */
    COORDINATE_LANE,       /* laneIdx, with an axis of 0 */
} Coordinate;

/* ---- Variables ---- */

typedef enum {
    STORAGE_LOCAL,     /* private; introduced by a DECLARE */
    STORAGE_PARAMETER, /* private, and may be assigned; never an array */
    STORAGE_SHARED,    /* one per block, for the whole launch; listed in the module, with no DECLARE */
    STORAGE_CONSTANT,  /* a table with a constant `initializer`; listed in the module */
    STORAGE_HOST,      /* filled by the host; listed in the module until pass_host_variables() */
} Storage;

/* Why kcc added a kernel parameter. */
typedef enum {
    IMPLICIT_NONE,
    IMPLICIT_HOST_VARIABLE, /* the buffer that stands for `subject` */
    IMPLICIT_COUNT,         /* the element count of the shared array `subject` */
} Implicit;

/* How a kernel receives a parameter. Only the last stages for Metal make any but the first. */
typedef enum {
    PASSING_PLAIN,
    PASSING_REFERENCE,  /* a pointer to a constant, which is written as a C++ reference */
    PASSING_COORDINATE, /* the device fills it with the thread's `coordinate` */
} ParameterPassing;

struct Variable {
    Name name; /* as the user wrote it, or a hint for a temporary; not unique */
    Span span;
    const Type *type;
    Storage storage;
    unsigned qualifiers;     /* of the variable itself, not of what it points to */
    uint32_t align;          /* the type's, unless the source asked for more */
    uint32_t serial;         /* unique in the module, rising in order of creation */
    bool is_temporary;       /* made by kcc, not written by the user */
    Expression *initializer; /* of CONSTANT, and perhaps of HOST: constants, COMPOSE and SPLAT only */
    /* The CONSTANT that an integer local always holds, if lower_arithmetic() has found one; else NULL. */
    const Expression *known_value;

    /* For HOST in a unit: the name that the whole program knows it by, such as "tables::weights". */
    const char *linkage_name;
    uint32_t unit; /* The index of the unit that defines it, in the request. */

    /* For a debugger. */
    Name source_name; /* what the user's text calls it; NULL if kcc made it, whether as a temporary or not */
    Span braces;      /* the block that declares a variable that is not private; NO_SPAN outside functions */
    VariableList aliases; /* CUDA's other extern shared arrays, which this one has replaced */

    /* For a kernel's parameters. */
    Implicit implicit;
    const Variable *subject;
    ParameterPassing passing;
    Coordinate coordinate;

    /* For SHARED. An array whose type has a count of 0 is dynamic. */
    Name owner;        /* the function that declares it; NULL at file scope */
    bool is_in_helper; /* `owner` is a helper, so users know the variable as "owner.name" */
    /* A dynamic array's count along its first dimension, or NULL if the launch gives it: integer arithmetic,
     * MIN, MAX and SELECT over constants, BLOCK_SIZE, and the launch's values of integer kernel parameters.
     */
    Expression *formula;
    bool is_zeroed;
    int metal_binding; /* as the source gave it, or NO_BINDING */
};

/* ---- Expressions ---- */

typedef enum {
    /* Places. The type is that of the memory. */
    EXPRESSION_VARIABLE,    /* `variable` */
    EXPRESSION_DEREFERENCE, /* *(pointer) */
    EXPRESSION_ELEMENT,     /* (array or vector place)[(index)] */
    EXPRESSION_MEMBER,      /* (struct place).fields[`member`] */
    /* NO_PACKED_PLACES: the packed field `member` of (struct place), as an array of uchar. */
    EXPRESSION_FIELD_BYTES,

    /* Values. An index is an int, uint, long or ulong, and is widened according to its own sign. */
    EXPRESSION_CONSTANT,   /* `constant`: a scalar, or the null pointer */
    EXPRESSION_STRING,     /* `string`: only as an operand of printf or assert */
    EXPRESSION_COORDINATE, /* `coordinate` along `axis`, as uint */
    EXPRESSION_COUNT,      /* the first dimension of the dynamic shared array `variable`, as uint */
    EXPRESSION_LOAD,       /* the contents of (place) */
    EXPRESSION_ADDRESS,    /* &(place); an array decays as the address of its element 0 */
    EXPRESSION_OFFSET,     /* (pointer) + (index) */
    EXPRESSION_DISTANCE,   /* (pointer) - (pointer), in elements, as long */
    EXPRESSION_UNARY,      /* `operation` (value) */
    EXPRESSION_BINARY,     /* (value) `operation` (value), both of one type, shifts included */
    EXPRESSION_SELECT,     /* (bool) ? (value) : (value); only the chosen arm is evaluated */
    /* (value) as C converts it: between scalars; lane by lane between vectors; between pointers into one
     * space; from a pointer to bool; between a pointer and ulong. To half it rounds once, to nearest even. */
    EXPRESSION_CONVERT,
    EXPRESSION_BITCAST, /* the bits of (value): scalars and vectors of one size, bool excepted */
    EXPRESSION_SPLAT,   /* a vector with (scalar) in every lane */
    EXPRESSION_SWIZZLE, /* the `lanes` of (vector); a single lane gives a scalar */
    /* A vector, array or struct from one operand for each lane, element or field. Those left out at the end
     * are zero. A union takes at most one operand, for the field `member`. */
    EXPRESSION_COMPOSE,
    EXPRESSION_BUILTIN, /* `builtin`(operands) */
    EXPRESSION_CALL,    /* `callee`(operands) */

    /* NESTED_EFFECTS: `x++` or `x--`, as `operation` is ADD or SUBTRACT. It gives the old value of (place),
     * which is a private integer or pointer variable. */
    EXPRESSION_POST_STEP,
    /* NATIVE_VECTORS: a SPLAT that the target's operator makes by itself, so that only (scalar) is written.
     * It is one operand of a BINARY, and never the left one of a shift. */
    EXPRESSION_IMPLICIT_SPLAT,
    /* NATIVE_ARITHMETIC: a CONVERT between integers that is not written, since the result is the same without
     * it: of a masked shift count, or of a WIDE_COORDINATE to uint. */
    EXPRESSION_IMPLICIT_CONVERT,
    /* NATIVE_ARITHMETIC: `coordinate` along `axis`, as ulong. */
    EXPRESSION_WIDE_COORDINATE,
    /* NO_PACKED_PLACES: the constant whose memory holds `bytes`. It stands only in a table's initializer, for
     * a packed field or a union. */
    EXPRESSION_BYTES,
} ExpressionKind;

typedef enum {
    OPERATION_NEGATE,
    OPERATION_COMPLEMENT,
    OPERATION_NOT, /* of a bool */
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER, /* this one and those down to the shifts take integers */
    OPERATION_BIT_AND,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_SHIFT_LEFT, /* never overflows: the bits are shifted */
    OPERATION_SHIFT_RIGHT,
    OPERATION_EQUAL, /* comparisons take scalars or pointers, never vectors, and give bool */
    OPERATION_NOT_EQUAL,
    OPERATION_LESS,
    OPERATION_LESS_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_EQUAL,
    OPERATION_AND, /* of bools; the second is evaluated only if it decides */
    OPERATION_OR,
} Operation;

/* Sets of axes are bit masks. */
enum { AXIS_X = 1, AXIS_Y = 2, AXIS_Z = 4, AXIS_ALL = 7 };

/* An integer or bool is held extended to 64 bits by its own sign; a float or half as the equal double. */
typedef union {
    uint64_t bits;
    int64_t integer;
    double real;
} Scalar;

/* Why the source reads memory. Only the sanitizer cares: it lets the second and third take unwritten bytes,
 * and the last meet atomics. */
typedef enum {
    LOAD_FOR_VALUE,
    LOAD_FOR_MEMCPY,
    LOAD_FOR_BIT_FIELD, /* to keep the neighbours of the field that is being stored */
    LOAD_FOR_GUESS,     /* for a value that a compare-and-swap will check; from mark_guesses() */
} LoadPurpose;

/* Which lanes take part in a warp operation. A lane that takes no part counts in no vote and no reduction,
 * and a shuffle from it gives an unset value. A block's last warp may have fewer than 32 lanes. */
typedef enum {
    LANES_WHOLE_WARP, /* all 32, so the block must be a multiple of 32 threads */
    LANES_PRESENT,    /* those that get here together, if lanes reconverge at the end of each construct */
    /* The last two have a uint mask as an extra, last operand. Each caller must be in its own mask, and the
     * lanes that it names must come to the same call with the same mask. */
    LANES_LIVING, /* those that the mask names, less those that have nothing left to do but exit */
    LANES_NAMED,  /* all that the mask names */
} LaneRule;

/* The threads for which an atomic is atomic. */
typedef enum { MEMORY_SCOPE_DEVICE, MEMORY_SCOPE_BLOCK, MEMORY_SCOPE_THREAD } MemoryScope;
enum { ORDER_ACQUIRE = 1, ORDER_RELEASE = 2, ORDER_BOTH = 3 };
enum { FENCES_SHARED = 1, FENCES_GLOBAL = 2, FENCES_BOTH = 3 };

/* What the source states of a builtin's part in the memory model. The checkers hold a kernel to exactly this;
 * a back end may give more. */
typedef struct {
    uint8_t fenced;  /* of a barrier, warp barrier or fence: the FENCES_ set of the spaces that it orders */
    bool is_assumed; /* the source gives a flag, scope or order only at run time, so the strongest stands here
                      */
    uint8_t order;   /* of a fence or an atomic: an ORDER_ set, which is empty for a relaxed atomic */
    MemoryScope scope; /* of an atomic */
} MemorySemantics;

struct Expression {
    ExpressionKind kind;
    uint32_t operand_count;
    Expression **operands;
    const Type *type;
    Span span;
    union {
        Variable *variable;
        uint32_t member;
        LoadPurpose purpose;
        /* Of a DEREFERENCE, from infer_packing(): the pointer's alignment if that may be below its type's,
         * else 0. */
        uint32_t packing;
        struct {
            Scalar constant;
            Name enumerator;     /* the name that the user wrote it by, or NULL */
            bool is_hexadecimal; /* the user wrote it in hexadecimal */
        };
        struct {
            const char *string;
            size_t string_length;
        };
        struct {
            Coordinate coordinate;
            unsigned axis;
        };
        Operation operation;
        uint8_t lanes[MAXIMUM_LANES];
        struct {
            Builtin builtin;
            LaneRule lane_rule;
            MemorySemantics memory;
        };
        Function *callee;
        const unsigned char *bytes; /* as many as the type's size */
    };
};

/* ---- Statements ---- */

typedef enum {
    STATEMENT_DECLARE,  /* `variable`, until its block ends; without a `value` its contents are undefined */
    STATEMENT_STORE,    /* `target` = `value`; `x += y` is stored as `x = x + y` */
    STATEMENT_EVALUATE, /* the action `value`, its result dropped */
    STATEMENT_BLOCK,    /* `body`, as a scope; a `for` is a BLOCK of its first clause and a LOOP */
    STATEMENT_IF,       /* if (`value`) `body` else `otherwise` */
    /* Repeats `body`, then `step`, while `value` holds (for ever if NULL). The first test is skipped if
     * `tests_last`. CONTINUE goes to `step`, which holds no jump out of itself. `value` and `step` cannot see
     * the variables that `body` declares, nor `value` those of `step`. */
    STATEMENT_LOOP,
    /* Enters the case that lists the integer `value`, else the default, and falls through the later ones.
     * Each case's body is a scope. */
    STATEMENT_SWITCH,
    STATEMENT_BREAK,    /* leaves the innermost LOOP or SWITCH */
    STATEMENT_CONTINUE, /* of the innermost LOOP */
    STATEMENT_RETURN, /* with `value`, unless the function is void; running off the end returns some value */
} StatementKind;

enum { UNROLL_UNSPECIFIED = 0, UNROLL_FULLY = -1 };

typedef struct {
    LIST_OF(Scalar) labels;
    LIST_OF(Name) enumerators; /* the names that the user wrote the first labels by, each perhaps NULL */
    bool is_default;
    Block body;
    Span span;
} Case;

/* Fields that a kind does not mention are empty, so a walk need not look at the kind. */
struct Statement {
    StatementKind kind;
    bool tests_last;
    int unroll; /* #pragma unroll: a count, or an UNROLL_ constant */
    Span span;  /* of a compound statement, its keyword */
    Variable *variable;
    Expression *target;
    Expression *value;
    Block body, otherwise, step;
    LIST_OF(Case) cases;
};

/* ---- Functions and modules ---- */

typedef struct {
    Variable *variable;
    uint64_t offset;   /* of a static variable */
    uint32_t align;    /* at least 16 for a dynamic array */
    int metal_binding; /* as given, or assigned to a dynamic array; else NO_BINDING */
} SharedSlot;

/* The shared memory that a kernel reaches: static variables, then dynamic arrays, each group by falling
 * alignment with ties in declaration order. Where the dynamic arrays share one area, each starts at the
 * first multiple of its `align` past the one before. */
typedef struct {
    LIST_OF(SharedSlot) slots;
    uint64_t static_bytes;
} Footprint;

struct Function {
    Name name; /* not unique among helpers: clones and overloads share it */
    Span span;
    const Type *result;
    /* A kernel's pointer parameters point to GLOBAL or CONSTANT memory. For `shared T *a` the list holds
     * the dynamic SHARED array itself. */
    VariableList parameters;
    Block body;
    bool is_kernel; /* kernels are never called */
    /* The helper overloads an operator for a vector that the target writes as a struct. It keeps its name,
     * and UNARY and BINARY nodes use it without a CALL. */
    bool is_operator;

    /* For kernels. */
    uint32_t block[3];        /* the only block size it may be launched with, or zeros */
    uint32_t maximum_threads; /* an upper bound on a block's threads, or 0 */
    Name entry;          /* its name in the emitted code; source_name_kernels() may change it from `name` */
    Name source_name;    /* what the user's text calls it, whatever --kernel has renamed it to */
    Footprint footprint; /* set by compute_footprints() */
    /* Where a pointer is made from bytes and taken to be global, though it may not be; or NO_SPAN. */
    Span doubtful_pointer;
    bool needs_whole_warps; /* it has a LANES_WHOLE_WARP operation; set by check_barriers() */
};

typedef struct {
    Context *context;
    const Settings *settings;
    const Capabilities *capabilities; /* of a source target; NULL for the CPU */
    unsigned form;                    /* the set of IrForm that the stages so far have given it */
    const char *path;                 /* of the main source file */
    TypeTable types;
    /* The selected kernels in source order, and what they reach. Callees come first. */
    FunctionList functions;
    VariableList variables; /* SHARED, CONSTANT and HOST, in declaration order */
    uint32_t variable_count;
} Module;

#endif
