/* Checks that a statement with nested effects means the same in whatever order C evaluates its operands.
 *
 * This does not reuse the analysis by which fold_temporaries() moves effects, since it is the check on that
 * analysis. It follows shared and global memory, through calls too, and the variables of POST_STEPs. It does
 * not follow pointers into private memory.
 */
#include "ir/query.h"
#include "ir/validator.h"

/* What evaluating an expression does. Any builtin that is not pure counts as a write. */
typedef struct {
    bool reads, writes, steps;
} MemoryEffects;

static bool is_seen_by_other_threads(const Expression *place)
{
    return place_space(place) == SPACE_SHARED || place_space(place) == SPACE_GLOBAL;
}

static bool names_variable(const Expression *expression, const Variable *variable)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return expression->variable == variable;
    for (size_t i = 0; i < expression->operand_count; i++)
        if (names_variable(expression->operands[i], variable))
            return true;
    return false;
}

static bool steps_variable_of(const Expression *expression, const Expression *other)
{
    if (expression->kind == EXPRESSION_POST_STEP)
        return names_variable(other, expression->operands[0]->variable);
    for (size_t i = 0; i < expression->operand_count; i++)
        if (steps_variable_of(expression->operands[i], other))
            return true;
    return false;
}

static MemoryEffects effects_of(IrValidator *validator, const Expression *expression);

/* Unless they `are_sequenced`, C may evaluate the operands in any order. */
static MemoryEffects effects_of_all(IrValidator *validator, Expression *const *operands, size_t count,
                                    bool are_sequenced)
{
    MemoryEffects all = {0};
    for (size_t i = 0; i < count; i++) {
        const MemoryEffects own = effects_of(validator, operands[i]);
        const bool conflicts = (own.writes && (all.reads || all.writes)) || (own.reads && all.writes);
        validator->expression = operands[i];
        validator_require(validator, are_sequenced || !conflicts,
                          "no access to memory beside an unsequenced write");
        for (size_t other = 0; own.steps && !are_sequenced && other < count; other++)
            validator_require(validator, other == i || !steps_variable_of(operands[i], operands[other]),
                              "no use of a variable beside its unsequenced step");
        all = (MemoryEffects){all.reads || own.reads, all.writes || own.writes, all.steps || own.steps};
    }
    validator->expression = NULL;
    return all;
}

/* `effects` are those of working out the place, which is loaded or stored. */
static void check_array_copy(const IrValidator *validator, const Expression *place, MemoryEffects effects)
{
    validator_require(validator, place->type->kind != TYPE_ARRAY || !(effects.writes || effects.steps),
                      "no effect in the place of an array that is copied");
}

static MemoryEffects effects_of(IrValidator *validator, const Expression *expression)
{
    const ExpressionKind kind = expression->kind;
    const bool are_sequenced =
        kind == EXPRESSION_SELECT || (kind == EXPRESSION_BINARY && expression->operation >= OPERATION_AND);
    MemoryEffects effects =
        effects_of_all(validator, expression->operands, expression->operand_count, are_sequenced);
    effects.steps |= kind == EXPRESSION_POST_STEP;
    if (kind == EXPRESSION_LOAD) {
        check_array_copy(validator, expression->operands[0], effects);
        effects.reads |= is_seen_by_other_threads(expression->operands[0]);
    } else if (kind == EXPRESSION_CALL) {
        effects.reads |= map_get(&validator->reads_memory, expression->callee) != NULL;
        effects.writes |= map_get(&validator->writes_memory, expression->callee) != NULL;
    } else {
        effects.writes |= expression_is_action(expression);
    }
    return effects;
}

void validate_evaluation_order(IrValidator *validator, const Statement *statement)
{
    if (!statement->value)
        return;
    if (statement->target)
        check_array_copy(validator, statement->target, effects_of(validator, statement->target));
    Expression *const parts[] = {statement->value, statement->target};
    const MemoryEffects effects = effects_of_all(validator, parts, statement->target ? 2 : 1, false);
    if (effects.reads)
        map_add(validator->context, &validator->reads_memory, validator->function);
    if (effects.writes || (statement->target && is_seen_by_other_threads(statement->target)))
        map_add(validator->context, &validator->writes_memory, validator->function);
}
