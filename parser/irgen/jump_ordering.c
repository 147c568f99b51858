/* The second step of jumps.c: orders each block so that every jump goes forward.
 *
 * The statements of a block are the nodes of a flow graph. They are laid out in reverse postorder, and each
 * cycle becomes a loop, whose jumps back now lead to the end of its body. What is never reached is dropped.
 *
 * Needs:  every label is in a block that encloses its jumps.
 * Gives: forward jumps only, or an error for a cycle with two entries.
 */
#include "parser/irgen/structurer.h"

typedef struct {
    FlowNode *from, *to;
    JumpSite *site; /* NULL if the statement falls through to the next. */
} FlowEdge;

typedef LIST_OF(FlowNode *) FlowNodeList;

/* A node for each statement of one block. The last node is the block's end. */
typedef struct {
    FlowNode *nodes, *end, *current;
    FlowNodeList preorder, postorder;
} FlowGraph;

/* What one search of the graph finds out about a node. */
typedef struct {
    LIST_OF(FlowEdge) entries; /* The incoming edges, starting with the one that the search took, if any. */
    size_t first, last;        /* The range of preorder numbers, from 1, of the node and its descendants. */
    FlowNode *header; /* The header of the innermost loop around the node, other than one that it heads. */
    FlowNode *collapsed_into; /* Like `header`, but path-compressed to lead quickly to the outermost loop. */
    Statement *loop;          /* The loop that this node is the header of, or NULL. */
    Label *latch;             /* The end of that loop's body. */
} SearchFacts;

struct FlowNode {
    FlowGraph *graph;
    Statement *statement; /* NULL for a label, and for the test that has become a loop's condition */
    Label *label;
    Span span;
    bool is_reached;
    LIST_OF(FlowEdge) jumps;
    FlowNode *successor; /* NULL if control cannot pass its end */
    FlowNode *shortcut;  /* Caches destination(). */
    SearchFacts found;
};

static bool descends_from(const FlowNode *node, const FlowNode *ancestor)
{
    return ancestor->found.first <= node->found.first && node->found.first <= ancestor->found.last;
}

static bool order_block(Structurer *structurer, Block *block);

static bool order_arm(Structurer *structurer, Block *arm, bool is_reached)
{
    if (!is_reached)
        *arm = (Block){0};
    return is_reached && order_block(structurer, arm);
}

/* Adds the statement's live jumps to the graphs of their labels. Returns whether control can pass its end. */
static bool order_statement(Structurer *structurer, Statement *statement)
{
    JumpSite *site = site_of(structurer, statement);
    if (site) {
        FlowNode *to = site->target->node, *from = to->graph->current;
        LIST_PUSH(structurer->context, &from->jumps, (FlowEdge){from, to, site});
        return false;
    }
    bool completes = true, has_default = false;
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        return order_block(structurer, &statement->body);
    case STATEMENT_IF:
        completes = order_arm(structurer, &statement->body, may_be(statement->value, true));
        return order_arm(structurer, &statement->otherwise, may_be(statement->value, false)) || completes;
    case STATEMENT_LOOP:
        if (!statement->tests_last && !may_be(statement->value, true)) {
            *statement = (Statement){.kind = STATEMENT_BLOCK, .span = statement->span};
            return true;
        }
        completes = order_block(structurer, &statement->body);
        completes = order_arm(structurer, &statement->step, completes);
        return may_be(statement->value, false) && (completes || !statement->tests_last);
    case STATEMENT_SWITCH:
        for (size_t index = 0; index < statement->cases.count; index++) {
            completes = order_block(structurer, &statement->cases.items[index].body);
            has_default |= statement->cases.items[index].is_default;
        }
        return completes || !has_default;
    default:
        return statement->kind != STATEMENT_RETURN;
    }
}

static void discover(Structurer *structurer, FlowGraph *graph, FlowNode *node)
{
    LIST_PUSH(structurer->context, &graph->preorder, node);
    node->found.first = graph->preorder.count;
    if (node->is_reached)
        return;
    node->is_reached = true;
    graph->current = node;
    if (node != graph->end && (!node->statement || order_statement(structurer, node->statement)))
        node->successor = node + 1;
}

/* Depth first, and without recursion, since a block may be long. A statement's successor is tried last, so
 * that reverse postorder keeps the two together. */
static void search(Structurer *structurer, FlowGraph *graph)
{
    LIST_OF(size_t) tried = {0};
    FlowNode *node = graph->nodes;
    discover(structurer, graph, node);
    LIST_PUSH(structurer->context, &tried, 0);
    while (tried.count) {
        size_t index = LIST_LAST(&tried)++, count = node->jumps.count;
        if (index > count || (index == count && !node->successor)) {
            node->found.last = graph->preorder.count;
            if (node != graph->end)
                LIST_PUSH(structurer->context, &graph->postorder, node);
            if (--tried.count)
                node = node->found.entries.items[0].from;
            continue;
        }
        FlowEdge edge =
            index < count ? node->jumps.items[count - 1 - index] : (FlowEdge){node, node->successor, NULL};
        LIST_PUSH(structurer->context, &edge.to->found.entries, edge);
        if (!edge.to->found.first) {
            discover(structurer, graph, node = edge.to);
            LIST_PUSH(structurer->context, &tried, 0);
        }
    }
}

static const JumpSite *goto_into(const FlowNode *node)
{
    for (size_t index = 0; index < node->found.entries.count; index++)
        if (node->found.entries.items[index].site && node->found.entries.items[index].site->is_goto)
            return node->found.entries.items[index].site;
    return NULL;
}

/* Chooses the `goto` at which to report a loop that is entered both at `header` and by `entry`. If neither is
 * a `goto`, one led to them or closes the loop, since only a `goto` to a label of this block can make its
 * flow irreducible. */
static const JumpSite *blame(const FlowNode *header, const FlowEdge *entry)
{
    const FlowGraph *graph = header->graph;
    const JumpSite *site = entry->site && entry->site->is_goto ? entry->site : goto_into(header);
    for (const FlowNode *node = entry->from; !site && !descends_from(header, node);
         node = node->found.entries.items[0].from)
        site = goto_into(node);
    for (size_t index = 0; !site; index++)
        site = goto_into(graph->preorder.items[(header->found.first + index) % graph->preorder.count]);
    return site;
}

static FlowNode *outermost(FlowNode *node)
{
    for (; node->found.collapsed_into; node = node->found.collapsed_into)
        if (node->found.collapsed_into->found.collapsed_into)
            node->found.collapsed_into = node->found.collapsed_into->found.collapsed_into;
    return node;
}

static void add_to_loop(Structurer *structurer, FlowNode *header, FlowNode *node, FlowNodeList *members)
{
    node = outermost(node);
    if (node != header) {
        node->found.header = node->found.collapsed_into = header;
        LIST_PUSH(structurer->context, members, node);
    }
}

/* Tarjan's test for reducibility. From the inside out, a loop is what leads back to its header; if any of
 * that does not descend from the header, there is another way in, which is returned. */
static const FlowEdge *find_loop(Structurer *structurer, FlowNode *header)
{
    FlowNodeList members = {0};
    for (size_t index = 0; index < header->found.entries.count; index++) {
        const FlowEdge *edge = &header->found.entries.items[index];
        if (!descends_from(edge->from, header))
            continue;
        if (!header->found.loop) {
            header->found.loop = ir_statement(structurer->module, STATEMENT_LOOP, header->span);
            header->found.latch = new_label(structurer, header->span);
        }
        if (edge->site)
            edge->site->target = header->found.latch;
        add_to_loop(structurer, header, edge->from, &members);
    }
    while (members.count) {
        const FlowNode *member = members.items[--members.count];
        for (size_t index = 0; index < member->found.entries.count; index++) {
            const FlowEdge *edge = &member->found.entries.items[index];
            if (!descends_from(edge->from, header))
                return edge;
            add_to_loop(structurer, header, edge->from, &members);
        }
    }
    return NULL;
}

/* Returns NULL, or else a loop's second entry and its `header`. */
static const FlowEdge *find_loops(Structurer *structurer, FlowGraph *graph, FlowNode **header)
{
    search(structurer, graph);
    const FlowEdge *entry = NULL;
    for (size_t index = graph->preorder.count; !entry && index-- > 0;)
        entry = find_loop(structurer, *header = graph->preorder.items[index]);
    return entry;
}

/* Where control goes at once from a jump, or from a label that marks no statement but a jump; else NULL. */
static FlowNode *passes_to(const Structurer *structurer, FlowNode *node)
{
    if (node->statement)
        return node->jumps.count && site_of(structurer, node->statement) ? node->jumps.items[0].to : NULL;
    FlowNode *next = node->successor;
    return next && (!next->statement || passes_to(structurer, next)) ? next : NULL;
}

/* The first node from this one on that does something, or that closes a cycle which does nothing. */
static FlowNode *destination(const Structurer *structurer, FlowNode *start)
{
    FlowNode *node = start, *next;
    for (; !node->shortcut && (next = passes_to(structurer, node)); node = next)
        node->shortcut = node;
    FlowNode *end = node->shortcut ? node->shortcut : node;
    for (node = start; node != end && node->shortcut == node; node = passes_to(structurer, node))
        node->shortcut = end;
    return end;
}

static Label *label_for(Structurer *structurer, FlowNode *node, Span span)
{
    if (!node->label)
        node->label = new_label(structurer, span);
    return node->label;
}

/* A second entry may lead to the first with nothing done on the way, as a jump to the end of a `while` does.
 * This is a last resort, since it also merges nested loops that begin at one point. */
static void bypass_idle_nodes(Structurer *structurer, FlowGraph *graph)
{
    for (size_t index = 0; index < graph->preorder.count; index++)
        destination(structurer, graph->preorder.items[index]);
    for (size_t index = 0; index < graph->preorder.count; index++) {
        FlowNode *node = graph->preorder.items[index];
        if (node->successor && node->successor->shortcut)
            node->successor = node->successor->shortcut;
        for (size_t number = 0; number < node->jumps.count; number++) {
            FlowEdge *edge = &node->jumps.items[number];
            if (edge->to->shortcut)
                edge->to = edge->to->shortcut;
            edge->site->target = label_for(structurer, edge->to, edge->site->statement->span);
        }
        node->found = (SearchFacts){0};
    }
    graph->preorder.count = graph->postorder.count = 0;
}

static bool find_loops_or_refuse(Structurer *structurer, FlowGraph *graph)
{
    FlowNode *header;
    const FlowEdge *entry = find_loops(structurer, graph, &header);
    if (!entry)
        return true;
    const JumpSite *site = blame(header, entry);
    bypass_idle_nodes(structurer, graph);
    if (!find_loops(structurer, graph, &header))
        return true;
    Diagnostic *error = diagnose(structurer->context, DIAGNOSTIC_UNSUPPORTED, site->statement->span,
                                 "this 'goto' makes a loop with two entries (irreducible control flow), "
                                 "which is not supported");
    diagnostic_note(structurer->context, error, NO_SPAN,
                    "enter the loop at one place, and let a flag skip what the first trip must not do");
    structurer->has_failed = true;
    return false;
}

/* Adds a jump for a node that fell through to a successor which no longer follows it. */
static void jump_to_successor(Structurer *structurer, const FlowNode *node, Block *output)
{
    FlowNode *next = node->successor;
    Span span = node->span;
    append_jump(structurer, output,
                descends_from(node, next) ? next->found.latch : label_for(structurer, next, span), span);
}

/* If the only way back is a plain `if (c) goto header;`, the loop is a `do`. */
static void take_trailing_test(Structurer *structurer, const FlowNode *header, Block *output)
{
    const FlowEdge *back = NULL;
    for (size_t index = 0; index < header->found.entries.count; index++) {
        if (!descends_from(header->found.entries.items[index].from, header))
            continue;
        if (back)
            return;
        back = &header->found.entries.items[index];
    }
    FlowNode *node = back && back->site ? back->from : NULL;
    const Statement *test = node && node->successor && node->found.header == header ? node->statement : NULL;
    if (!test || test->kind != STATEMENT_IF || test->otherwise.count || test->body.count != 1 ||
        test->body.items[0] != back->site->statement)
        return;
    header->found.loop->tests_last = true;
    header->found.loop->value = test->value;
    jump_to_successor(structurer, node, output);
    node->statement = NULL;
    node->successor = NULL;
}

static void arrange(Structurer *structurer, const FlowGraph *graph, Block *block)
{
    Module *module = structurer->module;
    for (size_t index = graph->postorder.count; index-- > 0;) {
        FlowNode *node = graph->postorder.items[index];
        const FlowNode *next = index ? graph->postorder.items[index - 1] : graph->end;
        Block *output = node->found.header ? &node->found.header->found.loop->body : block;
        if (node->label)
            ir_append(module, output, node->label->statement);
        if (node->statement)
            ir_append(module, output, node->statement);
        if (node->found.loop) {
            ir_append(module, output, node->found.loop);
            take_trailing_test(structurer, node, output);
            output = &node->found.loop->body;
        }
        if (node->successor &&
            (next != node->successor || next->found.header != (node->found.loop ? node : node->found.header)))
            jump_to_successor(structurer, node, output);
    }
    for (const FlowNode *node = graph->nodes; node != graph->end; node++)
        if (node->found.loop)
            ir_append(module, &node->found.loop->body, node->found.latch->statement);
    if (graph->end->label)
        ir_append(module, block, graph->end->label->statement);
}

/* Marks the top of the block as the place to which its variables can be hoisted. */
static void make_home(Structurer *structurer, const Block *block, Block *output)
{
    Block *home = NULL;
    for (size_t index = 0; index < block->count; index++) {
        const Statement *statement = block->items[index];
        if (statement->kind != STATEMENT_DECLARE)
            continue;
        if (!home) {
            Statement *mark = ir_statement(structurer->module, STATEMENT_BLOCK, statement->span);
            home = NEW(structurer->context, Block);
            map_put(structurer->context, &structurer->homes, ir_append(structurer->module, output, mark),
                    home);
        }
        Local *local = NEW(structurer->context, Local);
        local->home = home;
        map_put(structurer->context, &structurer->locals, statement->variable, local);
    }
}

/* Returns whether control can reach the block's end. A label that ends the block stays there. */
static bool order_block(Structurer *structurer, Block *block)
{
    if (!block->count)
        return true;
    FlowGraph *graph = NEW(structurer->context, FlowGraph);
    graph->nodes = NEW_ARRAY(structurer->context, FlowNode, block->count + 1);
    graph->end = graph->nodes + block->count - (label_of(structurer, LIST_LAST(block)) != NULL);
    for (size_t index = 0; index < block->count; index++) {
        FlowNode *node = &graph->nodes[index];
        node->graph = graph;
        node->span = block->items[index]->span;
        node->label = label_of(structurer, block->items[index]);
        if (node->label)
            node->label->node = node;
        else
            node->statement = block->items[index];
    }
    if (find_loops_or_refuse(structurer, graph)) {
        Block output = {0};
        make_home(structurer, block, &output);
        arrange(structurer, graph, &output);
        *block = output;
    }
    return graph->end->is_reached;
}

bool order_jumps_forward(Structurer *structurer, Block *body)
{
    order_block(structurer, body);
    return !structurer->has_failed;
}
