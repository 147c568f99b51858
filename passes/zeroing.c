/* Zeroing: `shared T a[N] = {0};` as code that every target can run.
 *
 * No target initialises shared memory, so each kernel starts by clearing the zeroed variables that it can
 * reach. The threads take the elements in turn, and one barrier follows the last variable.
 *
 * Needs:  address spaces.
 * Gives:  a prologue in each kernel. `is_zeroed` stays set, for the metadata. Each statement of the
 *         prologue has the span of a zeroed variable, by which the code for a debugger knows it.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/passes.h"

typedef struct {
    Module *module;
    const Function *kernel;
    Variable *variable;
    const Type *unit; /* what one thread clears at a time */
    Span span;
} Fill;

/* A struct is cleared in words, so that the threads share the work on a large one and every byte of a union
 * is cleared. */
static const Type *clearing_unit(const Type *type)
{
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT ? type_integer(type->align < 4 ? type->align : 4, false) : type;
}

static Expression *unsigned_constant(const Fill *fill, uint64_t value)
{
    return ir_integer(fill->module, type_scalar(TYPE_UINT), (int64_t)value, fill->span);
}

static Expression *unit_count(const Fill *fill)
{
    const Type *type = fill->variable->type;
    if (!variable_is_dynamic(fill->variable))
        return unsigned_constant(fill, type->size / fill->unit->size);
    Expression *count = ir_count(fill->module, fill->variable, fill->span);
    const uint64_t units_per_row = type->element->size / fill->unit->size;
    return units_per_row == 1
               ? count
               : ir_binary(fill->module, OPERATION_MULTIPLY, count, unsigned_constant(fill, units_per_row));
}

static Statement *clear_unit(const Fill *fill, Expression *index)
{
    Module *module = fill->module;
    Expression *place = ir_place(module, fill->variable, fill->span);
    if (place->type->kind == TYPE_ARRAY && place->type->element == fill->unit) {
        place = ir_element(module, place, index);
    } else if (place->type != fill->unit) {
        Expression *start =
            place->type->kind == TYPE_ARRAY ? ir_decay(module, place) : ir_address(module, place);
        const Type *flat = type_pointer(&module->types, fill->unit, SPACE_SHARED, start->type->qualifiers);
        place = ir_dereference(module, ir_offset(module, ir_convert(module, start, flat), index));
    }
    return ir_store(module, place, ir_zero(module, fill->unit, fill->span));
}

static Statement *clear_in_a_loop(const Fill *fill, Expression *thread, Expression *count)
{
    Module *module = fill->module;
    Variable *index = ir_variable(module, "i", type_scalar(TYPE_UINT), STORAGE_LOCAL, fill->span);
    Statement *loop = ir_statement(module, STATEMENT_LOOP, fill->span);
    loop->value = ir_binary(module, OPERATION_LESS, ir_read(module, index, fill->span), count);
    ir_append(module, &loop->body, clear_unit(fill, ir_read(module, index, fill->span)));
    Expression *next = ir_binary(module, OPERATION_ADD, ir_read(module, index, fill->span),
                                 ir_thread_total(module, fill->kernel, fill->span));
    ir_append(module, &loop->step, ir_assign(module, index, next));

    Statement *scope = ir_statement(module, STATEMENT_BLOCK, fill->span);
    ir_append(module, &scope->body, ir_declare(module, index, thread));
    ir_append(module, &scope->body, loop);
    return scope;
}

static Statement *clear_variable(const Fill *fill)
{
    Module *module = fill->module;
    Expression *thread = ir_thread_number(module, fill->kernel, fill->span), *count = unit_count(fill);
    const uint64_t threads = kernel_thread_count(fill->kernel);
    if (count->kind != EXPRESSION_CONSTANT || count->constant.bits > (threads ? threads : 1))
        return clear_in_a_loop(fill, thread, count);
    if (count->constant.bits == threads)
        return clear_unit(fill, thread);
    Statement *guard = ir_if(module, ir_binary(module, OPERATION_LESS, thread, count));
    ir_append(module, &guard->body, clear_unit(fill, ir_copy_expression(module, thread, NULL)));
    return guard;
}

static void add_prologue(Module *module, Function *kernel)
{
    const VariableList variables = reachable_variables(module->context, kernel);
    Block body = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable *variable = variables.items[i];
        if (variable->is_zeroed)
            ir_append(module, &body,
                      clear_variable(
                          &(Fill){module, kernel, variable, clearing_unit(variable->type), variable->span}));
    }
    if (body.count) {
        ir_append(module, &body, ir_barrier(module, LIST_LAST(&body)->span));
        ir_append_block(module, &body, &kernel->body);
        kernel->body = body;
    }
}

void zero_shared_memory(Module *module)
{
    const FunctionList kernels = module_kernels(module);
    for (size_t i = 0; i < kernels.count; i++)
        add_prologue(module, kernels.items[i]);
}
