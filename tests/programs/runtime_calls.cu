// Prints the outcome of calls to the runtime, right and wrong. The argument names a group of them.
// runtime_calls.txt holds what this printed on an H100, with NVIDIA's runtime 12.9.
#include <assert.h>
#include <cuda_profiler_api.h>
#include <initializer_list>
#include <stdint.h>
#include <stdio.h>

// Prints a call's error, and the thread's last error if that is another.
#define CALL(...) report(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, report(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static void report(const char *text, cudaError_t error)
{
    printf("%s: %s", text, cudaGetErrorName(error));
    cudaError_t last = cudaGetLastError();
    printf(last == error ? "\n" : ", then %s\n", cudaGetErrorName(last));
}

constexpr auto H2H = cudaMemcpyHostToHost, H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost,
               D2D = cudaMemcpyDeviceToDevice, ANY = cudaMemcpyDefault;
constexpr size_t SIZE = 4096, HUGE_SIZE = (size_t)1 << 46;

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor = 7;
__managed__ int counter = 5;

__global__ void add(int *sum, int amount)
{
    atomicAdd(sum, amount);
}
__global__ void scale(int *value)
{
    *value = *value * factor + table[3] + counter++;
}
__global__ void __launch_bounds__(64) bounded(int *sum)
{
    atomicAdd(sum, 1);
}
__global__ void store(int *where)
{
    *where = 1;
}
__global__ void insist(int value)
{
    assert(blockIdx.x * blockDim.x + threadIdx.x != value);
}
__global__ void say(int value)
{
    printf("the device says %d\n", value);
}
__global__ void stage(int *out)
{
    __shared__ int fixed[256];
    extern __shared__ int sized[];
    fixed[threadIdx.x] = sized[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *out = fixed[0] + sized[0];
}

static char host[2 * SIZE], other[2 * SIZE], *device, *second, *pinned, *managed;
static void *pointer;
static int *sum, number;
static unsigned flags;
static size_t size, pitch;
static cudaStream_t stream, side;
static cudaEvent_t event, later;
static cudaGraph_t graph;
static cudaGraphExec_t instance;

static int fetch(const int *where)
{
    int value = -1;
    cudaMemcpy(&value, where, sizeof value, D2H);
    return value;
}

static void errors()
{
    for (int code : {0, 1, 2, 9, 13, 21, 98, 100, 101, 400, 600, 700, 710, 719, 720, 999, 12345})
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
    cudaSetDevice(99);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    cudaMalloc(&pointer, HUGE_SIZE);
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
}

static void devices()
{
    cudaDeviceProp properties;
    cudaFuncCache cache;
    CALL(cudaGetDeviceCount(nullptr));
    CALL(cudaGetDevice(nullptr));
    CALL(cudaSetDevice(-1));
    CALL(cudaSetDevice(99));
    CALL(cudaRuntimeGetVersion(nullptr));
    CALL(cudaDriverGetVersion(nullptr));
    CALL(cudaGetDeviceProperties(nullptr, 0));
    CALL(cudaGetDeviceProperties(&properties, 99));
    CALL(cudaChooseDevice(&number, nullptr));
    CALL(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    CALL(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
    CALL(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
    for (int attribute : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 20, 39, 41, 81, 83, 95, 97, 111, 115}) {
        cudaDeviceGetAttribute(&number, (cudaDeviceAttr)attribute, 0);
        printf("attribute %d = %d\n", attribute, number);
    }
    CALL(cudaDeviceGetPCIBusId(host, 20, 0));
    CALL(cudaDeviceGetPCIBusId(host, 4, 0));
    CALL(cudaDeviceGetPCIBusId(host, 20, 99));
    CALL(cudaDeviceCanAccessPeer(&number, 0, 0)), SHOW(number);
    CALL(cudaDeviceCanAccessPeer(&number, 0, 99));
    CALL(cudaDeviceEnablePeerAccess(0, 0));
    CALL(cudaDeviceEnablePeerAccess(99, 0));
    CALL(cudaDeviceDisablePeerAccess(0));
    CALL(cudaDeviceDisablePeerAccess(99));
    CALL(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
    CALL(cudaGetDeviceFlags(&flags)), SHOW(flags);
    CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    CALL(cudaGetDeviceFlags(&flags)), SHOW(flags);
    CALL(cudaSetDeviceFlags(3));
    CALL(cudaSetDeviceFlags(0x1000));
    CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize)), SHOW(size);
    CALL(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    CALL(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize)), SHOW(size);
    CALL(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    CALL(cudaDeviceGetLimit(&size, (cudaLimit)77));
    CALL(cudaDeviceSetLimit((cudaLimit)77, 1));
    CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    CALL(cudaDeviceGetCacheConfig(&cache)), SHOW(cache);
    CALL(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    CALL(cudaProfilerStart());
    CALL(cudaProfilerStop());
}

static void describe(const char *name, const void *address)
{
    cudaPointerAttributes found = {};
    cudaError_t error = cudaPointerGetAttributes(&found, address);
    printf("%s: %s, type %d, device %d, on the device %d, on the host %d\n", name, cudaGetErrorName(error),
           found.type, found.device, found.devicePointer == address, found.hostPointer == address);
}

static void allocation()
{
    cudaPitchedPtr box;
    SHOW((uintptr_t)device % 256), SHOW((uintptr_t)second % 256), SHOW((uintptr_t)managed % 256);
    CALL(cudaMalloc(nullptr, 16));
    pointer = host, CALL(cudaMalloc(&pointer, 0)), SHOW(!pointer);
    pointer = host, CALL(cudaMalloc(&pointer, HUGE_SIZE)), SHOW(!pointer);
    CALL(cudaMalloc(&pointer, SIZE_MAX));
    pointer = host, CALL(cudaMallocManaged(&pointer, 0)), SHOW(!pointer);
    CALL(cudaMallocManaged(&pointer, 16, 0));
    CALL(cudaMallocManaged(&pointer, 16, cudaMemAttachSingle));
    CALL(cudaMallocManaged(&pointer, 16, cudaMemAttachHost));
    pointer = host, CALL(cudaMallocHost(&pointer, 0)), SHOW(!pointer);
    CALL(cudaHostAlloc(&pointer, 16, 0x100));
    CALL(cudaMallocPitch(&pointer, &pitch, 100, 3)), SHOW(pitch);
    CALL(cudaMallocPitch(&pointer, &pitch, 513, 3)), SHOW(pitch);
    CALL(cudaMallocPitch(&pointer, &pitch, 0, 3)), SHOW(pitch), SHOW(!pointer);
    CALL(cudaMallocPitch(&pointer, &pitch, 100, 0)), SHOW(pitch), SHOW(!pointer);
    CALL(cudaMallocPitch(&pointer, nullptr, 100, 3));
    CALL(cudaMallocPitch(&pointer, &pitch, 1 << 20, 1 << 26));
    CALL(cudaMalloc3D(&box, make_cudaExtent(100, 3, 2))), SHOW(box.pitch), SHOW(box.xsize), SHOW(box.ysize);
    CALL(cudaMalloc3D(nullptr, make_cudaExtent(100, 3, 2)));
    CALL(cudaMemGetInfo(&size, &pitch)), SHOW(size > 0 && size < pitch);
    CALL(cudaMemGetInfo(nullptr, &pitch));

    describe("device", device + 5), describe("pinned", pinned + 5), describe("managed", managed + 5);
    describe("host", host), describe("null", nullptr), describe("managed variable", &counter);
    CALL(cudaPointerGetAttributes(nullptr, device));

    CALL(cudaHostGetFlags(&flags, pinned)), SHOW(flags);
    CALL(cudaHostAlloc(&pointer, 16, cudaHostAllocPortable | cudaHostAllocWriteCombined));
    CALL(cudaHostGetFlags(&flags, pointer)), SHOW(flags);
    CALL(cudaHostGetFlags(&flags, host));
    CALL(cudaHostGetFlags(&flags, device));
    CALL(cudaHostGetDevicePointer(&pointer, pinned + 8, 0)), SHOW(pointer == pinned + 8);
    CALL(cudaHostGetDevicePointer(&pointer, pinned, 1));
    CALL(cudaHostGetDevicePointer(&pointer, host, 0));
    CALL(cudaHostGetDevicePointer(&pointer, device, 0));
    CALL(cudaHostGetDevicePointer(&pointer, managed, 0));
    char *pages = (char *)aligned_alloc(SIZE, 4 * SIZE);
    CALL(cudaHostRegister(nullptr, SIZE, 0));
    CALL(cudaHostRegister(pages, 0, 0));
    CALL(cudaHostRegister(pages, SIZE, 0x100));
    CALL(cudaHostRegister(pages, 100, cudaHostRegisterMapped));
    CALL(cudaHostRegister(pages, 100, 0));
    CALL(cudaHostRegister(pages + 50, 100, 0));
    CALL(cudaHostRegister(pages + 200, 100, 0));
    CALL(cudaHostRegister(pinned, SIZE, 0));
    CALL(cudaHostRegister(device, SIZE, 0));
    describe("registered", pages);
    CALL(cudaMemcpy(device, pages, 150, H2D));
    CALL(cudaFreeHost(pages));
    CALL(cudaHostUnregister(pages + 8));
    CALL(cudaHostUnregister(pages));
    CALL(cudaHostUnregister(pages));
    CALL(cudaHostUnregister(pinned));
    CALL(cudaHostUnregister(nullptr));

    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0},
                          nowhere = {cudaMemLocationTypeDevice, 99};
    CALL(cudaMemPrefetchAsync(managed, SIZE, gpu, 0));
    CALL(cudaMemPrefetchAsync(managed + 8, 8, cpu, 0, stream));
    CALL(cudaMemPrefetchAsync(managed, 0, gpu, 0));
    CALL(cudaMemPrefetchAsync(managed, SIZE, nowhere, 0));
    CALL(cudaMemPrefetchAsync(managed, 2 * SIZE, gpu, 0));
    CALL(cudaMemPrefetchAsync(device, SIZE, gpu, 0));
    CALL(cudaMemPrefetchAsync(host, SIZE, gpu, 0));
    CALL(cudaMemAdvise(managed, SIZE, cudaMemAdviseSetReadMostly, nowhere));
    CALL(cudaMemAdvise(managed, SIZE, cudaMemAdviseSetPreferredLocation, cpu));
    CALL(cudaMemAdvise(managed, SIZE, cudaMemAdviseSetAccessedBy, nowhere));
    CALL(cudaMemAdvise(managed, SIZE, cudaMemAdviseSetPreferredLocation, nowhere));
    CALL(cudaMemAdvise(managed, SIZE, (cudaMemoryAdvise)0, gpu));
    CALL(cudaMemAdvise(device, SIZE, cudaMemAdviseSetReadMostly, gpu));
    CALL(cudaStreamAttachMemAsync(stream, managed));
    CALL(cudaStreamAttachMemAsync(0, managed));
    CALL(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
    CALL(cudaStreamAttachMemAsync(stream, device));

    CALL(cudaFree(nullptr));
    CALL(cudaFree(host));
    CALL(cudaFree(device + 256));
    CALL(cudaFree(pinned));
    CALL(cudaFreeHost(nullptr));
    CALL(cudaFreeHost(host));
    CALL(cudaFreeHost(device));
    CALL(cudaFreeHost(managed));
    CALL(cudaFree(device));
    CALL(cudaFree(device));
    CALL(cudaMemcpy(device, host, 4, H2D));
    CALL(cudaFree(managed));
    CALL(cudaFreeHost(pinned));
    CALL(cudaFreeHost(pinned));
}

static void pools()
{
    cudaMemPool_t pool;
    uint64_t bytes = 1 << 20;
    CALL(cudaDeviceGetDefaultMemPool(&pool, 99));
    CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
    CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
    CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes));
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &number)), SHOW(number);
    pointer = host, CALL(cudaMallocAsync(&pointer, 0, stream)), SHOW(!pointer);
    CALL(cudaMallocAsync(&pointer, HUGE_SIZE, stream));
    CALL(cudaMallocAsync(&pointer, 1000, stream));
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes)), SHOW(bytes);
    CALL(cudaFreeAsync(pointer, stream));
    CALL(cudaStreamSynchronize(stream));
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes)), SHOW(bytes);
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes)), SHOW(bytes);
    CALL(cudaMallocFromPoolAsync(&pointer, 1000, pool, stream));
    CALL(cudaFree(pointer));
    CALL(cudaFreeAsync(nullptr, stream));
    CALL(cudaFreeAsync(host, stream));
    CALL(cudaFreeAsync(device, stream));
    CALL(cudaFreeAsync(managed, stream));
    CALL(cudaMemPoolTrimTo(pool, 0));
}

static void directions()
{
    const char *names[] = {"host", "pinned", "managed", "device"};
    char *targets[] = {host, pinned, managed, device},
         *sources[] = {other, pinned + 64, managed + 64, second};
    for (int to = 0; to < 4; to++)
        for (int from = 0; from < 4; from++) {
            printf("to %s from %s, by kind:", names[to], names[from]);
            for (auto kind : {H2H, H2D, D2H, D2D, ANY})
                printf(" %d", cudaMemcpy(targets[to], sources[from], 16, kind));
            printf("\n");
        }
}

static unsigned digest()
{
    unsigned hash = 0;
    cudaMemcpy(other, device, SIZE, D2H);
    for (size_t index = 0; index < SIZE; index++)
        hash = hash * 31 + (unsigned char)other[index];
    return hash;
}

static void copies()
{
    for (size_t index = 0; index < sizeof host; index++)
        host[index] = (char)(index % 251);
    CALL(cudaMemcpy(device, host, SIZE, H2D)), SHOW(digest());
    CALL(cudaMemcpy(device, host, SIZE + 1, H2D));
    CALL(cudaMemcpy(device + 1, host, SIZE, H2D));
    CALL(cudaMemcpy(other, device, SIZE + 1, D2H));
    CALL(cudaMemcpy(other, device, SIZE + 1, ANY));
    CALL(cudaMemcpy(second, device + 1, SIZE, D2D));
    CALL(cudaMemcpy(device, pinned + 1, SIZE, H2D));
    CALL(cudaMemcpy(managed + 1, device, SIZE, ANY));
    CALL(cudaMalloc(&pointer, 100));
    CALL(cudaMemcpy(pointer, host, 101, H2D));
    CALL(cudaMemset(pointer, 0, 101));
    CALL(cudaMemcpy(nullptr, host, 4, H2D));
    CALL(cudaMemcpy(device, nullptr, 4, H2D));
    CALL(cudaMemcpy(nullptr, device, 4, D2H));
    CALL(cudaMemcpy(nullptr, nullptr, 0, H2D));
    CALL(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(device, host, 0, (cudaMemcpyKind)7));
    CALL(cudaMemcpyAsync(device, host, SIZE + 1, H2D, stream));
    CALL(cudaMemcpyPeer(second, 0, device, 0, SIZE));
    CALL(cudaMemcpyPeer(second, 99, device, 0, SIZE));

    CALL(cudaMemcpy2D(device, 512, host + 3, 100, 90, 8, H2D)), SHOW(digest());
    CALL(cudaMemcpy2D(device, 512, host, 100, 90, 9, H2D));
    CALL(cudaMemcpy2D(device, 512, host, 100, 101, 2, H2D));
    CALL(cudaMemcpy2D(device, 64, host, 100, 90, 2, H2D));
    CALL(cudaMemcpy2D(second, 64, host, 100, 90, 1, H2D));
    CALL(cudaMemcpy2D(second, 0, host, 0, 90, 1, H2D));
    CALL(cudaMemcpy2D(second, 512, host, 64, 90, 1, H2D));
    CALL(cudaMemcpy2D(second, 512, host, 0, 90, 2, H2D));
    CALL(cudaMemcpy2D(device, 64, host, 100, 90, 0, H2D));
    CALL(cudaMemcpy2D(device, 512, host, 100, 90, 2, (cudaMemcpyKind)7));

    cudaMemcpy3DParms good = {}, copy;
    good.srcPtr = make_cudaPitchedPtr(host, 50, 50, 6), good.srcPos = make_cudaPos(3, 1, 2);
    good.dstPtr = make_cudaPitchedPtr(device, 128, 100, 8), good.dstPos = make_cudaPos(10, 2, 1);
    good.extent = make_cudaExtent(40, 4, 3), good.kind = H2D;
    CALL(cudaMemcpy3D(&good)), SHOW(digest());
    good.dstPtr.ptr = second;
    CALL(cudaMemcpy3D(nullptr));
    CALL((copy = good, copy.extent.depth = 4, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.extent.depth = 0, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.extent.width = 48, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.extent.width = 51, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.extent.height = 6, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.extent.height = 7, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.srcPtr.ptr = nullptr, cudaMemcpy3D(&copy)));
    CALL((copy = good, copy.kind = (cudaMemcpyKind)7, cudaMemcpy3D(&copy)));

    CALL((copy = good, copy.extent.depth = 1, copy.srcPtr.ysize = 0, copy.srcPos.z = 0, cudaMemcpy3D(&copy)));
    CALL(
        (copy = good, copy.extent.depth = 1, copy.extent.height = 7, copy.dstPos.y = 0, cudaMemcpy3D(&copy)));

    CALL(cudaMemset(device + 7, 0x1ab, 33)), SHOW(digest());
    CALL(cudaMemset(device, 0, SIZE + 1));
    CALL(cudaMemset(nullptr, 0, 0));
    CALL(cudaMemset(nullptr, 0, 4));
    CALL(cudaMemset(host, 0, 4));
    CALL(cudaMemset(pinned, 1, 4)), SHOW(pinned[3]);
    CALL(cudaMemset(managed, 0, 4));
    CALL(cudaMemset2D(device, 256, 9, 30, 5)), SHOW(digest());
    CALL(cudaMemset2D(device, 16, 9, 30, 5));
    CALL(cudaMemset2D(second, 16, 9, 30, 1));
    CALL(cudaMemset2D(device, 256, 9, 30, 17));
    CALL(cudaMemset3D(make_cudaPitchedPtr(device, 128, 100, 8), 3, make_cudaExtent(20, 3, 4))),
        SHOW(digest());
    CALL(cudaMemset3D(make_cudaPitchedPtr(second, 128, 100, 8), 3, make_cudaExtent(20, 9, 2)));
    CALL(cudaMemset3D(make_cudaPitchedPtr(second, 128, 100, 8), 3, make_cudaExtent(20, 3, 5)));
}

static void symbols()
{
    int values[4] = {10, 20, 30, 40};
    CALL(cudaGetSymbolSize(&size, table)), SHOW(size);
    CALL(cudaGetSymbolSize(&size, number));
    CALL(cudaGetSymbolAddress(&pointer, number));
    CALL(cudaGetSymbolAddress(&pointer, table)), SHOW(fetch((int *)pointer + 1));
    describe("symbol", pointer);
    CALL(cudaFree(pointer));
    CALL(cudaMemcpyFromSymbol(&number, factor, 4)), SHOW(number);
    CALL(cudaMemcpyToSymbol(table, values, 8, 8));
    CALL(cudaMemcpyToSymbol(table, values, 12, 8));
    CALL(cudaMemcpyToSymbol(table, values, 0, 99));
    CALL(cudaMemcpyToSymbol(table, nullptr, 4));
    CALL(cudaMemcpyToSymbol(table, values, 4, 0, D2H));
    CALL(cudaMemcpyToSymbol(table, values, 4, 0, H2H));
    CALL(cudaMemcpyToSymbol(table, values, 4, 0, ANY));
    CALL(cudaMemcpyToSymbol(table, sum, 4, 0, D2D));
    CALL(cudaMemcpyToSymbol(number, values, 4));
    CALL(cudaMemcpyToSymbol(number, values, 0));
    CALL(cudaMemcpyToSymbol("table", values, 4));
    CALL(cudaMemcpyToSymbol(&factor, values, 4));
    CALL(cudaMemcpyToSymbol((const void *)table, values, 4));
    CALL(cudaMemcpyToSymbol(table[1], values, 4));
    CALL(cudaMemcpyToSymbolAsync(factor, values, 4, 0, H2D, stream));
    CALL(cudaMemcpyFromSymbol(values, table, 4, 0, H2D));
    CALL(cudaMemcpyFromSymbol(values, table, 17));
    CALL(cudaMemcpyFromSymbol(&number, counter, 4)), SHOW(number);
    LAUNCH(scale<<<1, 1>>>(sum));
    LAUNCH(scale<<<1, 1>>>(sum));
    SHOW(fetch(sum)), SHOW(counter);
}

static void note(void *text)
{
    printf("%s\n", (const char *)text);
}
static void misbehave(void *)
{
    number = cudaMalloc(&pointer, 4);
}
static void hear(cudaStream_t from, cudaError_t status, void *)
{
    SHOW(from == stream), SHOW(status);
}

static void streams()
{
    float time;
    CALL(cudaStreamCreate(nullptr));
    CALL(cudaStreamCreateWithFlags(&side, 2));
    CALL(cudaDeviceGetStreamPriorityRange(nullptr, &number)), SHOW(number);
    CALL(cudaStreamCreateWithPriority(&side, cudaStreamNonBlocking, -99));
    CALL(cudaStreamGetPriority(side, &number)), SHOW(number);
    CALL(cudaStreamGetFlags(side, &flags)), SHOW(flags);
    CALL(cudaStreamGetFlags(side, nullptr));
    CALL(cudaStreamGetFlags(0, &flags)), SHOW(flags);
    CALL(cudaStreamGetFlags(cudaStreamPerThread, &flags)), SHOW(flags);
    CALL(cudaStreamCreateWithPriority(&side, 0, 99));
    CALL(cudaStreamGetPriority(side, &number)), SHOW(number);
    CALL(cudaStreamQuery(side));
    CALL(cudaStreamSynchronize(cudaStreamLegacy));
    CALL(cudaStreamSynchronize(cudaStreamPerThread));
    CALL(cudaStreamDestroy(side));
    CALL(cudaStreamDestroy(0));

    CALL(cudaEventCreate(nullptr));
    CALL(cudaEventCreateWithFlags(&later, 0x100));
    CALL(cudaEventCreateWithFlags(&later, cudaEventInterprocess));
    CALL(cudaEventQuery(event));
    CALL(cudaEventSynchronize(event));
    CALL(cudaStreamWaitEvent(stream, event));
    CALL(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
    CALL(cudaStreamWaitEvent(stream, event, 8));
    CALL(cudaStreamWaitEvent(stream, nullptr));
    CALL(cudaEventElapsedTime(&time, event, event));
    CALL(cudaEventRecord(nullptr));
    CALL(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    CALL(cudaEventRecordWithFlags(event, stream, 8));
    CALL(cudaEventRecord(event, stream));
    CALL(cudaEventCreate(&later, cudaEventBlockingSync));
    CALL(cudaEventSynchronize(event));
    CALL(cudaEventElapsedTime(&time, event, later));
    LAUNCH(add<<<1, 1, 0, stream>>>(sum, 1));
    CALL(cudaEventRecord(later, stream));
    CALL(cudaEventSynchronize(later));
    CALL(cudaEventElapsedTime(&time, event, later)), SHOW(time > 0);
    CALL(cudaEventElapsedTime(&time, later, event)), SHOW(time < 0);
    CALL(cudaEventElapsedTime(nullptr, event, later));
    CALL(cudaEventElapsedTime(&time, nullptr, later));
    CALL(cudaEventCreate(&later, cudaEventDisableTiming));
    CALL(cudaEventRecord(later));
    CALL(cudaEventSynchronize(later));
    CALL(cudaEventElapsedTime(&time, event, later));
    CALL(cudaEventQuery(nullptr));
    CALL(cudaEventSynchronize(nullptr));
    CALL(cudaEventDestroy(nullptr));
    CALL(cudaEventDestroy(later));
    CALL(cudaStreamDestroy(cudaStreamPerThread));

    CALL(cudaStreamAddCallback(stream, hear, nullptr, 1));
    CALL(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
    CALL((cudaStreamAddCallback(stream, hear, nullptr, 0), cudaStreamSynchronize(stream)));
    CALL((cudaLaunchHostFunc(stream, misbehave, nullptr), cudaStreamSynchronize(stream))), SHOW(number);
    CALL(cudaLaunchHostFunc(stream, nullptr, nullptr));
}

static void printing()
{
    say<<<1, 1>>>(1);
    printf("the host goes on\n");
    cudaDeviceSynchronize();
    say<<<1, 2>>>(2);
    printf("the host copies\n");
    fetch(sum);
    say<<<1, 1, 0, stream>>>(3);
    cudaLaunchHostFunc(stream, note, (void *)"the host is called");
    cudaStreamSynchronize(stream);
    say<<<1, 1>>>(4);
    cudaEventRecord(event);
    printf("the host waits for an event\n");
    cudaEventSynchronize(event);
    printf("the end\n");
}

static void launches()
{
    int amount = 2, block;
    void *arguments[] = {&sum, &amount};
    cudaFuncAttributes attributes;
    LAUNCH(add<<<0, 1>>>(sum, 1));
    LAUNCH(add<<<1, 0>>>(sum, 1));
    LAUNCH(add<<<dim3(1, 0), 1>>>(sum, 1));
    LAUNCH(add<<<1, 1025>>>(sum, 1));
    LAUNCH(add<<<1, dim3(32, 33)>>>(sum, 1));
    LAUNCH(add<<<1, dim3(1, 1, 65)>>>(sum, 1));
    LAUNCH(add<<<dim3(1, 65536), 1>>>(sum, 1));
    LAUNCH(add<<<dim3(1, 1, 65536), 1>>>(sum, 1));
    LAUNCH(add<<<1u << 31, 1>>>(sum, 1));
    LAUNCH(add<<<1, 1, 49153>>>(sum, 1));
    LAUNCH(bounded<<<1, 65>>>(sum));
    SHOW(fetch(sum));
    LAUNCH(add<<<1, 1, 49152>>>(sum, 1));
    LAUNCH(add<<<dim3(1, 65535), 1>>>(sum, 1));
    LAUNCH(bounded<<<1, 64>>>(sum));
    CALL(cudaLaunchKernel(add, 3, 32, arguments));
    CALL(cudaLaunchKernel(add, 0, 32, arguments));
    CALL(cudaLaunchKernel(add, 1, 32, nullptr));
    CALL(cudaLaunchKernel(note, 1, 32, arguments));
    CALL(cudaLaunchKernel((const void *)nullptr, 1, 32, arguments, 0, 0));
    CALL(cudaLaunchCooperativeKernel(add, 4, 32, arguments));
    CALL(cudaLaunchCooperativeKernel(add, 1 << 20, 32, arguments));
    CALL(cudaLaunchCooperativeKernel(add, 0, 32, arguments));
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeCooperative, attribute.val.cooperative = 1;
    cudaLaunchConfig_t configuration = {dim3(2), dim3(32), 0, stream, &attribute, 1};
    CALL(cudaLaunchKernelEx(&configuration, add, sum, 3.0));
    CALL((configuration.gridDim.x = 1 << 20, cudaLaunchKernelEx(&configuration, add, sum, 3)));
    SHOW(fetch(sum));

    CALL(cudaFuncGetAttributes(&attributes, stage)), SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxDynamicSharedSizeBytes), SHOW(attributes.preferredShmemCarveout);
    CALL(cudaFuncGetAttributes(&attributes, bounded)), SHOW(attributes.maxThreadsPerBlock);
    CALL(cudaFuncGetAttributes(&attributes, note));
    CALL(cudaFuncGetAttributes(nullptr, add));
    const auto DYNAMIC = cudaFuncAttributeMaxDynamicSharedMemorySize;
    LAUNCH(stage<<<1, 32, 48128>>>(sum));
    LAUNCH(stage<<<1, 32, 48129>>>(sum));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, stage, 128, 100000)), SHOW(number);
    CALL(cudaFuncSetAttribute(stage, DYNAMIC, 231425));
    CALL(cudaFuncSetAttribute(stage, DYNAMIC, -1));
    CALL(cudaFuncSetAttribute(stage, DYNAMIC, 231424));
    LAUNCH(stage<<<1, 32, 231424>>>(sum));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, stage, 128, 100000)), SHOW(number);
    CALL(cudaFuncSetAttribute(stage, DYNAMIC, 1000));
    LAUNCH(stage<<<1, 32, 1001>>>(sum));
    CALL(cudaFuncSetAttribute(note, DYNAMIC, 1000));
    CALL(cudaFuncSetAttribute(add, (cudaFuncAttribute)1, 0));
    CALL(cudaFuncSetAttribute(add, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    CALL(cudaFuncSetAttribute(add, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    CALL(cudaFuncSetCacheConfig(add, cudaFuncCachePreferShared));
    CALL(cudaFuncSetCacheConfig(add, (cudaFuncCache)9));
    CALL(cudaFuncSetCacheConfig(note, cudaFuncCachePreferShared));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, add, 256, 0)), SHOW(number);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, add, 1025, 0)), SHOW(number);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, bounded, 128, 0)), SHOW(number);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, add, 0, 0));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, add, 32, 0));
    CALL(cudaOccupancyMaxPotentialBlockSize(&number, &block, add)), SHOW(block);
    CALL(cudaOccupancyMaxPotentialBlockSize(&number, &block, add, 0, 300)), SHOW(block);
    CALL(cudaOccupancyMaxPotentialBlockSize(&number, &block, bounded)), SHOW(block);
    CALL(cudaDeviceSynchronize());
}

static void show_status(cudaStream_t of)
{
    cudaStreamCaptureStatus status;
    CALL(cudaStreamIsCapturing(of, &status)), SHOW(status);
}

#define WHILE_CAPTURING(...)                                                                      \
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), CALL(__VA_ARGS__),               \
        printf("  and at the end: %s\n", cudaGetErrorName(cudaStreamEndCapture(stream, &graph))), \
        cudaGetLastError()

static void capture()
{
    CALL(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    CALL(cudaStreamEndCapture(stream, &graph));
    CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    show_status(stream);
    CALL(cudaMemsetAsync(sum, 0, 4, stream));
    CALL(cudaEventRecord(event, stream));
    CALL(cudaStreamWaitEvent(side, event));
    show_status(side);
    for (int amount = 1; amount < 3; amount++)
        LAUNCH(add<<<2, 32, 0, side>>>(sum, amount));
    CALL(cudaEventRecord(later, side));
    CALL(cudaStreamWaitEvent(stream, later));
    CALL(cudaMemcpyAsync(pinned, sum, 4, D2H, stream));
    CALL(cudaLaunchHostFunc(stream, note, (void *)"the graph calls the host"));
    CALL(cudaStreamEndCapture(stream, &graph));
    show_status(side);
    CALL(cudaGraphGetNodes(graph, nullptr, &size)), SHOW(size), SHOW(fetch(sum));
    CALL(cudaGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
    CALL(cudaGraphDestroy(graph));
    for (int round = 0; round < 2; round++)
        CALL((cudaGraphLaunch(instance, stream), cudaStreamSynchronize(stream))), SHOW(*(int *)pinned);
    CALL(cudaEventQuery(event));

    WHILE_CAPTURING(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WHILE_CAPTURING(cudaStreamSynchronize(stream));
    WHILE_CAPTURING(cudaStreamQuery(stream));
    WHILE_CAPTURING(cudaStreamSynchronize(side));
    WHILE_CAPTURING(cudaDeviceSynchronize());
    WHILE_CAPTURING(cudaMalloc(&pointer, 4));
    WHILE_CAPTURING(cudaFree(second));
    WHILE_CAPTURING(cudaMemcpy(host, sum, 4, D2H));
    WHILE_CAPTURING(cudaMemcpyAsync(device, host, 4, H2D, stream));
    WHILE_CAPTURING(cudaMemcpyAsync(device, host, 2 * SIZE, H2D, stream));
    WHILE_CAPTURING(cudaMemsetAsync(device, 0, 4, 0));
    WHILE_CAPTURING(cudaMemsetAsync(device, 0, 4, side));
    WHILE_CAPTURING(cudaStreamAddCallback(stream, hear, nullptr, 0));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
    WHILE_CAPTURING((cudaEventRecord(event, side), cudaStreamWaitEvent(stream, event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event)));
    WHILE_CAPTURING(
        (cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaMemsetAsync(sum, 0, 4, side)));
    WHILE_CAPTURING((cudaDeviceSynchronize(), cudaMemsetAsync(sum, 0, 4, stream)));
    WHILE_CAPTURING(cudaGraphLaunch(instance, stream));
    WHILE_CAPTURING((cudaEventRecord(later, side), cudaEventQuery(later)));
    WHILE_CAPTURING((add<<<0, 1, 0, stream>>>(sum, 1), cudaPeekAtLastError()));
    WHILE_CAPTURING(cudaMemset(device, 0, 4));
    WHILE_CAPTURING(cudaMallocHost(&pointer, 4));
    WHILE_CAPTURING(cudaFree(nullptr));
    WHILE_CAPTURING(cudaMemcpyToSymbolAsync(factor, pinned, 4, 0, H2D, stream));
    WHILE_CAPTURING(cudaStreamEndCapture(side, &graph));
    CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    CALL(cudaMalloc(&pointer, 4));
    CALL(cudaStreamEndCapture(stream, &graph));
}

static void graphs()
{
    int amount = 1;
    void *arguments[] = {&sum, &amount};
    cudaKernelNodeParams launch = {(void *)add, dim3(2), dim3(32), 0, arguments, nullptr};
    cudaMemsetParams fill = {sum, 0, 1000, 4, 1, 1};
    cudaGraphNode_t filling, adding, copying, unused;
    cudaGraphNodeType type;
    cudaGraphExecUpdateResultInfo outcome;
    cudaGraph_t clone;
    auto run = [] { return cudaGraphLaunch(instance, 0), cudaDeviceSynchronize(), *(int *)pinned; };
    CALL(cudaGraphCreate(&graph, 1));
    CALL(cudaGraphCreate(&graph, 0));
    CALL(cudaGraphAddMemcpyNode1D(&copying, graph, nullptr, 0, pinned, sum, 4, D2H));
    CALL(cudaGraphAddMemsetNode(&filling, graph, nullptr, 0, &fill));
    CALL(cudaGraphAddKernelNode(&adding, graph, &filling, 1, &launch));
#if CUDART_VERSION >= 13000
#define cudaGraphAddDependencies(graph, from, to, count) \
    cudaGraphAddDependencies(graph, from, to, nullptr, count)
#endif
    auto link = [](cudaGraphNode_t from, cudaGraphNode_t to) {
        return cudaGraphAddDependencies(graph, &from, &to, 1);
    };
    CALL(link(adding, copying));
    CALL(link(adding, copying));
    CALL(link(adding, adding));
    CALL(cudaGraphAddEmptyNode(&unused, graph, nullptr, 1));
    CALL(cudaGraphAddEmptyNode(&unused, nullptr, nullptr, 0));
    CALL((fill.elementSize = 3, cudaGraphAddMemsetNode(&unused, graph, nullptr, 0, &fill)));
    CALL(cudaGraphNodeGetType(filling, &type)), SHOW(type);
    CALL(cudaGraphInstantiate(&instance, graph)), SHOW(run());
    amount = 2, SHOW(run());
    CALL(cudaGraphExecKernelNodeSetParams(instance, adding, &launch)), SHOW(run());
    CALL(cudaGraphExecKernelNodeSetParams(instance, filling, &launch));
    amount = 3, CALL(cudaGraphKernelNodeSetParams(adding, &launch)), SHOW(run());
    CALL(cudaGraphClone(&clone, graph));
    CALL(cudaGraphExecUpdate(instance, clone, &outcome)), SHOW(run());
    CALL(cudaGraphAddEmptyNode(&unused, clone, &adding, 1));
    CALL(cudaGraphAddEmptyNode(&unused, clone, nullptr, 0));
    CALL(cudaGraphExecUpdate(instance, clone, &outcome)), SHOW(outcome.result);
    CALL((launch.blockDim.x = 2000, cudaGraphAddKernelNode(&unused, graph, nullptr, 0, &launch)));
    CALL(cudaGraphExecDestroy(instance));
    CALL(link(copying, filling));
    CALL(cudaGraphInstantiate(&instance, graph));
    CALL(cudaGraphLaunch(nullptr, 0));
    CALL(cudaGraphDestroy(nullptr));
}

static void after_fault()
{
    CALL(cudaDeviceSynchronize());
    SHOW(cudaGetLastError()), SHOW(cudaPeekAtLastError());
    CALL(cudaDeviceSynchronize());
    CALL(cudaMalloc(&pointer, 4));
    CALL(cudaMemcpy(host, device, 4, D2H));
    CALL(cudaFree(device));
    CALL(cudaFreeHost(pinned));
    CALL(cudaEventQuery(event));
    CALL(cudaStreamSynchronize(stream));
    CALL(cudaEventRecord(event));
    CALL(cudaStreamCreate(&side));
    CALL(cudaGetDeviceCount(&number));
    CALL(cudaGetDevice(&number));
    CALL(cudaSetDevice(0));
    CALL(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    LAUNCH(add<<<1, 1>>>(sum, 1));
    CALL(cudaDeviceReset());
}

static void assertion()
{
    LAUNCH(insist<<<3, 64>>>(69));
    after_fault();
}

static void fault()
{
    LAUNCH(store<<<64, 64>>>(nullptr));
    after_fault();
}

static void reset()
{
    number = 9;
    cudaMemcpyToSymbol(factor, &number, 4);
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    cudaSetDevice(99);
    CALL(cudaDeviceReset());
    describe("device", device);
    CALL(cudaFree(device));
    CALL(cudaMemcpyFromSymbol(&number, factor, 4)), SHOW(number);
    CALL(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize)), SHOW(size);
    CALL(cudaMalloc(&sum, 4));
    LAUNCH(add<<<1, 32>>>(sum, 1));
}

int main(int, char **arguments)
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&device, SIZE), cudaMalloc(&second, SIZE), cudaMalloc(&sum, 4), cudaMemset(sum, 0, 4);
    cudaMallocHost(&pinned, SIZE), cudaMallocManaged(&managed, SIZE);
    cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&event), cudaEventCreate(&later);
#define GROUP(name) {#name, name}
    const struct {
        const char *name;
        void (*run)();
    } groups[] = {GROUP(errors),  GROUP(devices), GROUP(allocation), GROUP(pools),    GROUP(directions),
                  GROUP(copies),  GROUP(symbols), GROUP(streams),    GROUP(printing), GROUP(launches),
                  GROUP(capture), GROUP(graphs),  GROUP(assertion),  GROUP(fault),    GROUP(reset)};
    for (auto group : groups)
        if (!strcmp(arguments[1], group.name))
            group.run();
}
