/* A value is followed through the private variables of its function, without regard to the order of the
 * statements, then into the helpers that it is passed to, and back along the site's own chain of calls. It is
 * used once it reaches other memory or an action, or decides whether one of those, or a jump, takes place. */
#include "checker/interpreter/results.h"

#include "ir/query.h"

enum { FATE_USED = 1, FATE_RETURNED = 2 };

typedef struct {
    Context *context;
    Map *known;         /* by source: its Flow */
    const void *source; /* an action or a parameter */
    Map carriers;       /* the source, and the variables that it has reached */
    unsigned fate;
} Flow;

static unsigned fate_of(Context *context, Map *known, const Function *function, const void *source);

static bool carries(const Flow *flow, const Expression *expression)
{
    if (!expression)
        return false;
    for (uint32_t index = 0; index < expression->operand_count; index++)
        if (carries(flow, expression->operands[index]))
            return true;
    return expression->kind == EXPRESSION_VARIABLE && map_get(&flow->carriers, expression->variable);
}

/* Returns whether the statement's value depends on the source. */
static bool follow_value(Flow *flow, const Expression *value, bool is_controlled)
{
    if (value == flow->source)
        return true;
    if (!expression_is_action(value))
        return carries(flow, value);
    if (is_controlled && !expression_is_builtin(value, BUILTIN_ATOMIC_LOAD))
        flow->fate |= FATE_USED;
    unsigned fate = 0;
    for (uint32_t index = 0; index < value->operand_count; index++)
        if (carries(flow, value->operands[index]))
            fate |= value->kind == EXPRESSION_CALL ? fate_of(flow->context, flow->known, value->callee,
                                                             value->callee->parameters.items[index])
                                                   : FATE_USED;
    flow->fate |= fate & FATE_USED;
    return fate & FATE_RETURNED;
}

/* `do { guess = old; old = source(place, guess, new); } while (old != guess)` is one update as a whole. */
static bool retries_source(const Flow *flow, const Statement *loop)
{
    if (!loop->tests_last || !loop->value || loop->value->kind != EXPRESSION_BINARY ||
        loop->value->operation != OPERATION_NOT_EQUAL || loop->body.count < 2)
        return false;
    const Statement *first = loop->body.items[0], *last = LIST_LAST(&loop->body);
    const Variable *guess = statement_variable(first), *old = statement_variable(last);
    const Variable *left = expression_variable(loop->value->operands[0]),
                   *right = expression_variable(loop->value->operands[1]);
    /* A loop that changes its guess is waiting for some value, as a lock does. */
    for (size_t index = 1; index < loop->body.count; index++)
        if (statement_variable(loop->body.items[index]) == guess ||
            loop->body.items[index]->kind >= STATEMENT_BLOCK)
            return false;
    return last->value == flow->source && expression_is_builtin(last->value, BUILTIN_ATOMIC_CAS) && guess &&
           expression_variable(last->value->operands[1]) == guess && old && first->value &&
           expression_variable(first->value) == old &&
           ((left == old && right == guess) || (left == guess && right == old));
}

/* `is_controlled` says that the source decides whether the statement runs. */
static void follow_statement(Flow *flow, Statement *statement, bool is_controlled)
{
    const bool has_value = follow_value(flow, statement->value, is_controlled);
    const bool depends = has_value || is_controlled || carries(flow, statement->target);
    const Variable *variable = statement_variable(statement);
    if (variable && variable_is_private(variable)) {
        if (depends)
            map_add(flow->context, &flow->carriers, variable);
    } else if (statement->kind == STATEMENT_RETURN && !is_controlled) {
        flow->fate |= has_value ? FATE_RETURNED : 0;
    } else if (statement->kind == STATEMENT_LOOP && !is_controlled && retries_source(flow, statement)) {
        for (size_t index = 0; index < statement->body.count; index++)
            follow_statement(flow, statement->body.items[index], false);
        return;
    } else if (statement->target || statement->kind == STATEMENT_LOOP || statement->kind >= STATEMENT_BREAK) {
        flow->fate |= depends ? FATE_USED : 0;
    }
    const Block *block;
    for (size_t part = 0; (block = statement_block(statement, part)); part++)
        for (size_t index = 0; index < block->count && !(flow->fate & FATE_USED); index++)
            follow_statement(flow, block->items[index], depends);
}

static unsigned fate_of(Context *context, Map *known, const Function *function, const void *source)
{
    Flow *flow = map_get(known, source);
    if (flow)
        return flow->fate;
    flow = NEW(context, Flow);
    *flow = (Flow){.context = context, .known = known, .source = source};
    map_put(context, known, source, flow);
    map_add(context, &flow->carriers, source);
    for (size_t followed = 0; followed < flow->carriers.count && !(flow->fate & FATE_USED);) {
        followed = flow->carriers.count;
        for (size_t index = 0; index < function->body.count; index++)
            follow_statement(flow, function->body.items[index], false);
    }
    return flow->fate;
}

bool result_is_used(const Machine *machine, Map *known, const Site *site)
{
    const Expression *source = site->expression;
    for (const CallChain *chain = site->chain;; source = chain->call, chain = chain->caller) {
        const unsigned fate = fate_of(machine->context, known,
                                      chain->call ? chain->call->callee : machine->launch->kernel, source);
        if (fate != FATE_RETURNED)
            return fate;
    }
}

/* ---- Values that are not even computed with ---- */

typedef struct {
    Context *context;
    Map carriers;
    size_t mentions, copies; /* of the carriers: all, and those that only pass the value on */
    bool is_returned, is_stored;
} Copying;

static const Expression *without_casts(const Expression *value)
{
    while ((value->kind == EXPRESSION_CONVERT || value->kind == EXPRESSION_BITCAST) &&
           value->type->kind != TYPE_POINTER)
        value = value->operands[0];
    return value;
}

static void follow_copy(Statement *statement, void *data)
{
    Copying *copying = data;
    const Variable *target = statement_variable(statement);
    if (statement->target && statement->target->kind != EXPRESSION_VARIABLE)
        target = NULL;
    if (statement->target && target && map_get(&copying->carriers, target))
        copying->copies++;
    const Expression *value = statement->value ? without_casts(statement->value) : NULL;
    const Variable *source = value ? expression_variable(value) : NULL;
    if (!value || !map_get(&copying->carriers, source ? (const void *)source : value))
        return;
    copying->copies += source != NULL;
    if (target && variable_is_private(target))
        map_add(copying->context, &copying->carriers, target);
    else if (statement->kind == STATEMENT_RETURN)
        copying->is_returned = true;
    else if (statement->kind != STATEMENT_EVALUATE)
        copying->is_stored = true;
}

static void count_mention(Expression *expression, void *data)
{
    Copying *copying = data;
    copying->mentions +=
        expression->kind == EXPRESSION_VARIABLE && map_get(&copying->carriers, expression->variable);
}

static unsigned fate_of_copies(Context *context, const Function *function, const Expression *source)
{
    Copying copying = {.context = context};
    map_add(context, &copying.carriers, source);
    for (size_t followed = 0; followed < copying.carriers.count;) {
        followed = copying.carriers.count;
        copying.mentions = copying.copies = 0;
        visit_block(&function->body, &(Visitor){follow_copy, count_mention, &copying});
    }
    return copying.is_stored || copying.mentions > copying.copies ? FATE_USED
           : copying.is_returned                                  ? FATE_RETURNED
                                                                  : 0;
}

bool result_is_dropped(const Machine *machine, Map *known, const Site *site)
{
    unsigned *fate = map_get(known, site);
    if (fate)
        return !*fate;
    fate = NEW(machine->context, unsigned);
    map_put(machine->context, known, site, fate);
    const Expression *source = site->expression;
    for (const CallChain *chain = site->chain;; source = chain->call, chain = chain->caller) {
        *fate = fate_of_copies(machine->context, chain->call ? chain->call->callee : machine->launch->kernel,
                               source);
        if (*fate != FATE_RETURNED)
            return !*fate;
    }
}
