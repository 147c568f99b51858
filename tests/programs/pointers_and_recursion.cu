// Function pointers, recursion and the heap. The host runs the same functions, for the values to expect.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOTH __host__ __device__

struct Pair {
    int first, second;
};
typedef int (*Binary)(int, int);

BOTH int add(int a, int b) { return a + b; }
static BOTH int subtract(int a, int b) { return a - b; }
template <int N> BOTH int scale(int a, int b) { return a * N + b; }
BOTH Pair swap(Pair pair) { return {pair.second, pair.first}; }
BOTH Pair keep(Pair pair) { return pair; }
BOTH Binary choose(int which) { return which % 3 == 0 ? add : which % 3 == 1 ? &subtract : scale<4>; }
BOTH int fold(Binary step, int count) { return count ? step(fold(step, count - 1), count) : 1; }

BOTH int reassign(Binary step, int which)
{
    if (which & 1)
        step = subtract;
    return step(7, 2);
}

BOTH void replace(Binary &step) { step = subtract; }
BOTH int change_through_references(Binary passed, int which)
{
    Binary given = add, bound = add, &alias = bound;
    if (which & 1)
        replace(given), replace(passed);
    if (which & 2)
        alias = scale<2>;
    return given(5, 3) + 10 * bound(5, 3) + 100 * passed(5, 3);
}

BOTH int pointers(int which)
{
    struct {
        Pair (*change)(Pair);
        Binary unset;
    } holder = {which & 2 ? swap : keep, nullptr};
    const Binary table[] = {add, scale<2>, scale<3>};
    auto step = add;
    int total = step(1, which);
    step = choose(which);
    total += (*step)(which, 5) + table[which % 3](which, 1) + holder.change({which, 9}).first;
    total += 100 * (step == add) + 200 * !holder.unset + 400 * (step != NULL);
    total += change_through_references(add, which);
    return total + reassign(add, which) + fold(step, 3) + fold(add, 4);
}

BOTH int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

BOTH void sort(int *items, int count)
{
    if (count < 2)
        return;
    int below = 0;
    for (int index = 1; index < count; index++) {
        if (items[index] >= items[0])
            continue;
        const int moved = items[index];
        items[index] = items[++below];
        items[below] = moved;
    }
    const int pivot = items[0];
    items[0] = items[below];
    items[below] = pivot;
    sort(items, below);
    sort(items + below + 1, count - below - 1);
}

// Jumps of every kind around the calls, and a caller's variable that its callees change.
BOTH Pair walk(int depth, int &visits);
BOTH int branch(int depth, int &visits)
{
    int own = 0, sum = 0, step = 0;
    do {
        switch ((depth + step) % 4) {
        case 0:
            sum += walk(depth - 1, own).first;
        case 1:
            sum++;
            break;
        case 2:
            continue;
        default:
            if (walk(depth - 2, visits).second > 5)
                return sum;
        }
        if (sum > 40)
            break;
    } while (++step < 5);
    visits += own;
    return sum + own;
}
BOTH Pair walk(int depth, int &visits)
{
    visits++;
    return depth <= 0 ? Pair{1, depth} : Pair{branch(depth, visits), depth};
}

BOTH int misalignment(int depth)
{
    alignas(16) char bytes[5];
    return (size_t)bytes % 16 + (depth ? misalignment(depth - 1) : 0);
}

BOTH int recursion(int which)
{
    int items[9], visits = 0;
    for (int index = 0; index < 9; index++)
        items[index] = (index * 7 + which) % 11;
    sort(items, 9);
    const int walked = walk(which % 9, visits).first;
    return fibonacci(which % 13) + 1000 * items[which % 9] + 7 * walked + visits + misalignment(which);
}

struct Node {
    Node *next;
    int value = 3, *ended = nullptr;
    BOTH Node(Node *next = nullptr) : next(next) {}
    BOTH ~Node()
    {
        if (ended)
            ++*ended;
    }
};

BOTH int heap(int which)
{
    int *block = (int *)malloc(2 * sizeof(int)), *zeros = new int[which + 1](), *one = new int(which);
    block[0] = block[1] = 0;
    Node *list = nullptr, *row = new Node[which % 4];
    for (int index = 0; index < which % 5; index++)
        (list = new Node(list))->ended = block;
    for (int index = 0; index < which % 4; index++)
        row[index].ended = block + 1;
    int total = zeros[which] + *one;
    for (Node *next; list; list = next) {
        total += list->value;
        next = list->next;
        delete list;
    }
    delete[] row;
    delete[] zeros;
    delete one;
    delete list;
    total += 100 * block[0] + 1000 * block[1];
    free(block);
    return total;
}

enum { THREADS = 40 };

template <int (*Case)(int)> __global__ void run(int *out) { out[threadIdx.x] = Case(threadIdx.x); }

template <int (*Case)(int)> static void compare(int *out)
{
    run<Case><<<1, THREADS>>>(out);
    int wrong = cudaDeviceSynchronize();
    for (int index = 0; index < THREADS; index++)
        wrong += out[index] != Case(index);
    printf("%d wrong\n", wrong);
}

__device__ int multiply(int a, int b) { return a * b; }
__device__ int divide(int a, int b) { return a / b; }
namespace tables {
__device__ Binary steps[2] = {multiply, add};
}
__constant__ Binary copied;
__device__ Binary installed;

// Whichever way the host lays these out, one's end is the other's start.
__device__ int low[8], high[8];
__device__ struct {
    const char *name;
    Binary step;
    int *begin, *end;
} ranges[] = {{"low", multiply, low, low + 8}, {"high", add, high, &high[8]}};

__global__ void use_ranges(int *out)
{
    for (const auto &range : ranges)
        *out = *out * 100 + range.step(range.end - range.begin, range.name[0] == 'l' ? 2 : 3);
}

__global__ void install() { installed = divide; }
__global__ void use_tables(Binary passed, int *out)
{
    *out = tables::steps[0](2, 3) + 10 * copied(1, 2) + 100 * installed(8, 2) + 1000 * passed(1, 5);
}

__device__ int descend(int depth) { return depth ? descend(depth - 1) + 1 : 0; }
__global__ void too_deep(int *out) { *out = descend(100000); }

__global__ void misuse(int *out)
{
    int *block = new int[2];
    block[*out + 2] = 1;
    delete[] block;
    *out = block[0];
    free(block);
    free(out);
}

int main(int, char **arguments)
{
    const auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int *out;
    cudaMallocManaged(&out, THREADS * sizeof *out);
    if (is("pointers"))
        compare<pointers>(out);
    if (is("recursion"))
        compare<recursion>(out);
    if (is("heap"))
        compare<heap>(out);
    if (is("misuse"))
        misuse<<<1, 1>>>(&(*out = 0));
    if (is("too-deep"))
        too_deep<<<1, 1>>>(out);
    if (is("ranges")) {
        use_ranges<<<1, 1>>>(&(*out = 0));
        cudaDeviceSynchronize();
        printf("%d\n", *out);
    }
    if (is("tables") || is("host-pointer")) {
        Binary steps[2];
        cudaMemcpyFromSymbol(steps, tables::steps, sizeof steps);
        cudaMemcpyToSymbol(copied, &steps[1], sizeof copied);
        install<<<1, 1>>>();
        use_tables<<<1, 1>>>(is("tables") ? steps[0] : add, out);
        if (cudaDeviceSynchronize() == cudaSuccess)
            printf("%d\n", *out);
    }
    return cudaFree(out) != cudaSuccess;
}
