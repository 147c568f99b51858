/* Reports of races. Each is given once for a pair of lines. */
#ifndef KCC_CHECKER_INTERPRETER_RACES_H
#define KCC_CHECKER_INTERPRETER_RACES_H

#include "checker/interpreter/ordering.h"

typedef struct {
    Site *site;
    AccessKind kind;
    uint64_t block;
    uint32_t thread;
} Racer;

/* What makes a race only a warning. */
typedef enum {
    EXCUSE_NONE,
    EXCUSE_SAME_VALUE,   /* two writes of one value */
    EXCUSE_ONLY_ACQUIRE, /* a hand-off that lacks nothing but the acquiring fence */
    EXCUSE_FIRST_GUESS,  /* a plain read that gives a compare-and-swap its first guess */
} RaceExcuse;

typedef struct {
    const Site *site; /* the synchronisation that falls short, or NULL */
    const char *at_site, *general;
} RaceAdvice;

typedef struct {
    const Object *object;
    uint64_t offset, size;
    Racer earlier, later;
    AccessStamp stamp; /* of the earlier access; 0 if it is in flight, and then `advice` is given */
    RaceExcuse excuse;
    RaceAdvice advice;
} Race;

/* Whether it is between a compare-and-swap and the plain read that starts its loop, in a whole CUDA program.
 */
bool race_is_over_first_guess(const Machine *machine, const Race *race);
void finding_race(Machine *machine, const Race *race);
/* Warns of the excused races whose lines had no worse one. For the end of the launch. */
void finding_excused_races(Machine *machine);
/* The block has ended with `race->earlier` in flight. */
void finding_unfinished_copy(Machine *machine, const Race *race);
/* `present` starts a group's copy, or waits for it, without `absent`. */
_Noreturn void finding_partial_group_copy(Machine *machine, const Expression *call, uint32_t present,
                                          uint32_t absent);
_Noreturn void finding_unequal_group_copy(Machine *machine, const Expression *call, uint32_t thread,
                                          uint32_t other);
/* Warns, once for the launch, that the call is taken to order more than it may. */
void finding_assumed_order(Machine *machine, const Expression *call);

#endif
