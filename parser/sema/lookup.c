/* Name lookup, C++17 [basic.lookup]. The library is searched last, so the user's names hide its own.
 *
 * Outside .k the whole file is declared before anything is checked. So each symbol and each use of a name has
 * a position, and a use sees only what stands before it. That also gives templates the first phase of
 * two-phase lookup. */
#include "parser/sema/lookup.h"
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

typedef struct {
    Sema *sema;
    Name name;
    TokenOrder position;
    LookupKind lookup_kind;
    Span span;
} NameSearch;

static bool is_wanted(const NameSearch *search, const Symbol *symbol)
{
    /* `typedef T T` means the outer T. */
    if (symbol->kind == SYMBOL_TYPE && !symbol->tag && symbol->progress == RESOLVING)
        return false;
    if (search->lookup_kind == SEEK_ANY || search->lookup_kind == SEEK_NON_MEMBER ||
        symbol->kind == SYMBOL_USING)
        return true;
    if (search->lookup_kind == SEEK_TAG && !search->sema->is_cplusplus)
        return false;
    return symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_TEMPLATE || symbol->kind == SYMBOL_PACK ||
           is_type_argument(symbol) || (symbol->kind == SYMBOL_BROKEN && !is_function_like(symbol)) ||
           (symbol->kind == SYMBOL_NAMESPACE && search->lookup_kind == SEEK_SCOPE);
}

static void add_found(Sema *sema, LookupResult *found, Symbol *symbol)
{
    if (!found->symbol)
        found->symbol = symbol;
    if (is_function_like(symbol))
        LIST_PUSH(sema->context, &found->functions, symbol);
}

/* A `using` may name what kcc has never heard of, such as `std::cout`. It then provides nothing. */
static void follow_using(const NameSearch *search, Symbol *alias, LookupResult *found)
{
    Sema *sema = search->sema;
    if (alias->progress == RESOLVING)
        return;
    alias->progress = RESOLVING;
    Frame outer = enter_frame(sema, alias->scope);
    Errors errors = begin_tentative(sema);
    LookupResult target =
        find_name(sema, alias->declaration->target,
                  alias->declaration->kind == DECLARATION_NAMESPACE_ALIAS ? SEEK_SCOPE : search->lookup_kind);
    end_tentative(sema, errors);
    sema->frame = outer;
    alias->progress = UNRESOLVED;
    if (target.symbol && !target.functions.count)
        add_found(sema, found, target.symbol);
    for (size_t index = 0; index < target.functions.count; index++)
        add_found(sema, found, target.functions.items[index]);
}

static bool is_visible(const NameSearch *search, const Scope *scope, const Symbol *symbol)
{
    return scope->record || symbol->position <= search->position;
}

/* Adds what the scope itself declares. A tag is hidden by any other name. */
static void search_scope(const NameSearch *search, const Scope *scope, LookupResult *found)
{
    Sema *sema = search->sema;
    size_t functions = found->functions.count;
    bool was_empty = !found->symbol;
    Symbol *tag =
        sema->is_cplusplus || search->lookup_kind == SEEK_TAG ? map_get(&scope->tags, search->name) : NULL;
    for (Symbol *symbol = map_get(&scope->names, search->name);
         symbol && !(tag && search->lookup_kind == SEEK_TAG); symbol = symbol->next) {
        if (!is_visible(search, scope, symbol) || !is_wanted(search, symbol))
            continue;
        if (symbol->kind == SYMBOL_USING)
            follow_using(search, symbol, found);
        else
            add_found(sema, found, symbol);
    }
    if (tag && was_empty && !found->symbol && found->functions.count == functions &&
        is_visible(search, scope, tag))
        found->symbol = tag;
}

static bool is_same_entity(const Symbol *left, const Symbol *right)
{
    if (left == right)
        return true;
    /* The injected class names of two instances of one template both name that template. */
    return left->kind == SYMBOL_TYPE && right->kind == SYMBOL_TYPE &&
           ((left->type && left->type == right->type) ||
            (left->template_info && right->template_info &&
             left->template_info->template == right->template_info->template));
}

/* C++17 [class.member.lookup], where no base is virtual. */
static LookupResult search_class(const NameSearch *search, Record *record, bool skips_dependent_bases)
{
    Sema *sema = search->sema;
    LookupResult found = {.owner = record};
    search_scope(search, record->members, &found);
    if (found.symbol)
        return found;
    for (size_t index = 0; index < record->base_count; index++) {
        const Symbol *base = record->parts.items[index];
        if (skips_dependent_bases && base->placement->is_dependent_base)
            continue;
        LookupResult inherited = search_class(search, base->type->record, false);
        if (inherited.has_failed)
            return inherited;
        if (inherited.symbol && found.symbol && !is_same_entity(inherited.symbol, found.symbol)) {
            report(sema, DIAGNOSTIC_TYPE, search->span, "'%s' is ambiguous: two bases of '%s' have it",
                   search->name, spell(sema, record->type));
            return (LookupResult){.has_failed = true};
        }
        found = inherited.symbol && !found.symbol ? inherited : found;
    }
    return found;
}

LookupResult find_member(Sema *sema, Record *record, Name name, Span span, LookupKind lookup_kind)
{
    if (name == sema->names.assignment || name == sema->names.destructor)
        declare_special_members(sema, record);
    LookupResult found =
        search_class(&(NameSearch){sema, name, UINT32_MAX, lookup_kind, span}, record, false);
    found.naming = record;
    return found;
}

static bool encloses(const Scope *outer, const Scope *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

typedef LIST_OF(const Scope *) ScopeList;

static bool add_scope(Sema *sema, ScopeList *list, const Scope *scope)
{
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index] == scope)
            return false;
    LIST_PUSH(sema->context, list, scope);
    return true;
}

/* The namespaces that the scope's directives nominate, and theirs in turn. */
static void nominate(const NameSearch *search, const Scope *scope, bool only_inline, ScopeList *nominated)
{
    for (size_t index = 0; index < scope->directives.count; index++) {
        const UsingDirective *directive = &scope->directives.items[index];
        if (directive->position <= search->position && (directive->is_inline || !only_inline) &&
            add_scope(search->sema, nominated, directive->scope))
            nominate(search, directive->scope, only_inline, nominated);
    }
}

static void search_inline_set(const NameSearch *search, const Scope *space, LookupResult *found)
{
    search_scope(search, space, found);
    for (size_t index = 0; index < space->directives.count; index++)
        if (space->directives.items[index].is_inline)
            search_inline_set(search, space->directives.items[index].scope, found);
}

/* C++17 [namespace.qual]: the directives count only if the namespace itself has no such name. */
static void search_namespace(const NameSearch *search, const Scope *space, ScopeList *seen,
                             LookupResult *found)
{
    LookupResult own = {0};
    search_inline_set(search, space, &own);
    if (own.symbol) {
        found->symbol = found->symbol ? found->symbol : own.symbol;
        for (size_t index = 0; index < own.functions.count; index++)
            LIST_PUSH(search->sema->context, &found->functions, own.functions.items[index]);
        return;
    }
    for (size_t index = 0; index < space->directives.count; index++) {
        const UsingDirective *directive = &space->directives.items[index];
        if (directive->position <= search->position && add_scope(search->sema, seen, directive->scope))
            search_namespace(search, directive->scope, seen, found);
    }
}

void add_namespace_functions(Sema *sema, const Scope *space, Name name, TokenOrder position,
                             SymbolList *functions)
{
    LookupResult found = {.functions = *functions};
    search_inline_set(&(NameSearch){sema, name, position, SEEK_ANY, NO_SPAN}, space, &found);
    *functions = found.functions;
}

/* C++17 [temp.local]: outside its class, a member still hides the class's template parameters. */
static LookupResult search_class_header(const NameSearch *search, const Scope *header)
{
    LookupResult found = {0};
    search_scope(search, header, &found);
    if (!found.symbol || search->lookup_kind == SEEK_NON_MEMBER)
        return found;
    while (!header->record)
        header = header->parent;
    LookupResult member = search_class(search, header->record, true);
    member.naming = header->record;
    return member.symbol ? member : found;
}

/* C++17 [namespace.udir]: a nominated name counts as declared in the nearest namespace that holds both the
 * directive and the name. */
static LookupResult search_outwards(const NameSearch *search)
{
    Sema *sema = search->sema;
    LookupResult found = {0};
    ScopeList nominated = {0};
    const Scope *written_in = NULL;
    bool is_specialized = false; /* In a member that is specialized for one instance, no base is dependent. */
    for (const Scope *scope = sema->frame.scope; scope && !found.symbol && !found.has_failed;
         scope = scope->parent) {
        written_in = written_in ? written_in : scope->written_in;
        if (written_in && scope->kind != SCOPE_OTHER && !encloses(scope, written_in))
            continue;
        is_specialized |= scope->function && scope->function->is_member_specialization;
        if (scope->is_class_header && !written_in) {
            is_specialized = false;
            found = search_class_header(search, scope);
            continue;
        }
        if (scope->record) {
            if (sema->is_cplusplus && search->lookup_kind != SEEK_NON_MEMBER) {
                if (search->name == sema->names.assignment)
                    declare_special_members(sema, scope->record);
                found = search_class(search, scope->record, !is_specialized);
                found.naming = scope->record;
            }
            continue;
        }
        found = (LookupResult){.scope = scope};
        search_scope(search, scope, &found);
        nominate(search, scope, false, &nominated);
        for (size_t index = 0; scope->kind == SCOPE_NAMESPACE && index < nominated.count; index++)
            if (encloses(scope, nominated.items[index]))
                search_scope(search, nominated.items[index], &found);
    }
    return found;
}

LookupResult find_unqualified(Sema *sema, Name name, TokenOrder position, LookupKind lookup_kind)
{
    return search_outwards(&(NameSearch){sema, name, position ? position : sema->frame.position, lookup_kind,
                                         sema->frame.user_span});
}

Symbol *find_standard(Sema *sema, const char *name)
{
    const Symbol *space = map_get(&sema->file_scope->names, intern(sema, "std"));
    LookupResult found = {0};
    if (space && space->kind == SYMBOL_NAMESPACE)
        search_inline_set(&(NameSearch){sema, intern(sema, name), UINT32_MAX, SEEK_SCOPE, NO_SPAN},
                          space->members, &found);
    return found.symbol;
}

void add_directive(Sema *sema, const Path *path)
{
    Errors errors = begin_tentative(sema);
    const Symbol *target = find_name(sema, path, SEEK_SCOPE).symbol;
    end_tentative(sema, errors);
    if (target && target->kind == SYMBOL_NAMESPACE)
        LIST_PUSH(sema->context, &sema->frame.scope->directives,
                  (UsingDirective){target->members, path->position, false});
}

/* The library has no namespaces, so its names also count as members of `std` and of the CUDA toolkit's
 * namespaces. */
static bool is_library_qualifier(const Path *qualifier)
{
    for (; qualifier; qualifier = qualifier->qualifier)
        if (strcmp(qualifier->name, "std") != 0 && strcmp(qualifier->name, "cuda") != 0)
            return false;
    return true;
}

/* A class that only the host can lay out, such as one that holds a std::vector, still has its own types and
 * static members. If a base is lost, so are names that those may depend on. */
static bool find_in_host_class(const NameSearch *search, Record *record, LookupResult *found)
{
    Sema *sema = search->sema;
    if (!sema->module->settings->is_unit)
        return false;
    if (record->progress == UNRESOLVED) {
        const Errors errors = begin_tentative(sema);
        complete_record(sema, record);
        end_tentative(sema, errors);
    }
    if (!record->failure || record->base_count != record->symbol->tag->bases.count)
        return false;
    search_scope(search, record->members, found);
    found->naming = record;
    return found->symbol && found->symbol->kind != SYMBOL_FIELD;
}

static LookupResult search_type(const NameSearch *search, const SourceType *type)
{
    Sema *sema = search->sema;
    LookupResult found = {0};
    if (type->is_dependent)
        return (LookupResult){
            .symbol = symbol_of_type(sema, derived_type(sema, SOURCE_NON_DEDUCED, NULL), search->span)};
    if (type->kind == SOURCE_ENUM)
        search_scope(search, type->symbol->members, &found);
    if (!is_class(type))
        return found;
    if (find_in_host_class(search, type->record, &found))
        return found;
    if (type->record->progress != RESOLVING && !require_complete(sema, type, search->span))
        return (LookupResult){.has_failed = true};
    return find_member(sema, type->record, search->name, search->span, search->lookup_kind);
}

static LookupResult search_owner(const NameSearch *search, Symbol *owner)
{
    LookupResult found = {0};
    if (owner->kind == SYMBOL_NAMESPACE)
        search_namespace(search, owner->members, &(ScopeList){0}, &found);
    else if (owner->kind == SYMBOL_TYPE || owner->kind == SYMBOL_ARGUMENT)
        return resolve_symbol(search->sema, owner) ? search_type(search, owner->type)
                                                   : (LookupResult){.has_failed = true};
    return found;
}

static Symbol *find_owner(Sema *sema, const Path *qualifier)
{
    LookupResult found = find_path(sema, qualifier, SEEK_SCOPE);
    if (found.symbol || found.has_failed)
        return found.symbol;
    const SourceType *type = predefined_type(sema, qualifier->name);
    if (type)
        return symbol_of_type(sema, type, qualifier->span);
    report_undeclared(sema, qualifier, EXPECTING_SCOPE);
    return NULL;
}

static LookupResult find_qualified(const NameSearch *search, const Path *path)
{
    Sema *sema = search->sema;
    bool is_library = is_library_qualifier(path->qualifier);
    Span user_span = sema->frame.user_span;
    Symbol *own = is_library ? find_name(sema, path->qualifier, SEEK_SCOPE).symbol : NULL;
    sema->frame.user_span = user_span;
    if (is_library && (!own || own->kind == SYMBOL_NAMESPACE)) {
        LookupResult found = own ? search_owner(search, own) : (LookupResult){0};
        Symbol *standard = map_get(&sema->file_scope->names, intern(sema, "std"));
        if (!found.symbol && standard && search->name == standard->name)
            return (LookupResult){.symbol = standard};
        return found.symbol || !standard ? found : search_owner(search, standard);
    }
    Symbol *owner = find_owner(sema, path->qualifier);
    LookupResult found = owner ? search_owner(search, owner) : (LookupResult){.has_failed = true};
    if (found.symbol || found.has_failed)
        return found;
    /* A namespace may pass on one of the library's names, as in `using std::sqrt`. */
    const Symbol *alias =
        owner->kind == SYMBOL_NAMESPACE ? map_get(&owner->members->names, path->name) : NULL;
    if (alias && alias->kind == SYMBOL_USING)
        return found;
    if (owner->kind == SYMBOL_NAMESPACE &&
        (is_in_header(sema, owner->span) || library_refusal(sema->library, path->name) ||
         map_get(&sema->unparsed_names, path->name)))
        report_undeclared(sema, path, EXPECTING_VALUE);
    else
        report(sema, DIAGNOSTIC_UNDECLARED, path->span, "'%s' has no member named '%s'",
               path->qualifier->name, path->name);
    return (LookupResult){.has_failed = true};
}

static bool is_library_name(Sema *sema, Name name)
{
    Coordinate coordinate;
    return library_has_function(sema->library, name) || predefined_type(sema, name) ||
           library_coordinate(sema->library, name, &coordinate) ||
           library_value(sema->library, name, NO_SPAN);
}

LookupResult find_name(Sema *sema, const Path *path, LookupKind lookup_kind)
{
    NameSearch search = {sema, path->name, path->position ? path->position : sema->frame.position,
                         lookup_kind, path->span};
    if (!is_in_header(sema, path->span))
        sema->frame.user_span = path->span;
    LookupResult found = {0};
    if (path->type) {
        const SourceType *type = resolve_type_name(sema, path->type);
        return type ? (LookupResult){.symbol = symbol_of_type(sema, type, path->span)}
                    : (LookupResult){.has_failed = true};
    }
    if (path->qualifier)
        found = find_qualified(&search, path);
    else if (path->is_absolute)
        search_namespace(&search, sema->file_scope, &(ScopeList){0}, &found);
    else
        found = search_outwards(&search);
    if (!found.symbol && !found.has_failed && !path->qualifier && !sema->is_cplusplus &&
        !is_library_name(sema, path->name)) {
        /* OpenCL's compilers once let a name be used ahead of its declaration. */
        search.position = UINT32_MAX;
        found = search_outwards(&search);
    }
    if (found.symbol && found.symbol->kind == SYMBOL_BROKEN && found.functions.count <= 1) {
        report_problem(sema, found.symbol->declaration->problem);
        return (LookupResult){.has_failed = true};
    }
    if (found.symbol && found.naming && !found.functions.count &&
        !check_access(sema, found.symbol, found.naming, path->span))
        return (LookupResult){.has_failed = true};
    return found;
}

LookupResult apply_arguments(Sema *sema, LookupResult found, const Path *path)
{
    if (path->name == sema->names.conversion && found.naming && !found.has_failed)
        return find_conversion(sema, found, path);
    if (!path->has_arguments || found.has_failed || !found.symbol)
        return found;
    const SourceType *arguments = check_template_arguments(sema, &path->arguments);
    if (!arguments)
        return (LookupResult){.has_failed = true};
    if (found.functions.count) {
        found.arguments = arguments;
        return found;
    }
    Symbol *template = as_template(found.symbol);
    const SourceType *unknown =
        found.symbol->type && found.symbol->type->is_dependent ? found.symbol->type : NULL;
    if (template)
        found.symbol = instantiate_template(sema, template, arguments, path->span);
    else if (unknown && unknown->kind == SOURCE_PARAMETER)
        found.symbol = symbol_of_type(
            sema,
            intern_type(sema,
                        (SourceType){.kind = SOURCE_SPECIALIZATION, .element = unknown, .list = arguments}),
            path->span);
    else if (!unknown)
        found.symbol = REJECT(sema, TYPE, path->span, "'%s' is not a template", path->name);
    found.has_failed = !found.symbol;
    return found;
}

LookupResult find_path(Sema *sema, const Path *path, LookupKind lookup_kind)
{
    return apply_arguments(sema, find_name(sema, path, lookup_kind), path);
}
