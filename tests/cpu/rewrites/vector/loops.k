// Lanes leave one after another, some before the first trip, under tests with and without a scalar form.
// launch: grid=1, block=64, counts=random(64, "i4", 2, 6), out=iota(768, "i4"), n=3
// launch: grid=1, block=64, counts=random(64, "i4", 0, 3), out=iota(768, "i4"), n=0
// fires: unmasked-loop
// needs: LLVMValueRef stays = <<<leaves.none>>>; => leaves.all ? mask_not(emitter, leaves.all) : NULL
// needs: else if (<<<!stays>>>) => false
// needs: mask_not(emitter, <<<mask_any(emitter, leaves.vector)>>>) => scalar_of(emitter, &leaves)
// needs: <<<where_active(emitter, vector_of(emitter, &results[index]), collected[index])>>>
//     => vector_of(emitter, &results[index])
// needs: put_incoming(code, phis[index], <<<collected[index]>>>, => phis[index]
// needs: <<<emitter->gang.mask = outer>>>; => nothing
// needs: EmittedLoop trips; if (<<<is_gang_uniform(emitter, loop)>>>) => true
kernel void lanes_leave_in_turn(const int *counts, int *out, int n)
{
    int t = threadIdx.x, count = counts[t], i, j;
    for (i = 0; i < count; i++)
        out[64 * i + t] += 1000;
    for (j = 0; 13 * j + t < 20 * n + 10; j++)
        out[64 * j + t] *= 2;
    out[704 + t] = 100 * i + j;
}

// The test passes again in lanes that have left, and in lanes that never entered.
// launch: grid=1, block=32, stops=random(32, "i4", 0, 7), out=zeros(256, "i4")
// needs: <<<mask_active(emitter, mask_not(emitter, leaves.vector))>>> => mask_not(emitter, leaves.vector)
// needs: entering = <<<outer>>> ? => NULL
// needs: put_incoming(code, mask, <<<emitter->gang.mask>>>, => entering
kernel void lanes_that_would_come_back(const int *stops, int *out)
{
    int t = threadIdx.x, stop = stops[t];
    if (stop != 3)
        for (int i = 0; i != stop; i++)
            out[32 * i + t] = i + 1;
}

// A copy would make the store before the test twice, or go past the second way out.
// launch: grid=1, block=32, counts=random(32, "i4", 2, 6), out=zeros(512, "i4"), n=4
// spares: unmasked-loop
// needs: <<<can_repeat_test(loop)>>> => loop->leaves.count == 1
// needs: <<<can_repeat_test(loop)>>> => loop->leaves.count > 1
// needs: if (<<<value_is_uniform(&leaves)>>>) { => false
kernel void effects_before_the_test(const int *counts, int *out, int n)
{
    int t = threadIdx.x, count = counts[t], i = 0;
    do
        out[32 * i + t] += 1;
    while (++i < count);
    for (i = 0; i < n; i++) {
        out[256 + 32 * i + t] += 1;
        if (i == count)
            break;
    }
    out[480 + t] = i;
}

// The count differs only along y and comes from a cell, so idle lanes at a row's end hold the next row's.
// launch: grid=1, block=(13, 3), counts=np.array([3, 1, 2], "i4"), out=zeros(256, "i4")
// launch: grid=1, block=(2, 8), counts=random(8, "i4", 0, 4), out=zeros(512, "i4")
// needs: if (<<<is_gang_uniform(emitter, loop)>>> || => false
// needs: return !(node->axes & <<<emitter->gang.plan.axes>>>); => emitter->gang.plan.axes & AXIS_X
kernel void count_of_a_row(const int *counts, int *out)
{
    int count = counts[threadIdx.y], sum = count;
    barrier();
    for (int i = 0; i < count; i++) {
        out[(4 * threadIdx.y + i) * 16 + threadIdx.x] = sum;
        sum = 2 * sum + 1;
    }
}

// The count depends on x, yet is one scalar for each gang.
// launch: grid=1, block=128, out=zeros(512, "i4"), n=2
// fires: unmasked-loop
// needs: || <<<value_is_uniform(&leaves)>>>) => false
kernel void count_of_a_gang(int *out, uint n)
{
    for (uint i = 0; i < n + threadIdx.x / 64; i++)
        out[128 * i + threadIdx.x] += i + 1;
}
