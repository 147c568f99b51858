/* Types, constant folding and the validator. */
#include "tests/unit/unit.h"

#include "ir/build.h"
#include "ir/fold.h"
#include "ir/validate.h"
#include "support/diagnostics.h"

#include <math.h>
#include <string.h>

#define INT type_scalar(TYPE_INT)
#define UINT type_scalar(TYPE_UINT)
#define FLOAT type_scalar(TYPE_FLOAT)

static Module *empty_module(void)
{
    static const Settings settings = {.target = TARGET_LLVM};
    return ir_module(unit_context(), &settings, "test");
}

START_TEST(types_are_interned_and_laid_out_as_in_c)
{
    TypeTable *types = &empty_module()->types;
    const Type *float3 = type_vector(types, FLOAT, 3);
    ck_assert_ptr_eq(float3, type_vector(types, FLOAT, 3));
    ck_assert_ptr_ne(float3, type_array(types, FLOAT, 3));
    ck_assert_ptr_null(type_array(types, float3, UINT64_MAX / 16 + 2));
    Type *record = type_open_struct(types, "record", false, NO_SPAN);
    type_add_field(types, record, "tag", type_scalar(TYPE_CHAR), 0, NO_SPAN);
    type_add_field(types, record, "point", float3, 0, NO_SPAN);
    type_add_field(types, record, "count", INT, 0, NO_SPAN);
    type_close_struct(record, 0);
    ck_assert(record->fields.items[2].offset == 32 && record->size == 48);
    ck_assert(type_contains(record, TYPE_FLOAT) && !type_contains(record, TYPE_DOUBLE));
    const Type *rows = type_pointer(types, type_array(types, INT, 4), SPACE_SHARED, QUALIFIER_CONST);
    ck_assert_str_eq(type_spelling(unit_context(), rows), "const shared int (*)[4]");
}
END_TEST

START_TEST(every_half_survives_and_ties_go_to_even)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
        if (!isnan(half_to_float((uint16_t)bits)) && half_from_double(half_to_float((uint16_t)bits)) != bits)
            ck_abort_msg("half %#x changed", bits);
    ck_assert(half_from_double(2049.0) == 0x6800 && half_from_double(2051.0) == 0x6802);
    ck_assert(half_from_double(65519.9) == 0x7bff && half_from_double(65520.0) == 0x7c00);
    ck_assert(half_from_double(0x1p-25) == 0 && half_from_double(0x1.1p-25) == 1);
}
END_TEST

START_TEST(integer_folding_follows_the_language)
{
    static const struct {
        Operation operation;
        TypeKind type;
        int64_t left, right, result;
        FoldStatus status;
    } cases[] = {
        {OPERATION_SHIFT_LEFT, TYPE_INT, 1, 33, 2, FOLD_OK},
        {OPERATION_SHIFT_LEFT, TYPE_INT, 1, 31, INT32_MIN, FOLD_OK},
        {OPERATION_SHIFT_RIGHT, TYPE_INT, -8, 1, -4, FOLD_OK},
        {OPERATION_SUBTRACT, TYPE_UINT, 0, 1, UINT32_MAX, FOLD_OK},
        {OPERATION_ADD, TYPE_INT, INT32_MAX, 1, INT32_MIN, FOLD_OVERFLOW},
        {OPERATION_REMAINDER, TYPE_INT, -7, 2, -1, FOLD_OK},
        {OPERATION_DIVIDE, TYPE_LONG, INT64_MIN, -1, INT64_MIN, FOLD_OVERFLOW},
        {OPERATION_DIVIDE, TYPE_UINT, 1, 0, 0, FOLD_DIVISION_BY_ZERO},
        {OPERATION_LESS, TYPE_ULONG, -1, 1, 0, FOLD_OK},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scalar result;
        ck_assert_int_eq(fold_binary(cases[i].operation, type_scalar(cases[i].type),
                                     (Scalar){.integer = cases[i].left}, (Scalar){.integer = cases[i].right},
                                     &result),
                         cases[i].status);
        ck_assert_int_eq(result.integer, cases[i].result);
    }
}
END_TEST

START_TEST(conversions_round_once_and_know_their_range)
{
    Scalar result;
    fold_conversion(type_scalar(TYPE_LONG), FLOAT, (Scalar){.integer = (1LL << 60) + (1LL << 36) + 1},
                    &result);
    ck_assert(result.real == 0x1p60 + 0x1p37);
    ck_assert_int_eq(fold_conversion(FLOAT, UINT, (Scalar){.real = -0.5}, &result), FOLD_OK);
    ck_assert_int_eq(fold_conversion(FLOAT, INT, (Scalar){.real = 0x1p31}, &result), FOLD_OUT_OF_RANGE);
    ck_assert_int_eq(fold_conversion(FLOAT, INT, (Scalar){.real = NAN}, &result), FOLD_OUT_OF_RANGE);
}
END_TEST

static void validate(void *module)
{
    ir_validate(module, "test");
}

/* Returns the validator's complaint about a kernel with this one statement, or "". */
static const char *complaint(Module *module, Statement *statement)
{
    Function *kernel = ir_function(module, "k", type_scalar(TYPE_VOID), NO_SPAN);
    ir_append(module, &kernel->body, statement);
    module->functions = (FunctionList){&kernel, 1, 1};
    const bool is_valid = context_guard(module->context, validate, module);
    module->functions = (FunctionList){0};
    return is_valid ? "" : LIST_LAST(&context_diagnostics(module->context)->list)->message;
}

START_TEST(the_validator_catches_broken_rules)
{
    Module *module = empty_module();
    Variable *variable = ir_temporary(module, "x", INT, NO_SPAN),
             *stranger = ir_temporary(module, "y", INT, NO_SPAN);
    Expression *one = ir_integer(module, INT, 1, NO_SPAN);
    ck_assert_str_eq(complaint(module, ir_declare(module, variable, one)), "");
    ck_assert(
        strstr(complaint(module, ir_declare(module, variable, ir_binary(module, OPERATION_ADD, one, one))),
               "one parent"));
    ck_assert(strstr(complaint(module, ir_declare(module, variable, ir_read(module, stranger, NO_SPAN))),
                     "in scope"));
    ck_assert(strstr(complaint(module, ir_declare(module, variable, ir_real(module, FLOAT, 1, NO_SPAN))),
                     "same_type"));
    ck_assert(strstr(complaint(module, ir_statement(module, STATEMENT_BREAK, NO_SPAN)), "can_break"));
}
END_TEST

UNIT_TESTS("ir", types_are_interned_and_laid_out_as_in_c, every_half_survives_and_ties_go_to_even,
           integer_folding_follows_the_language, conversions_round_once_and_know_their_range,
           the_validator_catches_broken_rules)
