/* The instances of templates, and the choice among a template's specializations, C++17 [temp.spec]. */
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

Symbol *symbol_of_type(Sema *sema, const SourceType *type, Span span)
{
    Symbol *symbol = new_symbol(sema, SYMBOL_TYPE, intern(sema, "auto"), span);
    symbol->progress = RESOLVED;
    symbol->type = type;
    return symbol;
}

Symbol *as_template(Symbol *symbol)
{
    if (symbol->kind == SYMBOL_ARGUMENT)
        return symbol->type->kind == SOURCE_TEMPLATE ? symbol->type->symbol : NULL;
    return symbol->kind == SYMBOL_TEMPLATE                        ? symbol
           : symbol->kind == SYMBOL_TYPE && symbol->template_info ? symbol->template_info->template
                                                                  : NULL;
}

static const Path *declared_path(const Symbol *symbol)
{
    return symbol->declarator ? symbol->declarator->path : symbol->tag->path;
}

/* A specialization of a template that kcc does not have, such as std::hash, is ignored. */
void declare_template(Sema *sema, Symbol *symbol, const Path *path)
{
    symbol->kind = SYMBOL_TEMPLATE;
    if (!path->has_arguments) {
        add_symbol(sema, sema->frame.scope, symbol);
        return;
    }
    Symbol *primary = find_unqualified(sema, path->name, path->position, SEEK_SCOPE).symbol;
    if (primary && primary->kind == SYMBOL_TEMPLATE)
        LIST_PUSH(sema->context, &primary->template_info->specializations, symbol);
}

static Bindings bind_arguments(Sema *sema, Symbol *template, const SourceType *arguments, Span use)
{
    Bindings bindings = open_bindings(sema, template, template->template_info->parameters);
    if (give_arguments(sema, &bindings, arguments, use))
        close_bindings(sema, &bindings, template->scope, use);
    return bindings;
}

/* Whether a pack of unknown length stands where the template wants single arguments. */
static bool is_open_ended(const Symbol *template, const SourceType *arguments)
{
    const DeclarationList *parameters = template->template_info->parameters;
    for (size_t index = 0; index < arguments->count && index < parameters->count; index++)
        if (arguments->items[index]->kind == SOURCE_EXPANSION && !is_pack_parameter(parameters->items[index]))
            return true;
    return false;
}

const SourceType *complete_arguments(Sema *sema, Symbol *template, const Path *path, Scope *scope)
{
    Frame outer = enter_frame(sema, scope);
    const SourceType *arguments = check_template_arguments(sema, &path->arguments);
    sema->frame = outer;
    if (!arguments || is_open_ended(template, arguments))
        return arguments;
    Bindings bindings = bind_arguments(sema, template, arguments, path->span);
    return bindings.scope ? flatten_arguments(sema, bindings.arguments) : NULL;
}

static Symbol *dependent_instance(Sema *sema, Symbol *template, const SourceType *arguments, Span use)
{
    const SourceType *name = intern_type(sema, (SourceType){.kind = SOURCE_TEMPLATE, .symbol = template});
    return symbol_of_type(sema,
                          template->declarator ? derived_type(sema, SOURCE_NON_DEDUCED, NULL)
                                               : intern_type(sema, (SourceType){.kind = SOURCE_SPECIALIZATION,
                                                                                .element = name,
                                                                                .list = arguments}),
                          use);
}

/* An alias is replaced where it is used, so an error in it is still a failure of substitution. */
static Symbol *instantiate_alias(Sema *sema, const Symbol *template, const Bindings *bindings, Span use)
{
    Frame outer = enter_frame(sema, bindings->scope);
    sema->depth += 7;
    descend(sema, use);
    const SourceType *type = resolve_declarator(sema, template->declaration, template->declarator);
    sema->depth -= 8;
    sema->frame = outer;
    return type ? symbol_of_type(sema, type, use) : NULL;
}

static Symbol *new_class_or_variable(Sema *sema, Symbol *template, const Bindings *bindings,
                                     const SourceType *arguments, Span use)
{
    if (++sema->template_count > LIMIT_FUNCTIONS * 10)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, use),
                       "too many instances of templates: the limit is %d", LIMIT_FUNCTIONS * 10);
    Symbol *instance = new_symbol(sema, template->declarator ? SYMBOL_VARIABLE : SYMBOL_TYPE, template->name,
                                  template->span);
    instance->scope = template->scope;
    instance->owner = NULL;
    instance->access = template->access;
    instance->is_static = template->is_static;
    instance->declaration = template->declaration;
    instance->declarator = template->declarator;
    instance->template_info = NEW(sema->context, TemplateInfo);
    *instance->template_info =
        (TemplateInfo){.template = template, .arguments = arguments, .bound = bindings->arguments};
    if (!template->declarator) {
        instance->tag = template->tag;
        instance->progress = RESOLVED;
        new_record(sema, instance, template->tag->kind == TAG_UNION);
    }
    return instance;
}

Symbol *instantiate_template(Sema *sema, Symbol *template, const SourceType *written, Span use)
{
    Map *instances = &template->template_info->instances;
    Symbol *instance = map_get(instances, written);
    if (instance)
        return instance;
    for (const Symbol *other = template; other; other = other->next) {
        if (other->kind == SYMBOL_BROKEN) {
            report_problem(sema, other->declaration->problem);
            return NULL;
        }
    }
    if (is_open_ended(template, written))
        return dependent_instance(sema, template, written, use);
    Bindings bindings = bind_arguments(sema, template, written, use);
    if (!bindings.scope)
        return NULL;
    const SourceType *arguments = flatten_arguments(sema, bindings.arguments);
    if (!(instance = map_get(instances, arguments)))
        instance = has_word(template, WORD_TYPEDEF) ? instantiate_alias(sema, template, &bindings, use)
                   : arguments->is_dependent
                       ? dependent_instance(sema, template, arguments, use)
                       : new_class_or_variable(sema, template, &bindings, arguments, use);
    if (instance) {
        map_put(sema->context, instances, arguments, instance);
        map_put(sema->context, instances, written, instance);
    }
    return instance;
}

const SourceType *specialization_pattern(Sema *sema, Symbol *template, const Symbol *specialization)
{
    TemplateInfo *template_info = specialization->template_info;
    if (template_info->pattern)
        return template_info->pattern;
    Errors errors = begin_tentative(sema);
    Bindings bindings =
        pattern_bindings(sema, specialization, template_info->parameters, specialization->scope);
    const Path *path = declared_path(specialization);
    if (bindings.scope)
        template_info->pattern = path->has_arguments
                                     ? complete_arguments(sema, template, path, bindings.scope)
                                     : flatten_arguments(sema, bindings.arguments);
    end_tentative(sema, errors);
    return template_info->pattern;
}

/* C++17 [temp.class.spec.match]: the deduced arguments are substituted back, which checks the non-deduced
 * contexts. */
static Bindings match_specialization(Sema *sema, const TemplateInfo *instance, const Symbol *specialization)
{
    Bindings bindings = open_bindings(sema, specialization, specialization->template_info->parameters);
    const SourceType *pattern = specialization_pattern(sema, instance->template, specialization);
    if (!pattern || !deduce_exactly(sema, &bindings, pattern, instance->arguments))
        return bindings;
    Errors errors = begin_substitution(sema);
    bool matches =
        close_bindings(sema, &bindings, specialization->scope, specialization->span) &&
        forget_functions(sema, complete_arguments(sema, instance->template, declared_path(specialization),
                                                  bindings.scope)) ==
            forget_functions(sema, instance->arguments);
    bindings.scope = end_substitution(sema, errors) && matches ? bindings.scope : NULL;
    return bindings;
}

static bool has_definition(const Symbol *symbol)
{
    return symbol->declarator ? symbol->declarator->initializer != NULL : symbol->tag->has_body;
}

/* Every declaration of the template and of its specializations. */
static SymbolList declarations_of(Sema *sema, Symbol *template)
{
    SymbolList all = {0};
    const SymbolList *outside = template->scope->record
                                    ? out_of_line_definitions(sema, template->scope->record, template->name)
                                    : &all;
    for (size_t index = 0; index < outside->count; index++)
        if (outside->items[index]->template_info && outside->items[index]->kind != SYMBOL_FUNCTION)
            LIST_PUSH(sema->context, &all, outside->items[index]);
    for (Symbol *other = template; other; other = other->next)
        if (other->kind == SYMBOL_TEMPLATE)
            LIST_PUSH(sema->context, &all, other);
    for (size_t index = 0; index < template->template_info->specializations.count; index++)
        LIST_PUSH(sema->context, &all, template->template_info->specializations.items[index]);
    return all;
}

static bool is_preferred(Sema *sema, Symbol *template, const Symbol *candidate, const Symbol *best)
{
    if (is_explicit_specialization(candidate) != is_explicit_specialization(best))
        return is_explicit_specialization(candidate);
    int order = order_specializations(sema, template, candidate, best);
    return order ? order > 0
                 : !has_definition(best) ||
                       (is_in_header(sema, best->span) && !is_in_header(sema, candidate->span));
}

bool choose_specialization(Sema *sema, Symbol *instance)
{
    TemplateInfo *template_info = instance->template_info;
    if (template_info->chosen)
        return true;
    SymbolList all = declarations_of(sema, template_info->template);
    const Symbol *primary = NULL;
    Bindings best = {0};
    for (size_t index = 0; index < all.count; index++) {
        const Symbol *other = all.items[index];
        if (!declared_path(other)->has_arguments) {
            primary = primary && has_definition(primary) ? primary : other;
            continue;
        }
        Bindings candidate = match_specialization(sema, template_info, other);
        if (candidate.scope &&
            (!best.scope || is_preferred(sema, template_info->template, other, best.template)))
            best = candidate;
    }
    if (!best.scope) {
        primary = primary ? primary : template_info->template;
        best = open_bindings(sema, primary, primary->template_info->parameters);
        if (best.parameters->count != template_info->bound->count) {
            report(sema, DIAGNOSTIC_DECLARATION, primary->span,
                   "'%s' is declared again with other parameters", primary->name);
            return false;
        }
        memcpy((void *)best.slots, (const void *)template_info->bound->items,
               best.parameters->count * sizeof *best.slots);
        if (!close_bindings(sema, &best, primary->scope, instance->span))
            return false;
    }
    template_info->chosen = best.template;
    template_info->bound = best.arguments;
    instance->scope = best.scope;
    instance->span = best.template->span;
    instance->declaration = best.template->declaration;
    instance->declarator = best.template->declarator;
    if (instance->kind == SYMBOL_TYPE)
        instance->tag = best.template->tag;
    return true;
}

const SourceType *function_pattern(Sema *sema, Symbol *template)
{
    if (template->progress == UNRESOLVED) {
        template->progress = RESOLVING;
        Errors errors = begin_tentative(sema);
        SuspendedAnalysis outer = begin_definition(sema, template->scope, template->span);
        Bindings bindings =
            pattern_bindings(sema, template, template->template_info->parameters, template->scope);
        const Instance *instance =
            bindings.scope ? new_instance(sema, template, bindings.scope, bindings.arguments) : NULL;
        template->template_info->pattern = instance ? instance->type : NULL;
        template->failure = end_definition(sema, &outer);
        end_tentative(sema, errors);
        template->progress = RESOLVED;
    }
    return template->template_info->pattern;
}

Instance *instantiate_function(Sema *sema, Bindings *bindings, Span use)
{
    Symbol *template = (Symbol *)bindings->template;
    if (!close_bindings(sema, bindings, template->scope, use))
        return NULL;
    Instance *instance = map_get(&template->template_info->instances, bindings->arguments);
    if (!instance && (instance = new_instance(sema, template, bindings->scope, bindings->arguments)))
        map_put(sema->context, &template->template_info->instances, bindings->arguments, instance);
    return instance;
}
