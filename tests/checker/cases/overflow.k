// Signed overflow, and private variables that are less aligned than an access to them.

// run: --grid=1 --block=2 out=zeros:2 top=2147483647
kernel void ints_overflow(int *out, int top)
{
    int own = threadIdx.x, bottom = -top - own;
    int sum = top + own;        // error: thread 1 of block 0 computes 2147483647 + 1, which overflows 'int'
    sum = bottom - 1;           // error: computes -2147483648 - 1
    sum = top * (own + 1);      // error: computes 2147483647 * 2
    sum = -bottom;              // error: computes -(-2147483648)
    int2 pair = (int2){0, top};
    pair += own;                // error: which overflows 'int'
    out[own] = sum;
}

// run: --grid=1 --block=1 out=zeros:1 top=9223372036854775807
kernel void longs_overflow(long *out, long top)
{
    long sum = top + 1; // error: which overflows 'long'
    sum = sum - 1;      // error: which overflows 'long'
    out[0] = top * 2;   // error: which overflows 'long'
}

// run: --grid=1 --block=32 out=zeros:33 top=2147483647
kernel void wrapping_is_no_overflow(int *out, int top)
{
    char small = 127;
    small++;
    atomic_add(&out[32], top);
    out[threadIdx.x] = (int)((uint)top + 1) ^ top << 3 ^ (int)((long)top * top) ^ small ^ warp_sum(top) ^
                       (top < 5 ? top + 1 : 0);
}

// run: --grid=1 --block=1 out=zeros:4
kernel void private_array_as_vector(float4 *out)
{
    float loose[4] = {1, 2, 3, 4}; // note: declare it with an alignment of 16
    alignas(16) float tight[4] = {1, 2, 3, 4};
    out[0] = *(float4 *)tight;
    out[0] += *(float4 *)loose; // warning: reads 'loose' as 'float4', which needs an alignment of 16, but it is declared with 4
}
