/* Each unit has its own scopes and types, so that its macros and its static names stay its own. To find a
 * function in another unit, its scope and its signature are built again there, name by name. That unit's own
 * rules then find the definition, and instantiate it if it is a template. No name is mangled. */
#include "parser/sema/counterparts.h"

#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/functions.h"
#include "parser/sema/templates.h"

#include <string.h>

static const Symbol *namespace_symbol(const Scope *scope)
{
    const Symbol *symbol = scope->parent->first_symbol;
    while (symbol && (symbol->kind != SYMBOL_NAMESPACE || symbol->members != scope))
        symbol = symbol->later;
    return symbol;
}

static bool is_unnamed(const Scope *space)
{
    return namespace_symbol(space) && strcmp(namespace_symbol(space)->name, "(unnamed)") == 0;
}

bool has_internal_linkage(const Symbol *symbol)
{
    const Scope *scope = symbol->kind == SYMBOL_FUNCTION ? symbol->home : enclosing_namespace(symbol->scope);
    for (; scope && scope->parent; scope = scope->parent)
        if (scope->kind == SCOPE_BLOCK || (scope->kind == SCOPE_NAMESPACE && is_unnamed(scope)))
            return true;
    return has_word(symbol, WORD_STATIC) && !symbol->is_static;
}

/* ---- Scopes and types ---- */

static Scope *find_scope(Sema *unit, const Scope *scope)
{
    while (scope->kind == SCOPE_OTHER)
        scope = scope->parent;
    if (scope->record) {
        const SourceType *type = counterpart_type(unit, scope->record->type);
        return type && type->record && complete_record(unit, type->record) ? type->record->members : NULL;
    }
    if (!scope->parent)
        return unit->file_scope;
    const Symbol *own = scope->kind == SCOPE_NAMESPACE && !is_unnamed(scope) ? namespace_symbol(scope) : NULL;
    const Scope *outer = own ? find_scope(unit, scope->parent) : NULL;
    const Symbol *space = outer ? map_get(&outer->names, own->name) : NULL;
    return space && space->kind == SYMBOL_NAMESPACE ? space->members : NULL;
}

/* A class or an enum with no tag goes by the name of its typedef. */
static Symbol *find_symbol(Sema *unit, const Symbol *symbol)
{
    const TemplateInfo *info = symbol->template_info;
    if (info && info->template) {
        Symbol *template = find_symbol(unit, info->template);
        const SourceType *arguments = template ? counterpart_type(unit, info->arguments) : NULL;
        return arguments ? instantiate_template(unit, template, arguments, symbol->span) : NULL;
    }
    const Scope *scope = symbol->name ? find_scope(unit, symbol->scope) : NULL;
    if (!scope)
        return NULL;
    Symbol *found = symbol->kind == SYMBOL_TYPE ? map_get(&scope->tags, symbol->name) : NULL;
    found = found ? found : map_get(&scope->names, symbol->name);
    return found && found->kind == symbol->kind ? found : NULL;
}

static const SourceType *find_named_type(Sema *unit, const Symbol *symbol)
{
    if (!symbol->tag)
        return symbol->name ? predefined_type(unit, symbol->name) : NULL;
    Symbol *found = find_symbol(unit, symbol);
    return found && resolve_symbol(unit, found) ? found->type->bare : NULL;
}

static const SourceType *rebuild_type(Sema *unit, const SourceType *type)
{
    SourceType model = *type;
    SourceTypeList items = {0};
    for (size_t index = 0; type->kind == SOURCE_LIST && index < type->count; index++) {
        LIST_PUSH(unit->context, &items, counterpart_type(unit, type->items[index]));
        if (!LIST_LAST(&items))
            return NULL;
    }
    model.items = items.items;
    if ((type->element && !(model.element = counterpart_type(unit, type->element))) ||
        (type->list && !(model.list = counterpart_type(unit, type->list))))
        return NULL;
    if (type->kind == SOURCE_VECTOR)
        return vector_type(unit, model.element, type->count);
    if (type->kind == SOURCE_TEMPLATE)
        model.symbol = find_symbol(unit, type->symbol);
    else
        model.function = type->kind == SOURCE_FUNCTION && type->function
                             ? counterpart_function(unit, type->function)
                             : NULL;
    return type->symbol && !model.symbol ? NULL : intern_type(unit, model);
}

const SourceType *counterpart_type(Sema *unit, const SourceType *type)
{
    if (type->kind != SOURCE_ARRAY && type != type->bare) {
        const SourceType *bare = counterpart_type(unit, type->bare);
        return bare ? with_qualifiers(unit, bare, type->qualifiers, type->space) : NULL;
    }
    Errors errors = begin_tentative(unit);
    const SourceType *found = type->kind == SOURCE_RECORD || type->kind == SOURCE_ENUM
                                  ? find_named_type(unit, type->symbol)
                                  : rebuild_type(unit, type);
    end_tentative(unit, errors);
    return found;
}

/* ---- Functions and variables ---- */

static void add_all(Sema *unit, SymbolList *all, const SymbolList *more)
{
    for (size_t index = 0; more && index < more->count; index++)
        LIST_PUSH(unit->context, all, more->items[index]);
}

static SymbolList find_declarations(Sema *unit, const Symbol *function)
{
    SymbolList all = {0};
    const Scope *home = find_scope(unit, function->home);
    for (Symbol *other = home ? map_get(&home->names, function->name) : NULL; other; other = other->next)
        LIST_PUSH(unit->context, &all, other);
    if (home && !home->record)
        add_all(unit, &all, map_get(&home->definitions, function->name));
    if (function->declaration->has_c_linkage)
        add_all(unit, &all, map_get(&unit->c_functions, function->name));
    return all;
}

static Instance *instance_like(Sema *unit, Symbol *declaration, const Instance *function)
{
    if (declaration->kind != SYMBOL_FUNCTION || is_explicit_specialization(declaration) ||
        is_template(declaration) != (function->arguments != NULL))
        return NULL;
    if (!function->arguments)
        return plain_instance(unit, declaration);
    const SourceType *arguments = counterpart_type(unit, function->arguments);
    const DeclarationList *parameters = declaration->template_info->parameters;
    if (!arguments || arguments->count != parameters->count)
        return NULL;
    Bindings bindings = open_bindings(unit, declaration, parameters);
    memcpy((void *)bindings.slots, (const void *)arguments->items,
           parameters->count * sizeof *bindings.slots);
    return instantiate_function(unit, &bindings, declaration->span);
}

static bool has_signature_of(Sema *unit, const Instance *candidate, const Instance *function)
{
    return candidate->type->flags == function->type->flags &&
           candidate->type->list == counterpart_type(unit, function->type->list) &&
           (function->symbol->name != unit->names.conversion ||
            (function->result && candidate->result == counterpart_type(unit, function->result)));
}

Instance *counterpart_function(Sema *unit, const Instance *function)
{
    if (is_explicit_specialization(function->symbol) && function->symbol->template_info->specialized)
        function = function->symbol->template_info->specialized;
    if (!function->symbol->home || !function->symbol->declaration || has_internal_linkage(function->symbol))
        return NULL;
    Errors errors = begin_tentative(unit);
    const SymbolList declarations = find_declarations(unit, function->symbol);
    Instance *same = NULL;
    for (size_t index = 0; !same && index < declarations.count; index++) {
        Instance *candidate = instance_like(unit, declarations.items[index], function);
        same = candidate && has_signature_of(unit, candidate, function) ? candidate : NULL;
    }
    Instance *definition = same && !has_internal_linkage(same->symbol) ? find_definition(unit, same) : NULL;
    end_tentative(unit, errors);
    if (!definition || is_host_only(unit, same))
        return NULL;
    return definition->symbol->declaration->body || is_synthesized(definition) ||
                   definition->broken_definition
               ? definition
               : NULL;
}

Symbol *counterpart_variable(Sema *unit, const Symbol *variable)
{
    const Scope *scope = find_scope(unit, enclosing_namespace(variable->scope));
    Symbol *found = scope ? map_get(&scope->names, variable->name) : NULL;
    return found && found->kind == SYMBOL_VARIABLE && has_word(found, WORD_ON_DEVICE | WORD_IN_CONSTANT) &&
                   !is_external_variable(found) && !has_internal_linkage(found)
               ? found
               : NULL;
}
