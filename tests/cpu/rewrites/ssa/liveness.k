// The loop names three variables as changed. Only one is, and one of the others is carried by both loops.
// launch: grid=1, block=19, src=random(19, "i4"), out=zeros(19, "i4"), n=3
// fires: drop-carried
// needs: <<<node->is_live>>> || node_is_leaf => false
// needs: <<<node->parent = parent>>> => nothing
// needs: <<<node->is_live = node->is_used = false>>> => nothing
// needs: <<<node_operand(node, 1) == node>>> => true
// needs: <<<mark(marker, node->parent)>>> => nothing
// needs: <<<mark(marker, operand)>>> => nothing
// needs: <<<mark(marker, node->leaves.items[index])>>> => nothing
// needs: <<<node->opcode == OP_CARRIED>>> => true
kernel void carried_but_unchanged(const int *src, int *out, int n)
{
    int kept = src[threadIdx.x], limit = n, sum = 0;
    for (int step = 0; step < n; step++) {
        limit += 0;
        for (int trip = 0; trip < limit; trip++) {
            kept *= 1;
            sum = 2 * sum + kept;
        }
    }
    out[threadIdx.x] = sum;
}

// An atomic's result, a private array and a loop's early exit each matter only to what comes after a barrier.
// launch: grid=1, block=128, counts=zeros(2, "i4"), out=zeros(128, "i4"), n=3
// needs: <<<node->opcode >= OP_STORE>>> => node->opcode >= OP_STORE && node->opcode != OP_ACTION
// needs: <<<node->leaves.items[leave]->holds_barrier = node->holds_barrier>>> => nothing
// needs: <<<holds_barrier |= node->holds_barrier>>>; } return => nothing
// needs: <<<operand->is_used = true>>> => nothing
// needs: has_barrier = <<<reset_and_mark_effects(&marker, &program->body, NULL)>>> => (reset_and_mark_effects(&marker, &program->body, NULL), false)
// needs: <<<node->opcode == OP_BARRIER>>> => false
kernel void needed_only_later(int *counts, int *out, int n)
{
    int own[40], ticket = atomic_add(&counts[0], 1), unused = 0;
    for (int i = 0; i < 40; i++) {
        if (i > n)
            break;
        own[i] = threadIdx.x + i;
        unused += out[threadIdx.x];
        barrier();
    }
    atomic_add(&counts[1], ticket);
    out[threadIdx.x] = own[n];
    barrier();
    int other = out[127 - threadIdx.x];
    barrier();
    out[threadIdx.x] = other;
}

// Nothing uses the load, but it is volatile, so its address is still computed.
// launch: grid=1, block=16, flags=zeros(2, "i4"), n=1
// fires: hoist-uniform
// needs: <<<node->is_volatile>>> => false
kernel void unused_volatile_load(const volatile int *flags, int n)
{
    int unused = flags[n];
}
