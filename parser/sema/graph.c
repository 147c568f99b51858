/* Checks what later stages need in order to recurse safely: that the call graph has no cycle, and that no
 * chain of calls and no tree is too deep. */
#include "parser/irgen/recursion.h"
#include "parser/sema/functions.h"

typedef struct {
    ExpressionList calls;
    Resolution progress;
    size_t height;
    const Expression *current; /* The call that is being followed. */
} Vertex;

typedef struct {
    Sema *sema;
    Map vertices; /* Function -> Vertex */
    Vertex *collecting;
    FunctionList *recursive; /* If set, it gets a function of each cycle, and no cycle is an error. */
} CallGraph;

static void collect_call(Expression *expression, void *data)
{
    CallGraph *graph = data;
    if (expression->kind == EXPRESSION_CALL)
        LIST_PUSH(graph->sema->context, &graph->collecting->calls, expression);
}

static void report_recursion(CallGraph *graph, const Expression *call, const Function *caller)
{
    Sema *sema = graph->sema;
    if (graph->recursive) {
        LIST_PUSH(sema->context, graph->recursive, call->callee);
        return;
    }
    Diagnostic *error = report(
        sema, DIAGNOSTIC_UNSUPPORTED, call->span, "recursion is not supported%s: '%s' calls itself",
        sema->module->settings->is_unit ? " with a barrier, a warp operation or over 32 KiB of variables"
                                        : "",
        call->callee->name);
    for (const Function *function = call->callee; function != caller;) {
        const Expression *step = ((const Vertex *)map_get(&graph->vertices, function))->current;
        NOTE(sema, error, step->span, "'%s' calls '%s' here", function->name, step->callee->name);
        function = step->callee;
    }
}

static size_t follow_calls(CallGraph *graph, const Function *function, size_t depth)
{
    Context *context = graph->sema->context;
    Vertex *vertex = map_get(&graph->vertices, function);
    if (!vertex) {
        map_put(context, &graph->vertices, function, graph->collecting = vertex = NEW(context, Vertex));
        visit_block(&function->body, &(Visitor){.expression = collect_call, .data = graph});
        vertex->progress = RESOLVING;
        for (size_t index = 0; index < vertex->calls.count && depth <= LIMIT_CALL_DEPTH; index++) {
            vertex->current = vertex->calls.items[index];
            const Vertex *callee = map_get(&graph->vertices, vertex->current->callee);
            size_t height = 0;
            if (callee && callee->progress == RESOLVING)
                report_recursion(graph, vertex->current, function);
            else
                height = follow_calls(graph, vertex->current->callee, depth + 1) + 1;
            vertex->height = height > vertex->height ? height : vertex->height;
        }
        vertex->progress = RESOLVED;
    }
    if (depth + vertex->height > LIMIT_CALL_DEPTH)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, function->span,
                       "calls are nested too deeply at '%s': the limit is %d", function->name,
                       LIMIT_CALL_DEPTH);
    return vertex->height;
}

static void follow_all_calls(Sema *sema, FunctionList *recursive)
{
    CallGraph graph = {.sema = sema, .recursive = recursive};
    for (size_t index = 0; index < sema->needed.count; index++)
        if (sema->rules->is_strict || sema->needed.items[index]->is_kernel)
            follow_calls(&graph, sema->needed.items[index]->function, 0);
}

void check_call_graph(Sema *sema)
{
    FunctionList recursive = {0};
    if (sema->module->settings->is_unit)
        follow_all_calls(sema, &recursive);
    for (size_t index = 0; index < recursive.count && !diagnostics_error_count(sema->context); index++)
        remove_recursion(sema->module, recursive.items[index]);
    if (!recursive.count || !diagnostics_error_count(sema->context))
        follow_all_calls(sema, NULL);
}

static void require_room(Context *context, size_t depth, Span span, int limit, const char *what)
{
    if (depth > (size_t)limit)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, span,
                       "this is nested too deeply: the limit is %d levels of %s", limit, what);
}

static void measure_expression(Context *context, const Expression *expression, size_t depth)
{
    if (!expression)
        return;
    require_room(context, depth, expression->span, LIMIT_TREE_DEPTH, "brackets or operators");
    for (size_t index = 0; index < expression->operand_count; index++)
        measure_expression(context, expression->operands[index], depth + 1);
}

static void measure_block(Context *context, const Block *block, size_t depth)
{
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        require_room(context, depth, statement->span, LIMIT_NESTING, "statements or 'else if'");
        measure_expression(context, statement->target, depth + 1);
        measure_expression(context, statement->value, depth + 1);
        const Block *inner;
        for (size_t part = 0; (inner = statement_block(statement, part)); part++)
            measure_block(context, inner, depth + 1);
    }
}

void check_depth(Sema *sema, const Function *function)
{
    measure_block(sema->context, &function->body, 0);
}
