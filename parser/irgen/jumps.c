/* `goto`, turned into the IR's structured statements.
 *
 * A statement keeps its shape unless a jump enters it, so threads meet again where the source has them meet.
 * No code is copied. `break` and `continue` are taken as jumps too, since a new loop may come between one
 * and its target.
 *
 * 1. Open each statement that a jump enters. Every label is then in a block that encloses its jumps.
 * 2. Order each block as a flow graph of its statements. Cycles become loops, so every jump goes forward.
 * 3. Merge the labels that mark one point, and drop the jumps that go nowhere.
 * 4. Lower each jump to a `break` or to the arms of an `if`, or else to a flag that guards what it skips.
 * 5. Hoist the declarations that no longer enclose their uses.
 *
 * Needs:  a body that would be valid IR if the jumps did nothing.
 * Gives:  valid IR, or an error for a cycle with two entries.
 * Misses: a path is known to be dead only if its condition is a plain constant. Labels past MOST_FLAGS share
 *         one variable, so the divergence check takes the jumps to all of them to vary if one does.
 */
#include "parser/irgen/jumps.h"

#include "ir/build.h"
#include "ir/query.h"
#include "support/diagnostics.h"
#include "support/limits.h"

enum {
    MOST_FLAGS = 16,             /* in use at once, which bounds the size of a guard */
    BY_NUMBER = 1 << MOST_FLAGS, /* in Flags, the one integer that serves all further labels */
    MOST_NESTED_ARMS = 8,        /* made of skipped statements; flags then keep the rest flat */
    LONGEST_ARM = 200,           /* in statements, which bounds the search for its end */
};

typedef struct Node Node;
typedef struct Label Label;

/* Of positions, which number the statements from 1 in the order of the text. */
typedef struct {
    uint32_t first, last;
} Extent;

static const Extent NOWHERE = {UINT32_MAX, 0};

struct Label {
    Statement *statement;
    uint32_t position;
    Extent sites;
    Node *node;
    Label *merged_into;
    unsigned depth;  /* the loops and switches around it */
    Variable *flag;  /* holds true, or the label's position, while a thread is on its way here */
    unsigned slot;   /* the flag's bit in Flags */
    Span first_jump; /* that set the flag */
};

typedef struct {
    Statement *statement;
    Label *target;
    uint32_t position;
    bool is_goto, is_continue; /* as the user wrote it */
} Site;

typedef struct {
    Block *home; /* the declarations hoisted to the top of its original block */
    bool is_in_scope, has_left_home, is_hoisted;
} Local;

typedef uint32_t Flags;

typedef struct {
    Module *module;
    Context *context;
    Map labels, sites, homes; /* an empty BLOCK -> the Label, Site or hoisted Block that it stands for */
    Map locals;               /* Variable -> Local */
    uint32_t position;
    unsigned nesting, nested_arms;
    const Label *slots[MOST_FLAGS + 1];
    Variable *number;
    size_t numbered_labels; /* that jumps have named and the lowering has not yet reached */
    bool has_failed;
} Structurer;

static Label *label_of(const Structurer *structurer, const Statement *statement)
{
    return map_get(&structurer->labels, statement);
}

static Site *site_of(const Structurer *structurer, const Statement *statement)
{
    return map_get(&structurer->sites, statement);
}

static Label *new_label(Structurer *structurer, Span span)
{
    Label *label = NEW(structurer->context, Label);
    *label = (Label){.statement = ir_statement(structurer->module, STATEMENT_BLOCK, span), .sites = NOWHERE};
    map_put(structurer->context, &structurer->labels, label->statement, label);
    return label;
}

static Site *new_site(Structurer *structurer, Statement *statement, Label *target)
{
    Site *site = NEW(structurer->context, Site);
    *site = (Site){.statement = statement, .target = target};
    map_put(structurer->context, &structurer->sites, statement, site);
    return site;
}

static Site *append_jump(Structurer *structurer, Block *block, Label *target, Span span)
{
    Module *module = structurer->module;
    return new_site(structurer, ir_append(module, block, ir_statement(module, STATEMENT_BLOCK, span)),
                    target);
}

static bool is_jump(const Structurer *structurer, const Statement *statement)
{
    return statement->kind == STATEMENT_RETURN || site_of(structurer, statement);
}

/* A missing condition holds. */
static bool may_be(const Expression *condition, bool truth)
{
    if (!condition)
        return truth;
    return condition->kind != EXPRESSION_CONSTANT || (condition->constant.bits != 0) == truth;
}

static Extent join(Extent left, Extent right)
{
    return (Extent){left.first < right.first ? left.first : right.first,
                    left.last > right.last ? left.last : right.last};
}

static void number_statement(Statement *statement, void *data)
{
    Structurer *structurer = data;
    uint32_t position = ++structurer->position;
    Label *label = label_of(structurer, statement);
    Site *site = site_of(structurer, statement);
    if (label)
        label->position = position;
    if (site) {
        site->position = position;
        site->target->sites = join(site->target->sites, (Extent){position, position});
    }
}

static void number_statements(Structurer *structurer, const Block *body)
{
    visit_block(body, &(Visitor){.statement = number_statement, .data = structurer});
    structurer->position = 0;
}

static void descend(Structurer *structurer, Span span)
{
    if (++structurer->nesting > LIMIT_NESTING)
        diagnose_fatal(structurer->context, DIAGNOSTIC_LIMIT, span,
                       "the statements that replace 'goto' nest too deeply: the limit is %d", LIMIT_NESTING);
}

/* ---- 1. Opening the statements that jumps enter ---- */

/* For some statements: the sites of their labels, and the labels of their sites. */
typedef struct {
    Extent sources, targets;
} Traffic;

typedef struct {
    Label *break_to, *continue_to;
} Exits;

/* Whether the extent reaches outside the statements that have been read since `start`. */
static bool reaches_outside(const Structurer *structurer, Extent extent, uint32_t start)
{
    return extent.first <= start || extent.last > structurer->position;
}

static void open_loop(Structurer *structurer, const Statement *loop, Label *end, Block *output)
{
    Module *module = structurer->module;
    Label *head = new_label(structurer, loop->span);
    ir_append(module, output, head->statement);
    if (may_be(loop->value, false) && !loop->tests_last)
        append_jump(structurer, &ir_append(module, output, ir_if(module, loop->value))->otherwise, end,
                    loop->value->span);
    ir_append_block(module, output, &loop->body);
    ir_append_block(module, output, &loop->step);
    if (may_be(loop->value, false) && loop->tests_last)
        output = &ir_append(module, output, ir_if(module, loop->value))->body;
    append_jump(structurer, output, head, loop->span);
}

/* Moves an arm or a case to `moved`, and leaves a jump to it. Returns whether the next case must follow. */
static bool move_arm(Structurer *structurer, const Statement *choice, Block *arm, Label *end, Block *moved)
{
    Label *start = new_label(structurer, choice->span);
    bool falls = choice->kind == STATEMENT_SWITCH && !(arm->count && is_jump(structurer, LIST_LAST(arm)));
    if (!moved->count)
        append_jump(structurer, moved, end, choice->span);
    ir_append(structurer->module, moved, start->statement);
    ir_append_block(structurer->module, moved, arm);
    if (!falls)
        append_jump(structurer, moved, end, choice->span);
    *arm = (Block){0};
    append_jump(structurer, arm, start, choice->span);
    return falls;
}

static void open_block(Structurer *structurer, Block *block, Exits exits, Traffic *traffic);

/* Afterwards a label follows the statement, and another ends the body of a loop. */
static void open_compound(Structurer *structurer, Statement *statement, Exits exits, Block *output,
                          Traffic *traffic)
{
    Module *module = structurer->module;
    bool is_loop = statement->kind == STATEMENT_LOOP, is_opened = false, falls = false;
    Label *end = new_label(structurer, statement->span);
    if (is_loop || statement->kind == STATEMENT_SWITCH)
        exits.break_to = end;
    if (is_loop)
        exits.continue_to = new_label(structurer, statement->span);
    Block moved = {0}, *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++) {
        uint32_t start = structurer->position;
        Traffic inner = {NOWHERE, NOWHERE};
        open_block(structurer, part, exits, &inner);
        *traffic = (Traffic){join(traffic->sources, inner.sources), join(traffic->targets, inner.targets)};
        bool is_entered = reaches_outside(structurer, inner.sources, start);
        /* A step may not be left either. */
        if (is_loop || statement->kind == STATEMENT_BLOCK)
            is_opened |=
                is_entered || (part == &statement->step && reaches_outside(structurer, inner.targets, start));
        else if (is_entered || falls)
            falls = move_arm(structurer, statement, part, end, &moved);
    }
    if (is_loop)
        ir_append(module, &statement->body, exits.continue_to->statement);
    if (!is_opened)
        ir_append(module, output, statement);
    else if (is_loop)
        open_loop(structurer, statement, end, output);
    else
        ir_append_block(module, output, &statement->body);
    ir_append_block(module, output, &moved);
    ir_append(module, output, end->statement);
}

static void open_block(Structurer *structurer, Block *block, Exits exits, Traffic *traffic)
{
    Block output = {0};
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        const Label *label = label_of(structurer, statement);
        const Site *site = site_of(structurer, statement);
        structurer->position++;
        if (label) {
            traffic->sources = join(traffic->sources, label->sites);
            ir_append(structurer->module, &output, label->statement);
        } else if (site) {
            uint32_t target = site->target->position;
            traffic->targets = join(traffic->targets, (Extent){target, target});
            ir_append(structurer->module, &output, statement);
        } else if (statement->kind == STATEMENT_BREAK) {
            append_jump(structurer, &output, exits.break_to, statement->span);
        } else if (statement->kind == STATEMENT_CONTINUE) {
            append_jump(structurer, &output, exits.continue_to, statement->span)->is_continue = true;
        } else if (!statement_block(statement, 0)) {
            ir_append(structurer->module, &output, statement);
        } else if (statement->kind != STATEMENT_BLOCK || statement->body.count) {
            open_compound(structurer, statement, exits, &output, traffic);
        }
    }
    *block = output;
}

/* ---- 2. Ordering each block ---- */

typedef struct {
    Node *from, *to;
    Site *site; /* NULL where a statement runs on into the next */
} Edge;

typedef LIST_OF(Node *) NodeList;

/* A node for each statement of one block. The last node is the block's end. */
typedef struct {
    Node *nodes, *end, *current;
    NodeList preorder, postorder;
} Graph;

/* What one search of the graph finds out about a node. */
typedef struct {
    LIST_OF(Edge) entries; /* beginning with the one that the search took, if any */
    size_t first, last;    /* the preorder numbers, from 1, of it and its descendants */
    Node *header;          /* of the innermost loop around it, not counting one that it heads */
    Node *collapsed_into;  /* the same, but shortened to lead quickly to the outermost */
    Statement *loop;       /* that it heads */
    Label *latch;          /* the end of that loop's body */
} Findings;

struct Node {
    Graph *graph;
    Statement *statement; /* NULL for a label, and for the test that has become a loop's condition */
    Label *label;
    Span span;
    bool is_reached;
    LIST_OF(Edge) jumps;
    Node *successor; /* NULL if control cannot pass its end */
    Node *shortcut;  /* see destination() */
    Findings found;
};

static bool descends_from(const Node *node, const Node *ancestor)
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
    Site *site = site_of(structurer, statement);
    if (site) {
        Node *to = site->target->node, *from = to->graph->current;
        LIST_PUSH(structurer->context, &from->jumps, (Edge){from, to, site});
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

static void discover(Structurer *structurer, Graph *graph, Node *node)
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
static void search(Structurer *structurer, Graph *graph)
{
    LIST_OF(size_t) tried = {0};
    Node *node = graph->nodes;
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
        Edge edge =
            index < count ? node->jumps.items[count - 1 - index] : (Edge){node, node->successor, NULL};
        LIST_PUSH(structurer->context, &edge.to->found.entries, edge);
        if (!edge.to->found.first) {
            discover(structurer, graph, node = edge.to);
            LIST_PUSH(structurer->context, &tried, 0);
        }
    }
}

static const Site *goto_into(const Node *node)
{
    for (size_t index = 0; index < node->found.entries.count; index++)
        if (node->found.entries.items[index].site && node->found.entries.items[index].site->is_goto)
            return node->found.entries.items[index].site;
    return NULL;
}

/* The loop is entered at `header`, and again by `entry`. Where neither is a `goto`, one led to them or closes
 * the loop; only a `goto` to a label of this block can have made its flow irreducible. */
static const Site *blame(const Node *header, const Edge *entry)
{
    const Graph *graph = header->graph;
    const Site *site = entry->site && entry->site->is_goto ? entry->site : goto_into(header);
    for (const Node *node = entry->from; !site && !descends_from(header, node);
         node = node->found.entries.items[0].from)
        site = goto_into(node);
    for (size_t index = 0; !site; index++)
        site = goto_into(graph->preorder.items[(header->found.first + index) % graph->preorder.count]);
    return site;
}

static Node *outermost(Node *node)
{
    for (; node->found.collapsed_into; node = node->found.collapsed_into)
        if (node->found.collapsed_into->found.collapsed_into)
            node->found.collapsed_into = node->found.collapsed_into->found.collapsed_into;
    return node;
}

static void add_to_loop(Structurer *structurer, Node *header, Node *node, NodeList *members)
{
    node = outermost(node);
    if (node != header) {
        node->found.header = node->found.collapsed_into = header;
        LIST_PUSH(structurer->context, members, node);
    }
}

/* Tarjan's test for reducibility. From the inside out, a loop is what leads back to its header; if any of
 * that does not descend from the header, there is another way in, which is returned. */
static const Edge *find_loop(Structurer *structurer, Node *header)
{
    NodeList members = {0};
    for (size_t index = 0; index < header->found.entries.count; index++) {
        const Edge *edge = &header->found.entries.items[index];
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
        const Node *member = members.items[--members.count];
        for (size_t index = 0; index < member->found.entries.count; index++) {
            const Edge *edge = &member->found.entries.items[index];
            if (!descends_from(edge->from, header))
                return edge;
            add_to_loop(structurer, header, edge->from, &members);
        }
    }
    return NULL;
}

/* Returns NULL, or else a loop's second entry and its `header`. */
static const Edge *find_loops(Structurer *structurer, Graph *graph, Node **header)
{
    search(structurer, graph);
    const Edge *entry = NULL;
    for (size_t index = graph->preorder.count; !entry && index-- > 0;)
        entry = find_loop(structurer, *header = graph->preorder.items[index]);
    return entry;
}

/* Where control goes at once from a jump, or from a label that marks no statement but a jump; else NULL. */
static Node *passes_to(const Structurer *structurer, Node *node)
{
    if (node->statement)
        return node->jumps.count && site_of(structurer, node->statement) ? node->jumps.items[0].to : NULL;
    Node *next = node->successor;
    return next && (!next->statement || passes_to(structurer, next)) ? next : NULL;
}

/* The first node from this one on that does something, or that closes a cycle which does nothing. */
static Node *destination(const Structurer *structurer, Node *start)
{
    Node *node = start, *next;
    for (; !node->shortcut && (next = passes_to(structurer, node)); node = next)
        node->shortcut = node;
    Node *end = node->shortcut ? node->shortcut : node;
    for (node = start; node != end && node->shortcut == node; node = passes_to(structurer, node))
        node->shortcut = end;
    return end;
}

static Label *label_for(Structurer *structurer, Node *node, Span span)
{
    if (!node->label)
        node->label = new_label(structurer, span);
    return node->label;
}

/* A second entry may lead to the first with nothing done on the way, as a jump to the end of a `while` does.
 * This is a last resort, since it also merges nested loops that begin at one point. */
static void bypass_idle_nodes(Structurer *structurer, Graph *graph)
{
    for (size_t index = 0; index < graph->preorder.count; index++)
        destination(structurer, graph->preorder.items[index]);
    for (size_t index = 0; index < graph->preorder.count; index++) {
        Node *node = graph->preorder.items[index];
        if (node->successor && node->successor->shortcut)
            node->successor = node->successor->shortcut;
        for (size_t number = 0; number < node->jumps.count; number++) {
            Edge *edge = &node->jumps.items[number];
            if (edge->to->shortcut)
                edge->to = edge->to->shortcut;
            edge->site->target = label_for(structurer, edge->to, edge->site->statement->span);
        }
        node->found = (Findings){0};
    }
    graph->preorder.count = graph->postorder.count = 0;
}

static bool find_loops_or_refuse(Structurer *structurer, Graph *graph)
{
    Node *header;
    const Edge *entry = find_loops(structurer, graph, &header);
    if (!entry)
        return true;
    const Site *site = blame(header, entry);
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

/* For a node that runs on into one that no longer follows it. */
static void jump_to_successor(Structurer *structurer, const Node *node, Block *output)
{
    Node *next = node->successor;
    Span span = node->span;
    append_jump(structurer, output,
                descends_from(node, next) ? next->found.latch : label_for(structurer, next, span), span);
}

/* If the only way back is a plain `if (c) goto header;`, the loop is a `do`. */
static void take_trailing_test(Structurer *structurer, const Node *header, Block *output)
{
    const Edge *back = NULL;
    for (size_t index = 0; index < header->found.entries.count; index++) {
        if (!descends_from(header->found.entries.items[index].from, header))
            continue;
        if (back)
            return;
        back = &header->found.entries.items[index];
    }
    Node *node = back && back->site ? back->from : NULL;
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

static void arrange(Structurer *structurer, const Graph *graph, Block *block)
{
    Module *module = structurer->module;
    for (size_t index = graph->postorder.count; index-- > 0;) {
        Node *node = graph->postorder.items[index];
        const Node *next = index ? graph->postorder.items[index - 1] : graph->end;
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
    for (const Node *node = graph->nodes; node != graph->end; node++)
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
    Graph *graph = NEW(structurer->context, Graph);
    graph->nodes = NEW_ARRAY(structurer->context, Node, block->count + 1);
    graph->end = graph->nodes + block->count - (label_of(structurer, LIST_LAST(block)) != NULL);
    for (size_t index = 0; index < block->count; index++) {
        Node *node = &graph->nodes[index];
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

/* ---- 3. Merging labels ---- */

/* `follower` is the label, if any, that control reaches from the block's end with nothing done on the way.
 * The walk goes backward, so it meets a label before its jumps. */
static void merge_labels(Structurer *structurer, Block *block, Label *follower, unsigned depth)
{
    size_t kept = block->count;
    for (size_t index = block->count; index-- > 0;) {
        Statement *statement = block->items[index];
        Label *label = label_of(structurer, statement);
        Site *site = site_of(structurer, statement);
        if (label) {
            label->merged_into = follower;
            label->sites = NOWHERE;
            label->depth = depth;
        } else if (site && site->target->merged_into) {
            site->target = site->target->merged_into;
        }
        if (label ? follower != NULL : site && site->target == follower)
            continue;
        bool is_breakable = statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH;
        Block *part;
        descend(structurer, statement->span);
        for (size_t number = 0; (part = statement_block(statement, number)); number++)
            merge_labels(structurer, part, is_breakable ? NULL : follower, depth + is_breakable);
        structurer->nesting--;
        follower = label;
        block->items[--kept] = statement;
    }
    if (kept)
        *block = (Block){block->items + kept, block->count - kept, block->count - kept};
}

/* ---- 4. Lowering the jumps ----
 *
 * Each label has a flag of its own, so a jump that only some threads take casts no doubt on a uniform one.
 * The functions here return the flags that may be set when control passes the end of what they lowered. */

/* The innermost loop or switch. */
typedef struct {
    const Label *break_to, *continue_to;
    unsigned depth;
    Flags broken_with; /* the flags that may be set at a `break` */
} Breakable;

static Expression *negation(Module *module, Expression *condition)
{
    if (condition->kind == EXPRESSION_UNARY && condition->operation == OPERATION_NOT)
        return condition->operands[0];
    return ir_unary(module, OPERATION_NOT, condition);
}

static Statement *assign_flag(Structurer *structurer, Variable *flag, int64_t value, Span span)
{
    return ir_assign(structurer->module, flag, ir_integer(structurer->module, flag->type, value, span));
}

static Expression *any_is_set(Structurer *structurer, Flags flags)
{
    Module *module = structurer->module;
    Expression *any = NULL;
    for (unsigned slot = 0; slot <= MOST_FLAGS; slot++) {
        if (!(flags >> slot & 1))
            continue;
        const Label *label = structurer->slots[slot];
        Expression *is_set =
            ir_convert(module, ir_read(module, label->flag, label->first_jump), type_scalar(TYPE_BOOL));
        any = any ? ir_binary(module, OPERATION_OR, any, is_set) : is_set;
    }
    return any;
}

static void give_flag(Structurer *structurer, Label *label, Span span)
{
    Module *module = structurer->module;
    while (label->slot < MOST_FLAGS && structurer->slots[label->slot])
        label->slot++;
    structurer->slots[label->slot] = label;
    label->first_jump = span;
    if (label->slot < MOST_FLAGS) {
        label->flag = ir_temporary(module, "jumped", type_scalar(TYPE_BOOL), span);
        return;
    }
    if (!structurer->number)
        structurer->number = ir_temporary(module, "jumped_to", type_scalar(TYPE_UINT), span);
    label->flag = structurer->number;
    structurer->numbered_labels++;
}

/* A `goto` never becomes a `continue`. If only some threads took that, the divergence check would doubt all
 * that the trip had written before it, and a loop made by `goto` keeps its counter there. */
static bool is_direct(const Site *site, const Breakable *around)
{
    return site->target == around->break_to || (site->is_continue && site->target == around->continue_to);
}

static Flags lower_jump(Structurer *structurer, const Site *site, Breakable *around, Block *output)
{
    Module *module = structurer->module;
    Label *target = site->target;
    Span span = site->statement->span;
    if (is_direct(site, around)) {
        ir_append(
            module, output,
            ir_statement(module, target == around->break_to ? STATEMENT_BREAK : STATEMENT_CONTINUE, span));
        return 0;
    }
    if (!target->flag)
        give_flag(structurer, target, span);
    ir_append(module, output,
              assign_flag(structurer, target->flag, target->slot < MOST_FLAGS ? 1 : target->position, span));
    if (target->depth == around->depth)
        return 1U << target->slot;
    ir_append(module, output, ir_statement(module, STATEMENT_BREAK, span));
    around->broken_with |= 1U << target->slot;
    return 0;
}

/* Returns the flags that are settled here. One that is declared in the label's block needs no clearing. */
static Flags lower_label(Structurer *structurer, const Label *label, Block *declarations, Block *output)
{
    Module *module = structurer->module;
    Span span = label->statement->span;
    if (label->slot < MOST_FLAGS) {
        ir_append(module, declarations, ir_declare(module, label->flag, ir_bool(module, false, span)));
        structurer->slots[label->slot] = NULL;
        return 1U << label->slot;
    }
    if (--structurer->numbered_labels) {
        Expression *is_here = ir_binary(module, OPERATION_EQUAL, ir_read(module, label->flag, span),
                                        ir_integer(module, label->flag->type, label->position, span));
        output = &ir_append(module, output, ir_if(module, is_here))->body;
    }
    ir_append(module, output, assign_flag(structurer, label->flag, 0, span));
    return structurer->numbered_labels ? 0 : BY_NUMBER;
}

static void break_if_set(Structurer *structurer, Flags flags, Breakable *around, Block *output)
{
    if (!flags)
        return;
    Module *module = structurer->module;
    Statement *test = ir_append(module, output, ir_if(module, any_is_set(structurer, flags)));
    ir_append(module, &test->body, ir_statement(module, STATEMENT_BREAK, test->span));
    around->broken_with |= flags;
}

/* Keeps the next statement from the threads that are on their way past it. Those that are leaving the loop or
 * switch break at once. Returns the `if` that stops the others, or NULL if there are none. */
static Statement *append_guard(Structurer *structurer, Flags *pending, Breakable *around, Block *output)
{
    Module *module = structurer->module;
    Flags leaving = 0;
    for (unsigned slot = 0; slot < MOST_FLAGS; slot++)
        if ((*pending >> slot & 1) && structurer->slots[slot]->depth < around->depth)
            leaving |= 1U << slot;
    break_if_set(structurer, leaving, around, output);
    *pending &= ~leaving;
    return *pending
               ? ir_append(module, output, ir_if(module, negation(module, any_is_set(structurer, *pending))))
               : NULL;
}

static Flags lower_block(Structurer *structurer, Block *block, const Label *follower, Breakable *around);

/* A loop that begins with `if (c) break;` is a `while`. */
static void take_leading_test(Module *module, Statement *loop)
{
    const Statement *test = loop->body.count && !loop->value ? loop->body.items[0] : NULL;
    if (!test || test->kind != STATEMENT_IF || test->otherwise.count || test->body.count != 1 ||
        test->body.items[0]->kind != STATEMENT_BREAK)
        return;
    loop->value = negation(module, test->value);
    loop->tests_last = false;
    loop->body = (Block){loop->body.items + 1, loop->body.count - 1, loop->body.count - 1};
}

static Flags lower_breakable(Structurer *structurer, Statement *statement, const Label *follower,
                             const Breakable *around)
{
    bool is_loop = statement->kind == STATEMENT_LOOP;
    Breakable inner = {.break_to = follower,
                       .continue_to =
                           is_loop ? label_of(structurer, LIST_LAST(&statement->body)) : around->continue_to,
                       .depth = around->depth + 1};
    Block *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++) {
        Flags flags = lower_block(structurer, part, NULL, &inner);
        if (part != &statement->step)
            break_if_set(structurer, flags, &inner, part);
    }
    if (is_loop)
        take_leading_test(structurer->module, statement);
    return inner.broken_with;
}

static Flags lower_statement(Structurer *structurer, Statement *statement, const Label *follower,
                             Breakable *around, Block *output)
{
    const Site *site = site_of(structurer, statement);
    if (site)
        return lower_jump(structurer, site, around, output);
    ir_append(structurer->module, output, statement);
    if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH)
        return lower_breakable(structurer, statement, follower, around);
    Flags flags = 0;
    Block *part;
    for (size_t index = 0; (part = statement_block(statement, index)); index++)
        flags |= lower_block(structurer, part, follower, around);
    if (!statement->body.count && statement->otherwise.count) {
        statement->value = negation(structurer->module, statement->value);
        statement->body = statement->otherwise;
        statement->otherwise = (Block){0};
    }
    return flags;
}

/* The index of the first label from `start` on that has a jump at or before `position`, or else the block's
 * length. Returns 0 if that is too far away. */
static size_t find_join(const Structurer *structurer, const Block *block, size_t start, uint32_t position)
{
    for (size_t index = start; index <= start + LONGEST_ARM; index++) {
        const Label *label = index < block->count ? label_of(structurer, block->items[index]) : NULL;
        if (index == block->count || (label && label->sites.first <= position))
            return index;
    }
    return 0;
}

static const Label *label_at(const Structurer *structurer, const Block *block, size_t index,
                             const Label *follower)
{
    return index < block->count ? label_of(structurer, block->items[index]) : follower;
}

static void append_range(Module *module, Block *output, const Block *block, size_t start, size_t end)
{
    for (size_t index = start; index < end; index++)
        ir_append(module, output, block->items[index]);
}

/* Where one arm of an `if` ends by jumping over the statements that follow, they move into the other arm. If
 * that jump is the only way to its label, what follows the label moves into the first arm as well. Returns
 * the index of the next statement that stays. */
static size_t fill_arms(Structurer *structurer, const Block *block, size_t index, const Label *follower,
                        const Breakable *around)
{
    Statement *choice = block->items[index];
    if (choice->kind != STATEMENT_IF || structurer->nested_arms == MOST_NESTED_ARMS)
        return index + 1;
    for (size_t side = 0; side < 2; side++) {
        Block *arm = statement_block(choice, side);
        const Site *site = arm->count ? site_of(structurer, LIST_LAST(arm)) : NULL;
        if (!site || is_direct(site, around))
            continue;
        const Label *target = site->target;
        size_t middle = find_join(structurer, block, index + 1, site->position);
        if (!middle || label_at(structurer, block, middle, follower) != target)
            continue;
        append_range(structurer->module, statement_block(choice, !side), block, index + 1, middle);
        bool is_only_way = middle < block->count && target->sites.first == target->sites.last &&
                           site_of(structurer, block->items[middle - 1]);
        size_t end = is_only_way ? find_join(structurer, block, middle + 1, target->position) : 0;
        if (!end)
            return middle;
        arm->count--;
        append_range(structurer->module, arm, block, middle + 1, end);
        return end;
    }
    return index + 1;
}

static Flags lower_block(Structurer *structurer, Block *block, const Label *follower, Breakable *around)
{
    Module *module = structurer->module;
    Block declarations = {0}, output = {0};
    Statement *guard = NULL; /* that tests the pending flags, and can take more statements */
    Flags pending = 0;
    for (size_t index = 0, next; index < block->count; index = next) {
        Statement *statement = block->items[index];
        const Label *label = label_of(structurer, statement);
        const Site *site = site_of(structurer, statement);
        next = index + 1;
        if (label && label->flag) {
            pending &= ~lower_label(structurer, label, &declarations, &output);
            guard = NULL;
        }
        if (label || (site && site->target == label_at(structurer, block, next, follower)))
            continue;
        if (!guard)
            guard = append_guard(structurer, &pending, around, &output);
        unsigned nesting = structurer->nesting, nested_arms = structurer->nested_arms;
        next = fill_arms(structurer, block, index, follower, around);
        structurer->nested_arms += next != index + 1;
        structurer->nesting += guard != NULL;
        descend(structurer, statement->span);
        Flags flags = lower_statement(structurer, statement, label_at(structurer, block, next, follower),
                                      around, guard ? &guard->body : &output);
        structurer->nesting = nesting;
        structurer->nested_arms = nested_arms;
        pending |= flags;
        if (flags)
            guard = NULL;
    }
    ir_append_block(module, &declarations, &output);
    *block = declarations;
    return pending;
}

/* ---- 5. Hoisting declarations ---- */

/* A pointer may outlive the scope that its variable has moved into. */
static void hoist_if_needed(Expression *expression, void *data)
{
    Structurer *structurer = data;
    bool is_address = expression->kind == EXPRESSION_ADDRESS;
    if (!is_address && expression->kind != EXPRESSION_VARIABLE)
        return;
    Variable *variable = is_address ? place_variable(expression->operands[0]) : expression->variable;
    Local *local = variable ? map_get(&structurer->locals, variable) : NULL;
    if (!local || local->is_hoisted || (local->is_in_scope && !(is_address && local->has_left_home)))
        return;
    local->is_hoisted = true;
    variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    ir_append(structurer->module, local->home, ir_declare(structurer->module, variable, NULL));
}

static Local *declared_local(const Structurer *structurer, const Statement *statement)
{
    return statement->kind == STATEMENT_DECLARE ? map_get(&structurer->locals, statement->variable) : NULL;
}

static void find_stray_uses(Structurer *structurer, const Block *block)
{
    const Visitor visitor = {.expression = hoist_if_needed, .data = structurer};
    const Block *home = NULL, *part;
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        Local *local = declared_local(structurer, statement);
        if (!home)
            home = map_get(&structurer->homes, statement);
        if (local) {
            local->is_in_scope = true;
            local->has_left_home = local->home != home;
        }
        visit_expression(statement->target, &visitor);
        visit_expression(statement->value, &visitor);
        for (size_t number = 0; (part = statement_block(statement, number)); number++)
            find_stray_uses(structurer, part);
    }
    for (size_t index = 0; index < block->count; index++) {
        Local *local = declared_local(structurer, block->items[index]);
        if (local)
            local->is_in_scope = false;
    }
}

static void move_declarations(Statement *statement, Block *output, void *data)
{
    Structurer *structurer = data;
    Module *module = structurer->module;
    const Block *home = map_get(&structurer->homes, statement);
    const Local *local = declared_local(structurer, statement);
    if (home)
        ir_append_block(module, output, home);
    else if (!local || !local->is_hoisted)
        ir_append(module, output, statement);
    else if (statement->value)
        ir_append(module, output,
                  ir_store(module, ir_place(module, statement->variable, statement->span), statement->value));
}

/* ---- The whole ---- */

static bool read_jumps(Structurer *structurer, const Block *body, const JumpList *jumps)
{
    for (size_t index = 0; index < jumps->count; index++) {
        const Jump *jump = &jumps->items[index];
        Label *label = label_of(structurer, jump->label);
        if (!label) {
            label = new_label(structurer, jump->label->span);
            map_put(structurer->context, &structurer->labels, jump->label, label);
        }
        new_site(structurer, jump->site, label)->is_goto = true;
    }
    number_statements(structurer, body);
    for (size_t index = 0; index < jumps->count; index++) {
        const Site *site = site_of(structurer, jumps->items[index].site);
        if (site->position && !site->target->position) {
            diagnose(structurer->context, DIAGNOSTIC_UNSUPPORTED, site->statement->span,
                     "'goto' into code that is left out of the function is not supported");
            return false;
        }
    }
    return true;
}

bool structure_jumps(Module *module, Function *function, const JumpList *jumps)
{
    if (!jumps->count)
        return true;
    Structurer structurer = {.module = module, .context = module->context};
    Block *body = &function->body;
    if (!read_jumps(&structurer, body, jumps))
        return false;
    open_block(&structurer, body, (Exits){0}, &(Traffic){NOWHERE, NOWHERE});
    order_block(&structurer, body);
    if (structurer.has_failed)
        return false;
    merge_labels(&structurer, body, NULL, 0);
    number_statements(&structurer, body);
    lower_block(&structurer, body, NULL, &(Breakable){0});
    if (structurer.number) {
        Block output = {0};
        Variable *number = structurer.number;
        ir_append(module, &output, ir_declare(module, number, ir_zero(module, number->type, number->span)));
        ir_append_block(module, &output, body);
        *body = output;
    }
    find_stray_uses(&structurer, body);
    rewrite_block(module, body, move_declarations, &structurer);
    return true;
}
