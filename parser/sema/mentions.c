/* Which names does a piece of text mention? That tells which packs a pattern expands, what a generic lambda
 * may capture, and whether the text depends on a template's parameters. */
#include "parser/sema/mentions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

static void visit_list(const SyntaxList *list, const NameVisitor *visitor)
{
    for (size_t index = 0; index < list->count; index++)
        visit_names(list->items[index], visitor);
}

/* The name of a member, after `.` or `->`, is not looked up where it stands. */
static void visit_path(const Path *path, bool is_member, const NameVisitor *visitor)
{
    for (; path; path = path->qualifier, is_member = false) {
        visit_list(&path->arguments, visitor);
        visit_names(path->type, visitor);
        if (!path->qualifier && !is_member)
            visitor->name(path, visitor->data);
    }
}

static void visit_declarations(const DeclarationList *list, const NameVisitor *visitor)
{
    for (size_t index = 0; index < list->count; index++)
        if (!visitor->skips_expansions || !is_pack_parameter(list->items[index]))
            visit_declared_names(list->items[index], visitor);
}

static void visit_declarator(const Declarator *declarator, const NameVisitor *visitor)
{
    for (size_t index = 0; index < declarator->derivations.count; index++) {
        const Derivation *derivation = &declarator->derivations.items[index];
        visit_names(derivation->size, visitor);
        visit_declarations(&derivation->parameters, visitor);
        visit_names(derivation->trailing_result, visitor);
        visit_path(derivation->owner, false, visitor);
    }
    visit_names(declarator->initializer, visitor);
}

void visit_declared_names(const Declaration *declaration, const NameVisitor *visitor)
{
    const Specifiers *specifiers = &declaration->specifiers;
    visit_path(specifiers->tag ? specifiers->tag->path : specifiers->path, false, visitor);
    visit_names(visitor->skips_unevaluated ? NULL : specifiers->type_of, visitor);
    for (size_t index = 0; index < declaration->declarators.count; index++)
        visit_declarator(declaration->declarators.items[index], visitor);
    if (declaration->kind == DECLARATION_STATIC_ASSERT)
        visit_names(declaration->body, visitor);
}

typedef struct {
    const NameVisitor *visitor;
    const DeclarationList *parameters;
} LambdaBody;

static void visit_unless_parameter(const Path *path, void *data)
{
    const LambdaBody *body = data;
    for (size_t index = 0; index < body->parameters->count && !path->is_absolute; index++) {
        const Declaration *parameter = body->parameters->items[index];
        const Path *declared = parameter->declarators.count ? parameter->declarators.items[0]->path : NULL;
        if (declared && declared->name == path->name)
            return;
    }
    body->visitor->name(path, body->visitor->data);
}

/* In its body, a lambda's parameters hide the names outside. */
static void visit_lambda(const Syntax *lambda, const NameVisitor *visitor)
{
    const Derivation *function = declarator_function(lambda->second->declaration->declarators.items[0]);
    LambdaBody body = {visitor, &function->parameters};
    visit_names(lambda->first, &(NameVisitor){visit_unless_parameter, &body, visitor->skips_expansions,
                                              visitor->skips_unevaluated});
    visit_names(lambda->second, visitor);
    visit_list(&lambda->list, visitor);
}

void visit_names(const Syntax *syntax, const NameVisitor *visitor)
{
    if (!syntax)
        return;
    switch (syntax->kind) {
    case SYNTAX_EXPANSION:
    case SYNTAX_FOLD:
    case SYNTAX_PACK_SIZE:
        if (visitor->skips_expansions)
            return;
        if (syntax->kind == SYNTAX_PACK_SIZE)
            visit_path(syntax->path, false, visitor);
        break;
    case SYNTAX_SIZEOF:
    case SYNTAX_ALIGNOF:
        if (visitor->skips_unevaluated)
            return;
        break;
    case SYNTAX_LAMBDA:
        visit_lambda(syntax, visitor);
        return;
    case SYNTAX_THIS:
        visitor->name(
            &(Path){.name = syntax->token->text, .span = syntax->span, .position = syntax->position},
            visitor->data);
        break;
    case SYNTAX_NAME:
    case SYNTAX_CAPTURE:
    case SYNTAX_FIELD_DESIGNATOR:
    case SYNTAX_MEMBER:
    case SYNTAX_ARROW:
        visit_path(syntax->path, syntax->kind == SYNTAX_MEMBER || syntax->kind == SYNTAX_ARROW, visitor);
        break;
    case SYNTAX_TYPE:
    case SYNTAX_DECLARATION:
        if (syntax->declaration)
            visit_declared_names(syntax->declaration, visitor);
        break;
    default:
        break;
    }
    const Syntax *parts[] = {syntax->fourth, syntax->first, syntax->second, syntax->third};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        visit_names(parts[index], visitor);
    visit_list(&syntax->list, visitor);
}

typedef struct {
    Sema *sema;
    bool holds;
    Map seen;
} DependenceQuery;

static LookupResult meaning(Sema *sema, const Path *path)
{
    Errors errors = begin_tentative(sema);
    LookupResult found =
        path->is_absolute ? (LookupResult){0} : find_unqualified(sema, path->name, path->position, SEEK_ANY);
    end_tentative(sema, errors);
    return found;
}

static void note_unknown(const Path *path, void *data)
{
    DependenceQuery *query = data;
    const Symbol *symbol = meaning(query->sema, path).symbol;
    query->holds |= symbol && symbol->type && symbol->type->is_dependent;
    for (size_t index = 0; symbol && symbol->kind == SYMBOL_PACK && index < symbol->elements.count; index++)
        query->holds |= symbol->elements.items[index]->type->is_dependent;
}

bool is_unknown_yet(Sema *sema, const Syntax *syntax)
{
    DependenceQuery query = {.sema = sema};
    if (sema->frame.scope->is_pattern)
        visit_names(syntax, &(NameVisitor){note_unknown, &query, false, false});
    return query.holds;
}

static bool is_in_instance(const Scope *scope)
{
    while (scope && !(scope->is_instance && scope->names.count))
        scope = scope->parent;
    return scope;
}

/* Whether a using-declaration in a class template takes this name from a dependent base. */
static bool is_brought_into_instance(Sema *sema, const Record *record, Name name)
{
    const Symbol *alias =
        record && is_in_instance(record->members) ? map_get(&record->members->names, name) : NULL;
    if (!alias || alias->kind != SYMBOL_USING)
        return false;
    Frame outer = enter_frame(sema, alias->scope);
    bool holds = was_dependent(sema, &(Syntax){.kind = SYNTAX_NAME, .path = alias->declaration->target});
    sema->frame = outer;
    return holds;
}

/* A name that a template declares is dependent if it is a class or an enum, or if its declaration is. */
static void note_dependent(const Path *path, void *data)
{
    DependenceQuery *query = data;
    Sema *sema = query->sema;
    if (query->holds)
        return;
    LookupResult found = meaning(sema, path);
    const Symbol *symbol = found.symbol;
    query->holds = is_brought_into_instance(sema, found.naming, path->name);
    if (query->holds || !symbol || !is_in_instance(symbol->scope) ||
        !map_add(sema->context, &query->seen, symbol))
        return;
    if (symbol->kind != SYMBOL_VARIABLE && symbol->kind != SYMBOL_FIELD &&
        (symbol->kind != SYMBOL_TYPE || symbol->tag)) {
        query->holds = true;
        return;
    }
    if (!symbol->declaration || symbol->pack ||
        (has_placeholder(&symbol->declaration->specifiers) && !symbol->declarator->initializer)) {
        query->holds = true;
        return;
    }
    Frame outer = enter_frame(sema, symbol->scope);
    Declaration own = {.specifiers = symbol->declaration->specifiers};
    Declarator declarator = *symbol->declarator;
    if (!has_placeholder(&own.specifiers) && !has_word(symbol, WORD_CONST | WORD_CONSTEXPR))
        declarator.initializer = NULL;
    visit_declared_names(&own, &(NameVisitor){note_dependent, query, false, false});
    visit_declarator(&declarator, &(NameVisitor){note_dependent, query, false, false});
    sema->frame = outer;
}

bool was_dependent(Sema *sema, const Syntax *syntax)
{
    DependenceQuery query = {.sema = sema};
    if (is_in_instance(sema->frame.scope))
        visit_names(syntax, &(NameVisitor){note_dependent, &query, false, false});
    return query.holds;
}
