/* Checks the rules of program.h. A violation is a bug in kcc: it is reported as internal, and abandons the
 * work. */
#ifndef KCC_CODEGEN_CPU_SSA_VALIDATE_H
#define KCC_CODEGEN_CPU_SSA_VALIDATE_H

#include "codegen/cpu/ssa/program.h"

/* `stage` names what ran last. Dead nodes must have been removed since. */
void validate_program(const ThreadProgram *program, const char *stage, bool is_cut);

#endif
