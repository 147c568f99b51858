// Gangs lie wholly before, across and wholly after the bound, and both arms give a value.
// launch: grid=1, block=160, src=random(160, "i4"), out=zeros(480, "i4"), n=70
// fires: unmasked-arm
// needs: run_arm_if(emitter, node, 0, <<<condition.all>>>, => mask_not(emitter, condition.none)
// needs: run_arm_if(emitter, node, 1, <<<condition.none>>>, => mask_not(emitter, condition.all)
// needs: run_masked_arm(emitter, node, 1, <<<mask_not(emitter, mask)>>>) => mask
// needs: if (<<<taken[index].is_undefined>>>) => true
// needs: else if (<<<!other[index].is_undefined>>>) => false
kernel void gang_across_a_bound(const int *src, int *out, int n)
{
    int t = threadIdx.x, next;
    if (t < n) {
        out[t] = src[t];
        next = t + 1;
    } else {
        out[160 + t] = src[t];
        next = 7;
    }
    out[320 + t] = next;
}

// An inner test passes in lanes that the outer one stopped, and an arm that no thread takes has wild addresses.
// launch: grid=1, block=32, src=random(32, "i4"), out=zeros(97, "i4"), far=2**28
// needs: emitter->gang.mask = <<<mask_active(emitter, lanes)>>>; => lanes
// needs: <<<mask_any(emitter, emitter->gang.mask)>>> => code_integer(emitter->code, emitter->code->i1, 1)
// needs: <<<emitter->gang.mask = outer>>>; => nothing
// needs: if (<<<!scalar_test>>> || => false
kernel void arms_within_arms(const int *src, int *out, int far)
{
    int t = threadIdx.x, value = src[t];
    if (value > 0) {
        if (value & 1)
            out[t] = 1;
        out[32 + t] = 2;
    }
    if (value > 1000)
        out[96] = src[far];
    out[64 + t] = 3;
}

// Idle lanes at the end of a row would vote too, a count goes unread, and a bool waits out the barriers.
// launch: grid=2, block=(13, 3), src=random(39, "i4"), out=zeros(78, "i4")
// launch: grid=1, block=2, src=iota(2, "i4"), out=zeros(2, "i4")
// needs: mask_word(emitter, <<<mask_active(emitter, vector_of(emitter, &condition))>>>)
//     => vector_of(emitter, &condition)
// needs: &word, 1), code->i64, <<<false>>>) => true
// needs: if (<<<!node->is_rare>>> || => false
// needs: if (<<<!node->cell>>>) => false
// needs: <<<put_store(code, code_integer(code, code->i64, 0), emitter->votes)>>> => nothing
// needs: <<<cell->type->kind == TYPE_BOOL>>> ? => false
// needs: emitter->code->i32, <<<true>>>)); => false
// needs: return <<<node->holds_barrier>>> ? => false
kernel void votes_in_ragged_rows(const int *src, int *out)
{
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    bool is_positive = src[t] > 0;
    barrier_count(true);
    int count = barrier_count(threadIdx.x < 100 + blockIdx.x * gridDim.x);
    if (barrier_any(is_positive))
        count += 100 * barrier_count((int)threadIdx.x < (int)gridDim.x + 3);
    barrier();
    out[blockIdx.x * 39 + t] = is_positive ? count : -count;
}

// The first gang runs out of elements a trip before the last one does.
// launch: grid=1, block=128, out=iota(512, "i4"), n=379, step=128
// fires: scalar-vote
// needs: put_resize(code, <<<mask_not(emitter, condition.none)>>>, => condition.all
// needs: <<<put_binary(code, LLVMOr, put_load(code, code->i64, emitter->votes), might)>>> => might
kernel void only_the_first_gang_votes(int *out, int n, int step)
{
    for (int i = 127 - (int)threadIdx.x; i < n; i += step)
        out[i] += 1000;
}

// A loop in lockstep whose test has no scalar form, because each thread loads its start.
// launch: grid=1, block=64, starts=random(64, "i4"), out=zeros(512, "i4"), n=300, step=100
// fires: lockstep
// spares: scalar-vote
// needs: || <<<!condition.none>>>) => false
kernel void rare_vote_on_loaded_starts(const int *starts, int *out, int n, int step)
{
    int row = 0;
    for (int i = starts[threadIdx.x]; i < n; i += step)
        out[64 * row++ + threadIdx.x] = i;
}
