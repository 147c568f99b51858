/* Statements and calls, run for a list of threads.
 *
 * A branch splits the list and runs one part after the other. A thread that jumps notes the statement in
 * `jumps` and drops out of every list until the loop, switch or call that it lands in takes it back. So the
 * threads at a barrier are exactly those that reach it together.
 *
 * The run_ functions return whether some of their threads are still in the middle of a jump.
 */
#include "checker/interpreter/barriers.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/origins.h"
#include "checker/interpreter/unset.h"
#include "ir/query.h"

static bool run_block(Machine *machine, const Block *block, Threads threads);

/* ---- Jumps ---- */

/* Lists in `ids`, which may be their own list, those of the threads that are not jumping. */
static Threads not_jumping(const Machine *machine, Threads threads, uint16_t *ids)
{
    uint32_t count = 0;
    FOR_THREADS (thread, threads) {
        ids[count] = thread;
        count += !machine->jumps[thread];
    }
    return (Threads){ids, count};
}

/* Ends the jumps of one kind, and returns whether any others go on. */
static bool land(Machine *machine, StatementKind kind, Threads threads)
{
    bool is_anyone_jumping = false;
    FOR_THREADS (thread, threads) {
        if (machine->jumps[thread] && machine->jumps[thread]->kind == kind)
            machine->jumps[thread] = NULL;
        is_anyone_jumping |= machine->jumps[thread] != NULL;
    }
    return is_anyone_jumping;
}

static void jump(Machine *machine, const Statement *statement, Threads threads)
{
    if (statement->value)
        value_copy(&machine->scratch, statement->value->type,
                   machine_evaluate_copy(machine, statement->value, threads), machine->result, threads);
    const Mark *marks = unset_take(machine, threads);
    if (marks && statement->value)
        FOR_THREADS (thread, threads)
            machine->result_marks[thread] = marks[thread];
    machine_spend(machine, 1, threads);
    FOR_THREADS (thread, threads)
        machine->jumps[thread] = statement;
}

const Statement *machine_departure(const Machine *machine, uint32_t thread)
{
    if (machine->jumps[thread])
        return machine->jumps[thread];
    for (const Construct *construct = machine->construct; construct; construct = construct->outer)
        FOR_THREADS (inside, construct->threads)
            if (inside == thread)
                return construct->statement;
    return NULL;
}

/* ---- Variables ---- */

static void keep_marks(Machine *machine, Binding *binding, Threads threads)
{
    FOR_THREADS (thread, threads) {
        if (!machine->marks[thread])
            continue;
        if (!binding->has_unwritten)
            memset(binding->unwritten, WRITTEN, machine->everyone.count);
        binding->has_unwritten = true;
        binding->unwritten[thread] = machine->marks[thread];
        machine->marks[thread] = WRITTEN;
    }
}

static void set_column(Machine *machine, Binding *binding, Value value, Threads threads)
{
    Word *words = binding->value.words;
    bool is_whole = threads.count == binding->holder_count;
    if (binding->value.spread == UNIFORM && !is_whole) {
        machine_spend(machine, 1, machine->everyone);
        FOR_THREADS (thread, machine->everyone)
            words[thread] = words[0];
    }
    binding->value.spread = is_whole ? value.spread : VARYING;
    Threads computing = threads_computing(threads, binding->value.spread);
    machine_spend(machine, 1, computing);
    FOR_THREADS (thread, computing)
        words[thread] = value_at(value, thread);
    if (is_whole)
        binding->has_unwritten = false;
    else if (binding->has_unwritten)
        FOR_THREADS (thread, threads)
            binding->unwritten[thread] = WRITTEN;
    if (machine->marks)
        keep_marks(machine, binding, threads);
}

Binding *machine_bind(Machine *machine, const Variable *variable)
{
    Binding *binding = &machine->bindings[variable->serial];
    const Type *type = variable->type;
    if (binding->object || binding->value.words)
        return binding;
    if (binding->is_addressed || type_is_aggregate(type) || type->kind == TYPE_VECTOR) {
        binding->object = memory_add_object(
            machine,
            (Object){.variable = variable, .type = type, .space = SPACE_PRIVATE, .size = type->size});
    } else {
        binding->value.words = NEW_ARRAY(machine->context, Word, machine->everyone.count);
        binding->unwritten = NEW_ARRAY(machine->context, Mark, machine->everyone.count);
    }
    return binding;
}

/* A block that reads an unwritten variable must not see what another block left there. */
static void clear_for_block(const Machine *machine, Binding *binding)
{
    if (binding->cleared_for == machine->turn + 1)
        return;
    binding->cleared_for = machine->turn + 1;
    binding->value.spread = UNIFORM;
    if (binding->object)
        memset(binding->object->bytes, 0, machine->everyone.count * binding->object->size);
    else
        memset(binding->value.words, 0, machine->everyone.count * sizeof(Word));
}

/* kcc's own temporaries count as written: where one is not, the user has done nothing wrong. */
static void forget_contents(Machine *machine, const Variable *variable, Binding *binding, Threads threads)
{
    const Object *object = binding->object;
    clear_for_block(machine, binding);
    if (!machine->options->sanitize)
        return;
    machine_spend(machine, 1 + variable->type->size / WARP_SIZE, threads);
    binding->has_unwritten = !variable->is_temporary;
    FOR_THREADS (thread, threads) {
        if (object)
            memset(object->unwritten + thread * object->stride, binding->has_unwritten, object->size);
        else
            binding->unwritten[thread] = binding->has_unwritten;
    }
}

/* For a variable that is bound and held, the first store. */
static void initialize(Machine *machine, const Variable *variable, Value value, Threads threads)
{
    Binding *binding = &machine->bindings[variable->serial];
    if (!binding->object) {
        set_column(machine, binding, value, threads);
        return;
    }
    Access access = {ACCESS_WRITE, NULL, variable->type, {&binding->object->pointer, UNIFORM, false}, 0};
    memory_store(machine, &access, value, threads);
}

void machine_declare(Machine *machine, const Variable *variable, const Value *value, Threads threads)
{
    Binding *binding = machine_bind(machine, variable);
    binding->holder_count = threads.count;
    origins_assign(machine, variable, NULL, threads);
    if (value)
        initialize(machine, variable, *value, threads);
    else
        forget_contents(machine, variable, binding, threads);
}

/* ---- Calls ---- */

void machine_run_body(Machine *machine, const Function *function, Threads threads)
{
    if (run_block(machine, &function->body, threads))
        land(machine, STATEMENT_RETURN, threads);
}

static CallChain *extend_chain(Context *context, CallChain *caller, const Expression *call)
{
    CallChain *chain = map_get(&caller->callees, call);
    if (!chain) {
        chain = NEW(context, CallChain);
        *chain = (CallChain){.caller = caller, .call = call};
        map_put(context, &caller->callees, call, chain);
    }
    return chain;
}

/* There is no recursion, so a helper's variables need no frame. */
static Value call_helper(Machine *machine, const Expression *call, Threads threads)
{
    const Type *type = call->type;
    Value result = {scratch_take_value(&machine->scratch, type), VARYING,
                    type_is_aggregate(type) || type->kind == TYPE_VECTOR};
    if (type->kind != TYPE_VOID)
        value_clear(type, result, threads);
    for (size_t index = 0; index < call->operand_count; index++) {
        size_t mark = machine->scratch.used;
        Value argument = unset_evaluate_copy(machine, call->operands[index], threads);
        machine_declare(machine, call->callee->parameters.items[index], &argument, threads);
        machine->scratch.used = mark;
    }
    Value outer_result = machine->result;
    Mark *outer_marks = machine->result_marks;
    machine->result = result;
    machine->result_marks =
        memset(scratch_take(&machine->scratch, sizeof(Mark)), WRITTEN, machine->everyone.count);
    machine->chain = extend_chain(machine->context, machine->chain, call);
    machine_run_body(machine, call->callee, threads);
    machine->chain = machine->chain->caller;
    unset_restore(machine, machine->result_marks, threads);
    machine->result = outer_result;
    machine->result_marks = outer_marks;
    return result;
}

/* The whole value of a statement, which may be an action. */
static Value perform(Machine *machine, const Expression *value, bool stays_private, Threads threads)
{
    if (value->kind == EXPRESSION_CALL)
        return call_helper(machine, value, threads);
    if (!expression_is_action(value))
        return (stays_private ? unset_evaluate_copy : machine_evaluate_copy)(machine, value, threads);
    const Value result = machine_act(machine, value, threads);
    if (!expression_has_effect(value, EFFECT_WARP))
        unset_forbid(machine, value, "in this call", threads);
    return result;
}

/* ---- Stores ---- */

/* In `x += y`, which is stored as `x = x + y`, the second `x`: it has the span of the first. */
static const Expression *repeated_target(const Statement *store)
{
    const Expression *part = store->value;
    while (part->kind == EXPRESSION_CONVERT || part->kind == EXPRESSION_BINARY ||
           part->kind == EXPRESSION_OFFSET)
        part = part->operands[0];
    if (part->kind != EXPRESSION_LOAD)
        return NULL;
    part = part->operands[0];
    return span_equal(part->span, store->target->span) && expression_equal(part, store->target) ? part : NULL;
}

/* The load, if the statement is a step of memcpy() that moves a number from memory. Structs and vectors are
 * copied as in any assignment. */
static const Expression *memcpy_source(const Machine *machine, const Statement *statement)
{
    const Expression *load =
        statement->value->kind == EXPRESSION_BITCAST ? statement->value->operands[0] : statement->value;
    if (load->kind != EXPRESSION_LOAD || load->purpose != LOAD_FOR_MEMCPY || !type_is_scalar(load->type) ||
        !type_is_scalar(statement->target->type) || load->type->kind == TYPE_POINTER ||
        statement->target->type->kind == TYPE_POINTER)
        return NULL;
    const Variable *variable = expression_variable(load);
    return !variable || machine->bindings[variable->serial].object ? load : NULL;
}

static void store(Machine *machine, const Statement *statement, Threads threads)
{
    const Expression *target = statement->target;
    Binding *binding =
        target->kind == EXPRESSION_VARIABLE ? &machine->bindings[target->variable->serial] : NULL;
    if (binding && !binding->object) {
        const Value value = perform(machine, statement->value, true, threads);
        origins_assign(machine, target->variable, statement->value, threads);
        set_column(machine, binding, value, threads);
        return;
    }
    Access access = {ACCESS_WRITE, target, target->type, machine_locate(machine, target, threads),
                     place_packing(target)};
    const Expression *source = memcpy_source(machine, statement);
    if (source) {
        Access from = {ACCESS_READ, source, source->type,
                       machine_locate(machine, source->operands[0], threads),
                       place_packing(source->operands[0])};
        memory_copy(machine, &from, &access, threads);
        return;
    }
    machine->known_place = repeated_target(statement);
    machine->known_addresses = access.addresses;
    Value value = perform(machine, statement->value, place_space(target) == SPACE_PRIVATE, threads);
    machine->known_place = NULL;
    memory_store(machine, &access, value, threads);
}

static void declare(Machine *machine, const Statement *statement, Threads threads)
{
    machine_bind(machine, statement->variable); /* its own initialiser may take its address */
    Value value = statement->value ? perform(machine, statement->value, true, threads) : (Value){0};
    machine_declare(machine, statement->variable, statement->value ? &value : NULL, threads);
    origins_assign(machine, statement->variable, statement->value, threads);
}

/* ---- Control flow ---- */

static Value evaluate_condition(Machine *machine, const Statement *statement, Threads threads)
{
    const Value condition = machine_evaluate(machine, statement->value, threads);
    unset_forbid(machine, statement->value, "to choose a path", threads);
    return condition;
}

static bool run_if(Machine *machine, const Statement *statement, Threads threads)
{
    Value condition = evaluate_condition(machine, statement, threads);
    Threads taken = threads_where(&machine->scratch, threads, condition, true), others = {0};
    if (statement->otherwise.count > 0)
        others = threads_where(&machine->scratch, threads, condition, false);
    if (taken.count > 0 && others.count > 0 && barriers_wait_for_else(machine, statement)) {
        bool has_jumped = run_block(machine, &statement->otherwise, others);
        return run_block(machine, &statement->body, taken) || has_jumped;
    }
    bool has_jumped = run_block(machine, &statement->body, taken);
    return run_block(machine, &statement->otherwise, others) || has_jumped;
}

/* Lists in `ids`, which may be their own list, the threads that pass a loop's test. */
static Threads test_loop(Machine *machine, const Statement *loop, Threads threads, uint16_t *ids)
{
    if (!loop->value || threads.count == 0)
        return threads;
    size_t mark = machine->scratch.used;
    Threads staying =
        threads_where(&machine->scratch, threads, evaluate_condition(machine, loop, threads), true);
    machine->scratch.used = mark;
    if (staying.count == threads.count)
        return threads;
    return (Threads){memmove(ids, staying.ids, staying.count * sizeof *ids), staying.count};
}

static bool run_loop(Machine *machine, const Statement *loop, Threads threads)
{
    uint16_t *ids = scratch_take(&machine->scratch, sizeof *ids);
    Threads looping = loop->tests_last ? threads : test_loop(machine, loop, threads, ids);
    bool has_jumped = false;
    while (looping.count > 0) {
        if (++machine->steps > machine->steps_at_next_check)
            machine_check_steps(machine, loop, looping.ids[0]);
        if (run_block(machine, &loop->body, looping) && land(machine, STATEMENT_CONTINUE, looping)) {
            has_jumped = true;
            looping = not_jumping(machine, looping, ids);
        }
        run_block(machine, &loop->step, looping);
        looping = test_loop(machine, loop, looping, ids);
    }
    return has_jumped && land(machine, STATEMENT_BREAK, threads);
}

/* The count of cases if none is entered. */
static size_t entered_case(const Statement *statement, Word selector)
{
    size_t fallback = statement->cases.count;
    for (size_t index = 0; index < statement->cases.count; index++) {
        const Case *candidate = &statement->cases.items[index];
        for (size_t label = 0; label < candidate->labels.count; label++)
            if (candidate->labels.items[label].bits == selector)
                return index;
        if (candidate->is_default)
            fallback = index;
    }
    return fallback;
}

static bool run_switch(Machine *machine, const Statement *statement, Threads threads)
{
    Value selector = evaluate_condition(machine, statement, threads);
    Value entries = {scratch_take(&machine->scratch, sizeof(Word)), selector.spread, false};
    Threads computing = threads_computing(threads, selector.spread);
    FOR_THREADS (thread, computing)
        entries.words[thread] = entered_case(statement, selector.words[thread]);
    machine_spend(machine, statement->cases.count, threads);

    uint16_t *ids = scratch_take(&machine->scratch, sizeof *ids);
    for (size_t index = 0; index < statement->cases.count; index++) {
        Threads inside = {ids, 0};
        FOR_THREADS (thread, threads)
            if (value_at(entries, thread) <= index && !machine->jumps[thread])
                ids[inside.count++] = thread;
        run_block(machine, &statement->cases.items[index].body, inside);
    }
    return land(machine, STATEMENT_BREAK, threads);
}

static bool run_construct(Machine *machine, const Statement *statement, Threads threads)
{
    Construct construct = {machine->construct, statement, threads};
    machine->construct = &construct;
    bool has_jumped = statement->kind == STATEMENT_IF     ? run_if(machine, statement, threads)
                      : statement->kind == STATEMENT_LOOP ? run_loop(machine, statement, threads)
                                                          : run_switch(machine, statement, threads);
    machine->construct = construct.outer;
    return has_jumped;
}

static bool run_statement(Machine *machine, const Statement *statement, Threads threads)
{
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        declare(machine, statement, threads);
        return false;
    case STATEMENT_STORE:
        store(machine, statement, threads);
        return false;
    case STATEMENT_EVALUATE:
        perform(machine, statement->value, false, threads);
        unset_take(machine, threads);
        return false;
    case STATEMENT_BLOCK:
        return run_block(machine, &statement->body, threads);
    case STATEMENT_IF:
    case STATEMENT_LOOP:
    case STATEMENT_SWITCH:
        return run_construct(machine, statement, threads);
    default:
        jump(machine, statement, threads);
        return true;
    }
}

/* A thread that only jumps, or steps a loop's counter, may still be on its way out. */
static bool does_work(const Machine *machine, const Block *block, const Statement *statement)
{
    const bool is_step = machine->construct && block == &machine->construct->statement->step;
    return statement->kind < STATEMENT_BREAK && statement->kind != STATEMENT_BLOCK && !is_step;
}

static bool run_block(Machine *machine, const Block *block, Threads threads)
{
    size_t mark = machine->scratch.used;
    uint16_t *ids = scratch_take(&machine->scratch, sizeof *ids);
    bool has_jumped = false;
    for (size_t index = 0; index < block->count && threads.count > 0; index++) {
        if (machine->has_absences && does_work(machine, block, block->items[index]))
            machine_check_absences(machine, threads);
        if (run_statement(machine, block->items[index], threads)) {
            has_jumped = true;
            threads = not_jumping(machine, threads, ids);
        }
        machine->scratch.used = mark + 1;
    }
    machine->scratch.used = mark;
    return has_jumped;
}
