/* `sizeof`, `alignof`, `vec_step` and `offsetof`. */
#include "parser/irgen/irgen.h"
#include "parser/sema/access.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

static Node *size_node(Sema *sema, uint64_t size, Span span)
{
    return integer_node(sema, SOURCE_UNSIGNED_LONG, (int64_t)size, span);
}

/* The parser cannot always tell whether a bare name is a type. */
static bool names_type(Sema *sema, const Syntax *syntax, const Path *path)
{
    Errors errors = begin_tentative(sema);
    const Symbol *symbol = path && sema->is_cplusplus ? find_name(sema, path, SEEK_ANY).symbol : NULL;
    end_tentative(sema, errors);
    if (symbol && (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_VARIABLE ||
                   symbol->kind == SYMBOL_FIELD || symbol->kind == SYMBOL_ENUMERATOR))
        return symbol->kind == SYMBOL_TYPE;
    return syntax->kind == SYNTAX_TYPE;
}

static Node *dynamic_size(Sema *sema, Variable *array, Span span)
{
    Module *module = sema->module;
    const Type *size = type_scalar(TYPE_ULONG);
    Expression *count = ir_convert(module, ir_count(module, array, span), size);
    return opaque_node(sema, basic_type(sema, SOURCE_UNSIGNED_LONG), PRVALUE,
                       ir_binary(module, OPERATION_MULTIPLY, count,
                                 ir_integer(module, size, (int64_t)array->type->element->size, span)),
                       span);
}

/* GCC's `__alignof__` of a variable or a field is the alignment that it was given. */
static uint64_t alignment_of(Sema *sema, const Node *operand, const SourceType *type, const Type *lowered)
{
    if (operand && operand->kind == NODE_FIELD)
        return operand->symbol->placement->align;
    const Symbol *variable =
        operand && operand->kind == NODE_VARIABLE && operand->symbol->declarator ? operand->symbol : NULL;
    uint32_t align = variable ? declared_alignment(sema, variable->declaration, variable->declarator) : 0;
    align = type->align > align ? type->align : align;
    return align > lowered->align ? align : lowered->align;
}

Node *check_size_operator(Sema *sema, const Syntax *syntax)
{
    const Syntax *measured = without_parentheses(syntax->first);
    const Path *path = bare_name(measured);
    const SourceType *type = NULL;
    Node *operand = NULL;
    bool was_unevaluated = sema->frame.is_unevaluated;
    sema->frame.is_unevaluated = true;
    if (names_type(sema, measured, path))
        type = resolve_type_name(sema, measured);
    else if ((operand = discard(sema, path ? check_name(sema, path) : check_expression(sema, measured))))
        type = operand->type->kind == SOURCE_FLEXIBLE           ? basic_type(sema, SOURCE_FLOAT)
               : is_truth_as_int(sema, measured, operand->type) ? basic_type(sema, SOURCE_INT)
                                                                : operand->type;
    sema->frame.is_unevaluated = was_unevaluated;
    Variable *variable = operand && operand->kind == NODE_VARIABLE ? operand->symbol->variable : NULL;
    if (variable && variable_is_dynamic(variable) && syntax->kind == SYNTAX_SIZEOF &&
        sema->rules->has_shared_extensions)
        return dynamic_size(sema, variable, syntax->span);
    type = !type                                                          ? NULL
           : syntax->kind == SYNTAX_ALIGNOF && is_unsized(referent(type)) ? referent(type)->element
                                                                          : referent(type);
    if (!type || !require_complete(sema, type, syntax->first->span))
        return NULL;
    if (operand && operand->category != PRVALUE && bit_field_of(operand))
        return REJECT(sema, TYPE, syntax->span, "a bit-field has no size in bytes");
    const Type *lowered =
        lower_type(sema, type->kind == SOURCE_POINTER ? basic_type(sema, SOURCE_NULL) : type, syntax->span);
    if (syntax->kind == SYNTAX_LANE_COUNT)
        return integer_node(sema, SOURCE_INT, (int64_t)(lowered->size / type_lane(lowered)->size),
                            syntax->span);
    return size_node(
        sema, syntax->kind == SYNTAX_SIZEOF ? lowered->size : alignment_of(sema, operand, type, lowered),
        syntax->span);
}

/* The part that a designator such as `a.b[2]` names inside `object`. */
static Node *designated_part(Sema *sema, Node *object, const Syntax *designator)
{
    if (designator->kind == SYNTAX_NAME || designator->kind == SYNTAX_MEMBER)
        return select_member(sema,
                             designator->first ? designated_part(sema, object, designator->first) : object,
                             designator->path, designator->span);
    Node *array =
        designator->kind == SYNTAX_INDEX ? designated_part(sema, object, designator->first) : object;
    int64_t index;
    if (array && (designator->kind != SYNTAX_INDEX || !is_typed(array) || array->type->kind != SOURCE_ARRAY))
        return REJECT(sema, TYPE, designator->span, "expected a member of the struct");
    if (!array || !check_integer_constant(sema, designator->second, "an index in 'offsetof'", &index))
        return NULL;
    return select_element(sema, array, integer_node(sema, SOURCE_LONG, index, designator->span));
}

Node *check_offsetof(Sema *sema, const Syntax *syntax)
{
    const SourceType *type = resolve_type_name(sema, syntax->first);
    Node *object = type ? opaque_node(sema, type, LVALUE, NULL, syntax->span) : NULL;
    const Node *part = designated_part(sema, object, syntax->second);
    uint64_t offset = 0;
    for (; part && part != object; part = part->operands[0]) {
        if (part->kind == NODE_FIELD && !bit_field_of(part))
            offset += part->symbol->placement->offset / 8;
        else if (part->kind == NODE_ELEMENT)
            offset += part->operands[1]->value.bits * lower_type(sema, part->type, part->span)->size;
        else
            return REJECT(sema, TYPE, syntax->second->span,
                          "expected a member of the struct that has an address");
    }
    return part ? size_node(sema, offset, syntax->span) : NULL;
}
