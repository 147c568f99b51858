/* Shared variables, as the source targets can declare them.
 *
 * OpenCL and Metal allow them only in a kernel, so they all move there. That suits CUDA too: the clones of
 * a helper must share one instance, and the order of declaration decides the layout. CUDA also has a single
 * dynamic area, which several arrays must divide among themselves, and for that they need their counts.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lifting.h"
#include "passes/lower/lower.h"

static bool is_shared(const Variable *variable)
{
    return variable->storage == STORAGE_SHARED;
}

void hoist_shared_variables(Module *module)
{
    lift_variables(module, &(LiftedVariables){.select = is_shared});
}

/* Dynamic arrays come last in a footprint. */
static size_t first_dynamic_slot(const Footprint *footprint)
{
    size_t index = 0;
    while (index < footprint->slots.count && !variable_is_dynamic(footprint->slots.items[index].variable))
        index++;
    return index;
}

/* ---- Counts ---- */

typedef struct {
    Module *module;
    Map counts; /* a dynamic array -> the lifted variable for its count */
    Map arrays; /* the variable for a count -> its array */
} Counts;

static void note_count(Expression *expression, void *data)
{
    Counts *counts = data;
    if (expression->kind == EXPRESSION_COUNT)
        map_add(counts->module->context, &counts->arrays, expression->variable);
}

static const char *count_name(const Module *module, const Variable *array)
{
    return context_format(module->context, "%s_count", array->name);
}

static void add_kernel_counts(Module *module, Function *kernel)
{
    const Footprint *footprint = &kernel->footprint;
    size_t first = first_dynamic_slot(footprint);
    if (first == footprint->slots.count)
        return;
    Counts counted = {.module = module};
    FunctionList functions = reachable_functions(module->context, kernel);
    for (size_t index = 0; index < functions.count; index++)
        visit_block(&functions.items[index]->body, &(Visitor){.expression = note_count, .data = &counted});
    for (size_t index = first; index < footprint->slots.count; index++) {
        Variable *array = footprint->slots.items[index].variable;
        bool places_another =
            module->capabilities->has_one_dynamic_area && index + 1 < footprint->slots.count;
        if (array->formula || !(places_another || map_get(&counted.arrays, array)))
            continue;
        Variable *count = add_parameter(module, kernel, count_name(module, array), type_scalar(TYPE_UINT));
        count->implicit = IMPLICIT_COUNT;
        count->subject = array;
        count->is_temporary = true;
    }
}

void add_count_parameters(Module *module)
{
    for (size_t index = 0; index < module->functions.count; index++)
        if (module->functions.items[index]->is_kernel)
            add_kernel_counts(module, module->functions.items[index]);
}

static void read_count(Expression *expression, void *data)
{
    if (expression->kind != EXPRESSION_COUNT)
        return;
    Counts *counts = data;
    Module *module = counts->module;
    Variable *array = expression->variable, *count = map_get(&counts->counts, array);
    if (!count) {
        count = ir_temporary(module, count_name(module, array), expression->type, array->span);
        map_put(module->context, &counts->counts, array, count);
        map_put(module->context, &counts->arrays, count, array);
    }
    *expression = *ir_read(module, count, expression->span);
}

/* A formula is evaluated on entry, before the kernel can assign to the parameters that it reads. */
static Variable *provide_count(Function *kernel, Variable *count, Block *prologue, void *data)
{
    Counts *counts = data;
    Module *module = counts->module;
    const Variable *array = map_get(&counts->arrays, count);
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (kernel->parameters.items[index]->subject == array)
            return kernel->parameters.items[index];
    Expression *value = ir_convert(module, ir_copy_expression(module, array->formula, NULL), count->type);
    Variable *local = add_local(module, prologue, count->name, count->type, value);
    local->qualifiers = QUALIFIER_CONST;
    return local;
}

void resolve_counts(Module *module)
{
    Counts counts = {.module = module};
    visit_module(module, &(Visitor){.expression = read_count, .data = &counts});
    lift_variables(
        module, &(LiftedVariables){.variables = &counts.arrays, .provide = provide_count, .data = &counts});
}

/* ---- One dynamic area ---- */

/* The offset of the array after `slot`. `offset` holds that of `slot` itself, or is NULL if that is zero. */
static Expression *offset_after(Module *module, const SharedSlot *slot, Variable *offset)
{
    uint64_t element_size = slot->variable->type->element->size, align = slot[1].align;
    Expression *end = ir_count(module, slot->variable, NO_SPAN);
    if (element_size > 1)
        end = ir_binary(module, OPERATION_MULTIPLY, end, uint_constant(module, element_size));
    if (offset)
        end = ir_binary(module, OPERATION_ADD, value_of(module, offset), end);
    if (element_size % align == 0)
        return end;
    end = ir_binary(module, OPERATION_ADD, end, uint_constant(module, align - 1));
    end = ir_binary(module, OPERATION_DIVIDE, end, uint_constant(module, align));
    return ir_binary(module, OPERATION_MULTIPLY, end, uint_constant(module, align));
}

static Variable *provide_part(Function *kernel, Variable *array, Block *prologue, void *data)
{
    (void)kernel, (void)prologue;
    return map_get(data, array);
}

static void partition_kernel_area(Module *module, Function *kernel)
{
    Footprint *footprint = &kernel->footprint;
    size_t first = first_dynamic_slot(footprint);
    if (footprint->slots.count - first < 2)
        return;
    const Type *bytes = type_array(&module->types, type_scalar(TYPE_UCHAR), 0);
    Variable *area = ir_variable(module, "dynamic_shared", bytes, STORAGE_SHARED, kernel->span);
    LIST_PUSH(module->context, &module->variables, area);
    Block prologue = {0};
    Map parts = {0};
    Variable *offset = NULL;
    for (size_t index = first; index < footprint->slots.count; index++) {
        const SharedSlot *slot = &footprint->slots.items[index];
        Variable *array = slot->variable;
        Expression *start = ir_decay(module, ir_place(module, area, NO_SPAN));
        if (index > first) {
            const char *name = context_format(module->context, "%s_offset", array->name);
            offset = add_local(module, &prologue, name, type_scalar(TYPE_UINT),
                               offset_after(module, slot - 1, offset));
            offset->qualifiers = QUALIFIER_CONST;
            start = ir_offset(module, start, value_of(module, offset));
        }
        const Type *pointer = lifted_pointer_type(&module->types, array);
        map_put(module->context, &parts, array,
                add_local(module, &prologue, array->name, pointer, ir_convert(module, start, pointer)));
    }
    /* Shared variables have been hoisted, so the kernel is all that has to change. */
    lift_variables_in_kernel(
        module, kernel, &(LiftedVariables){.variables = &parts, .provide = provide_part, .data = &parts});
    prepend_block(module, &kernel->body, prologue);
    footprint->slots.items[first].variable = area;
    footprint->slots.count = first + 1;
}

void partition_dynamic_area(Module *module)
{
    for (size_t index = 0; index < module->functions.count; index++)
        if (module->functions.items[index]->is_kernel)
            partition_kernel_area(module, module->functions.items[index]);
}
