/* The IR spells out every conversion. The printer leaves out those that C would make by itself at that spot,
 * which depends on where the expression stands; so there is an entry point for each kind of spot. */
#include "codegen/source/implicit.h"

bool is_number_type(const Type *type)
{
    return type_is_scalar(type) && type->kind != TYPE_HALF;
}

bool is_plain_conversion(const Expression *expression)
{
    return expression->kind == EXPRESSION_CONVERT && is_number_type(expression->type) &&
           expression->type->kind != TYPE_BOOL && is_number_type(expression->operands[0]->type);
}

static TypeKind promoted_kind(const Type *type)
{
    return type->kind < TYPE_INT ? TYPE_INT : type->kind;
}

const Expression *bare_operand(const Expression *operand)
{
    bool is_upward =
        is_plain_conversion(operand) && promoted_kind(operand->operands[0]->type) <= operand->type->kind;
    return is_upward ? operand->operands[0] : operand;
}

bool gives_type(const Expression *operand)
{
    const Expression *bare = bare_operand(operand);
    return (constant_fits_int(bare) ? TYPE_INT : promoted_kind(bare->type)) == promoted_kind(operand->type);
}

static void print_without_suffix(SourcePrinter *printer, const Expression *expression, Precedence needed)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        print_constant(printer, expression, true, needed);
    else
        print_expression(printer, expression, needed);
}

void print_operand(SourcePrinter *printer, const Expression *operand, bool is_bare, Precedence needed)
{
    if (is_bare)
        print_without_suffix(printer, bare_operand(operand), needed);
    else
        print_expression(printer, operand, needed);
}

/* One operand must have the operator's type. If neither has it when bare, a constant's suffix is preferred to
 * a cast. */
BareOperands choose_bare(const Expression *left, const Expression *right)
{
    if (!is_number_type(left->type) || !is_number_type(right->type))
        return (BareOperands){false, right->type->kind == TYPE_POINTER};
    if (gives_type(left) || gives_type(right))
        return (BareOperands){true, true};
    bool keeps_right = right->kind == EXPRESSION_CONSTANT;
    return (BareOperands){keeps_right, !keeps_right};
}

static bool only_adds_qualifiers(const Expression *expression)
{
    if (expression->kind != EXPRESSION_CONVERT || expression->type->kind != TYPE_POINTER)
        return false;
    const Type *from = expression->operands[0]->type, *to = expression->type;
    return from->kind == TYPE_POINTER && from->element == to->element && to->element->kind != TYPE_ARRAY &&
           (from->qualifiers & ~to->qualifiers) == 0;
}

void print_converted(SourcePrinter *printer, const Expression *expression)
{
    const Recipe *recipe = recipe_for(printer, expression);
    /* A person would spell out a conversion that loses a fraction or precision. */
    bool is_implied = is_plain_conversion(expression) && (!type_is_floating(expression->operands[0]->type) ||
                                                          expression->type->kind == TYPE_DOUBLE);
    if (recipe)
        print_recipe(printer, recipe, expression, true, PRECEDENCE_ANY);
    else if ((is_implied && expression->operands[0]->kind != EXPRESSION_CONSTANT) ||
             only_adds_qualifiers(expression))
        print_expression(printer, expression->operands[0], PRECEDENCE_ANY);
    else
        print_without_suffix(printer, expression, PRECEDENCE_ANY);
}

void print_promoted(SourcePrinter *printer, const Expression *expression)
{
    print_operand(printer, expression, is_number_type(expression->type) && gives_type(expression),
                  PRECEDENCE_ANY);
}

void print_condition(SourcePrinter *printer, const Expression *condition, Precedence needed)
{
    const Recipe *recipe = recipe_for(printer, condition);
    const Type *tested = condition->kind == EXPRESSION_CONVERT ? condition->operands[0]->type : NULL;
    if (recipe)
        print_recipe(printer, recipe, condition, true, needed);
    else if (tested && condition->operands[0]->kind != EXPRESSION_ADDRESS && !type_is_floating(tested))
        print_expression(printer, condition->operands[0], needed);
    else
        print_expression(printer, condition, needed);
}

/* An index may have any integer type, so a conversion that keeps its value is left out. */
void print_index(SourcePrinter *printer, const Expression *index, Precedence needed)
{
    if (is_plain_conversion(index) && !type_is_floating(index->operands[0]->type)) {
        const Type *from = index->operands[0]->type, *to = index->type;
        if (index->operands[0]->kind == EXPRESSION_COORDINATE ||
            index->operands[0]->kind == EXPRESSION_WIDE_COORDINATE ||
            (from->size < to->size && (type_is_signed(to) || !type_is_signed(from))))
            index = index->operands[0];
    }
    print_without_suffix(printer, index, needed);
}
