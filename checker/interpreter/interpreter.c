/* Sets up a launch's memory and runs its blocks in order. machine.h describes the method. */
#include "checker/interpreter/copies.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/host_memory.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/races.h"
#include "checker/interpreter/shadow.h"
#include "checker/interpreter/unset.h"
#include "ir/fold.h"
#include "ir/query.h"

/* For each block, so that it does not depend on the size of the grid. */
#define DEFAULT_STEP_LIMIT 100000000

Site *machine_site(Machine *machine, const Expression *expression)
{
    Site *site = map_get(&machine->chain->sites, expression);
    if (site)
        return site;
    site = NEW(machine->context, Site);
    *site = (Site){.chain = machine->chain,
                   .expression = expression,
                   .span = expression->span,
                   .number = machine->sites.count};
    /* What kcc's own library does is put down to the user's call. */
    for (const CallChain *chain = machine->chain; !site->span.file && chain->call; chain = chain->caller)
        site->span = chain->call->span;
    LIST_PUSH(machine->context, &machine->sites, site);
    map_put(machine->context, &machine->chain->sites, expression, site);
    return site;
}

void machine_stop(Machine *machine)
{
    machine->has_stopped = true;
    context_abandon(machine->context);
}

/* ---- Setting up ---- */

static void number_threads(Machine *machine)
{
    const uint32_t *block = machine->launch->block;
    uint32_t count = block[0] * block[1] * block[2];
    uint16_t *ids = NEW_ARRAY(machine->context, uint16_t, count);
    machine->everyone = (Threads){ids, count};
    machine->scratch = (Scratch){.context = machine->context, .thread_count = count};
    machine->jumps = NEW_ARRAY(machine->context, const Statement *, count);
    machine->lane_index = (Value){NEW_ARRAY(machine->context, Word, count), VARYING, false};
    for (unsigned axis = 0; axis < 3; axis++)
        machine->thread_index[axis] =
            (Value){NEW_ARRAY(machine->context, Word, count), block[axis] > 1 ? VARYING : UNIFORM, false};
    for (uint32_t thread = 0; thread < count; thread++) {
        ids[thread] = thread;
        machine->lane_index.words[thread] = thread % WARP_SIZE;
        machine->thread_index[0].words[thread] = thread % block[0];
        machine->thread_index[1].words[thread] = thread / block[0] % block[1];
        machine->thread_index[2].words[thread] = thread / block[0] / block[1];
    }
}

/* What a first look at the whole module tells of its pointers. */
typedef struct {
    Machine *machine;
    bool casts_away_const, makes_integers;
    bool makes_pointers; /* from memory or from integers, so that they may lead into any buffer */
} PointerUses;

static void note_pointer_use(Expression *expression, void *data)
{
    PointerUses *uses = data;
    const bool is_pointer = expression->type->kind == TYPE_POINTER;
    if (expression->kind == EXPRESSION_ADDRESS) {
        const Variable *variable = place_variable(expression->operands[0]);
        if (variable)
            uses->machine->bindings[variable->serial].is_addressed = true;
        uses->makes_pointers |= expression->operands[0]->type->kind == TYPE_POINTER;
    } else if (expression->kind == EXPRESSION_LOAD) {
        uses->makes_pointers |= is_pointer && expression->operands[0]->kind != EXPRESSION_VARIABLE;
    } else if (expression->kind == EXPRESSION_CONVERT || expression->kind == EXPRESSION_BITCAST) {
        const Type *from = expression->operands[0]->type;
        uses->makes_pointers |= is_pointer && from->kind != TYPE_POINTER;
        uses->makes_integers |= from->kind == TYPE_POINTER && type_is_integer(expression->type);
        uses->casts_away_const |= points_to_const(from) && !points_to_const(expression->type) &&
                                  expression->type->kind != TYPE_BOOL;
    }
}

static void add_tables(Machine *machine)
{
    VariableList variables = reachable_variables(machine->context, machine->launch->kernel);
    for (size_t index = 0; index < variables.count; index++) {
        const Variable *variable = variables.items[index];
        if (variable->storage == STORAGE_SHARED)
            continue;
        if (machine->host_memory && variable->type->size) {
            machine->bindings[variable->serial].object = host_memory_add_table(machine, variable);
            continue;
        }
        Object *table = machine->bindings[variable->serial].object =
            memory_add_object(machine, (Object){.variable = variable,
                                                .type = variable->type,
                                                .space = SPACE_CONSTANT,
                                                .size = variable->type->size});
        if (variable->initializer)
            fold_initializer(variable->initializer, table->bytes);
    }
}

static void add_shared_memory(Machine *machine)
{
    const Footprint *footprint = &machine->launch->kernel->footprint;
    uint64_t end = footprint->static_bytes;
    for (size_t index = 0; index < footprint->slots.count; index++) {
        const SharedSlot *slot = &footprint->slots.items[index];
        const Type *type = slot->variable->type;
        Object shared = {.variable = slot->variable,
                         .type = type,
                         .space = SPACE_SHARED,
                         .size = type->size,
                         .origin = slot->offset};
        if (variable_is_dynamic(slot->variable)) {
            shared.size = machine->launch->shared_counts[index] * type->element->size;
            shared.origin = align_up(end, slot->align);
            end = shared.origin + shared.size;
        }
        Object *object = machine->bindings[slot->variable->serial].object =
            memory_add_object(machine, shared);
        if (machine->options->sanitize)
            shadow_watch(machine, object);
    }
}

/* A buffer that nothing can write has no races, and is spared the cost of looking for them. */
static Word add_buffer(Machine *machine, const Variable *parameter, Argument argument, bool casts_away_const)
{
    Object *buffer =
        memory_add_object(machine, (Object){.variable = parameter,
                                            .type = buffer_type(machine->context, parameter->type),
                                            .space = SPACE_GLOBAL,
                                            .size = argument.size,
                                            .bytes = argument.bytes});
    if (machine->options->sanitize && !machine->options->shared_only &&
        (casts_away_const || !points_to_const(parameter->type)))
        shadow_watch(machine, buffer);
    return buffer->pointer;
}

/* What each parameter holds when a block starts. */
static Value *add_arguments(Machine *machine, bool casts_away_const)
{
    const VariableList *parameters = &machine->launch->kernel->parameters;
    Value *values = NEW_ARRAY(machine->context, Value, parameters->count);
    for (size_t index = 0; index < parameters->count; index++) {
        const Variable *parameter = parameters->items[index];
        const Type *type = parameter->type;
        Argument argument = machine->launch->arguments[index];
        if (parameter->storage == STORAGE_SHARED)
            continue;
        Word *room = context_allocate(machine->context, 2, type->size + sizeof(Word));
        if (type->kind == TYPE_POINTER && machine->host_memory)
            values[index] = value_for_all(room, host_memory_argument(machine, index));
        else if (type->kind == TYPE_POINTER)
            values[index] = value_for_all(room, add_buffer(machine, parameter, argument, casts_away_const));
        else if (type_is_scalar(type))
            values[index] =
                value_for_all(room, word_wrap(word_read(argument.bytes, type->size), width_of(type)));
        else
            values[index] = (Value){memcpy(room, argument.bytes, type->size), UNIFORM, true};
    }
    return values;
}

/* ---- Running ---- */

static void run_one_block(Machine *machine, const Value *arguments)
{
    const Function *kernel = machine->launch->kernel;
    const uint32_t *grid = machine->launch->grid;
    machine->block_number = launch_block_at(machine->launch, machine->turn);
    machine->block_index[0] = machine->block_number % grid[0];
    machine->block_index[1] = machine->block_number / grid[0] % grid[1];
    machine->block_index[2] = machine->block_number / grid[0] / grid[1];
    machine->steps = 0;
    machine->has_absences = false;
    ordering_start_block(machine);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const Object *shared =
            machine->bindings[kernel->footprint.slots.items[index].variable->serial].object;
        if (shared->unwritten)
            memset(shared->unwritten, true, shared->size);
    }
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (arguments[index].words)
            machine_declare(machine, kernel->parameters.items[index], &arguments[index], machine->everyone);
    machine_run_body(machine, kernel, machine->everyone);
    if (machine->copies)
        copies_end_block(machine);
    machine->scratch.used = 0;
}

typedef struct {
    Machine *machine;
    const Value *arguments;
} BlockLoop;

static void run_blocks(void *data)
{
    const BlockLoop *work = data;
    Machine *machine = work->machine;
    const uint64_t count = launch_turn_count(machine->launch);
    for (; machine->turn < count; machine->turn++) {
        run_one_block(machine, work->arguments);
        if (machine->options->progress)
            machine->options->progress(machine->turn + 1, count, machine->options->data);
    }
}

const Profile *interpret(const Module *module, const Launch *launch, const InterpreterOptions *options)
{
    Context *context = module->context;
    Machine *machine = NEW(context, Machine);
    *machine = (Machine){
        .context = context,
        .launch = launch,
        .options = options,
        .bindings = NEW_ARRAY(context, Binding, module->variable_count + 1),
        .profile = options->profile ? profile_create(context, launch) : NULL,
        .step_limit = options->step_limit ? options->step_limit : DEFAULT_STEP_LIMIT,
        .chain = NEW(context, CallChain),
    };
    memory_start(machine);
    number_threads(machine);
    unset_start(machine);
    ordering_start(machine);
    PointerUses uses = {.machine = machine};
    visit_module(module, &(Visitor){.expression = note_pointer_use, .data = &uses});
    machine->follows_origins =
        launch->host_buffers && options->sanitize && uses.makes_integers && uses.makes_pointers;
    if (launch->host_buffers)
        host_memory_start(machine, uses.casts_away_const || uses.makes_pointers);
    add_tables(machine);
    add_shared_memory(machine);
    BlockLoop work = {machine, add_arguments(machine, uses.casts_away_const)};

    if (!context_guard(context, run_blocks, &work) && !machine->has_stopped)
        context_abandon(context);
    finding_excused_races(machine);
    if (machine->profile)
        profile_finish(context, machine->profile, machine->turn + machine->has_stopped);
    return machine->profile;
}
