/* Masks, and work that is done lane by lane.
 *
 * With AVX-512 a mask has i1 lanes. Elsewhere it has i32 lanes of all ones or all zeros, which is how the
 * machine holds it; LLVM would otherwise pack and unpack it at the edge of every basic block.
 *
 * Whatever looks for an active lane relies on there being one.
 *
 * Precondition of unroll-lanes: there is no mask, so the work may be done for every lane.
 */
#include "codegen/cpu/vector/emitter.h"

enum { SPILL_ALIGNMENT = 64 };

static bool has_mask_registers(const Emitter *emitter)
{
    return emitter->processor->level == KCC_CPU_AVX512;
}

LLVMValueRef mask_from_bits(Emitter *emitter, LLVMValueRef bits)
{
    return has_mask_registers(emitter) ? bits : put_resize(emitter->code, bits, emitter->code->i32, true);
}

LLVMValueRef mask_bits(Emitter *emitter, LLVMValueRef mask)
{
    Code *code = emitter->code;
    if (!mask)
        return code_integer(code, code_vector(code, code->i1, emitter->gang.lanes), 1);
    return has_mask_registers(emitter) ? mask : put_compare_with(code, LLVMIntSLT, mask, 0);
}

LLVMValueRef mask_word(Emitter *emitter, LLVMValueRef mask)
{
    const Code *code = emitter->code;
    LLVMTypeRef word =
        code->llvm->IntTypeInContext(code->llvm_context, mask ? code_lanes(code, mask) : emitter->gang.lanes);
    if (!mask)
        return code_integer(code, word, -1);
    return code->llvm->BuildCast(code->builder, LLVMBitCast, mask_bits(emitter, mask), word, "");
}

LLVMValueRef mask_any(Emitter *emitter, LLVMValueRef mask)
{
    Code *code = emitter->code;
    for (unsigned lanes = code_lanes(code, mask) / 2; lanes >= emitter->processor->registers.lanes;
         lanes /= 2)
        mask = put_binary(code, LLVMOr, put_slice(code, mask, 0, lanes), put_slice(code, mask, lanes, lanes));
    return put_compare_with(code, LLVMIntNE, mask_word(emitter, mask), 0);
}

LLVMValueRef mask_not(Emitter *emitter, LLVMValueRef mask)
{
    return put_with(emitter->code, LLVMXor, mask, -1);
}

LLVMValueRef mask_active(Emitter *emitter, LLVMValueRef mask)
{
    return emitter->gang.mask ? put_binary(emitter->code, LLVMAnd, emitter->gang.mask, mask) : mask;
}

LLVMValueRef where_active(Emitter *emitter, LLVMValueRef vector, LLVMValueRef otherwise)
{
    if (!emitter->gang.mask)
        return vector;
    return put_select(emitter->code, mask_bits(emitter, emitter->gang.mask), vector, otherwise);
}

static LLVMValueRef lowest_bit(Code *code, LLVMValueRef word)
{
    return put_intrinsic(code, "llvm.cttz", (LLVMValueRef[]){word, code_integer(code, code->i1, 1)}, 2);
}

static LLVMValueRef active_lanes(Emitter *emitter)
{
    return put_resize(emitter->code, mask_word(emitter, emitter->gang.mask), emitter->code->i64, false);
}

LLVMValueRef first_active_lane(Emitter *emitter, LLVMValueRef vector)
{
    Code *code = emitter->code;
    return put_extract(code, vector,
                       emitter->gang.mask ? lowest_bit(code, active_lanes(emitter))
                                          : code_integer(code, code->i32, 0));
}

LLVMValueRef lane_numbers(Emitter *emitter)
{
    int64_t numbers[WIDEST_GANG];
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane++)
        numbers[lane] = lane;
    return code_integers(emitter->code, emitter->code->i32, numbers, emitter->gang.lanes);
}

static LLVMValueRef spill_area(Emitter *emitter, size_t number)
{
    Code *code = emitter->code;
    while (emitter->spills.count <= number) {
        LIST_PUSH(code->context, &emitter->spills,
                  put_variable(code, code->llvm->ArrayType(code->i64, WIDEST_GANG)));
        code->llvm->SetAlignment(LIST_LAST(&emitter->spills), SPILL_ALIGNMENT);
    }
    return emitter->spills.items[number];
}

LLVMValueRef spill(Emitter *emitter, size_t number, LLVMValueRef vector)
{
    put_store(emitter->code, vector, spill_area(emitter, number));
    return spill_area(emitter, number);
}

static LLVMValueRef unroll_lanes(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands,
                                 size_t count)
{
    Code *code = emitter->code;
    LLVMValueRef *scalars = NEW_ARRAY(code->context, LLVMValueRef, count);
    count_rewrite(emitter->program, REWRITE_UNROLL_LANES);
    LLVMValueRef results =
        work->result ? code->llvm->GetUndef(code_vector(code, work->result, emitter->gang.lanes)) : NULL;
    for (unsigned number = 0; number < emitter->gang.lanes; number++) {
        LLVMValueRef lane = code_integer(code, code->i32, number);
        for (size_t index = 0; index < count; index++)
            scalars[index] = code_lanes(code, operands[index]) ? put_extract(code, operands[index], lane)
                                                               : operands[index];
        LLVMValueRef result = work->run(emitter, scalars, work->data);
        if (results)
            results = code->llvm->BuildInsertElement(code->builder, results, result, lane, "");
    }
    return results;
}

static LLVMValueRef spilled_lane(Emitter *emitter, size_t number, LLVMTypeRef type, LLVMValueRef lane)
{
    return emitter->code->llvm->BuildGEP2(emitter->code->builder, type, spill_area(emitter, number), &lane, 1,
                                          "");
}

static void run_spilled_lane(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands,
                             size_t count, LLVMValueRef lane)
{
    Code *code = emitter->code;
    LLVMValueRef *scalars = NEW_ARRAY(code->context, LLVMValueRef, count);
    for (size_t index = 0; index < count; index++) {
        scalars[index] = operands[index];
        if (code_lanes(code, operands[index])) {
            LLVMTypeRef type = code->llvm->GetElementType(code_type_of(code, operands[index]));
            scalars[index] = put_load(code, type, spilled_lane(emitter, index, type, lane));
        }
    }
    LLVMValueRef result = work->run(emitter, scalars, work->data);
    if (work->result)
        put_store(code, result, spilled_lane(emitter, count, work->result, lane));
}

static void run_all_lanes(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands, size_t count)
{
    Code *code = emitter->code;
    unsigned step = work->is_hot ? MOST_UNROLLED_LANES / 2 : 1;
    CountedLoop lane = counter_open(code, "lane", code_integer(code, code->i64, 0));
    for (unsigned offset = 0; offset < step; offset++)
        run_spilled_lane(emitter, work, operands, count, put_with(code, LLVMAdd, lane.index, offset));
    counter_close(code, lane, code_integer(code, code->i64, step),
                  code_integer(code, code->i64, emitter->gang.lanes));
}

static void run_active_lanes(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands,
                             size_t count)
{
    Code *code = emitter->code;
    CountedLoop waiting = counter_open(code, "lane", active_lanes(emitter));
    run_spilled_lane(emitter, work, operands, count, lowest_bit(code, waiting.index));
    LLVMValueRef rest = put_binary(code, LLVMAnd, waiting.index, put_with(code, LLVMSub, waiting.index, 1));
    LLVMBasicBlockRef after = code_block(code, "lanes.done");
    put_incoming(code, waiting.index, rest, code_here(code));
    put_branch(code, put_compare_with(code, LLVMIntNE, rest, 0), waiting.top, after);
    code_move_to(code, after);
}

LLVMValueRef for_each_lane(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands, size_t count)
{
    Code *code = emitter->code;
    if (work->is_hot && !emitter->gang.mask && emitter->gang.lanes <= MOST_UNROLLED_LANES)
        return unroll_lanes(emitter, work, operands, count);
    for (size_t index = 0; index < count; index++)
        if (code_lanes(code, operands[index]))
            spill(emitter, index, operands[index]);
    LLVMTypeRef results = work->result ? code_vector(code, work->result, emitter->gang.lanes) : NULL;
    if (results && emitter->gang.mask)
        spill(emitter, count, code->llvm->ConstNull(results));
    (emitter->gang.mask ? run_active_lanes : run_all_lanes)(emitter, work, operands, count);
    return results ? put_load(code, results, spill_area(emitter, count)) : NULL;
}
