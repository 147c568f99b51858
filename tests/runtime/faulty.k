// Kernels for checked.c. A line that a scenario is to find fault with is marked with a name.
#include "faulty_step.h"

struct view {
    int *begin, *end;
};

struct node {
    struct node *next;
    int value;
};

kernel void fill(int *out, int n)
{
    if (globalIdx.x < n)
        out[globalIdx.x] = globalIdx.x; // fill
}

kernel void shift(const int *in, int *out, int by)
{
    out[globalIdx.x] = in[globalIdx.x + by]; // shift
}

kernel void add_to_view(struct view view, int extra)
{
    for (int *next = view.begin + threadIdx.x; next < view.end + extra; next += blockDim.x)
        *next += STEP; // view
}

kernel void take_last(struct view view, int *out)
{
    *out = view.end[-1];
}

kernel void link(struct node *nodes, struct node **head)
{
    struct node made = {threadIdx.x + 1 < blockDim.x ? &nodes[threadIdx.x + 1] : 0, threadIdx.x};
    nodes[threadIdx.x] = made;
    if (threadIdx.x == 0)
        *head = nodes;
}

kernel void walk(struct node *const *head, int *total)
{
    int sum = 0;
    for (const struct node *node = *head; node; node = node->next)
        sum += node->value; // walk
    *total = sum;
}

// The pointer that it leaves lies before its buffer, as for arrays that count from one.
kernel void make_one_based(int *data, struct view *view)
{
    struct view made = {data - 1, data + 4};
    *view = made;
}

kernel void read_through(const struct view *view, int index, int *out)
{
    *out = view->begin[index]; // through
}

kernel void race_through(const int *in, struct view view)
{
    view.begin[threadIdx.x] = in[threadIdx.x ^ 1] + 1; // crossed
}

kernel void from_integer(ulong address, int index)
{
    ((int *)address)[index] = 7; // integer
}

kernel void flag(int *found)
{
    *found = 1; // flag
}

kernel void spin(const int *flag)
{
    while (*flag == 0) // spin
        ;
}
