/* Which instances of a kernel template does the file ask for?
 *
 * Explicit instantiations and specializations say so outright. Otherwise the host functions that mention the
 * kernel are read after all, as far as they parse, and walked with their constants and their variables' types
 * in scope. A host function that is itself a template is walked once for each of its own instances, which are
 * found in the same way. Nothing that goes wrong in host code is reported.
 */
#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/kernels.h"
#include "parser/sema/templates.h"

enum { LONGEST_CHAIN = 4, MOST_WALKS = 1000 };

typedef LIST_OF(Bindings) BindingsList;

typedef struct {
    Sema *sema;
    Symbol *template;
    BindingsList found;
    Map keys;
} LaunchSearch;

/* An argument that kcc cannot check is NULL. */
static void try_use(LaunchSearch *search, const Path *path, const NodeList *arguments)
{
    Sema *sema = search->sema;
    Symbol *template = search->template;
    const SourceType *written =
        path && path->has_arguments ? check_template_arguments(sema, &path->arguments) : NULL;
    Bindings bindings = open_bindings(sema, template, template->template_info->parameters);
    if ((path && path->has_arguments && !written) ||
        !give_arguments(sema, &bindings, written, template->span))
        return;
    /* A host function's other parameters may be of types that kcc does not know. */
    if (arguments &&
        (function_pattern(sema, template) ? !deduce_from_call(sema, &bindings, arguments, template->span)
                                          : !deduce_where_possible(sema, &bindings, arguments)))
        return;
    if (close_bindings(sema, &bindings, template->scope, template->span) &&
        map_add(sema->context, &search->keys, bindings.arguments))
        LIST_PUSH(sema->context, &search->found, bindings);
}

static bool may_take(const Symbol *function, size_t count)
{
    const DeclarationList *parameters = &declarator_function(function->declarator)->parameters;
    const Declarator *next =
        count < parameters->count ? parameters->items[count]->declarators.items[0] : NULL;
    if (next)
        return next->initializer || next->is_pack ||
               (!count && parameters->items[0]->specifiers.words == WORD_VOID && !next->derivations.count);
    return count == parameters->count || (parameters->count && is_pack_parameter(LIST_LAST(parameters)));
}

static void try_declaration(LaunchSearch *search, const Symbol *declared)
{
    Sema *sema = search->sema;
    if (declared->name != search->template->name)
        return;
    Frame outer = enter_frame(sema, new_scope(sema, declared->scope, SCOPE_OTHER));
    const DeclarationList *parameters = &declarator_function(declared->declarator)->parameters;
    NodeList arguments = {0};
    for (size_t index = 0; index < parameters->count; index++) {
        const SourceType *type = resolve_declarator(sema, parameters->items[index],
                                                    parameters->items[index]->declarators.items[0]);
        if (!type || type->kind != SOURCE_VOID)
            LIST_PUSH(sema->context, &arguments,
                      type ? opaque_node(sema, referent(type),
                                         type->kind == SOURCE_RVALUE_REFERENCE ? XVALUE : LVALUE, NULL,
                                         declared->span)
                           : NULL);
    }
    if (may_take(search->template, arguments.count))
        try_use(search, declared->declarator->path, &arguments);
    sema->frame = outer;
}

static void try_call(LaunchSearch *search, const Path *path, const SyntaxList *list)
{
    Sema *sema = search->sema;
    NodeList arguments;
    sema->frame.is_unevaluated = true;
    check_list(sema, list, &arguments);
    for (size_t index = 0; index < arguments.count; index++)
        if (arguments.items[index] && arguments.items[index]->kind == NODE_ZERO &&
            arguments.items[index]->type->kind == SOURCE_NULL)
            arguments.items[index] = NULL;
    if (may_take(search->template, arguments.count))
        try_use(search, path, &arguments);
}

static void walk(LaunchSearch *search, const Syntax *syntax);

static void walk_declaration(LaunchSearch *search, const Declaration *declaration)
{
    if (!declaration || declaration->kind == DECLARATION_STATIC_ASSERT)
        return;
    bool declares_function =
        declaration->declarators.count && declarator_function(declaration->declarators.items[0]);
    if (!declares_function)
        declare(search->sema, declaration);
    for (size_t index = 0; index < declaration->declarators.count; index++)
        walk(search, declaration->declarators.items[index]->initializer);
}

static void walk(LaunchSearch *search, const Syntax *syntax)
{
    Sema *sema = search->sema;
    if (!syntax)
        return;
    const Syntax *callee = syntax->kind != SYNTAX_CALL            ? NULL
                           : syntax->first->kind == SYNTAX_LAUNCH ? syntax->first->first
                                                                  : syntax->first;
    bool holds;
    if (callee && callee->kind == SYNTAX_NAME && callee->path->name == search->template->name) {
        try_call(search, callee->path, &syntax->list);
    } else if (syntax->kind == SYNTAX_NAME && syntax->path->name == search->template->name &&
               syntax->path->has_arguments) {
        try_use(search, syntax->path, NULL);
    } else if (syntax->kind == SYNTAX_LAMBDA) {
        walk(search, syntax->first);
    } else if (syntax->kind == SYNTAX_DECLARATION) {
        walk_declaration(search, syntax->declaration);
    } else if (syntax->kind == SYNTAX_STATIC_IF &&
               check_constant_condition(sema, syntax->first, "a condition", &holds)) {
        walk(search, holds ? syntax->second : syntax->third);
    } else {
        Scope *outer = sema->frame.scope;
        if (syntax->kind == SYNTAX_BLOCK || syntax->kind == SYNTAX_FOR || syntax->kind == SYNTAX_FOR_EACH)
            sema->frame.scope = new_scope(sema, outer, SCOPE_OTHER);
        const Syntax *parts[] = {syntax->fourth, syntax->first, syntax->second, syntax->third};
        for (size_t index = 0; index < COUNT_OF(parts); index++)
            walk(search, parts[index]);
        for (size_t index = 0; index < syntax->list.count; index++)
            walk(search, syntax->list.items[index]);
        sema->frame.scope = outer;
    }
}

static void walk_function(LaunchSearch *search, const Symbol *function, Scope *scope)
{
    Sema *sema = search->sema;
    if (++sema->host_walks > MOST_WALKS * (1 + sema->kernels.count))
        return;
    Frame outer = enter_frame(sema, new_scope(sema, scope, SCOPE_OTHER));
    const DeclarationList *parameters = &declarator_function(function->declarator)->parameters;
    for (size_t index = 0; index < parameters->count; index++)
        resolve_parameters(sema, &(Derivation){.parameters = {parameters->items + index, 1, 0}},
                           &(SymbolList){0});
    walk(search, function->declaration->body);
    sema->frame = outer;
}

static BindingsList find_bindings(Sema *sema, Symbol *template, int depth);

static void search_host_function(LaunchSearch *search, Symbol *host, int depth)
{
    if (!read_host_function(search->sema, host))
        return;
    if (!is_template(host)) {
        walk_function(search, host, host->scope);
    } else if (depth < LONGEST_CHAIN && host != search->template) {
        BindingsList instances = find_bindings(search->sema, host, depth + 1);
        for (size_t index = 0; index < instances.count; index++)
            walk_function(search, host, instances.items[index].scope);
    }
}

static BindingsList find_bindings(Sema *sema, Symbol *template, int depth)
{
    LaunchSearch search = {.sema = sema, .template = template};
    for (size_t index = 0; index < sema->instantiations.count; index++)
        try_declaration(&search, sema->instantiations.items[index]);
    for (const Symbol *other = map_get(&template->home->names, template->name); other; other = other->next)
        if (other->kind == SYMBOL_FUNCTION && is_explicit_specialization(other))
            try_declaration(&search, other);
    for (size_t index = 0; index < sema->host_functions.count; index++) {
        Symbol *host = sema->host_functions.items[index];
        if (mentions_name(sema->file, host->declaration, template->name))
            search_host_function(&search, host, depth);
    }
    if (!search.found.count && !is_pack_parameter(template->template_info->parameters->items[0]))
        try_use(&search, NULL, NULL);
    return search.found;
}

InstanceList find_instances(Sema *sema, Symbol *kernel)
{
    InstanceList instances = {0};
    if (!is_template(kernel))
        return instances;
    Errors errors = begin_tentative(sema);
    sema->is_in_host_code = true;
    BindingsList found = find_bindings(sema, kernel, 0);
    sema->is_in_host_code = false;
    end_tentative(sema, errors);
    for (size_t index = 0; index < found.count; index++) {
        Instance *instance = instantiate_function(sema, &found.items[index], kernel->span);
        if (instance)
            LIST_PUSH(sema->context, &instances, instance);
    }
    return instances;
}
