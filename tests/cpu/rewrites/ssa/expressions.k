// Each position of the product, with zeros of both signs; sums that only look alike are left alone.
// launch: grid=1, block=16, src=np.array([0, -0.0, 3, -2] * 4, "f4"), out=zeros(160, "f4"), n=3
// fires: fuse-multiply-add
// needs: <<<type_is_floating(node->type)>>> && node->serial => true
// needs: <<<node_is_binary(node, OPERATION_MULTIPLY)>>> => node->opcode == OP_BINARY
// needs: <<<(!is_sum && operation != OPERATION_SUBTRACT)>>> => false
// needs: <<<!is_fresh_product(program, left, since)>>> => false
// needs: if (<<<!is_sum>>>) => false
// needs: <<<!type_is_floating(operand->type)>>> => true
// needs: <<<operand->opcode == OP_CONSTANT>>> => true
kernel void products_in_sums(const float *src, float *out, int n)
{
    int t = threadIdx.x;
    float a = src[t], b = src[t / 4], c = src[(t + t / 4) % 4];
    out[t] = a * b + c;
    out[16 + t] = a * b - c;
    out[32 + t] = c - a * b;
    out[48 + t] = a * b - c * 2;
    out[64 + t] = a * b * c;
    out[80 + t] = a / 2 + (b - c);
    out[96 + t] = t * n + 1;
    out[112 + t] = -a;
    out[128 + t] = a * b - 0.0f;
    out[144 + t] = mix(a, b, c) + dot((float2){a, b}, (float2){c, a});
}

// The square of 4097 is not a float, so a fused difference would be 1 where a rounded one is 0.
// launch: grid=1, block=16, src=np.full(16, 4097, "f4"), out=np.ones(16, "f4")
// spares: fuse-multiply-add
// needs: <<<node->serial >= since>>> => true
kernel void assigned_product(const float *src, float *out)
{
    float square = src[threadIdx.x] * src[threadIdx.x];
    out[threadIdx.x] = square - 16785408.0f;
}

// The same within one expression, where the user has forbidden fusing.
// launch: grid=1, block=16, src=np.full(16, 4097, "f4"), out=np.ones(48, "f4")
// flags: -ffp-contract=off
// spares: fuse-multiply-add
// needs: <<<!program->settings->no_contraction>>> => true
kernel void contraction_off(const float *src, float *out)
{
    float x = src[threadIdx.x], rounded = 16785408.0f;
    out[threadIdx.x] = x * x - rounded;
    out[16 + threadIdx.x] = dot((float2){-1, x}, (float2){rounded, x});
    out[32 + threadIdx.x] = mix(-4096.0f, x - 4096, x);
}

// Bits move between lanes of every width, with signs set and with a fourth lane that the source lacks.
// launch: grid=1, block=16, src=random(16, "i8", -2**62, 2**62), out=zeros(128, "i8")
// needs: <<<from == to>>> && => true
// needs: <<<source * from < start + to>>> => true
// needs: <<<from == 8>>> => false
// needs: <<<to == 8>>> => false
// needs: type_integer(from, <<<false>>>) => true
// needs: <<<shift < 0>>> => false
// needs: <<<lane < expression->operand_count>>> => true
kernel void reinterpreted_lanes(const long *src, long *out)
{
    int t = threadIdx.x;
    char8 bytes = as_char8(src[t]);
    out[t] = bytes.s1 * 1000 + bytes.s6;
    out[16 + t] = as_long(bytes.s76543210);
    out[32 + t] = as_int2(bytes).x;
    out[48 + t] = as_int(bytes.s012) & 0xffffff;
    out[64 + t] = as_uchar4(bytes.s456).z;
    out[80 + t] = as_long((short4){bytes.s0, -1});
    out[96 + t] = as_short4(as_float2(bytes)).w;
}

// The operands that a condition rules out would read past the buffer.
// launch: grid=1, block=16, src=random(5, "i4"), out=zeros(64, "i4"), n=5
// needs: <<<expression->operation == OPERATION_AND>>> => false
// needs: <<<expression->operation == OPERATION_OR>>> => false
// needs: <<<!(is_chosen ? branch_open(translator, &branch, test) : branch_otherwise(translator, &branch))>>>
//     => (is_chosen ? branch_open(translator, &branch, test) : branch_otherwise(translator, &branch)) && false
kernel void skipped_operands(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    out[t] = t < n && src[t] > 0;
    out[16 + t] = t >= n || src[t] > 0;
    out[32 + t] = t < n ? src[t] : -1;
    out[48 + t] = t < 1024 ? t : src[t + n];
}

// Each kind of vote, a promise, and atomics in both spaces.
// launch: grid=2, block=19, out=zeros(8, "i4"), n=7
// needs: <<<call->builtin == BUILTIN_BARRIER_ALL>>>) vote => false
// needs: <<<call->builtin == BUILTIN_BARRIER_ANY>>> ? => false
// needs: <<<effect == EFFECT_PROMISE>>> => false
// needs: <<<call->builtin == BUILTIN_FENCE_BLOCK>>> => true
// needs: <<<effect == EFFECT_ATOMIC>>> => false
kernel void votes_and_promises(int *out, int n)
{
    shared int total[1] = {0};
    int t = threadIdx.x;
    assume(n > 0);
    atomic_add(total, t);
    int all = barrier_all(t < n) + 2 * barrier_all(n > 0), any = barrier_any(t < n) + 2 * barrier_any(n < 0);
    int count = barrier_count(t < n);
    atomic_add(&out[t % 4], all + 10 * any + 100 * count);
    atomic_max(&out[4], total[0]);
}

typedef struct { long first, second; } Pair;

// A loop changes a variable only through an older pointer; a distance between pointers is negative.
// launch: grid=1, block=16, out=zeros(32, "i8"), n=3
// needs: <<<LIST_PUSH(context, &translator->addressed, variable)>>> => nothing
// needs: if (<<<variable>>> && variable_is_private => true
// needs: <<<node_convert(program, node_binary(program, OPERATION_SUBTRACT, left, right), expression->type)>>>
//     => node_binary(program, OPERATION_SUBTRACT, left, right)
kernel void through_pointers(long *out, int n)
{
    int t = threadIdx.x, sum = t, *pointer = &sum;
    for (int i = 0; i < n; i++)
        *pointer += i + 1;
    out[t] = sum;
    out[16 + t] = &out[n] - &((Pair *)out)[t / 2].second;
}

// C leaves a pointer below its array undefined, but people end a loop on one.
// launch: grid=1, block=4, out=zeros(4, "i4"), n=5
// needs: <<<operands[0]->type->space == SPACE_PRIVATE>>> => false
kernel void private_pointer_that_steps_below_its_array(int *out, int n)
{
    int own[8] = {1, 2, 3, 4, 5, 6, 7, 8}, trips = 0;
    for (const int *p = own + n - threadIdx.x; p >= own && trips < 20; p -= 4)
        trips++;
    out[threadIdx.x] = trips;
}
