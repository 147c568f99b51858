/* Could a pointer be loaded as soon as it is made?
 *
 * Two things must hold. The value must be the same: the pointer is only loaded, or passed to helpers that
 * only load it, and nothing writes memory or waits for another thread before the last of those loads. And the
 * early load must be harmless: the program makes that load in any case, or it reads a private variable that
 * has a value. So no fault, race or read of unwritten memory appears that was not there.
 *
 * Misses: which memory a write goes to. Any write may change any pointer's target.
 */
#include "passes/spaces/reads.h"

/* How many variables a pointer is followed back through, and how many assignments each may have. */
enum { MOST_STEPS = 2, MOST_SOURCES = 8 };

typedef struct {
    size_t mentions;
    ExpressionList sources; /* For a pointer, every value that is assigned to it. */
    bool is_addressed, starts_with_value;
    bool is_chosen; /* It is a pointer whose origin is decided at run time. */
    const Block *home;
    /* For a parameter, these describe the pointer that the caller passed. */
    bool is_only_read, is_always_loaded;
} VariableUses;

struct FunctionUses {
    UseCache *reads;
    Map facts; /* private variable -> VariableUses */
    ExpressionList results;
    bool writes; /* The function writes memory that a caller can see, or has some other effect. */
    bool chooses, has_loaded_result;
};

bool is_plain_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && !(type->qualifiers & ~(unsigned)QUALIFIER_CONST) &&
           type->element->is_complete;
}

/* A pointer whose type names a space is left alone, so that the inference still checks that space. */
static bool can_become_value(const Type *type)
{
    return is_plain_pointer(type) && type->space == SPACE_UNKNOWN && type->element->kind != TYPE_ARRAY;
}

Expression *bare_pointer(Expression *pointer)
{
    while (pointer->kind == EXPRESSION_CONVERT) {
        const Type *from = pointer->operands[0]->type, *to = pointer->type;
        if (!is_plain_pointer(from) || !is_plain_pointer(to) || from->element != to->element ||
            (to->space != SPACE_UNKNOWN && to->space != from->space))
            break;
        pointer = pointer->operands[0];
    }
    return pointer;
}

Expression *loaded_pointer(const Expression *expression)
{
    if (expression->kind != EXPRESSION_LOAD)
        return NULL;
    const Expression *root = place_root(expression->operands[0]);
    return root->kind == EXPRESSION_DEREFERENCE ? bare_pointer(root->operands[0]) : NULL;
}

/* NULL unless the variable is private. */
static VariableUses *facts_of(const FunctionUses *uses, const Variable *variable)
{
    return variable ? map_get(&uses->facts, variable) : NULL;
}

static const FunctionUses *callee_uses(const FunctionUses *uses, const Expression *call)
{
    return find_uses(uses->reads, call->callee);
}

static const VariableUses *parameter_facts(const FunctionUses *uses, const Expression *call, uint32_t index)
{
    return facts_of(callee_uses(uses, call), call->callee->parameters.items[index]);
}

static bool action_writes(const FunctionUses *uses, const Expression *value)
{
    return expression_is_action(value) &&
           (value->kind != EXPRESSION_CALL || callee_uses(uses, value)->writes);
}

/* ---- Harmless loads ---- */

static bool is_initialized_variable(const FunctionUses *uses, const Expression *pointer)
{
    if (pointer->kind != EXPRESSION_ADDRESS || pointer->operands[0]->kind != EXPRESSION_VARIABLE)
        return false;
    const Variable *variable = pointer->operands[0]->variable;
    const VariableUses *facts = facts_of(uses, variable);
    return facts && facts->starts_with_value && is_plain_pointer(pointer->type) &&
           !type_is_aggregate(variable->type);
}

static bool is_safe_to_load(const FunctionUses *uses, Expression *pointer, unsigned steps);

static bool are_safe_to_load(const FunctionUses *uses, const ExpressionList *pointers, unsigned steps)
{
    for (size_t i = 0; i < pointers->count; i++)
        if (!is_safe_to_load(uses, pointers->items[i], steps))
            return false;
    return true;
}

static bool is_safe_to_load(const FunctionUses *uses, Expression *pointer, unsigned steps)
{
    pointer = bare_pointer(pointer);
    if (pointer->kind == EXPRESSION_SELECT)
        return is_safe_to_load(uses, pointer->operands[1], steps) &&
               is_safe_to_load(uses, pointer->operands[2], steps);
    if (pointer->kind == EXPRESSION_CALL)
        return callee_uses(uses, pointer)->has_loaded_result;
    const Variable *variable = expression_variable(pointer);
    const VariableUses *facts = facts_of(uses, variable);
    if (!facts)
        return is_initialized_variable(uses, pointer);
    if (uses->writes || facts->is_addressed || !steps || facts->sources.count > MOST_SOURCES)
        return false;
    return (variable->storage == STORAGE_LOCAL || facts->is_always_loaded) &&
           are_safe_to_load(uses, &facts->sources, steps - 1);
}

/* ---- Following one pointer variable through the statements that mention it ---- */

typedef struct {
    bool is_set;
    bool is_stale;    /* Memory may have changed since the pointer was set. */
    bool awaits_load; /* Loading it early may be unsafe, and the program has not loaded it yet. */
} PointerState;

typedef struct {
    const FunctionUses *uses;
    const Variable *variable;
    size_t mentions_left, write_count;
    PointerState state;
    bool is_misused;    /* It is used other than to load the value that it pointed to when it was set. */
    bool may_go_unread; /* On some path, the load that would make an early load safe never happens. */
} PointerTrace;

static bool is_traced(const PointerTrace *trace, Expression *pointer)
{
    return pointer && expression_variable(bare_pointer(pointer)) == trace->variable;
}

static bool always_loads(const PointerTrace *trace, const Expression *expression)
{
    Expression *const *operands = expression->operands;
    if (expression->kind == EXPRESSION_LOAD && operands[0]->kind == EXPRESSION_DEREFERENCE &&
        is_traced(trace, operands[0]->operands[0]))
        return true;
    if (expression->kind == EXPRESSION_SELECT)
        return always_loads(trace, operands[0]) ||
               (always_loads(trace, operands[1]) && always_loads(trace, operands[2]));
    if (expression->kind == EXPRESSION_BINARY && expression->operation >= OPERATION_AND)
        return always_loads(trace, operands[0]);
    for (uint32_t i = 0; i < expression->operand_count; i++)
        if (expression->kind == EXPRESSION_CALL && is_traced(trace, operands[i])
                ? parameter_facts(trace->uses, expression, i)->is_always_loaded
                : always_loads(trace, operands[i]))
            return true;
    return false;
}

typedef struct {
    const PointerTrace *trace;
    size_t mentions, reads;
} UseTally;

static void tally_uses(Expression *expression, void *data)
{
    UseTally *tally = data;
    const PointerTrace *trace = tally->trace;
    tally->mentions += expression->kind == EXPRESSION_VARIABLE && expression->variable == trace->variable;
    tally->reads += is_traced(trace, loaded_pointer(expression));
    for (uint32_t i = 0; expression->kind == EXPRESSION_CALL && i < expression->operand_count; i++)
        tally->reads += is_traced(trace, expression->operands[i]) &&
                        parameter_facts(trace->uses, expression, i)->is_only_read;
}

static void trace_expression(PointerTrace *trace, Expression *expression)
{
    UseTally tally = {.trace = trace};
    visit_expression(expression, &(Visitor){.expression = tally_uses, .data = &tally});
    if (!tally.mentions)
        return;
    trace->mentions_left -= tally.mentions;
    trace->is_misused |= tally.reads != tally.mentions || trace->state.is_stale;
    trace->state.awaits_load &= !always_loads(trace, expression);
}

static void give_up_load(PointerTrace *trace)
{
    trace->may_go_unread |= trace->state.awaits_load;
    trace->state.awaits_load = false;
}

static void trace_write(PointerTrace *trace)
{
    give_up_load(trace);
    trace->state.is_stale |= trace->state.is_set;
    trace->write_count++;
}

static void trace_assignment(PointerTrace *trace, const Statement *statement)
{
    give_up_load(trace);
    trace->mentions_left -= statement->target != NULL;
    trace->is_misused |=
        trace->variable->storage == STORAGE_PARAMETER ||
        (statement->value->kind == EXPRESSION_CALL && !can_become_value(statement->value->type));
    trace->state = (PointerState){.is_set = true,
                                  .awaits_load = !is_safe_to_load(trace->uses, statement->value, MOST_STEPS)};
}

static PointerState merge_states(PointerState left, PointerState right)
{
    return (PointerState){left.is_set || right.is_set, left.is_stale || right.is_stale,
                          left.awaits_load || right.awaits_load};
}

static void trace_block(PointerTrace *trace, const Block *block, size_t first);

static void trace_branches(PointerTrace *trace, const Statement *statement)
{
    const PointerState before = trace->state;
    trace_block(trace, &statement->body, 0);
    const PointerState after_body = trace->state;
    trace->state = before;
    trace_block(trace, &statement->otherwise, 0);
    trace->state = merge_states(after_body, trace->state);
}

/* The parts of a loop or a switch run in no fixed order, so one that mentions the pointer must not write. */
static void trace_unordered(PointerTrace *trace, Statement *statement)
{
    give_up_load(trace);
    const PointerTrace before = *trace;
    trace_expression(trace, statement->value);
    const Block *inner;
    for (size_t index = 0; (inner = statement_block(statement, index)); index++) {
        trace_block(trace, inner, 0);
        give_up_load(trace);
    }
    trace->is_misused |= trace->mentions_left != before.mentions_left &&
                         (trace->write_count != before.write_count || before.state.is_stale);
}

static void trace_statement(PointerTrace *trace, Statement *statement)
{
    if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH) {
        trace_unordered(trace, statement);
        return;
    }
    const Variable *assigned = statement_variable(statement);
    const VariableUses *facts = facts_of(trace->uses, assigned);
    if (assigned != trace->variable)
        trace_expression(trace, statement->target);
    trace_expression(trace, statement->value);
    if (action_writes(trace->uses, statement->value) ||
        (statement->target && (!facts || facts->is_addressed)))
        trace_write(trace);
    if (assigned == trace->variable && statement->value)
        trace_assignment(trace, statement);
    else if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_BLOCK)
        trace_branches(trace, statement);
    else if (statement->kind >= STATEMENT_BREAK)
        give_up_load(trace);
}

static void trace_block(PointerTrace *trace, const Block *block, size_t first)
{
    for (size_t i = first; i < block->count; i++)
        trace_statement(trace, block->items[i]);
}

/* Stops at the last mention, or as soon as the answer is no. */
static PointerTrace trace_scope(const FunctionUses *uses, const Variable *variable, const Block *block,
                                size_t first)
{
    const bool is_parameter = variable->storage == STORAGE_PARAMETER;
    PointerTrace trace = {.uses = uses,
                          .variable = variable,
                          .mentions_left = facts_of(uses, variable)->mentions,
                          .state = {.is_set = is_parameter, .awaits_load = is_parameter}};
    for (size_t i = first; i < block->count; i++) {
        trace_statement(&trace, block->items[i]);
        if (!trace.mentions_left || (trace.is_misused && !trace.state.awaits_load))
            break;
    }
    give_up_load(&trace);
    return trace;
}

bool can_hold_value(const FunctionUses *uses, const Block *block, size_t index)
{
    const Variable *variable = block->items[index]->variable;
    const VariableUses *facts = facts_of(uses, variable);
    if (!facts->is_chosen || !can_become_value(variable->type) || variable->qualifiers & QUALIFIER_VOLATILE)
        return false;
    const PointerTrace trace = trace_scope(uses, variable, block, index);
    return !trace.is_misused && !trace.may_go_unread;
}

bool can_pass_value(const FunctionUses *uses, const Expression *call, uint32_t index)
{
    const VariableUses *facts = parameter_facts(uses, call, index);
    return facts->is_only_read && can_become_value(call->callee->parameters.items[index]->type) &&
           (facts->is_always_loaded || is_initialized_variable(uses, bare_pointer(call->operands[index])));
}

/* ---- Uses ---- */

static bool is_chosen(const FunctionUses *uses, Expression *pointer)
{
    pointer = bare_pointer(pointer);
    if (pointer->type->kind != TYPE_POINTER)
        return false;
    if (pointer->kind != EXPRESSION_CALL) {
        const VariableUses *facts = facts_of(uses, expression_variable(pointer));
        return pointer->kind == EXPRESSION_SELECT || (facts && facts->is_chosen);
    }
    for (uint32_t i = 0; i < pointer->operand_count; i++)
        if (is_chosen(uses, pointer->operands[i]))
            return true;
    return callee_uses(uses, pointer)->chooses;
}

static void add_variable(FunctionUses *uses, const Variable *variable, const Block *home,
                         bool starts_with_value)
{
    VariableUses *facts = NEW(uses->reads->context, VariableUses);
    *facts = (VariableUses){.home = home, .starts_with_value = starts_with_value};
    map_put(uses->reads->context, &uses->facts, variable, facts);
}

static void note_mention(Expression *expression, void *data)
{
    const FunctionUses *uses = data;
    VariableUses *facts = NULL;
    if (expression->kind == EXPRESSION_VARIABLE && (facts = facts_of(uses, expression->variable)))
        facts->mentions++;
    if (expression->kind == EXPRESSION_ADDRESS &&
        (facts = facts_of(uses, place_variable(expression->operands[0]))))
        facts->is_addressed = true;
}

static void note_statement(FunctionUses *uses, const Statement *statement, const Block *block)
{
    Context *context = uses->reads->context;
    if (statement->variable)
        add_variable(uses, statement->variable, block, statement->value != NULL);
    visit_expression(statement->target, &(Visitor){.expression = note_mention, .data = uses});
    visit_expression(statement->value, &(Visitor){.expression = note_mention, .data = uses});
    VariableUses *facts = facts_of(uses, statement_variable(statement));
    uses->writes |= (statement->target && !facts) || action_writes(uses, statement->value);
    if (!statement->value || statement->value->type->kind != TYPE_POINTER)
        return;
    if (facts) {
        facts->is_chosen |= block != facts->home || is_chosen(uses, statement->value);
        LIST_PUSH(context, &facts->sources, statement->value);
    } else if (statement->kind == STATEMENT_RETURN) {
        uses->chooses |= uses->results.count || is_chosen(uses, statement->value);
        LIST_PUSH(context, &uses->results, statement->value);
    }
}

static void note_block(FunctionUses *uses, const Block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        note_statement(uses, block->items[i], block);
        const Block *inner;
        for (size_t index = 0; (inner = statement_block(block->items[i], index)); index++)
            note_block(uses, inner);
    }
}

const FunctionUses *find_uses(UseCache *reads, const Function *function)
{
    FunctionUses *uses = map_get(&reads->found, function);
    if (uses)
        return uses;
    uses = NEW(reads->context, FunctionUses);
    uses->reads = reads;
    map_put(reads->context, &reads->found, function, uses);
    const VariableList *parameters = &function->parameters;
    for (size_t i = 0; i < parameters->count; i++)
        if (variable_is_private(parameters->items[i]))
            add_variable(uses, parameters->items[i], &function->body, true);
    note_block(uses, &function->body);
    for (size_t i = 0; i < parameters->count && !function->is_kernel; i++) {
        if (!is_plain_pointer(parameters->items[i]->type))
            continue;
        const PointerTrace trace = trace_scope(uses, parameters->items[i], &function->body, 0);
        VariableUses *facts = facts_of(uses, parameters->items[i]);
        facts->is_only_read = !trace.is_misused;
        facts->is_always_loaded = !trace.may_go_unread;
    }
    uses->has_loaded_result = !uses->writes && are_safe_to_load(uses, &uses->results, MOST_STEPS);
    return uses;
}

void forget_uses(UseCache *reads, const Function *function)
{
    map_put(reads->context, &reads->found, function, NULL);
}
