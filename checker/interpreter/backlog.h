/* The accesses to one cell that must be remembered beyond the two that shadow.c always keeps. */
#ifndef KCC_CHECKER_INTERPRETER_BACKLOG_H
#define KCC_CHECKER_INTERPRETER_BACKLOG_H

#include "checker/interpreter/ordering.h"

/* Accesses by some lanes of one warp, at one time and site. */
typedef struct {
    AccessStamp stamp; /* as lane 0 would have it */
    uint32_t lanes;
} WarpAccess;

typedef struct {
    uint32_t count, capacity;
    WarpAccess accesses[];
} Backlog;

/* The cell's newest access, which stands for all that happen before it. */
typedef struct {
    Domain domain;
    uint32_t thread;
    bool is_only_for_block; /* It stands for none of another block. */
} Successor;

/* `*backlog` may be NULL, and may move. What the successor stands for is left out. */
void backlog_add(Machine *machine, Backlog **backlog, WarpAccess access, Successor successor);
Backlog *backlog_copy(Context *context, const Backlog *backlog);

#endif
