// Results that need not be the interpreter's in their last bits are rounded.

// The result overflows, vanishes or is subnormal.
// launch: grid=1, block=8, src=np.array([89, 200, 1e30, np.inf, -105, -1e30, -np.inf, -100], "f4"), out=zeros(8, "f4")
// fires: inline-maths
// needs: <<<operand = put_select(code, put_compare_reals(code, LLVMRealOLT, most, operand), most, operand)>>>
//     => nothing
// needs: return <<<put_select(code, vanishes, zero, result)>>> => result
kernel void exponential_at_its_ends(const float *src, float *out)
{
    out[threadIdx.x] = exp(src[threadIdx.x]);
}

// The operand is zero, subnormal, negative, infinite or too large to reduce.
// launch: grid=1, block=8, src=np.array([0, 1e-42, -1, np.inf, 3e7, 1e30, -1e12, 2], "f4"), out=zeros(24, "f4")
// needs: LLVMSub, bits, <<<FRACTION + 1>>>) => 0
// needs: <<<BITS_OF_INFINITY - FRACTION - 1>>> => BITS_OF_INFINITY - FRACTION
// needs: real_like(code, operand, <<<0x1p15>>>) => INFINITY
kernel void operands_that_are_missed(const float *src, float *out)
{
    float x = src[threadIdx.x], results[] = {log(x), sin(x), cos(x)};
    for (int i = 0; i < 3; i++)
        out[8 * i + threadIdx.x] = isnan(results[i]) ? 12345 : rint(100 * results[i]);
}
