// Less usual ways to declare, and names that must mean the same in both halves. The program checks itself.
#include <cstdio>
#include <vector>

#include "expect.cuh"

#if defined __x86_64__ || defined __aarch64__
typedef double Real;
#else
typedef float Real;
#endif
struct Image {
    virtual ~Image() {}
    std::vector<int> pixels;
    static constexpr int side = 4, area = side * side;
    struct Tile { int cells[side]; };
    static __device__ int border() { return 1; }
};

__device__ int (larger)(int a, int b) { __syncthreads(); return a > b ? a : b; }
__global__ void (real_size)(double *result) { *result = larger(sizeof(Real), 1); }
__global__ void by_reference(double &result, const short &value) { result = value; }
template <auto value> __global__ void size_of(double *result) { *result = sizeof value; }
template <signed char letter> __global__ void code_of(double *result) { *result = letter; }
template <char letter> __global__ void byte_of(double *result) { *result = (unsigned char)letter; }
__global__ void tiled(double *result, Image::Tile tile) { *result = tile.cells[3] + Image::area + Image::border(); }

static void kernels()
{
    real_size<<<1, 1>>>(out); EXPECT(sizeof(Real));
    short *value;
    cudaMallocManaged(&value, sizeof *value);
    by_reference<<<1, 1>>>(*out, *value = 3); EXPECT(3);
    cudaFree(value);
    size_of<3L><<<1, 1>>>(out); EXPECT(8);
    size_of<short(3)><<<1, 1>>>(out); EXPECT(2);
    code_of<-3><<<1, 1>>>(out); EXPECT(-3);
    byte_of<char(200)><<<1, 1>>>(out); EXPECT(200);
    tiled<<<1, 1>>>(out, {{0, 0, 0, 2}}); EXPECT(19);
}

#ifdef __CUDA_ARCH__
#define TABLE __constant__
#else
#define TABLE const
#endif
TABLE int only_marked_there[] = {0, 1};
constexpr int twenty = 20;
__device__ int bracketed(twenty);
struct Pair { int first, second; } __device__ pair = {0, 300};
extern __constant__ int never_defined[2];
static __shared__ int scratch;

__global__ void read_all(double *result, int i)
{
    scratch = only_marked_there[i] + bracketed + pair.second + never_defined[i];
    *result = scratch;
}

static void variables()
{
    const int values[] = {0, 4000};
    cudaMemcpyToSymbol(never_defined, values, sizeof values);
    read_all<<<1, 1>>>(out, 1); EXPECT(4321);
    cudaMemcpyToSymbol(bracketed, values, sizeof(int));
    cudaMemcpyToSymbol(pair, values, sizeof values);
    read_all<<<1, 1>>>(out, 1); EXPECT(8001);
}

template <class F> __global__ void call(double *result, F f) { *result = f(); }
template <class F> void run(F f) { call<<<1, 1>>>(out, f); }
// A lambda that misses a nearer name gets one of these.
constexpr int count = 1000, width = 1000, scale = 1000;
__device__ int helper(int) { return 1000; }

struct Base { int width = 7; };
struct Derived : Base {
    static __device__ int helper(int x) { return x + 1; }
    void launch()
    {
        run([=, *this] __device__ { return width; }); EXPECT(7);
        run([] __device__ { return helper(1) * scale; }); EXPECT(5);
    }
    static constexpr float scale = 2.5f;
};

struct Last {
    enum { count = 4 };
    void operator+=(int);
};
void Last::operator+=(int) { run([] __device__ { return +count; }); EXPECT(4); }

static void lambdas()
{
    Last() += 1;
    Derived().launch();
    if (int width = 2; int count = 3) { run([=] __device__ { return width + count; }); EXPECT(5); }
    for (int count = 1; count < 2; count++)
        call<<<dim3{1}, 1>>>(out, [=] __device__ { return count; }), EXPECT(1);
    int count = 2, width = 3;
    run([=] __device__ { int x = 1; x = x > 1 ? 0 : x * count; return x + count + width; }); EXPECT(7);
}

int main()
{
    cudaMallocManaged(&out, sizeof *out);
    kernels();
    variables();
    lambdas();
    return failures + (only_marked_there[1] != 1) + (count + width + scale != 3000);
}
