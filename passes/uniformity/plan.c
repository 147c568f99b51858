/* Plans a repair. The traits come from the syntax tree, and the analysis says which conditions vary. The
 * speculatable variables are found by elimination: all are candidates at first, and each pass removes those
 * with a definition that inactive threads could not safely run. */
#include "passes/uniformity/plan.h"

#include "ir/query.h"

enum { MOST_ROUNDS = 16 };

/* Code that the analysis never reached cannot make threads diverge. */
static bool has_uniform_value(const RepairPlan *plan, const Statement *statement)
{
    return !map_get(&plan->uniformity->varying, statement);
}

static StatementTraits in_sequence(StatementTraits first, StatementTraits second)
{
    return (StatementTraits){first.has_barrier || second.has_barrier, first.jumps | second.jumps,
                             first.divergent_jumps |
                                 (first.divergent_jumps ? second.jumps : second.divergent_jumps)};
}

StatementTraits plan_block_traits(RepairPlan *plan, const Block *block)
{
    StatementTraits traits = {0};
    for (size_t index = 0; index < block->count; index++)
        traits = in_sequence(traits, plan_statement_traits(plan, block->items[index]));
    return traits;
}

/* The traits of all the blocks in a compound statement, including the jumps that end at the statement
 * itself. */
static StatementTraits inner_traits(RepairPlan *plan, Statement *statement)
{
    StatementTraits traits = {0};
    const Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++)
        traits = in_sequence(traits, plan_block_traits(plan, block));
    return traits;
}

bool plan_may_diverge(RepairPlan *plan, Statement *statement)
{
    if (statement->kind == STATEMENT_BLOCK)
        return false;
    unsigned tolerated = statement->kind == STATEMENT_IF     ? ALL_JUMPS
                         : statement->kind == STATEMENT_LOOP ? JUMP_CONTINUE
                                                             : 0;
    return !has_uniform_value(plan, statement) || inner_traits(plan, statement).divergent_jumps & ~tolerated;
}

static StatementTraits compute_traits(RepairPlan *plan, Statement *statement)
{
    const Expression *value = statement->value;
    switch (statement->kind) {
    case STATEMENT_BREAK:
        return (StatementTraits){.jumps = JUMP_BREAK};
    case STATEMENT_CONTINUE:
        return (StatementTraits){.jumps = JUMP_CONTINUE};
    case STATEMENT_RETURN:
        return (StatementTraits){.jumps = JUMP_RETURN};
    case STATEMENT_DECLARE:
    case STATEMENT_STORE:
    case STATEMENT_EVALUATE:
        return (StatementTraits){.has_barrier = (value && value->kind == EXPRESSION_BUILTIN &&
                                                 plan->uniformity->convergence->applies(value)) ||
                                                (value && value->kind == EXPRESSION_CALL &&
                                                 map_get(plan->barrier_functions, value->callee))};
    default:
        break;
    }
    StatementTraits traits = inner_traits(plan, statement);
    if (plan_may_diverge(plan, statement))
        traits.divergent_jumps = traits.jumps;
    unsigned caught = statement->kind == STATEMENT_LOOP     ? JUMP_BREAK | JUMP_CONTINUE
                      : statement->kind == STATEMENT_SWITCH ? JUMP_BREAK
                                                            : 0;
    traits.jumps &= ~caught;
    traits.divergent_jumps &= ~caught;
    return traits;
}

StatementTraits plan_statement_traits(RepairPlan *plan, Statement *statement)
{
    StatementTraits *traits = map_get(&plan->traits, statement);
    if (!traits) {
        traits = NEW(plan->context, StatementTraits);
        *traits = compute_traits(plan, statement);
        map_put(plan->context, &plan->traits, statement, traits);
    }
    return *traits;
}

/* ---- Speculatable variables ---- */

static bool variable_is_speculatable(const RepairPlan *plan, const Variable *variable)
{
    return variable && plan->trusts_variables && variable_is_private(variable) &&
           !map_get(&plan->not_speculatable, variable) && !map_get(&plan->address_taken, variable);
}

bool plan_is_speculatable(const RepairPlan *plan, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        return variable_is_speculatable(plan, expression->variable);
    case EXPRESSION_COORDINATE:
        return expression->coordinate == COORDINATE_BLOCK ||
               expression->coordinate == COORDINATE_BLOCK_SIZE ||
               expression->coordinate == COORDINATE_GRID_SIZE;
    case EXPRESSION_DEREFERENCE:
        return false;
    case EXPRESSION_ELEMENT:
        return expression->operands[1]->kind == EXPRESSION_CONSTANT &&
               plan_is_speculatable(plan, expression->operands[0]);
    default:
        break;
    }
    for (uint32_t index = 0; index < expression->operand_count; index++)
        if (!plan_is_speculatable(plan, expression->operands[index]))
            return false;
    return !expression_is_action(expression);
}

bool plan_can_speculate(RepairPlan *plan, Statement *statement)
{
    if (statement->kind == STATEMENT_DECLARE || statement->kind == STATEMENT_STORE)
        return variable_is_speculatable(plan, statement_variable(statement));
    if (statement->kind != STATEMENT_IF && statement->kind != STATEMENT_LOOP)
        return false;
    StatementTraits inner = inner_traits(plan, statement);
    if (statement->kind == STATEMENT_LOOP && (inner.jumps & ~JUMP_CONTINUE))
        return false;
    return inner.has_barrier && statement->value && plan_is_speculatable(plan, statement->value);
}

/* What encloses a statement, as far as the repair is concerned. */
typedef struct {
    bool is_converged; /* Every thread runs the statement, as in the original. */
    bool is_unguarded; /* The repair could let inactive threads run it. */
    /* The innermost construct that inactive threads would not follow as active ones do. A variable that is
     * declared outside it is not speculatable if it is assigned inside. */
    const void *enclosure;
} StatementSite;

typedef struct {
    RepairPlan *plan;
    Map homes; /* Variable -> the `enclosure` of its declaration */
} Elimination;

static void examine_block(Elimination *elimination, const Block *block, StatementSite site);

static void examine_definition(Elimination *elimination, const Statement *statement, StatementSite site)
{
    RepairPlan *plan = elimination->plan;
    const Variable *variable = statement_variable(statement);
    if (statement->variable)
        map_put(plan->context, &elimination->homes, variable, site.enclosure);
    if (!variable_is_speculatable(plan, variable))
        return;
    bool is_whole = !statement->target || statement->target->kind == EXPRESSION_VARIABLE;
    bool stays_speculatable =
        site.is_converged ? has_uniform_value(plan, statement)
                          : site.is_unguarded && map_get(&elimination->homes, variable) == site.enclosure &&
                                (!statement->value || plan_is_speculatable(plan, statement->value));
    if (!is_whole || !stays_speculatable)
        plan->has_changed |= map_add(plan->context, &plan->not_speculatable, variable);
}

static void examine_compound(Elimination *elimination, Statement *statement, StatementSite site)
{
    RepairPlan *plan = elimination->plan;
    bool is_followed =
        statement->kind == STATEMENT_BLOCK || (!site.is_converged && plan_can_speculate(plan, statement));
    StatementSite inside = {site.is_converged && !plan_may_diverge(plan, statement),
                            site.is_unguarded && plan_statement_traits(plan, statement).has_barrier,
                            is_followed ? site.enclosure : statement};
    const Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++) {
        StatementSite within = inside;
        if (statement->kind == STATEMENT_LOOP && block == &statement->body &&
            plan_block_traits(plan, block).jumps)
            within.enclosure = block;
        examine_block(elimination, block, within);
    }
}

static void examine_block(Elimination *elimination, const Block *block, StatementSite site)
{
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        StatementTraits traits = plan_statement_traits(elimination->plan, statement);
        elimination->plan->has_divergent_barrier |= traits.has_barrier && !site.is_converged;
        if (statement->variable || statement->target)
            examine_definition(elimination, statement, site);
        else if (statement->kind >= STATEMENT_BLOCK && statement->kind <= STATEMENT_SWITCH)
            examine_compound(elimination, statement, site);
        site.is_converged &= !traits.divergent_jumps;
    }
}

static void note_address_taken(Expression *expression, void *data)
{
    RepairPlan *plan = data;
    const Variable *variable =
        expression->kind == EXPRESSION_ADDRESS ? place_variable(expression->operands[0]) : NULL;
    if (variable)
        map_add(plan->context, &plan->address_taken, variable);
}

void plan_function(RepairPlan *plan, bool enters_converged)
{
    Block head = plan->function->body;
    visit_block(&head, &(Visitor){.expression = note_address_taken, .data = plan});
    while (head.count > 0 && !plan_statement_traits(plan, LIST_LAST(&head)).has_barrier)
        head.count--;
    plan->head_count = head.count;

    Elimination elimination = {.plan = plan};
    plan->trusts_variables = plan->has_changed = true;
    for (unsigned round = 0; round < MOST_ROUNDS && plan->has_changed; round++) {
        plan->has_changed = false;
        examine_block(&elimination, &head, (StatementSite){enters_converged, true, NULL});
    }
    plan->trusts_variables = !plan->has_changed;
}
