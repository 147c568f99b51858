/* Calls of the library's functions. The library works on IR, so it is called twice: here with placeholders
 * for the arguments, to learn the result's type, and again when the call is lowered. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/calls.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/overloads.h"

/* As in `using std::sqrt`. */
static bool imports_library(Sema *sema, const Scope *scope, Name name)
{
    bool imports = false;
    for (const Symbol *alias = map_get(&scope->names, name); alias && !imports; alias = alias->next) {
        if (alias->kind != SYMBOL_USING)
            continue;
        Frame outer = enter_frame(sema, alias->scope);
        Errors errors = begin_tentative(sema);
        LookupResult found = find_name(sema, alias->declaration->target, SEEK_ANY);
        imports = end_tentative(sema, errors) && (!found.symbol || found.symbol->scope == sema->file_scope);
        sema->frame = outer;
    }
    for (size_t index = 0; index < scope->directives.count && !imports; index++)
        imports = scope->directives.items[index].scope->parent == scope &&
                  imports_library(sema, scope->directives.items[index].scope, name);
    return imports;
}

/* The library's names are at file scope and in `std`. One in a nearer scope hides them, and in .k any does.
 */
bool sees_library(Sema *sema, const LookupResult *found, const Path *path)
{
    if (!library_has_function(sema->library, path->name))
        return false;
    if (!found->symbol || found->owner || sema->rules->is_strict)
        return !found->symbol;
    const Scope *last = path->qualifier ? found->symbol->scope : found->scope;
    if (!last || last == sema->file_scope)
        return true;
    /* A `using` of the library's name does not end the search, since it finds no symbol. */
    for (const Scope *scope = path->qualifier ? last : sema->frame.scope; scope != last->parent;
         scope = scope->parent)
        if (imports_library(sema, scope, path->name))
            return true;
    for (size_t index = 0; index < found->functions.count && !path->qualifier; index++) {
        const Scope *scope = found->functions.items[index]->scope;
        if (scope != last && imports_library(sema, scope, path->name))
            return true;
    }
    return false;
}

/* An argument of class type goes through its conversion function, unless the call stores it through its first
 * argument. */
static Node *library_operand(Sema *sema, const NodeList *arguments, size_t index)
{
    Node *operand = arguments->items[index];
    const SourceType *first = arguments->items[0]->type;
    if (operand->kind == NODE_STRING)
        return operand;
    if (index == 1 && arguments->count == 2 && is_typed(operand) && first && first->kind == SOURCE_POINTER &&
        first->element->bare == operand->type->bare)
        return to_value(sema, operand);
    operand = to_value(sema, to_builtin(sema, operand));
    if (operand && operand->kind == NODE_LOAD && bit_field_of(operand->operands[0]))
        return promote(sema, operand);
    return operand && operand->type->kind == SOURCE_FLEXIBLE && operand->kind != NODE_CONSTANT
               ? to_default_type(sema, operand)
               : operand;
}

/* Where C++ has two types for one of the IR's, the name or the arguments tell which the result has. */
static const SourceType *raise_result(Sema *sema, const Node *call, const Type *lowered)
{
    /* A struct of the user's can only have come from an argument. */
    for (size_t index = 0;
         index < call->count && (lowered->kind == TYPE_STRUCT || lowered->kind == TYPE_POINTER); index++) {
        const SourceType *given = call->operands[index]->type;
        if (given->kind == SOURCE_POINTER && lowered->kind == TYPE_POINTER &&
            lower_type(sema, given, call->span)->element == lowered->element)
            return pointer_to(
                sema, with_qualifiers(sema, given->element, lowered->qualifiers, given->element->space));
        given = given->kind == SOURCE_POINTER ? given->element->bare : given;
        if (is_class(given) && given->record->lowered == lowered)
            return given;
    }
    const SourceType *type = raise_type(sema, lowered), *made = NULL;
    SourceKind kind = lane_of(type)->kind;
    Name name = call->path->name;
    LibrarySpelling spelling = library_spelling(name);
    if (!strncmp(name, "make_", strlen("make_")) &&
        (made = predefined_type(sema, intern(sema, name + strlen("make_")))))
        return made;
    if (spelling == SPELLING_LONG_LONG && (kind == SOURCE_LONG || kind == SOURCE_UNSIGNED_LONG))
        return shaped_like(sema, basic_type(sema, kind + 2), type);
    for (size_t index = 0; index < call->count && sema->is_cplusplus; index++) {
        const SourceType *given = call->operands[index]->type,
                         *target = given->kind == SOURCE_POINTER ? given->element->bare : given;
        if (target->kind == SOURCE_DOUBLE && kind == SOURCE_FLOAT &&
            lowered == lower_type(sema, target, call->span) && name[strlen(name) - 1] != 'f')
            return target;
        if (spelling != SPELLING_OF_ARGUMENTS || target->kind == SOURCE_VOID || target->kind == SOURCE_NULL ||
            target->kind == SOURCE_FUNCTION)
            continue;
        if (target != type && (target->kind != SOURCE_ENUM || given != target) &&
            lower_type(sema, target, call->span) == lowered)
            return target;
        if (target->kind == SOURCE_LONG_LONG && kind == SOURCE_UNSIGNED_LONG)
            return basic_type(sema, SOURCE_UNSIGNED_LONG_LONG);
    }
    return type;
}

/* With `are_real`, the actual arguments are lowered instead of placeholders, for a function that inspects
 * them. */
static bool try_library(Sema *sema, const Node *call, bool are_real, Expression **result)
{
    Frame outer = sema->frame;
    Block scratch = {0};
    size_t errors = sema->errors.count;
    sema->frame.block = sema->frame.root = &scratch;
    sema->frame.is_unevaluated = true;
    Expression **values = NEW_ARRAY(sema->context, Expression *, call->count);
    for (size_t index = 0; index < call->count; index++) {
        const Node *operand = call->operands[index];
        values[index] = operand->kind == NODE_STRING
                            ? operand->expression
                            : lower_value(sema, are_real || operand->kind == NODE_CONSTANT
                                                    ? operand
                                                    : declval_node(sema, operand->type, operand->span));
    }
    bool is_valid = sema->errors.count == errors && ask_library(sema, call, values, result);
    sema->frame = outer;
    return is_valid;
}

/* The library takes any integer, but no overload of <cmath> takes a scoped enum, and `std::abs` is ambiguous
 * for what does not promote to a signed type. */
static bool lacks_overload(const Path *path, const SourceType *type)
{
    if (type->kind == SOURCE_ENUM)
        return type->symbol->tag->is_scoped && strcmp(path->name, "printf") != 0;
    return path->qualifier && !strcmp(path->name, "abs") &&
           (type->kind == SOURCE_UNSIGNED || type->kind == SOURCE_UNSIGNED_LONG ||
            type->kind == SOURCE_UNSIGNED_LONG_LONG);
}

Node *call_library(Sema *sema, const Path *path, const NodeList *arguments, Span span)
{
    Node *call = new_node(sema, NODE_LIBRARY, NULL, PRVALUE, span, arguments->count, NULL);
    call->path = path;
    /* As in `max<float>(x, 1)`. */
    const SourceType *stated =
        path->arguments.count ? resolve_type_name(sema, path->arguments.items[0]) : NULL;
    for (size_t index = 0; index < arguments->count; index++) {
        Node *operand = library_operand(sema, arguments, index);
        if (stated && operand && is_arithmetic(operand->type))
            operand = initialize(sema, stated, operand, COPY_INITIALIZATION);
        if (!(call->operands[index] = operand))
            return NULL;
        if (sema->errors.is_substituting && !stated && call->operands[0]->type &&
            call->operands[0]->type->kind != SOURCE_POINTER && is_typed(arguments->items[index]) &&
            lacks_overload(path, arguments->items[index]->type))
            return REJECT(sema, TYPE, span, "no overload of '%s' takes '%s'", path->name,
                          spell(sema, arguments->items[index]->type));
        call->converted_classes |= index < 8 && is_typed(arguments->items[index]) &&
                                           arguments->items[index]->type->kind == SOURCE_RECORD
                                       ? 1U << index
                                       : 0;
    }
    Expression *result = NULL;
    Errors errors = begin_tentative(sema);
    try_library(sema, call, false, &result);
    if (!end_tentative(sema, errors) && !try_library(sema, call, true, &result))
        return NULL;
    call->type = result ? raise_result(sema, call, result->type) : basic_type(sema, SOURCE_VOID);
    return call;
}

/* ---- Beside the user's overloads ---- */

/* The library's functions act as non-template overloads that match each built-in type exactly. */
static bool prefers_library(const Sema *sema, OverloadChoice choice, const Call *call, const Node *library)
{
    bool is_native = choice.best->instance->arguments && !call->template_arguments && call->arguments.count;
    for (size_t index = 0; index < call->arguments.count; index++) {
        const Node *argument = call->arguments.items[index];
        Rank rank = choice.best->conversions[index + 1].rank;
        if (!sema->is_cplusplus || !is_typed(argument) ||
            (argument->type->kind == SOURCE_RECORD && rank < RANK_USER) ||
            (argument->type->kind == SOURCE_ENUM && rank == RANK_EXACT))
            return false;
        is_native &= argument->type->bare == library->type;
    }
    return sema->is_cplusplus && (!choice.is_exact || choice.rival || is_native);
}

/* Old code declares prototypes for the builtins that it uses, and host code has versions of its own. Device
 * code can call neither. */
static bool is_usable(Sema *sema, Instance *instance)
{
    const Symbol *definition = find_definition(sema, instance)->symbol;
    return (definition->declaration->body || definition->declarator->is_deleted) &&
           !is_host_only(sema, instance);
}

Node *call_with_library(Sema *sema, const LookupResult *found, const Call *call)
{
    OverloadChoice choice = try_overloads(sema, &found->functions, call);
    const Instance *best =
        choice.best && is_usable(sema, choice.best->instance) ? choice.best->instance : NULL;
    Errors errors = begin_tentative(sema);
    Node *library = best && choice.is_exact && !best->arguments
                        ? NULL
                        : call_library(sema, found->library, &call->arguments, call->span);
    end_tentative(sema, errors);
    if (library && (!best || prefers_library(sema, choice, call, library)))
        return library;
    bool may_be_users = best;
    for (size_t index = 0; index < found->functions.count; index++) {
        const Symbol *function = found->functions.items[index];
        may_be_users |= !function->is_host && !is_in_header(sema, function->span) &&
                        (function->kind == SYMBOL_BROKEN || function->declaration->body);
    }
    return may_be_users ? call_instance(sema, require_choice(sema, choice, &found->functions, call), NULL,
                                        &call->arguments, call->span)
                        : call_library(sema, found->library, &call->arguments, call->span);
}

/* ---- As an argument ---- */

static Node *wrapped_call(Sema *sema, const Instance *wrapper)
{
    Span span = wrapper->wrapped->span;
    NodeList arguments = {0};
    for (size_t index = 0; index < wrapper->parameters.count; index++)
        LIST_PUSH(sema->context, &arguments, use_variable(sema, wrapper->parameters.items[index], span));
    return call_library(sema, wrapper->wrapped, &arguments, span);
}

Instance *wrap_library_function(Sema *sema, const Path *path, const SourceType *type)
{
    const void *key = intern_type(
        sema, (SourceType){.kind = SOURCE_VALUE, .element = type, .count = (uintptr_t)path->name});
    Instance *wrapper = map_get(&sema->library_wrappers, key);
    if (wrapper || !type->element)
        return wrapper;
    wrapper =
        synthesize_function(sema, context_format(sema->context, "call_%s", path->name), type, path->span);
    wrapper->wrapped = path;
    Frame outer = enter_frame(sema, wrapper->scope);
    Errors errors = begin_tentative(sema);
    const Node *call = wrapped_call(sema, wrapper);
    wrapper = end_tentative(sema, errors) && call->type == type->element ? wrapper : NULL;
    sema->frame = outer;
    map_put(sema->context, &sema->library_wrappers, key, wrapper);
    return wrapper;
}

void emit_library_wrapper(Sema *sema, const Instance *wrapper)
{
    Expression *result = lower_operand(sema, wrapped_call(sema, wrapper));
    emit(sema, ir_statement(sema->module, STATEMENT_RETURN, wrapper->wrapped->span))->value = result;
}
