// Idle lanes hold operands that would change each result, and so would a neutral operand of the wrong kind.
// launch: grid=2, block=24, src=random(24, "i4", 1, 60), ints=np.array([0, 0, 999, -999, -1, 0, 0], "i4"),
//     uints=np.array([2**32 - 1, 0, 2**32 - 1], "u4"), longs=np.array([2**62, -2**62], "i8")
// fires: combine-atomics
// needs: <<<where_active(emitter, vector, code_integer(code, type, neutral))>>> => vector
// needs: (<<<is_signed>>> ? limits.high => false
// needs: (is_signed ? limits.high : <<<-1>>>) => INT32_MAX
// needs: (<<<is_signed>>> ? limits.low => false
// needs: (is_signed ? limits.low : <<<0>>>) => INT32_MIN
// needs: -(<<<node->builtin == BUILTIN_ATOMIC_AND>>>) => false
// needs: atomic.name = <<<type_is_signed(node->type)>>> => true
// needs: atomic.name = <<<type_is_signed(node->type)>>> => false
kernel void idle_lanes_change_nothing(const int *src, int *ints, uint *uints, long *longs)
{
    int value = src[threadIdx.x];
    if (value & 1) {
        atomic_add(&ints[0], value);
        atomic_sub(&ints[1], value);
        atomic_min(&ints[2], value);
        atomic_max(&ints[3], -value);
        atomic_and(&ints[4], value);
        atomic_or(&ints[5], ~value);
        atomic_xor(&ints[6], value << blockIdx.x);
        atomic_min(&uints[0], -(uint)value);
        atomic_max(&uints[1], (uint)value);
        atomic_min(&uints[2], (uint)value - 30);
        atomic_min(&longs[0], (value - 30) * 1000000000000);
        atomic_max(&longs[1], (value - 30) * 1000000000000);
    }
}

// A sum stays -0 only if idle lanes add -0, and stays 2^24 only if the ones are added one by one.
// launch: grid=1, block=16, src=random(16, "i4"), sums=np.array([-0.0, 2**24, -0.0, 0], "f4"), seen=zeros(16, "i4")
// fires: combine-atomics
// spares: scan-atomics
// needs: code_real(code, type, <<<-0.0>>>) => 0.0
// needs: <<<where_active(emitter, vector, code_real(code, type, -0.0))>>> => vector
// needs: <<<type_is_integer(node->type)>>> && (atomic => true
// needs: || (<<<node->builtin == BUILTIN_ATOMIC_ADD && type_is_floating(node->type)>>>)) => false
// needs: if (<<<!type_is_floating(node->type)>>>) total => true
// needs: <<<put_compare(code, LLVMIntEQ, desired, seen.index)>>>
//     => put_compare_reals(code, LLVMRealOEQ, updated(code, atomic, old, operands), old)
kernel void floating_sums(const int *src, float *sums, int *seen)
{
    int value = src[threadIdx.x];
    if (value > 0) {
        atomic_add(&sums[0], value * -0.0f);
        atomic_add(&sums[1], 1.0f);
        atomic_add(&sums[2], 0.0f);
    }
    seen[(int)atomic_add(&sums[3], 1.0f)] = 1;
}

// Some threads claim runs of different lengths, upwards and downwards. In any order the runs must tile.
// launch: grid=1, block=(20, 2), lengths=random(40, "i4", 0, 4), ends=np.array([0, 256], "i4"), out=zeros(256, "i4")
// fires: scan-atomics
// needs: return <<<put_binary(code, LLVMSub, sums, vector)>>> => sums
// needs: return put_binary(code, <<<atomic->row->opcode>>>, put_splat => LLVMAdd
// needs: <<<neutralized(emitter, node, vector_of(emitter, operand))>>> => vector_of(emitter, operand)
// needs: {<<<code->llvm->ConstNull(code_type_of(code, vector))>>>, => sums
kernel void claims_that_tile(const int *lengths, int *ends, int *out)
{
    int length = lengths[threadIdx.y * 20 + threadIdx.x];
    if (length == 3)
        return;
    int up = atomic_add(&ends[0], length), down = atomic_sub(&ends[1], length);
    if (length > 0)
        out[up] = out[down - 1] = 1;
    if (length > 1)
        out[up + 1] = out[down - 2] = 1;
}

// None of these can be combined: just one thread may win each race, and the last has an address for each lane.
// launch: grid=1, block=16, out=zeros(12, "i4")
// spares: scan-atomics
// needs: <<<value_is_uniform(&access.address)>>> => true
// needs: && <<<atomic.name>>> && => true
// needs: (<<<!node->is_used>>> || => true
// needs: (<<<atomic.row->opcode == LLVMAdd || atomic.row->opcode == LLVMSub>>>) => true
// needs: <<<put_compare(code, LLVMIntEQ, old, operands[0])>>> => code_integer(code, code->i1, 1)
// needs: if (<<<node->builtin == BUILTIN_ATOMIC_MIN>>> || => false
// needs: || <<<node->builtin == BUILTIN_ATOMIC_MAX>>> || => false
kernel void one_winner(int *out)
{
    shared int owner = {0};
    int t = threadIdx.x, wins = 0;
    wins += atomic_or(&out[0], 1) == 0;
    wins += 100 * (atomic_max(&out[1], 7) == 0);
    wins += 10000 * (atomic_min(&out[2], -7) == 0);
    bool owns = atomic_cas(&owner, 0, t + 1) == 0;
    atomic_exchange(&out[3], 5);
    barrier();
    atomic_add(&out[4], wins + 1000000 * (owns && owner == t + 1));
    atomic_max(&out[5], -t);
    atomic_min(&out[6], t);
    atomic_add(&out[8 + t % 4], t);
}

// Other cores share a buffer, so its updates must be indivisible, and a swap that fails must be tried again.
// launch: grid=2, block=16, src=random(16, "i4"), totals=zeros(2, "i4")
// emits: atomicrmw add
// emits: cmpxchg .*\n.*\n.*\n *br i1 .*%retry
// needs: <<<node->space != SPACE_GLOBAL>>> => true
// needs: <<<put_compare(code, LLVMIntEQ, found, seen.index)>>> => put_compare(code, LLVMIntEQ, found, found)
kernel void atomics_that_other_cores_see(const int *src, int *totals)
{
    atomic_add(&totals[0], src[threadIdx.x]);
    atomic_max(&totals[1], src[threadIdx.x]);
}
