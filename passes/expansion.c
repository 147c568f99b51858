/* Expansion: how large is a kernel once every call is replaced by its callee?
 *
 * A few lines can describe a vast program: sixty helpers that each call the one before twice. The stages
 * that inline or follow calls, and the vendors' compilers after them, rely on this pass to refuse it first.
 * Each function is measured once, from the measures of its callees.
 *
 * Needs:  callees listed before their callers.
 * Gives:  an error, or nothing. The IR is not changed.
 */
#include "ir/query.h"
#include "passes/passes.h"
#include "support/diagnostics.h"
#include "support/limits.h"

typedef struct {
    uint64_t nodes;
    uint64_t own_bytes, callee_bytes;
    uint64_t call_depth, statement_depth, tree_depth;
} InlinedSize;

typedef struct {
    Context *context;
    Map sizes;
    InlinedSize *current;
    const Function *function;
    uint64_t statement_depth;
} Measurer;

static void raise_to(uint64_t *value, uint64_t floor)
{
    *value = *value > floor ? *value : floor;
}

static void require_within(const Measurer *measurer, Span span, uint64_t value, int limit, const char *what)
{
    if (value > (uint64_t)limit)
        diagnose_fatal(measurer->context, DIAGNOSTIC_LIMIT, span,
                       "'%s', with the helpers that it calls, passes the limit of %d %s",
                       measurer->function->name, limit, what);
}

static void check_size(const Measurer *measurer, Span span)
{
    const InlinedSize *size = measurer->current;
    require_within(measurer, span, size->nodes, LIMIT_INLINED_NODES, "operations");
    require_within(measurer, span, size->call_depth, LIMIT_CALL_DEPTH, "nested calls");
    require_within(measurer, span, size->statement_depth, LIMIT_INLINED_NESTING, "levels of statements");
    require_within(measurer, span, size->tree_depth, LIMIT_INLINED_TREE_DEPTH, "levels of nesting");
    require_within(measurer, span, size->own_bytes + size->callee_bytes, LIMIT_PRIVATE_BYTES,
                   "bytes of private variables");
}

static void measure_expression(Measurer *measurer, const Expression *expression, uint64_t depth)
{
    if (!expression)
        return;
    InlinedSize *size = measurer->current;
    size->nodes++;
    raise_to(&size->tree_depth, depth);
    for (size_t i = 0; i < expression->operand_count; i++)
        measure_expression(measurer, expression->operands[i], depth + 1);
    if (expression->kind == EXPRESSION_CALL) {
        const InlinedSize *callee = map_get(&measurer->sizes, expression->callee);
        size->nodes += callee->nodes;
        raise_to(&size->callee_bytes, callee->own_bytes + callee->callee_bytes);
        raise_to(&size->call_depth, callee->call_depth + 1);
        raise_to(&size->statement_depth, callee->statement_depth + measurer->statement_depth);
        raise_to(&size->tree_depth, callee->tree_depth + depth);
    }
}

static void measure_block(Measurer *measurer, const Block *block, uint64_t depth)
{
    for (size_t i = 0; i < block->count; i++) {
        Statement *statement = block->items[i];
        measurer->current->nodes++;
        measurer->statement_depth = depth;
        raise_to(&measurer->current->statement_depth, depth);
        if (statement->kind == STATEMENT_DECLARE)
            measurer->current->own_bytes += statement->variable->type->size;
        measure_expression(measurer, statement->target, depth);
        measure_expression(measurer, statement->value, depth);
        check_size(measurer, statement->span);
        const Block *inner;
        for (size_t j = 0; (inner = statement_block(statement, j)); j++)
            measure_block(measurer, inner, depth + 1);
    }
}

void check_expansion(Module *module)
{
    Measurer measurer = {.context = module->context};
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        measurer.function = function;
        measurer.current = NEW(module->context, InlinedSize);
        for (size_t j = 0; j < function->parameters.count; j++)
            measurer.current->own_bytes += function->parameters.items[j]->type->size;
        check_size(&measurer, function->span);
        measure_block(&measurer, &function->body, 1);
        map_put(module->context, &measurer.sizes, function, measurer.current);
    }
}
