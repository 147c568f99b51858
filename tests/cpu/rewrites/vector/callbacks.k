// The assertions fail only in threads that skip them, and in the lanes past the end of a ragged block.
// launch: grid=1, block=13, src=random(13, "i4"), out=zeros(13, "i4"), count=13
// needs: <<<mask_active(emitter, mask_not(emitter, vector_of(emitter, &condition)))>>>
//     => mask_not(emitter, vector_of(emitter, &condition))
kernel void assertion_that_fails_in_idle_lanes(const int *src, int *out, int count)
{
    int t = threadIdx.x, value = src[t];
    assert(t < count);
    if (value > 0) {
        assert(value + t > t);
        printf("%d %ld %.1f %s\n", value, -(long)t, value * 0.5f, "positive");
        out[t] = value;
    }
}

// The runtime takes a floating argument as a double.
// launch: grid=1, block=1, src=random(1, "i2", -9, -1)
// emits: (fpext float|sitofp i\d+) .* to double
// needs: <<<put_cast(code, LLVMFPExt, scalars[index], code_type(code, type_scalar(TYPE_DOUBLE)))>>> => scalars[index]
kernel void arguments_of_printf(const short *src)
{
    printf("%d %f\n", src[0], src[0] * 0.5f);
}
