#include "shapes.h"

__device__ double circle_area(double radius);

__global__ void add_areas(double *total, int n)
{
    const int radius = blockIdx.x * blockDim.x + threadIdx.x;
    if (radius < n)
        atomicAdd(total, circle_area(radius));
}

double total_area(int n)
{
    double *on_device, total = 0;
    cudaMalloc(&on_device, sizeof total);
    cudaMemset(on_device, 0, sizeof total);
    add_areas<<<(n + 63) / 64, 64>>>(on_device, n);
    cudaMemcpy(&total, on_device, sizeof total, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return total;
}
