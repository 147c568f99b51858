/* Thin wrappers over LLVM's instruction builder. Nothing here knows about a kernel's threads. */
#include "codegen/cpu/llvm/code.h"

#include <string.h>

enum { LIKELY_WEIGHT = 50 };

static void release_code(void *resource)
{
    Code *code = resource;
    if (code->debug)
        code->llvm->DisposeDIBuilder(code->debug);
    code->llvm->DisposeBuilder(code->builder);
    code->llvm->ContextDispose(code->llvm_context);
}

Code *code_create(Context *context, const Llvm *llvm, const char *name)
{
    Code *code = NEW(context, Code);
    LLVMContextRef owner = llvm->ContextCreate();
    *code = (Code){.context = context,
                   .llvm = llvm,
                   .llvm_context = owner,
                   .module = llvm->ModuleCreateWithNameInContext(name, owner),
                   .builder = llvm->CreateBuilderInContext(owner),
                   .i1 = llvm->IntTypeInContext(owner, 1),
                   .i8 = llvm->IntTypeInContext(owner, 8),
                   .i32 = llvm->IntTypeInContext(owner, 32),
                   .i64 = llvm->IntTypeInContext(owner, 64),
                   .pointer = llvm->PointerTypeInContext(owner, 0),
                   .none = llvm->VoidTypeInContext(owner)};
    context_defer(context, release_code, code);
    return code;
}

void code_set_attribute(Code *code, LLVMValueRef function, const char *name, const char *text)
{
    const Llvm *llvm = code->llvm;
    unsigned length = (unsigned)strlen(name);
    llvm->AddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        text ? llvm->CreateStringAttribute(code->llvm_context, name, length, text, (unsigned)strlen(text))
             : llvm->CreateEnumAttribute(code->llvm_context, llvm->GetEnumAttributeKindForName(name, length),
                                         0));
}

void code_set_location(Code *code, LLVMMetadataRef location)
{
    code->location = location;
    code->llvm->SetCurrentDebugLocation2(code->builder, location);
}

void code_align_stack(Code *code, unsigned bytes)
{
    static const char name[] = "alignstack";
    const Llvm *llvm = code->llvm;
    llvm->AddAttributeAtIndex(
        code->function, LLVMAttributeFunctionIndex,
        llvm->CreateEnumAttribute(code->llvm_context,
                                  llvm->GetEnumAttributeKindForName(name, sizeof name - 1), bytes));
}

LLVMValueRef code_begin_function(Code *code, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                                 unsigned count)
{
    const Llvm *llvm = code->llvm;
    code->function =
        llvm->AddFunction(code->module, name, llvm->FunctionType(result, parameters, count, false));
    llvm->SetLinkage(code->function, LLVMInternalLinkage);
    code_set_attribute(code, code->function, "nounwind", NULL);
    code->debug_function = NULL;
    code_set_location(code, NULL);
    code->entry = code_block(code, "entry");
    code_move_to(code, code->entry);
    return code->function;
}

LLVMValueRef code_global(Code *code, const char *name, LLVMValueRef contents, LLVMLinkage linkage)
{
    LLVMValueRef global = code->llvm->AddGlobal(code->module, code_type_of(code, contents), name);
    code->llvm->SetInitializer(global, contents);
    code->llvm->SetGlobalConstant(global, true);
    code->llvm->SetLinkage(global, linkage);
    return global;
}

LLVMValueRef code_bytes(Code *code, const void *bytes, size_t size, unsigned align)
{
    LLVMValueRef global = code_global(
        code, "data", code->llvm->ConstStringInContext(code->llvm_context, bytes, (unsigned)size, false),
        LLVMPrivateLinkage);
    code->llvm->SetAlignment(global, align);
    return global;
}

/* ---- Types and constants ---- */

LLVMTypeRef code_type(const Code *code, const Type *type)
{
    switch (type->kind) {
    case TYPE_VOID:
        return code->none;
    case TYPE_BOOL:
        return code->i1;
    case TYPE_FLOAT:
        return code->llvm->FloatTypeInContext(code->llvm_context);
    case TYPE_DOUBLE:
        return code->llvm->DoubleTypeInContext(code->llvm_context);
    default:
        return code->llvm->IntTypeInContext(code->llvm_context, 8 * (unsigned)type->size);
    }
}

LLVMTypeRef code_type_of(const Code *code, LLVMValueRef value)
{
    return code->llvm->TypeOf(value);
}

static unsigned lanes_of_type(const Code *code, LLVMTypeRef type)
{
    return code->llvm->GetTypeKind(type) == LLVMVectorTypeKind ? code->llvm->GetVectorSize(type) : 0;
}

static LLVMTypeRef element_of_type(const Code *code, LLVMTypeRef type)
{
    return lanes_of_type(code, type) ? code->llvm->GetElementType(type) : type;
}

unsigned code_lanes(const Code *code, LLVMValueRef value)
{
    return lanes_of_type(code, code_type_of(code, value));
}

LLVMTypeRef code_vector(const Code *code, LLVMTypeRef element, unsigned lanes)
{
    return lanes ? code->llvm->VectorType(element, lanes) : element;
}

/* A vector of `element` with as many lanes as `shape` has, or `element` itself if that is a scalar. */
static LLVMTypeRef code_shaped(const Code *code, LLVMTypeRef element, LLVMValueRef shape)
{
    return code_vector(code, element, code_lanes(code, shape));
}

static LLVMValueRef repeat_constant(const Code *code, LLVMValueRef scalar, unsigned lanes)
{
    if (!lanes)
        return scalar;
    LLVMValueRef *items = NEW_ARRAY(code->context, LLVMValueRef, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        items[lane] = scalar;
    return code->llvm->ConstVector(items, lanes);
}

LLVMValueRef code_integer(const Code *code, LLVMTypeRef type, int64_t value)
{
    LLVMTypeRef element = element_of_type(code, type);
    unsigned width = code->llvm->GetIntTypeWidth(element);
    uint64_t bits = width < 64 ? (uint64_t)value & (((uint64_t)1 << width) - 1) : (uint64_t)value;
    return repeat_constant(code, code->llvm->ConstInt(element, bits, false), lanes_of_type(code, type));
}

LLVMValueRef code_real(const Code *code, LLVMTypeRef type, double value)
{
    return repeat_constant(code, code->llvm->ConstReal(element_of_type(code, type), value),
                           lanes_of_type(code, type));
}

LLVMValueRef code_integers(const Code *code, LLVMTypeRef element, const int64_t *values, unsigned count)
{
    LLVMValueRef *items = NEW_ARRAY(code->context, LLVMValueRef, count);
    for (unsigned index = 0; index < count; index++)
        items[index] = code_integer(code, element, values[index]);
    return code->llvm->ConstVector(items, count);
}

bool code_is_integer(const Code *code, LLVMValueRef value, int64_t *integer)
{
    if (!code->llvm->IsAConstantInt(value))
        return false;
    *integer = code->llvm->ConstIntGetSExtValue(value);
    return true;
}

/* ---- Arithmetic ---- */

LLVMValueRef put_binary(Code *code, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right)
{
    return code->llvm->BuildBinOp(code->builder, opcode, left, right, "");
}

LLVMValueRef put_with(Code *code, LLVMOpcode opcode, LLVMValueRef left, int64_t right)
{
    if (right == (opcode == LLVMMul) && opcode != LLVMAnd)
        return left;
    return put_binary(code, opcode, left, code_integer(code, code_type_of(code, left), right));
}

LLVMValueRef put_compare(Code *code, LLVMIntPredicate predicate, LLVMValueRef left, LLVMValueRef right)
{
    return code->llvm->BuildICmp(code->builder, predicate, left, right, "");
}

LLVMValueRef put_compare_with(Code *code, LLVMIntPredicate predicate, LLVMValueRef left, int64_t right)
{
    return put_compare(code, predicate, left, code_integer(code, code_type_of(code, left), right));
}

LLVMValueRef put_compare_reals(Code *code, LLVMRealPredicate predicate, LLVMValueRef left, LLVMValueRef right)
{
    return code->llvm->BuildFCmp(code->builder, predicate, left, right, "");
}

LLVMValueRef put_select(Code *code, LLVMValueRef condition, LLVMValueRef chosen, LLVMValueRef otherwise)
{
    return code->llvm->BuildSelect(code->builder, condition, chosen, otherwise, "");
}

LLVMValueRef put_cast(Code *code, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef element)
{
    return code->llvm->BuildCast(code->builder, opcode, value, code_shaped(code, element, value), "");
}

LLVMValueRef put_resize(Code *code, LLVMValueRef value, LLVMTypeRef element, bool is_signed)
{
    unsigned from = code->llvm->GetIntTypeWidth(element_of_type(code, code_type_of(code, value)));
    unsigned to = code->llvm->GetIntTypeWidth(element);
    return from == to ? value
                      : put_cast(code,
                                 from > to   ? LLVMTrunc
                                 : is_signed ? LLVMSExt
                                             : LLVMZExt,
                                 value, element);
}

/* ---- Vectors ---- */

LLVMValueRef put_extract(Code *code, LLVMValueRef vector, LLVMValueRef lane)
{
    return code->llvm->BuildExtractElement(code->builder, vector, lane, "");
}

LLVMValueRef put_shuffle_of_two(Code *code, LLVMValueRef left, LLVMValueRef right, const int64_t *lanes,
                                unsigned count)
{
    return code->llvm->BuildShuffleVector(code->builder, left, right,
                                          code_integers(code, code->i32, lanes, count), "");
}

LLVMValueRef put_shuffle(Code *code, LLVMValueRef vector, const int64_t *lanes, unsigned count)
{
    bool is_identity = count == code_lanes(code, vector);
    for (unsigned index = 0; is_identity && index < count; index++)
        is_identity = lanes[index] == index;
    return is_identity ? vector
                       : put_shuffle_of_two(code, vector, code->llvm->GetUndef(code_type_of(code, vector)),
                                            lanes, count);
}

static const int64_t *run_of_lanes(Code *code, unsigned first, unsigned count, unsigned modulus)
{
    int64_t *lanes = NEW_ARRAY(code->context, int64_t, count);
    for (unsigned index = 0; index < count; index++)
        lanes[index] = (first + index) % modulus;
    return lanes;
}

LLVMValueRef put_slice(Code *code, LLVMValueRef vector, unsigned first, unsigned count)
{
    return put_shuffle(code, vector, run_of_lanes(code, first, count, code_lanes(code, vector)), count);
}

LLVMValueRef put_splat(Code *code, LLVMValueRef scalar, unsigned lanes)
{
    LLVMValueRef empty = code->llvm->GetUndef(code_vector(code, code_type_of(code, scalar), lanes));
    return put_shuffle(
        code,
        code->llvm->BuildInsertElement(code->builder, empty, scalar, code_integer(code, code->i32, 0), ""),
        run_of_lanes(code, 0, lanes, 1), lanes);
}

LLVMValueRef put_concatenation(Code *code, LLVMValueRef *parts, unsigned count)
{
    for (; count > 1; count = (count + 1) / 2) {
        unsigned lanes = 2 * code_lanes(code, parts[0]);
        const int64_t *both = run_of_lanes(code, 0, lanes, lanes);
        for (unsigned index = 0; index < count; index += 2)
            parts[index / 2] =
                put_shuffle_of_two(code, parts[index], parts[index + (index + 1 < count)], both, lanes);
    }
    return parts[0];
}

/* ---- Memory ---- */

LLVMValueRef put_pointer(Code *code, LLVMValueRef address, int64_t offset)
{
    if (code_type_of(code, address) == code->i64)
        address = put_cast(code, LLVMIntToPtr, address, code->pointer);
    LLVMValueRef index = code_integer(code, code->i64, offset);
    return offset ? code->llvm->BuildGEP2(code->builder, code->i8, address, &index, 1, "") : address;
}

LLVMValueRef put_load(Code *code, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = code->llvm->BuildLoad2(code->builder, type, put_pointer(code, address, 0), "");
    /* LLVM 17 picks the wrong lane when it folds a vector of words that is not aligned to one into an
     * insertps. */
    LLVMTypeRef element = element_of_type(code, type);
    bool is_narrow =
        code->llvm->GetTypeKind(element) == LLVMIntegerTypeKind && code->llvm->GetIntTypeWidth(element) < 32;
    code->llvm->SetAlignment(load, element == type || is_narrow ? 1 : 4);
    return load;
}

LLVMValueRef put_store(Code *code, LLVMValueRef value, LLVMValueRef address)
{
    LLVMValueRef store = code->llvm->BuildStore(code->builder, value, put_pointer(code, address, 0));
    code->llvm->SetAlignment(store, 1);
    return store;
}

static void annotate(Code *code, LLVMValueRef instruction, const char *kind, LLVMMetadataRef *items,
                     size_t count)
{
    const Llvm *llvm = code->llvm;
    llvm->SetMetadata(
        instruction, llvm->GetMDKindIDInContext(code->llvm_context, kind, (unsigned)strlen(kind)),
        llvm->MetadataAsValue(code->llvm_context, llvm->MDNodeInContext2(code->llvm_context, items, count)));
}

void put_uncached_store(Code *code, LLVMValueRef value, LLVMValueRef address, unsigned align)
{
    LLVMValueRef store = put_store(code, value, address);
    code->llvm->SetAlignment(store, align);
    annotate(code, store, "nontemporal",
             &(LLVMMetadataRef){code->llvm->ValueAsMetadata(code_integer(code, code->i32, 1))}, 1);
}

void put_copy(Code *code, LLVMValueRef target, LLVMValueRef source, uint64_t size)
{
    code->llvm->BuildMemCpy(code->builder, target, 1, source, 1,
                            code_integer(code, code->i64, (int64_t)size));
}

LLVMValueRef put_variable(Code *code, LLVMTypeRef type)
{
    LLVMBasicBlockRef here = code_move_to_entry(code);
    LLVMValueRef variable = code->llvm->BuildAlloca(code->builder, type, "");
    code_move_to(code, here);
    return variable;
}

LLVMValueRef put_zeroed_variable(Code *code, LLVMTypeRef type)
{
    LLVMBasicBlockRef here = code_move_to_entry(code);
    LLVMValueRef variable = put_variable(code, type);
    put_store(code, code->llvm->ConstNull(type), variable);
    code_move_to(code, here);
    return variable;
}

/* ---- Calls ---- */

static LLVMTypeRef signature_for(Code *code, LLVMTypeRef result, LLVMValueRef *operands, unsigned count,
                                 bool is_variadic)
{
    LLVMTypeRef *types = NEW_ARRAY(code->context, LLVMTypeRef, count);
    for (unsigned index = 0; index < count; index++)
        types[index] = code_type_of(code, operands[index]);
    return code->llvm->FunctionType(result, types, count, is_variadic);
}

LLVMValueRef put_call(Code *code, LLVMTypeRef result, LLVMValueRef callee, LLVMValueRef *operands,
                      unsigned count)
{
    return code->llvm->BuildCall2(code->builder, signature_for(code, result, operands, count, false), callee,
                                  operands, count, "");
}

LLVMValueRef put_external_call(Code *code, LLVMTypeRef result, const char *name, LLVMValueRef *operands,
                               unsigned count, unsigned named_count)
{
    LLVMTypeRef signature = signature_for(code, result, operands, named_count, named_count < count);
    LLVMValueRef callee = code->llvm->GetNamedFunction(code->module, name);
    if (!callee)
        callee = code->llvm->AddFunction(code->module, name, signature);
    return code->llvm->BuildCall2(code->builder, signature, callee, operands, count, "");
}

LLVMValueRef put_pure_call(Code *code, LLVMTypeRef result, const char *name, LLVMValueRef *operands,
                           unsigned count)
{
    LLVMValueRef callee = code->llvm->GetNamedFunction(code->module, name);
    if (!callee) {
        static const char *const attributes[] = {"memory" /* none */, "nounwind", "willreturn"};
        callee =
            code->llvm->AddFunction(code->module, name, signature_for(code, result, operands, count, false));
        for (size_t index = 0; index < COUNT_OF(attributes); index++)
            code_set_attribute(code, callee, attributes[index], NULL);
    }
    return put_call(code, result, callee, operands, count);
}

static LLVMValueRef declare_intrinsic(Code *code, const char *name, LLVMTypeRef *types, unsigned count)
{
    return code->llvm->GetIntrinsicDeclaration(
        code->module, code->llvm->LookupIntrinsicID(name, strlen(name)), types, count);
}

LLVMValueRef put_overloaded(Code *code, const char *name, LLVMTypeRef *types, unsigned type_count,
                            LLVMValueRef *operands, unsigned count)
{
    LLVMValueRef callee = declare_intrinsic(code, name, types, type_count);
    return code->llvm->BuildCall2(code->builder, code->llvm->GlobalGetValueType(callee), callee, operands,
                                  count, "");
}

LLVMValueRef put_intrinsic(Code *code, const char *name, LLVMValueRef *operands, unsigned count)
{
    return put_overloaded(code, name, (LLVMTypeRef[]){code_type_of(code, operands[0])}, 1, operands, count);
}

LLVMValueRef put_masked(Code *code, LLVMTypeRef type, LLVMValueRef pointers, LLVMValueRef mask,
                        LLVMValueRef stored)
{
    static const char *const names[2][2] = {{"llvm.masked.load", "llvm.masked.store"},
                                            {"llvm.masked.gather", "llvm.masked.scatter"}};
    const char *name = names[code_lanes(code, pointers) > 0][stored != NULL];
    LLVMTypeRef types[] = {type, code_type_of(code, pointers)};
    LLVMValueRef operands[4] = {stored};
    unsigned count = stored != NULL;
    operands[count++] = pointers;
    /* LLVM 22 dropped the operand that gives the alignment. */
    if (code->llvm->CountParamTypes(
            code->llvm->GlobalGetValueType(declare_intrinsic(code, name, types, 2))) == 4)
        operands[count++] = code_integer(code, code->i32, 1);
    operands[count++] = mask;
    if (!stored)
        operands[count++] = code->llvm->ConstNull(type);
    return put_overloaded(code, name, types, 2, operands, count);
}

/* ---- Control ---- */

LLVMBasicBlockRef code_block(Code *code, const char *name)
{
    return code->llvm->AppendBasicBlockInContext(code->llvm_context, code->function, name);
}

LLVMBasicBlockRef code_here(const Code *code)
{
    return code->llvm->GetInsertBlock(code->builder);
}

void code_move_to(Code *code, LLVMBasicBlockRef block)
{
    LLVMValueRef last = code->llvm->GetBasicBlockTerminator(block);
    if (last)
        code->llvm->PositionBuilderBefore(code->builder, last);
    else
        code->llvm->PositionBuilderAtEnd(code->builder, block);
    /* Moving in front of an instruction gives the builder that instruction's location. */
    if (code->location)
        code->llvm->SetCurrentDebugLocation2(code->builder, block == code->entry ? NULL : code->location);
}

LLVMBasicBlockRef code_move_to_entry(Code *code)
{
    LLVMBasicBlockRef here = code_here(code);
    code_move_to(code, code->entry);
    return here;
}

void put_jump(Code *code, LLVMBasicBlockRef target)
{
    code->llvm->BuildBr(code->builder, target);
}

LLVMValueRef put_branch(Code *code, LLVMValueRef condition, LLVMBasicBlockRef taken,
                        LLVMBasicBlockRef otherwise)
{
    return code->llvm->BuildCondBr(code->builder, condition, taken, otherwise);
}

void put_likely_branch(Code *code, LLVMValueRef condition, LLVMBasicBlockRef taken,
                       LLVMBasicBlockRef otherwise)
{
    static const char label[] = "branch_weights";
    const Llvm *llvm = code->llvm;
    LLVMMetadataRef weights[] = {llvm->MDStringInContext2(code->llvm_context, label, sizeof label - 1),
                                 llvm->ValueAsMetadata(code_integer(code, code->i32, LIKELY_WEIGHT)),
                                 llvm->ValueAsMetadata(code_integer(code, code->i32, 1))};
    annotate(code, put_branch(code, condition, taken, otherwise), "prof", weights, COUNT_OF(weights));
}

void put_incoming(Code *code, LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from)
{
    code->llvm->AddIncoming(phi, &value, &from, 1);
}

LLVMValueRef put_phi(Code *code, LLVMValueRef first, LLVMBasicBlockRef from)
{
    LLVMValueRef phi = code->llvm->BuildPhi(code->builder, code_type_of(code, first), "");
    put_incoming(code, phi, first, from);
    return phi;
}

CountedLoop counter_open(Code *code, const char *name, LLVMValueRef start)
{
    LLVMBasicBlockRef before = code_here(code), top = code_block(code, name);
    put_jump(code, top);
    code_move_to(code, top);
    return (CountedLoop){put_phi(code, start, before), top};
}

void counter_close(Code *code, CountedLoop counter, LLVMValueRef step, LLVMValueRef end)
{
    LLVMValueRef next = put_binary(code, LLVMAdd, counter.index, step);
    LLVMBasicBlockRef after = code_block(code, "done");
    put_incoming(code, counter.index, next, code_here(code));
    put_branch(code, put_compare(code, LLVMIntSLT, next, end), counter.top, after);
    code_move_to(code, after);
}
