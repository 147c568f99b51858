// Kernels for checked.c. A line that a scenario is to find fault with is marked with a name.
#include "faulty_step.h"

struct view {
    int *begin, *end;
};

struct node {
    struct node *next;
    int value;
};

kernel void fill(int *out, int n) // parameter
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
    ((global int *)address)[index] = 7; // integer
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

// ---- The bits of pointers ----

kernel void copy_by_words(int *data, struct view *view)
{
    struct view made = {data - 1, data + 4};
    for (int word = 0; word < 4; word++)
        ((uint *)view)[word] = ((uint *)&made)[word];
}

struct either {
    union {
        int *pointer;
        ushort numbers[4];
    };
};

// Its words run through every value that the interpreter's own pointers have in their top bits.
kernel void store_numbers(struct either *out)
{
    struct either made;
    made.numbers[0] = made.numbers[1] = 1;
    made.numbers[2] = (globalIdx.x & 127) << 9;
    made.numbers[3] = globalIdx.x >> 7;
    out[globalIdx.x] = made;
}

kernel void overrun_held_pointer(int *out)
{
    struct view held = {out, out + 1};
    held.begin[threadIdx.x] = 1; // held
}

kernel void leave_shared_pointer(ulong *out)
{
    shared int scratch[8];
    scratch[0] = 1;
    *out = (ulong)scratch;
}

kernel void follow_shared_pointer(const ulong *in, int *out)
{
    shared int scratch[8];
    scratch[0] = 2;
    *out = *(shared int *)*in + scratch[0]; // stale
}
