/* Sharing cells, and placing them in the frame.
 *
 * Cutting gives every value a cell of its own, so a value that goes round a loop or through a branch is
 * copied from cell to cell, for each thread. The two cells of a copy are merged, and the copy is removed,
 * unless they interfere. This is a register allocator's coalescing, with regions for instructions: a thread
 * makes all of a region's RESTOREs before any of its SAVEs.
 *
 * Precondition of share-cell: neither cell is uniform, and no region saves in either while the other is live
 * after it, which means that some path through the block's control restores the other before saving in it.
 */
#include "codegen/cpu/ssa/program.h"

/* A region, or a place where the block's paths join. */
typedef struct FlowPoint FlowPoint;
typedef LIST_OF(FlowPoint *) FlowPointList;

struct FlowPoint {
    FlowPointList predecessors;
    /* Each flag is true if it equals the number of the current search, so none needs clearing. */
    uint32_t is_visited, saves_live_cell, saves_other_cell;
};

typedef struct {
    BarrierCell *replacement; /* the cell that this one has been merged into, or NULL */
    FlowPointList readers, writers;
} CellUses;

typedef struct {
    ThreadProgram *program;
    CellUses *uses; /* indexed by a cell's number */
    SsaNodeList regions;
    FlowPoint *exit; /* the exit of the innermost loop */
    uint32_t search;
    FlowPointList pending; /* the search's worklist: the cell is live on entry to these */
} CellAllocator;

static FlowPoint *new_point(const CellAllocator *allocator, FlowPoint *predecessor)
{
    FlowPoint *point = NEW(allocator->program->context, FlowPoint);
    if (predecessor)
        LIST_PUSH(allocator->program->context, &point->predecessors, predecessor);
    return point;
}

static void note_uses(const CellAllocator *allocator, const SsaNodeList *nodes, FlowPoint *point)
{
    for (size_t index = 0; index < nodes->count; index++) {
        const SsaNode *node = nodes->items[index];
        if (node->opcode != OP_RESTORE && node->opcode != OP_SAVE)
            continue;
        CellUses *uses = &allocator->uses[node->cell->number];
        LIST_PUSH(allocator->program->context, node->opcode == OP_SAVE ? &uses->writers : &uses->readers,
                  point);
    }
}

/* Adds the nodes to the flow graph after `point`. Returns the point where they end. */
static FlowPoint *trace_control(CellAllocator *allocator, const SsaNodeList *nodes, FlowPoint *point)
{
    Context *context = allocator->program->context;
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        if (node->opcode == OP_REGION) {
            point = new_point(allocator, point);
            note_uses(allocator, &node->imports, point);
            note_uses(allocator, &node->body, point);
            LIST_PUSH(context, &allocator->regions, node);
        } else if (node->opcode == OP_IF) {
            FlowPoint *join = new_point(allocator, trace_control(allocator, &node->body, point));
            LIST_PUSH(context, &join->predecessors, trace_control(allocator, &node->otherwise, point));
            point = join;
        } else if (node->opcode == OP_LOOP) {
            FlowPoint *top = new_point(allocator, point), *outer_exit = allocator->exit;
            point = allocator->exit = new_point(allocator, NULL);
            LIST_PUSH(context, &top->predecessors, trace_control(allocator, &node->body, top));
            allocator->exit = outer_exit;
        } else if (node->opcode == OP_LEAVE) {
            LIST_PUSH(context, &allocator->exit->predecessors, point);
        }
    }
    return point;
}

/* Whether `other` is written while `live` is live. The search goes backwards from each reader of `live`, as
 * far as its writers. */
static bool is_overwritten(CellAllocator *allocator, const CellUses *live, const CellUses *other)
{
    Context *context = allocator->program->context;
    const uint32_t search = ++allocator->search;
    for (size_t index = 0; index < live->writers.count; index++)
        live->writers.items[index]->saves_live_cell = search;
    for (size_t index = 0; index < other->writers.count; index++)
        other->writers.items[index]->saves_other_cell = search;

    FlowPointList *pending = &allocator->pending;
    pending->count = 0;
    for (size_t index = 0; index < live->readers.count; index++)
        LIST_PUSH(context, pending, live->readers.items[index]);
    while (pending->count) {
        const FlowPointList *predecessors = &pending->items[--pending->count]->predecessors;
        for (size_t index = 0; index < predecessors->count; index++) {
            FlowPoint *point = predecessors->items[index];
            if (point->saves_other_cell == search)
                return true;
            if (point->is_visited != search && point->saves_live_cell != search)
                LIST_PUSH(context, pending, point);
            point->is_visited = search;
        }
    }
    return false;
}

static BarrierCell *final_cell(const CellAllocator *allocator, BarrierCell *cell)
{
    while (allocator->uses[cell->number].replacement)
        cell = allocator->uses[cell->number].replacement;
    return cell;
}

static void move_points(Context *context, FlowPointList *to, const FlowPointList *from)
{
    for (size_t index = 0; index < from->count; index++)
        LIST_PUSH(context, to, from->items[index]);
}

static bool is_copy(const SsaNode *node)
{
    return node->opcode == OP_SAVE && node_operand(node, 0)->opcode == OP_RESTORE;
}

/* Uniform cells are left alone: LLVM keeps them in registers, and the flow graph omits their uses by barriers
 * and by the block's control. */
static void coalesce(CellAllocator *allocator, const SsaNode *copy)
{
    BarrierCell *source = final_cell(allocator, node_operand(copy, 0)->cell),
                *target = final_cell(allocator, copy->cell);
    CellUses *kept = &allocator->uses[source->number], *merged = &allocator->uses[target->number];
    if (source == target || source->is_uniform || target->is_uniform ||
        is_overwritten(allocator, kept, merged) || is_overwritten(allocator, merged, kept))
        return;
    count_rewrite(allocator->program, REWRITE_SHARE_CELL);
    merged->replacement = source;
    move_points(allocator->program->context, &kept->readers, &merged->readers);
    move_points(allocator->program->context, &kept->writers, &merged->writers);
}

/* Gives the nodes their final cells, places those in the frame, and removes copies of a cell to itself. */
static void place_cells(const CellAllocator *allocator, SsaNodeList *nodes)
{
    ThreadProgram *program = allocator->program;
    size_t kept = 0;
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        if (node->opcode == OP_RESTORE || node->opcode == OP_SAVE) {
            BarrierCell *cell = node->cell = final_cell(allocator, node->cell);
            if (!cell->is_uniform && !cell->offset) {
                cell->offset = program->frame_bytes;
                program->frame_bytes += align_up(cell->type->size, sizeof(uint32_t));
            }
        }
        if (!is_copy(node) || node_operand(node, 0)->cell != node->cell)
            nodes->items[kept++] = node;
    }
    nodes->count = kept;
}

void allocate_cells(ThreadProgram *program)
{
    CellAllocator allocator = {.program = program,
                               .uses = NEW_ARRAY(program->context, CellUses, program->cell_count)};
    trace_control(&allocator, &program->body, new_point(&allocator, NULL));
    for (size_t region = 0; region < allocator.regions.count; region++) {
        const SsaNodeList *body = &allocator.regions.items[region]->body;
        for (size_t index = 0; index < body->count; index++)
            if (is_copy(body->items[index]))
                coalesce(&allocator, body->items[index]);
    }
    for (size_t region = 0; region < allocator.regions.count; region++) {
        place_cells(&allocator, &allocator.regions.items[region]->imports);
        place_cells(&allocator, &allocator.regions.items[region]->body);
    }
}
