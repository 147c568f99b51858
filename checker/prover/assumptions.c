/* The conditions that a proof rests on although the source does not state them. A verdict lists those that
 * the kernel gives occasion for. */
#include "checker/prover/attempt.h"
#include "ir/query.h"
#include "passes/uniformity/uniformity.h"

/* ---- What the compiler's divergence check has assumed ---- */

typedef struct {
    Context *context;
    Map shuffles, global_loads;
    bool writes_global_memory;
} Suspects;

static void note_global_store(Statement *statement, void *data)
{
    Suspects *suspects = data;
    suspects->writes_global_memory |=
        statement->kind == STATEMENT_STORE && place_space(statement->target) == SPACE_GLOBAL;
}

static void note_suspect(Expression *expression, void *data)
{
    Suspects *suspects = data;
    if (expression->kind == EXPRESSION_LOAD && place_space(expression->operands[0]) == SPACE_GLOBAL)
        map_add(suspects->context, &suspects->global_loads, expression);
    else if (expression_has_effect(expression, EFFECT_WARP) && builtin_is_shuffle(expression->builtin) &&
             expression->lane_rule != LANES_WHOLE_WARP)
        map_add(suspects->context, &suspects->shuffles, expression);
    else if (expression_has_effect(expression, EFFECT_ATOMIC) && expression->builtin != BUILTIN_ATOMIC_LOAD)
        suspects->writes_global_memory |= expression->operands[0]->type->space == SPACE_GLOBAL;
}

static Suspects find_suspects(Context *context, const Function *kernel)
{
    Suspects suspects = {.context = context};
    const FunctionList functions = reachable_functions(context, kernel);
    for (size_t i = 0; i < functions.count; i++)
        visit_block(&functions.items[i]->body, &(Visitor){note_global_store, note_suspect, &suspects});
    return suspects;
}

bool check_relies_on_shuffles(Context *context, const Function *kernel)
{
    const Suspects suspects = find_suspects(context, kernel);
    return find_dependent_call(context, kernel, &suspects.shuffles) != NULL;
}

bool check_relies_on_global_values(Context *context, const Function *kernel)
{
    const Suspects suspects = find_suspects(context, kernel);
    return suspects.writes_global_memory && find_dependent_call(context, kernel, &suspects.global_loads);
}

/* ---- What the execution has assumed ---- */

typedef struct {
    Executor *executor;
    Map tickets;
} AssumptionSearch;

static void search_term(AssumptionSearch *search, Term *term)
{
    Executor *executor = search->executor;
    if (term->stamp == executor->terms->stamp)
        return;
    term->stamp = executor->terms->stamp;
    const SymbolicObject *buffer =
        term->kind == TERM_APPLY ? map_get(&executor->global_contents, term->function) : NULL;
    executor->assumes[ASSUMED_NO_GLOBAL_RACE] |= buffer && buffer->is_written;
    executor->assumes[ASSUMED_NO_WRAPPED_TICKET] |= map_get(&search->tickets, term) != NULL;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        search_term(search, term->operands[i]);
}

static bool has_assumed_order(const Expression *call)
{
    return call->memory.is_assumed;
}

void note_assumptions(Executor *executor)
{
    const Trace *trace = &executor->trace;
    AssumptionSearch search = {.executor = executor};
    executor->assumes[ASSUMED_STRONGEST_ORDER] =
        reachable_builtin(executor->context, executor->kernel, has_assumed_order);
    executor->assumes[ASSUMED_NO_GLOBAL_RACE] =
        check_relies_on_global_values(executor->context, executor->kernel);
    for (size_t i = 0; i < trace->accesses.count; i++)
        if (trace->accesses.items[i].increment)
            map_add(executor->context, &search.tickets, trace->accesses.items[i].ticket);
    executor->terms->stamp++;
    for (size_t i = 0; i < trace->accesses.count; i++) {
        search_term(&search, trace->accesses.items[i].offset);
        search_term(&search, path_condition(executor, trace->accesses.items[i].at.path));
    }
    for (size_t i = 0; i < trace->operations.count; i++) {
        search_term(&search, trace->operations.items[i]->mask);
        if (trace->operations.items[i]->operand)
            search_term(&search, trace->operations.items[i]->operand);
        search_term(&search, path_condition(executor, trace->operations.items[i]->at.path));
    }
}

void describe_assumptions(Context *context, const bool assumes[ASSUMPTION_COUNT], StringList *sentences)
{
    static const char *const texts[ASSUMPTION_COUNT] = {
        [ASSUMED_WHOLE_WARPS] = "the block is a multiple of 32 threads",
        [ASSUMED_WHOLE_ROWS] = "blockDim.x is a multiple of 32",
        [ASSUMED_RECONVERGENCE] =
            "lanes that reach __activemask(), or a warp call with no mask, make it together",
        [ASSUMED_STRONGEST_ORDER] =
            "a subgroup's scope, or a flag, scope or order given at run time, is the strongest",
        [ASSUMED_NO_GLOBAL_RACE] =
            "there is no race on the global values that its indices and branches depend on",
        [ASSUMED_NO_WRAPPED_TICKET] = "no atomic counter wraps between two barriers",
        [ASSUMED_NO_OVERFLOW] = "no signed loop counter overflows",
    };
    for (Assumption assumption = 0; assumption < ASSUMPTION_COUNT; assumption++)
        if (assumes[assumption] && !(assumption == ASSUMED_WHOLE_WARPS && assumes[ASSUMED_WHOLE_ROWS]))
            LIST_PUSH(context, sentences, texts[assumption]);
}
