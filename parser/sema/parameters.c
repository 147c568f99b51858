/* Parameters get their variables. A kernel's pointers are buffers, or dynamic shared arrays. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/variables.h"

/* Whether something of this name is assigned to, or has its address taken, anywhere in the tree. */
static bool modifies(const Syntax *syntax, Name name)
{
    if (!syntax)
        return false;
    SyntaxKind kind = syntax->kind;
    if (kind == SYNTAX_ASSIGN || kind == SYNTAX_UPDATE || kind == SYNTAX_PREFIX || kind == SYNTAX_POSTFIX ||
        kind == SYNTAX_ADDRESS) {
        const Syntax *target = without_parentheses(syntax->first);
        if (target->kind == SYNTAX_NAME && target->path->name == name)
            return true;
    }
    for (size_t index = 0; kind == SYNTAX_DECLARATION && index < syntax->declaration->declarators.count;
         index++)
        if (modifies(syntax->declaration->declarators.items[index]->initializer, name))
            return true;
    for (size_t index = 0; index < syntax->list.count; index++)
        if (modifies(syntax->list.items[index], name))
            return true;
    return modifies(syntax->first, name) || modifies(syntax->second, name) || modifies(syntax->third, name) ||
           modifies(syntax->fourth, name);
}

/* Returns the array. The name stands for its address, or for a copy of that if the body changes it. */
static Variable *declare_shared_parameter(Sema *sema, Symbol *symbol, const Syntax *body)
{
    Module *module = sema->module;
    const Type *pointer = symbol->variable->type;
    bool is_untyped = pointer->element->kind == TYPE_VOID;
    const SourceType *type = array_of(
        sema, is_untyped ? basic_type(sema, SOURCE_UNSIGNED_CHAR) : symbol->type->element, 0, symbol->span);
    if (!type)
        return symbol->variable;
    Variable *array = new_shared_variable(sema, symbol, lower_type(sema, type, symbol->span));
    array->qualifiers = pointer->qualifiers;
    symbol->is_decayed = !is_untyped && !modifies(body, symbol->name);
    if (symbol->is_decayed) {
        symbol->type = type;
        return symbol->variable = array;
    }
    symbol->variable = ir_variable(module, symbol->name, pointer, STORAGE_LOCAL, symbol->span);
    show_to_debugger(sema, symbol->variable, symbol);
    Expression *start = ir_convert(module, ir_decay(module, ir_place(module, array, symbol->span)), pointer);
    emit(sema, ir_declare(module, symbol->variable, start));
    return array;
}

/* The host needs the layout of every type that can be reached from a kernel's parameter. */
static void complete_reachable(Sema *sema, const SourceType *type, Map *seen)
{
    while (type->element && !type->record)
        type = type->element;
    if (!type->record || !map_add(sema->context, seen, type->record) || seen->count > LIMIT_CALL_DEPTH)
        return;
    Errors errors = begin_tentative(sema);
    bool is_complete = complete_record(sema, type->record);
    end_tentative(sema, errors);
    if (!is_complete && type->record->failure && seen->count == 1)
        repeat_failure(sema, type->record->failure);
    for (size_t index = 0; is_complete && index < type->record->parts.count; index++)
        complete_reachable(sema, type->record->parts.items[index]->type, seen);
}

static Variable *adapt_to_kernel(Sema *sema, const Instance *kernel, Symbol *symbol)
{
    Variable *variable = symbol->variable;
    const Type *type = variable->type;
    complete_reachable(sema, symbol->type, &(Map){0});
    if (type->kind == TYPE_POINTER && type->space == SPACE_SHARED)
        return declare_shared_parameter(sema, symbol, kernel->symbol->declaration->body);
    check_attributes(sema, symbol->declaration, symbol->declarator, 1U << ATTRIBUTE_ALIGNED);
    if (type->kind == TYPE_POINTER && type->space == SPACE_PRIVATE)
        report(sema, DIAGNOSTIC_ADDRESS_SPACE, symbol->span,
               "a kernel's parameter cannot point to private memory");
    if (type->kind == TYPE_POINTER && type->space == SPACE_UNKNOWN)
        variable->type = type_pointer(&sema->module->types, type->element, SPACE_GLOBAL, type->qualifiers);
    return variable;
}

static void apply_declared_attributes(Sema *sema, const Instance *kernel)
{
    const Symbol *symbol = kernel->symbol;
    for (const Symbol *other = map_get(&symbol->home->names, symbol->name); other && !sema->is_cplusplus;
         other = other->next)
        if (other->kind == SYMBOL_FUNCTION && !other->declaration->body)
            apply_kernel_attributes(sema, other, kernel->function);
    apply_kernel_attributes(sema, symbol, kernel->function);
}

void define_parameters(Sema *sema, Instance *instance)
{
    Variable **variables = instance->function->parameters.items;
    Symbol *self = map_get(&instance->scope->names, sema->names.self);
    instance->function->span = instance->symbol->span;
    if (instance->object) {
        instance->self = *variables++;
        instance->self->source_name = instance->self->name;
    }
    if (self && instance->object) {
        self->variable = instance->self;
        self->owner = instance;
    } else if (self) {
        map_put(sema->context, &instance->scope->names, self->name, NULL);
    }
    if (instance->is_kernel)
        apply_declared_attributes(sema, instance);
    for (size_t index = 0; index < instance->parameters.count; index++) {
        Symbol *symbol = instance->parameters.items[index];
        const Record *record = symbol->type->record;
        Variable *variable = symbol->variable = variables[index];
        symbol->owner = instance;
        variable->name =
            symbol->name && !symbol->pack
                ? symbol->name
                : intern(sema, context_format(sema->context, "%s_%zu",
                                              symbol->name ? symbol->name : "parameter", index + 1));
        variable->source_name = symbol->name ? variable->name : NULL;
        if (instance->object && variable->source_name == instance->self->source_name)
            instance->self->source_name = NULL;
        variable->span = symbol->span;
        variable->qualifiers =
            symbol->is_indirect || (record && record->has_mutable) ? 0 : symbol->type->qualifiers;
        symbol->name = symbol->name ? symbol->name : variable->name;
        if (instance->is_kernel)
            variables[index] = adapt_to_kernel(sema, instance, symbol);
    }
}
