// Only one operand of each division is known not to be negative.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(48, "i8")
// fires: divide-unsigned
// needs: <<<node_operand(node, 0)->range.low >= 0>>> => true
// needs: <<<node_operand(node, 1)->range.low >= 0>>> => true
kernel void one_negative_operand(const int *src, long *out)
{
    int t = threadIdx.x, x = src[t];
    out[t] = x / 7;
    out[16 + t] = (x & 63) / -7;
    out[32 + t] = (x & 63) % 7;
}

// Operands past 2^31, past 2^32, and in signed and unsigned bytes.
// launch: grid=1, block=16, src=random(16, "u4", 2**31, 2**32), out=zeros(80, "i8")
// fires: divide-as-reals
// needs: <<<range_fits(node_operand(node, 0)->range, type_scalar(TYPE_INT))>>> => true
// needs: <<<range_fits(node_operand(node, 1)->range, type_scalar(TYPE_INT))>>> => true
// needs: <<<node->type->size > 4>>> => false
// needs: code->i32, <<<type_is_signed(node->type)>>> => is_signed
kernel void operands_of_every_width(const uint *src, long *out)
{
    uint t = threadIdx.x, x = src[t];
    out[t] = x / (t + 1);
    out[16 + t] = (x >> 1) % (x | 0xf0000000);
    out[32 + t] = (ulong)x * x / (t + 1);
    out[48 + t] = ((uchar2)(x | 128) / (uchar2)(t + 1)).x;
    out[64 + t] = ((char2)(x | 128) % (char2)(t + 1)).x;
}

// Division by zero gives some value, and idle thread 0 holds the one quotient that overflows.
// launch: grid=1, block=4, src=np.array([-2**63, 5, -6, 7]), out=zeros(20, "i8"), zero=0, minus=-1
// needs: <<<divisor->opcode == OP_CONSTANT>>> => true
// needs: <<<!node_equals(divisor, 0)>>> => true
// needs: would_trap = <<<put_compare_with(code, LLVMIntEQ, right, 0)>>> => put_compare(code, LLVMIntNE, right, right)
// needs: if (<<<is_signed>>>) { => false
kernel void divisions_that_could_trap(const long *src, long *out, long zero, long minus)
{
    int t = threadIdx.x;
    long x = src[t], nought = 0;
    out[t] = x / zero * zero;
    out[4 + t] = (x / nought | 1) & 1;
    out[8 + t] = (100 / t | 1) & 1;
    if (x > -100) {
        out[12 + t] = x / minus;
        out[16 + t] = x / -1;
    }
}

// Counts wrap at the width, which vector shifts do not do by themselves.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(48, "i4")
// needs: <<<right = put_with(code, LLVMAnd, right, 8 * (int64_t)type->size - 1)>>> => nothing
kernel void counts_past_the_width(const int *src, int *out)
{
    int t = threadIdx.x, x = src[t];
    out[t] = x << x;
    out[16 + t] = x >> x;
    out[32 + t] = ((uchar2)x << (uchar2)t).x;
}

// One side of each condition is the same in all lanes and the other is not, or it depends on data.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(112, "i4"), n=100, m=2, no=0
// needs: result->all = <<<values[0].none>>> => values[0].all
// needs: result->none = <<<values[0].all>>> => values[0].none
// needs: <<<left>>> && right ? put_binary(emitter->code, LLVMAnd => true
// needs: left && <<<right>>> ? put_binary(emitter->code, LLVMAnd => true
// needs: <<<left>>> && right ? put_binary(emitter->code, LLVMOr => true
// needs: left && <<<right>>> ? put_binary(emitter->code, LLVMOr => true
// needs: <<<put_binary(emitter->code, LLVMAnd, left, right)>>> => left
// needs: return <<<truth>>> ? value->base => true
kernel void scalar_tests_of_logic(const int *src, int *out, int n, int m, int no)
{
    int t = threadIdx.x;
    bool always = t < n, never = t >= n, first = t < m, positive = src[t] > 0, yes = !no;
    if (always && first)
        out[t] = 1;
    if (always && positive)
        out[16 + t] = 1;
    if (positive || never)
        out[32 + t] = 1;
    out[48 + t] = src[!always ? 15 - t : t];
    out[64 + t] = src[!never ? t : 15 - t];
    if (yes && first)
        out[80 + t] = 1;
    else
        out[80 + t] = 2;
    if (!never && first)
        out[96 + t] = 1;
    else
        out[96 + t] = 2;
}

// These operations have no form, or one that fails its guard, though an operand has one.
// launch: grid=1, block=16, src=iota(16, "f4"), out=zeros(80, "f4"), n=5, scale=np.float32(2.5)
// needs: if (<<<!type_is_integer(node->type)>>>) => false
// needs: && <<<value_is_linear(&values[0])>>> => true
// needs: <<<(node->builtin != BUILTIN_MIN && node->builtin != BUILTIN_MAX)>>> => false
// needs: form.base && <<<!form.guard>>> => true
// needs: <<<form.vector = result.vector>>> => nothing
// needs: <<<is_first == is_least>>> => is_least
kernel void operations_without_a_form(const float *src, float *out, int n, float scale)
{
    int t = threadIdx.x;
    out[t] = t * scale;
    out[16 + t] = (int)scale + (int)src[t];
    out[32 + t] = popcount(t);
    out[48 + t] = min(t, n);
    out[64 + t] = src[min(n - 5, t)];
}

// The divisions are scalar before the barrier and vectors after it, and must give the same for a divisor of zero.
// launch: grid=1, block=(8, 4), out=zeros(64, "i4"), n=1
// fires: recompute divide-as-reals
kernel void division_by_zero_that_is_made_twice(int *out, int n)
{
    int me = threadIdx.y * 8 + threadIdx.x, quotient = n / (int)threadIdx.y, remainder = n % (int)threadIdx.y;
    out[me] = quotient;
    out[32 + me] = remainder;
    barrier();
    for (int i = 0; i < n; i++) {
        out[me] = out[me] != quotient;
        out[32 + me] = out[32 + me] != remainder;
    }
}

// The ranges do not hold past the end of a ragged block, where lane 9 divides the least int by -1.
// launch: grid=1, block=9, out=zeros(9, "u4"), least=5
// emits: freeze
// needs: <<<code->llvm->BuildFreeze(code->builder, quotient, "")>>> => quotient
kernel void quotient_that_overflows_in_an_idle_lane(uint *out, uint least)
{
    uint t = threadIdx.x, quotient = (2147483639u + t) / ((8u - t) | (out[t] & 1u) | 1u);
    if (quotient > least)
        out[t] = quotient;
}
