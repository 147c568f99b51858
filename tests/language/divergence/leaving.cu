// A full mask may name lanes that are on their way out of the kernel, and no others that miss the call.

__device__ int total(int value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__device__ void vote_if_inside(int *out, int n)
{
    if (threadIdx.x >= n)
        return;
    out[threadIdx.x] = __ballot_sync(~0u, true);
}

__global__ void early_return(int *out, int n)
{
    if (threadIdx.x >= n) {
        out[threadIdx.x] = 0;
        return;
    }
    out[threadIdx.x] = total(1);
    out[threadIdx.x] += total(2);
}

__global__ void return_from_last_helper(int *out, int n)
{
    if (n > 0)
        vote_if_inside(out, n);
}

__global__ void last_if(int *out, int n)
{
    if (threadIdx.x < n) {
        if (threadIdx.x % 2)
            out[threadIdx.x] = total(1);
    } else {
        out[threadIdx.x] = 0;
    }
    return;
}

__global__ void last_switch(int *out)
{
    switch (threadIdx.x % 3) {
    case 0:
        out[threadIdx.x] = 0;
    case 1:
        if (out[threadIdx.x])
            out[threadIdx.x] = total(1);
        break;
    default:
        out[threadIdx.x] = 2;
    }
}

__global__ void last_loop(int *out, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        if (out[i] < 0)
            break;
        out[i] = total(out[i]);
    }
}

__global__ void last_macro(int *out, int n)
{
    do {
        if (threadIdx.x < n)
            __syncwarp();
    } while (0);
}

__global__ void other_arm_returns(int *out, int n)
{
    if (threadIdx.x >= n)
        return;
    else
        __syncwarp();
    if (threadIdx.x % 2)
        __syncwarp();
    else
        return;
    out[threadIdx.x] = total(1);
}

__global__ void callers_return(int *out, int n)
{
    if (threadIdx.x < n) {
        if (threadIdx.x % 2) {
            out[threadIdx.x] = total(1);
            return;
        }
    }
    out[threadIdx.x] = 0;
}

__global__ void other_masks(int *out, unsigned mask)
{
    if (threadIdx.x < 16)
        __syncwarp(0xffff);
    if (threadIdx.x % 2)
        __syncwarp(mask);
    out[threadIdx.x] = 0;
}

__global__ void work_follows(int *out, int n)
{
    if (threadIdx.x < 16)
        __syncwarp();                           // error: not every lane of a warp reaches
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __syncwarp();                           // error: not every lane
    out[threadIdx.x] = 0;
}

__device__ void wait_if_inside(int n)
{
    if (threadIdx.x >= n)
        return;
    __syncwarp();                               // error: not every lane
}

__global__ void helper_is_not_last(int n)
{
    wait_if_inside(n);
    wait_if_inside(n);
}

__global__ void each_arm(int n)
{
    if (threadIdx.x < n)
        __syncwarp();                           // error: not every lane
    else
        __syncwarp();
}

__global__ void first_arm_then_the_rest(int n)
{
    if (threadIdx.x < n) {
        __syncwarp();                           // error: not every lane
        return;
    }
    __syncwarp();
}

__global__ void second_arm_then_the_rest(int *out, int n)
{
    if (threadIdx.x < n) {
        out[threadIdx.x] = 0;
    } else {
        __syncwarp();                           // error: not every lane
        return;
    }
    __syncwarp();
}

__global__ void each_case(int n)
{
    switch (threadIdx.x % 2) {
    case 0:
        __syncwarp();                           // error: not every lane
        break;
    default:
        __syncwarp();
    }
}

__global__ void falls_into_the_others(int *out)
{
    switch (threadIdx.x % 2) {
    case 0:
        __syncwarp();                           // error: not every lane
    default:
        out[threadIdx.x] = 0;
    }
}

__global__ void back_in_the_next_trip(int *out, int n)
{
    for (int i = 0; i < n; i++) {
        if (i == threadIdx.x)
            continue;
        __syncwarp();                           // error: not every lane
    }
}

__global__ void calls_in_different_trips(int n)
{
    for (int i = 0; i < n; i++) {
        if (i == threadIdx.x) {
            __syncwarp();                       // error: not every lane
            return;
        }
    }
}

__global__ void inner_if_is_last_but_not_the_outer(int *out, int n)
{
    if (threadIdx.x < n) {
        if (threadIdx.x % 2)
            return;
        __syncwarp();                           // error: not every lane
    }
    out[threadIdx.x] = 0;
}
