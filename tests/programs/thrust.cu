// Thrust as programs use it, beside kernels and copies. With an argument, it makes that mistake.
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>
#include <vector>

#define CHECK(condition) ((condition) || printf("line %d fails\n", __LINE__))

enum { COUNT = 64 };
__constant__ int scale = 1;
namespace totals
{
__device__ int calls;
}

__device__ int scaled(int value) { return scale * __popc(value); }

struct Weigh {
    __device__ int operator()(thrust::tuple<int, int> both) const
    {
        atomicAdd(&totals::calls, 1);
        const int scale = thrust::get<1>(both);
        return scaled(thrust::get<0>(both)) + scale;
    }
};

__global__ void twice(const int *from, int *to) { to[threadIdx.x] = 2 * from[threadIdx.x]; }

__global__ void turn(thrust::device_ptr<thrust::complex<float>> numbers, thrust::tuple<char, double, char> mixed,
                     thrust::pair<char, int> pair)
{
    int first, second;
    thrust::tie(first, second) = pair;
    thrust::swap(first, second);
    numbers[0] = numbers[0] * thrust::complex<float>(0, 1) + thrust::get<1>(mixed);
    numbers[1] = thrust::complex<float>(first, thrust::get<2>(mixed)) / thrust::complex<float>(0, 2);
}

int main(int count, char **arguments)
{
    const char mistake = count > 1 ? arguments[1][0] : 0;
    std::vector<int> host(COUNT);
    thrust::sequence(host.begin(), host.end(), COUNT - 1, -1);
    thrust::device_vector<int> keys(host.begin(), host.end());
    thrust::sort(keys.begin(), keys.end());
    keys[0] = keys[2];
    CHECK(keys[0] == 2 && keys.back() == COUNT - 1);

    int *const raw = thrust::raw_pointer_cast(keys.data()), *plain;
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, raw);
    CHECK(attributes.type == cudaMemoryTypeDevice);
    if (mistake == 'h')
        printf("%d\n", *raw);

    // Thrust's writes count as written, zeros too.
    cudaMalloc(&plain, COUNT * sizeof(int));
    thrust::fill(thrust::device, plain, plain + COUNT, 0);
    twice<<<1, COUNT>>>(plain, plain);

    cudaStream_t stream, other;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    twice<<<1, COUNT, 0, stream>>>(raw, plain);
    thrust::transform(thrust::cuda::par.on(mistake == 'r' ? other : stream), plain, plain + COUNT, plain,
                      [=] __device__(int value) { return value + count; });
    cudaMemcpy(host.data(), plain, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
    CHECK(host[5] == 10 + count);
    CHECK(*thrust::max_element(thrust::device_ptr<int>(plain), thrust::device_ptr<int>(plain + COUNT)) == host.back());

    // Functors see the device's variables, not their shadows.
    int value = 10;
    cudaMemcpyToSymbol(scale, &value, sizeof value);
    const auto both = thrust::make_zip_iterator(keys.begin(), thrust::make_constant_iterator(1));
    CHECK(thrust::transform_reduce(both, both + 4, Weigh(), 0, thrust::plus<int>()) == 54);
    cudaMemcpyFromSymbol(&value, totals::calls, sizeof value);
    CHECK(value == 4);

    thrust::device_vector<thrust::complex<float>> numbers(2, thrust::complex<float>(1, 2));
    turn<<<1, 1>>>(numbers.data(), thrust::make_tuple(char(1), 5.0, char(4)), thrust::make_pair(char(1), 6));
    const thrust::host_vector<thrust::complex<float>> turned = numbers;
    CHECK(turned[0] == thrust::complex<float>(3, 1) && turned[1] == thrust::complex<float>(2, -3));

    // One running sum of floats would stay at 2^24.
    const float large = 1 << 24;
    thrust::device_vector<float> ones(1025, 1), sums(1025);
    ones[0] = large;
    CHECK(thrust::reduce(ones.begin(), ones.end()) > large + 980);
    thrust::inclusive_scan(ones.begin(), ones.end(), sums.begin());
    CHECK(sums[2] == large + 2 && sums[1024] == large + 1024);
    thrust::reduce_by_key(ones.begin() + 1, ones.end(), ones.begin(), sums.begin(), sums.begin() + 1);
    CHECK(sums[0] == 1 && sums[1] > large + 980);
    thrust::exclusive_scan(ones.begin() + 1, ones.end(), ones.begin() + 1, large);
    CHECK(ones[1] == large && ones[1023] == large + 1022);

    try {
        keys.reserve(size_t(1) << 50);
        CHECK(false);
    } catch (const std::bad_alloc &) {
    }
    cudaFree(plain);
    cudaStreamDestroy(stream);
    cudaStreamDestroy(other);
    CHECK(cudaGetLastError() == cudaSuccess);
    puts("done");
}
