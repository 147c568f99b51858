// Each guarded access differs in one way from the load before it. Most lie outside the buffer.
// launch: grid=2, block=(8, 2), src=iota(17, "u1"), few=iota(2, "u1"), out=zeros(32, "i4"), far=264, never=0
// spares: repeat-load
// needs: <<<node_is_pure(node) || repeats_load(node, before)>>> => true
// needs: <<<is_same_integer(node_operand(earlier, 0), node_operand(node, 0), 0)>>> => true
// needs: <<<left->opcode != right->opcode>>> => false
// needs: <<<left->type != right->type>>> => false
// needs: <<<left->coordinate == right->coordinate>>> => true
// needs: <<<left->axis == right->axis>>> => true
// needs: <<<node_is_binary(left, right->operation)>>> => true
// needs: <<<is_same_integer(node_operand(left, index), node_operand(right, index), depth + 1)>>> => true
// needs: <<<earlier->type == node->type>>> => true
// needs: <<<earlier->opcode == OP_LOAD>>> && => earlier->operands.count > 0
// needs: <<<node->is_volatile>>> => false
// needs: <<<node->opcode != OP_LOAD>>> => false
kernel void loads_that_only_look_repeated(const uchar *src, const uchar *few, int *out, uint far, int never)
{
    uint x = threadIdx.x;
    int sum = src[x];
    if (never)
        sum += src[far];
    sum += src[(uchar)far];
    if (never)
        sum += src[(ushort)far];
    sum += few[blockIdx.x];
    if (never)
        sum += few[x];
    sum += few[threadIdx.y];
    if (never)
        sum += few[x];
    sum += src[far & x];
    if (never)
        sum += src[far | x];
    const uchar *last = src + 16;
    sum += *last;
    if (never)
        sum += *(const int *)last;
    const uchar *outside = (const global uchar *)((ulong)src + far);
    sum += (uchar)(ulong)outside * never;
    if (never)
        sum += *outside;
    sum += src[x];
    if (never)
        sum += ((const volatile uchar *)src)[x];
    out[globalIdx.x * 2 + threadIdx.y] = sum;
    barrier();
    int *own = &out[globalIdx.x * 2 + threadIdx.y];
    int before = *own;
    if (never)
        atomic_add(own, before);
}

// A load is repeated inside a guard, and the arms that all threads run divide by zero and shift too far.
// launch: grid=1, block=19, src=random(13, "i4", -2, 3), out=zeros(19, "i4"), n=13
// fires: flatten-branch repeat-load
kernel void arms_that_every_thread_runs(const int *src, int *out, int n)
{
    int i = threadIdx.x, value = -1;
    if (i < n && (src[i] < 0 || src[i] == 2))
        value = src[i];
    int divisor = value + 1;
    out[i] = divisor ? INT_MIN / (divisor - 1 ? divisor : 2) : 1 << (i - 40 * divisor);
}

// The arms must stay branches. They write a slot twice, or write a value from outside beside one from inside.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(96, "i4")
// fires: merge-as-select
// needs: <<<change.slot->stamp != translator->stamp>>> => true
// needs: <<<change.slot->value = change.before>>> => nothing
// needs: <<<is_known_before(arms[0], branch)>>> => true
// needs: <<<is_known_before(arms[1], branch)>>> => true
// needs: if (<<<node_same(taken, other)>>>) => true
// needs: <<<map_get(&taken, slot)>>> => NULL
// needs: <<<change->slot->stamp == translator->stamp>>> => false
// needs: return <<<node_equals(condition, 1)>>> => true
// needs: return <<<node_equals(branch->condition, 0)>>> => true
kernel void merges_of_old_and_new_values(const int *src, int *out)
{
    int i = threadIdx.x, old = src[i], a = 1, b = 2, c = 3, d = 4, unset;
    if (old > 0) {
        a = 7;
        a = src[15 - i];
        c = old;
        d = 5;
        unset = old;
    } else {
        b = src[i ^ 1] + d;
        c = -1;
    }
    if (i > 5000)
        a = 0;
    if (i < 5000)
        b++;
    else
        b--;
    out[i] = a, out[16 + i] = b, out[32 + i] = c, out[48 + i] = d;
    if (old > 0)
        out[64 + i] = unset;
}

// Slots that look unchanged: one is put back before the trip ends, and one changes only after the last way out.
// launch: grid=1, block=16, out=zeros(64, "i4"), n=5
// launch: grid=1, block=16, out=zeros(64, "i4"), n=0
// fires: bypass-loop
// needs: <<<node_operand(carried, 1) == carried>>> => true
// needs: <<<is_always(result, carried)>>> => true
// needs: <<<is_always(result, slot->value)>>> => true
kernel void slots_that_a_loop_seems_to_keep(int *out, int n)
{
    int me = threadIdx.x, parts[3] = {me, 1, 2};
    for (int i = 0; i < n; i++) {
        int saved = parts[0];
        parts[0] = -1;
        if (i == me)
            break;
        parts[0] = saved;
        if (me == 9 + i)
            return;
        parts[1] += 3;
    }
    out[me] = parts[0], out[16 + me] = parts[1], out[32 + me] = parts[2];
}

#define STOP_AT(k) if (x == k) return -k;

int after_many_guards(const int *src, int x)
{
    STOP_AT(1) STOP_AT(2) STOP_AT(3) STOP_AT(4) STOP_AT(5) STOP_AT(6) STOP_AT(7)
    STOP_AT(8) STOP_AT(9) STOP_AT(10) STOP_AT(11) STOP_AT(12) STOP_AT(13)
    int local = src[x];
    STOP_AT(14)
    return local;
}

// A helper's local outlives a guard, so it is merged with what the helper's call in an earlier loop left in it.
// launch: grid=1, block=16, src=iota(32, "i4"), out=zeros(16, "i4"), n=3
// needs: <<<undo_changes(translator, loop->first_change)>>> => nothing
kernel void local_left_over_from_a_loop(const int *src, int *out, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += after_many_guards(src, src[threadIdx.x + i]);
    out[threadIdx.x] = sum + after_many_guards(src, src[threadIdx.x]);
}

typedef struct {
    float3 direction;
} Ray;

void put_ray(Ray *target, Ray ray)
{
    *target = ray;
}

// The second call sets three lanes of the parameter and copies four, the last of which a loop had set.
// launch: grid=1, block=16, src=iota(128, "f4"), out=zeros(16, "f4"), n=2
kernel void padding_left_over_from_a_loop(const float4 *src, float *out, int n)
{
    shared Ray rays[32];
    int me = threadIdx.x;
    for (int i = 0; i < n; i++)
        put_ray(&rays[me], ((const Ray *)src)[16 * i + me]);
    put_ray(&rays[16 + me], (Ray){(float3){1, 2, me}});
    barrier();
    out[me] = rays[15 - me].direction.y + rays[31 - me].direction.z;
}
