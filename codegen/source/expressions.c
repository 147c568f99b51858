/* Expressions and assignments, with no more brackets than a person would write. */
#include "codegen/source/implicit.h"
#include "ir/query.h"
#include "support/diagnostics.h"

/* ---- Operators ---- */

static Precedence precedence_of(Operation operation)
{
    static const Precedence precedences[] = {
        [OPERATION_ADD] = PRECEDENCE_SUM,           [OPERATION_SUBTRACT] = PRECEDENCE_SUM,
        [OPERATION_MULTIPLY] = PRECEDENCE_PRODUCT,  [OPERATION_DIVIDE] = PRECEDENCE_PRODUCT,
        [OPERATION_REMAINDER] = PRECEDENCE_PRODUCT, [OPERATION_BIT_AND] = PRECEDENCE_BIT_AND,
        [OPERATION_BIT_OR] = PRECEDENCE_BIT_OR,     [OPERATION_BIT_XOR] = PRECEDENCE_BIT_XOR,
        [OPERATION_SHIFT_LEFT] = PRECEDENCE_SHIFT,  [OPERATION_SHIFT_RIGHT] = PRECEDENCE_SHIFT,
        [OPERATION_EQUAL] = PRECEDENCE_EQUALITY,    [OPERATION_NOT_EQUAL] = PRECEDENCE_EQUALITY,
        [OPERATION_LESS] = PRECEDENCE_RELATION,     [OPERATION_LESS_EQUAL] = PRECEDENCE_RELATION,
        [OPERATION_GREATER] = PRECEDENCE_RELATION,  [OPERATION_GREATER_EQUAL] = PRECEDENCE_RELATION,
        [OPERATION_AND] = PRECEDENCE_AND,           [OPERATION_OR] = PRECEDENCE_OR,
    };
    return precedences[operation];
}

static bool is_bitwise(Precedence precedence)
{
    return precedence == PRECEDENCE_SHIFT ||
           (precedence >= PRECEDENCE_BIT_OR && precedence <= PRECEDENCE_BIT_AND);
}

/* Where readers mistake C's precedence, and compilers warn, the brackets are kept. */
static Precedence needed_of_operand(Operation operation, const Expression *operand, bool is_left)
{
    Precedence own = precedence_of(operation);
    operand = bare_operand(without_implicit_splat(operand));
    if (is_left && operand->kind == EXPRESSION_BINARY && operand->operation == operation &&
        !operation_is_comparison(operation))
        return own;
    if (is_left && operand->kind == EXPRESSION_UNARY && operand->operation == OPERATION_NOT &&
        (is_bitwise(own) || operation_is_comparison(operation)))
        return PRECEDENCE_POSTFIX;
    if (is_bitwise(own))
        return PRECEDENCE_UNARY;
    if (operation_is_comparison(operation))
        return PRECEDENCE_SUM;
    if (own <= PRECEDENCE_AND)
        return PRECEDENCE_EQUALITY;
    return is_left ? own : own + 1;
}

static void print_binary(SourcePrinter *printer, const Expression *binary, Precedence needed)
{
    Operation operation = binary->operation;
    const Expression *left = binary->operands[0], *right = binary->operands[1];
    Precedence own = precedence_of(operation);
    Precedence left_needs = needed_of_operand(operation, left, true),
               right_needs = needed_of_operand(operation, right, false);
    BareOperands bare = choose_bare(left, right);
    if (own == PRECEDENCE_SHIFT && binary->type->kind != TYPE_VECTOR)
        bare = (BareOperands){gives_type(left), true};
    /* C++ does not allow `p < nullptr`, so the null pointer keeps its cast. */
    bare.right &= own != PRECEDENCE_RELATION || right->type->kind != TYPE_POINTER;
    bool is_open = open_bracket(printer, own, needed);
    if (own <= PRECEDENCE_AND)
        print_condition(printer, left, left_needs);
    else
        print_operand(printer, left, bare.left, left_needs);
    put(printer, " ");
    put(printer, operation_spelling(operation));
    put(printer, " ");
    if (own <= PRECEDENCE_AND)
        print_condition(printer, right, right_needs);
    else
        print_operand(printer, right, bare.right, right_needs);
    close_bracket(printer, is_open);
}

static void print_step(SourcePrinter *printer, const Expression *target, bool is_upward)
{
    print_expression(printer, target, PRECEDENCE_POSTFIX);
    put(printer, is_upward ? "++" : "--");
}

static void print_unary(SourcePrinter *printer, const Expression *unary, Precedence needed)
{
    const Expression *operand = unary->operands[0];
    bool is_open = open_bracket(printer, PRECEDENCE_UNARY, needed);
    put(printer, operation_spelling(unary->operation));
    if (unary->operation == OPERATION_NOT) {
        print_condition(printer, operand, PRECEDENCE_UNARY);
    } else {
        /* Two minus signs together would be read as `--`. */
        bool may_be_signed =
            operand->kind == EXPRESSION_UNARY || bare_operand(operand)->kind == EXPRESSION_CONSTANT;
        bool is_bare = is_number_type(operand->type) && gives_type(operand) &&
                       bare_operand(operand)->type->kind != TYPE_BOOL;
        print_operand(printer, operand, is_bare, may_be_signed ? PRECEDENCE_POSTFIX : PRECEDENCE_UNARY);
    }
    close_bracket(printer, is_open);
}

static bool open_cast(SourcePrinter *printer, const Type *type, Precedence needed)
{
    bool is_open = open_bracket(printer, PRECEDENCE_UNARY, needed);
    put(printer, "(");
    put(printer, cast_text(printer, type));
    put(printer, ")");
    return is_open;
}

static void print_select(SourcePrinter *printer, const Expression *select, Precedence needed)
{
    const Expression *chosen = select->operands[1], *otherwise = select->operands[2];
    BareOperands bare = choose_bare(chosen, otherwise);
    /* C promotes narrow arms to int, so the result is cast back. */
    bool needs_cast = select->type->size < sizeof(int32_t) && type_is_scalar(select->type) &&
                      select->type->kind != TYPE_BOOL;
    bool is_cast_open = needs_cast && open_cast(printer, select->type, needed);
    bool is_open = open_bracket(printer, PRECEDENCE_SELECT, needs_cast ? PRECEDENCE_UNARY : needed);
    print_condition(printer, select->operands[0], PRECEDENCE_OR);
    put(printer, " ? ");
    print_operand(printer, chosen, bare.left, PRECEDENCE_OR);
    put(printer, " : ");
    print_operand(printer, otherwise, bare.right, PRECEDENCE_SELECT);
    close_bracket(printer, is_open);
    close_bracket(printer, is_cast_open);
}

static void print_conversion(SourcePrinter *printer, const Expression *conversion, Precedence needed)
{
    const Expression *value = conversion->operands[0];
    bool is_open;
    if (conversion->type->kind == TYPE_BOOL) {
        is_open = open_bracket(printer, PRECEDENCE_EQUALITY, needed);
        print_expression(printer, value, PRECEDENCE_SUM);
        put(printer, " != 0");
    } else {
        is_open = open_cast(printer, conversion->type, needed);
        print_expression(printer, value, PRECEDENCE_UNARY);
    }
    close_bracket(printer, is_open);
}

/* ---- Places and pointers ---- */

static bool is_zero(const Expression *index)
{
    return index->kind == EXPRESSION_CONSTANT && index->constant.bits == 0;
}

static bool is_reference(const Expression *pointer)
{
    const Variable *variable = expression_variable(pointer);
    return variable && variable->passing == PASSING_REFERENCE;
}

static void print_subscript(SourcePrinter *printer, const Expression *expression)
{
    print_expression(printer, expression->operands[0], PRECEDENCE_POSTFIX);
    put(printer, "[");
    print_index(printer, expression->operands[1], PRECEDENCE_ANY);
    put(printer, "]");
}

static void print_dereference(SourcePrinter *printer, const Expression *pointer, Precedence needed)
{
    if (pointer->kind == EXPRESSION_OFFSET) {
        print_subscript(printer, pointer);
    } else if (pointer->kind == EXPRESSION_ADDRESS) {
        print_expression(printer, pointer->operands[0], needed);
    } else if (is_reference(pointer)) {
        print_expression(printer, pointer, needed);
    } else {
        bool is_open = open_bracket(printer, PRECEDENCE_UNARY, needed);
        put(printer, "*");
        print_expression(printer, pointer, PRECEDENCE_UNARY);
        close_bracket(printer, is_open);
    }
}

static void print_member(SourcePrinter *printer, const Expression *whole, const char *name)
{
    const Expression *pointer = whole->kind == EXPRESSION_DEREFERENCE ? whole->operands[0] : NULL;
    bool has_arrow = pointer && pointer->kind != EXPRESSION_OFFSET && pointer->kind != EXPRESSION_ADDRESS &&
                     !is_reference(pointer) && whole->type->kind == TYPE_STRUCT;
    print_expression(printer, has_arrow ? pointer : whole, PRECEDENCE_POSTFIX);
    put(printer, has_arrow ? "->" : ".");
    put(printer, name);
}

static void print_address(SourcePrinter *printer, const Expression *address, Precedence needed)
{
    const Expression *place = address->operands[0];
    bool is_decay = place->kind == EXPRESSION_ELEMENT && place->operands[0]->type->kind == TYPE_ARRAY &&
                    is_zero(place->operands[1]);
    bool undoes_star = place->kind == EXPRESSION_DEREFERENCE && !is_reference(place->operands[0]) &&
                       place->operands[0]->kind != EXPRESSION_OFFSET;
    if (is_decay || undoes_star) {
        print_expression(printer, place->operands[0], needed);
    } else if (place->kind == EXPRESSION_VARIABLE && place->variable->storage == STORAGE_SHARED &&
               place->type->kind == TYPE_ARRAY) {
        /* The array may have been declared as a pointer parameter. */
        bool is_open = open_cast(printer, address->type, needed);
        print_expression(printer, place, PRECEDENCE_UNARY);
        close_bracket(printer, is_open);
    } else {
        bool is_open = open_bracket(printer, PRECEDENCE_UNARY, needed);
        put(printer, "&");
        print_expression(printer, place, PRECEDENCE_UNARY);
        close_bracket(printer, is_open);
    }
}

/* Returns the signed value that the index is the negation of, or NULL. */
static const Expression *subtracted_index(SourcePrinter *printer, const Expression *index)
{
    if (constant_fits_int(index) && index->constant.integer < 0)
        return constant_for_text(printer, index->type, (Scalar){.integer = -index->constant.integer}, NULL);
    bool is_negation = index->kind == EXPRESSION_UNARY && index->operation == OPERATION_NEGATE;
    /* nvcc 13.0 negates the `c` of `p - c` in its own type, which overflows for a char or a short. */
    const Expression *operand = is_negation ? index->operands[0] : NULL;
    while (operand && operand->kind == EXPRESSION_CONVERT)
        operand = operand->operands[0];
    return operand && operand->type->size >= sizeof(int32_t) && type_is_signed(index->type)
               ? index->operands[0]
               : NULL;
}

static void print_offset(SourcePrinter *printer, const Expression *offset, Precedence needed)
{
    const Expression *index = offset->operands[1], *subtracted = subtracted_index(printer, index);
    if (is_zero(index)) {
        print_expression(printer, offset->operands[0], needed);
        return;
    }
    bool is_open = open_bracket(printer, PRECEDENCE_SUM, needed);
    print_expression(printer, offset->operands[0], PRECEDENCE_SUM);
    put(printer, subtracted ? " - " : " + ");
    print_index(printer, subtracted ? subtracted : index, PRECEDENCE_PRODUCT);
    close_bracket(printer, is_open);
}

static void print_distance(SourcePrinter *printer, const Expression *distance, Precedence needed)
{
    bool is_open = open_cast(printer, distance->type, needed);
    put(printer, "(");
    print_expression(printer, distance->operands[0], PRECEDENCE_SUM);
    put(printer, " - ");
    print_expression(printer, distance->operands[1], PRECEDENCE_PRODUCT);
    put(printer, ")");
    close_bracket(printer, is_open);
}

/* ---- The rest ---- */

static void print_swizzle(SourcePrinter *printer, const Expression *swizzle)
{
    const Type *source = swizzle->operands[0]->type;
    print_expression(printer, swizzle->operands[0], PRECEDENCE_POSTFIX);
    put(printer, ".");
    for (unsigned lane = 0; lane < type_lane_count(swizzle->type); lane++) {
        /* The lanes s0 and s1 together are written .s01. */
        const char *name = lane_name(source, swizzle->lanes[lane]);
        put(printer, lane > 0 && name[1] ? name + 1 : name);
    }
}

static void print_coordinate(SourcePrinter *printer, const Expression *index)
{
    const char *name = printer->language->coordinates[index->coordinate];
    if (index->kind == EXPRESSION_WIDE_COORDINATE)
        put_format(printer, "%s(%u)", name, index->axis);
    else
        put_format(printer, "%s.%c", name, "xyz"[index->axis]);
}

void print_expression(SourcePrinter *printer, const Expression *expression, Precedence needed)
{
    const Recipe *recipe = recipe_for(printer, expression);
    if (recipe) {
        print_recipe(printer, recipe, expression, false, needed);
        return;
    }
    Expression *const *operands = expression->operands;
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        put(printer, namer_find(printer->namer, expression->variable));
        break;
    case EXPRESSION_DEREFERENCE:
        print_dereference(printer, operands[0], needed);
        break;
    case EXPRESSION_ELEMENT:
        if (operands[0]->type->kind == TYPE_VECTOR)
            print_member(printer, operands[0],
                         lane_name(operands[0]->type, (unsigned)operands[1]->constant.bits));
        else
            print_subscript(printer, expression);
        break;
    case EXPRESSION_MEMBER:
    case EXPRESSION_FIELD_BYTES:
        print_member(printer, operands[0],
                     namer_field(printer->namer, operands[0]->type, expression->member));
        break;
    case EXPRESSION_CONSTANT:
        print_constant(printer, expression, false, needed);
        break;
    case EXPRESSION_STRING:
        text_append_quoted(printer->context, printer->output, expression->string, expression->string_length);
        break;
    case EXPRESSION_BYTES:
        print_union_bytes(printer, expression);
        break;
    case EXPRESSION_COORDINATE:
    case EXPRESSION_WIDE_COORDINATE:
        print_coordinate(printer, expression);
        break;
    case EXPRESSION_LOAD:
    case EXPRESSION_IMPLICIT_SPLAT:
    case EXPRESSION_IMPLICIT_CONVERT:
        print_expression(printer, operands[0], needed);
        break;
    case EXPRESSION_ADDRESS:
        print_address(printer, expression, needed);
        break;
    case EXPRESSION_OFFSET:
        print_offset(printer, expression, needed);
        break;
    case EXPRESSION_DISTANCE:
        print_distance(printer, expression, needed);
        break;
    case EXPRESSION_UNARY:
        print_unary(printer, expression, needed);
        break;
    case EXPRESSION_POST_STEP:
        print_step(printer, operands[0], expression->operation == OPERATION_ADD);
        break;
    case EXPRESSION_BINARY:
        print_binary(printer, expression, needed);
        break;
    case EXPRESSION_SELECT:
        print_select(printer, expression, needed);
        break;
    case EXPRESSION_CONVERT:
        print_conversion(printer, expression, needed);
        break;
    case EXPRESSION_SWIZZLE:
        print_swizzle(printer, expression);
        break;
    case EXPRESSION_SPLAT:
    case EXPRESSION_COMPOSE:
        print_composite(printer, expression, needed);
        break;
    case EXPRESSION_BUILTIN:
        print_builtin(printer, expression);
        break;
    case EXPRESSION_CALL:
        print_call(printer, expression);
        break;
    case EXPRESSION_COUNT:
    case EXPRESSION_BITCAST:
        diagnose_fatal(printer->context, DIAGNOSTIC_INTERNAL, expression->span,
                       "an expression was not lowered");
    }
}

/* ---- Assignments ---- */

static bool reads_place(const Expression *value, const Expression *place)
{
    return value->kind == EXPRESSION_LOAD && expression_equal(value->operands[0], place);
}

static bool is_integer_constant(const Expression *value, int64_t number)
{
    return constant_fits_int(value) && value->constant.integer == number && !value->enumerator;
}

static void print_compound_operator(SourcePrinter *printer, const Expression *target, Operation operation)
{
    print_expression(printer, target, PRECEDENCE_ANY);
    put_format(printer, " %s= ", operation_spelling(operation));
}

static void print_pointer_update(SourcePrinter *printer, const Expression *target, const Expression *index)
{
    const Expression *subtracted = subtracted_index(printer, index);
    if (is_integer_constant(index, 1) || is_integer_constant(index, -1)) {
        print_step(printer, target, index->constant.integer > 0);
    } else {
        print_compound_operator(printer, target, subtracted ? OPERATION_SUBTRACT : OPERATION_ADD);
        print_index(printer, subtracted ? subtracted : index, PRECEDENCE_ANY);
    }
}

static void print_update(SourcePrinter *printer, const Expression *target, const Expression *binary)
{
    const Expression *left = binary->operands[0], *right = binary->operands[1];
    bool is_vector = target->type->kind == TYPE_VECTOR;
    if (precedence_of(binary->operation) == PRECEDENCE_SUM && type_is_integer(target->type) &&
        is_integer_constant(right, 1)) {
        print_step(printer, target, binary->operation == OPERATION_ADD);
    } else {
        print_compound_operator(printer, target, binary->operation);
        print_operand(printer, right, !is_vector && (gives_type(left) || gives_type(right)), PRECEDENCE_ANY);
    }
}

/* Returns the BINARY if `target = value` can be written as `target op= ...`, and otherwise NULL. */
static const Expression *as_update(const SourcePrinter *printer, const Expression *target,
                                   const Expression *value)
{
    const Expression *binary = is_plain_conversion(value) ? value->operands[0] : value;
    if (binary->kind != EXPRESSION_BINARY || binary->type->kind == TYPE_BOOL || recipe_for(printer, binary) ||
        !reads_place(bare_operand(binary->operands[0]), target))
        return NULL;
    if (target->type->kind == TYPE_VECTOR)
        return is_struct_vector(&printer->language->can, target->type) ? NULL : binary;
    return precedence_of(binary->operation) != PRECEDENCE_SHIFT || gives_type(binary->operands[0]) ? binary
                                                                                                   : NULL;
}

void print_assignment(SourcePrinter *printer, const Expression *target, const Expression *value)
{
    const Expression *update = as_update(printer, target, value);
    if (update) {
        print_update(printer, target, update);
    } else if (value->kind == EXPRESSION_OFFSET && reads_place(value->operands[0], target)) {
        print_pointer_update(printer, target, value->operands[1]);
    } else {
        print_expression(printer, target, PRECEDENCE_ANY);
        put(printer, " = ");
        print_converted(printer, value);
    }
}
