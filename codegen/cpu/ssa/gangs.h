/* How each region divides the threads of a block into gangs. A gang's threads run as one vector. */
#ifndef KCC_CODEGEN_CPU_SSA_GANGS_H
#define KCC_CODEGEN_CPU_SSA_GANGS_H

#include "codegen/cpu/ssa/program.h"

enum { CACHE_LINE = 64 };
enum { MOST_GANG_BITS = 6, WIDEST_GANG = 1 << MOST_GANG_BITS };

/* What the code may assume of the launch's block. */
typedef struct {
    uint32_t size[3];     /* All zeros if it is not known. */
    uint32_t multiple[3]; /* A power of two that divides the size. */
} KnownBlockSize;

typedef struct {
    unsigned lanes; /* How many 32-bit lanes a vector register has. */
    unsigned count;
} Registers;

/* The distance between the two elements that each thread combines: see butterflies.c. */
typedef struct {
    const SsaNode *distance; /* A uniform import of the region, or NULL if there is none. */
    bool is_exponent;        /* The node holds the distance's logarithm. */
} Butterfly;

/* A gang is a box of threads, a power of two along each axis. The low bits of a lane's number are its x. */
typedef struct {
    unsigned bits, axis_bits[3];
    unsigned axes;   /* the axes along which its threads differ */
    bool is_ragged;  /* the last gang of a row may stick out of the block */
    bool is_flat;    /* not a box, but a warp of a block whose rows do not divide into warps */
    bool is_single;  /* only uniform values leave the region, so thread 0 stands for all */
    bool sweeps_row; /* a row of threads runs through all the blocks along x before the next row starts */
    bool prefetches; /* its accesses prefetch for later blocks */
    /* Unless NULL, only threads with an x below this uniform node, or up to it, have anything to do. */
    const SsaNode *limit;
    bool includes_limit;
    Butterfly butterfly;
} GangPlan;

/* How many nodes of each kind a sequence holds, at any depth. */
typedef struct {
    unsigned nodes, arithmetic, calls, actions, loops;
    unsigned loads, stores, shared_stores;
    unsigned streams;            /* accesses of buffers that neighbouring threads make side by side */
    unsigned far_accesses;       /* buffer accesses with a cache line or more between threads */
    unsigned gathers;            /* accesses of any memory that are far or irregular */
    unsigned indirect_loads;     /* loads from buffers at irregular addresses */
    unsigned scatters;           /* stores that leave gaps */
    unsigned guarded_operations; /* operations that keep a linear form only in a narrow gang */
    unsigned pressure;           /* the most varying words that a loop carries */
    bool has_warp, has_volatile, has_shared, has_narrow_access, has_output;
    bool has_divergent_loop, has_long_loop;
    bool has_swap; /* an atomic exchange or compare-and-swap */
    /* A loop that does little but gather and scatter, or whose atomic swaps would make other lanes' swaps
     * fail. */
    bool has_scalar_loop;
} NodeCounts;

NodeCounts count_nodes(const SsaNodeList *nodes);
bool is_known_before_gangs(const SsaNode *node, const SsaNode *region);
bool lanes_may_exchange(const ThreadProgram *program, const SsaNode *region, const KnownBlockSize *shape);
Butterfly find_butterfly(const SsaNode *region, const NodeCounts *counts);
GangPlan plan_gangs(const ThreadProgram *program, const SsaNode *region, const KnownBlockSize *shape,
                    Registers registers);

#endif
