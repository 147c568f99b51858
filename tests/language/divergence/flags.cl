// A volatile load from shared memory is uniform unless a write may fall between the same two barriers.
// flags: --block=64

#define ME get_local_id(0)

void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }
int peek(volatile local int *flag) { return *flag; }
void poke(volatile local int *flag, int value) { if (ME == 0) *flag = value; }

kernel void through_helpers(global int *x)
{
    volatile local int flag, other;
    do {
        wait();
        poke(&flag, 0);
        wait();
        if ((x[ME] /= 2) + peek(&flag))
            atomic_inc(&flag);
        wait();
        poke(&other, 1);
    } while (peek(&flag));
}

kernel void other_elements_are_written(global int *x, volatile local int *cells)
{
    local struct { int data[64]; volatile int flag; } state;
    poke(cells + 64, x[0]);
    poke(&state.flag, x[1]);
    wait();
    cells[ME] = 0;
    state.data[x[ME]] = 0;
    if (cells[64] || state.flag)
        wait();
}

kernel void written_before(global int *x)
{
    volatile local int flag;
    poke(&flag, 1);
    if (flag)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void written_after(global int *x)
{
    volatile local int flag;
    poke(&flag, 1);
    wait();
    const int seen = peek(&flag);
    atomic_inc(&flag);
    wait();
    if (seen)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void written_in_the_next_trip(global int *x)
{
    volatile local int flag;
    do {
        poke(&flag, x[0]--);
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
    } while (flag);
}

kernel void written_through_a_chosen_pointer(global int *x)
{
    volatile local int flag, other;
    poke(&flag, 1);
    wait();
    poke(x[0] ? &flag : &other, 0);
    if (flag)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void written_at_an_unknown_index(global int *x, volatile local int *cells)
{
    cells[x[ME]] = 0;
    if (cells[64])
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void barrier_may_be_skipped(global int *x)
{
    volatile local int flag;
    poke(&flag, 1);
    if (x[0])
        wait();
    if (flag)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void barrier_fences_another_space(global int *x)
{
    volatile local int flag;
    poke(&flag, 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (flag)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}

kernel void other_groups_may_write(volatile global int *flag)
{
    wait();
    if (*flag)
        barrier(CLK_LOCAL_MEM_FENCE);           // error: not every thread
}
