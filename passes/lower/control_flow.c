/* Control flow as C writes it.
 *
 * The IR's one loop is more general than C's three: its step is a block, even in a loop that tests last.
 * After this pass a step holds only expression statements, and a loop that tests last has none. The pass also
 * takes out what a vendor's compiler would warn of: code after a jump, and a helper that runs off its end.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"

/* Whether the block holds a `break` or `continue` that belongs to the loop or switch around the block. */
static bool holds_jump(const Block *block, StatementKind jump)
{
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        if (statement->kind == jump)
            return true;
        if (statement->kind == STATEMENT_LOOP ||
            (statement->kind == STATEMENT_SWITCH && jump == STATEMENT_BREAK))
            continue;
        const Block *inner;
        for (size_t part = 0; (inner = statement_block(statement, part)); part++)
            if (holds_jump(inner, jump))
                return true;
    }
    return false;
}

static bool can_complete(const Block *block);

static bool switch_can_complete(const Statement *choice)
{
    bool has_default = false;
    for (size_t index = 0; index < choice->cases.count; index++) {
        has_default |= choice->cases.items[index].is_default;
        if (holds_jump(&choice->cases.items[index].body, STATEMENT_BREAK))
            return true;
    }
    return !has_default || can_complete(&LIST_LAST(&choice->cases).body);
}

/* Whether control may pass the end of a block, from which unreachable statements have been removed. */
static bool can_complete(const Block *block)
{
    if (block->count == 0)
        return true;
    const Statement *last = LIST_LAST(block);
    switch (last->kind) {
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
    case STATEMENT_RETURN:
        return false;
    case STATEMENT_BLOCK:
        return can_complete(&last->body);
    case STATEMENT_IF:
        return can_complete(&last->otherwise) || can_complete(&last->body);
    case STATEMENT_LOOP:
        return last->value || holds_jump(&last->body, STATEMENT_BREAK);
    case STATEMENT_SWITCH:
        return switch_can_complete(last);
    default:
        return true;
    }
}

static Expression *negation(Module *module, Expression *condition)
{
    if (condition->kind == EXPRESSION_UNARY && condition->operation == OPERATION_NOT)
        return condition->operands[0];
    return ir_unary(module, OPERATION_NOT, condition);
}

static bool is_exit_test(const Statement *statement)
{
    return statement->kind == STATEMENT_IF && statement->otherwise.count == 0 && statement->body.count == 1 &&
           statement->body.items[0]->kind == STATEMENT_BREAK;
}

/* `for (;;) { if (!f()) break; ...` is how the IR says `while (f())`. */
static void recover_condition(Module *module, Statement *loop)
{
    if (loop->value || loop->body.count == 0 || !is_exit_test(loop->body.items[0]))
        return;
    Expression *exit = loop->body.items[0]->value;
    if (exit->kind != EXPRESSION_UNARY)
        return;
    loop->value = negation(module, exit);
    loop->tests_last = false;
    loop->body = (Block){loop->body.items + 1, loop->body.count - 1, loop->body.count - 1};
}

static bool step_fits(const Statement *loop)
{
    for (size_t index = 0; index < loop->step.count; index++) {
        const Statement *statement = loop->step.items[index];
        bool is_expression =
            statement->kind == STATEMENT_EVALUATE ||
            (statement->kind == STATEMENT_STORE && statement->target->type->kind != TYPE_ARRAY);
        if (loop->tests_last || !is_expression)
            return false;
    }
    return true;
}

static Statement *exit_unless(Module *module, Expression *condition)
{
    Statement *test = ir_if(module, negation(module, condition));
    ir_append(module, &test->body, ir_statement(module, STATEMENT_BREAK, condition->span));
    return test;
}

/* Since `continue` must run the step, the step moves to the top of the body, and the first iteration skips
 * it. */
static Statement *rotate_step(Module *module, Statement *loop)
{
    Statement *scope = ir_statement(module, STATEMENT_BLOCK, loop->span);
    Variable *again =
        add_local(module, &scope->body, "again", type_scalar(TYPE_BOOL), ir_bool(module, false, loop->span));
    again->is_temporary = true;
    Block top = {0};
    Statement *later = ir_append(module, &top, ir_if(module, ir_read(module, again, loop->span)));
    later->body = loop->step;
    if (loop->value)
        ir_append(module, loop->tests_last ? &later->body : &top, exit_unless(module, loop->value));
    prepend_block(module, &loop->body, top);
    loop->value = NULL;
    loop->tests_last = false;
    loop->step = (Block){0};
    ir_append(module, &loop->step, ir_assign(module, again, ir_bool(module, true, loop->span)));
    ir_append(module, &scope->body, loop);
    return scope;
}

static Statement *shape_loop(Module *module, Statement *loop)
{
    if (loop->value && loop->value->kind == EXPRESSION_CONSTANT && loop->value->constant.bits)
        loop->value = NULL;
    loop->tests_last &= loop->value != NULL;
    recover_condition(module, loop);
    if (step_fits(loop))
        return loop;
    if (holds_jump(&loop->body, STATEMENT_CONTINUE))
        return rotate_step(module, loop);
    if (can_complete(&loop->body))
        ir_append_block(module, &loop->body, &loop->step);
    loop->step = (Block){0};
    return loop;
}

/* Whether this is the `do { ... } while (0)` that macros use, with no jump out of it. */
static bool runs_once(const Statement *statement)
{
    return statement->tests_last && statement->value && statement->value->kind == EXPRESSION_CONSTANT &&
           !statement->value->constant.bits && statement->step.count == 0 &&
           !holds_jump(&statement->body, STATEMENT_BREAK) &&
           !holds_jump(&statement->body, STATEMENT_CONTINUE);
}

static bool is_needless_scope(const Statement *statement)
{
    if (statement->kind != STATEMENT_BLOCK)
        return false;
    const Block *body = &statement->body;
    for (size_t index = 0; index < body->count; index++)
        if (body->items[index]->kind == STATEMENT_DECLARE)
            return false;
    /* The first clause of a `for` stays with its loop. */
    return body->count < 2 || LIST_LAST(body)->kind != STATEMENT_LOOP;
}

static void shape_statement(Statement *statement, Block *output, void *data)
{
    Module *module = data;
    if (!can_complete(output))
        return;
    if (statement->kind == STATEMENT_IF && statement->body.count == 0 && statement->otherwise.count > 0) {
        statement->value = negation(module, statement->value);
        statement->body = statement->otherwise;
        statement->otherwise = (Block){0};
    }
    if (runs_once(statement))
        *statement = (Statement){.kind = STATEMENT_BLOCK, .span = statement->span, .body = statement->body};
    if (is_needless_scope(statement))
        ir_append_block(module, output, &statement->body);
    else
        ir_append(module, output,
                  statement->kind == STATEMENT_LOOP ? shape_loop(module, statement) : statement);
}

void shape_control_flow(Module *module)
{
    for (size_t index = 0; index < module->functions.count; index++) {
        Function *function = module->functions.items[index];
        rewrite_block(module, &function->body, shape_statement, module);
        if (function->result->kind != TYPE_VOID && can_complete(&function->body))
            add_return(module, &function->body, ir_zero(module, function->result, function->span));
    }
}
