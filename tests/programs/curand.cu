// Prints numbers from cuRAND's host API and from its device API, in kernels and on the host.
#include <curand_kernel.h>
#include <stdio.h>

enum { THREADS = 4, DRAWS = 10 };

template <class State> __host__ __device__ void draw(int thread, double *out)
{
    const unsigned long long subsequences[THREADS] = {0, 1, 0xfedcb, 0x123456789abULL};
    State state;
    curand_init(1234 + ((unsigned long long)thread << 40), subsequences[thread], thread * 1000000007ULL,
                &state);
    out[0] = curand(&state);
    out[1] = curand_uniform(&state);
    out[2] = curand_uniform_double(&state);
    out[3] = curand_normal(&state);
    out[4] = curand_normal(&state);
    out[5] = curand_log_normal(&state, 1, 0.5f);
    out[6] = curand_normal_double(&state);
    out[7] = curand_log_normal2_double(&state, 1, 0.5).y;
    skipahead(77, &state);
    out[8] = curand(&state);
    skipahead_sequence(5, &state);
    out[9] = curand(&state);
}

template <class State> __global__ void draw_all(double *out)
{
    draw<State>(threadIdx.x, out + DRAWS * threadIdx.x);
}

// The states outlive their kernel, as they do in most programs.
struct Sampler {
    curandGenerator_t generator;
    cudaStream_t stream;
    curandState *states;
};

__global__ void seed(Sampler sampler)
{
    curand_init(7, threadIdx.x, 0, &sampler.states[threadIdx.x]);
}

__global__ void compare(curandState *states, const float *uniforms, int *wrong)
{
    curandStatePhilox4_32_10_t wide, narrow;
    curand_init(7, 0, threadIdx.x, &wide);
    narrow = wide;
    const float4 four = curand_uniform4(&wide);
    atomicAdd(wrong, (curand_uniform(&states[threadIdx.x]) != uniforms[threadIdx.x]) +
                         (four.x != curand_uniform(&narrow)));
    skipahead(2, &narrow);
    atomicAdd(wrong, (four.w != curand_uniform(&narrow)) + (curand(&wide) != curand(&narrow)));
}

template <class T> void print(const char *name, const char *part, const T *values, int count)
{
    printf("%s-%s", name, part);
    for (int index = 0; index < count; index++)
        printf(" %.17g", (double)values[index]);
    puts("");
}

template <class State> void show(const char *name, curandRngType_t type)
{
    alignas(16) double values[THREADS * DRAWS];
    double *device;
    for (int thread = 0; thread < THREADS; thread++)
        draw<State>(thread, values + DRAWS * thread);
    print(name, "host", values, THREADS * DRAWS);
    cudaMalloc(&device, sizeof values);
    draw_all<State><<<1, THREADS>>>(device);
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    print(name, "kernel", values, THREADS * DRAWS);
    cudaFree(device);

    // Each call goes on where the last one stopped, and the first comes round to the first lane again.
    static unsigned bits[270001];
    alignas(8) float floats[2];
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandSetGeneratorOffset(generator, 1000003);
    curandGenerate(generator, bits, 270001);
    values[0] = bits[0], values[1] = bits[270000];
    curandGenerateUniformDouble(generator, values + 2, 3);
    curandGenerateNormal(generator, floats, 2, 1, 2);
    values[5] = floats[0], values[6] = floats[1];
    curandGenerateLogNormalDouble(generator, values + 8, 2, 0, 1);
    curandSetPseudoRandomGeneratorSeed(generator, 5);
    curandGenerateUniform(generator, floats, 1);
    values[7] = floats[0];
    values[10] = curandGenerateNormal(generator, floats, 1, 0, 1);
    print(name, "library", values, 11);
    curandDestroyGenerator(generator);
}

int main()
{
    show<curandState>("xorwow", CURAND_RNG_PSEUDO_DEFAULT);
    show<curandStateMRG32k3a>("mrg", CURAND_RNG_PSEUDO_MRG32K3A);
    show<curandStatePhilox4_32_10_t>("philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);

    curandState *states;
    float *uniforms;
    int *wrong;
    cudaMalloc(&states, 64 * sizeof *states);
    cudaMalloc(&uniforms, 64 * sizeof *uniforms);
    cudaMallocManaged(&wrong, sizeof *wrong);
    *wrong = 0;
    curandGenerator_t generator;
    const int refusal = curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW);
    curandSetPseudoRandomGeneratorSeed(generator, 7);
    curandGenerateUniform(generator, uniforms, 64);
    seed<<<1, 64>>>(Sampler{generator, NULL, states});
    compare<<<1, 64>>>(states, uniforms, wrong);
    const int error = cudaDeviceSynchronize();
    printf("statuses %d %d %d\n", refusal, error, *wrong);
    curandDestroyGenerator(generator);
    cudaFree(states), cudaFree(uniforms), cudaFree(wrong);
}
