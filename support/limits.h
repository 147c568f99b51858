/* The stated limits. Each is far above real kernels, and together they bound the time, the memory and
 * the depth of recursion of every stage. docs/limits.md lists them for users. */
#ifndef KCC_SUPPORT_LIMITS_H
#define KCC_SUPPORT_LIMITS_H

enum {
    LIMIT_FILE_BYTES = 32 << 20,
    LIMIT_INCLUDE_DEPTH = 200,
    LIMIT_TOKENS = 4 << 20,       /* read or made by macros, in one compilation */
    LIMIT_NESTING = 1000,         /* of statements, macro calls in arguments, and function templates */
    LIMIT_TREE_DEPTH = 5000,      /* of any syntax or IR tree; a long sum is a deep one */
    LIMIT_CALL_DEPTH = 100,       /* helpers calling helpers, and types within types */
    LIMIT_FUNCTIONS = 20000,      /* after cloning and instantiation */
    LIMIT_INLINED_NODES = 500000, /* one kernel with every call expanded */
    LIMIT_INLINED_NESTING = 2 * LIMIT_NESTING,
    LIMIT_INLINED_TREE_DEPTH = 2 * LIMIT_TREE_DEPTH,
    LIMIT_TYPE_BYTES = 1 << 30,       /* any array or struct */
    LIMIT_PRIVATE_BYTES = 512 << 10,  /* one thread's variables */
    LIMIT_EVALUATION_STEPS = 1 << 25, /* for all the constant expressions of a file */
    LIMIT_FOLDING_STEPS = 1 << 20,    /* The same, for the constexpr calls that need not be constants. */
    LIMIT_BLOCK_THREADS = 1024,
    LIMIT_ERRORS = 50,
    LIMIT_WARNINGS = 200,
};

#endif
