/* The start of a symbolic execution: creates a symbol for each part of the launch that the question leaves
 * unspecified. */
#include "checker/group_copies.h"
#include "checker/prover/contents.h"
#include "ir/query.h"
#include "support/limits.h"

#include <string.h>

typedef struct {
    size_t reads[3];       /* of the thread's index along each axis */
    size_t thread_numbers; /* Each of these reads every axis once. */
} AxisReads;

static bool is_coordinate(const Expression *expression, Coordinate coordinate, unsigned axis)
{
    return expression->kind == EXPRESSION_COORDINATE && expression->coordinate == coordinate &&
           expression->axis == axis;
}

static bool is_binary(const Expression *expression, Operation operation)
{
    return expression->kind == EXPRESSION_BINARY && expression->operation == operation;
}

/* Whether it numbers the threads along the axes from `axis` on, as the libraries do. */
static bool is_thread_number(const Expression *expression, unsigned axis)
{
    if (axis == 2)
        return is_coordinate(expression, COORDINATE_THREAD, axis);
    if (!is_binary(expression, OPERATION_ADD) ||
        !is_coordinate(expression->operands[1], COORDINATE_THREAD, axis))
        return false;
    const Expression *rows = expression->operands[0];
    return is_binary(rows, OPERATION_MULTIPLY) &&
           is_coordinate(rows->operands[1], COORDINATE_BLOCK_SIZE, axis) &&
           is_thread_number(rows->operands[0], axis + 1);
}

static void note_axis(Expression *expression, void *data)
{
    AxisReads *found = data;
    found->thread_numbers += is_thread_number(expression, 0);
    for (unsigned axis = 0; axis < 3; axis++)
        found->reads[axis] += is_coordinate(expression, COORDINATE_THREAD, axis) ||
                              is_coordinate(expression, COORDINATE_GLOBAL, axis);
}

void kernel_axes(Context *context, const Function *kernel, bool used[3])
{
    const FunctionList functions = reachable_functions(context, kernel);
    AxisReads found = {0};
    for (size_t i = 0; i < functions.count; i++)
        visit_block(&functions.items[i]->body, &(Visitor){.expression = note_axis, .data = &found});
    /* Tiles and group copies number the threads along all the axes. That says nothing of the shape which a
     * kernel is meant for, if it names the axes itself elsewhere. */
    const size_t ignored = found.reads[0] > found.thread_numbers ? found.thread_numbers : 0;
    for (unsigned axis = 0; axis < 3; axis++)
        used[axis] = axis == 0 || found.reads[axis] > ignored;
}

static void add_fact(Executor *executor, Term *fact)
{
    if (fact != executor->terms->yes)
        LIST_PUSH(executor->context, &executor->facts, fact);
}

static Term *index_below(Executor *executor, Term *limit, bool is_varying)
{
    Term *index = term_symbol(executor->terms, 32, (Range){0, limit->range.high - 1}, is_varying);
    add_fact(executor, term_binary(executor->terms, TERM_LESS, index, limit));
    return index;
}

/* In a block of unknown shape, a thread's number is a product of unknowns. Masks depend on the number alone,
 * so a symbol stands for it, here and wherever the source spells it in the usual way. */
static void number_threads(Executor *executor, int64_t most)
{
    TermTable *terms = executor->terms;
    Term *number = executor->thread[2];
    for (unsigned axis = 2; axis-- > 0;)
        number = term_binary(terms, TERM_ADD,
                             term_binary(terms, TERM_MULTIPLY, number, executor->block_size[axis]),
                             executor->thread[axis]);
    executor->thread_number = executor->spelled_number = number;
    if (number->range.high < most || !reachable_effect(executor->context, executor->kernel, EFFECT_WARP))
        return;
    executor->thread_number = index_below(executor, term_constant(terms, 32, most), true);
    add_fact(executor, term_binary(terms, TERM_EQUAL, executor->thread_number, number));
}

static void open_geometry(Executor *executor, const Launch *launch)
{
    TermTable *terms = executor->terms;
    const Function *kernel = executor->kernel;
    int64_t most = kernel->maximum_threads && kernel->maximum_threads < LIMIT_BLOCK_THREADS
                       ? kernel->maximum_threads
                       : LIMIT_BLOCK_THREADS;
    bool is_used[3];
    kernel_axes(executor->context, kernel, is_used);
    executor->thread_total = term_constant(terms, 32, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t size = launch->block[axis];
        Range sizes = size ? (Range){size, size} : (Range){1, is_used[axis] ? most : 1};
        Range counts = {1, sizes.low > 1 ? (INT64_C(1) << 31) / sizes.low : INT32_MAX};
        executor->block_size[axis] = term_symbol(terms, 32, sizes, false);
        executor->grid_size[axis] = term_symbol(terms, 32, counts, false);
        executor->thread[axis] = index_below(executor, executor->block_size[axis], true);
        executor->block[axis] = index_below(executor, executor->grid_size[axis], false);
        executor->thread_total =
            term_binary(terms, TERM_MULTIPLY, executor->thread_total, executor->block_size[axis]);
    }
    number_threads(executor, most);
    executor->warp = term_with(terms, TERM_DIVIDE, executor->thread_number, WARP_SIZE);
    executor->lane = term_with(terms, TERM_REMAINDER, executor->thread_number, WARP_SIZE);
    executor->partner = term_symbol(terms, 32, (Range){0, WARP_SIZE - 1}, true);
    if (launch->block[0])
        return;
    add_fact(executor, term_with(terms, TERM_LESS, executor->thread_total, most + 1));
    executor->assumes[ASSUMED_WHOLE_WARPS] = kernel->needs_whole_warps;
    if (kernel->needs_whole_warps)
        add_fact(executor, term_with(terms, TERM_EQUAL,
                                     term_with(terms, TERM_REMAINDER, executor->thread_total, WARP_SIZE), 0));
}

static SymbolicValue open_argument(Executor *executor, const Variable *parameter, Argument given)
{
    const Type *type = parameter->type;
    SymbolicValue value = value_unknown(executor, type, false);
    symbolic_object(executor, parameter);
    if (type->kind == TYPE_POINTER) {
        SymbolicObject *buffer = symbolic_new_object(executor, parameter, type->space);
        buffer->is_buffer = true;
        value.parts[0] = term_constant(executor->terms, 64, 0);
        value.parts[1] = term_constant(executor->terms, OBJECT_WIDTH, buffer->number);
        return value;
    }
    for (size_t i = 0; given.bytes && i < value.count; i++) {
        const LayoutPart *leaf = &type_layout(executor, type)->items[i];
        int64_t bits = 0;
        memcpy(&bits, given.bytes + leaf->offset, leaf->type->size);
        if (leaf->type->kind != TYPE_POINTER)
            value.parts[i] = term_constant(executor->terms, value.parts[i]->width, bits);
    }
    return value;
}

static Term *fitted(Executor *executor, const Expression *expression);

/* The low 64 bits of the exact value that runtime/format/size_formula.c gives to this part of a formula, or
 * NULL for the operations that are not followed. */
static Term *unwrapped(Executor *executor, const Expression *expression)
{
    static const TermKind kinds[] = {[OPERATION_ADD] = TERM_ADD,
                                     [OPERATION_SUBTRACT] = TERM_SUBTRACT,
                                     [OPERATION_MULTIPLY] = TERM_MULTIPLY};
    if (expression->kind == EXPRESSION_LOAD || expression->kind == EXPRESSION_COORDINATE)
        return evaluate_index(executor, expression);
    /* A larger constant may stand for a negative one. */
    if (expression->kind == EXPRESSION_CONSTANT)
        return expression->constant.integer <= INT32_MAX ? evaluate_index(executor, expression) : NULL;
    if (expression->kind == EXPRESSION_CONVERT && type_is_integer(expression->type))
        return unwrapped(executor, expression->operands[0]);
    if (expression->kind != EXPRESSION_BINARY)
        return NULL;

    const Operation operation = expression->operation;
    if (operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER ||
        operation == OPERATION_SHIFT_RIGHT) {
        fitted(executor, expression->operands[0]);
        /* A quotient can overflow only if its divisor is negative. */
        return evaluate_index(executor, expression->operands[1])->range.low >= 0
                   ? evaluate_index(executor, expression)
                   : NULL;
    }
    if (operation >= COUNT_OF(kinds) || !kinds[operation])
        return NULL;
    Term *left = unwrapped(executor, expression->operands[0]),
         *right = unwrapped(executor, expression->operands[1]);
    return left && right ? term_binary(executor->terms, kinds[operation], left, right) : NULL;
}

/* The value of a part of a size formula that must fit its type. The runtime refuses a launch in which it does
 * not, so that is added as a fact. */
static Term *fitted(Executor *executor, const Expression *expression)
{
    Term *value = evaluate_index(executor, expression), *exact = unwrapped(executor, expression);
    if (exact)
        add_fact(executor, term_binary(executor->terms, TERM_EQUAL, value, exact));
    return value;
}

static void size_shared_variable(Executor *executor, const Variable *variable, uint32_t given)
{
    TermTable *terms = executor->terms;
    SymbolicObject *object = symbolic_object(executor, variable);
    object->bytes = term_constant(terms, 64, (int64_t)variable->type->size);
    if (!variable_is_dynamic(variable))
        return;
    int64_t stride = (int64_t)variable->type->element->size;
    Range counts = {0, LARGEST_SHARED_BYTES / stride};
    if (variable->formula) {
        Term *count = fitted(executor, variable->formula);
        add_fact(executor, term_in_range(terms, count, counts));
        object->count = term_resize(terms, count, 32, false);
    } else {
        object->is_sized_by_host = given == LAUNCH_DEFAULT_COUNT;
        object->count = object->is_sized_by_host ? term_symbol(terms, 32, counts, false)
                                                 : term_constant(terms, 32, given);
    }
    object->bytes = term_with(terms, TERM_MULTIPLY, term_resize(terms, object->count, 64, false), stride);
}

static void open_own_cells(Executor *executor)
{
    static const TypeKind kinds[FIRST_VARIABLE_CELL] = {
        [CELL_INTERVAL] = TYPE_UINT, [CELL_WARP_BARRIERS] = TYPE_ULONG, [CELL_BATCHES] = TYPE_UINT,
        [CELL_PENDING] = TYPE_UINT,  [CELL_HAS_OPEN_COPY] = TYPE_BOOL,  [CELL_GROUP_COPIES] = TYPE_ULONG};
    for (size_t cell = 0; cell < FIRST_VARIABLE_CELL; cell++) {
        const Type *type = type_scalar(kinds[cell]);
        const int64_t start = cell == CELL_INTERVAL ? executor->interval_count : 0;
        state_push_cell(executor, term_constant(executor->terms, type_width(type), start),
                        (CellOwner){.type = type});
    }
}

static bool orders_partially(const Expression *call)
{
    const bool is_warp_barrier = call->builtin == BUILTIN_WARP_BARRIER;
    if (is_warp_barrier && call->lane_rule != LANES_WHOLE_WARP && !warp_mask_is_full(call))
        return true;
    if (is_warp_barrier || expression_has_effect(call, EFFECT_BARRIER))
        return !(call->memory.fenced & FENCES_SHARED);
    return expression_has_effect(call, EFFECT_COPY);
}

void symbolic_run(Executor *executor, const Launch *launch)
{
    TermTable *terms = executor->terms;
    const Function *kernel = executor->kernel;
    const VariableList *parameters = &kernel->parameters;
    executor->iteration = term_constant(terms, 64, 0);
    executor->state.is_live = true;
    executor->interval_count = INTERVAL_UNLISTED + 1;
    symbolic_new_object(executor, NULL, SPACE_UNKNOWN);
    open_own_cells(executor);
    open_geometry(executor, launch);
    if (kernel->doubtful_pointer.file)
        symbolic_fail(executor, kernel->doubtful_pointer,
                      "this pointer is made from bytes that may be an address in shared memory");
    executor->has_handoffs = reaches_handoff(executor->context, kernel);
    executor->has_copies = reachable_effect(executor->context, kernel, EFFECT_COPY) != NULL;
    executor->has_group_copies = reachable_builtin(executor->context, kernel, starts_group_copy) != NULL;
    if (executor->has_copies)
        executor->rotation = term_symbol(terms, 32, (Range){0, LIMIT_BLOCK_THREADS - 1}, false);
    if (executor->has_group_copies)
        executor->copy_arguments = find_group_copy_arguments(executor->context, kernel);
    executor->has_partial_order = reachable_builtin(executor->context, kernel, orders_partially) != NULL;

    executor->arguments = NEW_ARRAY(executor->context, SymbolicValue, parameters->count);
    for (size_t i = 0; i < parameters->count; i++)
        if (variable_is_private(parameters->items[i]))
            executor->arguments[i] = open_argument(executor, parameters->items[i], launch->arguments[i]);
    executor->last_argument_object = executor->objects.count - 1;
    executor->first_run_serial = terms->count + 1;
    bind_parameters(executor, kernel, executor->arguments);
    for (size_t i = 0; i < kernel->footprint.slots.count; i++)
        size_shared_variable(executor, kernel->footprint.slots.items[i].variable, launch->shared_counts[i]);
    execute_body(executor, kernel, FIRST_VARIABLE_CELL);
    if (executor->state.is_live)
        executor->exit = symbolic_now(executor);
    contents_bound_tickets(executor);
}
