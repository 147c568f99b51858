// Idle lanes hold indices that are in range, so work done for them shows. The first lane is idle, the last is not.
// launch: grid=1, block=32, keys=random(32, "i4", 0, 8), counts=zeros(17, "i4")
// fires: unroll-lanes
// needs: work->is_hot && <<<!emitter->gang.mask>>> => true
// needs: (<<<emitter->gang.mask>>> ? run_active_lanes => NULL
// needs: emitter->code->i64, <<<false>>>) => true
// needs: emitter->code->i32, <<<true>>>) => false
// needs: <<<emitter->gang.mask>>> ? lowest_bit => NULL
// needs: return <<<emitter->gang.mask>>> ? put_binary => NULL
// needs: if (<<<!emitter->gang.mask>>>) return vector; => true
kernel void work_for_active_lanes_only(const int *keys, int *counts)
{
    int t = threadIdx.x, key = keys[t];
    atomic_add(&counts[key], 100);
    if (t & 1) {
        atomic_add(&counts[key], 1);
        atomic_add(&counts[8], key);
        if (t / 2 == 2)
            counts[9] = key + 10 * t;
    }
}

// A gang of several registers, in which only the last lane takes the arm, and atomics run in a loop over lanes.
// launch: grid=1, block=32, keys=iota(32, "i4"), out=iota(65, "i4")
// needs: mask = <<<put_binary(code, LLVMOr, put_slice(code, mask, 0, lanes), put_slice(code, mask, lanes, lanes))>>>
//     => put_slice(code, mask, 0, lanes)
// needs: <<<spill(emitter, index, operands[index])>>> => nothing
// needs: spilled_lane(emitter, <<<count>>>, work->result => 0
kernel void last_lane_of_a_wide_gang(const int *keys, int *out)
{
    int key = keys[threadIdx.x];
    out[32 + key] = atomic_add(&out[31 - key], warp_sum(key));
    if (key == 31)
        out[64] = 7;
}

// The guard of a store fails in a gang of fewer lanes than a hot loop over lanes does at once.
// launch: grid=1, block=4, out=zeros(8, "i2"), shift=3, n=5
// needs: unsigned step = <<<work->is_hot>>> ? => true
kernel void cold_work_in_a_narrow_gang(short *out, uint shift, uint n)
{
    out[(threadIdx.x + shift) % n] = threadIdx.x + 1;
}
