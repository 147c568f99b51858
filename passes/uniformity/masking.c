/* Rewrites statements so that every thread runs through each barrier, active or not.
 *
 *     if (i >= n) return;            bool active = true;
 *     tile[t] = in[i];               if (i >= n) active = false;
 *     barrier();                     if (active) tile[t] = in[i];
 *     out[i] = tile[t ^ 1];          barrier();
 *                                    if (active) out[i] = tile[t ^ 1];
 *
 * A jump clears flags. A varying branch that holds a barrier gives way to a flag for each arm, and a varying
 * loop runs until a vote finds no thread active. Each run of statements between barriers gets one guard.
 */
#include "passes/uniformity/masking.h"

#include "ir/build.h"
#include "ir/query.h"

typedef enum {
    ACTIVITY_ALL,     /* every thread runs this code, and is active */
    ACTIVITY_GUARDED, /* only active threads run it, so it can hold no barrier */
    ACTIVITY_SOME,    /* every thread runs it, and at least one is active */
    ACTIVITY_UNKNOWN, /* every thread that gets here runs it */
} Activity;

/* Which threads run a piece of code. */
typedef struct {
    const Mask *mask;
    Activity activity;
    /* The kinds of jump that are rewritten to clear flags. The others stay as they are. */
    unsigned masked_jumps;
} ActiveThreads;

static Block mask_block(MaskRewriter *rewriter, const Block *block, ActiveThreads threads);

/* ---- Flags ---- */

static Expression *read_flag(const MaskRewriter *rewriter, const Mask *mask, Span span)
{
    return ir_read(rewriter->module, mask->flag, span);
}

/* `condition` for the active threads, and false for the rest. NULL stands for true. */
static Expression *while_active(const MaskRewriter *rewriter, ActiveThreads threads, Expression *condition,
                                Span span)
{
    if (threads.activity == ACTIVITY_ALL)
        return condition ? condition : ir_bool(rewriter->module, true, span);
    Expression *flag = read_flag(rewriter, threads.mask, span);
    return condition ? ir_binary(rewriter->module, OPERATION_AND, flag, condition) : flag;
}

/* A named variable rather than a temporary, since whoever reads the emitted code should see it. */
static Variable *declare(const MaskRewriter *rewriter, Block *output, const char *name, Expression *value)
{
    Variable *variable = ir_variable(rewriter->module, name, value->type, STORAGE_LOCAL, value->span);
    ir_append(rewriter->module, output, ir_declare(rewriter->module, variable, value));
    return variable;
}

static ActiveThreads under(const Mask *mask, Activity activity)
{
    return (ActiveThreads){mask, activity, ALL_JUMPS};
}

static Statement *conditional(const MaskRewriter *rewriter, Expression *condition, Statement *statement)
{
    Statement *branch = ir_if(rewriter->module, condition);
    ir_append(rewriter->module, &branch->body, statement);
    return branch;
}

static Statement *break_unless(const MaskRewriter *rewriter, Expression *condition)
{
    return conditional(rewriter, ir_unary(rewriter->module, OPERATION_NOT, condition),
                       ir_statement(rewriter->module, STATEMENT_BREAK, condition->span));
}

/* ---- Jumps out of code that holds no barrier ---- */

static bool is_jump(const Statement *statement)
{
    return statement->kind >= STATEMENT_BREAK;
}

static void clear_flags(MaskRewriter *rewriter, Statement *jump, const Mask *mask, Block *output)
{
    Module *module = rewriter->module;
    if (jump->value)
        ir_append(module, output, ir_assign(module, rewriter->result, jump->value));
    unsigned kind = plan_statement_traits(&rewriter->plan, jump).jumps;
    for (; mask; mask = mask->catches == kind ? NULL : mask->outer)
        ir_append(module, output, ir_assign(module, mask->flag, ir_bool(module, false, jump->span)));
}

/* Rewrites a statement inside a loop or a switch that keeps its form. A masked jump out of that construct
 * clears its flags and becomes a break. */
static void break_out(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads, Block *output);

static void break_out_of_blocks(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads)
{
    if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH)
        threads.masked_jumps &= statement->kind == STATEMENT_LOOP ? JUMP_RETURN : ~(unsigned)JUMP_BREAK;
    Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++) {
        Block rewritten = {0};
        for (size_t inner = 0; inner < block->count; inner++)
            break_out(rewriter, block->items[inner], threads, &rewritten);
        *block = rewritten;
    }
}

static void break_out(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads, Block *output)
{
    Module *module = rewriter->module;
    if (!(plan_statement_traits(&rewriter->plan, statement).jumps & threads.masked_jumps)) {
        ir_append(module, output, statement);
    } else if (is_jump(statement)) {
        clear_flags(rewriter, statement, threads.mask, output);
        ir_append(module, output, ir_statement(module, STATEMENT_BREAK, statement->span));
    } else {
        break_out_of_blocks(rewriter, ir_append(module, output, statement), threads);
        if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH)
            ir_append(module, output,
                      break_unless(rewriter, read_flag(rewriter, threads.mask, statement->span)));
    }
}

static void mask_jumps(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads, Block *output)
{
    if (is_jump(statement)) {
        clear_flags(rewriter, statement, threads.mask, output);
        return;
    }
    ir_append(rewriter->module, output, statement);
    threads.activity = ACTIVITY_GUARDED;
    if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH) {
        break_out_of_blocks(rewriter, statement, threads);
    } else {
        statement->body = mask_block(rewriter, &statement->body, threads);
        statement->otherwise = mask_block(rewriter, &statement->otherwise, threads);
    }
}

/* ---- Branches that hold barriers ---- */

/* A warp barrier for only some lanes is not plain: merged with another, it would join lanes that it left out.
 */
static bool is_plain_barrier(const Statement *statement)
{
    const Expression *call = statement->value;
    return expression_is_builtin(call, BUILTIN_BARRIER) ||
           (expression_is_builtin(call, BUILTIN_WARP_BARRIER) &&
            (call->lane_rule == LANES_WHOLE_WARP || warp_mask_is_full(call)));
}

/* The merged barrier orders only the spaces that both did. `merged` is NULL for the first. */
static Statement *merge_barriers(Statement *merged, Statement *next)
{
    if (!merged)
        return next;
    merged->value->memory.fenced &= next->value->memory.fenced;
    merged->value->memory.is_assumed |= next->value->memory.is_assumed;
    return merged;
}

/* Interleaves the arms of a branch, so that the first barriers of all the arms become one barrier, and so on.
 * An author who puts a barrier in each arm means that the code after it sees what the other arms did before
 * it. */
static void interleave(const MaskRewriter *rewriter, Block *arms, size_t count, Block *output)
{
    while (count > 0) {
        Statement *barrier = NULL;
        size_t unfinished = 0;
        for (size_t index = 0; index < count; index++) {
            Block arm = arms[index];
            for (; arm.count > 0 && !is_plain_barrier(arm.items[0]); arm.count--)
                ir_append(rewriter->module, output, *arm.items++);
            if (arm.count == 0)
                continue;
            barrier = merge_barriers(barrier, arm.items[0]);
            arms[unfinished++] = (Block){arm.items + 1, arm.count - 1, 0};
        }
        if (barrier)
            ir_append(rewriter->module, output, barrier);
        count = unfinished;
    }
}

static void flatten_if(MaskRewriter *rewriter, Statement *branch, ActiveThreads threads, Block *output)
{
    Span span = branch->span;
    Mask taken = {declare(rewriter, output, "taken", while_active(rewriter, threads, branch->value, span)), 0,
                  threads.mask};
    Block arms[2] = {mask_block(rewriter, &branch->body, under(&taken, ACTIVITY_UNKNOWN))};
    if (branch->otherwise.count > 0) {
        Expression *skipped = ir_unary(rewriter->module, OPERATION_NOT, read_flag(rewriter, &taken, span));
        Mask other = {declare(rewriter, output, "not_taken", while_active(rewriter, threads, skipped, span)),
                      0, threads.mask};
        arms[1] = mask_block(rewriter, &branch->otherwise, under(&other, ACTIVITY_UNKNOWN));
    }
    interleave(rewriter, arms, 2, output);
}

/* Reduces a switch to one that only finds the number of the case, which is 0 for none. */
static Variable *choose_case(const MaskRewriter *rewriter, const Statement *original, ActiveThreads threads,
                             Block *output)
{
    Module *module = rewriter->module;
    const Type *type = type_scalar(TYPE_INT);
    Variable *chosen = declare(rewriter, output, "chosen", ir_zero(module, type, original->span));
    Statement *chooser = ir_statement(module, STATEMENT_SWITCH, original->span);
    chooser->value = original->value;
    for (size_t index = 0; index < original->cases.count; index++) {
        Case choice = original->cases.items[index];
        choice.body = (Block){0};
        ir_append(module, &choice.body,
                  ir_assign(module, chosen, ir_integer(module, type, (int64_t)index + 1, choice.span)));
        ir_append(module, &choice.body, ir_statement(module, STATEMENT_BREAK, choice.span));
        LIST_PUSH(module->context, &chooser->cases, choice);
    }
    if (threads.activity != ACTIVITY_ALL)
        chooser = conditional(rewriter, read_flag(rewriter, threads.mask, original->span), chooser);
    ir_append(module, output, chooser);
    return chosen;
}

/* Cases that fall through into one another make one arm. Its flag is set for more threads at each label. */
static void flatten_switch(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads, Block *output)
{
    Module *module = rewriter->module;
    Variable *chosen = choose_case(rewriter, statement, threads, output);
    Block *arms = NEW_ARRAY(module->context, Block, statement->cases.count);
    size_t count = 0;
    Mask mask = {NULL, JUMP_BREAK, threads.mask};
    for (size_t index = 0; index < statement->cases.count; index++) {
        Block body = statement->cases.items[index].body;
        Span span = statement->cases.items[index].span;
        Expression *enters = ir_binary(module, OPERATION_EQUAL, ir_read(module, chosen, span),
                                       ir_integer(module, chosen->type, (int64_t)index + 1, span));
        if (mask.flag)
            ir_append(module, &arms[count - 1],
                      ir_assign(module, mask.flag,
                                ir_binary(module, OPERATION_OR, read_flag(rewriter, &mask, span), enters)));
        else
            mask.flag = declare(rewriter, &arms[count++], "in_case", enters);
        bool falls_through = body.count == 0 || !is_jump(LIST_LAST(&body));
        body.count -= !falls_through && LIST_LAST(&body)->kind == STATEMENT_BREAK;
        Block masked = mask_block(rewriter, &body, under(&mask, ACTIVITY_UNKNOWN));
        ir_append_block(module, &arms[count - 1], &masked);
        if (!falls_through)
            mask.flag = NULL;
    }
    interleave(rewriter, arms, count, output);
}

/* ---- Loops that hold barriers ---- */

static Block mask_trip(MaskRewriter *rewriter, const Statement *loop, ActiveThreads threads)
{
    StatementTraits traits = plan_block_traits(&rewriter->plan, &loop->body);
    Block trip = {0};
    Mask mask = {NULL, JUMP_CONTINUE, threads.mask};
    if ((threads.activity == ACTIVITY_ALL ? traits.divergent_jumps : traits.jumps) & JUMP_CONTINUE) {
        mask.flag = declare(rewriter, &trip, "in_trip", while_active(rewriter, threads, NULL, loop->span));
        threads.mask = &mask;
    }
    Block body = mask_block(rewriter, &loop->body, threads);
    ir_append_block(rewriter->module, &trip, &body);
    return trip;
}

static void vote_on_loop(MaskRewriter *rewriter, Statement *loop, ActiveThreads threads, Block *output)
{
    Module *module = rewriter->module;
    Span span = loop->span;
    Mask mask = {declare(rewriter, output, "looping", while_active(rewriter, threads, NULL, span)),
                 JUMP_BREAK, threads.mask};
    ActiveThreads inside = under(&mask, ACTIVITY_UNKNOWN);
    Statement *test =
        loop->value ? ir_assign(module, mask.flag, while_active(rewriter, inside, loop->value, span)) : NULL;
    Block *body = &ir_append(module, output, ir_statement(module, STATEMENT_LOOP, span))->body;
    if (test && !loop->tests_last)
        ir_append(module, body, test);
    ir_append(module, body, break_unless(rewriter, mask_vote(rewriter, body, mask.flag, span)));
    Block trip = mask_trip(rewriter, loop, under(&mask, ACTIVITY_SOME)),
          step = mask_block(rewriter, &loop->step, inside);
    ir_append_block(module, body, &trip);
    ir_append_block(module, body, &step);
    if (test && loop->tests_last)
        ir_append(module, body, test);
}

/* The loop that a statement is, or that it wraps as `for` does. */
static Statement *loop_within(Statement *statement)
{
    if (statement->kind == STATEMENT_BLOCK && statement->body.count > 0)
        statement = LIST_LAST(&statement->body);
    return statement->kind == STATEMENT_LOOP ? statement : NULL;
}

/* ---- Any statement that holds a barrier ---- */

static void mask_barrier(MaskRewriter *rewriter, Statement *statement, const Mask *mask, Block *output)
{
    Module *module = rewriter->module;
    mask_action(rewriter, output, statement->value, mask->flag);
    if (statement->kind == STATEMENT_STORE) {
        statement->value = ir_spill(module, output, "result", statement->value);
        statement = conditional(rewriter, read_flag(rewriter, mask, statement->span), statement);
    }
    ir_append(module, output, statement);
}

/* Rewrites the blocks of a statement that keeps its form, because every thread takes the same path through
 * it. */
static void mask_inside(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads, Block *output)
{
    Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++)
        *block = statement->kind == STATEMENT_LOOP && block == &statement->body
                     ? mask_trip(rewriter, statement, threads)
                     : mask_block(rewriter, block, threads);
    /* A plain block is flattened, or it would hide its barriers from interleave(). */
    if (statement->kind == STATEMENT_BLOCK && threads.activity != ACTIVITY_ALL && !loop_within(statement))
        ir_append_block(rewriter->module, output, &statement->body);
    else
        ir_append(rewriter->module, output, statement);
}

static void mask_around_barriers(MaskRewriter *rewriter, Statement *statement, ActiveThreads threads,
                                 Block *output)
{
    RepairPlan *plan = &rewriter->plan;
    bool is_converged = threads.activity == ACTIVITY_ALL;
    Statement *loop = loop_within(statement);
    if (threads.activity == ACTIVITY_UNKNOWN && loop && plan_can_speculate(plan, loop)) {
        /* The loop is skipped if no thread is active, since its bounds may then be garbage and it might never
         * end. */
        Expression *anyone = mask_vote(rewriter, output, threads.mask->flag, loop->span);
        output = &ir_append(rewriter->module, output, ir_if(rewriter->module, anyone))->body;
        threads.activity = ACTIVITY_SOME;
    }
    if (statement->kind < STATEMENT_BLOCK) {
        if (is_converged)
            ir_append(rewriter->module, output, statement);
        else
            mask_barrier(rewriter, statement, threads.mask, output);
    } else if (statement->kind == STATEMENT_BLOCK ||
               (is_converged ? !plan_may_diverge(plan, statement) : plan_can_speculate(plan, statement))) {
        mask_inside(rewriter, statement, threads, output);
    } else if (statement->kind == STATEMENT_IF) {
        flatten_if(rewriter, statement, threads, output);
    } else if (statement->kind == STATEMENT_SWITCH) {
        flatten_switch(rewriter, statement, threads, output);
    } else {
        vote_on_loop(rewriter, statement, threads, output);
    }
}

/* ---- Runs of statements under one guard ---- */

typedef struct {
    MaskRewriter *rewriter;
    const Block *source;
    Map last_uses; /* Variable -> the item of `source` that last mentions it */
    Statement *const *visited;
    const Mask *mask;
    Block pending, output;
} GuardedRuns;

static void note_use(Expression *expression, void *data)
{
    GuardedRuns *runs = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        map_put(runs->rewriter->module->context, &runs->last_uses, expression->variable, runs->visited);
}

static bool is_used_from(GuardedRuns *runs, const Variable *variable, size_t next)
{
    if (next == runs->source->count)
        return false;
    Statement *const *end = runs->source->items + runs->source->count;
    if (!runs->visited)
        for (runs->visited = runs->source->items + next; runs->visited < end; runs->visited++)
            visit_statement(*runs->visited, &(Visitor){.expression = note_use, .data = runs});
    Statement *const *last_use = map_get(&runs->last_uses, variable);
    return (last_use && last_use >= runs->source->items + next) ||
           map_get(&runs->rewriter->plan.address_taken, variable);
}

/* Moves a declaration out in front of the guard. Returns what is left to do inside, if anything. */
static Statement *hoist(GuardedRuns *runs, Statement *declaration)
{
    Module *module = runs->rewriter->module;
    Variable *variable = declaration->variable;
    Expression *value = declaration->value;
    ir_append(module, &runs->output, declaration);
    if (!value || plan_is_speculatable(&runs->rewriter->plan, value))
        return NULL;
    variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    declaration->value = ir_zero(module, variable->type, value->span);
    return ir_assign(module, variable, value);
}

static Statement *guard(const MaskRewriter *rewriter, const Mask *mask, Block statements)
{
    Statement *first = statements.items[0];
    Expression *flag = read_flag(rewriter, mask, first->span);
    if (statements.count == 1 && first->kind == STATEMENT_IF && first->otherwise.count == 0) {
        first->value = ir_binary(rewriter->module, OPERATION_AND, flag, first->value);
        return first;
    }
    Statement *branch = ir_if(rewriter->module, flag);
    branch->body = statements;
    return branch;
}

/* Puts the pending statements under their guard. `next` is the first item of the source that follows them. */
static void end_run(GuardedRuns *runs, size_t next)
{
    Module *module = runs->rewriter->module;
    Block guarded = {0};
    for (size_t index = 0; index < runs->pending.count; index++) {
        Statement *statement = runs->pending.items[index];
        if (statement->variable && is_used_from(runs, statement->variable, next))
            statement = hoist(runs, statement);
        if (statement)
            ir_append(module, &guarded, statement);
    }
    if (guarded.count > 0)
        ir_append(module, &runs->output, guard(runs->rewriter, runs->mask, guarded));
    runs->pending.count = 0;
}

static void mask_statement(GuardedRuns *runs, size_t index, ActiveThreads *threads)
{
    MaskRewriter *rewriter = runs->rewriter;
    Statement *statement = runs->source->items[index];
    StatementTraits traits = plan_statement_traits(&rewriter->plan, statement);
    bool is_converged = threads->activity == ACTIVITY_ALL, needs_guard = threads->activity >= ACTIVITY_SOME;
    unsigned masked_jumps = (is_converged ? traits.divergent_jumps : traits.jumps) & threads->masked_jumps;
    Block *run = needs_guard ? &runs->pending : &runs->output;
    if (traits.has_barrier) {
        end_run(runs, index);
        mask_around_barriers(rewriter, statement, *threads, &runs->output);
    } else if (masked_jumps) {
        mask_jumps(rewriter, statement, (ActiveThreads){threads->mask, threads->activity, masked_jumps}, run);
        end_run(runs, index + 1);
    } else if (needs_guard && plan_can_speculate(&rewriter->plan, statement)) {
        if (statement->kind == STATEMENT_STORE)
            end_run(runs, index);
        ir_append(rewriter->module, &runs->output, statement);
    } else if (needs_guard && statement->value && statement->variable &&
               statement->variable->type->kind == TYPE_ARRAY) {
        /* An array is initialised where it is declared, or not at all. */
        end_run(runs, index);
        statement->value = mask_value(rewriter, statement->value, threads->mask->flag);
        ir_append(rewriter->module, &runs->output, statement);
    } else {
        ir_append(rewriter->module, run, statement);
    }
    if (masked_jumps)
        threads->activity = ACTIVITY_UNKNOWN;
}

static Block mask_block(MaskRewriter *rewriter, const Block *block, ActiveThreads threads)
{
    GuardedRuns runs = {.rewriter = rewriter, .source = block, .mask = threads.mask};
    for (size_t index = 0; index < block->count; index++)
        mask_statement(&runs, index, &threads);
    end_run(&runs, block->count);
    return runs.output;
}

Block mask_body(MaskRewriter *rewriter, Variable *active)
{
    Module *module = rewriter->module;
    const Function *function = rewriter->plan.function;
    Block head = function->body;
    head.count = rewriter->plan.head_count;
    Mask mask = {active, JUMP_RETURN, NULL};
    ActiveThreads threads = under(&mask, active ? ACTIVITY_UNKNOWN : ACTIVITY_ALL);
    GuardedRuns runs = {.rewriter = rewriter, .source = &function->body, .mask = &mask};
    if (!active && plan_block_traits(&rewriter->plan, &head).divergent_jumps)
        mask.flag = declare(rewriter, &runs.output, "active", ir_bool(module, true, function->span));
    if (mask.flag && function->result->kind != TYPE_VOID)
        rewriter->result =
            declare(rewriter, &runs.output, "result", ir_zero(module, function->result, function->span));

    for (size_t index = 0; index < head.count; index++)
        mask_statement(&runs, index, &threads);
    for (size_t index = head.count; index < function->body.count; index++)
        ir_append(module, threads.activity == ACTIVITY_ALL ? &runs.output : &runs.pending,
                  function->body.items[index]);
    end_run(&runs, function->body.count);
    if (rewriter->result)
        ir_append(module, &runs.output, ir_statement(module, STATEMENT_RETURN, function->span))->value =
            ir_read(module, rewriter->result, function->span);
    return runs.output;
}
