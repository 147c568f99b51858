__global__ void lacking(float *out, unsigned mask)
{
    out[0] = __fadd_rz(out[1], 1);         // error: rounds only to nearest
    out[1] = __fadd_rn(out[1], 1);
    out[2] = clock();                      // error: not every target has a clock
    out[3] = erfinvf(out[0]);              // error: special function
    out[4] = __reduce_add_sync(mask, 1LL); // error: must be a 32-bit integer
    out[5] = __reduce_add_sync(mask, 1);
}
