/* Class template argument deduction, C++17 [over.match.class.deduct]. Each constructor of the primary
 * template acts as a function template that has the class's parameters before its own. */
#include "parser/sema/classes.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

void declare_guide(Sema *sema, Symbol *guide)
{
    Symbol *template = find_unqualified(sema, guide->name, guide->position, SEEK_SCOPE).symbol;
    if (template && template->kind == SYMBOL_TEMPLATE)
        LIST_PUSH(sema->context, &template->template_info->guides, guide);
}

Symbol *deduced_template(Sema *sema, const Path *path)
{
    if (!path || path->has_arguments || !sema->is_cplusplus)
        return NULL;
    Errors errors = begin_tentative(sema);
    Symbol *symbol = find_name(sema, path, SEEK_ANY).symbol;
    end_tentative(sema, errors);
    symbol = symbol && symbol->kind != SYMBOL_TYPE ? as_template(symbol) : NULL;
    return symbol && !symbol->declarator ? symbol : NULL;
}

static Symbol *implicit_guide(Sema *sema, const Symbol *template, const Declaration *constructor)
{
    DeclarationList *parameters = NEW(sema->context, DeclarationList);
    const DeclarationList *lists[] = {template->template_info->parameters,
                                      constructor->template_headers.count
                                          ? &LIST_LAST(&constructor->template_headers)
                                          : &(DeclarationList){0}};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t index = 0; index < lists[list]->count; index++)
            LIST_PUSH(sema->context, parameters, lists[list]->items[index]);
    Symbol *guide = new_symbol(sema, SYMBOL_FUNCTION, template->name, constructor->span);
    guide->scope = template->scope;
    guide->declaration = constructor;
    guide->declarator = constructor->declarators.items[0];
    guide->template_info = NEW(sema->context, TemplateInfo);
    *guide->template_info = (TemplateInfo){.parameters = parameters, .class_parameters = lists[0]->count};
    return guide;
}

static const SymbolList *guides_of(Sema *sema, Symbol *template)
{
    SymbolList *guides = &template->template_info->guides;
    for (Symbol *other = template; other; other = other->next) {
        for (size_t index = 0;
             other->kind == SYMBOL_TEMPLATE && !other->is_used && index < other->tag->members.count;
             index++) {
            const Declaration *member = other->tag->members.items[index];
            const Path *name = member->kind == DECLARATION_ORDINARY && member->declarators.count
                                   ? member->declarators.items[0]->path
                                   : NULL;
            if (name && name->name == sema->names.constructor)
                LIST_PUSH(sema->context, guides, implicit_guide(sema, other, member));
        }
        other->is_used = true;
    }
    return guides;
}

static OverloadChoice choose_list_guide(Sema *sema, const SymbolList *guides, Node *braces)
{
    SymbolList takers = {0};
    for (size_t index = 0; index < guides->count; index++) {
        const SourceType *pattern =
            is_template(guides->items[index]) ? function_pattern(sema, guides->items[index]) : NULL;
        if (pattern && pattern->list->count &&
            initializer_list_element(sema, referent(pattern->list->items[0])))
            LIST_PUSH(sema->context, &takers, guides->items[index]);
    }
    return try_overloads(sema, &takers, &(Call){.span = braces->span, .arguments = {&braces, 1, 1}});
}

/* A constructor that takes only some instances of its own class is more specialized than the copy deduction
 * candidate. */
static bool may_outrank_copy(Sema *sema, Symbol *template, const Call *call)
{
    const SymbolList *guides = guides_of(sema, template);
    SymbolList takers = {0};
    for (size_t index = 0; index < guides->count; index++) {
        Symbol *guide = guides->items[index];
        const SourceType *pattern =
            guide->declaration->kind != DECLARATION_GUIDE ? function_pattern(sema, guide) : NULL;
        const SourceType *first = pattern && pattern->list->count ? referent(pattern->list->items[0]) : NULL;
        if (!first || first->kind != SOURCE_SPECIALIZATION || first->element->symbol != template)
            continue;
        const SourceType *arguments = flatten_arguments(sema, first->list);
        bool is_narrower = false;
        for (size_t place = 0; place < arguments->count; place++)
            is_narrower |= arguments->items[place]->kind != SOURCE_PARAMETER &&
                           arguments->items[place]->kind != SOURCE_EXPANSION;
        if (is_narrower)
            LIST_PUSH(sema->context, &takers, guide);
    }
    return try_overloads(sema, &takers, call).is_exact;
}

/* Copying an instance deduces its own type, unless a user's guide takes the class itself, and so is as
 * specialized. */
static const SourceType *deduce_copy(Sema *sema, const Symbol *template, const Call *call)
{
    SymbolList takers = {0};
    for (size_t index = 0; index < template->template_info->guides.count; index++) {
        Symbol *guide = template->template_info->guides.items[index];
        if (guide->declaration->kind != DECLARATION_GUIDE)
            continue;
        const SourceType *pattern = is_template(guide) ? function_pattern(sema, guide) : NULL;
        const SourceType *first = pattern && pattern->list->count ? referent(pattern->list->items[0]) : NULL;
        if (!is_template(guide) ||
            (first && first->kind == SOURCE_SPECIALIZATION && first->element->symbol == template))
            LIST_PUSH(sema->context, &takers, guide);
    }
    OverloadChoice choice = try_overloads(sema, &takers, call);
    return choice.is_exact ? choice.best->instance->result : call->arguments.items[0]->type->bare;
}

/* An implicit guide is resolved outside the class, so it fails to resolve if it names one of the members. */
static bool may_miss_guide(Sema *sema, const SymbolList *guides, size_t count)
{
    for (size_t index = 0; index < guides->count; index++) {
        Symbol *guide = guides->items[index];
        if (!is_template(guide) || function_pattern(sema, guide))
            continue;
        const DeclarationList *declared = &declarator_function(guide->declarator)->parameters;
        if (count == declared->count ||
            (count < declared->count && declared->items[count]->declarators.items[0]->initializer))
            return true;
    }
    return false;
}

typedef struct {
    const DeclarationList *members;
    bool is_found;
} MemberSearch;

static void note_member(const Path *path, void *data)
{
    MemberSearch *search = data;
    for (size_t index = 0; index < search->members->count && !path->is_absolute; index++) {
        const Declaration *member = search->members->items[index];
        const Path *tag = member->specifiers.tag ? member->specifiers.tag->path : NULL;
        search->is_found |= tag && tag->name == path->name && !member->declarators.count;
        for (size_t place = 0; place < member->declarators.count; place++) {
            const Path *name = member->declarators.items[place]->path;
            search->is_found |= name && name->name == path->name;
        }
    }
}

/* If a guide that names a member resolves all the same, lookup has wrongly found a name outside the class. */
static bool may_misread_guide(Sema *sema, const Symbol *template, size_t count)
{
    const SymbolList *guides = &template->template_info->guides;
    for (const Symbol *other = template; other; other = other->next) {
        for (size_t index = 0; other->kind == SYMBOL_TEMPLATE && index < guides->count; index++) {
            Symbol *guide = guides->items[index];
            if (guide->declaration->kind == DECLARATION_GUIDE || !function_pattern(sema, guide))
                continue;
            const DeclarationList *declared = &declarator_function(guide->declarator)->parameters;
            MemberSearch search = {&other->tag->members, false};
            for (size_t place = 0; place < count && place < declared->count; place++)
                visit_declared_names(&(Declaration){.specifiers = declared->items[place]->specifiers},
                                     &(NameVisitor){note_member, &search, false, true});
            if (search.is_found)
                return true;
        }
    }
    return false;
}

static const SourceType *refuse_deduction(Sema *sema, const Symbol *template, Span span)
{
    return REJECT(sema, UNSUPPORTED, span,
                  "kcc cannot deduce the template arguments of '%s' here; write them out", template->name);
}

const SourceType *deduce_class(Sema *sema, Symbol *template, const Syntax *initializer, Span span)
{
    Call call = {.span = span,
                 .skips_explicit = initializer && initializer->kind != SYNTAX_BRACES &&
                                   initializer->kind != SYNTAX_ARGUMENTS};
    if (initializer &&
        !check_list(sema,
                    call.skips_explicit ? &(SyntaxList){(Syntax **)&initializer, 1, 1} : &initializer->list,
                    &call.arguments))
        return NULL;
    const SourceType *only = call.arguments.count == 1 ? call.arguments.items[0]->type : NULL;
    if (only && only->kind == SOURCE_RECORD && as_template(only->symbol) == template)
        return may_outrank_copy(sema, template, &call) ? refuse_deduction(sema, template, span)
                                                       : deduce_copy(sema, template, &call);
    const SymbolList *guides = guides_of(sema, template);
    OverloadChoice choice = {0};
    if (call.arguments.count && initializer->kind == SYNTAX_BRACES)
        choice = choose_list_guide(
            sema, guides,
            new_node(sema, NODE_BRACES, NULL, PRVALUE, span, call.arguments.count, call.arguments.items));
    choice = choice.best ? choice : try_overloads(sema, guides, &call);
    bool is_settled = choice.best && choice.is_exact &&
                      choice.best->instance->symbol->declaration->kind == DECLARATION_GUIDE;
    if (choice.rival || (!is_settled && may_misread_guide(sema, template, call.arguments.count)) ||
        (!choice.best && call.arguments.count) ||
        (choice.best && !choice.is_exact && may_miss_guide(sema, guides, call.arguments.count)))
        return refuse_deduction(sema, template, span);
    const Instance *guide = choice.best ? choice.best->instance : NULL;
    if (guide && guide->symbol->declaration->kind == DECLARATION_GUIDE)
        return guide->result;
    SourceTypeList arguments = {guide ? (const SourceType **)guide->arguments->items : NULL,
                                guide ? guide->symbol->template_info->class_parameters : 0, 0};
    const Symbol *instance =
        instantiate_template(sema, template, flatten_arguments(sema, list_type(sema, &arguments)), span);
    return instance ? instance->type : NULL;
}
