/* What the interpreter tells the user. Each kind is reported once for a line, or for a pair of lines. */
#ifndef KCC_CHECKER_INTERPRETER_FINDINGS_H
#define KCC_CHECKER_INTERPRETER_FINDINGS_H

#include "checker/interpreter/memory.h"
#include "support/diagnostics.h"

/* The parts of a finding that other files need too. */
const char *thread_name(const Machine *machine, uint32_t thread);
const char *block_name(const Machine *machine, uint64_t block);
const char *thread_name_in(const Machine *machine, uint64_t block, uint32_t thread);
const char *element_name(Context *context, const Object *object, int64_t offset, uint64_t size);
Name line_name(Context *context, const Site *site);
/* Whether this is the first finding of its kind on the site's line. */
bool claim_line(Machine *machine, Site *site, DiagnosticKind kind);
/* Reports "THREAD `predicate`" at the site, with the calls that led there. */
Diagnostic *finding_report(Machine *machine, DiagnosticKind kind, const Site *site, uint32_t thread,
                           const char *predicate);
/* Reports that `present` waits at the site for `absent`, which went another way at `departure`. */
Diagnostic *report_absent_thread(Machine *machine, const Site *site, uint32_t present, uint32_t absent,
                                 const Statement *departure);
void note_calls(Context *context, Diagnostic *diagnostic, const CallChain *chain);
void note_declaration(Context *context, Diagnostic *diagnostic, const Object *object);
/* Says so if it is the place of a shared variable that spoils the alignment. */
void note_shared_offset(Context *context, Diagnostic *diagnostic, const Object *object, uint32_t align);

void finding_out_of_bounds(Machine *machine, const Access *access, uint32_t thread);
/* `element` subscripts the array or vector at `array` with `index`, which it does not have. */
void finding_bad_subscript(Machine *machine, const Expression *element, Word array, Word index,
                           uint32_t thread);
void finding_misaligned(Machine *machine, const Access *access, uint32_t thread);
/* A warning, once for each private variable that is accessed through a more aligned type. */
void finding_overaligned(Machine *machine, const Access *access, const Object *object, uint32_t thread);
void finding_unwritten(Machine *machine, const Expression *load, const Object *object, uint64_t offset,
                       uint64_t size, uint32_t thread);
void finding_unset_variable(Machine *machine, const Expression *load, uint32_t thread);
/* `origin` is the shuffle or load that gave the value, or NULL. */
void finding_unset_value(Machine *machine, const Expression *use, const char *purpose, const Site *origin,
                         uint32_t thread);
void finding_overflow(Machine *machine, const Expression *expression, int64_t left, int64_t right,
                      uint32_t thread);
/* For assume() and assert(). */
void finding_bad_release(Machine *machine, const Expression *call, bool was_freed, uint32_t thread);
void finding_false_condition(Machine *machine, const Expression *call, uint32_t thread);
void finding_not_uniform(Machine *machine, const Expression *call, uint32_t thread, uint32_t other);

/* These end the launch. `absent` may lie past the block's last thread, in a warp that is not whole. */
_Noreturn void finding_divergence(Machine *machine, const Expression *call, uint32_t present,
                                  uint32_t absent);
/* The two blocks are given by their turns. */
_Noreturn void finding_absent_block(Machine *machine, const Site *site, uint64_t present, uint64_t absent);
_Noreturn void finding_absent_lane(Machine *machine, const Site *site, uint32_t present, uint32_t absent,
                                   const Statement *departure);
_Noreturn void finding_outside_mask(Machine *machine, const Expression *call, uint32_t thread, uint32_t mask);
_Noreturn void finding_other_mask(Machine *machine, const Expression *call, uint32_t thread, uint32_t mask,
                                  uint32_t other, uint32_t other_mask);
/* A block of a whole program is stopped once it has made more accesses out of bounds than this. */
enum { MOST_OVERRUNS = 1 << 20 };
_Noreturn void finding_step_limit(Machine *machine, const Statement *loop, uint32_t thread);
_Noreturn void finding_clock_exhausted(Machine *machine);

#endif
