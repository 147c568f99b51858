/* Prints one node on each line, with leaf operands written inline and the analyses' facts after a semicolon:
 *
 *     %12 = uint + threadIdx.x, 16    ; varies x, 16..31, never wraps
 *     %15 = float load global %14    ; varies x
 */
#include "codegen/cpu/ssa/print.h"

#include "ir/query.h"

#include <inttypes.h>

enum { INDENT = 4 };

typedef struct {
    Context *context;
    Text *output;
    size_t depth;
} ProgramPrinter;

#define SAY(printer, ...) text_format((printer)->context, (printer)->output, __VA_ARGS__)

static const char *const opcode_names[] = {
    [OP_UNDEFINED] = "undefined",
    [OP_FRAME] = "frame",
    [OP_SPREAD] = "spread",
    [OP_NEGATE] = "negate",
    [OP_NOT] = "not",
    [OP_MULTIPLY_ADD] = "multiply-add",
    [OP_CONVERT] = "convert",
    [OP_BITCAST] = "bitcast",
    [OP_SELECT] = "select",
    [OP_LOAD] = "load",
    [OP_COMPONENT] = "component",
    [OP_RESTORE] = "restore",
    [OP_MERGE] = "merge",
    [OP_CARRIED] = "carried",
    [OP_RESULT] = "result",
    [OP_IF] = "if",
    [OP_LOOP] = "loop",
    [OP_LEAVE] = "leave",
    [OP_REGION] = "region",
    [OP_STORE] = "store",
    [OP_VOTE] = "vote",
    [OP_BARRIER] = "barrier",
    [OP_SAVE] = "save",
};

static void print_constant(const ProgramPrinter *printer, const SsaNode *node)
{
    int64_t integer;
    if (!node_is_integer(node, &integer))
        SAY(printer, "%.17g", node->constant.real);
    else if (node->type->kind == TYPE_BOOL)
        SAY(printer, "%s", integer ? "true" : "false");
    else
        SAY(printer, "%" PRId64, integer);
}

static void print_operand(const ProgramPrinter *printer, const SsaNode *node)
{
    switch (node->opcode) {
    case OP_CONSTANT:
        print_constant(printer, node);
        break;
    case OP_COORDINATE:
        SAY(printer, "%s.%c", coordinate_name(node->coordinate), "xyz"[node->axis]);
        break;
    case OP_COUNT:
        SAY(printer, "count(%s)", node->variable->name);
        break;
    case OP_ADDRESS:
        SAY(printer, "&%s%+" PRId64, node->variable->name, (int64_t)node->offset);
        break;
    case OP_ARGUMENTS:
    case OP_ARGUMENT:
        SAY(printer, "%sargument%u", node->opcode == OP_ARGUMENTS ? "&" : "", node->index);
        if (node->offset)
            SAY(printer, "%+" PRId64, (int64_t)node->offset);
        break;
    case OP_STRING:
        text_append_quoted(printer->context, printer->output, node->string->string,
                           node->string->string_length);
        break;
    default:
        if (node_is_leaf(node))
            SAY(printer, "%s", opcode_names[node->opcode]);
        else
            SAY(printer, "%%%u", node->serial);
    }
}

static void print_access(const ProgramPrinter *printer, const SsaNode *node)
{
    if (node->count > 1)
        SAY(printer, " x%u", node->count);
    SAY(printer, "%s%s %s", node->is_volatile ? " volatile" : "", node->output ? " output" : "",
        address_space_name(node->space));
}

static void print_operation(const ProgramPrinter *printer, const SsaNode *node)
{
    if (node->opcode == OP_BINARY)
        SAY(printer, "%s", operation_spelling(node->operation));
    else if (node->opcode == OP_BUILTIN || node->opcode == OP_ACTION)
        SAY(printer, "%s", builtin_row(node->builtin)->id);
    else
        SAY(printer, "%s", opcode_names[node->opcode]);

    if (node->opcode == OP_LOAD || node->opcode == OP_STORE)
        print_access(printer, node);
    else if (node->opcode == OP_COMPONENT)
        SAY(printer, " %u of", node->index);
    else if (node->opcode == OP_RESTORE || node->opcode == OP_SAVE ||
             (node->opcode == OP_BARRIER && node->cell))
        SAY(printer, " %s%u%s", node->cell->is_uniform ? "uniform" : "cell", node->cell->number,
            node->operands.count ? "," : "");
}

static void print_facts(const ProgramPrinter *printer, const SsaNode *node)
{
    Text facts = {0};
    if (node->axes)
        text_format(printer->context, &facts, ", varies %s%s%s", node->axes & AXIS_X ? "x" : "",
                    node->axes & AXIS_Y ? "y" : "", node->axes & AXIS_Z ? "z" : "");
    const Range whole = range_of_type(node->type);
    if (node->range.low != whole.low || node->range.high != whole.high)
        text_format(printer->context, &facts, ", %" PRId64 "..%" PRId64, (int64_t)node->range.low,
                    (int64_t)node->range.high);
    text_format(printer->context, &facts, "%s%s%s", node->never_wraps ? ", never wraps" : "",
                node->is_near ? ", near" : "", node->is_rare ? ", rare" : "");
    if (facts.length)
        SAY(printer, "    ;%s", facts.bytes + 1);
}

static void print_line(const ProgramPrinter *printer, const SsaNode *node)
{
    if (node->type->kind != TYPE_VOID)
        SAY(printer, "%%%u = %s ", node->serial, type_spelling(printer->context, node->type));
    print_operation(printer, node);
    for (size_t index = 0; index < node->operands.count; index++) {
        const SsaNode *operand = node_operand(node, index);
        SAY(printer, "%s", index ? ", " : " ");
        /* Control around a barrier reads its condition from a cell, by a RESTORE that is in no sequence. */
        if (node->holds_barrier && operand->opcode == OP_RESTORE)
            SAY(printer, "uniform%u", operand->cell->number);
        else
            print_operand(printer, operand);
    }
    print_facts(printer, node);
}

static void print_nodes(ProgramPrinter *printer, const SsaNodeList *nodes);

static void print_part(ProgramPrinter *printer, const char *label, const SsaNodeList *nodes)
{
    if (label && nodes->count) {
        text_repeat(printer->context, printer->output, ' ', INDENT * printer->depth);
        SAY(printer, "%s\n", label);
    }
    printer->depth++;
    print_nodes(printer, nodes);
    printer->depth--;
}

static void print_nodes(ProgramPrinter *printer, const SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count; index++) {
        const SsaNode *node = nodes->items[index];
        text_repeat(printer->context, printer->output, ' ', INDENT * printer->depth);
        print_line(printer, node);
        SAY(printer, "\n");
        if (!node_is_compound(node))
            continue;
        print_part(printer, NULL, &node->imports);
        print_part(printer, NULL, &node->carried);
        print_part(printer, node->imports.count ? "then" : NULL, &node->body);
        print_part(printer, "else", &node->otherwise);
        print_nodes(printer, &node->results);
    }
}

void print_program_body(const ThreadProgram *program, Text *output)
{
    print_nodes(&(ProgramPrinter){program->context, output, 1}, &program->body);
}

void print_program(const ThreadProgram *program, Text *output)
{
    text_format(program->context, output, "kernel %s\n", program->kernel->name);
    print_program_body(program, output);
}

const char *node_text(Context *context, const SsaNode *node)
{
    Text text = {0};
    (node_is_leaf(node) ? print_operand : print_line)(&(ProgramPrinter){context, &text, 0}, node);
    return text_string(&text);
}

void print_rewrite_counts(const ThreadProgram *program, Text *output)
{
    static const char *const names[] = {
#define REWRITE(id, name) name,
#include "codegen/cpu/rewrites.def"
#undef REWRITE
    };
    text_format(program->context, output, "kernel %s\n", program->kernel->name);
    for (Rewrite rewrite = 0; rewrite < REWRITE_TOTAL; rewrite++)
        text_format(program->context, output, "    %s %u\n", names[rewrite],
                    program->rewrite_counts[rewrite]);
}
