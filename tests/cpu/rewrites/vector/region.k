// Each thread keeps a value across a barrier, in blocks whose gangs are boxes, or stick out of their rows.
// launch: grid=1, block=(13, 3, 2), src=random(78, "i4"), out=zeros(160, "i4")
// launch: grid=1, block=(2, 6, 12), src=random(144, "i4"), out=zeros(160, "i4")
// fires: ragged-gang
// needs: 0, <<<emitter->program->has_barrier>>> ? 0 => false
// needs: axis = 3; <<<emitter->program->has_barrier>>> && => false
// needs: if (<<<!emitter->gang.plan.is_ragged>>>) => true
// needs: put_compare(code, <<<LLVMIntSLT>>>, lane_numbers => LLVMIntSLE
// needs: LLVMIntSGE, room, <<<emitter->gang.lanes>>>) => 1
// needs: (<<<!size>>> || => false
// needs: || <<<size > 1U << bits>>>) => size > 2U << bits
// needs: <<<lowest += gang->plan.axis_bits[lower]>>> => nothing
kernel void every_thread_once(const int *src, int *out)
{
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, value = src[t];
    barrier();
    out[t] += value + 1000 * threadIdx.x;
}

// With no barrier, gangs take turns with one set of frames, and a row of threads runs through several blocks.
// launch: grid=(5, 2), block=(16, 2), src=random(320, "i4", 0, 40), out=zeros(320, "i4"), n=40
// fires: sweep-row
// needs: has_barrier ? 0 : <<<gang->plan.bits>>>) => 0
// needs: if (<<<!sweeps_row>>>) => true
// needs: block = open_row_of_blocks(emitter); <<<emit_imports(emitter, region, true)>>> => nothing
// needs: <<<plan_gangs(program, program->body.items[0], &emitter->shape, emitter->processor->registers).sweeps_row>>>
//     => false
kernel void frames_in_a_swept_row(const int *src, int *out, int n)
{
    int i = globalIdx.y * 80 + globalIdx.x, own[40];
    for (int j = 0; j < 40; j++)
        own[j] = i + j;
    own[src[i]] = n;
    out[i] += own[src[i] ^ 1] + own[src[i]] + blockIdx.x * n;
}

// The last region of a trip reads a uniform cell and overwrites it, in several gangs.
// launch: grid=1, block=128, out=zeros(128, "u4"), n=3
// needs: <<<!import->axes == are_uniform>>> => !import->axes || !are_uniform
// needs: value.zeros = first ? <<<bits>>> => 8
kernel void uniform_cell_rewritten(uint *out, int n)
{
    for (int trip = 0; trip < n; trip++) {
        barrier();
        out[threadIdx.x] = 10 * out[threadIdx.x] + trip + threadIdx.x % 128;
    }
}

// Limits that wrap, that pass the row or 2^63, that lie on a gang's first lane, and that are negative.
// launch: grid=1, block=64, out=zeros(384, "i4"), big=2**31, n=32, huge=2**63 + 1
// fires: limit-threads
// needs: <<<linear_exact(emitter, gang_value(emitter, plan->limit))>>> => gang_value(emitter, plan->limit)
// needs: <<<type_is_signed(limit.type)>>> => true
// needs: bound, <<<plan->includes_limit>>>) => 0
// needs: <<<put_compare(code, type_is_signed(limit.type) ? LLVMIntSLT : LLVMIntULT, bound, length)>>>
//     => code_integer(code, code->i1, 1)
kernel void awkward_limits(int *out, uint big, int n, ulong huge)
{
    int t = threadIdx.x;
    if (t < (int)(40 - big - big))
        out[t] = 1;
    barrier();
    if (t <= n)
        out[64 + t] = 2;
    barrier();
    if (t < 3 * n)
        out[128 + t] = 3;
    barrier();
    if (threadIdx.x < huge)
        out[256 + t] = 4;
    barrier();
    int saved = out[0];
    if (t < -n)
        out[320 + t] = 5;
    barrier();
    out[320 + t] += saved;
}

// Warps cross the ends of rows, and their values meet those of ragged gangs in the same cells.
// launch: grid=2, block=(12, 4, 2), src=random(96, "i4"), out=zeros(192, "i4")
// fires: flat-gang
// needs: <<<emitter->program->has_barrier>>> ? counter.index => false
// needs: <<<rest = quotient>>>; => nothing
kernel void warps_across_rows(const int *src, int *out)
{
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int value = warp_shuffle_xor(src[t], 17) + 1000 * globalIdx.x;
    barrier();
    out[96 * blockIdx.x + t] = value;
}

// Distances within a register, beyond one and not a power of two, given as themselves and as exponents.
// launch: grid=1, block=64, out=random(64, "i4"), n=6
// fires: butterfly
// needs: put_compare_with(code, <<<LLVMIntEQ>>>, actual => LLVMIntSGE
// needs: <<<emitter->gang.pinned = NULL>>> => nothing
// needs: distance->type, <<<small>>>) => 1U << bit
kernel void butterflies_of_every_distance(int *out, int n)
{
    shared int values[64];
    int t = threadIdx.x, value = out[t];
    for (int distance = 0; distance < 3 * n; distance++) {
        values[t] = value;
        barrier();
        value = values[t ^ distance] + t;
        barrier();
    }
    for (int exponent = 0; exponent < n; exponent++) {
        values[t] = value;
        barrier();
        value = values[t ^ 1 << exponent] - 2 * value;
        barrier();
    }
    out[t] = value;
}

// There is no region to plan.
// launch: grid=2, block=(8, 2), out=zeros(1, "i4")
// needs: && <<<program->body.count>>> && => true
kernel void nothing_to_do(int *out)
{
}
