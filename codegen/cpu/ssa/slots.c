/* Building static single assignment form without a control-flow graph.
 *
 * A slot holds the node that a variable has at the point of translation. Writes are logged, so that a branch
 * can undo its first arm and then MERGE whatever either arm changed. A loop is told beforehand which slots it
 * may change, and carries those; its other writes are undone at its end. So no slot ever holds a node that is
 * out of scope.
 *
 * Precondition of flatten-branch: every node of both arms is pure, or is a load that repeat-load allows. Pure
 * nodes never trap, and their ranges do not depend on the condition.
 *
 * Precondition of repeat-load: the load is not volatile, and the sequence around the branch already holds a
 * load of the same type whose address is the same arithmetic on the same nodes. Every thread that reaches the
 * branch has made that load. The repeat is of one scalar, since a wider load has COMPONENTs, which are not
 * pure.
 *
 * Precondition of merge-as-select: both values are leaves or were made before the branch, so they can be read
 * after it.
 *
 * Precondition of bypass-loop: a carried slot holds its CARRIED node at every LEAVE and at the end of the
 * body. A flag holds at every LEAVE what it held before the loop.
 */
#include "codegen/cpu/ssa/translator.h"

/* Arms that cost no more than this together run for every thread, with a SELECT in place of a branch. */
enum { SPECULATION_BUDGET = 24 };
enum { LOOKBEHIND = 32, DEEPEST_COMPARISON = 8 };

ScalarSlot *slot_create(Translator *translator, const Type *type, SsaNode *value)
{
    ScalarSlot *slot = NEW(translator->program->context, ScalarSlot);
    slot->type = type;
    slot->value = value;
    return slot;
}

static SsaNode *or_undefined(ThreadProgram *program, SsaNode *value, const Type *type)
{
    return value ? value : node_create(program, OP_UNDEFINED, type, 0, NULL);
}

SsaNode *slot_read(Translator *translator, const ScalarSlot *slot)
{
    return or_undefined(translator->program, slot->value, slot->type);
}

void slot_write(Translator *translator, ScalarSlot *slot, SsaNode *value)
{
    if (node_same(slot->value, value))
        return;
    LIST_PUSH(translator->program->context, &translator->changes, (SlotWrite){slot, slot->value, value});
    slot->value = value;
}

bool branch_open(Translator *translator, OpenBranch *branch, SsaNode *condition)
{
    ThreadProgram *program = translator->program;
    *branch = (OpenBranch){.condition = condition, .outer = program->sequence};
    if (condition->opcode == OP_CONSTANT)
        return node_equals(condition, 1);
    branch->node = node_create(program, OP_IF, NULL, 1, &condition);
    branch->first_change = translator->changes.count;
    program->sequence = &branch->node->body;
    return true;
}

/* Undoes the writes from number `first` on. Returns their net effect on each slot, and stamps those slots. */
static SlotWriteList undo_changes(Translator *translator, size_t first)
{
    SlotWriteList net = {0};
    translator->stamp++;
    while (translator->changes.count > first) {
        SlotWrite change = translator->changes.items[--translator->changes.count];
        if (change.slot->stamp != translator->stamp)
            LIST_PUSH(translator->program->context, &net, change);
        change.slot->stamp = translator->stamp;
        change.slot->value = change.before;
    }
    return net;
}

bool branch_otherwise(Translator *translator, OpenBranch *branch)
{
    branch->is_in_otherwise = true;
    if (!branch->node)
        return node_equals(branch->condition, 0);
    branch->taken = undo_changes(translator, branch->first_change);
    translator->program->sequence = &branch->node->otherwise;
    return true;
}

static bool is_same_integer(const SsaNode *left, const SsaNode *right, unsigned depth)
{
    if (node_same(left, right))
        return true;
    if (left->opcode != right->opcode || left->type != right->type || depth == DEEPEST_COMPARISON)
        return false;
    if (left->opcode == OP_COORDINATE)
        return left->coordinate == right->coordinate && left->axis == right->axis;
    bool is_same = left->opcode == OP_CONVERT || node_is_binary(left, right->operation);
    for (size_t index = 0; is_same && index < left->operands.count; index++)
        is_same = is_same_integer(node_operand(left, index), node_operand(right, index), depth + 1);
    return is_same;
}

/* As in `a[i] < x || a[i] == x`. Every thread has just made this load, so none can fault on it. */
static bool repeats_load(const SsaNode *node, const SsaNodeList *before)
{
    if (node->opcode != OP_LOAD || node->is_volatile)
        return false;
    for (size_t back = 1; back <= before->count && back <= LOOKBEHIND; back++) {
        const SsaNode *earlier = before->items[before->count - back];
        if (earlier->opcode > OP_COMPONENT)
            return false;
        if (earlier->opcode == OP_LOAD && earlier->type == node->type &&
            is_same_integer(node_operand(earlier, 0), node_operand(node, 0), 0))
            return true;
    }
    return false;
}

static unsigned speculation_cost(const SsaNodeList *arm, const SsaNodeList *before)
{
    unsigned cost = 0;
    for (size_t index = 0; index < arm->count && cost <= SPECULATION_BUDGET; index++) {
        const SsaNode *node = arm->items[index];
        bool is_call = node->opcode == OP_BUILTIN && node->builtin >= BUILTIN_SQRT;
        bool is_division =
            node_is_binary(node, OPERATION_DIVIDE) || node_is_binary(node, OPERATION_REMAINDER);
        bool is_safe = node_is_pure(node) || repeats_load(node, before);
        cost += !is_safe || is_call ? SPECULATION_BUDGET + 1 : is_division ? 8 : 1;
    }
    return cost;
}

static bool is_known_before(const SsaNode *value, const SsaNode *compound)
{
    return node_is_leaf(value) || value->serial < compound->serial;
}

static void merge_slot(Translator *translator, SsaNode *branch, bool is_flat, ScalarSlot *slot,
                       SsaNode *taken, SsaNode *other)
{
    ThreadProgram *program = translator->program;
    if (node_same(taken, other)) {
        slot_write(translator, slot, taken);
        return;
    }
    SsaNode *arms[] = {or_undefined(program, taken, slot->type), or_undefined(program, other, slot->type)};
    if (is_flat || (is_known_before(arms[0], branch) && is_known_before(arms[1], branch))) {
        if (!is_flat)
            count_rewrite(program, REWRITE_MERGE_AS_SELECT);
        slot_write(translator, slot, node_select(program, node_operand(branch, 0), arms[0], arms[1]));
        return;
    }
    SsaNode *merge = node_create(program, OP_MERGE, slot->type, 2, arms);
    LIST_PUSH(program->context, &branch->results, merge);
    slot_write(translator, slot, merge);
}

static void speculate(ThreadProgram *program, const SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count; index++) {
        if (nodes->items[index]->opcode == OP_LOAD)
            count_rewrite(program, REWRITE_REPEAT_LOAD);
        LIST_PUSH(program->context, program->sequence, nodes->items[index]);
    }
}

void branch_close(Translator *translator, OpenBranch *branch)
{
    ThreadProgram *program = translator->program;
    SsaNode *node = branch->node;
    if (!node)
        return;
    if (!branch->is_in_otherwise)
        branch_otherwise(translator, branch);
    SlotWriteList other = undo_changes(translator, branch->first_change);
    program->sequence = branch->outer;

    bool is_flat =
        speculation_cost(&node->body, branch->outer) + speculation_cost(&node->otherwise, branch->outer) <=
        SPECULATION_BUDGET;
    if (is_flat) {
        count_rewrite(program, REWRITE_FLATTEN_BRANCH);
        speculate(program, &node->body);
        speculate(program, &node->otherwise);
    } else {
        LIST_PUSH(program->context, program->sequence, node);
    }

    Map taken = {0};
    for (size_t index = 0; index < branch->taken.count; index++) {
        SlotWrite *change = &branch->taken.items[index];
        if (change->slot->stamp == translator->stamp)
            map_put(program->context, &taken, change->slot, change);
        else
            merge_slot(translator, node, is_flat, change->slot, change->after, change->slot->value);
    }
    for (size_t index = 0; index < other.count; index++) {
        ScalarSlot *slot = other.items[index].slot;
        const SlotWrite *both = map_get(&taken, slot);
        merge_slot(translator, node, is_flat, slot, both ? both->after : slot->value,
                   other.items[index].after);
    }
}

static ScalarSlot *result_slot(const OpenLoop *loop, size_t index)
{
    return index < loop->slots.count ? loop->slots.items[index]
                                     : loop->flags.items[index - loop->slots.count];
}

void loop_open(Translator *translator, OpenLoop *loop)
{
    ThreadProgram *program = translator->program;
    SsaNode *node = loop->node = node_append(program, OP_LOOP, NULL, 0, NULL);
    loop->outer = program->sequence;
    loop->first_change = translator->changes.count;
    program->sequence = &node->body;
    for (size_t index = 0; index < loop->slots.count; index++) {
        ScalarSlot *slot = loop->slots.items[index];
        SsaNode *first = slot_read(translator, slot);
        SsaNode *carried = node_create(program, OP_CARRIED, slot->type, 2, (SsaNode *[]){first, first});
        LIST_PUSH(program->context, &node->carried, carried);
        slot_write(translator, slot, carried);
    }
    for (size_t index = 0; index < loop->slots.count + loop->flags.count; index++)
        LIST_PUSH(program->context, &node->results,
                  node_create(program, OP_RESULT, result_slot(loop, index)->type, 0, NULL));
}

void loop_leave_if(Translator *translator, OpenLoop *loop, SsaNode *condition)
{
    ThreadProgram *program = translator->program;
    if (node_equals(condition, 0))
        return;
    SsaNode *leave = node_append(program, OP_LEAVE, NULL, 1, &condition);
    leave->index = (uint32_t)loop->node->leaves.count;
    LIST_PUSH(program->context, &loop->node->leaves, leave);
    for (size_t index = 0; index < loop->node->results.count; index++)
        LIST_PUSH(program->context, &loop->node->results.items[index]->operands,
                  slot_read(translator, result_slot(loop, index)));
    for (size_t index = 0; index < loop->flags.count; index++)
        slot_write(translator, loop->flags.items[index], node_integer(program, TYPE_BOOL, 0));
}

static bool is_always(const SsaNode *result, const SsaNode *value)
{
    for (size_t index = 0; index < result->operands.count; index++)
        if (!node_same(node_operand(result, index), value))
            return false;
    return true;
}

void loop_close(Translator *translator, OpenLoop *loop)
{
    const SsaNode *node = loop->node;
    translator->program->sequence = loop->outer;
    for (size_t index = 0; index < node->carried.count; index++)
        node->carried.items[index]->operands.items[1] = slot_read(translator, loop->slots.items[index]);
    /* Slots that are not carried were written too. A helper's are used again by its next call. */
    undo_changes(translator, loop->first_change);
    for (size_t index = 0; index < node->results.count; index++) {
        ScalarSlot *slot = result_slot(loop, index);
        SsaNode *result = node->results.items[index];
        const SsaNode *carried = index < node->carried.count ? node->carried.items[index] : NULL;
        if (carried ? node_operand(carried, 1) == carried && is_always(result, carried)
                    : is_always(result, slot->value))
            count_rewrite(translator->program, REWRITE_BYPASS_LOOP);
        else
            slot_write(translator, slot, result);
    }
}
