/* Loop fission, for loops that keep more sums than there are registers.
 *
 * A thread of a tiled matrix product updates a whole patch of results in each trip. As vectors those would
 * live on the stack. A loop with no effects can be run more than once, so each copy computes a few of its
 * results, chosen to have their operands in common. Dead-node removal then cuts each copy down to those.
 *
 * Precondition of split-loop: the loop has one LEAVE, and the rest of its body is pure nodes and loads that
 * are not volatile. Every copy then makes the same trips and reads the same values.
 */
#include "codegen/cpu/ssa/copier.h"
#include "codegen/cpu/ssa/gangs.h"

enum { GROUP = 8, MOST_IN_REGISTERS = 10, MOST_RESULTS = 128, LARGEST_BODY = 800 };
/* These costs are roughly in instructions. */
enum { SPILL_COST = 3, SHUFFLED_LOAD_COST = 4, CALL_COST = 20 };

typedef struct {
    const SsaNode *loop;
    /* Indexed by serial: the latest group that needs the node, and the latest query that has counted it. */
    uint32_t *groups, *queries;
    uint32_t group, query;
} Splitter;

static unsigned own_cost(const SsaNode *node)
{
    if (node->opcode == OP_LOAD) {
        int32_t stride = node_operand(node, 0)->strides[ACROSS_THREADS];
        return node->count * (!stride || stride == (int64_t)node->type->size ? 1 : SHUFFLED_LOAD_COST);
    }
    if (!node_is_pure(node) || node->strides[ACROSS_THREADS] != STRIDE_IRREGULAR)
        return 0;
    return node->opcode == OP_BUILTIN && node->builtin >= BUILTIN_SQRT ? CALL_COST : 1;
}

static unsigned visit_needs(Splitter *splitter, const SsaNode *node, bool joins)
{
    if (node->parent != splitter->loop || splitter->groups[node->serial] == splitter->group ||
        splitter->queries[node->serial] == splitter->query)
        return 0;
    splitter->queries[node->serial] = splitter->query;
    if (joins)
        splitter->groups[node->serial] = splitter->group;
    unsigned cost = own_cost(node);
    for (size_t index = 0; index < node->operands.count; index++)
        cost += visit_needs(splitter, node_operand(node, index), joins);
    return cost;
}

/* Returns what the result would add to the cost of the current group. With `joins`, adds it to the group. */
static unsigned added_cost(Splitter *splitter, const SsaNode *result, bool joins)
{
    splitter->query++;
    return visit_needs(splitter, result, joins);
}

/* Reorders the results so that each GROUP in a row have many operands in common. Returns the total cost. */
static unsigned form_groups(Splitter *splitter, SsaNodeList *results)
{
    unsigned total = 0;
    for (size_t next = 0; next < results->count; next++) {
        splitter->group += next % GROUP == 0;
        size_t best = next;
        unsigned least = UINT32_MAX;
        for (size_t index = next; index < results->count; index++) {
            unsigned cost = added_cost(splitter, results->items[index], false);
            best = cost < least ? index : best;
            least = cost < least ? cost : least;
        }
        SsaNode *chosen = results->items[best];
        for (; best > next; best--)
            results->items[best] = results->items[best - 1];
        total += added_cost(splitter, results->items[next] = chosen, true);
    }
    return total;
}

static bool can_split(const SsaNode *loop)
{
    if (loop->opcode != OP_LOOP || loop->axes || loop->leaves.count != 1 ||
        loop->results.count <= MOST_IN_REGISTERS || loop->results.count > MOST_RESULTS ||
        loop->body.count > LARGEST_BODY)
        return false;
    for (size_t index = 0; index < loop->body.count; index++) {
        const SsaNode *node = loop->body.items[index];
        if ((node->opcode > OP_COMPONENT && node->opcode != OP_LEAVE) ||
            (node->opcode == OP_LOAD && node->is_volatile))
            return false;
    }
    return true;
}

static bool gains_from_splitting(Splitter *splitter, SsaNode *loop)
{
    unsigned pressure = count_nodes(&(SsaNodeList){&loop, 1, 1}).pressure, whole = 0;
    if (pressure <= MOST_IN_REGISTERS)
        return false;
    splitter->loop = loop;
    splitter->group++;
    for (size_t index = 0; index < loop->results.count; index++)
        whole += added_cost(splitter, loop->results.items[index], true);
    return form_groups(splitter, &loop->results) < whole + SPILL_COST * (pressure - MOST_IN_REGISTERS);
}

/* A copy of the loop that takes over its last group of results. */
static SsaNode *split_off(ThreadProgram *program, SsaNode *loop)
{
    count_rewrite(program, REWRITE_SPLIT_LOOP);
    Copier copier = {program, {0}};
    SsaNode *copy = begin_copy(&copier, loop);
    copy->body = copy_nodes(&copier, &loop->body);
    LIST_PUSH(program->context, &copy->leaves, latest_copy(&copier, loop->leaves.items[0]));
    end_copy(&copier, copy, loop);
    do {
        SsaNode *result = loop->results.items[--loop->results.count];
        result->operands.items[0] = latest_copy(&copier, node_operand(result, 0));
        LIST_PUSH(program->context, &copy->results, result);
    } while (loop->results.count % GROUP);
    return copy;
}

static void rewrite_sequence(ThreadProgram *program, Splitter *splitter, SsaNodeList *nodes)
{
    SsaNodeList output = {0};
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        program->span = node->span;
        if (can_split(node) && gains_from_splitting(splitter, node)) {
            while (node->results.count > GROUP)
                LIST_PUSH(program->context, &output, split_off(program, node));
        } else if (node_is_compound(node)) {
            rewrite_sequence(program, splitter, &node->body);
            rewrite_sequence(program, splitter, &node->otherwise);
        }
        LIST_PUSH(program->context, &output, node);
    }
    *nodes = output;
}

void split_high_pressure_loops(ThreadProgram *program)
{
    Splitter splitter = {.groups = NEW_ARRAY(program->context, uint32_t, program->node_count),
                         .queries = NEW_ARRAY(program->context, uint32_t, program->node_count)};
    rewrite_sequence(program, &splitter, &program->body);
}
