/* Template argument deduction, C++17 [temp.deduct]: a pattern is matched against a type, part by part. */
#include "parser/sema/deduction.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

/* The ways in which an argument of a call may differ from its pattern, [temp.deduct.call]. */
enum { MAY_ADD_QUALIFIERS = 1, MAY_BE_DERIVED = 2, MAY_CONVERT_POINTER = 4 };

typedef struct {
    Sema *sema;
    Bindings *bindings;
    size_t count; /* The number of slots in `bindings`. */
} Deduction;

static bool deduce(Deduction *deduction, const SourceType *pattern, const SourceType *actual,
                   unsigned leeway);

static bool are_equal(Sema *sema, const SourceType *left, const SourceType *right)
{
    if (left->kind == SOURCE_VALUE && right->kind == SOURCE_VALUE && !left->names_function)
        return left->count == right->count && (!left->element || !right->element ||
                                               left->element == right->element || left->node || right->node);
    if (left->kind != SOURCE_LIST || right->kind != SOURCE_LIST || left->count != right->count)
        return forget_functions(sema, left) == forget_functions(sema, right);
    for (size_t index = 0; index < left->count; index++)
        if (!are_equal(sema, left->items[index], right->items[index]))
            return false;
    return true;
}

static bool bind(Deduction *deduction, size_t index, const SourceType *argument)
{
    const SourceType **slot = &deduction->bindings->slots[index];
    bool are_values = *slot && (*slot)->kind == SOURCE_VALUE && argument->kind == SOURCE_VALUE;
    if (are_values && index < deduction->bindings->given)
        return (*slot)->node || (*slot)->count == argument->count;
    /* An explicitly given element is converted to the pack's type later. */
    if (are_values && index == deduction->bindings->given && deduction->bindings->given_elements &&
        !(*slot)->names_function)
        return (*slot)->count == argument->count;
    if (*slot && !are_equal(deduction->sema, *slot, argument))
        return false;
    if (!*slot || (!(*slot)->element && (*slot)->kind == SOURCE_VALUE))
        *slot = argument;
    else if (*slot != argument && index >= deduction->bindings->given)
        *slot = forget_functions(deduction->sema, *slot);
    return true;
}

static const SourceType **save_slots(const Deduction *deduction)
{
    const SourceType **saved = NEW_ARRAY(deduction->sema->context, const SourceType *, deduction->count);
    memcpy((void *)saved, (const void *)deduction->bindings->slots, deduction->count * sizeof *saved);
    return saved;
}

static void restore_slots(const Deduction *deduction, const SourceType *const *saved)
{
    memcpy((void *)deduction->bindings->slots, (const void *)saved, deduction->count * sizeof *saved);
}

/* Whether the pattern has a parameter from `first` to `last` where it can be deduced. */
static bool mentions(const SourceType *pattern, size_t first, size_t last)
{
    if (!pattern || !pattern->is_dependent)
        return false;
    for (size_t index = 0; pattern->kind == SOURCE_LIST && index < pattern->count; index++)
        if (mentions(pattern->items[index], first, last))
            return true;
    return (pattern->kind == SOURCE_PARAMETER && pattern->count >= first && pattern->count <= last) ||
           mentions(pattern->element, first, last) || mentions(pattern->list, first, last);
}

/* The packs of one expansion, while their elements are deduced one at a time. */
typedef struct {
    Deduction *deduction;
    const SourceType **earlier;
    SourceTypeList *elements; /* For each slot, the elements that have been deduced so far. */
    bool *is_expanded;
    size_t count;
} PackDeduction;

static PackDeduction begin_packs(Deduction *deduction, const SourceType *pattern)
{
    Context *context = deduction->sema->context;
    PackDeduction packs = {deduction, save_slots(deduction),
                           NEW_ARRAY(context, SourceTypeList, deduction->count),
                           NEW_ARRAY(context, bool, deduction->count), 0};
    for (size_t index = 0; index < deduction->count; index++)
        packs.is_expanded[index] = is_pack_parameter(deduction->bindings->parameters->items[index]) &&
                                   mentions(pattern, index, index);
    return packs;
}

/* Returns whether the element was given explicitly. */
static bool begin_element(PackDeduction *packs)
{
    Bindings *bindings = packs->deduction->bindings;
    const SourceType *given = bindings->given_elements;
    bool is_given = false;
    for (size_t index = 0; index < packs->deduction->count; index++) {
        if (!packs->is_expanded[index])
            continue;
        bool has_element = given && index == bindings->given && packs->count < given->count;
        bindings->slots[index] = has_element ? given->items[packs->count] : NULL;
        is_given |= has_element;
    }
    return is_given;
}

static void end_element(PackDeduction *packs, bool is_open_ended)
{
    Sema *sema = packs->deduction->sema;
    for (size_t index = 0; index < packs->deduction->count; index++) {
        const SourceType *element = packs->deduction->bindings->slots[index];
        if (packs->is_expanded[index] && element)
            LIST_PUSH(sema->context, &packs->elements[index],
                      is_open_ended ? derived_type(sema, SOURCE_EXPANSION, element) : element);
    }
    packs->count++;
}

static bool end_packs(PackDeduction *packs)
{
    Bindings *bindings = packs->deduction->bindings;
    for (size_t index = 0; index < packs->deduction->count; index++) {
        if (!packs->is_expanded[index])
            continue;
        bindings->slots[index] = packs->earlier[index];
        bool is_short = bindings->given_elements && index == bindings->given &&
                        packs->count < bindings->given_elements->count;
        if (!is_short && packs->elements[index].count == packs->count &&
            !bind(packs->deduction, index, list_type(packs->deduction->sema, &packs->elements[index])))
            return false;
    }
    return true;
}

/* [temp.deduct.type]: an expansion deduces only at the end of its list, and takes all that is left. */
static bool deduce_list(Deduction *deduction, const SourceType *patterns, const SourceType *actuals)
{
    for (size_t index = 0; index + 1 < patterns->count; index++)
        if (patterns->items[index]->kind == SOURCE_EXPANSION)
            return true;
    bool has_pack = patterns->count && patterns->items[patterns->count - 1]->kind == SOURCE_EXPANSION;
    size_t fixed = patterns->count - has_pack;
    bool has_spare_pack = actuals->count == fixed + 1 && actuals->items[fixed]->kind == SOURCE_EXPANSION &&
                          deduction->bindings->ignores_spare_pack;
    if (actuals->count < fixed || (!has_pack && actuals->count > fixed && !has_spare_pack))
        return false;
    for (size_t index = 0; index < fixed; index++)
        if (actuals->items[index]->kind == SOURCE_EXPANSION ||
            !deduce(deduction, patterns->items[index], actuals->items[index], 0))
            return false;
    if (!has_pack)
        return true;
    const SourceType *pattern = patterns->items[fixed]->element;
    PackDeduction packs = begin_packs(deduction, pattern);
    for (size_t index = fixed; index < actuals->count; index++) {
        const SourceType *actual = actuals->items[index];
        begin_element(&packs);
        if (!deduce(deduction, pattern, actual->kind == SOURCE_EXPANSION ? actual->element : actual, 0))
            return false;
        end_element(&packs, actual->kind == SOURCE_EXPANSION);
    }
    return end_packs(&packs);
}

static bool deduce_specialization(Deduction *deduction, const SourceType *pattern, const SourceType *actual)
{
    if (actual->kind == SOURCE_SPECIALIZATION)
        return deduce(deduction, pattern->element, actual->element, 0) &&
               deduce_list(deduction, pattern->list, actual->list);
    const TemplateInfo *template_info = actual->kind == SOURCE_RECORD ? actual->symbol->template_info : NULL;
    if (!template_info ||
        (pattern->element->kind == SOURCE_TEMPLATE && pattern->element->symbol != template_info->template))
        return false;
    return deduce(deduction, pattern->element,
                  intern_type(deduction->sema,
                              (SourceType){.kind = SOURCE_TEMPLATE, .symbol = template_info->template}),
                  0) &&
           deduce_list(deduction, pattern->list, template_info->arguments);
}

typedef struct {
    const SourceType **start, **result;
    const Record *match;
    bool is_ambiguous;
} BaseSearch;

/* A base that matches hides its own bases (CWG 2303). */
static void search_bases(Deduction *deduction, const SourceType *pattern, const Record *record,
                         BaseSearch *search)
{
    for (size_t index = 0; index < record->base_count; index++) {
        Record *base = record->parts.items[index]->type->record;
        restore_slots(deduction, search->start);
        if (!deduce_specialization(deduction, pattern, base->type)) {
            search_bases(deduction, pattern, base, search);
        } else if (!search->match || find_base(deduction->sema, base, search->match, NULL)) {
            search->match = base;
            search->result = save_slots(deduction);
        } else {
            search->is_ambiguous |= !find_base(deduction->sema, (Record *)search->match, base, NULL);
        }
    }
}

static bool deduce_from_class(Deduction *deduction, const SourceType *pattern, const SourceType *actual)
{
    BaseSearch search = {.start = save_slots(deduction)};
    if (deduce_specialization(deduction, pattern, actual))
        return true;
    Errors errors = begin_tentative(deduction->sema);
    if (is_class(actual) && complete_record(deduction->sema, actual->record))
        search_bases(deduction, pattern, actual->record, &search);
    end_tentative(deduction->sema, errors);
    restore_slots(deduction, search.match ? search.result : search.start);
    return search.match && !search.is_ambiguous;
}

static bool deduce_array(Deduction *deduction, const SourceType *pattern, const SourceType *actual,
                         unsigned leeway)
{
    const SourceType *size =
        actual->list ? actual->list : value_argument(deduction->sema, NULL, (Scalar){.bits = actual->count});
    return (pattern->list ? !is_unsized(actual) && deduce(deduction, pattern->list, size, 0)
                          : pattern->count == actual->count && !actual->list) &&
           deduce(deduction, pattern->element, actual->element, leeway & MAY_ADD_QUALIFIERS);
}

static bool deduce(Deduction *deduction, const SourceType *pattern, const SourceType *actual, unsigned leeway)
{
    Sema *sema = deduction->sema;
    unsigned wanted = pattern->qualifiers, present = actual->qualifiers;
    if (pattern->kind == SOURCE_NON_DEDUCED)
        return true;
    if (pattern->kind == SOURCE_PARAMETER)
        return (!(wanted & ~present) || (leeway & MAY_ADD_QUALIFIERS)) && pattern->count < deduction->count &&
               bind(deduction, pattern->count,
                    with_qualifiers(sema, actual, present & ~wanted, SPACE_UNKNOWN));
    if (pattern->kind != SOURCE_ARRAY &&
        (leeway & MAY_ADD_QUALIFIERS ? present & ~wanted : present != wanted))
        return false;
    if (pattern->kind == SOURCE_SPECIALIZATION)
        return leeway & MAY_BE_DERIVED ? deduce_from_class(deduction, pattern, actual)
                                       : deduce_specialization(deduction, pattern, actual);
    if (pattern->kind != actual->kind)
        return false;
    if (pattern->kind == SOURCE_LIST)
        return deduce_list(deduction, pattern, actual);
    if (pattern->kind == SOURCE_ARRAY)
        return deduce_array(deduction, pattern, actual, leeway);
    if (!pattern->is_dependent)
        return are_equal(sema, pattern->bare, actual->bare);
    unsigned inner =
        pattern->kind != SOURCE_POINTER || !(leeway & MAY_CONVERT_POINTER) ||
                actual->element->kind == SOURCE_FUNCTION
            ? 0
            : MAY_ADD_QUALIFIERS |
                  (pattern->element->kind == SOURCE_POINTER ? MAY_CONVERT_POINTER : leeway & MAY_BE_DERIVED);
    return pattern->flags == actual->flags &&
           (!pattern->list || deduce(deduction, pattern->list, actual->list, 0)) &&
           deduce(deduction, pattern->element, actual->element, inner);
}

bool deduce_exactly(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual)
{
    return deduce(&(Deduction){sema, bindings, bindings->parameters->count}, pattern, actual, 0);
}

bool deduce_unless_given(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual)
{
    if (pattern->kind != SOURCE_LIST)
        return !mentions(pattern, bindings->given, SIZE_MAX) ||
               deduce_exactly(sema, bindings, pattern, actual);
    SourceTypeList open = {0};
    for (size_t index = 0; index < pattern->count; index++) {
        const SourceType *item = pattern->items[index];
        LIST_PUSH(sema->context, &open,
                  item->kind == SOURCE_EXPANSION || mentions(item, bindings->given, SIZE_MAX)
                      ? item
                      : derived_type(sema, SOURCE_NON_DEDUCED, NULL));
    }
    return deduce_exactly(sema, bindings, list_type(sema, &open), actual);
}

/* ---- From the arguments of a call, [temp.deduct.call] ---- */

static bool deduce_from_type(Deduction *deduction, const SourceType *pattern, const SourceType *type,
                             Category category)
{
    Sema *sema = deduction->sema;
    const SourceType *actual = canonical_type(
                         sema, type->kind == SOURCE_FLEXIBLE ? basic_type(sema, SOURCE_FLOAT) : type),
                     *target = pattern->element;
    if (!is_reference(pattern))
        return deduce(deduction, pattern->bare, canonical_type(sema, decayed_type(sema, actual)),
                      MAY_BE_DERIVED | MAY_CONVERT_POINTER);
    const TemplateInfo *template_info =
        deduction->bindings->template ? deduction->bindings->template->template_info : NULL;
    bool forwards = pattern->kind == SOURCE_RVALUE_REFERENCE && target->kind == SOURCE_PARAMETER &&
                    !target->qualifiers &&
                    (!template_info || target->count >= template_info->class_parameters);
    if (forwards && category == LVALUE)
        actual = reference_to(sema, actual, SOURCE_LVALUE_REFERENCE);
    return deduce(deduction, target, actual, MAY_ADD_QUALIFIERS | MAY_BE_DERIVED | MAY_CONVERT_POINTER);
}

/* An overload set is used for deduction only if deduction succeeds for exactly one of its functions. */
static bool deduce_from_overloads(Deduction *deduction, const SourceType *pattern, const Node *node)
{
    Sema *sema = deduction->sema;
    const LookupResult *found = node->found;
    const SourceType **start = save_slots(deduction), **result = NULL;
    const Instance *match = NULL;
    for (size_t index = 0; index < found->functions.count && !found->library; index++) {
        LookupResult one = {.symbol = found->functions.items[index],
                            .functions = {found->functions.items + index, 1, 1},
                            .arguments = found->arguments};
        Instance *instance = select_function(sema, &one, NULL);
        const Node *function = instance ? function_node(sema, instance, node->span) : NULL;
        restore_slots(deduction, start);
        if (one.symbol->kind == SYMBOL_FUNCTION && is_template(one.symbol) && !found->arguments)
            return true;
        if (!function ||
            !deduce_from_type(deduction, pattern,
                              node->is_explicit ? pointer_to(sema, function->type) : function->type,
                              node->is_explicit ? PRVALUE : LVALUE))
            continue;
        if (match && !is_same_function(sema, match, instance)) {
            result = NULL;
            break;
        }
        match = instance;
        result = save_slots(deduction);
    }
    restore_slots(deduction, result ? result : start);
    return true;
}

static bool deduce_from_node(Deduction *deduction, const SourceType *pattern, const Node *node)
{
    if (!node || !mentions(pattern, deduction->bindings->given, SIZE_MAX))
        return true;
    if (node->kind == NODE_OVERLOADS)
        return deduce_from_overloads(deduction, pattern, node);
    if (is_typed(node))
        return deduce_from_type(deduction, pattern, node->type, node->category);
    const SourceType *whole = referent(pattern)->bare;
    const SourceType *element =
        whole->kind == SOURCE_ARRAY ? whole->element : initializer_list_element(deduction->sema, whole);
    for (size_t index = 0; element && node->kind == NODE_BRACES && index < node->count; index++)
        if (!deduce_from_node(deduction, element, node->operands[index]))
            return false;
    return whole->kind != SOURCE_ARRAY || !whole->list || !node->count ||
           deduce(deduction, whole->list,
                  value_argument(deduction->sema, NULL, (Scalar){.bits = node->count}), 0);
}

/* Returns the index of the first argument that does not match, or the number of arguments if all do. */
static size_t deduce_from_rest(Deduction *deduction, const SourceType *pattern, const NodeList *arguments,
                               size_t first)
{
    PackDeduction packs = begin_packs(deduction, pattern);
    for (size_t index = first; index < arguments->count; index++) {
        if (!begin_element(&packs) && !deduce_from_node(deduction, pattern, arguments->items[index]))
            return index;
        end_element(&packs, false);
    }
    return end_packs(&packs) ? SIZE_MAX : arguments->count;
}

bool deduce_from_call(Sema *sema, Bindings *bindings, const NodeList *arguments, Span use)
{
    Symbol *template = (Symbol *)bindings->template;
    const SourceType *function = function_pattern(sema, template);
    if (!function)
        return template->failure && repeat_failure(sema, template->failure);
    Deduction deduction = {sema, bindings, bindings->parameters->count};
    size_t next = 0, misfit = SIZE_MAX;
    for (size_t index = 0; index < function->list->count && misfit == SIZE_MAX; index++) {
        const SourceType *pattern = function->list->items[index];
        if (pattern->kind == SOURCE_EXPANSION && index + 1 == function->list->count)
            misfit = deduce_from_rest(&deduction, pattern->element, arguments, next);
        else if (pattern->kind == SOURCE_EXPANSION)
            next += bindings->given_elements ? bindings->given_elements->count : 0;
        else if (next < arguments->count && !deduce_from_node(&deduction, pattern, arguments->items[next]))
            misfit = next++;
        else
            next++;
    }
    if (misfit == SIZE_MAX)
        return true;
    const Node *argument = misfit < arguments->count ? arguments->items[misfit] : NULL;
    Diagnostic *error = report(
        sema, DIAGNOSTIC_TYPE, argument ? argument->span : use, "'%s' does not fit the template '%s' here",
        argument && is_typed(argument) && !sema->errors.is_substituting ? spell(sema, argument->type)
                                                                        : "this list",
        template->name);
    NOTE(sema, error, template->span, "the template is declared here");
    return false;
}

bool deduce_where_possible(Sema *sema, Bindings *bindings, const NodeList *arguments)
{
    const Symbol *template = bindings->template;
    const DeclarationList *declared = &declarator_function(template->declarator)->parameters;
    Scope *scope = pattern_bindings(sema, template, bindings->parameters, template->scope).scope;
    bool fits = scope;
    Frame outer = enter_frame(sema, new_scope(sema, scope, SCOPE_OTHER));
    for (size_t index = 0; fits && index < declared->count && index < arguments->count; index++) {
        SymbolList parameter = {0};
        if (resolve_parameters(sema, &(Derivation){.parameters = {declared->items + index, 1, 0}},
                               &parameter) &&
            parameter.count && !parameter.items[0]->pack)
            fits = deduce_from_node(&(Deduction){sema, bindings, bindings->parameters->count},
                                    parameter.items[0]->type, arguments->items[index]);
    }
    sema->frame = outer;
    return fits;
}

/* [temp.deduct.conv]. Here it is the target that may have more qualifiers. */
bool deduce_from_conversion(Sema *sema, Bindings *bindings, const SourceType *target)
{
    const SourceType *function = function_pattern(sema, (Symbol *)bindings->template);
    if (!function)
        return false;
    const SourceType *pattern = referent(function->element), *actual = canonical_type(sema, referent(target));
    if (!is_reference(target) || !is_reference(function->element)) {
        pattern = decayed_type(sema, pattern);
        actual = actual->bare;
    }
    Deduction deduction = {sema, bindings, bindings->parameters->count};
    const SourceType **start = save_slots(&deduction);
    if (deduce(&deduction, pattern, actual, 0))
        return true;
    restore_slots(&deduction, start);
    return deduce(&deduction, pattern,
                  actual->kind == SOURCE_POINTER ? pointer_to(sema, actual->element->bare) : actual->bare, 0);
}

/* C++17 [dcl.type.auto.deduct]: as for a call of a template whose one parameter has this declarator. */
const SourceType *deduce_placeholder(Sema *sema, const Specifiers *specifiers, const Declarator *declarator,
                                     size_t skipped, const Syntax *syntax, Node *value)
{
    if (value && specifiers->keeps_reference)
        return declared_type(sema, syntax ? syntax : &(Syntax){.span = value->span}, value);
    const SourceType *itself = derived_type(sema, SOURCE_PARAMETER, NULL), *slot = NULL;
    Symbol *list = value && value->kind == NODE_BRACES ? find_standard(sema, "initializer_list") : NULL;
    if (list)
        itself =
            instantiate_template(sema, list, list_type(sema, &(SourceTypeList){&itself, 1, 1}), value->span)
                ->type;
    const SourceType *pattern =
        value ? apply_declarator(sema,
                                 qualify(sema, itself,
                                         specifiers->words & WORDS_OF_QUALIFIER & ~(unsigned)WORD_RESTRICT,
                                         specifiers->span),
                                 declarator, skipped)
              : NULL;
    if (!pattern)
        return NULL;
    Declaration *parameter = &(Declaration){.kind = DECLARATION_TYPE_PARAMETER};
    Bindings bindings = {.parameters = &(DeclarationList){&parameter, 1, 1}, .slots = &slot};
    if (!deduce_from_node(&(Deduction){sema, &bindings, 1}, pattern, value) || !slot) {
        if (value->kind == NODE_OVERLOADS && !to_value(sema, value))
            return NULL;
        return REJECT(sema, TYPE, value->span, "'auto' cannot be deduced from '%s' here",
                      is_typed(value) ? spell(sema, value->type) : "{...}");
    }
    if (list)
        slot = instantiate_template(sema, list, list_type(sema, &(SourceTypeList){&slot, 1, 1}), value->span)
                   ->type;
    return apply_declarator(sema, qualify(sema, slot, specifiers->words, specifiers->span), declarator,
                            skipped);
}
