/* Functions and tables, and the parts from which each target builds the opening of a kernel. */
#include <string.h>

#include "codegen/source/printer.h"
#include "ir/query.h"

const char *parameter_text(SourcePrinter *printer, const Variable *parameter)
{
    return variable_text(printer, parameter, namer_declare(printer->namer, parameter));
}

static void print_parameters(SourcePrinter *printer, const StringList *parameters, size_t margin)
{
    size_t column = margin;
    for (size_t index = 0; index < parameters->count; index++) {
        const char *parameter = parameters->items[index];
        if (index > 0 && column + strlen(parameter) + 3 > LINE_WIDTH) {
            put(printer, ",");
            new_line(printer);
            text_repeat(printer->context, printer->output, ' ', margin);
            column = margin;
        } else if (index > 0) {
            put(printer, ", ");
            column += 2;
        }
        put(printer, parameter);
        column += strlen(parameter);
    }
}

void print_signature(SourcePrinter *printer, const char *opening, const StringList *parameters)
{
    put(printer, opening);
    put(printer, parameters->count || printer->language->is_cpp ? "(" : "(void");
    size_t margin = strlen(opening) + 1;
    print_parameters(printer, parameters, margin > LINE_WIDTH * 2 / 3 ? INDENT_WIDTH : margin);
    put(printer, ")");
    new_line(printer);
    put(printer, "{");
    printer->depth++;
}

void print_shared_variable(SourcePrinter *printer, const SharedSlot *slot, const char *keyword)
{
    const Variable *variable = slot->variable;
    const Usage *usage = usage_of(&printer->usage, variable);
    ObjectTraits traits = {SPACE_SHARED, variable->qualifiers & QUALIFIER_VOLATILE, true, false};
    start_line(printer, variable->span);
    put_format(printer, "%s%s%s%s;", keyword, alignment_text(printer, slot->align, variable->type->align),
               usage->mentions == usage->stores ? "__attribute__((unused)) " : "",
               declaration_text(printer, variable->type, namer_declare(printer->namer, variable), traits));
}

static void print_helper_opening(SourcePrinter *printer, const Function *helper)
{
    StringList parameters = {0};
    for (size_t index = 0; index < helper->parameters.count; index++)
        LIST_PUSH(printer->context, &parameters, parameter_text(printer, helper->parameters.items[index]));
    /* A result that points to an array is written around the name and the parameters. */
    const char *name = namer_find(printer->namer, helper);
    const char *whole = declaration_text(printer, helper->result, "\t", (ObjectTraits){0}),
               *hole = strchr(whole, '\t');
    if (hole[1]) {
        const char *alias = context_format(printer->context, "kcc_%s_result", name);
        put_format(printer, "typedef %s;",
                   declaration_text(printer, helper->result, alias, (ObjectTraits){0}));
        new_line(printer);
        whole = context_format(printer->context, "%s ", alias);
        hole = whole + strlen(whole);
    }
    print_signature(printer,
                    context_format(printer->context, "%s%.*s%s", printer->language->helper_keywords,
                                   (int)(hole - whole), whole, name),
                    &parameters);
}

void print_function(SourcePrinter *printer, const Function *function)
{
    printer->usage = find_usage(printer->context, function);
    namer_enter_function(printer->namer, function);
    start_line(printer, function->span);
    if (function->is_kernel)
        printer->language->print_kernel_opening(printer, function);
    else
        print_helper_opening(printer, function);
    print_statements(printer, &function->body);
    printer->depth--;
    new_line(printer);
    put(printer, "}");
    new_line(printer);
}

void print_table(SourcePrinter *printer, const Variable *table)
{
    ObjectTraits traits = {.space = SPACE_CONSTANT, .is_in_memory = true};
    start_line(printer, table->span);
    put(printer, printer->language->table_keywords ? printer->language->table_keywords(printer, table) : "");
    put(printer, alignment_text(printer, table->align, table->type->align));
    put(printer, declaration_text(printer, table->type, namer_find(printer->namer, table), traits));
    put(printer, " = ");
    print_initializer(printer, table->initializer, true);
    put(printer, ";");
    new_line(printer);
}

const SharedSlot *find_slot(const Function *kernel, const Variable *variable)
{
    const SharedSlot *slot = kernel->footprint.slots.items;
    while (slot->variable != variable)
        slot++;
    return slot;
}
