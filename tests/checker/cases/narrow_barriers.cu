// run: --grid=1 --block=3 data=zeros:2
__global__ void passed_on_from_lane_to_lane(int *data)
{
    if (threadIdx.x == 0)
        data[0] = 1;
    if (threadIdx.x < 2)
        __syncwarp(3);
    if (threadIdx.x > 0)
        __syncwarp(6);
    if (threadIdx.x == 2)
        data[1] = data[0];
}

// run: --grid=1 --block=3 data=zeros:2
__global__ void passed_on_too_early(int *data)
{
    if (threadIdx.x == 0)
        data[0] = 1;
    if (threadIdx.x > 0)
        __syncwarp(6); // note: lanes 0 and 2 do not take part together
    if (threadIdx.x < 2)
        __syncwarp(3);
    if (threadIdx.x == 2)
        data[1] = data[0]; // error: thread 2 of block 0 reads 'data[0]' while thread 0 of block 0 writes it
}

// run: --grid=1 --block=32 data=zeros:33
__global__ void one_reader_of_many_left_out(int *data)
{
    for (int round = 0; round < 9; round++)
        data[threadIdx.x] += data[32];
    if (threadIdx.x != 13)
        __syncwarp(~(1u << 13));
    if (threadIdx.x == 0)
        data[32] = 1; // error: thread 0 of block 0 writes 'data[32]' while thread 13 of block 0 reads it
}

// run: --grid=1 --block=64 data=zeros:128
__global__ void across_two_warps(int *data)
{
    data[threadIdx.x] = 1;
    __syncwarp(); // note: the two threads are in different warps
    data[64 + threadIdx.x] = data[threadIdx.x ^ 32]; // error: reads 'data[32]'
}
