/* A second walk of the expression, which evaluates only the pointers in it. */
#include "checker/interpreter/origins.h"

#include "ir/query.h"

/* The distance between two buffers can lead from one into the other, so what is computed from two origins has
 * neither. */
enum { NO_ORIGIN, SEVERAL_ORIGINS };

static bool can_hold_address(const Type *type)
{
    return type_is_integer(type) && type->size == sizeof(Word);
}

static Value combine(Machine *machine, const Expression *binary, Word *room, Threads threads)
{
    const Operation operation = binary->operation;
    const Value left = origins_of(machine, binary->operands[0], threads),
                right = origins_of(machine, binary->operands[1], threads);
    const bool is_symmetric =
        operation == OPERATION_ADD || operation == OPERATION_BIT_AND || operation == OPERATION_BIT_OR;
    FOR_THREADS (thread, threads) {
        const Word first = value_at(left, thread), second = value_at(right, thread);
        if (first == NO_ORIGIN && second == NO_ORIGIN)
            room[thread] = NO_ORIGIN;
        else if (second == NO_ORIGIN && (is_symmetric || operation == OPERATION_SUBTRACT))
            room[thread] = first;
        else
            room[thread] = first == NO_ORIGIN && is_symmetric ? second : SEVERAL_ORIGINS;
    }
    return (Value){room, VARYING, false};
}

Value origins_of(Machine *machine, const Expression *integer, Threads threads)
{
    Word *room = scratch_take(&machine->scratch, sizeof(Word));
    if (!can_hold_address(integer->type))
        return value_for_all(room, NO_ORIGIN);
    if (integer->kind == EXPRESSION_CONVERT && integer->operands[0]->type->kind == TYPE_POINTER)
        return machine_evaluate(machine, integer->operands[0], threads);
    if (integer->kind == EXPRESSION_CONVERT || integer->kind == EXPRESSION_UNARY) {
        const Value origins = origins_of(machine, integer->operands[0], threads);
        if (integer->kind == EXPRESSION_CONVERT)
            return origins;
        FOR_THREADS (thread, threads)
            room[thread] = value_at(origins, thread) == NO_ORIGIN ? NO_ORIGIN : SEVERAL_ORIGINS;
        return (Value){room, VARYING, false};
    }
    if (integer->kind == EXPRESSION_BINARY)
        return combine(machine, integer, room, threads);
    const Variable *variable = expression_variable(integer);
    Word *held = variable ? machine->bindings[variable->serial].origins : NULL;
    return held ? (Value){held, VARYING, false} : value_for_all(room, NO_ORIGIN);
}

void origins_assign(Machine *machine, const Variable *variable, const Expression *value, Threads threads)
{
    Binding *binding = &machine->bindings[variable->serial];
    if (!machine->follows_origins || binding->object || !can_hold_address(variable->type))
        return;
    Word none = NO_ORIGIN;
    const Value origins = value ? origins_of(machine, value, threads) : (Value){&none, UNIFORM, false};
    if (!binding->origins)
        binding->origins = NEW_ARRAY(machine->context, Word, machine->everyone.count);
    FOR_THREADS (thread, threads)
        binding->origins[thread] = value_at(origins, thread);
}
