/* Casts and explicit constructions, C++17 [expr.cast] to [expr.const.cast]. A C-style cast acts as the first
 * named cast that is valid. The restrictions of a named cast are enforced only during template substitution,
 * where SFINAE can detect them. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/sema/access.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/operators.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

static Node *explicit_conversion(Sema *sema, Node *value, const SourceType *type)
{
    Node *node = value && value->type->kind == SOURCE_FLEXIBLE
                     ? convert_number(sema, value, type)
                     : wrap_node(sema, NODE_CONVERT, type->bare, PRVALUE, value);
    if (node && node->kind == NODE_CONVERT)
        node->is_explicit = true;
    return node;
}

static bool is_in_hierarchy(Sema *sema, const SourceType *left, const SourceType *right)
{
    return is_base_of(sema, left, right) || is_base_of(sema, right, left);
}

static bool permits(Sema *sema, CastKind kind, const SourceType *from, const SourceType *to)
{
    if (kind == CAST_PLAIN || !sema->errors.is_substituting)
        return true;
    if (kind == CAST_CONST)
        return are_similar(sema, from, to);
    return !(from->qualifiers & ~to->qualifiers & QUALIFIERS_CV) &&
           (kind == CAST_REINTERPRET || from->kind == SOURCE_VOID || to->kind == SOURCE_VOID ||
            can_add_qualifiers(sema, from, to) || is_in_hierarchy(sema, from, to));
}

static Node *cast_pointer_to(Sema *sema, CastKind kind, Node *value, const SourceType *type)
{
    if (!value)
        return NULL;
    const SourceType *from = value->type->element, *to = type->element;
    if (from->kind == SOURCE_FUNCTION || to->kind == SOURCE_FUNCTION)
        return convert_standard(sema, value, type);
    if (!permits(sema, kind, from, to))
        return refuse_conversion(sema, value, type);
    if (kind == CAST_REINTERPRET || !is_in_hierarchy(sema, from, to))
        return explicit_conversion(sema, value, type);
    /* A C-style cast may convert to a private base. */
    bool was_substituting = sema->errors.is_substituting;
    sema->errors.is_substituting &= kind != CAST_PLAIN;
    value = convert_class_pointer(sema, value, type);
    sema->errors.is_substituting = was_substituting;
    return value;
}

static bool can_initialize(Sema *sema, const SourceType *type, Node *operand)
{
    Errors errors = begin_substitution(sema);
    initialize(sema, type, operand, DIRECT_INITIALIZATION);
    return end_substitution(sema, errors);
}

static Node *cast_to_reference(Sema *sema, CastKind kind, Node *operand, const SourceType *type, Span span)
{
    if (type->kind == SOURCE_RVALUE_REFERENCE && kind != CAST_REINTERPRET && is_typed(operand) &&
        lacks_address(operand) && !(operand = to_value(sema, operand)))
        return NULL;
    /* Adding qualifiers under a pointer makes a temporary, and the reference binds to that. */
    if (type->kind == SOURCE_RVALUE_REFERENCE && kind == CAST_STATIC && is_typed(operand) &&
        operand->type->kind == SOURCE_POINTER && operand->type->bare != type->element->bare &&
        type->element->kind == SOURCE_POINTER &&
        (operand->category == PRVALUE || (type->element->qualifiers & QUALIFIER_CONST)) &&
        !(operand = initialize(sema, type->element->bare, operand, COPY_INITIALIZATION)))
        return NULL;
    const SourceType *from = operand->type, *to = type->element;
    bool is_object =
        is_typed(operand) && !lacks_address(operand) && from->kind != SOURCE_FUNCTION &&
        (operand->category == LVALUE ||
         (operand->category == XVALUE && (binds_rvalues(type) || !sema->errors.is_substituting)) ||
         (is_class(from) && type->kind == SOURCE_RVALUE_REFERENCE));
    if (kind == CAST_CONST && sema->errors.is_substituting &&
        (!is_object || (operand->category != LVALUE && type->kind == SOURCE_LVALUE_REFERENCE)))
        return refuse_conversion(sema, operand, type);
    if (is_object && from->bare == to->bare && permits(sema, kind, from, to))
        return no_op_cast(sema, materialize(sema, operand), to, category_of(type));
    if (is_object && kind != CAST_REINTERPRET && is_base_of(sema, to, from) &&
        permits(sema, kind, from, to) && (kind != CAST_PLAIN || !sema->errors.is_substituting))
        return no_op_cast(sema, to_base(sema, materialize(sema, operand), to), to, category_of(type));
    bool builds_derived =
        kind == CAST_STATIC && type->kind == SOURCE_LVALUE_REFERENCE && operand->category != LVALUE;
    bool reinterprets =
        (kind == CAST_REINTERPRET && is_typed(operand)) ||
        (is_object &&
         (kind == CAST_CONST || (is_in_hierarchy(sema, from, to) && !builds_derived) ||
          (kind == CAST_PLAIN && (are_similar(sema, from, to) || !can_initialize(sema, type, operand)))));
    if (reinterprets && !is_object && (sema->errors.is_substituting || lacks_address(operand)))
        return REJECT(sema, TYPE, span, "only an object can be seen as another type");
    Node *node = reinterprets ? cast_pointer_to(sema, kind, address_of(sema, materialize(sema, operand)),
                                                pointer_to(sema, to))
                              : initialize(sema, type, operand, DIRECT_INITIALIZATION);
    if (!(node = dereference(sema, node, span)))
        return NULL;
    node->category = category_of(type);
    node->is_explicit = true;
    return node;
}

static bool is_number(const SourceType *type)
{
    return is_arithmetic(type) || type->kind == SOURCE_ENUM;
}

static bool converts_address(const Sema *sema, const SourceType *from, const SourceType *to)
{
    if (from->kind == SOURCE_POINTER || from->kind == SOURCE_NULL)
        return is_integer(to) && to->kind != SOURCE_BOOL && !named_function(from) &&
               (!sema->errors.is_substituting || to->kind >= SOURCE_LONG);
    return to->kind == SOURCE_POINTER && to->element->kind != SOURCE_FUNCTION &&
           (is_integer(from) || from->kind == SOURCE_ENUM);
}

static Node *cast_node(Sema *sema, CastKind kind, Node *operand, const SourceType *type, Span span)
{
    if (!operand || !type)
        return NULL;
    bool is_class_cast = is_class(type) || (is_typed(operand) && is_class(operand->type));
    if (sema->errors.is_substituting && !is_reference(type) &&
        (kind == CAST_CONST ? is_class_cast || type->kind != SOURCE_POINTER
                            : kind == CAST_REINTERPRET && (is_class_cast || type->kind == SOURCE_VOID)))
        return refuse_conversion(sema, operand, type);
    if (type->kind == SOURCE_VOID)
        return wrap_node(sema, NODE_CONVERT, type->bare, PRVALUE, discard(sema, operand));
    if (is_reference(type))
        return cast_to_reference(sema, kind, operand, type, span);
    if (is_class(type))
        return no_op_cast(sema, initialize(sema, type, operand, DIRECT_INITIALIZATION),
                          sema->is_cplusplus ? canonical_type(sema, type) : type->bare, PRVALUE);
    if (!is_typed(operand) || is_class(operand->type) ||
        (operand->kind == NODE_STRING && type->kind == SOURCE_BOOL))
        return initialize(sema, type, operand, DIRECT_INITIALIZATION);
    if (type->kind == SOURCE_POINTER && is_null_constant(sema, operand))
        return convert_standard(sema, operand, type);
    Node *value = to_value(sema, operand);
    if (!value)
        return NULL;
    const SourceType *from = value->type;
    if (from->kind == SOURCE_POINTER && type->kind == SOURCE_POINTER)
        return cast_pointer_to(sema, kind, value, type->bare);
    bool is_strict = sema->errors.is_substituting && kind != CAST_PLAIN;
    bool is_between_numbers =
        is_number(from) &&
        (is_number(type) || (type->kind == SOURCE_VECTOR && sema->rules->has_vector_literals));
    if (is_between_numbers ? !is_strict || kind == CAST_STATIC ||
                                 (kind == CAST_REINTERPRET && from == type->bare && !is_floating(from))
                           : converts_address(sema, from, type) && (!is_strict || kind == CAST_REINTERPRET))
        return explicit_conversion(sema, value, type);
    return is_strict && kind != CAST_STATIC ? refuse_conversion(sema, value, type)
                                            : initialize(sema, type, value, DIRECT_INITIALIZATION);
}

/* `(float4)(a, b, c, d).xy` parses as a cast of all that follows the type, but the members apply to the
 * literal. Returns false if `operand` does not start with a list. */
static bool check_literal_with_members(Sema *sema, const SourceType *type, const Syntax *operand,
                                       Node **result)
{
    NodeList parts;
    if (operand->kind == SYNTAX_PARENTHESES && operand->first->kind == SYNTAX_COMMA) {
        *result = check_list(sema, &operand->first->list, &parts)
                      ? compose_vector(sema, type, &parts, operand->span, false)
                      : NULL;
        return true;
    }
    if (operand->kind != SYNTAX_MEMBER || !check_literal_with_members(sema, type, operand->first, result))
        return false;
    *result = select_member(sema, *result, operand->path, operand->span);
    return true;
}

Node *check_cast(Sema *sema, const Syntax *syntax)
{
    const SourceType *type = resolve_type_name(sema, syntax->first);
    bool is_vector = type && type->kind == SOURCE_VECTOR && sema->rules->has_vector_literals;
    Node *operand;
    if (is_vector && check_literal_with_members(sema, type->bare, syntax->second, &operand))
        return operand;
    operand = check_expression(sema, syntax->second);
    /* OpenCL C 6.2.2: a bool that is cast to a vector makes a mask, whose true lanes are -1. In brackets
     * of its own it makes a literal instead. */
    if (is_vector && sema->rules->selects_by_sign && operand && is_typed(operand) &&
        operand->type->kind == SOURCE_BOOL && syntax->second->kind != SYNTAX_PARENTHESES &&
        !is_truth_as_int(sema, syntax->second, operand->type))
        operand = builtin_unary(sema, implied_operator(sema, SYNTAX_UNARY, OPERATION_NEGATE, syntax->span),
                                operand);
    return cast_node(sema, syntax->cast, operand, type, syntax->span);
}

/* The parser may have mistaken a function or a template for a type. */
Node *check_construction(Sema *sema, const Syntax *written, const Syntax *initializer, Span span)
{
    const Path *path = bare_name(written);
    const Symbol *named =
        path && sema->is_cplusplus && !path->type ? find_name(sema, path, SEEK_ANY).symbol : NULL;
    if (named && initializer->kind == SYNTAX_ARGUMENTS &&
        (is_function_like(named) || named->kind == SYMBOL_VARIABLE || named->kind == SYMBOL_FIELD))
        return check_named_call(sema, initializer, path, &initializer->list);
    Symbol *template = named && named->kind != SYMBOL_TYPE ? deduced_template(sema, path) : NULL;
    const SourceType *type =
        template ? deduce_class(sema, template, initializer, span) : resolve_type_name(sema, written);
    if (!type)
        return NULL;
    Node *node = NULL;
    NodeList arguments;
    if (initializer->kind == SYNTAX_BRACES)
        node = type->kind == SOURCE_VOID
                   ? value_initialize(sema, type, span)
                   : initialize(sema, type, check_expression(sema, initializer), DIRECT_INITIALIZATION);
    else if (!check_list(sema, &initializer->list, &arguments))
        return NULL;
    else if (arguments.count == 1 && arguments.items[0]->kind != NODE_BRACES)
        return cast_node(sema, CAST_PLAIN, arguments.items[0], type, span);
    else
        node = initialize_from(sema, type, &arguments, span);
    if (is_reference(type))
        return dereference(sema, node, span);
    if (node && (node->is_null_constant || node->kind == NODE_CONVERT || node->kind == NODE_LOAD) &&
        is_number(type))
        return explicit_conversion(sema, node, type);
    return is_class(type) && sema->is_cplusplus ? no_op_cast(sema, node, canonical_type(sema, type), PRVALUE)
                                                : node;
}

static bool has_own_allocation(Sema *sema, const SourceType *type, Span span)
{
    Name name = intern(sema, "operator new");
    const Symbol *global = map_get(&sema->file_scope->names, name);
    return (global && global->kind != SYMBOL_UNREAD && global->declaration->body) ||
           (is_class(type) && find_member(sema, type->record, name, span, SEEK_ANY).symbol);
}

static Node *allocate(Sema *sema, const SourceType *type, Span span)
{
    Path *path = NEW(sema->context, Path);
    *path = (Path){.name = intern(sema, "__kcc_allocate"), .span = span};
    Node *size = integer_node(sema, SOURCE_LONG, (int64_t)lower_type(sema, type, span)->size, span);
    return call_library(sema, path, &(NodeList){&size, 1, 1}, span);
}

/* One object, at a given address (C++17 [new.delete.placement]) or on the heap. */
Node *check_new(Sema *sema, const Syntax *syntax)
{
    Node *place = syntax->third ? to_value(sema, check_expression(sema, syntax->third)) : NULL;
    const SourceType *type = resolve_type_name(sema, syntax->first);
    if (!type || !require_complete(sema, type, syntax->span) ||
        !(place = syntax->third ? place : allocate(sema, type, syntax->span)))
        return NULL;
    if (place->type->kind != SOURCE_POINTER || type->kind == SOURCE_ARRAY ||
        has_own_allocation(sema, type, syntax->span))
        return REJECT(sema, UNSUPPORTED, syntax->span,
                      "'new' is supported only to build one object at a given address");
    Node *value = syntax->second ? check_initializer(sema, type, syntax->second)
                                 : default_initialize(sema, type, syntax->span);
    place = explicit_conversion(sema, place, pointer_to(sema, type));
    return new_node(sema, NODE_NEW, place->type, PRVALUE, syntax->span, 2,
                    (Node *[]){place, build_in_order(value)});
}
