/* Constants that hold vectors of three lanes.
 *
 * NVIDIA's OpenCL leaves out the padding of such a vector when it lays out a constant array or struct, and so
 * reads all that follows from the wrong place. A table that holds one becomes a table of words, seen through
 * a cast. In any other initializer the vector passes through a helper, so that it is no longer a constant.
 */
#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"

typedef struct {
    Module *module;
    Map words_of; /* a table -> the one that replaces it */
    Helpers helpers;
} PaddedVectors;

static bool is_padded_vector(const Type *type)
{
    return type->kind == TYPE_VECTOR && type->count == 3;
}

static bool holds_padded_vector(const Type *type)
{
    if (!type_contains(type, TYPE_VECTOR))
        return false;
    if (type->kind == TYPE_ARRAY)
        return holds_padded_vector(type->element);
    for (size_t index = 0; type->kind == TYPE_STRUCT && index < type->fields.count; index++)
        if (holds_padded_vector(type->fields.items[index].type))
            return true;
    return is_padded_vector(type);
}

static Variable *as_words(Module *module, const Variable *table)
{
    size_t count = (table->type->size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    const Type *type = type_array(&module->types, type_scalar(TYPE_UINT), count);
    uint32_t *values = NEW_ARRAY(module->context, uint32_t, count);
    fold_initializer(table->initializer, (unsigned char *)values);
    while (count > 0 && values[count - 1] == 0)
        count--;
    Variable *words = ir_variable(module, table->name, type, STORAGE_CONSTANT, table->span);
    words->qualifiers = table->qualifiers;
    words->align = table->align > words->align ? table->align : words->align;
    words->initializer = ir_expression(module, EXPRESSION_COMPOSE, type, table->span, count, NULL);
    for (size_t index = 0; index < count; index++)
        words->initializer->operands[index] = uint_constant(module, values[index]);
    return words;
}

static Expression *through_helper(PaddedVectors *padding, Expression *vector)
{
    Module *module = padding->module;
    const char *name =
        context_format(module->context, "same_%s", type_spelling(module->context, vector->type));
    Function *helper = helper_find(&padding->helpers, vector->type, name, name, vector->type);
    if (helper->parameters.count == 0) {
        add_return(module, &helper->body,
                   value_of(module, add_parameter(module, helper, "value", vector->type)));
        helper_finish(&padding->helpers, helper);
    }
    return ir_call(module, helper, vector->span, &vector);
}

static void lower_expression(Expression *expression, void *data)
{
    PaddedVectors *padding = data;
    Module *module = padding->module;
    Variable *words =
        expression->kind == EXPRESSION_VARIABLE ? map_get(&padding->words_of, expression->variable) : NULL;
    if (words) {
        Expression *first =
            ir_element(module, ir_place(module, words, expression->span), uint_constant(module, 0));
        replace_expression(expression, ir_dereference(module, address_as(module, first, expression->type)));
    } else if (expression->kind == EXPRESSION_COMPOSE && type_is_aggregate(expression->type)) {
        for (size_t index = 0; index < expression->operand_count; index++)
            if (is_padded_vector(expression->operands[index]->type))
                expression->operands[index] = through_helper(padding, expression->operands[index]);
    }
}

void lower_padded_vectors(Module *module)
{
    PaddedVectors padding = {.module = module, .helpers = {.module = module}};
    for (size_t index = 0; index < module->variables.count; index++) {
        Variable **table = &module->variables.items[index];
        if ((*table)->storage != STORAGE_CONSTANT || !(*table)->initializer ||
            !type_is_aggregate((*table)->type) || !holds_padded_vector((*table)->type))
            continue;
        Variable *words = as_words(module, *table);
        map_put(module->context, &padding.words_of, *table, words);
        *table = words;
    }
    visit_module(module, &(Visitor){.expression = lower_expression, .data = &padding});
    helpers_publish(&padding.helpers);
}
