/* Making values, changing their form, and merging them where paths join.
 *
 * A scalar is taken from a vector only if all active lanes agree and at least one is active.
 *
 * Precondition of linear-join: on every edge where the value is defined, it has a form without a guard, and
 * the same constant steps. The result is exact only if all those forms are, and has no known alignment.
 */
#include "codegen/cpu/vector/emitter.h"

GangValue value_wide(const Type *type, LLVMValueRef base)
{
    return (GangValue){.type = type, .base = base, .is_exact = true};
}

GangValue value_integer(Emitter *emitter, const Type *type, int64_t integer)
{
    GangValue value = value_wide(type, code_integer(emitter->code, emitter->code->i64, 0));
    value.bias = integer;
    value.zeros = 64;
    return value;
}

GangValue value_uniform(Emitter *emitter, const Type *type, LLVMValueRef scalar)
{
    if (!type_is_integer(type))
        return (GangValue){.type = type, .base = scalar};
    LLVMValueRef base = put_resize(emitter->code, scalar, emitter->code->i64, type_is_signed(type));
    int64_t integer;
    return code_is_integer(emitter->code, base, &integer) ? value_integer(emitter, type, integer)
                                                          : value_wide(type, base);
}

GangValue value_undefined(Emitter *emitter, const Type *type)
{
    GangValue value =
        value_uniform(emitter, type, emitter->code->llvm->ConstNull(code_type(emitter->code, type)));
    value.is_undefined = true;
    return value;
}

GangValue value_from(Emitter *emitter, const Type *type, LLVMValueRef contents)
{
    if (!code_lanes(emitter->code, contents))
        return value_uniform(emitter, type, contents);
    return (GangValue){.type = type,
                       .vector = type->kind == TYPE_BOOL ? mask_from_bits(emitter, contents) : contents};
}

bool value_is_linear(const GangValue *value)
{
    return value->base && type_is_integer(value->type);
}

bool value_has_steps(const GangValue *value)
{
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (value->steps[bit])
            return true;
    return false;
}

bool value_is_uniform(const GangValue *value)
{
    return value->base && !value->guard && !value_has_steps(value);
}

bool value_is_integer(const Emitter *emitter, const GangValue *value, int64_t *integer)
{
    if (!value_is_linear(value) || !value_is_uniform(value) ||
        !code_is_integer(emitter->code, value->base, integer))
        return false;
    *integer = (int64_t)((uint64_t)*integer + (uint64_t)value->bias);
    return true;
}

LLVMValueRef scalar_of(Emitter *emitter, const GangValue *value)
{
    Code *code = emitter->code;
    if (!value_is_uniform(value)) {
        LLVMValueRef vector = vector_of(emitter, value);
        return first_active_lane(emitter,
                                 value->type->kind == TYPE_BOOL ? mask_bits(emitter, vector) : vector);
    }
    if (!type_is_integer(value->type))
        return value->base;
    return put_resize(code, linear_first(emitter, value), code_type(code, value->type), false);
}

LLVMValueRef widened_scalar_of(Emitter *emitter, const GangValue *value)
{
    if (!type_is_integer(value->type))
        return scalar_of(emitter, value);
    if (value_is_uniform(value) && (value->is_exact || !type_is_signed(value->type)))
        return linear_first(emitter, value);
    return put_resize(emitter->code, scalar_of(emitter, value), emitter->code->i64,
                      type_is_signed(value->type));
}

GangValue value_from_widened(const Type *type, LLVMValueRef widened)
{
    return (GangValue){.type = type, .base = widened, .is_exact = type_is_signed(type)};
}

static LLVMValueRef spread_steps(Emitter *emitter, const GangValue *value)
{
    Code *code = emitter->code;
    LLVMTypeRef type = code_type(code, value->type);
    unsigned lanes = emitter->gang.lanes;
    LLVMValueRef vector = put_splat(code, put_resize(code, value->base, type, false), lanes);
    int64_t offsets[WIDEST_GANG], has_bit[WIDEST_GANG];
    for (unsigned lane = 0; lane < lanes; lane++)
        offsets[lane] = value->bias;
    for (unsigned bit = 0; bit < emitter->gang.plan.bits; bit++) {
        int64_t step = 0;
        bool is_constant = linear_step(emitter, value, bit, &step);
        for (unsigned lane = 0; lane < lanes; lane++) {
            has_bit[lane] = -(int64_t)(lane >> bit & 1);
            offsets[lane] = (int64_t)((uint64_t)offsets[lane] + (uint64_t)(step & has_bit[lane]));
        }
        if (is_constant)
            continue;
        LLVMValueRef everywhere = put_splat(code, put_resize(code, value->steps[bit], type, false), lanes);
        vector = put_binary(code, LLVMAdd, vector,
                            put_binary(code, LLVMAnd, everywhere, code_integers(code, type, has_bit, lanes)));
    }
    return put_binary(code, LLVMAdd, vector, code_integers(code, type, offsets, lanes));
}

LLVMValueRef vector_of(Emitter *emitter, const GangValue *value)
{
    if (value->vector)
        return value->vector;
    if (value_has_steps(value))
        return spread_steps(emitter, value);
    LLVMValueRef scalar = scalar_of(emitter, value);
    return put_splat(emitter->code, value->type->kind == TYPE_BOOL ? mask_from_bits(emitter, scalar) : scalar,
                     emitter->gang.lanes);
}

LLVMValueRef contents_of(Emitter *emitter, const GangValue *value)
{
    return value_is_uniform(value) ? scalar_of(emitter, value) : vector_of(emitter, value);
}

/* ---- Joins ---- */

/* The form that the edges have in common, with a base of NULL if they have none. A step that is not constant
 * might not be computed on every path. */
static GangValue common_form(const Emitter *emitter, const JoinEdgeList *edges, size_t index)
{
    GangValue form = edges->items[0].values[index];
    for (size_t edge = 0; edge < edges->count; edge++) {
        const GangValue *value = &edges->items[edge].values[index];
        if (value->is_undefined)
            continue;
        if (form.is_undefined)
            form = *value;
        bool is_same = value->base && !value->guard;
        for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
            is_same &=
                value->steps[bit] == form.steps[bit] && linear_step(emitter, value, bit, &(int64_t){0});
        if (!is_same)
            return (GangValue){.type = form.type};
        form.is_exact &= value->is_exact;
    }
    form.bias = form.zeros = 0;
    return form;
}

void join_edges(Emitter *emitter, const JoinEdgeList *edges, const SsaNodeList *nodes)
{
    Code *code = emitter->code;
    LLVMBasicBlockRef join = code_block(code, "join");
    for (size_t index = 0; index < nodes->count; index++) {
        const SsaNode *node = nodes->items[index];
        GangValue form =
            edges->count ? common_form(emitter, edges, index) : value_undefined(emitter, node->type);
        if (value_has_steps(&form))
            count_rewrite(emitter->program, REWRITE_LINEAR_JOIN);
        LLVMValueRef phi = NULL;
        for (size_t edge = 0; edge < edges->count; edge++) {
            const GangValue *value = &edges->items[edge].values[index];
            code_move_to(code, edges->items[edge].block);
            LLVMValueRef incoming = !form.base               ? vector_of(emitter, value)
                                    : value_is_linear(value) ? linear_first(emitter, value)
                                                             : value->base;
            code_move_to(code, join);
            if (phi)
                put_incoming(code, phi, incoming, edges->items[edge].block);
            else
                phi = put_phi(code, incoming, edges->items[edge].block);
        }
        if (phi)
            *(form.base ? &form.base : &form.vector) = phi;
        emitter->values[node->serial] = form;
    }
    for (size_t edge = 0; edge < edges->count; edge++) {
        code_move_to(code, edges->items[edge].block);
        put_jump(code, join);
    }
    code_move_to(code, join);
}
