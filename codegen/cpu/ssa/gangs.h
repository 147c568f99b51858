/* How the threads of a block are dealt into gangs, region by region. */
#ifndef KCC_CODEGEN_CPU_SSA_GANGS_H
#define KCC_CODEGEN_CPU_SSA_GANGS_H

#include "codegen/cpu/ssa/program.h"

enum { CACHE_LINE = 64 };
enum { MOST_GANG_BITS = 6, WIDEST_GANG = 1 << MOST_GANG_BITS };

/* What the code may assume of the launch's block. */
typedef struct {
    uint32_t size[3];     /* or zeros */
    uint32_t multiple[3]; /* a power of two that divides the size */
} BlockShape;

typedef struct {
    unsigned lanes; /* of 32 bits */
    unsigned count;
} Registers;

/* A uniform import that pairs threads with elements. */
typedef struct {
    const SsaNode *distance; /* NULL if there is none */
    bool is_exponent;        /* the node is its logarithm */
} Butterfly;

/* A gang is a box of threads, a power of two along each axis. The low bits of a lane's number are its x. */
typedef struct {
    unsigned bits, axis_bits[3];
    unsigned axes;   /* along which its threads differ */
    bool is_ragged;  /* the last gang of a row may stick out of the block */
    bool is_flat;    /* not a box, but a warp of a block whose rows do not divide into warps */
    bool is_single;  /* only uniform values leave the region, so thread 0 stands for all */
    bool sweeps_row; /* a row of threads runs through all the blocks along x before the next row starts */
    bool prefetches; /* for the blocks to come */
    /* Unless NULL, only threads with an x below this uniform node, or up to it, have anything to do. */
    const SsaNode *limit;
    bool includes_limit;
    Butterfly butterfly;
} GangPlan;

/* What a stretch of nodes holds. */
typedef struct {
    unsigned nodes, arithmetic, calls, actions, loops;
    unsigned loads, stores, shared_stores;
    unsigned streams;        /* accesses of buffers that neighbouring threads make side by side */
    unsigned far_accesses;   /* those that they make a cache line or more apart */
    unsigned gathers;        /* accesses of any memory that are far or irregular */
    unsigned indirect_loads; /* irregular ones, of buffers */
    unsigned scatters;       /* stores that leave gaps */
    unsigned guesses;        /* operations that keep a linear form only in a narrow gang */
    unsigned pressure;       /* the most varying words that a loop carries */
    bool has_warp, has_volatile, has_shared, has_narrow_access, has_output;
    bool has_divergent_loop, has_long_loop;
    bool has_swap; /* an atomic exchange or compare-and-swap */
    /* A loop that does little but gather and scatter, or in which lanes would spoil each other's swaps. */
    bool has_scalar_loop;
} Census;

Census take_census(const SsaNodeList *nodes);
bool is_known_up_front(const SsaNode *node, const SsaNode *region);
Butterfly find_butterfly(const SsaNode *region, const Census *census);
GangPlan plan_gangs(const ThreadProgram *program, const SsaNode *region, const BlockShape *shape,
                    Registers registers);

#endif
