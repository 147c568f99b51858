/* Buffer access: may a kernel read, and may it write, what each pointer parameter points to?
 *
 * Each pointer variable is a node, with edges back to the nodes that its values came from. A use marks a
 * node, and marks flow back along the edges to the parameters. A helper is walked once, and the marks on its
 * parameters then stand for it at every call.
 *
 * Needs:  address spaces.
 * Misses: pointers that are kept in memory or in integers are not told apart, so each gets the uses of all.
 */
#include "ir/query.h"
#include "passes/metadata/pack.h"

typedef enum { MARK_READ = 1, MARK_WRITTEN = 2, MARK_STORED = 4, MARK_RETURNED = 8 } UseMark;

typedef struct PointerNode {
    unsigned marks;
    LIST_OF(struct PointerNode *) sources;
} PointerNode;

typedef struct {
    Context *context;
    /* A variable's node; for a function, the node of all the pointers that it takes out of memory. */
    Map nodes;
    const Function *function;
    LIST_OF(PointerNode *) pending;
} AccessAnalysis;

static PointerNode *node_of(AccessAnalysis *analysis, const void *key)
{
    PointerNode *node = map_get(&analysis->nodes, key);
    if (!node) {
        node = NEW(analysis->context, PointerNode);
        map_put(analysis->context, &analysis->nodes, key, node);
    }
    return node;
}

static void mark(AccessAnalysis *analysis, PointerNode *start, unsigned marks)
{
    LIST_PUSH(analysis->context, &analysis->pending, start);
    while (analysis->pending.count) {
        PointerNode *node = analysis->pending.items[--analysis->pending.count];
        if ((node->marks | marks) == node->marks)
            continue;
        node->marks |= marks;
        for (size_t index = 0; index < node->sources.count; index++)
            LIST_PUSH(analysis->context, &analysis->pending, node->sources.items[index]);
    }
}

static void connect(AccessAnalysis *analysis, PointerNode *source, PointerNode *user)
{
    LIST_PUSH(analysis->context, &user->sources, source);
    mark(analysis, source, user->marks);
}

static bool points_to_buffer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->space != SPACE_PRIVATE && type->space != SPACE_SHARED;
}

/* The pointer that a place is reached through, or NULL. */
static const Expression *place_pointer(const Expression *place)
{
    const Expression *root = place_root(place);
    return root->kind == EXPRESSION_DEREFERENCE ? root->operands[0] : NULL;
}

static void flow(AccessAnalysis *analysis, const Expression *pointer, PointerNode *user);

static void flow_from_call(AccessAnalysis *analysis, const Expression *call, PointerNode *user)
{
    for (uint32_t index = 0; index < call->operand_count; index++)
        if (node_of(analysis, call->callee->parameters.items[index])->marks & MARK_RETURNED)
            flow(analysis, call->operands[index], user);
    if (node_of(analysis, call->callee)->marks & MARK_RETURNED)
        connect(analysis, node_of(analysis, analysis->function), user);
}

/* Connects `user` to every node that `pointer` may have come from. */
static void flow(AccessAnalysis *analysis, const Expression *pointer, PointerNode *user)
{
    if (!pointer || !points_to_buffer(pointer->type))
        return;
    const Variable *variable = expression_variable(pointer);
    bool is_from_integer =
        pointer->kind == EXPRESSION_CONVERT && pointer->operands[0]->type->kind != TYPE_POINTER;
    if (variable && variable_is_private(variable))
        connect(analysis, node_of(analysis, variable), user);
    else if (pointer->kind == EXPRESSION_LOAD || is_from_integer)
        connect(analysis, node_of(analysis, analysis->function), user);
    else if (pointer->kind == EXPRESSION_ADDRESS)
        flow(analysis, place_pointer(pointer->operands[0]), user);
    else if (pointer->kind == EXPRESSION_CALL)
        flow_from_call(analysis, pointer, user);
    else
        for (uint32_t index = 0; index < pointer->operand_count; index++)
            flow(analysis, pointer->operands[index], user);
}

/* A use is a temporary node, since no pointer flows out of it. */
static void use(AccessAnalysis *analysis, const Expression *pointer, unsigned marks)
{
    PointerNode user = {.marks = marks};
    flow(analysis, pointer, &user);
}

static void use_arguments(AccessAnalysis *analysis, const Expression *call)
{
    for (uint32_t index = 0; index < call->operand_count; index++)
        use(analysis, call->operands[index],
            node_of(analysis, call->callee->parameters.items[index])->marks & ~MARK_RETURNED);
    mark(analysis, node_of(analysis, analysis->function),
         node_of(analysis, call->callee)->marks & ~MARK_RETURNED);
}

/* A pointer variable whose address is taken is treated as memory. */
static void expose(AccessAnalysis *analysis, const Expression *place)
{
    if (place->kind != EXPRESSION_VARIABLE || !points_to_buffer(place->type))
        return;
    PointerNode *node = node_of(analysis, place->variable);
    mark(analysis, node, MARK_STORED);
    connect(analysis, node_of(analysis, analysis->function), node);
}

static void examine_expression(Expression *expression, void *data)
{
    AccessAnalysis *analysis = data;
    if (expression->kind == EXPRESSION_LOAD)
        use(analysis, place_pointer(expression->operands[0]), MARK_READ);
    else if (expression->kind == EXPRESSION_ADDRESS)
        expose(analysis, expression->operands[0]);
    else if (expression->kind == EXPRESSION_CALL)
        use_arguments(analysis, expression);
    else if (expression_has_effect(expression, EFFECT_ATOMIC))
        use(analysis, expression->operands[0], MARK_READ | MARK_WRITTEN);
    else if (expression->kind == EXPRESSION_COMPOSE ||
             (expression->kind == EXPRESSION_CONVERT && type_is_integer(expression->type)))
        for (uint32_t index = 0; index < expression->operand_count; index++)
            use(analysis, expression->operands[index], MARK_STORED);
}

static void examine_statement(Statement *statement, void *data)
{
    AccessAnalysis *analysis = data;
    const Expression *target = statement->target;
    const Variable *assigned =
        target && target->kind == EXPRESSION_VARIABLE ? target->variable : statement->variable;
    if (assigned && variable_is_private(assigned)) {
        if (points_to_buffer(assigned->type))
            flow(analysis, statement->value, node_of(analysis, assigned));
    } else if (target) {
        use(analysis, place_pointer(target), MARK_WRITTEN);
        use(analysis, statement->value, MARK_STORED);
    } else if (statement->kind == STATEMENT_RETURN) {
        use(analysis, statement->value, MARK_RETURNED);
    }
}

const BufferAccess *infer_buffer_access(const Module *module, const Function *kernel)
{
    AccessAnalysis analysis = {.context = module->context};
    FunctionList functions = reachable_functions(module->context, kernel);
    for (size_t index = 0; index < functions.count; index++) {
        analysis.function = functions.items[index];
        visit_block(&analysis.function->body, &(Visitor){examine_statement, examine_expression, &analysis});
    }

    BufferAccess *accesses = NEW_ARRAY(module->context, BufferAccess, kernel->parameters.count);
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        unsigned marks = node_of(&analysis, kernel->parameters.items[index])->marks;
        if (marks & MARK_STORED)
            marks |= node_of(&analysis, kernel)->marks;
        accesses[index] = (BufferAccess){marks & MARK_READ, marks & MARK_WRITTEN};
    }
    return accesses;
}
