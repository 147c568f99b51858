#include <cuda_pipeline.h>

// The last rounds commit empty batches.
// run: --grid=2 --block=32 in=iota:160 out=zeros:64
__global__ void three_stages(const int *in, int *out)
{
    __shared__ int stages[3][32];
    int sum = 0;
    for (int round = 0; round < 5 + 2; round++) {
        if (round < 5)
            __pipeline_memcpy_async(&stages[round % 3][threadIdx.x], &in[round * 32 + threadIdx.x], 4);
        __pipeline_commit();
        __pipeline_wait_prior(2);
        __syncthreads();
        if (round >= 2)
            sum += stages[(round - 2) % 3][31 - threadIdx.x];
        __syncthreads();
    }
    out[blockIdx.x * 32 + threadIdx.x] = sum;
}

// run: --grid=1 --block=32 data=iota:32
__global__ void waits_for_too_few(int *data)
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &data[threadIdx.x], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1); // note: as it is for other batches
    __syncthreads();
    const int own = tile[threadIdx.x]; // error: reads 'tile[0]' while an asynchronous copy by thread 0 of block 0 writes it
    data[threadIdx.x] = 7;             // error: writes 'data[0]' while an asynchronous copy by thread 0 of block 0 reads it
    __pipeline_wait_prior(0);
    data[threadIdx.x] = own + tile[threadIdx.x];
}

// run: --grid=1 --block=32 data=iota:32
__global__ void waits_after_the_barrier(int *data)
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &data[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    data[threadIdx.x] = tile[31 - threadIdx.x]; // error: reads 'tile[31]' while an asynchronous copy by thread 31
}

// run: --grid=2 --block=32 data=iota:32
__global__ void never_committed(int *data)
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &data[threadIdx.x], 4); // error: still writes 'tile[0]' when the block ends
    __pipeline_wait_prior(0); // note: no commit came before it
}
