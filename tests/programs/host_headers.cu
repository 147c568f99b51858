// What host code gets from the headers. The expected bits of the 16-bit types are those that nvcc's give.
#include <algorithm>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <math_constants.h>
#include <nvtx3/nvToolsExtCudaRt.h>

using namespace std;
namespace cg = cooperative_groups;

#define CHECK(condition) ((condition) || printf("line %d fails\n", __LINE__))

// A program may define what older GPUs lack.
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double) { return 0; }
#endif
__device__ int lane(cg::thread_block_tile<32> tile, int width = warpSize) { return tile.thread_rank() % width; }

struct Mixed {
    char first;
    half one;
    half2 two;
    nv_bfloat16 three;
    nv_bfloat162 four;
    cuDoubleComplex five;
    cuda::atomic<short> six;
};

template <class T, class Sum> __global__ void gather(Mixed *mixed, T last, Sum *__restrict__ sum)
{
    *sum = float(mixed->one) + __high2float(mixed->two) + float(mixed->three) + __high2float(mixed->four) +
           cuCimag(mixed->five) + mixed->six.load() + float(last) + CUDART_ONE_F;
}

static bool is_close(double a, double b) { return fabs(a - b) <= 1e-14 * fabs(b); }
static unsigned bits(half a) { return __half_as_ushort(a); }
static unsigned bits(nv_bfloat16 a) { return __bfloat16_as_ushort(a); }

int main()
{
    nvtxRangePush("checks");
    CHECK(max(-1, 2U) == UINT_MAX && min(1.0f, 2.0) == 1 && min(size_t(3), size_t(2)) == 2 && max(NAN, 1.0f) == 1);
    CHECK(rsqrtf(4) == 0.5f && sinpi(1e15) == 0 && cospi(2.5) == 0 && sinpi(-0.5) == -1);
    CHECK(is_close(erf(erfinv(0.3)), 0.3) && is_close(erfcinv(1e-300), 26.209469960516124));
    CHECK(is_close(normcdfinv(normcdf(-5.0)), -5) && is_close(erfcx(1e10), 5.6418958354775629e-11));

    for (unsigned word = 0; word <= 0xffff; word++) {
        const half a = __ushort_as_half(word);
        const nv_bfloat16 b = __ushort_as_bfloat16(word);
        CHECK(bits(half(float(a))) == (__hisnan(a) ? 0x7fff : word));
        CHECK(bits(nv_bfloat16(float(b))) == (__hisnan(b) ? 0x7fff : word));
    }
    // Ties, what lies just past them, and both ends of the range.
    CHECK(bits(half(2049)) == 0x6800 && bits(half(2051)) == 0x6802 && bits(half(2049.0000001)) == 0x6801);
    CHECK(bits(half(65519.0f)) == 0x7bff && bits(half(65520.0f)) == 0x7c00 && bits(__float2half_rz(1e9f)) == 0x7bff);
    CHECK(bits(half(ldexp(1, -25))) == 0 && bits(__float2half_rd(-1e-30f)) == 0x8001);
    CHECK(bits(nv_bfloat16((1LL << 62) + (1LL << 54) + 1)) == 0x5e81);
    CHECK(int(half(-2.75f)) == -2 && (unsigned char)half(300) == 255 && __half2int_rn(half(2.5f)) == 2);
    CHECK(half(1) + half(0.5f) == half(1.5f) && half2(1, 2) * half2(3, 4) == half2(3, 8));
    CHECK(cuCrealf(cuCdivf(make_cuComplex(2e30f, 0), make_cuComplex(1e30f, 0))) == 2);

    Mixed *mixed;
    float *sum;
    cudaMallocManaged(&mixed, sizeof *mixed);
    cudaMallocManaged(&sum, sizeof *sum);
    new (mixed) Mixed{0, 2, {0, 4}, 8, {0, 16}, {0, 32}, {60}};
    mixed->six += 4;
    gather<<<1, 1>>>(mixed, half(128), sum);
    cudaDeviceSynchronize();
    CHECK(*sum == 255);
    gather<<<1, 1>>>(mixed, nv_bfloat16(256), sum);
    cudaDeviceSynchronize();
    CHECK(*sum == 383);
    nvtxRangePop();
    puts("done");
}
