/* What the steps of jumps.c share: the labels, the jumps to them, and the state of one function's rewrite. */
#ifndef KCC_PARSER_IRGEN_STRUCTURER_H
#define KCC_PARSER_IRGEN_STRUCTURER_H

#include "ir/build.h"
#include "ir/query.h"
#include "support/diagnostics.h"

enum { MOST_FLAGS = 16 }; /* The number of flags in use at once, which bounds the size of a guard. */

typedef struct FlowNode FlowNode;
typedef struct Label Label;

/* A range of positions, which number the statements from 1 in source order. */
typedef struct {
    uint32_t first, last;
} PositionRange;

static const PositionRange NOWHERE = {UINT32_MAX, 0};

struct Label {
    Statement *statement;
    uint32_t position;
    PositionRange sites;
    FlowNode *node;
    Label *merged_into;
    unsigned depth;  /* The number of loops and switches around it. */
    Variable *flag;  /* Holds true, or the label's position, while a thread is jumping here. */
    unsigned slot;   /* The flag's bit in Flags. */
    Span first_jump; /* The first jump that set the flag. */
};

typedef struct {
    Statement *statement;
    Label *target;
    uint32_t position;
    bool is_goto, is_continue; /* What the user wrote. */
} JumpSite;

typedef struct {
    Block *home; /* The declarations that are hoisted to the top of its original block. */
    bool is_in_scope, has_left_home, is_hoisted;
} Local;

typedef struct {
    Module *module;
    Context *context;
    Map labels, sites, homes; /* an empty BLOCK -> the Label, JumpSite or hoisted Block that it stands for */
    Map locals;               /* Variable -> Local */
    uint32_t position;
    unsigned nesting, nested_arms;
    const Label *slots[MOST_FLAGS + 1];
    Variable *number;
    size_t numbered_labels; /* The labels that use `number`, have been jumped to, and are still ahead. */
    bool has_failed;
} Structurer;

static inline Label *label_of(const Structurer *structurer, const Statement *statement)
{
    return map_get(&structurer->labels, statement);
}

static inline JumpSite *site_of(const Structurer *structurer, const Statement *statement)
{
    return map_get(&structurer->sites, statement);
}

static inline Label *new_label(Structurer *structurer, Span span)
{
    Label *label = NEW(structurer->context, Label);
    *label = (Label){.statement = ir_statement(structurer->module, STATEMENT_BLOCK, span), .sites = NOWHERE};
    map_put(structurer->context, &structurer->labels, label->statement, label);
    return label;
}

static inline JumpSite *new_site(Structurer *structurer, Statement *statement, Label *target)
{
    JumpSite *site = NEW(structurer->context, JumpSite);
    *site = (JumpSite){.statement = statement, .target = target};
    map_put(structurer->context, &structurer->sites, statement, site);
    return site;
}

static inline JumpSite *append_jump(Structurer *structurer, Block *block, Label *target, Span span)
{
    Module *module = structurer->module;
    return new_site(structurer, ir_append(module, block, ir_statement(module, STATEMENT_BLOCK, span)),
                    target);
}

static inline bool is_jump(const Structurer *structurer, const Statement *statement)
{
    return statement->kind == STATEMENT_RETURN || site_of(structurer, statement);
}

/* Whether the condition can have this value. A missing condition is true. */
static inline bool may_be(const Expression *condition, bool truth)
{
    if (!condition)
        return truth;
    return condition->kind != EXPRESSION_CONSTANT || (condition->constant.bits != 0) == truth;
}

static inline PositionRange join(PositionRange left, PositionRange right)
{
    return (PositionRange){left.first < right.first ? left.first : right.first,
                           left.last > right.last ? left.last : right.last};
}

/* jumps.c. Gives each label and site its position, and each label the extent of its sites. */
void number_jumps(Structurer *structurer, const Block *body);

/* jump_opening.c. Needs the jumps numbered. */
void open_entered_statements(Structurer *structurer, Block *body);

/* jump_ordering.c. Returns false after reporting a loop with two entries. */
bool order_jumps_forward(Structurer *structurer, Block *body);

/* jump_lowering.c */
void lower_forward_jumps(Structurer *structurer, Block *body);

#endif
