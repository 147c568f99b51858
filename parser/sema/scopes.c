/* Scopes, and putting symbols into them. */
#include "parser/sema/sema.h"

Scope *new_scope(Sema *sema, Scope *parent, ScopeKind kind)
{
    Scope *scope = NEW(sema->context, Scope);
    scope->parent = parent;
    scope->kind = kind;
    scope->is_pattern = parent && parent->is_pattern;
    return scope;
}

void open_block_scope(Sema *sema)
{
    sema->frame.scope = new_scope(sema, sema->frame.scope, SCOPE_BLOCK);
}

void close_scope(Sema *sema)
{
    sema->frame.scope = sema->frame.scope->parent;
}

Scope *enclosing_namespace(Scope *scope)
{
    while (scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    return scope;
}

Symbol *new_symbol(Sema *sema, SymbolKind kind, Name name, Span span)
{
    Symbol *symbol = NEW(sema->context, Symbol);
    symbol->kind = kind;
    symbol->name = name;
    symbol->span = span;
    symbol->scope = sema->frame.scope;
    symbol->owner = sema->frame.instance;
    return symbol;
}

Symbol *symbol_for(Sema *sema, SymbolKind kind, const Path *path, const Declaration *declaration)
{
    Symbol *symbol = new_symbol(sema, kind, path->name, path->span);
    symbol->declaration = declaration;
    symbol->position = path->position;
    symbol->access = declaration ? declaration->access : ACCESS_PUBLIC;
    return symbol;
}

void list_under(Sema *sema, Map *lists, const void *key, Symbol *symbol)
{
    SymbolList *list = map_get(lists, key);
    if (!list)
        map_put(sema->context, lists, key, list = NEW(sema->context, SymbolList));
    LIST_PUSH(sema->context, list, symbol);
}

static bool may_be_repeated(const Symbol *symbol)
{
    return is_function_like(symbol) || symbol->kind == SYMBOL_TEMPLATE || symbol->kind == SYMBOL_USING ||
           (symbol->kind == SYMBOL_BROKEN && symbol->declaration->template_headers.count);
}

static bool repeats_typedef(Sema *sema, const Symbol *old, const Symbol *symbol)
{
    if (old->kind != SYMBOL_TYPE || symbol->kind != SYMBOL_TYPE)
        return false;
    return !resolves_at_once(sema) || !old->type || !symbol->type ||
           (old->type->bare == symbol->type->bare && old->type->qualifiers == symbol->type->qualifiers);
}

/* The symbols of one name are chained in source order. To append quickly, the map also leads from the first
 * symbol's address to the last symbol. */
static void append_to_chain(Sema *sema, Scope *scope, Symbol *first, Symbol *symbol)
{
    Symbol *last = map_get(&scope->names, first);
    (last ? last : first)->next = symbol;
    map_put(sema->context, &scope->names, first, symbol);
}

void add_symbol(Sema *sema, Scope *scope, Symbol *symbol)
{
    Symbol *old = map_get(&scope->names, symbol->name);
    if (old && may_be_repeated(old) && may_be_repeated(symbol)) {
        append_to_chain(sema, scope, old, symbol);
    } else if (!old || is_external_variable(old) || old->kind == SYMBOL_USING || old->kind == SYMBOL_UNREAD ||
               (old->kind == SYMBOL_BROKEN && !may_be_repeated(old))) {
        /* A variable or an enumerator hides a class that `using` brought, but `struct name` still finds it.
         */
        if (old && old->kind == SYMBOL_USING && !scope->record &&
            (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_ENUMERATOR))
            symbol->next = old;
        else if (old)
            symbol->position = old->position;
        map_put(sema->context, &scope->names, symbol->name, symbol);
        if (symbol->scope == scope) {
            *(scope->last_symbol ? &scope->last_symbol->later : &scope->first_symbol) = symbol;
            scope->last_symbol = symbol;
        }
    } else if (symbol->kind != SYMBOL_USING && !is_external_variable(symbol) &&
               symbol->kind != SYMBOL_BROKEN && old->kind != SYMBOL_BROKEN &&
               !repeats_typedef(sema, old, symbol) &&
               (scope->kind == SCOPE_BLOCK || scope->record || !sema->is_cplusplus)) {
        Diagnostic *error =
            report(sema, DIAGNOSTIC_DECLARATION, symbol->span, "redefinition of '%s'", symbol->name);
        NOTE(sema, error, old->span, "the earlier definition is here");
    }
}
