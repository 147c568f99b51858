/* Counts the uses of variables in one walk. */
#include "passes/lower/usage.h"

#include "ir/query.h"

Usage *usage_of(UsageTable *table, const Variable *variable)
{
    Usage *usage = map_get(&table->variables, variable);
    if (!usage) {
        usage = NEW(table->context, Usage);
        map_put(table->context, &table->variables, variable, usage);
    }
    return usage;
}

static void count_store(Statement *statement, void *data)
{
    const Variable *variable = statement->target ? place_variable(statement->target) : NULL;
    if (variable)
        usage_of(data, variable)->stores++;
}

static void count_mention(Expression *expression, void *data)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        usage_of(data, expression->variable)->mentions++;
    else if (expression->kind == EXPRESSION_POST_STEP)
        usage_of(data, expression->operands[0]->variable)->steps++;
    else if (expression->kind == EXPRESSION_ADDRESS && place_variable(expression->operands[0]))
        usage_of(data, place_variable(expression->operands[0]))->is_addressed = true;
}

UsageTable find_usage(Context *context, const Function *function)
{
    UsageTable table = {.context = context};
    visit_block(&function->body, &(Visitor){count_store, count_mention, &table});
    return table;
}
