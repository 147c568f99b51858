/* Formulas: most functions of OpenCL C and CUDA are one line of C over the IR's builtins, and are written as
 * that line.
 *
 *     formula:  { NAME = expression ; | *OPERAND = expression ; } [ expression ]
 *
 * The operands are a, b, c and d. Expressions follow C, with floating literals as flexible as in .k, and
 * the last one is converted to the result's type. Beside calls and `a.x` there are:
 *     int(x), ulong(x), ...     conversions, lane by lane
 *     signed(x), unsigned(x)    conversions to the integers of x's own width
 *     T(x), R(x), R(x, y, ...)  conversions to a's type and to the result's; a result made of lanes
 *     bits(x), from_bits(x)     x's bits as unsigned integers, and a result with the bits of x
 *     width, smallest, epsilon  of a's lanes: the bits, the least normal value and the step after 1
 *     lowest, highest, beyond   the range of the result's lanes; the first value above the range of a's
 *     lane, pi, infinity, nan
 *     subgroup, member, ...     the thread's place in OpenCL C's groups: see subgroups.c
 * A value gets a temporary only if it is used twice. Formulas are part of kcc and run in its tests, so
 * this parser checks nothing but their end.
 */
#include "ir/fold.h"
#include "ir/query.h"
#include "parser/library/groups.h"

#include <float.h>
#include <math.h>

typedef LibraryArgument FormulaValue;

enum { MOST_OPERANDS = 4, MOST_NAMES = 12, LONGEST_INLINE = 48 };

typedef struct {
    const char *name;
    FormulaValue value;
    bool is_reused;
} FormulaVariable;

typedef struct {
    const PendingCall *call;
    Module *module;
    const Token *next;
    const Type *first_type, *result;
    int lane; /* The lane that is being built, or -1. */
    FormulaVariable bindings[MOST_NAMES];
    size_t binding_count;
} Evaluator;

static const char *const operand_names[MOST_OPERANDS] = {"a", "b", "c", "d"};

static FormulaValue read_expression(Evaluator *evaluator);

static const Token *tokens_of(Library *library, const char *text)
{
    const Token *tokens = map_get(&library->formulas, text);
    if (!tokens) {
        tokens = tokenize_text(library->module->context, "<built-in>", text).items;
        map_put(library->module->context, &library->formulas, text, tokens);
    }
    return tokens;
}

static size_t count_uses(const Token *tokens, const char *name)
{
    size_t count = 0;
    for (; tokens->kind != TOKEN_END; tokens++)
        count += token_is(tokens, name);
    return count;
}

static bool accept(Evaluator *evaluator, const char *text)
{
    bool is_next = token_is(evaluator->next, text);
    evaluator->next += is_next;
    return is_next;
}

/* ---- Operators ---- */

static Expression *converted(const Evaluator *evaluator, FormulaValue value, const Type *type)
{
    return ir_convert(evaluator->module, value.value, type);
}

/* Arithmetic on flexible literals and integers is done in double, and its result stays flexible. */
static bool stays_flexible(FormulaValue left, FormulaValue right)
{
    if (left.is_flexible)
        return right.is_flexible || type_is_integer(right.value->type);
    return right.is_flexible && type_is_integer(left.value->type);
}

static const Type *common_type(const Evaluator *evaluator, FormulaValue left, FormulaValue right)
{
    const Type *first = promoted_type(evaluator->call->library, left.value->type);
    const Type *second = promoted_type(evaluator->call->library, right.value->type);
    if (left.is_flexible != right.is_flexible && !stays_flexible(left, right))
        return left.is_flexible ? second : first;
    return first->kind > second->kind ? first : second;
}

/* Constants are folded, since a formula that serves every type would leave `x << (32 - 1)` behind. */
static Expression *folded(const Evaluator *evaluator, Expression *expression)
{
    Scalar value;
    for (size_t index = 0; index < expression->operand_count; index++)
        if (expression->operands[index]->kind != EXPRESSION_CONSTANT)
            return expression;
    if (!type_is_scalar(expression->type) || fold_expression(expression, NULL, &value) != FOLD_OK)
        return expression;
    return ir_constant(evaluator->module, expression->type, value, expression->span);
}

static FormulaValue combine(const Evaluator *evaluator, Operation operation, FormulaValue left,
                            FormulaValue right)
{
    const Type *type = common_type(evaluator, left, right);
    if (operation >= OPERATION_AND)
        type = type_scalar(TYPE_BOOL);
    else if (operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        type = common_type(evaluator, left, left);
    Expression *second = converted(evaluator, right, type);
    if (operation == OPERATION_AND && left.value->kind == EXPRESSION_CONSTANT && !left.value->constant.bits)
        return left;
    /* Compilers warn of comparing an unsigned value with 0. */
    if (operation == OPERATION_LESS && type_is_integer(left.value->type) &&
        !type_is_signed(left.value->type) && second->kind == EXPRESSION_CONSTANT &&
        second->constant.bits == 0)
        return (FormulaValue){.value = ir_bool(evaluator->module, false, second->span)};
    Expression *value =
        folded(evaluator, ir_binary(evaluator->module, operation, converted(evaluator, left, type), second));
    return (FormulaValue){.value = value,
                          .is_flexible = stays_flexible(left, right) && !operation_is_comparison(operation)};
}

/* ---- Names ---- */

static FormulaValue named_constant(const Evaluator *evaluator, const Token *name)
{
    Module *module = evaluator->module;
    Span span = evaluator->call->span;
    const Type *lane = type_lane(evaluator->first_type), *result = type_lane(evaluator->result);
    if (token_is(name, "lane"))
        return (FormulaValue){.value = ir_coordinate(module, COORDINATE_LANE, 0, span)};
    if (token_is(name, "width"))
        return (FormulaValue){.value =
                                  ir_integer(module, type_scalar(TYPE_INT), (int64_t)lane->size * 8, span)};
    if (token_is(name, "lowest") || token_is(name, "highest")) {
        uint64_t lowest = type_is_signed(result) ? UINT64_C(1) << (result->size * 8 - 1) : 0;
        return (FormulaValue){
            .value = ir_constant(module, result, (Scalar){.bits = lowest - token_is(name, "highest")}, span)};
    }
    const struct {
        const char *name;
        double value;
    } reals[] = {
        {"smallest", lane->kind == TYPE_DOUBLE ? DBL_MIN : FLT_MIN},
        {"epsilon", lane->kind == TYPE_DOUBLE ? DBL_EPSILON : FLT_EPSILON},
        {"beyond", ldexp(1, (int)lane->size * 8 - type_is_signed(lane))},
        {"pi", M_PI},
        {"infinity", INFINITY},
        {"nan", NAN},
    };
    for (size_t index = 0; index < COUNT_OF(reals); index++)
        if (token_is(name, reals[index].name))
            return (FormulaValue){.value = ir_constant(module, type_scalar(TYPE_DOUBLE),
                                                       (Scalar){.real = reals[index].value}, span),
                                  .is_flexible = true};
    Expression *quantity = group_quantity(evaluator->call, name->text);
    if (quantity)
        return (FormulaValue){.value = quantity};
    diagnose_fatal(module->context, DIAGNOSTIC_INTERNAL, span, "a formula names '%s'", name->text);
}

static FormulaValue read_name(Evaluator *evaluator, const Token *name)
{
    for (size_t index = 0; index < evaluator->binding_count; index++) {
        const FormulaVariable *binding = &evaluator->bindings[index];
        if (token_is(name, binding->name))
            return binding->is_reused
                       ? (FormulaValue){.value = copy_of(evaluator->call, binding->value.value),
                                        .is_flexible = binding->value.is_flexible}
                       : binding->value;
    }
    return named_constant(evaluator, name);
}

static void bind(Evaluator *evaluator, const char *name, const char *hint, FormulaValue value, bool is_reused)
{
    if (is_reused)
        value.value = reusable(evaluator->call, hint, value.value);
    evaluator->bindings[evaluator->binding_count++] = (FormulaVariable){name, value, is_reused};
}

/* The lane type that a conversion of this name gives, or NULL if it is no conversion. */
static const Type *conversion_target(const Evaluator *evaluator, const Token *name, const Type *from)
{
    if (token_is(name, "T") || token_is(name, "R"))
        return type_lane(token_is(name, "T") ? evaluator->first_type : evaluator->result);
    if (token_is(name, "signed") || token_is(name, "unsigned"))
        return type_integer(type_lane(from)->size, token_is(name, "signed"));
    const char *text = name->text;
    const Type *type = read_numeric_type(evaluator->call->library, &text);
    return *text == '\0' ? type : NULL;
}

static Expression *read_call(Evaluator *evaluator, const Token *name)
{
    Module *module = evaluator->module;
    Library *library = evaluator->call->library;
    FormulaValue arguments[MOST_OPERANDS];
    size_t count = 0;
    do
        arguments[count++] = read_expression(evaluator);
    while (accept(evaluator, ","));
    accept(evaluator, ")");

    const Type *from = arguments[0].value->type;
    if (token_is(name, "bits"))
        return ir_bitcast(module, arguments[0].value, integers_like(library, from, false));
    if (token_is(name, "from_bits"))
        return ir_bitcast(
            module, converted(evaluator, arguments[0], integers_like(library, evaluator->result, false)),
            evaluator->result);
    const Type *target = conversion_target(evaluator, name, from);
    if (!target)
        return call_by_name(evaluator->call, name->text, count, arguments);
    if (count == 1)
        return converted(evaluator, arguments[0], type_shaped_like(&module->types, target, from));
    Expression *vector =
        ir_expression(module, EXPRESSION_COMPOSE, evaluator->result, evaluator->call->span, count, NULL);
    for (size_t index = 0; index < count; index++)
        vector->operands[index] = converted(evaluator, arguments[index], target);
    return vector;
}

/* ---- Expressions ---- */

static FormulaValue read_number(const Evaluator *evaluator, const Token *token)
{
    NumberLiteral number;
    literal_number(evaluator->module->context, token, &number);
    Span span = evaluator->call->span;
    if (number.is_floating)
        return (FormulaValue){.value =
                                  ir_real(evaluator->module, type_scalar(TYPE_DOUBLE), number.real, span),
                              .is_flexible = true};
    Expression *constant =
        ir_integer(evaluator->module, type_scalar(number.integer > INT32_MAX ? TYPE_UINT : TYPE_INT),
                   (int64_t)number.integer, span);
    constant->is_hexadecimal = number.is_hexadecimal;
    return (FormulaValue){.value = constant};
}

static FormulaValue read_operand(Evaluator *evaluator)
{
    for (Operation operation = OPERATION_NEGATE; operation <= OPERATION_NOT; operation++) {
        if (!accept(evaluator, operation_spelling(operation)))
            continue;
        FormulaValue operand = read_operand(evaluator);
        const Type *type =
            operation == OPERATION_NOT ? type_scalar(TYPE_BOOL) : common_type(evaluator, operand, operand);
        return (FormulaValue){.value = folded(evaluator, ir_unary(evaluator->module, operation,
                                                                  converted(evaluator, operand, type))),
                              .is_flexible = operand.is_flexible};
    }
    if (accept(evaluator, "(")) {
        FormulaValue value = read_expression(evaluator);
        accept(evaluator, ")");
        return value;
    }
    const Token *token = evaluator->next++;
    if (token->kind == TOKEN_NUMBER)
        return read_number(evaluator, token);
    if (accept(evaluator, "("))
        return (FormulaValue){.value = read_call(evaluator, token)};
    FormulaValue value = read_name(evaluator, token);
    if (accept(evaluator, "."))
        value.value = ir_lane(evaluator->module, value.value, (unsigned)((evaluator->next++)->text[0] - 'x'));
    return value;
}

static FormulaValue read_binary(Evaluator *evaluator, unsigned least_precedence)
{
    static const unsigned char precedences[] = {
        [OPERATION_OR] = 1,          [OPERATION_AND] = 2,           [OPERATION_BIT_OR] = 3,
        [OPERATION_BIT_XOR] = 4,     [OPERATION_BIT_AND] = 5,       [OPERATION_EQUAL] = 6,
        [OPERATION_NOT_EQUAL] = 6,   [OPERATION_LESS] = 7,          [OPERATION_LESS_EQUAL] = 7,
        [OPERATION_GREATER] = 7,     [OPERATION_GREATER_EQUAL] = 7, [OPERATION_SHIFT_LEFT] = 8,
        [OPERATION_SHIFT_RIGHT] = 8, [OPERATION_ADD] = 9,           [OPERATION_SUBTRACT] = 9,
        [OPERATION_MULTIPLY] = 10,   [OPERATION_DIVIDE] = 10,       [OPERATION_REMAINDER] = 10,
    };
    FormulaValue left = read_operand(evaluator);
    for (;;) {
        Operation operation = OPERATION_ADD;
        while (operation <= OPERATION_OR && !token_is(evaluator->next, operation_spelling(operation)))
            operation++;
        if (operation > OPERATION_OR || precedences[operation] < least_precedence)
            return left;
        evaluator->next++;
        left = combine(evaluator, operation, left, read_binary(evaluator, precedences[operation] + 1U));
    }
}

static FormulaValue read_expression(Evaluator *evaluator)
{
    FormulaValue first = read_binary(evaluator, 1);
    if (!accept(evaluator, "?"))
        return first;
    Expression *condition = converted(evaluator, first, type_scalar(TYPE_BOOL));
    FormulaValue chosen = read_expression(evaluator);
    accept(evaluator, ":");
    FormulaValue otherwise = read_expression(evaluator);
    const Type *type = chosen.value->type == otherwise.value->type
                           ? chosen.value->type
                           : common_type(evaluator, chosen, otherwise);
    if (chosen.is_flexible && otherwise.is_flexible)
        type = type_lane(evaluator->first_type);
    if (condition->kind == EXPRESSION_CONSTANT)
        return (FormulaValue){.value =
                                  converted(evaluator, condition->constant.bits ? chosen : otherwise, type)};
    return (FormulaValue){.value = ir_select(evaluator->module, condition, converted(evaluator, chosen, type),
                                             converted(evaluator, otherwise, type))};
}

/* ---- Whole formulas ---- */

static void read_store(Evaluator *evaluator)
{
    Module *module = evaluator->module;
    Expression *place = ir_dereference(module, read_name(evaluator, evaluator->next++).value);
    if (evaluator->lane >= 0)
        place = ir_element(module, place,
                           ir_integer(module, type_scalar(TYPE_INT), evaluator->lane, place->span));
    accept(evaluator, "=");
    Expression *value = converted(evaluator, read_expression(evaluator), place->type);
    ir_append(module, evaluator->call->block, ir_store(module, place, value));
}

static Expression *evaluate(const PendingCall *call, const LibraryFormula *formula, int lane)
{
    const Token *tokens = tokens_of(call->library, formula->text);
    Evaluator evaluator = {.call = call,
                           .module = call->module,
                           .next = tokens,
                           .first_type = formula->count > 0 ? formula->operands[0]->type : formula->result,
                           .result = formula->result,
                           .lane = lane};
    for (size_t index = 0; index < formula->count && index < MOST_OPERANDS; index++)
        bind(&evaluator, operand_names[index], "value", (FormulaValue){.value = formula->operands[index]},
             count_uses(tokens, operand_names[index]) > 1);

    while (count_uses(evaluator.next, ";") > 0) {
        if (accept(&evaluator, "*")) {
            read_store(&evaluator);
        } else {
            Name name = evaluator.next->text;
            evaluator.next += 2;
            FormulaValue value = read_expression(&evaluator);
            bind(&evaluator, name, name, value, count_uses(evaluator.next, name) > 1);
        }
        accept(&evaluator, ";");
    }
    if (formula->result->kind == TYPE_VOID)
        return NULL;
    Expression *value = read_expression(&evaluator).value;
    if (evaluator.next->kind != TOKEN_END)
        diagnose_fatal(call->module->context, DIAGNOSTIC_INTERNAL, call->span, "bad formula: %s",
                       formula->text);
    if (value->type->kind == TYPE_BOOL && lane >= 0) /* a true lane has all its bits set */
        value =
            ir_unary(call->module, OPERATION_NEGATE, ir_convert(call->module, value, type_scalar(TYPE_INT)));
    return ir_convert(call->module, value, formula->result);
}

static Function *make_helper(const PendingCall *call, const LibraryFormula *formula, int lane)
{
    Module *module = call->module;
    Function *helper = ir_function(module, call->name + strspn(call->name, "_"), formula->result, call->span);
    Expression *parameters[MOST_OPERANDS] = {0};
    for (size_t index = 0; index < formula->count; index++) {
        Variable *parameter = ir_variable(module, operand_names[index], formula->operands[index]->type,
                                          STORAGE_PARAMETER, call->span);
        LIST_PUSH(module->context, &helper->parameters, parameter);
        parameters[index] = ir_read(module, parameter, call->span);
    }
    PendingCall inner = *call;
    inner.block = &helper->body;
    LibraryFormula body = *formula;
    body.operands = parameters;
    Statement *statement = ir_statement(module, STATEMENT_RETURN, call->span);
    statement->value = evaluate(&inner, &body, lane);
    ir_append(module, &helper->body, statement);
    LIST_PUSH(module->context, &module->functions, helper);
    return helper;
}

static Expression *call_helper(const PendingCall *call, const LibraryFormula *formula, int lane)
{
    Context *context = call->module->context;
    Text key = {0};
    text_format(context, &key, "%s %d %d %u", formula->text, lane >= 0, type_lane(formula->result)->kind,
                type_lane_count(formula->result));
    for (size_t index = 0; index < formula->count; index++)
        text_format(context, &key, " %s", type_spelling(context, formula->operands[index]->type));
    Name name = name_intern(context, text_string(&key));
    Function *helper = map_get(&call->library->helpers, name);
    if (!helper) {
        helper = make_helper(call, formula, lane);
        map_put(context, &call->library->helpers, name, helper);
    }
    return ir_spill(call->module, call->block, "result",
                    ir_call(call->module, helper, call->span, formula->operands));
}

static bool stores(const LibraryFormula *formula)
{
    return formula->text[0] == '*' || strstr(formula->text, "; *");
}

typedef Expression *Method(const PendingCall *call, const LibraryFormula *formula, int lane);

static Expression *build_formula(const PendingCall *call, LibraryFormula formula, Method *method)
{
    Module *module = call->module;
    bool is_split = formula.by_lane && formula.result->kind == TYPE_VECTOR;
    Expression *operands[MOST_OPERANDS] = {0};
    formula.count = formula.count < MOST_OPERANDS ? formula.count : MOST_OPERANDS;
    for (size_t index = 0; index < formula.count; index++) {
        operands[index] = formula.operands[index];
        /* In modf(x, &x), the store must not change the operand. */
        if (stores(&formula) && operands[index]->type->kind != TYPE_POINTER)
            operands[index] = ir_spill(module, call->block, "value", operands[index]);
        else if (is_split)
            operands[index] = reusable(call, "value", operands[index]);
    }
    formula.operands = operands;
    if (!is_split)
        return method(call, &formula, -1);

    Expression *vector =
        ir_expression(module, EXPRESSION_COMPOSE, formula.result, call->span, formula.result->count, NULL);
    Expression *lanes[MOST_OPERANDS] = {0};
    formula.operands = lanes;
    formula.result = formula.result->element;
    for (unsigned lane = 0; lane < vector->operand_count; lane++) {
        for (size_t index = 0; index < formula.count; index++)
            lanes[index] = ir_lane(module, copy_of(call, operands[index]), lane);
        vector->operands[lane] = method(call, &formula, (int)lane);
    }
    return vector;
}

Expression *expand_formula(const PendingCall *call, LibraryFormula formula)
{
    return build_formula(call, formula, evaluate);
}

Expression *apply_formula(const PendingCall *call, LibraryFormula formula)
{
    return build_formula(call, formula,
                         strlen(formula.text) > LONGEST_INLINE && !stores(&formula) ? call_helper : evaluate);
}

LibraryFormula formula_for(const PendingCall *call, const char *text)
{
    return (LibraryFormula){text, call->result, call->callee->row.by_lane, call->count, call->operands};
}
