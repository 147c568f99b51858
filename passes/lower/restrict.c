/* Dropping `restrict` where a vendor's compiler would take it to promise more than it does.
 *
 * Compilers built on LLVM read `restrict` as a promise that no call touches the memory, a barrier included,
 * and may then keep a value in a register while another thread changes it. So in a function that waits for
 * other threads, the promise stays only on memory that is not written.
 *
 * NVIDIA's compiler uses the read-only cache for a load that may go through a `restrict` pointer, even if it
 * may also go through another, as in `c ? a[i] : b[i]`, and then misses the kernel's own stores. It merges
 * loads like that by itself. So the promise also goes wherever another buffer is read that may change.
 */
#include "ir/query.h"
#include "passes/lower/lower.h"
#include "passes/metadata/pack.h"

static bool is_restrict(const Variable *variable)
{
    return variable->qualifiers & QUALIFIER_RESTRICT;
}

static void drop_restrict(Variable *variable)
{
    variable->qualifiers &= ~(unsigned)QUALIFIER_RESTRICT;
}

/* ---- In kernels that read memory that may change ---- */

static void drop_from_local(Statement *statement, void *data)
{
    (void)data;
    if (statement->variable)
        drop_restrict(statement->variable);
}

/* We do not track which buffer a helper's parameter or a local points to, so they all lose `restrict`. */
static void drop_inside(const Module *module, const Function *kernel)
{
    FunctionList functions = reachable_functions(module->context, kernel);
    for (size_t index = 0; index < functions.count; index++) {
        const Function *function = functions.items[index];
        for (size_t position = 0; function != kernel && position < function->parameters.count; position++)
            drop_restrict(function->parameters.items[position]);
        visit_block(&function->body, &(Visitor){.statement = drop_from_local});
    }
}

static void weaken_beside_changing_loads(const Module *module, const Function *kernel,
                                         const BufferAccess *access)
{
    Variable *const *parameters = kernel->parameters.items;
    size_t count = kernel->parameters.count, changing_count = 0, last_changing = 0;
    bool writes_overlappable = false;
    for (size_t index = 0; index < count; index++)
        writes_overlappable |= access[index].is_written && !is_restrict(parameters[index]);
    for (size_t index = 0; index < count; index++)
        if (access[index].is_read &&
            (access[index].is_written || (writes_overlappable && !is_restrict(parameters[index])))) {
            changing_count++;
            last_changing = index;
        }
    if (changing_count == 0)
        return;
    for (size_t index = 0; index < count; index++)
        if (access[index].is_read && (changing_count > 1 || index != last_changing))
            drop_restrict(parameters[index]);
    drop_inside(module, kernel);
}

/* ---- Across barriers ---- */

typedef struct {
    Map waiting; /* the functions that reach a barrier or a fence */
    bool waits;
} Waits;

static void note_wait(Expression *expression, void *data)
{
    Waits *waits = data;
    if (expression->kind == EXPRESSION_CALL)
        waits->waits |= map_get(&waits->waiting, expression->callee) != NULL;
    else if (expression->kind == EXPRESSION_BUILTIN)
        waits->waits |= expression_has_effect(expression, EFFECT_BARRIER) ||
                        expression_has_effect(expression, EFFECT_FENCE) ||
                        expression->builtin == BUILTIN_WARP_BARRIER;
}

static bool is_writable_by_others(const Variable *variable)
{
    const Type *type = variable->type;
    return is_restrict(variable) && type->kind == TYPE_POINTER && type->space != SPACE_PRIVATE &&
           !(type->qualifiers & QUALIFIER_CONST);
}

static void weaken_local(Statement *statement, void *data)
{
    (void)data;
    if (statement->variable && is_writable_by_others(statement->variable))
        drop_restrict(statement->variable);
}

/* `access` is NULL for a helper. */
static void weaken_function(const Function *function, const BufferAccess *access)
{
    for (size_t index = 0; index < function->parameters.count; index++) {
        Variable *parameter = function->parameters.items[index];
        if (is_writable_by_others(parameter) && (!access || access[index].is_written))
            drop_restrict(parameter);
    }
    visit_block(&function->body, &(Visitor){.statement = weaken_local});
}

void weaken_restrict(Module *module)
{
    Waits waits = {0};
    for (size_t index = 0; index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        const BufferAccess *access = function->is_kernel ? infer_buffer_access(module, function) : NULL;
        if (function->is_kernel)
            weaken_beside_changing_loads(module, function, access);
        waits.waits = false;
        visit_block(&function->body, &(Visitor){.expression = note_wait, .data = &waits});
        if (waits.waits) {
            map_add(module->context, &waits.waiting, function);
            weaken_function(function, access);
        }
    }
}
