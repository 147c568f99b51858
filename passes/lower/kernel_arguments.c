/* Kernel arguments that a target cannot take as they are.
 *
 * Metal gives thread indices only to a kernel, as parameters, so they are handed down to the helpers that ask
 * for them. It takes no value parameters either: each becomes a reference to a constant, copied into a local
 * if the kernel assigns to it or takes its address. A struct gets that copy on OpenCL too, since PoCL gives
 * all the threads of a block the same one.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lifting.h"
#include "passes/lower/lower.h"
#include "passes/lower/usage.h"

/* ---- Thread indices ---- */

enum { COORDINATE_TOTAL = COORDINATE_LANE + 1 };

typedef struct {
    Module *module;
    Variable *indices[COORDINATE_TOTAL];
} ThreadIndices;

static void read_index(Expression *expression, void *data)
{
    if (expression->kind != EXPRESSION_COORDINATE)
        return;
    const ThreadIndices *all = data;
    Expression *index = ir_read(all->module, all->indices[expression->coordinate], expression->span);
    *expression = *ir_lane(all->module, index, expression->axis);
}

static Variable *provide_index(Function *kernel, Variable *index, Block *prologue, void *module)
{
    (void)prologue;
    Variable *parameter = add_parameter(module, kernel, index->name, index->type);
    parameter->is_temporary = true;
    parameter->passing = PASSING_COORDINATE;
    parameter->coordinate = index->coordinate;
    return parameter;
}

void pass_thread_indices(Module *module)
{
    ThreadIndices all = {.module = module};
    Map variables = {0};
    const Type *word = type_scalar(TYPE_UINT);
    for (Coordinate coordinate = 0; (int)coordinate < COORDINATE_TOTAL; coordinate++) {
        const Type *type = coordinate == COORDINATE_LANE ? word : type_vector(&module->types, word, 3);
        all.indices[coordinate] = ir_temporary(module, coordinate_name(coordinate), type, NO_SPAN);
        all.indices[coordinate]->coordinate = coordinate;
        map_add(module->context, &variables, all.indices[coordinate]);
    }
    visit_module(module, &(Visitor){.expression = read_index, .data = &all});
    lift_variables(module,
                   &(LiftedVariables){.variables = &variables, .provide = provide_index, .data = module});
}

/* ---- Values ---- */

typedef struct {
    Module *module;
    Map references; /* a value parameter -> the reference that replaces it */
} References;

static void read_reference(Expression *expression, void *data)
{
    References *references = data;
    Variable *reference = expression->kind == EXPRESSION_VARIABLE
                              ? map_get(&references->references, expression->variable)
                              : NULL;
    if (reference)
        *expression =
            *ir_dereference(references->module, ir_read(references->module, reference, expression->span));
}

static bool is_value(const Variable *parameter)
{
    return parameter->storage != STORAGE_SHARED && parameter->type->kind != TYPE_POINTER;
}

static bool is_struct(const Variable *parameter)
{
    return parameter->type->kind == TYPE_STRUCT;
}

/* Each chosen parameter that the kernel may change becomes a local, initialized from a new parameter. */
static void copy_changed_parameters(Module *module, Function *kernel,
                                    bool (*is_chosen)(const Variable *parameter))
{
    UsageTable usage = find_usage(module->context, kernel);
    Block copies = {0};
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        Variable *local = kernel->parameters.items[index];
        if (!is_chosen(local) || !usage_may_change(usage_of(&usage, local)))
            continue;
        const char *name = context_format(module->context, "%s_argument", local->name);
        Variable *parameter = ir_variable(module, name, local->type, STORAGE_PARAMETER, local->span);
        parameter->is_temporary = true;
        kernel->parameters.items[index] = parameter;
        local->storage = STORAGE_LOCAL;
        ir_append(module, &copies, ir_declare(module, local, value_of(module, parameter)));
    }
    prepend_block(module, &kernel->body, copies);
}

void copy_struct_arguments(Module *module)
{
    const FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++)
        copy_changed_parameters(module, kernels.items[index], is_struct);
}

static void make_references(Module *module, Function *kernel)
{
    References references = {.module = module};
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        const Variable *value = kernel->parameters.items[index];
        if (!is_value(value))
            continue;
        const Type *type = type_pointer(&module->types, value->type, SPACE_CONSTANT, 0);
        Variable *reference = ir_variable(module, value->name, type, STORAGE_PARAMETER, value->span);
        reference->is_temporary = value->is_temporary;
        reference->passing = PASSING_REFERENCE;
        kernel->parameters.items[index] = reference;
        map_put(module->context, &references.references, value, reference);
    }
    visit_block(&kernel->body, &(Visitor){.expression = read_reference, .data = &references});
}

void pass_values_by_reference(Module *module)
{
    const FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++) {
        copy_changed_parameters(module, kernels.items[index], is_value);
        make_references(module, kernels.items[index]);
    }
}
