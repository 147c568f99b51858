/* Folding temporaries back into expressions.
 *
 * The IR gives every call a statement of its own, so `y = f(x) + 1` arrives as `t = f(x); y = t + 1`. A
 * temporary with one use, in the very next statement, is substituted into that use if the order in which C
 * evaluates operands cannot then matter: its value and the rest of that statement must not touch the same
 * memory with one of them writing, and a value with effects must still be evaluated exactly once.
 *
 * The statements that stand for `a && f()`, `a || f()`, `c ? f() : g()` and `i++` become those operators
 * again.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/lower.h"
#include "passes/lower/usage.h"

/* No expression grows beyond this, which keeps lines readable and the pass linear. */
enum { MOST_FOLDED_NODES = 160 };

/* Waiting for other threads, and any other effect that has an order, counts as writing. */
typedef struct {
    bool reads, writes;
    bool steps; /* holds an `x++` */
    size_t nodes;
} ExpressionEffects;

typedef struct {
    Module *module;
    Map effects_of; /* a helper -> its ExpressionEffects */
    UsageTable usage;
    bool counts_private; /* whether private variables with an address count as memory */
    ExpressionEffects found;
} TemporaryFolder;

static bool is_memory(TemporaryFolder *folder, const Expression *place)
{
    const Variable *variable = place_variable(place);
    if (!variable || variable->storage == STORAGE_SHARED)
        return true;
    return folder->counts_private && variable_is_private(variable) &&
           usage_of(&folder->usage, variable)->is_addressed;
}

static void note_effects(Expression *expression, void *data)
{
    TemporaryFolder *folder = data;
    ExpressionEffects *found = &folder->found;
    const bool is_step = expression->kind == EXPRESSION_POST_STEP;
    /* A step counts as a load and an operator. */
    found->nodes += is_step ? 2 : 1;
    found->steps |= is_step;
    if (expression->kind == EXPRESSION_LOAD || is_step) {
        found->reads |= is_memory(folder, expression->operands[0]);
        found->writes |= (place_qualifiers(expression->operands[0]) & QUALIFIER_VOLATILE) != 0;
    } else if (expression->kind == EXPRESSION_CALL) {
        const ExpressionEffects *callee = map_get(&folder->effects_of, expression->callee);
        found->reads |= callee->reads;
        found->writes |= callee->writes;
    } else if (expression_is_action(expression)) {
        found->writes = true;
    }
}

static void note_store(Statement *statement, void *data)
{
    TemporaryFolder *folder = data;
    folder->found.writes |= statement->target && is_memory(folder, statement->target);
}

static void add_effects(TemporaryFolder *folder, Expression *expression)
{
    if (expression)
        visit_expression(expression, &(Visitor){.expression = note_effects, .data = folder});
}

static ExpressionEffects effects_of(TemporaryFolder *folder, Expression *expression)
{
    folder->found = (ExpressionEffects){0};
    add_effects(folder, expression);
    return folder->found;
}

/* ---- Finding the use ---- */

typedef struct {
    const Variable *variable;
    Expression *use;
    bool may_not_run_once; /* the use is under a condition, or will be repeated */
    size_t budget;
} UseSearch;

static bool guards_operand(const Expression *expression, size_t index)
{
    if (expression->kind == EXPRESSION_BINARY)
        return index == 1 &&
               (expression->operation == OPERATION_AND || expression->operation == OPERATION_OR);
    /* NDEBUG removes the operand of assert. */
    return (expression->kind == EXPRESSION_SELECT && index > 0) ||
           expression_is_builtin(expression, BUILTIN_ASSERT);
}

/* Later stages copy an array element by element, and evaluate its place again for each. */
static bool is_array_copy(const Expression *expression)
{
    return expression->kind == EXPRESSION_LOAD && expression->type->kind == TYPE_ARRAY;
}

/* Looks for a read of the variable. If there is one, adds the effects of the operands beside the path to it,
 * since C may evaluate those before it. */
static bool find_use(TemporaryFolder *folder, Expression *expression, UseSearch *search)
{
    if (!expression || search->budget == 0)
        return false;
    search->budget--;
    if ((expression->kind == EXPRESSION_LOAD || expression->kind == EXPRESSION_POST_STEP) &&
        expression->operands[0]->kind == EXPRESSION_VARIABLE &&
        expression->operands[0]->variable == search->variable) {
        search->use = expression;
        return true;
    }
    for (size_t index = 0; index < expression->operand_count; index++) {
        if (!find_use(folder, expression->operands[index], search))
            continue;
        search->may_not_run_once |= guards_operand(expression, index) || is_array_copy(expression);
        for (size_t other = 0; other < expression->operand_count; other++)
            if (other != index)
                add_effects(folder, expression->operands[other]);
        return true;
    }
    return false;
}

static bool may_swap(ExpressionEffects first, ExpressionEffects second)
{
    return !(first.writes && (second.reads || second.writes)) && !(second.writes && first.reads);
}

static bool is_temporary_declaration(const Statement *statement)
{
    return statement->kind == STATEMENT_DECLARE && statement->variable->is_temporary &&
           statement->variable->type->kind != TYPE_ARRAY;
}

/* Puts `replacement` where `user` reads the declared temporary. */
static bool fold_into(TemporaryFolder *folder, const Statement *declaration, Expression *replacement,
                      Statement *user)
{
    if (!is_temporary_declaration(declaration) || !replacement || user->kind == STATEMENT_LOOP ||
        usage_of(&folder->usage, declaration->variable)->mentions != 1)
        return false;
    ExpressionEffects value = effects_of(folder, replacement);
    UseSearch search = {.variable = declaration->variable, .budget = MOST_FOLDED_NODES};
    folder->found = (ExpressionEffects){0};
    if (find_use(folder, user->value, &search)) {
        add_effects(folder, user->target);
    } else if (find_use(folder, user->target, &search)) {
        add_effects(folder, user->value);
        search.may_not_run_once |= user->target->type->kind == TYPE_ARRAY;
    }
    /* Which variable an `x++` changes is not tracked. So it is never moved as part of a larger value, and no
     * value is moved to stand beside one. */
    if (folder->found.steps || (value.steps && replacement == declaration->value))
        return false;
    if (!search.use || ((value.writes || value.steps) && search.may_not_run_once) ||
        !may_swap(value, folder->found) || value.nodes + folder->found.nodes > MOST_FOLDED_NODES)
        return false;
    *search.use = *replacement;
    return true;
}

/* ---- Other forms that stand for operators ---- */

/* The value that the statement assigns to the variable, or NULL. */
static Expression *assigned_value(const Statement *store, const Variable *variable)
{
    if (store->kind != STATEMENT_STORE || store->target->kind != EXPRESSION_VARIABLE ||
        store->target->variable != variable)
        return NULL;
    return store->value;
}

static Expression *only_assignment(const Block *block, const Variable *variable)
{
    return block->count == 1 ? assigned_value(block->items[0], variable) : NULL;
}

static bool mentions(TemporaryFolder *folder, Expression *expression, const Variable *variable)
{
    UseSearch search = {.variable = variable, .budget = MOST_FOLDED_NODES};
    return find_use(folder, expression, &search) || search.budget == 0;
}

/* `t = a; if (t) t = b;` is `a && b`, and `t = a; if (!t) t = b;` is `a || b`. */
static Expression *as_logical(TemporaryFolder *folder, const Statement *declaration, const Statement *branch,
                              Expression *second)
{
    const Expression *test = branch->value;
    bool is_or = test->kind == EXPRESSION_UNARY && test->operation == OPERATION_NOT;
    if (branch->otherwise.count ||
        expression_variable(is_or ? test->operands[0] : test) != declaration->variable)
        return NULL;
    return ir_binary(folder->module, is_or ? OPERATION_OR : OPERATION_AND, declaration->value, second);
}

/* `T t; if (c) t = a; else t = b;` is `c ? a : b`. */
static Expression *as_selection(TemporaryFolder *folder, const Variable *variable, const Statement *branch,
                                Expression *chosen)
{
    Expression *otherwise = only_assignment(&branch->otherwise, variable);
    if (!otherwise || mentions(folder, otherwise, variable) || mentions(folder, branch->value, variable))
        return NULL;
    return ir_select(folder->module, branch->value, chosen, otherwise);
}

static bool absorb_branch(TemporaryFolder *folder, Statement *declaration, const Statement *branch)
{
    if (!is_temporary_declaration(declaration) || branch->kind != STATEMENT_IF)
        return false;
    Variable *variable = declaration->variable;
    Usage *usage = usage_of(&folder->usage, variable);
    Expression *first = only_assignment(&branch->body, variable);
    if (!first || usage->is_addressed || variable->type->kind == TYPE_STRUCT ||
        variable->type->kind == TYPE_VECTOR || mentions(folder, first, variable))
        return false;
    Expression *value = declaration->value ? as_logical(folder, declaration, branch, first)
                                           : as_selection(folder, variable, branch, first);
    if (!value || effects_of(folder, value).nodes > MOST_FOLDED_NODES)
        return false;
    declaration->value = value;
    usage->mentions -= 2;
    return true;
}

/* Returns ADD if the statement increments the variable, SUBTRACT if it decrements it, and otherwise some
 * other operation. */
static Operation step_of(const Statement *statement, const Variable *variable)
{
    const Expression *value = assigned_value(statement, variable);
    if (!value || (value->kind != EXPRESSION_BINARY && value->kind != EXPRESSION_OFFSET) ||
        expression_variable(value->operands[0]) != variable ||
        value->operands[1]->kind != EXPRESSION_CONSTANT || !type_is_integer(value->operands[1]->type) ||
        value->operands[1]->constant.bits != 1)
        return OPERATION_NEGATE;
    return value->kind == EXPRESSION_OFFSET ? OPERATION_ADD : value->operation;
}

/* `t = i; i = i + 1; a[t] = ...` is `a[i++] = ...`. */
static bool fold_step(TemporaryFolder *folder, const Statement *declaration, const Statement *update,
                      Statement *user)
{
    Variable *variable = is_temporary_declaration(declaration) && declaration->value
                             ? expression_variable(declaration->value)
                             : NULL;
    if (!variable || !variable_is_private(variable) || usage_of(&folder->usage, variable)->is_addressed ||
        (user->target && place_variable(user->target) == variable))
        return false;
    Operation operation = step_of(update, variable);
    if ((operation != OPERATION_ADD && operation != OPERATION_SUBTRACT) ||
        mentions(folder, user->value, variable) || mentions(folder, user->target, variable))
        return false;
    const Expression *old = declaration->value;
    Expression *step =
        ir_expression(folder->module, EXPRESSION_POST_STEP, old->type, old->span, 1, old->operands);
    step->operation = operation;
    return fold_into(folder, declaration, step, user);
}

/* `bool t; do { ...; t = f(); } while (t);` is `do { ... } while (f());`. */
static bool absorb_test(TemporaryFolder *folder, const Statement *declaration, Statement *loop)
{
    if (!is_temporary_declaration(declaration) || declaration->value || !loop->tests_last || !loop->value ||
        loop->step.count == 0 || expression_variable(loop->value) != declaration->variable ||
        usage_of(&folder->usage, declaration->variable)->mentions != 2)
        return false;
    Expression *test = only_assignment(&loop->step, declaration->variable);
    if (test) {
        loop->value = test;
        loop->step = (Block){0};
    }
    return test != NULL;
}

/* ---- The pass ---- */

static void forget_mention(Expression *expression, void *data)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        usage_of(data, expression->variable)->mentions--;
}

/* Returns whether anything is left of the statement. */
static bool drop_if_unused(TemporaryFolder *folder, Statement *statement)
{
    if (statement->kind != STATEMENT_DECLARE || usage_of(&folder->usage, statement->variable)->mentions > 0)
        return true;
    if (expression_is_action(statement->value)) {
        *statement = *ir_evaluate(folder->module, statement->value);
        return true;
    }
    if (effects_of(folder, statement->value).writes)
        return true;
    if (statement->value)
        visit_expression(statement->value, &(Visitor){.expression = forget_mention, .data = &folder->usage});
    return false;
}

static void fold_statement(Statement *statement, Block *output, void *data)
{
    TemporaryFolder *folder = data;
    if (!drop_if_unused(folder, statement))
        return;
    while (output->count > 0) {
        Statement *previous = LIST_LAST(output);
        if (absorb_branch(folder, previous, statement))
            statement = previous;
        else if (output->count > 1 &&
                 fold_step(folder, output->items[output->count - 2], previous, statement))
            output->count--;
        else if (!fold_into(folder, previous, previous->value, statement) &&
                 !absorb_test(folder, previous, statement))
            break;
        output->count--;
    }
    ir_append(folder->module, output, statement);
}

void fold_temporaries(Module *module)
{
    TemporaryFolder folder = {.module = module};
    for (size_t index = 0; index < module->functions.count; index++) {
        Function *function = module->functions.items[index];
        folder.usage = find_usage(module->context, function);
        folder.counts_private = true;
        rewrite_block(module, &function->body, fold_statement, &folder);
        if (function->is_kernel)
            continue;
        folder.counts_private = false;
        folder.found = (ExpressionEffects){0};
        visit_block(&function->body, &(Visitor){note_store, note_effects, &folder});
        ExpressionEffects *effects = NEW(module->context, ExpressionEffects);
        *effects = folder.found;
        map_put(module->context, &folder.effects_of, function, effects);
    }
}
