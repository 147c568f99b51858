/* The stages that make a kernel's thread program. */
#ifndef KCC_CODEGEN_CPU_SSA_STAGES_H
#define KCC_CODEGEN_CPU_SSA_STAGES_H

#include "codegen/cpu/ssa/program.h"

/* Sees the program after each stage, even one that the optimisation level leaves out. */
typedef struct {
    void (*observe)(const ThreadProgram *program, const char *stage, void *data);
    void *data;
} StageObserver;

/* Runs all the stages, and returns the program that vector/ takes. `observer` may be NULL. */
const ThreadProgram *build_program(Module *module, const Function *kernel, const StageObserver *observer);

size_t program_stage_count(void);
const char *program_stage_name(size_t index);

#endif
