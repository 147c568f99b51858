/* A unit is read only when those before it lack a definition, and its bodies are checked only as they are
 * needed. Two units have different IR types for one struct, so a call between them reinterprets its arguments
 * and its result, as the machine would. */
#include "parser/sema/linking.h"

#include "parser/irgen/irgen.h"
#include "parser/sema/classes.h"
#include "parser/sema/counterparts.h"
#include "parser/sema/declarations.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/functions.h"
#include "parser/sema/variables.h"

#include <string.h>

Sema *linker_unit(Linker *linker, size_t index)
{
    if (index == linker->units.count && index <= linker->options->linked_units.count)
        linker->read_next_unit(linker);
    return index < linker->units.count ? linker->units.items[index] : NULL;
}

static void note_supplier(const Sema *unit)
{
    if (unit->linker->options->supplies)
        unit->linker->options->supplies[unit->unit] = true;
}

/* ---- Functions ---- */

static bool is_instantiated(const Instance *function)
{
    for (const Scope *scope = function->scope; scope; scope = scope->parent)
        if (scope->is_instance)
            return !is_explicit_specialization(function->symbol) &&
                   !function->symbol->is_member_specialization;
    return false;
}

/* C++17 [basic.def.odr]: these may be defined in each unit. */
static bool may_be_repeated(const Sema *sema, const Instance *function)
{
    static const char *const words[] = {"inline", "__inline", "__inline__", "__forceinline__"};
    const Symbol *symbol = function->symbol;
    if (!symbol->declaration || is_instantiated(function) || is_in_header(sema, symbol->span) ||
        has_word(symbol, WORD_CONSTEXPR | WORD_FRIEND) || (symbol->home->record && !symbol->written_in))
        return true;
    for (size_t index = 0; index < COUNT_OF(words); index++)
        if (mentions_name(sema->file, symbol->declaration, intern(sema, words[index])))
            return true;
    return false;
}

/* One header's text is one definition, since an earlier declaration may have made it inline. */
static bool are_one_text(Context *context, const Symbol *left, const Symbol *right)
{
    const Position first = span_position(context, left->span), second = span_position(context, right->span);
    const char *name = strrchr(first.path, '/'), *other = strrchr(second.path, '/');
    return first.line == second.line && first.column == second.column &&
           strcmp(name ? name + 1 : first.path, other ? other + 1 : second.path) == 0;
}

static void report_second_definition(Sema *sema, const Symbol *first, const Symbol *second)
{
    Diagnostic *error = report(sema, DIAGNOSTIC_DECLARATION, second->span, "'%s' is defined in two files",
                               span_excerpt(sema->context, second->span));
    NOTE(sema, error, first->span, "the other definition is here");
}

static void refuse_other_definitions(Sema *sema, const Instance *function)
{
    if (!function->symbol->home || has_internal_linkage(function->symbol) || may_be_repeated(sema, function))
        return;
    Sema *unit;
    for (size_t index = 0; (unit = linker_unit(sema->linker, index)); index++) {
        const Instance *other = unit != sema ? counterpart_function(unit, function) : NULL;
        if (!other || may_be_repeated(unit, other) ||
            are_one_text(sema->context, function->symbol, other->symbol))
            continue;
        if (index < sema->unit)
            report_second_definition(sema, other->symbol, function->symbol);
        else
            report_second_definition(sema, function->symbol, other->symbol);
    }
}

static bool are_passed_alike(const Type *left, const Type *right)
{
    return left == right ||
           (left->kind == right->kind && left->kind >= TYPE_POINTER && left->size == right->size);
}

static bool are_called_alike(const Function *left, const Function *right)
{
    if (left->parameters.count != right->parameters.count || !are_passed_alike(left->result, right->result))
        return false;
    for (size_t index = 0; index < left->parameters.count; index++)
        if (!are_passed_alike(left->parameters.items[index]->type, right->parameters.items[index]->type))
            return false;
    return true;
}

bool link_function(Sema *sema, const Instance *declared)
{
    Linker *linker = sema->linker;
    if (linker->options->lacks_linked_units)
        return !has_internal_linkage(declared->symbol);
    Sema *owner = NULL, *unit;
    Instance *definition = NULL;
    /* A template's instance gives way to an explicit specialization in a later unit. */
    for (size_t index = 0;
         (!definition || is_instantiated(definition)) && (unit = linker_unit(linker, index)); index++) {
        Instance *found = unit != sema ? counterpart_function(unit, declared) : NULL;
        if (found && (!definition || !is_instantiated(found))) {
            definition = found;
            owner = unit;
        }
    }
    if (!definition)
        return false;
    note_supplier(owner);
    definition = use_function(owner, definition, declared->first_use);
    need_function(owner, definition);
    if (!definition->failure && !are_called_alike(declared->function, definition->function)) {
        Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, declared->symbol->span,
                                   "two files disagree on the result or the arguments of '%s'",
                                   span_excerpt(sema->context, declared->symbol->span));
        NOTE(sema, error, definition->symbol->span, "it is defined here");
    }
    map_put(sema->context, &linker->definitions, declared->function, definition->function);
    return true;
}

/* ---- Variables ---- */

static Symbol *find_variable(Sema *sema, const Symbol *declared, Sema **owner)
{
    Symbol *definition = NULL;
    Sema *unit;
    for (size_t index = 0; (unit = linker_unit(sema->linker, index)); index++) {
        Symbol *found = counterpart_variable(unit, declared);
        if (found && definition && !are_one_text(sema->context, definition, found))
            report_second_definition(sema, definition, found);
        if (found && !definition) {
            definition = found;
            note_supplier(*owner = unit);
        }
    }
    return definition;
}

/* An array that states no size gets the largest, so that no index seems to be past its end. */
static Variable *stand_in_for(Sema *sema, const Symbol *declared)
{
    const bool lacks_size = is_unsized(declared->type);
    const SourceType *known = lacks_size ? declared->type->element : declared->type;
    if (!require_complete(sema, known, declared->span))
        return NULL;
    const Type *type = lower_type(sema, known, declared->span);
    if (lacks_size)
        type = type_array(&sema->module->types, type, LIMIT_TYPE_BYTES / type->size);
    return ir_variable(sema->module, declared->name, type, STORAGE_HOST, declared->span);
}

bool link_variable(Sema *sema, Symbol *declared)
{
    const ParseOptions *options = sema->linker->options;
    if (!is_external_variable(declared) || !has_word(declared, WORD_ON_DEVICE | WORD_IN_CONSTANT))
        return false;
    if (options->lacks_linked_units) {
        declared->variable = stand_in_for(sema, declared);
        return true;
    }
    if (!options->linked_units.count)
        return false;
    Sema *owner = NULL;
    Symbol *definition = find_variable(sema, declared, &owner);
    Variable *variable = definition && resolve_symbol(owner, definition)
                             ? static_variable(owner, definition, declared->span)
                             : NULL;
    const SourceType *type = is_unsized(declared->type) ? declared->type->element : declared->type;
    if (!variable) {
        report(sema, DIAGNOSTIC_UNDECLARED, declared->span, "'%s' is declared, but never defined",
               declared->name);
    } else if (require_complete(sema, type, declared->span)) {
        if (lower_type(sema, type, declared->span)->size <= variable->type->size)
            declared->variable = variable;
        else
            NOTE(sema,
                 report(sema, DIAGNOSTIC_TYPE, declared->span, "'%s' is declared larger than it is defined",
                        declared->name),
                 definition->span, "it is defined here");
    }
    return true;
}

static Expression *view_as(Module *module, Expression *place, const Type *type, unsigned qualifiers)
{
    Expression *address = ir_address(module, place);
    return ir_dereference(
        module,
        ir_convert(module, address, type_pointer(&module->types, type, address->type->space, qualifiers)));
}

Expression *declared_view(Sema *sema, const Symbol *symbol, Expression *place)
{
    if (!is_external_variable(symbol) || place->variable->storage == STORAGE_SHARED)
        return place;
    const bool lacks_size = is_unsized(symbol->type);
    const Type *type = lower_type(sema, lacks_size ? symbol->type->element : symbol->type, place->span);
    if (lacks_size)
        type = type_array(&sema->module->types, type, place->type->size / type->size);
    if (type == place->type)
        return place;
    return view_as(sema->module, place, type, place_qualifiers(place) & QUALIFIERS_CV);
}

/* ---- Calls ---- */

Expression *reinterpret_value(Module *module, Expression *value, const Type *type, Block *output)
{
    if (value->type == type)
        return value;
    if (expression_is_action(value) || type->kind != TYPE_POINTER)
        value = ir_spill(module, output, "passed", value);
    return type->kind == TYPE_POINTER ? ir_convert(module, value, type)
                                      : ir_load(module, view_as(module, value->operands[0], type, 0));
}

static void redirect_call(Statement *statement, Block *output, void *data)
{
    const Linker *linker = data;
    Module *module = linker->units.items[0]->module;
    Expression *call = statement->value;
    Function *callee =
        call && call->kind == EXPRESSION_CALL ? map_get(&linker->definitions, call->callee) : NULL;
    if (callee) {
        for (size_t index = 0; index < call->operand_count; index++)
            call->operands[index] = reinterpret_value(module, call->operands[index],
                                                      callee->parameters.items[index]->type, output);
        statement->value = ir_call(module, callee, call->span, call->operands);
        if (statement->kind != STATEMENT_EVALUATE)
            statement->value = reinterpret_value(module, statement->value, call->type, output);
    }
    ir_append(module, output, statement);
}

/* ---- The whole program ---- */

static void check_all_bodies(Linker *linker)
{
    for (bool has_checked = true; has_checked;) {
        has_checked = false;
        for (size_t index = 0; index < linker->units.count; index++) {
            Sema *unit = linker->units.items[index];
            has_checked |= unit->checked_count < unit->needed.count;
            check_needed_bodies(unit);
        }
    }
}

static void hand_over(const Sema *unit, Sema *first)
{
    for (size_t index = 0; index < unit->functions.count; index++)
        LIST_PUSH(first->context, &first->functions, unit->functions.items[index]);
    for (size_t index = 0; index < unit->variables.count; index++)
        LIST_PUSH(first->context, &first->variables, unit->variables.items[index]);
    for (size_t index = 0; index < unit->external_arrays.count; index++)
        LIST_PUSH(first->context, &first->external_arrays, unit->external_arrays.items[index]);
}

void link_units(Linker *linker)
{
    Sema *first = linker->units.items[0];
    do
        check_all_bodies(linker);
    while (!linker->options->lacks_linked_units && need_pointer_targets(linker));
    if (!linker->options->lacks_linked_units && !diagnostics_error_count(first->context))
        define_dispatchers(linker);
    for (size_t number = 0; linker->options->checks_duplicates && number < linker->units.count; number++) {
        Sema *unit = linker->units.items[number];
        for (size_t index = 0; index < unit->needed.count; index++)
            if (unit->needed.items[index]->progress == RESOLVED && !unit->needed.items[index]->is_kernel)
                refuse_other_definitions(unit, unit->needed.items[index]);
    }
    for (size_t index = 1; index < linker->units.count; index++)
        hand_over(linker->units.items[index], first);
    if (linker->units.count == 1 || diagnostics_error_count(first->context))
        return;
    sort_by_creation(&first->variables);
    for (size_t index = 0; index < first->functions.count; index++)
        rewrite_block(first->module, &first->functions.items[index]->function->body, redirect_call, linker);
}
