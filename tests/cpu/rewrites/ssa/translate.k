// Two arrays need memory. Neither may lie at the null pointer, and each keeps its alignment and its last word.
// launch: grid=1, block=16, out=zeros(48, "i4")
// needs: <<<variable_slots(layout->translator, variable)->count > 0>>> => false
// needs: .frame_bytes = <<<FIRST_FRAME_OFFSET>>> => 0
// needs: <<<align_up(program->frame_bytes, variable->align)>>> => program->frame_bytes
// needs: <<<align_up(*offset + variable->type->size, FIRST_FRAME_OFFSET)>>> => *offset + variable->type->size
// needs: <<<address->opcode != OP_ADDRESS>>> => false
// needs: <<<!variable_is_private(address->variable)>>> => false
kernel void layout_of_the_frame(int *out)
{
    shared int tile[16];
    int me = threadIdx.x, words[3] = {1, 2, 3};
    alignas(64) char bytes[5] = {4, 5, 6, 7, 8};
    int *maybe = me % 2 ? words : 0;
    if (maybe)
        maybe[me % 3] = me;
    bytes[me % 5] = -me;
    tile[me] = words[me / 3 % 3];
    barrier();
    out[me] = tile[15 - me], out[16 + me] = bytes[4], out[32 + me] = (ulong)bytes % 64;
}

#define NEXT(name) int name[2] = {0, 1}; name[0] = me; name[last] = 1; last = name[1];

// Each attempt finds one more variable that needs memory, until all are put there, the barriers' counter too.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=2
kernel void one_variable_for_each_attempt(int *out, int n)
{
    shared int tile[16];
    int me = threadIdx.x, first[2] = {0, 0};
    first[0] = 1;
    int last = first[0];
    out[me] = first[me & 1];
    NEXT(a) NEXT(b) NEXT(c) NEXT(d) NEXT(e) NEXT(f) NEXT(g) NEXT(h) NEXT(i)
    for (int step = 0; step < n; step++) {
        tile[me] = out[me] + last + i[0];
        barrier();
        out[me] += tile[15 - me];
        barrier();
    }
}
