/* A pointer to a function is a hash of the function's name. It means the same in every kernel, though each is
 * compiled on its own, so it can pass through memory and through the host.
 *
 * A call through a pointer goes to the *dispatcher* for its type: a switch over the functions of that type
 * whose address is taken. Those are found in the kernel that is being compiled, in the kernels that are not
 * templates, and in the initializers of variables. Any other value fails an assertion.
 */
#include "parser/sema/function_pointers.h"

#include "ir/query.h"
#include "parser/irgen/irgen.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/counterparts.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/hosted.h"
#include "parser/sema/initialization.h"
#include "parser/sema/linking.h"
#include "parser/sema/templates.h"
#include "runtime/format/checksum.h"

#include <string.h>

bool is_function_pointer(const Sema *sema, const SourceType *type)
{
    return sema->module->settings->is_unit && type && type->kind == SOURCE_POINTER &&
           type->element->kind == SOURCE_FUNCTION;
}

Node *known_target(const Sema *sema, Node *value)
{
    return value && value->kind == NODE_CONVERT && is_function_pointer(sema, value->type) &&
                   named_function(value->operands[0]->type)
               ? value->operands[0]
               : value;
}

/* Any use but a call may bind a reference, through which the pointer could change. */
static bool is_only_called(const Syntax *syntax, Name name)
{
    if (!syntax || syntax->kind == SYNTAX_NAME)
        return !syntax || syntax->path->name != name;
    const Syntax *first = syntax->first;
    if (syntax->kind == SYNTAX_CALL || syntax->kind == SYNTAX_DEREFERENCE)
        first = without_parentheses(first)->kind == SYNTAX_NAME ? NULL : first;
    for (size_t index = 0;
         syntax->kind == SYNTAX_DECLARATION && index < syntax->declaration->declarators.count; index++)
        if (!is_only_called(syntax->declaration->declarators.items[index]->initializer, name))
            return false;
    for (size_t index = 0; index < syntax->list.count; index++)
        if (!is_only_called(syntax->list.items[index], name))
            return false;
    return is_only_called(first, name) && is_only_called(syntax->second, name) &&
           is_only_called(syntax->third, name) && is_only_called(syntax->fourth, name);
}

bool keeps_its_target(const Symbol *variable, const Instance *owner)
{
    const Declaration *declaration = owner ? owner->symbol->declaration : NULL;
    return declaration && declaration->body && is_only_called(declaration->body, variable->name);
}

/* ---- Values and calls ---- */

/* FNV-1a, with the top bit set so that it is neither null nor an address of the host's. */
static uint64_t hash_of(const char *text)
{
    return checksum_fnv(CHECKSUM_FNV_START, text, strlen(text)) | (uint64_t)1 << 63;
}

static uint64_t value_for(Sema *sema, const Instance *function)
{
    return hash_of(function_linkage_name(sema, function));
}

Expression *lower_function_pointer(Sema *sema, Instance *function, Span span)
{
    if (!function->is_addressed && !function->is_kernel && !is_host_only(sema, function))
        LIST_PUSH(sema->context, &sema->addressed_functions, function);
    function->is_addressed = true;
    return ir_constant(sema->module, type_scalar(TYPE_ULONG), (Scalar){.bits = value_for(sema, function)},
                       span);
}

static Instance *dispatcher_for(Sema *sema, const SourceType *pointer, Span span)
{
    for (size_t index = 0; index < sema->dispatchers.count; index++)
        if (sema->dispatchers.items[index]->type->list->items[0] == pointer)
            return sema->dispatchers.items[index];
    const SourceType *function = pointer->element;
    SourceTypeList types = {0};
    LIST_PUSH(sema->context, &types, pointer);
    for (size_t index = 0; index < function->list->count; index++)
        LIST_PUSH(sema->context, &types, function->list->items[index]);
    Instance *dispatcher =
        synthesize_function(sema, "call_through_pointer",
                            intern_type(sema, (SourceType){.kind = SOURCE_FUNCTION,
                                                           .element = function->element,
                                                           .list = list_type(sema, &types)}),
                            span);
    dispatcher->is_dispatcher = true;
    LIST_PUSH(sema->context, &sema->dispatchers, dispatcher);
    return dispatcher;
}

Node *call_through_pointer(Sema *sema, Node *pointer, const NodeList *arguments, Span span)
{
    if (pointer->type->element->list->count != arguments->count)
        return REJECT(sema, TYPE, span, "this call has the wrong number of arguments");
    NodeList all = {0};
    LIST_PUSH(sema->context, &all, pointer);
    for (size_t index = 0; index < arguments->count; index++)
        LIST_PUSH(sema->context, &all, arguments->items[index]);
    return call_instance(sema, dispatcher_for(sema, pointer->type->bare, user_span(sema, span)), NULL, &all,
                         span);
}

/* ---- Tables ---- */

static bool holds_pointer(Sema *sema, const SourceType *type)
{
    type = innermost(type);
    for (size_t index = 0;
         type->record && complete_record(sema, type->record) && index < type->record->parts.count; index++)
        if (holds_pointer(sema, type->record->parts.items[index]->type))
            return true;
    return type->kind == SOURCE_POINTER;
}

static void note_offset(Expression *expression, void *data)
{
    *(bool *)data |= expression->kind == EXPRESSION_CONSTANT && expression->constant.bits != 0;
}

/* An address is no constant here, so it becomes the mark that hosting.h describes. */
static Expression *mark_addresses(Sema *sema, Expression *value)
{
    Scalar scalar = {0};
    if (value->kind == EXPRESSION_COMPOSE) {
        for (size_t index = 0; index < value->operand_count; index++)
            value->operands[index] = mark_addresses(sema, value->operands[index]);
        return value;
    }
    if (value->type->kind == TYPE_POINTER) {
        bool has_offset = false;
        visit_expression(value, &(Visitor){.expression = note_offset, .data = &has_offset});
        scalar.bits = has_offset ? KCC_ADDRESS_WITH_OFFSET : 0;
    } else if (value->type->kind != TYPE_ULONG || fold(sema, value, &scalar) != FOLD_OK) {
        return ir_zero(sema->module, value->type, value->span);
    }
    return ir_constant(sema->module, type_scalar(TYPE_ULONG), scalar, value->span);
}

static void add_table(Sema *sema, Symbol *symbol, VariableList *tables)
{
    if (!resolve_symbol(sema, symbol) || !holds_pointer(sema, symbol->type))
        return;
    const SourceType *type = forget_functions(sema, symbol->type);
    Frame outer = enter_frame(sema, symbol->scope);
    Node *value = check_initializer(sema, type, symbol->declarator->initializer);
    Expression *constant = value ? to_constant(sema, value, NULL) : NULL;
    if (value && !constant) {
        const size_t errors = sema->errors.count;
        Expression *lowered = lower_aside(sema, value, &(Block){0});
        constant = sema->errors.count == errors ? mark_addresses(sema, lowered) : NULL;
    }
    sema->frame = outer;
    if (!constant)
        return;
    Variable *table = ir_variable(sema->module, symbol->name, constant->type, STORAGE_HOST, symbol->span);
    table->initializer = constant;
    table->linkage_name = variable_linkage_name(sema, symbol);
    LIST_PUSH(sema->context, tables, table);
}

static void add_tables(Sema *sema, const Scope *space, VariableList *tables)
{
    for (Symbol *symbol = space->first_symbol; symbol; symbol = symbol->later)
        if (symbol->kind == SYMBOL_NAMESPACE)
            add_tables(sema, symbol->members, tables);
        else if (symbol->kind == SYMBOL_VARIABLE && has_word(symbol, WORD_ON_DEVICE | WORD_IN_CONSTANT) &&
                 symbol->declarator->initializer)
            add_table(sema, symbol, tables);
}

VariableList find_function_tables(Sema *sema)
{
    VariableList tables = {0};
    Errors errors = begin_tentative(sema);
    add_tables(sema, sema->file_scope, &tables);
    end_tentative(sema, errors);
    return tables;
}

/* ---- Dispatchers ---- */

static void need_sources_of_pointers(Sema *unit)
{
    find_function_tables(unit);
    for (size_t index = 0; index < unit->kernels.count; index++) {
        Symbol *kernel = unit->kernels.items[index];
        Instance *instance =
            kernel->kind == SYMBOL_FUNCTION && !is_template(kernel) && kernel->declaration->body
                ? plain_instance(unit, kernel)
                : NULL;
        if (instance)
            need_function(unit, use_function(unit, instance, NO_SPAN));
    }
}

typedef struct {
    Sema *unit;
    Instance *function;
    uint64_t value;
} PointerTarget;

typedef LIST_OF(PointerTarget) TargetList;

/* Several units may take the address of one function. */
static void add_target(TargetList *targets, Sema *unit, Instance *function)
{
    const PointerTarget target = {unit, function, value_for(unit, function)};
    for (const PointerTarget *other = targets->items; other && other < targets->items + targets->count;
         other++) {
        if (other->value == target.value && other->unit == unit)
            report(unit, DIAGNOSTIC_UNSUPPORTED, function->symbol->span,
                   "pointers cannot tell two instances of '%s' apart", function->symbol->name);
        if (other->value == target.value)
            return;
    }
    LIST_PUSH(unit->context, targets, target);
}

static TargetList find_targets(const Linker *linker, Sema *sema, const Instance *dispatcher)
{
    const SourceType *own = dispatcher->type->list->items[0]->element;
    TargetList targets = {0};
    for (size_t number = 0; number < linker->units.count; number++) {
        Sema *unit = linker->units.items[number];
        const SourceType *wanted = unit == sema ? own : counterpart_type(unit, own);
        for (size_t index = 0; wanted && index < unit->addressed_functions.count; index++) {
            Instance *function = unit->addressed_functions.items[index];
            if (function->type->list == wanted->list && function->result == wanted->element)
                add_target(&targets, unit, function);
        }
    }
    return targets;
}

static bool need_targets_of(Linker *linker, Sema *sema, const Instance *dispatcher)
{
    if (!linker->has_sources_of_pointers) {
        linker->has_sources_of_pointers = true;
        for (size_t index = 0; linker_unit(linker, index); index++)
            need_sources_of_pointers(linker_unit(linker, index));
        return true;
    }
    const TargetList targets = find_targets(linker, sema, dispatcher);
    bool is_any_new = false;
    for (size_t index = 0; index < targets.count; index++) {
        const PointerTarget *target = &targets.items[index];
        Instance *function = use_function(target->unit, target->function, dispatcher->first_use);
        is_any_new |= !function->is_needed;
        need_function(target->unit, function);
    }
    return is_any_new;
}

bool need_pointer_targets(Linker *linker)
{
    bool is_any_new = false;
    for (size_t number = 0; number < linker->units.count; number++) {
        Sema *unit = linker->units.items[number];
        for (size_t index = 0; index < unit->dispatchers.count; index++)
            if (unit->dispatchers.items[index]->is_needed)
                is_any_new |= need_targets_of(linker, unit, unit->dispatchers.items[index]);
    }
    return is_any_new;
}

static Block forward_call(Module *module, const Function *dispatcher, Function *target)
{
    const Span span = dispatcher->span;
    Block body = {0};
    Expression **arguments = NEW_ARRAY(module->context, Expression *, target->parameters.count);
    for (size_t index = 0; index < target->parameters.count; index++)
        arguments[index] =
            reinterpret_value(module, ir_read(module, dispatcher->parameters.items[index + 1], span),
                              target->parameters.items[index]->type, &body);
    Expression *call = ir_call(module, target, span, arguments);
    Statement *exit = ir_statement(module, STATEMENT_RETURN, span);
    if (call->type->kind == TYPE_VOID)
        ir_append(module, &body, ir_evaluate(module, call));
    else
        exit->value =
            reinterpret_value(module, ir_spill(module, &body, "result", call), dispatcher->result, &body);
    ir_append(module, &body, exit);
    return body;
}

static void define_dispatcher(const Linker *linker, Sema *sema, const Instance *dispatcher)
{
    static const char condition[] = "the pointer is to a __device__ function";
    Module *module = sema->module;
    Function *function = dispatcher->function;
    const TargetList targets = find_targets(linker, sema, dispatcher);
    Statement *choice = ir_statement(module, STATEMENT_SWITCH, function->span);
    choice->value = ir_read(module, function->parameters.items[0], function->span);
    for (size_t index = 0; index < targets.count; index++) {
        const PointerTarget *target = &targets.items[index];
        Function *callee = use_function(target->unit, target->function, NO_SPAN)->function;
        Case option = {.body = forward_call(module, function, callee), .span = function->span};
        LIST_PUSH(sema->context, &option.labels, (Scalar){.bits = target->value});
        LIST_PUSH(sema->context, &choice->cases, option);
    }
    Expression *operands[] = {ir_bool(module, false, function->span),
                              ir_string(module, condition, strlen(condition), function->span)};
    ir_append(module, &function->body, choice);
    ir_append(module, &function->body,
              ir_evaluate(module, ir_builtin(module, BUILTIN_ASSERT, type_scalar(TYPE_VOID), function->span,
                                             COUNT_OF(operands), operands)));
}

void define_dispatchers(Linker *linker)
{
    for (size_t number = 0; number < linker->units.count; number++) {
        Sema *unit = linker->units.items[number];
        for (size_t index = 0; index < unit->dispatchers.count; index++)
            if (unit->dispatchers.items[index]->is_needed)
                define_dispatcher(linker, unit, unit->dispatchers.items[index]);
    }
}
