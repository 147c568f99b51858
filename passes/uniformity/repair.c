/* The repair: threads that would miss a barrier go on to it as inactive threads, and do nothing on the way.
 *
 * A function in which threads diverge is rewritten in place. A helper that only some threads call gets a
 * copy with a flag parameter, which all threads call. The analysis then checks the result, and whatever it
 * can no longer prove uniform is repaired in turn. Warp operations are repaired the same way, warp by warp.
 *
 * Needs:  address spaces.
 * Gives:  code that the divergence check accepts, in which each thread does what it did before.
 */
#include "passes/uniformity/repair.h"

#include "ir/build.h"
#include "ir/query.h"
#include "passes/uniformity/masking.h"
#include "support/diagnostics.h"
#include "support/limits.h"

enum { MOST_ROUNDS = 32 };

/* A copy of a helper that takes an `active` flag, so that inactive threads can call it too. */
typedef struct MaskedCopy {
    Function *function;
    uint64_t speculatable_parameters; /* One bit for each of the first 64 parameters. */
    const struct MaskedCopy *next;
} MaskedCopy;

typedef struct Repair {
    Module *module;
    const Uniformity *uniformity;
    Map barrier_functions;
    Map copies; /* Function -> MaskedCopy */
    size_t copy_count;
} Repair;

static MaskRewriter start_rewriting(Repair *repair, const Function *function)
{
    return (MaskRewriter){.module = repair->module,
                          .repair = repair,
                          .plan = {.context = repair->module->context,
                                   .uniformity = repair->uniformity,
                                   .barrier_functions = &repair->barrier_functions,
                                   .function = function}};
}

static Function *masked_copy(Repair *repair, const Function *helper, uint64_t speculatable_parameters)
{
    Context *context = repair->module->context;
    for (const MaskedCopy *copy = map_get(&repair->copies, helper); copy; copy = copy->next)
        if (copy->speculatable_parameters == speculatable_parameters)
            return copy->function;
    if (++repair->copy_count > LIMIT_FUNCTIONS)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, helper->span,
                       "repairing barriers takes more than %d copies of helpers", LIMIT_FUNCTIONS);
    Function *function = ir_copy_function(repair->module, helper);
    MaskedCopy *copy = NEW(context, MaskedCopy);
    *copy = (MaskedCopy){function, speculatable_parameters, map_get(&repair->copies, helper)};
    map_put(context, &repair->copies, helper, copy);

    MaskRewriter rewriter = start_rewriting(repair, function);
    for (size_t index = 0; index < function->parameters.count; index++)
        if (index >= 64 || !(speculatable_parameters >> index & 1))
            map_add(context, &rewriter.plan.not_speculatable, function->parameters.items[index]);
    plan_function(&rewriter.plan, false);
    Variable *active =
        ir_variable(repair->module, "active", type_scalar(TYPE_BOOL), STORAGE_PARAMETER, helper->span);
    LIST_PUSH(context, &function->parameters, active);
    function->body = mask_body(&rewriter, active);
    return function;
}

/* ---- What inactive threads pass ---- */

static bool is_fixed_place(const Expression *place)
{
    if (place->kind == EXPRESSION_MEMBER ||
        (place->kind == EXPRESSION_ELEMENT && place->operands[1]->kind == EXPRESSION_CONSTANT))
        return is_fixed_place(place->operands[0]);
    return place->kind == EXPRESSION_VARIABLE;
}

Expression *mask_value(MaskRewriter *rewriter, Expression *value, Variable *flag)
{
    Module *module = rewriter->module;
    if (plan_is_speculatable(&rewriter->plan, value) ||
        (value->kind == EXPRESSION_ADDRESS && is_fixed_place(value->operands[0])))
        return value;
    if (value->kind == EXPRESSION_COMPOSE) {
        for (uint32_t index = 0; index < value->operand_count; index++)
            value->operands[index] = mask_value(rewriter, value->operands[index], flag);
        return value;
    }
    return ir_select(module, ir_read(module, flag, value->span), value,
                     ir_zero(module, value->type, value->span));
}

static void mask_call(MaskRewriter *rewriter, Expression *call, Variable *flag)
{
    Module *module = rewriter->module;
    Expression **arguments = NEW_ARRAY(module->context, Expression *, call->operand_count + 1);
    uint64_t speculatable_parameters = 0;
    for (uint32_t index = 0; index < call->operand_count; index++) {
        if (index < 64 && plan_is_speculatable(&rewriter->plan, call->operands[index]))
            speculatable_parameters |= (uint64_t)1 << index;
        arguments[index] = mask_value(rewriter, call->operands[index], flag);
    }
    arguments[call->operand_count] = ir_read(module, flag, call->span);
    *call = *ir_call(module, masked_copy(rewriter->repair, call->callee, speculatable_parameters), call->span,
                     arguments);
}

/* An inactive lane does not know its mask, and the lanes that name it must not wait for it. So it calls
 * alone. A shuffle takes in the whole warp instead, since a read from an inactive lane is to give 0. */
static Expression *mask_among_active(Module *module, Block *output, const Expression *call, Variable *flag)
{
    const Span span = call->span;
    if (builtin_is_shuffle(call->builtin))
        return ir_full_mask(module, span);
    Expression *mask = warp_mask(call), *vote = ir_read(module, flag, span);
    Expression *ballot = ir_builtin(module, BUILTIN_WARP_BALLOT, mask->type, span, 1, &vote);
    Expression *active = ir_spill(module, output, "lanes", ir_for_lanes(module, ballot, LANES_LIVING, NULL));
    Expression *alone = ir_binary(module, OPERATION_SHIFT_LEFT, ir_integer(module, mask->type, 1, span),
                                  ir_coordinate(module, COORDINATE_LANE, 0, span));
    return ir_select(module, ir_read(module, flag, span), ir_binary(module, OPERATION_BIT_AND, mask, active),
                     alone);
}

void mask_action(MaskRewriter *rewriter, Block *output, Expression *action, Variable *flag)
{
    Module *module = rewriter->module;
    if (action->kind == EXPRESSION_CALL) {
        mask_call(rewriter, action, flag);
        return;
    }
    /* No operand keeps an inactive lane out of a match, so its mask must. */
    if (warp_has_mask(action) && (!warp_mask_is_full(action) || action->builtin == BUILTIN_WARP_MATCH))
        action->operands[action->operand_count - 1] = mask_among_active(module, output, action, flag);
    if (action->operand_count == warp_has_mask(action))
        return;
    Expression *operand = action->operands[0], *active = ir_read(module, flag, action->span);
    if (action->builtin == BUILTIN_BARRIER_ALL || action->builtin == BUILTIN_WARP_ALL)
        operand = ir_binary(module, OPERATION_OR, ir_unary(module, OPERATION_NOT, active), operand);
    else if (operand->type->kind == TYPE_BOOL)
        operand = ir_binary(module, OPERATION_AND, active, operand);
    else
        operand = ir_select(module, active, operand,
                            ir_reduction_identity(module, action->builtin, operand->type, action->span));
    action->operands[0] = operand;
    if (builtin_is_shuffle(action->builtin))
        action->operands[1] = mask_value(rewriter, action->operands[1], flag);
}

Expression *mask_vote(MaskRewriter *rewriter, Block *output, Variable *flag, Span span)
{
    Module *module = rewriter->module;
    const Convergence *convergence = rewriter->plan.uniformity->convergence;
    const bool is_warp = convergence->group != AMONG_BLOCK;
    Expression *active = ir_read(module, flag, span);
    Expression *vote =
        ir_builtin(module, is_warp ? BUILTIN_WARP_ANY : BUILTIN_BARRIER_ANY, active->type, span, 1, &active);
    return ir_spill(module, output, "anyone",
                    is_warp ? ir_for_lanes(module, vote, convergence->vote_rule, NULL) : vote);
}

/* ---- Modules ---- */

/* Returns whether it changed anything. */
static bool repair_function(Repair *repair, Function *function)
{
    MaskRewriter rewriter = start_rewriting(repair, function);
    for (size_t index = 0; index < function->parameters.count; index++)
        if (map_get(&repair->uniformity->varying, function->parameters.items[index]))
            map_add(repair->module->context, &rewriter.plan.not_speculatable,
                    function->parameters.items[index]);
    plan_function(&rewriter.plan, true);
    if (rewriter.plan.has_divergent_barrier)
        function->body = mask_body(&rewriter, NULL);
    return rewriter.plan.has_divergent_barrier;
}

/* Repairs the functions in `suspects` that need it; NULL stands for all functions. Returns the last one
 * repaired, or NULL. */
static const Function *repair_once(Module *module, const Uniformity *uniformity, const Map *suspects)
{
    Repair repair = {.module = module, .uniformity = uniformity};
    const FunctionList *functions = &module->functions;
    for (size_t index = 0; index < functions->count; index++) {
        MaskRewriter rewriter = start_rewriting(&repair, functions->items[index]);
        if (plan_block_traits(&rewriter.plan, &functions->items[index]->body).has_barrier)
            map_add(module->context, &repair.barrier_functions, functions->items[index]);
    }
    /* Callers come first, so that each copy is made from a helper as it was written. */
    const Function *repaired = NULL;
    for (size_t index = functions->count; index-- > 0;) {
        Function *function = functions->items[index];
        if (map_get(suspects ? suspects : &repair.barrier_functions, function) &&
            repair_function(&repair, function))
            repaired = function;
    }
    if (repaired)
        module_collect_functions(module);
    return repaired;
}

static void repair_until_done(Module *module, const Uniformity *uniformity, bool suspects_all)
{
    const Function *repaired;
    for (unsigned round = 1;
         (repaired = repair_once(module, uniformity, suspects_all ? NULL : &uniformity->divergent_functions));
         round++) {
        if (round == MOST_ROUNDS)
            diagnose_fatal(module->context, DIAGNOSTIC_LIMIT, repaired->span,
                           "the barriers of '%s' still diverge after %d rounds of repair", repaired->name,
                           MOST_ROUNDS);
        uniformity = analyze_uniformity(module, uniformity->convergence);
    }
}

void repair_divergences(Module *module, const Uniformity *uniformity)
{
    if (uniformity->divergences.count > 0)
        repair_until_done(module, uniformity, false);
}

void repair_silently(Module *module, const Convergence *convergence)
{
    repair_until_done(module, analyze_uniformity(module, convergence), true);
}

void repair_barriers(Module *module)
{
    repair_silently(module, &barrier_convergence);
}
