// What kcc's runtime promises where CUDA leaves the outcome open. The argument names a case.
#include <cooperative_groups.h>
#include <fenv.h>
#include <stdint.h>
#include <thread>
#include <vector>

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (printf("line %d: %s\n", __LINE__, #__VA_ARGS__), exit(2)))

__global__ void increment(int *value)
{
    ++*value;
}
__global__ void stray(const int *buffer, int count, int *sum)
{
    *sum += buffer[-2000] + buffer[count + 2000];
}
__global__ void insist(int wrong)
{
    __syncthreads();
    assert(wrong != 1);
    __syncthreads();
    assert(threadIdx.y * blockIdx.y != 2 || threadIdx.x < 6);
}

// Every block waits for the last one, which faults first if `where` is null.
__global__ void gather(int *where, int *seen)
{
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1)
        *where = 1;
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0)
        atomicAdd(seen, *where);
}

static int *managed(size_t count)
{
    int *values;
    CHECK(cudaMallocManaged(&values, count * sizeof *values) == cudaSuccess);
    return values;
}

static void threads()
{
    int *total = managed(1);
    std::vector<std::thread> team;
    for (int member = 0; member < 4; member++)
        team.emplace_back([total] {
            for (int round = 0; round < 200; round++) {
                void *scratch;
                cudaEvent_t event;
                CHECK(!cudaMalloc(&scratch, 100 * round + 1) && !cudaEventCreate(&event));
                increment<<<1, 1, 0, cudaStreamLegacy>>>(total);
                CHECK(!cudaEventRecord(event, cudaStreamPerThread) && !cudaEventDestroy(event));
                CHECK(!cudaFree(scratch));
            }
            cudaSetDevice(1);
        });
    for (auto &member : team)
        member.join();
    CHECK(!cudaThreadSynchronize() && !cudaGetLastError() && *total == 800);
}

static void memory()
{
    int *sum = managed(1);
    for (size_t count : {1, 1000, 1 << 19, 1 << 20, (3 << 20) + 1}) {
        for (int round = 0; round < 2; round++) {
            std::vector<int> host(count, 7);
            int *buffer;
            CHECK(!cudaMalloc(&buffer, 4 * count) && (uintptr_t)buffer % 256 == 0);
            stray<<<1, 1>>>(buffer, count, sum);
            CHECK(!cudaMemcpy(host.data(), buffer, 4 * count, cudaMemcpyDefault));
            CHECK(host == std::vector<int>(count, 0));
            CHECK(!cudaMemset(buffer, 1, 4 * count) &&
                  !cudaMemcpy(host.data(), buffer, 4 * count, cudaMemcpyDefault));
            CHECK(host == std::vector<int>(count, 0x01010101) && !cudaFree(buffer));
        }
    }
    size_t available, total;
    void *too_much;
    CHECK(!cudaMemGetInfo(&available, &total) && available == total - sizeof *sum);
    CHECK(cudaMalloc(&too_much, available + 1) == cudaErrorMemoryAllocation);
}

static void handles()
{
    cudaStream_t stream;
    cudaEvent_t event;
    CHECK(!cudaStreamCreate(&stream) && !cudaEventCreate(&event) && !cudaStreamDestroy(stream));
    CHECK(cudaStreamSynchronize(stream) == cudaErrorInvalidResourceHandle);
    CHECK(cudaStreamSynchronize((cudaStream_t)event) == cudaErrorInvalidResourceHandle);
    CHECK(!cudaThreadExit() && cudaEventRecord(event) == cudaErrorInvalidResourceHandle);
}

static void cooperation()
{
    int each, multiprocessors, *where = managed(1), *seen = managed(1);
    void *arguments[] = {&where, &seen};
    CHECK(!cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, gather, 512, 0));
    CHECK(!cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    const int most = each * multiprocessors;
    CHECK(cudaLaunchCooperativeKernel(gather, most + 1, 512, arguments) ==
          cudaErrorCooperativeLaunchTooLarge);
    CHECK(!cudaLaunchCooperativeKernel(gather, most, 512, arguments) && !cudaDeviceSynchronize() &&
          *seen == most);

    where = nullptr;
    CHECK(!cudaLaunchCooperativeKernel(gather, most, 512, arguments));
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress && !cudaDeviceReset());
    seen = managed(1);
    increment<<<1, 1>>>(seen);
    CHECK(!cudaDeviceSynchronize() && *seen == 1);
}

static void assertions()
{
    for (int wrong = 0; wrong < 2; wrong++) {
        insist<<<dim3(1, 2 - wrong), dim3(8, 4)>>>(wrong);
        CHECK(cudaDeviceSynchronize() == cudaErrorAssert && !cudaDeviceReset());
    }
}

__global__ void divide(float *values)
{
    values[0] /= values[1];
    values[1] /= values[2];
}

static void rounding()
{
    float *values = (float *)managed(3);
    values[0] = 1, values[1] = 3, values[2] = 0;
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_DIVBYZERO);
    divide<<<1, 1>>>(values);
    CHECK(!cudaDeviceSynchronize() && values[0] == 0.333333343267440796f && isinf(values[1]));
    CHECK(fegetround() == FE_DOWNWARD);
}

// Only a kernel that has been compiled can still run.
static void ending()
{
    static int *total = managed(1);
    atexit([] {
        increment<<<1, 1>>>(total);
        printf("%d ", cudaDeviceSynchronize() + *total);
        divide<<<1, 1>>>((float *)total);
        puts(cudaGetErrorName(cudaGetLastError()));
    });
    increment<<<1, 1>>>(total);
}

static void crash()
{
    increment<<<1, 1>>>(managed(1));
    *(volatile int *)8 = 0;
}

int main(int, char **arguments)
{
#define CASE(name) {#name, name}
    const struct {
        const char *name;
        void (*run)();
    } cases[] = {CASE(threads),    CASE(memory),   CASE(handles), CASE(cooperation),
                 CASE(assertions), CASE(rounding), CASE(ending),  CASE(crash)};
    for (auto one : cases)
        if (!strcmp(arguments[1], one.name))
            return one.run(), 0;
    return 3;
}
