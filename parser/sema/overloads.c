/* Overload resolution, C++17 [over.match]: the viable function that fits every argument at least as well as
 * any other does. OpenCL's overloadable functions are chosen in the same way. */
#include "parser/sema/overloads.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/deduction.h"
#include "parser/sema/functions.h"
#include "parser/sema/templates.h"

/* The arguments that go to the function's parameters. */
static NodeList passed_arguments(Sema *sema, const Symbol *function, const Call *call)
{
    if (!call->is_operator || takes_object(sema, function))
        return call->arguments;
    NodeList all = {0};
    LIST_PUSH(sema->context, &all, call->object);
    for (size_t index = 0; index < call->arguments.count; index++)
        LIST_PUSH(sema->context, &all, call->arguments.items[index]);
    return all;
}

/* [over.match.funcs]: the object binds to a reference, and without a ref-qualifier even an rvalue may. */
static Conversion object_conversion(Sema *sema, const Instance *method, const Call *call)
{
    const Node *object = call->object;
    uint64_t flags = method->type->flags;
    const Record *owner = call->owner ? call->owner : method->object;
    const SourceType *reference =
        reference_to(sema, add_qualifiers(sema, owner->type, flags & QUALIFIERS_CV),
                     flags & FOR_RVALUES ? SOURCE_RVALUE_REFERENCE : SOURCE_LVALUE_REFERENCE);
    bool binds = object->category == LVALUE ? !(flags & FOR_RVALUES)
                                            : !(flags & FOR_LVALUES) || binds_rvalues(reference);
    Rank rank = !binds || (object->type->qualifiers & ~flags & QUALIFIERS_CV) ? RANK_NONE
                : object->type->record == owner                               ? RANK_EXACT
                                                                              : RANK_CONVERSION;
    return (Conversion){.rank = rank,
                        .standard = rank,
                        .from = object->type->bare,
                        .to = owner->type,
                        .reference = reference,
                        .is_unqualified_object = !(flags & (FOR_LVALUES | FOR_RVALUES))};
}

static Conversion argument_conversion(Sema *sema, const Symbol *function, const Call *call, Node *argument,
                                      size_t index, const SourceType *type)
{
    bool copies =
        function->home && referent(type)->record && referent(type)->record == function->home->record;
    return implicit_conversion(sema, argument, type,
                               index ||
                                   (!call->forbids_user_conversion && !(call->forbids_user_copy && copies)));
}

bool add_instance(Sema *sema, Candidates *candidates, Instance *instance, const Call *call)
{
    const Symbol *symbol = instance->symbol;
    NodeList arguments = passed_arguments(sema, symbol, call);
    candidates->count = 1 + call->arguments.count;
    if (!has_enough_arguments(sema, instance, arguments.count) ||
        (arguments.count > instance->parameters.count && !(instance->type->flags & IS_VARIADIC)) ||
        (call->skips_explicit && has_word(symbol, WORD_EXPLICIT)))
        return false;
    Conversion *conversions = NEW_ARRAY(sema->context, Conversion, candidates->count),
               *next = conversions + candidates->count - arguments.count;
    conversions[0] = call->object && takes_object(sema, symbol) ? object_conversion(sema, instance, call)
                                                                : (Conversion){.is_ignored = true};
    if (conversions[0].rank == RANK_NONE)
        return false;
    for (size_t index = 0; index < arguments.count; index++) {
        next[index] = index < instance->parameters.count
                          ? argument_conversion(sema, symbol, call, arguments.items[index], index,
                                                instance->type->list->items[index])
                          : (Conversion){.rank = RANK_ELLIPSIS};
        if (next[index].rank == RANK_NONE)
            return false;
    }
    /* [class.copy]: a defaulted move that is deleted is ignored, so the copy is used instead. */
    if (is_synthesized(instance) &&
        (instance->special == SPECIAL_MOVE_CONSTRUCTOR || instance->special == SPECIAL_MOVE_ASSIGNMENT)) {
        examine_function(sema, instance);
        if (instance->is_deleted)
            return false;
    }
    LIST_PUSH(sema->context, &candidates->viable,
              (Candidate){.instance = instance, .conversions = conversions});
    return true;
}

/* Rejects what it can before substitution, which might cause a hard error in some class (CWG 1391). */
static bool may_be_viable(Sema *sema, Symbol *template, const Call *call, const NodeList *arguments)
{
    const SourceType *pattern = function_pattern(sema, template);
    if (!pattern)
        return false;
    const SourceType *list = pattern->list;
    const DeclarationList *declared = &declarator_function(template->declarator)->parameters;
    size_t fixed = 0;
    while (fixed < list->count && list->items[fixed]->kind != SOURCE_EXPANSION)
        fixed++;
    if (fixed == list->count && arguments->count > fixed && !(pattern->flags & IS_VARIADIC))
        return false;
    if (arguments->count < fixed && declared->count == list->count &&
        !declared->items[arguments->count]->declarators.items[0]->initializer)
        return false;
    for (size_t index = 0; index < fixed && index < arguments->count; index++)
        if (!list->items[index]->is_dependent &&
            argument_conversion(sema, template, call, arguments->items[index], index, list->items[index])
                    .rank == RANK_NONE)
            return false;
    return true;
}

static Instance *deduce_instance(Sema *sema, Symbol *template, const Call *call, const NodeList *arguments)
{
    Bindings bindings = open_bindings(sema, template, template->template_info->parameters);
    bool is_deduced = give_arguments(sema, &bindings, call->template_arguments, call->span) &&
                      deduce_from_call(sema, &bindings, arguments, call->span);
    return is_deduced ? instantiate_function(sema, &bindings, call->span) : NULL;
}

/* A function whose signature kcc cannot resolve is no candidate: no argument can have its parameter types. */
static Instance *candidate_instance(Sema *sema, Symbol *symbol, const Call *call)
{
    if (!is_template(symbol)) {
        Errors errors = begin_tentative(sema);
        Instance *instance = call->template_arguments ? NULL : plain_instance(sema, symbol);
        end_tentative(sema, errors);
        return instance;
    }
    NodeList arguments = passed_arguments(sema, symbol, call);
    if ((call->skips_explicit && has_word(symbol, WORD_EXPLICIT)) ||
        !may_be_viable(sema, symbol, call, &arguments))
        return NULL;
    Errors errors = begin_substitution(sema);
    Instance *instance = deduce_instance(sema, symbol, call, &arguments);
    if (!(symbol->is_host ? end_tentative : end_substitution)(sema, errors) || !instance)
        return NULL;
    /* [class.copy]: no constructor takes its own class by value. */
    bool takes_itself = symbol->name == sema->names.constructor && arguments.count == 1 &&
                        instance->parameters.count &&
                        instance->type->list->items[0]->record == instance->object;
    return takes_itself ? NULL : instance;
}

/* [over.match.funcs]: an inherited constructor does not copy the class that inherits it, or one in between.
 */
static bool is_inherited_copy(Sema *sema, const Instance *instance, const SymbolList *functions,
                              const Call *call)
{
    if (instance->symbol->name != sema->names.constructor || call->arguments.count != 1 ||
        !instance->parameters.count || !is_reference(instance->type->list->items[0]))
        return false;
    const SourceType *copied = instance->type->list->items[0]->element;
    for (size_t index = 0; index < functions->count; index++) {
        const Record *heir = functions->items[index]->home->record;
        if (heir && heir != instance->object && is_reference_related(sema, instance->object->type, copied) &&
            is_reference_related(sema, copied, heir->type))
            return true;
    }
    return false;
}

static const SourceType *class_of(const Instance *instance)
{
    const Scope *home = instance->symbol->home;
    return home && home->record ? home->record->type : NULL;
}

/* [namespace.udecl]: a class's own function hides one with the same parameters that `using` brings from a
 * base. */
static bool hides(Sema *sema, const Instance *own, const Instance *other)
{
    bool are_alike = own->type->list == other->type->list && own->type->flags == other->type->flags &&
                     !own->arguments == !other->arguments;
    return are_alike && class_of(own) && class_of(other) && is_base_of(sema, class_of(other), class_of(own));
}

static bool hides_template(Sema *sema, Symbol *own, const Instance *other)
{
    if (own->kind != SYMBOL_FUNCTION || !is_template(own) || !is_template(other->symbol) || !own->home ||
        !own->home->record || !is_base_of(sema, class_of(other), own->home->record->type))
        return false;
    const SourceType *pattern = function_pattern(sema, own);
    return pattern && pattern == function_pattern(sema, other->symbol) &&
           own->template_info->parameters->count == other->symbol->template_info->parameters->count;
}

static bool is_template_of_types(const Symbol *function)
{
    for (size_t index = 0; is_template(function) && index < function->template_info->parameters->count;
         index++)
        if (function->template_info->parameters->items[index]->kind != DECLARATION_TYPE_PARAMETER)
            return false;
    return is_template(function);
}

/* A function can hide another only if its own class has a using-declaration of that name. */
static bool stands_beside_using(const Sema *sema, const Symbol *function)
{
    if (function->kind != SYMBOL_FUNCTION || !function->home)
        return false;
    const Symbol *other = map_get(&function->home->names, function->name);
    while (other && other->kind != SYMBOL_USING)
        other = other->next;
    return other || function->name == sema->names.constructor || function->name == sema->names.conversion;
}

/* Where the hiding function is viable too, `compare` prefers it. It need not be if the call leaves arguments
 * to the defaults, or if its substitution fails. */
static bool is_hidden(Sema *sema, const Instance *instance, const SymbolList *functions, const Call *call)
{
    bool uses_defaults = call->arguments.count < instance->parameters.count;
    if (!class_of(instance) || !(uses_defaults || is_template_of_types(instance->symbol)))
        return false;
    for (size_t index = 0; index < functions->count; index++) {
        Symbol *other = functions->items[index];
        if (!stands_beside_using(sema, other) || other->home == instance->symbol->home)
            continue;
        const Instance *own = !other->template_info ? candidate_instance(sema, other, call) : NULL;
        if (own ? hides(sema, own, instance)
                : (uses_defaults || is_template_of_types(other)) && hides_template(sema, other, instance))
            return true;
    }
    return false;
}

static bool takes_unsized_array(const Instance *function)
{
    const SourceType *parameters = function->type->list;
    for (size_t index = 0; index < parameters->count; index++)
        if (is_reference(parameters->items[index]) && is_unsized(parameters->items[index]->element))
            return true;
    return false;
}

static bool takes_noexcept_function(const Symbol *function)
{
    const Derivation *own = function->declarator ? declarator_function(function->declarator) : NULL;
    for (size_t index = 0; own && index < own->parameters.count; index++) {
        const Declarator *parameter = own->parameters.items[index]->declarators.items[0];
        for (size_t step = 0; step < parameter->derivations.count; step++)
            if (parameter->derivations.items[step].has_exception_specification)
                return true;
    }
    return false;
}

/* Whether the name has several candidates, so that it matters which are viable. A prototype and its
 * definition count as one. */
static bool has_alternatives(const Sema *sema, const SymbolList *functions)
{
    size_t count = 0;
    for (size_t index = 0; index < functions->count; index++)
        count += sema->frame.is_unevaluated ||
                 (functions->items[index]->declaration && functions->items[index]->declaration->body);
    return count > 1 || sema->errors.is_substituting;
}

/* An explicit specialization is no candidate: it stands in for the instance that is chosen. */
void add_candidates(Sema *sema, Candidates *candidates, const SymbolList *functions, const Call *call)
{
    candidates->count = 1 + call->arguments.count;
    for (size_t index = 0; index < functions->count; index++) {
        Symbol *symbol = functions->items[index];
        if (symbol->kind == SYMBOL_UNREAD && sema->frame.is_unevaluated && !sema->is_in_host_code)
            read_host_function(sema, symbol);
        if (symbol->kind == SYMBOL_BROKEN)
            candidates->broken = symbol;
        Instance *instance = symbol->kind == SYMBOL_FUNCTION && !is_explicit_specialization(symbol)
                                 ? candidate_instance(sema, symbol, call)
                                 : NULL;
        if (instance && !is_template(symbol) && takes_unsized_array(instance))
            report(sema, DIAGNOSTIC_UNSUPPORTED, call->span,
                   "a reference to an array of unknown size is not supported as a parameter");
        if (instance && !is_hidden(sema, instance, functions, call) &&
            !is_inherited_copy(sema, instance, functions, call) &&
            add_instance(sema, candidates, instance, call) && takes_noexcept_function(symbol) &&
            has_alternatives(sema, functions))
            report(sema, DIAGNOSTIC_UNSUPPORTED, call->span,
                   "overloading on the type of a 'noexcept' function is not supported");
    }
}

static int prefer(bool is_left, bool is_right)
{
    return is_left - is_right;
}

static bool is_guide(const Instance *instance)
{
    return instance->symbol->declaration && instance->symbol->declaration->kind == DECLARATION_GUIDE;
}

/* CWG 2273: a class's own constructor beats an inherited one that takes the arguments as the same types. */
static bool beats_inherited(Sema *sema, const Instance *own, const Instance *other, size_t count)
{
    if (own->symbol->name != sema->names.constructor || other->symbol->name != sema->names.constructor ||
        !class_of(own) || !class_of(other) || !is_base_of(sema, class_of(other), class_of(own)))
        return false;
    const SourceType *left = own->type->list, *right = other->type->list;
    for (size_t index = 0; index < count && index < left->count && index < right->count; index++)
        if (left->items[index] != right->items[index])
            return false;
    return true;
}

/* [over.match.best]. Positive if the left is better, negative if the right is, else 0. */
static int compare(Sema *sema, const Candidate *left, const Candidate *right, size_t count)
{
    bool left_wins = false, right_wins = false;
    for (size_t index = 0; index < count; index++) {
        int order = compare_conversions(sema, &left->conversions[index], &right->conversions[index]);
        left_wins |= order > 0;
        right_wins |= order < 0;
    }
    if (left_wins || right_wins)
        return prefer(left_wins, right_wins);
    int order =
        left->result.to && right->result.to ? compare_conversions(sema, &left->result, &right->result) : 0;
    const Instance *first = left->instance, *second = right->instance;
    if (!order)
        order = prefer(!first || !first->arguments, !second || !second->arguments);
    if (order || !first || !second)
        return order ? order : prefer(first, second);
    if (first->arguments)
        order =
            order_functions(sema, first->symbol, second->symbol,
                            count - (left->conversions[0].is_ignored || takes_object(sema, first->symbol) ||
                                     takes_object(sema, second->symbol)));
    size_t passed = count > 1 ? count - 1 : count && !left->conversions[0].is_ignored;
    if (!order)
        order = prefer(beats_inherited(sema, first, second, passed),
                       beats_inherited(sema, second, first, passed));
    if (!order)
        order = prefer(is_guide(first), is_guide(second));
    if (!order && first->symbol->name != sema->names.conversion)
        order = prefer(hides(sema, first, second), hides(sema, second, first));
    /* A function that the program defines beats the same one from kcc's implicit headers. */
    return order ? order
                 : prefer(is_in_header(sema, second->symbol->span), is_in_header(sema, first->symbol->span));
}

static bool is_same_candidate(Sema *sema, const Candidate *left, const Candidate *right)
{
    const Instance *first = left->instance, *second = right->instance;
    if (!first || !second)
        return !first && !second && left->builtin[0] == right->builtin[0] &&
               left->builtin[1] == right->builtin[1];
    bool are_both_defined = first->symbol->declaration && first->symbol->declaration->body &&
                            second->symbol->declaration && second->symbol->declaration->body;
    return first == second ||
           (is_same_function(sema, first, second) && (!are_both_defined || !first->arguments));
}

static bool is_exact(const Candidate *candidate, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (candidate->conversions[index].rank != RANK_EXACT)
            return false;
    return true;
}

/* Device code chooses a host function only if nothing else is viable, and then only to report that it cannot
 * be called. */
static void drop_host_functions(Sema *sema, Candidates *candidates)
{
    size_t kept = 0, count = candidates->viable.count;
    for (size_t index = 0; index < count; index++)
        if (!candidates->viable.items[index].instance ||
            !is_host_only(sema, candidates->viable.items[index].instance))
            candidates->viable.items[kept++] = candidates->viable.items[index];
    candidates->viable.count = kept ? kept : count;
}

OverloadChoice choose_best(Sema *sema, Candidates *candidates)
{
    OverloadChoice choice = {0};
    if (!sema->frame.is_unevaluated && candidates->viable.count > 1)
        drop_host_functions(sema, candidates);
    for (size_t index = 0; index < candidates->viable.count; index++)
        if (!choice.best ||
            compare(sema, &candidates->viable.items[index], choice.best, candidates->count) > 0)
            choice.best = &candidates->viable.items[index];
    for (size_t index = 0; index < candidates->viable.count && !choice.rival; index++) {
        const Candidate *other = &candidates->viable.items[index];
        if (other != choice.best && compare(sema, choice.best, other, candidates->count) <= 0 &&
            !is_same_candidate(sema, choice.best, other))
            choice.rival = other;
    }
    choice.is_exact = choice.best && is_exact(choice.best, candidates->count);
    /* An overload that did not parse might have been a better match. */
    if (candidates->broken && !choice.is_exact && (choice.best || sema->errors.is_substituting))
        report_problem(sema, candidates->broken->declaration->problem);
    return choice;
}

OverloadChoice try_overloads(Sema *sema, const SymbolList *functions, const Call *call)
{
    Candidates candidates = {0};
    add_candidates(sema, &candidates, functions, call);
    return choose_best(sema, &candidates);
}

static const char *described(Sema *sema, const Symbol *function)
{
    return function->name == sema->names.constructor
               ? "constructor"
               : context_format(sema->context, "overload of '%s'", function->name);
}

static void report_no_overload(Sema *sema, const SymbolList *functions, const Call *call)
{
    enum { MOST_NOTES = 4 };
    Text types = {0};
    for (size_t index = 0; index < call->arguments.count && !sema->errors.is_substituting; index++) {
        const Node *argument = call->arguments.items[index];
        text_format(sema->context, &types, "%s%s", index ? ", " : "",
                    is_typed(argument)              ? spell(sema, canonical_type(sema, argument->type->bare))
                    : argument->kind == NODE_BRACES ? "{...}"
                                                    : "a function");
    }
    Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, call->span, "no %s takes (%s)",
                               described(sema, functions->items[0]), text_string(&types));
    for (size_t index = 0; index < functions->count && index < MOST_NOTES; index++)
        if (functions->items[index]->declaration)
            NOTE(sema, error, functions->items[index]->span, "this one does not fit");
}

/* When nothing fits and one function was plainly meant, it is returned, so that the call says what is wrong.
 */
static Instance *explain_failure(Sema *sema, const SymbolList *functions, const Call *call)
{
    Symbol *meant = NULL, *unread = NULL;
    size_t definitions = 0, prototypes = 0;
    for (size_t index = 0; index < functions->count; index++) {
        Symbol *symbol = functions->items[index];
        if (symbol->kind == SYMBOL_BROKEN) {
            report_problem(sema, symbol->declaration->problem);
            return NULL;
        }
        unread = symbol->kind == SYMBOL_UNREAD ? symbol : unread;
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->declaration || is_explicit_specialization(symbol))
            continue;
        meant = meant ? meant : symbol;
        *(symbol->declaration->body ? &definitions : &prototypes) += 1;
    }
    if (unread && !definitions)
        report_host_function(sema, unread, call->span);
    else if (!meant || definitions > 1 || (prototypes > 1 && sema->is_cplusplus) ||
             sema->errors.is_substituting || (call->skips_explicit && has_word(meant, WORD_EXPLICIT)) ||
             (call->template_arguments && !is_template(meant)))
        report_no_overload(sema, functions, call);
    else
        return is_template(meant) ? deduce_instance(sema, meant, call, &call->arguments)
                                  : plain_instance(sema, meant);
    return NULL;
}

Instance *require_choice(Sema *sema, OverloadChoice choice, const SymbolList *functions, const Call *call)
{
    if (!choice.best)
        return explain_failure(sema, functions, call);
    if (!choice.rival)
        return choice.best->instance;
    const Instance *best = choice.best->instance, *rival = choice.rival->instance;
    Name name = (best ? best : rival) ? (best ? best : rival)->symbol->name : "this operator";
    Diagnostic *error = report(
        sema, DIAGNOSTIC_TYPE, call->span, "this call of '%s' is ambiguous",
        name[0] == '(' ? context_format(sema->context, "%.*s", (int)strlen(name) - 2, name + 1) : name);
    if (best)
        NOTE(sema, error, best->symbol->span, "it could be this one");
    if (rival)
        NOTE(sema, error, rival->symbol->span, "or this one");
    return NULL;
}

Instance *choose_overload(Sema *sema, const SymbolList *functions, const Call *call)
{
    /* .k has no overloads, so a second declaration only repeats the first. */
    if (sema->rules->is_strict)
        return explain_failure(sema, &(SymbolList){functions->items, 1, 1}, call);
    return require_choice(sema, try_overloads(sema, functions, call), functions, call);
}

/* ---- A function that is named but not called, [over.over] ---- */

static Instance *instance_of_type(Sema *sema, Symbol *symbol, const SourceType *arguments,
                                  const SourceType *type)
{
    Instance *instance = NULL;
    if (!is_template(symbol)) {
        instance = arguments ? NULL : plain_instance(sema, symbol);
    } else if (function_pattern(sema, symbol) && (type || arguments)) {
        const SourceType *pattern = symbol->template_info->pattern;
        Bindings bindings = open_bindings(sema, symbol, symbol->template_info->parameters);
        bool deduces_result = type && type->element && pattern->element->is_dependent;
        if (give_arguments(sema, &bindings, arguments, symbol->span) &&
            (!type ||
             (deduce_unless_given(sema, &bindings, pattern->list, type->list) &&
              (!deduces_result || deduce_unless_given(sema, &bindings, pattern->element, type->element)))))
            instance = instantiate_function(sema, &bindings, symbol->span);
    }
    if (!instance || !type)
        return instance;
    bool matches = instance->type->list == type->list && instance->type->flags == type->flags;
    return matches && (!type->element || result_type(sema, instance, symbol->span) == type->element)
               ? instance
               : NULL;
}

Instance *select_function(Sema *sema, const LookupResult *found, const SourceType *type)
{
    Candidates candidates = {.count = 0};
    for (size_t index = 0; index < found->functions.count; index++) {
        Symbol *symbol = found->functions.items[index];
        if (symbol->kind == SYMBOL_UNREAD && sema->frame.is_unevaluated && !sema->is_in_host_code)
            read_host_function(sema, symbol);
        if (symbol->kind != SYMBOL_FUNCTION || is_explicit_specialization(symbol))
            continue;
        if (!type && is_template(symbol) && !found->arguments)
            return NULL;
        Errors errors = begin_substitution(sema);
        Instance *instance = instance_of_type(sema, symbol, found->arguments, type);
        if (end_tentative(sema, errors) && instance)
            LIST_PUSH(sema->context, &candidates.viable, (Candidate){.instance = instance});
    }
    Instance *best = NULL;
    for (int is_verifying = 0; is_verifying < 2; is_verifying++) {
        for (size_t index = 0; index < candidates.viable.count; index++) {
            Instance *other = candidates.viable.items[index].instance;
            int order = !best   ? 1
                        : !type ? 0
                        : other->arguments && best->arguments
                            ? order_functions(sema, other->symbol, best->symbol, SIZE_MAX)
                            : prefer(!other->arguments, !best->arguments);
            if (is_verifying && order >= 0 && other != best && !is_same_function(sema, other, best))
                return NULL;
            best = order > 0 ? other : best;
        }
    }
    return !best && type && found->library ? wrap_library_function(sema, found->library, type) : best;
}
