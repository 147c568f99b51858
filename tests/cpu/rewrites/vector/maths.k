// Results that need not be the interpreter's in their last bits are rounded, or compared with each other.

// Thread 0 alone needs the library, and the other lanes of its gang must get what a gang without it gets.
// launch: grid=2, block=64, src=np.linspace(0.6, 1.7, 128, dtype="f4"), out=zeros(256, "f4")
// fires: inline-maths
// needs: <<<put_select(code, quick.misses, called, quick.value)>>> => called
// needs: return <<<quick.misses>>> ? => false
kernel void one_lane_is_missed(const float *src, float *out)
{
    uint i = globalIdx.x;
    float beside_zero = log(i % 4 ? src[i] : 0.0f);
    out[i] = i % 4 ? beside_zero == log(src[i]) : beside_zero;
}

// Routines of one and two operands, in a gang narrower than a register, under a mask, and on uniform operands.
// launch: grid=1, block=2, src=np.array([2, 3], "f4"), out=zeros(14, "f8"), zero=np.float32(0)
// launch: grid=1, block=32, src=random(32, "f4", 1, 6), out=zeros(224, "f8"), zero=np.float32(0)
// fires: vector-maths
// needs: <<<llvm_has_vector_function(code->llvm, variant)>>> => true
// needs: if (<<<!code_lanes(code, operands[0])>>>) => false
// needs: if (<<<!quick.value>>>) => false
// needs: <<<put_slice(code, put_concatenation(code, pieces, count), 0, emitter->gang.lanes)>>>
//     => put_concatenation(code, pieces, count)
kernel void library_routines(const float *src, double *out, float zero)
{
    float x = src[threadIdx.x];
    out += 7 * threadIdx.x;
    out[0] = rint(pow(x, 3.0f));
    out[1] = rint(100 * exp((double)x));
    out[2] = fmod(7.0f, x);
    out[3] = ldexp(x, (int)x) + ilogb(x);
    out[4] = pow(zero, zero);
    if (x > 2)
        out[5] = rint(pow(x, x));
}

// The estimate at zero and infinity, in gangs of every width, and beside the precise function.
// launch: grid=1, block=16, src=np.array([0, -0.0, np.inf, 4] * 4, "f4"), out=zeros(32, "f4")
// launch: grid=1, block=4, src=np.array([0, -0.0, np.inf, 4], "f4"), out=zeros(32, "f4")
// fires: estimate-rsqrt
// needs: if (<<<node->builtin == BUILTIN_FAST_RSQRT>>> => true
// needs: <<<emitter->processor->level >= KCC_CPU_AVX2>>> => true
// needs: <<<code_lanes(code, operands[0]) >= ESTIMATED_LANES>>> => true
// needs: <<<factor = put_select(code, put_compare_reals(code, LLVMRealOGT, factor, least), factor, least)>>> => nothing
kernel void reciprocal_roots(const float *src, float *out)
{
    uint t = threadIdx.x;
    out[t] = rint(1000 * fast_rsqrt(src[t]));
    out[16 + t] = rsqrt(src[t] * 0x1p-140f);
}

// LLVM's count of leading zeros may be told that zero does not occur.
// launch: grid=1, block=4, src=iota(4, "u4"), out=zeros(8, "u4")
// needs: is_poison = code_integer(code, code->i1, <<<0>>>) => 1
kernel void leading_zeros_of_zero(const uint *src, uint *out)
{
    out[threadIdx.x] = clz(src[threadIdx.x]);
    out[4 + threadIdx.x] = clz(src[0]);
}
