/* The first step of jumps.c: opens each statement that a `goto` enters.
 *
 * A loop or a block is spread out in the block around it, and an arm or a case moves there and leaves a jump
 * behind. Comparing positions tells whether a jump comes from outside, so one walk is enough.
 *
 * Gives: every label is in a block that encloses its jumps, and `break` and `continue` are jumps too.
 */
#include "parser/irgen/structurer.h"

/* For a run of statements: where the jumps to its labels are, and where its own jumps lead. */
typedef struct {
    PositionRange sources, targets;
} JumpRanges;

typedef struct {
    Label *break_to, *continue_to;
} Exits;

/* Whether the extent reaches outside the statements that have been read since `start`. */
static bool reaches_outside(const Structurer *structurer, PositionRange extent, uint32_t start)
{
    return extent.first <= start || extent.last > structurer->position;
}

static void open_loop(Structurer *structurer, const Statement *loop, Label *end, Block *output)
{
    Module *module = structurer->module;
    Label *head = new_label(structurer, loop->span);
    ir_append(module, output, head->statement);
    if (may_be(loop->value, false) && !loop->tests_last)
        append_jump(structurer, &ir_append(module, output, ir_if(module, loop->value))->otherwise, end,
                    loop->value->span);
    ir_append_block(module, output, &loop->body);
    ir_append_block(module, output, &loop->step);
    if (may_be(loop->value, false) && loop->tests_last)
        output = &ir_append(module, output, ir_if(module, loop->value))->body;
    append_jump(structurer, output, head, loop->span);
}

/* Moves an arm or a case to `moved`, and leaves a jump to it. Returns whether the next case must follow. */
static bool move_arm(Structurer *structurer, const Statement *choice, Block *arm, Label *end, Block *moved)
{
    Label *start = new_label(structurer, choice->span);
    bool falls = choice->kind == STATEMENT_SWITCH && !(arm->count && is_jump(structurer, LIST_LAST(arm)));
    if (!moved->count)
        append_jump(structurer, moved, end, choice->span);
    ir_append(structurer->module, moved, start->statement);
    ir_append_block(structurer->module, moved, arm);
    if (!falls)
        append_jump(structurer, moved, end, choice->span);
    *arm = (Block){0};
    append_jump(structurer, arm, start, choice->span);
    return falls;
}

static void open_block(Structurer *structurer, Block *block, Exits exits, JumpRanges *traffic);

/* Afterwards a label follows the statement, and another ends the body of a loop. */
static void open_compound(Structurer *structurer, Statement *statement, Exits exits, Block *output,
                          JumpRanges *traffic)
{
    Module *module = structurer->module;
    bool is_loop = statement->kind == STATEMENT_LOOP, is_opened = false, falls = false;
    Label *end = new_label(structurer, statement->span);
    if (is_loop || statement->kind == STATEMENT_SWITCH)
        exits.break_to = end;
    if (is_loop)
        exits.continue_to = new_label(structurer, statement->span);
    Block moved = {0}, *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++) {
        uint32_t start = structurer->position;
        JumpRanges inner = {NOWHERE, NOWHERE};
        open_block(structurer, part, exits, &inner);
        *traffic = (JumpRanges){join(traffic->sources, inner.sources), join(traffic->targets, inner.targets)};
        bool is_entered = reaches_outside(structurer, inner.sources, start);
        /* A jump out of a loop's step opens the loop too. */
        if (is_loop || statement->kind == STATEMENT_BLOCK)
            is_opened |=
                is_entered || (part == &statement->step && reaches_outside(structurer, inner.targets, start));
        else if (is_entered || falls)
            falls = move_arm(structurer, statement, part, end, &moved);
    }
    if (is_loop)
        ir_append(module, &statement->body, exits.continue_to->statement);
    if (!is_opened)
        ir_append(module, output, statement);
    else if (is_loop)
        open_loop(structurer, statement, end, output);
    else
        ir_append_block(module, output, &statement->body);
    ir_append_block(module, output, &moved);
    ir_append(module, output, end->statement);
}

static void open_block(Structurer *structurer, Block *block, Exits exits, JumpRanges *traffic)
{
    Block output = {0};
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        const Label *label = label_of(structurer, statement);
        const JumpSite *site = site_of(structurer, statement);
        structurer->position++;
        if (label) {
            traffic->sources = join(traffic->sources, label->sites);
            ir_append(structurer->module, &output, label->statement);
        } else if (site) {
            uint32_t target = site->target->position;
            traffic->targets = join(traffic->targets, (PositionRange){target, target});
            ir_append(structurer->module, &output, statement);
        } else if (statement->kind == STATEMENT_BREAK) {
            append_jump(structurer, &output, exits.break_to, statement->span);
        } else if (statement->kind == STATEMENT_CONTINUE) {
            append_jump(structurer, &output, exits.continue_to, statement->span)->is_continue = true;
        } else if (!statement_block(statement, 0)) {
            ir_append(structurer->module, &output, statement);
        } else if (statement->kind != STATEMENT_BLOCK || statement->body.count) {
            open_compound(structurer, statement, exits, &output, traffic);
        }
    }
    *block = output;
}

void open_entered_statements(Structurer *structurer, Block *body)
{
    open_block(structurer, body, (Exits){0}, &(JumpRanges){NOWHERE, NOWHERE});
}
