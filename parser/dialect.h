/* The languages that the one front end reads, and the rules in which they differ. */
#ifndef KCC_PARSER_DIALECT_H
#define KCC_PARSER_DIALECT_H

#include <stdbool.h>

typedef enum { DIALECT_K, DIALECT_OPENCL, DIALECT_CUDA, DIALECT_COUNT } Dialect;

typedef struct {
    const char *kernel_keyword;
    bool is_cplusplus;          /* namespaces, references, overloads and templates, among host code */
    bool has_flexible_literals; /* 0.5 takes the floating type of the other operands */
    bool has_vector_literals;   /* (float4)(a, b, c, d) */
    bool has_shared_extensions; /* shared arrays may be dynamic or zeroed */
    bool has_kernel_calls;      /* a kernel may be called as a helper */
    bool rounds_half;           /* arithmetic on halves gives a half, not a float */
    bool selects_by_sign;       /* a vector condition is true where its sign bit is set */
    /* Everything is checked, whether or not a selected kernel reaches it, and a doubtful conversion is an
     * error. The other dialects check a declaration when it is first used. */
    bool is_strict;
} DialectRules;

const DialectRules *dialect_rules(Dialect dialect);

#endif
