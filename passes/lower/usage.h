/* How one function uses each variable that it names. */
#ifndef KCC_PASSES_LOWER_USAGE_H
#define KCC_PASSES_LOWER_USAGE_H

#include "ir/ir.h"

typedef struct {
    uint32_t mentions; /* every use, stores included; the declaration is not counted */
    uint32_t stores;   /* stores to the variable or to a part of it */
    uint32_t steps;    /* `x++` inside an expression */
    bool is_addressed;
} Usage;

static inline bool usage_may_change(const Usage *usage)
{
    return usage->stores > 0 || usage->steps > 0 || usage->is_addressed;
}

typedef struct {
    Context *context;
    Map variables;
} UsageTable;

UsageTable find_usage(Context *context, const Function *function);
/* Never returns NULL. A pass that changes the code may keep the counts up to date. */
Usage *usage_of(UsageTable *table, const Variable *variable);

#endif
