/* Statements, and the removal of jumps.
 *
 * A jump only sets a flag in each scope that it leaves, and what follows in the scope is guarded by that
 * flag. At the top of a loop's body the threads that have jumped LEAVE instead, so the rest needs no guard. A
 * guard around a barrier is uniform because the barrier is; one with no barrier in it may vary freely.
 *
 * Precondition of leave-early: the innermost scope is the loop or its trip, and new nodes go straight into
 * the loop's body, not into an arm. In a loop with a barrier the trip must be over. The trip's flag is
 * cleared only if it is the very node that the threads left by, since those that took a `continue` stay.
 *
 * Precondition of sequence-guards: the guard that closes is the last one that this block opened. The next one
 * tests the merged flag, so it shuts out the threads that either would.
 *
 * Precondition of unroll: the loop tests first, has a test, and holds no `break` or `return` of its own. The
 * count of trips need not be right, because every copy stands under the loop's test.
 *
 * Precondition of unroll-partly: that of unroll. The rolled loop stands inside the last copy's test, and
 * repeats that test, which has no effects.
 *
 * Precondition of run-once: the loop tests last, and its test is false whatever the variables hold. Its step
 * still runs, for the threads that have not left it.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/query.h"

/* Guards nest, which keeps values uniform, up to this depth. Further ones follow each other. */
enum { DEEPEST_GUARD = 12 };

static SsaNode *truth(Translator *translator, bool value)
{
    return node_integer(translator->program, TYPE_BOOL, value);
}

static void enter_scope(Translator *translator, JumpScope *scope, JumpScopeKind kind)
{
    *scope = (JumpScope){.kind = kind, .outer = translator->scope};
    scope->has_left = slot_create(translator, type_scalar(TYPE_BOOL), truth(translator, false));
    translator->scope = scope;
}

static void leave_scope(Translator *translator)
{
    slot_write(translator, translator->scope->has_left, truth(translator, false));
    translator->scope = translator->scope->outer;
}

static JumpScope *enclosing_function(const Translator *translator)
{
    JumpScope *scope = translator->scope;
    while (scope->kind != SCOPE_FUNCTION)
        scope = scope->outer;
    return scope;
}

static void jump(Translator *translator, JumpScopeKind target, JumpScopeKind other_target)
{
    for (JumpScope *scope = translator->scope;; scope = scope->outer) {
        slot_write(translator, scope->has_left, truth(translator, true));
        if (scope->kind == target || scope->kind == other_target)
            return;
    }
}

/* At the top level of a loop's body, adds a LEAVE for the threads that have jumped out of the loop. */
static void leave_loop_if_jumped(Translator *translator)
{
    JumpScope *scope = translator->scope->kind == SCOPE_TRIP ? translator->scope->outer : translator->scope;
    if (!scope->loop || translator->program->sequence != &scope->loop->node->body)
        return;
    SsaNode *has_left = scope->has_left->value;
    if (!node_equals(has_left, 0))
        count_rewrite(translator->program, REWRITE_LEAVE_EARLY);
    loop_leave_if(translator, scope->loop, has_left);
    slot_write(translator, scope->has_left, truth(translator, false));
    if (node_same(translator->scope->has_left->value, has_left))
        slot_write(translator, translator->scope->has_left, truth(translator, false));
}

/* Opens a branch for the threads that have not jumped and that meet `condition`. */
static bool open_guard(Translator *translator, OpenBranch *guard, SsaNode *condition)
{
    ThreadProgram *program = translator->program;
    SsaNode *stays = node_not(program, translator->scope->has_left->value);
    if (!branch_open(translator, guard, node_binary(program, OPERATION_AND, stays, condition)))
        return false;
    for (JumpScope *scope = translator->scope, *last = enclosing_function(translator);;
         scope = scope->outer) {
        slot_write(translator, scope->has_left, truth(translator, false));
        if (scope == last)
            return true;
    }
}

static void translate_block(Translator *translator, const Block *block)
{
    LIST_OF(OpenBranch) guards = {0};
    for (size_t index = 0; index < block->count; index++) {
        leave_loop_if_jumped(translator);
        if (node_equals(translator->scope->has_left->value, 1))
            break;
        if (!node_equals(translator->scope->has_left->value, 0)) {
            if (guards.count && translator->open_guards >= DEEPEST_GUARD) {
                count_rewrite(translator->program, REWRITE_SEQUENCE_GUARDS);
                branch_close(translator, &guards.items[--guards.count]);
                translator->open_guards--;
            }
            LIST_PUSH(translator->program->context, &guards, (OpenBranch){0});
            translator->open_guards++;
            open_guard(translator, &LIST_LAST(&guards), truth(translator, true));
        }
        translate_statement(translator, block->items[index]);
    }
    for (; guards.count; translator->open_guards--)
        branch_close(translator, &guards.items[--guards.count]);
}

/* ---- Loops ---- */

static void translate_trip(Translator *translator, const Statement *statement)
{
    JumpScope trip;
    bool needs_scope = summarize_loop(translator, statement)->has_continue;
    if (needs_scope)
        enter_scope(translator, &trip, SCOPE_TRIP);
    translate_block(translator, &statement->body);
    if (needs_scope)
        leave_scope(translator);
}

static void carry_variable(Translator *translator, OpenLoop *loop, const Variable *variable)
{
    const ScalarSlotList *slots = variable_slots(translator, variable);
    for (size_t index = 0; index < slots->count; index++) {
        ScalarSlot *slot = slots->items[index];
        if (slot->stamp != translator->stamp)
            LIST_PUSH(translator->program->context, &loop->slots, slot);
        slot->stamp = translator->stamp;
    }
}

static void list_changing_slots(Translator *translator, OpenLoop *loop, const LoopSummary *summary)
{
    translator->stamp++;
    for (size_t index = 0; index < summary->changed.count; index++)
        carry_variable(translator, loop, summary->changed.items[index]);
    for (size_t index = 0; summary->stores_through_pointer && index < translator->addressed.count; index++)
        carry_variable(translator, loop, translator->addressed.items[index]);
    if (!summary->has_return)
        return;
    const JumpScope *function = enclosing_function(translator);
    if (function->result)
        carry_variable(translator, loop, function->result);
    for (const JumpScope *scope = translator->scope; scope != function->outer; scope = scope->outer)
        LIST_PUSH(translator->program->context, &loop->flags, scope->has_left);
}

static void test_loop(Translator *translator, OpenLoop *loop, const Statement *statement)
{
    if (statement->value)
        loop_leave_if(translator, loop,
                      node_not(translator->program, translate_scalar(translator, statement->value)));
}

static void translate_rolled_loop(Translator *translator, const Statement *statement)
{
    const LoopSummary *summary = summarize_loop(translator, statement);
    OpenLoop loop = {0};
    list_changing_slots(translator, &loop, summary);
    loop_open(translator, &loop);
    JumpScope scope;
    enter_scope(translator, &scope, SCOPE_LOOP);
    if (!statement->tests_last)
        test_loop(translator, &loop, statement);
    /* With a barrier in the loop, threads are only known to agree at the end of a trip. */
    scope.loop = summary->has_barrier ? NULL : &loop;
    translate_trip(translator, statement);
    scope.loop = &loop;
    leave_loop_if_jumped(translator);
    translate_block(translator, &statement->step);
    if (statement->tests_last)
        test_loop(translator, &loop, statement);
    leave_scope(translator);
    loop_close(translator, &loop);
}

/* Each trip is an IF inside the one before. Their tests nearly always fold; where the last does not, the loop
 * follows. */
static void unroll_trips(Translator *translator, const Statement *statement, unsigned trips)
{
    OpenBranch *branches = NEW_ARRAY(translator->program->context, OpenBranch, trips + 1);
    unsigned count = 0;
    for (bool goes_on = true; goes_on; count++) {
        goes_on = branch_open(translator, &branches[count], translate_scalar(translator, statement->value));
        if (goes_on && count == trips) {
            count_rewrite(translator->program, REWRITE_UNROLL_PARTLY);
            translate_rolled_loop(translator, statement);
            goes_on = false;
        } else if (goes_on) {
            translate_trip(translator, statement);
            translate_block(translator, &statement->step);
        }
    }
    while (count)
        branch_close(translator, &branches[--count]);
}

static void translate_loop(Translator *translator, const Statement *statement)
{
    unsigned trips;
    if (!plan_unrolling(translator, statement, &trips)) {
        translate_rolled_loop(translator, statement);
        return;
    }
    count_rewrite(translator->program, statement->tests_last ? REWRITE_RUN_ONCE : REWRITE_UNROLL);
    uint64_t copies = translator->copies;
    translator->copies *= trips;
    JumpScope scope;
    enter_scope(translator, &scope, SCOPE_LOOP);
    if (statement->tests_last) {
        translate_trip(translator, statement);
        translate_block(translator, &statement->step);
    } else {
        unroll_trips(translator, statement, trips);
    }
    leave_scope(translator);
    translator->copies = copies;
}

/* ---- The other statements ---- */

static SsaNode *matches_case(Translator *translator, SsaNode *selector, const Case *option)
{
    ThreadProgram *program = translator->program;
    SsaNode *matches = truth(translator, false);
    for (size_t index = 0; index < option->labels.count; index++)
        matches =
            node_binary(program, OPERATION_OR, matches,
                        node_with(program, OPERATION_EQUAL, selector, option->labels.items[index].integer));
    return matches;
}

/* A switch is a row of IFs. A thread enters a case that matches, or that follows one it fell out of. */
static void translate_switch(Translator *translator, const Statement *statement)
{
    ThreadProgram *program = translator->program;
    SsaNode *selector = translate_scalar(translator, statement->value),
            *matches_any = truth(translator, false);
    SsaNode **matches = NEW_ARRAY(program->context, SsaNode *, statement->cases.count + 1);
    for (size_t index = 0; index < statement->cases.count; index++) {
        matches[index] = matches_case(translator, selector, &statement->cases.items[index]);
        matches_any = node_binary(program, OPERATION_OR, matches_any, matches[index]);
    }
    JumpScope scope;
    enter_scope(translator, &scope, SCOPE_SWITCH);
    ScalarSlot *fell = slot_create(translator, type_scalar(TYPE_BOOL), truth(translator, false));
    for (size_t index = 0; index < statement->cases.count; index++) {
        const Case *option = &statement->cases.items[index];
        SsaNode *enters = node_binary(program, OPERATION_OR, fell->value, matches[index]);
        if (option->is_default)
            enters = node_binary(program, OPERATION_OR, enters, node_not(program, matches_any));
        slot_write(translator, fell, truth(translator, false));
        OpenBranch branch;
        if (open_guard(translator, &branch, enters)) {
            translate_block(translator, &option->body);
            slot_write(translator, fell, node_not(program, scope.has_left->value));
            slot_write(translator, scope.has_left, truth(translator, false));
        }
        branch_close(translator, &branch);
    }
    leave_scope(translator);
}

static void translate_if(Translator *translator, const Statement *statement)
{
    OpenBranch branch;
    if (branch_open(translator, &branch, translate_scalar(translator, statement->value)))
        translate_block(translator, &statement->body);
    if (branch_otherwise(translator, &branch))
        translate_block(translator, &statement->otherwise);
    branch_close(translator, &branch);
}

static void translate_store(Translator *translator, const Statement *statement)
{
    const Type *type = statement->value->type;
    if (type_is_aggregate(type)) {
        Place staged = variable_place(translator, temporary_for(translator, statement, type));
        if (statement->value->kind == EXPRESSION_LOAD)
            staged = translate_place(translator, statement->value->operands[0]);
        else
            initialize_place(translator, staged, statement->value);
        copy_place(translator, translate_place(translator, statement->target), staged, type);
        return;
    }
    Components value = translate_expression(translator, statement->value);
    Place target = translate_place(translator, statement->target);
    translator->program->span = statement->target->span;
    store_place(translator, target, &value);
}

static void initialize_variable(Translator *translator, const Variable *variable, const Expression *value)
{
    if (variable && value)
        initialize_place(translator, variable_place(translator, variable), value);
}

void translate_statement(Translator *translator, const Statement *statement)
{
    translator->program->span = statement->span;
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        forget_variable(translator, statement->variable);
        initialize_variable(translator, statement->variable, statement->value);
        break;
    case STATEMENT_STORE:
        translate_store(translator, statement);
        break;
    case STATEMENT_EVALUATE:
        if (statement->value->kind == EXPRESSION_CALL)
            translate_call(translator, statement->value);
        else
            translate_expression(translator, statement->value);
        break;
    case STATEMENT_BLOCK:
        translate_block(translator, &statement->body);
        break;
    case STATEMENT_IF:
        translate_if(translator, statement);
        break;
    case STATEMENT_LOOP:
        translate_loop(translator, statement);
        break;
    case STATEMENT_SWITCH:
        translate_switch(translator, statement);
        break;
    case STATEMENT_BREAK:
        jump(translator, SCOPE_LOOP, SCOPE_SWITCH);
        break;
    case STATEMENT_CONTINUE:
        jump(translator, SCOPE_TRIP, SCOPE_TRIP);
        break;
    case STATEMENT_RETURN:
        initialize_variable(translator, enclosing_function(translator)->result, statement->value);
        jump(translator, SCOPE_FUNCTION, SCOPE_FUNCTION);
        break;
    }
}

void translate_body(Translator *translator, const Function *function, Variable *result)
{
    JumpScope scope;
    enter_scope(translator, &scope, SCOPE_FUNCTION);
    scope.result = result;
    translate_block(translator, &function->body);
    leave_scope(translator);
}

/* Nothing recurses, so all calls of a helper can share its variables. */
Place translate_call(Translator *translator, const Expression *call)
{
    const Function *callee = call->callee;
    for (uint32_t index = 0; index < call->operand_count; index++)
        initialize_variable(translator, callee->parameters.items[index], call->operands[index]);
    if (callee->result->kind == TYPE_VOID) {
        translate_body(translator, callee, NULL);
        return (Place){0};
    }
    Variable *result = temporary_for(translator, callee, callee->result);
    forget_variable(translator, result);
    translate_body(translator, callee, result);
    return variable_place(translator, result);
}
