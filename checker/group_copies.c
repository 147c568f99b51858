/* One visit in the order of the source finds the loads between each GROUP_COPY_START and its COPY_END. */
#include "checker/group_copies.h"

#include "ir/query.h"

typedef struct {
    Context *context;
    Map copies;
    ExpressionList *arguments; /* NULL outside a group's copy */
    Map own_variables;
} ArgumentSearch;

static void note_declaration_in_copy(Statement *statement, void *data)
{
    ArgumentSearch *search = data;
    if (search->arguments && statement->kind == STATEMENT_DECLARE)
        map_add(search->context, &search->own_variables, statement->variable);
}

static void note_argument(Expression *expression, void *data)
{
    ArgumentSearch *search = data;
    const Variable *variable =
        expression->kind == EXPRESSION_LOAD ? place_variable(expression->operands[0]) : NULL;
    if (expression_is_builtin(expression, BUILTIN_GROUP_COPY_START)) {
        search->arguments = NEW(search->context, ExpressionList);
        map_put(search->context, &search->copies, expression, search->arguments);
    } else if (expression_is_builtin(expression, BUILTIN_COPY_END)) {
        search->arguments = NULL;
    } else if (search->arguments && variable && variable_is_private(variable) &&
               !map_get(&search->own_variables, variable)) {
        LIST_PUSH(search->context, search->arguments, expression);
    }
}

Map find_group_copy_arguments(Context *context, const Function *kernel)
{
    ArgumentSearch search = {.context = context};
    const FunctionList functions = reachable_functions(context, kernel);
    for (size_t index = 0; index < functions.count; index++)
        visit_block(&functions.items[index]->body,
                    &(Visitor){note_declaration_in_copy, note_argument, &search});
    return search.copies;
}
