/* What the user chose that the stages after the front end must know. */
#ifndef KCC_IR_SETTINGS_H
#define KCC_IR_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { TARGET_LLVM, TARGET_CUDA, TARGET_OPENCL, TARGET_METAL, TARGET_COUNT } Target;

typedef struct {
    Target target;
    const char *architecture; /* --arch, or NULL */
    bool has_max_shared;
    uint64_t max_shared;
    bool repair_barriers;
    /* The source is a unit of a whole CUDA program (<kcc/hosting.h>), which only ever runs on the CPU. */
    bool is_unit;
    bool double_as_float;  /* -fdouble=float */
    bool no_contraction;   /* -ffp-contract=off */
    bool line_information; /* -g */
    bool validates;        /* KCC_VALIDATE_IR is set, so each stage's result is checked */
    unsigned optimization; /* 0 to 3 */
    const char *cpu;       /* -mcpu, or NULL */
} Settings;

/* Whether CPU code is to be scalar, with every variable in memory. */
static inline bool settings_want_debugger(const Settings *settings)
{
    return settings->line_information && settings->optimization == 0;
}

/* The target's name, as -target spells it. */
const char *target_name(Target target);

#endif
