/* Argument-dependent lookup, C++17 [basic.lookup.argdep]: a call also sees the functions of its arguments'
 * namespaces, and the friends of their classes. */
#include "parser/sema/classes.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"

typedef struct {
    Sema *sema;
    Name name;
    SymbolList functions;
    SymbolList earlier; /* The functions that are declared in their namespaces before the call. */
    Map seen;
} Association;

static void add_namespace(Association *association, Scope *scope)
{
    Scope *space = enclosing_namespace(scope);
    while (space->is_inline)
        space = space->parent;
    Sema *sema = association->sema;
    if (!map_add(sema->context, &association->seen, space))
        return;
    size_t count = association->functions.count;
    add_namespace_functions(sema, space, association->name, UINT32_MAX, &association->functions);
    if (association->functions.count > count)
        add_namespace_functions(sema, space, association->name, sema->frame.position, &association->earlier);
}

static void add_friends(Association *association, const Record *record)
{
    if (!record || !record->friends.count || !map_add(association->sema->context, &association->seen, record))
        return;
    for (size_t index = 0; index < record->friends.count; index++) {
        Symbol *friend = record->friends.items[index];
        if (friend->name == association->name && friend->kind == SYMBOL_FUNCTION && friend->home)
            LIST_PUSH(association->sema->context, &association->functions, friend);
    }
}

/* Adds the namespace in which a type or a template is declared, and the class of which it is a member. */
static void add_declaration(Association *association, const Symbol *symbol)
{
    const Scope *scope = symbol->scope;
    while (scope->kind == SCOPE_OTHER)
        scope = scope->parent;
    add_friends(association, scope->record);
    add_namespace(association, symbol->scope);
}

static void add_class(Association *association, const Record *record)
{
    add_namespace(association, record->symbol->scope);
    add_friends(association, record);
    for (size_t index = 0; index < record->base_count; index++)
        add_class(association, record->parts.items[index]->type->record);
}

static void add_type(Association *association, const SourceType *type)
{
    if (!type || type->kind <= SOURCE_NULL || type->kind == SOURCE_VALUE ||
        !map_add(association->sema->context, &association->seen, type->bare))
        return;
    if (is_class(type)) {
        const Symbol *symbol = type->record->symbol;
        Errors errors = begin_tentative(association->sema);
        complete_record(association->sema, type->record);
        end_tentative(association->sema, errors);
        if (!is_defined_later(association->sema, type->record))
            add_class(association, type->record);
        add_declaration(association, symbol);
        add_type(association, symbol->template_info ? symbol->template_info->arguments : NULL);
    } else if (type->kind == SOURCE_ENUM || type->kind == SOURCE_TEMPLATE) {
        add_declaration(association, type->symbol);
    }
    for (size_t index = 0; type->kind == SOURCE_LIST && index < type->count; index++)
        add_type(association, type->items[index]);
    add_type(association, type->element);
    add_type(association, type->list);
}

static void add_overloads(Association *association, const LookupResult *found)
{
    Errors errors = begin_tentative(association->sema);
    add_type(association, found->arguments);
    for (size_t index = 0; index < found->functions.count; index++) {
        Symbol *function = found->functions.items[index];
        const Instance *instance = function->kind == SYMBOL_FUNCTION && !is_template(function)
                                       ? plain_instance(association->sema, function)
                                       : NULL;
        add_type(association, instance ? instance->type : NULL);
    }
    end_tentative(association->sema, errors);
}

static bool is_among(const Symbol *function, const SymbolList *list)
{
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index] == function)
            return true;
    return false;
}

/* What is declared after the call counts only if the call depends on a template's parameters,
 * [temp.dep.candidate]. */
void add_associated_functions(Sema *sema, Name name, const NodeList *arguments, const Syntax *call,
                              SymbolList *functions)
{
    Association association = {.sema = sema, .name = name};
    for (size_t index = 0; index < arguments->count; index++)
        if (is_typed(arguments->items[index]))
            add_type(&association, arguments->items[index]->type);
        else if (arguments->items[index]->kind == NODE_OVERLOADS)
            add_overloads(&association, arguments->items[index]->found);
    enum { UNKNOWN, NO, YES } is_dependent = call ? UNKNOWN : YES;
    SymbolList ordinary = *functions;
    for (size_t index = 0; index < association.functions.count; index++) {
        Symbol *function = association.functions.items[index];
        if (is_among(function, &ordinary))
            continue;
        bool is_later = !function->scope->record && !is_among(function, &association.earlier);
        if (is_later && is_dependent == UNKNOWN)
            is_dependent = was_dependent(sema, call) ? YES : NO;
        if (!is_later || is_dependent == YES)
            LIST_PUSH(sema->context, functions, function);
    }
}
