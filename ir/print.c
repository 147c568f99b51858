/* The IR as text. Every variable carries its serial number, since names need not be unique. */
#include "ir/print.h"

#include "ir/query.h"

#include <inttypes.h>

typedef struct {
    Context *context;
    Text *output;
    size_t depth;
} IrWriter;

#define PRINT(writer, ...) text_format((writer)->context, (writer)->output, __VA_ARGS__)

static void print_expression(IrWriter *writer, const Expression *expression);

static void print_scalar(IrWriter *writer, const Type *type, Scalar value)
{
    if (type_is_floating(type))
        PRINT(writer, "%.*g", type->kind == TYPE_DOUBLE ? 17 : 9, value.real);
    else
        PRINT(writer, type_is_signed(type) ? "%" PRId64 : "%" PRIu64, value.bits);
    if (type->kind != TYPE_INT)
        PRINT(writer, ":%s", type_spelling(writer->context, type));
}

static void print_operands(IrWriter *writer, const Expression *expression, const char *open,
                           const char *separator, const char *close)
{
    PRINT(writer, "%s", open);
    for (size_t i = 0; i < expression->operand_count; i++) {
        PRINT(writer, "%s", i ? separator : "");
        print_expression(writer, expression->operands[i]);
    }
    PRINT(writer, "%s", close);
}

static void print_typed(IrWriter *writer, const Expression *expression, const char *name)
{
    PRINT(writer, "%s<%s>", name, type_spelling(writer->context, expression->type));
    print_operands(writer, expression, "(", ", ", ")");
}

/* Only what differs from a builtin of .k is shown. */
static void print_semantics(IrWriter *writer, const Expression *call)
{
    static const char *const rules[] = {"", ".present", ".living", ".named"};
    static const char *const fenced[] = {".no_memory", ".shared", ".global", ""};
    static const char *const scopes[] = {"", ".block", ".thread"};
    static const char *const orders[] = {"", ".acquire", ".release", ".acquire_release"};
    const MemorySemantics memory = call->memory;
    const bool is_plain_fence = expression_has_effect(call, EFFECT_FENCE) && memory.order == ORDER_BOTH;
    if (expression_is_action(call))
        PRINT(writer, "%s%s%s%s%s", rules[call->lane_rule], fenced[memory.fenced], scopes[memory.scope],
              is_plain_fence ? "" : orders[memory.order], memory.is_assumed ? ".assumed" : "");
}

static void print_expression(IrWriter *writer, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        PRINT(writer, "%s#%u", expression->variable->name, expression->variable->serial);
        break;
    case EXPRESSION_DEREFERENCE:
        print_operands(writer, expression, "(*", "", "");
        if (expression->packing)
            PRINT(writer, " align %u", expression->packing);
        PRINT(writer, ")");
        break;
    case EXPRESSION_ELEMENT:
        print_operands(writer, expression, "", "[", "]");
        break;
    case EXPRESSION_MEMBER:
    case EXPRESSION_FIELD_BYTES:
        print_operands(writer, expression, "", "", expression->kind == EXPRESSION_MEMBER ? "." : ".bytes:");
        PRINT(writer, "%s", expression->operands[0]->type->fields.items[expression->member].name);
        break;
    case EXPRESSION_CONSTANT:
        print_scalar(writer, expression->type, expression->constant);
        break;
    case EXPRESSION_STRING:
        text_append_quoted(writer->context, writer->output, expression->string, expression->string_length);
        break;
    case EXPRESSION_COORDINATE:
    case EXPRESSION_WIDE_COORDINATE:
        PRINT(writer, "%s.%c%s", coordinate_name(expression->coordinate), "xyz"[expression->axis],
              expression -> kind == EXPRESSION_COORDINATE ? "" : ":ulong");
        break;
    case EXPRESSION_COUNT:
        PRINT(writer, "count(%s#%u)", expression->variable->name, expression->variable->serial);
        break;
    case EXPRESSION_LOAD:
        print_expression(writer, expression->operands[0]);
        break;
    case EXPRESSION_ADDRESS:
        print_operands(writer, expression, "&", "", "");
        break;
    case EXPRESSION_OFFSET:
        print_operands(writer, expression, "offset(", ", ", ")");
        break;
    case EXPRESSION_DISTANCE:
        print_operands(writer, expression, "distance(", ", ", ")");
        break;
    case EXPRESSION_UNARY:
        print_operands(writer, expression, operation_spelling(expression->operation), "", "");
        break;
    case EXPRESSION_BINARY:
        print_operands(writer, expression, "(",
                       context_format(writer->context, " %s ", operation_spelling(expression->operation)),
                       ")");
        break;
    case EXPRESSION_SELECT:
        print_operands(writer, expression, "select(", ", ", ")");
        break;
    case EXPRESSION_CONVERT:
        print_typed(writer, expression, "convert");
        break;
    case EXPRESSION_BITCAST:
        print_typed(writer, expression, "bitcast");
        break;
    case EXPRESSION_SPLAT:
        print_typed(writer, expression, "splat");
        break;
    case EXPRESSION_COMPOSE:
        print_typed(writer, expression, "compose");
        break;
    case EXPRESSION_SWIZZLE:
        print_operands(writer, expression, "", "", ".s");
        for (unsigned i = 0; i < type_lane_count(expression->type); i++)
            PRINT(writer, "%x", expression->lanes[i]);
        break;
    case EXPRESSION_BUILTIN:
        PRINT(writer, "%s", builtin_row(expression->builtin)->id);
        print_semantics(writer, expression);
        print_operands(writer, expression, "(", ", ", ")");
        break;
    case EXPRESSION_POST_STEP:
        print_operands(writer, expression, "", "", expression->operation == OPERATION_ADD ? "++" : "--");
        break;
    case EXPRESSION_IMPLICIT_SPLAT:
        print_typed(writer, expression, "implicit_splat");
        break;
    case EXPRESSION_IMPLICIT_CONVERT:
        print_typed(writer, expression, "implicit_convert");
        break;
    case EXPRESSION_BYTES:
        PRINT(writer, "bytes<%s>(", type_spelling(writer->context, expression->type));
        for (size_t i = 0; i < expression->type->size; i++)
            PRINT(writer, "%02x", expression->bytes[i]);
        PRINT(writer, ")");
        break;
    case EXPRESSION_CALL:
        PRINT(writer, "%s", expression->callee->name);
        print_operands(writer, expression, "(", ", ", ")");
        break;
    }
}

/* Prints nothing for a NULL expression. */
static void print_after(IrWriter *writer, const char *prefix, const Expression *expression)
{
    if (expression) {
        PRINT(writer, "%s", prefix);
        print_expression(writer, expression);
    }
}

static void print_variable(IrWriter *writer, const Variable *variable)
{
    static const char *const storages[] = {"", "", "shared ", "constant ", "host "};
    PRINT(writer, "%s%s%s%s%s%s#%u: %s", storages[variable->storage], variable->is_zeroed ? "zeroed " : "",
          variable->qualifiers & QUALIFIER_CONST ? "const " : "",
          variable->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
          variable->qualifiers & QUALIFIER_RESTRICT ? "restrict " : "", variable->name, variable->serial,
          type_spelling(writer->context, variable->type));
    if (variable->align != variable->type->align)
        PRINT(writer, " align %u", variable->align);
    if (variable->passing != PASSING_PLAIN)
        PRINT(writer, " as %s",
              variable->passing == PASSING_REFERENCE ? "reference" : coordinate_name(variable->coordinate));
    print_after(writer, " always ", variable->known_value);
    print_after(writer, " count ", variable->formula);
    print_after(writer, " = ", variable->initializer);
}

static void indent(IrWriter *writer)
{
    text_repeat(writer->context, writer->output, ' ', 4 * writer->depth);
}

static void print_statement(IrWriter *writer, const Statement *statement);

static void print_block(IrWriter *writer, const char *prefix, const Block *block)
{
    PRINT(writer, "%s{\n", prefix);
    writer->depth++;
    for (size_t i = 0; i < block->count; i++)
        print_statement(writer, block->items[i]);
    writer->depth--;
    indent(writer);
    PRINT(writer, "}");
}

static void print_cases(IrWriter *writer, const Statement *statement)
{
    for (size_t i = 0; i < statement->cases.count; i++) {
        const Case *arm = &statement->cases.items[i];
        PRINT(writer, "\n");
        indent(writer);
        PRINT(writer, "case%s", arm->is_default ? " default" : "");
        for (size_t j = 0; j < arm->labels.count; j++) {
            PRINT(writer, " ");
            print_scalar(writer, statement->value->type, arm->labels.items[j]);
        }
        print_block(writer, " ", &arm->body);
    }
}

static void print_statement(IrWriter *writer, const Statement *statement)
{
    indent(writer);
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        PRINT(writer, statement->variable->is_temporary ? "temporary " : "declare ");
        print_variable(writer, statement->variable);
        print_after(writer, " = ", statement->value);
        break;
    case STATEMENT_STORE:
        print_expression(writer, statement->target);
        print_after(writer, " = ", statement->value);
        break;
    case STATEMENT_EVALUATE:
        print_expression(writer, statement->value);
        break;
    case STATEMENT_BLOCK:
        print_block(writer, "", &statement->body);
        break;
    case STATEMENT_IF:
        print_after(writer, "if ", statement->value);
        print_block(writer, " ", &statement->body);
        if (statement->otherwise.count)
            print_block(writer, " else ", &statement->otherwise);
        break;
    case STATEMENT_LOOP:
        PRINT(writer, "loop");
        print_after(writer, statement->tests_last ? " once, then while " : " while ", statement->value);
        print_block(writer, " ", &statement->body);
        if (statement->step.count)
            print_block(writer, " step ", &statement->step);
        break;
    case STATEMENT_SWITCH:
        print_after(writer, "switch ", statement->value);
        print_cases(writer, statement);
        break;
    case STATEMENT_BREAK:
        PRINT(writer, "break");
        break;
    case STATEMENT_CONTINUE:
        PRINT(writer, "continue");
        break;
    case STATEMENT_RETURN:
        PRINT(writer, "return");
        print_after(writer, " ", statement->value);
        break;
    }
    PRINT(writer, "\n");
}

static void print_function(IrWriter *writer, const Function *function)
{
    PRINT(writer, "\n%s %s(", function->is_kernel ? "kernel" : "helper", function->name);
    for (size_t i = 0; i < function->parameters.count; i++) {
        PRINT(writer, "%s", i ? ", " : "");
        print_variable(writer, function->parameters.items[i]);
    }
    PRINT(writer, ") -> %s", type_spelling(writer->context, function->result));
    if (function->is_kernel && function->entry != function->name)
        PRINT(writer, " entry(%s)", function->entry);
    if (function->block[0])
        PRINT(writer, " block(%u, %u, %u)", function->block[0], function->block[1], function->block[2]);
    print_block(writer, " ", &function->body);
    PRINT(writer, "\n");
}

void ir_print_module(const Module *module, Text *output)
{
    IrWriter writer = {module->context, output, 0};
    for (size_t i = 0; i < module->variables.count; i++) {
        print_variable(&writer, module->variables.items[i]);
        PRINT(&writer, "\n");
    }
    for (size_t i = 0; i < module->functions.count; i++)
        print_function(&writer, module->functions.items[i]);
}

const char *ir_expression_text(Context *context, const Expression *expression)
{
    Text text = {0};
    print_expression(&(IrWriter){context, &text, 0}, expression);
    return text_string(&text);
}
