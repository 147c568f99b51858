/* Some functions of kcc's own headers are expanded where they are called: those whose body is one `return`,
 * and those that synchronise threads. So a std::move leaves no trace in the IR, `block.sync()` is a barrier
 * at the user's line, and a constant mask or memory order is still a constant where a builtin takes it. */
#include "ir/fold.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/functions.h"

/* The `SharedMemory<T>` idiom is expanded too: a method of a class with no fields that returns an extern
 * array. */
static bool is_one_return(const Sema *sema, const Instance *instance)
{
    const Symbol *symbol = instance->symbol;
    const Syntax *body = symbol->declaration ? symbol->declaration->body : NULL;
    if (!sema->is_cplusplus || !body || !body->list.count || LIST_LAST(&body->list)->kind != SYNTAX_RETURN ||
        symbol->name == sema->names.constructor)
        return false;
    unsigned external = WORD_EXTERN | WORD_IN_SHARED;
    bool is_library = is_in_header(sema, symbol->span);
    for (size_t index = 0; index + 1 < body->list.count; index++) {
        const Declaration *declaration =
            body->list.items[index]->kind == SYNTAX_DECLARATION ? body->list.items[index]->declaration : NULL;
        if (!declaration || (is_library ? declaration->kind != DECLARATION_STATIC_ASSERT
                                        : (declaration->specifiers.words & external) != external))
            return false;
    }
    return is_library || (instance->object && instance->object->is_empty && !instance->parameters.count &&
                          body->list.count == 2);
}

typedef struct {
    const Statement *last;
    bool synchronises, returns_early;
} BodySurvey;

static void survey_statement(Statement *statement, void *data)
{
    BodySurvey *survey = data;
    survey->synchronises |=
        expression_is_action(statement->value) && statement->value->kind == EXPRESSION_BUILTIN;
    survey->returns_early |= statement->kind == STATEMENT_RETURN && statement != survey->last;
}

static bool synchronises(const Block *body)
{
    BodySurvey survey = {.last = body->count ? LIST_LAST(body) : NULL};
    visit_block(body, &(Visitor){.statement = survey_statement, .data = &survey});
    return survey.synchronises && !survey.returns_early;
}

typedef struct {
    Sema *sema;
    Span span, first_use;
    const Variable *parameter;
    size_t uses, reads;
    const Expression *argument;
    Map replacements;
} Inliner;

static void count_use(Expression *expression, void *data)
{
    Inliner *inliner = data;
    inliner->uses += expression->kind == EXPRESSION_VARIABLE && expression->variable == inliner->parameter;
    inliner->reads += expression->kind == EXPRESSION_LOAD &&
                      place_variable(expression->operands[0]) == inliner->parameter &&
                      (expression_variable(expression) || inliner->argument->kind == EXPRESSION_LOAD);
}

static void substitute(Expression *expression, void *data)
{
    Inliner *inliner = data;
    const Expression *argument = inliner->argument;
    if (argument->kind == EXPRESSION_LOAD && expression->kind == EXPRESSION_VARIABLE &&
        expression->variable == inliner->parameter)
        *expression = *copy(inliner->sema, argument->operands[0]);
    else if (expression_variable(expression) == inliner->parameter)
        *expression = *copy(inliner->sema, argument);
    else if (expression->kind == EXPRESSION_LOAD)
        expression->type = expression->operands[0]->type;
}

/* A builtin in a header stands at the first use of its function. */
static void move_to_call(const Inliner *inliner, Span *span)
{
    if (is_in_header(inliner->sema, *span))
        *span = inliner->span;
    else if (span_equal(*span, inliner->first_use))
        *span = user_span(inliner->sema, inliner->span);
}

static void tidy_expression(Expression *expression, void *data)
{
    const Inliner *inliner = data;
    if (expression->kind == EXPRESSION_DEREFERENCE && expression->operands[0]->kind == EXPRESSION_ADDRESS)
        *expression = *expression->operands[0]->operands[0];
    if (expression->kind == EXPRESSION_ADDRESS)
        *expression = *take_address(inliner->sema, expression->operands[0]);
    move_to_call(inliner, &expression->span);
}

static void tidy_statement(Statement *statement, void *data)
{
    const Inliner *inliner = data;
    move_to_call(inliner, &statement->span);
    if (statement->variable && is_in_header(inliner->sema, statement->variable->span)) {
        statement->variable->span = inliner->span;
        statement->variable->braces = NO_SPAN;
    }
}

/* Each caller gets its own copy of the extern array's variable. */
static void adopt_array(Expression *expression, void *data)
{
    Inliner *inliner = data;
    Sema *sema = inliner->sema;
    const Instance *caller = sema->frame.instance;
    if (expression->kind != EXPRESSION_VARIABLE || expression->variable->storage != STORAGE_SHARED ||
        !caller || map_get(&inliner->replacements, expression->variable))
        return;
    Variable *array = NEW(sema->context, Variable);
    *array = *expression->variable;
    array->serial = sema->module->variable_count++;
    array->owner = caller->function->name;
    array->is_in_helper = !caller->is_kernel;
    LIST_PUSH(sema->context, &sema->variables, array);
    if (variable_is_dynamic(array))
        LIST_PUSH(sema->context, &sema->external_arrays, array);
    map_put(sema->context, &inliner->replacements, expression->variable, array);
}

static bool is_fixed(const Expression *value)
{
    const Expression *place = value->kind == EXPRESSION_ADDRESS ? value->operands[0] : NULL;
    while (place && place->kind == EXPRESSION_MEMBER)
        place = place->operands[0];
    return fold_expression(value, NULL, &(Scalar){0}) == FOLD_OK || value->kind == EXPRESSION_CONSTANT ||
           value->kind == EXPRESSION_COORDINATE || (place && place->kind == EXPRESSION_VARIABLE);
}

/* A value takes a variable's place if nothing can change it in between, and it is not computed twice. */
static bool try_substitution(Inliner *inliner, const Block *body, const Variable *parameter,
                             const Expression *argument)
{
    inliner->parameter = parameter;
    inliner->argument = argument;
    inliner->uses = inliner->reads = 0;
    visit_block(body, &(Visitor){.expression = count_use, .data = inliner});
    const Variable *read = expression_variable(argument);
    bool is_stable = (body->count == 1 && body->items[0]->kind == STATEMENT_RETURN) ||
                     (read && !has_escaped(inliner->sema, read)) || !block_writes_memory(inliner->sema, body);
    if (inliner->uses != inliner->reads ||
        !(is_fixed(argument) || (is_stable && (inliner->uses <= 1 || is_simple(argument)))))
        return !inliner->uses;
    visit_block(body, &(Visitor){.expression = substitute, .data = inliner});
    return true;
}

/* The body holds copies of the arguments of the functions that were expanded into it. Some are now constants,
 * and so are some of its conditions. */
static void propagate_constants(Inliner *inliner, Block *block)
{
    Module *module = inliner->sema->module;
    Block output = {0}, *inner;
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        Scalar value;
        const bool is_constant =
            statement->value && fold_expression(statement->value, NULL, &value) == FOLD_OK;
        if (is_constant && statement->kind == STATEMENT_DECLARE &&
            try_substitution(inliner, block, statement->variable, statement->value))
            continue;
        for (size_t part = 0; (inner = statement_block(statement, part)); part++)
            propagate_constants(inliner, inner);
        if (is_constant && statement->kind == STATEMENT_IF)
            ir_append_block(module, &output, value.bits ? &statement->body : &statement->otherwise);
        else
            ir_append(module, &output, statement);
    }
    *block = output;
}

bool inline_call(Sema *sema, Instance *instance, Expression **arguments, Span span, Expression **result)
{
    const bool is_short = is_one_return(sema, instance);
    if (!is_short && (!is_in_header(sema, instance->symbol->span) || is_constexpr(sema, instance)))
        return false;
    check_body(sema, instance);
    if (instance->progress != RESOLVED ||
        !(is_short || instance->failure || synchronises(&instance->function->body)))
        return false;
    if (!repeat_failure(sema, instance->failure))
        return true;
    const Function *function = instance->function;
    Inliner inliner = {.sema = sema, .span = span, .first_use = instance->first_use};
    Variable **parameters = NEW_ARRAY(sema->context, Variable *, function->parameters.count);
    for (size_t index = 0; index < function->parameters.count; index++) {
        const Variable *original = function->parameters.items[index];
        parameters[index] = ir_variable(sema->module, original->name, original->type, STORAGE_LOCAL, span);
        map_put(sema->context, &inliner.replacements, original, parameters[index]);
    }
    visit_block(&function->body, &(Visitor){.expression = adopt_array, .data = &inliner});
    Block body = ir_copy_block(sema->module, &function->body, &inliner.replacements);
    for (size_t index = 0; index < function->parameters.count; index++)
        if (!try_substitution(&inliner, &body, parameters[index], arguments[index]))
            emit(sema, ir_declare(sema->module, parameters[index], arguments[index]));
    propagate_constants(&inliner, &body);
    visit_block(&body, &(Visitor){tidy_statement, tidy_expression, &inliner});
    if (body.count && LIST_LAST(&body)->kind == STATEMENT_RETURN)
        *result = body.items[--body.count]->value;
    ir_append_block(sema->module, sema->frame.block, &body);
    return true;
}
