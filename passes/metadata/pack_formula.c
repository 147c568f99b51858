/* Writes a formula as text and as code, in one walk. The text leaves out conversions: the runtime accepts a
 * launch only when they change nothing. */
#include "passes/metadata/pack_formula.h"

#include <inttypes.h>

#include "ir/query.h"
#include "runtime/format/size_formula.h"
#include "support/diagnostics.h"

typedef struct {
    Context *context;
    const VariableList *parameters;
    PackedFormula packed;
} FormulaPacker;

enum { BINDS_LOOSEST = 0, BINDS_AS_SELECT = 1, BINDS_AS_UNARY = 12 };

static const struct {
    FormulaStep step;
    int binding;
} operations[] = {
    [OPERATION_NEGATE] = {FORMULA_NEGATE, BINDS_AS_UNARY},
    [OPERATION_COMPLEMENT] = {FORMULA_COMPLEMENT, BINDS_AS_UNARY},
    [OPERATION_NOT] = {FORMULA_NOT, BINDS_AS_UNARY},
    [OPERATION_MULTIPLY] = {FORMULA_MULTIPLY, 11},
    [OPERATION_DIVIDE] = {FORMULA_DIVIDE, 11},
    [OPERATION_REMAINDER] = {FORMULA_REMAINDER, 11},
    [OPERATION_ADD] = {FORMULA_ADD, 10},
    [OPERATION_SUBTRACT] = {FORMULA_SUBTRACT, 10},
    [OPERATION_SHIFT_LEFT] = {FORMULA_SHIFT_LEFT, 9},
    [OPERATION_SHIFT_RIGHT] = {FORMULA_SHIFT_RIGHT, 9},
    [OPERATION_LESS] = {FORMULA_LESS, 8},
    [OPERATION_LESS_EQUAL] = {FORMULA_LESS_EQUAL, 8},
    [OPERATION_GREATER] = {FORMULA_GREATER, 8},
    [OPERATION_GREATER_EQUAL] = {FORMULA_GREATER_EQUAL, 8},
    [OPERATION_EQUAL] = {FORMULA_EQUAL, 7},
    [OPERATION_NOT_EQUAL] = {FORMULA_NOT_EQUAL, 7},
    [OPERATION_BIT_AND] = {FORMULA_BIT_AND, 6},
    [OPERATION_BIT_XOR] = {FORMULA_BIT_XOR, 5},
    [OPERATION_BIT_OR] = {FORMULA_BIT_OR, 4},
    [OPERATION_AND] = {FORMULA_AND, 3},
    [OPERATION_OR] = {FORMULA_OR, 2},
};

static void pack(FormulaPacker *packer, const Expression *expression, int binding);

static _Noreturn void refuse(FormulaPacker *packer, const Expression *expression)
{
    diagnose_fatal(packer->context, DIAGNOSTIC_UNSUPPORTED, expression->span,
                   "a launcher cannot evaluate this part of a shared array's size");
}

static void put_text(FormulaPacker *packer, const char *text)
{
    text_append(packer->context, &packer->packed.text, text);
}

static void put_step(FormulaPacker *packer, FormulaStep step, const Type *type, uint64_t operand)
{
    unsigned char node[2 + sizeof operand] = {step,
                                              type->size | (type_is_signed(type) ? FORMULA_IS_SIGNED : 0)};
    for (size_t index = 0; index < sizeof operand; index++)
        node[2 + index] = (unsigned char)(operand >> 8 * index);
    text_append_bytes(packer->context, &packer->packed.code, node, 2 + formula_leaf_bytes(step));
}

static void pack_constant(FormulaPacker *packer, const Type *type, int64_t value)
{
    /* The operand is signed, so a ulong with its top bit set is written as the complement of a smaller
     * one. */
    bool is_huge = value < 0 && type->kind == TYPE_ULONG;
    if (is_huge)
        put_step(packer, FORMULA_COMPLEMENT, type, 0);
    put_step(packer, FORMULA_CONSTANT, type, is_huge ? ~value : value);
    text_format(packer->context, &packer->packed.text, is_huge ? "%" PRIu64 : "%" PRId64, value);
}

static void pack_parameter(FormulaPacker *packer, const Expression *load)
{
    const Variable *variable = expression_variable(load);
    for (size_t index = 0; index < packer->parameters->count; index++) {
        if (packer->parameters->items[index] == variable) {
            put_step(packer, FORMULA_PARAMETER, load->type, index);
            put_text(packer, variable->name);
            return;
        }
    }
    refuse(packer, load);
}

/* `blockDim.x + -1` reaches here as a sum with 4294967295u, which is not meant as an overflow. */
static void pack_operand(FormulaPacker *packer, const Expression *parent, uint32_t index, int binding)
{
    const Expression *operand = parent->operands[index];
    bool is_term = parent->operation == OPERATION_ADD || parent->operation == OPERATION_SUBTRACT;
    if (is_term && index == 1 && operand->kind == EXPRESSION_CONSTANT && operand->type->kind == TYPE_UINT)
        pack_constant(packer, operand->type, (int32_t)operand->constant.bits);
    else
        pack(packer, operand, binding);
}

static void pack_operation(FormulaPacker *packer, const Expression *expression)
{
    int binding = operations[expression->operation].binding;
    const char *spelling = operation_spelling(expression->operation);
    put_step(packer, operations[expression->operation].step, expression->type, 0);
    if (expression->kind == EXPRESSION_BINARY) {
        pack_operand(packer, expression, 0, binding);
        text_format(packer->context, &packer->packed.text, " %s ", spelling);
    } else {
        put_text(packer, spelling);
    }
    pack_operand(packer, expression, expression->operand_count - 1, binding + 1);
}

static void pack_select(FormulaPacker *packer, const Expression *expression)
{
    put_step(packer, FORMULA_SELECT, expression->type, 0);
    pack(packer, expression->operands[0], BINDS_AS_SELECT + 1);
    put_text(packer, " ? ");
    pack(packer, expression->operands[1], BINDS_AS_SELECT + 1);
    put_text(packer, " : ");
    pack(packer, expression->operands[2], BINDS_AS_SELECT);
}

static void pack_conversion(FormulaPacker *packer, const Expression *expression, int binding)
{
    if (expression->type->kind == TYPE_BOOL) {
        put_step(packer, FORMULA_NOT, expression->type, 0);
        put_step(packer, FORMULA_NOT, expression->type, 0);
        put_text(packer, "!!");
        binding = BINDS_AS_UNARY;
    } else {
        put_step(packer, FORMULA_CONVERT, expression->type, 0);
    }
    pack(packer, expression->operands[0], binding);
}

static void pack_builtin(FormulaPacker *packer, const Expression *expression)
{
    Builtin builtin = expression->builtin;
    if (builtin != BUILTIN_MIN && builtin != BUILTIN_MAX && builtin != BUILTIN_CLAMP &&
        builtin != BUILTIN_ABS)
        refuse(packer, expression);
    if (builtin == BUILTIN_ABS)
        put_step(packer, FORMULA_ABS, expression->type, 0);
    if (builtin == BUILTIN_MIN || builtin == BUILTIN_CLAMP)
        put_step(packer, FORMULA_MIN, expression->type, 0);
    if (builtin == BUILTIN_MAX || builtin == BUILTIN_CLAMP)
        put_step(packer, FORMULA_MAX, expression->type, 0);
    put_text(packer, builtin_row(builtin)->name);
    for (uint32_t index = 0; index < expression->operand_count; index++) {
        put_text(packer, index ? ", " : "(");
        pack(packer, expression->operands[index], BINDS_LOOSEST);
    }
    put_text(packer, ")");
}

static bool needs_brackets(const Expression *expression, int binding)
{
    if (expression->kind == EXPRESSION_UNARY || expression->kind == EXPRESSION_BINARY)
        return operations[expression->operation].binding < binding;
    return expression->kind == EXPRESSION_SELECT && BINDS_AS_SELECT < binding;
}

/* `binding` is the precedence that the expression needs in order to stand without brackets. */
static void pack(FormulaPacker *packer, const Expression *expression, int binding)
{
    if (!type_is_integer(expression->type) && expression->type->kind != TYPE_BOOL)
        refuse(packer, expression);
    bool is_bracketed = needs_brackets(expression, binding);
    put_text(packer, is_bracketed ? "(" : "");
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        pack_constant(packer, expression->type, expression->constant.integer);
        break;
    case EXPRESSION_COORDINATE:
        put_step(packer, FORMULA_BLOCK_SIZE, expression->type, expression->axis);
        text_format(packer->context, &packer->packed.text, "blockDim.%c", "xyz"[expression->axis]);
        break;
    case EXPRESSION_LOAD:
        pack_parameter(packer, expression);
        break;
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        pack_operation(packer, expression);
        break;
    case EXPRESSION_SELECT:
        pack_select(packer, expression);
        break;
    case EXPRESSION_CONVERT:
        pack_conversion(packer, expression, binding);
        break;
    case EXPRESSION_BUILTIN:
        pack_builtin(packer, expression);
        break;
    default:
        refuse(packer, expression);
    }
    put_text(packer, is_bracketed ? ")" : "");
}

PackedFormula formula_pack(Context *context, const Expression *formula, const VariableList *parameters)
{
    FormulaPacker packer = {.context = context, .parameters = parameters};
    pack(&packer, formula, BINDS_LOOSEST);
    return packer.packed;
}
