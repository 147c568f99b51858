/* The IR's types as DWARF types. A vector is a struct of its lanes, so that `print v.x` works. */
#include "codegen/cpu/debug/fibers.h"

#include <string.h>

enum { DW_TAG_STRUCTURE_TYPE = 0x13 };
enum {
    DW_ATE_BOOLEAN = 2,
    DW_ATE_FLOAT = 4,
    DW_ATE_SIGNED = 5,
    DW_ATE_SIGNED_CHAR = 6,
    DW_ATE_UNSIGNED = 7,
    DW_ATE_UNSIGNED_CHAR = 8,
};

static LLVMMetadataRef describe_scalar(const Code *code, const Type *type)
{
    const LLVMDWARFTypeEncoding encoding = type->kind == TYPE_BOOL    ? DW_ATE_BOOLEAN
                                           : type->kind == TYPE_CHAR  ? DW_ATE_SIGNED_CHAR
                                           : type->kind == TYPE_UCHAR ? DW_ATE_UNSIGNED_CHAR
                                           : type_is_floating(type)   ? DW_ATE_FLOAT
                                           : type_is_signed(type)     ? DW_ATE_SIGNED
                                                                      : DW_ATE_UNSIGNED;
    const char *name = type_spelling(code->context, type);
    return code->llvm->DIBuilderCreateBasicType(code->debug, name, strlen(name), 8 * type->size, encoding,
                                                LLVMDIFlagZero);
}

static Field member_of(Context *context, const Type *type, size_t index)
{
    if (type->kind == TYPE_STRUCT)
        return type->fields.items[index];
    const char *name = type->count <= 4 ? context_format(context, "%c", "xyzw"[index])
                                        : context_format(context, "s%zx", index);
    return (Field){.name = name, .type = type->element, .offset = index * type->element->size};
}

/* A struct may point to itself, so a placeholder stands for it while its members are described. */
static LLVMMetadataRef describe_struct(KernelWriter *owner, const Type *type)
{
    const Code *code = owner->code;
    const Llvm *llvm = code->llvm;
    LLVMMetadataRef description = map_get(&owner->struct_descriptions, type);
    if (description)
        return description;
    LLVMMetadataRef placeholder = llvm->DIBuilderCreateReplaceableCompositeType(
        code->debug, DW_TAG_STRUCTURE_TYPE, "", 0, NULL, NULL, 0, 0, 0, 0, LLVMDIFlagFwdDecl, "", 0);
    map_put(code->context, &owner->struct_descriptions, type, placeholder);

    const bool is_vector = type->kind == TYPE_VECTOR;
    const unsigned count = (unsigned)(is_vector ? type->count : type->fields.count);
    LLVMMetadataRef *members = NEW_ARRAY(code->context, LLVMMetadataRef, count);
    for (unsigned index = 0; index < count; index++) {
        const Field member = member_of(code->context, type, index);
        members[index] = llvm->DIBuilderCreateMemberType(
            code->debug, placeholder, member.name, strlen(member.name), NULL, 0, 8 * member.type->size, 0,
            8 * member.offset, LLVMDIFlagZero, describe_type(owner, member.type));
    }
    const char *name = is_vector ? type_spelling(code->context, type) : type->name ? type->name : "";
    /* LLVM would otherwise merge two descriptions that become equal, and free one that the map holds. */
    const char *key = context_format(code->context, "%u", owner->code->struct_count++);
    description =
        type->is_union
            ? llvm->DIBuilderCreateUnionType(code->debug, NULL, name, strlen(name), NULL, 0, 8 * type->size,
                                             0, LLVMDIFlagZero, members, count, 0, key, strlen(key))
            : llvm->DIBuilderCreateStructType(code->debug, NULL, name, strlen(name), NULL, 0, 8 * type->size,
                                              0, LLVMDIFlagZero, NULL, members, count, 0, NULL, key,
                                              strlen(key));
    llvm->MetadataReplaceAllUsesWith(placeholder, description);
    map_put(code->context, &owner->struct_descriptions, type, description);
    return description;
}

LLVMMetadataRef describe_type(KernelWriter *owner, const Type *type)
{
    const Code *code = owner->code;
    switch (type->kind) {
    case TYPE_VOID:
        return NULL;
    case TYPE_POINTER:
        return code->llvm->DIBuilderCreatePointerType(code->debug, describe_type(owner, type->element),
                                                      8 * type->size, 0, 0, "", 0);
    case TYPE_ARRAY: {
        LLVMMetadataRef bounds =
            code->llvm->DIBuilderGetOrCreateSubrange(code->debug, 0, (int64_t)type->count);
        return code->llvm->DIBuilderCreateArrayType(code->debug, 8 * type->size, 0,
                                                    describe_type(owner, type->element), &bounds, 1);
    }
    case TYPE_VECTOR:
    case TYPE_STRUCT:
        return describe_struct(owner, type);
    default:
        return describe_scalar(code, type);
    }
}
