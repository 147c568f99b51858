/* Shared and global memory: may two threads that load one address together see different values?
 *
 * In a kernel free of races they may in two cases only, and both need a write that no barrier keeps away:
 * - The load is volatile or atomic, so the write may come at any time.
 * - The load is in a critical section: it follows an acquire, and a release follows it. The threads then take
 *   turns, and the write may come between two turns.
 *
 * The barriers that fence shared memory cut a block's run into *intervals*, each named by the barrier that
 * opens it. A write to shared memory disturbs the loads of its own interval. Another block may write global
 * memory at any time, so all of that is one interval, and a volatile load from it always varies.
 *
 * A load is taken to be undisturbed until a write shows otherwise. If the walk comes to that write only
 * afterwards, the kernel is walked again.
 */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

enum { MOST_WALKS = 4 };

typedef struct {
    AddressSpace space;
    uint64_t intervals;
    const Variable *target; /* A shared variable or a kernel's parameter, or NULL for any of `targets`. */
    uint64_t targets;
    Range bytes;
    uint64_t section_load; /* For a plain load, its bit in `released`. */
} Access;

typedef LIST_OF(const Access *) AccessList;

typedef struct CommonMemory {
    bool has_handoff;
    unsigned walks;
    AccessList writes;
    AccessList trusted; /* The loads that the current walk has taken to be undisturbed. */
    Map latest;         /* Expression -> its last Access in one of those lists */
    uint64_t released;  /* The loads that are known to be in a critical section. */
    /* Sets have 64 bits. With more members, several share a bit, which loses precision but is sound. */
    Map target_bits, load_bits;
    unsigned barrier_count;
} CommonMemory;

static uint64_t bit_for(Context *context, Map *bits, const void *key, size_t fresh)
{
    uint64_t *bit = map_get(bits, key);
    if (!bit) {
        bit = NEW(context, uint64_t);
        *bit = (uint64_t)1 << fresh % 64;
        map_put(context, bits, key, bit);
    }
    return *bit;
}

/* ---- Starting and ending a walk ---- */

static void find_shared_poll(Expression *expression, void *data)
{
    bool *is_found = data;
    *is_found |= expression_is_volatile_load(expression)
                     ? place_space(expression->operands[0]) == SPACE_SHARED
                     : expression_is_builtin(expression, BUILTIN_ATOMIC_LOAD);
}

void walk_start_common_memory(KernelWalk *walk)
{
    Context *context = walk->budget.context;
    const bool has_handoff = reaches_handoff(context, walk->kernel);
    bool polls = false;
    const FunctionList functions = reachable_functions(context, walk->kernel);
    for (size_t index = 0; index < functions.count; index++)
        visit_block(&functions.items[index]->body,
                    &(Visitor){.expression = find_shared_poll, .data = &polls});
    if (!polls && !has_handoff)
        return;
    walk->memory = NEW(context, CommonMemory);
    walk->memory->has_handoff = has_handoff;
    walk->state.ordering.intervals = 1;
}

static bool is_disturbed(KernelWalk *walk, const Access *load)
{
    const CommonMemory *memory = walk->memory;
    if (load->section_load && !(load->section_load & memory->released))
        return false;
    budget_charge(&walk->budget, memory->writes.count / 16);
    for (size_t index = 0; index < memory->writes.count; index++) {
        const Access *write = memory->writes.items[index];
        const bool overlaps = load->target && write->target
                                  ? load->target == write->target && range_overlaps(load->bytes, write->bytes)
                                  : load->targets & write->targets;
        if (overlaps && load->space == write->space && load->intervals & write->intervals)
            return true;
    }
    return false;
}

bool walk_must_repeat(KernelWalk *walk)
{
    CommonMemory *memory = walk->memory;
    if (!memory)
        return false;
    bool was_wrong = false;
    for (size_t index = 0; index < memory->trusted.count && !was_wrong; index++)
        was_wrong = is_disturbed(walk, memory->trusted.items[index]);
    memory->trusted.count = 0;
    memory->latest = (Map){0};
    memory->walks++;
    return was_wrong;
}

/* ---- Accesses ---- */

Fact walk_common_address(KernelWalk *walk, const Variable *variable)
{
    if (!walk->memory)
        return fact_unknown(0, NULL);
    Map *bits = &walk->memory->target_bits;
    Fact address = fact_constant(0);
    address.target = variable;
    address.targets = bit_for(walk->budget.context, bits, variable, bits->count);
    return address;
}

static Access access_at(const KernelWalk *walk, const Fact *address, AddressSpace space, const Type *type)
{
    const Range first = fact_wrap(*address, type_scalar(TYPE_LONG), walk->state.shape).range;
    return (Access){.space = space,
                    .intervals = space == SPACE_SHARED ? walk->state.ordering.intervals : UINT64_MAX,
                    .target = address->target,
                    .targets = address->targets,
                    .bytes = {first.low, first.high + (Wide)type->size - 1}};
}

static void remember(KernelWalk *walk, AccessList *list, const Expression *expression, Access access)
{
    const Access *last = map_get(&walk->memory->latest, expression);
    if (last && last->intervals == access.intervals && last->target == access.target &&
        last->targets == access.targets && range_within(access.bytes, last->bytes))
        return;
    Access *kept = budget_allocate(&walk->budget, 1, sizeof *kept);
    *kept = access;
    LIST_PUSH(walk->budget.context, list, kept);
    map_put(walk->budget.context, &walk->memory->latest, expression, kept);
}

Fact walk_common_load(KernelWalk *walk, const Expression *load, const Fact *address, AddressSpace space)
{
    CommonMemory *memory = walk->memory;
    Ordering *ordering = &walk->state.ordering;
    const bool polls = load->kind == EXPRESSION_BUILTIN || expression_is_volatile_load(load);
    if (polls && (space != SPACE_SHARED || fact_axes(address) || walk->kernel->doubtful_pointer.file))
        return walk_divergence_source(walk, load);
    if (!polls && (!ordering->has_acquired || fact_axes(address)))
        return fact_unknown_from(address, address);
    Access access = access_at(walk, address, space, load->type);
    if (!polls) {
        access.section_load =
            bit_for(walk->budget.context, &memory->load_bits, load, memory->load_bits.count);
        ordering->loads |= access.section_load;
    }
    if (memory->walks >= MOST_WALKS || is_disturbed(walk, &access))
        return walk_divergence_source(walk, load);
    remember(walk, &memory->trusted, load, access);
    return fact_unknown(0, NULL);
}

void walk_common_store(KernelWalk *walk, const Expression *site, const Fact *address, AddressSpace space,
                       const Type *type)
{
    if (!walk->memory)
        return;
    remember(walk, &walk->memory->writes, site, access_at(walk, address, space, type));
    if (!expression_is_place(site) || place_qualifiers(site) & QUALIFIER_VOLATILE)
        walk->memory->released |= walk->state.ordering.fenced_loads;
}

/* ---- Ordering ---- */

void walk_order_memory(KernelWalk *walk, const Expression *call)
{
    CommonMemory *memory = walk->memory;
    Ordering *ordering = &walk->state.ordering;
    if (!memory)
        return;
    if (expression_has_effect(call, EFFECT_BARRIER)) {
        Map *bits = &walk->frame->intervals;
        memory->barrier_count += !map_get(bits, call);
        const uint64_t interval = bit_for(walk->budget.context, bits, call, memory->barrier_count);
        /* No thread can wait for its turn while another waits for it here. */
        *ordering =
            (Ordering){.intervals = call->memory.fenced & FENCES_SHARED ? interval : ordering->intervals};
        return;
    }
    if (call->memory.order & ORDER_RELEASE)
        ordering->fenced_loads |= ordering->loads;
}

/* The acquiring fence is not asked for, since much working code leaves it out. */
void walk_acquire(KernelWalk *walk)
{
    walk->state.ordering.has_acquired = walk->memory && walk->memory->has_handoff;
}
