/* The facts for a launch's indices and sizes, within the bounds that [[block]], assume() and conditions give.
 *
 * To judge warp operations the same analysis runs with a warp in place of the block: the strides then count
 * from the warp's first thread, whose own index goes into the base. Where warps straddle rows, threadIdx.x is
 * no such sum. The first stride then counts lanes, and threadIdx.x is the thread's number less the rows
 * before it, so that those terms cancel when a kernel computes the number.
 *
 * Likewise a flat block of several warps lends its third axis to the warp's number, so that `threadIdx.x /
 * 32` and `threadIdx.x % 32` both keep their strides.
 */
#include "passes/uniformity/walk.h"

#include "support/limits.h"

static uint32_t coordinate_key(Coordinate coordinate, unsigned axis)
{
    return coordinate * 3 + axis;
}

static bool follows_warps(const KernelWalk *walk)
{
    return walk->uniformity->convergence->group != AMONG_BLOCK;
}

static uint32_t shape_volume(ThreadExtents shape)
{
    return (uint32_t)shape.extents[0] * shape.extents[1] * shape.extents[2];
}

static bool warps_straddle_rows(const KernelWalk *walk)
{
    return follows_warps(walk) && walk->kernel->block[0] && shape_volume(walk->state.shape) > WARP_SIZE;
}

/* Only a power of two stays a divisor when a value wraps. Other sizes need `block_multiples` for that. */
static bool rows_are_split(const KernelWalk *walk)
{
    const uint32_t *block = walk->kernel->block;
    return !follows_warps(walk) && block[0] > WARP_SIZE && (block[0] & (block[0] - 1)) == 0 && block[2] == 1;
}

/* Narrows a coordinate's fact by what conditions have shown about it. */
static Fact with_knowledge(const KernelWalk *walk, Fact fact, Coordinate coordinate, unsigned axis)
{
    const AbstractValue *knowledge = table_get(walk->state.coordinates, coordinate_key(coordinate, axis));
    Fact narrowed = fact;
    return fact_simplify(knowledge && fact_meet(&narrowed, &knowledge->fact) ? narrowed : fact,
                         walk->state.shape);
}

static Fact named(Fact fact, AffineSymbol symbol, unsigned axis)
{
    fact.symbol = symbol;
    fact.symbol_axis = (uint8_t)axis;
    return fact;
}

static Fact block_size(const KernelWalk *walk, unsigned axis)
{
    const Function *kernel = walk->kernel;
    Fact size =
        fact_between(1, kernel->maximum_threads ? wide_min(kernel->maximum_threads, LIMIT_BLOCK_THREADS)
                                                : LIMIT_BLOCK_THREADS);
    if (kernel->block[0])
        size = fact_constant(kernel->block[axis]);
    else if (walk->uniformity->convergence->group == AMONG_USUAL_WARP && axis == 0)
        fact_set_congruence(&size, WARP_SIZE, 0);
    size.above_thread = 1U << axis;
    /* `block_multiples` takes the strides to run along the block's own axes. */
    size.block_multiples = warps_straddle_rows(walk) || rows_are_split(walk) ? 0 : 1U << axis;
    return with_knowledge(walk, named(size, SYMBOL_BLOCK_SIZE, axis), COORDINATE_BLOCK_SIZE, axis);
}

static Fact grid_size(const KernelWalk *walk, unsigned axis)
{
    Fact size = fact_between(1, MAXIMUM_GLOBAL_SIZE / block_size(walk, axis).range.low);
    return with_knowledge(walk, named(size, SYMBOL_GRID_SIZE, axis), COORDINATE_GRID_SIZE, axis);
}

static Fact block_index(const KernelWalk *walk, unsigned axis)
{
    Fact index = fact_between(0, grid_size(walk, axis).range.high - 1);
    return with_knowledge(walk, named(index, SYMBOL_BLOCK, axis), COORDINATE_BLOCK, axis);
}

static Fact thread_index(const KernelWalk *walk, unsigned axis)
{
    Wide size = block_size(walk, axis).range.high, extent = walk->state.shape.extents[axis];
    Fact index = fact_between(0, size - 1);
    index.strides[axis] = 1;
    fact_set_congruence(&index, extent >= size ? 0 : extent, 0);
    index.block_multiples = extent >= size ? AXIS_ALL : 0;
    if (axis == 0 && warps_straddle_rows(walk)) {
        index.strides[1] = -size;
        index.strides[2] = -size * walk->kernel->block[1];
        fact_set_congruence(&index, WARP_SIZE, 0);
        index.block_multiples = 0;
    } else if (axis == 0 && rows_are_split(walk)) {
        index.strides[2] = WARP_SIZE;
        fact_set_congruence(&index, 0, 0);
        index.block_multiples = 0;
    }
    return with_knowledge(walk, named(index, SYMBOL_THREAD, axis), COORDINATE_THREAD, axis);
}

static Fact global_index(const KernelWalk *walk, unsigned axis)
{
    Fact block = block_index(walk, axis), size = block_size(walk, axis), thread = thread_index(walk, axis);
    Fact origin = fact_multiply(&block, &size);
    return with_knowledge(walk, fact_add(&origin, &thread), COORDINATE_GLOBAL, axis);
}

static Fact lane_index(const KernelWalk *walk)
{
    Fact lane = fact_between(0, WARP_SIZE - 1);
    const uint16_t *extents = walk->state.shape.extents;
    bool rows_are_warps = fact_factor(block_size(walk, 0)) % WARP_SIZE == 0;
    if (warps_straddle_rows(walk) || rows_are_split(walk)) {
        lane.strides[0] = 1;
        fact_set_congruence(&lane, 0, 0);
    } else if ((extents[0] <= WARP_SIZE && extents[1] == 1 && extents[2] == 1) ||
               (walk->kernel->block[0] && shape_volume(walk->state.shape) <= WARP_SIZE)) {
        lane.strides[0] = 1;
        lane.strides[1] = extents[0];
        lane.strides[2] = extents[0] * extents[1];
        fact_set_congruence(&lane, 0, 0);
    } else {
        lane.base_axes = rows_are_warps ? AXIS_X : AXIS_ALL;
    }
    return with_knowledge(walk, lane, COORDINATE_LANE, 0);
}

static Fact coordinate_fact(const KernelWalk *walk, Coordinate coordinate, unsigned axis)
{
    switch (coordinate) {
    case COORDINATE_THREAD:
        return thread_index(walk, axis);
    case COORDINATE_BLOCK:
        return block_index(walk, axis);
    case COORDINATE_BLOCK_SIZE:
        return block_size(walk, axis);
    case COORDINATE_GRID_SIZE:
        return grid_size(walk, axis);
    case COORDINATE_GLOBAL:
        return global_index(walk, axis);
    default:
        return lane_index(walk);
    }
}

Fact walk_coordinate(KernelWalk *walk, const Expression *coordinate)
{
    Fact fact = coordinate_fact(walk, coordinate->coordinate, coordinate->axis);
    if (fact_axes(&fact))
        fact.cause = walk_divergence_source(walk, coordinate).cause;
    return fact;
}

/* The extents of the threads of one warp. Without a declared block, rows are taken to be whole warps. Where
 * warps do not tile the block, they are the 32 lanes and every row that a warp may span. */
static ThreadExtents warp_shape(const uint32_t block[3])
{
    ThreadExtents shape = {{WARP_SIZE, 1, 1}};
    uint32_t left = WARP_SIZE;
    for (unsigned axis = 0; block[0] && axis < 3; axis++) {
        bool is_outermost = (axis > 0 || block[1] == 1) && (axis > 1 || block[2] == 1);
        bool is_cut = left && (block[axis] % left == 0 || (is_outermost && block[axis] > left));
        uint32_t extent = is_cut ? left : block[axis];
        shape.extents[axis] = (uint16_t)extent;
        left = left % extent == 0 ? left / extent : 0;
    }
    if (shape_volume(shape) <= WARP_SIZE)
        return shape;
    const bool spans_planes = block[0] * block[1] % WARP_SIZE != 0;
    return (ThreadExtents){{WARP_SIZE, (uint16_t)block[1], (uint16_t)(spans_planes ? block[2] : 1)}};
}

static void update_shape(KernelWalk *walk)
{
    const uint32_t *block = walk->kernel->block;
    if (follows_warps(walk) && (block[0] || walk->uniformity->convergence->group == AMONG_USUAL_WARP))
        walk->state.shape = warp_shape(block);
    else if (rows_are_split(walk))
        walk->state.shape =
            (ThreadExtents){{WARP_SIZE, (uint16_t)block[1], (uint16_t)(block[0] / WARP_SIZE)}};
    else
        for (unsigned axis = 0; axis < 3; axis++)
            walk->state.shape.extents[axis] = (uint16_t)block_size(walk, axis).range.high;
}

void walk_start_launch(KernelWalk *walk)
{
    walk->state.coordinates = table_empty(coordinate_key(COORDINATE_LANE, 0) + 1);
    update_shape(walk);
}

bool walk_narrow_coordinate(KernelWalk *walk, const Expression *coordinate, const Fact *knowledge)
{
    Fact before = coordinate_fact(walk, coordinate->coordinate, coordinate->axis), after = before;
    if (!fact_meet(&after, knowledge))
        return false;
    if (fact_equal(&before, &after))
        return true;
    fact_fold_strides(&after, AXIS_ALL);
    table_put(&walk->budget, &walk->state.coordinates,
              coordinate_key(coordinate->coordinate, coordinate->axis),
              value_allocate(&walk->budget, (AbstractValue){.fact = after}));
    if (coordinate->coordinate == COORDINATE_BLOCK_SIZE)
        update_shape(walk);
    return true;
}

bool walk_is_one_warp(const KernelWalk *walk)
{
    return follows_warps(walk) || shape_volume(walk->state.shape) <= WARP_SIZE;
}
