// Cases for test_interpreted.py. The argument names one, which prints a checksum of its buffer.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>

namespace cg = cooperative_groups;

enum { BLOCKS = 6, THREADS = 64, SIZE = BLOCKS * THREADS, MANY = 96 };

// ---- Threads that leave before a barrier ----

__global__ void leaving(int *g, int how)
{
    __shared__ int s[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    s[t] = t;
    if (how == 0) { // an early return
        if (t >= 40)
            return;
        int count = __syncthreads_count(1);
        g[i] = s[THREADS - 1 - t] + count;
    } else if (how == 1) { // an `else` that ends the kernel
        if (t < 40) {
            __syncthreads();
            g[i] = s[THREADS - 1 - t];
        } else {
            s[t] = 1000;
        }
    } else if (how == 2) { // fewer threads at each trip, and work that touches nothing of theirs
        for (int half = THREADS / 2; half > 0 && t < half; half /= 2) {
            __syncthreads();
            s[t] += s[t + half];
        }
        g[i] = t ? 1 : s[0];
    } else if (how == 3) {
        if (t < 40)
            __syncthreads(); // missed, and then another
        __syncthreads();     // the other
    } else {
        if (t < 40)
            __syncthreads();       // missed, and then a read
        g[i] = s[THREADS - 1 - t]; // the read
    }
}

// ---- Grid-wide barriers ----

__device__ __noinline__ void wait_for_grid() { cg::this_grid().sync(); }

__global__ void phases(int *g, int how)
{
    __shared__ int kept[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t, own[2] = {i, 0};
    kept[t] = i;
    g[i] = i;
    for (int trip = 0; trip < 3; trip++) {
        wait_for_grid();
        own[trip & 1] += g[(i + THREADS) % SIZE]; // the neighbour's
        if (how != 1 || trip != 2)
            cg::this_grid().sync();
        g[i] = own[trip & 1] + kept[THREADS - 1 - t]; // its own
    }
    if (how == 2 && blockIdx.x != 4)
        cg::this_grid().sync(); // not every block
    if (how == 3 && t != 9)
        cg::this_grid().sync(); // not every thread
}

__global__ void waiting(int *g, int)
{
    long long start = clock64();
    while (clock64() - start < 2000000000) {
    }
    g[threadIdx.x] = 1;
}

// ---- Many blocks, on many cores ----

__global__ void many(int *g, int how)
{
    int t = threadIdx.x, b = blockIdx.x, i = b * THREADS + t, x = i;
    for (int trip = 0; trip < 300; trip++)
        x = (x * 5 + trip) % 1009;
    if (b % 7 == 3)
        x += g[i] & 0; // never written
    g[i] = x;
    if (how == 1 && i == MANY * THREADS - 1)
        g[0] = -1; // the first block's
    if (t == 0 && b % 16 == 0)
        printf("block %d\n", b);
}

int main(int, char **arguments)
{
    const char *name = arguments[1];
    int how = arguments[2][0] - '0', *g, count = strcmp(name, "many") ? SIZE : MANY * THREADS;
    static int host[MANY * THREADS];
    cudaMalloc(&g, count * sizeof *g);
    if (count == SIZE)
        cudaMemset(g, 0, count * sizeof *g);
    void *values[] = {&g, &how};
    if (!strcmp(name, "leaving"))
        leaving<<<BLOCKS, THREADS>>>(g, how);
    else if (!strcmp(name, "cooperative"))
        cudaLaunchCooperativeKernel((void *)phases, BLOCKS, THREADS, values);
    else if (!strcmp(name, "ordinary"))
        phases<<<BLOCKS, THREADS>>>(g, how);
    else if (!strcmp(name, "waiting"))
        waiting<<<1, THREADS>>>(g, how);
    else
        many<<<MANY, THREADS>>>(g, how);
    cudaMemcpy(host, g, count * sizeof *g, cudaMemcpyDeviceToHost);
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (long)host[i] * (i + 1);
    printf("%ld\n", sum);
    cudaFree(g);
}
