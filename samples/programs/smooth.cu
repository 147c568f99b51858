// A whole CUDA program: it smooths a signal, and checks the result on the host.
//
//   kcc-nvcc smooth.cu -o smooth && ./smooth
//   kcc-nvcc -DFORGET_BARRIER smooth.cu -o smooth && KCC_DEVICE=sanitize ./smooth
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int BLOCK = 128;

// Each element becomes the mean of itself and its two neighbours. The ends of the signal repeat.
template <typename T> __global__ void smooth(const T *in, T *out, int n)
{
    __shared__ T tile[BLOCK + 2];
    const int first = blockIdx.x * BLOCK, me = threadIdx.x;
    for (int i = me; i < BLOCK + 2; i += BLOCK)
        tile[i] = in[min(max(first + i - 1, 0), n - 1)];
#ifndef FORGET_BARRIER
    __syncthreads();
#endif
    if (first + me < n)
        out[first + me] = (tile[me] + tile[me + 1] + tile[me + 2]) / 3;
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "smooth: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

int main()
{
    const int n = 1000;
    std::vector<float> signal(n), result(n);
    for (int i = 0; i < n; i++)
        signal[i] = i % 7;

    float *in, *out;
    check(cudaMalloc(&in, n * sizeof(float)));
    check(cudaMalloc(&out, n * sizeof(float)));
    check(cudaMemcpy(in, signal.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    smooth<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, out, n);
    check(cudaGetLastError());
    check(cudaMemcpy(result.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost));
    check(cudaFree(in));
    check(cudaFree(out));

    int wrong = 0;
    for (int i = 0; i < n; i++) {
        const float sum = signal[std::max(i - 1, 0)] + signal[i] + signal[std::min(i + 1, n - 1)];
        wrong += !(std::fabs(result[i] - sum / 3) < 1e-5f);
    }
    printf("%d of %d elements are right\n", n - wrong, n);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
