/* The metadata reader, the formula evaluator and printf, on bytes made here. */
#include <stdlib.h>
#include <string.h>

#include "runtime/format/checksum.h"
#include "runtime/format/kernel_printf.h"
#include "runtime/format/size_formula.h"
#include "tests/unit/unit.h"

#define BYTES(...) ((ByteRange){(const unsigned char[]){__VA_ARGS__}, sizeof((unsigned char[]){__VA_ARGS__})})
#define RECORD(tag, ...) 2 * (tag) + RECORD_REQUIRED, sizeof((unsigned char[]){__VA_ARGS__}), __VA_ARGS__
#define MODULE RECORD(RECORD_MODULE, 't', 0, 0)
#define KERNEL(static_bytes) RECORD(RECORD_KERNEL, 'k', 0, 'k', 0, 0, 0, 0, 0, 0, 0, static_bytes)
#define ARRAY(flags, align, count) RECORD(RECORD_ARRAY, 'a', 0, 0, flags, 4, align, count, 0, 0, 0, 0)
#define PARAMETER(kind, array) RECORD(RECORD_PARAMETER, 'p', 0, 0, kind, 0, 4, 4, 1, array, 0, 0, 0)

/* Puts a sound header on the records, and gives the reader's complaint, or "". */
static const char *complaint_at_format(uint32_t format, ByteRange records)
{
    uint32_t words[] = {format, METADATA_HEADER_BYTES + records.size,
                        checksum_crc32(records.bytes, records.size)};
    unsigned char *block = malloc(words[1]);
    memcpy(block, METADATA_MAGIC, METADATA_FORMAT_AT);
    memcpy(block + METADATA_FORMAT_AT, words, sizeof words);
    memcpy(block + METADATA_HEADER_BYTES, records.bytes, records.size);
    const char *problem;
    free(metadata_read(block, words[1], &problem));
    free(block);
    return problem ? problem : "";
}

#define COMPLAINT(...) complaint_at_format(METADATA_FORMAT, BYTES(__VA_ARGS__))

START_TEST(later_formats_may_add_but_not_require)
{
    ck_assert_str_eq(COMPLAINT(MODULE, 2 * 50, 2, 'x', 'y', KERNEL(0)), "");
    ck_assert_str_eq(COMPLAINT(RECORD(RECORD_MODULE, 't', 0, 0, 'x', 'y')), "");
    ck_assert_ptr_nonnull(strstr(COMPLAINT(MODULE, RECORD(50, 'x')), "newer"));
    ck_assert_ptr_nonnull(strstr(complaint_at_format(METADATA_FORMAT + 1, BYTES(MODULE)), "newer"));
}
END_TEST

START_TEST(records_must_agree)
{
    ck_assert_str_eq(COMPLAINT(MODULE, KERNEL(8), ARRAY(0, 4, 2), ARRAY(ARRAY_IS_DYNAMIC, 16, 0),
                               PARAMETER(PARAMETER_COUNT, 2)),
                     "");
    const char *complaints[] = {
        COMPLAINT(KERNEL(0)),
        COMPLAINT(MODULE, MODULE),
        COMPLAINT(MODULE, ARRAY(0, 4, 0)),
        COMPLAINT(MODULE, KERNEL(7), ARRAY(0, 4, 2)),
        COMPLAINT(MODULE, KERNEL(8), ARRAY(0, 3, 2)),
        COMPLAINT(MODULE, KERNEL(8), ARRAY(0, 4, 2), PARAMETER(PARAMETER_SHARED, 1)),
        COMPLAINT(MODULE, KERNEL(0), PARAMETER(PARAMETER_COUNT, 1)),
        COMPLAINT(MODULE, KERNEL(0), ARRAY(ARRAY_IS_DYNAMIC, 16, 0), PARAMETER(9, 1)),
        COMPLAINT(RECORD(RECORD_MODULE, 't', 0, 'x')),
        COMPLAINT(MODULE, 2 * 50, 3, 'x'),
    };
    for (size_t index = 0; index < COUNT_OF(complaints); index++)
        ck_assert_msg(strstr(complaints[index], "malformed"), "case %zu gave '%s'", index, complaints[index]);
}
END_TEST

enum { INT = 4 | FORMULA_IS_SIGNED, UINT = 4, ULONG = 8 };
#define N FORMULA_PARAMETER, INT, 0, 0, 0, 0
#define SMALL(type, value) FORMULA_CONSTANT, type, value, 0, 0, 0, 0, 0, 0, 0
#define UNSIGNED_N FORMULA_CONVERT, UINT, N

static const ParameterRecord parameter_n = {.kind = PARAMETER_VALUE, .bytes = 4};
static const KernelRecord kernel_of_n = {.parameters = &parameter_n, .parameter_count = 1};

/* The value, or the fault, with a block of 64 threads. */
static const char *outcome(int32_t n, ByteRange formula)
{
    uint64_t value;
    ck_assert(formula_is_valid(&kernel_of_n, formula));
    const char *fault = formula_evaluate(formula, (uint32_t[]){64, 1, 1}, (const void *[]){&n}, &value);
    return fault ? fault : context_format(unit_context(), "%llu", (unsigned long long)value);
}

START_TEST(formulas_compute_as_c_does)
{
    static const struct {
        FormulaStep step;
        const char *with_13_and_3;
    } rows[] = {
        {FORMULA_ADD, "16"},         {FORMULA_SUBTRACT, "10"},   {FORMULA_MULTIPLY, "39"},
        {FORMULA_BIT_AND, "1"},      {FORMULA_BIT_OR, "15"},     {FORMULA_BIT_XOR, "14"},
        {FORMULA_SHIFT_LEFT, "104"}, {FORMULA_SHIFT_RIGHT, "1"}, {FORMULA_DIVIDE, "4"},
        {FORMULA_REMAINDER, "1"},    {FORMULA_MIN, "3"},         {FORMULA_MAX, "13"},
        {FORMULA_EQUAL, "0"},        {FORMULA_NOT_EQUAL, "1"},   {FORMULA_LESS, "0"},
        {FORMULA_LESS_EQUAL, "0"},   {FORMULA_GREATER, "1"},     {FORMULA_GREATER_EQUAL, "1"},
    };
    for (size_t index = 0; index < COUNT_OF(rows); index++)
        ck_assert_str_eq(outcome(13, BYTES(rows[index].step, INT, N, SMALL(INT, 3))),
                         rows[index].with_13_and_3);
    ck_assert_str_eq(outcome(-5, BYTES(FORMULA_NEGATE, INT, N)), "5");
    ck_assert_str_eq(outcome(-5, BYTES(FORMULA_ABS, INT, N)), "5");
    ck_assert_str_eq(outcome(-5, BYTES(FORMULA_COMPLEMENT, INT, N)), "4");
    ck_assert_str_eq(outcome(33, BYTES(FORMULA_SHIFT_LEFT, INT, SMALL(INT, 1), N)), "2");
    ck_assert_str_eq(outcome(-1, BYTES(FORMULA_ADD, UINT, FORMULA_BLOCK_SIZE, UINT, 0, UNSIGNED_N)), "63");
}
END_TEST

START_TEST(formulas_refuse_what_c_would_wrap)
{
    ck_assert_str_eq(outcome((1 << 30) + 1, BYTES(FORMULA_MULTIPLY, UINT, UNSIGNED_N, SMALL(UINT, 4))),
                     "overflows");
    ck_assert_str_eq(outcome(-1, BYTES(FORMULA_MIN, UINT, UNSIGNED_N, SMALL(UINT, 4))), "overflows");
    ck_assert_str_eq(
        outcome(-1, BYTES(FORMULA_ADD, ULONG, FORMULA_CONVERT, ULONG, UNSIGNED_N, SMALL(ULONG, 4))),
        "overflows");
    ck_assert_str_eq(outcome(-1, BYTES(N)), "is negative");
    ck_assert_str_eq(outcome(0, BYTES(FORMULA_DIVIDE, INT, N, N)), "divides by zero");
    ck_assert_str_eq(outcome(0, BYTES(FORMULA_SELECT, INT, N, FORMULA_DIVIDE, INT, N, N, SMALL(INT, 7))),
                     "7");
    ck_assert_str_eq(outcome(0, BYTES(FORMULA_OR, 1, FORMULA_NOT, 1, N, FORMULA_DIVIDE, INT, N, N)), "1");
}
END_TEST

START_TEST(malformed_formulas_are_found)
{
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(FORMULA_ADD, INT, N)));
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(N, N)));
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(FORMULA_BLOCK_SIZE, UINT, 3)));
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(FORMULA_PARAMETER, INT, 1, 0, 0, 0)));
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(FORMULA_PARAMETER, ULONG, 0, 0, 0, 0)));
    ck_assert(!formula_is_valid(&kernel_of_n, BYTES(FORMULA_STEP_END, INT)));
    static unsigned char endless[1 << 20];
    memset(endless, FORMULA_NEGATE, sizeof endless);
    ck_assert(!formula_is_valid(&kernel_of_n, (ByteRange){endless, sizeof endless}));
}
END_TEST

START_TEST(values_print_as_printf_would)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    const uint64_t values[] = {-7, 5, 0x3ff8000000000000, 257, UINT64_MAX, (uintptr_t)"abc"};
    print_values(stream, "%+04d|%-4u|%.2f|%hhd|%lx|%.2s|%%", values);
    fclose(stream);
    ck_assert_str_eq(text, "-007|5   |1.50|1|ffffffffffffffff|ab|%");
    free(text);
}
END_TEST

UNIT_TESTS("metadata", later_formats_may_add_but_not_require, records_must_agree, formulas_compute_as_c_does,
           formulas_refuse_what_c_would_wrap, malformed_formulas_are_found, values_print_as_printf_would)
