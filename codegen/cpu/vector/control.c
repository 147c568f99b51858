/* Sequences and branches.
 *
 * A uniform condition is a branch. Under a varying one each arm runs with a mask, unless no lane takes it. A
 * test of indices, such as `i < n`, is the same in all lanes of nearly every gang, so an arm that masks would
 * slow down is written a second time without them.
 *
 * Precondition of unmasked-arm: the condition has a scalar test, `all` for the body or `none` for the other
 * arm, and that test holds at run time. A test that fails says nothing, so the masked arms then run.
 *
 * Precondition of scalar-vote: the vote is rare, so its barrier only asks whether there was any, and a vote
 * that no thread cast does no harm. The condition has a `none` test, and the gang votes unless that holds.
 */
#include "codegen/cpu/vector/emitter.h"

/* ---- Cells ---- */

static LLVMValueRef uniform_cell(Emitter *emitter, const BarrierCell *cell, LLVMTypeRef *type)
{
    *type = type_is_integer(cell->type) ? emitter->code->i64 : code_type(emitter->code, cell->type);
    LLVMValueRef *variable = &emitter->uniform_cells[cell->number];
    if (!*variable)
        *variable = put_zeroed_variable(emitter->code, *type);
    return *variable;
}

/* A bool is stored as a whole word. */
static GangAccess cell_access(Emitter *emitter, const BarrierCell *cell)
{
    const Type *type = cell->type->kind == TYPE_BOOL ? type_scalar(TYPE_INT) : cell->type;
    return (GangAccess){.address = frame_address(emitter, cell->offset, type->size),
                        .type = type,
                        .count = 1,
                        .is_owned = true};
}

static GangValue restore(Emitter *emitter, const BarrierCell *cell)
{
    LLVMTypeRef type;
    if (cell->is_uniform) {
        LLVMValueRef variable = uniform_cell(emitter, cell, &type);
        return value_from_widened(cell->type, put_load(emitter->code, type, variable));
    }
    GangAccess access = cell_access(emitter, cell);
    GangValue value;
    emit_load(emitter, &access, &value);
    if (cell->type == access.type)
        return value;
    return value_from(emitter, cell->type,
                      put_compare_with(emitter->code, LLVMIntSLT, contents_of(emitter, &value), 0));
}

static void save(Emitter *emitter, const BarrierCell *cell, GangValue value)
{
    LLVMTypeRef type;
    if (cell->is_uniform) {
        put_store(emitter->code, widened_scalar_of(emitter, &value), uniform_cell(emitter, cell, &type));
        return;
    }
    GangAccess access = cell_access(emitter, cell);
    if (cell->type != access.type)
        value = value_from(emitter, access.type,
                           put_resize(emitter->code, vector_of(emitter, &value), emitter->code->i32, true));
    emit_store(emitter, &access, &value);
}

static void count_votes(Emitter *emitter, GangValue condition)
{
    Code *code = emitter->code;
    LLVMValueRef word = mask_word(emitter, mask_active(emitter, vector_of(emitter, &condition)));
    LLVMValueRef count = put_resize(code, put_intrinsic(code, "llvm.ctpop", &word, 1), code->i64, false);
    put_store(code, put_binary(code, LLVMAdd, put_load(code, code->i64, emitter->votes), count),
              emitter->votes);
}

/* A rare vote only asks whether any thread might count, so a scalar test will do. */
static void vote(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    GangValue condition = gang_operand(emitter, node, 0);
    if (!node->is_rare || !condition.none) {
        count_votes(emitter, condition);
        return;
    }
    count_rewrite(emitter->program, REWRITE_SCALAR_VOTE);
    LLVMValueRef might = put_resize(code, mask_not(emitter, condition.none), code->i64, false);
    put_store(code, put_binary(code, LLVMOr, put_load(code, code->i64, emitter->votes), might),
              emitter->votes);
}

/* The loop over gangs has already ended, so a barrier need only save its count of votes. */
static void pass_barrier(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    if (!node->cell)
        return;
    save(emitter, node->cell, value_wide(node->type, put_load(code, code->i64, emitter->votes)));
    put_store(code, code_integer(code, code->i64, 0), emitter->votes);
}

/* ---- Branches ---- */

/* `arm` is 0 for the body and 1 for the other. */
static const SsaNodeList *arm_of(const SsaNode *node, size_t arm)
{
    return arm ? &node->otherwise : &node->body;
}

static JoinEdge run_arm(Emitter *emitter, const SsaNode *node, size_t arm)
{
    emit_nodes(emitter, arm_of(node, arm));
    GangValue *values = NEW_ARRAY(emitter->code->context, GangValue, node->results.count);
    for (size_t index = 0; index < node->results.count; index++)
        values[index] = gang_operand(emitter, node->results.items[index], arm);
    return (JoinEdge){code_here(emitter->code), values};
}

/* Runs the arm if `condition` holds, adding its edge, and goes on where it does not. */
static void run_arm_if(Emitter *emitter, const SsaNode *node, size_t arm, LLVMValueRef condition,
                       bool is_likely, JoinEdgeList *edges)
{
    Code *code = emitter->code;
    LLVMBasicBlockRef taken = code_block(code, arm ? "else" : "then"), other = code_block(code, "other");
    if (is_likely)
        put_likely_branch(code, condition, taken, other);
    else
        put_branch(code, condition, taken, other);
    code_move_to(code, taken);
    LIST_PUSH(code->context, edges, run_arm(emitter, node, arm));
    code_move_to(code, other);
}

static GangValue *run_masked_arm(Emitter *emitter, const SsaNode *node, size_t arm, LLVMValueRef lanes)
{
    if (!arm_of(node, arm)->count)
        return run_arm(emitter, node, arm).values;
    Context *context = emitter->code->context;
    LLVMValueRef outer = emitter->gang.mask;
    emitter->gang.mask = mask_active(emitter, lanes);
    JoinEdgeList edges = {0};
    run_arm_if(emitter, node, arm, mask_any(emitter, emitter->gang.mask), false, &edges);
    emitter->gang.mask = outer;

    GangValue *values = NEW_ARRAY(context, GangValue, node->results.count);
    for (size_t index = 0; index < node->results.count; index++)
        values[index] = value_undefined(emitter, node->results.items[index]->type);
    LIST_PUSH(context, &edges, (JoinEdge){code_here(emitter->code), values});
    join_edges(emitter, &edges, &node->results);
    for (size_t index = 0; index < node->results.count; index++)
        values[index] = gang_value(emitter, node->results.items[index]);
    return values;
}

static JoinEdge run_both_arms(Emitter *emitter, const SsaNode *node, LLVMValueRef mask)
{
    GangValue *taken = run_masked_arm(emitter, node, 0, mask);
    const GangValue *other = run_masked_arm(emitter, node, 1, mask_not(emitter, mask));
    for (size_t index = 0; index < node->results.count; index++) {
        if (taken[index].is_undefined)
            taken[index] = other[index];
        else if (!other[index].is_undefined)
            taken[index] = (GangValue){.type = taken[index].type,
                                       .vector = put_select(emitter->code, mask_bits(emitter, mask),
                                                            vector_of(emitter, &taken[index]),
                                                            vector_of(emitter, &other[index]))};
    }
    return (JoinEdge){code_here(emitter->code), taken};
}

static bool deserves_copy(const Emitter *emitter, const SsaNodeList *arm, LLVMValueRef scalar_test)
{
    int64_t holds = 1;
    if (!scalar_test || emitter->gang.mask || emitter->copies >= MOST_COPIES ||
        emitter->program->settings->optimization < 2 ||
        (code_is_integer(emitter->code, scalar_test, &holds) && !holds))
        return false;
    NodeCounts counts = count_nodes(arm);
    return counts.stores || counts.loops || counts.actions || counts.loads;
}

void emit_branch(Emitter *emitter, const SsaNode *node, GangValue condition)
{
    Context *context = emitter->code->context;
    JoinEdgeList edges = {0};
    if (value_is_uniform(&condition)) {
        run_arm_if(emitter, node, 0, condition.base, false, &edges);
        LIST_PUSH(context, &edges, run_arm(emitter, node, 1));
    } else {
        bool copies_body = deserves_copy(emitter, &node->body, condition.all);
        bool copies_other = deserves_copy(emitter, &node->otherwise, condition.none);
        if (copies_body || copies_other)
            count_rewrite(emitter->program, REWRITE_UNMASKED_ARM);
        emitter->copies += copies_body || copies_other;
        if (copies_body)
            run_arm_if(emitter, node, 0, condition.all, !copies_other, &edges);
        if (copies_other)
            run_arm_if(emitter, node, 1, condition.none, !copies_body, &edges);
        bool was_unpredictable = emitter->gang.has_unpredictable_mask;
        emitter->gang.has_unpredictable_mask |= !condition.all && node->opcode == OP_IF;
        LIST_PUSH(context, &edges, run_both_arms(emitter, node, condition.vector));
        emitter->gang.has_unpredictable_mask = was_unpredictable;
        emitter->copies -= copies_body || copies_other;
    }
    join_edges(emitter, &edges, &node->results);
}

/* ---- Nodes ---- */

static void load(Emitter *emitter, const SsaNode *node)
{
    GangAccess access = describe_access(emitter, node, node->type, node->count);
    GangValue *components = NEW_ARRAY(emitter->code->context, GangValue, node->count);
    emit_load(emitter, &access, components);
    emitter->values[node->serial] = components[0];
    emitter->values[node->serial].components = components;
}

static void store(Emitter *emitter, const SsaNode *node)
{
    GangValue values[MAXIMUM_LANES];
    for (size_t index = 0; index < node->count; index++)
        values[index] = gang_operand(emitter, node, 1 + index);
    GangAccess access = describe_access(emitter, node, node_operand(node, 1)->type, node->count);
    emit_store(emitter, &access, values);
}

static void act(Emitter *emitter, const SsaNode *node)
{
    BuiltinEffect effect = builtin_row(node->builtin)->effect;
    if (effect == EFFECT_ATOMIC)
        emitter->values[node->serial] = emit_atomic(emitter, node);
    else if (effect == EFFECT_WARP)
        emitter->values[node->serial] = emit_warp_operation(emitter, node);
    else if (effect == EFFECT_QUERY)
        emitter->values[node->serial] = emit_query(emitter, node);
    else if (effect == EFFECT_HEAP)
        emitter->values[node->serial] = emit_heap_call(emitter, node);
    else if (effect == EFFECT_BARRIER)
        emit_grid_barrier(emitter, node);
    else if (effect == EFFECT_FENCE)
        emitter->code->llvm->BuildFence(emitter->code->builder, LLVMAtomicOrderingSequentiallyConsistent,
                                        false, "");
    else
        (node->builtin == BUILTIN_PRINTF ? emit_print : emit_assertion)(emitter, node);
}

GangValue condition_of(Emitter *emitter, const SsaNode *node)
{
    return node->holds_barrier ? restore(emitter, node_operand(node, 0)->cell)
                               : gang_operand(emitter, node, 0);
}

void emit_node(Emitter *emitter, const SsaNode *node)
{
    debug_locate(emitter->code, node->span);
    switch (node->opcode) {
    case OP_LOAD:
        load(emitter, node);
        break;
    case OP_COMPONENT:
        emitter->values[node->serial] = gang_operand(emitter, node, 0).components[node->index];
        break;
    case OP_STORE:
        store(emitter, node);
        break;
    case OP_RESTORE:
        emitter->values[node->serial] = restore(emitter, node->cell);
        break;
    case OP_SAVE:
        save(emitter, node->cell, gang_operand(emitter, node, 0));
        break;
    case OP_ACTION:
        act(emitter, node);
        break;
    case OP_VOTE:
        vote(emitter, node);
        break;
    case OP_BARRIER:
        pass_barrier(emitter, node);
        break;
    case OP_IF:
        emit_branch(emitter, node, condition_of(emitter, node));
        break;
    case OP_LOOP:
        emit_loop(emitter, node);
        break;
    case OP_REGION:
        emit_region(emitter, node);
        break;
    default:
        emitter->values[node->serial] = emit_pure(emitter, node);
    }
}

void emit_nodes(Emitter *emitter, const SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count; index++)
        emit_node(emitter, nodes->items[index]);
}
