/* Cutting the program at its barriers.
 *
 * Afterwards the top of the program is run once for the block. It holds only REGIONs, BARRIERs, and the IFs,
 * LOOPs and LEAVEs around barriers, whose conditions are RESTOREs of uniform cells. A region reads no node of
 * another: it recomputes index arithmetic, and gets any other value from a cell that the value's own region
 * SAVEs. All of that comes first, in `imports`, so a region may overwrite a cell that it reads.
 *
 * Precondition of recompute: the node is pure, and has one value in whatever gang it is made. Its operands
 * are imported in turn, and a cell among them still holds what the node read, because every path from an
 * operand's definition to a use of the node passes the node.
 *
 * Precondition of hoist-uniform: the node is pure, and each of its operands is a leaf, an import or a node
 * that has been hoisted. Only a node with no axes is made before the loop over gangs.
 */
#include "codegen/cpu/ssa/program.h"

enum { DEEPEST_RECOMPUTATION = 24 };

typedef struct {
    SsaNode *region;   /* the region that computes the node; NULL for a value of the block's control */
    SsaNode **sources; /* its operands, before they became that region's copies */
    BarrierCell *cell; /* its cell, once some other region needs it */
    SsaNode *importer; /* the last region that needed it */
    SsaNode *copy;     /* its copy in `importer` */
    SsaNode *same_as;  /* for a RESULT of a loop with one LEAVE, the value that it stands for */
    unsigned depth;    /* the depth of the arithmetic that recomputes it; 0 if it must be saved */
    bool is_hoisted;   /* it has been moved to its region's imports */
} NodePlacement;

typedef struct {
    ThreadProgram *program;
    NodePlacement *placements; /* indexed by serial, for the nodes that were there before the cut */
    SsaNodeList *output;
    SsaNode *region; /* the open one, if any */
} Cutter;

static void cut_sequence(Cutter *cutter, const SsaNodeList *nodes);

static NodePlacement *placement_of(const Cutter *cutter, const SsaNode *node)
{
    return &cutter->placements[node->serial];
}

static SsaNode *resolve(const Cutter *cutter, SsaNode *node)
{
    return node->opcode == OP_RESULT && placement_of(cutter, node)->same_as
               ? placement_of(cutter, node)->same_as
               : node;
}

static BarrierCell *new_cell(Cutter *cutter, const Type *type, bool is_uniform)
{
    BarrierCell *cell = NEW(cutter->program->context, BarrierCell);
    *cell = (BarrierCell){.type = type, .is_uniform = is_uniform, .number = cutter->program->cell_count++};
    return cell;
}

static void add_save(Cutter *cutter, SsaNode *region, BarrierCell *cell, SsaNode *value)
{
    SsaNode *save = node_create(cutter->program, OP_SAVE, NULL, 1, &value);
    save->cell = cell;
    save->span = value->span;
    LIST_PUSH(cutter->program->context, &region->body, save);
}

static BarrierCell *cell_of(Cutter *cutter, SsaNode *node)
{
    NodePlacement *placement = placement_of(cutter, node);
    if (!placement->cell) {
        placement->cell = new_cell(cutter, node->type, !node->axes);
        if (placement->region)
            add_save(cutter, placement->region, placement->cell, node);
    }
    return placement->cell;
}

static SsaNode *restore(Cutter *cutter, BarrierCell *cell)
{
    SsaNode *node = node_create(cutter->program, OP_RESTORE, cell->type, 0, NULL);
    node->cell = cell;
    return node;
}

static SsaNode *open_region(Cutter *cutter)
{
    if (!cutter->region) {
        cutter->region = node_create(cutter->program, OP_REGION, NULL, 0, NULL);
        LIST_PUSH(cutter->program->context, cutter->output, cutter->region);
    }
    return cutter->region;
}

/* Returns a node with the same value that the open region can read. */
static SsaNode *import(Cutter *cutter, SsaNode *node)
{
    SsaNode *region = open_region(cutter);
    node = resolve(cutter, node);
    if (node_is_leaf(node) || placement_of(cutter, node)->region == region)
        return node;
    NodePlacement *placement = placement_of(cutter, node);
    if (placement->importer == region)
        return placement->copy;

    SsaNode *copy;
    if (placement->depth) {
        count_rewrite(cutter->program, REWRITE_RECOMPUTE);
        copy = node_copy(cutter->program, node, placement->sources);
        for (size_t index = 0; index < copy->operands.count; index++)
            copy->operands.items[index] = import(cutter, node_operand(copy, index));
    } else {
        copy = restore(cutter, cell_of(cutter, node));
        copy->axes = node->axes;
        copy->range = node->range;
        copy->span = node->span;
    }
    LIST_PUSH(cutter->program->context, &region->imports, copy);
    placement->importer = region;
    return placement->copy = copy;
}

static unsigned recomputation_depth(const Cutter *cutter, const SsaNode *node)
{
    if (!node_is_pure(node) || type_is_floating(node->type))
        return 0;
    unsigned depth = 1;
    for (size_t index = 0; index < node->operands.count; index++) {
        const SsaNode *operand = resolve(cutter, node_operand(node, index));
        unsigned own = node_is_leaf(operand) ? 0 : placement_of(cutter, operand)->depth;
        if (type_is_floating(operand->type) || (!own && operand->axes && !node_is_leaf(operand)))
            return 0;
        depth = own + 1 > depth ? own + 1 : depth;
    }
    return depth <= DEEPEST_RECOMPUTATION ? depth : 0;
}

static void assign_to_region(SsaNode *node, void *data)
{
    Cutter *cutter = data;
    NodePlacement *placement = placement_of(cutter, node);
    placement->region = cutter->region;
    placement->depth = recomputation_depth(cutter, node);
    placement->sources = node->operands.items;
}

static void import_operands(SsaNode *node, void *data)
{
    Cutter *cutter = data;
    SsaNode **operands = NEW_ARRAY(cutter->program->context, SsaNode *, node->operands.count);
    for (size_t index = 0; index < node->operands.count; index++)
        operands[index] = import(cutter, node_operand(node, index));
    node->operands = (SsaNodeList){operands, node->operands.count, node->operands.count};
}

/* Uniform arithmetic on imports is hoisted among them, so that it is done once and can bound the loop over
 * gangs. */
static bool can_hoist(const Cutter *cutter, const SsaNode *node)
{
    for (size_t index = 0; index < node->operands.count; index++) {
        const NodePlacement *placement = placement_of(cutter, node_operand(node, index));
        if (placement->region == cutter->region && !placement->is_hoisted)
            return false;
    }
    return node_is_pure(node) && !node->axes;
}

static void add_to_region(Cutter *cutter, SsaNode *node)
{
    SsaNode *region = open_region(cutter);
    SsaNodeList alone = {&node, 1, 1};
    bool is_hoisted = placement_of(cutter, node)->is_hoisted = can_hoist(cutter, node);
    if (is_hoisted)
        count_rewrite(cutter->program, REWRITE_HOIST_UNIFORM);
    nodes_visit(&alone, assign_to_region, cutter);
    nodes_visit(&alone, import_operands, cutter);
    LIST_PUSH(cutter->program->context, is_hoisted ? &region->imports : &region->body, node);
}

/* Saves operand number `edge` of each of `joins` in that join's cell. */
static void save_edge(Cutter *cutter, const SsaNodeList *joins, size_t edge)
{
    for (size_t index = 0; index < joins->count; index++) {
        SsaNode *join = joins->items[index], *value = node_operand(join, edge);
        if (value->opcode != OP_UNDEFINED) {
            value = import(cutter, value);
            add_save(cutter, cutter->region, cell_of(cutter, join), value);
        }
    }
}

/* Ends the open region, and adds a node that runs once for the whole block. */
static void add_control(Cutter *cutter, SsaNode *node)
{
    if (node->operands.count) {
        BarrierCell *cell = new_cell(cutter, type_scalar(TYPE_BOOL), true);
        SsaNode *condition = import(cutter, node_operand(node, 0));
        add_save(cutter, cutter->region, cell, condition);
        node->operands.items[0] = restore(cutter, cell);
    }
    LIST_PUSH(cutter->program->context, cutter->output, node);
    cutter->region = NULL;
}

static void cut_part(Cutter *cutter, SsaNode *compound, SsaNodeList *part)
{
    SsaNodeList nodes = *part, *outer = cutter->output;
    *part = (SsaNodeList){0};
    cutter->output = part;
    cut_sequence(cutter, &nodes);
    if (compound->opcode == OP_IF)
        save_edge(cutter, &compound->results, part == &compound->otherwise);
    else
        save_edge(cutter, &compound->carried, 1);
    cutter->output = outer;
    cutter->region = NULL;
}

static void cut_leave(Cutter *cutter, SsaNode *leave)
{
    const SsaNode *loop = leave->parent;
    if (loop->leaves.count > 1)
        save_edge(cutter, &loop->results, leave->index);
    for (size_t index = 0; loop->leaves.count == 1 && index < loop->results.count; index++)
        placement_of(cutter, loop->results.items[index])->same_as =
            resolve(cutter, node_operand(loop->results.items[index], 0));
    add_control(cutter, leave);
}

static void cut_control(Cutter *cutter, SsaNode *node)
{
    if (node->opcode == OP_LEAVE) {
        cut_leave(cutter, node);
    } else if (node->opcode == OP_BARRIER) {
        node->cell = node->type->kind == TYPE_VOID ? NULL : cell_of(cutter, node);
        add_control(cutter, node);
    } else {
        save_edge(cutter, &node->carried, 0);
        add_control(cutter, node);
        cut_part(cutter, node, &node->body);
        if (node->opcode == OP_IF)
            cut_part(cutter, node, &node->otherwise);
    }
}

static void cut_sequence(Cutter *cutter, const SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count; index++) {
        cutter->program->span = nodes->items[index]->span;
        if (nodes->items[index]->holds_barrier)
            cut_control(cutter, nodes->items[index]);
        else
            add_to_region(cutter, nodes->items[index]);
    }
}

void cut_into_regions(ThreadProgram *program)
{
    SsaNodeList nodes = program->body;
    program->body = (SsaNodeList){0};
    Cutter cutter = {.program = program,
                     .placements = NEW_ARRAY(program->context, NodePlacement, program->node_count),
                     .output = &program->body};
    cut_sequence(&cutter, &nodes);
}
