/* User-defined conversions, by a converting constructor or a conversion function: C++17 [over.match.copy],
 * [over.match.conv] and [over.match.ref]. */
#include "parser/sema/access_control.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

/* What it converts to, or the pattern of that; NULL if kcc cannot tell. */
static const SourceType *converted_type(Sema *sema, Symbol *function)
{
    Errors errors = begin_tentative(sema);
    Instance *instance =
        function->kind == SYMBOL_FUNCTION && !is_template(function) ? plain_instance(sema, function) : NULL;
    const SourceType *type =
        instance ? result_type(sema, instance, function->span)
        : function->kind == SYMBOL_FUNCTION && is_template(function) && function_pattern(sema, function)
            ? function->template_info->pattern->element
            : NULL;
    end_tentative(sema, errors);
    return type;
}

/* As in `using base::operator int`. */
static bool uses_conversion(Sema *sema, const Record *record, const SourceType *type)
{
    bool uses = false;
    for (const Symbol *alias = map_get(&record->members->names, sema->names.conversion); alias && !uses;
         alias = alias->next) {
        if (alias->kind != SYMBOL_USING)
            continue;
        Frame outer = enter_frame(sema, alias->scope);
        Errors errors = begin_tentative(sema);
        const SourceType *named = resolve_type_name(sema, alias->declaration->target->arguments.items[0]);
        uses = end_tentative(sema, errors) && named && canonical_type(sema, named) == type;
        sema->frame = outer;
    }
    return uses;
}

/* `operator const int` does not hide `operator int`. */
static unsigned declared_qualifiers(const Symbol *function)
{
    const Instance *instance =
        function->kind == SYMBOL_FUNCTION && !is_template(function) ? function->instance : NULL;
    return instance ? instance->result_qualifiers : 0;
}

static bool converts_alike(Sema *sema, Symbol *left, Symbol *right)
{
    return converted_type(sema, left) == converted_type(sema, right) &&
           declared_qualifiers(left) == declared_qualifiers(right);
}

/* A conversion function hides those of the bases that convert to the same type. */
SymbolList conversion_functions(Sema *sema, Record *record)
{
    SymbolList functions = {0};
    for (Symbol *symbol = map_get(&record->members->names, sema->names.conversion); symbol;
         symbol = symbol->next)
        if (symbol->kind != SYMBOL_USING && !is_explicit_specialization(symbol))
            LIST_PUSH(sema->context, &functions, symbol);
    size_t own = functions.count;
    for (size_t base = 0; base < record->base_count; base++) {
        SymbolList inherited = conversion_functions(sema, record->parts.items[base]->type->record);
        for (size_t index = 0; index < inherited.count; index++) {
            size_t hider = 0;
            while (hider < own && !converts_alike(sema, functions.items[hider], inherited.items[index]))
                hider++;
            if (hider == own || uses_conversion(sema, record, converted_type(sema, inherited.items[index])))
                LIST_PUSH(sema->context, &functions, inherited.items[index]);
        }
    }
    return functions;
}

static SymbolList conversions_of(Sema *sema, const Node *node)
{
    Errors errors = begin_tentative(sema);
    bool is_complete = is_typed(node) && is_class(node->type) &&
                       !is_defined_later(sema, node->type->record) &&
                       complete_record(sema, node->type->record);
    end_tentative(sema, errors);
    return is_complete ? conversion_functions(sema, node->type->record) : (SymbolList){0};
}

static Instance *conversion_instance(Sema *sema, Symbol *function, const SourceType *type, Span span)
{
    if (!converted_type(sema, function))
        return NULL;
    if (!is_template(function))
        return function->instance;
    Bindings bindings = open_bindings(sema, function, function->template_info->parameters);
    Errors errors = begin_substitution(sema);
    Instance *instance =
        deduce_from_conversion(sema, &bindings, type) ? instantiate_function(sema, &bindings, span) : NULL;
    return end_substitution(sema, errors) ? instance : NULL;
}

LookupResult find_conversion(Sema *sema, LookupResult found, const Path *path)
{
    const SourceType *type = resolve_type_name(sema, path->arguments.items[0]);
    SymbolList functions = type ? conversion_functions(sema, found.naming) : (SymbolList){0};
    found.functions = (SymbolList){0};
    for (size_t index = 0; index < functions.count; index++)
        if (converted_type(sema, functions.items[index]) == canonical_type(sema, type))
            LIST_PUSH(sema->context, &found.functions, functions.items[index]);
    if (type && !found.functions.count)
        report(
            sema, DIAGNOSTIC_UNSUPPORTED, path->span,
            "a conversion function can be called by name only if it is declared for '%s' and is no template",
            spell(sema, type));
    found.symbol = found.functions.count ? found.functions.items[0] : NULL;
    found.has_failed = !found.symbol;
    return found;
}

/* The conversion from the function's result to the wanted type. A reference must bind directly, to an lvalue
 * or to an rvalue as `wants_lvalue` says. */
static Conversion result_conversion(Sema *sema, const Instance *function, const SourceType *type,
                                    bool wants_lvalue, Span span)
{
    Node *result = declval_node(sema, function->result, span);
    bool is_related = is_reference_related(sema, referent(type), result->type);
    if (is_reference(type) ? !is_related || (result->category == LVALUE) != wants_lvalue
                           : is_class(type) && !is_related)
        return (Conversion){.rank = RANK_NONE};
    Conversion conversion = implicit_conversion(sema, result, type, false);
    if (has_word(function->symbol, WORD_EXPLICIT) && conversion.rank != RANK_EXACT)
        conversion.rank = RANK_NONE;
    return conversion;
}

static void add_conversion_functions(Sema *sema, Candidates *candidates, const Call *call,
                                     const SourceType *type, bool wants_lvalue)
{
    SymbolList functions = conversions_of(sema, call->object);
    for (size_t index = 0; index < functions.count; index++) {
        Symbol *symbol = functions.items[index];
        candidates->broken = symbol->kind == SYMBOL_BROKEN ? symbol : candidates->broken;
        Instance *instance = call->skips_explicit && has_word(symbol, WORD_EXPLICIT)
                                 ? NULL
                                 : conversion_instance(sema, symbol, type, call->span);
        Conversion result = instance && instance->result
                                ? result_conversion(sema, instance, type, wants_lvalue, call->span)
                                : (Conversion){.rank = RANK_NONE};
        if (result.rank != RANK_NONE && add_instance(sema, candidates, instance, call))
            LIST_LAST(&candidates->viable).result = result;
    }
}

OverloadChoice choose_user_conversion(Sema *sema, Node *node, const SourceType *type, bool is_direct)
{
    Call call = {.span = node->span,
                 .object = node,
                 .owner = is_typed(node) ? node->type->record : NULL,
                 .is_operator = true,
                 .forbids_user_conversion = true,
                 .skips_explicit = !is_direct};
    Candidates *candidates = NEW(sema->context, Candidates);
    candidates->count = 1;
    if (is_class(type) && !type->record->is_plain) {
        SymbolList constructors = constructors_of(sema, type->record);
        add_candidates(sema, candidates, &constructors, &call);
    }
    if (type->kind == SOURCE_LVALUE_REFERENCE)
        add_conversion_functions(sema, candidates, &call, type, true);
    if (!is_reference(type) || (!candidates->viable.count && binds_rvalues(type)))
        add_conversion_functions(sema, candidates, &call, type, false);
    return choose_best(sema, candidates);
}

Node *apply_user_conversion(Sema *sema, OverloadChoice choice, Node *node, const SourceType *type)
{
    if (choice.rival)
        return REJECT(sema, TYPE, node->span, "the conversion to '%s' is ambiguous", spell(sema, type));
    Instance *chosen = choice.best->instance;
    if (chosen->symbol->name == sema->names.constructor)
        return construct(sema, type, chosen, &(NodeList){&node, 1, 1}, node->span);
    return check_access(sema, chosen->symbol, node->type->record, node->span)
               ? call_instance(sema, chosen, node, &(NodeList){0}, node->span)
               : NULL;
}

SourceTypeList converted_types(Sema *sema, const Node *node)
{
    SymbolList functions = conversions_of(sema, node);
    SourceTypeList types = {0};
    for (size_t index = 0; index < functions.count; index++) {
        const SourceType *type = has_word(functions.items[index], WORD_EXPLICIT)
                                     ? NULL
                                     : converted_type(sema, functions.items[index]);
        if (!type || type->is_dependent || (type = decayed_type(sema, referent(type)))->kind == SOURCE_RECORD)
            continue;
        size_t known = 0;
        while (known < types.count && types.items[known] != type)
            known++;
        if (known == types.count)
            LIST_PUSH(sema->context, &types, type);
    }
    return types;
}
