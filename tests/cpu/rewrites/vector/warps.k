// Sources past either end of the warp, and distances that wrap around into it, as constants and as data.
// launch: grid=1, block=64, sources=random(64, "i4", -40, 40), out=zeros(512, "i8")
// fires: constant-shuffle
// needs: <<<put_binary(code, LLVMOr, source, operand)>>> => source
// needs: <<<put_binary(code, LLVMOr, source, operand)>>> => operand
// needs: put_compare_with(code, <<<LLVMIntULT>>>, => LLVMIntSLT
// needs: if (<<<code->llvm->IsConstant(sources)>>>) => true
kernel void sources_out_of_range(const int *sources, long *out)
{
    int t = threadIdx.x;
    long value = (long)(t + 1) << 33 | t;
    out[t] = warp_shuffle_up(value, 3);
    out[64 + t] = warp_shuffle_down(value, 5);
    out[128 + t] = warp_shuffle_down(value, -2);
    out[192 + t] = warp_shuffle_xor(value, 33);
    out[256 + t] = warp_shuffle(value, 32);
    out[320 + t] = warp_shuffle(value, sources[t]);
    out[384 + t] = warp_shuffle_up(value, sources[t]);
    out[448 + t] = warp_shuffle(t, t ^ 1);
}

// Only the butterfly's order cancels the large terms before they swallow the ones. One warp of two takes part.
// launch: grid=1, block=64, src=np.array([2**30] + [1] * 15 + [-2**30] + [1] * 47, "f4"), out=zeros(192, "f4")
// needs: put_slice(code, vector, <<<lanes>>>, lanes)} => 1
// needs: mask_any(emitter, <<<mask_not(emitter, vector)>>>) => vector
kernel void order_of_a_sum(const float *src, float *out)
{
    int t = threadIdx.x;
    float value = src[t];
    if (warp_any(value < 0)) {
        out[t] = warp_sum(value);
        out[64 + t] = warp_min(t - 5) + (warp_max(t - 5u) & 255);
    }
    out[128 + t] = warp_all(value > 0) + 2 * (warp_ballot(value != 1) % 1000);
}
