/* Implicit conversion sequences and their ranking, C++17 [over.best.ics] and [over.ics.rank]. Nothing is
 * built or reported here: once a function is chosen, its parameters are initialized like any other variables.
 */
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"

static const Conversion impossible = {.rank = RANK_NONE};

static Conversion standard(Rank rank, const SourceType *from, const SourceType *to)
{
    return (Conversion){.rank = rank, .standard = rank, .from = from, .to = to};
}

bool is_reference_related(Sema *sema, const SourceType *to, const SourceType *from)
{
    return are_similar(sema, to, from) || is_base_of(sema, to, from);
}

bool is_reference_compatible(Sema *sema, const SourceType *to, const SourceType *from)
{
    return can_add_qualifiers(sema, from, to) ||
           (is_base_of(sema, to, from) && !(from->qualifiers & ~to->qualifiers & QUALIFIERS_CV));
}

bool binds_rvalues(const SourceType *reference)
{
    return reference->kind == SOURCE_RVALUE_REFERENCE ||
           (reference->element->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST;
}

static Conversion pointer_conversion(Sema *sema, const SourceType *from, const SourceType *to)
{
    const SourceType *source = from->element, *target = to->element;
    if (source->space && target->space && source->space != target->space)
        return impossible;
    bool is_exact = can_add_qualifiers(sema, source, target);
    if (!is_exact && ((source->qualifiers & ~target->qualifiers) ||
                      (!is_base_of(sema, target, source) &&
                       (target->kind != SOURCE_VOID || source->kind == SOURCE_FUNCTION))))
        return impossible;
    Conversion conversion = standard(is_exact ? RANK_EXACT : RANK_CONVERSION, from, to);
    conversion.adds_qualifiers =
        is_exact ? !can_add_qualifiers(sema, target, source) : source->qualifiers != target->qualifiers;
    return conversion;
}

/* CUDA's half is a class that converts to and from float. */
static Conversion half_conversion(Sema *sema, const SourceType *from, const SourceType *to, bool allows_user)
{
    Conversion conversion = standard(to->kind == SOURCE_HALF || to->kind == SOURCE_FLOAT ? RANK_EXACT
                                     : to->kind == SOURCE_DOUBLE                         ? RANK_PROMOTION
                                                                                         : RANK_CONVERSION,
                                     from, to);
    conversion.rank = RANK_USER;
    conversion.by = basic_type(sema, SOURCE_HALF);
    return allows_user ? conversion : impossible;
}

static Conversion standard_conversion(Sema *sema, Node *node, const SourceType *to, bool allows_user)
{
    const SourceType *from = decayed_type(sema, node->type);
    if (from->kind == SOURCE_POINTER && to->kind == SOURCE_POINTER)
        return pointer_conversion(sema, from, to);
    if (from == to)
        return standard(RANK_EXACT, from, to);
    if (to->kind == SOURCE_POINTER || to->kind == SOURCE_NULL || to->kind == SOURCE_MEMBER_POINTER)
        return is_null_constant(sema, node) ? standard(RANK_CONVERSION, from, to) : impossible;
    if (from->kind == SOURCE_POINTER)
        return to->kind == SOURCE_BOOL ? standard(RANK_CONVERSION, from, to) : impossible;
    if ((!is_arithmetic(from) && !is_integral(from)) ||
        (!is_arithmetic(to) && (to->kind != SOURCE_VECTOR || !sema->rules->has_vector_literals)))
        return impossible;
    if (from->kind == SOURCE_HALF || to->kind == SOURCE_HALF)
        return half_conversion(sema, from, to, allows_user);
    bool is_promotion =
        to == promotion_of(sema, node) || (from->kind == SOURCE_FLOAT && to->kind == SOURCE_DOUBLE) ||
        (from->kind == SOURCE_ENUM && from->symbol->tag->underlying && to == from->symbol->underlying);
    return standard(is_promotion ? RANK_PROMOTION : RANK_CONVERSION, from, to);
}

/* An ambiguous conversion counts as a user-defined conversion that is neither better nor worse than any
 * other. */
static Conversion by_user(OverloadChoice choice, const SourceType *to)
{
    if (!choice.best)
        return impossible;
    Conversion conversion = choice.best->result.to ? choice.best->result : standard(RANK_EXACT, to, to);
    conversion.rank = RANK_USER;
    conversion.by = choice.rival ? NULL : choice.best->instance;
    return conversion;
}

/* [dcl.init.ref]: an rvalue reference does not bind the lvalue that a conversion function returns. */
static bool converts_to_lvalue(Sema *sema, Node *node, const SourceType *target)
{
    OverloadChoice choice = choose_user_conversion(sema, node, target->bare, false);
    const SourceType *result = choice.best && !choice.rival ? choice.best->instance->result : NULL;
    return result && result->kind == SOURCE_LVALUE_REFERENCE && result->element->kind != SOURCE_FUNCTION &&
           is_reference_related(sema, target, result->element);
}

/* [over.ics.ref] */
static Conversion reference_conversion(Sema *sema, Node *node, const SourceType *type, bool allows_user)
{
    const SourceType *target = type->element, *from = node->type;
    bool is_lvalue =
        node->category == LVALUE && (from->kind != SOURCE_FUNCTION || type->kind == SOURCE_LVALUE_REFERENCE);
    Conversion conversion = impossible;
    if (is_reference_related(sema, target, from)) {
        if (is_reference_compatible(sema, target, from) &&
            (is_lvalue ? type->kind == SOURCE_LVALUE_REFERENCE : binds_rvalues(type)))
            conversion = standard(is_base_of(sema, target, from) ? RANK_CONVERSION : RANK_EXACT, from->bare,
                                  target->bare);
        conversion.adds_qualifiers = target->kind == SOURCE_POINTER && from->bare != target->bare;
    } else {
        if (is_class(from) && allows_user)
            conversion = by_user(choose_user_conversion(sema, node, type, false), target->bare);
        if (conversion.rank == RANK_NONE && binds_rvalues(type)) {
            conversion = implicit_conversion(sema, node, target->bare, allows_user);
            if (conversion.rank == RANK_USER && type->kind == SOURCE_RVALUE_REFERENCE && is_class(from) &&
                converts_to_lvalue(sema, node, target))
                conversion = impossible;
        }
    }
    conversion.reference = type;
    return conversion;
}

static Conversion worst_of(Sema *sema, const Node *braces, const SourceType *element, bool allows_user)
{
    Conversion worst = standard(RANK_EXACT, element, element);
    for (size_t index = 0; index < braces->count && worst.rank != RANK_NONE; index++) {
        Conversion conversion = implicit_conversion(sema, braces->operands[index], element, allows_user);
        worst = conversion.rank > worst.rank ? conversion : worst;
    }
    return worst;
}

static bool fills_aggregate(Sema *sema, Node *braces, const SourceType *type)
{
    Errors errors = begin_substitution(sema);
    bool allowed_narrowing = sema->allows_narrowing;
    sema->allows_narrowing = true;
    initialize_by_list(sema, type, braces, COPY_INITIALIZATION);
    sema->allows_narrowing = allowed_narrowing;
    return end_substitution(sema, errors);
}

static bool is_complete_class(Sema *sema, const SourceType *type)
{
    Errors errors = begin_tentative(sema);
    bool is_complete = complete_record(sema, type->record);
    end_tentative(sema, errors);
    return is_complete;
}

/* [over.ics.list] */
static Conversion list_conversion(Sema *sema, Node *braces, const SourceType *type, bool allows_user)
{
    Node *only = braces->count == 1 && is_typed(braces->operands[0]) ? braces->operands[0] : NULL;
    const SourceType *target = referent(type)->bare, *element = initializer_list_element(sema, target);
    bool is_related = only && is_reference_related(sema, target, only->type);
    Conversion conversion = impossible;
    if (is_reference(type) && (is_related || !binds_rvalues(type)))
        return is_related ? implicit_conversion(sema, only, type, allows_user) : impossible;
    if (element && !is_related) {
        conversion = worst_of(sema, braces, element, allows_user);
        conversion.makes_list = true;
    } else if (target->kind == SOURCE_ARRAY) {
        if (only && takes_string(target, only))
            conversion = standard(RANK_EXACT, target, target);
        else if (braces->count <= target->count)
            conversion = worst_of(sema, braces, target->element, allows_user);
        conversion.to = target;
    } else if (!is_class(target)) {
        conversion = !braces->count ? standard(RANK_EXACT, target, target)
                     : braces->count == 1 && braces->operands[0]->kind != NODE_BRACES &&
                             braces->operands[0]->kind != NODE_DESIGNATED
                         ? implicit_conversion(sema, braces->operands[0], target, allows_user)
                         : impossible;
    } else if (is_complete_class(sema, target) && is_related) {
        conversion = implicit_conversion(sema, only, target, allows_user);
    } else if (allows_user && target->record->progress == RESOLVED && target->record->is_aggregate) {
        conversion = fills_aggregate(sema, braces, target)
                         ? (Conversion){.rank = RANK_USER, .from = target, .to = target, .by = target}
                         : impossible;
    } else if (allows_user && target->record->progress == RESOLVED) {
        conversion = by_user(choose_list_constructor(sema, target->record, braces, &(NodeList){0}), target);
    }
    conversion.reference = is_reference(type) ? type : NULL;
    return conversion;
}

static Conversion overloads_conversion(Sema *sema, const Node *node, const SourceType *type, bool allows_user)
{
    const SourceType *target = referent(type);
    const SourceType *function = target->kind == SOURCE_POINTER ? target->element : target;
    if (is_class(target))
        return allows_user && is_complete_class(sema, target)
                   ? by_user(choose_user_conversion(sema, (Node *)node, target->bare, false), target->bare)
                   : impossible;
    if (target->kind == SOURCE_BOOL)
        return select_function(sema, node->found, NULL)
                   ? standard(RANK_CONVERSION, pointer_to(sema, target), target)
                   : impossible;
    return function->kind == SOURCE_FUNCTION &&
                   select_function(sema, node->found, forget_functions(sema, function))
               ? standard(RANK_EXACT, target->bare, target->bare)
               : impossible;
}

Conversion implicit_conversion(Sema *sema, Node *node, const SourceType *type, bool allows_user)
{
    descend(sema, node->span);
    Conversion conversion = impossible;
    if (node->kind == NODE_BRACES)
        conversion = list_conversion(sema, node, type, allows_user);
    else if (node->kind == NODE_OVERLOADS)
        conversion = overloads_conversion(sema, node, type, allows_user);
    else if (!is_typed(node) || node->type->kind == SOURCE_VOID)
        conversion = impossible;
    else if (is_reference(type))
        conversion = reference_conversion(sema, node, type, allows_user);
    else if (is_class(type) && is_reference_related(sema, type, node->type))
        conversion = standard(type->record == node->type->record ? RANK_EXACT : RANK_CONVERSION,
                              node->type->bare, type->bare);
    else if (!is_class(type) && !is_class(node->type))
        conversion = standard_conversion(sema, node, type->bare, allows_user);
    else if (allows_user && sema->is_cplusplus && (!is_class(type) || is_complete_class(sema, type)))
        conversion = by_user(choose_user_conversion(sema, node, type->bare, false), type->bare);
    ascend(sema);
    return conversion;
}

/* ---- Comparing two ---- */

static int sign_of(bool is_left_better, bool is_right_better)
{
    return is_left_better - is_right_better;
}

static bool makes_pointer_bool(const Conversion *conversion)
{
    return conversion->from->kind == SOURCE_POINTER && conversion->to->kind == SOURCE_BOOL;
}

static bool is_to_underlying(const Conversion *conversion)
{
    return conversion->from->kind == SOURCE_ENUM && conversion->to == conversion->from->symbol->underlying;
}

static const SourceType *class_part(const SourceType *type)
{
    return type->kind == SOURCE_POINTER ? type->element : type;
}

/* The nearer base wins, and any base wins over void. */
static bool is_nearer(Sema *sema, const Conversion *left, const Conversion *right)
{
    const SourceType *from = class_part(left->from), *to = class_part(left->to),
                     *other_from = class_part(right->from), *other_to = class_part(right->to);
    if (!is_class(from) || !is_class(other_from))
        return false;
    if (from->bare == other_from->bare)
        return is_base_of(sema, other_to, to) || (is_class(to) && other_to->kind == SOURCE_VOID);
    return to->bare == other_to->bare && is_base_of(sema, from, other_from);
}

static bool has_fewer_qualifiers(Sema *sema, const SourceType *left, const SourceType *right)
{
    return can_add_qualifiers(sema, left, right) && !can_add_qualifiers(sema, right, left);
}

static int compare_standard(Sema *sema, const Conversion *left, const Conversion *right)
{
    int order = sign_of(left->standard < right->standard, right->standard < left->standard);
    if (!order && left->standard == RANK_EXACT)
        order = sign_of(right->adds_qualifiers, left->adds_qualifiers);
    if (!order)
        order = sign_of(makes_pointer_bool(right), makes_pointer_bool(left));
    if (!order && left->standard == RANK_PROMOTION)
        order = sign_of(is_to_underlying(left), is_to_underlying(right));
    if (!order && left->standard == RANK_CONVERSION)
        order = sign_of(is_nearer(sema, left, right), is_nearer(sema, right, left));
    bool are_references = left->reference && right->reference;
    if (!order && are_references && !left->is_unqualified_object && !right->is_unqualified_object) {
        SourceKind preferred = left->reference->element->kind == SOURCE_FUNCTION ? SOURCE_LVALUE_REFERENCE
                                                                                 : SOURCE_RVALUE_REFERENCE;
        order = sign_of(left->reference->kind == preferred, right->reference->kind == preferred);
    }
    if (!order && left->from->kind == SOURCE_POINTER &&
        (left->from != left->to || right->from != right->to) && left->to->kind == SOURCE_POINTER &&
        right->to->kind == SOURCE_POINTER)
        order = sign_of(has_fewer_qualifiers(sema, left->to->element, right->to->element),
                        has_fewer_qualifiers(sema, right->to->element, left->to->element));
    if (!order && are_references && left->reference->element->bare == right->reference->element->bare)
        order = sign_of(has_fewer_qualifiers(sema, left->reference->element, right->reference->element),
                        has_fewer_qualifiers(sema, right->reference->element, left->reference->element));
    return order;
}

int compare_conversions(Sema *sema, const Conversion *left, const Conversion *right)
{
    if (left->is_ignored || right->is_ignored)
        return 0;
    if (left->makes_list != right->makes_list)
        return sign_of(left->makes_list, right->makes_list);
    if (left->rank == RANK_ELLIPSIS || right->rank == RANK_ELLIPSIS ||
        (left->rank == RANK_USER) != (right->rank == RANK_USER))
        return sign_of(left->rank < right->rank, right->rank < left->rank);
    if (left->to->kind == SOURCE_ARRAY && right->to->kind == SOURCE_ARRAY &&
        left->to->element == right->to->element && left->to->count != right->to->count)
        return sign_of(left->to->count < right->to->count, right->to->count < left->to->count);
    return left->rank != RANK_USER || (left->by && left->by == right->by)
               ? compare_standard(sema, left, right)
               : 0;
}
