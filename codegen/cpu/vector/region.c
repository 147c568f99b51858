/* A region is a nest of loops over the gangs of the block, with z outermost.
 *
 * It carries out the plan of ssa/gangs.c, and relies on the preconditions stated there. Uniform imports
 * are read before the first gang, since any gang may overwrite their cells. At least one gang runs, whatever
 * the limit, since the region may have uniform values to save.
 */
#include "codegen/cpu/vector/emitter.h"

/* A coordinate that starts at `first` and grows with `bits` of the lane's number, from bit `lowest`. */
static GangValue spread_lanes(Emitter *emitter, const Type *type, LLVMValueRef first, unsigned lowest,
                              unsigned bits)
{
    GangValue value = first ? value_wide(type, first) : value_integer(emitter, type, 0);
    value.zeros = first ? bits : value.zeros;
    for (unsigned bit = 0; bit < bits; bit++)
        value.steps[lowest + bit] = code_integer(emitter->code, emitter->code->i64, (int64_t)1 << bit);
    return value;
}

static void number_threads(Emitter *emitter)
{
    Gang *gang = &emitter->gang;
    const Type *type = type_scalar(TYPE_ULONG);
    gang->number = spread_lanes(emitter, type, NULL, 0, emitter->program->has_barrier ? 0 : gang->plan.bits);
    for (unsigned axis = 3; emitter->program->has_barrier && axis-- > 0;)
        gang->number = linear_add(
            emitter,
            linear_multiply(emitter, gang->number, value_uniform(emitter, type, block_size(emitter, axis))),
            gang->thread[axis], false);
}

static void emit_imports(Emitter *emitter, const SsaNode *region, bool are_uniform)
{
    for (size_t index = 0; index < region->imports.count; index++) {
        const SsaNode *import = region->imports.items[index];
        if (!import->axes == are_uniform && import != emitter->gang.pinned)
            emit_node(emitter, import);
    }
}

/* `first` is the position of lane 0 in a row of `length` threads. */
static void emit_gang(Emitter *emitter, const SsaNode *region, LLVMValueRef first, LLVMValueRef length)
{
    Code *code = emitter->code;
    emit_imports(emitter, region, false);
    if (!emitter->gang.plan.is_ragged) {
        emit_nodes(emitter, &region->body);
        return;
    }
    LLVMValueRef room = put_binary(code, LLVMSub, length, first);
    GangValue is_inside = value_from(
        emitter, type_scalar(TYPE_BOOL),
        put_compare(code, LLVMIntSLT, lane_numbers(emitter),
                    put_splat(code, put_resize(code, room, code->i32, false), emitter->gang.lanes)));
    if (emitter->shape.size[0] >= emitter->gang.lanes && !emitter->gang.plan.is_flat)
        is_inside.all = put_compare_with(code, LLVMIntSGE, room, emitter->gang.lanes);
    emit_branch(emitter, region, is_inside);
}

static LLVMValueRef row_length(Emitter *emitter)
{
    Code *code = emitter->code;
    const GangPlan *plan = &emitter->gang.plan;
    LLVMValueRef length = block_size(emitter, 0);
    if (!plan->limit)
        return length;
    GangValue limit = linear_exact(emitter, gang_value(emitter, plan->limit));
    LLVMValueRef bound = linear_first(emitter, &limit);
    return put_select(code,
                      put_compare(code, type_is_signed(limit.type) ? LLVMIntSLT : LLVMIntULT, bound, length),
                      put_with(code, LLVMAdd, bound, plan->includes_limit), length);
}

static CountedLoop open_row_of_blocks(Emitter *emitter)
{
    CountedLoop block = counter_open(emitter->code, "block", emitter->row_start);
    emitter->block[0] = block.index;
    return block;
}

static void close_row_of_blocks(Emitter *emitter, CountedLoop block)
{
    counter_close(emitter->code, block, code_integer(emitter->code, emitter->code->i64, 1), emitter->row_end);
}

/* Opens the loop along one axis, unless one gang spans it. */
static CountedLoop open_axis(Emitter *emitter, unsigned axis)
{
    static const char *const names[] = {"gang.x", "gang.y", "gang.z"};
    Gang *gang = &emitter->gang;
    unsigned bits = gang->plan.axis_bits[axis], size = emitter->shape.size[axis], lowest = 0;
    const char *name = names[axis];
    for (unsigned lower = 0; lower < axis; lower++)
        lowest += gang->plan.axis_bits[lower];
    CountedLoop counter = {0};
    if (!gang->plan.is_single && (!size || size > 1U << bits))
        counter = counter_open(emitter->code, name, code_integer(emitter->code, emitter->code->i64, 0));
    gang->thread[axis] = spread_lanes(emitter, type_scalar(TYPE_UINT), counter.index, lowest, bits);
    return counter;
}

static void close_axis(Emitter *emitter, unsigned axis, CountedLoop counter, LLVMValueRef end)
{
    if (counter.index)
        counter_close(
            emitter->code, counter,
            code_integer(emitter->code, emitter->code->i64, 1 << emitter->gang.plan.axis_bits[axis]), end);
}

static void emit_boxes(Emitter *emitter, const SsaNode *region)
{
    bool sweeps_row = emitter->gang.plan.sweeps_row;
    if (!sweeps_row)
        emit_imports(emitter, region, true);
    CountedLoop z = open_axis(emitter, 2), y = open_axis(emitter, 1), block = {0};
    if (sweeps_row) {
        block = open_row_of_blocks(emitter);
        emit_imports(emitter, region, true);
    }
    LLVMValueRef length = row_length(emitter);
    CountedLoop x = open_axis(emitter, 0);
    number_threads(emitter);
    emit_gang(emitter, region, emitter->gang.thread[0].base, block_size(emitter, 0));
    close_axis(emitter, 0, x, length);
    if (sweeps_row)
        close_row_of_blocks(emitter, block);
    close_axis(emitter, 1, y, block_size(emitter, 1));
    close_axis(emitter, 2, z, block_size(emitter, 2));
}

static void emit_flat(Emitter *emitter, const SsaNode *region)
{
    Code *code = emitter->code;
    Gang *gang = &emitter->gang;
    LLVMValueRef total = code_integer(code, code->i64, 1);
    emit_imports(emitter, region, true);
    CountedLoop counter = counter_open(code, "warp", code_integer(code, code->i64, 0));
    GangValue number = spread_lanes(emitter, type_scalar(TYPE_UINT), counter.index, 0, gang->plan.bits);
    LLVMValueRef rest = vector_of(emitter, &number);
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef size = block_size(emitter, axis),
                     sizes = put_splat(code, put_resize(code, size, code->i32, false), gang->lanes);
        /* These numbers are small enough for a float's quotient to be exact. */
        LLVMTypeRef real = code_type(code, type_scalar(TYPE_FLOAT));
        LLVMValueRef quotient = put_cast(code, LLVMFPToSI,
                                         put_binary(code, LLVMFDiv, put_cast(code, LLVMSIToFP, rest, real),
                                                    put_cast(code, LLVMSIToFP, sizes, real)),
                                         code->i32);
        gang->thread[axis] =
            value_from(emitter, number.type,
                       put_binary(code, LLVMSub, rest, put_binary(code, LLVMMul, quotient, sizes)));
        rest = quotient;
        total = put_binary(code, LLVMMul, total, size);
    }
    gang->number = spread_lanes(emitter, type_scalar(TYPE_ULONG),
                                emitter->program->has_barrier ? counter.index : NULL, 0, gang->plan.bits);
    emit_gang(emitter, region, counter.index, total);
    counter_close(code, counter, code_integer(code, code->i64, gang->lanes), total);
}

static void emit_gangs(Emitter *emitter, const SsaNode *region)
{
    (emitter->gang.plan.is_flat ? emit_flat : emit_boxes)(emitter, region);
}

/* Writes a copy of the region for each distance within a register, with that as a constant, and then one for
 * any other distance. */
static void emit_butterflies(Emitter *emitter, const SsaNode *region)
{
    Code *code = emitter->code;
    const Butterfly butterfly = emitter->gang.plan.butterfly;
    const SsaNode *distance = butterfly.distance;
    emit_imports(emitter, region, true);
    LLVMValueRef actual = scalar_of(emitter, &emitter->values[distance->serial]);
    LLVMBasicBlockRef done = code_block(code, "butterflies");
    const bool warns = emitter->warns;
    emitter->warns = false;
    emitter->gang.pinned = distance;
    for (unsigned bit = 0; 1U << bit < emitter->processor->registers.lanes; bit++) {
        int64_t small = butterfly.is_exponent ? bit : 1U << bit;
        LLVMBasicBlockRef matches = code_block(code, "near"), other = code_block(code, "further");
        put_branch(code, put_compare_with(code, LLVMIntEQ, actual, small), matches, other);
        code_move_to(code, matches);
        emitter->values[distance->serial] = value_integer(emitter, distance->type, small);
        emit_gangs(emitter, region);
        put_jump(code, done);
        code_move_to(code, other);
    }
    emitter->warns = warns;
    emitter->gang.pinned = NULL;
    emit_gangs(emitter, region);
    put_jump(code, done);
    code_move_to(code, done);
}

static void count_plan(const ThreadProgram *program, const GangPlan *plan)
{
    const bool is_chosen[REWRITE_TOTAL] = {
        [REWRITE_SINGLE_THREAD] = plan->is_single,
        [REWRITE_LIMIT_THREADS] = plan->limit,
        [REWRITE_RAGGED_GANG] = plan->is_ragged,
        [REWRITE_FLAT_GANG] = plan->is_flat,
        [REWRITE_SCALAR_GANG] = !plan->is_single && !plan->bits,
        [REWRITE_SWEEP_ROW] = plan->sweeps_row,
        [REWRITE_BUTTERFLY] = plan->butterfly.distance,
    };
    for (Rewrite rewrite = 0; rewrite < REWRITE_TOTAL; rewrite++)
        if (is_chosen[rewrite])
            count_rewrite(program, rewrite);
}

void emit_region(Emitter *emitter, const SsaNode *region)
{
    GangPlan plan = plan_gangs(emitter->program, region, &emitter->shape, emitter->processor->registers);
    count_plan(emitter->program, &plan);
    emitter->gang = (Gang){.plan = plan, .lanes = 1U << plan.bits};
    (plan.butterfly.distance ? emit_butterflies : emit_gangs)(emitter, region);
}

void emit_row_of_blocks(Emitter *emitter)
{
    const ThreadProgram *program = emitter->program;
    if (!program->has_barrier && program->body.count &&
        plan_gangs(program, program->body.items[0], &emitter->shape, emitter->processor->registers)
            .sweeps_row) {
        emit_nodes(emitter, &program->body);
        return;
    }
    CountedLoop block = open_row_of_blocks(emitter);
    emit_nodes(emitter, &program->body);
    close_row_of_blocks(emitter, block);
}
