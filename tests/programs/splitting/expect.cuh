// EXPECT(value) waits for the kernels, and counts a failure unless they left that value in *out.
#include <cstdio>

static int failures;
#define EXPECT(...) expect(__LINE__, __VA_ARGS__)
static double *out;

static void expect(int line, double wanted)
{
    cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess || cudaGetLastError() != cudaSuccess || *out != wanted)
        failures++, std::printf("line %d: wanted %g, got %g, %s\n", line, wanted, *out, cudaGetErrorName(error));
    *out = -1;
}
