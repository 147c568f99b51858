/* Warp masks, for the back ends.
 *
 * CUDA takes them, so most stay. Elsewhere the lanes of a warp run together, so in a right call the lanes
 * that a mask names are among those present. The operation is then done for all that are present, and the
 * mask picks the caller's own group out of the result.
 *
 * The CPU's vector code knows which lanes are present, from its execution mask. The other back ends need
 * every lane to reach each call, so for them the code is repaired, and the lanes that would have missed a
 * call add nothing to it.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "passes/uniformity/repair.h"

static bool is_for_present_lanes(const Expression *call)
{
    return call->lane_rule == LANES_PRESENT;
}

static const Convergence present_in_warp = {
    .applies = is_for_present_lanes, .group = AMONG_ANY_WARP, .vote_rule = LANES_PRESENT};
static const Convergence present_in_block = {.applies = is_for_present_lanes, .group = AMONG_BLOCK};

/* ---- Without masks ---- */

static Expression *among_present(Module *module, Block *block, const char *name, Builtin builtin,
                                 const Type *type, Span span, size_t count, Expression *const *operands)
{
    Expression *call = ir_builtin(module, builtin, type, span, count, operands);
    return ir_spill(module, block, name, ir_for_lanes(module, call, LANES_PRESENT, NULL));
}

static Expression *ballot_within(Module *module, Block *block, Expression *vote, Expression *mask, Span span)
{
    Expression *votes =
        among_present(module, block, "votes", BUILTIN_WARP_BALLOT, mask->type, span, 1, &vote);
    return ir_binary(module, OPERATION_BIT_AND, votes, mask);
}

static Expression *vote_within(Module *module, Block *block, const Expression *call, Expression *mask)
{
    const bool is_all = call->builtin == BUILTIN_WARP_ALL;
    Expression *vote = is_all ? ir_unary(module, OPERATION_NOT, call->operands[0]) : call->operands[0];
    Expression *votes = ballot_within(module, block, vote, mask, call->span);
    if (call->builtin == BUILTIN_WARP_BALLOT)
        return votes;
    return ir_binary(module, is_all ? OPERATION_EQUAL : OPERATION_NOT_EQUAL, votes, uint_constant(module, 0));
}

/* Every lane looks at all 32, so groups of any shape keep in step. */
static void fill_reduction(Module *module, Function *helper, Builtin reduction)
{
    const Type *type = helper->result;
    Variable *value = add_parameter(module, helper, "value", type);
    Variable *mask = add_parameter(module, helper, "mask", type_scalar(TYPE_UINT)), *lane;
    Variable *group = add_local(module, &helper->body, "group", mask->type,
                                ballot_within(module, &helper->body, ir_bool(module, true, NO_SPAN),
                                              value_of(module, mask), NO_SPAN));
    Variable *total = add_local(module, &helper->body, "total", type,
                                ir_reduction_identity(module, reduction, type, NO_SPAN));
    Block *body = add_counted_loop(module, &helper->body, "lane", WARP_SIZE, &lane);
    Expression *other = among_present(module, body, "other", BUILTIN_WARP_SHUFFLE, type, NO_SPAN, 2,
                                      (Expression *[]){value_of(module, value), value_of(module, lane)});
    Expression *bit =
        ir_binary(module, OPERATION_SHIFT_RIGHT, value_of(module, group), value_of(module, lane));
    bit = ir_binary(module, OPERATION_BIT_AND, bit, uint_constant(module, 1));
    Block *counted =
        &ir_append(module, body, ir_if(module, ir_convert(module, bit, type_scalar(TYPE_BOOL))))->body;
    ir_append(module, counted,
              ir_assign(module, total, reduction_step(module, reduction, value_of(module, total), other)));
    add_return(module, &helper->body, value_of(module, total));
}

static void fill_match(Module *module, Function *helper, const Type *type)
{
    Variable *value = add_parameter(module, helper, "value", type);
    Variable *mask = add_parameter(module, helper, "mask", helper->result), *lane;
    Variable *peers = add_local(module, &helper->body, "peers", mask->type, uint_constant(module, 0));
    Block *body = add_counted_loop(module, &helper->body, "lane", WARP_SIZE, &lane);
    Expression *other = among_present(module, body, "other", BUILTIN_WARP_SHUFFLE, type, NO_SPAN, 2,
                                      (Expression *[]){value_of(module, value), value_of(module, lane)});
    Expression *bit =
        ir_convert(module, ir_binary(module, OPERATION_EQUAL, other, value_of(module, value)), mask->type);
    bit = ir_binary(module, OPERATION_SHIFT_LEFT, bit, value_of(module, lane));
    ir_append(module, body,
              ir_assign(module, peers, ir_binary(module, OPERATION_BIT_OR, value_of(module, peers), bit)));
    Expression *group =
        ballot_within(module, &helper->body, ir_bool(module, true, NO_SPAN), value_of(module, mask), NO_SPAN);
    add_return(module, &helper->body, ir_binary(module, OPERATION_BIT_AND, value_of(module, peers), group));
}

static Expression *call_within(Helpers *helpers, const Expression *call, Expression *mask)
{
    Module *module = helpers->module;
    const char *name = context_format(module->context, "masked_%s_%s", warp_operation_name(call->builtin),
                                      type_spelling(module->context, call->operands[0]->type));
    Function *helper = helper_find(helpers, call->type, name, name, call->type);
    if (!helper->body.count) {
        if (call->builtin == BUILTIN_WARP_MATCH)
            fill_match(module, helper, call->operands[0]->type);
        else
            fill_reduction(module, helper, call->builtin);
        helper_finish(helpers, helper);
    }
    return ir_call(module, helper, call->span, (Expression *[]){call->operands[0], mask});
}

static bool needs_helper(Builtin builtin)
{
    return builtin == BUILTIN_WARP_MATCH || builtin_is_reduction(builtin);
}

static void remove_mask(Statement *statement, Block *output, void *data)
{
    Helpers *helpers = data;
    Expression *call = statement->value;
    if (expression_has_effect(call, EFFECT_WARP) && warp_has_mask(call)) {
        const bool is_match = call->builtin == BUILTIN_WARP_MATCH;
        const bool needs_mask = is_match || (!warp_mask_is_full(call) && !builtin_is_shuffle(call->builtin) &&
                                             call->type->kind != TYPE_VOID);
        Expression *mask = call->operands[--call->operand_count];
        call->lane_rule = LANES_PRESENT;
        if (needs_mask && needs_helper(call->builtin))
            statement->value = call_within(helpers, call, mask);
        else if (needs_mask && statement->kind != STATEMENT_EVALUATE)
            statement->value = vote_within(helpers->module, output, call, mask);
    }
    ir_append(helpers->module, output, statement);
}

/* ---- With masks ---- */

static bool may_be_for_some_lanes(const Expression *call)
{
    return is_for_present_lanes(call) || warp_mask_may_be_partial(call);
}

static const Convergence some_in_warp = {.applies = may_be_for_some_lanes, .group = AMONG_ANY_WARP};

typedef struct {
    bool needs_lockstep; /* a call acts on the lanes present, and does more than ask which they are */
    bool may_spin;       /* one lane may wait for another through memory */
} WarpHabits;

static void note_habits(Expression *expression, void *data)
{
    WarpHabits *habits = data;
    habits->needs_lockstep |= expression_has_effect(expression, EFFECT_WARP) &&
                              is_for_present_lanes(expression) && !warp_asks_who_is_present(expression);
    habits->may_spin |=
        expression_has_effect(expression, EFFECT_ATOMIC) || expression_is_volatile_load(expression);
}

static void name_all_lanes(Expression *call, void *data)
{
    if (expression_has_effect(call, EFFECT_WARP) && is_for_present_lanes(call))
        ir_for_lanes(data, call, LANES_LIVING, NULL);
}

static void remove_cheap_mask(Statement *statement, Block *output, void *data)
{
    const Helpers *helpers = data;
    const Expression *call = statement->value;
    if (expression_has_effect(call, EFFECT_WARP) && needs_helper(call->builtin))
        ir_append(helpers->module, output, statement);
    else
        remove_mask(statement, output, data);
}

/* ---- The pass ---- */

static void remove_masks(Module *module, void (*remove)(Statement *statement, Block *output, void *data))
{
    Helpers helpers = {.module = module};
    for (size_t index = 0; index < module->functions.count; index++)
        rewrite_block(module, &module->functions.items[index]->body, remove, &helpers);
    helpers_publish(&helpers);
}

/* A GPU need not have reconverged where the source counts on lockstep, so there every lane is brought to each
 * call, and named. Where all arrive anyway, naming them lets the GPU serve a warp's groups at once; but a
 * lane that holds a lock must not wait for those that spin on it. */
static void widen_masks(Module *module)
{
    WarpHabits habits = {0};
    visit_module(module, &(Visitor){.expression = note_habits, .data = &habits});
    if (habits.may_spin && !habits.needs_lockstep)
        return;
    if (analyze_uniformity(module, &some_in_warp)->divergences.count > 0) {
        if (!habits.needs_lockstep)
            return;
        remove_masks(module, remove_mask);
        repair_silently(module, &present_in_warp);
    } else if (!habits.may_spin) {
        remove_masks(module, remove_cheap_mask);
    }
    visit_module(module, &(Visitor){.expression = name_all_lanes, .data = module});
}

void lower_warp_masks(Module *module)
{
    const Capabilities *target = module->capabilities;
    if (target && target->has_warp_masks) {
        widen_masks(module);
        return;
    }
    remove_masks(module, remove_mask);
    if (target || settings_want_debugger(module->settings))
        repair_silently(module,
                        target && target->warps == WARPS_ABSENT ? &present_in_block : &present_in_warp);
}
