/* Evaluation from left to right, with as few temporaries as that allows.
 *
 * An operand is a pure expression that will be evaluated after the effects of all the operands to its right.
 * So when such an effect could change what it reads, and only then, it is first put into a temporary.
 */
#include "parser/irgen/sequence.h"
#include "parser/irgen/irgen.h"

/* Beyond this many pending operands all are spilled, so that long lists take linear time. */
enum { MOST_WAITING = 16 };

typedef struct {
    Sema *sema;
    Map stored; /* The private variables that are written. */
    bool writes_memory, writes_escaped, is_affected;
} WriteSet;

/* In a loop, later text may have taken the variable's address in an earlier iteration, and in C++ any use of
 * a name may bind a reference. */
bool has_escaped(const Sema *sema, const Variable *variable)
{
    return !variable_is_private(variable) || map_get(&sema->addressed, variable) ||
           (sema->frame.loop_depth && !variable->is_temporary &&
            (type_is_aggregate(variable->type) ||
             (sema->is_cplusplus && !(variable->qualifiers & QUALIFIER_CONST)) ||
             map_get(&sema->file->addressed_names, variable->name)));
}

static void note_effect(Statement *statement, void *data)
{
    WriteSet *effects = data;
    const Expression *value = statement->value;
    if (expression_is_action(value)) {
        const Instance *callee =
            value->kind == EXPRESSION_CALL ? map_get(&effects->sema->instances, value->callee) : NULL;
        effects->writes_memory |= !callee || !callee->writes_no_memory;
    }
    if (statement->kind != STATEMENT_STORE)
        return;
    const Variable *variable = place_variable(statement->target);
    if (variable && variable_is_private(variable)) {
        map_add(effects->sema->context, &effects->stored, variable);
        effects->writes_escaped |= has_escaped(effects->sema, variable);
    } else {
        effects->writes_memory = true;
    }
}

static WriteSet effects_of(Sema *sema, const Block *block)
{
    WriteSet effects = {.sema = sema};
    visit_block(block, &(Visitor){.statement = note_effect, .data = &effects});
    return effects;
}

bool block_writes_memory(Sema *sema, const Block *block)
{
    return effects_of(sema, block).writes_memory;
}

static void note_load(Expression *expression, void *data)
{
    WriteSet *effects = data;
    if (expression->kind != EXPRESSION_LOAD)
        return;
    const Variable *variable = place_variable(expression->operands[0]);
    if (!variable)
        effects->is_affected |= effects->writes_memory || effects->writes_escaped;
    else if (variable->storage != STORAGE_CONSTANT)
        effects->is_affected |= map_get(&effects->stored, variable) ||
                                (effects->writes_memory && has_escaped(effects->sema, variable));
}

/* `effects` of NULL stands for every effect. */
static void protect(Sema *sema, WriteSet *effects, Expression **slot)
{
    Expression *expression = *slot;
    if (expression_is_place(expression)) {
        for (size_t index = 0; index < expression->operand_count; index++)
            protect(sema, effects, &expression->operands[index]);
        return;
    }
    Scalar ignored;
    if (expression->kind == EXPRESSION_STRING || fold_expression(expression, NULL, &ignored) == FOLD_OK)
        return;
    if (effects) {
        effects->is_affected = false;
        visit_expression(expression, &(Visitor){.expression = note_load, .data = effects});
    }
    if (!effects || effects->is_affected)
        *slot = ir_spill(sema->module, sema->frame.block, "value", expression);
}

void hold(Sema *sema, Sequence *sequence, Expression **slot)
{
    if (*slot && (*slot)->kind != EXPRESSION_CONSTANT)
        LIST_PUSH(sema->context, sequence, slot);
}

Block *redirect_statements(Sema *sema, Block *block)
{
    Block *outer = sema->frame.block;
    sema->frame.block = block;
    return outer;
}

void append_effects(Sema *sema, Sequence *sequence, const Block *block)
{
    if (block->count && sequence->count) {
        WriteSet effects = effects_of(sema, block);
        bool is_long = sequence->count > MOST_WAITING;
        for (size_t index = 0; index < sequence->count; index++)
            protect(sema, is_long ? NULL : &effects, sequence->items[index]);
        if (is_long)
            sequence->count = 0;
    }
    ir_append_block(sema->module, sema->frame.block, block);
}

static Expression *lower_next(Sema *sema, Sequence *sequence, const Node *node)
{
    Block effects = {0}, *outer = redirect_statements(sema, &effects);
    Expression *result = node->kind == NODE_STRING ? node->expression : lower_operand(sema, node);
    sema->frame.block = outer;
    append_effects(sema, sequence, &effects);
    return result;
}

void lower_in_order(Sema *sema, Node *const *nodes, size_t count, Expression **slots)
{
    Sequence sequence = {0};
    for (size_t index = 0; index < count; index++) {
        slots[index] = nodes[index] ? lower_next(sema, &sequence, nodes[index]) : NULL;
        if (index + 1 < count)
            hold(sema, &sequence, &slots[index]);
    }
}

Expression *lower_after(Sema *sema, Expression **earlier, const Node *node)
{
    return lower_next(sema, &(Sequence){.items = &earlier, .count = *earlier != NULL}, node);
}

Statement *emit(Sema *sema, Statement *statement)
{
    return ir_append(sema->module, sema->frame.block, statement);
}

Expression *spill_value(Sema *sema, const char *hint, Expression *value)
{
    return ir_spill(sema->module, sema->frame.block, hint, value);
}

bool is_simple(const Expression *value)
{
    const Variable *variable = expression_variable(value);
    if (value->kind == EXPRESSION_SPLAT)
        return is_simple(value->operands[0]);
    return value->kind == EXPRESSION_CONSTANT || value->kind == EXPRESSION_COORDINATE ||
           (variable && variable_is_private(variable));
}

Expression *make_simple(Sema *sema, Expression *value)
{
    return is_simple(value) ? value : ir_spill(sema->module, sema->frame.block, "value", value);
}

Expression *copy(Sema *sema, const Expression *expression)
{
    return ir_copy_expression(sema->module, expression, NULL);
}

Expression *reclaim_temporary(Sema *sema, Expression *value)
{
    Block *block = sema->frame.block;
    const Variable *variable = expression_variable(value);
    const Statement *last = block->count ? LIST_LAST(block) : NULL;
    if (!variable || !variable->is_temporary || !last || last->kind != STATEMENT_DECLARE ||
        last->variable != variable || !last->value)
        return value;
    block->count--;
    return last->value;
}
