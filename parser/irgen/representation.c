/* The IR's type for each source type. */
#include "parser/irgen/irgen.h"
#include "parser/sema/classes.h"
#include "parser/sema/function_pointers.h"

static const Type *refuse_type(Sema *sema, Span span, const char *what)
{
    report(sema, DIAGNOSTIC_UNSUPPORTED, span, "%s not supported", what);
    return type_scalar(TYPE_LONG);
}

/* A function that is known from its type needs no bits, so it becomes an empty struct. */
static const Type *lower_function(Sema *sema, const SourceType *type, Span span)
{
    if (!type->function)
        return refuse_type(sema, span, "function pointers are");
    if (!type->lowered) {
        Type *empty = type_open_struct(&sema->module->types, intern(sema, "function"), false, span);
        type_add_field(&sema->module->types, empty, intern(sema, "unused"), type_scalar(TYPE_CHAR), 0, span);
        type_close_struct(empty, 0);
        ((SourceType *)type)->lowered = empty;
    }
    return type->lowered;
}

static const Type *lower_bare(Sema *sema, const SourceType *type, Span span)
{
    TypeTable *table = &sema->module->types;
    const SourceType *element = type->element;
    switch (type->kind) {
    case SOURCE_LONG_DOUBLE:
        return refuse_type(sema, span, "'long double' is");
    case SOURCE_MEMBER_POINTER:
        return refuse_type(sema, span, "pointers to members are");
    case SOURCE_NULL:
        return type_pointer(table, type_scalar(TYPE_VOID), SPACE_UNKNOWN, 0);
    case SOURCE_ENUM:
        return lower_type(sema, type->symbol->underlying, span);
    case SOURCE_VECTOR:
        return type_vector(table, lower_type(sema, element, span), type->count);
    case SOURCE_RECORD:
        return type->record->lowered;
    case SOURCE_FUNCTION:
        return lower_function(sema, type, span);
    case SOURCE_POINTER:
    case SOURCE_LVALUE_REFERENCE:
    case SOURCE_RVALUE_REFERENCE:
        if (is_function_pointer(sema, type) && !element->function)
            return type_scalar(TYPE_ULONG);
        if (element->kind == SOURCE_FUNCTION)
            return lower_function(sema, element, span);
        if (is_unsized(element) && sema->is_cplusplus)
            return refuse_type(sema, span, "pointers to arrays of unknown size are");
        return type_pointer(table, lower_type(sema, element, span), element->space,
                            element->qualifiers & QUALIFIERS_CV);
    case SOURCE_ARRAY: {
        const Type *array = require_complete(sema, element, span)
                                ? type_array(table, lower_type(sema, element, span), type->count)
                                : type_array(table, type_scalar(TYPE_CHAR), 1);
        if (!array)
            report(sema, DIAGNOSTIC_LIMIT, span, "this array is too large: the limit is %d bytes",
                   LIMIT_TYPE_BYTES);
        return array ? array : type_array(table, lower_type(sema, element, span), 1);
    }
    default:
        return type->kind < SOURCE_NULL ? type_scalar(scalar_kind(sema, type->kind))
                                        : refuse_type(sema, span, "this type is");
    }
}

const Type *lower_type(Sema *sema, const SourceType *type, Span span)
{
    SourceType *bare = (SourceType *)type->bare;
    if (bare->lowered)
        return bare->lowered;
    size_t errors = sema->errors.count;
    const Type *lowered = lower_bare(sema, bare, span);
    bare->lowered = sema->errors.count == errors && bare->kind != SOURCE_ENUM ? lowered : NULL;
    return lowered;
}

Expression *cast_pointer(Sema *sema, Expression *pointer, const Type *type, unsigned qualifiers)
{
    return ir_convert(
        sema->module, pointer,
        type_pointer(&sema->module->types, type, pointer->type->space, qualifiers & QUALIFIERS_CV));
}

/* Equal, but for address spaces and the qualifiers under pointers. */
static bool types_match(const Type *left, const Type *right)
{
    return left == right ||
           (left->kind == right->kind && (left->kind == TYPE_POINTER || left->kind == TYPE_ARRAY) &&
            left->count == right->count && types_match(left->element, right->element));
}

Expression *fit_value(Sema *sema, Expression *value, const Type *type)
{
    const Type *from = value->type;
    if (from->kind != TYPE_POINTER || type->kind != TYPE_POINTER ||
        (types_match(from->element, type->element) && !(from->qualifiers & ~type->qualifiers)))
        return value;
    return ir_convert(sema->module, value,
                      type_pointer(&sema->module->types, type->element,
                                   type->space ? type->space : from->space, type->qualifiers));
}
