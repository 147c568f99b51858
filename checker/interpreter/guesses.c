/* A swap fails if its guess is stale, so such a read does no harm, and counts as an atomic load.
 *
 * It must be of the very place that a loop in its function swaps. Its value must reach what the swap compares
 * with, through private variables and in any order of the statements. Or else it is tested or returned on the
 * spot, as where a maximum leaves early. */
#include "checker/interpreter/guesses.h"

#include "ir/query.h"

typedef struct {
    Context *context;
    const Function *function;
    Map definitions; /* a variable -> its value, if it never gets another */
    const Expression *swap;
    Map carriers; /* the variables that reach the swap's guess */
} Search;

static void note_definition(Statement *statement, void *data)
{
    Search *search = data;
    const Variable *variable = statement_variable(statement);
    if (variable && variable_is_private(variable))
        map_put(search->context, &search->definitions, variable,
                statement->kind == STATEMENT_DECLARE ? statement->value : NULL);
}

/* What is left of a place, or of a pointer to it, without casts and copies. */
static const Expression *bare_place(const Search *search, const Expression *place)
{
    Map followed = {0};
    for (;;) {
        const Variable *variable = expression_variable(place);
        const Expression *value = variable ? map_get(&search->definitions, variable) : NULL;
        if (value && map_add(search->context, &followed, variable))
            place = value;
        else if (place->kind == EXPRESSION_CONVERT || place->kind == EXPRESSION_ADDRESS ||
                 place->kind == EXPRESSION_DEREFERENCE)
            place = place->operands[0];
        else
            return place;
    }
}

static void mark_load(Expression *load, void *data)
{
    const Search *search = data;
    if (load->kind == EXPRESSION_LOAD && load->purpose == LOAD_FOR_VALUE &&
        place_space(load->operands[0]) != SPACE_PRIVATE &&
        expression_equal(bare_place(search, load->operands[0]),
                         bare_place(search, search->swap->operands[0])))
        load->purpose = LOAD_FOR_GUESS;
}

static void follow_part(Expression *part, void *data)
{
    Search *search = data;
    if (part->kind == EXPRESSION_VARIABLE && variable_is_private(part->variable))
        map_add(search->context, &search->carriers, part->variable);
    mark_load(part, search);
}

static void follow_statement(Statement *statement, void *data)
{
    Search *search = data;
    const Variable *variable = statement_variable(statement);
    if (!statement->value || statement->value == search->swap)
        return;
    if (variable && map_get(&search->carriers, variable))
        visit_expression(statement->value, &(Visitor){.expression = follow_part, .data = search});
    else if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_LOOP ||
             statement->kind == STATEMENT_RETURN)
        visit_expression(statement->value, &(Visitor){.expression = mark_load, .data = search});
}

static void follow_swap(Expression *swap, void *data)
{
    Search *search = data;
    if (!expression_is_builtin(swap, BUILTIN_ATOMIC_CAS))
        return;
    search->swap = swap;
    search->carriers = (Map){0};
    visit_block(&search->function->body, &(Visitor){.statement = note_definition, .data = search});
    visit_expression(swap->operands[1], &(Visitor){.expression = follow_part, .data = search});
    size_t followed;
    do {
        followed = search->carriers.count;
        visit_block(&search->function->body, &(Visitor){.statement = follow_statement, .data = search});
    } while (followed < search->carriers.count);
}

static void search_loop(Statement *statement, void *data)
{
    if (statement->kind == STATEMENT_LOOP)
        visit_statement(statement, &(Visitor){.expression = follow_swap, .data = data});
}

void mark_guesses(const Module *module)
{
    for (size_t index = 0; index < module->functions.count; index++) {
        Search search = {.context = module->context, .function = module->functions.items[index]};
        visit_block(&search.function->body, &(Visitor){.statement = search_loop, .data = &search});
    }
}
