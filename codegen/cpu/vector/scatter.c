/* Gathers and scatters: loads and stores with a separate address in each lane.
 *
 * Hardware takes a scalar origin and a vector of 32-bit indices, so the address is taken apart again into the
 * terms that it was summed from. The uniform ones make the origin, and so does lane 0 of a linear 64-bit one.
 *
 * Precondition of narrow-indices: in each active lane, the address is a signed 32-bit number of units from
 * the origin. That holds for a single term of at most 32 bits whose scale is the unit, once the origin has
 * been moved for a uint. It also holds if each term is small after scaling, or is the frame, or is a near
 * index, which an active lane keeps within its shared or private array.
 *
 * Precondition of hardware-gather: the load is not volatile, and idle lanes are masked off.
 *
 * Precondition of hardware-scatter: the store is of one scalar and is not volatile, and idle lanes are masked
 * off.
 *
 * Precondition of gather-words: the memory has a margin, since a word reaches up to three bytes past the
 * scalar.
 *
 * Precondition of repeat-active-lane: the store is not volatile, and some lane is active. Idle lanes take
 * both the address and the values of that lane.
 */
#include "codegen/cpu/vector/emitter.h"

#include "support/diagnostics.h"

enum { DEEPEST_SUM = 6, MOST_TERMS = 1 << DEEPEST_SUM };
/* MOST_TERMS terms of this many bytes add up to 2^30. */
enum { SMALL_TERM = (1 << 30) / MOST_TERMS };

typedef struct {
    LLVMValueRef origin;
    bool are_near; /* the sum of the terms outside the origin fits in 32 bits */
    unsigned count;
    GangValue values[MOST_TERMS];
    int64_t scales[MOST_TERMS];
} AddressTerms;

static void add_term(Emitter *emitter, AddressTerms *terms, GangValue value, int64_t scale)
{
    Code *code = emitter->code;
    if (value_is_linear(&value) && !value.guard && value.type->size == 8) {
        terms->origin = put_binary(code, LLVMAdd, terms->origin,
                                   put_with(code, LLVMMul, linear_first(emitter, &value), scale));
        value.base = code_integer(code, code->i64, 0);
        value.bias = 0;
        if (!value_has_steps(&value))
            return;
    }
    terms->values[terms->count] = value;
    terms->scales[terms->count++] = scale;
}

/* A term is a ulong, so only its upper bound matters. */
static bool is_small(const SsaNode *term, int64_t scale)
{
    double bytes = (double)term->range.high * (double)scale;
    return bytes > -SMALL_TERM && bytes < SMALL_TERM;
}

static void collect_terms(Emitter *emitter, AddressTerms *terms, const SsaNode *node, int64_t scale,
                          unsigned depth)
{
    GangValue value = gang_value(emitter, node);
    bool goes_deeper = depth < DEEPEST_SUM && !value_is_uniform(&value);
    GangValue factor =
        node_is_binary(node, OPERATION_MULTIPLY) ? gang_operand(emitter, node, 1) : (GangValue){0};
    int64_t constant;
    if (goes_deeper && node_is_binary(node, OPERATION_ADD)) {
        collect_terms(emitter, terms, node_operand(node, 0), scale, depth + 1);
        collect_terms(emitter, terms, node_operand(node, 1), scale, depth + 1);
    } else if (goes_deeper && value_is_integer(emitter, &factor, &constant)) {
        collect_terms(emitter, terms, node_operand(node, 0), (int64_t)((uint64_t)scale * (uint64_t)constant),
                      depth + 1);
    } else {
        terms->are_near &=
            value_is_uniform(&value) || node->opcode == OP_FRAME || node->is_near || is_small(node, scale);
        bool is_widened = !value_is_uniform(&value) && node->opcode == OP_CONVERT &&
                          type_is_integer(node_operand(node, 0)->type);
        if (is_widened)
            value = gang_operand(emitter, node, 0);
        /* A near index can be anything in an idle lane, so lane 0's must not join the origin. */
        if (is_widened && node->is_near && emitter->gang.mask)
            value = value_from(emitter, value.type, vector_of(emitter, &value));
        add_term(emitter, terms, value, scale);
    }
}

Scatter scatter_of(Emitter *emitter, const GangAccess *access)
{
    Code *code = emitter->code;
    AddressTerms *terms = NEW(code->context, AddressTerms);
    terms->origin = code_integer(code, code->i64, 0);
    terms->are_near = true;
    if (access->node)
        collect_terms(emitter, terms, node_operand(access->node, 0), 1, 0);
    else
        add_term(emitter, terms, access->address, 1);

    bool is_near = terms->are_near;
    uint64_t scales = 8;
    for (unsigned index = 0; index < terms->count; index++)
        scales |= (uint64_t)terms->scales[index];
    Scatter scatter = {terms->origin, NULL, (int64_t)(scales & -scales)};
    bool is_sole_word =
        terms->count == 1 && terms->values[0].type->size <= 4 && terms->scales[0] == scatter.scale;
    LLVMTypeRef type = is_near || is_sole_word ? code->i32 : code->i64;
    if (type == code->i32)
        count_rewrite(emitter->program, REWRITE_NARROW_INDICES);
    scatter.indices = code_integer(code, code_vector(code, type, emitter->gang.lanes), 0);
    for (unsigned index = 0; index < terms->count; index++) {
        const GangValue *value = &terms->values[index];
        LLVMValueRef term = put_resize(code, vector_of(emitter, value), type, type_is_signed(value->type));
        scatter.indices = put_binary(code, LLVMAdd, scatter.indices,
                                     put_with(code, LLVMMul, term, terms->scales[index] / scatter.scale));
    }
    if (is_sole_word && !is_near && terms->values[0].type->kind == TYPE_UINT) {
        /* Indices are signed, so the origin moves to the middle of the unsigned range. */
        scatter.indices = put_with(code, LLVMXor, scatter.indices, INT32_MIN);
        scatter.origin = put_with(code, LLVMAdd, scatter.origin, -(int64_t)INT32_MIN * scatter.scale);
    }
    return scatter;
}

static LLVMValueRef index_from(Emitter *emitter, const Scatter *scatter, int64_t offset, LLVMValueRef index)
{
    Code *code = emitter->code;
    LLVMTypeRef unit = code_type(code, type_integer((uint64_t)scatter->scale, false));
    return code->llvm->BuildGEP2(code->builder, unit, put_pointer(code, scatter->origin, offset), &index, 1,
                                 "");
}

LLVMValueRef scatter_address(Emitter *emitter, const Scatter *scatter, LLVMValueRef index)
{
    return index_from(emitter, scatter, 0, index);
}

typedef struct {
    const GangAccess *access;
    Scatter scatter;
    int64_t offset;
} LaneAccess;

static LLVMValueRef load_lane(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    const LaneAccess *lane = data;
    LLVMValueRef load = put_load(emitter->code, code_type(emitter->code, lane->access->type),
                                 index_from(emitter, &lane->scatter, lane->offset, scalars[0]));
    emitter->code->llvm->SetVolatile(load, lane->access->is_volatile);
    return load;
}

static LLVMValueRef store_lane(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    const LaneAccess *lane = data;
    for (unsigned component = 0; component < lane->access->count; component++) {
        LLVMValueRef address =
            index_from(emitter, &lane->scatter, (int64_t)(component * lane->access->type->size), scalars[0]);
        emitter->code->llvm->SetVolatile(put_store(emitter->code, scalars[1 + component], address),
                                         lane->access->is_volatile);
    }
    return NULL;
}

/* Gathers or scatters one register at a time, which is the form that LLVM turns into single instructions. */
static LLVMValueRef use_hardware(Emitter *emitter, const LaneAccess *lane, LLVMTypeRef scalar,
                                 LLVMValueRef stored)
{
    Code *code = emitter->code;
    unsigned lanes = emitter->gang.lanes, count = 0;
    lanes = lanes < emitter->processor->registers.lanes ? lanes : emitter->processor->registers.lanes;
    count_rewrite(emitter->program, stored ? REWRITE_HARDWARE_SCATTER : REWRITE_HARDWARE_GATHER);
    LLVMValueRef pieces[WIDEST_GANG];
    for (unsigned first = 0; first < emitter->gang.lanes; first += lanes) {
        LLVMValueRef mask = emitter->gang.mask
                                ? mask_bits(emitter, put_slice(code, emitter->gang.mask, first, lanes))
                                : put_slice(code, mask_bits(emitter, NULL), first, lanes);
        LLVMValueRef pointers = index_from(emitter, &lane->scatter, lane->offset,
                                           put_slice(code, lane->scatter.indices, first, lanes));
        pieces[count++] = put_masked(code, code_vector(code, scalar, lanes), pointers, mask,
                                     stored ? put_slice(code, stored, first, lanes) : NULL);
    }
    return stored ? NULL : put_concatenation(code, pieces, count);
}

/* Copies the first active lane into the idle ones. */
static LLVMValueRef fill_idle_lanes(Emitter *emitter, LLVMValueRef vector)
{
    if (!emitter->gang.mask || !code_lanes(emitter->code, vector))
        return vector;
    return where_active(emitter, vector,
                        put_splat(emitter->code, first_active_lane(emitter, vector), emitter->gang.lanes));
}

static void gather_quads(Emitter *emitter, const LaneAccess *access, LLVMValueRef *results)
{
    Code *code = emitter->code;
    LLVMValueRef indices = fill_idle_lanes(emitter, access->scatter.indices), addresses[WIDEST_GANG];
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane++)
        addresses[lane] = scatter_address(emitter, &access->scatter,
                                          put_extract(code, indices, code_integer(code, code->i32, lane)));
    load_quads(emitter, access->access, addresses, results);
}

void put_gather(Emitter *emitter, const GangAccess *access, LLVMValueRef *results, bool is_hot)
{
    Code *code = emitter->code;
    LaneAccess lane = {access, scatter_of(emitter, access), 0};
    if (is_hot && moves_quads(emitter, access)) {
        gather_quads(emitter, &lane, results);
        return;
    }
    LLVMTypeRef scalar = code_type(code, access->type);
    bool has_hardware = emitter->processor->level >= KCC_CPU_AVX2 && !access->is_volatile;
    /* AVX2's gather is no faster than single loads, and much slower on some processors. It is only shorter.
     */
    if (emitter->processor->level == KCC_CPU_AVX2 && is_hot && !emitter->gang.mask &&
        emitter->gang.lanes <= MOST_UNROLLED_LANES)
        has_hardware = false;
    for (unsigned component = 0; component < access->count; component++) {
        lane.offset = (int64_t)(component * access->type->size);
        if (has_hardware && access->type->size >= 4) {
            results[component] = use_hardware(emitter, &lane, scalar, NULL);
        } else if (has_hardware && access->is_owned) {
            count_rewrite(emitter->program, REWRITE_GATHER_WORDS);
            results[component] =
                put_resize(code, use_hardware(emitter, &lane, code->i32, NULL), scalar, false);
        } else {
            results[component] = for_each_lane(emitter, &(LaneWork){load_lane, &lane, scalar, is_hot},
                                               &lane.scatter.indices, 1);
        }
    }
}

void put_scatter(Emitter *emitter, const GangAccess *access, const GangValue *values, bool is_hot)
{
    LaneAccess lane = {access, scatter_of(emitter, access), 0};
    if (emitter->processor->level == KCC_CPU_AVX512 && access->type->size >= 4 && access->count == 1 &&
        !access->is_volatile) {
        use_hardware(emitter, &lane, code_type(emitter->code, access->type), vector_of(emitter, values));
        return;
    }
    LLVMValueRef operands[1 + MAXIMUM_LANES] = {lane.scatter.indices};
    for (unsigned component = 0; component < access->count; component++)
        operands[1 + component] = contents_of(emitter, &values[component]);
    /* Idle lanes can repeat an active lane's store, which takes no branches. */
    LLVMValueRef mask = emitter->gang.mask;
    if (mask && emitter->gang.has_unpredictable_mask && emitter->gang.lanes <= MOST_UNROLLED_LANES &&
        !access->is_volatile) {
        count_rewrite(emitter->program, REWRITE_REPEAT_ACTIVE_LANE);
        for (unsigned index = 0; index <= access->count; index++)
            operands[index] = fill_idle_lanes(emitter, operands[index]);
        emitter->gang.mask = NULL;
    }
    is_hot |= access->is_owned && (!mask || emitter->gang.has_unpredictable_mask);
    for_each_lane(emitter, &(LaneWork){store_lane, &lane, NULL, is_hot}, operands, 1 + access->count);
    emitter->gang.mask = mask;
}

static const char *reason_for_scatter(Emitter *emitter, const GangAccess *access)
{
    int64_t step;
    if (access->is_volatile)
        return "it is volatile";
    if (!value_is_linear(&access->address))
        return "its address is not linear in the thread's index";
    if (!linear_step(emitter, &access->address, 0, &step))
        return "the distance between neighbouring threads' addresses is only known at run time";
    if (step == (int64_t)(access->count * access->type->size))
        return "only some threads take part, and the processor cannot mask such an access";
    return context_format(emitter->code->context, "neighbouring threads' addresses are %lld bytes apart",
                          (long long)step);
}

void warn_of_scatter(Emitter *emitter, const GangAccess *access)
{
    /* The masked copy of code that also has an unmasked one runs only at the edges. */
    if (emitter->warns && access->node && !(emitter->copies && emitter->gang.mask))
        diagnose(emitter->code->context, DIAGNOSTIC_PERFORMANCE, access->node->span, "this %s: %s",
                 access->node->opcode == OP_LOAD ? "load becomes a gather" : "store becomes a scatter",
                 reason_for_scatter(emitter, access));
}
