// Forecasts that are wrong: a remainder that wraps, a mask, a clamp, huge factors. Then an action with no operand.
// launch: grid=2, block=32, a=random(80, "i4"), out=zeros(64, "i4"), mask=6
// fires: merge-loads
// needs: <<<node->operands.count>>> ? => true
kernel void wrong_forecasts(const int *a, int *out, int mask)
{
    int i = globalIdx.x, wrapped = 2 * i % 7, masked = 4 * i & mask, clamped = min(2 * i, 9);
    int far = (int)(globalIdx.x * 0x80000000u * 0x7FFFFFFFu >> 30), sum = a[wrapped] * 3 + a[wrapped + 1];
    sum = sum * 3 + a[masked] + 2 * a[masked + 1] + 3 * a[masked + 2] + 4 * a[masked + 3];
    sum = sum * 3 + a[clamped] + 2 * a[clamped + 1] + a[far];
    warp_barrier();
    out[i] = sum;
}
