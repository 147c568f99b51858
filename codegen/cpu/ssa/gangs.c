/* The size and shape of a region's gangs.
 *
 * Straight code runs one register wide, since the processor overlaps successive gangs by itself. A loop is a
 * chain of dependent trips, so it gets as many registers' worth of threads as its carried values leave room
 * for.
 *
 * Precondition of single-thread: the region holds no store, action, vote or volatile load, and saves only in
 * uniform cells.
 *
 * Precondition of limit-threads: all the region's stores, actions, votes and volatile loads are in one IF
 * with no other arm. A thread that skips it would save, in its own cells, only what they hold already or an
 * undefined value. The IF's condition implies that threadIdx.x is below, or at most, a uniform leaf or
 * import. The first gang of a row always runs, and saves the uniform cells.
 *
 * Precondition of ragged-gang: lanes beyond the block are masked. In a region with a warp function, the gang
 * is also flat.
 *
 * Precondition of flat-gang: none, but its values may differ by lane along any axis. It must be chosen for a
 * region with a warp function, unless a box holds exactly 32 consecutive threads.
 *
 * Precondition of scalar-gang: the region holds no warp function.
 *
 * Precondition of sweep-row: the kernel has no barrier and touches no shared memory, so nothing of a block
 * outlives a gang. The gang is a box.
 */
#include "codegen/cpu/ssa/gangs.h"

enum { WARP_BITS = 5 };
/* These sizes are in nodes. Wider code takes longer to compile, and gains less the longer it is. */
enum { SHORT_REGION = 160, LONG_REGION = 600, HUGE_REGION = 3000 };

static unsigned log2_of(uint32_t power)
{
    return (unsigned)__builtin_ctz(power);
}

static unsigned lesser(unsigned left, unsigned right)
{
    return left < right ? left : right;
}

/* ---- Threads with nothing to do ---- */

static bool is_thread_x(const SsaNode *node)
{
    while (node->opcode == OP_CONVERT && node->never_wraps)
        node = node_operand(node, 0);
    return node->opcode == OP_COORDINATE && node->coordinate == COORDINATE_THREAD && node->axis == 0;
}

bool is_known_before_gangs(const SsaNode *node, const SsaNode *region)
{
    bool is_import = false;
    for (size_t index = 0; index < region->imports.count; index++)
        is_import |= region->imports.items[index] == node;
    return !node->axes && (node_is_leaf(node) || is_import);
}

static void find_limit(GangPlan *plan, const SsaNode *region, const SsaNode *condition, bool holds)
{
    while (condition->opcode == OP_NOT || (holds && node_is_binary(condition, OPERATION_AND))) {
        holds ^= condition->opcode == OP_NOT;
        condition = node_operand(condition, 0);
    }
    static const struct {
        Operation operation;
        bool holds, includes_limit;
        unsigned thread; /* which operand it is */
    } bounds[] = {
        {OPERATION_LESS, true, false, 0},           {OPERATION_LESS_EQUAL, true, true, 0},
        {OPERATION_EQUAL, true, true, 0},           {OPERATION_GREATER, true, false, 1},
        {OPERATION_GREATER_EQUAL, false, false, 0}, {OPERATION_GREATER, false, true, 0},
        {OPERATION_NOT_EQUAL, false, true, 0},
    };
    for (size_t row = 0; row < COUNT_OF(bounds); row++) {
        if (!node_is_binary(condition, bounds[row].operation) || holds != bounds[row].holds)
            continue;
        const SsaNode *limit = node_operand(condition, !bounds[row].thread);
        if (is_thread_x(node_operand(condition, bounds[row].thread)) &&
            is_known_before_gangs(limit, region)) {
            plan->limit = limit;
            plan->includes_limit = bounds[row].includes_limit;
        }
    }
}

/* Whether a thread that skips `branch` would save just what the cell holds already. */
static bool saves_nothing_new(const SsaNode *save, const SsaNode *branch)
{
    const SsaNode *value = node_operand(save, 0);
    if (value->opcode != OP_MERGE || value->parent != branch)
        return false;
    const SsaNode *skipped = node_operand(value, 1);
    return skipped->opcode == OP_UNDEFINED || (skipped->opcode == OP_RESTORE && skipped->cell == save->cell);
}

static bool has_effect(const NodeCounts *counts)
{
    return counts->stores || counts->actions;
}

static void plan_idle_threads(GangPlan *plan, const SsaNode *region)
{
    const SsaNode *sole = NULL;
    for (size_t index = 0; index < region->body.count; index++) {
        SsaNode *node = region->body.items[index];
        NodeCounts counts = count_nodes(&(SsaNodeList){&node, 1, 1});
        bool is_work = node->opcode == OP_SAVE ? !node->cell->is_uniform && !saves_nothing_new(node, sole)
                                               : has_effect(&counts);
        if (is_work && sole)
            return;
        sole = is_work ? node : sole;
    }
    plan->is_single = !sole;
    if (sole && sole->opcode == OP_IF && !sole->otherwise.count)
        find_limit(plan, region, node_operand(sole, 0), true);
}

/* ---- Size and shape ---- */

/* These two return the base-2 logarithm of the gang's width in registers. */
static unsigned width_of_loop(const NodeCounts *counts, Registers registers)
{
    if (counts->far_accesses)
        return 0;
    if (counts->has_divergent_loop && (counts->loads || counts->stores))
        return counts->guarded_operations || counts->pressure > registers.count / 4 ? 0 : 1;
    if (counts->has_divergent_loop)
        return counts->pressure <= registers.count / 4 ? 2 : 1;
    if (!counts->pressure || counts->indirect_loads)
        return 1;
    unsigned width = 0;
    while (width < 3 && counts->pressure << (width + 1) <= registers.count / 2)
        width++;
    return counts->calls && width < 2 ? width + 1 : width;
}

static unsigned width_of_straight_code(const NodeCounts *counts, const KnownBlockSize *shape,
                                       Registers registers)
{
    if (counts->calls)
        return counts->nodes <= SHORT_REGION ? 2 : 1;
    /* Only whole cache lines can bypass the cache. */
    if (counts->guarded_operations || counts->gathers || counts->scatters || counts->nodes > SHORT_REGION)
        return counts->has_output && counts->nodes <= SHORT_REGION &&
               registers.lanes * sizeof(float) < CACHE_LINE;
    /* A gang that spans a whole row knows each lane's x. */
    unsigned row = log2_of(shape->multiple[0]), native = log2_of(registers.lanes);
    if (row <= native)
        return 0;
    return shape->size[0] == 4 * registers.lanes || counts->has_narrow_access ? lesser(row - native, 2) : 1;
}

static unsigned wanted_bits(const ThreadProgram *program, const NodeCounts *counts, const GangPlan *plan,
                            const KnownBlockSize *shape, Registers registers)
{
    unsigned bits = log2_of(registers.lanes);
    /* The narrowest vector units have no masks and no gathers, and LLVM is slow to write out thousands. */
    if (counts->has_scalar_loop || (counts->nodes > HUGE_REGION && registers.lanes <= 4))
        return 0;
    if (!program->settings->optimization || plan->limit || counts->nodes > LONG_REGION)
        return bits;
    return lesser(bits + (counts->loops ? width_of_loop(counts, registers)
                                        : width_of_straight_code(counts, shape, registers)),
                  MOST_GANG_BITS);
}

/* Old code counts on a warp's lockstep. That is not promised, but costs little. Lanes in lockstep cannot wait
 * for each other's locks, so a loop of swaps outweighs a mere suspicion. */
static bool runs_as_warp(const ThreadProgram *program, const SsaNode *region, const NodeCounts *counts,
                         const KnownBlockSize *shape)
{
    return counts->has_warp || counts->has_volatile ||
           (program->settings->is_unit && !(counts->has_swap && counts->has_scalar_loop) &&
            lanes_may_exchange(program, region, shape));
}

/* Fills the box along x, then y, then z. Returns whether its threads are consecutive. */
static bool fill_box(GangPlan *plan, const KnownBlockSize *shape, unsigned wanted)
{
    bool is_consecutive = true, is_whole = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned bits = plan->axis_bits[axis] = lesser(wanted - plan->bits, log2_of(shape->multiple[axis]));
        plan->bits += bits;
        is_consecutive &= is_whole || !bits;
        is_whole &= shape->size[axis] == 1U << bits;
    }
    return is_consecutive;
}

static void use_rows(GangPlan *plan, unsigned bits)
{
    plan->bits = plan->axis_bits[0] = bits;
    plan->axis_bits[1] = plan->axis_bits[2] = 0;
    plan->is_ragged = true;
}

GangPlan plan_gangs(const ThreadProgram *program, const SsaNode *region, const KnownBlockSize *shape,
                    Registers registers)
{
    GangPlan plan = {0};
    plan_idle_threads(&plan, region);
    if (plan.is_single)
        return plan;

    NodeCounts counts = count_nodes(&region->body);
    const bool is_warp = runs_as_warp(program, region, &counts, shape);
    unsigned wanted = is_warp ? WARP_BITS : wanted_bits(program, &counts, &plan, shape, registers),
             native = log2_of(registers.lanes);
    bool is_consecutive = fill_box(&plan, shape, wanted);
    bool has_short_rows = shape->size[0] == shape->multiple[0];
    if (is_warp && (plan.bits < wanted || !is_consecutive)) {
        use_rows(&plan, wanted);
        plan.is_flat = true;
        plan.limit = NULL;
    } else if (wanted && !has_short_rows && (plan.axis_bits[0] < 2 || plan.bits < native)) {
        use_rows(&plan, shape->size[0] >= 4U << native ? lesser(wanted, native + 1) : native);
    }
    for (unsigned axis = 0; axis < 3; axis++)
        plan.axes |= (plan.is_flat || plan.axis_bits[axis]) << axis;
    bool is_tile = program->settings->optimization >= 2 && shape->size[1] != 1 && shape->multiple[1] > 1;
    plan.sweeps_row = is_tile && !program->has_barrier && !plan.is_flat && !counts.has_shared &&
                      !counts.far_accesses && !counts.has_long_loop;
    plan.prefetches = is_tile && !plan.sweeps_row && !counts.has_long_loop;
    if (program->settings->optimization >= 2)
        plan.butterfly = find_butterfly(region, &counts);
    return plan;
}
