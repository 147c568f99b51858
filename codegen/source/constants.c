/* Literals, vectors built from lanes, and initializers. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/source/printer.h"
#include "ir/fold.h"
#include "ir/query.h"

/* ---- Scalars ---- */

const Expression *constant_for_text(SourcePrinter *printer, const Type *type, Scalar value, Name enumerator)
{
    Expression *constant = NEW(printer->context, Expression);
    *constant = (Expression){.kind = EXPRESSION_CONSTANT,
                             .type = type,
                             .constant = scalar_normalize(type, value),
                             .enumerator = enumerator};
    return constant;
}

bool constant_fits_int(const Expression *constant)
{
    if (constant->kind != EXPRESSION_CONSTANT || !type_is_integer(constant->type))
        return false;
    return constant->constant.bits <= INT32_MAX ||
           (type_is_signed(constant->type) && constant->constant.integer < 0 &&
            constant->constant.integer > INT32_MIN);
}

static void print_integer(SourcePrinter *printer, const Expression *constant, bool is_converted,
                          Precedence needed)
{
    const Type *type = constant->type;
    is_converted &= constant_fits_int(constant);
    bool needs_cast = !is_converted && type->kind < TYPE_INT,
         is_negative = type_is_signed(type) && constant->constant.integer < 0;
    uint64_t magnitude = is_negative ? -constant->constant.bits : constant->constant.bits;
    /* C has no literal for the most negative value. */
    bool is_least = is_negative && type->kind >= TYPE_INT && magnitude == UINT64_C(1) << (type->size * 8 - 1);
    bool is_open = open_bracket(printer,
                                is_least                    ? PRECEDENCE_ANY
                                : needs_cast || is_negative ? PRECEDENCE_UNARY
                                                            : PRECEDENCE_POSTFIX,
                                needed);
    if (needs_cast)
        put_format(printer, "(%s)", type_text(printer, type));
    char digits[32];
    snprintf(digits, sizeof digits, constant->is_hexadecimal && !is_negative ? "%s0x%" PRIx64 : "%s%" PRIu64,
             is_negative ? "-" : "", magnitude - is_least);
    put(printer, digits);
    if (!is_converted && type->kind >= TYPE_INT && !type_is_signed(type))
        put(printer, "u");
    if (!is_converted && type->kind >= TYPE_LONG)
        put(printer, printer->language->long_suffix);
    if (is_least)
        put(printer, " - 1");
    close_bracket(printer, is_open);
}

/* The fewest digits that read back as the same value. */
static void print_digits(SourcePrinter *printer, double magnitude, bool is_double)
{
    char digits[40];
    for (int precision = is_double ? 15 : 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, magnitude);
        if (is_double ? strtod(digits, NULL) == magnitude : strtof(digits, NULL) == (float)magnitude)
            break;
    }
    /* The host program's locale chooses the decimal point. */
    size_t whole = strspn(digits, "0123456789"),
           point = digits[whole] == 'e' ? 0 : strcspn(digits + whole, "0123456789");
    const char *rest = digits + whole + point;
    char *exponent = strchr(digits, 'e');
    if (exponent)
        snprintf(exponent, sizeof "e-308", "e%d", (int)strtol(exponent + 1, NULL, 10) % 1000);
    put_format(printer, "%.*s%s%s%s", (int)whole, digits,
               point   ? "."
               : *rest ? ""
                       : ".0",
               rest, is_double ? "" : "f");
}

static void print_real(SourcePrinter *printer, const Type *type, double value, Precedence needed)
{
    bool is_double = type->kind == TYPE_DOUBLE;
    bool needs_cast = type->kind == TYPE_HALF || (is_double && !isfinite(value));
    printer->uses_double |= is_double;
    printer->uses_infinity |= isinf(value) != 0;
    printer->uses_nan |= isnan(value) != 0;
    bool is_open =
        open_bracket(printer, needs_cast || signbit(value) ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX, needed);
    if (needs_cast)
        put_format(printer, "(%s)", type_text(printer, type));
    if (signbit(value))
        put(printer, "-");
    if (isfinite(value))
        print_digits(printer, fabs(value), is_double);
    else
        put(printer, isnan(value) ? printer->language->not_a_number : "INFINITY");
    close_bracket(printer, is_open);
}

static void print_enumerator(SourcePrinter *printer, const Expression *constant, bool is_converted,
                             Precedence needed)
{
    Context *context = printer->context;
    int value = (int)constant->constant.integer;
    Name key = name_intern(context, context_format(context, "%s = %d", constant->enumerator, value));
    Name name = namer_enumerator(printer->namer, key, constant->enumerator);
    write_once(printer, &printer->enumerators, context_format(context, "    %s = %d,\n", name, value));
    bool needs_cast = !is_converted && (constant->type->kind != TYPE_INT || printer->language->is_cpp);
    bool is_open = open_bracket(printer, needs_cast ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX, needed);
    if (needs_cast)
        put_format(printer, "(%s)", type_text(printer, constant->type));
    put(printer, name);
    close_bracket(printer, is_open);
}

void print_constant(SourcePrinter *printer, const Expression *constant, bool is_converted, Precedence needed)
{
    const Type *type = constant->type;
    if (constant->enumerator && constant_fits_int(constant)) {
        print_enumerator(printer, constant, is_converted, needed);
    } else if (type_is_integer(type)) {
        print_integer(printer, constant, is_converted, needed);
    } else if (type->kind == TYPE_BOOL) {
        put(printer, constant->constant.bits ? "true" : "false");
    } else if (type->kind == TYPE_POINTER) {
        bool is_open = open_bracket(printer, is_converted ? PRECEDENCE_POSTFIX : PRECEDENCE_UNARY, needed);
        if (!is_converted)
            put_format(printer, "(%s)", type_text(printer, type));
        put(printer, printer->language->is_cpp ? "nullptr" : "0");
        close_bracket(printer, is_open);
    } else if (type->kind == TYPE_HALF && !printer->language->has_half) {
        Expression bits = {.kind = EXPRESSION_CONSTANT,
                           .type = type_scalar(TYPE_USHORT),
                           .constant.bits = half_from_double(constant->constant.real),
                           .is_hexadecimal = true};
        print_integer(printer, &bits, is_converted, needed);
    } else {
        print_real(printer, type, constant->constant.real, needed);
    }
}

/* ---- Lists ---- */

static size_t column(const SourcePrinter *printer)
{
    const Text *output = printer->output;
    size_t length = 0;
    while (length < output->length && length < LINE_WIDTH &&
           output->bytes[output->length - 1 - length] != '\n')
        length++;
    return length;
}

static void continue_line(SourcePrinter *printer)
{
    printer->depth++;
    new_line(printer);
    printer->depth--;
}

/* Starts a new line once this one has no room for another item. */
static void separate_items(SourcePrinter *printer, bool starts_line)
{
    enum { ITEM_WIDTH = 16 };
    put(printer, ",");
    if (!starts_line && column(printer) + ITEM_WIDTH < LINE_WIDTH)
        put(printer, " ");
    else
        continue_line(printer);
}

static void print_bytes(SourcePrinter *printer, const Expression *value, bool is_hexadecimal)
{
    put(printer, "{");
    for (size_t index = 0; index < value->type->size; index++) {
        if (index > 0)
            separate_items(printer, false);
        put_format(printer, is_hexadecimal ? "0x%02x" : "%u", value->bytes[index]);
    }
    put(printer, "}");
}

/* The union's definition then starts with an array of bytes. */
void print_union_bytes(SourcePrinter *printer, const Expression *value)
{
    map_add(printer->context, &printer->unions_as_bytes, value->type);
    put(printer, "{");
    print_bytes(printer, value, true);
    put(printer, "}");
}

static void print_item(SourcePrinter *printer, const Expression *list, size_t index, bool is_table)
{
    const Type *type = list->type;
    const Expression *item = index < list->operand_count
                                 ? list->operands[index]
                                 : constant_for_text(printer, type->element, (Scalar){0}, NULL);
    if (type->kind == TYPE_STRUCT && field_is_packed(&type->fields.items[composed_member(list, index)]))
        print_bytes(printer, item, false);
    else if (item->kind == EXPRESSION_CONSTANT)
        print_constant(printer, item, true, PRECEDENCE_ANY);
    else if (item->kind == EXPRESSION_COMPOSE &&
             (item->type->kind != TYPE_VECTOR || is_struct_vector(&printer->language->can, item->type)))
        print_initializer(printer, item, is_table);
    else
        print_expression(printer, item, PRECEDENCE_ANY);
}

static void print_items(SourcePrinter *printer, const Expression *list, size_t count, bool is_table)
{
    bool has_rows = is_table && list->type->kind == TYPE_ARRAY && type_is_aggregate(list->type->element);
    if (has_rows)
        continue_line(printer);
    for (size_t index = 0; index < count; index++) {
        if (index > 0 && (list->type->kind != TYPE_ARRAY || !is_table))
            put(printer, ", ");
        else if (index > 0)
            separate_items(printer, has_rows);
        print_item(printer, list, index, is_table);
    }
}

static void print_braces(SourcePrinter *printer, const Expression *value, bool is_table)
{
    const Type *type = value->type;
    put(printer, "{");
    if (value->operand_count == 0) {
        put(printer, printer->language->is_cpp ? "" : "0");
    } else {
        if (type->is_union)
            put_format(printer, ".%s = ", namer_field(printer->namer, type, value->member));
        print_items(printer, value, value->operand_count, is_table);
    }
    put(printer, "}");
}

void print_initializer(SourcePrinter *printer, const Expression *value, bool is_table)
{
    /* Where a vector is a struct, a function such as make_float4() would not be a constant expression. */
    if (value->kind == EXPRESSION_COMPOSE &&
        (value->type->kind != TYPE_VECTOR || is_struct_vector(&printer->language->can, value->type)))
        print_braces(printer, value, is_table);
    else
        print_converted(printer, value);
}

void print_composite(SourcePrinter *printer, const Expression *value, Precedence needed)
{
    const Language *language = printer->language;
    const Type *type = value->type;
    const char *name = type_text(printer, type);
    bool is_open = open_bracket(printer, language->is_cpp ? PRECEDENCE_POSTFIX : PRECEDENCE_UNARY, needed);
    if (type->kind != TYPE_VECTOR || needs_vector_definition(printer, type)) {
        put_format(printer, language->is_cpp ? "%s" : "(%s)", name);
        print_braces(printer, value, false);
    } else {
        put_format(printer, "%s%s%s(", language->vector_opening, name, language->vector_closing);
        print_items(printer, value, value->kind == EXPRESSION_SPLAT ? 1 : type->count, false);
        put(printer, ")");
    }
    close_bracket(printer, is_open);
}
