/* The accesses to one cell that must be remembered beyond the two that shadow.c always keeps. */
#ifndef KCC_CHECKER_INTERPRETER_BACKLOG_H
#define KCC_CHECKER_INTERPRETER_BACKLOG_H

#include "checker/interpreter/ordering.h"

typedef struct {
    uint32_t count, capacity;
    AccessStamp stamps[];
} Backlog;

/* The cell's newest access, which stands for all that happen before it. */
typedef struct {
    Domain domain;
    uint32_t thread;
    bool is_only_for_block; /* It stands for none of another block. */
} Successor;

bool is_superseded(const Machine *machine, AccessStamp stamp, Successor successor);
/* `*backlog` may be NULL, and may move. */
void backlog_add(Machine *machine, Backlog **backlog, AccessStamp stamp, Successor successor);
Backlog *backlog_copy(Context *context, const Backlog *backlog);

#endif
