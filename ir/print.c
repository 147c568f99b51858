/* The IR as text. Every variable carries its serial number, since names need not be unique. */
#include "ir/print.h"

#include "ir/query.h"

#include <inttypes.h>

typedef struct {
    Context *context;
    Text *output;
    size_t depth;
} Printer;

#define PRINT(printer, ...) text_format((printer)->context, (printer)->output, __VA_ARGS__)

static void print_expression(Printer *printer, const Expression *expression);

static void print_scalar(Printer *printer, const Type *type, Scalar value)
{
    if (type_is_floating(type))
        PRINT(printer, "%.*g", type->kind == TYPE_DOUBLE ? 17 : 9, value.real);
    else
        PRINT(printer, type_is_signed(type) ? "%" PRId64 : "%" PRIu64, value.bits);
    if (type->kind != TYPE_INT)
        PRINT(printer, ":%s", type_spelling(printer->context, type));
}

static void print_operands(Printer *printer, const Expression *expression, const char *open,
                           const char *separator, const char *close)
{
    PRINT(printer, "%s", open);
    for (size_t i = 0; i < expression->operand_count; i++) {
        PRINT(printer, "%s", i ? separator : "");
        print_expression(printer, expression->operands[i]);
    }
    PRINT(printer, "%s", close);
}

static void print_typed(Printer *printer, const Expression *expression, const char *name)
{
    PRINT(printer, "%s<%s>", name, type_spelling(printer->context, expression->type));
    print_operands(printer, expression, "(", ", ", ")");
}

static void print_expression(Printer *printer, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        PRINT(printer, "%s#%u", expression->variable->name, expression->variable->serial);
        break;
    case EXPRESSION_DEREFERENCE:
        print_operands(printer, expression, "(*", "", "");
        if (expression->packing)
            PRINT(printer, " align %u", expression->packing);
        PRINT(printer, ")");
        break;
    case EXPRESSION_ELEMENT:
        print_operands(printer, expression, "", "[", "]");
        break;
    case EXPRESSION_MEMBER:
        print_operands(printer, expression, "", "", ".");
        PRINT(printer, "%s", expression->operands[0]->type->fields.items[expression->member].name);
        break;
    case EXPRESSION_CONSTANT:
        print_scalar(printer, expression->type, expression->constant);
        break;
    case EXPRESSION_STRING:
        text_append_quoted(printer->context, printer->output, expression->string, expression->string_length);
        break;
    case EXPRESSION_COORDINATE:
        PRINT(printer, "%s.%c", coordinate_name(expression->coordinate), "xyz"[expression->axis]);
        break;
    case EXPRESSION_COUNT:
        PRINT(printer, "count(%s#%u)", expression->variable->name, expression->variable->serial);
        break;
    case EXPRESSION_LOAD:
        print_expression(printer, expression->operands[0]);
        break;
    case EXPRESSION_ADDRESS:
        print_operands(printer, expression, "&", "", "");
        break;
    case EXPRESSION_OFFSET:
        print_operands(printer, expression, "offset(", ", ", ")");
        break;
    case EXPRESSION_DISTANCE:
        print_operands(printer, expression, "distance(", ", ", ")");
        break;
    case EXPRESSION_UNARY:
        print_operands(printer, expression, operation_spelling(expression->operation), "", "");
        break;
    case EXPRESSION_BINARY:
        print_operands(printer, expression, "(",
                       context_format(printer->context, " %s ", operation_spelling(expression->operation)),
                       ")");
        break;
    case EXPRESSION_SELECT:
        print_operands(printer, expression, "select(", ", ", ")");
        break;
    case EXPRESSION_CONVERT:
        print_typed(printer, expression, "convert");
        break;
    case EXPRESSION_BITCAST:
        print_typed(printer, expression, "bitcast");
        break;
    case EXPRESSION_SPLAT:
        print_typed(printer, expression, "splat");
        break;
    case EXPRESSION_COMPOSE:
        print_typed(printer, expression, "compose");
        break;
    case EXPRESSION_SWIZZLE:
        print_operands(printer, expression, "", "", ".s");
        for (unsigned i = 0; i < type_lane_count(expression->type); i++)
            PRINT(printer, "%x", expression->lanes[i]);
        break;
    case EXPRESSION_BUILTIN:
        PRINT(printer, "%s", builtin_row(expression->builtin)->id);
        print_operands(printer, expression, "(", ", ", ")");
        break;
    case EXPRESSION_CALL:
        PRINT(printer, "%s", expression->callee->name);
        print_operands(printer, expression, "(", ", ", ")");
        break;
    }
}

/* Prints nothing for a NULL expression. */
static void print_after(Printer *printer, const char *prefix, const Expression *expression)
{
    if (expression) {
        PRINT(printer, "%s", prefix);
        print_expression(printer, expression);
    }
}

static void print_variable(Printer *printer, const Variable *variable)
{
    static const char *const storages[] = {"", "", "shared ", "constant ", "host "};
    PRINT(printer, "%s%s%s%s#%u: %s", storages[variable->storage], variable->is_zeroed ? "zeroed " : "",
          variable->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "", variable->name, variable->serial,
          type_spelling(printer->context, variable->type));
    if (variable->align != variable->type->align)
        PRINT(printer, " align %u", variable->align);
    print_after(printer, " count ", variable->formula);
    print_after(printer, " = ", variable->initializer);
}

static void indent(Printer *printer)
{
    text_repeat(printer->context, printer->output, ' ', 4 * printer->depth);
}

static void print_statement(Printer *printer, const Statement *statement);

static void print_block(Printer *printer, const char *prefix, const Block *block)
{
    PRINT(printer, "%s{\n", prefix);
    printer->depth++;
    for (size_t i = 0; i < block->count; i++)
        print_statement(printer, block->items[i]);
    printer->depth--;
    indent(printer);
    PRINT(printer, "}");
}

static void print_cases(Printer *printer, const Statement *statement)
{
    for (size_t i = 0; i < statement->cases.count; i++) {
        const Case *arm = &statement->cases.items[i];
        PRINT(printer, "\n");
        indent(printer);
        PRINT(printer, "case%s", arm->is_default ? " default" : "");
        for (size_t j = 0; j < arm->labels.count; j++) {
            PRINT(printer, " ");
            print_scalar(printer, statement->value->type, arm->labels.items[j]);
        }
        print_block(printer, " ", &arm->body);
    }
}

static void print_statement(Printer *printer, const Statement *statement)
{
    indent(printer);
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        PRINT(printer, statement->variable->is_temporary ? "temporary " : "declare ");
        print_variable(printer, statement->variable);
        print_after(printer, " = ", statement->value);
        break;
    case STATEMENT_STORE:
        print_expression(printer, statement->target);
        print_after(printer, " = ", statement->value);
        break;
    case STATEMENT_EVALUATE:
        print_expression(printer, statement->value);
        break;
    case STATEMENT_BLOCK:
        print_block(printer, "", &statement->body);
        break;
    case STATEMENT_IF:
        print_after(printer, "if ", statement->value);
        print_block(printer, " ", &statement->body);
        if (statement->otherwise.count)
            print_block(printer, " else ", &statement->otherwise);
        break;
    case STATEMENT_LOOP:
        PRINT(printer, "loop");
        print_after(printer, statement->tests_last ? " once, then while " : " while ", statement->value);
        print_block(printer, " ", &statement->body);
        if (statement->step.count)
            print_block(printer, " step ", &statement->step);
        break;
    case STATEMENT_SWITCH:
        print_after(printer, "switch ", statement->value);
        print_cases(printer, statement);
        break;
    case STATEMENT_BREAK:
        PRINT(printer, "break");
        break;
    case STATEMENT_CONTINUE:
        PRINT(printer, "continue");
        break;
    case STATEMENT_RETURN:
        PRINT(printer, "return");
        print_after(printer, " ", statement->value);
        break;
    }
    PRINT(printer, "\n");
}

static void print_function(Printer *printer, const Function *function)
{
    PRINT(printer, "\n%s %s(", function->is_kernel ? "kernel" : "helper", function->name);
    for (size_t i = 0; i < function->parameters.count; i++) {
        PRINT(printer, "%s", i ? ", " : "");
        print_variable(printer, function->parameters.items[i]);
    }
    PRINT(printer, ") -> %s", type_spelling(printer->context, function->result));
    if (function->block[0])
        PRINT(printer, " block(%u, %u, %u)", function->block[0], function->block[1], function->block[2]);
    print_block(printer, " ", &function->body);
    PRINT(printer, "\n");
}

void ir_print_module(const Module *module, Text *output)
{
    Printer printer = {module->context, output, 0};
    for (size_t i = 0; i < module->variables.count; i++) {
        print_variable(&printer, module->variables.items[i]);
        PRINT(&printer, "\n");
    }
    for (size_t i = 0; i < module->functions.count; i++)
        print_function(&printer, module->functions.items[i]);
}

const char *ir_expression_text(Context *context, const Expression *expression)
{
    Text text = {0};
    print_expression(&(Printer){context, &text, 0}, expression);
    return text_string(&text);
}
