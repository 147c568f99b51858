/* The third step of jumps.c: replaces each forward jump by structured statements.
 *
 * Labels that mark one point are merged, and jumps that go nowhere are dropped. Each other jump becomes a
 * `break` or the arms of an `if`, or else sets a flag that guards what it skips.
 *
 * Needs:  every jump goes forward, to a label in a block that encloses it.
 * Gives: no jumps or labels. A declaration may no longer enclose its uses.
 */
#include "parser/irgen/structurer.h"

#include "support/limits.h"

enum {
    /* The bit of Flags for the one integer variable that all further labels share. */
    BY_NUMBER = 1 << MOST_FLAGS,
    /* The limit on nested arms made of skipped statements. Beyond it, flags are used. */
    MOST_NESTED_ARMS = 8,
    LONGEST_ARM = 200, /* In statements. It bounds the search for the end of an arm. */
};

typedef uint32_t Flags;

static void descend(Structurer *structurer, Span span)
{
    if (++structurer->nesting > LIMIT_NESTING)
        diagnose_fatal(structurer->context, DIAGNOSTIC_LIMIT, span,
                       "the statements that replace 'goto' nest too deeply: the limit is %d", LIMIT_NESTING);
}

/* ---- Merging labels ---- */

/* `follower` is the label, if any, that control reaches from the block's end with nothing done on the way.
 * The walk goes backward, so it meets a label before its jumps. */
static void merge_labels(Structurer *structurer, Block *block, Label *follower, unsigned depth)
{
    size_t kept = block->count;
    for (size_t index = block->count; index-- > 0;) {
        Statement *statement = block->items[index];
        Label *label = label_of(structurer, statement);
        JumpSite *site = site_of(structurer, statement);
        if (label) {
            label->merged_into = follower;
            label->sites = NOWHERE;
            label->depth = depth;
        } else if (site && site->target->merged_into) {
            site->target = site->target->merged_into;
        }
        if (label ? follower != NULL : site && site->target == follower)
            continue;
        bool is_breakable = statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH;
        Block *part;
        descend(structurer, statement->span);
        for (size_t number = 0; (part = statement_block(statement, number)); number++)
            merge_labels(structurer, part, is_breakable ? NULL : follower, depth + is_breakable);
        structurer->nesting--;
        follower = label;
        block->items[--kept] = statement;
    }
    if (kept)
        *block = (Block){block->items + kept, block->count - kept, block->count - kept};
}

/* ---- Lowering the jumps ----
 *
 * Each label has a flag of its own, so a jump that only some threads take casts no doubt on a uniform one.
 * The functions here return the flags that may be set when control passes the end of what they lowered. */

/* The innermost loop or switch. */
typedef struct {
    const Label *break_to, *continue_to;
    unsigned depth;
    Flags broken_with; /* The flags that may be set at a `break`. */
} Breakable;

static Expression *negation(Module *module, Expression *condition)
{
    if (condition->kind == EXPRESSION_UNARY && condition->operation == OPERATION_NOT)
        return condition->operands[0];
    return ir_unary(module, OPERATION_NOT, condition);
}

static Statement *assign_flag(Structurer *structurer, Variable *flag, int64_t value, Span span)
{
    return ir_assign(structurer->module, flag, ir_integer(structurer->module, flag->type, value, span));
}

static Expression *any_is_set(Structurer *structurer, Flags flags)
{
    Module *module = structurer->module;
    Expression *any = NULL;
    for (unsigned slot = 0; slot <= MOST_FLAGS; slot++) {
        if (!(flags >> slot & 1))
            continue;
        const Label *label = structurer->slots[slot];
        Expression *is_set =
            ir_convert(module, ir_read(module, label->flag, label->first_jump), type_scalar(TYPE_BOOL));
        any = any ? ir_binary(module, OPERATION_OR, any, is_set) : is_set;
    }
    return any;
}

static void give_flag(Structurer *structurer, Label *label, Span span)
{
    Module *module = structurer->module;
    while (label->slot < MOST_FLAGS && structurer->slots[label->slot])
        label->slot++;
    structurer->slots[label->slot] = label;
    label->first_jump = span;
    if (label->slot < MOST_FLAGS) {
        label->flag = ir_temporary(module, "jumped", type_scalar(TYPE_BOOL), span);
        return;
    }
    if (!structurer->number)
        structurer->number = ir_temporary(module, "jumped_to", type_scalar(TYPE_UINT), span);
    label->flag = structurer->number;
    structurer->numbered_labels++;
}

/* A `goto` never becomes a `continue`. If only some threads took it, the uniformity analysis would treat all
 * that the iteration had written before it as divergent, and that includes the counter of a loop made by
 * `goto`. */
static bool is_direct(const JumpSite *site, const Breakable *around)
{
    return site->target == around->break_to || (site->is_continue && site->target == around->continue_to);
}

static Flags lower_jump(Structurer *structurer, const JumpSite *site, Breakable *around, Block *output)
{
    Module *module = structurer->module;
    Label *target = site->target;
    Span span = site->statement->span;
    if (is_direct(site, around)) {
        ir_append(
            module, output,
            ir_statement(module, target == around->break_to ? STATEMENT_BREAK : STATEMENT_CONTINUE, span));
        return 0;
    }
    if (!target->flag)
        give_flag(structurer, target, span);
    ir_append(module, output,
              assign_flag(structurer, target->flag, target->slot < MOST_FLAGS ? 1 : target->position, span));
    if (target->depth == around->depth)
        return 1U << target->slot;
    ir_append(module, output, ir_statement(module, STATEMENT_BREAK, span));
    around->broken_with |= 1U << target->slot;
    return 0;
}

/* Returns the flags that stop being pending at this label. One that is declared in the label's block needs no
 * clearing. */
static Flags lower_label(Structurer *structurer, const Label *label, Block *declarations, Block *output)
{
    Module *module = structurer->module;
    Span span = label->statement->span;
    if (label->slot < MOST_FLAGS) {
        ir_append(module, declarations, ir_declare(module, label->flag, ir_bool(module, false, span)));
        structurer->slots[label->slot] = NULL;
        return 1U << label->slot;
    }
    if (--structurer->numbered_labels) {
        Expression *is_here = ir_binary(module, OPERATION_EQUAL, ir_read(module, label->flag, span),
                                        ir_integer(module, label->flag->type, label->position, span));
        output = &ir_append(module, output, ir_if(module, is_here))->body;
    }
    ir_append(module, output, assign_flag(structurer, label->flag, 0, span));
    return structurer->numbered_labels ? 0 : BY_NUMBER;
}

static void break_if_set(Structurer *structurer, Flags flags, Breakable *around, Block *output)
{
    if (!flags)
        return;
    Module *module = structurer->module;
    Statement *test = ir_append(module, output, ir_if(module, any_is_set(structurer, flags)));
    ir_append(module, &test->body, ir_statement(module, STATEMENT_BREAK, test->span));
    around->broken_with |= flags;
}

/* Keeps the next statement from the threads that are on their way past it. Those that are leaving the loop or
 * switch break at once. Returns the `if` that stops the others, or NULL if there are none. */
static Statement *append_guard(Structurer *structurer, Flags *pending, Breakable *around, Block *output)
{
    Module *module = structurer->module;
    Flags leaving = 0;
    for (unsigned slot = 0; slot < MOST_FLAGS; slot++)
        if ((*pending >> slot & 1) && structurer->slots[slot]->depth < around->depth)
            leaving |= 1U << slot;
    break_if_set(structurer, leaving, around, output);
    *pending &= ~leaving;
    return *pending
               ? ir_append(module, output, ir_if(module, negation(module, any_is_set(structurer, *pending))))
               : NULL;
}

static Flags lower_block(Structurer *structurer, Block *block, const Label *follower, Breakable *around);

/* A loop that begins with `if (c) break;` is a `while`. */
static void take_leading_test(Module *module, Statement *loop)
{
    const Statement *test = loop->body.count && !loop->value ? loop->body.items[0] : NULL;
    if (!test || test->kind != STATEMENT_IF || test->otherwise.count || test->body.count != 1 ||
        test->body.items[0]->kind != STATEMENT_BREAK)
        return;
    loop->value = negation(module, test->value);
    loop->tests_last = false;
    loop->body = (Block){loop->body.items + 1, loop->body.count - 1, loop->body.count - 1};
}

static Flags lower_breakable(Structurer *structurer, Statement *statement, const Label *follower,
                             const Breakable *around)
{
    bool is_loop = statement->kind == STATEMENT_LOOP;
    Breakable inner = {.break_to = follower,
                       .continue_to =
                           is_loop ? label_of(structurer, LIST_LAST(&statement->body)) : around->continue_to,
                       .depth = around->depth + 1};
    Block *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++) {
        Flags flags = lower_block(structurer, part, NULL, &inner);
        if (part != &statement->step)
            break_if_set(structurer, flags, &inner, part);
    }
    if (is_loop)
        take_leading_test(structurer->module, statement);
    return inner.broken_with;
}

static Flags lower_statement(Structurer *structurer, Statement *statement, const Label *follower,
                             Breakable *around, Block *output)
{
    const JumpSite *site = site_of(structurer, statement);
    if (site)
        return lower_jump(structurer, site, around, output);
    ir_append(structurer->module, output, statement);
    if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH)
        return lower_breakable(structurer, statement, follower, around);
    Flags flags = 0;
    Block *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++)
        flags |= lower_block(structurer, part, follower, around);
    if (!statement->body.count && statement->otherwise.count) {
        statement->value = negation(structurer->module, statement->value);
        statement->body = statement->otherwise;
        statement->otherwise = (Block){0};
    }
    return flags;
}

/* The index of the first label from `start` on that has a jump at or before `position`, or else the block's
 * length. Returns 0 if that is too far away. */
static size_t find_join(const Structurer *structurer, const Block *block, size_t start, uint32_t position)
{
    for (size_t index = start; index <= start + LONGEST_ARM; index++) {
        const Label *label = index < block->count ? label_of(structurer, block->items[index]) : NULL;
        if (index == block->count || (label && label->sites.first <= position))
            return index;
    }
    return 0;
}

static const Label *label_at(const Structurer *structurer, const Block *block, size_t index,
                             const Label *follower)
{
    return index < block->count ? label_of(structurer, block->items[index]) : follower;
}

static void append_range(Module *module, Block *output, const Block *block, size_t start, size_t end)
{
    for (size_t index = start; index < end; index++)
        ir_append(module, output, block->items[index]);
}

/* Where one arm of an `if` ends by jumping over the statements that follow, they move into the other arm. If
 * that jump is the only way to its label, what follows the label moves into the first arm as well. Returns
 * the index of the next statement that stays. */
static size_t fill_arms(Structurer *structurer, const Block *block, size_t index, const Label *follower,
                        const Breakable *around)
{
    Statement *choice = block->items[index];
    if (choice->kind != STATEMENT_IF || structurer->nested_arms == MOST_NESTED_ARMS)
        return index + 1;
    for (size_t side = 0; side < 2; side++) {
        Block *arm = statement_block(choice, side);
        const JumpSite *site = arm->count ? site_of(structurer, LIST_LAST(arm)) : NULL;
        if (!site || is_direct(site, around))
            continue;
        const Label *target = site->target;
        size_t middle = find_join(structurer, block, index + 1, site->position);
        if (!middle || label_at(structurer, block, middle, follower) != target)
            continue;
        append_range(structurer->module, statement_block(choice, !side), block, index + 1, middle);
        bool is_only_way = middle < block->count && target->sites.first == target->sites.last &&
                           site_of(structurer, block->items[middle - 1]);
        size_t end = is_only_way ? find_join(structurer, block, middle + 1, target->position) : 0;
        if (!end)
            return middle;
        arm->count--;
        append_range(structurer->module, arm, block, middle + 1, end);
        return end;
    }
    return index + 1;
}

static Flags lower_block(Structurer *structurer, Block *block, const Label *follower, Breakable *around)
{
    Module *module = structurer->module;
    Block declarations = {0}, output = {0};
    /* The `if` that tests the pending flags, while more statements can be added to it. */
    Statement *guard = NULL;
    Flags pending = 0;
    for (size_t index = 0, next; index < block->count; index = next) {
        Statement *statement = block->items[index];
        const Label *label = label_of(structurer, statement);
        const JumpSite *site = site_of(structurer, statement);
        next = index + 1;
        if (label && label->flag) {
            pending &= ~lower_label(structurer, label, &declarations, &output);
            guard = NULL;
        }
        if (label || (site && site->target == label_at(structurer, block, next, follower)))
            continue;
        if (!guard)
            guard = append_guard(structurer, &pending, around, &output);
        unsigned nesting = structurer->nesting, nested_arms = structurer->nested_arms;
        next = fill_arms(structurer, block, index, follower, around);
        structurer->nested_arms += next != index + 1;
        structurer->nesting += guard != NULL;
        descend(structurer, statement->span);
        Flags flags = lower_statement(structurer, statement, label_at(structurer, block, next, follower),
                                      around, guard ? &guard->body : &output);
        structurer->nesting = nesting;
        structurer->nested_arms = nested_arms;
        pending |= flags;
        if (flags)
            guard = NULL;
    }
    ir_append_block(module, &declarations, &output);
    *block = declarations;
    return pending;
}

void lower_forward_jumps(Structurer *structurer, Block *body)
{
    Module *module = structurer->module;
    merge_labels(structurer, body, NULL, 0);
    number_jumps(structurer, body);
    lower_block(structurer, body, NULL, &(Breakable){0});
    if (structurer->number) {
        Block output = {0};
        Variable *number = structurer->number;
        ir_append(module, &output, ir_declare(module, number, ir_zero(module, number->type, number->span)));
        ir_append_block(module, &output, body);
        *body = output;
    }
}
