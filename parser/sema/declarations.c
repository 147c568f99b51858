/* Declarations become symbols, and a symbol is resolved in the scope of its declaration when it is needed. */
#include "parser/sema/declarations.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/packs.h"
#include "parser/sema/templates.h"
#include "parser/sema/variables.h"

static const SourceType *with_lanes(Sema *sema, const SourceType *type, const Attribute *vector)
{
    int64_t lanes = 0;
    if (vector->arguments.count != 1 ||
        !check_integer_constant(sema, vector->arguments.items[0], "a number of lanes", &lanes))
        return type;
    if (is_arithmetic(type) && type->kind != SOURCE_BOOL &&
        (lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == MAXIMUM_LANES))
        return with_qualifiers(sema, vector_type(sema, type, (uint64_t)lanes), type->qualifiers, type->space);
    report(sema, DIAGNOSTIC_TYPE, vector->span, "a vector has 2, 3, 4, 8 or 16 lanes of a number type");
    return type;
}

static void define_typedef(Sema *sema, Symbol *symbol)
{
    const Declaration *declaration = symbol->declaration;
    const Declarator *declarator = symbol->declarator;
    check_attributes(sema, declaration, declarator, 1U << ATTRIBUTE_ALIGNED | 1U << ATTRIBUTE_VECTOR);
    const SourceType *type = resolve_declarator(sema, declaration, declarator);
    const Attribute *vector = find_attribute(declaration, declarator, ATTRIBUTE_VECTOR);
    if (type && vector)
        type = with_lanes(sema, type, vector);
    uint32_t align = declared_alignment(sema, declaration, declarator);
    if (type && align > type->align) {
        SourceType aligned = *type;
        aligned.align = align;
        type = intern_type(sema, aligned);
    }
    if (declarator->initializer)
        report(sema, DIAGNOSTIC_DECLARATION, declarator->initializer->span,
               "a typedef cannot have an initializer");
    symbol->type = type;
}

static void define_symbol(Sema *sema, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        resolve_variable(sema, symbol);
    else if (symbol->tag)
        define_tag(sema, symbol);
    else
        define_typedef(sema, symbol);
}

bool resolve_symbol(Sema *sema, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_ENUMERATOR)
        return symbol->type || (resolve_symbol(sema, symbol->enumeration) && symbol->type);
    if (symbol->progress == RESOLVING && !symbol->type) {
        report(sema, DIAGNOSTIC_DECLARATION, symbol->span, "'%s' is used in its own definition",
               symbol->name);
        return false;
    }
    if (symbol->progress == UNRESOLVED) {
        Instance *owner = symbol->owner;
        SuspendedAnalysis outer = begin_definition(sema, symbol->scope, symbol->span);
        sema->frame.instance = owner;
        symbol->progress = RESOLVING;
        define_symbol(sema, symbol);
        symbol->progress = RESOLVED;
        symbol->failure = end_definition(sema, &outer);
    }
    repeat_failure(sema, symbol->failure);
    return symbol->type;
}

void take_template_header(Sema *sema, Symbol *symbol)
{
    if (!symbol->declaration->template_headers.count)
        return;
    symbol->template_info = NEW(sema->context, TemplateInfo);
    symbol->template_info->parameters = &LIST_LAST(&symbol->declaration->template_headers);
}

static void declare_broken(Sema *sema, const Declaration *declaration)
{
    unsigned words = declaration->specifiers.words;
    if (resolves_at_once(sema))
        report_problem(sema, declaration->problem);
    if (!declaration->is_function || !sema->is_cplusplus)
        note_unparsed_names(sema, declaration->problem);
    bool is_for_host = sema->is_cplusplus && !sema->options->is_device_default && declaration->is_function &&
                       !(words & (WORD_KERNEL | WORD_ON_DEVICE | WORD_CONSTEXPR | WORD_TYPEDEF));
    if (!declaration->path || is_for_host) {
        if (words & WORD_KERNEL)
            report_problem(sema, declaration->problem);
        return;
    }
    Symbol *symbol = symbol_for(sema, SYMBOL_BROKEN, declaration->path, declaration);
    if (declaration->path->qualifier)
        list_under(sema, &sema->out_of_line_members, symbol->name, symbol);
    else
        add_symbol(sema, sema->frame.scope, symbol);
    if (words & WORD_KERNEL)
        LIST_PUSH(sema->context, &sema->kernels, symbol);
}

/* C++17 [namespace.def]. An unnamed namespace behaves as if a using-directive followed it. */
static void declare_namespace(Sema *sema, const Declaration *declaration)
{
    Scope *outer = sema->frame.scope;
    const Path *path = declaration->path ? declaration->path : &(Path){.name = intern(sema, "(unnamed)")};
    Symbol *symbol = map_get(&outer->names, path->name);
    for (size_t index = 0; !symbol && declaration->path && index < outer->directives.count; index++)
        if (outer->directives.items[index].is_inline)
            symbol = map_get(&outer->directives.items[index].scope->names, path->name);
    if (!symbol || symbol->kind != SYMBOL_NAMESPACE) {
        symbol = symbol_for(sema, SYMBOL_NAMESPACE, path, declaration);
        symbol->members = new_scope(sema, outer, SCOPE_NAMESPACE);
        symbol->members->is_inline = declaration->is_inline;
        add_symbol(sema, outer, symbol);
        if (declaration->is_inline || !declaration->path)
            LIST_PUSH(sema->context, &outer->directives,
                      (UsingDirective){symbol->members, 0, declaration->is_inline});
    }
    sema->frame.scope = symbol->members;
    for (size_t index = 0; index < declaration->members.count; index++)
        declare(sema, declaration->members.items[index]);
    sema->frame.scope = outer;
}

static SymbolKind declared_kind(const Declaration *declaration, const Declarator *declarator)
{
    if (!(declaration->specifiers.words & WORD_TYPEDEF) && declarator_function(declarator))
        return SYMBOL_FUNCTION;
    return declaration->specifiers.words & WORD_TYPEDEF ? SYMBOL_TYPE : SYMBOL_VARIABLE;
}

Symbol *declare_one(Sema *sema, const Declaration *declaration, const Declarator *declarator)
{
    Scope *scope = sema->frame.scope;
    SymbolKind kind = declared_kind(declaration, declarator);
    if (declarator->bindings.count) {
        declare_bindings(sema, declaration, declarator, NULL);
        return NULL;
    }
    if (!declarator->path)
        return REJECT(sema, SYNTAX, declarator->span, "expected a name to declare");
    if (kind != SYMBOL_FUNCTION && declaration->body)
        report(sema, DIAGNOSTIC_SYNTAX, declarator->span, "expected a parameter list after '%s'",
               declarator->path->name);
    if (kind == SYMBOL_VARIABLE && scope->kind == SCOPE_BLOCK)
        return declare_local(sema, declaration, declarator, NULL);
    Symbol *symbol = symbol_for(sema, kind, declarator->path, declaration);
    symbol->declarator = declarator;
    symbol->is_static = scope->record && has_word(symbol, WORD_STATIC);
    take_template_header(sema, symbol);
    if (kind == SYMBOL_VARIABLE && sema->options->is_device_default && sema->is_cplusplus &&
        !sema->is_in_host_code && !is_in_header(sema, symbol->span) &&
        (!scope->record || declarator->initializer) && !is_template(symbol))
        LIST_PUSH(sema->context, &sema->globals, symbol);
    else if (kind == SYMBOL_VARIABLE && sema->options->is_device_default && !sema->is_in_host_code &&
             is_template(symbol) && may_have_effects(declarator->initializer))
        report(sema, DIAGNOSTIC_UNSUPPORTED, symbol->span,
               "a side effect in the initializer of a variable outside a function is not supported");
    if ((declarator->path->qualifier || declarator->path->is_absolute) && !has_word(symbol, WORD_FRIEND)) {
        declare_out_of_line(sema, symbol, declarator->path);
    } else if (kind == SYMBOL_FUNCTION) {
        declare_function(sema, symbol);
    } else if (symbol->template_info) {
        declare_template(sema, symbol, declarator->path);
    } else {
        if (kind == SYMBOL_TYPE && resolves_at_once(sema))
            resolve_symbol(sema, symbol);
        add_symbol(sema, scope, symbol);
        if (kind == SYMBOL_VARIABLE && resolves_at_once(sema) && resolve_symbol(sema, symbol))
            static_variable(sema, symbol, symbol->span);
    }
    return symbol;
}

void declare_specifiers(Sema *sema, const Declaration *declaration)
{
    const Tag *tag = declaration->specifiers.tag;
    if (!tag || (!tag->has_body && !tag->underlying && declaration->declarators.count))
        return;
    if (tag->path && (declaration->template_headers.count || tag->path->qualifier)) {
        Symbol *symbol = symbol_for(sema, SYMBOL_TYPE, tag->path, declaration);
        symbol->tag = tag;
        take_template_header(sema, symbol);
        if (tag->path->qualifier)
            declare_out_of_line(sema, symbol, tag->path);
        else
            declare_template(sema, symbol, tag->path);
        return;
    }
    const Declarator *first = declaration->declarators.count ? declaration->declarators.items[0] : NULL;
    bool is_typedef = (declaration->specifiers.words & WORD_TYPEDEF) && first && first->path;
    Symbol *symbol = declare_tag(sema, tag, is_typedef ? first->path->name : NULL);
    symbol->access = declaration->access;
    if (is_typedef)
        symbol->declarator = first;
    if (resolves_at_once(sema) && resolve_symbol(sema, symbol) && is_class(symbol->type))
        complete_record(sema, symbol->type->record);
}

/* C++17 [class.union.anon]: the members of an anonymous union are names of the block. */
static void declare_anonymous_union(Sema *sema, const Declaration *declaration)
{
    Declarator *declarator = NEW(sema->context, Declarator);
    Path *path = NEW(sema->context, Path);
    *path = (Path){.name = intern(sema, "anonymous"), .span = declaration->span};
    *declarator = (Declarator){.path = path, .span = declaration->span};
    Scope *scope = sema->frame.scope;
    open_block_scope(sema);
    Symbol *holder = declare_local(sema, declaration, declarator, NULL);
    close_scope(sema);
    if (holder->type && is_class(holder->type))
        expose_fields(sema, scope, holder);
}

/* Each member is refused where it is used, since the union may be for the host alone. */
static void refuse_union_members(Sema *sema, const Tag *tag)
{
    for (size_t index = 0; index < tag->members.count; index++) {
        const Declaration *member = tag->members.items[index];
        if (!member->declarators.count && member->specifiers.tag && !member->specifiers.tag->path)
            refuse_union_members(sema, member->specifiers.tag);
        for (size_t place = 0; place < member->declarators.count; place++) {
            const Path *path = member->declarators.items[place]->path;
            if (!path)
                continue;
            Problem *problem = NEW(sema->context, Problem);
            *problem = (Problem){.kind = DIAGNOSTIC_UNSUPPORTED,
                                 .span = path->span,
                                 .message = "an anonymous union is supported only in a class or a function"};
            Declaration *broken = NEW(sema->context, Declaration);
            *broken = (Declaration){.kind = DECLARATION_BROKEN, .span = path->span, .problem = problem};
            add_symbol(sema, sema->frame.scope, symbol_for(sema, SYMBOL_BROKEN, path, broken));
        }
    }
}

static void declare_ordinary(Sema *sema, const Declaration *declaration)
{
    const Tag *tag = declaration->specifiers.tag;
    if (!declaration->declarators.count && tag && tag->kind == TAG_UNION && !tag->path &&
        sema->is_cplusplus && !sema->frame.scope->record) {
        if (sema->frame.scope->kind == SCOPE_BLOCK)
            declare_anonymous_union(sema, declaration);
        else
            refuse_union_members(sema, tag);
        return;
    }
    declare_specifiers(sema, declaration);
    if (!declaration->declarators.count && !tag && resolves_at_once(sema))
        report(sema, DIAGNOSTIC_SUSPICIOUS, declaration->span, "this declaration declares nothing");
    for (size_t index = 0; index < declaration->declarators.count; index++)
        declare_one(sema, declaration, declaration->declarators.items[index]);
}

static void declare_using(Sema *sema, const Declaration *declaration)
{
    Scope *scope = sema->frame.scope;
    const Path *name = declaration->path ? declaration->path : declaration->target;
    if (!declaration->is_pack) {
        add_symbol(sema, scope, symbol_for(sema, SYMBOL_USING, name, declaration));
        return;
    }
    Expander expander = expand_syntax(sema, &(Syntax){.kind = SYNTAX_NAME, .span = name->span, .path = name});
    while (next_element(sema, &expander))
        add_symbol(sema, scope, symbol_for(sema, SYMBOL_USING, name, declaration));
}

static Symbol *function_symbol(Sema *sema, const Declaration *declaration)
{
    const Declarator *declarator = declaration->declarators.items[0];
    Symbol *symbol = symbol_for(sema, SYMBOL_FUNCTION, declarator->path, declaration);
    symbol->declarator = declarator;
    take_template_header(sema, symbol);
    return symbol;
}

static void declare_host_function(Sema *sema, const Declaration *declaration)
{
    Symbol *symbol = symbol_for(sema, SYMBOL_UNREAD, declaration->path, declaration);
    symbol->is_host = true;
    symbol->home = sema->frame.scope;
    if (declaration->path->qualifier)
        list_under(sema, &sema->out_of_line_members,
                   symbol->name == declaration->path->qualifier->name ? sema->names.constructor
                                                                      : symbol->name,
                   symbol);
    else
        add_symbol(sema, sema->frame.scope, symbol);
    LIST_PUSH(sema->context, &sema->host_functions, symbol);
}

void declare(Sema *sema, const Declaration *declaration)
{
    switch (declaration->kind) {
    case DECLARATION_ORDINARY:
        declare_ordinary(sema, declaration);
        break;
    case DECLARATION_STATIC_ASSERT:
        /* The assertion is checked later, since it may need a member that is defined further down. */
        if (sema->is_cplusplus && sema->frame.scope->kind == SCOPE_NAMESPACE)
            LIST_PUSH(sema->context, &sema->assertions,
                      symbol_for(sema, SYMBOL_BROKEN, &(Path){0}, declaration));
        else
            check_static_assert(sema, declaration);
        break;
    case DECLARATION_NAMESPACE:
        declare_namespace(sema, declaration);
        break;
    case DECLARATION_NAMESPACE_ALIAS:
    case DECLARATION_USING:
        declare_using(sema, declaration);
        break;
    case DECLARATION_USING_NAMESPACE:
        add_directive(sema, declaration->target);
        break;
    case DECLARATION_GUIDE:
        declare_guide(sema, function_symbol(sema, declaration));
        break;
    case DECLARATION_INSTANTIATION:
        if (declaration->declarators.count && declarator_function(declaration->declarators.items[0]))
            LIST_PUSH(sema->context, &sema->instantiations, function_symbol(sema, declaration));
        break;
    case DECLARATION_HOST:
        if (declaration->path)
            declare_host_function(sema, declaration);
        break;
    case DECLARATION_BROKEN:
        declare_broken(sema, declaration);
        break;
    case DECLARATION_TYPE_PARAMETER:
        break;
    }
}
