/* Statements. They keep their shape, and each full expression is checked and then lowered. */
#include "parser/sema/statements.h"
#include "parser/irgen/cleanups.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/warnings.h"

void check_statements(Sema *sema, const SyntaxList *statements, Span braces)
{
    sema->frame.scope->braces = braces;
    for (size_t index = 0; index < statements->count; index++)
        check_statement(sema, statements->items[index]);
}

StatementScope open_statement(Sema *sema, Block *block)
{
    StatementScope outer = {redirect_statements(sema, block), sema->frame.cleanups};
    open_block_scope(sema);
    return outer;
}

void close_statement(Sema *sema, StatementScope outer)
{
    leave_cleanups(sema, outer.cleanups);
    close_scope(sema);
    sema->frame.block = outer.block;
}

Block *emit_block(Sema *sema, Span span)
{
    return &emit(sema, ir_statement(sema->module, STATEMENT_BLOCK, span))->body;
}

/* The IR's bodies are scopes already, so one that is a block needs no BLOCK. */
void check_into(Sema *sema, Block *block, const Syntax *syntax)
{
    StatementScope outer = open_statement(sema, block);
    if (syntax->kind == SYNTAX_BLOCK)
        check_statements(sema, &syntax->list, syntax->span);
    else
        check_statement(sema, syntax);
    close_statement(sema, outer);
}

Node *check_selector(Sema *sema, const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_DECLARATION)
        return check_expression(sema, syntax);
    Symbol *variable = declare_one(sema, syntax->declaration, syntax->declaration->declarators.items[0]);
    return variable ? use_variable(sema, variable, syntax->span) : NULL;
}

Expression *check_condition(Sema *sema, const Syntax *syntax)
{
    warn_of_condition(sema, syntax);
    const Node *condition = to_condition(sema, check_selector(sema, syntax));
    return condition ? emit_value(sema, condition) : ir_bool(sema->module, false, syntax->span);
}

static void check_block(Sema *sema, const Syntax *syntax)
{
    check_into(sema, emit_block(sema, syntax->span), syntax);
}

static void warn_of_empty_body(Sema *sema, const Syntax *syntax)
{
    const Syntax *body = syntax->second;
    if (body->kind == SYNTAX_EXPRESSION && !body->first && !syntax->third && !body->span.expansion &&
        body->position > syntax->first->position && !body->token->starts_line &&
        !body->token->follows_space && !body->token[-1].span.expansion &&
        body->token[-1].span.offset + 1 == body->span.offset)
        report(sema, DIAGNOSTIC_SUSPICIOUS, body->span, "this ';' is the whole body of the 'if'");
}

static void check_if(Sema *sema, const Syntax *syntax)
{
    Statement *choice = ir_if(sema->module, check_condition(sema, syntax->first));
    choice->span = syntax->span;
    emit(sema, choice);
    warn_of_empty_body(sema, syntax);
    check_into(sema, &choice->body, syntax->second);
    if (syntax->third)
        check_into(sema, &choice->otherwise, syntax->third);
}

static void check_static_if(Sema *sema, const Syntax *syntax)
{
    static const char purpose[] = "the condition of 'if constexpr'";
    int64_t holds = 0;
    Node *test = syntax->first->kind == SYNTAX_DECLARATION ? check_selector(sema, syntax->first)
                                                           : check_unevaluated(sema, syntax->first);
    const Syntax *chosen = !integer_constant(sema, to_condition(sema, test), purpose, &holds) ? NULL
                           : holds                                                            ? syntax->second
                                                                                              : syntax->third;
    if (chosen)
        check_block(sema, chosen);
}

/* A variable that the condition declares lives until the end of the statement. */
static void check_selection(Sema *sema, const Syntax *syntax)
{
    void (*check)(Sema *, const Syntax *) = syntax->kind == SYNTAX_IF       ? check_if
                                            : syntax->kind == SYNTAX_SWITCH ? check_switch
                                                                            : check_static_if;
    if (syntax->first->kind != SYNTAX_DECLARATION) {
        check(sema, syntax);
        return;
    }
    StatementScope outer = open_statement(sema, emit_block(sema, syntax->span));
    check(sema, syntax);
    close_statement(sema, outer);
}

static void check_other(Sema *sema, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_DECLARATION) {
        if (syntax->declaration)
            declare(sema, syntax->declaration);
    } else if (syntax->kind == SYNTAX_BROKEN) {
        report_problem(sema, syntax->problem);
        note_unparsed_names(sema, syntax->problem);
    } else if (syntax->kind == SYNTAX_CASE) {
        report(sema, DIAGNOSTIC_UNSUPPORTED, syntax->span,
               "a '%s' label must stand directly in the block of a switch", syntax->token->text);
    } else if (syntax->first) {
        const Node *node = discard(sema, check_expression(sema, syntax->first));
        emit_effect(sema, node);
        if (node)
            warn_of_unused(sema, syntax->first);
    }
}

void check_statement(Sema *sema, const Syntax *syntax)
{
    static void (*const checks[SYNTAX_RETURN + 1])(Sema *, const Syntax *) = {
        [SYNTAX_BLOCK] = check_block,
        [SYNTAX_IF] = check_selection,
        [SYNTAX_STATIC_IF] = check_selection,
        [SYNTAX_SWITCH] = check_selection,
        [SYNTAX_WHILE] = check_loop,
        [SYNTAX_DO] = check_loop,
        [SYNTAX_FOR] = check_loop,
        [SYNTAX_FOR_EACH] = check_loop,
        [SYNTAX_UNROLL] = check_loop,
        [SYNTAX_LABEL] = check_label,
        [SYNTAX_GOTO] = check_goto,
        [SYNTAX_BREAK] = check_jump,
        [SYNTAX_CONTINUE] = check_jump,
        [SYNTAX_RETURN] = check_return,
    };
    descend(sema, syntax->span);
    (checks[syntax->kind] ? checks[syntax->kind] : check_other)(sema, syntax);
    ascend(sema);
}

/* The statements are lowered now, into a block that the node keeps until it is lowered itself. */
Node *check_statement_expression(Sema *sema, const Syntax *syntax)
{
    if (!sema->frame.instance)
        return REJECT(sema, SYNTAX, syntax->span, "statements can stand only in a function");
    SyntaxList statements = syntax->first->list;
    const Syntax *last = statements.count && LIST_LAST(&statements)->kind == SYNTAX_EXPRESSION
                             ? LIST_LAST(&statements)->first
                             : NULL;
    statements.count -= last != NULL;
    Frame frame = sema->frame;
    sema->frame.break_exit = sema->frame.continue_exit = (JumpTarget){0};
    sema->frame.is_in_expression = true;
    Block *block = NEW(sema->context, Block);
    StatementScope outer = open_statement(sema, block);
    check_statements(sema, &statements, syntax->span);
    Node *value = last ? discard(sema, check_expression(sema, last))
                       : leaf_node(sema, NODE_ZERO, basic_type(sema, SOURCE_VOID), PRVALUE, syntax->span);
    value = value && value->type->kind != SOURCE_VOID ? to_default_type(sema, value) : value;
    if (value && sema->frame.cleanups != outer.cleanups)
        value = REJECT(sema, UNSUPPORTED, syntax->span,
                       "a variable with a destructor is not supported in a statement expression");
    sema->frame = frame;
    Node *node = value ? wrap_node(sema, NODE_STATEMENTS, value->type, PRVALUE, value) : NULL;
    if (node) {
        node->block = block;
        node->needs_place = value->needs_place;
    }
    return node;
}
