/* Sequences, branches, loops and cells: which threads run a node, and how values pass between them. */
#include "tests/cpu/evaluator/evaluator.h"

#include "codegen/cpu/ssa/print.h"
#include "support/diagnostics.h"
#include "support/limits.h"

typedef struct {
    uint16_t ids[LIMIT_BLOCK_THREADS];
    uint32_t count;
} ThreadList;

_Noreturn void evaluator_fail(const Evaluator *evaluator, const SsaNode *node, uint32_t thread,
                              const char *fault)
{
    diagnose_fatal(evaluator->context, DIAGNOSTIC_INTERNAL, node->span,
                   "after stage '%s', %s in thread %u: %s", evaluator->stage, fault, thread,
                   node_text(evaluator->context, node));
}

static Column allocated(const Evaluator *evaluator, Column *column, size_t scalars)
{
    if (!column->words)
        *column = (Column){NEW_ARRAY(evaluator->context, Word, scalars * evaluator->thread_count),
                           NEW_ARRAY(evaluator->context, bool, evaluator->thread_count)};
    return *column;
}

Column column_of(Evaluator *evaluator, const SsaNode *node)
{
    Column *own = &evaluator->columns[node->serial];
    const bool is_due = node_is_leaf(node) && (!own->words || node->opcode == OP_COORDINATE);
    const Column column = allocated(evaluator, own, node->opcode == OP_LOAD ? node->count : 1);
    for (uint32_t thread = 0; is_due && thread < evaluator->thread_count; thread++)
        column.words[thread] = leaf_value(evaluator, node, thread);
    return column;
}

const Word *sound_operand(Evaluator *evaluator, const SsaNode *node, size_t index, Threads threads)
{
    const Column column = column_of(evaluator, node_operand(node, index));
    FOR_THREADS (thread, threads)
        if (column.is_poison[thread])
            evaluator_fail(evaluator, node, thread, "signed arithmetic has overflowed");
    return column.words;
}

static void copy_column(Column target, Column source, Threads threads)
{
    FOR_THREADS (thread, threads) {
        target.words[thread] = source.words[thread];
        target.is_poison[thread] = source.is_poison[thread];
    }
}

static Column cell_column(const Evaluator *evaluator, const BarrierCell *cell)
{
    return allocated(evaluator, &evaluator->cells[cell->number], 1);
}

/* All the joins take their operands at once, since one may be another's. */
static void take_edge(Evaluator *evaluator, const SsaNodeList *joins, size_t edge, Threads threads)
{
    for (size_t index = 0; index < joins->count; index++) {
        const SsaNode *join = joins->items[index];
        copy_column(allocated(evaluator, &evaluator->incoming[join->serial], 1),
                    column_of(evaluator, node_operand(join, edge)), threads);
    }
    for (size_t index = 0; index < joins->count; index++)
        copy_column(column_of(evaluator, joins->items[index]),
                    evaluator->incoming[joins->items[index]->serial], threads);
}

static void check_joins(Evaluator *evaluator, const SsaNodeList *joins, Threads threads)
{
    for (size_t index = 0; index < joins->count; index++)
        check_facts(evaluator, joins->items[index], threads);
}

static Threads threads_of(const ThreadList *list)
{
    return (Threads){list->ids, list->count};
}

static void run_node(Evaluator *evaluator, const SsaNode *node, Threads threads);

/* Parts the threads by the node's condition: those for which it is false come first. */
static void decide(Evaluator *evaluator, const SsaNode *node, Threads threads, ThreadList parts[2])
{
    if (evaluator->is_cut && node->holds_barrier)
        run_node(evaluator, node_operand(node, 0), threads);
    const Word *condition = sound_operand(evaluator, node, 0, threads);
    parts[0].count = parts[1].count = 0;
    FOR_THREADS (thread, threads) {
        ThreadList *part = &parts[condition[thread] != 0];
        part->ids[part->count++] = (uint16_t)thread;
    }
    if (node->holds_barrier && parts[0].count && parts[1].count)
        evaluator_fail(evaluator, node, parts[1].ids[0], "control around a barrier diverges");
}

static void run_nodes(Evaluator *evaluator, const SsaNodeList *nodes, Threads threads)
{
    for (size_t index = 0; index < nodes->count && threads.count; index++)
        run_node(evaluator, nodes->items[index], threads);
}

static void run_branch(Evaluator *evaluator, const SsaNode *branch, Threads threads)
{
    ThreadList parts[2];
    decide(evaluator, branch, threads, parts);
    for (size_t arm = 0; arm < 2; arm++) {
        run_nodes(evaluator, arm ? &branch->otherwise : &branch->body, threads_of(&parts[!arm]));
        take_edge(evaluator, &branch->results, arm, threads_of(&parts[!arm]));
    }
    check_joins(evaluator, &branch->results, threads);
}

static void run_loop(Evaluator *evaluator, const SsaNode *loop, Threads threads)
{
    ThreadList parts[2]; /* no thread is moved later in the first, so it can be parted in place */
    Threads staying = threads;
    for (size_t edge = 0; staying.count; edge = 1) {
        take_edge(evaluator, &loop->carried, edge, staying);
        check_joins(evaluator, &loop->carried, staying);
        for (size_t index = 0; index < loop->body.count && staying.count; index++) {
            const SsaNode *node = loop->body.items[index];
            if (node->opcode != OP_LEAVE) {
                run_node(evaluator, node, staying);
                continue;
            }
            decide(evaluator, node, staying, parts);
            take_edge(evaluator, &loop->results, node->index, threads_of(&parts[1]));
            staying = threads_of(&parts[0]);
        }
    }
    check_joins(evaluator, &loop->results, threads);
}

static void save(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Column value = column_of(evaluator, node_operand(node, 0));
    FOR_THREADS (thread, threads)
        if (node->cell->is_uniform && value.words[thread] != value.words[threads.ids[0]])
            evaluator_fail(evaluator, node, thread, "a uniform cell gets a second value");
    copy_column(cell_column(evaluator, node->cell), value, threads);
}

static void pass_barrier(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Column votes = node->cell ? cell_column(evaluator, node->cell) : column_of(evaluator, node);
    FOR_THREADS (thread, threads)
        votes.words[thread] = evaluator->votes;
    evaluator->votes = 0;
}

static void count_votes(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Word *condition = sound_operand(evaluator, node, 0, threads);
    FOR_THREADS (thread, threads)
        evaluator->votes += condition[thread];
}

/* Fences, printf and assert change no buffer. */
static void act(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    if (builtin_row(node->builtin)->effect == EFFECT_ATOMIC)
        evaluate_atomic(evaluator, node, threads);
    else if (builtin_row(node->builtin)->effect == EFFECT_WARP && node->operands.count)
        evaluate_warp_operation(evaluator, node, threads);
}

static void run_node(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    static void (*const runners[])(Evaluator *, const SsaNode *, Threads) = {
        [OP_LOAD] = evaluate_load,   [OP_IF] = run_branch, [OP_LOOP] = run_loop,
        [OP_STORE] = evaluate_store, [OP_ACTION] = act,    [OP_VOTE] = count_votes,
        [OP_BARRIER] = pass_barrier, [OP_SAVE] = save,
    };
    if (node->opcode == OP_REGION) {
        evaluator->is_cut = true;
        run_nodes(evaluator, &node->imports, threads);
        run_nodes(evaluator, &node->body, threads);
    } else if (node->opcode == OP_RESTORE) {
        copy_column(column_of(evaluator, node), cell_column(evaluator, node->cell), threads);
    } else {
        (runners[node->opcode] ? runners[node->opcode] : evaluate_pure)(evaluator, node, threads);
    }
    if (node->type->kind != TYPE_VOID)
        check_facts(evaluator, node, threads);
}

void evaluate_program(const ThreadProgram *program, const char *stage, const Launch *launch)
{
    Context *context = program->context;
    Evaluator evaluator = {.context = context,
                           .program = program,
                           .launch = launch,
                           .stage = stage,
                           .thread_count = launch->block[0] * launch->block[1] * launch->block[2],
                           .columns = NEW_ARRAY(context, Column, program->node_count),
                           .incoming = NEW_ARRAY(context, Column, program->node_count),
                           .cells = NEW_ARRAY(context, Column, program->cell_count)};
    allocate_memory(&evaluator);
    ThreadList all = {.count = evaluator.thread_count};
    for (uint32_t thread = 0; thread < all.count; thread++)
        all.ids[thread] = (uint16_t)thread;
    uint32_t *block = evaluator.block;
    for (block[2] = 0; block[2] < launch->grid[2]; block[2]++) {
        for (block[1] = 0; block[1] < launch->grid[1]; block[1]++) {
            for (block[0] = 0; block[0] < launch->grid[0]; block[0]++) {
                scramble_block_memory(&evaluator);
                run_nodes(&evaluator, &program->body, threads_of(&all));
            }
        }
    }
}
