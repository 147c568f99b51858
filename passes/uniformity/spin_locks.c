/* Spin locks: loops in which a thread waits for another to change memory.
 *
 * Threads wait for each other only at barriers, and blocks may run one after another, so the awaited thread
 * may never get its turn. A loop is recognised when it holds no barrier and its exit hangs on one of these,
 * at an address that the loop does not change:
 * - an exchange, or a compare-and-swap, with the same operands in every round (taking a lock);
 * - a load, or an atomic with 0, while nothing else in the loop makes progress (waiting for a flag).
 * A compare-and-swap that retries with a fresh value waits for no one, and neither does a work queue.
 */
#include "passes/passes.h"

#include "ir/query.h"
#include "support/diagnostics.h"

/* Waiting loops are short. Looking only at short ones keeps the time linear. */
enum { MOST_STATEMENTS = 24 };

typedef struct {
    Context *context;
    Statement *statements[MOST_STATEMENTS];
    size_t ends[MOST_STATEMENTS]; /* where the statements of the block that holds each one end */
    size_t count;
} SmallLoop;

static bool gather(SmallLoop *loop, Statement *statement)
{
    if (loop->count == MOST_STATEMENTS)
        return false;
    loop->statements[loop->count++] = statement;
    const Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++) {
        const size_t start = loop->count;
        for (size_t inner = 0; inner < block->count; inner++)
            if (!gather(loop, block->items[inner]))
                return false;
        for (size_t inner = start; inner < loop->count; inner++)
            if (!loop->ends[inner])
                loop->ends[inner] = loop->count;
    }
    return true;
}

static bool is_assigned(const SmallLoop *loop, const Variable *variable)
{
    for (size_t index = 0; index < loop->count; index++)
        if (statement_variable(loop->statements[index]) == variable)
            return true;
    return false;
}

static bool mentions(const Expression *expression, const Variable *variable)
{
    for (uint32_t index = 0; index < expression->operand_count; index++)
        if (mentions(expression->operands[index], variable))
            return true;
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

static bool has_fixed_operands(const SmallLoop *loop, const Expression *expression)
{
    for (uint32_t index = 0; index < expression->operand_count; index++)
        if (!has_fixed_operands(loop, expression->operands[index]))
            return false;
    return expression->kind != EXPRESSION_VARIABLE || !variable_is_private(expression->variable) ||
           !is_assigned(loop, expression->variable);
}

static bool is_reset(const SmallLoop *loop, const Variable *variable, size_t at, unsigned depth);

/* Whether the statement `at` finds the same value in every round. `depth` counts the variables that the
 * search has passed through; what those took from memory is fresh each time. */
static bool is_repeated(const SmallLoop *loop, const Expression *expression, size_t at, unsigned depth)
{
    const Variable *variable =
        expression->kind == EXPRESSION_LOAD ? place_variable(expression->operands[0]) : NULL;
    const bool reads_memory =
        expression->kind == EXPRESSION_LOAD && !(variable && variable_is_private(variable));
    if (depth > 0 && (reads_memory || expression_is_action(expression)))
        return false;
    for (uint32_t index = 0; index < expression->operand_count; index++)
        if (!is_repeated(loop, expression->operands[index], at, depth))
            return false;
    return expression->kind != EXPRESSION_VARIABLE || has_fixed_operands(loop, expression) ||
           is_reset(loop, expression->variable, at, depth + 1);
}

/* Whether the last assignment before the statement `at`, perhaps in the round before, is sure to run, and
 * gives the variable the same value each time. So it is with the `expected` of a compare_exchange() that
 * takes a lock. */
static bool is_reset(const SmallLoop *loop, const Variable *variable, size_t at, unsigned depth)
{
    enum { MOST_DEPTH = 4 };
    size_t last = at;
    do
        last = (last + loop->count - 1) % loop->count;
    while (statement_variable(loop->statements[last]) != variable);
    const Statement *statement = loop->statements[last];
    bool is_sure = last < at && at < loop->ends[last];
    const Statement *whole = loop->statements[0];
    for (size_t index = 0; index < whole->body.count + whole->step.count; index++)
        is_sure |= statement == (index < whole->body.count ? whole->body.items[index]
                                                           : whole->step.items[index - whole->body.count]);
    if (!is_sure || depth > MOST_DEPTH ||
        (statement->target && statement->target->kind != EXPRESSION_VARIABLE))
        return false;
    if (statement->value)
        return is_repeated(loop, statement->value, last, depth);
    /* An object, such as an atomic_ref, is what its constructor makes of the other arguments. */
    const Expression *call = last + 1 < loop->count ? loop->statements[last + 1]->value : NULL;
    if (variable->type->kind != TYPE_STRUCT || !call || call->kind != EXPRESSION_CALL ||
        call->operand_count == 0 || !mentions(call->operands[0], variable))
        return false;
    for (uint32_t index = 1; index < call->operand_count; index++)
        if (!is_repeated(loop, call->operands[index], last, depth))
            return false;
    return true;
}

static bool takes_lock(const SmallLoop *loop, size_t at)
{
    const Expression *action = loop->statements[at]->value;
    return (expression_is_builtin(action, BUILTIN_ATOMIC_CAS) ||
            expression_is_builtin(action, BUILTIN_ATOMIC_EXCHANGE)) &&
           is_repeated(loop, action, at, 0);
}

static bool is_atomic_read(const Expression *action)
{
    if (expression_is_builtin(action, BUILTIN_ATOMIC_LOAD))
        return true;
    if (!expression_has_effect(action, EFFECT_ATOMIC) || action->operand_count != 2)
        return false;
    const Expression *operand = action->operands[1];
    return action->builtin != BUILTIN_ATOMIC_EXCHANGE && operand->kind == EXPRESSION_CONSTANT &&
           operand->constant.bits == 0;
}

/* A read of memory that other threads can change, at a fixed address. */
static const Expression *find_poll(const SmallLoop *loop, const Expression *expression)
{
    if (expression->kind == EXPRESSION_LOAD || is_atomic_read(expression)) {
        const Expression *operand = expression->operands[0];
        AddressSpace space = expression_is_place(operand) ? place_space(operand) : operand->type->space;
        if ((space == SPACE_SHARED || space == SPACE_GLOBAL) && has_fixed_operands(loop, expression))
            return expression;
    }
    for (uint32_t index = 0; index < expression->operand_count; index++) {
        const Expression *poll = find_poll(loop, expression->operands[index]);
        if (poll)
            return poll;
    }
    return NULL;
}

static bool is_condition(const Statement *statement)
{
    return statement->value && (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_LOOP);
}

/* Whether the loop can end without another thread's help: it writes memory, calls a helper, or tests a
 * variable that it computes from its own earlier values. */
static bool makes_progress(const SmallLoop *loop, bool ignores_memory)
{
    for (size_t index = 0; index < loop->count; index++) {
        const Statement *statement = loop->statements[index];
        const Expression *value = statement->value;
        const Variable *variable = statement_variable(statement);
        bool writes = (statement->target && (!variable || !variable_is_private(variable))) ||
                      (value && value->kind == EXPRESSION_CALL) ||
                      (expression_has_effect(value, EFFECT_ATOMIC) && !is_atomic_read(value));
        if (writes && !ignores_memory)
            return true;
        if (!variable || !value || !variable_is_private(variable) || has_fixed_operands(loop, value) ||
            (ignores_memory && !mentions(value, variable)))
            continue;
        for (size_t other = 0; other < loop->count; other++)
            if (is_condition(loop->statements[other]) && mentions(loop->statements[other]->value, variable) &&
                (statement->target || mentions(value, variable)))
                return true;
    }
    return false;
}

/* Whether a statement's value goes, perhaps by way of variables, into a condition of the loop. */
static bool is_tested(const SmallLoop *loop, size_t source)
{
    bool carries[MOST_STATEMENTS] = {false};
    carries[source] = true;
    for (size_t round = 0; round < loop->count; round++) {
        for (size_t from = 0; from < loop->count; from++) {
            const Variable *variable = carries[from] ? statement_variable(loop->statements[from]) : NULL;
            if (carries[from] && is_condition(loop->statements[from]))
                return true;
            for (size_t to = 0; variable && to < loop->count; to++)
                carries[to] |= loop->statements[to]->value && mentions(loop->statements[to]->value, variable);
        }
    }
    return false;
}

static const Expression *find_wait(const SmallLoop *loop)
{
    for (size_t index = 0; index < loop->count; index++)
        if (expression_has_effect(loop->statements[index]->value, EFFECT_BARRIER))
            return NULL;
    bool is_idle = !makes_progress(loop, false), is_unbounded = !makes_progress(loop, true);
    for (size_t index = 0; index < loop->count && is_unbounded; index++) {
        const Expression *value = loop->statements[index]->value;
        const Expression *wait = takes_lock(loop, index) ? value
                                 : is_idle && value      ? find_poll(loop, value)
                                                         : NULL;
        if (wait && is_tested(loop, index))
            return wait;
    }
    return NULL;
}

/* In a whole CUDA program such a loop is usually waiting for another block, which the runtime then starts. */
static bool polls_global_memory(const Expression *wait)
{
    if (wait->kind == EXPRESSION_LOAD)
        return expression_is_volatile_load(wait) && place_space(wait->operands[0]) == SPACE_GLOBAL;
    return is_atomic_read(wait) && wait->operands[0]->type->space == SPACE_GLOBAL;
}

static void check_statement(Statement *statement, void *data)
{
    if (statement->kind != STATEMENT_LOOP)
        return;
    /* `do { ... } while (0)` is no loop. */
    if (statement->value && statement->value->kind == EXPRESSION_CONSTANT && !statement->value->constant.bits)
        return;
    const Module *module = data;
    SmallLoop loop = {.context = module->context};
    const Expression *wait = gather(&loop, statement) ? find_wait(&loop) : NULL;
    if (!wait || (module->settings->is_unit && polls_global_memory(wait)))
        return;
    Diagnostic *warning =
        diagnose(loop.context, DIAGNOSTIC_SPIN_LOCK, statement->span,
                 "this loop waits for another thread, which may not run until the loop ends");
    diagnostic_note(loop.context, warning, wait->span, "it waits for this value to change");
    diagnostic_note(loop.context, warning, NO_SPAN,
                    "threads of a block can wait for each other at barrier(); blocks can wait only for the "
                    "end of a launch");
}

void warn_of_spin_locks(Module *module)
{
    visit_module(module, &(Visitor){.statement = check_statement, .data = module});
}
