/* A switch. In C its cases share one scope, and in the IR each has its own, so a variable that a later case
 * uses is declared before the switch. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"
#include "parser/sema/statements.h"

static void add_label(Sema *sema, Statement *selection, Map *seen, const Syntax *label)
{
    Case *current = &LIST_LAST(&selection->cases);
    const char *key = "default";
    if (label->first) {
        int64_t value;
        Node *written = to_builtin(sema, check_unevaluated(sema, label->first));
        if (!integer_constant(sema, written, "a case label", &value))
            return;
        LIST_PUSH(sema->context, &current->enumerators,
                  to_constant(sema, to_value(sema, written), NULL)->enumerator);
        Scalar normal = scalar_normalize(selection->value->type, (Scalar){.integer = value});
        LIST_PUSH(sema->context, &current->labels, normal);
        key = context_format(sema->context, "case %lld", (long long)normal.integer);
    } else {
        current->is_default = true;
    }
    const Syntax *earlier = map_get(seen, key = intern(sema, key));
    if (earlier)
        NOTE(sema, report(sema, DIAGNOSTIC_DECLARATION, label->span, "this switch already has '%s'", key),
             earlier->span, "the earlier one is here");
    map_put(sema->context, seen, key, label);
}

typedef struct {
    Sema *sema;
    Map earlier; /* Each variable of the earlier cases -> its DECLARE statement. */
    Block hoisted;
} Hoister;

static void hoist_if_earlier(Expression *expression, void *data)
{
    Hoister *hoister = data;
    Statement *declaration =
        expression->kind == EXPRESSION_VARIABLE ? map_get(&hoister->earlier, expression->variable) : NULL;
    if (declaration && declaration->kind == STATEMENT_DECLARE)
        hoist_declaration(hoister->sema, declaration, &hoister->hoisted);
}

static void note_declarations(Hoister *hoister, const Block *block)
{
    for (size_t index = 0; index < block->count; index++)
        if (block->items[index]->kind == STATEMENT_DECLARE)
            map_put(hoister->sema->context, &hoister->earlier, block->items[index]->variable,
                    block->items[index]);
}

static void emit_switch(Sema *sema, Statement *selection, const Block *unreachable)
{
    Hoister hoister = {.sema = sema};
    note_declarations(&hoister, unreachable);
    for (size_t index = 0; index < selection->cases.count; index++) {
        const Block *body = &selection->cases.items[index].body;
        if (hoister.earlier.count)
            visit_block(body, &(Visitor){.expression = hoist_if_earlier, .data = &hoister});
        note_declarations(&hoister, body);
    }
    if (hoister.hoisted.count) {
        ir_append(sema->module, &hoister.hoisted, selection);
        selection = ir_statement(sema->module, STATEMENT_BLOCK, selection->span);
        selection->body = hoister.hoisted;
    }
    emit(sema, selection);
}

static Expression *selected_value(Sema *sema, const Syntax *syntax)
{
    Node *value = to_default_type(sema, to_builtin(sema, check_selector(sema, syntax)));
    if (value && value->type->kind == SOURCE_ENUM)
        value = convert_number(sema, value, value->type->symbol->underlying);
    if (value && !is_integer(value->type))
        value =
            REJECT(sema, TYPE, syntax->span, "a switch needs an integer, not '%s'", spell(sema, value->type));
    return value ? emit_value(sema, promote(sema, value))
                 : ir_zero(sema->module, type_scalar(TYPE_LONG), syntax->span);
}

void check_switch(Sema *sema, const Syntax *syntax)
{
    Statement *selection = ir_statement(sema->module, STATEMENT_SWITCH, syntax->span);
    selection->value = selected_value(sema, syntax->first);
    Frame outer = sema->frame;
    Block unreachable = {0};
    Map seen = {0};
    open_block_scope(sema);
    sema->frame.scope->braces = syntax->second->span;
    sema->frame.break_exit = (JumpTarget){true, sema->frame.cleanups};
    sema->frame.block = &unreachable;
    const SyntaxList *items = &syntax->second->list;
    for (size_t index = 0; index < items->count; index++) {
        const Syntax *item = items->items[index];
        if (item->kind != SYNTAX_CASE) {
            check_statement(sema, item);
            continue;
        }
        if (!selection->cases.count || LIST_LAST(&selection->cases).body.count)
            LIST_PUSH(sema->context, &selection->cases, (Case){.span = item->span});
        sema->frame.block = &LIST_LAST(&selection->cases).body;
        add_label(sema, selection, &seen, item);
    }
    leave_cleanups(sema, outer.cleanups);
    outer.loop_depth = sema->frame.loop_depth;
    sema->frame = outer;
    emit_switch(sema, selection, &unreachable);
}
