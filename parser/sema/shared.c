/* Shared variables: static, sized by a formula or by the launch, zeroed, bound, and CUDA's extern arrays. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/variables.h"

enum { METAL_BINDING_COUNT = 31, LARGEST_FORMULA = 256 };

Variable *new_shared_variable(Sema *sema, const Symbol *symbol, const Type *type)
{
    Variable *variable = ir_variable(sema->module, symbol->name, type, STORAGE_SHARED, symbol->span);
    show_to_debugger(sema, variable, symbol);
    const Instance *owner = sema->frame.instance;
    if (owner) {
        variable->owner = owner->function->name;
        variable->is_in_helper = !owner->is_kernel;
    }
    uint32_t align = declared_alignment(sema, symbol->declaration, symbol->declarator);
    variable->align = align > variable->align ? align : variable->align;

    const Attribute *binding = find_attribute(symbol->declaration, symbol->declarator, ATTRIBUTE_BINDING);
    int64_t index = -1;
    if (binding && (binding->arguments.count != 1 ||
                    check_integer_constant(sema, binding->arguments.items[0], "a binding", &index))) {
        if (index < 0 || index >= METAL_BINDING_COUNT)
            report(sema, DIAGNOSTIC_DECLARATION, binding->span, "a binding is one number from 0 to %d",
                   METAL_BINDING_COUNT - 1);
        else
            variable->metal_binding = (int)index;
    }
    LIST_PUSH(sema->context, &sema->variables, variable);
    return variable;
}

typedef struct {
    Sema *sema;
    size_t size;
    const Expression *offender;
} FormulaBuilder;

static bool is_launch_value(const Sema *sema, const Variable *variable)
{
    return variable && variable->storage == STORAGE_PARAMETER && sema->frame.instance->is_kernel &&
           !map_get(&sema->assigned, variable) && !map_get(&sema->addressed, variable);
}

/* Copies the expression in terms of values that are known at launch, with const variables replaced by their
 * values. NULL if that is impossible. */
static Expression *to_formula(FormulaBuilder *formula, const Expression *expression)
{
    Sema *sema = formula->sema;
    Scalar value;
    if (!type_is_floating(expression->type) && fold(sema, expression, &value) == FOLD_OK)
        return ir_constant(sema->module, expression->type, value, expression->span);
    formula->offender = expression;
    if (++formula->size > LARGEST_FORMULA ||
        (!type_is_integer(expression->type) && expression->type->kind != TYPE_BOOL))
        return NULL;
    const Variable *variable = expression_variable(expression);
    const Expression *known = variable ? map_get(&sema->known_values, variable) : NULL;
    if (known)
        return to_formula(formula, known);
    if (is_launch_value(sema, variable) ||
        (expression->kind == EXPRESSION_COORDINATE && expression->coordinate == COORDINATE_BLOCK_SIZE))
        return copy(sema, expression);
    if ((expression->kind < EXPRESSION_UNARY || expression->kind > EXPRESSION_CONVERT) &&
        !expression_is_builtin(expression, BUILTIN_MIN) && !expression_is_builtin(expression, BUILTIN_MAX))
        return NULL;
    Expression *result = copy(sema, expression);
    for (size_t index = 0; index < result->operand_count; index++)
        if (!(result->operands[index] = to_formula(formula, expression->operands[index])))
            return NULL;
    return result;
}

static Expression *check_formula(Sema *sema, Node *size)
{
    FormulaBuilder formula = {.sema = sema};
    Block effects = {0}, *outer = redirect_statements(sema, &effects);
    Expression *value = emit_value(sema, to_value(sema, size));
    Expression *result = to_formula(&formula, effects.count ? spill_value(sema, "value", value) : value);
    redirect_statements(sema, outer);
    if (result)
        return result;
    Diagnostic *error = report(sema, DIAGNOSTIC_CONSTANT, formula.offender->span,
                               "a shared array's size must be known at launch, and '%s' is not",
                               span_excerpt(sema->context, formula.offender->span));
    NOTE(sema, error, NO_SPAN,
         "a size may use integer constants, 'blockDim' and the kernel's integer parameters, while unchanged");
    return NULL;
}

/* The outermost dimension of a .k array may be a formula, which is then put in `*formula`. */
static const SourceType *shared_array(Sema *sema, const SourceType *element, const Derivation *dimension,
                                      Expression **formula)
{
    int64_t count = 0;
    if (dimension->size) {
        Node *size = check_unevaluated(sema, dimension->size);
        if (size && sema->rules->has_shared_extensions && is_typed(size) && is_integer(size->type) &&
                    varies(sema, size)
                ? !(*formula = check_formula(sema, size))
                : !positive_size(sema, size, &count))
            return NULL;
    }
    return array_of(sema, element, (uint64_t)count, dimension->span);
}

static bool is_zero_list(Sema *sema, const Syntax *initializer)
{
    if (initializer->kind != SYNTAX_BRACES)
        return false;
    while (initializer->kind == SYNTAX_BRACES && initializer->list.count == 1)
        initializer = initializer->list.items[0];
    if (initializer->kind == SYNTAX_BRACES)
        return !initializer->list.count;
    if (initializer->kind != SYNTAX_NUMBER)
        return false;
    const Node *zero = check_expression(sema, initializer);
    return zero && zero->value.bits == 0;
}

static void apply_initializer(Sema *sema, Variable *variable, const Syntax *initializer)
{
    variable->is_zeroed = sema->rules->has_shared_extensions && is_zero_list(sema, initializer);
    if (variable->is_zeroed)
        return;
    Diagnostic *error = report(sema, DIAGNOSTIC_DECLARATION, initializer->span,
                               sema->rules->has_shared_extensions
                                   ? "a shared variable's initializer can only be '{0}' or '{}'"
                                   : "a shared variable cannot have an initializer");
    NOTE(sema, error, NO_SPAN, "let the threads store the values, and then wait at a barrier");
}

/* A `shared` that qualifies the variable itself, rather than what it points to. */
bool declares_shared(const Symbol *symbol, const SourceType *base)
{
    if (has_word(symbol, WORD_IN_SHARED))
        return true;
    for (size_t index = 0; index < symbol->declarator->derivations.count; index++) {
        const Derivation *derivation = &symbol->declarator->derivations.items[index];
        if (derivation->kind != DERIVE_ARRAY)
            return derivation->words & WORD_SHARED;
    }
    return base->space == SPACE_SHARED;
}

void define_shared(Sema *sema, Symbol *symbol, const SourceType *base)
{
    const Declarator *declarator = symbol->declarator;
    check_attributes(sema, symbol->declaration, declarator,
                     1U << ATTRIBUTE_ALIGNED | 1U << ATTRIBUTE_BINDING);
    bool is_array = declarator->derivations.count && declarator->derivations.items[0].kind == DERIVE_ARRAY;
    bool is_external = (symbol->declaration->specifiers.words & WORD_EXTERN) && sema->is_cplusplus;
    const SourceType *type = apply_declarator(sema, base, declarator, is_array);
    Expression *formula = NULL;
    if (type && is_array)
        type = shared_array(sema, type, declarator->derivations.items, &formula);
    if (!type)
        return;
    bool is_dynamic = is_unsized(type) && (is_external || sema->rules->has_shared_extensions);
    if (!require_complete(sema, is_dynamic ? type->element : type, symbol->span))
        return;
    Variable *variable = new_shared_variable(sema, symbol, lower_type(sema, type, symbol->span));
    variable->qualifiers = type->qualifiers;
    variable->align = type->align > variable->align ? type->align : variable->align;
    variable->formula = formula;
    if (declarator->initializer)
        apply_initializer(sema, variable, declarator->initializer);
    if (is_external && is_dynamic)
        LIST_PUSH(sema->context, &sema->external_arrays, variable);
    symbol->variable = variable;
    symbol->type = type;
}

/* ---- All the extern arrays that one kernel reaches start at one address, so they become one array. ---- */

typedef struct {
    Module *module;
    Map leaders; /* Union-find: each extern array -> its parent in its group. */
} Merger;

static Variable *leader_of(const Merger *merger, const Variable *array)
{
    Variable *leader = map_get(&merger->leaders, array);
    while (leader && leader != array) {
        array = leader;
        leader = map_get(&merger->leaders, array);
    }
    return leader;
}

static void join_arrays(Merger *merger, const Function *kernel)
{
    VariableList reached = reachable_variables(merger->module->context, kernel);
    Variable *leader = NULL;
    for (size_t index = 0; index < reached.count; index++) {
        Variable *other = leader_of(merger, reached.items[index]);
        if (!other || !(leader = leader ? leader : other))
            continue;
        map_put(merger->module->context, &merger->leaders, other, leader);
        leader->align = other->align > leader->align ? other->align : leader->align;
    }
}

static void redirect_element(Expression *element, void *data)
{
    Merger *merger = data;
    Module *module = merger->module;
    Expression *array = element->kind == EXPRESSION_ELEMENT ? element->operands[0] : NULL;
    Variable *leader =
        array && array->kind == EXPRESSION_VARIABLE ? leader_of(merger, array->variable) : NULL;
    if (!leader || leader == array->variable)
        return;
    if (leader->type == array->type && leader->qualifiers == array->variable->qualifiers) {
        array->variable = leader;
        return;
    }
    const Type *pointer =
        type_pointer(&module->types, element->type, SPACE_SHARED, array->variable->qualifiers);
    Expression *start = ir_convert(module, ir_decay(module, ir_place(module, leader, array->span)), pointer);
    Expression *place = ir_dereference(module, ir_offset(module, start, element->operands[1]));
    place->span = element->span;
    *element = *place;
}

void merge_external_arrays(Sema *sema, const FunctionList *kernels)
{
    if (sema->external_arrays.count < 2)
        return;
    Merger merger = {.module = sema->module};
    for (size_t index = 0; index < sema->external_arrays.count; index++)
        map_put(sema->context, &merger.leaders, sema->external_arrays.items[index],
                sema->external_arrays.items[index]);
    for (size_t index = 0; index < kernels->count; index++)
        join_arrays(&merger, kernels->items[index]);
    for (size_t index = 0; index < sema->external_arrays.count; index++) {
        Variable *array = sema->external_arrays.items[index], *leader = leader_of(&merger, array);
        if (leader != array)
            LIST_PUSH(sema->context, &leader->aliases, array);
    }
    for (size_t index = 0; index < sema->functions.count; index++)
        visit_block(&sema->functions.items[index]->function->body,
                    &(Visitor){.expression = redirect_element, .data = &merger});
}
