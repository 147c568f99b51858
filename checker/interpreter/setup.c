/* Makes a machine for a launch: numbers its threads, and adds the objects that are there from the start. */
#include "checker/interpreter/host_memory.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/shadow.h"
#include "checker/interpreter/unset.h"
#include "ir/fold.h"
#include "ir/query.h"

/* For each block, so that it does not depend on the size of the grid. */
#define DEFAULT_STEP_LIMIT 100000000

static void number_threads(Machine *machine)
{
    const uint32_t *block = machine->launch->block;
    uint32_t count = block[0] * block[1] * block[2];
    uint16_t *ids = NEW_ARRAY(machine->context, uint16_t, count);
    machine->everyone = (Threads){ids, count};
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

/* What a first look at the kernel and its helpers tells of their pointers. */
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
        /* The kernel can see this address, which must not depend on the paths that earlier blocks took. */
        if (variable && variable_is_private(variable))
            machine_bind(uses->machine, variable);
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

static void clear_block_state(Machine *machine)
{
    Context *context = machine->context;
    machine->scratch = (Scratch){.context = context, .thread_count = machine->everyone.count};
    machine->bindings = NEW_ARRAY(context, Binding, machine->module->variable_count + 1);
    machine->jumps = NEW_ARRAY(context, const Statement *, machine->everyone.count);
    machine->construct = NULL;
    machine->chain = machine->kernel_chain;
    machine->copier = COPIER_NONE;
    machine->copies = NULL;
    machine->absences = NULL;
    machine->leavers = NULL;
}

void machine_make_room_for_block(Machine *machine)
{
    const Binding *last = machine->bindings;
    clear_block_state(machine);
    for (size_t serial = 0; serial <= machine->module->variable_count; serial++) {
        if (last[serial].is_addressed)
            machine->bindings[serial].is_addressed = true;
        if (last[serial].object && last[serial].object->space == SPACE_CONSTANT)
            machine->bindings[serial].object = last[serial].object;
    }
    add_shared_memory(machine);
}

void machine_restore_block(Machine *machine, const Machine *saved)
{
    const size_t start = offsetof(Machine, turn);
    memcpy((char *)machine + start, (const char *)saved + start, sizeof *saved - start);
}

Machine *machine_create(Context *context, const Module *module, const Launch *launch,
                        const InterpreterOptions *options)
{
    Machine *machine = NEW(context, Machine);
    *machine = (Machine){
        .context = context,
        .module = module,
        .launch = launch,
        .options = options,
        .profile = options->profile ? profile_create(context, launch) : NULL,
        .step_limit = options->step_limit ? options->step_limit : DEFAULT_STEP_LIMIT,
        .kernel_chain = NEW(context, CallChain),
    };
    memory_start(machine);
    number_threads(machine);
    clear_block_state(machine);
    unset_start(machine);
    ordering_start(machine);
    PointerUses uses = {.machine = machine};
    const FunctionList functions = reachable_functions(context, launch->kernel);
    for (size_t index = 0; index < functions.count; index++)
        visit_block(&functions.items[index]->body, &(Visitor){.expression = note_pointer_use, .data = &uses});
    machine->follows_origins =
        launch->host_buffers && options->sanitize && uses.makes_integers && uses.makes_pointers;
    if (launch->host_buffers)
        host_memory_start(machine, uses.casts_away_const || uses.makes_pointers);
    add_tables(machine);
    add_shared_memory(machine);
    machine->arguments = add_arguments(machine, uses.casts_away_const);
    return machine;
}
