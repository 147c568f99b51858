// Integers that do not fit an int, and narrow ones that do.
// launch: grid=1, block=16, src=random(16, "u4", 2**31, 2**32), out=zeros(80, "f8")
// fires: convert-as-int
// needs: <<<range_fits(node_operand(node, 0)->range, type_scalar(TYPE_INT))>>> => true
// needs: operand, code->i32, <<<type_is_signed(from)>>> => true
kernel void integers_to_reals(const uint *src, double *out)
{
    uint t = threadIdx.x, x = src[t];
    out[t] = x;
    out[16 + t] = (float)((ulong)x * x);
    out[32 + t] = (uchar)x;
    out[48 + t] = (char)x;
    out[64 + t] = x % 2 == 0;
}

// Reals past the signed range, and past any range, where the result is still some one value.
// launch: grid=1, block=4, src=np.array([3e9, 4e9, 200.5, 0.5]), out=zeros(16, "u8")
// needs: <<<type_is_signed(to) || to->size < 4>>> => true
// needs: <<<code->llvm->BuildFreeze(code->builder, integer, "")>>> => integer
kernel void reals_to_integers(const double *src, ulong *out)
{
    uint t = threadIdx.x;
    out[t] = (uint)src[t];
    out[4 + t] = (ulong)(src[t] * 4e9);
    out[8 + t] = (uchar)fmin(src[t], 255.0);
    out[12 + t] = ((int)(t * 1e20f) | 1) & 1;
}

// Ties, subnormals, overflow, infinity and NaN go to halves and back.
// launch: grid=1, block=8, out=zeros(8, "f4"), halves=zeros(8, "f2"),
//     src=np.array([1 + 2**-11, 1 + 3 * 2**-11, 2**-25, -3 * 2**-25, 65520, 1e9, -np.inf, np.nan], "f4")
// needs: <<<put_binary(code, LLVMAdd, magnitude, is_odd)>>> => magnitude
// needs: magnitude, <<<FLOAT_LEAST_NORMAL_HALF>>>) => 0
// needs: LLVMIntSGT, magnitude, <<<FLOAT_INFINITY>>>) => INT32_MAX
// needs: magnitude, <<<FLOAT_PAST_HALVES>>>) => FLOAT_INFINITY
// needs: LLVMIntSGE, magnitude, <<<HALF_INFINITY>>>) => HALF_SIGN
kernel void edges_of_half(float *out, half *halves, const float *src)
{
    half rounded = src[threadIdx.x];
    halves[threadIdx.x] = rounded;
    out[threadIdx.x] = rounded;
}

// Each double is so near a tie between two halves that a float would be the tie itself.
// launch: grid=1, block=4, out=zeros(4, "f2"),
//     src=np.array([1 + 2**-11 + 2**-40, 1 + 3 * 2**-11 - 2**-40, -65520 + 2**-20, 2**-25 + 2**-60])
// needs: <<<from->kind == TYPE_DOUBLE>>> => false
// needs: <<<put_resize(code, went_up, code->i32, false)>>>
//     => same_shape(code, put_resize(code, went_up, code->i32, false), 0)
// needs: <<<put_binary(code, LLVMOr, bits, put_resize(code, is_inexact, code->i32, false))>>> => bits
kernel void double_rounds_once(half *out, const double *src)
{
    out[threadIdx.x] = src[threadIdx.x];
}
