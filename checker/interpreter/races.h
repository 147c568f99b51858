/* Reports of races. Each is given once for a pair of lines. */
#ifndef KCC_CHECKER_INTERPRETER_RACES_H
#define KCC_CHECKER_INTERPRETER_RACES_H

#include "checker/interpreter/memory.h"

typedef struct {
    Site *site;
    AccessKind kind;
    uint64_t block;
    uint32_t thread;
} Racer;

typedef struct {
    const Object *object;
    uint64_t offset, size;
    Racer earlier, later;
    bool is_harmless; /* two writes of one value */
} Race;

void finding_race(Machine *machine, const Race *race);
/* Warns of the harmless races whose lines had no worse one. For the end of the launch. */
void finding_harmless_races(Machine *machine);

#endif
