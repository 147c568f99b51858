// Each way in which host code can choose a kernel. The program checks itself.
#include <array>
#include <cstdio>
#include <type_traits>
#include <vector>

#include "expect.cuh"

template <class T> __global__ void size_of(double *result, const T *) { *result = sizeof(T); }
template <class T, int N = 4, bool = true> __global__ void repeat(double *repeat, T value) { *repeat = N * value; }
template <> __global__ void repeat<short, 2>(double *result, short) { *result = 22; }
template <> __global__ void size_of(double *result, const bool *) { *result = 33; }

__global__ void overloaded(double *result, int) { *result = 1; }
__global__ void overloaded(double *result, long long) { *result = 2; }
__global__ void overloaded(double *result, long);
void overloaded() {}
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
__global__ void by_trait(double *result, T) { *result = 3; }
template <class T, std::enable_if_t<std::is_floating_point<T>{}> * = nullptr>
__global__ void by_trait(double *result, T) { *result = 4; }
template <int N, class = std::enable_if_t<N < 4>> __global__ void small(double *result) { *result = N; }

namespace outer { inline namespace inner {
enum class Mode : unsigned char { Add, Double = 200 };
enum Plain { First, Second };
template <Mode mode, Plain plain, char letter, long long big>
__global__ void __launch_bounds__(64) by_values(double *result) { *result = int(mode) + plain + letter + big; }
__global__ void overloaded(double *result, int) { *result = 5; }
__global__ void later(double *result);
} }
__global__ void outer::later(double *result) { *result = 6; }

namespace {
struct Negate { __device__ double operator()(double x) const { return -x + __popc(0); } };
template <class T> struct Box { T value; __device__ Box() {} __host__ __device__ Box(T v) : value(v) {} };
static __global__ void hidden(double *result, Box<int> box) { *result = box.value; }
}
typedef struct { float x, y; } Unnamed;
__device__ double square(double x) { return x * x + threadIdx.x; }
template <class F> __global__ void apply(double *result, F f, double x) { *result = f(x); }
template <double (*f)(double)> __global__ void call(double *result, double x) { *result = f(x); }
template <template <class> class C, class T> __global__ void unbox(double *result, C<T> box) { *result = box.value; }
template <class... T> __global__ void sum(double *result, T... values) { *result = (0 + ... + values); }
__global__ void rows(double *result, double (*grid)[1], double [][1], unsigned, const int n = 7) { *result = n + (grid != 0); }
extern "C" __global__ void with_c_linkage(double *result) { *result = blockDim.x * gridDim.y; }
__global__ void nothing(void) {}
__global__ void dynamic(double *result)
{
    extern __shared__ int cells[];
    if (threadIdx.x >= 5)
        return;
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0)
        *result = cells[4];
}

#define DISPATCH(kind, ...) \
    if (kind == 0) { using scalar = float; __VA_ARGS__(); } else { using scalar = double; __VA_ARGS__(); }
template <class F> void with_size(int size, F f)
{
    size == 2 ? f(std::integral_constant<int, 2>()) : f(std::integral_constant<int, 3>());
}

struct AtStart {
    AtStart()
    {
        cudaMallocManaged(&out, sizeof *out);
        repeat<int, 9><<<1, 1>>>(out, 1); EXPECT(9);
    }
} at_start;

int main()
{
    std::vector<double> doubles;
    size_of<<<1, 1>>>(out, doubles.data()); EXPECT(8);
    size_of<<<1, 1>>>(out, (Unnamed *)0); EXPECT(8);
    size_of<<<1, 1>>>(out, (float4 *)0); EXPECT(16);
    size_of<<<1, 1>>>(out, (std::array<unsigned short, 3> *)0); EXPECT(6);
    size_of<<<1, 1>>>(out, (bool *)0); EXPECT(33);
    repeat<<<1, 1>>>(out, 1.5f); EXPECT(6);
    repeat<short, 2> << < 1, 1 >> > (out, 1); EXPECT(22);
    for (int kind = 0; kind < 2; kind++) {
        DISPATCH(kind, [&] { size_of<scalar><<<1, 1>>>(out, nullptr); }) EXPECT(4 + 4 * kind);
        with_size(kind + 2, [&](auto n) { repeat<int, decltype(n)::value><<<1, 1>>>(out, 10); }); EXPECT(20 + 10 * kind);
    }
    overloaded<<<1, 1>>>(out, 0); EXPECT(1);
    overloaded<<<1, 1>>>(out, 0LL); EXPECT(2);
    by_trait<<<1, 1>>>(out, 'x'); EXPECT(3);
    by_trait<<<1, 1>>>(out, 1.0); EXPECT(4);
    small<3><<<1, 1>>>(out); EXPECT(3);
    ::outer::overloaded<<<1, 1>>>(out, 0); EXPECT(5);
    if (out) outer::later<<<1, 1>>>(out); else outer::later<<<2, 1>>>(out); EXPECT(6);
    outer::by_values<outer::Mode::Double, outer::Second, '\n', -(1LL << 40)><<<1, 1>>>(out); EXPECT(211 - 0x1p40);
    hidden<<<1, 1>>>(out, 12); EXPECT(12);
    apply<<<1, 1>>>(out, Negate(), 2); EXPECT(-2);
    call<square><<<1, 1>>>(out, 3); EXPECT(9);
    unbox<<<1, 1>>>(out, Box<float>(2.5f)); EXPECT(2.5);
    sum<<<1, 1>>>(out); EXPECT(0);
    sum<<<1, 1>>>(out, 1, 2.5f, char(3)); EXPECT(6.5);
    rows<<<1, 1>>>(out, nullptr, nullptr, 0); EXPECT(7);
    nothing<<<1, 1>>>(); EXPECT(-1);
    dynamic<<<1, 32, std::integral_constant<size_t, 20>::value>>>(out); EXPECT(4);

    void (*table[])(double *) = {outer::later, small<2>};
    for (int i = 0; i < 2; i++)
        table[i]<<<1, 1>>>(out), EXPECT(i ? 2 : 6);
    if (out) (*table[1])<<<1, 1>>>(out); EXPECT(2);
    void *arguments[] = {&out};
    cudaLaunchKernel((void *)small<1>, 1, 1, arguments, 0, 0); EXPECT(1);
    // More block sizes than get code of their own.
    for (unsigned threads = 1; threads < 12; threads++)
        with_c_linkage<<<dim3(1, 2), threads>>>(out), EXPECT(2 * threads);
    return failures;
}
