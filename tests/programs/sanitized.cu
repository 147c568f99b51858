// Programs for the sanitizer; the first argument names one. test_sanitizer.py reads the comments:
// "finds CASE: ..." stands at the line of each finding, and "notes CASE" at a line that it must mention.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <csignal>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thread>

#define EXPECT(condition) \
    if (!(condition))     \
    printf("line %d: %s\n", __LINE__, #condition), exit(2)

enum { N = 2048, BYTES = N * sizeof(int) };
static int host[N];
static int *a, *b;
static cudaStream_t one, two, lone;

struct Padded { char tag; double value; };
struct View { int *data; };
__device__ int table[8];
__managed__ int total;

__global__ void fill(int *out, int value, int stride = 1)
{
    out[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = value; // finds host_pointer shadow: error out-of-bounds host pointer
}
__global__ void copy(int *out, const int *in)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i]; // finds unwritten sampled_bug: error uninitialized-read reads 'in[
}
__global__ void overrun(int *out)
{
    out[threadIdx.x] = 1; // finds interior: error out-of-bounds 'out[8]', but 'out' points to byte 8160
}
__global__ void through(View view, int **list)
{
    view.data[0] = 1; // finds in_struct: error out-of-bounds host pointer
    list[0][1] = 2;   // finds in_buffer: error out-of-bounds host pointer
}
__global__ void count(int *counter) { atomicAdd(counter, 1); }
__global__ void set_fields(Padded *items) { items[threadIdx.x].tag = 1, items[threadIdx.x].value = 2; }
__global__ void copy_items(Padded *out, const Padded *in) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void increment(int *data) { data[blockIdx.x * blockDim.x + threadIdx.x]++; }
__global__ void far_below(int *shifted) { shifted[1L << 36] = 3; }
__global__ void chain(int *sums, int *flags)
{
    const int block = blockIdx.x;
    while (block && !atomicAdd(&flags[block - 1], 0))
        continue;
    __threadfence();
    sums[block] = (block ? sums[block - 1] : 0) + 1;
    __threadfence();
    atomicExch(&flags[block], 1);
}
__global__ void stride_shared(int *out)
{
    __shared__ int tile[32][32];
    tile[threadIdx.x][0] = 1;
    out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x][0];
}
__global__ void churn(unsigned *out)
{
    unsigned value = 1;
    for (int i = 0; i < 100000; i++)
        value = value * 5 + 1;
    out[threadIdx.x] = value;
}
__global__ void multiply(int *product)
{
    int old = *product, guess;
    do {
        guess = old;
        old = atomicCAS(product, guess, 2 * guess);
    } while (old != guess);
}
__device__ void raise_to(float *place, float value)
{
    if (*place >= value)
        return;
    int *const word = (int *)place, old = *word;
    while (__int_as_float(old) < value && atomicCAS(word, old, __float_as_int(value)) != old)
        old = *word;
}
__global__ void raise_twice(float *place)
{
    raise_to(place, threadIdx.x);
    raise_to(place, 2 * threadIdx.x);
}
__global__ void peek(int *counter, int *out)
{
    const int seen = *counter;
    atomicAdd(counter, 1); // finds peeks: error race atomically updates
    out[threadIdx.x] = seen;
}
__global__ void claim(int *slot)
{
    if (*slot == 0)
        atomicCAS(slot, 0, 1); // finds peeks: warning race atomically updates
}
__global__ void count_in_halves(half *first, nv_bfloat16 *second)
{
    atomicAdd(first, __float2half(1));
    atomicAdd(second, __float2bfloat16(1));
}
__global__ void seek(const int *in, int *out)
{
    int i = 0;
    while (1) // finds runaway: error step-limit still in this loop
        if (in[i++] == 5) // finds runaway: error out-of-bounds in[2048]
            break;
    *out = i;
}
__global__ void wrap_index(int *out)
{
    __shared__ int tile[2];
    tile[0] = 7;
    *out = (tile + 1)[threadIdx.x - 1]; // finds wrapped: error out-of-bounds tile[4294967296]
}
__global__ void spin(volatile int *flag)
{
    while (!*flag) // finds endless: error step-limit still in this loop
        continue;
}

// ---- Pointers that kernels are given ----

static void host_pointer()
{
    fill<<<1, 32>>>(host, 1); // notes host_pointer
    EXPECT(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
// The address is far from any managed variable, which it could be taken to have overrun.
__device__ int wide_table[256];
static void shadow() { fill<<<1, 8>>>(wide_table + 128, 1); } // notes shadow
static void upload_and_follow(int *in_struct, int *in_buffer)
{
    cudaMemcpy(b, &in_buffer, sizeof in_buffer, cudaMemcpyHostToDevice);
    through<<<1, 1>>>(View{in_struct}, (int **)b);
}
static void in_struct() { upload_and_follow(host, a); }
static void in_buffer() { upload_and_follow(a, host); }
static void interior()
{
    overrun<<<1, 9>>>(a + N - 8); // notes interior
    overrun<<<1, 9>>>(a + N - 8);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}
static void reachable()
{
    int *pinned, *managed, *variable;
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaHostRegister(host, BYTES, 0);
    cudaGetSymbolAddress((void **)&variable, table);
    for (int *pointer : {pinned, managed, host + 4, variable})
        fill<<<1, 8>>>(pointer, 7);
    fill<<<1, 1>>>(&total, 7);
    upload_and_follow(pinned + 8, managed + 8);
    far_below<<<1, 1>>>((int *)((size_t)a - (sizeof(int) << 36)));
    copy<<<1, 1>>>(a, (int *)host);
    fill<<<1, 1>>>(a, 0), count<<<1, 1>>>(a);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(pinned[7] + managed[7] + host[11] + total == 28 && pinned[8] == 1 && managed[9] == 2);
    cudaFreeHost(pinned), cudaFree(managed), cudaHostUnregister(host);
}

static void first_guess()
{
    cudaMemset(a, 0, 8);
    for (cudaStream_t stream : {one, two}) {
        multiply<<<2, 32, 0, stream>>>(a);
        raise_twice<<<2, 32, 0, stream>>>((float *)a + 1);
    }
}
static void peeks()
{
    cudaMemset(a, 0, 8);
    peek<<<1, 32>>>(a, b);
    claim<<<1, 32>>>(a + 1);
}
static void sampled_halves()
{
    char *sums;
    cudaMalloc(&sums, 6);
    cudaMemset(sums, 0, 6);
    count_in_halves<<<8, 8>>>((half *)sums, (nv_bfloat16 *)sums + 2);
    unsigned short bits[3];
    cudaMemcpy(bits, sums, 6, cudaMemcpyDeviceToHost);
    EXPECT(bits[0] == 0x5400 && bits[1] == 0 && bits[2] == 0x4280);
    cudaFree(sums);
}
static void wrapped()
{
    wrap_index<<<1, 1>>>(a);
    cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost);
    EXPECT(host[0] == 7);
}
static void runaway()
{
    cudaMemset(a, 0, BYTES);
    seek<<<1, 256>>>(a, b);
}
static void refused()
{
    fill<<<1, 2048>>>(a, 1); // finds refused: warning launch block (2048,1,1)
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
}
static void overlap()
{
    cudaMemset(a, 0, BYTES);
    cudaMemcpy(a, a, 64, cudaMemcpyDeviceToDevice);
    cudaMemcpy2D(a + 1, 8, a, 8, 4, 16, cudaMemcpyDeviceToDevice);
    cudaMemcpy(a + 1, a, 64, cudaMemcpyDeviceToDevice); // finds overlap: error race overlap, at byte 4
}
static void relaunched()
{
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaMemset(a, 0, BYTES);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    increment<<<1, 32, 0, one>>>(a);
    cudaStreamEndCapture(one, &graph);
    cudaGraphInstantiate(&instance, graph, 0);
    for (cudaStream_t stream : {one, two})
        EXPECT(cudaGraphLaunch(instance, stream) == cudaSuccess);
}

// ---- The host's own accesses ----

static void host_access()
{
    fill<<<1, 32>>>(a, 5);
    cudaDeviceSynchronize();
    int sum = 0;
    for (int i = 3; i < 32; i++)
        sum += ((volatile int *)a)[i]; // finds host_access: error host-access reads byte 12 of device memory
    memcpy(b, host, sum); // finds host_access: error host-access writes byte
    EXPECT(sum == 145);
}
static void copies()
{
    static int big[2 * N];
    EXPECT(cudaMemcpy(a + 1, big, BYTES, cudaMemcpyHostToDevice) == cudaErrorInvalidValue); // finds copies: error out-of-bounds writes 8192 bytes at offset 4 of its destination
    cudaMemset(a, 0, BYTES + 1); // finds copies: error out-of-bounds cudaMemset writes 8193
    cudaMemset2D(a, 1024, 0, 4, 9); // finds copies: error out-of-bounds cudaMemset2D
    cudaMemcpy(host, a, BYTES, cudaMemcpyHostToDevice); // finds copies: error address-space destination to be device memory
    cudaMemset(host, 0, BYTES); // finds copies: error address-space cudaMemset
    cudaMemcpyToSymbol(table, host, 36); // finds copies: error out-of-bounds 'table', which has 32
    cudaMemcpyToSymbol(host, host, 4); // finds copies: error address-space not a __device__
    cudaMemcpy(host, b, BYTES, cudaMemcpyDeviceToHost); // finds copies: warning uninitialized-read nothing has written
}
static void frees()
{
    int *gone, *pinned;
    cudaMalloc(&gone, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaFree(gone + 1); // finds frees: error out-of-bounds byte 4
    cudaFree(host); // finds frees: error address-space did not allocate
    cudaFree(pinned); // finds frees: error address-space cannot free pinned memory
    cudaFree(gone); // notes frees
    EXPECT(cudaFree(gone) == cudaErrorInvalidValue); // finds frees: error use-after-free already been freed
    cudaMemcpy(host, gone, 4, cudaMemcpyDeviceToHost); // finds frees: error use-after-free cudaMemcpy reads
    cudaFreeHost(pinned);
    *(volatile int *)pinned = 1; // finds frees: error use-after-free the host writes byte 0 of pinned memory
}
static void leaks()
{
    int *pointer;
    for (int i = 0; i < 3; i++)
        cudaMalloc(&pointer, 100); // finds leaks: warning leak 3 allocations of device memory made here are never freed: 300 bytes
    cudaFree(a), cudaFree(b);
    cudaDeviceReset();
    cudaMallocHost(&pointer, 8); // finds leaks: warning leak 1 allocation of pinned memory
    exit(0);
}
static void freed_late()
{
    static struct Owner {
        int *memory;
        ~Owner() { cudaFree(memory); }
    } owner;
    cudaMalloc(&owner.memory, 4);
}
static void dies()
{
    *(volatile int *)a = 1; // finds dies: error host-access writes byte 0
    abort();
}

// ---- Unwritten bytes ----

static void unwritten()
{
    cudaMemset(a, 0, 64);
    cudaMemcpy(b, a, BYTES, cudaMemcpyDeviceToDevice);
    copy<<<1, 16>>>(a, b);
    copy<<<1, 17>>>(a, b); // notes unwritten
}
static void padding()
{
    set_fields<<<1, 8>>>((Padded *)a);
    cudaMemcpy(b, a, BYTES, cudaMemcpyDeviceToDevice);
    copy_items<<<1, 8>>>((Padded *)a, (Padded *)b);
    cudaMemcpy(host, a, BYTES, cudaMemcpyDeviceToHost);
}

// ---- Streams ----

static void races()
{
    fill<<<1, 32, 0, one>>>(a, 1); // notes races
    copy<<<1, 32, 0, two>>>(b, a); // finds races: error race kernel 'copy' in stream 2 reads byte 0 of device memory through 'in' while kernel 'fill' in stream 1 writes it
    cudaDeviceSynchronize();
    cudaMemset(a, 0, BYTES);
    count<<<1, 1, 0, lone>>>(a + 5); // finds races: error race byte 20 of device memory through 'counter' while cudaMemset in the default stream
    cudaDeviceSynchronize();
    cudaEvent_t early;
    cudaEventCreate(&early);
    cudaEventRecord(early, one);
    fill<<<1, 32, 0, one>>>(a, 1, 2);
    cudaStreamWaitEvent(two, early);
    cudaMemsetAsync((char *)a + 12, 0, 5, two); // finds races: error race cudaMemsetAsync in stream 2 writes byte 16
    cudaDeviceSynchronize();
    fill<<<1, 32, 0, one>>>(b, 4);
    fill<<<1, 32, 0, two>>>(b, 4); // finds races: warning race writes byte 0
    int *pooled;
    cudaMallocAsync(&pooled, BYTES, one);
    cudaStreamSynchronize(one);
    fill<<<1, 32, 0, two>>>(pooled, 1);
    cudaFreeAsync(pooled, one); // finds races: error race cudaFreeAsync in stream 1
    cudaDeviceSynchronize();
    std::thread([] { fill<<<1, 1, 0, cudaStreamPerThread>>>(a, 8); }).join();
    fill<<<1, 1, 0, cudaStreamPerThread>>>(a, 9); // finds races: error race writes byte 0
}
static void ordered()
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    int value = 0;
    const auto write = [&](cudaStream_t stream) { fill<<<1, 32, 0, stream>>>(a, ++value); };
    write(one), write(0), write(two), cudaEventRecord(event, 0), write(one);
    cudaEventRecord(event, one), cudaStreamWaitEvent(two, event), cudaEventRecord(event, two), cudaStreamWaitEvent(lone, event), write(lone);
    cudaStreamSynchronize(lone), write(one);
    cudaStreamQuery(one), write(two);
    cudaEventRecord(event, two), cudaEventQuery(event), write(lone);
    cudaMemcpyAsync(host, a, 4, cudaMemcpyDeviceToHost, lone), write(one);
    cudaMemcpy(b, host, 4, cudaMemcpyHostToDevice), write(lone);
    cudaFree(b), b = nullptr, write(cudaStreamPerThread), write(0), write(one);
    std::thread([] { cudaStreamSynchronize(one); }).join(), write(two);
    cudaDeviceSynchronize();
    fill<<<1, 32, 0, one>>>(a, 1, 2), fill<<<1, 32, 0, two>>>(a + 1, 2, 2);
    cudaMemset2DAsync(a + 64, 16, 0, 3, 8, one), cudaMemset2DAsync((char *)(a + 64) + 3, 16, 1, 13, 8, two);
    cudaDeviceSynchronize();
    count<<<1, 32, 0, one>>>(a), count<<<1, 32, 0, two>>>(a);
    copy<<<1, 1, 0, one>>>(a + 100, a + 1), copy<<<1, 1, 0, lone>>>(a + 101, a + 1);
}
static void read_pinned(void *pinned)
{
    host[0] = *(volatile int *)pinned; // finds unawaited: error race the host reads byte 0 of pinned memory
}
static void use_pinned(bool waits)
{
    int *pinned, *managed;
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, 128);
    fill<<<N / 32, 32>>>(a, 6);
    cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, one); // notes unawaited
    cudaLaunchHostFunc(waits ? one : two, read_pinned, pinned);
    cudaDeviceSynchronize();
    cudaMemcpyAsync(b, pinned, BYTES - 4, cudaMemcpyHostToDevice, one);
    pinned[N - 1] = pinned[0];
    if (waits)
        cudaStreamSynchronize(one);
    pinned[1] = 0; // finds unawaited: error race the host writes byte 4 of pinned memory while cudaMemcpyAsync in stream 1 reads it
    fill<<<1, 32>>>(managed, 2);
    if (waits)
        cudaDeviceSynchronize();
    EXPECT(managed[3] == 2 && host[0] == 6); // finds unawaited: error race reads byte 12 of managed memory
    cudaFreeHost(pinned), cudaFree(managed);
}
static void unawaited() { use_pinned(false); }
static void awaited() { use_pinned(true); }

// ---- Libraries ----

static void library()
{
    __kcc_begin_work("undeclared", one);
    std::thread([] { memset(a, 0, BYTES); }).join();
    __kcc_end_work();
    increment<<<N / 32, 32, 0, one>>>(a);
    __kcc_begin_work("declared", two); // finds library: error race declared in stream 2 reads byte 0 of device memory through 'x'
    EXPECT(__kcc_work_touches("x", a, 4, 4, 1, 0) && a[0] == 1);
    EXPECT(!__kcc_work_touches("y", b, BYTES + 1, 0, 1, 1)); // finds library: error out-of-bounds 'y'
    __kcc_end_work();
}

// ---- Samples, profiles and limits ----

static void sampled()
{
    fill<<<N / 32, 32>>>(a, 1);
    copy<<<N / 32, 32>>>(b, a);
    for (int i = 0; i < 99; i++)
        increment<<<N / 32, 32>>>(b);
    cudaMemcpy(host, b, BYTES, cudaMemcpyDeviceToHost);
    for (int value : host)
        EXPECT(value == 100);
    int *sums;
    cudaMalloc(&sums, BYTES);
    cudaMemset(b, 0, BYTES);
    chain<<<50, 1>>>(sums, b);
    cudaMemcpy(host, sums, BYTES, cudaMemcpyDeviceToHost);
    EXPECT(host[49] == 50);
    cudaFree(sums);
}
static void sampled_handler()
{
    const auto handler = [](int) { _Exit(3); };
    signal(SIGSEGV, handler);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    fill<<<N / 32, 32>>>(a, 1);
    EXPECT(signal(SIGSEGV, SIG_DFL) == handler);
}
static void sampled_bug()
{
    cudaMemset(a, 0, BYTES - 4);
    copy<<<N / 32, 32>>>(b, a);
}
static void profiled()
{
    for (int blocks = 1; blocks <= 3; blocks++)
        stride_shared<<<blocks, 32>>>(a);
}
static void finite_loop()
{
    churn<<<1, 1024>>>((unsigned *)a);
}
static void endless()
{
    cudaMemset(a, 0, 4);
    spin<<<1, 32>>>(a);
}

#define CASE(name) {#name, name}
static const struct { const char *name; void (*run)(); } cases[] = {
    CASE(host_pointer), CASE(shadow), CASE(in_struct), CASE(in_buffer), CASE(interior), CASE(reachable),
    CASE(host_access), CASE(copies), CASE(frees), CASE(leaks), CASE(freed_late), CASE(dies), CASE(unwritten),
    CASE(padding), CASE(races), CASE(ordered), CASE(unawaited), CASE(awaited), CASE(library), CASE(sampled),
    CASE(sampled_bug), CASE(profiled), CASE(endless), CASE(first_guess), CASE(finite_loop),
    CASE(peeks), CASE(sampled_halves), CASE(wrapped), CASE(refused), CASE(overlap), CASE(relaunched),
    CASE(sampled_handler), CASE(runaway)};

int main(int count, char **words)
{
    cudaMalloc(&a, BYTES), cudaMalloc(&b, BYTES);
    cudaStreamCreate(&one), cudaStreamCreate(&two), cudaStreamCreateWithFlags(&lone, cudaStreamNonBlocking);
    for (const auto &each : cases)
        if (strcmp(each.name, words[1]) == 0)
            each.run();
    cudaFree(a), cudaFree(b);
    puts("ended");
    return count > 2 ? atoi(words[2]) : 0;
}
