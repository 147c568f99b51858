/* Access control, C++17 [class.access]. It never changes which declaration is chosen, so it matters to a
 * valid program only where a template asks whether an expression is well-formed. kcc applies it there. */
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

static bool names_class(const Symbol *friend, const Record *record)
{
    if (friend->kind != SYMBOL_TYPE)
        return false;
    if (friend->type || friend->name != record->symbol->name)
        return friend->type && friend->type->record == record;
    const TemplateInfo *template_info = record->symbol->template_info;
    const Scope *home = enclosing_namespace(
        (template_info && template_info->template ? template_info->template : record->symbol)->scope);
    return home == friend->members || home == enclosing_namespace(friend->scope);
}

/* The function's type, or NULL if it has not been resolved yet. */
static const SourceType *known_signature(const Symbol *function)
{
    return is_template(function) ? function->template_info->pattern
           : function->instance  ? function->instance->type
                                 : NULL;
}

/* Whether the friend declaration names this function. Parameter types that depend on a template parameter are
 * assumed to match. */
static bool names_function(Sema *sema, Symbol *friend, const Symbol *function)
{
    if (friend->kind != SYMBOL_FUNCTION || friend->name != function->name)
        return false;
    const Path *path = friend->declarator->path;
    if (path->qualifier || path->is_absolute || path->has_arguments || !known_signature(function))
        return true;
    Errors errors = begin_tentative(sema);
    if (is_template(friend))
        function_pattern(sema, friend);
    else
        plain_instance(sema, friend);
    end_tentative(sema, errors);
    if (!known_signature(friend) || is_explicit_specialization(function))
        return true;
    const SourceType *left = known_signature(friend)->list, *right = known_signature(function)->list;
    for (size_t index = 0; index < left->count && index < right->count; index++)
        if (left->items[index] != right->items[index] && !left->items[index]->is_dependent &&
            !right->items[index]->is_dependent)
            return false;
    return left->count == right->count;
}

/* Whether the text being checked belongs to the class, or to one of its friends. */
static bool is_member_or_friend(Sema *sema, const Record *record)
{
    for (const Scope *scope = sema->frame.scope; scope; scope = scope->parent) {
        if (scope->record == record)
            return true;
        /* Comparing symbols comes first, so that a friend's signature is never requested while it is being
         * resolved. */
        for (size_t index = 0; index < record->friends.count; index++)
            if (record->friends.items[index] == scope->function)
                return true;
        for (size_t index = 0; index < record->friends.count; index++) {
            Symbol *friend = record->friends.items[index];
            const Symbol *function = scope->function;
            if (scope->record ? names_class(friend, scope->record)
                              : function && names_function(sema, friend, function))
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

static bool permits(Sema *sema, const Record *record, AccessSpecifier access)
{
    return access == ACCESS_PUBLIC || is_member_or_friend(sema, record) ||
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

/* Whether this using-declaration introduces the member. Several of one name may introduce different
 * overloads. */
static bool brings(Sema *sema, const Symbol *alias, const Symbol *member)
{
    if (member->kind != SYMBOL_FUNCTION)
        return true;
    Frame outer = enter_frame(sema, alias->scope);
    Errors errors = begin_tentative(sema);
    SymbolList functions = find_path(sema, alias->declaration->target, SEEK_ANY).functions;
    end_tentative(sema, errors);
    sema->frame = outer;
    for (size_t index = 0; index < functions.count; index++) {
        const Symbol *function = functions.items[index];
        if (function == member || (function->kind == SYMBOL_FUNCTION && function->home == member->home &&
                                   member->name != sema->names.conversion))
            return true;
    }
    return !functions.count;
}

/* A using-declaration gives the member a new access, in the class that holds the declaration. */
static const Symbol *redeclaration(Sema *sema, Record *naming, const Symbol *member, const Record *owner)
{
    SymbolList way = {0};
    find_base(sema, naming, owner, &way);
    for (size_t index = 0; index < way.count; index++)
        for (const Symbol *alias = map_get(&way.items[index]->record->members->names, member->name); alias;
             alias = alias->next)
            if (alias->kind == SYMBOL_USING && brings(sema, alias, member))
                return alias;
    return member;
}

bool check_access(Sema *sema, const Symbol *member, Record *naming, Span span)
{
    if (!sema->errors.is_substituting || !naming || member == naming->symbol)
        return true;
    /* [class.access.spec]: the injected name of a base is a public member of that base. */
    Record *named = member->kind == SYMBOL_TYPE && member->type ? member->type->record : NULL;
    if (named && named->symbol == member && find_base(sema, naming, named, NULL))
        return check_base_access(sema, naming, named, span);
    if (!declaring_class(member))
        return true;
    while (member->kind == SYMBOL_FIELD && member->record != naming && member->record->holder &&
           member->record->holder->kind == SYMBOL_FIELD)
        member = member->record->holder;
    member = redeclaration(sema, naming, member, declaring_class(member));
    const Record *owner = declaring_class(member);
    AccessSpecifier access = (member->kind == SYMBOL_ENUMERATOR ? member->enumeration : member)->access;
    if (permits(sema, owner, access) && reaches_base(sema, naming, owner))
        return true;
    if (access == ACCESS_PROTECTED && is_member_or_friend(sema, naming) && reaches_base(sema, naming, owner))
        return true;
    report(sema, DIAGNOSTIC_TYPE, span, "'%s' is not accessible here", member->name);
    return false;
}

static bool is_insider_between(Sema *sema, Record *derived, const Record *base)
{
    if (derived != base && !find_base(sema, derived, base, NULL))
        return false;
    for (size_t index = 0; index < derived->base_count; index++)
        if (is_insider_between(sema, derived->parts.items[index]->type->record, base))
            return true;
    return is_member_or_friend(sema, derived);
}

/* [class.protected]: a derived class reaches a protected member only in objects of its own kind. */
bool check_object_access(Sema *sema, const Symbol *member, Record *naming, Record *object, Span span)
{
    if (!sema->errors.is_substituting || !naming || !object || !declaring_class(member))
        return true;
    member = redeclaration(sema, naming, member, declaring_class(member));
    if (member->access != ACCESS_PROTECTED || is_insider_between(sema, object, declaring_class(member)))
        return true;
    report(sema, DIAGNOSTIC_TYPE, span, "'%s' is not accessible here", member->name);
    return false;
}
