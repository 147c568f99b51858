/* The profile: the memory traffic of each source line, summed over a launch. */
#ifndef KCC_CHECKER_INTERPRETER_PROFILE_H
#define KCC_CHECKER_INTERPRETER_PROFILE_H

#include "checker/interpreter/memory.h"

/* Accesses come in the order of AccessKind, and are counted by thread. Barriers are counted by block. */
typedef enum {
    COUNTER_GLOBAL_LOADS,
    COUNTER_GLOBAL_STORES,
    COUNTER_GLOBAL_ATOMICS,
    COUNTER_SECTORS,
    COUNTER_LEAST_SECTORS,
    COUNTER_SHARED_LOADS,
    COUNTER_SHARED_STORES,
    COUNTER_SHARED_ATOMICS,
    COUNTER_BANK_CONFLICTS,
    COUNTER_BARRIERS,
    COUNTER_TOTAL
} Counter;

/* Another layout of an array: a gap of `gap` bytes after every `period`. */
typedef struct {
    uint64_t period, gap;
    uint64_t conflicts; /* The bank conflicts that the launch would have had with this layout. */
    bool misaligns;     /* Whether this layout would misalign some access. */
} Padding;

/* When something was first seen, which gives the order of the report however many workers there were. */
typedef struct {
    uint64_t turn;
    size_t rank; /* within that block */
} Sighting;

typedef struct ProfiledArray {
    Sighting first;
    const Object *object;
    uint64_t conflicts;
    LIST_OF(Padding) paddings; /* the cheapest first */
    const Padding *best;       /* NULL if none helps */
} ProfiledArray;

/* The conflicts of one line in one array. */
typedef struct {
    Sighting first;
    const ProfiledArray *array;
    Span span;
    uint64_t conflicts;
    uint64_t ways; /* The degree of the worst conflict: passes taken, divided by the fewest possible. */
} Hotspot;

typedef struct ProfiledLine {
    Position position;
    uint64_t counters[COUNTER_TOTAL];
    LIST_OF(Hotspot) hotspots;
} ProfiledLine;

struct Profile {
    const Function *kernel;
    uint64_t block_count;
    uint32_t thread_count;   /* in a block */
    uint64_t launch_count;   /* 0 unless it is a sum */
    bool has_smaller_blocks; /* in some launch of the sum */
    LIST_OF(ProfiledLine *) lines;
    Map lines_by_name;
    LIST_OF(ProfiledArray *) arrays;
    Map arrays_by_variable;
    size_t request_count; /* to shared memory, which gives a sighting its rank */
    uint64_t totals[COUNTER_TOTAL];
};

Profile *profile_create(Context *context, const Launch *launch);
void profile_count_access(Machine *machine, const Batch *batch);
void profile_count_barrier(Machine *machine, const Expression *call);
/* Adds the profile of other blocks of the launch, which another machine has run. */
void profile_add(Machine *machine, const Profile *other);
/* Sorts and sums the lines, picks the paddings, and warns of the conflicts. */
void profile_finish(Context *context, Profile *profile, uint64_t block_count);
/* What to change in the source to get an array's best padding, and what that gains. */
const char *profile_padding_advice(Context *context, const ProfiledArray *array);

#endif
