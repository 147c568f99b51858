/* A graph is work that is kept to be run later, with the order that it must keep. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_GRAPHS_H
#define KCC_HOSTS_CUDA_RUNTIME_GRAPHS_H

#include "hosts/cuda/runtime/context.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;
struct Work;

/* It starts as zeros, and its owner frees `items`. */
typedef struct {
    Node **items;
    size_t count;
} NodeList;

cudaError_t node_list_add(NodeList *list, Node *node);
bool node_list_has(const NodeList *list, const Node *node);

/* Adds a copy of checked work, which is to follow the given nodes. */
cudaError_t graph_add(Graph *graph, const struct Work *work, Node *const *after, size_t count, Node **result);
/* Whether every node is among `ends`, or must come before one of them. */
bool graph_ends_in(Graph *graph, const NodeList *ends);

#endif
