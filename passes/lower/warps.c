/* Warp operations that a target lacks, each as a helper built from simpler ones.
 *
 * A reduction is a butterfly of shuffles. A shuffle is guarded, so that a lane out of range gives the
 * caller's own value; the shuffles that stay builtins have an operand that the target accepts.
 *
 * A target with no warps trades values through shared scratch, a word for each thread, between two barriers.
 * A warp may call that where the rest of its block does not, so the barriers are then repaired.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lifting.h"
#include "passes/lower/lower.h"
#include "passes/uniformity/repair.h"
#include "support/limits.h"

typedef struct {
    Module *module;
    const Capabilities *target;
    Helpers helpers;
    Variable *scratch; /* a placeholder that is lifted: each kernel gets an array of its own size */
    bool has_added_barriers;
    bool has_short_warps; /* some operation in the module does not need whole warps */
} Warps;

static void lower_call(Expression *call, void *data);

static Function *find_plain_helper(Warps *warps, const char *name, const Type *type)
{
    return helper_find(&warps->helpers, type, name, name, type);
}

static Function *find_typed_helper(Warps *warps, const char *stem, const Type *type)
{
    Context *context = warps->module->context;
    return find_plain_helper(warps, context_format(context, "%s_%s", stem, type_spelling(context, type)),
                             type);
}

/* A builtin for the helper that replaces `model`, with the same lanes. A mask that is not full is `mask`. */
static Expression *shuffle_like(Module *module, const Expression *model, Builtin shuffle, Variable *value,
                                Variable *operand, Variable *mask)
{
    Expression *operands[] = {value_of(module, value), value_of(module, operand)};
    return ir_for_lanes(module, ir_builtin(module, shuffle, value->type, NO_SPAN, 2, operands),
                        model->lane_rule, mask ? value_of(module, mask) : NULL);
}

static Expression *lane_index(Module *module)
{
    return ir_coordinate(module, COORDINATE_LANE, 0, NO_SPAN);
}

static Expression *is_a_lane(Module *module, Variable *variable)
{
    return ir_binary(module, OPERATION_LESS, value_of(module, variable), uint_constant(module, WARP_SIZE));
}

/* ---- Through scratch ---- */

static Variable *new_scratch(Module *module, uint32_t threads, Span span)
{
    const Type *words = type_array(&module->types, type_scalar(TYPE_UINT), threads);
    Variable *scratch = ir_variable(module, "warp_scratch", words, STORAGE_SHARED, span);
    scratch->is_temporary = true;
    return scratch;
}

static Variable *provide_scratch(Function *kernel, Variable *placeholder, Block *prologue, void *data)
{
    (void)placeholder, (void)prologue;
    Module *module = data;
    uint32_t threads = kernel_thread_bound(kernel);
    Variable *scratch =
        new_scratch(module, threads ? align_up(threads, WARP_SIZE) : LIMIT_BLOCK_THREADS, kernel->span);
    scratch->owner = kernel->name;
    LIST_PUSH(module->context, &module->variables, scratch);
    return scratch;
}

static Expression *scratch_word(Warps *warps, Variable *first, Expression *lane)
{
    Module *module = warps->module;
    if (!warps->scratch)
        warps->scratch = new_scratch(module, LIMIT_BLOCK_THREADS, NO_SPAN);
    return ir_element(module, ir_place(module, warps->scratch, NO_SPAN),
                      ir_binary(module, OPERATION_ADD, value_of(module, first), lane));
}

static Expression *first_of_warp(Module *module)
{
    return ir_binary(module, OPERATION_SUBTRACT, ir_thread_number(module, NULL, NO_SPAN), lane_index(module));
}

/* Appends a store of the thread's word and a barrier. Returns the index of its warp's first word. */
static Variable *publish_word(Warps *warps, Block *body, Expression *word)
{
    Module *module = warps->module;
    Expression *start = first_of_warp(module);
    Variable *first = add_local(module, body, "first", start->type, start);
    ir_append(module, body, ir_store(module, scratch_word(warps, first, lane_index(module)), word));
    ir_append(module, body, ir_barrier(module, NO_SPAN));
    warps->has_added_barriers = true;
    return first;
}

static Function *word_exchange(Warps *warps)
{
    Module *module = warps->module;
    const Type *word = type_scalar(TYPE_UINT);
    Function *helper = find_plain_helper(warps, "warp_exchange", word);
    if (helper->body.count)
        return helper;
    Variable *value = add_parameter(module, helper, "value", word);
    Variable *source = add_parameter(module, helper, "source", word);
    Variable *first = publish_word(warps, &helper->body, value_of(module, value));
    Expression *theirs = ir_load(module, scratch_word(warps, first, value_of(module, source)));
    Variable *result = add_local(module, &helper->body, "result", word, theirs);
    ir_append(module, &helper->body, ir_barrier(module, NO_SPAN));
    add_return(module, &helper->body, value_of(module, result));
    helper_finish(&warps->helpers, helper);
    return helper;
}

/* How many threads the block has from `first` on. The scratch past them holds anything. */
static Variable *add_lane_count(Module *module, Block *body, Expression *first)
{
    return add_local(module, body, "lanes", first->type,
                     ir_binary(module, OPERATION_SUBTRACT, ir_thread_total(module, NULL, NO_SPAN), first));
}

static Function *ballot(Warps *warps)
{
    Module *module = warps->module;
    const Type *word = type_scalar(TYPE_UINT);
    Function *helper = find_plain_helper(warps, "warp_ballot", word);
    if (helper->body.count)
        return helper;
    Variable *vote = add_parameter(module, helper, "vote", type_scalar(TYPE_BOOL)), *lane;
    Variable *first = publish_word(warps, &helper->body, ir_convert(module, value_of(module, vote), word));
    Variable *votes = add_local(module, &helper->body, "votes", word, uint_constant(module, 0));
    Block *body = add_counted_loop(module, &helper->body, "lane", WARP_SIZE, &lane);
    Expression *bit = ir_load(module, scratch_word(warps, first, value_of(module, lane)));
    bit = ir_binary(module, OPERATION_SHIFT_LEFT, bit, value_of(module, lane));
    ir_append(module, body,
              ir_assign(module, votes, ir_binary(module, OPERATION_BIT_OR, value_of(module, votes), bit)));
    ir_append(module, &helper->body, ir_barrier(module, NO_SPAN));
    if (warps->has_short_warps) {
        Variable *lanes = add_lane_count(module, &helper->body, value_of(module, first));
        Expression *absent =
            ir_binary(module, OPERATION_SHIFT_LEFT, ir_full_mask(module, NO_SPAN), value_of(module, lanes));
        Expression *kept = ir_binary(module, OPERATION_BIT_AND, value_of(module, votes),
                                     ir_unary(module, OPERATION_COMPLEMENT, absent));
        ir_append(module, &ir_append(module, &helper->body, ir_if(module, is_a_lane(module, lanes)))->body,
                  ir_assign(module, votes, kept));
    }
    add_return(module, &helper->body, value_of(module, votes));
    helper_finish(&warps->helpers, helper);
    return helper;
}

static void fill_vote(Warps *warps, Function *helper, const Expression *call)
{
    Module *module = warps->module;
    const bool is_all = call->builtin == BUILTIN_WARP_ALL;
    Expression *vote = value_of(module, add_parameter(module, helper, "vote", helper->result));
    if (is_all)
        vote = ir_unary(module, OPERATION_NOT, vote);
    Expression *votes =
        ir_spill(module, &helper->body, "votes", ir_call(module, ballot(warps), NO_SPAN, &vote));
    add_return(
        module, &helper->body,
        ir_binary(module, is_all ? OPERATION_EQUAL : OPERATION_NOT_EQUAL, votes, uint_constant(module, 0)));
}

/* ---- Shuffles ---- */

static Expression *exchange_word(Warps *warps, Block *body, Expression *word, Variable *source)
{
    Module *module = warps->module;
    Expression *arguments[] = {word, value_of(module, source)};
    return ir_spill(module, body, "word", ir_call(module, word_exchange(warps), NO_SPAN, arguments));
}

/* Returns `value` as the lane `source` has it. That lane must be in range. */
static Expression *exchange(Warps *warps, Block *body, Variable *value, Variable *source)
{
    Module *module = warps->module;
    const Type *type = value->type, *word = type_scalar(TYPE_UINT);
    if (type->size == word->size)
        return ir_bitcast(
            module, exchange_word(warps, body, ir_bitcast(module, value_of(module, value), word), source),
            type);
    const Type *pair = type_vector(&module->types, word, 2);
    Variable *words =
        add_local(module, body, "words", pair, ir_bitcast(module, value_of(module, value), pair));
    Expression *halves[2];
    for (unsigned half = 0; half < 2; half++)
        halves[half] = exchange_word(warps, body, ir_lane(module, value_of(module, words), half), source);
    return ir_bitcast(module, ir_expression(module, EXPRESSION_COMPOSE, pair, NO_SPAN, 2, halves), type);
}

static Variable *add_source_lane(Module *module, Block *body, Builtin shuffle, Variable *operand)
{
    Variable *source = operand;
    Expression *in_range = is_a_lane(module, operand);
    if (shuffle != BUILTIN_WARP_SHUFFLE) {
        Operation operation = shuffle == BUILTIN_WARP_SHUFFLE_UP     ? OPERATION_SUBTRACT
                              : shuffle == BUILTIN_WARP_SHUFFLE_DOWN ? OPERATION_ADD
                                                                     : OPERATION_BIT_XOR;
        source = add_local(module, body, "source", operand->type,
                           ir_binary(module, operation, lane_index(module), value_of(module, operand)));
        in_range = ir_binary(module, OPERATION_AND, in_range, is_a_lane(module, source));
    }
    ir_append(
        module, body,
        ir_assign(module, source, ir_select(module, in_range, value_of(module, source), lane_index(module))));
    return source;
}

static void fill_shuffle(Warps *warps, Function *helper, const Expression *call)
{
    Module *module = warps->module;
    Block *body = &helper->body;
    const Builtin shuffle = call->builtin;
    Variable *value = add_parameter(module, helper, "value", helper->result);
    Variable *operand = add_parameter(module, helper, shuffle == BUILTIN_WARP_SHUFFLE ? "source" : "distance",
                                      type_scalar(TYPE_UINT));
    Variable *mask =
        warp_mask_may_be_partial(call) ? add_parameter(module, helper, "mask", operand->type) : NULL;
    if (warps->target->warps == WARPS_ANY_DISTANCE) {
        Variable *result = add_local(module, body, "result", value->type,
                                     shuffle_like(module, call, shuffle, value, operand, mask));
        add_return(
            module, body,
            ir_select(module, is_a_lane(module, operand), value_of(module, result), value_of(module, value)));
        return;
    }
    Variable *source = add_source_lane(module, body, shuffle, operand);
    add_return(module, body,
               warps->target->warps == WARPS_ABSENT
                   ? exchange(warps, body, value, source)
                   : ir_spill(module, body, "result",
                              shuffle_like(module, call, BUILTIN_WARP_SHUFFLE, value, source, mask)));
}

/* ---- Reductions ---- */

static void fill_reduction(Warps *warps, Function *helper, Builtin reduction)
{
    Module *module = warps->module;
    Variable *value = add_parameter(module, helper, "value", helper->result);
    Block *scope = &ir_append(module, &helper->body, ir_statement(module, STATEMENT_BLOCK, NO_SPAN))->body;
    Variable *distance =
        add_local(module, scope, "distance", type_scalar(TYPE_UINT), uint_constant(module, WARP_SIZE / 2));
    Statement *loop = ir_append(module, scope, ir_statement(module, STATEMENT_LOOP, NO_SPAN));
    loop->value = ir_binary(module, OPERATION_GREATER, value_of(module, distance), uint_constant(module, 0));
    Expression *halved =
        ir_binary(module, OPERATION_DIVIDE, value_of(module, distance), uint_constant(module, 2));
    ir_append(module, &loop->step, ir_assign(module, distance, halved));

    Expression *operands[] = {value_of(module, value), value_of(module, distance)};
    Expression *shuffle = ir_builtin(module, BUILTIN_WARP_SHUFFLE_XOR, value->type, NO_SPAN, 2, operands);
    if (warps->target->warps == WARPS_ABSENT)
        lower_call(shuffle, warps);
    else
        loop->unroll = UNROLL_FULLY;
    Expression *other = ir_spill(module, &loop->body, "other", shuffle);
    ir_append(module, &loop->body,
              ir_assign(module, value, reduction_step(module, reduction, value_of(module, value), other)));
    add_return(module, &helper->body, value_of(module, value));
}

/* A butterfly would pass through the lanes that a short warp lacks. Here runs of lanes double in length, and
 * each lane reads the first of the neighbouring run, which exists if any of that run does. The order suits
 * only integers. */
static void fill_short_reduction(Warps *warps, Function *helper, Builtin reduction)
{
    Module *module = warps->module;
    Variable *value = add_parameter(module, helper, "value", helper->result), *step;
    Variable *lanes = add_lane_count(module, &helper->body, first_of_warp(module));
    Block *body = add_counted_loop(module, &helper->body, "step", __builtin_ctz(WARP_SIZE), &step);
    Expression *run = ir_binary(module, OPERATION_SHIFT_RIGHT, lane_index(module), value_of(module, step));
    run = ir_binary(module, OPERATION_BIT_XOR, run, uint_constant(module, 1));
    Variable *source = add_local(module, body, "source", step->type,
                                 ir_binary(module, OPERATION_SHIFT_LEFT, run, value_of(module, step)));
    Variable *other = add_local(module, body, "other", value->type, exchange(warps, body, value, source));
    Expression *exists = ir_binary(module, OPERATION_LESS, value_of(module, source), value_of(module, lanes));
    ir_append(module, &ir_append(module, body, ir_if(module, exists))->body,
              ir_assign(module, value,
                        reduction_step(module, reduction, value_of(module, value), value_of(module, other))));
    add_return(module, &helper->body, value_of(module, value));
}

/* ---- The pass ---- */

static bool can_stay(const Capabilities *target, const Expression *call)
{
    if (!target->can_spell(target, call))
        return false;
    if (!builtin_is_shuffle(call->builtin))
        return true;
    const Expression *operand = call->operands[1];
    return is_known_below(operand, WARP_SIZE) &&
           (target->warps == WARPS_ANY_DISTANCE || call->builtin == BUILTIN_WARP_SHUFFLE ||
            operand->kind == EXPRESSION_CONSTANT);
}

static Function *helper_for(Warps *warps, const Expression *call)
{
    Builtin builtin = call->builtin;
    if (builtin == BUILTIN_WARP_BALLOT)
        return ballot(warps);
    const char *stem = warp_operation_name(builtin);
    if (warp_mask_may_be_partial(call))
        stem = context_format(warps->module->context, "masked_%s", stem);
    bool is_vote = call->type->kind == TYPE_BOOL;
    Function *helper =
        is_vote ? find_plain_helper(warps, stem, call->type) : find_typed_helper(warps, stem, call->type);
    if (helper->body.count)
        return helper;
    if (is_vote)
        fill_vote(warps, helper, call);
    else if (builtin_is_shuffle(builtin))
        fill_shuffle(warps, helper, call);
    else if (warps->has_short_warps && type_is_integer(call->type) && call->type->size == sizeof(uint32_t))
        fill_short_reduction(warps, helper, builtin);
    else
        fill_reduction(warps, helper, builtin);
    helper_finish(&warps->helpers, helper);
    return helper;
}

static void lower_call(Expression *call, void *data)
{
    Warps *warps = data;
    if (!expression_has_effect(call, EFFECT_WARP) || can_stay(warps->target, call))
        return;
    if (call->builtin == BUILTIN_WARP_BARRIER) {
        *call = *ir_barrier(warps->module, call->span)->value;
        warps->has_added_barriers = true;
    } else {
        *call = *ir_call(warps->module, helper_for(warps, call), call->span, call->operands);
    }
}

static void note_short_warps(Expression *call, void *data)
{
    Warps *warps = data;
    warps->has_short_warps |= expression_has_effect(call, EFFECT_WARP) && call->lane_rule != LANES_WHOLE_WARP;
}

void lower_warps(Module *module)
{
    Warps warps = {.module = module, .target = module->capabilities, .helpers = {.module = module}};
    visit_module(module, &(Visitor){.expression = note_short_warps, .data = &warps});
    visit_module(module, &(Visitor){.expression = lower_call, .data = &warps});
    helpers_publish(&warps.helpers);
    if (warps.has_added_barriers)
        repair_barriers(module);
    if (warps.scratch) {
        Map scratch = {0};
        map_add(module->context, &scratch, warps.scratch);
        lift_variables(module,
                       &(LiftedVariables){.variables = &scratch, .provide = provide_scratch, .data = module});
    }
}
