/* Pointers that are only read become values.
 *
 * C++ chooses between objects by reference: `std::max(tile[i], x)` gives a pointer that is shared for
 * one thread and private for the next, only for it to be loaded at once. Here the loads move to where each
 * pointer still has one space, so that the choice is between values:
 *
 * - A load through a SELECT becomes a SELECT of loads.
 * - A variable that holds a chosen pointer holds the value instead, if reads.c finds that the program cannot
 *   tell. A call that sets it goes to a clone of the helper, which loads before it returns.
 * - Such a clone takes by value the parameters that it only reads, where loading them at the call is safe.
 *
 * Needs:  callees listed before their callers, and a bounded depth of calls.
 * Gives:  the same results. Code that chooses no pointer is left as it is.
 * Misses: a choice that is written through, outlives a write, or is read only in part. mixed.c takes those.
 */
#include "ir/build.h"
#include "passes/passes.h"
#include "passes/spaces/reads.h"
#include "support/text.h"

/* One variable's change can clear the way for another's. The bounds keep the work linear. */
enum { MOST_ROUNDS = 8, MOST_COPIED_NODES = 64 };

typedef struct {
    Module *module;
    Context *context;
    UseCache reads;
    Map result_clones; /* helper -> its clone that returns a value */
    /* clone -> Map from a name for a choice of parameters to the clone that takes those by value */
    Map parameter_clones;
    bool has_clones;
} ValueRewriter;

typedef struct {
    ValueRewriter *rewriter;
    const FunctionUses *uses;
    Map changed; /* the variables that hold values from this round on */
} RewriteRound;

static void rewrite_function(ValueRewriter *rewriter, Function *function);

/* ---- Loads ---- */

static Expression *load_at(ValueRewriter *rewriter, const Expression *place, Expression *pointer);

/* A copy of `place` that starts at `root`. */
static Expression *rebase(Module *module, const Expression *place, Expression *root)
{
    if (place->kind == EXPRESSION_DEREFERENCE)
        return root;
    Expression *whole = rebase(module, place->operands[0], root);
    Expression *part = place->kind == EXPRESSION_MEMBER
                           ? ir_member(module, whole, place->member)
                           : ir_element(module, whole, ir_copy_expression(module, place->operands[1], NULL));
    part->span = place->span;
    return part;
}

static Expression *load_each_arm(ValueRewriter *rewriter, const Expression *place, Expression *choice)
{
    for (uint32_t arm = 1; arm <= 2; arm++)
        choice->operands[arm] = load_at(rewriter, place, choice->operands[arm]);
    choice->type = choice->operands[1]->type;
    return choice;
}

/* Loads `place` as if it were reached through `pointer`; without a place, all that `pointer` points to. */
static Expression *load_at(ValueRewriter *rewriter, const Expression *place, Expression *pointer)
{
    Module *module = rewriter->module;
    pointer = bare_pointer(pointer);
    if (pointer->kind == EXPRESSION_SELECT && is_plain_pointer(pointer->type))
        return load_each_arm(rewriter, place, pointer);
    Expression *root = pointer->kind == EXPRESSION_ADDRESS && is_plain_pointer(pointer->type)
                           ? pointer->operands[0]
                           : ir_dereference(module, pointer);
    return ir_load(module, place ? rebase(module, place, root) : root);
}

static size_t count_nodes(const Expression *expression, size_t count)
{
    for (uint32_t i = 0; i < expression->operand_count && count <= MOST_COPIED_NODES; i++)
        count = count_nodes(expression->operands[i], count);
    return count + 1;
}

static bool has_small_indices(const Expression *place)
{
    size_t count = 0;
    for (; place->kind != EXPRESSION_DEREFERENCE; place = place->operands[0])
        if (place->kind == EXPRESSION_ELEMENT)
            count = count_nodes(place->operands[1], count);
    return count <= MOST_COPIED_NODES;
}

static void load_before_choosing(Expression *expression, void *data)
{
    Expression *pointer = loaded_pointer(expression);
    if (pointer && pointer->kind == EXPRESSION_SELECT && is_plain_pointer(pointer->type) &&
        expression->type->kind != TYPE_ARRAY && has_small_indices(expression->operands[0]))
        *expression = *load_each_arm(data, expression->operands[0], pointer);
}

/* ---- Variables ---- */

static void load_returned(Statement *statement, void *data)
{
    if (statement->kind == STATEMENT_RETURN)
        statement->value = load_at(data, NULL, statement->value);
}

static Function *result_clone(ValueRewriter *rewriter, const Function *helper)
{
    Function *clone = map_get(&rewriter->result_clones, helper);
    if (clone)
        return clone;
    clone = ir_copy_function(rewriter->module, helper);
    clone->result = helper->result->element;
    visit_block(&clone->body, &(Visitor){.statement = load_returned, .data = rewriter});
    rewrite_function(rewriter, clone);
    map_put(rewriter->context, &rewriter->result_clones, helper, clone);
    map_put(rewriter->context, &rewriter->parameter_clones, clone, NEW(rewriter->context, Map));
    rewriter->has_clones = true;
    return clone;
}

static void hold_value(RewriteRound *round, Variable *variable)
{
    variable->type = variable->type->element;
    variable->align = variable->type->align;
    variable->qualifiers = 0;
    map_add(round->rewriter->context, &round->changed, variable);
}

static void load_assigned(Statement *statement, void *data)
{
    const RewriteRound *round = data;
    const Variable *variable = statement_variable(statement);
    if (!variable || !statement->value || !map_get(&round->changed, variable))
        return;
    if (statement->target)
        statement->target->type = variable->type;
    if (statement->value->kind == EXPRESSION_CALL) {
        statement->value->callee = result_clone(round->rewriter, statement->value->callee);
        statement->value->type = statement->value->callee->result;
    } else {
        statement->value = load_at(round->rewriter, NULL, statement->value);
    }
}

/* Replaces a read of the pointer by the address of the variable, and cancels a dereference of that address. A
 * place that still has the old type has not been rewritten yet. */
static void point_at_value(Expression *expression, void *data)
{
    const RewriteRound *round = data;
    Module *module = round->rewriter->module;
    Variable *variable = expression_variable(expression);
    if (variable && map_get(&round->changed, variable) && expression->operands[0]->type != variable->type) {
        Expression *address = ir_address(module, ir_place(module, variable, expression->span));
        address->type = expression->type;
        *expression = *address;
    } else if (expression->kind == EXPRESSION_DEREFERENCE) {
        const Expression *pointer = bare_pointer(expression->operands[0]);
        variable = pointer->kind == EXPRESSION_ADDRESS ? place_variable(pointer->operands[0]) : NULL;
        if (variable && map_get(&round->changed, variable))
            *expression = *pointer->operands[0];
    }
}

static void apply_changes(RewriteRound *round, const Function *function)
{
    visit_block(&function->body, &(Visitor){load_assigned, point_at_value, round});
}

static void find_variables(RewriteRound *round, const Block *block, VariableList *found)
{
    for (size_t i = 0; i < block->count; i++) {
        Statement *statement = block->items[i];
        if (statement->variable && can_hold_value(round->uses, block, i))
            LIST_PUSH(round->rewriter->context, found, statement->variable);
        const Block *inner;
        for (size_t index = 0; (inner = statement_block(statement, index)); index++)
            find_variables(round, inner, found);
    }
}

static bool change_variables(ValueRewriter *rewriter, const Function *function)
{
    visit_block(&function->body, &(Visitor){.expression = load_before_choosing, .data = rewriter});
    RewriteRound round = {rewriter, find_uses(&rewriter->reads, function), {0}};
    VariableList found = {0};
    find_variables(&round, &function->body, &found);
    if (!found.count)
        return false;
    for (size_t i = 0; i < found.count; i++)
        hold_value(&round, found.items[i]);
    apply_changes(&round, function);
    forget_uses(&rewriter->reads, function);
    return true;
}

/* ---- Parameters ---- */

/* `choice` has a 'v' for each parameter that is to be a value. */
static Function *parameter_clone(ValueRewriter *rewriter, const Function *helper, Name choice)
{
    Map *clones = map_get(&rewriter->parameter_clones, helper);
    Function *clone = map_get(clones, choice);
    if (clone)
        return clone;
    clone = ir_copy_function(rewriter->module, helper);
    RewriteRound round = {.rewriter = rewriter};
    for (size_t i = 0; i < clone->parameters.count; i++)
        if (choice[i] == 'v')
            hold_value(&round, clone->parameters.items[i]);
    apply_changes(&round, clone);
    rewrite_function(rewriter, clone);
    map_put(rewriter->context, clones, choice, clone);
    map_put(rewriter->context, &rewriter->parameter_clones, clone, NEW(rewriter->context, Map));
    return clone;
}

static void pass_values(Expression *call, void *data)
{
    const RewriteRound *round = data;
    ValueRewriter *rewriter = round->rewriter;
    if (call->kind != EXPRESSION_CALL || !map_get(&rewriter->parameter_clones, call->callee))
        return;
    Text choice = {0};
    bool has_value = false;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const bool is_value = can_pass_value(round->uses, call, i);
        if (is_value)
            call->operands[i] = load_at(rewriter, NULL, call->operands[i]);
        text_format(rewriter->context, &choice, "%c", is_value ? 'v' : '-');
        has_value |= is_value;
    }
    if (has_value)
        call->callee =
            parameter_clone(rewriter, call->callee, name_intern(rewriter->context, text_string(&choice)));
}

static void rewrite_function(ValueRewriter *rewriter, Function *function)
{
    for (unsigned count = 0; count < MOST_ROUNDS && change_variables(rewriter, function); count++)
        continue;
    RewriteRound round = {rewriter, find_uses(&rewriter->reads, function), {0}};
    visit_block(&function->body, &(Visitor){.expression = pass_values, .data = &round});
    forget_uses(&rewriter->reads, function);
}

/* ---- The pass ---- */

static void note_pointer_choice(Expression *expression, void *data)
{
    if ((expression->kind == EXPRESSION_SELECT || expression->kind == EXPRESSION_CALL) &&
        expression->type->kind == TYPE_POINTER)
        *(bool *)data = true;
}

static void note_pointer_assignment(Statement *statement, void *data)
{
    if (statement->target && statement->target->type->kind == TYPE_POINTER)
        *(bool *)data = true;
}

void turn_pointers_into_values(Module *module)
{
    ValueRewriter rewriter = {
        .module = module, .context = module->context, .reads = {.context = module->context}};
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        bool may_choose = false;
        visit_block(&function->body, &(Visitor){note_pointer_assignment, note_pointer_choice, &may_choose});
        if (may_choose)
            rewrite_function(&rewriter, function);
    }
    if (rewriter.has_clones)
        module_collect_functions(module);
}
