/* `goto`, turned into the IR's structured statements.
 *
 * A statement keeps its shape unless a jump enters it, so threads meet again where the source has them meet.
 * No code is copied. `break` and `continue` are taken as jumps too, since a new loop may come between one
 * and its target.
 *
 * 1. jump_opening.c opens each statement that a jump enters.
 * 2. jump_ordering.c turns cycles into loops, so that every jump goes forward.
 * 3. jump_lowering.c replaces each jump by a `break`, the arms of an `if`, or a flag.
 * 4. This file then hoists the declarations that no longer enclose their uses.
 *
 * Needs:  a body that would be valid IR if the jumps did nothing.
 * Gives:  valid IR, or an error for a cycle with two entries.
 * Misses: a path is known to be dead only if its condition is a plain constant. Labels past MOST_FLAGS share
 *         one variable, so the divergence check takes the jumps to all of them to vary if one does.
 */
#include "parser/irgen/jumps.h"

#include "parser/irgen/structurer.h"

static void number_statement(Statement *statement, void *data)
{
    Structurer *structurer = data;
    uint32_t position = ++structurer->position;
    Label *label = label_of(structurer, statement);
    JumpSite *site = site_of(structurer, statement);
    if (label)
        label->position = position;
    if (site) {
        site->position = position;
        site->target->sites = join(site->target->sites, (PositionRange){position, position});
    }
}

void number_jumps(Structurer *structurer, const Block *body)
{
    visit_block(body, &(Visitor){.statement = number_statement, .data = structurer});
    structurer->position = 0;
}

/* ---- Hoisting declarations ---- */

/* A pointer may outlive the scope that its variable has moved into. */
static void hoist_if_needed(Expression *expression, void *data)
{
    Structurer *structurer = data;
    bool is_address = expression->kind == EXPRESSION_ADDRESS;
    if (!is_address && expression->kind != EXPRESSION_VARIABLE)
        return;
    Variable *variable = is_address ? place_variable(expression->operands[0]) : expression->variable;
    Local *local = variable ? map_get(&structurer->locals, variable) : NULL;
    if (!local || local->is_hoisted || (local->is_in_scope && !(is_address && local->has_left_home)))
        return;
    local->is_hoisted = true;
    variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    ir_append(structurer->module, local->home, ir_declare(structurer->module, variable, NULL));
}

static Local *declared_local(const Structurer *structurer, const Statement *statement)
{
    return statement->kind == STATEMENT_DECLARE ? map_get(&structurer->locals, statement->variable) : NULL;
}

static void find_stray_uses(Structurer *structurer, const Block *block)
{
    const Visitor visitor = {.expression = hoist_if_needed, .data = structurer};
    const Block *home = NULL, *part;
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        Local *local = declared_local(structurer, statement);
        if (!home)
            home = map_get(&structurer->homes, statement);
        if (local) {
            local->is_in_scope = true;
            local->has_left_home = local->home != home;
        }
        visit_expression(statement->target, &visitor);
        visit_expression(statement->value, &visitor);
        for (size_t number = 0; (part = statement_block(statement, number)); number++)
            find_stray_uses(structurer, part);
    }
    for (size_t index = 0; index < block->count; index++) {
        Local *local = declared_local(structurer, block->items[index]);
        if (local)
            local->is_in_scope = false;
    }
}

static void move_declarations(Statement *statement, Block *output, void *data)
{
    Structurer *structurer = data;
    Module *module = structurer->module;
    const Block *home = map_get(&structurer->homes, statement);
    const Local *local = declared_local(structurer, statement);
    if (home)
        ir_append_block(module, output, home);
    else if (!local || !local->is_hoisted)
        ir_append(module, output, statement);
    else if (statement->value)
        ir_append(module, output,
                  ir_store(module, ir_place(module, statement->variable, statement->span), statement->value));
}

/* ---- The whole ---- */

static bool read_jumps(Structurer *structurer, const Block *body, const JumpList *jumps)
{
    for (size_t index = 0; index < jumps->count; index++) {
        const Jump *jump = &jumps->items[index];
        Label *label = label_of(structurer, jump->label);
        if (!label) {
            label = new_label(structurer, jump->label->span);
            map_put(structurer->context, &structurer->labels, jump->label, label);
        }
        new_site(structurer, jump->site, label)->is_goto = true;
    }
    number_jumps(structurer, body);
    for (size_t index = 0; index < jumps->count; index++) {
        const JumpSite *site = site_of(structurer, jumps->items[index].site);
        if (site->position && !site->target->position) {
            diagnose(structurer->context, DIAGNOSTIC_UNSUPPORTED, site->statement->span,
                     "'goto' into code that is left out of the function is not supported");
            return false;
        }
    }
    return true;
}

bool structure_jumps(Module *module, Function *function, const JumpList *jumps)
{
    if (!jumps->count)
        return true;
    Structurer structurer = {.module = module, .context = module->context};
    Block *body = &function->body;
    if (!read_jumps(&structurer, body, jumps))
        return false;
    open_entered_statements(&structurer, body);
    if (!order_jumps_forward(&structurer, body))
        return false;
    lower_forward_jumps(&structurer, body);
    find_stray_uses(&structurer, body);
    rewrite_block(module, body, move_declarations, &structurer);
    return true;
}
