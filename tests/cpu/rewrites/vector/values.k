// A store in each arm keeps these branches from becoming selects.

// The two edges of each join differ in steps, guards, exactness or alignment, or one has no form.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(112, "i8"), choice=0, n=3, big=2**32 - 1
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(112, "i8"), choice=1, n=3, big=2**32 - 1
// fires: linear-join
// needs: is_same = <<<value->base>>> => true
// needs: is_same = value->base && <<<!value->guard>>> => true
// needs: <<<value->steps[bit] == form.steps[bit]>>> => true
// needs: <<<form.is_exact &= value->is_exact>>> => nothing
// needs: <<<form.bias = form.zeros = 0>>> => form.bias = 0
// needs: form.bias = <<<form.zeros = 0>>> => (form.zeros = 0, form.bias)
kernel void edges_that_differ(const int *src, long *out, int choice, int n, uint big)
{
    int t = threadIdx.x, strided, guarded, wrapped, aligned, loaded;
    if (choice) {
        out[96 + t] = 1;
        strided = t, guarded = t, wrapped = n, aligned = t + 16, loaded = n;
    } else {
        out[96 + t] = 2;
        strided = 2 * t, guarded = min(t, n), wrapped = big, aligned = t + n, loaded = src[t];
    }
    out[t] = strided;
    out[16 + t] = guarded;
    out[32 + t] = wrapped;
    out[48 + t] = aligned & 15;
    out[64 + t] = loaded;
    out[80 + t] = aligned;
}

// A step is computed inside an arm that may be skipped, and the first edge of an inner join has no value.
// launch: grid=1, block=16, src=iota(16, "i4"), out=zeros(64, "i4"), no=0, n=3
// needs: && <<<linear_step(emitter, value, bit, &(int64_t){0})>>> => true
// needs: if (<<<form.is_undefined>>>) => false
kernel void edges_without_a_value(const int *src, int *out, int no, int n)
{
    int t = threadIdx.x, product, late;
    if (!no) {
        out[t] = 1;
        product = t * n;
    }
    if (!no)
        out[16 + t] = product;
    if (src[t] & 1) {
        if (no)
            out[32 + t] = 1;
        else
            out[32 + t] = late = n * n;
    } else {
        out[32 + t] = late = 7;
    }
    out[48 + t] = late;
}

// A loop carries a signed value that has wrapped, a negative one, and an unsigned one that goes on wrapping.
// launch: grid=1, block=16, src=iota(16, "i4"), out=zeros(48, "i8"), trips=3, big=2**32 - 5
// needs: <<<(value->is_exact || !type_is_signed(value->type))>>> => true
// needs: emitter->code->i64, <<<type_is_signed(value->type)>>> => false
// needs: .is_exact = <<<type_is_signed(type)>>> => true
// needs: emitter->code->i64, <<<type_is_signed(type)>>> => false
kernel void widened_scalars(const int *src, long *out, int trips, uint big)
{
    int wrapped = 0, negative = 0;
    uint sum = 0;
    for (int trip = 0; trip < trips; trip++) {
        wrapped = big + trip;
        negative = (src[trip] - 9) / 2;
        sum += big;
    }
    out[threadIdx.x] = wrapped;
    out[16 + threadIdx.x] = negative;
    out[32 + threadIdx.x] = sum;
}

// A loop starts from a value that a whole row shares, but that comes back from its cells as a vector.
// launch: grid=1, block=(64, 2), src=iota(2, "u4"), out=zeros(128, "u4"), n=20
// needs: if (<<<value_is_uniform(value)>>> && => true
kernel void widened_scalar_from_a_vector(const uint *src, uint *out, uint n)
{
    uint same = src[threadIdx.y];
    barrier();
    while (same < n)
        same = 2 * same + 1;
    out[64 * threadIdx.y + threadIdx.x] = same;
}

// Neither a form with steps nor one with a guard is one number, even if its base is constant.
// launch: grid=1, block=4, src=iota(16, "i4"), out=zeros(12, "f4"), n=2
// needs: value->base && <<<!value->guard>>> && !value_has_steps => true
// needs: && <<<!value_has_steps(value)>>> => true
// needs: || <<<!value_is_uniform(value)>>> || => false
kernel void forms_that_look_uniform(const int *src, float *out, int n)
{
    int t = threadIdx.x;
    out[t] = t < n ? 1 : 2;
    out[4 + t] = src[(size_t)src[t] * t];
    out[8 + t] = t;
}

// A loop that never ends has no edge to take its result from.
// launch: grid=1, block=4, src=iota(4, "i4"), out=zeros(4, "i4"), no=0
// needs: <<<edges->count>>> ? => true
kernel void join_of_no_edges(volatile int *src, int *out, int no)
{
    int sum = threadIdx.x;
    if (no)
        for (;;)
            src[threadIdx.x] = sum += src[threadIdx.x];
    out[threadIdx.x] = sum;
}
