// Only what a kernel reaches is judged.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
namespace cg = cooperative_groups;

texture<float, 1> image;
std::map<std::string, int> registry = {{"a", 1}};
class Host : public std::runtime_error { virtual ~Host(); std::string name; };
template <class... Types> __device__ void unused(Types... values) { asm("nop;"); }
__device__ int unreached() { return new_thing(); }
int on_host(int n) { return [=] { throw n; }(); }
int host_variable; // error: is a host variable

struct Virtual { virtual __device__ int get(); }; // error: virtual functions are not supported
struct Guard { int *p; __device__ ~Guard() { *p = 0; } };
__device__ int lane() { int id; asm volatile("mov.u32 %0, %%laneid;" : "=r"(id)); return id; } // error: inline assembly
__device__ int pick(int, float) { return 1; }
__device__ int pick(float, int) { return 2; }
template <class T> __device__ T same(T a, T b) { return a; }
template <int N> __device__ void small() { static_assert(N < 4, "too big"); } // error: too big
template <class T> __global__ void never_launched(T *out) {} // warning: has no instance
__global__ void child() {}
enum Side { LEFT };
__device__ Side operator~(Side) { return LEFT; }
__device__ int weight(int) { return 1; }
__device__ int weight(Side) { return 2; }
struct Noted { int n; __device__ void operator=(const Noted &other) { n = other.n + 1; } };
struct Chained { int n; __device__ Chained(int n) : n(n) {} __device__ Chained() : Chained(1) {} };
struct Holder { Noted noted; };

__global__ void refused(int *out)
{
    Virtual a;
    out[0] = lane() + host_variable;
    out[1] = on_host(1); // error: is a host function
    out[2] = tex1Dfetch(image, 0); // error: texture
    out[3] = pick(1, 1); // error: ambiguous
    out[4] = pick(out, 1); // error: no overload of 'pick' takes (int *, int)
    out[5] = same(1, 2.f); // error: does not fit the template
    small<9>();
    int *heap = new int; // error: 'new' is not supported
    child<<<1, 1>>>(); // error: launching a kernel from a kernel
    cg::this_grid().sync(); // error: the whole grid is not supported
    cg::this_cluster(); // error: not supported
    __shared__ int filled[2] = {0}; // error: cannot have an initializer
    float &wrong = out[0]; // error: cannot bind
    auto [x, y, z] = make_int2(1, 2); // error: does not have 3 plain parts
    out[7] = x ?: y; // error: GNU's '?:'
    switch (z) { case 1 ... 3: break; } // error: a range of cases
    out[8] = __half2float(__nv_bfloat16(1e30f)); // error: must be of type 'half'
}

__device__ void first_of(long) {}
__device__ void first_of(long long) {}

__global__ void accepted(int *out)
{
    int shared = 1, kernel = 2, half = 3;
    small<3>();
    first_of(1L);
    Guard guard{out};
    Chained chained;
    Holder first{}, second{};
    first = second;
    out[1] = weight(~LEFT);
    out[0] = pick(shared, 1.f) + same<float>(kernel, 2.f) + half;
}
