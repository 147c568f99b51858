/* Building graphs, and running them. An instance is a copy of a graph's work, sorted so that each node comes
 * after those that it must follow. A launch runs that list in its stream. */
#include "hosts/cuda/runtime/graphs.h"

#include <stdlib.h>
#include <string.h>

#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/handles.h"
#include "hosts/cuda/runtime/work.h"

struct CUgraphNode_st {
    Graph *graph;
    size_t index; /* in the graph's list */
    Work work;
    NodeList after;
    size_t followers; /* scratch for the walks */
};

struct CUgraph_st {
    NodeList nodes;
};

typedef struct CUgraphExec_st {
    Event ended; /* Its launches follow one another, whatever their streams. */
    size_t count;
    struct Step {
        const Node *node; /* It may have been destroyed, so it is only compared. */
        Work work;
    } steps[];
} Instance;

static HandleSet graphs, nodes, instances;

/* ---- Lists ---- */

cudaError_t node_list_add(NodeList *list, Node *node)
{
    /* The capacity is the count, rounded up to a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        Node **items = realloc(list->items, (list->count ? 2 * list->count : 1) * sizeof(Node *));
        REQUIRE(items, cudaErrorMemoryAllocation);
        list->items = items;
    }
    list->items[list->count++] = node;
    return cudaSuccess;
}

bool node_list_has(const NodeList *list, const Node *node)
{
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index] == node)
            return true;
    return false;
}

/* ---- Work that outlives its call ---- */

static void drop_work(const Work *work)
{
    if (work->kind == cudaGraphNodeTypeKernel)
        free(work->launch.values);
}

/* Replaces `kept`. A launch's arguments are copied into one block, behind their addresses. */
static cudaError_t keep_work(Work *kept, const Work *work)
{
    Work copy = *work;
    if (work->kind == cudaGraphNodeTypeKernel) {
        const kcc_kernel_info *info = launch_kernel_info(&work->launch);
        size_t count = 0, bytes = 1;
        for (; count < info->parameter_count && !info->parameters[count].is_variable; count++)
            bytes += sizeof(void *) + info->parameters[count].size;
        void **values = copy.launch.values = malloc(bytes);
        REQUIRE(values, cudaErrorMemoryAllocation);
        char *next = (char *)(values + count);
        for (size_t index = 0; index < count; next += info->parameters[index++].size)
            values[index] = memcpy(next, work->launch.values[index], info->parameters[index].size);
    }
    drop_work(kept);
    *kept = copy;
    return cudaSuccess;
}

static cudaError_t describe_launch(const struct cudaKernelNodeParams *parameters, Work *work)
{
    REQUIRE(parameters, cudaErrorInvalidValue);
    REQUIRE(!parameters->extra, cudaErrorNotSupported);
    *work = (Work){cudaGraphNodeTypeKernel, .launch = {.grid = parameters->gridDim,
                                                       .block = parameters->blockDim,
                                                       .shared_bytes = parameters->sharedMemBytes,
                                                       .values = parameters->kernelParams}};
    TRY(launch_find_kernel(parameters->func, &work->launch.kernel));
    const cudaError_t error = work_check(work);
    return error == cudaErrorInvalidConfiguration ? fail(cudaErrorInvalidValue) : error;
}

static cudaError_t replace_launch(Work *kept, const struct cudaKernelNodeParams *parameters)
{
    REQUIRE(kept->kind == cudaGraphNodeTypeKernel, cudaErrorInvalidValue);
    Work work;
    TRY(describe_launch(parameters, &work));
    work.launch.is_cooperative = kept->launch.is_cooperative;
    return keep_work(kept, &work);
}

/* ---- Graphs ---- */

static bool is_node_of(const Graph *graph, const Node *node)
{
    return handle_exists(&nodes, node) && node->graph == graph;
}

static void destroy_node(Node *node)
{
    drop_work(&node->work);
    free(node->after.items);
    handle_destroy(&nodes, node);
}

static cudaError_t add_edge(Node *from, Node *to)
{
    REQUIRE(is_node_of(to->graph, from) && from != to && !node_list_has(&to->after, from),
            cudaErrorInvalidValue);
    return node_list_add(&to->after, from);
}

static cudaError_t fill_node(Node *node, const Work *work, Node *const *after, size_t count)
{
    TRY(keep_work(&node->work, work));
    for (size_t index = 0; index < count; index++)
        TRY(add_edge(after[index], node));
    return node_list_add(&node->graph->nodes, node);
}

cudaError_t graph_add(Graph *graph, const Work *work, Node *const *after, size_t count, Node **result)
{
    REQUIRE(result && handle_exists(&graphs, graph) && (after || !count), cudaErrorInvalidValue);
    Node *node = handle_create(&nodes, sizeof *node);
    REQUIRE(node, cudaErrorMemoryAllocation);
    node->graph = graph;
    node->index = graph->nodes.count;
    const cudaError_t error = fill_node(node, work, after, count);
    if (error == cudaSuccess)
        *result = node;
    else
        destroy_node(node);
    return error;
}

static void count_followers(Graph *graph)
{
    Node **const first = graph->nodes.items;
    for (size_t index = 0; index < graph->nodes.count; index++)
        first[index]->followers = 0;
    for (size_t index = 0; index < graph->nodes.count; index++)
        for (size_t edge = 0; edge < first[index]->after.count; edge++)
            first[index]->after.items[edge]->followers++;
}

bool graph_ends_in(Graph *graph, const NodeList *ends)
{
    count_followers(graph);
    for (size_t index = 0; index < graph->nodes.count; index++)
        if (!graph->nodes.items[index]->followers && !node_list_has(ends, graph->nodes.items[index]))
            return false;
    return true;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(graph && flags == 0, cudaErrorInvalidValue);
    *graph = handle_create(&graphs, sizeof **graph);
    REQUIRE(*graph, cudaErrorMemoryAllocation);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&graphs, graph), cudaErrorInvalidValue);
    for (size_t index = 0; index < graph->nodes.count; index++)
        destroy_node(graph->nodes.items[index]);
    free(graph->nodes.items);
    handle_destroy(&graphs, graph);
    return cudaSuccess;
}

static cudaError_t copy_nodes(Graph *clone, const NodeList *originals)
{
    Node *node;
    for (size_t index = 0; index < originals->count; index++)
        TRY(graph_add(clone, &originals->items[index]->work, NULL, 0, &node));
    for (size_t index = 0; index < originals->count; index++) {
        const NodeList *after = &originals->items[index]->after;
        for (size_t edge = 0; edge < after->count; edge++)
            TRY(add_edge(clone->nodes.items[after->items[edge]->index], clone->nodes.items[index]));
    }
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&graphs, graph), cudaErrorInvalidValue);
    TRY(cudaGraphCreate(clone, 0));
    const cudaError_t error = copy_nodes(*clone, &graph->nodes);
    if (error != cudaSuccess)
        cudaGraphDestroy(*clone);
    return error;
}

/* ---- Nodes ---- */

static cudaError_t check_and_add(Graph *graph, const Work *work, Node *const *after, size_t count,
                                 Node **node)
{
    TRY(work_check(work));
    return graph_add(graph, work, after, count, node);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t count, const struct cudaKernelNodeParams *launch)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Work work;
    TRY(describe_launch(launch, &work));
    return graph_add(graph, &work, after, count, node);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t count, const struct cudaMemcpy3DParms *copy)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Work work;
    TRY(copy_describe(copy, &work));
    return check_and_add(graph, &work, after, count, node);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t count, void *to, const void *from, size_t size,
                                     enum cudaMemcpyKind kind)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    const Copy copy = {{.start = to}, {.start = (char *)from}, {size, 1, 1}, kind};
    return check_and_add(graph, &(Work){cudaGraphNodeTypeMemcpy, .copy = copy}, after, count, node);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t count, const struct cudaMemsetParams *parameters)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    const unsigned bytes = parameters ? parameters->elementSize : 0;
    REQUIRE((bytes == 1 || bytes == 2 || bytes == 4) && parameters->width <= SIZE_MAX / bytes,
            cudaErrorInvalidValue);
    const Fill fill = {{parameters->dst, parameters->pitch, 0},
                       {parameters->width * bytes, parameters->height, 1},
                       parameters->value,
                       bytes};
    return check_and_add(graph, &(Work){cudaGraphNodeTypeMemset, .fill = fill}, after, count, node);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                 size_t count, const struct cudaHostNodeParams *call)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(call, cudaErrorInvalidValue);
    return check_and_add(graph, &(Work){cudaGraphNodeTypeHost, .call = *call}, after, count, node);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                  size_t count)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return graph_add(graph, &(Work){.kind = cudaGraphNodeTypeEmpty}, after, count, node);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&graphs, graph) && (!count || (from && to)), cudaErrorInvalidValue);
    for (size_t index = 0; index < count; index++) {
        REQUIRE(is_node_of(graph, to[index]), cudaErrorInvalidValue);
        TRY(add_edge(from[index], to[index]));
    }
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *found, size_t *count)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&graphs, graph) && count, cudaErrorInvalidValue);
    for (size_t index = 0; found && index < *count; index++)
        found[index] = index < graph->nodes.count ? graph->nodes.items[index] : NULL;
    if (!found || *count > graph->nodes.count)
        *count = graph->nodes.count;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&nodes, node) && type, cudaErrorInvalidValue);
    *type = node->work.kind;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const struct cudaKernelNodeParams *launch)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&nodes, node), cudaErrorInvalidValue);
    return replace_launch(&node->work, launch);
}

/* ---- Instances ---- */

/* Fills the steps from the last: a node is placed once all its followers are. A cycle leaves some unplaced.
 */
static cudaError_t fill_instance(Instance *instance, Graph *graph)
{
    size_t unplaced = instance->count;
    count_followers(graph);
    for (size_t index = instance->count; index-- > 0;)
        if (!graph->nodes.items[index]->followers)
            instance->steps[--unplaced].node = graph->nodes.items[index];
    for (size_t index = instance->count; index-- > unplaced;) {
        struct Step *step = &instance->steps[index];
        TRY(keep_work(&step->work, &step->node->work));
        for (size_t edge = step->node->after.count; edge-- > 0;)
            if (--step->node->after.items[edge]->followers == 0)
                instance->steps[--unplaced].node = step->node->after.items[edge];
    }
    REQUIRE(unplaced == 0, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&instances, instance), cudaErrorInvalidValue);
    for (size_t index = 0; index < instance->count; index++)
        drop_work(&instance->steps[index].work);
    free(instance->ended.clock);
    handle_destroy(&instances, instance);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, unsigned long long flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(instance && handle_exists(&graphs, graph) && flags == 0, cudaErrorInvalidValue);
    Instance *made = handle_create(&instances, sizeof *made + graph->nodes.count * sizeof(struct Step));
    REQUIRE(made, cudaErrorMemoryAllocation);
    made->count = graph->nodes.count;
    const cudaError_t error = fill_instance(made, graph);
    if (error == cudaSuccess)
        *instance = made;
    else
        cudaGraphExecDestroy(made);
    return error;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *instance, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *launch)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&instances, instance), cudaErrorInvalidValue);
    for (size_t index = 0; index < instance->count; index++)
        if (instance->steps[index].node == node)
            return replace_launch(&instance->steps[index].work, launch);
    return fail(cudaErrorInvalidValue);
}

/* Gives `instance` the work of `fresh`, if their steps are of the same kinds. */
static enum cudaGraphExecUpdateResult exchange_work(Instance *instance, Instance *fresh)
{
    if (instance->count != fresh->count)
        return cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t index = 0; index < fresh->count; index++)
        if (instance->steps[index].work.kind != fresh->steps[index].work.kind)
            return cudaGraphExecUpdateErrorNodeTypeChanged;
    for (size_t index = 0; index < fresh->count; index++) {
        const Work old = instance->steps[index].work;
        instance->steps[index].work = fresh->steps[index].work;
        fresh->steps[index].work = old;
    }
    return cudaGraphExecUpdateSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&instances, instance) && outcome, cudaErrorInvalidValue);
    *outcome = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    Instance *fresh;
    TRY(cudaGraphInstantiate(&fresh, graph, 0));
    outcome->result = exchange_work(instance, fresh);
    cudaGraphExecDestroy(fresh);
    REQUIRE(outcome->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    return cudaSuccess;
}

/* An instance is already where it runs. */
cudaError_t cudaGraphUpload(cudaGraphExec_t instance, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&instances, instance), cudaErrorInvalidValue);
    Stream *found;
    return stream_find_uncaptured(stream, &found);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(handle_exists(&instances, instance), cudaErrorInvalidValue);
    Stream *found;
    TRY(stream_find_uncaptured(stream, &found));
    checking_stream_waits(found, &instance->ended);
    for (size_t index = 0; index < instance->count; index++)
        TRY(work_run(&instance->steps[index].work, found));
    checking_record_event(found, &instance->ended);
    return cudaSuccess;
}
