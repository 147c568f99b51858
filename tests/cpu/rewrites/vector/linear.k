// Only thread 0 makes the product, but its form has steps of up to 2^63 for the other lanes.
// launch: grid=1, block=16, src=iota(32, "i4"), out=zeros(48, "i4"), a=2**30, b=2**30
// fires: linear-comparison
kernel void overflow_in_lanes_that_do_not_use_it(const int *src, int *out, int a, int b)
{
    int t = threadIdx.x;
    if (t == 0 && t * a * b < 5)
        out[t] = 1;
    else
        out[16 + t] = 2;
    if (t == 0)
        out[32] = src[t * a * b < 5 ? t : t + 16];
}
