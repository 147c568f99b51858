/* From a function's declaration to its signature. Each declaration is a symbol of its own, and a prototype
 * finds its definition by signature. */
#include "parser/sema/functions.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

Symbol *declare_this(Sema *sema, const Record *record, unsigned qualifiers, Span span)
{
    Symbol *self = new_symbol(sema, SYMBOL_VARIABLE, sema->names.self, span);
    self->progress = RESOLVED;
    self->is_automatic = true;
    self->type = pointer_to(sema, add_qualifiers(sema, record->type, qualifiers));
    map_put(sema->context, &sema->frame.scope->names, self->name, self);
    return self;
}

WrittenResult written_result(const Sema *sema, const Symbol *function)
{
    const Path *path = function->declarator->path;
    const Syntax *written = function->name == sema->names.conversion
                                ? path->arguments.items[0]
                                : declarator_function(function->declarator)->trailing_result;
    if (!written)
        return (WrittenResult){&function->declaration->specifiers, function->declarator, 1, NULL};
    if (written->kind != SYNTAX_TYPE)
        return (WrittenResult){.name = written};
    return (WrittenResult){&written->declaration->specifiers, written->declaration->declarators.items[0], 0,
                           NULL};
}

static bool resolve_result(Sema *sema, Instance *instance)
{
    WrittenResult written = written_result(sema, instance->symbol);
    if (!written.name && sema->is_cplusplus && has_placeholder(written.specifiers))
        return true;
    const SourceType *result = written.name      ? resolve_type_name(sema, written.name)
                               : written.skipped ? resolve_leading_specifiers(sema, instance->symbol)
                                                 : resolve_specifiers(sema, written.specifiers);
    if (!written.name)
        result = apply_declarator(sema, result, written.declarator, written.skipped);
    instance->result_qualifiers = result ? result->qualifiers & QUALIFIERS_CV : 0;
    instance->result = result && !is_class(result) ? result->bare : result;
    return result;
}

static bool resolve_signature(Sema *sema, Instance *instance)
{
    const Symbol *symbol = instance->symbol;
    const Derivation *function = declarator_function(symbol->declarator);
    if (instance->object && !instance->object->closure)
        declare_this(sema, instance->object, function->words & QUALIFIERS_CV, symbol->span);
    /* C++17 [temp.deduct]: substitution goes in lexical order, and stops at the first failure. */
    bool result_leads = sema->errors.is_substituting && !function->trailing_result;
    if ((result_leads && !resolve_result(sema, instance)) ||
        !resolve_parameters(sema, function, &instance->parameters) ||
        (!result_leads && !resolve_result(sema, instance)))
        return false;
    const SourceType *result = instance->result ? instance->result : basic_type(sema, SOURCE_VOID);
    if (!(instance->type = function_type(sema, function, &instance->parameters, result)))
        return false;
    instance->required = instance->parameters.count;
    while (instance->required && instance->parameters.items[instance->required - 1]->declarator->initializer)
        instance->required--;
    instance->special = classify_function(sema, instance);
    if (function->is_variadic && !sema->is_cplusplus)
        report(sema, DIAGNOSTIC_UNSUPPORTED, symbol->span, "variadic functions are not supported");
    else if (instance->is_kernel && result->kind != SOURCE_VOID && !result->is_dependent)
        report(sema, DIAGNOSTIC_DECLARATION, symbol->span,
               "the kernel '%s' must return void; write results to a buffer", symbol->name);
    else
        return sema->is_cplusplus || result->kind == SOURCE_VOID ||
               require_complete(sema, result, symbol->span);
    return false;
}

Instance *new_instance(Sema *sema, Symbol *symbol, Scope *scope, const SourceType *arguments)
{
    Instance *instance = NEW(sema->context, Instance);
    *instance = (Instance){.symbol = symbol,
                           .scope = new_scope(sema, scope, SCOPE_BLOCK),
                           .arguments = arguments,
                           .special = SPECIAL_NONE,
                           .object = symbol->home && !symbol->is_static ? symbol->home->record : NULL,
                           .is_kernel = has_word(symbol, WORD_KERNEL)};
    instance->scope->function = symbol;
    Frame outer = enter_frame(sema, instance->scope);
    sema->depth += 7;
    descend(sema, symbol->span);
    bool is_valid = resolve_signature(sema, instance);
    sema->depth -= 8;
    sema->frame = outer;
    return is_valid ? instance : NULL;
}

Instance *synthesize_function(Sema *sema, const char *name, const SourceType *type, Span span)
{
    Frame outer = enter_frame(sema, new_scope(sema, sema->file_scope, SCOPE_BLOCK));
    Instance *instance = NEW(sema->context, Instance);
    *instance = (Instance){.symbol = new_symbol(sema, SYMBOL_FUNCTION, intern(sema, name), span),
                           .scope = sema->frame.scope,
                           .type = type,
                           .result = type->element,
                           .required = type->list->count,
                           .special = SPECIAL_NONE};
    for (size_t index = 0; index < type->list->count; index++) {
        Symbol *parameter = new_symbol(sema, SYMBOL_VARIABLE, NULL, span);
        parameter->progress = RESOLVED;
        parameter->is_automatic = true;
        parameter->type = type->list->items[index];
        LIST_PUSH(sema->context, &instance->parameters, parameter);
    }
    sema->frame = outer;
    return instance;
}

Instance *copy_instance(Sema *sema, const Instance *instance)
{
    Instance *copy = new_instance(sema, instance->symbol, instance->scope->parent, instance->arguments);
    if (copy) {
        copy->object = instance->object;
        copy->is_kernel = instance->is_kernel;
        copy->definition = copy;
    }
    return copy;
}

Instance *plain_instance(Sema *sema, Symbol *symbol)
{
    if (symbol->progress == UNRESOLVED) {
        symbol->progress = RESOLVING;
        SuspendedAnalysis outer = begin_definition(sema, symbol->scope, symbol->span);
        symbol->instance = new_instance(sema, symbol, symbol->scope, NULL);
        symbol->failure = end_definition(sema, &outer);
        symbol->progress = RESOLVED;
    }
    if (symbol->progress == RESOLVING)
        return REJECT(sema, DECLARATION, symbol->span, "'%s' is used in its own declaration", symbol->name);
    repeat_failure(sema, symbol->failure);
    return symbol->instance;
}

/* C++17 [dcl.link]: `extern "C"` declarations of one name mean one function, whatever their namespaces. */
static bool has_c_linkage(Sema *sema, const Instance *instance)
{
    const SymbolList *declared =
        instance->arguments ? NULL : map_get(&sema->c_functions, instance->symbol->name);
    for (size_t index = 0; declared && index < declared->count; index++) {
        if (declared->items[index]->home != instance->symbol->home)
            continue;
        Errors errors = begin_tentative(sema);
        const Instance *other = plain_instance(sema, declared->items[index]);
        end_tentative(sema, errors);
        if (other && other->type->list == instance->type->list)
            return true;
    }
    return false;
}

bool is_same_function(Sema *sema, const Instance *left, const Instance *right)
{
    Symbol *first = left->symbol, *second = right->symbol;
    if ((first->home != second->home && !(has_c_linkage(sema, left) && has_c_linkage(sema, right))) ||
        left->arguments != right->arguments || left->type->list != right->type->list ||
        left->type->flags != right->type->flags)
        return false;
    if (left->arguments) {
        const SourceType *pattern = function_pattern(sema, first), *other = function_pattern(sema, second);
        return pattern && other && pattern->list == other->list &&
               (!left->result || !right->result || left->result == right->result);
    }
    return first->name != sema->names.conversion || left->result == right->result;
}

static bool is_defined(const Symbol *symbol)
{
    return !symbol->declarator || symbol->declaration->body || symbol->declarator->is_defaulted ||
           symbol->declarator->is_deleted;
}

/* The instance of `other` that declares the same function as `instance`, or NULL. */
static Instance *redeclared_as(Sema *sema, const Instance *instance, Symbol *other)
{
    Symbol *symbol = instance->symbol;
    if (is_template(other) != is_template(symbol) ||
        is_explicit_specialization(other) != is_explicit_specialization(symbol))
        return NULL;
    if (!is_template(other))
        return plain_instance(sema, other);
    const DeclarationList *parameters = other->template_info->parameters;
    const SourceType *pattern =
        parameters->count == instance->arguments->count ? function_pattern(sema, other) : NULL;
    if (!pattern || !function_pattern(sema, symbol) || pattern->list != symbol->template_info->pattern->list)
        return NULL;
    Bindings bindings = open_bindings(sema, other, parameters);
    memcpy((void *)bindings.slots, (const void *)instance->arguments->items,
           parameters->count * sizeof *bindings.slots);
    return instantiate_function(sema, &bindings, other->span);
}

/* Every declaration of this name in the function's class or namespace, and in the namespaces that have it
 * inline, which may specialize it. */
static SymbolList declarations_of_name(Sema *sema, const Symbol *symbol)
{
    SymbolList all = {0};
    const SymbolList *outside =
        symbol->home->record ? out_of_line_definitions(sema, symbol->home->record, symbol->name) : &all;
    for (size_t index = 0; index < outside->count; index++)
        LIST_PUSH(sema->context, &all, outside->items[index]);
    for (const Scope *home = symbol->home; home; home = home->is_inline ? home->parent : NULL)
        for (Symbol *other = map_get(&home->names, symbol->name); other; other = other->next)
            LIST_PUSH(sema->context, &all, other);
    const SymbolList *linked = symbol->home->record ? NULL : map_get(&sema->c_functions, symbol->name);
    for (size_t index = 0; linked && index < linked->count; index++)
        for (Symbol *other = map_get(&linked->items[index]->home->names, symbol->name);
             other && linked->items[index]->home != symbol->home; other = other->next)
            LIST_PUSH(sema->context, &all, other);
    const SymbolList *friends =
        symbol->home->record ? NULL : map_get(&symbol->home->definitions, symbol->name);
    for (size_t index = 0; friends && index < friends->count; index++)
        LIST_PUSH(sema->context, &all, friends->items[index]);
    return all;
}

static bool gives_defaults(const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_FUNCTION || !symbol->declarator || is_template(symbol))
        return false;
    const DeclarationList *parameters = &declarator_function(symbol->declarator)->parameters;
    for (size_t index = 0; index < parameters->count; index++)
        if (parameters->items[index]->declarators.count &&
            parameters->items[index]->declarators.items[0]->initializer)
            return true;
    return false;
}

/* Whether another declaration might add default arguments. Few do, and this answers without resolving any. */
static bool may_gain_defaults(const Sema *sema, const Symbol *symbol)
{
    const SymbolList *outside =
        symbol->home->record ? map_get(&sema->out_of_line_members, symbol->name) : NULL;
    for (size_t index = 0; outside && index < outside->count; index++)
        if (gives_defaults(outside->items[index]))
            return true;
    for (const Symbol *other = symbol->home->record ? NULL : map_get(&symbol->scope->names, symbol->name);
         other; other = other->next)
        if (other != symbol && gives_defaults(other))
            return true;
    return false;
}

/* C++17 [dcl.fct.default]: default arguments accumulate over the declarations in one scope. */
const Instance *declaration_with_default(Sema *sema, const Instance *instance, size_t index)
{
    const Symbol *symbol = instance->symbol;
    if (index >= instance->required)
        return instance;
    if (instance->arguments || !symbol->home || !symbol->declarator || !may_gain_defaults(sema, symbol))
        return NULL;
    bool is_in_block = symbol->scope->kind == SCOPE_BLOCK;
    SymbolList all = is_in_block ? (SymbolList){0} : declarations_of_name(sema, symbol);
    for (Symbol *other = is_in_block ? map_get(&symbol->scope->names, symbol->name) : NULL; other;
         other = other->next)
        LIST_PUSH(sema->context, &all, other);
    const Instance *giver = NULL;
    Errors errors = begin_tentative(sema);
    for (size_t place = 0; place < all.count && !giver; place++) {
        Symbol *other = all.items[place];
        const Instance *same = gives_defaults(other) && other->position <= sema->frame.position
                                   ? plain_instance(sema, other)
                                   : NULL;
        if (same && is_same_function(sema, instance, same) &&
            same->parameters.items[index]->declarator->initializer)
            giver = same;
    }
    end_tentative(sema, errors);
    return giver;
}

bool has_enough_arguments(Sema *sema, const Instance *instance, size_t count)
{
    while (count < instance->required && declaration_with_default(sema, instance, count))
        count++;
    return count >= instance->required;
}

/* C++17 [temp.expl.spec]: an explicit specialization replaces the instance that its own type would select. */
static bool specializes(Sema *sema, Symbol *other, const SymbolList *all, const Instance *instance)
{
    if (!other->template_info->specialized) {
        const Instance *own = plain_instance(sema, other);
        const Path *path = other->declarator->path;
        LookupResult templates = {0};
        for (size_t index = 0; index < all->count; index++)
            if (all->items[index]->kind == SYMBOL_FUNCTION && is_template(all->items[index]) &&
                all->items[index]->position < other->position)
                LIST_PUSH(sema->context, &templates.functions, all->items[index]);
        Frame outer = enter_frame(sema, other->scope);
        templates.arguments = path->has_arguments ? check_template_arguments(sema, &path->arguments) : NULL;
        other->template_info->specialized =
            own && (templates.arguments || !path->has_arguments)
                ? select_function(sema, &templates,
                                  own->result ? own->type
                                              : intern_type(sema, (SourceType){.kind = SOURCE_FUNCTION,
                                                                               .list = own->type->list,
                                                                               .flags = own->type->flags}))
                : NULL;
        sema->frame = outer;
    }
    return other->template_info->specialized &&
           is_same_function(sema, other->template_info->specialized, instance);
}

/* An explicit specialization that a unit only declares is defined in another, and still replaces the
 * template. */
static Instance *specialized_elsewhere(Sema *sema, const Instance *instance, Symbol *other,
                                       const SymbolList *all)
{
    if (!sema->module->settings->is_unit || other->kind != SYMBOL_FUNCTION || is_defined(other))
        return NULL;
    if (instance->arguments && is_explicit_specialization(other))
        return specializes(sema, other, all, instance) ? plain_instance(sema, other) : NULL;
    Instance *member = other->is_member_specialization ? redeclared_as(sema, instance, other) : NULL;
    return member && is_same_function(sema, instance, member) ? member : NULL;
}

static Instance *search_definition(Sema *sema, Instance *instance, const Symbol **broken)
{
    SymbolList all = declarations_of_name(sema, instance->symbol);
    Instance *found = is_defined(instance->symbol) ? instance : NULL, *elsewhere = NULL;
    for (size_t index = 0; index < all.count; index++) {
        Symbol *other = all.items[index];
        *broken = other->kind == SYMBOL_BROKEN ? other : *broken;
        elsewhere = elsewhere ? elsewhere : specialized_elsewhere(sema, instance, other, &all);
        if (other == instance->symbol ||
            (other->kind != SYMBOL_FUNCTION &&
             (other->kind != SYMBOL_UNREAD || found || instance->symbol->is_host ||
              !read_host_function(sema, other))) ||
            !is_defined(other))
            continue;
        if (instance->arguments && is_explicit_specialization(other)) {
            if (specializes(sema, other, &all, instance))
                return plain_instance(sema, other);
        } else if (!found || other->is_member_specialization) {
            Instance *candidate = redeclared_as(sema, instance, other);
            if (candidate && is_same_function(sema, instance, candidate) &&
                !(found && found->symbol->is_member_specialization))
                found = candidate;
        }
    }
    return elsewhere && !(found && found->symbol->is_member_specialization) ? elsewhere : found;
}

Instance *find_definition(Sema *sema, Instance *instance)
{
    const Symbol *symbol = instance->symbol, *broken = NULL;
    if (instance->definition)
        return instance->definition;
    if (!symbol->home || !symbol->declarator ||
        (is_defined(symbol) && !instance->arguments && !map_get(&sema->out_of_line_members, symbol->name)))
        return instance;
    Errors errors = begin_tentative(sema);
    Instance *found = search_definition(sema, instance, &broken);
    end_tentative(sema, errors);
    if (!found) {
        instance->broken_definition = broken;
        return instance;
    }
    found->object = instance->object;
    found->is_kernel = instance->is_kernel;
    found->definition = found;
    return instance->definition = found;
}

const SourceType *result_type(Sema *sema, Instance *instance, Span use)
{
    if (instance->result)
        return instance->result;
    Instance *definition = find_definition(sema, instance);
    if (!definition->result && definition->progress == UNRESOLVED && definition->symbol->declaration->body)
        check_body(sema, use_function(sema, definition, use));
    if (!repeat_failure(sema, definition->failure) && !definition->result)
        return NULL;
    if (!definition->result)
        return REJECT(sema, TYPE, use, "'%s' is used before its result's type is known",
                      instance->symbol->name);
    instance->type = definition->type;
    return instance->result = definition->result;
}

bool is_marked_host(const Sema *sema, const Symbol *symbol)
{
    return sema->is_cplusplus && !symbol->declarator->is_defaulted &&
           !has_word(symbol, WORD_KERNEL | WORD_ON_DEVICE | WORD_CONSTEXPR);
}

bool is_host_only(Sema *sema, Instance *instance)
{
    return instance->symbol->is_host && find_definition(sema, instance)->symbol->is_host;
}

void report_host_function(Sema *sema, const Symbol *function, Span use)
{
    Diagnostic *error =
        report(sema, DIAGNOSTIC_TYPE, use, "'%s' is a host function, which a kernel cannot call",
               function->name[0] == '(' ? span_excerpt(sema->context, function->span) : function->name);
    NOTE(sema, error, function->span, "it is defined here without '__device__'");
}

bool takes_object(const Sema *sema, const Symbol *function)
{
    return function->home && function->home->record && !function->is_static &&
           function->name != sema->names.constructor;
}

bool is_constexpr(const Sema *sema, const Instance *instance)
{
    return sema->is_cplusplus && !instance->is_dispatcher &&
           (is_synthesized(instance) || has_word(instance->symbol, WORD_CONSTEXPR));
}

bool read_host_function(Sema *sema, Symbol *symbol)
{
    const Declaration *parsed = symbol->kind == SYMBOL_UNREAD && !symbol->is_used
                                    ? parse_host_function(sema->file, symbol->declaration)
                                    : NULL;
    symbol->is_used = true;
    if (parsed) {
        symbol->kind = SYMBOL_FUNCTION;
        symbol->declaration = parsed;
        symbol->declarator = LIST_LAST(&parsed->declarators);
        take_template_header(sema, symbol);
    }
    return symbol->kind == SYMBOL_FUNCTION;
}

/* In .k a function is checked where it stands. A definition takes over the Function that calls have made. */
static void check_in_place(Sema *sema, Symbol *symbol)
{
    Instance *instance = plain_instance(sema, symbol);
    Symbol *first = map_get(&symbol->home->names, symbol->name);
    Instance *earlier = first != symbol && first->kind == SYMBOL_FUNCTION ? first->instance : NULL;
    if (!instance)
        return;
    if (earlier) {
        const Symbol *defined = earlier->definition ? earlier->definition->symbol : earlier->symbol;
        bool is_redefined = defined->declaration->body && symbol->declaration->body;
        if (is_redefined || earlier->type != instance->type || earlier->is_kernel != instance->is_kernel) {
            Diagnostic *error =
                report(sema, DIAGNOSTIC_DECLARATION, symbol->span,
                       is_redefined ? "redefinition of '%s'" : "'%s' is declared again with other types",
                       symbol->name);
            NOTE(sema, error, defined->span, "the earlier %s is here",
                 is_redefined ? "definition" : "declaration");
        } else if (symbol->declaration->body) {
            earlier->definition = instance;
            if ((instance->function = earlier->function))
                map_put(sema->context, &sema->instances, instance->function, instance);
        }
    }
    if (!symbol->declaration->body)
        return;
    instance->definition = instance;
    need_function(sema, use_function(sema, instance, symbol->span));
    check_body(sema, instance);
}

/* C++17 [namespace.memdef]: a friend belongs to the namespace, but only argument-dependent lookup finds it.
 */
static void declare_friend(Sema *sema, Symbol *symbol, Record *record)
{
    const Path *path = symbol->declarator->path;
    LIST_PUSH(sema->context, &record->friends, symbol);
    if (path->qualifier || path->is_absolute || path->has_arguments)
        return;
    symbol->home = enclosing_namespace(symbol->scope);
    symbol->access = ACCESS_PUBLIC;
    if (symbol->declaration->body)
        list_under(sema, &symbol->home->definitions, symbol->name, symbol);
}

void declare_function(Sema *sema, Symbol *symbol)
{
    Scope *scope = sema->frame.scope;
    symbol->is_host = is_marked_host(sema, symbol);
    if (has_word(symbol, WORD_FRIEND) && scope->record) {
        declare_friend(sema, symbol, scope->record);
        return;
    }
    /* A prototype in a block declares a function of the namespace. */
    symbol->home = scope->record ? scope : enclosing_namespace(scope);
    add_symbol(sema, sema->is_cplusplus ? scope : symbol->home, symbol);
    if (symbol->declaration->has_c_linkage && !symbol->template_info && !has_word(symbol, WORD_STATIC))
        list_under(sema, &sema->c_functions, symbol->name, symbol);
    /* A function is not visible in its own trailing return type. */
    if (symbol->declaration->body && declarator_function(symbol->declarator)->trailing_result)
        symbol->position = symbol->declaration->body->position;
    if (has_word(symbol, WORD_KERNEL))
        LIST_PUSH(sema->context, &sema->kernels, symbol);
    if (!sema->rules->is_strict)
        return;
    check_attributes(sema, symbol->declaration, symbol->declarator,
                     has_word(symbol, WORD_KERNEL) ? 1U << ATTRIBUTE_BLOCK | 1U << ATTRIBUTE_LAUNCH_BOUNDS
                                                   : 0);
    check_in_place(sema, symbol);
}
