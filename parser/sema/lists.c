/* List-initialization, C++17 [dcl.init.list]: what a list in braces means for each kind of type. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/sema/access.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

bool takes_string(const SourceType *type, const Node *node)
{
    return node->kind == NODE_STRING && type->kind == SOURCE_ARRAY && type->element->kind >= SOURCE_CHAR &&
           type->element->kind <= SOURCE_UNSIGNED_CHAR;
}

Node *initialize_by_string(Sema *sema, const SourceType *type, const Node *string)
{
    const Expression *text = string->expression;
    type = type->count ? type->bare : array_type(sema, type->element->bare, text->string_length + 1);
    if (text->string_length > type->count)
        return REJECT(sema, TYPE, string->span, "this string is too long for '%s'", spell(sema, type));
    return opaque_node(sema, type, PRVALUE, string_elements(sema, lower_type(sema, type, string->span), text),
                       string->span);
}

static const Type *number_type(Sema *sema, const SourceType *type)
{
    return type_scalar(
        scalar_kind(sema, (type->kind == SOURCE_ENUM ? type->symbol->underlying : type)->kind));
}

static bool keeps_constant(Sema *sema, Node *value, const Type *from, const Type *to)
{
    const Expression *constant = to_constant(sema, value, NULL);
    Scalar there, back;
    if (!constant || fold_conversion(from, to, constant->constant, &there) != FOLD_OK)
        return false;
    if (type_is_floating(from))
        return there.real - there.real == 0 || constant->constant.real - constant->constant.real != 0;
    bool flips_sign =
        !type_is_floating(to) && type_is_signed(from) != type_is_signed(to) && constant->constant.integer < 0;
    return !flips_sign && fold_conversion(to, from, there, &back) == FOLD_OK &&
           back.bits == constant->constant.bits && (type_is_floating(to) || there.bits == back.bits);
}

static bool narrows(Sema *sema, Node *conversion)
{
    Node *value = conversion->operands[0];
    const SourceType *source = value->type, *target = conversion->type;
    if (source->kind == SOURCE_POINTER)
        return target->kind == SOURCE_BOOL;
    if (source->kind == SOURCE_HALF || target->kind == SOURCE_HALF || source->kind == SOURCE_NULL)
        return false;
    const Type *from = number_type(sema, source), *to = number_type(sema, target);
    if (is_floating(source))
        return !is_floating(target) ||
               (target->kind < source->kind && !keeps_constant(sema, value, from, to));
    bool holds_all = from->kind == TYPE_BOOL ||
                     (type_is_integer(to) && (type_is_signed(from) == type_is_signed(to)
                                                  ? to->size >= from->size
                                                  : type_is_signed(to) && to->size > from->size));
    return !(holds_all && !is_floating(target)) && !keeps_constant(sema, value, from, to);
}

/* nvcc only warns of narrowing, so it is an error only during template substitution, where SFINAE can detect
 * it. */
static bool check_narrowing(Sema *sema, Node *node)
{
    while (node && (node->kind == NODE_ADDRESS || node->kind == NODE_TEMPORARY))
        node = node->operands[0];
    if (!node || !sema->errors.is_substituting || sema->allows_narrowing || node->kind != NODE_CONVERT ||
        node->is_explicit || !narrows(sema, node))
        return node;
    report(sema, DIAGNOSTIC_TYPE, node->span, "this conversion narrows");
    return false;
}

Node *initialize_item(Sema *sema, const SourceType *type, Node *item, InitializationForm form)
{
    Node *node = initialize(sema, type, item, form);
    return node == item || check_narrowing(sema, node) ? node : NULL;
}

/* The elements lie in an array, which lives as a temporary bound to a reference does. */
static Node *make_initializer_list(Sema *sema, const SourceType *type, const SourceType *element,
                                   Node *braces)
{
    Node *list = new_node(sema, NODE_AGGREGATE, type->bare, PRVALUE, braces->span, 2, NULL);
    if (!braces->count)
        return list;
    Node *array = initialize_aggregate(sema, array_type(sema, element, braces->count), braces);
    if (!(list->operands[0] = to_value(sema, array)))
        return NULL;
    list->operands[0]->is_extended = true;
    list->operands[1] = integer_node(sema, SOURCE_UNSIGNED_LONG, braces->count, braces->span);
    return list;
}

static bool takes_list(Sema *sema, Symbol *constructor)
{
    if (constructor->kind != SYMBOL_FUNCTION)
        return false;
    const SourceType *type = is_template(constructor) ? function_pattern(sema, constructor)
                             : constructor->instance  ? constructor->instance->type
                                                      : NULL;
    return type && type->list->count && initializer_list_element(sema, referent(type->list->items[0]));
}

OverloadChoice choose_list_constructor(Sema *sema, Record *record, Node *braces, NodeList *arguments)
{
    SymbolList constructors = constructors_of(sema, record), takers = {0};
    for (size_t index = 0; index < constructors.count; index++)
        if (takes_list(sema, constructors.items[index]))
            LIST_PUSH(sema->context, &takers, constructors.items[index]);
    Call items = {.span = braces->span,
                  .arguments = node_operands(braces),
                  .forbids_user_copy = braces->count == 1 && braces->operands[0]->kind == NODE_BRACES};
    OverloadChoice choice = braces->count ? (OverloadChoice){0} : try_overloads(sema, &constructors, &items);
    *arguments = items.arguments;
    if (choice.best)
        return choice;
    NodeList whole = {0};
    LIST_PUSH(sema->context, &whole, braces);
    if ((choice = try_overloads(sema, &takers, &(Call){.span = braces->span, .arguments = whole})).best)
        *arguments = whole;
    return choice.best ? choice : try_overloads(sema, &constructors, &items);
}

static Node *construct_by_list(Sema *sema, const SourceType *type, Node *braces, InitializationForm form)
{
    Call call = {.span = braces->span};
    OverloadChoice choice = choose_list_constructor(sema, type->record, braces, &call.arguments);
    SymbolList constructors = constructors_of(sema, type->record);
    Instance *chosen = require_choice(sema, choice, &constructors, &call);
    if (chosen && form == COPY_INITIALIZATION && has_word(chosen->symbol, WORD_EXPLICIT) &&
        sema->errors.is_substituting)
        return REJECT(sema, TYPE, braces->span, "this constructor is explicit");
    if (chosen && !call.arguments.count)
        return value_initialize(sema, type, braces->span);
    Node *only = braces->count == 1 ? braces->operands[0] : NULL;
    if (chosen && only && call.arguments.items[0] == only && is_typed(only) && only->category == PRVALUE &&
        only->type->record == type->record)
        return only;
    for (size_t index = 0; chosen && sema->errors.is_substituting && index < call.arguments.count &&
                           index < chosen->parameters.count;
         index++)
        if (!initialize_item(sema, chosen->type->list->items[index], call.arguments.items[index],
                             COPY_INITIALIZATION))
            return NULL;
    return construct(sema, type, chosen, &call.arguments, braces->span);
}

static Node *initialize_scalar(Sema *sema, const SourceType *type, Node *braces, InitializationForm form)
{
    if (!braces->count)
        return value_initialize(sema, type, braces->span);
    Node *only = braces->operands[braces->count - 1];
    if (braces->count > 1 || only->kind == NODE_DESIGNATED ||
        (only->kind == NODE_BRACES && sema->errors.is_substituting))
        return REJECT(sema, TYPE, only->span, "too many initializers for '%s'", spell(sema, type));
    const Tag *enumeration = type->kind == SOURCE_ENUM ? type->symbol->tag : NULL;
    if (enumeration && (enumeration->underlying || enumeration->is_scoped) && form == DIRECT_INITIALIZATION &&
        is_typed(only) && (is_arithmetic(only->type) || is_integral(only->type)))
        return convert_number(sema, initialize_item(sema, type->symbol->underlying, only, form), type);
    return initialize_item(sema, type, only, form);
}

static Node *initialize_object(Sema *sema, const SourceType *type, Node *braces, InitializationForm form)
{
    Node *only = braces->count == 1 && is_typed(braces->operands[0]) ? braces->operands[0] : NULL;
    const SourceType *element = initializer_list_element(sema, type);
    if (type->kind == SOURCE_VECTOR && !is_class(type)) {
        NodeList parts = node_operands(braces);
        return compose_vector(sema, type->bare, &parts, braces->span, true);
    }
    if (type->kind == SOURCE_ARRAY)
        return only && takes_string(type, only) ? initialize_by_string(sema, type, only)
                                                : initialize_aggregate(sema, type, braces);
    if (!is_class(type))
        return initialize_scalar(sema, type, braces, form);
    if (!require_complete(sema, type, braces->span))
        return NULL;
    if (only && sema->is_cplusplus && (type->record->is_aggregate || element) &&
        is_reference_related(sema, type, only->type))
        return initialize(sema, type, only, form);
    if (element)
        return make_initializer_list(sema, type, element, braces);
    return type->record->is_aggregate ? initialize_aggregate(sema, type, braces)
                                      : construct_by_list(sema, type, braces, form);
}

Node *initialize_by_list(Sema *sema, const SourceType *type, Node *braces, InitializationForm form)
{
    Node *only = braces->count == 1 && is_typed(braces->operands[0]) ? braces->operands[0] : NULL;
    if (is_reference(type) && only && is_reference_related(sema, type->element, only->type))
        return initialize(sema, type, only, form);
    descend(sema, braces->span);
    Node *node = initialize_object(sema, referent(type), braces, form);
    ascend(sema);
    return is_reference(type) ? initialize(sema, type, node, form) : node;
}
