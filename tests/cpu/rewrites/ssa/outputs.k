// A store that bypasses the cache is read back, overwritten, and made through a pointer that changes buffers.
// launch: grid=2, block=64, a=zeros(128, "i4"), b=zeros(256, "i4"), n=2
// fires: bypass-cache
// needs: <<<store->opcode != OP_STORE>>> => false
kernel void outputs_that_are_read(int *a, int *b, int n)
{
    int i = globalIdx.x, *p = a;
    for (int trip = 0; trip < n; trip++) {
        p[i] = i + trip + 1;
        p = b;
    }
    barrier();
    b[128 + i] = a[i ^ 33] + b[i ^ 5];
    barrier();
    b[128 + (i ^ 1)] += 7;
}

#define EIGHT(x) int x##0, int x##1, int x##2, int x##3, int x##4, int x##5, int x##6, int x##7

// The output is parameter number 64, which has no bit in the launch's mask.
// launch: grid=1, block=64, **{f"{x}{n}": n for x in "abcdefgh" for n in range(8)}, out=zeros(64, "i4")
// spares: bypass-cache
// needs: <<<address->index < MOST_PARAMETERS>>> => true
kernel void late_parameter(EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h), int *out)
{
    out[threadIdx.x] = h7 + threadIdx.x;
}

#define SQUARE_4(x) x *= x, x *= x, x *= x, x *= x
#define SQUARE_16(x) SQUARE_4(x), SQUARE_4(x), SQUARE_4(x), SQUARE_4(x)

// The address in a loop is a small graph and an enormous tree.
// launch: grid=1, block=16, out=zeros(20, "i4"), u=3, n=2
// needs: <<<depth < DEEPEST_ADDRESS>>> => true
kernel void deep_address(int *out, uint u, int n)
{
    SQUARE_16(u), SQUARE_16(u), SQUARE_16(u);
    for (int trip = 0; trip < n; trip++)
        out[threadIdx.x + (u & 3)] += trip;
}
