// Groups of two, three and four scalars of every size, in a row that ends inside a gang and against a fence.
// launch: grid=2, block=20, rgb=random(99, "u1", 0), pairs=random(66, "f2"), quads=random(132, "f8"), n=33
// fires: merge-loads merge-stores
kernel void every_size_under_a_mask(uchar *rgb, half *pairs, double *quads, int n)
{
    int i = globalIdx.x;
    if (i >= n)
        return;
    uchar r = rgb[3 * i], b = rgb[3 * i + 2], g = rgb[3 * i + 1];
    rgb[3 * i] = g, rgb[3 * i + 2] = r, rgb[3 * i + 1] = b;
    float x = pairs[2 * i], y = pairs[2 * i + 1];
    pairs[2 * i] = y, pairs[2 * i + 1] = -x;
    double *q = quads + 4 * i, p0 = q[0], p1 = q[1], p2 = q[2], p3 = q[3];
    q[0] = p3, q[3] = p2, q[2] = p1, q[1] = p0;
}

// In shared memory a uint index may wrap, since it lands on the neighbour all the same.
// launch: grid=1, block=16, out=zeros(16, "i4"), u=0xFFFFFFFF, v=1
// fires: merge-loads merge-stores
kernel void shared_index_wraps(int *out, uint u, uint v)
{
    shared int s[32];
    uint t = threadIdx.x;
    s[2 * t + u + v] = t, s[2 * t + (u + 1) + v] = 100 + t;
    barrier();
    out[t] = s[2 * (t ^ 5) + u + v] * 1000 + s[2 * (t ^ 5) + (u + 1) + v];
}

// The lanes of a vector are not promoted, so a sum of bytes wraps even in a shared index.
// launch: grid=1, block=16, out=zeros(16, "i4"), start=225
// needs: <<<node->type->size >= (is_near ? 4 : 8)>>> => is_near || node->type->size == 8
kernel void shared_index_is_a_byte_lane(int *out, int start)
{
    shared int s[256];
    for (int i = threadIdx.x; i < 256; i += 16)
        s[i] = i;
    barrier();
    uchar2 at = (uchar2)(uchar)(2 * threadIdx.x + start), next = at + (uchar2)1;
    out[threadIdx.x] = s[at.x] * 1000 + s[next.x];
}

// Two sums differ by 2^32, which a remainder brings into view.
// launch: grid=1, block=16, a=iota(48, "i4"), out=zeros(80, "i4"), u=0xFFFFFFFF, l=0x7FFFFFFF
// needs: &term) && <<<passes_distance(node, is_near)>>> => true
// needs: <<<node->opcode != OP_CONVERT>>> => true
// needs: is_near && <<<is_linear>>> => true
// needs: <<<passes_distance(from, is_near)>>> => true
// needs: <<<passes_distance(to, is_near)>>> => true
kernel void wrap_under_a_remainder(const int *a, int *out, uint u, long l)
{
    shared int s[48];
    int t = threadIdx.x;
    s[t] = t, s[t + 16] = t + 16, s[t + 32] = t + 32;
    barrier();
    out[t] = a[2 * t + ((ulong)u + 1) % 3] * 1000 + a[2 * t + (ulong)(u + 1) % 3 + 1];
    out[t + 16] = a[2 * t + 4 + ((long)(int)l + 1) % 3] * 1000 + a[2 * t + 5 + (long)(int)(l + 1) % 3];
    out[t + 32] = s[2 * t + ((ulong)u + 1) % 3] * 1000 + s[2 * t + (ulong)(u + 1) % 3 + 1];
    uint x = u >> 1, y = x + 1;
    ulong fits = ((ulong)(x + y) + 1) % 3, wraps = (ulong)(x + 1 + y) % 3;
    out[t + 48] = a[2 * t + fits] * 1000 + a[2 * t + wraps + 1];
    out[t + 64] = a[2 * t + wraps] * 1000 + a[2 * t + fits + 1];
}

// A uint index of a buffer may wrap, and then the two elements are 2^32 apart.
// launch: grid=1, block=16, a=iota(40, "i4"), out=zeros(16, "i4"), u=3
// spares: merge-loads
// needs: <<<first->space == SPACE_SHARED>>>, 0, => true
kernel void buffer_index_may_wrap(const int *a, int *out, uint u)
{
    uint i = 2 * threadIdx.x + u;
    out[threadIdx.x] = a[i] * 1000 + a[i + 1];
}

// The factor is a sum of constants that was not folded, because the loop seemed to change one of them.
// launch: grid=1, block=16, a=iota(128, "i4"), out=zeros(16, "i4"), n=2
// needs: <<<node_equals(node_operand(to, 1), factor)>>> => true
kernel void factors_differ_by_a_constant(const int *a, int *out, int n)
{
    int t = threadIdx.x, state[2] = {4, 0};
    for (int trip = 0; trip < n; trip++) {
        int first = a[t * 4], second = a[t * (state[0] + 1) + 1];
        state[1] += first + second + a[t * 4 + 2] + a[t * 4 + 3];
    }
    out[t] = state[1];
}

// Indices whose trees look alike and whose leaves differ.
// launch: grid=2, block=(8, 2), a=iota(64, "i4"), out=zeros(192, "i4"), m=0, n=2
// needs: <<<left->variable == right->variable>>> => true
// needs: <<<left->coordinate == right->coordinate>>> => true
// needs: <<<left->axis == right->axis>>> => true
// needs: <<<node_same(left, right)>>> => true
// needs: <<<*constant += node->opcode == OP_ADDRESS ? node->offset : 0>>> => nothing
// needs: <<<*distance -= before>>> => nothing
kernel void different_leaves(const int *a, int *out, int m, int n)
{
    shared int s[32], other[32];
    int x = threadIdx.x, t = threadIdx.y * 8 + x;
    s[t] = t, s[t + 16] = t + 16, other[t] = -t, other[t + 16] = -t - 16;
    barrier();
    out += (blockIdx.x * 16 + t) * 6;
    out[0] = s[2 * x] * 1000 + other[2 * x + 1];
    barrier();
    out[1] = (s + 1)[2 * x] * 1000 + s[2 * x + 1];
    out[2] = a[2 * (int)threadIdx.x] * 1000 + a[2 * (int)globalIdx.x + 1];
    out[3] = a[2 * x + (int)blockIdx.x] * 1000 + a[2 * x + (int)blockIdx.y + 1];
    out[4] = a[2 * x + m] * 1000 + a[2 * x + n + 1];
    out[5] = a[2 * x + 1] * 1000 + a[2 * x + 1];
}

// Indices whose leaves are the same and whose operations differ, or do not pass a distance on.
// launch: grid=1, block=16, a=iota(512, "u1"), out=zeros(128, "i4"), m=6, n=3, byte=200, f=np.float32(1),
//     l=2**53
// needs: <<<from->opcode != to->opcode>>> => false
// needs: <<<from->type != to->type>>> => false
// needs: <<<!type_is_integer(from->type)>>> => false
// needs: <<<node_is_binary(from, to->operation)>>> => true
// needs: return <<<is_linear>>>; => true
// needs: <<<parts[0] * (uint64_t)factor>>> => parts[0]
// needs: <<<!find_distance(node_operand(from, index), node_operand(to, index), is_near, depth + 1,
//     &parts[index])>>> => !find_distance(node_operand(from, index), node_operand(to, index), is_near,
//     depth + 1, &parts[index]) && false
kernel void different_operations(const uchar *a, int *out, int m, int n, int byte, float f, long l)
{
    int t = threadIdx.x;
    out[t] = a[2 * t + (int)f % 7] * 1000 + a[2 * t + as_int(f) % 7 + 1];
    out[t + 16] = a[2 * t + (char)byte % 5 + 4] * 1000 + a[2 * t + (uchar)byte % 5 + 5];
    long back = -l;
    out[t + 32] = a[2 * t + (long)(double)l + back] * 1000 + a[2 * t + (long)(double)(l + 1) + back];
    out[t + 48] = a[2 * t + (m | n)] * 1000 + a[2 * t + (m ^ n) + 1];
    out[t + 64] = a[2 * t + m / n] * 1000 + a[2 * t + (m + 1) / n];
    out[t + 80] = a[2 * t] * 1000 + a[2 * (t + 1)];
}

#define SQUARE_4(x) x *= x, x *= x, x *= x, x *= x
#define SQUARE_16(x) SQUARE_4(x), SQUARE_4(x), SQUARE_4(x), SQUARE_4(x)

// Each index is a small graph and an enormous tree.
// launch: grid=1, block=16, a=iota(40, "i4"), out=zeros(16, "i4"), u=3
// needs: <<<depth == DEEPEST_ADDRESS>>> => false
kernel void deep_indices(const int *a, int *out, uint u)
{
    uint v = u, w = u;
    SQUARE_16(v), SQUARE_16(v), SQUARE_16(v), SQUARE_16(w), SQUARE_16(w), SQUARE_16(w);
    int t = threadIdx.x;
    out[t] = a[2 * t + (int)(v & 3)] * 1000 + a[2 * t + (int)(w & 3) + 1];
}

// Between the members of a group comes something that sees or changes them, by a pointer that only seems different.
// launch: grid=1, block=16, a=iota(160, "i4"), out=zeros(48, "i4"), zero=0
// needs: <<<node->opcode == OP_STORE>>> || first => false
// needs: <<<first->opcode == OP_STORE>>> => false
// needs: return <<<may_overlap>>> && => false
// needs: <<<node->opcode > OP_COMPONENT>>> => false
kernel void something_in_between(int *a, int *out, int zero)
{
    int t = threadIdx.x, *p = a + 2 * t, *alias = p + zero;
    int first = p[0];
    alias[1] = -1;
    out[t] = first * 1000 + p[1];
    p[32] = -2;
    int seen = alias[32];
    p[33] = seen;
    first = p[64];
    atomic_add(&alias[65], 7);
    out[t + 16] = first * 1000 + p[65];
    p[96] = -3;
    if (t & 1)
        alias[96] = -4;
    p[97] = -5;
    first = p[128];
    barrier();
    out[t + 32] = first * 1000 + p[129];
}

// Accesses at the right distance that cannot be members.
// launch: grid=1, block=16, a=iota(160, "i4"), out=zeros(64, "i4")
// needs: <<<node->opcode == first->opcode>>> => true
// needs: <<<accessed_type(node) == accessed_type(first)>>> => true
// needs: <<<scalars_worth_merging(node)>>> && accessed => true
// needs: <<<node->count != 1>>> => false
// needs: <<<distance / size < count>>> => distance / size < QUAD
// needs: <<<!group[distance / size]>>> => true
kernel void unfit_members(int *a, int *out)
{
    int t = threadIdx.x, *p = a + 2 * t, *q = a + 64 + 4 * t;
    int first = p[0];
    p[1] = -first;
    out[t] = p[0] * 1000 + *(short *)&p[1];
    out[t + 16] = p[0] * 1000 + p[0];
    out[t + 32] = a[32 + 2 * t] * 1000 + a[34 + 2 * t];
    first = q[0] + q[1] + q[3];
    int2 pair = *(int2 *)&q[2];
    out[t + 48] = first * 1000 + pair.x + 3 * pair.y;
}

// Each thread reads a run that is longer than any group.
// launch: grid=1, block=8, a=random(128, "i4"), out=zeros(8, "i4")
// fires: merge-loads
// needs: <<<stride <= QUAD * size>>> => true
kernel void long_runs(const int *a, int *out)
{
    int t = threadIdx.x, sum = 0;
    for (int j = 0; j < 16; j++)
        sum += a[16 * t + j] * (j + 1);
    out[t] = sum;
}

// Volatile accesses stay as they are, and no load passes one.
// launch: grid=1, block=16, a=iota(32, "i4"), flag=zeros(1, "i4"), out=zeros(32, "i4")
// spares: merge-loads merge-stores
// needs: <<<node->is_volatile>>> || node->space => false
// needs: OP_STORE || <<<node->is_volatile>>>) => false
kernel void volatile_accesses(int *a, volatile int *flag, int *out)
{
    int t = threadIdx.x;
    volatile int *p = a + 2 * t;
    p[0] = t, p[1] = -t;
    out[t] = a[2 * t] * 1000 + *flag + a[2 * t + 1];
}
