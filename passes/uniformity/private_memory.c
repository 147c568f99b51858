/* Private memory. A pointer to it knows its variable, or failing that a set of candidates, so that an
 * output parameter or an array that is passed on costs no precision elsewhere. */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

/* A set of variables has 64 bits. With more variables, several share a bit, which loses precision but is
 * sound. */
static uint64_t target_bit(size_t index)
{
    return (uint64_t)1 << index % 64;
}

typedef struct {
    uint32_t key; /* The variable's key in a state's table. */
    uint64_t bit; /* Its bit in a fact's `targets`, or 0 if its address is never taken. */
} VariableSlot;

static VariableSlot *slot_of(const KernelWalk *walk, const Variable *variable)
{
    return map_get(&walk->slots, variable);
}

static void add_slot(KernelWalk *walk, Variable *variable)
{
    Context *context = walk->budget.context;
    VariableSlot *slot = NEW(context, VariableSlot);
    slot->key = (uint32_t)walk->variables.count;
    map_put(context, &walk->slots, variable, slot);
    LIST_PUSH(context, &walk->variables, variable);
}

static void note_declaration(Statement *statement, void *data)
{
    if (statement->variable)
        add_slot(data, statement->variable);
}

static bool may_be_untracked_pointer(const Expression *value)
{
    const Type *type = value->type;
    if (type->kind == TYPE_POINTER ? type->space != SPACE_PRIVATE : !type_contains(type, TYPE_POINTER))
        return false;
    return (value->kind == EXPRESSION_LOAD && place_space(value->operands[0]) == SPACE_SHARED) ||
           (value->kind == EXPRESSION_CONVERT && value->operands[0]->type->kind != TYPE_POINTER);
}

static void note_address_taken(Expression *expression, void *data)
{
    KernelWalk *walk = data;
    walk->has_untracked_pointers |= may_be_untracked_pointer(expression);
    Variable *variable =
        expression->kind == EXPRESSION_ADDRESS ? place_variable(expression->operands[0]) : NULL;
    if (variable && variable_is_private(variable) && !slot_of(walk, variable)->bit) {
        slot_of(walk, variable)->bit = target_bit(walk->address_taken.count);
        LIST_PUSH(walk->budget.context, &walk->address_taken, variable);
    }
}

void walk_start_memory(KernelWalk *walk)
{
    FunctionList functions = reachable_functions(walk->budget.context, walk->kernel);
    for (size_t index = 0; index < functions.count; index++) {
        const Function *function = functions.items[index];
        for (size_t parameter = 0; parameter < function->parameters.count; parameter++)
            add_slot(walk, function->parameters.items[parameter]);
        visit_block(&function->body, &(Visitor){note_declaration, note_address_taken, walk});
    }
    walk->state.variables = table_empty((uint32_t)walk->variables.count);
}

static const AbstractValue *get_contents(const KernelWalk *walk, const Variable *variable)
{
    return table_get(walk->state.variables, slot_of(walk, variable)->key);
}

static void set_contents(KernelWalk *walk, const Variable *variable, const AbstractValue *contents)
{
    table_put(&walk->budget, &walk->state.variables, slot_of(walk, variable)->key, contents);
}

Fact walk_address_of(const KernelWalk *walk, const Variable *variable)
{
    Fact address = fact_constant(0);
    address.target = variable;
    address.targets = slot_of(walk, variable)->bit;
    return address;
}

/* Steps through the variables in scope that an address may point into. `cursor` starts at 0. */
static const Variable *next_target(KernelWalk *walk, const Fact *address, size_t *cursor,
                                   const AbstractValue **contents)
{
    size_t count = address->target ? 1 : walk->address_taken.count;
    while (*cursor < count) {
        size_t index = (*cursor)++;
        const Variable *variable = address->target ? address->target : walk->address_taken.items[index];
        budget_charge(&walk->budget, 1);
        if ((address->target || address->targets & target_bit(index)) &&
            (*contents = get_contents(walk, variable)))
            return variable;
    }
    return NULL;
}

/* The value as a variable will hold it: stamped with the current time, and with `link` as its latest
 * cause. */
static const AbstractValue *as_written(KernelWalk *walk, const AbstractValue *value, Cause link,
                                       const Span *span)
{
    AbstractValue written = *value_add_cause(&walk->budget, value, link);
    written.stamp = ++walk->clock;
    written.written = span;
    return value_allocate(&walk->budget, written);
}

void walk_define(KernelWalk *walk, const Variable *variable, const AbstractValue *value, CauseKind kind,
                 const Span *span)
{
    set_contents(walk, variable,
                 as_written(walk, value, (Cause){.kind = kind, .span = *span, .variable = variable}, span));
}

AbstractValue walk_load(KernelWalk *walk, const Fact *address, const Type *type)
{
    PrivateAccess access = {type, *address, false};
    const AbstractValue *found = NULL, *contents;
    const Variable *variable;
    for (size_t cursor = 0; (variable = next_target(walk, address, &cursor, &contents));) {
        const AbstractValue *part = value_read(&walk->budget, contents, variable->type, &access);
        found = found ? value_join(&walk->budget, found, part) : part;
    }
    return found ? *found : (AbstractValue){.fact = fact_unknown_from(address, address)};
}

void walk_store(KernelWalk *walk, const Fact *address, const Type *type, const AbstractValue *value,
                const Span *span)
{
    PrivateAccess access = {type, *address, address->target != NULL};
    const AbstractValue *contents;
    const Variable *variable;
    for (size_t cursor = 0; (variable = next_target(walk, address, &cursor, &contents));) {
        Cause link = {.kind = CAUSE_ASSIGNMENT, .span = *span, .variable = variable};
        if (fact_axes(address)) {
            link.earlier = address->cause;
            access.offset.cause = cause_allocate(&walk->budget, link);
        }
        set_contents(walk, variable,
                     value_write(&walk->budget, contents, variable->type, &access,
                                 as_written(walk, value, link, span)));
    }
}

bool walk_narrow(KernelWalk *walk, const Fact *address, const Type *type, const Type *reading,
                 const Fact *knowledge)
{
    const Variable *variable = address->target;
    const AbstractValue *contents = variable ? get_contents(walk, variable) : NULL;
    if (!contents || !fact_is_constant(address))
        return true;
    PrivateAccess access = {type, *address, true};
    const AbstractValue *part = value_exact_part(contents, variable->type, &access);
    if (!part)
        return true;
    AbstractValue narrowed = *part;
    if (!fact_wraps_outside(&narrowed.fact, knowledge, reading) &&
        !fact_try_wrap(&narrowed.fact, reading, walk->state.shape))
        return true;
    Fact wrapped = narrowed.fact;
    if (!fact_meet(&narrowed.fact, knowledge))
        return false;
    if (!fact_equal(&narrowed.fact, &wrapped))
        set_contents(walk, variable,
                     value_write(&walk->budget, contents, variable->type, &access,
                                 value_allocate(&walk->budget, narrowed)));
    return true;
}
