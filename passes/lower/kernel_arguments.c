/* Kernel arguments that a target cannot take as they are.
 *
 * Metal gives thread indices only to a kernel, as parameters, so they are handed down to the helpers that ask
 * for them. It takes no value parameters either: each becomes a reference to a constant, copied into a local
 * if the kernel assigns to it or takes its address. A struct gets that copy on OpenCL too, since PoCL gives
 * all the threads of a block the same one.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/ambient.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "passes/lower/usage.h"

enum { COORDINATE_TOTAL = COORDINATE_LANE + 1 };

typedef struct {
    Module *module;
    Map *roles;
    Variable *indices[COORDINATE_TOTAL];
    Map index_roles;
} Arguments;

static void read_index(Expression *expression, void *data)
{
    if (expression->kind != EXPRESSION_COORDINATE)
        return;
    Arguments *arguments = data;
    Expression *index =
        ir_read(arguments->module, arguments->indices[expression->coordinate], expression->span);
    *expression = *ir_lane(arguments->module, index, expression->axis);
}

static Variable *provide_index(Function *kernel, Variable *index, Block *prologue, void *data)
{
    (void)prologue;
    Arguments *arguments = data;
    Variable *parameter = add_parameter(arguments->module, kernel, index->name, index->type);
    parameter->is_temporary = true;
    map_put(arguments->module->context, arguments->roles, parameter, map_get(&arguments->index_roles, index));
    return parameter;
}

static void pass_indices(Arguments *arguments)
{
    Module *module = arguments->module;
    const Type *word = type_scalar(TYPE_UINT);
    for (Coordinate coordinate = 0; (int)coordinate < COORDINATE_TOTAL; coordinate++) {
        const Type *type = coordinate == COORDINATE_LANE ? word : type_vector(&module->types, word, 3);
        arguments->indices[coordinate] = ir_temporary(module, coordinate_name(coordinate), type, NO_SPAN);
        ArgumentRole *role = NEW(module->context, ArgumentRole);
        role->coordinate = coordinate;
        map_put(module->context, &arguments->index_roles, arguments->indices[coordinate], role);
    }
    visit_module(module, &(Visitor){.expression = read_index, .data = arguments});
    pass_through_calls(
        module,
        &(Ambient){.variables = &arguments->index_roles, .provide = provide_index, .data = arguments});
}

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

/* Gives the parameter's name to a local copy of it, if the kernel may change it. */
static void copy_if_changed(Module *module, Variable **parameter, UsageTable *usage, Block *copies)
{
    Variable *local = *parameter;
    if (!usage_may_change(usage_of(usage, local)))
        return;
    const char *name = context_format(module->context, "%s_argument", local->name);
    *parameter = ir_variable(module, name, local->type, STORAGE_PARAMETER, local->span);
    (*parameter)->is_temporary = true;
    local->storage = STORAGE_LOCAL;
    ir_append(module, copies, ir_declare(module, local, value_of(module, *parameter)));
}

static void make_reference(References *references, Variable **parameter, Map *roles)
{
    static const ArgumentRole role = {.is_reference = true};
    Module *module = references->module;
    const Variable *value = *parameter;
    const Type *type = type_pointer(&module->types, value->type, SPACE_CONSTANT, 0);
    *parameter = ir_variable(module, value->name, type, STORAGE_PARAMETER, value->span);
    (*parameter)->is_temporary = value->is_temporary;
    map_put(module->context, roles, *parameter, &role);
    map_put(module->context, &references->references, value, *parameter);
}

static void lower_value_parameters(Module *module, Function *kernel, const Capabilities *target, Map *roles)
{
    UsageTable usage = find_usage(module->context, kernel);
    References references = {.module = module};
    Block copies = {0};
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        Variable **parameter = &kernel->parameters.items[index];
        TypeKind kind = (*parameter)->type->kind;
        if ((*parameter)->storage == STORAGE_SHARED || kind == TYPE_POINTER)
            continue;
        if (!target->has_value_parameters || kind == TYPE_STRUCT)
            copy_if_changed(module, parameter, &usage, &copies);
        if (!target->has_value_parameters)
            make_reference(&references, parameter, roles);
    }
    prepend_block(module, &kernel->body, copies);
    if (references.references.count)
        visit_block(&kernel->body, &(Visitor){.expression = read_reference, .data = &references});
}

void lower_kernel_arguments(Module *module, const Capabilities *target, Map *roles)
{
    if (!target->has_value_parameters || target->shares_struct_arguments) {
        FunctionList kernels = module_kernels(module);
        for (size_t index = 0; index < kernels.count; index++)
            lower_value_parameters(module, kernels.items[index], target, roles);
    }
    if (target->has_indices_as_parameters)
        pass_indices(&(Arguments){.module = module, .roles = roles});
}
