/* Partial ordering, C++17 [temp.deduct.partial]: one template is at least as specialized as another if the
 * other's parameters can be deduced from its pattern. */
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/functions.h"
#include "parser/sema/templates.h"

static bool has_opaque_part(const SourceType *type)
{
    if (!type || !type->is_dependent)
        return false;
    for (size_t index = 0; type->kind == SOURCE_LIST && index < type->count; index++)
        if (has_opaque_part(type->items[index]))
            return true;
    return type->kind == SOURCE_NON_DEDUCED || has_opaque_part(type->element) || has_opaque_part(type->list);
}

static bool covers(Sema *sema, const Symbol *wide, const SourceType *pattern, const SourceType *narrow,
                   bool ignores_spare_pack)
{
    Bindings bindings = open_bindings(sema, wide, wide->template_info->parameters);
    bindings.ignores_spare_pack = ignores_spare_pack;
    if (!deduce_exactly(sema, &bindings, pattern, narrow))
        return false;
    /* A non-deduced context needs its parameters to have been deduced elsewhere. */
    for (size_t index = 0; index < bindings.parameters->count; index++)
        if (bindings.slots[index])
            return true;
    return !has_opaque_part(pattern) || has_opaque_part(narrow);
}

/* Positive if the right pattern can be deduced from the left, but not the reverse. If each can be deduced
 * from the other, the one with no unused pack wins. */
static int order_patterns(Sema *sema, const Symbol *left, const SourceType *first, const Symbol *right,
                          const SourceType *second, bool *are_equivalent)
{
    for (int is_lenient = 0; is_lenient < 2; is_lenient++) {
        bool is_narrower = covers(sema, right, second, first, is_lenient),
             is_wider = covers(sema, left, first, second, is_lenient);
        *are_equivalent = is_narrower && is_wider;
        if (is_narrower || is_wider)
            return is_narrower - is_wider;
    }
    return 0;
}

/* Patterns do not show the types of value parameters. Where they tie, `int` is narrower than `auto`. */
static int count_placeholders(const Symbol *template)
{
    const DeclarationList *parameters = template->template_info->parameters;
    int count = 0;
    for (size_t index = 0; index < parameters->count; index++)
        count += has_placeholder(&parameters->items[index]->specifiers);
    return count;
}

static int order_placeholders(const Symbol *left, const Symbol *right)
{
    int first = count_placeholders(left), second = count_placeholders(right);
    return (first < second) - (first > second);
}

int order_specializations(Sema *sema, Symbol *template, const Symbol *left, const Symbol *right)
{
    bool are_equivalent;
    int order = order_patterns(sema, left, specialization_pattern(sema, template, left), right,
                               specialization_pattern(sema, template, right), &are_equivalent);
    return are_equivalent ? order_placeholders(left, right) : order;
}

/* The parameter types that the call has arguments for. When an operator function is compared with a method,
 * its first parameter corresponds to the object, and is left out. */
static SourceTypeList compared_types(Sema *sema, Symbol *function, const Symbol *other, size_t count)
{
    const SourceType *pattern = function_pattern(sema, function);
    SourceTypeList types = {0};
    size_t first = !takes_object(sema, function) && takes_object(sema, other) && !function->is_static;
    for (size_t index = first; index < pattern->list->count && types.count < count; index++)
        LIST_PUSH(sema->context, &types, pattern->list->items[index]);
    if (count == SIZE_MAX || function->name == sema->names.conversion)
        LIST_PUSH(sema->context, &types, pattern->element);
    return types;
}

static const SourceType *element_pattern(const SourceType *type)
{
    return type->kind == SOURCE_EXPANSION ? type->element : type;
}

/* References and qualifiers only break ties, and a pair with no template parameter in it is not compared. */
static const SourceType *stripped(Sema *sema, const SourceTypeList *types, const SourceTypeList *others)
{
    SourceTypeList result = {0};
    for (size_t index = 0; index < types->count; index++) {
        const SourceType *type = types->items[index], *bare = referent(element_pattern(type))->bare;
        if (!type->is_dependent && index < others->count && !others->items[index]->is_dependent)
            bare = basic_type(sema, SOURCE_VOID);
        LIST_PUSH(sema->context, &result,
                  type->kind == SOURCE_EXPANSION ? derived_type(sema, SOURCE_EXPANSION, bare) : bare);
    }
    return list_type(sema, &result);
}

static int order_references(const SourceType *left, const SourceType *right)
{
    unsigned first = left->element->qualifiers, second = right->element->qualifiers;
    if (left->kind != right->kind)
        return left->kind == SOURCE_LVALUE_REFERENCE ? 1 : -1;
    return ((first & ~second) != 0) - ((second & ~first) != 0);
}

static bool ends_in_pack(Sema *sema, Symbol *function)
{
    const SourceType *list = function_pattern(sema, function)->list;
    return list->count && list->items[list->count - 1]->kind == SOURCE_EXPANSION;
}

int order_functions(Sema *sema, Symbol *left, Symbol *right, size_t count)
{
    SourceTypeList first = compared_types(sema, left, right, count),
                   second = compared_types(sema, right, left, count);
    bool are_equivalent;
    int order = order_patterns(sema, left, stripped(sema, &first, &second), right,
                               stripped(sema, &second, &first), &are_equivalent);
    bool left_wins = order > 0, right_wins = order < 0;
    for (size_t index = 0; (order || are_equivalent) && index < first.count && index < second.count;
         index++) {
        const SourceType *one = element_pattern(first.items[index]),
                         *other = element_pattern(second.items[index]);
        bool are_alike = false;
        if (is_reference(one) && is_reference(other) && one->is_dependent &&
            (first.items[index] == one) == (second.items[index] == other))
            order_patterns(sema, left, one->element->bare, right, other->element->bare, &are_alike);
        left_wins |= are_alike && order_references(one, other) > 0;
        right_wins |= are_alike && order_references(one, other) < 0;
    }
    if (!are_equivalent || left_wins || right_wins)
        return left_wins - right_wins;
    order = order_placeholders(left, right);
    return order ? order : ends_in_pack(sema, right) - ends_in_pack(sema, left);
}
