// Extended lambdas, and variables on the device. The program checks itself.
#include <cstdio>
#include <vector>

#include "expect.cuh"

template <class F> __global__ void each(double *result, F f) { *result = f(threadIdx.x + 2); }
template <class F> void run(F f) { each<<<1, 1>>>(out, f); }

constexpr int shadowed = 1000;
namespace maths {
constexpr int offset = 5;
template <class T, int N> void scaled(T factor, const std::vector<int> &v)
{
    auto size = v.size();
    run([=] __device__(int i) { T cells[N] = {}; return cells[N - 1] + factor * i + size + offset; });
}
}

struct Shape {
    void inside() { run([=, *this] __device__(int i) { return i * width + this->height; }); }
    void outside(char extra);
    int width = 3, height = 4;
};
void Shape::outside(char extra) { run([*this, extra] __device__(int) { return width + extra; }); }

static void lambdas()
{
    run([] __device__(int i) { return i + shadowed; }); EXPECT(1002);
    char tiny = 1, *none = nullptr;
    double wide = 0.5, table[3] = {10, 20, 30};
    for (int shadowed = 7; shadowed < 8; shadowed++)
        run([=] __device__(int i) { return tiny + wide + table[i] + shadowed + !none; }), EXPECT(39.5);
    run([=] __device__(int) { return shadowed; }); EXPECT(1000);
    maths::scaled<float, 2>(1.5f, {1, 2}); EXPECT(10);
    maths::scaled<int, 3>(4, {}); EXPECT(13);

    using Real = float;
    const int tile = 4;
    constexpr float half = 0.5f;
    std::vector<int> v(3);
    run([=] __device__(auto i) { __shared__ Real v[tile]; v[0] = half * i; return v[0]; }); EXPECT(1);
    int calls = 0;
    run([count = ++calls, tiny] __device__(int) mutable -> int { return ++count + tiny; }); EXPECT(3 + calls - 1);

    auto both = [=] __host__ __device__(int i) {
#ifdef __CUDA_ARCH__
        return i + wide;
#else
        return i - wide;
#endif
    };
    run(both); EXPECT(2 - both(0));
    run([=] __device__(int i) { return both(i) * 2; }); EXPECT(5);
    [&](long outer) { run([=] __device__(int i) { return outer + i + tiny; }); }(4L); EXPECT(7);
    [shadowed = 6] { run([=] __device__(int) { return shadowed; }); }(); EXPECT(6);
    if (int shadowed = 8; !out) {} else { run([=] __device__(int) { return shadowed; }); } EXPECT(8);
    { enum { shadowed = 9 }; run([] __device__(int) { return shadowed + half; }); EXPECT(9.5); }
    Shape().inside(); EXPECT(10);
    Shape().outside(2); EXPECT(5);
}

__device__ int counter = 40, *to_counter = &counter;
__constant__ float weights[] = {1, 2, 3};
__managed__ int managed = 3;
namespace first { __device__ int twin = 1; }
namespace second { static __device__ int twin = 2; }
extern __constant__ int declared;
__constant__ int declared = 9;
template <class T> __device__ T per_type = T(2.5);

__global__ void count() { counter++; }
__global__ void read_all(double *result) { *result = *to_counter + weights[2] + managed++ + 100 * first::twin + 1000 * second::twin + declared; }
template <class T> __device__ int calls() { static int n = 10; return n++; }
__global__ void statics(double *result) { *result = calls<int>() + 100 * calls<char>(); calls<int>(); }
__global__ void statics_again(double *result) { *result = calls<int>() + per_type<float>++ + per_type<int>; }

static void variables()
{
    counter = 0; // This is only the shadow.
    count<<<1, 1>>>();
    count<<<1, 1>>>();
    const float three = 30;
    cudaMemcpyToSymbol(weights, &three, sizeof three, 2 * sizeof three);
    read_all<<<1, 1>>>(out); EXPECT(42 + 30 + 3 + 2100 + 9);
    int value = 0;
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    *out = value + managed; EXPECT(46);
    statics<<<1, 1>>>(out); EXPECT(1010);
    statics_again<<<1, 1>>>(out); EXPECT(16.5);
    statics_again<<<1, 1>>>(out); EXPECT(18.5);
}

int main()
{
    cudaMallocManaged(&out, sizeof *out);
    lambdas();
    variables();
    return failures;
}
