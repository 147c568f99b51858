/* The standard conversions, C++17 [conv] and C99 6.3: from objects to values, between numbers, and between
 * pointers. A conversion that C compilers only warn of is allowed, except during template substitution. */
#include "parser/sema/conversions.h"
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"

static Node *refuse_overloads(Sema *sema, const Node *node)
{
    const LookupResult *found = node->found;
    Name name = found->symbol ? found->symbol->name : found->library->name;
    if (!found->symbol && !sema->is_cplusplus)
        return REJECT(sema, TYPE, node->span, "'%s' is a function, and can only be called", name);
    if (sema->errors.is_substituting && found->symbol)
        return REJECT(sema, TYPE, node->span, "'%s' names no one function", name);
    return REJECT(sema, UNSUPPORTED, node->span,
                  "'%s' can only be called: function pointers are not supported", name);
}

Node *to_value(Sema *sema, Node *node)
{
    if (node && node->kind == NODE_OVERLOADS) {
        Instance *only = sema->is_cplusplus ? select_function(sema, node->found, NULL) : NULL;
        node = only && !only->object ? function_node(sema, only, node->span) : refuse_overloads(sema, node);
    }
    if (!node)
        return NULL;
    if (!is_typed(node))
        return REJECT(sema, TYPE, node->span, "a list in braces needs a type, as in '(float2){x, y}'");
    const SourceType *type = node->type;
    if (type->kind == SOURCE_VOID)
        return REJECT(sema, TYPE, node->span, "this expression is void, and has no value");
    if (type->kind == SOURCE_ARRAY)
        return wrap_node(sema, NODE_DECAY, decayed_type(sema, type), PRVALUE, materialize(sema, node));
    if (type->kind == SOURCE_FUNCTION)
        return known_function(sema, node, decayed_type(sema, type));
    if (node->category == PRVALUE)
        return node;
    if (!require_complete(sema, type, node->span))
        return NULL;
    return is_class(type) && !type->record->is_plain ? initialize(sema, type->bare, node, COPY_INITIALIZATION)
                                                     : wrap_node(sema, NODE_LOAD, type->bare, PRVALUE, node);
}

Node *to_default_type(Sema *sema, Node *node)
{
    node = to_value(sema, node);
    return node && node->type->kind == SOURCE_FLEXIBLE
               ? convert_number(sema, node, basic_type(sema, SOURCE_FLOAT))
               : node;
}

Node *materialize(Sema *sema, Node *node)
{
    if (node && (!is_typed(node) || node->type->kind == SOURCE_FLEXIBLE || node->type->kind == SOURCE_VOID))
        node = to_default_type(sema, node);
    if (!node || node->category != PRVALUE)
        return node;
    return require_complete(sema, node->type, node->span)
               ? wrap_node(sema, NODE_TEMPORARY, node->type, XVALUE, node)
               : NULL;
}

Node *convert_number(Sema *sema, Node *value, const SourceType *type)
{
    if (!value || value->type == type->bare)
        return value;
    if (value->type->kind != SOURCE_FLEXIBLE)
        return wrap_node(sema, NODE_CONVERT, type->bare, PRVALUE, value);
    /* A flexible value is a constant, or a conditional of constants. Each is converted, so that the target
     * never sees a double. */
    if (value->kind == NODE_CONDITIONAL || value->kind == NODE_COMMA) {
        Node *whole =
            new_node(sema, value->kind, type->bare, PRVALUE, value->span, value->count, value->operands);
        for (size_t index = value->kind == NODE_COMMA ? value->count - 1 : 1; index < value->count; index++)
            whole->operands[index] = convert_number(sema, value->operands[index], type);
        return whole;
    }
    if (!is_floating(lane_of(type)))
        value = wrap_node(sema, NODE_CONVERT, basic_type(sema, SOURCE_FLOAT), PRVALUE, value);
    return wrap_node(sema, NODE_CONVERT, type->bare, PRVALUE, value);
}

/* C++17 [conv.prom]: a bit-field whose values all fit in an int becomes one. */
const SourceType *promotion_of(Sema *sema, const Node *node)
{
    const Node *object = node->kind == NODE_LOAD ? node->operands[0] : node;
    const Symbol *field = bit_field_of(object);
    /* A conditional whose arms are bit-fields has no single width. */
    for (; field && object->kind != NODE_FIELD;
         object = object->operands[object->kind == NODE_COMMA ? object->count - 1 : 0])
        field = object->kind == NODE_CONDITIONAL ? NULL : field;
    const SourceType *type = type_after_promotion(sema, node->type);
    if (!field || !is_integer(node->type) || field->placement->width > 32)
        return type;
    return basic_type(sema, field->placement->width < 32 ||
                                    type_is_signed(type_scalar(scalar_kind(sema, type->kind)))
                                ? SOURCE_INT
                                : SOURCE_UNSIGNED);
}

Node *promote(Sema *sema, Node *node)
{
    node = to_value(sema, node);
    return node ? convert_number(sema, node, promotion_of(sema, node)) : NULL;
}

bool is_null_constant(Sema *sema, Node *node)
{
    if (!is_typed(node))
        return false;
    if (node->is_null_constant || node->type->kind == SOURCE_NULL || sema->is_cplusplus)
        return node->is_null_constant || node->type->kind == SOURCE_NULL;
    if (node->type->kind == SOURCE_POINTER)
        return node->kind == NODE_ZERO && node->type->element->kind == SOURCE_VOID;
    const Expression *value = is_integer(node->type) && node->type->kind != SOURCE_BOOL
                                  ? to_constant(sema, to_value(sema, node), NULL)
                                  : NULL;
    return value && !value->constant.bits;
}

bool are_similar(Sema *sema, const SourceType *left, const SourceType *right)
{
    while (left->kind == right->kind && left->count == right->count &&
           (left->kind == SOURCE_POINTER || left->kind == SOURCE_ARRAY)) {
        left = left->element;
        right = right->element;
    }
    return forget_functions(sema, left->bare) == forget_functions(sema, right->bare);
}

bool can_add_qualifiers(Sema *sema, const SourceType *from, const SourceType *to)
{
    if (!are_similar(sema, from, to))
        return false;
    for (bool is_const_so_far = true;; from = from->element, to = to->element) {
        from = innermost(from);
        to = innermost(to);
        unsigned present = from->qualifiers & QUALIFIERS_CV, wanted = to->qualifiers & QUALIFIERS_CV;
        if ((present & ~wanted) || (present != wanted && !is_const_so_far))
            return false;
        if (from->kind != SOURCE_POINTER)
            return true;
        is_const_so_far &= is_const(to);
    }
}

/* Finds the chain of bases from one class to the other. Returns false after an error. */
static bool way_to_base(Sema *sema, Record *derived, Record *base, SymbolList *way, Span span)
{
    if (find_base(sema, derived, base, way) == 1)
        return check_base_access(sema, derived, base, span);
    report(sema, DIAGNOSTIC_TYPE, span, "'%s' is an ambiguous base of '%s'", spell(sema, base->type),
           spell(sema, derived->type));
    return false;
}

Node *to_member_base(Sema *sema, Node *object, const Record *base)
{
    SymbolList way = {0};
    if (!object || !is_class(object->type) || find_base(sema, object->type->record, base, &way) != 1)
        return to_base(sema, object, base->type);
    for (size_t index = 0; index < way.count; index++)
        object = select_part(sema, object, way.items[index]);
    return object;
}

Node *to_base(Sema *sema, Node *object, const SourceType *base)
{
    SymbolList way = {0};
    if (!object || !is_base_of(sema, base, object->type))
        return object;
    if (!way_to_base(sema, object->type->record, base->record, &way, object->span))
        return NULL;
    for (size_t index = 0; index < way.count; index++)
        object = select_part(sema, object, way.items[index]);
    return object;
}

Node *convert_class_pointer(Sema *sema, Node *pointer, const SourceType *type)
{
    const SourceType *from = pointer->type->element, *to = type->element;
    bool goes_down = is_base_of(sema, from, to);
    SymbolList way = {0};
    if (!way_to_base(sema, (goes_down ? to : from)->record, (goes_down ? from : to)->record, &way,
                     pointer->span))
        return NULL;
    for (size_t step = 0; step < way.count; step++) {
        Symbol *base = way.items[goes_down ? way.count - 1 - step : step];
        pointer = wrap_node(sema, NODE_BASE_POINTER,
                            pointer_to(sema, add_qualifiers(sema, goes_down ? base->record->type : base->type,
                                                            to->qualifiers)),
                            PRVALUE, pointer);
        pointer->symbol = base;
        pointer->is_explicit = goes_down;
    }
    return pointer;
}

Node *refuse_conversion(Sema *sema, const Node *node, const SourceType *type)
{
    if (node->kind == NODE_OVERLOADS)
        return refuse_overloads(sema, node);
    const SourceType *from = decayed_type(sema, node->type);
    if (!sema->errors.is_substituting && type->kind == SOURCE_POINTER &&
        type->element->kind == SOURCE_FUNCTION &&
        (named_function(from) || (from->record && from->record->closure)))
        return REJECT(sema, UNSUPPORTED, node->span,
                      "function pointers are not supported, unless each always points to one function");
    if (from->kind == SOURCE_MEMBER_POINTER || type->kind == SOURCE_MEMBER_POINTER)
        return REJECT(sema, UNSUPPORTED, node->span, "pointers to members are not supported");
    if (named_function(from) && !sema->errors.is_substituting)
        return REJECT(sema, UNSUPPORTED, node->span,
                      "'%s' is a function here, and function pointers are not supported",
                      named_function(from)->symbol->name);
    Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, node->span, "cannot convert '%s' to '%s'",
                               spell(sema, from), spell(sema, type));
    if (from->kind == SOURCE_VECTOR && type->kind == SOURCE_VECTOR && from->count == type->count &&
        sema->rules->has_vector_literals)
        NOTE(sema, error, NO_SPAN, "convert_%s() converts each lane", spell(sema, type));
    else if (from->kind == SOURCE_POINTER && are_similar(sema, from->element, type))
        NOTE(sema, error, NO_SPAN, "to read what it points to, index it or put '*' before it");
    else if (type->kind == SOURCE_POINTER && are_similar(sema, type->element, from))
        NOTE(sema, error, NO_SPAN, "to pass its address, put '&' before it");
    return NULL;
}

static Node *convert_pointer(Sema *sema, Node *value, const SourceType *type)
{
    const SourceType *from = value->type->element, *to = type->element;
    if (is_function_pointer(sema, type) && from != to && forget_functions(sema, from) == to)
        return wrap_node(sema, NODE_CONVERT, type, PRVALUE, value);
    if (from->kind == SOURCE_FUNCTION || to->kind == SOURCE_FUNCTION)
        return from == to || (!named_function(to) && forget_functions(sema, from) == to)
                   ? value
                   : refuse_conversion(sema, value, type);

    unsigned dropped = from->qualifiers & ~to->qualifiers;
    bool is_upcast = is_base_of(sema, to, from);
    if (!is_upcast && !are_similar(sema, from, to) && from->kind != SOURCE_VOID && to->kind != SOURCE_VOID)
        report(sema, sema->rules->is_strict || sema->is_cplusplus ? DIAGNOSTIC_TYPE : DIAGNOSTIC_CONVERSION,
               value->span, "converting '%s' to '%s' needs a cast", spell(sema, value->type),
               spell(sema, type));
    else if (dropped && from->space != SPACE_CONSTANT)
        report(sema, DIAGNOSTIC_CONVERSION, value->span, "converting '%s' to '%s' drops '%s'",
               spell(sema, value->type), spell(sema, type), dropped & QUALIFIER_CONST ? "const" : "volatile");
    return is_upcast ? convert_class_pointer(sema, value, type) : convert_number(sema, value, type);
}

/* A null value of `type`, after the side effects of `node`. */
static Node *zero_after(Sema *sema, Node *node, const SourceType *type)
{
    Node *zero = leaf_node(sema, NODE_ZERO, type, PRVALUE, node->span);
    return node->kind == NODE_CONSTANT || node->kind == NODE_ZERO || node->type->kind != SOURCE_NULL
               ? zero
               : new_node(sema, NODE_COMMA, type, PRVALUE, node->span, 2, (Node *[]){node, zero});
}

Node *convert_standard(Sema *sema, Node *node, const SourceType *type)
{
    if (!node)
        return NULL;
    type = type->bare;
    if (node->kind == NODE_OVERLOADS && type->kind == SOURCE_POINTER &&
        type->element->kind == SOURCE_FUNCTION) {
        Instance *chosen = select_function(sema, node->found, forget_functions(sema, type->element));
        node = chosen && !chosen->object ? function_node(sema, chosen, node->span)
                                         : refuse_overloads(sema, node);
    }
    if (node && sema->errors.is_substituting && implicit_conversion(sema, node, type, true).rank == RANK_NONE)
        return refuse_conversion(sema, node, type);
    if (node && node->kind == NODE_STRING && type->kind == SOURCE_BOOL)
        return integer_node(sema, SOURCE_BOOL, 1, node->span);
    Node *value = to_value(sema, node);
    if (!value)
        return NULL;
    const SourceType *from = value->type->bare;
    if ((type->kind == SOURCE_POINTER || type->kind == SOURCE_NULL) && is_null_constant(sema, value))
        return zero_after(sema, value, type);
    if (from->kind == SOURCE_POINTER && type->kind == SOURCE_POINTER)
        return convert_pointer(sema, value, type);
    if (from == type)
        return value;
    if (type->kind == SOURCE_BOOL && (from->kind == SOURCE_POINTER || from->kind == SOURCE_NULL))
        return named_function(from) ? integer_node(sema, SOURCE_BOOL, 1, value->span)
                                    : convert_number(sema, value, type);
    bool broadcasts = type->kind == SOURCE_VECTOR && sema->rules->has_vector_literals;
    if ((is_arithmetic(from) || from->kind == SOURCE_ENUM) &&
        (is_arithmetic(type) || type->kind == SOURCE_ENUM || broadcasts))
        return convert_number(sema, value, type);
    return refuse_conversion(sema, value, type);
}

/* C++17 [conv]: contextually converted to bool. */
Node *to_condition(Sema *sema, Node *node)
{
    if (node && is_typed(node) && node->type->kind == SOURCE_VECTOR)
        return REJECT(sema, TYPE, node->span, "a condition must be a scalar, not '%s'",
                      spell(sema, node->type->bare));
    return initialize(sema, basic_type(sema, SOURCE_BOOL), node, DIRECT_INITIALIZATION);
}

Node *to_builtin(Sema *sema, Node *node)
{
    if (!node || !is_typed(node) || node->type->kind != SOURCE_RECORD || !sema->is_cplusplus)
        return node;
    SourceTypeList types = converted_types(sema, node);
    const SourceType *chosen = types.count == 1 ? types.items[0] : NULL;
    for (size_t index = 0; types.count > 1 && index < types.count; index++)
        if (!chosen && (is_integer(types.items[index]) || types.items[index]->kind == SOURCE_ENUM))
            chosen = types.items[index];
    return chosen ? initialize(sema, chosen, node, COPY_INITIALIZATION) : node;
}
