/* Access control, C++17 [class.access]. It never changes which declaration is chosen, so it matters to a
 * valid program only where a template asks whether an expression is well-formed. kcc applies it there. */
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/templates.h"

static bool names_class(const Symbol *friend, const Record *record)
{
    if (friend->kind != SYMBOL_TYPE)
        return false;
    return friend->type ? friend->type->record == record : friend->name == record->symbol->name;
}

/* Whether the text being checked belongs to the class, or to one of its friends. */
static bool is_insider(Sema *sema, const Record *record)
{
    for (const Scope *scope = sema->frame.scope; scope; scope = scope->parent) {
        if (scope->record == record)
            return true;
        for (size_t index = 0; index < record->friends.count; index++) {
            const Symbol *friend = record->friends.items[index];
            const Symbol *function = scope->function;
            if (scope->record ? names_class(friend, scope->record)
                              : function && friend->kind == SYMBOL_FUNCTION && friend->name == function->name)
                return true;
        }
    }
    return false;
}

static bool is_in_derived(Sema *sema, const Record *record)
{
    for (const Scope *scope = sema->frame.scope; scope; scope = scope->parent)
        if (scope->record && find_base(sema, scope->record, record, NULL))
            return true;
    return false;
}

static bool permits(Sema *sema, const Record *record, Access access)
{
    return access == ACCESS_PUBLIC || is_insider(sema, record) ||
           (access == ACCESS_PROTECTED && is_in_derived(sema, record));
}

static bool reaches_base(Sema *sema, Record *derived, const Record *base)
{
    SymbolList way = {0};
    find_base(sema, derived, base, &way);
    for (size_t index = 0; index < way.count; index++)
        if (!permits(sema, way.items[index]->record, way.items[index]->access))
            return false;
    return true;
}

bool check_base_access(Sema *sema, Record *derived, Record *base, Span span)
{
    if (!sema->errors.is_substituting || reaches_base(sema, derived, base))
        return true;
    report(sema, DIAGNOSTIC_TYPE, span, "'%s' is an inaccessible base of '%s'", spell(sema, base->type),
           spell(sema, derived->type));
    return false;
}

static Record *declaring_class(const Symbol *member)
{
    if (member->kind == SYMBOL_FUNCTION)
        return member->home ? member->home->record : NULL;
    const Scope *scope = member->scope;
    while (scope->kind == SCOPE_OTHER)
        scope = scope->parent;
    return scope->record;
}

/* A using-declaration gives the member a new access, in the class that holds the declaration. */
static const Symbol *redeclaration(Sema *sema, Record *naming, const Symbol *member, const Record *owner)
{
    SymbolList way = {0};
    find_base(sema, naming, owner, &way);
    for (size_t index = 0; index < way.count; index++)
        for (const Symbol *alias = map_get(&way.items[index]->record->members->names, member->name); alias;
             alias = alias->next)
            if (alias->kind == SYMBOL_USING)
                return alias;
    return member;
}

bool check_access(Sema *sema, const Symbol *member, Record *naming, Span span)
{
    if (!sema->errors.is_substituting || !naming || !declaring_class(member) || member == naming->symbol)
        return true;
    while (member->kind == SYMBOL_FIELD && member->record != naming && member->record->holder &&
           member->record->holder->kind == SYMBOL_FIELD)
        member = member->record->holder;
    member = redeclaration(sema, naming, member, declaring_class(member));
    const Record *owner = declaring_class(member);
    if (permits(sema, owner, member->access) && reaches_base(sema, naming, owner))
        return true;
    if (member->access == ACCESS_PROTECTED && is_insider(sema, naming) && reaches_base(sema, naming, owner))
        return true;
    report(sema, DIAGNOSTIC_TYPE, span, "'%s' is not accessible here", member->name);
    return false;
}
