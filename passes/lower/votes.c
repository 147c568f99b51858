/* Barriers with a result, for targets that have only the plain one.
 *
 * The threads count their votes in one shared word. Three barriers separate the four steps: clearing the
 * word, counting, reading the count, and the next call's clearing.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"

static Block *add_if(Module *module, Block *block, Expression *condition)
{
    return &ir_append(module, block, ir_if(module, condition))->body;
}

static void fill_count(Module *module, Function *helper, Span span)
{
    const Type *type = helper->result;
    Block *body = &helper->body;
    Variable *vote = add_parameter(module, helper, "vote", type_scalar(TYPE_BOOL));
    Variable *votes = ir_variable(module, "block_votes", type, STORAGE_SHARED, span);
    votes->is_temporary = true;
    LIST_PUSH(module->context, &module->variables, votes);

    Expression *is_first =
        ir_binary(module, OPERATION_EQUAL, ir_thread_number(module, NULL, NO_SPAN), uint_constant(module, 0));
    ir_append(module, add_if(module, body, is_first),
              ir_assign(module, votes, ir_zero(module, type, NO_SPAN)));
    ir_append(module, body, ir_barrier(module, NO_SPAN));
    Expression *operands[] = {ir_address(module, ir_place(module, votes, NO_SPAN)),
                              ir_integer(module, type, 1, NO_SPAN)};
    Expression *addition = ir_builtin(module, BUILTIN_ATOMIC_ADD, type, NO_SPAN, 2, operands);
    ir_append(module, add_if(module, body, value_of(module, vote)), ir_evaluate(module, addition));
    ir_append(module, body, ir_barrier(module, NO_SPAN));
    Variable *count = add_local(module, body, "count", type, value_of(module, votes));
    ir_append(module, body, ir_barrier(module, NO_SPAN));
    add_return(module, body, value_of(module, count));
}

/* barrier_all() counts the false votes, and is true if there are none. */
static void fill_any_or_all(Module *module, Function *helper, Function *counter, bool is_all)
{
    Expression *vote = value_of(module, add_parameter(module, helper, "vote", helper->result));
    if (is_all)
        vote = ir_unary(module, OPERATION_NOT, vote);
    Expression *count = ir_spill(module, &helper->body, "count", ir_call(module, counter, NO_SPAN, &vote));
    add_return(module, &helper->body,
               ir_binary(module, is_all ? OPERATION_EQUAL : OPERATION_NOT_EQUAL, count,
                         ir_zero(module, count->type, NO_SPAN)));
}

static Function *helper_for(Helpers *helpers, Builtin builtin, Span span)
{
    const BuiltinRow *row = builtin_row(builtin);
    bool is_count = builtin == BUILTIN_BARRIER_COUNT;
    Function *helper =
        helper_find(helpers, row, row->name, row->name, type_scalar(is_count ? TYPE_INT : TYPE_BOOL));
    if (helper->body.count)
        return helper;
    if (is_count)
        fill_count(helpers->module, helper, span);
    else
        fill_any_or_all(helpers->module, helper, helper_for(helpers, BUILTIN_BARRIER_COUNT, span),
                        builtin == BUILTIN_BARRIER_ALL);
    helper_finish(helpers, helper);
    return helper;
}

static void lower_vote(Expression *call, void *data)
{
    Helpers *helpers = data;
    if (expression_has_effect(call, EFFECT_BARRIER) && call->builtin != BUILTIN_BARRIER)
        *call = *ir_call(helpers->module, helper_for(helpers, call->builtin, call->span), call->span,
                         call->operands);
}

void lower_block_votes(Module *module)
{
    Helpers helpers = {.module = module};
    visit_module(module, &(Visitor){.expression = lower_vote, .data = &helpers});
    helpers_publish(&helpers);
}
