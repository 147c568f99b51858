/* Walks over the IR, and small questions about single nodes. */
#include "ir/query.h"

#include "ir/fold.h"

#include <string.h>

void visit_expression(Expression *expression, const Visitor *visitor)
{
    if (!expression || !visitor->expression)
        return;
    for (size_t i = 0; i < expression->operand_count; i++)
        visit_expression(expression->operands[i], visitor);
    visitor->expression(expression, visitor->data);
}

Block *statement_block(Statement *statement, size_t index)
{
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        return index == 0 ? &statement->body : NULL;
    case STATEMENT_IF:
        return index == 0 ? &statement->body : index == 1 ? &statement->otherwise : NULL;
    case STATEMENT_LOOP:
        return index == 0 ? &statement->body : index == 1 ? &statement->step : NULL;
    case STATEMENT_SWITCH:
        return index < statement->cases.count ? &statement->cases.items[index].body : NULL;
    default:
        return NULL;
    }
}

void visit_statement(Statement *statement, const Visitor *visitor)
{
    if (visitor->statement)
        visitor->statement(statement, visitor->data);
    visit_expression(statement->target, visitor);
    visit_expression(statement->value, visitor);
    const Block *block;
    for (size_t i = 0; (block = statement_block(statement, i)); i++)
        visit_block(block, visitor);
}

void visit_block(const Block *block, const Visitor *visitor)
{
    for (size_t i = 0; i < block->count; i++)
        visit_statement(block->items[i], visitor);
}

void visit_module(const Module *module, const Visitor *visitor)
{
    for (size_t i = 0; i < module->functions.count; i++)
        visit_block(&module->functions.items[i]->body, visitor);
}

void rewrite_block(Module *module, Block *block,
                   void (*rewrite)(Statement *statement, Block *output, void *data), void *data)
{
    Block output = {0};
    for (size_t i = 0; i < block->count; i++) {
        Block *inner;
        for (size_t j = 0; (inner = statement_block(block->items[i], j)); j++)
            rewrite_block(module, inner, rewrite, data);
        rewrite(block->items[i], &output, data);
    }
    *block = output;
}

bool expression_has_effect(const Expression *expression, BuiltinEffect effect)
{
    return expression && expression->kind == EXPRESSION_BUILTIN &&
           builtin_row(expression->builtin)->effect == effect;
}

bool warp_mask_is_full(const Expression *call)
{
    Scalar mask;
    return warp_has_mask(call) && fold_expression(warp_mask(call), NULL, &mask) == FOLD_OK &&
           mask.bits == UINT32_MAX;
}

bool warp_mask_may_be_partial(const Expression *call)
{
    return warp_has_mask(call) && !warp_mask_is_full(call);
}

bool warp_asks_who_is_present(const Expression *call)
{
    return call->builtin == BUILTIN_WARP_BALLOT && call->lane_rule == LANES_PRESENT &&
           call->operands[0]->kind == EXPRESSION_CONSTANT && call->operands[0]->constant.bits;
}

bool expression_is_volatile_load(const Expression *expression)
{
    return expression->kind == EXPRESSION_LOAD &&
           place_qualifiers(expression->operands[0]) & QUALIFIER_VOLATILE;
}

bool expression_is_builtin(const Expression *expression, Builtin builtin)
{
    return expression && expression->kind == EXPRESSION_BUILTIN && expression->builtin == builtin;
}

bool expression_is_action(const Expression *expression)
{
    return expression &&
           (expression->kind == EXPRESSION_CALL ||
            (expression->kind == EXPRESSION_BUILTIN && !expression_has_effect(expression, EFFECT_PURE)));
}

static bool details_equal(const Expression *left, const Expression *right)
{
    switch (left->kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_COUNT:
        return left->variable == right->variable;
    case EXPRESSION_MEMBER:
    case EXPRESSION_FIELD_BYTES:
    case EXPRESSION_COMPOSE:
        return left->member == right->member;
    case EXPRESSION_CONSTANT:
        return left->constant.bits == right->constant.bits;
    case EXPRESSION_STRING:
        return left->string_length == right->string_length &&
               memcmp(left->string, right->string, left->string_length) == 0;
    case EXPRESSION_BYTES:
        return memcmp(left->bytes, right->bytes, left->type->size) == 0;
    case EXPRESSION_COORDINATE:
    case EXPRESSION_WIDE_COORDINATE:
        return left->coordinate == right->coordinate && left->axis == right->axis;
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
    case EXPRESSION_POST_STEP:
        return left->operation == right->operation;
    case EXPRESSION_SWIZZLE:
        return memcmp(left->lanes, right->lanes, type_lane_count(left->type)) == 0;
    case EXPRESSION_BUILTIN:
        return left->builtin == right->builtin;
    case EXPRESSION_CALL:
        return left->callee == right->callee;
    default:
        return true;
    }
}

bool expression_equal(const Expression *left, const Expression *right)
{
    if (left->kind != right->kind || left->type != right->type ||
        left->operand_count != right->operand_count || !details_equal(left, right))
        return false;
    for (size_t i = 0; i < left->operand_count; i++)
        if (!expression_equal(left->operands[i], right->operands[i]))
            return false;
    return true;
}

Variable *expression_variable(const Expression *expression)
{
    if (expression->kind != EXPRESSION_LOAD || expression->operands[0]->kind != EXPRESSION_VARIABLE)
        return NULL;
    return expression->operands[0]->variable;
}

const Expression *place_root(const Expression *place)
{
    while (place_is_part(place))
        place = place->operands[0];
    return place;
}

Variable *place_variable(const Expression *place)
{
    place = place_root(place);
    return place->kind == EXPRESSION_VARIABLE ? place->variable : NULL;
}

uint32_t place_packing(const Expression *place)
{
    uint32_t packing = 0;
    for (; place_is_part(place); place = place->operands[0])
        if (place->kind == EXPRESSION_MEMBER)
            packing = packing_within(packing,
                                     field_packing(&place->operands[0]->type->fields.items[place->member]));
    return packing_within(packing, place->kind == EXPRESSION_DEREFERENCE ? place->packing : 0);
}

AddressSpace place_space(const Expression *place)
{
    place = place_root(place);
    return place->kind == EXPRESSION_VARIABLE ? variable_space(place->variable)
                                              : place->operands[0]->type->space;
}

unsigned place_qualifiers(const Expression *place)
{
    place = place_root(place);
    return place->kind == EXPRESSION_VARIABLE ? place->variable->qualifiers
                                              : place->operands[0]->type->qualifiers;
}

AddressSpace variable_space(const Variable *variable)
{
    static const AddressSpace spaces[] = {[STORAGE_LOCAL] = SPACE_PRIVATE,
                                          [STORAGE_PARAMETER] = SPACE_PRIVATE,
                                          [STORAGE_SHARED] = SPACE_SHARED,
                                          [STORAGE_CONSTANT] = SPACE_CONSTANT,
                                          [STORAGE_HOST] = SPACE_GLOBAL};
    return spaces[variable->storage];
}

const char *variable_public_name(Context *context, const Variable *variable)
{
    return variable->is_in_helper ? context_format(context, "%s.%s", variable->owner, variable->name)
                                  : variable->name;
}

const char *operation_spelling(Operation operation)
{
    static const char *const spellings[] = {
        [OPERATION_NEGATE] = "-",
        [OPERATION_COMPLEMENT] = "~",
        [OPERATION_NOT] = "!",
        [OPERATION_ADD] = "+",
        [OPERATION_SUBTRACT] = "-",
        [OPERATION_MULTIPLY] = "*",
        [OPERATION_DIVIDE] = "/",
        [OPERATION_REMAINDER] = "%",
        [OPERATION_BIT_AND] = "&",
        [OPERATION_BIT_OR] = "|",
        [OPERATION_BIT_XOR] = "^",
        [OPERATION_SHIFT_LEFT] = "<<",
        [OPERATION_SHIFT_RIGHT] = ">>",
        [OPERATION_EQUAL] = "==",
        [OPERATION_NOT_EQUAL] = "!=",
        [OPERATION_LESS] = "<",
        [OPERATION_LESS_EQUAL] = "<=",
        [OPERATION_GREATER] = ">",
        [OPERATION_GREATER_EQUAL] = ">=",
        [OPERATION_AND] = "&&",
        [OPERATION_OR] = "||",
    };
    return spellings[operation];
}

const char *coordinate_name(Coordinate coordinate)
{
    static const char *const names[] = {"threadIdx", "blockIdx",  "blockDim",
                                        "gridDim",   "globalIdx", "laneIdx"};
    return names[coordinate];
}

uint32_t kernel_thread_count(const Function *kernel)
{
    return kernel->block[0] * kernel->block[1] * kernel->block[2];
}

uint32_t kernel_thread_bound(const Function *kernel)
{
    uint32_t declared = kernel_thread_count(kernel);
    return declared ? declared : kernel->maximum_threads;
}
