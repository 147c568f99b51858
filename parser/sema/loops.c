/* Loops. They keep their shape, except that a condition with effects moves into its loop. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/access.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/operators.h"
#include "parser/sema/statements.h"
#include "parser/sema/variables.h"

enum { LARGEST_UNROLL = 1 << 16 };

/* `iteration` lists the objects that stay alive from one iteration to the next. */
static void check_loop_body(Sema *sema, Statement *loop, const Syntax *body, const Cleanup *iteration)
{
    JumpTarget exits[] = {sema->frame.break_exit, sema->frame.continue_exit};
    sema->frame.break_exit = sema->frame.continue_exit = (JumpTarget){true, iteration};
    check_into(sema, &loop->body, body);
    sema->frame.break_exit = exits[0];
    sema->frame.continue_exit = exits[1];
}

/* A condition with effects is tested at the top of the body instead. */
static void place_test(Sema *sema, Statement *loop, Expression *condition, const Cleanup *iteration)
{
    Module *module = sema->module;
    if (!loop->body.count) {
        loop->value = condition;
        return;
    }
    Block *outer = redirect_statements(
        sema, &emit(sema, ir_if(module, ir_unary(module, OPERATION_NOT, condition)))->body);
    emit_cleanups(sema, sema->frame.cleanups, iteration);
    emit(sema, ir_statement(module, STATEMENT_BREAK, condition->span));
    redirect_statements(sema, outer);
}

/* A condition with effects is computed in the step, which `continue` reaches too. */
static void check_trailing_test(Sema *sema, Statement *loop, const Syntax *test)
{
    Module *module = sema->module;
    Block *outer = redirect_statements(sema, &loop->step);
    loop->tests_last = true;
    loop->value = check_condition(sema, test);
    if (loop->step.count) {
        Variable *repeats = ir_temporary(module, "repeats", loop->value->type, test->span);
        ir_append(module, outer, ir_declare(module, repeats, NULL));
        emit(sema, ir_assign(module, repeats, reclaim_temporary(sema, loop->value)));
        loop->value = ir_read(module, repeats, test->span);
    }
    sema->frame.block = outer;
}

static void emit_step(Sema *sema, Statement *loop, const Node *step)
{
    Block *outer = redirect_statements(sema, &loop->step);
    emit_effect(sema, step);
    sema->frame.block = outer;
}

/* The step sees what the condition declares, so that is declared outside the loop. */
static void hoist_condition(Sema *sema, Statement *loop, Block *outer, const Syntax *condition,
                            const Cleanup *iteration)
{
    if (sema->frame.cleanups != iteration)
        report(sema, DIAGNOSTIC_UNSUPPORTED, condition->span,
               "a variable with a destructor is not supported as the condition of a 'for' with a step");
    for (size_t index = 0; index < loop->body.count; index++) {
        Statement *statement = loop->body.items[index];
        if (statement->kind == STATEMENT_DECLARE)
            hoist_declaration(sema, statement, outer);
    }
}

static void check_counted_loop(Sema *sema, const Syntax *syntax, Statement *loop)
{
    bool has_start = syntax->fourth && (syntax->fourth->kind != SYNTAX_EXPRESSION || syntax->fourth->first);
    StatementScope outer =
        open_statement(sema, has_start ? emit_block(sema, syntax->span) : sema->frame.block);
    if (has_start)
        check_statement(sema, syntax->fourth);
    sema->frame.loop_depth++;
    StatementScope round = open_statement(sema, &loop->body);
    if (syntax->first && syntax->kind != SYNTAX_DO)
        place_test(sema, loop, check_condition(sema, syntax->first), round.cleanups);
    if (syntax->third && syntax->first && syntax->first->kind == SYNTAX_DECLARATION)
        hoist_condition(sema, loop, round.block, syntax->first, round.cleanups);
    if (syntax->third)
        emit_step(sema, loop, discard(sema, check_expression(sema, syntax->third)));
    check_loop_body(sema, loop, syntax->second, round.cleanups);
    close_statement(sema, round);
    if (syntax->kind == SYNTAX_DO)
        check_trailing_test(sema, loop, syntax->first);
    sema->frame.loop_depth--;
    emit(sema, loop);
    close_statement(sema, outer);
}

/* ---- C++17 [stmt.ranged] ---- */

static void check_range_body(Sema *sema, const Syntax *syntax, Statement *loop, Node *element)
{
    const Declaration *declaration = syntax->fourth->declaration;
    const Declarator *declarator = declaration->declarators.items[0];
    if (!element)
        return;
    sema->frame.loop_depth++;
    StatementScope round = open_statement(sema, &loop->body);
    if (declarator->bindings.count)
        declare_bindings(sema, declaration, declarator, element);
    else
        declare_local(sema, declaration, declarator, element);
    check_loop_body(sema, loop, syntax->second, round.cleanups);
    close_statement(sema, round);
    sema->frame.loop_depth--;
}

static Node *use_hidden(Sema *sema, Symbol *variable)
{
    return variable->type ? use_variable(sema, variable, variable->span) : NULL;
}

static Symbol *declare_bound(Sema *sema, Node *range, const char *name, bool is_member)
{
    LookupResult found =
        is_member ? find_member(sema, range->type->record, intern(sema, name), range->span, SEEK_ANY)
                  : (LookupResult){0};
    Node *bound = discard(sema, is_member ? call_node(sema, use_found(sema, &found, range, range->span),
                                                      &(NodeList){0}, range->span)
                                          : call_associated(sema, name, NULL, range));
    return declare_hidden(sema, name, bound ? decayed_type(sema, bound->type) : NULL, bound);
}

static void check_iterator_loop(Sema *sema, const Syntax *syntax, Statement *loop, Node *range)
{
    Record *record = range->type->record;
    Span span = range->span;
    bool has_members = record && find_member(sema, record, intern(sema, "begin"), span, SEEK_ANY).symbol &&
                       find_member(sema, record, intern(sema, "end"), span, SEEK_ANY).symbol;
    Symbol *begin = declare_bound(sema, range, "begin", has_members),
           *end = begin->type ? declare_bound(sema, range, "end", has_members) : begin;
    Node *differs = apply_operator(sema, implied_operator(sema, SYNTAX_BINARY, OPERATION_NOT_EQUAL, span),
                                   use_hidden(sema, begin), use_hidden(sema, end));
    if (!(differs = to_condition(sema, differs)))
        return;
    Block *outer = redirect_statements(sema, &loop->body);
    place_test(sema, loop, emit_value(sema, differs), sema->frame.cleanups);
    redirect_statements(sema, outer);
    emit_step(sema, loop,
              apply_operator(sema, implied_operator(sema, SYNTAX_PREFIX, OPERATION_ADD, span),
                             use_hidden(sema, begin), NULL));
    check_range_body(sema, syntax, loop,
                     apply_operator(sema, implied_operator(sema, SYNTAX_DEREFERENCE, OPERATION_ADD, span),
                                    use_hidden(sema, begin), NULL));
    emit(sema, loop);
}

/* A loop over an array or a std::array counts an index, which the analyses follow better than a pointer. */
static Node *as_array(Sema *sema, Node *range)
{
    const Record *record = range->type->record;
    bool is_standard = record && is_in_header(sema, record->symbol->span) &&
                       !strcmp(record->symbol->name, "array") && record->parts.count == 1 &&
                       record->parts.items[0]->type->kind == SOURCE_ARRAY;
    return is_standard ? select_part(sema, range, record->parts.items[0]) : range;
}

static void check_range_loop(Sema *sema, const Syntax *syntax, Statement *loop)
{
    Node *range = check_expression(sema, syntax->first);
    bool is_named = range && range->kind == NODE_VARIABLE;
    StatementScope outer =
        open_statement(sema, is_named && range->type->kind == SOURCE_ARRAY ? sema->frame.block
                                                                           : emit_block(sema, syntax->span));
    Derivation forwarding = {.kind = DERIVE_REFERENCE, .span = syntax->span, .reference = REFERENCE_RVALUE};
    if (!is_named)
        range = use_hidden(
            sema, declare_hidden(sema, "range",
                                 deduce_placeholder(sema, &(Specifiers){.words = WORD_AUTO},
                                                    &(Declarator){.derivations = {&forwarding, 1, 0}}, 0,
                                                    NULL, range),
                                 range));
    if (range && is_unsized(range->type))
        range = REJECT(sema, UNSUPPORTED, range->span,
                       "range-based 'for' is supported only over an array of known size");
    range = range && require_complete(sema, range->type, range->span) ? as_array(sema, range) : NULL;
    if (range && range->type->kind == SOURCE_ARRAY) {
        Node *index = opaque_node(sema, basic_type(sema, SOURCE_INT), PRVALUE, NULL, range->span);
        Statement *counted = emit_index_loop(sema, 0, range->type->count, &index->expression, range->span);
        counted->unroll = loop->unroll;
        check_range_body(sema, syntax, counted, select_element(sema, range, index));
    } else if (range) {
        check_iterator_loop(sema, syntax, loop, range);
    }
    close_statement(sema, outer);
}

/* An unroll count is only a hint, and vendors' compilers ignore one that they cannot evaluate. */
static int unroll_count(Sema *sema, const Syntax *count)
{
    int64_t value = UNROLL_FULLY;
    if (!count)
        return UNROLL_FULLY;
    Errors errors = begin_tentative(sema);
    check_integer_constant(sema, count, "an unroll count", &value);
    if (end_tentative(sema, errors) && value >= 0 && value <= LARGEST_UNROLL)
        return value ? (int)value : 1;
    report(sema, DIAGNOSTIC_IGNORED, count->span,
           "the unroll count is ignored: it is not a constant from 0 to %d", LARGEST_UNROLL);
    return UNROLL_UNSPECIFIED;
}

void check_loop(Sema *sema, const Syntax *syntax)
{
    int unroll = syntax->kind == SYNTAX_UNROLL ? unroll_count(sema, syntax->first) : UNROLL_UNSPECIFIED;
    syntax = syntax->kind == SYNTAX_UNROLL ? syntax->second : syntax;
    Statement *loop = ir_statement(sema->module, STATEMENT_LOOP, syntax->span);
    loop->unroll = unroll;
    (syntax->kind == SYNTAX_FOR_EACH ? check_range_loop : check_counted_loop)(sema, syntax, loop);
}
