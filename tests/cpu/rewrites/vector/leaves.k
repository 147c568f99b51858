// In an object the block's size is known only to be a multiple of something, and a mask relies on that.
// launch: grid=3, block=(8, 4), out=zeros(96, "u4")
// needs: <<<(unsigned)__builtin_ctz(emitter->shape.multiple[node->axis])>>> => 5
kernel void alignment_of_the_block_size(uint *out)
{
    out[threadIdx.y * 24 + globalIdx.x] = (blockIdx.x * blockDim.x + threadIdx.x % 4) & 15;
}

// A warp spans rows of 24, so a thread's coordinates have no form.
// launch: grid=2, block=(24, 4), out=zeros(192, "u4")
// needs: if (<<<value_is_linear(&thread)>>>) => true
kernel void coordinates_in_a_flat_gang(uint *out)
{
    out[globalIdx.y * 48 + globalIdx.x] = warp_sum(globalIdx.x);
}

// Every thread's private array outlives a barrier, and two dynamic arrays lie after two static ones.
// launch: grid=1, block=96, src=random(96, "i4", 0, 40), out=zeros(96, "i4")
// needs: if (<<<!program->has_barrier>>>) => true
// needs: return <<<emitter->program->has_barrier>>> ? => false
// needs: <<<threads ? threads : LIMIT_BLOCK_THREADS>>> => threads
// needs: if (<<<variable_is_dynamic(node->variable)>>>) => false
// needs: <<<address.bias = (int64_t)footprint->slots.items[slot].offset>>> => nothing
kernel void memory_across_a_barrier(const int *src, int *out)
{
    shared int first[96], second[96], third[blockDim.x], fourth[blockDim.x];
    int t = threadIdx.x, own[40];
    for (int i = 0; i <= src[t]; i++)
        own[i] = t + i;
    first[t] = t, second[t] = 2 * t, third[t] = 3 * t, fourth[t] = 5 * t;
    barrier();
    out[t] = own[src[t] / 2] + first[95 - t] + second[95 - t] + third[95 - t] + fourth[95 - t];
}

// Idle lanes of a masked access lie before the first frame.
// launch: grid=1, block=16, src=iota(16, "i4"), out=zeros(16, "i4"), n=1
// needs: <<<MARGIN>>> + offset => 0
kernel void idle_lanes_before_the_frames(const int *src, int *out, int n)
{
    int t = threadIdx.x, own[17];
    for (int i = 0; i < 17 * n; i++)
        own[i] = t + i;
    if (src[t] >= 4)
        out[t] = own[(t / 4 - n) * 8];
}
