/* Asynchronous copies. The interpreter moves the bytes at once, and the race detector holds the accesses to
 * be in flight until they are waited for. */
#ifndef KCC_CHECKER_INTERPRETER_COPIES_H
#define KCC_CHECKER_INTERPRETER_COPIES_H

#include "checker/interpreter/races.h"
#include "checker/interpreter/shadow.h"

/* Carries out a builtin with EFFECT_COPY. */
void copies_act(Machine *machine, const Expression *call, Value result, Threads threads);
void copies_add(Machine *machine, const CopyAccess *access);
/* Completes a race from the access in flight that its later access meets, and reports it. */
void copies_report_race(Machine *machine, Race *race);
void copies_end_block(Machine *machine);

#endif
