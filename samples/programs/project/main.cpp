// Plain C++, which calls the CUDA runtime too.
#include "shapes.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

int main()
{
    const double total = total_area(100);
    const cudaError_t error = cudaGetLastError();
    printf("area %.0f: %s\n", total, cudaGetErrorString(error));
    return error != cudaSuccess;
}
