/* Statements, laid out as a person would: `for` and `else if` where they fit, braces where they help, and a
 * blank line where the source had one. */
#include <string.h>

#include "codegen/source/printer.h"
#include "ir/query.h"

static void print_statement(SourcePrinter *printer, const Statement *statement);

/* ---- Layout ---- */

/* The start of the line that holds `offset`, or NULL if it is too far back to be worth finding. */
static const char *line_start(const char *text, size_t offset)
{
    enum { LONGEST_LINE = 200 };
    size_t reach = offset < LONGEST_LINE ? offset : LONGEST_LINE;
    const char *end_of_previous = memrchr(text + offset - reach, '\n', reach);
    return end_of_previous ? end_of_previous + 1 : NULL;
}

/* The source line of a statement, if a blank line stands between it and the code above; else NULL. */
static const char *paragraph_start(SourcePrinter *printer, Span span)
{
    if (!span.file)
        return NULL;
    span = span_site(printer->context, span);
    const char *text = source_file(printer->context, span.file)->text, *own = line_start(text, span.offset);
    for (const char *line = own; line && (line = line_start(text, (size_t)(line - 1 - text)));) {
        const char *first = line + strspn(line, " \t");
        if (*first == '\n')
            return own;
        if (strncmp(first, "//", 2) != 0 && strncmp(first, "#pragma", 7) != 0)
            break;
    }
    return NULL;
}

void print_statements(SourcePrinter *printer, const Block *block)
{
    size_t scope = namer_open_scope(printer->namer);
    const char *paragraph = NULL;
    for (size_t index = 0; index < block->count; index++) {
        const char *start = printer->module->settings->line_information
                                ? NULL
                                : paragraph_start(printer, block->items[index]->span);
        if (start && start != paragraph && index > 0)
            put(printer, "\n");
        paragraph = start ? start : paragraph;
        print_statement(printer, block->items[index]);
    }
    namer_close_scope(printer->namer, scope);
}

static bool is_expression_statement(const Statement *statement)
{
    return statement->kind == STATEMENT_STORE || statement->kind == STATEMENT_EVALUATE;
}

static bool needs_braces(const Block *block)
{
    return block->count != 1 ||
           !(is_expression_statement(block->items[0]) || block->items[0]->kind >= STATEMENT_BREAK);
}

static bool is_for(SourcePrinter *printer, const Block *scope);

/* If a body holds nothing but a scope, one pair of braces serves both. */
static const Block *without_lone_scope(SourcePrinter *printer, const Block *block)
{
    while (block->count == 1 && block->items[0]->kind == STATEMENT_BLOCK &&
           !is_for(printer, &block->items[0]->body))
        block = &block->items[0]->body;
    return block;
}

static void print_body(SourcePrinter *printer, const Block *block, bool has_braces)
{
    if (has_braces)
        put(printer, " {");
    printer->depth++;
    print_statements(printer, has_braces ? without_lone_scope(printer, block) : block);
    printer->depth--;
    if (has_braces) {
        new_line(printer);
        put(printer, "}");
    }
}

/* ---- Simple statements ---- */

static void print_declarator(SourcePrinter *printer, const Statement *declaration, bool has_type)
{
    const Variable *variable = declaration->variable;
    const Expression *value = declaration->value;
    const char *name = namer_declare(printer->namer, variable);
    if (has_type) {
        const Usage *usage = usage_of(&printer->usage, variable);
        put(printer, alignment_text(printer, variable->align, variable->type->align));
        if (usage->mentions == usage->stores)
            put(printer, "__attribute__((unused)) ");
    }
    put(printer, has_type ? variable_text(printer, variable, name) : name);
    if (!value)
        return;
    put(printer, " = ");
    if (variable->type->kind == TYPE_VECTOR && !needs_vector_definition(printer, variable->type))
        print_converted(printer, value);
    else
        print_initializer(printer, value, false);
}

/* Prints a statement without its `;`, as in a `for` clause. Only the first declarator of a list has a type.
 */
static void print_clause(SourcePrinter *printer, const Statement *statement, bool is_first)
{
    if (statement->kind == STATEMENT_DECLARE)
        print_declarator(printer, statement, is_first);
    else if (statement->kind == STATEMENT_STORE)
        print_assignment(printer, statement->target, statement->value);
    else
        print_converted(printer, statement->value);
}

static void print_clauses(SourcePrinter *printer, Statement *const *statements, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (index > 0)
            put(printer, ", ");
        print_clause(printer, statements[index], index == 0);
    }
}

/* ---- Branches ---- */

static const Statement *else_if(const Statement *branch)
{
    const Block *otherwise = &branch->otherwise;
    return otherwise->count == 1 && otherwise->items[0]->kind == STATEMENT_IF ? otherwise->items[0] : NULL;
}

static bool chain_needs_braces(const Statement *branch)
{
    for (; else_if(branch); branch = else_if(branch))
        if (needs_braces(&branch->body))
            return true;
    return needs_braces(&branch->body) || (branch->otherwise.count > 0 && needs_braces(&branch->otherwise));
}

static void print_if(SourcePrinter *printer, const Statement *branch)
{
    bool has_braces = chain_needs_braces(branch);
    for (;; branch = else_if(branch)) {
        put(printer, "if (");
        print_condition(printer, branch->value, PRECEDENCE_ANY);
        put(printer, ")");
        print_body(printer, &branch->body, has_braces);
        if (branch->otherwise.count == 0)
            return;
        if (has_braces && !(else_if(branch) && printer->module->settings->line_information))
            put(printer, " ");
        else
            start_line(printer, else_if(branch) ? else_if(branch)->span : NO_SPAN);
        put(printer, else_if(branch) ? "else " : "else");
        if (!else_if(branch))
            break;
    }
    print_body(printer, &branch->otherwise, has_braces);
}

static bool declares(const Block *block)
{
    for (size_t index = 0; index < block->count; index++)
        if (block->items[index]->kind == STATEMENT_DECLARE)
            return true;
    return false;
}

static void print_case(SourcePrinter *printer, const Case *option, const Type *type, bool is_last)
{
    for (size_t index = 0; index < option->labels.count; index++) {
        new_line(printer);
        put(printer, "case ");
        Name enumerator = index < option->enumerators.count ? option->enumerators.items[index] : NULL;
        print_converted(printer, constant_for_text(printer, type, option->labels.items[index], enumerator));
        put(printer, ":");
    }
    if (option->is_default) {
        new_line(printer);
        put(printer, "default:");
    }
    print_body(printer, &option->body,
               declares(without_lone_scope(printer, &option->body)) || (is_last && option->body.count == 0));
}

static void print_switch(SourcePrinter *printer, const Statement *choice)
{
    put(printer, "switch (");
    print_promoted(printer, choice->value);
    put(printer, ") {");
    for (size_t index = 0; index < choice->cases.count; index++)
        print_case(printer, &choice->cases.items[index], choice->value->type,
                   index + 1 == choice->cases.count);
    new_line(printer);
    put(printer, "}");
}

/* ---- Loops ---- */

static void print_do(SourcePrinter *printer, const Statement *loop)
{
    put(printer, "do");
    print_body(printer, &loop->body, true);
    put(printer, " while (");
    print_condition(printer, loop->value, PRECEDENCE_ANY);
    put(printer, ");");
}

static void print_loop(SourcePrinter *printer, const Statement *loop, Statement *const *clauses,
                       size_t clause_count)
{
    if (loop->unroll != UNROLL_UNSPECIFIED) {
        new_line(printer);
        put(printer, "#pragma unroll");
        if (loop->unroll != UNROLL_FULLY)
            put_format(printer, " %d", loop->unroll);
    }
    start_line(printer, loop->span);
    if (loop->tests_last) {
        print_do(printer, loop);
        return;
    }
    bool is_while = loop->value && clause_count == 0 && loop->step.count == 0;
    size_t scope = namer_open_scope(printer->namer);
    put(printer, is_while ? "while (" : "for (");
    print_clauses(printer, clauses, clause_count);
    put(printer, is_while ? "" : loop->value ? "; " : ";");
    if (loop->value)
        print_condition(printer, loop->value, PRECEDENCE_ANY);
    put(printer, is_while ? "" : loop->step.count ? "; " : ";");
    print_clauses(printer, loop->step.items, loop->step.count);
    put(printer, ")");
    print_body(printer, &loop->body, needs_braces(&loop->body));
    namer_close_scope(printer->namer, scope);
}

static bool is_plain_counter(SourcePrinter *printer, const Variable *variable)
{
    const Usage *usage = usage_of(&printer->usage, variable);
    return type_is_scalar(variable->type) && !variable->qualifiers &&
           variable->align == variable->type->align && !usage->is_addressed &&
           usage->mentions > usage->stores;
}

static bool share_a_clause(SourcePrinter *printer, const Statement *first, const Statement *second)
{
    if (first->kind != STATEMENT_DECLARE || second->kind != STATEMENT_DECLARE)
        return is_expression_statement(first) && is_expression_statement(second);
    return first->variable->type == second->variable->type && is_plain_counter(printer, first->variable) &&
           is_plain_counter(printer, second->variable);
}

/* Whether a scope is a loop, after statements that fit in the first clause of a `for`. */
static bool is_for(SourcePrinter *printer, const Block *scope)
{
    if (scope->count < 2 || LIST_LAST(scope)->kind != STATEMENT_LOOP || LIST_LAST(scope)->tests_last)
        return false;
    for (size_t index = 1; index + 1 < scope->count; index++)
        if (!share_a_clause(printer, scope->items[0], scope->items[index]))
            return false;
    return scope->items[0]->kind <= STATEMENT_EVALUATE;
}

static void print_scope(SourcePrinter *printer, const Block *scope)
{
    if (is_for(printer, scope)) {
        print_loop(printer, LIST_LAST(scope), scope->items, scope->count - 1);
        return;
    }
    new_line(printer);
    put(printer, "{");
    print_body(printer, scope, false);
    new_line(printer);
    put(printer, "}");
}

static void print_jump(SourcePrinter *printer, const Statement *jump)
{
    put(printer, jump->kind == STATEMENT_BREAK      ? "break"
                 : jump->kind == STATEMENT_CONTINUE ? "continue"
                                                    : "return");
    if (jump->value) {
        put(printer, " ");
        print_converted(printer, jump->value);
    }
}

static void print_statement(SourcePrinter *printer, const Statement *statement)
{
    if (statement->kind == STATEMENT_BLOCK) {
        print_scope(printer, &statement->body);
        return;
    }
    if (statement->kind == STATEMENT_LOOP) {
        print_loop(printer, statement, NULL, 0);
        return;
    }
    start_line(printer, statement->span);
    if (statement->kind == STATEMENT_IF) {
        print_if(printer, statement);
    } else if (statement->kind == STATEMENT_SWITCH) {
        print_switch(printer, statement);
    } else {
        if (statement->kind >= STATEMENT_BREAK)
            print_jump(printer, statement);
        else
            print_clause(printer, statement, true);
        put(printer, ";");
    }
}
