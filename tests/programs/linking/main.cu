#include <stdio.h>
#include <string.h>

#include "shapes.cuh"

#define SCALE 7
static __device__ int scale() { return SCALE; }
static __device__ int calls = 200;

__global__ void functions()
{
    using namespace shapes;
    Point point = Point(1, 2) * 2.0f;
    point += Point(1, 0);
    printf("methods %g %d %d\n", point.norm(), (int)point, Point::dimensions());
    printf("overloads %d %d %d\n", code(Turn::right), code(make_float4(1, 2, 3, 4)), code(dim3(5, 6)));
    printf("templates %d %d %d %d\n", Box<int>{21}.twice(), power<int, 3>(2), width<int>(), width<double>());
    printf("statics %d %d\n", scale() + ++calls, own_scale());
    int copies = 0;
    const Counted counted(&copies);
    pass_on(counted);
    const int items[] = {1, 2, 3, 4};
    printf("structs %d %d %d\n", copies, total({items, 4}), total(saved));
    printf("others %d %d %d\n", from_c(1), is_even(10), apply(negate, 4));
}

__global__ void variables(const int *items)
{
    saved = {items, 2};
    hits += weights[2] + primes[items[1]];
}

__global__ void sums(int *out)
{
    extern __shared__ unsigned words[];
    words[threadIdx.x] = 1;
    out[threadIdx.x] = block_total(threadIdx.x);
}

__global__ void overrun(const int *items) { hits = total({items, 33}); }

typedef int (*Operation)(int);
__device__ Operation chosen = cube;
__global__ void call(Operation operation) { printf("pointer %d\n", operation(3)); }

int main(int count, char **arguments)
{
    int *buffer, values[32] = {6, 3}, result;
    cudaMalloc(&buffer, sizeof values);
    cudaMemcpy(buffer, values, sizeof values, cudaMemcpyHostToDevice);
    if (count > 1)
        overrun<<<1, 1>>>(buffer);
    variables<<<1, 1>>>(buffer);
    functions<<<1, 1>>>();
    Operation operation;
    cudaMemcpyFromSymbol(&operation, chosen, sizeof operation);
    call<<<1, 1>>>(operation);
    sums<<<1, 32, sizeof values>>>(buffer);
    cudaMemcpy(values, buffer, sizeof values, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&result, hits, sizeof result);
    printf("host %d %d\n", result, values[31]);
    cudaFree(buffer);
    return cudaDeviceSynchronize();
}
