/* Asynchronous copies. The interpreter moves the bytes at once, and the race detector holds the accesses to
 * be in flight until they are waited for. */
#ifndef KCC_CHECKER_INTERPRETER_COPIES_H
#define KCC_CHECKER_INTERPRETER_COPIES_H

#include "checker/interpreter/races.h"
#include "checker/interpreter/shadow.h"

/* Carries out a builtin with EFFECT_COPY. */
void copies_act(Machine *machine, const Expression *call, Value result, Threads threads);
/* CUDA does not say which thread makes an access of a collective copy. So the first and the last of the group
 * are taken to make it too, and only what synchronises the group orders it. Lists those two, apart from the
 * access's own thread, and returns how many that leaves. For any other copy it returns 0. */
unsigned copies_other_makers(const Machine *machine, const CopyAccess *access, uint32_t others[2]);
void copies_add(Machine *machine, const CopyAccess *access);
/* Completes a race from the access in flight that its later access meets, and reports it. */
void copies_report_race(Machine *machine, Race *race);
void copies_end_block(Machine *machine);

/* copy_arguments.c */
/* Checks what a COPY_IS_ builtin says of a copy. */
void copy_arguments_check(Machine *machine, const Expression *expression, Threads threads);
/* Whether two threads have the same `value` for the argument. */
bool copy_arguments_agree(const Machine *machine, const Expression *argument, Value value, uint32_t thread,
                          uint32_t other);

#endif
