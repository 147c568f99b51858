/* Loops.
 *
 * Where lanes may leave at different times, the loop runs under a mask until all have left. Carried values go
 * on changing in the idle lanes, which keeps a counter uniform; each result is collected apart, from the
 * active ones. If the loop's only test compares integers and its body touches memory, a copy without masks
 * runs first, for as long as every lane stays.
 *
 * A loop or a carried value is scalar only if it differs along none of the gang's axes. It is then read from
 * an active lane, since idle ones may hold anything.
 *
 * Precondition of unmasked-loop: the loop has one LEAVE, and nothing before it has an effect, because the
 * masked loop starts again the trip in which the copy stopped. The copy goes on only where no lane leaves; it
 * may stop sooner.
 */
#include "codegen/cpu/vector/emitter.h"

typedef struct {
    const SsaNode *node;
    LLVMBasicBlockRef before, top;
    LLVMValueRef *phis; /* one for each carried value */
    JoinEdgeList exits;
} EmittedLoop;

static bool is_gang_uniform(const Emitter *emitter, const SsaNode *node)
{
    return !(node->axes & emitter->gang.plan.axes);
}

static LLVMValueRef carry(Emitter *emitter, const SsaNode *carried, GangValue value)
{
    return is_gang_uniform(emitter, carried) ? widened_scalar_of(emitter, &value)
                                             : vector_of(emitter, &value);
}

static LLVMValueRef *first_values(Emitter *emitter, const SsaNode *loop)
{
    LLVMValueRef *values = NEW_ARRAY(emitter->code->context, LLVMValueRef, loop->carried.count);
    for (size_t index = 0; index < loop->carried.count; index++)
        values[index] =
            carry(emitter, loop->carried.items[index], gang_operand(emitter, loop->carried.items[index], 0));
    return values;
}

/* Replaces `values` with the phis that start from them. */
static EmittedLoop begin_trips(Emitter *emitter, const SsaNode *loop, LLVMValueRef *values)
{
    Code *code = emitter->code;
    EmittedLoop trips = {loop, code_here(code), code_block(code, "loop"), values, {0}};
    put_jump(code, trips.top);
    code_move_to(code, trips.top);
    for (size_t index = 0; index < loop->carried.count; index++) {
        const SsaNode *carried = loop->carried.items[index];
        values[index] = put_phi(code, values[index], trips.before);
        emitter->values[carried->serial] = is_gang_uniform(emitter, carried)
                                               ? value_from_widened(carried->type, values[index])
                                               : (GangValue){.type = carried->type, .vector = values[index]};
    }
    return trips;
}

static void end_trip(Emitter *emitter, const EmittedLoop *trips)
{
    for (size_t index = 0; index < trips->node->carried.count; index++) {
        const SsaNode *carried = trips->node->carried.items[index];
        LLVMValueRef next = carry(emitter, carried, gang_operand(emitter, carried, 1));
        put_incoming(emitter->code, trips->phis[index], next, code_here(emitter->code));
    }
    put_jump(emitter->code, trips->top);
}

static void stay_if(Emitter *emitter, EmittedLoop *trips, LLVMValueRef condition, GangValue *results)
{
    Code *code = emitter->code;
    LLVMBasicBlockRef stay = code_block(code, "stay"), leave = code_block(code, "leave");
    put_branch(code, condition, stay, leave);
    LIST_PUSH(code->context, &trips->exits, (JoinEdge){leave, results});
    code_move_to(code, stay);
}

static GangValue *results_at(Emitter *emitter, const SsaNode *leave)
{
    const SsaNodeList *nodes = &leave->parent->results;
    GangValue *results = NEW_ARRAY(emitter->code->context, GangValue, nodes->count);
    for (size_t index = 0; index < nodes->count; index++)
        results[index] = gang_operand(emitter, nodes->items[index], leave->index);
    return results;
}

/* Runs the loop with the mask that it was entered with. A divergent one stops when any lane might leave. */
static EmittedLoop run_together(Emitter *emitter, const SsaNode *loop, LLVMValueRef *values)
{
    EmittedLoop trips = begin_trips(emitter, loop, values);
    for (size_t index = 0; index < loop->body.count; index++) {
        const SsaNode *node = loop->body.items[index];
        if (node->opcode != OP_LEAVE) {
            emit_node(emitter, node);
            continue;
        }
        GangValue leaves = condition_of(emitter, node);
        LLVMValueRef stays = leaves.none;
        if (is_gang_uniform(emitter, loop) || value_is_uniform(&leaves))
            stays = mask_not(emitter, scalar_of(emitter, &leaves));
        else if (!stays)
            stays = mask_not(emitter, mask_any(emitter, leaves.vector));
        stay_if(emitter, &trips, stays, results_at(emitter, node));
    }
    if (loop->may_wait)
        emit_pause(emitter);
    end_trip(emitter, &trips);
    return trips;
}

static void leave_masked(Emitter *emitter, EmittedLoop *trips, const SsaNode *leave, LLVMValueRef *collected)
{
    GangValue *results = results_at(emitter, leave), leaves = condition_of(emitter, leave);
    for (size_t index = 0; index < trips->node->results.count; index++) {
        collected[index] = where_active(emitter, vector_of(emitter, &results[index]), collected[index]);
        results[index] = (GangValue){.type = results[index].type, .vector = collected[index]};
    }
    if (value_is_uniform(&leaves)) {
        stay_if(emitter, trips, mask_not(emitter, leaves.base), results);
        return;
    }
    emitter->gang.mask = mask_active(emitter, mask_not(emitter, leaves.vector));
    stay_if(emitter, trips, mask_any(emitter, emitter->gang.mask), results);
}

static EmittedLoop run_masked(Emitter *emitter, const SsaNode *loop, LLVMValueRef *values)
{
    Code *code = emitter->code;
    size_t count = loop->results.count;
    LLVMValueRef outer = emitter->gang.mask,
                 entering = outer ? outer : mask_from_bits(emitter, mask_bits(emitter, NULL));
    EmittedLoop trips = begin_trips(emitter, loop, values);
    LLVMValueRef mask = emitter->gang.mask = put_phi(code, entering, trips.before);
    LLVMValueRef *phis = NEW_ARRAY(code->context, LLVMValueRef, 2 * count), *collected = phis + count;
    for (size_t index = 0; index < count; index++) {
        GangValue nothing = value_undefined(emitter, loop->results.items[index]->type);
        phis[index] = collected[index] = put_phi(code, vector_of(emitter, &nothing), trips.before);
    }
    for (size_t index = 0; index < loop->body.count; index++) {
        if (loop->body.items[index]->opcode == OP_LEAVE)
            leave_masked(emitter, &trips, loop->body.items[index], collected);
        else
            emit_node(emitter, loop->body.items[index]);
    }
    if (loop->may_wait)
        emit_pause(emitter);
    put_incoming(code, mask, emitter->gang.mask, code_here(code));
    for (size_t index = 0; index < count; index++)
        put_incoming(code, phis[index], collected[index], code_here(code));
    end_trip(emitter, &trips);
    emitter->gang.mask = outer;
    return trips;
}

/* The masked loop repeats what comes before the test, so that must have no effect. */
static bool deserves_copy(const Emitter *emitter, const SsaNode *loop)
{
    NodeCounts counts = count_nodes(&loop->body);
    return !emitter->gang.mask && !loop->is_rare && emitter->program->settings->optimization >= 2 &&
           emitter->copies < MOST_COPIES && can_repeat_test(loop) && (counts.loads || counts.stores);
}

void emit_loop(Emitter *emitter, const SsaNode *loop)
{
    LLVMValueRef *values = first_values(emitter, loop);
    EmittedLoop trips;
    if (is_gang_uniform(emitter, loop)) {
        trips = run_together(emitter, loop, values);
    } else {
        bool is_copied = deserves_copy(emitter, loop);
        emitter->copies += is_copied;
        if (is_copied) {
            count_rewrite(emitter->program, REWRITE_UNMASKED_LOOP);
            code_move_to(emitter->code, run_together(emitter, loop, values).exits.items[0].block);
        }
        trips = run_masked(emitter, loop, values);
        emitter->copies -= is_copied;
    }
    join_edges(emitter, &trips.exits, &loop->results);
}
